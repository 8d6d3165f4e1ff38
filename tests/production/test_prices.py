from collections import Counter
from functools import cache
from itertools import product
from math import comb, prod

import pytest
from pytest import approx

from designlab.model.answer import STALL_FIRST
from designlab.production import Rules
from designlab.production.alike_shipments import AlikeShipments, OfBlue
from designlab.production.prices import blue_prices
from designlab.production.quarters import seed_bags
from designlab.production.questions import prices, quarters, trading
from tests.production.twins import plain_move


def plain_closing(rules, shipped, builds, fixed):
    """The odds of each (closing price, dividends), by every draw, with the quarter cube as a seventh colour."""

    @cache
    def closing(before, price, shipments):
        bag = (*map(sum, zip(before, shipped, strict=True)), rules.quarter_cubes)
        draw, odds, old = sum(shipped) + rules.extra_draw, Counter(), price
        if rules.demand_lifts == "potential":
            price = max(rules.lowest_price, price - builds * rules.build_drop)
        ends = min(1, draw / sum(bag)) * rules.quarter_cubes
        for hand in product(*(range(n + 1) for n in bag)):
            gizmos = min(sum(bag[:6]), draw - (hand[6] and rules.quarter_cube == "takes_a_draw"))
            if sum(hand[:6]) == gizmos and (share := ends if hand[6] else 1 - ends):
                chance = share * prod(map(comb, bag, hand)) / comb(sum(bag[:6]), gizmos)
                after = max(
                    price + plain_move(hand[0], hand[:6], rules.ranking, rules.demand_steps), rules.lowest_price
                )
                over = hand[6] or (not rules.quarter_cubes and shipments == fixed)
                left = tuple(n - drawn for n, drawn in zip(bag[:6], hand, strict=False))
                for (last, paid), p in ({(after, 0): 1} if over else closing(left, after, shipments + 1)).items():
                    odds[last, paid + rules.dividend * (after > old)] += chance * p
        return odds

    starts = [closing(tuple(bag.values()), rules.opening_prices[0], 1) for bag in seed_bags(rules)]
    return {price: p / len(starts) for price, p in sum(starts, Counter()).items()}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"ranking": "competition", "seed_cubes": 7},
        {"quarter_cube": "replaced", "demand_lifts": "price"},
        {"starting_prices": 2, "build_drop": 2, "extra_draw": 1},
        {"quarter_ends": "rounds", "extra_draw": 3},
        {"demand_steps": (5, 3, 2, 1, -1), "dividend": 2, "starting_prices": 3},
        {"demand_steps": (2, 1, -1, -2, -3), "dividend": 1, "ranking": "competition"},
    ],
)
def test_prices_match_every_draw_of_every_shipment(changes):
    rules, shipped = Rules(**{"seed_cubes": 6, "extra_draw": 2} | changes), (1, 1, 1, 0, 0, 0)
    path, plain, closing = blue_prices(rules, shipped, 1, 3), plain_closing(rules, shipped, 1, 3), Counter()
    for (price, _), chance in plain.items():
        closing[price] += chance
    assert path.after[-1] == approx(dict(closing))
    assert path.dividends == approx(sum(paid * chance for (_, paid), chance in plain.items()))


def covers(estimate, value):
    return abs(estimate - value) <= 1.5 * estimate.margin


@pytest.mark.parametrize("changes", [{}, {"demand_steps": (4, 2, 1, -1, -2), "dividend": 2, "seed_cubes": 12}])
def test_prices_match_the_engine(changes):
    rules = Rules(quarters=1, **changes)
    tally, metrics = AlikeShipments(rules, (6, 1, 1, 1, 1, 0), 1).tally(), trading.quarter_prices(rules).metrics
    assert covers(tally.mean(OfBlue.CLOSING_PRICE), metrics["Closing price"])
    assert covers(tally.mean(OfBlue.GAIN), metrics["Holding gains"] / 4)


@pytest.mark.parametrize("changes", [{"seed_cubes": 60, "extra_draw": 20}, {"extra_draw": 0}, {"drawn_gizmos": "bag"}])
def test_what_the_exact_odds_cannot_follow_is_simulated(changes):
    answer = trading.quarter_prices.without_doubts()(**changes)
    assert answer.method.kind == "simulated" and answer.metrics["Holding gains"].margin > 0


def test_simulated_shipments_match_the_chance_of_the_cube():
    steady = quarters.shipments(extra_draw=0, quarters=1)  # each shipment ends the quarter 10 times in 29
    assert steady.method.kind == "simulated" and covers(steady.metrics["Average"], 2.9)
    growing = quarters.shipments(drawn_gizmos="bag", quarters=1)  # 180 gizmos last for 16 shipments
    assert covers(growing.metrics["Stalls"], prod(1 - 15 / (19 + 10 * n) for n in range(1, 17)))
    assert "too many gizmos stay in the bag" in growing.notice
    assert quarters.shipments(drawn_gizmos="bag", quarters=2, gizmos_per_colour=10).decision == STALL_FIRST


def test_the_track_holds_every_closing_price_and_has_a_bound():
    answer = prices.price_track(quarters=1, seed_cubes=4, top=12, bot="trader", games=10)
    assert answer.metrics["No game can pass"] == 15  # one shipment empties the bag
    assert answer.metrics["Too short"] > 0.5 and answer.rows[-1][answer.columns[1]] == 0
    two_turns = Rules(quarters=1, quarter_ends="rounds", fixed_rounds=1, players=2)  # in which nothing ships
    short, long = (prices.price_track(two_turns, top=top, bot="trader") for top in (11, 12))
    assert (short.decision, long.decision) == ("Lengthen the track", "Keep the track")
