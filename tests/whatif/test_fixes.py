from typing import Annotated

import pytest

from designlab import InputError, die_race, model
from designlab.catalogue import QUESTIONS
from designlab.model import Answer, Chart, Estimate, Method, Setting, progress, question
from designlab.whatif import Target, find_fix, seek
from designlab.whatif.fixes import ideas_for

RACE, SMALL = QUESTIONS["race-seats"], die_race.Rules.basic(fuel=12)
ASKED = []


class Knobs(model.Rules):
    left: Annotated[int, Setting("Left", limits=(0, 8))] = 0
    right: Annotated[int, Setting("Right", limits=(0, 8))] = 0
    lucky: Annotated[bool, Setting("Lucky")] = False


@question("Looks cured by `lucky`, but only with the seed of the search")
def knobs(rules: Knobs, games: int = 2_000, seed: int = 1) -> Answer:
    ASKED.append((games, seed, rules))
    values = {"Left": 9 if rules.lucky and seed == 1 else rules.left, "Right": rules.right}
    metrics = {name: Estimate(value, value - 0.1, value + 0.1) for name, value in values.items()}
    return Answer("", metrics, (), Chart("bars", "", ""), Method.simulated(games, seed))


def test_the_smallest_step_that_meets_an_exact_goal_is_found_and_can_be_applied():
    lengths = {fuel: QUESTIONS["game-draws"](SMALL, fuel=fuel).metrics["Average"] for fuel in range(14, 22, 2)}
    answer = find_fix(QUESTIONS["game-draws"], SMALL, [Target("Average", 13, 20)], ["Fuel cards"])
    assert answer.settings == [{"fuel": min(fuel for fuel, length in lengths.items() if length >= 13)}]
    assert "Median +" in answer.rows[0]["Also moves"] and answer.method.kind == "exact"


def test_every_fix_listed_for_a_race_meets_the_goals():
    habit = {"habits": (3,)}
    for name, goal in (("race-seats", "Seat gap <= 2%"), ("race-turns", "Average turns = 8..10")):
        target, before = Target.parse(goal), QUESTIONS[name](SMALL, **habit)
        answer = find_fix(
            QUESTIONS[name], SMALL, [target], ["Fuel cards", "Actions per turn", "Ending bomb", "Bombs"], habit
        )
        assert target.miss(before.metrics[target.metric]) and answer.metrics["Fixes found"]
        for row, changes in zip(answer.rows, answer.settings, strict=True):
            assert row[target.metric] == QUESTIONS[name](SMALL.with_changes(**changes), **habit).metrics[target.metric]
            assert not target.miss(row[target.metric])


def test_a_fix_for_a_simulated_question_is_shown_with_fresh_games():
    drama, ideas = QUESTIONS["race-drama"], {"Fuel": [{"fuel": 14}, {"fuel": 40}]}
    settings = {"games": 250, "bot": "sprint at 3"}
    answer = find_fix(drama, SMALL, [Target("Lead changes", at_least=1.2)], ideas, settings)
    assert answer.settings == [{"fuel": 40}] and answer.method.seed != 1
    again = drama(SMALL, fuel=40, seed=answer.method.seed, **settings)
    assert answer.rows[0]["Lead changes"] == again.metrics["Lead changes"]


def test_a_winner_by_luck_is_dropped_and_only_finalists_get_all_the_games():
    ASKED.clear()
    answer = find_fix(knobs, Knobs(), [Target("Left", at_least=2.5)])
    assert answer.settings == [{"left": 3}]
    fresh = [(games, rules) for games, seed, rules in ASKED if seed != 1]
    assert fresh == [(2_000, Knobs(lucky=True)), (2_000, Knobs(left=3))], "each finalist is confirmed once"
    searched = [games for games, seed, _ in ASKED if seed == 1]
    assert searched.count(125) > searched.count(400) > 0


