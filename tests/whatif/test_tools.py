from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, product

import pytest

from designlab import InputError, own_game
from designlab.catalogue import QUESTIONS
from designlab.die_race import Rules, bomb_draw
from designlab.model import Answer, Chart, Estimate, Method, question
from designlab.model.answer import Aim
from designlab.whatif import Target, compare, seek, sweep
from designlab.whatif.comparison import Move
from designlab.whatif.ready_made import ReadyMade

DRAWS, BASIC = QUESTIONS["game-draws"], Rules.basic()
LASTS = "Lasts at least that long"


def test_a_comparison_lists_the_rules_that_differ_and_the_metrics_that_moved():
    answer = compare(DRAWS, BASIC, BASIC.with_changes(fuel=50))
    assert [row["What"] for row in answer.rows[:2]] == ["Fuel cards", "Average"]
    assert answer.metrics["Average, change"] == 6
    assert not any(compare(DRAWS, BASIC, BASIC.with_changes(players=3)).metrics.values())


def test_a_comparison_names_the_cards_that_differ():
    first, *others = Rules().supplies
    changed = Rules(supplies=(first.with_changes(count=3), *others[1:]))
    assert [tuple(each) for each in changed.differences(Rules())] == [
        ("Nitrous Oxide, count", "1", "3"),
        ("Nitromethane", "included", "left out"),
    ]


@pytest.mark.parametrize(("after", "verdict"), [(0.56, "within noise"), (0.58, "beyond noise")])
def test_a_simulated_difference_is_weighed_against_both_intervals(after, verdict):
    move = Move(
        "Wins", Estimate(0.5, 0.47, 0.53), Estimate(after, after - 0.04, after + 0.04), is_chance=True, felt=0.02
    )
    assert move.verdict == verdict


def test_a_sweep_has_each_settings_own_answer_and_owns_up_to_gaps():
    answer = sweep(DRAWS, BASIC, {"fuel": [10, 20], "bombs": [2, 3, 4]}, "Average")
    assert answer.chart.kind == "heat"
    assert [row["Average"] for row in answer.rows] == [
        bomb_draw(Rules.basic(fuel, bombs), 3).mean() for fuel in (10, 20) for bombs in (3, 4)
    ]
    assert "left out (2)" in answer.notice
    assert not any("Fuel cards" in text for text in answer.assumptions)
    assert sweep(DRAWS, BASIC, "fuel").chart.kind == "lines"


@pytest.mark.parametrize(
    ("name", "over", "metric", "settings"),
    [
        ("sprint", {"target": [-1, 20, "24", 30, 10**10], "dice": [2, 4, 3]}, "Reaches the distance", {}),
        ("game-draws", {"bombs": [2, 3, 4], "draws": [0, 10, 20]}, LASTS, {}),
        ("special-cards", {"draws": [1, 5, 9]}, "Comes in time", {}),
        ("bag-draw", {"bag_target": [1, 4], "drawn": [2, 3]}, "Chance of success", {}),
        ("dice-pool", {"dice_target": [12, 17]}, "Average", {"rerolls": 1, "reroll_for": "target"}),
        ("dice-pool", {"dice_target": [0, 5]}, "Chance of success", {"dice_score": "sum(dice) > 9"}),
        ("dice-pool", {"dice": [2, 3]}, "Average", {"dice_score": "sum(dice) > 9"}),
    ],
)
def test_a_sweep_that_shares_its_work_matches_asking_at_each_point(name, over, metric, settings):
    question, expected = QUESTIONS[name], []
    for values in product(*over.values()):
        with suppress(InputError):
            expected.append(question(**settings, **dict(zip(over, values, strict=True))).metrics[metric])
    assert [row[metric] for row in sweep(question, question.rules_type(), over, metric, settings).rows] == expected


def test_a_comparison_with_no_figure_in_common_says_so():
    named = own_game.Rules(dice_score="miss if sum(dice) < 9 else hit")
    headline = compare(QUESTIONS["dice-pool"], own_game.Rules(), named).headline
    assert "no figure in common" in headline and "10.5" in headline and "miss 25.9%" in headline


def test_goal_seek_lists_every_setting_that_meets_the_targets():
    targets = [Target(LASTS, at_least=0.9), Target("Average", at_most=36)]
    lengths = {fuel: bomb_draw(Rules.basic(fuel), 3) for fuel in range(30, 70)}
    expected = [{"fuel": f} for f, d in lengths.items() if d.at_least(20) >= Fraction(9, 10) and d.mean() <= 36]
    assert len(expected) > 1
    assert seek(DRAWS, BASIC, {"fuel": lengths}, targets, {"draws": 20}).settings == expected


def test_goal_seek_falls_back_on_the_nearest():
    answer = seek(DRAWS, BASIC, {"fuel": range(10, 30)}, [Target(LASTS, at_least=0.99)])
    assert answer.metrics["Settings that meet it"] == 0
    assert answer.settings[0] == {"fuel": 29}


