from dataclasses import replace
from fractions import Fraction

import pytest

from designlab import InputError, odds
from designlab.catalogue import QUESTIONS
from designlab.model import Estimate
from designlab.play.simulation import run
from designlab.production import COLOURS, Rules, simulate
from designlab.production.bots.tycoon import HOLDER, SAVER
from designlab.production.questions import demand, prices, quarters, readings, seats, strategy, supply, versions
from designlab.production.questions.common import guest_at
from designlab.whatif import compare
from tests.production.twins import plain_move

QUICK = Rules(quarters=1, least_shipment=5, seed_cubes=6, turn_limit=150, fixed_rounds=5)
SIMULATED = [question for question in QUESTIONS.values() if question.rules_type is Rules and question.simulated]


def test_demand_opens_on_the_reference_bag():
    answer = demand.demand()
    assert float(answer.rows[0]["Up 3"]) == pytest.approx(0.774081458)
    assert answer.headline.startswith("Bet on blue.")
    assert "No colour is a better bet" in demand.demand(**demand.BAGS["All 180 gizmos"]).headline


@pytest.mark.parametrize("question", [demand.demand, demand.demand_ties])
def test_an_empty_bag_is_answered_with_a_notice(question):
    assert "only 0 gizmos" in question(**dict.fromkeys(COLOURS, 0)).notice


def test_shipping_my_colour_matches_every_draw():
    def blue_move(hand):
        return plain_move(hand["blue"], [hand[colour] for colour in COLOURS], "dense")

    def lift(blue):
        bag = dict.fromkeys([*COLOURS, "quarter"], 1) | {"blue": 1 + blue, "green": 11 - blue}
        return odds.draw(bag, 15, blue_move).mean()

    answer = demand.ship_my_colour(seed_cubes=6, mine=6, builds=2, rest="one")
    assert answer.metrics == {
        "Demand": lift(6),
        "Price change": lift(6) - 2,
        "Gain over no blue": lift(6) - 2 - lift(0),
    }


def test_a_dividend_adds_to_the_gain_when_the_price_rises():
    plain, paid = (demand.ship_my_colour(seed_cubes=0, mine=6, dividend=n).metrics for n in (0, 2))  # all is drawn
    assert (plain["Gain over no blue"], paid["Gain over no blue"]) == (2, 4)


@pytest.mark.parametrize("steps", [(3, 2, 1, 1, 0), (5, 3, 2, 1, -1), (3, 1, 1, 1, 0)])
def test_the_ranking_matters_when_it_changes_a_move(steps):
    def matters(hand):
        drawn = [hand[colour] for colour in COLOURS]
        return any(plain_move(n, drawn, "dense", steps) != plain_move(n, drawn, "competition", steps) for n in drawn)

    bag = dict(zip(COLOURS, (4, 4, 3, 2, 1, 1), strict=True))
    answer = demand.demand_ties(**bag, shipment=3, demand_steps=steps)
    assert answer.metrics["The reading matters"] == odds.draw(bag | {"quarter": 1}, 8, matters).chance(1)


def test_the_drop_can_cancel_the_gain():
    assert demand.ship_my_colour().headline.startswith("Build blue.")
    close = demand.ship_my_colour(mine=3).headline
    assert (
        close.startswith("Building blue makes no real difference")
        and "pays from 4" in close
        and "directly, that changes. Build blue" in close
    )
    assert demand.ship_my_colour(builds=2).headline.startswith("Build no blue: the drop")
    assert demand.ship_my_colour(builds=2, demand_lifts="price").headline.startswith("Build blue.")
    with pytest.raises(InputError, match="cannot hold 11"):
        demand.ship_my_colour(mine=11)


def test_one_more_gizmo_is_the_step_between_two_bags():
    others = dict.fromkeys(COLOURS[1:], 5)
    before, after = (demand.demand(blue=6 + n, shipment=13 + n, **others).metrics["Blue average"] for n in (0, 1))
    assert demand.one_more_gizmo().metrics["One more adds"] == after - before


def test_the_clock_and_the_opening_draw():
    assert quarters.quarter_end().metrics["Ends the quarter"] == Fraction(15, 29)
    assert quarters.shipments().rows[3]["Chance"] == Fraction(21, 551)
    assert seats.opening_draw(players=2).metrics["One of each"] == Fraction(2, 5)
    assert seats.opening_draw(players=2).metrics["Three alike"] == 0


@pytest.mark.parametrize("question", SIMULATED, ids=lambda question: question.name)
def test_a_simulated_question_gives_intervals_and_its_assumptions(question):
    answer = question(QUICK, games=10)
    assert (answer.method.kind, answer.method.games) == ("simulated", 10)
    assert all(any(isinstance(cell, Estimate) for cell in row.values()) for row in answer.rows)
    assert answer.strategies
    assert any(assumption.startswith("Conversion chart") for assumption in answer.assumptions)


def test_the_fan_is_in_order_and_starts_at_the_starting_price():
    start, *quarters = prices.production_prices(starting_prices=9, quarters=2, colour="red", games=20).chart.rows
    assert set(start.values()) == {0, 9}
    for row in quarters:
        assert row["Low"] <= row["Lower quartile"] <= row["Median"] <= row["Upper quartile"] <= row["High"]


def test_every_colour_has_the_closing_price_of_its_own_fan():
    every, red = (prices.production_prices(QUICK, colour=colour, games=10) for colour in ("all", "red"))
    assert every.metrics.keys() == red.metrics.keys()
    assert every.rows[COLOURS.index("red")]["Closes"] == every.metrics["Red closes"] == red.metrics["Closing average"]


