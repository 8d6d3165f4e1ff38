from fractions import Fraction

import pytest

from designlab import InputError, odds
from designlab.catalogue import QUESTIONS
from designlab.model import Estimate
from designlab.model.answer import STALL_FIRST
from designlab.production import COLOURS, Rules, Tycoon, simulate
from designlab.production.bots.tycoon import TRADER
from designlab.production.questions import demand, plans, prices, quarters, scorecard, seats, supply, trading
from designlab.whatif import compare
from tests.production.twins import PROPOSAL, plain_move

QUICK = Rules(quarters=1, least_shipment=5, seed_cubes=6, fixed_rounds=5)
SIMULATED = [question for question in QUESTIONS.values() if question.rules_type is Rules and question.simulated]


def test_demand_opens_on_the_reference_bag():
    answer = demand.demand()
    assert float(answer.rows[0]["Up 3"]) == pytest.approx(0.774081458)
    assert max(answer.metrics, key=answer.metrics.get) == "Blue average"
    assert len(set(demand.demand(**demand.BAGS["All 180 gizmos"]).metrics.values())) == 1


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
    assert demand.ship_my_colour().decision == "Build blue"
    close = demand.ship_my_colour(mine=3).headline
    assert (
        close.startswith("Building blue makes no real difference")
        and "pays from 4" in close
        and "directly or if after a tie for most nobody is second, that changes. Build blue" in close
        and close.count("that changes. Build blue") == 1
    )
    assert demand.ship_my_colour(mine=3).decisive == 2
    assert demand.ship_my_colour(builds=2).decision.startswith("Build no blue")
    assert demand.ship_my_colour(builds=2, demand_lifts="price").decision == "Build blue"
    with pytest.raises(InputError, match="cannot hold 11"):
        demand.ship_my_colour(mine=11)


def test_one_more_gizmo_is_the_step_between_two_bags():
    others = dict.fromkeys(COLOURS[1:], 5)
    before, after = (demand.demand(blue=6 + n, shipment=13 + n, **others).metrics["Blue average"] for n in (0, 1))
    assert demand.one_more_gizmo().metrics["One more adds"] == after - before


@pytest.mark.parametrize(
    "changes",
    [{"dividend": 5}, {"dividend": 2, "demand_lifts": "price"}, {"build_drop": 3, "lowest_price": 11}],
    ids=str,
)
def test_one_more_gizmo_counts_the_dividend_the_drop_and_the_lowest_price(changes):
    rules = Rules(**changes)

    def gain(shipped):
        def of(hand):
            move = plain_move(hand["blue"], [hand[colour] for colour in COLOURS], "dense")
            potential = max(12 - rules.build_drop * (shipped > 0), rules.lowest_price)
            rise = (12 if rules.demand_lifts == "price" else potential) + move - 12
            return rise + rules.dividend * (rise > 0)

        return odds.draw(dict.fromkeys(COLOURS, 2) | {"blue": 1 + shipped, "quarter": 1}, shipped + 6, of).mean()

    for mine in (0, 2):
        answer = demand.one_more_gizmo(rules, mine=mine, already=1, each_rival=2, others_shipped=1)
        assert answer.metrics["One more adds"] == gain(mine + 1) - gain(mine)


def test_a_box_that_can_run_short_is_simulated_or_refused():
    assert quarters.shipments(gizmos_per_colour=4).metrics["Stalls"] == 1
    assert trading.quarter_prices(gizmos_per_colour=6).method.kind == "simulated"
    assert seats.opening_draw(gizmos_per_colour=3).metrics["Biggest build"] == 0
    with pytest.raises(InputError, match="cannot be all blue"):
        demand.ship_my_colour(gizmos_per_colour=6)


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


@pytest.mark.parametrize("question", SIMULATED, ids=lambda question: question.name)
def test_a_simulated_question_takes_the_designers_own_bots(question):
    def idler(view, actions, rng):
        return actions[-1]

    for bot in (Tycoon(batch=10), ["saver", idler, TRADER]):
        assert question(QUICK, bot=bot, games=10).rows


