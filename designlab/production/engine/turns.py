"""The course of a game of Production: quarters, turns, and the steps of a turn in each area.

Each step ends by offering the next step's choices, or by ending the turn.
"""

from typing import Any

from designlab.play.compiled import Record, compiled, entry_point, random_bits, seed_streams
from designlab.production.engine import state as s
from designlab.production.engine.market import (
    draw,
    fill_hat,
    lower,
    rescore,
    seed_bag,
    ship,
    take_spare,
    tell,
    total,
    trade,
)
from designlab.production.rules import OPENING_DRAW


@entry_point
def take_step(games: Any, choice: int) -> None:
    """Make a legal choice in the first of these games. A game that has not begun takes it for its seed."""
    if games[0].quarter:
        apply(games[0], choice)
    else:
        begin(games[0], choice)


@compiled
def begin(game: Record, seed: int) -> None:
    """Deal the opening materials of a new game, and start its first turn."""
    seed_streams(game.streams, seed)
    for seat in range(game.rules.players):
        game.lots[seat] = random_bits(game.streams, s.LOT_LUCK)
        for _ in range(OPENING_DRAW):
            game.materials[seat, draw(game, s.DEAL_LUCK)] += 1
    rescore(game)
    _begin_quarter(game)
    for place in range(game.rules.players):
        game.first_order[place] = game.order[place]
    _next_turn(game)


@compiled
def apply(game: Record, choice: int) -> None:
    """Make a legal choice. If the turn then has only one way to go on, nobody is asked."""
    while True:
        if _turn_ends_with(game, choice):
            _next_turn(game)
        if game.step >= s.OPENING or count_choices(game) > 1:
            return
        choice = nth_choice(game, 0)


@compiled
def count_choices(game: Record) -> int:
    """How many legal choices there are."""
    count, menu = 0, game.menu
    while menu:
        count, menu = count + 1, menu & (menu - 1)
    return count if count else game.most - game.least + 1


@compiled
def nth_choice(game: Record, place: int) -> int:
    """One of the legal choices, counted from 0."""
    choice: int = game.least + place
    if game.menu:
        choice = -1
        while place >= 0:
            choice += 1
            place -= game.menu >> choice & 1
    return choice


@compiled
def may(game: Record, verb: int, what: int) -> bool:
    """Whether a turn may open with this verb, for this material or colour."""
    return bool(game.menu >> (verb * s.PER_VERB + what) & 1)


@compiled
def affordable(game: Record, colour: int) -> int:
    """How many gizmos of a colour the player can build: those that their materials pay for, while the supply lasts."""
    most: int = game.spare[s.GIZMOS, colour]
    for material in range(s.N_MATERIALS):
        cost, held = game.rules.costs[colour, material], game.materials[game.seat, material]
        if cost * most > held:
            most = held if cost == 1 else held // cost
    return most


# Quarters and turns


@compiled
def _begin_quarter(game: Record) -> None:
    game.quarter += 1
    fill_hat(game, game.rules.players)
    for place in range(game.rules.players):
        game.order[place] = draw(game, s.ORDER_LUCK) if game.rules.shuffles_order else place
        game.areas[place] = s.IN_RAW_MATERIALS
    seed_bag(game)


@compiled
def _end_quarter(game: Record) -> None:
    quarter = game.quarters_done = game.quarter
    game.turns_by[quarter], game.shipments_by[quarter] = game.turns, game.shipments
    for colour in range(s.N_COLOURS):
        game.prices_by[quarter, colour] = game.prices[colour]
    tell(game, s.QUARTER_ENDED, quarter, 0)
    if quarter < game.rules.quarters:
        _begin_quarter(game)
    else:
        game.step = s.OVER


