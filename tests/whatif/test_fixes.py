from typing import Annotated

import pytest

from designlab import InputError, die_race, model
from designlab.catalogue import QUESTIONS
from designlab.model import Answer, Chart, Estimate, Method, Setting, progress, question
from designlab.whatif import Target, find_fix

RACE, SMALL = QUESTIONS["race"], die_race.Rules.basic(fuel=12)
ASKED = []


class Knobs(model.Rules):
    left: Annotated[int, Setting("Left", limits=(0, 8))] = 0
    right: Annotated[int, Setting("Right", limits=(0, 8))] = 0
    lucky: Annotated[bool, Setting("Lucky")] = False


@question("Looks cured by `lucky`, but only with the seed of the search")
def knobs(rules: Knobs, games: int = 2_700, seed: int = 1, learn: bool = True) -> Answer:
    ASKED.append((games, seed, learn))
    values = {"Left": 9 if rules.lucky and seed == 1 else rules.left, "Right": rules.right}
    metrics = {name: Estimate(value, value - 0.1, value + 0.1) for name, value in values.items()}
    return Answer("", metrics, (), Chart("bars", "", ""), Method.simulated(games, seed))


def test_the_smallest_step_that_meets_an_exact_goal_is_found_and_can_be_applied():
    lengths = {fuel: QUESTIONS["game-draws"](SMALL, fuel=fuel).metrics["Average"] for fuel in range(14, 22, 2)}
    answer = find_fix(QUESTIONS["game-draws"], SMALL, [Target("Average", 13, 20)], ["Fuel cards"])
    assert answer.settings == [{"fuel": min(fuel for fuel, length in lengths.items() if length >= 13)}]
    assert "Median +" in answer.rows[0]["Also moves"] and answer.method.kind == "exact"


def test_every_fix_listed_for_a_race_meets_the_goals():
    for name, goal in (("race", "Seat gap <= 2%"), ("race-length", "Average turns = 8..10")):
        target, before = Target.parse(goal), QUESTIONS[name](SMALL)
        answer = find_fix(QUESTIONS[name], SMALL, [target], ["Fuel cards", "Actions per turn", "Ending bomb", "Bombs"])
        assert target.miss(before.metrics[target.metric]) and answer.metrics["Fixes found"]
        for row, changes in zip(answer.rows, answer.settings, strict=True):
            assert row[target.metric] == QUESTIONS[name](SMALL.with_changes(**changes)).metrics[target.metric]
            assert not target.miss(row[target.metric])


def test_a_fix_for_a_simulated_question_is_shown_with_fresh_games():
    drama, ideas = QUESTIONS["race-drama"], {"Fuel": [{"fuel": 14}, {"fuel": 40}]}
    settings = {"games": 200, "bot": "sprint at 3"}
    answer = find_fix(drama, SMALL, [Target("Lead changes", at_least=1.2)], ideas, settings)
    assert answer.settings == [{"fuel": 40}] and answer.method.seed != 1
    again = drama(SMALL, fuel=40, seed=answer.method.seed, **settings)
    assert answer.rows[0]["Lead changes"] == again.metrics["Lead changes"]


def test_a_winner_by_luck_is_dropped_and_only_finalists_get_all_the_games():
    ASKED.clear()
    answer = find_fix(knobs, Knobs(), [Target("Left", at_least=2.5)])
    assert answer.settings == [{"left": 3}]
    assert {(games == 2_700, seed != 1, learn) for games, seed, learn in ASKED} == {(True,) * 3, (False,) * 3}
    assert ASKED.count((100, 1, False)) > ASKED.count((900, 1, False))


@pytest.mark.parametrize(("left", "right"), [(1, 2), (5, 2), (5, 8)])
def test_two_goals_may_need_two_changes(left, right):
    targets = [Target("Left", at_least=left - 0.5), Target("Right", at_least=right - 0.5)]
    assert find_fix(knobs, Knobs(), targets, ["Left", "Right"]).settings == [{"left": left, "right": right}]


def test_it_says_when_nothing_works_or_nothing_is_wrong():
    nearest = find_fix(knobs, Knobs(), [Target("Right", at_least=20)])
    assert nearest.headline.startswith("Nothing tried gives") and nearest.settings[0] == {"right": 8}
    assert find_fix(knobs, Knobs(), [Target("Right", at_most=1)]).headline.startswith("Nothing needs fixing")


def test_a_miss_within_noise_is_the_likeliest_fix_and_needs_no_pairs():
    ideas = {"Far": [{"right": 8}], "Far and lucky": [{"right": 8, "lucky": True}], "Other": [{"left": 1}]}
    answer = find_fix(knobs, Knobs(), [Target("Right", at_least=8.05)], ideas)
    assert answer.headline.startswith("The likeliest fix is “Right: 8”.") and "within noise" in answer.headline
    assert answer.metrics == {"Changes tried": 3, "Fixes found": 0}


def test_progress_only_rises_and_the_search_can_be_cancelled():
    shares = []

    def watcher(done, _):
        shares.append(done)
        if done > 0.8:
            raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.watching(watcher):
        find_fix(knobs, Knobs(), [Target("Right", at_least=20)])
    assert shares == sorted(shares) and len(shares) > 20


@pytest.mark.parametrize(
    ("targets", "ideas", "cause"),
    [
        ([Target("Seat gaps", 0)], None, "Did you mean 'Seat gap'"),
        ([Target("Seat gap", 1)], ["Fuel card"], "Did you mean 'Fuel cards'"),
        ([Target("Seat gap", 1)], [], "at least one idea"),
        ([Target("Seat gap", 1)], {"None left": [{"bombs": 1}]}, "None of these changes has an answer"),
        ([], None, "at least one target"),
    ],
)
def test_refusals_name_the_cause(targets, ideas, cause):
    with pytest.raises(InputError, match=cause):
        find_fix(RACE, SMALL, targets, ideas)


def test_two_house_rules_can_make_one_fix():
    @question("Counts the house rules")
    def counted(rules: die_race.Rules) -> Answer:
        return Answer("", {"Rules": len(rules.house_rules)}, (), Chart("bars", "", ""))

    ideas = list(die_race.HouseRule.examples())[:2]
    (fix,) = find_fix(counted, SMALL, [Target("Rules", at_least=2)], ideas).settings
    assert set(fix["house_rules"]) == {die_race.HouseRule.examples()[idea] for idea in ideas}


def test_a_goal_with_one_sign_and_two_bounds_is_refused():
    with pytest.raises(InputError, match=r"METRIC=10\.\.14"):
        Target.parse("Turns>=10..14")
