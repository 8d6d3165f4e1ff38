from fractions import Fraction

import pytest

from designlab import InputError
from designlab.doomsday import Card, Rules, simulate
from designlab.doomsday.questions import balance, cards, exact
from designlab.model import Estimate
from tests.topics import questions_in

SIMULATED = questions_in(balance, cards)
FINISHED = Rules(
    deck=[
        Card(name="Low", count=14, speed=10),
        Card(name="High", count=3, speed=20, needs="Low"),
        Card(name="Rocket", speed=1_000),
    ]
)


def settings(question):
    return {"games": 10} if question.simulated else {}


@pytest.mark.parametrize("question", (*questions_in(exact), *SIMULATED), ids=lambda question: question.name)
def test_an_answer_says_when_it_rests_on_assumed_cards(question):
    ours, theirs = question(**settings(question)), question(FINISHED, **settings(question))
    assert ours.assumptions[0].startswith("Assumed cards, 31 of 40")
    assert ("stand-in deck" in ours.notice) == question.simulated
    assert not any("Assumed cards" in line or "Guessed" in line for line in theirs.assumptions)
    assert not theirs.notice
    assert list(ours.metrics) == list(theirs.metrics)
    assert all(isinstance(value, Estimate if question.simulated else Fraction) for value in ours.metrics.values())


@pytest.mark.parametrize("question", SIMULATED, ids=lambda question: question.name)
def test_races_that_end_at_once_or_never_still_give_answers(question):
    assert question(FINISHED, games=10, minutes=1, opening_hand=8, hand_size=12).rows
    stuck = [card.with_changes(cost=6) for card in FINISHED.deck]
    notice = question(deck=stuck, dashboard_cards=0, turn_limit=4, games=10).notice
    assert "stalled and were stopped" in notice
    assert "A full tank cannot pay for Low, High and Rocket" in notice


def test_a_steady_clock():
    # 32 cards are left after the deal and 30 after the reshuffle: 21 turns of 3, after two that draw none.
    assert exact.doomsday_clock(give_or_take=0, held_out=10).headline == (
        "The bomb's time is up on turn 23: at 3 cards a turn, a deck of 40 then runs out for the second time. "
        "Player 2 plays the last turn."
    )
    with pytest.raises(InputError, match="give or take must be a whole number from 0 to 1"):
        exact.doomsday_clock(drawn=2, give_or_take=2)


def test_hand_odds_follow_the_card_list():
    assert exact.doomsday_combo().metrics == {
        "Holds both": Fraction(4 * 3, 40 * 39),
        "Requisite, given the card": Fraction(3, 39),
    }
    answer = exact.doomsday_answer(more_copies=1, more_cards=13)
    chance = 1 - Fraction(50 * 49 * 48, 54 * 53 * 52)
    assert answer.metrics["Holds an answer"] == chance
    assert next(row for row in answer.rows if row["Deck size"] == 54)["3 copies"] == chance


def test_a_combo_needs_a_card_with_a_requisite():
    with pytest.raises(InputError, match="Choose from: Shift to 4"):
        exact.doomsday_combo(card="Cruise")
    with pytest.raises(InputError, match="No card of this deck has a requisite"):
        cards.doomsday_shift(deck=FINISHED.deck[:1], games=10)


def test_seats_and_ties_report_the_simulated_races():
    result = simulate(Rules(), games=30, seed=2)
    assert balance.doomsday_seats(games=30, seed=2).metrics["First seat wins"] == result.wins[0]
    assert balance.doomsday_ties(games=30, seed=2).metrics["Winning margin"] == result.tally.mean("margin")
    blank = balance.doomsday_ties(deck=[Card(name="Idle", count=12)], games=10)
    assert [row["Chance"] for row in blank.rows] == [1] * len(balance.MARGINS)


def test_a_card_that_decides_the_race_is_worth_most():
    best, *others = cards.doomsday_cards(FINISHED, minutes=1, ending="finish_turn", games=60).rows
    assert (best["Card"], best["Origin"]) == ("Rocket", "written")
    assert best["Drawer wins"].low > max(row["Drawer wins"].high for row in others)


def test_proxies_need_the_rule_and_grow_with_the_requisites():
    def by_proxy(**changes):
        return cards.doomsday_shift(games=25, **changes).metrics["By proxy, if left on the dashboard"]

    assert by_proxy(more_copies=20, proxy=False, minutes=1) == 0
    assert by_proxy(more_copies=4, players=4) > by_proxy(players=2)


def test_tp_that_nothing_spends_is_good_for_nothing():
    answer = cards.doomsday_tp(FINISHED, games=10)
    assert answer.headline.startswith("Add a card that spends TP. None does")
    assert (answer.metrics["Never spending wins"], answer.metrics["Speed from TP"]) == (0.5, 0)
    assert "No written card spends TP" in cards.doomsday_tp(games=10).notice


def test_tp_that_is_kept_is_not_credited_to_spending():
    answer = cards.doomsday_tp(tp_speed=1_000, games=125)
    assert answer.metrics["Speed from TP"] > 1_000
    assert answer.metrics["Never spending wins"] == pytest.approx(0.5, abs=0.02)
    assert float(answer.headline.split(" TP a race, for ")[1].split()[0]) < 100


def test_without_proxies_a_combo_is_judged_by_its_plays():
    assert cards.doomsday_shift(proxy=False, more_copies=20, games=125).decision == "Leave the combo as it is"


def test_a_deck_of_nearly_one_card_keeps_its_row():
    answer = exact.doomsday_combo(deck=[Card(name="A"), Card(name="B", count=100, needs="A")])
    assert answer.rows == [{"Deck size": 101, "1 copy": Fraction(4, 101)}]


def test_the_clock_draws_only_what_the_rules_allow():
    three_a_turn = exact.doomsday_clock(give_or_take=0).metrics
    assert exact.doomsday_clock(dashboard_cards=3, drawn=2, give_or_take=1).metrics == three_a_turn
    assert exact.doomsday_clock(actions=1, drawn=4, give_or_take=1).metrics == three_a_turn