@pytest.mark.parametrize(("left", "right"), [(1, 2), (5, 2), (5, 8)])
def test_two_goals_may_need_two_changes(left, right):
    targets = [Target("Left", at_least=left - 0.5), Target("Right", at_least=right - 0.5)]
    assert find_fix(knobs, Knobs(), targets, ["Left", "Right"]).settings == [{"left": left, "right": right}]


def test_it_says_when_nothing_works_or_nothing_is_wrong():
    nearest = find_fix(knobs, Knobs(), [Target("Right", at_least=20)])
    assert nearest.metrics["Fixes found"] == 0 and nearest.settings[0] == {"right": 8}
    assert find_fix(knobs, Knobs(), [Target("Right", at_most=1)]).decision == "Change nothing"


def test_a_miss_within_noise_is_not_called_a_fix():
    ideas = {"Far": [{"right": 8}], "Far and lucky": [{"right": 8, "lucky": True}], "Other": [{"left": 1}]}
    answer = find_fix(knobs, Knobs(), [Target("Right", at_least=7.95)], ideas)
    assert (answer.settings[0], answer.rows[0]["Goals"], answer.metrics["Fixes found"]) == (
        {"right": 8},
        "borderline",
        0,
    )
    assert "borderline" in answer.decision


def test_goal_seek_reports_fresh_games_and_drops_a_winner_by_luck():
    answer = seek(knobs, Knobs(), {"lucky": [False, True], "left": [0, 3]}, [Target("Left", at_least=2.5)])
    assert [(row["Left"], row["Target"]) for row in answer.rows] == [(3, "met"), (0, "missed"), (3, "met")]
    assert answer.metrics["Settings that meet it"] == 2 and answer.method.seed != 1


def test_ideas_are_grouped_by_flaw_and_include_tie_rules_and_card_counts():
    ideas = ideas_for(RACE, die_race.Rules())
    assert [{"tie_break": "later_seat"}] in ideas["Unfair seats"].values()
    assert ideas["Unfair seats"]["A head start for later seats"][0] == {"head_start": (0, 1, 2, 3)}
    assert {"supplies.Dynamite.count": 2} in ideas["Other changes"]["One card more or fewer"]
    assert {"fuel": 38} in ideas["Other changes"]["Raise or lower “Fuel cards”"]


def test_with_no_goals_given_it_takes_the_questions_own():
    ideas = ["On the last bomb, everyone may sprint once more", "Everyone starts with fuel"]
    answer = find_fix(RACE, die_race.Rules(), ideas=ideas, settings={"habits": (4,), "games": 1000})
    assert answer.columns[1:4] == ["Worst seat gap", "Worst tie rate", "Most left at the start"]
    assert answer.settings[0]["last_sprint"]


def test_a_fix_that_suits_experts_comes_with_a_warning_if_it_ruins_a_casual_table():
    goal, head_start = Target("First seat wins", at_most=0.5), {"Head start": [{"head_start": (0, 12, 24, 36)}]}
    answer = find_fix(RACE, die_race.Rules(), [goal], head_start, {"bot": "strong", "games": 2000})
    assert answer.metrics["Fixes found"] == 1 and "Beware: it takes “Worst seat gap" in answer.headline


def test_three_goals_may_need_three_changes():
    @question("Counts the cards, bombs and dice")
    def counted(rules: die_race.Rules) -> Answer:
        return Answer("", {name: getattr(rules, name) for name in wanted}, (), Chart("bars", "", ""))

    wanted, labels = {"fuel": 14, "bombs": 6, "max_dice": 7}, ["Fuel cards", "Bombs", "Most dice in a sprint"]
    assert find_fix(counted, SMALL, [Target(*each) for each in wanted.items()], labels).settings == [wanted]


def test_progress_only_rises_and_the_search_can_be_cancelled():
    shares = []

    def watcher(done, _):
        shares.append(done)
        if done > 0.6:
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
        find_fix(RACE, SMALL, targets, ideas, {"habits": (3,)})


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
