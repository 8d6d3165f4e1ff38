from collections import Counter
from itertools import combinations

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.odds.draws import specials_drawn


@given(st.data())
def test_special_cards_match_every_placing(data):
    cards = data.draw(st.integers(1, 10))
    special, count = data.draw(st.integers(1, cards)), data.draw(st.integers(0, cards))
    nth = data.draw(st.integers(1, special))
    placings = list(combinations(range(1, cards + 1), special))
    assert odds.nth_special(cards, special, nth) == Distribution.from_weights(Counter(p[nth - 1] for p in placings))
    drawn = Counter(sum(place <= count for place in placing) for placing in placings)
    assert specials_drawn(cards, special, count) == Distribution.from_weights(drawn)


@given(st.fixed_dictionaries(dict.fromkeys("abc", st.integers(0, 4))), st.data())
def test_a_draw_matches_every_hand(bag, data):
    def score(hand):
        return hand["a"] * 3 - hand["b"] * hand["c"]

    count = data.draw(st.integers(0, sum(bag.values())))
    hands = combinations(Counter(bag).elements(), count)
    assert odds.draw(bag, count, score) == Distribution.from_weights(Counter(score(Counter(h)) for h in hands))


def test_a_draw_matches_icepool():
    deal = icepool.Deck({1: 9, 2: 7, 5: 3}).deal(8).sum()
    ours = odds.draw({"a": 9, "b": 7, "c": 3}, 8, lambda hand: hand["a"] + 2 * hand["b"] + 5 * hand["c"])
    assert ours == Distribution.from_weights(deal)


def test_a_large_hand_with_a_condition_matches_icepool():
    aces = icepool.Deck({1: 400, 0: 4600}).deal(300).sum().reroll([0], depth="inf")
    assert odds.of("ace given ace >= 1", bag="ace: 400, other: 4600", drawn=300) == Distribution.from_weights(aces)


@pytest.mark.parametrize("drawn", [0, 1, 9, 22, 23])
def test_several_totals_of_one_hand_match_every_hand(drawn):
    def score(hand):
        return 100 * hand["gold"] + hand["curse"] * (hand["gold"] + 2 * hand["curse"] + 3 * hand["dust"])

    ours = odds.of("100 * gold + curse * sum(hand)", bag="gold: 9, curse: 2, dust: 12", drawn=drawn)
    assert ours == odds.draw({"gold": 9, "curse": 2, "dust": 12}, drawn, score)


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="from 1 to 4"):
        odds.nth_special(44, 4, 5)
    with pytest.raises(InputError, match="number drawn"):
        odds.draw({"a": 2}, 3, len)
    with pytest.raises(InputError, match="limit is 400,000"):
        odds.draw(dict.fromkeys("abcdefgh", 30), 100, len)
