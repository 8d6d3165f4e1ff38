"""The questions about the supply cards and about the whole race."""

import joblib
import pytest

from designlab import InputError
from designlab.catalogue import questions_in
from designlab.die_race import Card, Rules, race_odds
from designlab.die_race.questions import balance, cards, exploits
from designlab.model import Estimate

SMALL = Rules(fuel=12)


@pytest.fixture(autouse=True)
def one_process():
    with joblib.parallel_config(backend="sequential"):
        yield


@pytest.mark.parametrize("question", questions_in(cards, balance, exploits), ids=lambda question: question.name)
def test_ten_games_give_a_first_estimate(question):
    answer = question(SMALL, games=10, **({"learn": False} if "learn" in question.fields else {}))
    assert (answer.method.kind, answer.method.games) == ("simulated", 10)
    assert all(isinstance(value, Estimate) for value in answer.metrics.values())
    assert len(answer.columns) <= 6
    assert any("tie for first" in assumption for assumption in answer.assumptions)


def test_a_planted_card_is_found_too_strong_and_a_dud_never_used():
    rules = Rules(fuel=12, supplies=[Card(name="Dud"), Card(name="Rocket", fuel=6)])
    answer = cards.card_worth(rules, bot="sprint at 2", too_strong=1.5, games=400)
    assert answer.headline.startswith("Weaken Rocket: it is too strong")
    assert [(row["Card"], row["Verdict"]) for row in answer.rows] == [("Rocket", "too strong"), ("Dud", "never used")]


@pytest.mark.parametrize("question", [cards.card_worth, cards.card_worth_by_bot])
def test_the_basic_game_has_no_cards_to_weigh(question):
    with pytest.raises(InputError, match="no supply cards"):
        question(Rules.basic(), games=10, learn=False)


def test_dynamite_that_takes_three_cards_beats_dynamite_that_takes_half_of_a_small_pile():
    rows = {row["Wording"]: row for row in cards.card_alternates(SMALL, bot="sprint at 3", games=200).rows}
    assert rows["3, random"]["Used"].low > rows["Half, random"]["Used"].high
    assert rows["Half, random"]["Against the first"] is None


def test_the_seats_agree_with_the_exact_odds():
    rules = Rules.basic(fuel=12)
    for row in balance.race_seats(rules, bot="sprint at 2", games=800).rows:
        exact = race_odds(rules, sprint_at=[2] * row["Players"])
        assert abs(row["First seat"] - exact.wins[0]) < 1.7 * row["First seat"].margin
        assert abs(row["Tie"] - exact.tie) < 1.7 * row["Tie"].margin


def test_each_fuel_card_drawn_is_spent_or_lost():
    answer = balance.race_drama(Rules.basic(fuel=10, max_dice=2), bot="sprint at 3", games=1000)
    result = {row["In one game"]: row["Result"] for row in answer.rows}
    assert result["Fuel spent"] + result["Fuel lost to bombs"] == pytest.approx(10 * 3 / 5, abs=0.25)
    assert result["The last space is reached"] == 0


def test_a_race_can_be_stalled_for_ever_only_with_solar_fuel_for_everyone():
    this_deck, more_solar, _ = exploits.race_stalling(SMALL, games=40, turn_limit=80).rows
    assert this_deck["Endless if all stall"] == 0 < more_solar["Endless if all stall"].low


def test_a_duel_is_solved_by_the_first_method_that_covers_it():
    small, back = Rules.basic(fuel=4), [{"when": "bomb", "do": "move", "amount": -5}]
    methods = [
        balance.duel(small, games=10, learn=False, **changes).method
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
    rules = Rules.basic(fuel=2)
    seats = {
        reading: balance.race_seats(rules, other_counts=False, after_bomb=reading)
        for reading in ("turn_goes_on", "turn_ends")
    }
    assert seats["turn_goes_on"].decision != seats["turn_ends"].decision
    assert "But if" in seats["turn_goes_on"].headline and seats["turn_ends"].decision in seats["turn_goes_on"].headline