@pytest.mark.parametrize("question", SIMULATED, ids=lambda question: question.name)
def test_a_stall_is_the_headline_of_every_question(question):
    assert question(turn_limit=3, games=10).headline.startswith("Fix the stall first. Under these rules, 100% of games")


def test_the_first_turn_is_the_first_seat_when_the_seats_play_in_order():
    metrics = seats.production_seats(QUICK, turn_order="seats", games=10).metrics
    assert metrics["First to play wins"] == metrics["First seat wins"]
    assert metrics["Last to play wins"] == metrics["Last seat wins"]


def test_a_game_cannot_stall_with_fixed_rounds():
    answer = supply.production_stalls(QUICK, quarter_ends="rounds", fixed_rounds=1)
    assert not any(answer.metrics.values())
    assert answer.decision == "No rule against stalling is needed"


def test_a_box_is_short_only_of_what_games_surely_use_up():
    rules = QUICK.with_changes(quarter_ends="rounds", fixed_rounds=6)
    assert supply.production_components(rules, bot="saver", timers=3).decision == "Put more timers in the box"
    assert supply.production_components(rules, bot="saver").decision == "Keep the box as it is"


def test_a_guest_moves_on_a_seat_with_each_game():
    guest, games = run(guest_at(QUICK, SAVER), 9, 0), []
    for seat in range(3):
        played = simulate(QUICK, [SAVER if each == seat else HOLDER for each in range(3)], games=9, seed=0).to_frame()
        games += played[played.game % 3 == seat].query(f"seat == {seat}").to_dict("records")
    assert guest.mean("money") == pytest.approx(sum(game["score"] for game in games) / 9)
    assert guest.rate("win") == pytest.approx(sum(game["win"] for game in games) / 9)


def test_every_other_reading_is_tried():
    menus = {name: f for name, f in Rules.fields().items() if f.kind == "choice" and f.setting.origin == "assumed"}
    offered = {name: set(field.options()) for name, field in menus.items() if len(field.options()) > 1}
    assert set(readings.OPEN_RULES) == offered.keys()


@pytest.mark.parametrize(
    ("second", "decision", "reason"),
    [
        ({"One": 1, "Two": -1}, "Settle the open rules first", "“B” holds under some readings, but fails under “two”"),
        ({"One": 0, "Two": -1}, "", "1 of 2 conclusions"),
        ({"One": -1, "Two": -1}, "Leave the open rules for later", "2 of 2 conclusions"),
    ],
)
def test_the_open_rules_matter_only_where_a_conclusion_surely_turns(second, decision, reason):
    decided, words = readings.survivors({"A": {"One": 1, "Two": 1}, "B": second})
    assert decided == decision and words.startswith(reason)


def test_no_conclusion_is_drawn_from_games_that_stall():
    answer = readings.production_readings(QUICK, turn_limit=3, games=10)
    assert {cell["Verdict"] for cell in answer.drawn} == {"games stall"} and not any(answer.metrics.values())


def test_the_saboteur_needs_one_reading_and_the_headline_says_so():
    question = replace(strategy.production_buy_and_hold, doubts=("demand_lifts",))
    headline = question(quarters=1, least_shipment=3, seed_cubes=0, players=2).headline
    assert headline.startswith("Guard against sabotage. Buy-and-hold can be beaten")
    assert "But if demand lifts the price directly, that changes. Sabotage needs no guard." in headline


def test_a_decision_that_holds_under_every_reading_gets_no_caveat():
    assert "But if" not in demand.ship_my_colour(mine=8).headline


def test_starting_shares_are_weighed_on_the_games_that_they_give():
    answer = QUESTIONS["production-shares"](QUICK, games=10)
    for shares, row in zip((1, 3), answer.rows, strict=True):
        played = simulate(QUICK.with_changes(starting_shares=shares), games=10)
        assert row["Winning margin"] == played.tally.mean("margin")


def test_the_shorter_version_is_chosen_and_fixed_rounds_never_are():
    answer = versions.halves.without_doubts()(least_shipment=1, seed_cubes=0, fixed_rounds=1)
    assert answer.decision == "For a shorter game, choose “two halves”"
    assert min(answer.rows, key=lambda row: row["Turns"])["Version"] == "Halves of fixed rounds"


@pytest.mark.parametrize(
    ("second", "third", "chosen"),
    [
        ((-0.5, 0.5), (0, 9), "a"),
        ((-3, -0.5), (0, 9), ""),
        ((-5, -4), (-4.5, 0), "b"),
        ((-5, -4), (-7, -3), ""),
        ((-5, -4), (-9, -7), "c"),
    ],
)
def test_a_version_is_chosen_once_no_more_games_could_choose_another(second, third, chosen):
    b, c = (Estimate((low + high) / 2, low, high) for low, high in (second, third))
    assert versions.first_unbeaten({"a": 0, "b": b, "c": c}, 1) == chosen


def test_a_scorecard_has_the_figures_of_the_other_questions_and_names_a_leader():
    card = versions.production_scorecard(QUICK, games=10).metrics
    for players in (2, 5):
        gap = seats.production_seats(QUICK, players=players, games=10).metrics["Seat gap"]
        assert card[f"Seat gap, {players} players"] == gap <= card["Worst seat gap"]
    trader = next(row for row in strategy.production_buy_and_hold(QUICK, games=10).rows if "Trader" in row.values())
    assert card["Worth of skill"] == pytest.approx(trader["Wins"] - 1 / 3)
    short, long = (QUICK.with_changes(quarter_ends="rounds", fixed_rounds=rounds) for rounds in (1, 2))
    both = compare(versions.production_scorecard, long, short, names=["Long", "Short"], settings={"games": 125})
    assert "“Short” has the shortest game" in both.headline
