"""For tests that go through every question. Keep what they work out apart from the cache that other tests share."""

import pytest

from designlab.play.match import PILOT_SEEDS


def cut_short(patch: pytest.MonkeyPatch) -> None:
    """Play only a few games in the runs whose length no setting gives."""
    patch.setattr("designlab.play.match.PILOT_SEEDS", PILOT_SEEDS[:4])
    patch.setattr("designlab.die_race.bots.thumb.GAMES_WATCHED", 20)
    patch.setattr("designlab.production.alike_shipments.GAMES", 20)
