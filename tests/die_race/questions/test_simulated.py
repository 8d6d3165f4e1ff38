"""The questions about the supply cards and about the whole race."""

import pytest

from designlab import InputError
from designlab.catalogue import QUESTIONS
from designlab.die_race import Card, Rules, SprintAt, race_odds
from designlab.die_race.questions import cards, course, exploits, seats, skill
from designlab.files.places import SHIPPED
from designlab.model import Estimate
from designlab.model.answer import STALL_FIRST
from designlab.whatif import Target, compare, find_fix
from tests.topics import questions_in

SMALL = Rules(fuel=12)
NEVER = [{"when": "bomb", "do": "move", "only_if": "0"}]
"""A house rule that never fires sends the same game to the simulator."""


@pytest.mark.parametrize(
    "question", questions_in(cards, course, seats, skill, exploits), ids=lambda question: question.name
)
def test_ten_games_give_a_first_estimate(question):
    answer = question(SMALL, games=10)
    assert (answer.method.kind, answer.method.games) == ("simulated", 10)
    assert any(isinstance(value, Estimate) for value in answer.metrics.values())
    assert len(answer.columns) <= 8 and not answer.decision
    assert any("tie for first" in assumption for assumption in answer.assumptions)


def test_a_planted_card_is_found_too_strong_and_a_dud_dead():
    rules = Rules(fuel=12, supplies=[Card(name="Dud"), Card(name="Rocket", fuel=6)])
    answer = cards.card_worth(rules, bot="sprint at 2", too_strong=1.5)
    assert [(row["Card"], row["Verdict"]) for row in answer.rows] == [("Rocket", "too strong"), ("Dud", "dead")]
    assert "Rocket" in answer.decision and "Dud" in answer.decision and answer.rows[1]["Used"] == 0


def test_the_basic_game_has_no_cards_to_weigh():
    with pytest.raises(InputError, match="no supply cards"):
        cards.card_worth(Rules.basic(), games=10)


def test_dynamite_that_takes_three_cards_beats_dynamite_that_takes_half_of_a_small_pile():
    answer = QUESTIONS["card-alternates"](Rules(), bot="sprint at 3", games=8000)
    assert answer.metrics["3 cards, at random"].low > answer.metrics["Half, at random"].high
    assert answer.settings[0] == {"dynamite_takes": "half", "dynamite_picks": "random"} and len(answer.rows) == 6
    assert len(QUESTIONS["card-alternates"](card="Fire Suppression", games=10).rows) == 3


def test_the_flaws_agree_with_the_exact_odds():
    rules = Rules.basic(fuel=12)
    exact, played = (seats.race_seats(rules, bot="sprint at 2", games=4000, house_rules=each) for each in ([], NEVER))
    assert (exact.method.kind, played.method.kind) == ("exact", "simulated")
    for true, guess in zip(exact.rows, played.rows, strict=True):
        assert all(abs(guess[n] - true[n]) < 1.7 * guess[n].margin for n in ("First seat", "Ties", "Left at the start"))


def test_a_head_start_that_suits_experts_is_not_fair_at_a_casual_table():
    answer = seats.race_seats.without_doubts()(head_start=(0, 2, 3, 4), games=2000)
    gaps = {row["Table"]: row["Seat gap"] for row in answer.rows}
    assert len(gaps) == 9 and answer.decision == "Even out the seats"
    assert answer.metrics["Worst seat gap"] == gaps["4 casual players who sprint at 4"] > 0.25 > gaps["4 experts"]
    assert answer.scopes["Worst seat gap"] == "4 casual players who sprint at 4"
    assert answer.metrics["Most left at the start"] > 0.4, "the start is the space where they began"


def test_the_designer_draws_the_line_for_fair_seats():
    decisions = [seats.race_seats(Rules.basic(fair_gap=line), habits=(3,)).decision for line in (2, 20)]
    assert decisions == ["Even out the seats", "The seats are fair"]


def cautious(view, actions, rng):
    return SprintAt(4)(view, actions, rng)


@pytest.mark.parametrize("name", [n for n, q in QUESTIONS.items() if q.rules_type is Rules and q.simulated])
def test_every_question_takes_the_designers_own_bot(name):
    position = {"fuel_left": 8, "pile": 1} if name == "advise" else {}
    named, own = (QUESTIONS[name](SMALL, bot=bot, games=10, **position) for bot in ("sprint at 4", cautious))
    same_luck = name != "advise"  # a compiled bot plays on from a position with compiled luck
    assert named.metrics == own.metrics if same_luck else named.metrics.keys() == own.metrics.keys()


def test_a_bot_for_each_seat_sets_the_table():
    answer = seats.race_seats(Rules.basic(fuel=12), bot=["sprint at 2", SprintAt(4), SprintAt(3)])
    assert answer.metrics["Last seat wins"] == race_odds(Rules.basic(fuel=12), (2, 4, 3)).wins[2]
    with pytest.raises(InputError, match="no bot called 'stron'"):
        seats.race_seats(bot=["stron", "strong"])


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
        seats.race_seats(small, bot="self-taught", games=10, other_counts=False, **changes).method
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
        reading: seats.race_seats(rules, bot="self-taught", other_counts=False, fair_gap=2, after_bomb=reading)
        for reading in ("turn_goes_on", "turn_ends")
    }
    assert read["turn_goes_on"].decision != read["turn_ends"].decision
    assert read["turn_goes_on"].decisive == 1 and read["turn_ends"].decision in read["turn_goes_on"].headline


STALLED = Rules(house_rules=[{"when": "turn_start", "do": "actions", "amount": -2}], turn_limit=20)


@pytest.mark.parametrize("name", [n for n, q in QUESTIONS.items() if q.rules_type is Rules and q.simulated])
def test_a_stall_is_the_headline_of_every_simulated_question(name):
    try:
        assert QUESTIONS[name](STALLED, games=10).decision == STALL_FIRST
    except InputError as refusal:
        assert str(refusal).startswith(STALL_FIRST)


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
    assert answer.scopes["Worst seat gap"].startswith(f"{max(gaps, key=gaps.get)} players")
    assert answer.method.kind == "exact"


def test_a_scorecard_has_the_figures_of_the_other_questions():
    card = course.race_scorecard(SMALL, games=40).metrics
    assert card["Worst seat gap"] == seats.race_seats(SMALL, games=40).metrics["Worst seat gap"]
    assert card["Average turns"] == course.race_turns(SMALL, games=40).metrics["Average turns"]
    assert card["Comebacks"] == course.race_drama(SMALL, games=40).metrics["Comeback"]
    assert card["Worth of skill"] == skill.race_skill(SMALL, games=20).metrics["Worth of skill"]


@pytest.mark.parametrize("habit", [2, 3, 4, 5, 6])
def test_our_proposal_holds_for_any_habit_at_every_size_of_table(habit):
    proposal = Rules.load(SHIPPED / "data/die_race/proposal.toml")
    figures = seats.race_seats.without_doubts()(proposal, habits=(habit,), games=8_000).metrics
    assert len(proposal.differences(Rules())) == 3
    assert max(figures[name] for name in ("Worst seat gap", "Worst tie rate", "Most left at the start")) < 0.05
