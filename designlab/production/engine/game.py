"""A game of Production, from set-up to the final quarter."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import compress
from random import Random

from designlab.play.game import Measures, illegal
from designlab.play.tally import OfGame
from designlab.production.components import COLOURS, MARKET, MATERIALS, PLACE, PRODUCTION, RAW_MATERIALS
from designlab.production.conversion import buildable
from designlab.production.engine.actions import BUILD, BUY, MOVE_ON, SELL, VERBS, Action, numbered
from designlab.production.engine.boards import Bag, Exchange, Shipment, Yard
from designlab.production.engine.measures import Component, Year, in_quarter, opener_wins
from designlab.production.engine.view import TycoonView
from designlab.production.opening import opening_bag
from designlab.production.rules import OPENING_DRAW, Rules
from designlab.words import listing, plural, signed


class Production:
    """One game in progress. Each step of a turn ends by offering the next step's choices, or by ending the turn."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.rng = rules, rng
        self.yard, self.exchange, self.bag = Yard(rules), Exchange(rules), Bag(rules, rng)
        self.costs = tuple(recipe.cost for recipe in rules.chart)
        self.materials = self._opening_materials()
        self.kept = [[0] * len(COLOURS) for _ in range(rules.players)]
        self.turns = self.quarter = self.current_player = 0
        self.stalled = False
        self.log: list[str] | None = None
        self.standings = [self.exchange.scores()]
        self.shipments: list[Shipment] = []
        self._measures: Measures = {}
        self._choices: tuple[Action, ...] = ()
        self._steps: list[Action] = []
        self._begin_quarter()
        self._opening_order = self.order

    def legal_actions(self) -> Sequence[Action]:
        return self._choices

    def is_terminal(self) -> bool:
        return not self._choices

    def apply(self, action: Action) -> None:
        if not isinstance(action, Action) or action not in self._choices:
            raise illegal(action, self._choices)
        self._do(action)

    def view(self, seat: int) -> TycoonView:
        """What this seat can see: the boards, and what is behind its own screen."""
        yard, exchange, bag = self.yard, self.exchange, self.bag
        return TycoonView._make(  # by place, since this runs for every decision and keywords take twice as long
            (
                self.rules,
                self.costs,
                seat,
                self.quarter,
                self.turns,
                self.order,
                tuple(self.areas),
                exchange.money[seat],
                tuple(exchange.shares[seat]),
                tuple(self.materials[seat]),
                tuple(self.kept[seat]),
                tuple(yard.trucks),
                tuple(yard.docks),
                tuple(bag.pile),
                tuple(bag.gizmos),
                self.shipments[-1] if self.shipments else None,
                exchange.prices,
                exchange.potentials,
                tuple(exchange.board),
                tuple(yard.materials.left),
                tuple(bag.supply.left),
                tuple(exchange.unsold.left),
                None if self._choices else self.standings[-1],
            )
        )

    def winners(self) -> list[int]:
        """The seats with most money."""
        final = self.standings[-1]
        return [seat for seat, score in enumerate(final) if score == max(final)]

    def measures(self) -> Measures:
        """What is measured of a finished game, by the names in `measures.py`."""
        winners, yard = self.winners(), self.yard
        reserves = [*zip(Component, (self.bag.supply, yard.materials, self.exchange.unsold, yard.timers), strict=True)]
        return {
            **self._measures,
            Year.SHIPMENTS: len(self.shipments),
            Year.DELIVERIES: yard.deliveries,
            Year.LEFT_ON_DOCKS: sum(yard.docks),
            Year.JAMMED: self.stalled and self.bag.jammed(),
            Year.LOWEST_SLIDER: self.exchange.lowest,
            Year.HIGHEST_SLIDER: self.exchange.highest,
            Year.AVERAGE_PRICE: sum(self.exchange.prices) / len(COLOURS),
            **{pieces.used: reserve.each - reserve.fewest for pieces, reserve in reserves},
            **{pieces.ran_out: reserve.fewest == 0 for pieces, reserve in reserves},
            **{opener_wins(n): (seat in winners) / len(winners) for n, seat in enumerate(self._opening_order)},
        }

    def components(self) -> Counter[Hashable]:
        """Every piece in the game by kind, wherever it lies. The totals never change."""
        yard, exchange, bag = self.yard, self.exchange, self.bag
        trucks = [truck for truck in yard.trucks if truck]
        counts = Counter[Hashable](f"{MATERIALS[truck.material]} material" for truck in trucks)
        counts["timer"] = yard.timers.left[0] + sum(truck.timers for truck in trucks)
        for kind, names, heaps in (
            ("material", MATERIALS, [yard.materials.left, yard.docks, *self.materials]),
            ("gizmo", COLOURS, [bag.supply.left, bag.pile, bag.gizmos, *self.kept]),
            ("share", COLOURS, [exchange.unsold.left, *exchange.shares]),
        ):
            counts.update({f"{name} {kind}": sum(heap[PLACE[name]] for heap in heaps) for name in names})
        return counts

    # Quarters and turns

    def _opening_materials(self) -> list[list[int]]:
        """Each seat's cubes of each material: one of each, and the opening draw."""
        take = self.yard.materials.take
        bag = [m for m, cubes in enumerate(opening_bag(self.rules)) for _ in range(take(m, cubes))]
        self.rng.shuffle(bag)
        draws = [bag[first : first + OPENING_DRAW] for first in range(0, len(bag), OPENING_DRAW)]
        return [[take(material, 1) + drawn.count(material) for material in range(len(MATERIALS))] for drawn in draws]

    def _begin_quarter(self) -> None:
        seats = range(self.rules.players)
        self.quarter += 1
        self.order = tuple(self.rng.sample(seats, len(seats)) if self.rules.turn_order == "shuffled" else seats)
        self.areas = [RAW_MATERIALS for _ in seats]
        self._turns_before, self._shipments_before = self.turns, len(self.shipments)
        self.bag.seed()
        self._next_turn()

    def _end_quarter(self) -> None:
        results = dict(zip(COLOURS, self.exchange.prices, strict=True))
        results[OfGame.TURNS] = self.turns - self._turns_before
        results[Year.SHIPMENTS] = len(self.shipments) - self._shipments_before
        self._measures |= {in_quarter(self.quarter, name): value for name, value in results.items()}
        self._announce(f"Quarter {self.quarter} ends.")
        if self.quarter < self.rules.quarters:
            self._begin_quarter()
        else:
            self._choices = ()

    def _next_turn(self) -> None:
        """End the quarter or stall the game if it is time to; otherwise start the next player's turn."""
        rules, order, played = self.rules, self.order, self.turns - self._turns_before
        by_cube = rules.quarter_ends == "cube"
        if not by_cube and played == rules.fixed_rounds * len(order):
            self._end_quarter()
        elif by_cube and self.turns and self.bag.jammed():
            self._stall("too few gizmos are left to make a shipment")
        elif self.turns == rules.turn_limit:
            self._stall("the turn limit is reached")
        else:
            self.turns += 1
            self.current_player = order[played % len(order)]
            self._steps = []
            if self.areas[self.current_player] != MARKET or not self._ship_ends_quarter():
                self._offer_area()

    def _stall(self, cause: str) -> None:
        self.stalled, self._choices = True, ()
        self._announce(f"The game stalls: {cause}.")

    def _ship_ends_quarter(self) -> bool:
        """Ship, if the player is in the Market and the pile is ready. Returns whether that ended the quarter."""
        if self.areas[self.current_player] != MARKET or not self.bag.ready():
            return False
        self.shipments.append(shipment := self.bag.ship())
        paying = self.exchange.meet_demand(shipment.moves)
        self._rescore()
        moves = [f"{colour} {signed(move)}" for colour, move in zip(COLOURS, shipment.moves, strict=True) if move]
        self._tell(f"ships {plural(shipment.size, 'gizmo')}. Demand: {listing(moves)}")
        if paying:
            self._announce(f"Each {listing(COLOURS[colour] for colour in paying)} share pays ${self.rules.dividend}.")
        if shipment.ends_quarter:
            self._end_quarter()
        return shipment.ends_quarter

    def _offer_area(self) -> None:
        """Offer the current player the work of their area, and moving on."""
        seat = self.current_player
        area = self.areas[seat]
        if area == RAW_MATERIALS:
            actions = self.yard.work()
        elif area == PRODUCTION:
            actions = self._production_work(seat)
        else:
            actions = [*compress(SELL, self.exchange.shares[seat])]
        self._choices = (*actions, MOVE_ON[area])

    def _offer(self, actions: tuple[Action, ...]) -> None:
        """Offer these actions as the turn's next step. With only one way to go on, nobody is asked."""
        if len(actions) == 1:
            self._do(actions[0])
        else:
            self._choices = actions

    def _do(self, action: Action) -> None:
        """Carry out an action, by the method that is named after its verb."""
        self._steps.append(action)
        _METHODS[action.verb](self, action)

    def _move(self, action: Action) -> None:
        self.areas[self.current_player] = action.what
        self._tell(f"moves to {action.what}")
        free = self.rules.changing_area == "free" and len(self._steps) == 1
        if (free or self.rules.ships == "arrival") and self._ship_ends_quarter():
            return
        if free:
            self._offer_area()
        else:
            self._next_turn()

    # Raw Materials

    def _start(self, _: Action) -> None:
        self._offer(self.yard.free_factories())

    def _factory(self, _: Action) -> None:
        self._offer(self.yard.timer_choices())

    def _timers(self, action: Action) -> None:
        material, factory = self._steps[-3].what, self._steps[-2].what
        self.yard.start(PLACE[material], PLACE[factory], action.number)
        self._tell(f"starts a truck of {material} from the {factory} factory, due in {action.number}")
        self._offer(self.yard.takes())

    def _advance(self, action: Action) -> None:
        factory = PLACE[action.what]
        material, load = self.yard.advance(factory)
        self._tell(f"advances the {action.what} truck")
        if load:
            entitled = [seat for seat in (self.current_player, self.exchange.board[factory]) if seat is not None][:load]
            for seat in entitled:
                self._collect(seat, material)
            bonus = f", and one to Player {entitled[1] + 1} as board member" if entitled[1:] else ""
            self._announce(f"It brings {load} {MATERIALS[material]}: one goes to Player {entitled[0] + 1}{bonus}.")
        self._offer(self.yard.takes())

    def _take(self, action: Action) -> None:
        if action.what:
            self._collect(self.current_player, PLACE[action.what])
            self._tell(f"takes {action.what} from the docks")
        self._next_turn()

    def _collect(self, seat: int, material: int) -> None:
        """Move a cube from the docks to behind this seat's screen."""
        self.yard.docks[material] -= 1
        self.materials[seat][material] += 1

    # Production and the Market

    def _production_work(self, seat: int) -> list[Action]:
        """The colours that this seat can build, and those that it can buy shares in."""
        materials, left = self.materials[seat], self.bag.supply.left
        builds = [BUILD[c] for c, cost in enumerate(self.costs) if left[c] and buildable(cost, materials)]
        return builds + [buy for colour, buy in enumerate(BUY) if self.exchange.most_buyable(seat, colour)]

    def _build(self, action: Action) -> None:
        colour = PLACE[action.what]
        if not action.number:
            paid_for = buildable(self.costs[colour], self.materials[self.current_player])
            self._offer(numbered("build", action.what, 1, min(paid_for, self.bag.supply.left[colour])))
            return
        for material, cubes in self.costs[colour]:
            self.materials[self.current_player][material] -= cubes * action.number
            self.yard.materials.put_back(material, cubes * action.number)
        self.bag.pile[colour] += self.bag.supply.take(colour, action.number)
        self.exchange.drop_potential(colour)
        self._tell(f"builds {action.number} {action.what}; its potential is ${self.exchange.potentials[colour]}")
        self._offer(numbered("keep", action.what, 0, 1))

    def _keep(self, action: Action) -> None:
        if action.number:
            self.bag.pile[PLACE[action.what]] -= 1
            self.kept[self.current_player][PLACE[action.what]] += 1
            self._tell("keeps one")
        self._next_turn()

    def _trade(self, action: Action) -> None:
        """Buy or sell shares, or ask how many if the action names only the colour."""
        seat, colour, exchange = self.current_player, PLACE[action.what], self.exchange
        buying = action.verb == "buy"
        if not action.number:
            most = exchange.most_buyable(seat, colour) if buying else exchange.shares[seat][colour]
            return self._offer(numbered(action.verb, action.what, 1, most))
        price = exchange.prices[colour]
        (exchange.buy if buying else exchange.sell)(seat, colour, action.number)
        self._tell(f"{action.verb}s {action.number} {action.what} at ${price}")
        if exchange.prices[colour] < price:
            self._announce(f"The price of {action.what} falls to ${exchange.prices[colour]}.")
        self._rescore()
        return self._next_turn()

    _buy = _sell = _trade

    def _rescore(self) -> None:
        """Add everyone's scores to the standings, if they have changed."""
        if (scores := self.exchange.scores()) != self.standings[-1]:
            self.standings.append(scores)

    def _tell(self, deed: str) -> None:
        """Log what the current player did."""
        if self.log is not None:
            self.log.append(f"Player {self.current_player + 1} {deed}.")

    def _announce(self, event: str) -> None:
        if self.log is not None:
            self.log.append(event)


_METHODS = {verb: getattr(Production, f"_{verb}") for verb in VERBS}
