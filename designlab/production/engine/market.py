"""The bag, the sliders and the shares: the rules of Production that move money."""

from typing import Any

from designlab.play.compiled import Record, ask_host, below, compiled, random_bits
from designlab.production.engine import state as s


@compiled
def tell(game: Record, event: int, first: int, second: int) -> None:
    """Tell the host of an event, if it is listening."""
    if game.is_narrated:
        ask_host(event, first, second, 0)


@compiled
def total(counts: Any) -> int:
    """The sum of an array."""
    found = 0
    for count in counts:
        found += count
    return found


@compiled
def draw(game: Record, stream: int) -> int:
    """Take one piece at random out of the hat, and give its kind. All of the game's luck comes from here."""
    if game.is_scripted:
        kind = ask_host(s.LUCK, 0, 0, 0)
    else:
        kind, place = 0, below(random_bits(game.streams, stream), total(game.hat))
        while place >= game.hat[kind]:
            place -= game.hat[kind]
            kind += 1
    game.hat[kind] -= 1
    return kind


@compiled
def fill_hat(game: Record, kinds: int) -> None:
    """Put one each of so many kinds in the hat, and nothing else."""
    for kind in range(len(game.hat)):
        game.hat[kind] = kind < kinds


@compiled
def take_spare(game: Record, pieces: int, kind: int, wanted: int) -> int:
    """Take as many pieces as are wanted from the supply, or all that are left. Gives how many."""
    taken: int = min(wanted, game.spare[pieces, kind])
    game.spare[pieces, kind] -= taken
    game.fewest_spare[pieces] = min(game.fewest_spare[pieces], game.spare[pieces, kind])
    return taken


@compiled
def seed_bag(game: Record) -> None:
    """Put a quarter's seed cubes into the bag, as far as the supply has them."""
    fill_hat(game, s.N_COLOURS)
    for _ in range(game.rules.seed_cubes % s.N_COLOURS):
        draw(game, s.BAG_LUCK)
    for colour in range(s.N_COLOURS):
        is_lucky = 1 - game.hat[colour]
        game.bag[colour] += take_spare(game, s.GIZMOS, colour, game.rules.seed_cubes // s.N_COLOURS + is_lucky)
    game.has_outlook = False


@compiled
def lower(game: Record, sliders: Any, colour: int, drop: int) -> None:
    """Move a colour's price or potential down, but not below the lowest price."""
    sliders[colour] = max(sliders[colour] - drop, game.rules.lowest_price)
    game.lowest_slider = min(game.lowest_slider, sliders[colour])
    game.has_outlook = False


@compiled
def ship(game: Record) -> None:
    """Put the ready pile into the bag, draw the demand, and move the prices."""
    rules = game.rules
    for colour in range(s.N_COLOURS):
        game.hat[colour] = game.shipped_bag[colour] = game.bag[colour] + game.pile[colour]
        game.pile[colour] = game.drawn[colour] = 0
    game.hat[s.QUARTER_CUBE], game.drawn[s.QUARTER_CUBE] = rules.quarter_cubes, 0
    game.shipped, game.pile_size = game.pile_size, 0
    for done in range(total(game.hat)):
        if done < game.shipped + rules.extra_draw + rules.replaces_cube * game.drawn[s.QUARTER_CUBE]:
            game.drawn[draw(game, s.BAG_LUCK)] += 1
    paying = 0
    for colour in range(s.N_COLOURS):
        game.bag[colour] = game.shipped_bag[colour] if rules.refills_bag else game.hat[colour]
        game.spare[s.GIZMOS, colour] += game.shipped_bag[colour] - game.bag[colour]
        paying |= _meet_demand(game, colour) << colour
    game.shipments += 1
    game.has_outlook = False
    rescore(game)
    tell(game, s.SHIPPED, paying, 0)


@compiled
def _meet_demand(game: Record, colour: int) -> int:
    """Move a colour by the step for its rank, and pay any dividend. Gives 1 if it paid one."""
    rules, old_price = game.rules, game.prices[colour]
    game.moves[colour] = rules.demand_steps[_rank(game, colour)]
    before = game.potentials[colour] if rules.lifts_potential else old_price
    price = game.prices[colour] = max(before + game.moves[colour], rules.lowest_price)
    game.lowest_slider, game.highest_slider = min(game.lowest_slider, price), max(game.highest_slider, price)
    if rules.lifts_potential:
        game.potentials[colour] = price
    if not rules.dividend or price <= old_price:
        return 0
    for seat in range(rules.players):
        game.money[seat] += rules.dividend * game.shares[seat, colour]
    return 1


@compiled
def _rank(game: Record, colour: int) -> int:
    """0, 1 or 2 for a colour drawn most, second or third; 3 for any other that was drawn; and 4 if it was not."""
    above = 0
    for other in range(s.N_COLOURS):
        counts = game.drawn[other] > game.drawn[colour]
        for earlier in range(other * game.rules.ranks_densely):
            counts &= game.drawn[earlier] != game.drawn[other]
        above += counts
    return min(above, 3) if game.drawn[colour] else 4


@compiled
def trade(game: Record, colour: int, bought: int) -> None:
    """Buy shares at their price or, for a negative number, sell them. Then pass on the board seat."""
    seat, players = game.seat, game.rules.players
    game.shares[seat, colour] += take_spare(game, s.SHARES, colour, bought)
    game.money[seat] -= bought * game.prices[colour]
    holder = most = max(game.board[colour], 0)
    for later in range(1, players):
        rival = (holder + later) % players
        if game.shares[rival, colour] > game.shares[most, colour]:
            most = rival
    game.board[colour] = most if game.shares[most, colour] else s.NOBODY
    if bought < 0 and game.rules.sell_drop:
        lower(game, game.prices, colour, game.rules.sell_drop)
        lower(game, game.potentials, colour, game.rules.sell_drop)
    rescore(game)


@compiled
def rescore(game: Record) -> None:
    """Work out everyone's money if the game ended now and, if that has changed, note who is in front."""
    has_changed, best, in_front, leader = game.standings == 0, -1, 0, s.NOBODY
    for seat in range(game.rules.players):
        score = game.money[seat]
        for colour in range(s.N_COLOURS * game.rules.sells_at_end):
            score += game.shares[seat, colour] * game.prices[colour]
        has_changed |= score != game.scores[seat]
        game.scores[seat] = score
        if score > best:
            best, in_front, leader = score, 1 << seat, seat
        elif score == best:
            in_front, leader = in_front | 1 << seat, s.NOBODY
    if has_changed:
        if game.standings < s.KEPT_STANDINGS:
            game.in_front[game.standings] = in_front
        game.standings += 1
        if leader != s.NOBODY:
            game.lead_changes += game.leader != s.NOBODY and game.leader != leader
            game.leader = leader
        tell(game, s.RESCORED, 0, 0)
