"""The search for strong play: a mix of plans that no other plan does much better against.

It is the double oracle method (McMahan, Gordon and Blum, 2003), on simulated games. Solve the game in which the players
may use only a few plans, look for the best reply to that solution, add it to those plans, and repeat. With more than
two players the solution is a symmetric Nash equilibrium: one mix for every seat, which no lone player gains by leaving.

A game must end, so a plan that leaves the filling of the pile to others has only a small part in the mix.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from math import ceil
from random import Random
from typing import Any

import numpy as np

from designlab.model import progress
from designlab.production.bots.loop import play_games
from designlab.production.bots.tycoon import HABITS, WAYS, Mix, Tycoon, as_records
from designlab.production.engine.measures import win_shares
from designlab.production.engine.state import new_games
from designlab.production.rules import Rules

OPTIONS: dict[str, Sequence[Any]] = {
    **dict.fromkeys(HABITS, (False, True)),
    **{name: list(ways) for name, ways in WAYS.items()},
    "batch": (1, 2, 3, 5, 7, 10),
    "reserve": (0, 3, 8, 15, 25),
    "hits_from": (1, 2, 4, 7),
    "bargain": (0, 2, 3, 4, 6, 9),
    "pockets": (0, 10, 50, 100),
    "wary": (0, 30, 60, 100),
    "switches_at": (0, 2, 5, 15, 50),
    "hoards": (0, 6, 50),
}
"""The values that are tried for each field of a plan."""
FIRST_SEED = 2**60
"""Past the seeds of any simulation, so that nothing is judged on the games that it was chosen by."""
WORTH_ADDING = 0.03
"""A reply is added to the plans if it wins this much more than the mix does."""
PLAIN = 0.002
"""Each field that a plan leaves as it comes is worth this share of the wins, so that plans stay short."""
Table = tuple[int, ...]
"""The plans at a table, by their numbers in a search, in order."""
VARIANTS, LEAST_CHANCE = 24, 0.02
MOST_TURNS = 50_000_000
"""A search starts no new round once it has played so many turns, which takes about 20 seconds."""
FEW_STALLS, STALL_COST = 0.01, 5
"""Past this share of games, each that stalls counts against a mix as much as so many that a rival plan gains."""


def equilibrium(wins: Any, stalls: Any) -> Any:
    """The chances that leave the best plan least to gain, while few games stall. The arrays have an axis for each seat.

    `wins[mine, theirs, ...]` is what the first seat wins with these plans, and `stalls` how often their games stall.
    """
    from scipy.optimize import minimize

    def faults(chances: Any) -> Any:
        against, stalling = (reduce(np.matmul, [chances] * (wins.ndim - 1), table) for table in (wins, stalls))
        return against - against @ chances + STALL_COST * max(stalling @ chances - FEW_STALLS, 0)

    limits = [{"type": "eq", "fun": lambda x: x[1:].sum() - 1}, {"type": "ineq", "fun": lambda x: x[0] - faults(x[1:])}]
    starts = [np.append(1, start) for start in (np.full(len(wins), 1 / len(wins)), *np.eye(len(wins)))]
    bounds = [(0, None)] * (1 + len(wins))
    found = [minimize(lambda x: x[0], x, bounds=bounds, constraints=limits).x[1:] + 1e-9 for x in starts]
    return min((x / x.sum() for x in found), key=lambda chances: round(faults(chances).max(), 4))


class Search:
    """One search under some rules. More `effort` plays more games in proportion, for a truer result."""

    def __init__(self, rules: Rules, effort: int = 1, seed: int = 0) -> None:
        self.rules, self.effort, self.rng, self.seed = rules, effort, Random(seed), FIRST_SEED + (seed << 40)
        self.done, self.tries_idle = 0.0, True
        """Every other round leaves out idle plans, which would crowd out those that a mix can be made of."""
        self.turns = 0
        self.plans: list[Tycoon] = []
        self.games, self.stalls = Counter[Table](), Counter[Table]()
        self.wins: dict[tuple[Table, int], float] = defaultdict(float)
        """By (table, one of its plans), the games won by a seat that follows that plan."""

    def run(self, mix: Mix, known: Sequence[Tycoon], rounds: int, most_plans: int = 7) -> Mix:
        """The mix that a search from this one ends with: after so many rounds, or a few in a row that add nothing.

        The `known` plans are tried in every round, beside variants of the best reply so far.
        """
        plans, misses = list(mix.plans), 0
        for done in range(rounds):
            self.done, self.tries_idle = done / rounds, done % 2 == 1
            reply, gain = self.best_reply(mix, known)
            misses = 0 if gain > WORTH_ADDING / self.effort**0.5 else misses + 1
            if not misses:
                plans, known = list(dict.fromkeys([reply, *mix.plans, *plans]))[:most_plans], [*known, reply]
                mix = self.solve(plans)
            if misses > 2 * self.effort or self.turns > MOST_TURNS * self.effort**2:
                break
        return mix

    def best_reply(self, mix: Mix, known: Sequence[Tycoon]) -> tuple[Tycoon, float]:
        """The best plan found against a table of the mix, and how much more it wins than the mix, on fresh games."""
        starts = [self._race(mix, [*known, *mix.plans]), *(self.rng.choice(known) for _ in range(self.effort))]
        best = self._race(mix, [self._climb(mix, start) for start in starts])
        reply, usual = self._guests_win([best, mix], mix, 400 * self.effort)
        return best, reply - usual

    def solve(self, plans: Sequence[Tycoon]) -> Mix:
        """The mix of these plans that leaves the best of them least to gain. At an equilibrium that is nothing.

        Each table of plans is played a little, and then more in proportion to how often a solution meets it.
        """
        self.plans += [plan for plan in plans if plan not in self.plans]
        seatings = list(product(map(self.plans.index, plans), repeat=self.rules.players))
        tables, chances = [tuple(sorted(seating)) for seating in seatings], np.full(len(plans), 1 / len(plans))
        for games in (200, 400, 800, 800):
            weights = reduce(np.multiply.outer, [chances] * (self.rules.players - 1), np.ones(len(plans)))
            wanted: dict[Table, float] = defaultdict(float)
            for table, weight in zip(tables, weights.ravel().tolist(), strict=True):
                wanted[table] += weight * games * self.effort
            for table, count in wanted.items():
                self._play_table(table, count)
            wins = [self.wins[t, seating[0]] / self.games[t] for t, seating in zip(tables, seatings, strict=True)]
            stalls = [self.stalls[table] / self.games[table] for table in tables]
            chances = equilibrium(np.reshape(wins, weights.shape), np.reshape(stalls, weights.shape))
        used = [place for place in np.argsort(-chances) if chances[place] >= LEAST_CHANCE]
        shares = (chances[used] / chances[used].sum()).round(3)
        return Mix(tuple(plans[place] for place in used), tuple(shares.tolist()))

    def _play_table(self, table: Table, games: float) -> None:
        """Play a table of plans until it has had so many games, with the seats changing round."""
        if (rounds := ceil((max(games, 1) - self.games[table]) / len(table))) > 0:
            seating = (np.arange(rounds * len(table))[:, None] + np.arange(len(table))) % len(table)
            played = self._play([self.plans[number] for number in table], seating)
            wins, self.seed = win_shares(self.rules, played), self.seed + len(played)
            self.games[table] += len(played)
            self.stalls[table] += played["stalled"].sum()
            for place, number in enumerate(table):
                self.wins[table, number] += wins[seating == place].sum() / table.count(number)

    def _climb(self, mix: Mix, plan: Tycoon) -> Tycoon:
        """A plan that does better against the mix: the best of some variants, and so on from that."""
        for _ in range(1 + min(self.effort, 3)):
            plan = self._race(mix, [plan, *(self._variant(plan) for _ in range(VARIANTS))])
        return plan

    def _variant(self, plan: Tycoon) -> Tycoon:
        """The plan with a few of its fields changed at random."""
        useful = [name for name in OPTIONS if name != "raids" or self.rules.sell_drop]
        names = self.rng.sample(useful, self.rng.choice((1, 2, 3, 4)))
        others = {name: [value for value in OPTIONS[name] if value != getattr(plan, name)] for name in names}
        return replace(plan, **{name: self.rng.choice(values) for name, values in others.items()})

    def _race(self, mix: Mix, plans: Sequence[Tycoon]) -> Tycoon:
        """The plan that wins most against the mix. The best third of those left go on to twice the games."""
        plans = [plan for plan in plans if self.tries_idle or not plan.is_idle] or plans
        totals, games, so_far = dict.fromkeys(plans, 0.0), 30 * self.effort, 0

        def merit(plan: Tycoon) -> float:
            return totals[plan] / so_far + PLAIN * sum(getattr(plan, n) == getattr(Tycoon, n) for n in OPTIONS)

        while len(totals) > 1:
            for plan, wins in zip(totals, self._guests_win(list(totals), mix, games), strict=True):
                totals[plan] += wins * games
            so_far, games = so_far + games, 2 * games
            totals = {plan: totals[plan] for plan in sorted(totals, key=merit, reverse=True)[: -(-len(totals) // 3)]}
        return next(iter(totals))

    def _guests_win(self, guests: Sequence[Tycoon | Mix], mix: Mix, games: int) -> list[float]:
        """What each guest wins at a table of the mix, taking the seats in turn. All meet the same luck."""
        seating = np.eye(self.rules.players, dtype=np.int64)[np.arange(games) % self.rules.players]
        played = (self._play([mix, guest], seating) for guest in guests)
        wins = [win_shares(self.rules, each)[seating == 1].mean() for each in played]
        self.seed += games
        return wins

    def _play(self, bots: Sequence[Tycoon | Mix], seating: Any) -> Any:
        """The next games, with the bots whose numbers `seating` gives by [game, seat]."""
        progress.report(self.done, "Searching for strong play")
        games = new_games(self.rules, len(seating))
        play_games(None, games, self.seed, np.stack([as_records(bot) for bot in bots]), seating)
        self.turns += games["turns"].sum()
        return games
