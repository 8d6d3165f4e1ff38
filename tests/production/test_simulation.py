"""Simulated games against the exact odds."""

from collections import Counter
from math import sqrt
from random import Random

import pytest
from scipy.stats import chisquare

from designlab import InputError
from designlab.play.playout import play_out
from designlab.production import COLOURS, Rules, Tycoon, demand_moves, shipments_per_game, simulate
from designlab.production.bots.tycoon import FREE_RIDER, HOARDER, TRADER
from designlab.production.box import BOX
from designlab.production.engine.boards import Bag
from designlab.production.engine.game import Production
from designlab.production.opening import opening_draws
from designlab.production.quarters import quarter_end_chance

PURPOSEFUL = [name for name in BOX.bots if name != "random"]


def fits(seen, chances):
    """A chi-squared test, with the outcomes too rare for it put together."""
    assert seen.keys() <= chances.keys()
    observed, expected = Counter(), Counter()
    for outcome, chance in chances.items():
        cell = outcome if chance * seen.total() >= 5 else "rare"
        observed[cell] += seen[outcome]
        expected[cell] += float(chance * seen.total())
    return chisquare([observed[cell] for cell in expected], list(expected.values())).pvalue > 0.001


@pytest.mark.parametrize("reading", [{}, {"ranking": "competition"}, {"quarter_cube": "replaced"}], ids=str)
def test_drawn_demand_fits_the_exact_moves(reading):
    rules, rng, seen = Rules(extra_draw=1, **reading), Random(1), Counter()
    for _ in range(4_000):
        bag = Bag(rules, rng)
        bag.gizmos, bag.pile = [1, 2, 2, 1, 1, 0], [2, 1, 0, 0, 0, 0]
        seen[bag.ship().moves[2]] += 1
    exact = demand_moves(rules, dict(zip(COLOURS, (3, 3, 2, 1, 1, 0), strict=True)), draw=4)["purple"]
    assert fits(seen, dict(exact.items()))


def test_drawn_quarter_cubes_fit_the_exact_clock():
    rules, rng, seen = Rules(gizmos_per_colour=100), Random(1), Counter()
    for _ in range(800):
        bag, shipments = Bag(rules, rng), 0
        for _ in range(rules.quarters):
            bag.seed()
            over = False
            while not over:
                bag.pile[0] = bag.supply.take(0, 10)
                shipments, over = shipments + 1, bag.ship().ends_quarter
        seen[shipments] += 1
    assert fits(seen, dict(shipments_per_game(rules, 10).items()))


def test_shipments_in_whole_games_agree_with_the_exact_odds():
    rules, rng = Rules(), Random(2)
    games = [play_out(Production(rules, rng), [TRADER] * 3, rng) for _ in range(25)]
    moves, ends = [], []
    for shipment in (shipment for game in games for shipment in game.shipments):
        blue = demand_moves(rules, dict(zip(COLOURS, shipment.bag, strict=True)), shipment.size + 5)["blue"]
        chance = quarter_end_chance(rules, sum(shipment.bag) - shipment.size, shipment.size)
        moves.append((shipment.moves[0] - blue.mean(), blue.variance()))
        ends.append((shipment.ends_quarter - chance, chance * (1 - chance)))
    for surprises in (moves, ends):
        gap, variance = map(sum, zip(*surprises, strict=True))
        assert abs(gap) < 3.5 * sqrt(variance)


def test_dealt_materials_fit_the_exact_opening_draw():
    rules, rng = Rules(), Random(3)
    seen = Counter(tuple(n - 1 for n in Production(rules, rng).view(2).materials) for _ in range(1_500))
    assert fits(seen, opening_draws(rules))


@pytest.mark.parametrize("bot", PURPOSEFUL)
@pytest.mark.parametrize(
    "changes",
    [
        {"players": 2},
        {"players": 5, "cubes_per_material": 20},
        {"gizmos_per_colour": 20},
        {"final_shares": "worthless", "changing_area": "free", "demand_lifts": "price"},
    ],
    ids=str,
)
def test_purposeful_bots_finish_their_games(bot, changes):
    rules = Rules(**changes)
    assert simulate(rules, [BOX.bots[bot]] * rules.players, games=3, workers=1).stalled == 0


def test_fixed_rounds_fix_the_length():
    result = simulate(Rules(quarter_ends="rounds", fixed_rounds=7, players=4), games=5)
    assert result.tally.distribution("turns").outcomes == (4 * 7 * 4,)


def test_stalls_are_counted():
    idle = simulate(Rules(turn_limit=100), [FREE_RIDER] * 3, games=3)
    assert (idle.stalled, idle.turns, idle.tally.rate("jammed")) == (3, 100, 0)
    hoarding = simulate(Rules(gizmos_per_colour=6), [HOARDER] * 3, games=3)
    assert (hoarding.stalled, hoarding.tally.rate("jammed")) == (3, 1)


def test_seeding_alone_can_jam_a_small_box():
    result = simulate(Rules(gizmos_per_colour=4), games=2)
    assert (result.stalled, result.turns, result.tally.rate("jammed")) == (2, 1, 1)


def test_a_seed_gives_the_same_games():
    first, again, other = (simulate(Rules(quarters=1), games=8, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.turns != other.turns
    assert sum(first.wins) == pytest.approx(1)


def test_a_misspelt_plan_is_refused():
    with pytest.raises(InputError, match="Did you mean 'hold'"):
        Tycoon(invests="holds")
