from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from operator import mul

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.odds.dice import Pool
from designlab.odds.sprints import best_set

faces = st.lists(st.integers(-2, 6), min_size=1, max_size=4)
scores = st.sampled_from([sum, max, lambda roll: len(set(roll)), lambda roll: roll[0] * roll[-1] % 5])


def every_roll(dice, score):
    return Distribution.from_weights(Counter(score(tuple(sorted(roll))) for roll in product(*dice)))


def best_mean(dice, score, rerolls):
    """Try every subset of the dice, after every roll."""

    @cache
    def rolling(kept, left):
        rolls = list(product(*(die if face is None else [face] for die, face in zip(dice, kept, strict=True))))
        return Fraction(sum(holding(roll, left) for roll in rolls), len(rolls))

    @cache
    def holding(roll, left):
        if not left:
            return score(tuple(sorted(roll)))
        subsets = (subset for size in range(len(roll) + 1) for subset in combinations(range(len(roll)), size))
        return max(rolling(tuple(f if i in keep else None for i, f in enumerate(roll)), left - 1) for keep in subsets)

    return rolling((None,) * len(dice), rerolls)


@given(st.integers(1, 4), faces, scores)
def test_a_roll_matches_every_roll(dice, faces, score):
    assert odds.roll(dice, score, faces=faces) == every_roll([faces] * dice, score)


@given(st.integers(1, 2), faces, st.integers(0, 2), faces, scores, st.integers(0, 2))
def test_rerolls_of_mixed_dice_match_trying_every_subset(n, first, m, second, score, rerolls):
    pool = Pool([(n, first), (m, second)], score, rerolls)
    assert pool.distribution().mean() == best_mean([first] * n + [second] * m, score, rerolls)


def test_rerolls_give_the_whole_distribution():
    keep_high = icepool.d6.reroll([1, 2, 3], depth=1)
    assert odds.roll(3, sum, rerolls=1) == Distribution.from_weights(3 @ keep_high)


def test_an_even_choice_keeps_the_die():
    assert odds.roll(1, sum, faces=(1, 2, 3), rerolls=1) == Distribution.from_weights({1: 1, 2: 4, 3: 4})


@given(st.integers(1, 5), faces, st.randoms(use_true_random=False))
def test_best_set_matches_every_roll_for_any_worths(dice, faces, rng):
    worth = {(face, count): rng.randint(-5, 9) for face in faces for count in range(1, dice + 1)}
    expected = every_roll([faces] * dice, lambda roll: max(worth[face, roll.count(face)] for face in roll))
    assert best_set(dice, lambda face, count: worth[face, count], faces) == expected


def test_fewer_dice_reuse_only_counts_that_fit():
    for faces, worth, dice in product([(1, 2, 3), (1, 2, 2, 3)], [mul, lambda face, count: face - count], [5, 3, 4]):
        expected = every_roll([faces] * dice, lambda roll, worth=worth: max(worth(x, roll.count(x)) for x in roll))
        assert best_set(dice, worth, faces) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: odds.roll(60, sum), "limit is 400,000"),
        (lambda: odds.roll(25, sum, rerolls=3), "best rerolls"),
        (lambda: odds.roll(-1, sum), "from 0 to 100"),
        (lambda: odds.roll(2, sum, faces=()), "number of faces"),
        (lambda: odds.roll(2, lambda roll: roll[0] / 2), "whole number"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
