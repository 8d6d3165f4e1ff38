"""Games recorded from release 0.1.0, under mixed rules and players, go the same way given the same luck."""

import gzip
import json
from pathlib import Path

from designlab.die_race import Rules
from designlab.die_race.engine.game import deal
from tests.die_race.scripted import Script


def test_recorded_games_replay():
    games = json.loads(gzip.decompress(Path(__file__).with_name("released_games.json.gz").read_bytes()))
    assert len(games) == 150
    for record in games:
        rules = Rules(**record["rules"], supplies=[c.with_changes(count=record["copies"]) for c in Rules().supplies])
        game = deal(rules, Script(record["draws"], [face for roll in record["rolls"] for face in roll], record["lost"]))
        for seat, label, choices in record["moves"]:
            buttons = {str(action): action for action in game.legal_actions()}
            assert (game.current_player, len(buttons)) == (seat, choices)
            game.apply(buttons[label])
        assert [list(game.positions), list(game.winners()), game.turns] == [
            record[name] for name in ("positions", "winners", "turns")
        ]
        assert record["measures"].items() <= game.measures().items()