def test_prices_start_at_the_starting_price_and_close_as_in_the_games():
    red, every = (prices.production_prices(QUICK, starting_prices=9, colour=c, games=20) for c in ("red", "all"))
    assert [row["Average"] for row in red.rows if row["Quarter"] == 0] == [9, 9]
    assert every.rows[COLOURS.index("red")]["Average"] == every.metrics["Red closes"] == red.metrics["Closing average"]


def test_length_is_in_minutes_for_both_tables_and_judged_by_the_slower():
    answer = quarters.production_length(seconds=30, minutes=200)
    experts, friends = (answer.metrics[f"Minutes, {who}"] for who in ("experts", "friends"))
    assert experts == answer.metrics["Average turns"] / 2 and friends < 200 < experts
    assert answer.decision == "Shorten the game"
    assert quarters.production_length(seconds=30, minutes=200, bot="trader").decision == "The length is fine"


def test_the_usual_games_decide_on_seats_that_are_close_to_the_line():
    assert not seats.production_seats(players=2, quarters=2, seed_cubes=9).undecided


def test_the_seats_and_the_ties_get_a_verdict():
    answer = seats.production_seats(PROPOSAL, fair_gap=20, games=1_000)
    assert not answer.undecided
    assert answer.metrics["Worst tie rate"] == max(v for name, v in answer.metrics.items() if name.startswith("Tie"))


@pytest.mark.parametrize("question", SIMULATED, ids=lambda question: question.name)
def test_a_stall_is_the_headline_of_every_question(question):
    answer = question(turn_limit=3, games=10)
    assert (answer.decision, answer.method.stalled) == (STALL_FIRST, 1)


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


def test_sabotage_breaks_the_written_game_unless_demand_lifts_the_price():
    answer = plans.production_plans(games=125)
    assert answer.decision == "Sabotage breaks the game" and "lifts the price directly" in answer.headline
    assert answer.metrics["Saboteur wins"] > 0.8 and answer.metrics["Experts' extra turns"] > 200


def test_our_proposal_ends_sabotage_and_evens_out_the_length():
    answer = plans.production_plans(PROPOSAL, games=125)
    assert answer.decision == "No plan that we found breaks the game"
    assert (answer.metrics["Experts who sabotage"], answer.metrics["Experts' extra turns"]) == (0, 0)


def test_a_decision_that_holds_under_every_reading_gets_no_caveat():
    assert demand.ship_my_colour(mine=8).decisive == 0


def test_starting_shares_are_weighed_on_the_games_that_they_give():
    answer = QUESTIONS["production-shares"](QUICK, bot="trader", games=10)
    for shares, row in zip((1, 3), answer.rows, strict=True):
        played = simulate(QUICK.with_changes(starting_shares=shares), [TRADER] * 3, games=10)
        assert row["Winning margin"] == played.tally.mean("margin")


@pytest.mark.parametrize(
    ("settings", "choice"),
    [
        ({"minutes": 90}, "keep “four quarters”"),
        ({"minutes": 45}, "choose “two halves”"),
        ({"minutes": 9}, "None"),
        ({"minutes": 90, "quarters": 2}, "keep “two halves”"),
        ({"minutes": 90, "quarters": 3}, "keep “your rules”"),
        ({"minutes": 200, "quarter_ends": "rounds"}, "keep “four quarters of fixed rounds”"),
    ],
)
def test_the_rules_in_force_or_else_the_first_version_that_is_short_enough_is_chosen(settings, choice):
    assert choice in QUESTIONS["production-halves"](**settings, bot="trader", games=500).decision


def test_a_scorecard_has_the_figures_of_the_other_questions():
    card = scorecard.production_scorecard(QUICK, games=10).metrics
    for players in (2, 5):
        gap = seats.production_seats(QUICK, players=players, bot="trader", games=10).metrics["Seat gap"]
        assert card[f"Seat gap, {players} friends"] == gap <= card["Worst seat gap"]
    saboteur = plans.production_plans(QUICK, games=10).metrics["Saboteur wins"]
    assert card["Worth of sabotage"] == pytest.approx(saboteur - 1 / 3)
    assert compare(scorecard.production_scorecard, Rules(), PROPOSAL, settings={"games": 125}).rows
