"""What the play table shows: the scene, and the odds beside each choice."""

from collections.abc import Mapping, Sequence

from designlab.play.scene import Marker, Piece, Scene, Track, Zone
from designlab.production.components import COLOURS, HUES, MARKET, MATERIAL_HUES, MATERIALS, PLACE
from designlab.production.conversion import buildable
from designlab.production.demand import demand_moves
from designlab.production.engine.actions import Action
from designlab.production.engine.view import TycoonView
from designlab.production.quarters import quarter_end_chance
from designlab.words import listing, number, percent, plural

_SHORTEST_TRACK = 30


def scene(view: TycoonView) -> Scene:
    """The price tracks, the boards and the players, as this seat sees them."""
    length = max(_SHORTEST_TRACK, *view.prices, *view.potentials)
    tracks = (_track("Price ($)", view.prices, length), _track("Potential ($)", view.potentials, length))
    players = [zone for seat in range(view.rules.players) for zone in _player(view, seat)]
    return Scene(_status(view), tracks, (*_boards(view), *players), tuple(HUES[colour] for colour in COLOURS))


def odds(view: TycoonView, action: Action) -> str:
    """The note beside an action's button: what it costs or brings, with exact odds where there are any."""
    verb, what, count = action
    if verb == "move":
        return _shipping(view) if what == MARKET else ""
    if verb in ("buy", "sell"):
        price = view.prices[PLACE[what]]
        money = f"${price * count}" if count else f"${price} each"
        if verb == "sell" and view.rules.sell_drop:
            return f"{money}; the price then falls to ${max(price - view.rules.sell_drop, view.rules.lowest_price)}"
        return f"{money}; {_outlook(view, what)}"
    if verb == "build":
        count = count or min(buildable(view.costs[PLACE[what]], view.materials), view.spare_gizmos[PLACE[what]])
        return f"{_cost(view, what, count)} for {count}; {_outlook(view, what, count, view.rules.build_drop)}"
    if verb == "keep":
        return f"a kept gizmo does nothing; {_outlook(view, what, -1)}" if count else _outlook(view, what)
    if verb == "advance" and (truck := view.trucks[PLACE[what]]):
        material = MATERIALS[truck.material]
        if truck.timers > 1:
            return f"{material}, with {plural(truck.timers - 1, 'timer')} to go"
        return f"{material} arrives and you get one; {_bonus(view, what)}"
    if verb == "factory":
        return f"when it arrives, {_bonus(view, what)}"
    if verb in ("start", "take") and what:
        return f"you hold {view.materials[PLACE[what]]}; the docks have {view.docks[PLACE[what]]}"
    return ""


def _shipping(view: TycoonView) -> str:
    """In words, whether the pile is ready and how likely shipping it is to end the quarter."""
    pile, rules = sum(view.pile), view.rules
    if pile < rules.least_shipment:
        return f"the pile is {rules.least_shipment - pile} short of shipping"
    if not rules.quarter_cubes:
        return f"{pile} are ready to ship"
    ending = "game" if view.quarter == rules.quarters else "quarter"
    return (
        f"shipping these {pile} ends the {ending} {percent(quarter_end_chance(rules, sum(view.bag), pile))} of the time"
    )


def _outlook(view: TycoonView, colour: str, added: int = 0, drop: int = 0) -> str:
    """A colour's exact average price, in words, if the pile shipped with gizmos `added` and its potential's `drop`."""
    rules, place = view.rules, PLACE[colour]
    bag = {name: old + new for name, old, new in zip(COLOURS, view.bag, view.pile, strict=True)}
    bag[colour] += added
    move = demand_moves(rules, bag, sum(view.pile) + added + rules.extra_draw)[colour]
    potential = max(view.potentials[place] - drop, rules.lowest_price)
    base = potential if rules.demand_lifts == "potential" else view.prices[place]
    price = move.map(lambda step: max(base + step, rules.lowest_price))
    pays = (
        f", and pay its dividend {percent(price.more_than(view.prices[place]))} of the time," if rules.dividend else ""
    )
    return f"{colour} would average ${number(price.mean())}{pays} if the pile shipped now"


