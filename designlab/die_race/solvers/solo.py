"""Driving alone for the best average distance. With no rival, turns and ties play no part.

    distance = max(scavenge, sprint with 1, ..., sprint with min(pile, max_dice))
    scavenge = P(fuel) * distance(fuel_left - 1, pile + 1) + P(bomb) * distance(bombs_drawn + 1, no pile)
    sprint with n = the average of n dice + distance(pile - n)

Multiplied by the number of orders that the deck can be in, and by the averages' common denominator, every
distance is a whole number and scavenging is a plain sum. So the result is exact without a Fraction in the loop.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb, lcm

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import ALONE, SCAVENGE, BasicGame, DuelState
from designlab.errors import TooLarge, whole
from designlab.model import progress
from designlab.model.cache import Store

MAX_STEPS = 20_000_000


@dataclass(frozen=True, eq=False)
class Solo:
    """A way to drive alone, and its average distance."""

    game: BasicGame
    distance: Fraction
    moves: list[list[bytes]] = field(repr=False)
    """By [fuel_left][bombs_drawn][pile]."""

    def best_move(self, *, fuel_left: int, bombs_drawn: int, pile: int) -> int:
        """The fuel to sprint with in this position, or 0 to scavenge."""
        by_bombs = self.moves[whole("fuel_left", fuel_left, 0, self.game.fuel)]
        by_pile = by_bombs[whole("bombs_drawn", bombs_drawn, 0, self.game.ending_bomb - 1)]
        return by_pile[whole("pile", pile, 0, len(by_pile) - 1)]

    def policy(self, state: DuelState, lead: object) -> int:
        """Its move in a duel, where it never looks at the rival."""
        return self.moves[state.fuel_left][state.bombs_drawn][state.pile]


SOLOS: Store[Solo] = Store("solo", keep=8)


def solve_solo(rules: Rules) -> Solo:
    """Solve the basic game for one player, who maximises their average distance.

    >>> solve_solo(Rules.basic(fuel=6)).distance
    Fraction(358, 27)
    """
    game = _solo_game(rules)
    return SOLOS.get((game,), lambda: _drive(game, lambda pile: range(min(pile, game.max_dice) + 1), game.fuel))


def solo_distance(rules: Rules, sprint_at: int) -> Fraction:
    """The average distance of one player who sprints as soon as they hold so much fuel."""
    game = _solo_game(rules)
    dice = min(sprint_at, game.max_dice)
    return _drive(game, lambda pile: [dice if pile >= sprint_at else SCAVENGE], sprint_at).distance


def _solo_game(rules: Rules) -> BasicGame:
    """The basic game of these rules, or an `InputError` if driving alone cannot be solved for them."""
    game = BasicGame.of(rules, ALONE)
    if comb(game.fuel + 2, 2) * game.ending_bomb * (game.most_dice + 1) > MAX_STEPS:
        raise TooLarge(
            f"Driving alone is solved up to {MAX_STEPS:,} steps (about 1,300 fuel cards under the written rules). "
            "Use less fuel, fewer dice in a sprint or an earlier ending bomb."
        )
    return game


def _drive(game: BasicGame, allowed: Callable[[int], Sequence[int]], largest_pile: int) -> Solo:
    """The best way to drive alone with only the moves `allowed` for each pile. Of equal moves it takes the first."""
    sizes = range(min(game.most_dice, largest_pile) + 1)
    means = progress.each(lambda dice: game.sprint(dice).mean(), sizes, "Rolling")
    scale = lcm(*(mean.denominator for mean in means))
    moves: list[list[bytes]] = []
    below: list[list[int]] = []
    for fuel_left in range(game.fuel + 1):
        progress.report(fuel_left / (game.fuel + 1), "Driving alone")
        distances: list[list[int]] = [[] for _ in range(game.ending_bomb)] + [[0]]
        chosen = [bytearray() for _ in range(game.ending_bomb)]
        for drawn in reversed(range(game.ending_bomb)):
            orders = comb(fuel_left + game.bombs - drawn, fuel_left)
            gains, row = [int(mean * scale) * orders for mean in means], distances[drawn]
            for pile in range(min(game.fuel - fuel_left, largest_pile) + 1):
                options = {
                    move: gains[move] + row[pile - move]
                    if move
                    else distances[drawn + 1][0] + (below[drawn][pile + 1] if fuel_left else 0)
                    for move in allowed(pile)
                }
                best = max(options, key=options.__getitem__)
                row.append(options[best])
                chosen[drawn].append(best)
        moves.append([bytes(by_pile) for by_pile in chosen])
        below = distances
    return Solo(game, Fraction(below[0][0], scale * comb(game.fuel + game.bombs, game.fuel)), moves)
