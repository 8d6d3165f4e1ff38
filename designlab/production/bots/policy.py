"""How a `Tycoon` chooses, compiled. Like `reading.py`, it uses only what its seat's view shows."""

from designlab.play.compiled import Record, below, compiled, mix
from designlab.production.bots.reading import exposure, largest_holding, look_ahead, rivals_hold, shipping_gains, threat
from designlab.production.engine import state as s
from designlab.production.engine.market import total
from designlab.production.engine.turns import affordable, count_choices, may, nth_choice

HOLDING, OWN, OTHERS, SPITE, NO_BUILDING, CHEAPEST = range(6)
TRADE, HOLD, NEVER = range(3)
PEACEFUL, BACK, RIVALS, LEADER = range(4)
ANY_TIME, LATE, LATE_AND_BRIEFLY = range(3)
DUTIFULLY, GAINFULLY, AT_ONCE = range(3)
BY_PLAN, AT_RANDOM, BY_HOST = range(3)

OWN_LIFT = 0.8
"""The dollars that a player expects its own building to add to a share of the colour that it holds."""
ALONE_PULL = 0.06
"""What it is worth on the dollar, to a plan that likes to be `alone`, that no rival holds a colour."""
MOVE_ON = s.MOVE * s.PER_VERB


@compiled
def choose(game: Record, plan: Record) -> int:
    """The choice that a plan makes at the present step."""
    step, colour, wanted = game.step, game.colour, game.most
    if plan.plays == AT_RANDOM:
        return nth_choice(game, _any(game, count_choices(game)))
    if step == s.OPENING:
        look_ahead(game)
        return _open_turn(game, plan)
    if step == s.TAKE:
        return _cube_to_take(game, plan)
    if step == s.FACTORY:
        for factory in range(s.N_COLOURS):
            if game.menu >> factory & 1 and game.board[factory] == game.seat:
                return factory
        return nth_choice(game, _any(game, count_choices(game)))
    if step == s.SET_TIMERS and not plan.slow_trucks:
        wanted = game.least
    elif step == s.KEEP:
        is_full = 0 < plan.pockets * game.rules.least_shipment <= 100 * game.pile_size
        wanted = plan.keeps or (is_full and game.potentials[colour] > game.rules.lowest_price)
    elif step == s.BUILD:
        wanted = 1 if _is_hit(game, plan, colour) else plan.batch
    elif step == s.BUY and _raids(game, plan) and colour == _victim(game, LEADER, 2, False):
        wanted = 1
    return int(max(game.least, min(wanted, game.most)))


@compiled
def _any(game: Record, count: int) -> int:
    """A number at random below `count`. It follows from the view, so a game played step by step is the same game."""
    return below(mix(game.lots[game.seat] ^ (game.turns * 3 + game.areas[game.seat]) * 16 + game.step), count)


@compiled
def _open_turn(game: Record, plan: Record) -> int:
    """What to do in this area, or to move on."""
    area = game.areas[game.seat]
    if area == s.IN_MARKET:
        sale = _sale(game, plan)
        return MOVE_ON if sale == s.NO_COLOUR else s.SELL * s.PER_VERB + sale
    if _is_fleeing(game, plan):
        return MOVE_ON
    purchase, is_ready = _purchase(game, plan), game.pile_size >= game.rules.least_shipment
    if purchase != s.NO_COLOUR:
        return s.BUY * s.PER_VERB + purchase if area == s.IN_PRODUCTION else MOVE_ON
    if is_ready and plan.ships >= (AT_ONCE if area == s.IN_PRODUCTION else GAINFULLY) and shipping_gains(game):
        return MOVE_ON
    target = _target(game, plan, area == s.IN_PRODUCTION)
    load = _load(game, plan, target)
    if area == s.IN_PRODUCTION:
        return s.BUILD * s.PER_VERB + target if _has_enough(game, target, load) else MOVE_ON
    if _has_enough(game, target, load) or (is_ready and not total(game.areas)):  # nobody is on the way to ship
        return MOVE_ON
    return _truck_work(game, plan, target, load)


# Buying and selling


@compiled
def _appeal(game: Record, plan: Record, colour: int) -> float:
    """What a dollar in a colour should gain at the next shipment."""
    gain: float = game.outlook[colour] - game.prices[colour]
    if plan.builds == HOLDING and game.shares[game.seat, colour] and colour == largest_holding(game):
        gain += OWN_LIFT
    return float(gain / game.prices[colour] + ALONE_PULL * (plan.alone and gain > 0 and rivals_hold(game, colour) < 2))


@compiled
def _best_buy(game: Record, plan: Record, budget: int) -> int:
    """The colour that promises most on the dollar, if any does within the budget, less `wary`% of its `threat`."""
    best, most = s.NO_COLOUR, 0.0
    for colour in range(s.N_COLOURS):
        if game.prices[colour] <= budget and game.spare[s.SHARES, colour]:
            appeal = _appeal(game, plan, colour)
            if plan.wary and appeal > most:
                appeal -= plan.wary / 100 * threat(game, colour) / game.prices[colour]
            if appeal > most:
                best, most = colour, appeal
    return best


