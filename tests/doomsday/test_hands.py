from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import InputError
from designlab.doomsday import Card, Rules, combo_chance, holding_chance
from designlab.doomsday.engine.game import Race
from designlab.play.simulation import run


@given(st.integers(0, 3), st.integers(0, 3), st.integers(4, 6), st.integers(0, 4))
def test_hand_odds_agree_with_dealing_every_hand(threes, fours, others, hand):
    deck = "3" * threes + "4" * fours + "x" * others
    hands = list(combinations(deck, hand))
    both = sum("3" in held and "4" in held for held in hands)
    assert combo_chance(len(deck), hand, threes, fours) == Fraction(both, len(hands))
    assert holding_chance(len(deck), hand, threes) == Fraction(sum("3" in held for held in hands), len(hands))


def test_the_engine_deals_what_the_odds_say():
    rules = Rules(deck=[Card(name="A", count=3), Card(name="B", count=2), Card(name="C", count=10)])
    tally = run(lambda seed: {"both": {"A", "B"} <= set(Race(rules, Random(seed)).view(1).hand)}, 1_500, 1, workers=1)
    assert tally.rate("both").low < combo_chance(15, 4, 3, 2) < tally.rate("both").high


def test_copies_must_fit_in_the_deck():
    with pytest.raises(InputError, match="no room"):
        combo_chance(5, 2, 3, 3)
