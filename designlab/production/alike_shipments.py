"""The market alone, simulated with the engine's own bag and sliders, for rules that the exact odds do not cover."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from designlab.play.compiled import entry_point, seed_streams
from designlab.play.simulation import run
from designlab.play.tally import OfGame, Tally
from designlab.play.trials import Block, Columns, Play
from designlab.production.engine.market import lower, seed_bag, ship, take_spare, total
from designlab.production.engine.measures import Year, in_quarter
from designlab.production.engine.state import GIZMOS, N_COLOURS, QUARTER_CUBE, new_games
from designlab.production.rules import Rules

GAMES, SEED = 16_000, 1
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
class AlikeShipments(Play):
    """A game in which nobody trades, and each shipment holds `shipped` of each colour, with its blue in `builds`.

    Other colours stand in for one that has run out, and the game stalls once too few gizmos are left. Under fixed
    rounds a quarter has `fixed_shipments`. Blue's price is noted after each of the first `noted` shipments.
    """

    rules: Rules
    shipped: tuple[int, ...]
    builds: int = 0
    fixed_shipments: int = 0
    noted: int = 0
    is_compiled = True

    def tally(self) -> Tally:
        """The measures of `GAMES` such games."""
        return run(self, GAMES, SEED)

    def play(self, seeds: range) -> Block:
        games = new_games(self.rules.with_changes(starting_shares=1), len(seeds))
        start = self.rules.opening_prices[BLUE]
        prices = np.full((len(seeds), self.noted), start)
        _ship_alike(None, games, seeds.start, np.array(self.shipped), self.builds, self.fixed_shipments, prices)
        close, dividends = games["prices"][:, BLUE], games["money"][:, 0] - self.rules.starting_money
        made = np.diff(games["shipments_by"]).T[: self.rules.quarters]
        columns: Columns = {
            **{in_quarter(quarter, Year.SHIPMENTS): each for quarter, each in enumerate(made, 1)},
            **{price_after(shipment): each for shipment, each in enumerate(prices.T, 1)},
            **dict(zip(OfBlue, (close, dividends, close - start + dividends), strict=True)),
            Year.SHIPMENTS: games["shipments"],
            OfGame.STALLED: games["stalled"],
        }
        return Block(seeds, {name: column.astype(float) for name, column in columns.items()})


@entry_point
def _ship_alike(games: Any, first_seed: int, shipped: Any, builds: int, fixed_shipments: int, prices: Any) -> None:
    for number in range(len(games)):
        game, spare = games[number], games[number].spare[GIZMOS]
        seed_streams(game.streams, first_seed + number)
        for quarter in range(1, game.rules.quarters + 1):
            seed_bag(game)
            while not game.stalled:
                game.pile_size = total(shipped)
                if total(spare) < game.pile_size:
                    game.stalled = True
                    break
                for colour in range(N_COLOURS):
                    game.pile[colour] = take_spare(game, GIZMOS, colour, shipped[colour])
                lower(game, game.potentials, BLUE, min(builds, game.pile[BLUE]) * game.rules.build_drop)
                for _ in range(game.pile_size - total(game.pile)):
                    most_left = 0
                    for colour in range(N_COLOURS):
                        most_left = colour if spare[colour] > spare[most_left] else most_left
                    game.pile[most_left] += take_spare(game, GIZMOS, most_left, 1)
                ship(game)
                for later in range(game.shipments - 1, prices.shape[1]):
                    prices[number, later] = game.prices[BLUE]
                made = game.shipments - game.shipments_by[quarter - 1]
                if game.drawn[QUARTER_CUBE] if game.rules.quarter_cubes else made == fixed_shipments:
                    break
            game.shipments_by[quarter] = game.shipments
