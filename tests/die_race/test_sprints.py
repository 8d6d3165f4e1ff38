from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError
from designlab.die_race import Rules, reroll_options, sprint_distance
from designlab.die_race.questions import sprints
from tests.benchmarks.sprints import icepool_sprint

RULES = Rules()
FORMULAS = {
    "value * count * dice": lambda value, count, dice: value * count * dice,
    "value + count^2 - dice": lambda value, count, dice: value + count**2 - dice,
    "10 - value * count": lambda value, count, dice: 10 - value * count,
}


def best_distance(roll, formula, nitrous):
    """Each card goes on one of the three multipliers, or stays in the pile."""
    return max(
        formula(value + cards.count(0), roll.count(value) + cards.count(1), len(roll) + cards.count(2))
        for value in roll
        for cards in product(range(4), repeat=nitrous)
    )


@given(
    st.integers(1, 4),
    st.lists(st.integers(0, 8), min_size=1, max_size=5),
    st.sampled_from([*FORMULAS]),
    st.integers(0, 2),
)
def test_a_sprint_matches_every_roll(dice, faces, score, nitrous):
    rolls = Counter(best_distance(roll, FORMULAS[score], nitrous) for roll in product(faces, repeat=dice))
    rules = RULES.with_changes(die_faces=faces, score=score)
    assert sprint_distance(rules, dice, nitrous=nitrous) == Distribution.from_weights(rolls)


@pytest.mark.parametrize("dice", [20, 24, 25, 30])
def test_large_sprints_match_icepool(dice):
    """6**24 fits in 64 bits and 6**25 does not."""
    assert sprint_distance(RULES, dice) == Distribution.from_weights(icepool_sprint(dice))


def test_known_means():
    assert sprint_distance(RULES, 6).mean() == Fraction(25859, 432)
    assert sprint_distance(RULES, 4, nitrous=1).mean() == Fraction(16267, 324)
    assert sprint_distance(RULES, 4, rerolls=1).mean() == Fraction(472627, 11664)


def test_a_hundred_dice_work_and_more_are_refused():
    assert sprint_distance(RULES, 100).items()[-1] == (60_000, Fraction(1, 6**100))
    with pytest.raises(InputError, match="from 0 to 100"):
        sprint_distance(RULES, 101)


def test_each_way_to_keep_matches_rolling_the_rest():
    options = reroll_options(RULES, (5, 3, 1, 3))
    assert len(options) == 2 * 3 * 2
    assert [mean for _, mean in options] == sorted((mean for _, mean in options), reverse=True)
    for kept, mean in options:
        rolls = [kept + rest for rest in product(range(1, 7), repeat=4 - len(kept))]
        assert mean == Fraction(sum(best_distance(roll, FORMULAS[RULES.score], 0) for roll in rolls), len(rolls))
    with pytest.raises(InputError, match="these faces"):
        reroll_options(RULES, (7, 1))


def test_the_questions_report_those_distributions():
    one, two, three = (sprint_distance(RULES, dice) for dice in (1, 2, 3))
    assert sprints.sprint(dice=3, target=18).metrics["Reaches the distance"] == three.at_least(18)
    assert sprints.one_more_die(up_to=3).metrics["Last die adds"] == three.mean() - two.mean()
    assert sprints.split(first=1, second=2).metrics["Two small"] == one.mean() + two.mean()
    assert sprints.boosts(up_to=1).metrics["A reroll"] == Fraction(17, 4) - one.mean()
    assert sprints.keep(roll="1, 3, 3, 5").metrics["As it lies"] == 24


def test_an_answer_owns_up_to_best_play_and_to_the_dice_cap():
    assert sprints.sprint().method.kind == "exact"
    assert str(sprints.sprint(rerolls=1).method) == "Solved: maximises average distance"
    assert "at most 6 dice" in sprints.sprint(dice=7).notice
