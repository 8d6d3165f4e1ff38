from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.catalogue import QUESTIONS
from designlab.die_race import Rules, Sprint, reroll_options, solve, solve_duel, sprint_distance
from designlab.die_race.engine.race import deal
from designlab.die_race.questions import sprints
from designlab.play.solver import EveryWay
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


ROLL_FORMULAS = {
    "highest(roll, 2) * dice": lambda value, count, dice, roll: sum(sorted(roll)[-2:]) * dice,
    "different(roll) * 5 + value * count": lambda value, count, dice, roll: len(set(roll)) * 5 + value * count,
    "7 - abs(count - 2) * value": lambda value, count, dice, roll: 7 - abs(count - 2) * value,
    "value * count * dice": lambda value, count, dice, roll: value * count * dice,
}


def best_turning(roll, faces, wild, score, nitrous):
    turnings = product(*(set(faces) if face in wild else [face] for face in roll))
    return max(best_distance(each, partial(ROLL_FORMULAS[score], roll=each), nitrous) for each in turnings)


@pytest.mark.parametrize("score", ROLL_FORMULAS)
@given(st.integers(1, 3), st.lists(st.integers(-1, 5), min_size=1, max_size=4), st.integers(0, 2), st.integers(0, 1))
def test_wild_faces_and_whole_rolls_match_every_turning_of_every_roll(score, dice, faces, wilds, nitrous):
    rules = Rules(die_faces=faces, wild_faces=faces[:wilds], score=score)
    rolls = {roll: best_turning(roll, faces, faces[:wilds], score, nitrous) for roll in product(faces, repeat=dice)}
    assert {roll: rules.scoring.distance(roll, nitrous) for roll in rolls} == rolls
    expected = Distribution.from_weights(Counter(map(rolls.get, product(faces, repeat=dice))))
    assert sprint_distance(rules, dice, nitrous=nitrous) == expected
    rerolled = odds.roll(dice, rolls.get, faces=faces, rerolls=1)
    assert sprint_distance(rules, dice, nitrous=nitrous, rerolls=1) == rerolled


def test_known_means_with_wild_ones():
    means = [Fraction(13, 3), Fraction(118, 9), Fraction(1175, 27)]
    assert [sprints.sprint(dice=dice, wild_faces=[1]).metrics["Average"] for dice in (1, 2, 4)] == means


def test_a_score_and_wild_faces_of_the_designers_own_are_read_back():
    headline = sprints.sprint(score="highest(roll, 2) * dice", wild_faces=[1]).headline
    assert headline.startswith(
        "Here a 1 is wild and a roll scores the highest 2 of the rolled dice added up times dice."
    )


def test_the_core_needs_no_rules():
    rules = Rules(die_faces=(1, 2, 2, 5), wild_faces=(2,))
    assert odds.sprint(3, faces=(1, 2, 2, 5), nitrous=1, rerolls=1, wild=[2]) == sprint_distance(
        rules, 3, nitrous=1, rerolls=1
    )
    assert odds.sprint(0).items() == [(0, 1)]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wild_faces": (7,)}, "no 7"),
        ({"score": "roll * 2"}, r"as in sum\(roll\)"),
        ({"score": "count_of(roll)"}, r"count_of\(roll, 6\)"),
        ({"score": "sum(dice)"}, r"like sum\(roll\)"),
        ({"score": "sum(roll)", "max_dice": 50}, "every roll"),
    ],
)
def test_a_bad_score_or_wild_face_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        Rules(**changes)


@pytest.mark.parametrize("changes", [{"wild_faces": (1,)}, {"score": "highest(roll, 2) + count", "wild_faces": (2,)}])
def test_the_solvers_and_the_engine_follow_the_scoring(changes):
    rules = Rules.basic(fuel=3, **changes)
    exact = solve_duel(rules).first_player_wins
    by_the_engine = solve(rules.with_changes(past_the_end="stop"))
    assert "general" in by_the_engine.method
    assert exact == pytest.approx(by_the_engine.wins[0]) != solve_duel(Rules.basic(fuel=3)).first_player_wins


@pytest.mark.parametrize(
    "rule",
    [
        {"when": "sprint", "do": "move", "amount": 10, "only_if": "dice >= 2"},
        {"when": "sprint", "do": "move", "amount": "-distance", "only_if": "count_of(roll, 1) >= 2"},
        {"when": "sprint", "who": "everyone", "do": "move", "amount": "distance // 2"},
        {"when": "roll", "do": "dice", "amount": "players - 1"},
        {"when": "roll", "do": "dice", "amount": -5},
        {"when": "roll", "do": "move", "amount": "dice"},
    ],
)
def test_a_house_rule_that_the_sprint_alone_decides_is_counted_as_the_engine_plays_it(rule):
    def sprinted(luck):
        race = deal(rules, luck)
        race.apply(Sprint(2))
        return race.positions[0]

    rules, ways = Rules.basic(starting_fuel=(2,), house_rules=[rule]), EveryWay()
    played = sum(sprinted(ways) * ways.chance for _ in ways)
    assert QUESTIONS["sprint"](rules, dice=2).metrics["Average"] == pytest.approx(played)
