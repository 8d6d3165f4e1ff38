"""The questions about the supply cards and about the whole race."""

import joblib
import pytest

from designlab import InputError
from designlab.catalogue import QUESTIONS
from designlab.die_race import Card, Rules, race_odds
from designlab.die_race.questions import cards, course, exploits, seats, skill
from designlab.model import Estimate
from designlab.whatif import Target, compare, find_fix
from tests.topics import questions_in

SMALL = Rules(fuel=12)
NEVER = [{"when": "bomb", "do": "move", "only_if": "0"}]
"""A house rule that never fires sends the same game to the simulator."""


@pytest.fixture(autouse=True)
def one_process():
    with joblib.parallel_config(backend="sequential"):
        yield


@pytest.mark.parametrize(
    "question", questions_in(cards, course, seats, skill, exploits), ids=lambda question: question.name
)
def test_ten_games_give_a_first_estimate(question):
    answer = question(SMALL, games=10)
    assert (answer.method.kind, answer.method.games) == ("simulated", 10)
    assert all(isinstance(value, Estimate) or value == 0 for value in answer.metrics.values())
    assert len(answer.columns) <= 7 and not answer.decision
    assert any("tie for first" in assumption for assumption in answer.assumptions)


def test_a_planted_card_is_found_too_strong_and_a_dud_never_used():
    rules = Rules(fuel=12, supplies=[Card(name="Dud"), Card(name="Rocket", fuel=6)])
    answer = cards.card_worth(rules, bot="sprint at 2", too_strong=1.5, games=2000)
    assert answer.headline.startswith("Weaken Rocket. Drawing Rocket adds")
    assert [(row["Card"], row["Verdict"]) for row in answer.rows] == [("Rocket", "too strong"), ("Dud", "weak")]
    assert answer.notice == "Never used: Dud."


def test_the_basic_game_has_no_cards_to_weigh():
    with pytest.raises(InputError, match="no supply cards"):
        cards.card_worth(Rules.basic(), games=10)


def test_dynamite_that_takes_three_cards_beats_dynamite_that_takes_half_of_a_small_pile():
    rows = {row["Wording"]: row for row in cards.card_alternates(SMALL, bot="sprint at 3", games=200).rows}
    assert rows["3, random"]["Used"].low > rows["Half, random"]["Used"].high
    assert rows["Half, random"]["Against the first"] is None


def test_the_seats_agree_with_the_exact_odds():
    rules = Rules.basic(fuel=12)
    for row in seats.race_seats(rules, bot="sprint at 2", games=500, house_rules=NEVER).rows:
        exact = race_odds(rules, sprint_at=[2] * row["Players"])
        assert abs(row["First seat"] - exact.wins[0]) < 1.7 * row["First seat"].margin
        assert abs(row["Tie"] - exact.tie) < 1.7 * row["Tie"].margin


def test_each_fuel_card_drawn_is_spent_or_lost():
    answer = course.race_drama(Rules.basic(fuel=10, max_dice=2), bot="sprint at 3", games=1000)
    result = {row["In one game"]: row["Result"] for row in answer.rows}
    assert result["Fuel spent"] + result["Fuel lost to bombs"] == pytest.approx(10 * 3 / 5, abs=0.25)
    assert result["The last space is reached"] == 0


def test_a_race_can_be_stalled_for_ever_only_with_solar_fuel_for_everyone():
    metrics = exploits.race_exploits(SMALL, copies=3, games=160, turn_limit=80).metrics
    assert metrics["Endless if all stall"] == 0 < metrics["Endless if all stall, +3 Solar Fuel Cells"].low


def test_a_duel_is_solved_by_the_first_method_that_covers_it():
    small, back = Rules.basic(fuel=4), [{"when": "bomb", "do": "move", "amount": -5}]
    methods = [
        seats.race_seats(small, games=10, other_counts=False, **changes).method
        for changes in ({}, {"house_rules": back}, {"house_rules": back, "fuel": 40})
    ]
    assert ["duel solver" in methods[0].detail, "general solver" in methods[1].detail, methods[2].kind] == [
        True,
        True,
        "simulated",
    ]


def test_an_exploit_shows_only_where_it_is_possible():
    basic, full = (exploits.race_exploits(rules, games=200).metrics for rules in (Rules.basic(), Rules()))
    assert basic["Rushing the end"] == 0 < basic["Digging"].low and full["Rushing the end"] > 0


def test_a_headline_says_when_another_reading_of_a_bomb_reverses_it():
    rules = Rules.basic(fuel=5, tie_break="later_seat")
    read = {
        reading: seats.race_seats(rules, other_counts=False, after_bomb=reading)
        for reading in ("turn_goes_on", "turn_ends")
    }
    assert read["turn_goes_on"].decision != read["turn_ends"].decision
    assert "But if" in read["turn_goes_on"].headline and read["turn_ends"].decision in read["turn_goes_on"].headline


STALLED = Rules(house_rules=[{"when": "turn_start", "do": "actions", "amount": -2}], turn_limit=20)


@pytest.mark.parametrize("name", [n for n, q in QUESTIONS.items() if q.rules_type is Rules and n != "playtest"])
def test_a_stall_is_the_headline_of_every_question(name):
    try:
        headline = QUESTIONS[name](STALLED, **({"games": 10} if QUESTIONS[name].simulated else {})).headline
    except InputError as refusal:
        headline = str(refusal)
    assert headline.startswith("Fix the stall first")


def test_a_stall_is_no_fix_and_heads_a_comparison():
    few, ideas = {"games": 10, "other_counts": False}, {"Stall": [{"house_rules": STALLED.house_rules}]}
    with pytest.raises(InputError, match=r"None of these changes has an answer\. Fix the stall first"):
        find_fix(seats.race_seats, SMALL, [Target("Seat gap", at_most=0.02)], ideas, few)
    assert "Under the variant, 100% of games" in compare(seats.race_seats, SMALL, STALLED, settings=few).headline


def test_the_seats_are_judged_at_the_worst_table():
    rules = Rules.basic(fuel=10, tie_break="later_seat")
    answer = seats.race_seats(rules, habits=(3,))
    wins = {size: race_odds(rules, [3] * size).wins for size in (2, 3, 4)}
    gaps = {size: max(own) - min(own) for size, own in wins.items()}
    assert answer.metrics["Worst seat gap"] == pytest.approx(max(gaps.values())) != answer.metrics["Seat gap"]
    assert answer.headline.startswith(f"Even out the seats. With {max(gaps, key=gaps.get)} players")
    assert answer.method.kind == "exact"


def test_a_scorecard_has_the_figures_of_the_other_questions():
    card = course.race_scorecard(SMALL, games=40).metrics
    assert card["Worst seat gap"] == seats.race_seats(SMALL, games=40).metrics["Worst seat gap"]
    assert card["Average turns"] == course.race_turns(SMALL, games=40).metrics["Average turns"]
    assert card["Comebacks"] == course.race_drama(SMALL, games=40).metrics["Comeback"]
    assert card["Worth of skill"] == skill.race_skill(SMALL, games=10).metrics["Worth of skill"]
