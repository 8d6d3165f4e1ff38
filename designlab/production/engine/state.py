"""A game of Production as one record, and the codes by which the engine knows its steps and events."""

from functools import lru_cache
from typing import Any

import numpy as np

from designlab.play.compiled import record
from designlab.production.components import MATERIALS
from designlab.production.rules import Rules

N_COLOURS, N_MATERIALS, MAX_SEATS, MAX_QUARTERS = 6, 4, 5, 8
NOBODY = NO_COLOUR = -1
QUARTER_CUBE = N_COLOURS
"""Its place in the bag, after the colours."""
NOTHING = N_MATERIALS
"""The choice to take no cube from the docks."""
IN_RAW_MATERIALS, IN_PRODUCTION, IN_MARKET = range(3)
GIZMOS, CUBES, SHARES, TIMERS = range(4)
"""The kinds of piece that the box can run out of."""
KEPT_STANDINGS = 2048
"""A comeback is judged halfway through the changes of score, or at this one if that is later."""

START, ADVANCE, TAKE, BUILD, BUY, SELL, MOVE, FACTORY, SET_TIMERS, KEEP, OPENING, OVER = range(12)
"""A turn's `OPENING` step picks one of the first seven verbs. Each later step is known by the verb that it settles."""
PER_VERB = 8
"""An opening choice is `verb * PER_VERB` plus a material or a colour. Any later choice is a plain number."""

DECIDES, CHOSE, LUCK, RESCORED, DID, DELIVERED, SHIPPED, QUARTER_ENDED, STALLED = range(9)
"""What the engine asks or tells its host."""
DEAL_LUCK, ORDER_LUCK, BAG_LUCK, LOT_LUCK = range(4)
"""The random streams."""

_NUMBERS = (
    *("players", "lowest_price", "quarters", "seed_cubes", "quarter_cubes", "fixed_rounds", "least_timers"),
    *("most_timers", "truckload", "build_drop", "most_bought", "least_shipment", "extra_draw", "sell_drop"),
    *("dividend", "shares_per_colour", "cubes_per_material", "turns_allowed"),
)
_READINGS = {
    "shuffles_order": ("turn_order", "shuffled"),
    "moves_freely": ("changing_area", "free"),
    "ships_on_arrival": ("ships", "arrival"),
    "ranks_densely": ("ranking", "dense"),
    "replaces_cube": ("quarter_cube", "replaced"),
    "refills_bag": ("drawn_gizmos", "bag"),
    "lifts_potential": ("demand_lifts", "potential"),
    "sells_at_end": ("final_shares", "sold"),
}
_INT = np.int64
_BY_COLOUR, _BY_MATERIAL, _BY_SEAT = ((_INT, count) for count in (N_COLOURS, N_MATERIALS, MAX_SEATS))

RULES = record(
    **dict.fromkeys([*_NUMBERS, *_READINGS], _INT), demand_steps=(_INT, 5), costs=(_INT, (N_COLOURS, N_MATERIALS))
)
GAME = record(
    rules=RULES,
    streams=(_INT, 4),
    is_narrated=_INT,  # whether the host is told of each event
    is_scripted=_INT,  # whether the host supplies the luck
    hat=(_INT, N_COLOURS + 1),  # room for whatever is being drawn at random
    # Whose turn it is, and what they may choose: a set of bits or, if that is empty, a range of numbers
    quarter=_INT,
    turns=_INT,
    order=_BY_SEAT,
    areas=_BY_SEAT,
    seat=_INT,
    step=_INT,
    menu=_INT,
    least=_INT,
    most=_INT,
    has_moved=_INT,
    colour=_INT,  # the colour, or the factory, that an earlier step of this turn picked
    material=_INT,
    # Behind the screens
    money=_BY_SEAT,
    shares=(_INT, (MAX_SEATS, N_COLOURS)),
    materials=(_INT, (MAX_SEATS, N_MATERIALS)),
    kept=(_INT, (MAX_SEATS, N_COLOURS)),
    lots=_BY_SEAT,
    # The boards. A factory whose truck has no timers has no truck
    truck_timers=_BY_COLOUR,
    truck_loads=_BY_COLOUR,
    docks=_BY_MATERIAL,
    pile=_BY_COLOUR,
    pile_size=_INT,
    bag=_BY_COLOUR,
    prices=_BY_COLOUR,
    potentials=_BY_COLOUR,
    board=_BY_COLOUR,
    spare=(_INT, (4, N_COLOURS)),  # by kind of piece, and then by colour or material
    # The last shipment
    shipped=_INT,
    shipped_bag=_BY_COLOUR,
    drawn=(_INT, N_COLOURS + 1),
    moves=_BY_COLOUR,
    # What the bots expect a share to be worth after the next shipment
    outlook=(np.float64, N_COLOURS),
    has_outlook=_INT,
    # What is measured
    scores=_BY_SEAT,
    stalled=_INT,
    jammed=_INT,
    deliveries=_INT,
    fewest_spare=(_INT, 4),
    lowest_slider=_INT,
    highest_slider=_INT,
    first_order=_BY_SEAT,
    quarters_done=_INT,
    shipments=_INT,
    turns_by=(_INT, MAX_QUARTERS + 1),  # the totals by the end of each quarter, from 0 at the start
    shipments_by=(_INT, MAX_QUARTERS + 1),
    prices_by=(_INT, (MAX_QUARTERS + 1, N_COLOURS)),
    leader=_INT,
    lead_changes=_INT,
    standings=_INT,
    in_front=(np.uint8, KEPT_STANDINGS),  # after each change of score, a bit for each seat with the most
)


def new_games(rules: Rules, count: int = 1) -> Any:
    """An array of games that are set up as far as they can be without luck."""
    return np.frombuffer(bytearray(_set_up(rules)) * count, GAME)


@lru_cache(maxsize=64)
def _set_up(rules: Rules) -> bytes:
    games = np.zeros(1, GAME)
    game, seats = games[0], range(rules.players)
    for name in (*_NUMBERS, "demand_steps"):
        game.rules[name] = getattr(rules, name)
    for name, (rule, reading) in _READINGS.items():
        game.rules[name] = getattr(rules, rule) == reading
    game.rules.costs = [[getattr(recipe, material) for material in MATERIALS] for recipe in rules.chart]
    game.spare[GIZMOS], game.spare[SHARES] = rules.gizmos_per_colour, rules.shares_per_colour
    game.spare[CUBES, :N_MATERIALS] = rules.cubes_per_material - rules.players - np.array(rules.opening_bag)
    game.spare[TIMERS, 0] = rules.timers
    game.hat[:N_MATERIALS] = rules.opening_bag
    game.prices = game.potentials = rules.opening_prices
    game.lowest_slider, game.highest_slider = min(game.prices), max(game.prices)
    game.board = game.leader = NOBODY
    for seat in seats:
        game.money[seat], game.materials[seat], game.board[seat] = rules.starting_money, 1, seat
        game.shares[seat, seat] = rules.starting_shares
        game.spare[SHARES, seat] -= rules.starting_shares
    game.fewest_spare = [row[:kinds].min() for row, kinds in zip(game.spare, (6, 4, 6, 1), strict=True)]
    return games.tobytes()
