from fractions import Fraction

import pytest

from designlab import InputError
from designlab.catalogue import REPLACED, find_question
from designlab.doomsday import Card, FlatOut, Planner, Rules, simulate
from designlab.doomsday.questions import exact, simulated
from designlab.model import Estimate
from tests.topics import questions_in

SIMULATED = questions_in(simulated)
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
    assert not (ours.decision or ours.undecided)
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
    steady = exact.doomsday_clock(give_or_take=0, held_out=10).metrics
    assert (steady["Average turn"], steady["First seat plays the last turn"]) == (23, 0)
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
        exact.doomsday_combo(deck=FINISHED.deck[:1])


def test_the_scorecard_reports_the_simulated_races_of_any_bots():
    result = simulate(Rules(), [Planner(), FlatOut()], games=30, seed=2)
    metrics = simulated.doomsday_scorecard(bot=["planner", FlatOut()], games=30, seed=2).metrics
    assert (metrics["First seat wins"], metrics["Average turns"]) == (result.wins[0], result.turns)
    blank = simulated.doomsday_scorecard(deck=[Card(name="Idle", count=12)], games=10).metrics
    assert (blank["Tie for first"], blank["Seat gap"], blank["Worth of skill"]) == (1, 0, 0)


def test_the_seats_are_judged_by_the_shared_line():
    def decision(fair_gap):
        return simulated.doomsday_scorecard(FINISHED, bot=["planner", "random"], games=125, fair_gap=fair_gap).decision

    assert (decision(5), decision(100)) == ("Even out the seats", "The seats are fair")


@pytest.mark.parametrize(("stand_ins", "decision"), [(4, "Tone down Rocket"), (5, "")])
def test_a_card_that_decides_the_race_is_too_strong_unless_most_cards_are_stand_ins(stand_ins, decision):
    deck = [Card(name="Rocket", speed=1_000), Card(name="Low", count=3, speed=10)]
    deck.append(Card(name="Filler", count=stand_ins, speed=10, origin="assumed"))
    answer = simulated.doomsday_cards(deck=deck, opening_hand=2, minutes=1, ending="finish_round", games=250)
    assert (answer.rows[0]["Card"], answer.decision) == ("Rocket", decision)


def test_proxies_need_the_rule():
    def by_proxy(**changes):
        rows = simulated.doomsday_cards(FINISHED, bot="random", games=25, **changes).rows
        return next(row["By proxy"] for row in rows if row["Card"] == "High")

    assert by_proxy(proxy=False) == 0 < by_proxy()


def test_only_the_assumptions_that_the_deck_can_reach_are_listed():
    ours, theirs = (str(simulated.doomsday_cards(rules, games=10).assumptions) for rules in (Rules(), FINISHED))
    assert "A negation stops" in ours and "A negation stops" not in theirs


@pytest.mark.parametrize("removed", REPLACED)
def test_a_removed_question_names_the_one_to_ask(removed):
    with pytest.raises(InputError, match=find_question(REPLACED[removed]).name):
        find_question(removed)


def test_a_deck_of_nearly_one_card_keeps_its_row():
    answer = exact.doomsday_combo(deck=[Card(name="A"), Card(name="B", count=100, needs="A")])
    assert answer.rows == [{"Deck size": 101, "1 copy": Fraction(4, 101)}]


def test_the_clock_draws_only_what_the_rules_allow():
    three_a_turn = exact.doomsday_clock(give_or_take=0).metrics
    assert exact.doomsday_clock(dashboard_cards=3, drawn=2, give_or_take=1).metrics == three_a_turn
    assert exact.doomsday_clock(actions=1, drawn=4, give_or_take=1).metrics == three_a_turn
