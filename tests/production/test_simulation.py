"""Simulated games against the exact odds."""

from collections import Counter
from math import sqrt
from random import Random

import pytest
from scipy.stats import chisquare

from designlab import InputError
from designlab.production import COLOURS, Rules, Tycoon, demand_moves, shipments_per_game, simulate
from designlab.production.alike_shipments import AlikeShipments, price_after
from designlab.production.bots.tycoon import FREE_RIDER, HOARDER, TRADER
from designlab.production.box import BOX
from designlab.production.engine.game import Production
from designlab.production.questions.seats import opening_draws
from tests.production.twins import some_plans

PURPOSEFUL = [name for name in BOX.bots if name not in ("random", "self-taught")]


def fits(seen, chances):
    """A chi-squared test, with the outcomes too rare for it put together."""
    assert seen.keys() <= chances.keys()
    observed, expected = Counter(), Counter()
    for outcome, chance in chances.items():
        cell = outcome if chance * seen.total() >= 5 else "rare"
        observed[cell] += seen[outcome]
        expected[cell] += float(chance * seen.total())
    return chisquare([observed[cell] for cell in expected], list(expected.values())).pvalue > 0.001


def test_shipments_in_whole_games_agree_with_the_exact_odds():
    rules, seen, moves = Rules(quarter_ends="rounds"), set(), []

    def watching(view, actions, rng):
        seen.add((view.lot, view.last_shipment))
        return rng.choice(actions)

    simulate(rules, [watching, TRADER, TRADER], games=40)
    for shipment in filter(None, (shipment for _, shipment in seen)):
        blue = demand_moves(rules, dict(zip(COLOURS, shipment.bag, strict=True)), shipment.size + 5)["blue"]
        moves.append((shipment.moves[0] - blue.mean(), blue.variance()))
    gap, variance = map(sum, zip(*moves, strict=True))
    assert abs(gap) < 3.5 * sqrt(variance)


@pytest.mark.parametrize("reading", [{}, {"ranking": "competition"}, {"quarter_cube": "replaced"}], ids=str)
def test_drawn_demand_fits_the_exact_moves(reading):
    rules = Rules(extra_draw=1, seed_cubes=6, quarters=1, **reading)
    prices = AlikeShipments(rules, (1, 2, 0, 0, 0, 0), noted=1).tally().counts[price_after(1)]
    exact = demand_moves(rules, dict(zip(COLOURS, (2, 3, 1, 1, 1, 1), strict=True)), draw=4)["blue"]
    assert fits(prices, dict((exact + 12).items()))


def test_drawn_quarter_cubes_fit_the_exact_clock():
    rules = Rules(gizmos_per_colour=100)
    seen = AlikeShipments(rules, (10, 0, 0, 0, 0, 0)).tally().counts["shipments"]
    assert fits(seen, dict(shipments_per_game(rules, 10).items()))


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
    result = simulate(Rules(quarter_ends="rounds", fixed_rounds=7, players=4), [TRADER] * 4, games=5)
    assert result.tally.distribution("turns").outcomes == (4 * 7 * 4,)


def test_stalls_are_counted():
    idle = simulate(Rules(turn_limit=100), [FREE_RIDER] * 3, games=3)
    assert (idle.stalled, idle.turns, idle.tally.rate("jammed")) == (3, 100, 0)
    hoarding = simulate(Rules(gizmos_per_colour=6), [HOARDER] * 3, games=3)
    assert (hoarding.stalled, hoarding.tally.rate("jammed")) == (3, 1)


def test_seeding_alone_can_jam_a_small_box():
    result = simulate(Rules(gizmos_per_colour=4), [TRADER] * 3, games=2)
    assert (result.stalled, result.turns, result.tally.rate("jammed")) == (2, 1, 1)


def test_a_seed_gives_the_same_games():
    first, again, other = (simulate(Rules(), games=8, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.turns != other.turns
    assert sum(first.wins) == pytest.approx(1)


def test_a_misspelt_plan_is_refused():
    with pytest.raises(InputError, match="Did you mean 'hold'"):
        Tycoon(invests="holds")


@pytest.mark.parametrize("changes", [{}, {"players": 4, "sell_drop": 1, "changing_area": "free"}], ids=str)
def test_a_plan_plays_the_same_from_its_view_alone(changes):
    rules = Rules(quarters=1, turn_limit=200, **changes)
    for seed in range(4):
        plans = some_plans(rules.players, seed)
        wrapped = [lambda *decision, plan=plan: plan(*decision) for plan in plans]
        inside, outside = (simulate(rules, bots, games=2, seed=seed) for bots in (plans, wrapped))
        assert inside.to_frame().equals(outside.to_frame())


def test_a_designers_bot_is_held_to_the_rules():
    with pytest.raises(InputError, match="not a legal action"):
        simulate(Rules(), [lambda view, actions, rng: ["cheat"], TRADER, TRADER], games=1)
    with pytest.raises(ZeroDivisionError):
        simulate(Rules(), [lambda view, actions, rng: 1 / 0, TRADER, TRADER], games=1)


def test_the_events_end_on_the_scores_of_their_games():
    result = simulate(Rules(quarters=1), [TRADER, lambda view, actions, rng: rng.choice(actions), TRADER], games=3)
    events, games = result.events(), result.to_frame()
    assert list(events.groupby("game").last().score_1) == list(games[games.seat == 1].score)
    assert {"move", "build", "buy"} <= set(events.event) and events.notna().all().all()