@compiled
def _next_turn(game: Record) -> None:
    """Start the next player's turn, after ending the quarter if it is time to. Or stall the game."""
    rules = game.rules
    while game.step != s.OVER:
        played = game.turns - game.turns_by[game.quarter - 1]
        is_jammed = game.pile_size + total(game.spare[s.GIZMOS]) < rules.least_shipment
        if not rules.quarter_cubes and played == rules.fixed_rounds * rules.players:
            _end_quarter(game)
        elif (is_jammed and rules.quarter_cubes and game.turns) or game.turns == rules.turns_allowed:
            game.stalled, game.jammed, game.step = True, is_jammed, s.OVER
            tell(game, s.STALLED, is_jammed * rules.quarter_cubes, 0)
        else:
            game.turns += 1
            game.seat, game.has_moved = game.order[played % rules.players], False
            if not _shipment_ends_quarter(game):
                _offer_area(game)
                return


@compiled
def _shipment_ends_quarter(game: Record) -> bool:
    """Ship, if the player is in the Market and the pile is ready. Gives whether that ended the quarter."""
    if game.areas[game.seat] != s.IN_MARKET or game.pile_size < game.rules.least_shipment:
        return False
    ship(game)
    if game.drawn[s.QUARTER_CUBE]:
        _end_quarter(game)
    return bool(game.drawn[s.QUARTER_CUBE])


@compiled
def _offer_area(game: Record) -> None:
    """Offer the player the work of their area, and moving on."""
    area, menu = game.areas[game.seat], 0
    if area == s.IN_RAW_MATERIALS:
        menu = _truck_work(game)
    else:
        for colour in range(s.N_COLOURS):
            if area == s.IN_MARKET:
                menu |= (game.shares[game.seat, colour] > 0) << s.SELL * s.PER_VERB + colour
            else:
                can_buy = game.spare[s.SHARES, colour] > 0 and game.money[game.seat] >= game.prices[colour]
                menu |= (affordable(game, colour) > 0) << s.BUILD * s.PER_VERB + colour
                menu |= can_buy << s.BUY * s.PER_VERB + colour
    game.step, game.menu = s.OPENING, menu | 1 << s.MOVE * s.PER_VERB


@compiled
def _truck_work(game: Record) -> int:
    """The menu in Raw Materials. A material with no truck must get one. With no truck to work, the docks stay open."""
    trucks = on_the_road = starts = 0
    for factory in range(s.N_COLOURS):
        has_truck = game.truck_timers[factory] > 0
        trucks |= has_truck << factory
        on_the_road |= has_truck << game.truck_loads[factory]
    if trucks != 2**s.N_COLOURS - 1 and game.spare[s.TIMERS, 0] >= game.rules.least_timers:
        for material in range(s.N_MATERIALS):
            starts |= (game.spare[s.CUBES, material] > 0) << material
    if starts & ~on_the_road:
        return starts & ~on_the_road
    return starts | trucks << s.ADVANCE * s.PER_VERB if starts | trucks else _on_docks(game) << s.TAKE * s.PER_VERB


@compiled
def _on_docks(game: Record) -> int:
    """A bit for each material that is on the docks. Anyone may take from any dock, so they are counted together."""
    found = 0
    for material in range(s.N_MATERIALS):
        found |= (game.docks[material] > 0) << material
    return found


@compiled
def _offer_numbers(game: Record, step: int, least: int, most: int) -> None:
    game.step, game.menu, game.least, game.most = step, 0, least, most


# The steps of a turn