@compiled
def _is_closing(game: Record) -> bool:
    """Whether shares could become worthless with the next shipment."""
    return bool(game.quarter == game.rules.quarters and not game.rules.sells_at_end)


@compiled
def _holding_pays(game: Record) -> bool:
    """Whether a colour that is drawn second or third gains, by demand and dividend."""
    second, third = game.rules.demand_steps[1], game.rules.demand_steps[2]
    return bool(2 * second + third + game.rules.dividend * (2 * (second > 0) + (third > 0)) > 0)


@compiled
def _raids(game: Record, plan: Record) -> bool:
    """Whether it buys a share of the leader's colour only to sell it again, since a sale drops the price."""
    return bool(game.rules.sell_drop and (plan.raids or plan.builds == SPITE) and not _is_closing(game))


@compiled
def _price_limit(game: Record, plan: Record) -> int:
    """The most that it would pay for a share just now."""
    return int(plan.bargain if plan.buys != ANY_TIME and game.pile_size < game.rules.least_shipment else 2**62)


@compiled
def _purchase(game: Record, plan: Record) -> int:
    """The colour to buy now, if any."""
    seat, money = game.seat, game.money[game.seat]
    raided = _victim(game, LEADER, 2, False) if _raids(game, plan) else s.NO_COLOUR
    if raided >= 0 and game.prices[raided] <= money and game.spare[s.SHARES, raided] and not game.shares[seat, raided]:
        return raided
    money = min(money, _price_limit(game, plan))
    if plan.invests == NEVER or _is_closing(game) or not money:
        return s.NO_COLOUR
    if plan.invests == TRADE:
        return _best_buy(game, plan, money)
    return seat if money >= game.prices[seat] and game.spare[s.SHARES, seat] and _holding_pays(game) else s.NO_COLOUR


@compiled
def _sale(game: Record, plan: Record) -> int:
    """The colour to sell now, if any: the one that stands to lose most dollars beside the best use of the money."""
    raided = _victim(game, LEADER, 1, False) if _raids(game, plan) else s.NO_COLOUR
    if raided >= 0 and game.shares[game.seat, raided]:
        return raided
    best = _best_buy(game, plan, _price_limit(game, plan))
    bar = 0.0 if best == s.NO_COLOUR else max(_appeal(game, plan, best) - plan.switches_at / 100, 0.0)
    sale, most = s.NO_COLOUR, 0.0
    for colour in range(s.N_COLOURS):
        if _is_closing(game) or (plan.buys == LATE_AND_BRIEFLY and game.prices[colour] > plan.bargain):
            shortfall = 1.0
        elif plan.invests == TRADE:
            shortfall = bar - _appeal(game, plan, colour)
        else:
            shortfall = 0.0 if colour == game.seat and _holding_pays(game) else 1.0
        loss = shortfall * game.shares[game.seat, colour] * game.prices[colour]
        if loss > most:
            sale, most = colour, loss
    return sale


@compiled
def _is_fleeing(game: Record, plan: Record) -> bool:
    """Whether to head for the Market, to sell before a fall or before shares become worthless."""
    if _is_closing(game):
        return bool(game.shares[game.seat, largest_holding(game)])
    loss = 0.0
    for colour in range(s.N_COLOURS * plan.flees):
        loss += game.shares[game.seat, colour] * max(game.prices[colour] - game.outlook[colour], 0.0)
    return bool(loss >= 1 and game.pile_size < game.rules.least_shipment and _sale(game, plan) != s.NO_COLOUR)


# Building


@compiled
def _within_reach(game: Record, colour: int) -> bool:
    """Whether a gizmo of this colour is left, and so are the materials for one, outside rivals' screens."""
    for material in range(s.N_MATERIALS):
        found = game.spare[s.CUBES, material] + game.materials[game.seat, material] + game.docks[material]
        if found < game.rules.costs[colour, material]:
            return False
    return bool(game.spare[s.GIZMOS, colour])


@compiled
def _harm(game: Record, sabotages: int, colour: int) -> int:
    """How many more shares of a colour the victims hold than this seat, while its potential can still fall."""
    if game.potentials[colour] <= game.rules.lowest_price:
        return 0
    if sabotages != LEADER:
        return -exposure(game, colour)
    return int(rivals_hold(game, colour) - game.shares[game.seat, colour]) if game.board[colour] != game.seat else 0


@compiled
def _victim(game: Record, sabotages: int, least: int, in_hand: bool) -> int:
    """The colour whose drop does most harm, if it harms so many shares. The leader's is the holding of most value."""
    best, most = s.NO_COLOUR, 0
    for colour in range(s.N_COLOURS):
        harm = _harm(game, sabotages, colour)
        weight = harm * game.prices[colour] if sabotages == LEADER else harm
        if harm >= least and weight > most and (may(game, s.BUILD, colour) if in_hand else _within_reach(game, colour)):
            best, most = colour, weight
    return best


