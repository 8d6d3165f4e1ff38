"""What a bot reads from the boards and its own screen, compiled.

Rivals' shares and cubes are those that it can see nowhere else, and the board seats show whose the shares are.
"""

import numpy as np

from designlab.play.compiled import Record, compiled
from designlab.production.engine import state as s


@compiled
def look_ahead(game: Record) -> None:
    """Guess each share's price and dividend after the next shipment, from its place among the colours in the bag."""
    if game.has_outlook:
        return
    rules, game.has_outlook = game.rules, True
    unknown = max(rules.least_shipment - game.pile_size, 0) / s.N_COLOURS
    first = second = third = gizmos = 0
    for colour in range(s.N_COLOURS):
        count = game.bag[colour] + game.pile[colour]
        first, second, third = max(first, count), max(second, min(first, count)), max(third, min(second, count))
        gizmos += count
    draws = max(game.pile_size, rules.least_shipment) + rules.extra_draw
    drawn = min(draws / (gizmos + unknown * s.N_COLOURS + 1), 1.0)
    for colour in range(s.N_COLOURS):
        count = game.bag[colour] + game.pile[colour]
        top_rival, next_rival = second if count == first else first, third if count >= second else second
        noise = np.sqrt((1 - drawn) / drawn * (count + top_rival + 2 * unknown) + 3 * unknown + 0.3)
        shows = 1 - np.exp(-(count + unknown) * drawn / (1.02 - drawn / 2))
        leads = shows * _normal_odds((count - top_rival) / noise - 0.4)
        places = max(leads, shows * _normal_odds((count - next_rival) / noise + 0.4 * rules.ranks_densely - 0.1))
        game.outlook[colour] = (
            leads * _worth(game, colour, 0)
            + (places - leads) * _worth(game, colour, 1)
            + (shows - places) * (_worth(game, colour, 2) + _worth(game, colour, 3)) / 2
            + (1 - shows) * _worth(game, colour, 4)
        )


@compiled
def _normal_odds(deviations: float) -> float:
    """Close to the normal distribution function, and quicker."""
    return float(0.5 + 0.5 * deviations / np.sqrt(deviations * deviations + 1.1))


@compiled
def _worth(game: Record, colour: int, rank: int) -> int:
    """A share's price and dividend after a shipment in which its colour has this rank."""
    slider = game.potentials[colour] if game.rules.lifts_potential else game.prices[colour]
    after = max(slider + game.rules.demand_steps[rank], game.rules.lowest_price)
    return int(after + game.rules.dividend * (after > game.prices[colour]))


@compiled
def largest_holding(game: Record) -> int:
    """The colour that this seat has most shares of; in a tie, its own."""
    most: int = game.seat
    for colour in range(s.N_COLOURS):
        if game.shares[game.seat, colour] > game.shares[game.seat, most]:
            most = colour
    return most


@compiled
def rivals_hold(game: Record, colour: int) -> int:
    """The shares of a colour that all rivals hold together."""
    return int(game.rules.shares_per_colour - game.spare[s.SHARES, colour] - game.shares[game.seat, colour])


@compiled
def exposure(game: Record, colour: int) -> int:
    """How many more shares of a colour this seat holds than the average rival, times the number of rivals."""
    return int(game.shares[game.seat, colour] * (game.rules.players - 1) - rivals_hold(game, colour))


@compiled
def shipping_gains(game: Record) -> bool:
    """Whether the next shipment, as things stand, does more for this seat than for the average rival."""
    gain = 0.0
    for colour in range(s.N_COLOURS):
        gain += exposure(game, colour) * (game.outlook[colour] - game.prices[colour])
    return gain > 0


@compiled
def threat(game: Record, colour: int) -> int:
    """How far rivals could drop a colour's potential between a purchase now and the shipment.

    Each has two turns, and spends one of them on moving unless already in Production. One in the Market ships first.
    """
    rules, place, hits, quick_hits = game.rules, 0, 0, 0
    while game.order[place] != game.seat:
        place += 1
    for later in range(place + 1, place + rules.players):
        area = game.areas[game.order[later if later < rules.players else later - rules.players]]
        if area == s.IN_MARKET and game.pile_size >= rules.least_shipment:
            hits = quick_hits
            break
        quick_hits += area == s.IN_PRODUCTION
        hits += 1 + (area == s.IN_PRODUCTION) + (game.pile_size < rules.least_shipment)
    for material in range(s.N_MATERIALS):
        seen = game.spare[s.CUBES, material] + game.docks[material] + game.materials[game.seat, material]
        if hits * rules.costs[colour, material] >= rules.cubes_per_material - seen:
            hits = max(rules.cubes_per_material - seen - 1, 0) // max(rules.costs[colour, material], 1)
    drop = min(hits, game.spare[s.GIZMOS, colour]) * rules.build_drop * rules.lifts_potential
    return int(min(drop, game.potentials[colour] - rules.lowest_price))
