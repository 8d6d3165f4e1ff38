"""The market alone, simulated with the engine's own bag and sliders, for rules that the exact odds do not cover."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from designlab.play.simulation import run
from designlab.play.tally import OfGame, Tally
from designlab.play.trials import Results
from designlab.production.components import COLOURS
from designlab.production.engine.boards import Bag, Exchange
from designlab.production.engine.measures import Year, in_quarter
from designlab.production.rules import Rules

GAMES, SEED = 2_000, 1
BLUE = 0


class OfBlue(StrEnum):
    """What is measured of one blue share."""

    CLOSING_PRICE = "closing price"
    DIVIDENDS = "dividends"
    GAIN = "gain"


def price_after(shipment: int) -> str:
    """The measure of blue's price after this shipment, or at the close if there were fewer."""
    return f"price after {shipment}"


@dataclass(frozen=True)
class AlikeShipments:
    """A game in which nobody trades, and each shipment holds `shipped` of each colour, with its blue in `builds`.

    Other colours stand in for one that has run out, and the game stalls once too few gizmos are left. Under fixed
    rounds a quarter has `fixed_shipments`. Blue's price is noted after each of the first `noted` shipments.
    """

    rules: Rules
    shipped: tuple[int, ...]
    builds: int = 0
    fixed_shipments: int = 0
    noted: int = 0

    def tally(self) -> Tally:
        """The measures of `GAMES` such games."""
        return run(self, GAMES, SEED, workers=1)

    def __call__(self, seed: int) -> Results:
        rules = self.rules
        bag, exchange = Bag(rules, Random(seed)), Exchange(rules)
        exchange.shares[0][BLUE] = 1
        prices, results, stalled = [exchange.prices[BLUE]], dict[str, float](), False
        for quarter in range(1, rules.quarters + 1):
            bag.seed()
            made, is_over = 0, stalled
            while not is_over and not (stalled := sum(bag.supply.left) < sum(self.shipped)):
                self._build(bag, exchange)
                shipment = bag.ship()
                exchange.meet_demand(shipment.moves)
                prices.append(exchange.prices[BLUE])
                made += 1
                is_over = shipment.ends_quarter if rules.quarter_cubes else made == self.fixed_shipments
            results[in_quarter(quarter, Year.SHIPMENTS)] = made
        dividends = exchange.money[0] - rules.starting_money
        return {
            **results,
            **{price_after(n): prices[min(n, len(prices) - 1)] for n in range(1, self.noted + 1)},
            Year.SHIPMENTS: len(prices) - 1,
            OfGame.STALLED: stalled,
            OfBlue.CLOSING_PRICE: prices[-1],
            OfBlue.DIVIDENDS: dividends,
            OfBlue.GAIN: prices[-1] - prices[0] + dividends,
        }

    def _build(self, bag: Bag, exchange: Exchange) -> None:
        """Fill the ready pile for one shipment."""
        bag.pile = [bag.supply.take(colour, wanted) for colour, wanted in enumerate(self.shipped)]
        for _ in range(min(self.builds, bag.pile[BLUE])):
            exchange.drop_potential(BLUE)
        for _ in range(sum(self.shipped) - sum(bag.pile)):
            most_left = max(range(len(COLOURS)), key=bag.supply.left.__getitem__)
            bag.pile[most_left] += bag.supply.take(most_left, 1)
