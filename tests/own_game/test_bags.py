from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError
from designlab.own_game.bags import hand_score, read_bag

PLACES = {"red": 1, "blue": 2, "green": 3, "blank": 0}
SCORES = {
    "2 * red - Green": lambda hand: 2 * hand.count("red") - hand.count("green"),
    "red >= 1 and blue >= 1": lambda hand: int({"red", "blue"} <= set(hand)),
    "different(hand) + red": lambda hand: len(set(hand) - {"blank"}) + hand.count("red"),
    "highest(hand)": lambda hand: max(PLACES[piece] for piece in hand),
}


@pytest.mark.parametrize("text", SCORES)
@given(counts=st.tuples(*[st.integers(0, 3)] * 3, st.integers(1, 2)), data=st.data())
def test_a_draw_matches_listing_the_hands(text, counts, data):
    pieces = list(Counter(dict(zip(PLACES, counts, strict=True))).elements())
    drawn = data.draw(st.integers(1, len(pieces)))
    expected = Distribution.from_weights(Counter(map(SCORES[text], combinations(pieces, drawn))))
    assert hand_score(dict(zip(PLACES, counts[:3], strict=False)), counts[3], drawn, text) == expected


def test_pieces_named_by_numbers_have_those_values():
    expected = Distribution.from_weights(Counter(map(sum, combinations([10, 10, -1, 3], 2))))
    assert hand_score(read_bag("10: 2, -1: 1, 3: 1"), 0, 2, "sum(hand)") == expected


def test_kinds_that_the_formula_ignores_cost_nothing():
    bag = {f"card{n}": 2 for n in range(50)}
    assert hand_score(bag, 0, 20, "card7 == 0").chance(1) == Fraction(comb(98, 20), comb(100, 20))


@pytest.mark.parametrize(
    "text", ["red: 5, dark blue: 3", "5 Red; 3x dark blue,", "red 5\ndark  blue ×3", "red=5,dark_blue=3"]
)
def test_a_bag_is_read_however_it_is_listed(text):
    assert read_bag(text) == {"red": 5, "dark_blue": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red", "'red' cannot be read"),
        ("red: 2.5", "cannot be read"),
        ("red 5 blue 3", "cannot be read"),
        ("5 red 3 blue", "cannot be read"),
        ("red: 1, Red: 2", "listed twice"),
        ("hand: 2", "another name"),
        ("red: 1, 2: 2", "every kind"),
        ("red: 9999", "0 to 5,000"),
        ("", "number of kinds"),
    ],
)
def test_a_bad_bag_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_bag(text)


def test_a_bad_draw_is_refused():
    with pytest.raises(InputError, match="holds 3 pieces, so 4 cannot"):
        hand_score({"red": 2}, 1, 4, "red")
    with pytest.raises(InputError, match="Did you mean 'red'"):
        hand_score({"red": 2}, 1, 1, "reds")
