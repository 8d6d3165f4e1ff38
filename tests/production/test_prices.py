from collections import Counter
from functools import cache
from itertools import product
from math import comb, prod
from random import Random

import pytest
from pytest import approx

from designlab import InputError
from designlab.production import Rules
from designlab.production.demand import moves_for
from designlab.production.engine.pieces import Bag, Exchange
from designlab.production.prices import blue_prices
from designlab.production.quarters import seed_bags
from designlab.production.questions import trading


def plain_closing(rules, shipped, builds, fixed):
    """Every draw of every shipment, with the quarter cube as a seventh colour."""

    @cache
    def closing(before, price, shipments):
        bag = (*map(sum, zip(before, shipped, strict=True)), rules.quarter_cubes)
        draw, odds = sum(shipped) + rules.extra_draw, Counter()
        if rules.demand_lifts == "potential":
            price = max(rules.lowest_price, price - builds * rules.build_drop)
        ends = min(1, draw / sum(bag)) * rules.quarter_cubes
        for hand in product(*(range(n + 1) for n in bag)):
            gizmos = min(sum(bag[:6]), draw - (hand[6] and rules.quarter_cube == "takes_a_draw"))
            if sum(hand[:6]) == gizmos and (share := ends if hand[6] else 1 - ends):
                chance = share * prod(map(comb, bag, hand)) / comb(sum(bag[:6]), gizmos)
                after = price + moves_for(hand[:6], rules)[0]
                over = hand[6] or (not rules.quarter_cubes and shipments == fixed)
                left = tuple(n - drawn for n, drawn in zip(bag[:6], hand, strict=False))
                for last, p in ({after: 1} if over else closing(left, after, shipments + 1)).items():
                    odds[last] += chance * p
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
    ],
)
def test_prices_match_every_draw_of_every_shipment(changes):
    rules, shipped = Rules(**{"seed_cubes": 6, "extra_draw": 2} | changes), (1, 1, 1, 0, 0, 0)
    closing = blue_prices(rules, shipped, 1, 3).after[-1]
    assert {price: p for price, p in enumerate(closing) if p} == approx(plain_closing(rules, shipped, 1, 3))


def test_prices_match_the_engine():
    rules, shipped, rng, closes = Rules(), (6, 1, 1, 1, 1, 0), Random(1), []
    for _ in range(3_000):
        bag, exchange, over = Bag(rules, rng), Exchange(rules), False
        bag.seed()
        while not over:
            bag.pile = [bag.supply.take(colour, n) for colour, n in enumerate(shipped)]
            exchange.drop_potential(0)
            shipment = bag.ship()
            exchange.meet_demand(shipment.moves)
            over = shipment.ends_quarter
        closes.append(exchange.prices[0])
    metrics = trading.quarter_prices().metrics
    assert metrics["Closing price"] == approx(sum(closes) / len(closes), abs=0.1)
    assert metrics["Holding gains"] == approx(4 * (metrics["Closing price"] - 12))


def test_a_quarter_that_is_too_large_is_refused():
    with pytest.raises(InputError, match="fewer seed cubes"):
        trading.quarter_prices(seed_cubes=60)


def test_spoiling_pays_only_where_building_drops_the_price():
    dropped, direct = (trading.steering(seed_cubes=6, demand_lifts=reading) for reading in ("potential", "price"))
    assert dropped.metrics["Spoiling's lead"] > 0 > direct.metrics["Spoiling's lead"]
    assert "if demand lifts the price directly" in dropped.headline


def test_the_track_holds_every_closing_price_and_has_a_bound():
    answer = trading.price_track(quarters=1, seed_cubes=4, top=12, games=10)
    assert "can pass $15" in answer.headline  # one shipment empties the bag
    assert answer.metrics["Too short"] > 0.5 and answer.rows[-1]["Too short"] == 0