def _bonus(view: TycoonView, factory: str) -> str:
    """In words, who gets the board member's cube when this factory's truck arrives."""
    member = view.board[PLACE[factory]]
    if member is None or view.rules.truckload == 1:
        return "no board member gets a bonus"
    return f"{'you get' if member == view.seat else f'Player {member + 1} gets'} one as board member"


def _cost(view: TycoonView, colour: str, gizmos: int = 1) -> str:
    """What so many gizmos of a colour cost, as in “2 black + 2 tan”."""
    return " + ".join(f"{cubes * gizmos} {MATERIALS[material]}" for material, cubes in view.costs[PLACE[colour]])


def _status(view: TycoonView) -> str:
    if view.final_scores:
        return f"The game is over after {plural(view.turns, 'turn')}"
    order = ", ".join(str(seat + 1) for seat in view.order)
    return f"Quarter {view.quarter} of {view.rules.quarters}, turn {view.turns}. Order of play: {order}"


def _track(title: str, values: Sequence[int], length: int) -> Track:
    markers = (Marker(value, label=colour, colour=HUES[colour]) for colour, value in zip(COLOURS, values, strict=True))
    return Track(title, length, tuple(markers))


def _heaps(counts: Sequence[int], hues: Mapping[str, str] = HUES, *, cube: bool = True) -> tuple[Piece, ...]:
    """A piece for each colour or material that has a count above 0."""
    heaps = zip(hues.items(), counts, strict=True)
    return tuple(Piece(name, count, colour=hue, cube=cube) for (name, hue), count in heaps if count)


def _boards(view: TycoonView) -> list[Zone]:
    """The zones that everyone can see."""
    rules, last = view.rules, view.last_shipment
    trucks = tuple(
        Piece(f"{name} truck", note=f"{MATERIALS[truck.material]}, {plural(truck.timers, 'timer')}", colour=HUES[name])
        for name, truck in zip(COLOURS, view.trucks, strict=True)
        if truck
    )
    recipes = tuple(Piece(colour, note=_cost(view, colour), colour=HUES[colour]) for colour in COLOURS)
    cube_in_bag = rules.quarter_cubes and not view.final_scores
    zones = [
        Zone("Trucks", trucks),
        Zone("Docks", _heaps(view.docks, MATERIAL_HUES)),
        Zone("Conversion chart", recipes, note="assumed"),
        Zone("Ready to ship", _heaps(view.pile), note=f"{sum(view.pile)} of the {rules.least_shipment} needed"),
        Zone("Bag", _heaps(view.bag), note="and the quarter cube" if cube_in_bag else ""),
    ]
    return [*zones, Zone("Last demand", _heaps(last.drawn), note=f"{last.size} shipped")] if last else zones


def _player(view: TycoonView, seat: int) -> list[Zone]:
    """The zones of one seat. What lies behind a screen is shown only to its owner."""
    boards = [colour for colour, member in zip(COLOURS, view.board, strict=True) if member == seat]
    note = f"board member of {listing(boards)}" if boards else ""
    zones = [Zone(f"{COLOURS[seat].capitalize()} screen, in {view.areas[seat]}", note=note, seat=seat)]
    if view.final_scores:
        zones.append(Zone("Final money", note=f"${view.final_scores[seat]}", seat=seat))
    if seat == view.seat:
        zones.append(Zone("Shares", _heaps(view.shares, cube=False), note=f"and ${view.money} in cash", seat=seat))
        zones.append(Zone("Raw materials", _heaps(view.materials, MATERIAL_HUES), seat=seat))
        if any(view.kept):
            zones.append(Zone("Kept gizmos", _heaps(view.kept), seat=seat))
    return zones