@compiled
def _turn_ends_with(game: Record, choice: int) -> bool:
    """Carry out one step. Gives True if the turn is over, and otherwise offers the next step."""
    step, seat, colour = game.step, game.seat, game.colour
    if step == s.OPENING:
        step, choice = choice // s.PER_VERB, choice % s.PER_VERB
        if step != s.TAKE and step != s.MOVE:
            _open_turn(game, step, choice)
            return False
    if step == s.MOVE:
        return _move_on(game)
    if step == s.FACTORY:
        game.colour, most = choice, min(game.rules.most_timers, game.spare[s.TIMERS, 0])
        _offer_numbers(game, s.SET_TIMERS, game.rules.least_timers, most)
    elif step == s.SET_TIMERS:
        take_spare(game, s.CUBES, game.material, 1)  # marks the factory
        game.truck_loads[colour], game.truck_timers[colour] = game.material, take_spare(game, s.TIMERS, 0, choice)
        game.step, game.menu = s.TAKE, _on_docks(game) | 1 << s.NOTHING
    elif step == s.TAKE and choice != s.NOTHING:
        game.docks[choice] -= 1
        game.materials[seat, choice] += 1
    elif step == s.BUILD:
        _build(game, colour, choice)
    elif step == s.KEEP:
        game.pile[colour] -= choice
        game.pile_size -= choice
        game.kept[seat, colour] += choice
        game.has_outlook = False
    tell(game, s.DID, step, choice)
    if step == s.BUY or step == s.SELL:
        trade(game, colour, choice if step == s.BUY else -choice)
    return bool(step != s.FACTORY and step != s.SET_TIMERS and step != s.BUILD)


@compiled
def _open_turn(game: Record, verb: int, what: int) -> None:
    """Begin to work a truck, to build or to trade."""
    game.colour = game.material = what
    if verb == s.START:
        game.step, game.menu = s.FACTORY, 0
        for factory in range(s.N_COLOURS):
            game.menu |= (game.truck_timers[factory] == 0) << factory
    elif verb == s.ADVANCE:
        tell(game, s.DID, verb, what)
        _advance(game, what)
        game.step, game.menu = s.TAKE, _on_docks(game) | 1 << s.NOTHING
    elif verb == s.BUILD:
        _offer_numbers(game, verb, 1, affordable(game, what))
    elif verb == s.BUY:
        paid_for = game.money[game.seat] // game.prices[what]
        _offer_numbers(game, verb, 1, min(game.rules.most_bought, game.spare[s.SHARES, what], paid_for))
    else:
        _offer_numbers(game, verb, 1, game.shares[game.seat, what])


@compiled
def _move_on(game: Record) -> bool:
    """Go to the next area. Gives True if that ends the turn."""
    game.areas[game.seat] = (game.areas[game.seat] + 1) % 3
    tell(game, s.DID, s.MOVE, game.areas[game.seat])
    is_free, game.has_moved = game.rules.moves_freely and not game.has_moved, True
    if ((is_free or game.rules.ships_on_arrival) and _shipment_ends_quarter(game)) or not is_free:
        return True
    _offer_area(game)
    return False


@compiled
def _advance(game: Record, factory: int) -> None:
    """Take a timer off a truck. The last one unloads it: a cube for the player, and one for the board member."""
    game.truck_timers[factory] -= 1
    game.spare[s.TIMERS, 0] += 1
    if game.truck_timers[factory]:
        return
    material, member = game.truck_loads[factory], game.board[factory]
    game.spare[s.CUBES, material] += 1
    load = take_spare(game, s.CUBES, material, game.rules.truckload)
    has_bonus = load > 1 and member != s.NOBODY
    game.docks[material] += load - 1 - has_bonus
    game.materials[game.seat, material] += 1
    if has_bonus:
        game.materials[member, material] += 1
    game.deliveries += 1
    tell(game, s.DELIVERED, load, member if has_bonus else s.NOBODY)


@compiled
def _build(game: Record, colour: int, gizmos: int) -> None:
    """Turn materials into gizmos on the ready pile, and drop the colour's potential."""
    for material in range(s.N_MATERIALS):
        game.materials[game.seat, material] -= game.rules.costs[colour, material] * gizmos
        game.spare[s.CUBES, material] += game.rules.costs[colour, material] * gizmos
    game.pile[colour] += take_spare(game, s.GIZMOS, colour, gizmos)
    game.pile_size += gizmos
    lower(game, game.potentials, colour, game.rules.build_drop)
    _offer_numbers(game, s.KEEP, 0, 1)