def test_a_target_is_read_as_typed():
    assert Target("x", at_least=0.9).miss(Fraction(9, 10)) == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sweep(DRAWS, BASIC, {"fuel": count()}), "limit of 2,500"),
        (lambda: sweep(DRAWS, BASIC, "fule"), "Did you mean 'fuel'"),
        (lambda: sweep(DRAWS, BASIC, "fuel", "Avrage"), "Did you mean 'Average'"),
        (lambda: sweep(DRAWS, BASIC, ["fuel", "bombs", "draws"]), "one setting or two"),
        (lambda: sweep(DRAWS, BASIC, {"bombs": [1]}), "None of these settings"),
        (lambda: Target("Average"), "needs a number"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@question("Figures that are set by the rules")
def figures(rules: Rules, games: int = 250, seed: int = 1) -> Answer:
    metrics = {
        "Ties": Estimate(rules.fuel, rules.fuel - 1, rules.fuel + 1),
        "Comebacks": Estimate(rules.bombs, rules.bombs - 0.5, rules.bombs + 0.5),
        "Players": rules.players,
    }
    aims = {"Ties": Aim("less", "the fewest ties"), "Comebacks": Aim("more", "the most comebacks")}
    return Answer("", metrics, (), Chart("bars", "", ""), Method.simulated(games, seed), aims=aims)


def test_a_scorecard_says_which_version_leads_on_what_and_names_a_choice():
    versions = Rules(), Rules(fuel=30), Rules(bombs=20), Rules(bombs=20, fuel=50)
    answer = compare(figures, *versions, names=["Old", "Lean", "Wild", "Wild"])
    assert answer.decision == "Choose “Lean”" and answer.method.games == 250
    assert [row["Leads"] for row in answer.rows] == ["Lean", "Wild and Wild (4)", "all alike"]
    assert list(answer.table["Lean"]) == [30, 4, 2] and "Lean: Fuel cards 30 (not 40)" in answer.strategies


def test_any_question_takes_any_number_of_versions():
    answer = compare(DRAWS, *(BASIC.with_changes(fuel=fuel) for fuel in (40, 50, 30)), names="ABC")
    assert answer.rows[0] == {"Figure": "Average", "A": 27, "B": 33, "C": 21, "Leads": "B"}
    with pytest.raises(InputError, match="from 2 to 12 versions"):
        compare(DRAWS, BASIC)


def test_a_comparison_within_noise_plays_on_and_then_says_that_it_is_too_early():
    answer = compare(figures, Rules(fuel=10), Rules(fuel=11))
    assert answer.undecided and answer.method.games == 4_000


def test_a_comparison_is_as_certain_as_the_less_certain_side():
    @question("How long?")
    def length(rules: Rules) -> Answer:
        exact = DRAWS(rules)
        return exact if rules.fuel == 40 else replace(exact, method=Method.solved("turns"), strategies=["Best play"])

    answer = compare(length, BASIC.with_changes(fuel=8), BASIC)
    assert (answer.method.kind, answer.strategies) == ("solved", ("Best play, in “the baseline”",))


@pytest.mark.parametrize(("goal", "fuel"), [("Average<27", [39]), ("Average<=27", [39, 40]), ("Average>27", [41])])
def test_a_strict_goal_is_not_met_on_its_bound(goal, fuel):
    answer = seek(DRAWS, BASIC, {"fuel": [39, 40, 41]}, [Target.parse(goal)])
    assert [each["fuel"] for each in answer.settings] == fuel


def test_a_typed_whole_number_may_have_a_point():
    answer = seek(DRAWS, BASIC, {"fuel": ["40.0"]}, [Target("Average", 27)])
    assert answer.settings == [{"fuel": 40}]


def test_versions_that_differ_too_little_to_feel_are_called_alike():
    answer = compare(figures, Rules(fuel=100, bombs=40), Rules(fuel=101, bombs=40))
    assert (answer.decision, answer.method.games) == ("No version differs enough to feel", 250)


def fuel_compared(*fuel, **how):
    versions = {f"{n} fuel": {"fuel": n} for n in fuel}
    return ReadyMade(f"{fuel} {how}", "", figures, versions, "Ties", Aim("less", "few ties"), main=(), **how).question()


@pytest.mark.parametrize(
    ("versions", "in_force", "decision"),
    [
        ((100, 99, 120), 100, "keep “100 fuel”"),
        ((100, 99, 120), 99, "keep “99 fuel”"),
        ((100, 99, 120), 120, "choose “100 fuel”"),
        ((100, 80, 79), 100, "choose “80 fuel”"),
        ((100, 80, 79), 79, "keep “79 fuel”"),
        ((100, 80), 60, "keep “your rules”"),
        ((100, 80), 120, "choose “80 fuel”"),
    ],
)
def test_a_ready_made_comparison_keeps_the_rules_in_force_unless_a_version_is_felt_to_be_better(
    versions, in_force, decision
):
    answer = fuel_compared(*versions)(fuel=in_force)
    assert answer.decision == f"For few ties, {decision}"
    assert answer.settings == [{}] * (in_force not in versions) + [{"fuel": n} for n in versions]


def test_a_ready_made_comparison_says_why_it_passes_over_a_version_that_looks_better():
    assert "edge of “99 fuel”" in fuel_compared(100, 99)(fuel=100).headline
    assert "edge" not in fuel_compared(100, 99)(fuel=99).headline


def test_a_ready_made_comparison_may_choose_whatever_looks_best():
    assert fuel_compared(100, 99, favours_first=False)(fuel=100).decision == "For few ties, choose “99 fuel”"
