"""The compiled game as Python sees it: actions, views, and the log's sentences."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import isnan
from random import Random
from typing import Any

from designlab.play.game import Measures, illegal
from designlab.production.components import AREAS, COLOURS, MATERIALS, PLACE
from designlab.production.engine import state as s
from designlab.production.engine.actions import VERBS, Action, legal_actions
from designlab.production.engine.measures import own_measures
from designlab.production.engine.turns import take_step
from designlab.production.engine.view import Shipment, Truck, TycoonView
from designlab.production.rules import Rules
from designlab.words import listing, plural, signed


class Positions:
    """Reads an array of games. A field is an attribute, with a row for each game: `positions.money[number, seat]`."""

    def __init__(self, rules: Rules, games: Any) -> None:
        self.rules, self.games, self.costs = rules, games, tuple(recipe.cost for recipe in rules.chart)

    def __getattr__(self, field: str) -> Any:
        setattr(self, field, column := self.games[field])
        return column

    def actions(self, number: int) -> dict[Action, int]:
        """The legal actions of one game, each with the engine's number for it."""
        fields = (self.step, self.menu, self.least, self.most, self.colour)
        return legal_actions(*(field.item(number) for field in fields), self.areas.item(number, self.seat[number]))

    def view(self, number: int, seat: int) -> TycoonView:
        """What a seat can see of one game: the boards, and what is behind its own screen."""

        def row(field: Any, length: int = len(COLOURS)) -> tuple[int, ...]:
            return tuple(field[number].tolist()[:length])

        players, spare, shipment = self.rules.players, self.spare[number].tolist(), None
        if size := self.shipped.item(number):
            is_last = bool(self.drawn.item(number, s.QUARTER_CUBE))
            shipment = Shipment(size, row(self.shipped_bag), row(self.drawn), row(self.moves), is_last)
        trucks = zip(row(self.truck_loads), row(self.truck_timers), strict=True)
        return TycoonView(
            rules=self.rules,
            costs=self.costs,
            seat=seat,
            quarter=self.quarter.item(number),
            turns=self.turns.item(number),
            order=row(self.order, players),
            areas=tuple(AREAS[area] for area in row(self.areas, players)),
            money=self.money.item(number, seat),
            shares=row(self.shares[:, seat]),
            materials=row(self.materials[:, seat]),
            kept=row(self.kept[:, seat]),
            trucks=tuple(Truck(material, timers) if timers else None for material, timers in trucks),
            docks=row(self.docks),
            pile=row(self.pile),
            bag=row(self.bag),
            last_shipment=shipment,
            prices=row(self.prices),
            potentials=row(self.potentials),
            board=tuple(None if member == s.NOBODY else member for member in row(self.board)),
            spare_materials=tuple(spare[s.CUBES][: len(MATERIALS)]),
            spare_gizmos=tuple(spare[s.GIZMOS]),
            spare_shares=tuple(spare[s.SHARES]),
            final_scores=row(self.scores, players) if self.step[number] == s.OVER else None,
            lot=self.lots.item(number, seat),
        )


