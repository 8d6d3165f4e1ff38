"""Prices, potentials, shares and money."""

from collections.abc import Sequence
from operator import mul

from designlab.production.components import COLOURS
from designlab.production.rules import Rules
from designlab.production.supply import Supply


class Exchange:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        seats, colours = range(rules.players), range(len(COLOURS))
        self.prices = self.potentials = rules.opening_prices
        self.money = [rules.starting_money for _ in seats]
        self.unsold = Supply(len(COLOURS), rules.shares_per_colour)
        self.shares = [[self.unsold.take(c, rules.starting_shares * (c == seat)) for c in colours] for seat in seats]
        self.board: list[int | None] = [colour if colour in seats else None for colour in colours]

    def buyable(self, seat: int) -> list[int]:
        """The colours of which this seat can buy a share."""
        money, left = self.money[seat], self.unsold.left
        return [colour for colour, price in enumerate(self.prices) if price <= money and left[colour]]

    def most_buyable(self, seat: int, colour: int) -> int:
        return min(self.rules.most_bought, self.unsold.left[colour], self.money[seat] // self.prices[colour])

    def buy(self, seat: int, colour: int, shares: int) -> None:
        self._settle(seat, colour, self.unsold.take(colour, shares))

    def sell(self, seat: int, colour: int, shares: int) -> None:
        self.unsold.put_back(colour, shares)
        self._settle(seat, colour, -shares)

    def drop_potential(self, colour: int) -> None:
        potentials = list(self.potentials)
        potentials[colour] = max(potentials[colour] - self.rules.build_drop, self.rules.lowest_price)
        self.potentials = tuple(potentials)

    def meet_demand(self, moves: Sequence[int]) -> None:
        through_potential = self.rules.demand_lifts == "potential"
        before = self.potentials if through_potential else self.prices
        self.prices = tuple(value + move for value, move in zip(before, moves, strict=True))
        if through_potential:
            self.potentials = self.prices

    def scores(self) -> tuple[int, ...]:
        """Everyone's money, if the game ended now."""
        if self.rules.final_shares == "worthless":
            return tuple(self.money)
        return tuple([self.money[seat] + sum(map(mul, held, self.prices)) for seat, held in enumerate(self.shares)])

    def _settle(self, seat: int, colour: int, bought: int) -> None:
        self.money[seat] -= bought * self.prices[colour]
        self.shares[seat][colour] += bought
        holder, players = self.board[colour] or 0, self.rules.players
        from_holder = [(holder + step) % players for step in range(players)]
        most = max(from_holder, key=lambda player: self.shares[player][colour])
        self.board[colour] = most if self.shares[most][colour] else None