@compiled
def _is_hostile(game: Record, plan: Record) -> bool:
    """Whether it sabotages just now. One that only hits back waits until a colour that it holds has dropped twice."""
    for colour in range(s.N_COLOURS * (plan.sabotages == BACK)):
        if game.shares[game.seat, colour] and game.potentials[colour] + game.rules.build_drop < game.prices[colour]:
            return True
    return bool(plan.sabotages > BACK)


@compiled
def _is_hit(game: Record, plan: Record, colour: int) -> bool:
    """Whether building this colour now is sabotage."""
    return colour >= 0 and _is_hostile(game, plan) and _harm(game, plan.sabotages, colour) >= plan.hits_from


@compiled
def _target(game: Record, plan: Record, in_hand: bool) -> int:
    """The colour to build next. If its own choice has run out, any other will keep the game moving."""
    victim = _victim(game, plan.sabotages, plan.hits_from, in_hand) if _is_hostile(game, plan) else s.NO_COLOUR
    if victim != s.NO_COLOUR or plan.builds == NO_BUILDING:
        return victim
    mine = game.seat if plan.builds == OWN else largest_holding(game)
    if plan.builds <= OWN and game.rules.demand_steps[0] >= game.rules.demand_steps[3] and _within_reach(game, mine):
        return int(mine)
    best, most = s.NO_COLOUR, -(2**62)
    for colour in range(s.N_COLOURS):
        if plan.builds == SPITE:
            merit = game.potentials[colour] + 2**30 * (game.board[colour] >= 0 and game.board[colour] != game.seat)
        else:
            merit = -game.potentials[colour] if plan.builds == CHEAPEST else affordable(game, colour)
        merit -= 2**40 * (colour == mine)
        if merit > most and _within_reach(game, colour):
            best, most = colour, merit
    return best


@compiled
def _load(game: Record, plan: Record, colour: int) -> int:
    """For how many gizmos of a colour it must have the materials before it builds."""
    short = max(game.rules.least_shipment - game.pile_size, 1)
    if _is_hit(game, plan, colour):
        return int(short if plan.ambushes else 1)
    is_last = plan.last_push and game.quarter == game.rules.quarters
    return int(min(plan.batch + plan.reserve, short) if is_last or plan.tops_up else plan.batch + plan.reserve)


@compiled
def _lacks(game: Record, colour: int, gizmos: int, material: int) -> int:
    """The cubes of a material still needed for so many gizmos, or 0 if no more are to be had."""
    if colour == s.NO_COLOUR or not game.spare[s.CUBES, material] + game.docks[material]:
        return 0
    needed = game.rules.costs[colour, material] * min(gizmos, game.spare[s.GIZMOS, colour])
    return int(max(needed - game.materials[game.seat, material], 0))


@compiled
def _has_enough(game: Record, colour: int, gizmos: int) -> bool:
    """Whether it can build so many of a colour. In a shortage, fewer will do."""
    for material in range(s.N_MATERIALS):
        if _lacks(game, colour, gizmos, material):
            return False
    return colour != s.NO_COLOUR and affordable(game, colour) > 0


# Trucks and docks


@compiled
def _cube_to_take(game: Record, plan: Record) -> int:
    """The most needed material on the docks. A hoarder that needs none takes what it has least of."""
    target = _target(game, plan, False)
    load, best, most = _load(game, plan, target), s.NOTHING, 0
    for material in range(s.N_MATERIALS):
        if game.docks[material]:
            worth = 2_000 * _lacks(game, target, load, material)
            worth += max(plan.hoards - game.materials[game.seat, material], 0)
            if worth > most:
                best, most = material, worth
    return best


@compiled
def _truck_work(game: Record, plan: Record, target: int, load: int) -> int:
    """Advance the truck that is soonest due, favouring what is needed and not on the docks; start one if it must."""
    verb = s.ADVANCE if game.menu >> s.ADVANCE * s.PER_VERB & 2**s.PER_VERB - 1 else s.START
    first, best, most = _any(game, s.N_COLOURS), MOVE_ON, -100
    for place in range(first, first + s.N_COLOURS):
        what = place if place < s.N_COLOURS else place - s.N_COLOURS
        if may(game, verb, what):
            material, timers = (game.truck_loads[what], game.truck_timers[what]) if verb == s.ADVANCE else (what, 0)
            worth = (0 if not _lacks(game, target, load, material) else 2 if game.docks[material] else 20) - timers
            if plan.sly_trucks and timers:
                worth += 25 * (timers == 1) - 5 * (timers == 2) + 6 * (game.board[what] == game.seat)
            if worth > most:
                best, most = verb * s.PER_VERB + what, worth
    if best == MOVE_ON and _cube_to_take(game, plan) != s.NOTHING:
        return s.TAKE * s.PER_VERB + _cube_to_take(game, plan)
    return best
