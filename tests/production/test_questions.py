from fractions import Fraction

import pytest

from designlab import InputError, odds
from designlab.catalogue import QUESTIONS, questions_in
from designlab.model import Estimate
from designlab.production import COLOURS, Rules, simulate
from designlab.production.questions import balance, market, strategy
from tests.production.twins import plain_move

QUICK = Rules(quarters=1, least_shipment=5, seed_cubes=6, turn_limit=150, fixed_rounds=5)
SIMULATED = questions_in(balance, strategy)


def test_demand_opens_on_the_reference_bag():
    answer = market.demand()
    assert float(answer.rows[0]["Up 3"]) == pytest.approx(0.774081458)
    assert answer.headline.startswith("Bet on blue.")
    assert "No colour is a better bet" in market.demand(**market.BAGS["All 180 gizmos"]).headline


@pytest.mark.parametrize("question", [market.demand, market.demand_ties])
def test_an_empty_bag_is_answered_with_a_notice(question):
    assert "only 0 gizmos" in question(**dict.fromkeys(COLOURS, 0)).notice


def test_shipping_my_colour_matches_every_draw():
    def blue_move(hand):
        return plain_move(hand["blue"], [hand[colour] for colour in COLOURS], "dense")

    def lift(blue):
        bag = dict.fromkeys([*COLOURS, "quarter"], 1) | {"blue": 1 + blue, "green": 11 - blue}
        return odds.draw(bag, 15, blue_move).mean()

    answer = market.ship_my_colour(seed_cubes=6, mine=6, builds=2, rest="one")
    assert answer.metrics == {
        "Demand": lift(6),
        "Price change": lift(6) - 2,
        "Gain over no blue": lift(6) - 2 - lift(0),
    }


def test_a_dividend_adds_to_the_gain_when_the_price_rises():
    plain, paid = (market.ship_my_colour(seed_cubes=0, mine=6, dividend=n).metrics for n in (0, 2))  # all is drawn
    assert (plain["Gain over no blue"], paid["Gain over no blue"]) == (2, 4)


@pytest.mark.parametrize("steps", [(3, 2, 1, 1, 0), (5, 3, 2, 1, -1), (3, 1, 1, 1, 0)])
def test_the_ranking_matters_when_it_changes_a_move(steps):
    def matters(hand):
        drawn = [hand[colour] for colour in COLOURS]
        return any(plain_move(n, drawn, "dense", steps) != plain_move(n, drawn, "competition", steps) for n in drawn)

    bag = dict(zip(COLOURS, (4, 4, 3, 2, 1, 1), strict=True))
    answer = market.demand_ties(**bag, shipment=3, demand_steps=steps)
    assert answer.metrics["The reading matters"] == odds.draw(bag | {"quarter": 1}, 8, matters).chance(1)


def test_the_drop_can_cancel_the_gain():
    assert market.ship_my_colour().headline.startswith("Yes")
    close = market.ship_my_colour(mine=3).headline
    assert (
        close.startswith("It makes no real difference")
        and "pays from 4" in close
        and "directly, that changes. Yes" in close
    )
    assert market.ship_my_colour(builds=2).headline.startswith("Not after the drop")
    assert market.ship_my_colour(builds=2, demand_lifts="price").headline.startswith("Yes")
    with pytest.raises(InputError, match="cannot hold 11"):
        market.ship_my_colour(mine=11)


def test_one_more_gizmo_is_the_step_between_two_bags():
    others = dict.fromkeys(COLOURS[1:], 5)
    before, after = (market.demand(blue=6 + n, shipment=13 + n, **others).metrics["Blue average"] for n in (0, 1))
    assert market.one_more_gizmo().metrics["One more adds"] == after - before


def test_the_clock_and_the_opening_draw():
    assert market.quarter_end().metrics["Ends the quarter"] == Fraction(15, 29)
    assert market.shipments().rows[3]["Chance"] == Fraction(21, 551)
    assert market.opening_draw(players=2).metrics["One of each"] == Fraction(2, 5)
    assert market.opening_draw(players=2).metrics["Three alike"] == 0


@pytest.mark.parametrize("question", SIMULATED, ids=lambda question: question.name)
def test_a_simulated_question_gives_intervals_and_its_assumptions(question):
    answer = question(QUICK, games=10)
    assert (answer.method.kind, answer.method.games) == ("simulated", 10)
    assert all(any(isinstance(cell, Estimate) for cell in row.values()) for row in answer.rows)
    assert answer.strategies
    assert any(assumption.startswith("Conversion chart") for assumption in answer.assumptions)


def test_the_fan_is_in_order_and_starts_at_the_starting_price():
    start, *quarters = balance.production_prices(starting_prices=9, quarters=2, colour="red", games=20).chart.rows
    assert set(start.values()) == {0, 9}
    for row in quarters:
        assert row["Low"] <= row["Lower quartile"] <= row["Red"] <= row["Upper quartile"] <= row["High"]


def test_prices_need_a_finished_quarter():
    with pytest.raises(InputError, match="stalled"):
        balance.production_prices(turn_limit=5, games=10)


def test_a_game_cannot_stall_with_fixed_rounds():
    answer = balance.production_stalls(QUICK, quarter_ends="rounds", games=10)
    assert not any(answer.metrics.values())
    assert answer.headline.startswith("No simulated game did")


def test_every_other_reading_is_tried():
    menus = {name: f for name, f in Rules.fields().items() if f.kind == "choice" and f.setting.origin == "assumed"}
    offered = {name: set(field.options()) for name, field in menus.items() if len(field.options()) > 1}
    assert set(strategy.OPEN_RULES) == offered.keys()


def test_only_a_conclusion_that_always_holds_survives():
    sides = {"A": {"One": 1, "Two": 1}, "B": {"One": 1, "Two": -1}, "C": {"One": 0, "Two": 1}}
    assert strategy._survivors(sides) == (
        "Under all 2 readings, “a” holds. Settle the rules behind the rest first: "
        "“b” fails under “two” and “c” is within noise under 1 reading."
    )


def test_the_saboteur_needs_one_reading_and_the_headline_says_so():
    headline = strategy.production_buy_and_hold(games=20).headline
    assert headline.startswith("No: the best challenger, the saboteur bot")
    assert "But if demand lifts the price directly" in headline and "the saboteur wins 0%" in headline


def test_a_decision_that_holds_under_every_reading_gets_no_caveat():
    assert "But if" not in market.ship_my_colour(mine=8).headline


def test_starting_shares_are_weighed_on_the_games_that_they_give():
    answer = QUESTIONS["production-shares"](QUICK, games=10)
    for shares, row in zip((1, 3), answer.rows, strict=True):
        played = simulate(QUICK.with_changes(starting_shares=shares), games=10)
        assert row["Winning margin"] == played.tally.mean("margin")


def test_a_conclusion_that_always_fails_is_not_put_down_to_the_open_rules():
    sides = {"Prices rise": {"A": 1, "B": 1}, "Sabotage pays": {"A": -1, "B": -1}}
    assert strategy._survivors(sides) == (
        "Under all 2 readings, “prices rise” holds; “sabotage pays” fails under every one."
    )
