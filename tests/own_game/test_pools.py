from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from designlab import Distribution, InputError
from designlab.model import progress
from designlab.own_game.large_pools import Summary, face_by_face
from designlab.own_game.pools import notation, numbered, pool_score, read_dice


def run(roll):
    return max(n for n in range(1, len(roll) + 1) for low in roll if all(low + step in roll for step in range(n)))


SCORES = {
    "sum(dice)": sum,
    "SUM( dice ) // 2 + 1": lambda roll: sum(roll) // 2 + 1,
    "-sum(dice)": lambda roll: -sum(roll),
    "highest(dice)": max,
    "max(dice) - min(dice)": lambda roll: max(roll) - min(roll),
    "highest(dice, 2) - lowest(dice)": lambda roll: sum(sorted(roll)[-2:]) - min(roll),
    "lowest(dice, 9) + highest(dice, 0)": sum,
    "count_of(dice, 1, -2)": lambda roll: roll.count(1) + roll.count(-2),
    "count_of(dice, highest(dice))": lambda roll: roll.count(max(roll)),
    "at_least(dice, 3) - at_most(dice, 1)": lambda roll: sum((x >= 3) - (x <= 1) for x in roll),
    "different(dice) * 10 + sets(dice)": lambda roll: len(set(roll)) * 10 + len({x for x in roll if roll.count(x) > 1}),
    "largest_set(dice) >= 2": lambda roll: int(len(set(roll)) < len(roll)),
    "best_set(dice)": lambda roll: max(x * roll.count(x) for x in roll),
    "longest_run(dice)": run,
    "0 if count_of(dice, 1) else sum(dice)": lambda roll: 0 if 1 in roll else sum(roll),
    "7": lambda roll: 7,
}
FACES = st.lists(st.integers(-2, 5), min_size=1, max_size=4).map(tuple)
POOLS = st.lists(st.tuples(st.integers(1, 2), FACES), min_size=1, max_size=2)


def each_die(kinds):
    return [faces for count, faces in kinds for _ in range(count)]


def best_play(kinds, worth, rerolls):
    """The best average of `worth`, a tuple compared in order, trying every subset of every ordered roll."""
    dice = each_die(kinds)

    @cache
    def average(choices, left):
        results = [best(roll, left) for roll in product(*choices)]
        return tuple(Fraction(sum(column), len(results)) for column in zip(*results, strict=True))

    @cache
    def best(roll, left):
        if not left:
            return worth(roll)
        keeps = product(*(((shown,), faces) for shown, faces in zip(roll, dice, strict=True)))
        return max(average(choices, left - 1) for choices in keeps)

    return average(tuple(dice), rerolls)


@pytest.mark.parametrize("text", SCORES)
@settings(max_examples=15)
@given(kinds=POOLS)
def test_every_method_matches_listing_the_rolls(text, kinds):
    expected = Distribution.from_weights(Counter(map(SCORES[text], product(*each_die(kinds)))))
    assert pool_score(kinds, text) == expected
    if summary := Summary.of(text):
        assert face_by_face(kinds, summary) == expected


@pytest.mark.parametrize("text", SCORES)
@pytest.mark.parametrize("rerolls", [1, 2])
def test_rerolls_match_trying_every_subset(text, rerolls):
    kinds, score = [(2, (1, 2, 2, 4)), (1, (-2, 3, 5))], SCORES[text]
    assert (pool_score(kinds, text, rerolls).mean(),) == best_play(kinds, lambda roll: (score(roll),), rerolls)
    aimed = pool_score(kinds, text, rerolls, target=4)
    assert (aimed.at_least(4), aimed.mean()) == best_play(kinds, lambda r: (score(r) >= 4, score(r)), rerolls)


def test_aiming_at_a_target_gives_up_some_average():
    plain, aimed = (pool_score([(3, numbered(6))], "sum(dice)", 1, target) for target in (None, 17))
    assert aimed.at_least(17) > plain.at_least(17)
    assert aimed.mean() < plain.mean()


def test_pools_too_large_to_list_match_icepool():
    d20s = [(12, numbered(20))]
    assert pool_score(d20s, "highest(dice, 3)") == Distribution.from_weights(icepool.d20.highest(12, 3))
    assert pool_score(d20s, "longest_run(dice)") == Distribution.from_weights(icepool.d20.pool(12).largest_straight())
    assert pool_score(d20s, "sum(dice)") == Distribution.from_weights(12 @ icepool.d20)


def test_dice_are_read_as_they_are_written():
    kinds = read_dice("2D4, d8 + 3d[−1 0, 1]")
    assert kinds == [(2, numbered(4)), (1, numbered(8)), (3, (-1, 0, 1))]
    assert read_dice(notation(kinds)) == kinds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2d6+3", "'3' cannot be read"),
        ("d0", "sides"),
        ("d6d6", "cannot be read"),
        ("101d6", "0 to 100"),
        ("d[]", "read"),
    ],
)
def test_bad_dice_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_dice(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sum", r"written like sum\(dice\)"),
        ("highest(3)", r"written like highest\(dice, 2\)"),
        ("count_of(dice)", r"written like count_of\(dice, 6\)"),
        ("highest(dice, -1)", "0 or more"),
        ("dice == 3", "several numbers"),
        ("count(dice, 6)", "Did you mean 'count_of'"),
        ("sum(dice) / 2", "with sum 3: it gives 3/2"),
        ("dice.count(1)", "not allowed"),
    ],
)
def test_a_bad_formula_says_how_to_write_it(text, cause):
    with pytest.raises(InputError, match=cause):
        pool_score([(3, numbered(6))], text)


@pytest.mark.parametrize(("text", "rerolls"), [("sum(dice)", 0), ("sum(dice) + best_set(dice)", 0), ("sets(dice)", 1)])
def test_too_large_is_refused_before_any_work(text, rerolls):
    reports = []
    with progress.watching(lambda *report: reports.append(report)), pytest.raises(InputError, match="limit"):
        pool_score([(100, numbered(100))], text, rerolls)
    assert not reports
