"""For tests that go through every question. Keep what they work out apart from the cache that other tests share."""

import pytest


def cut_short(patch: pytest.MonkeyPatch) -> None:
    """Play only a few games in the runs whose length no setting gives."""
    short_lessons(patch)
    patch.setattr("designlab.die_race.questions.skill.SCREENING_GAMES", 20)
    patch.setattr("designlab.die_race.bots.thumb.GAMES_WATCHED", 20)
    patch.setattr("designlab.production.alike_shipments.GAMES", 20)


def short_lessons(patch: pytest.MonkeyPatch) -> None:
    """Teach a player of Die Race for only a moment."""
    for name, value in {"LESSONS": (1,), "HASTY_LESSON": 1, "DECISIONS_AT_A_TABLE": 50}.items():
        patch.setattr(f"designlab.die_race.bots.self_taught.{name}", value)
