"""Games recorded from earlier engines, under mixed rules and players, go the same way given the same luck."""

import gzip
import json
import zlib
from pathlib import Path

from designlab.die_race import Rules, SprintAt
from designlab.die_race.engine.race import Race, deal
from designlab.die_race.engine.setup import setup_for
from tests.die_race.scripted import Script


def recorded(name):
    return json.loads(gzip.decompress(Path(__file__).with_name(f"{name}.json.gz").read_bytes()))


class Tape:
    """Luck that gives these outcomes in order: each a roll, or the name of what is drawn."""

    def __init__(self, outcomes):
        self.outcomes = outcomes[::-1]

    def roll(self, stream, faces, dice, worth=None):
        return tuple(self.outcomes.pop()) if dice else ()

    def draw(self, stream, pile):
        return pile.pop([str(card) for card in pile].index(self.outcomes.pop()))


def shown(view):
    task, names = view.task, lambda cards: [*map(str, cards)]
    mine = [view.seat, task.step, task.number, names(task.cards), task.dice, names(view.pile), view.pile.fuel]
    table = [view.dice_ready, view.pile_sizes, view.positions, view.lead, view.turn, view.turn_seat, view.actions_left]
    deck = [view.bombs_drawn, view.bombs_in_deck, view.deck_size, round(float(view.bomb_chance), 9)]
    return [*mine, *table, *deck, sorted(names(view.scrap)), view.dice, view.nitrous, names(view.top), view.longest]


def checksum(value):
    return zlib.crc32(json.dumps(value).encode())


def test_games_under_random_mixes_of_every_rule_card_and_house_rule_replay():
    """Each has the same choices, views, log, events and measures, and a habit makes the same moves."""
    games = recorded("mixed_games")
    assert len(games) == 600
    for record in games:
        game, views = Race(setup_for(Rules(**record["rules"])), Tape(record["luck"])), []
        game.log, game.events = [], []
        game.begin()
        for seat, label, choices in record["moves"]:
            actions, view = game.legal_actions(), game.view(seat)
            assert (game.current_player, len(actions)) == (seat, choices)
            views.append([shown(view), sorted(map(str, actions))])
            if record["habit"] and view.task.step != "return":  # the scrap yard is now in the order of its names
                assert str(SprintAt(record["habit"])(view, actions, None)) == label
            game.apply({str(action): action for action in actions}[label])
        events = [[value for name, value in event.items() if not name.startswith("score_")] for event in game.events]
        assert [*map(checksum, (views, game.log, events))] == [record[name] for name in ("views", "log", "events")]
        assert record["measures"].items() <= game.measures().items()
        assert not game.luck.outcomes


def test_recorded_games_replay():
    games = recorded("released_games")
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