class Production:
    """One game in progress. Its luck comes from a random stream or a seed, unless a `script` gives each piece drawn."""

    def __init__(self, rules: Rules, luck: Random | int, script: Iterator[int] | None = None) -> None:
        self.rules, self.script = rules, script
        self.log: list[str] | None = None
        self.positions = Positions(rules, s.new_games(rules))
        self.state = self.positions.games[0]
        self.state["is_narrated"], self.state["is_scripted"] = True, script is not None
        self.standings: list[tuple[int, ...]] = []
        self._step(luck.getrandbits(62) if isinstance(luck, Random) else luck)

    def legal_actions(self) -> Sequence[Action]:
        return tuple(self.positions.actions(0))

    def is_terminal(self) -> bool:
        return not self.positions.actions(0)

    def apply(self, action: Action) -> None:
        if not isinstance(action, Action) or action not in self.positions.actions(0):
            raise illegal(action, self.legal_actions())
        self._step(self.positions.actions(0)[action])

    def view(self, seat: int) -> TycoonView:
        return self.positions.view(0, seat)

    def winners(self) -> list[int]:
        """The seats with most money."""
        return [seat for seat, score in enumerate(self.standings[-1]) if score == max(self.standings[-1])]

    def measures(self) -> Measures:
        """What is measured of a finished game, by the names in `measures.py`."""
        columns = own_measures(self.rules, self.positions.games)
        return {name: column.item() for name, column in columns.items() if not isnan(column.item())}

    def components(self) -> Counter[Hashable]:
        """Every piece in the game by kind, wherever it lies. The totals never change."""
        game = self.state
        counts = Counter[Hashable](f"{MATERIALS[load]} material" for load in game.truck_loads[game.truck_timers > 0])
        counts["timer"] = game.spare[s.TIMERS, 0] + game.truck_timers.sum()
        for kind, names, heaps in (
            ("material", MATERIALS, [game.spare[s.CUBES], game.docks, *game.materials]),
            ("gizmo", COLOURS, [game.spare[s.GIZMOS], game.pile, game.bag, *game.kept]),
            ("share", COLOURS, [game.spare[s.SHARES], *game.shares]),
        ):
            counts.update({f"{name} {kind}": sum(heap[PLACE[name]] for heap in heaps) for name in names})
        return counts

    def _step(self, choice: int) -> None:
        take_step(self._hear, self.positions.games, choice)
        self.current_player, self.turns = self.positions.seat.item(), self.positions.turns.item()
        self.stalled = bool(self.positions.stalled.item())

    def _hear(self, event: int, first: int, second: int, _: int) -> int | None:
        """The engine's host: it supplies scripted luck, and keeps the standings and the log."""
        if event == s.LUCK and self.script:
            return next(self.script)
        if event == s.RESCORED:
            self.standings.append(tuple(self.positions.scores[0, : self.rules.players].tolist()))
        elif self.log is not None:
            self.log += _sentences(self.state, event, first, second)
        return None


def _sentences(game: Any, event: int, first: int, second: int) -> Iterator[str]:
    """An event in words. The engine's calls of `tell` say what its two numbers are."""
    player, colour, price = f"Player {game.seat + 1}", COLOURS[game.colour], game.prices[game.colour]
    if event == s.QUARTER_ENDED:
        yield f"Quarter {first} ends."
    elif event == s.STALLED:
        cause = "too few gizmos are left to make a shipment" if first else "the turn limit is reached"
        yield f"The game stalls: {cause}."
    elif event == s.DELIVERED:
        bonus = f", and one to Player {second + 1} as board member" if second != s.NOBODY else ""
        yield f"It brings {first} {MATERIALS[game.truck_loads[game.colour]]}: one goes to {player}{bonus}."
    elif event == s.SHIPPED:
        moves = [f"{name} {signed(int(move))}" for name, move in zip(COLOURS, game.moves, strict=True) if move]
        yield f"{player} ships {plural(int(game.shipped), 'gizmo')}. Demand: {listing(moves)}."
        if paying := [name for place, name in enumerate(COLOURS) if first >> place & 1]:
            yield f"Each {listing(paying)} share pays ${game.rules.dividend}."
    elif first == s.MOVE:
        yield f"{player} moves to {AREAS[second]}."
    elif first == s.SET_TIMERS:
        yield f"{player} starts a truck of {MATERIALS[game.material]} from the {colour} factory, due in {second}."
    elif first == s.ADVANCE:
        yield f"{player} advances the {colour} truck."
    elif first == s.TAKE and second != s.NOTHING:
        yield f"{player} takes {MATERIALS[second]} from the docks."
    elif first == s.BUILD:
        yield f"{player} builds {second} {colour}; its potential is ${game.potentials[game.colour]}."
    elif first == s.KEEP and second:
        yield f"{player} keeps one."
    elif first in (s.BUY, s.SELL):
        yield f"{player} {VERBS[first]}s {second} {colour} at ${price}."
        if first == s.SELL and (after := max(price - game.rules.sell_drop, game.rules.lowest_price)) < price:
            yield f"The price of {colour} falls to ${after}."
