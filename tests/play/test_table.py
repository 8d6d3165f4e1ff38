from random import Random

import pytest

from designlab.catalogue import BOXES
from designlab.play.table import Table
from tests.play.conformance import check_random_play


@pytest.mark.parametrize("box", BOXES.values(), ids=BOXES)
class TestEveryGame:
    def test_it_keeps_the_protocol(self, box):
        assert check_random_play(box, box.rules_type(), seed=11).is_terminal()

    def test_undo_and_replay_give_the_same_game(self, box):
        rules, rng = box.rules_type(players=2), Random(1)
        table = Table(box, rules, [None, next(iter(box.bots.values()))], seed=5)
        before = []
        while len(before) < 6 and not table.game.is_terminal():
            before.append((table.game.view(0), list(table.game.log)))
            table = table.after(rng.choice(table.choices())[0])
        for position in reversed(before):
            table = table.undone()
            assert (table.game.view(0), table.game.log) == position
