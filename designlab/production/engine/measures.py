"""What is measured of a game, beside what every game has."""

from enum import StrEnum
from typing import Any

import numpy as np

from designlab.play.tally import OfGame, score_of, win_of
from designlab.play.trials import Columns
from designlab.production.components import COLOURS
from designlab.production.engine.state import KEPT_STANDINGS
from designlab.production.rules import Rules


class Year(StrEnum):
    """What is measured of a whole game."""

    SHIPMENTS = "shipments"
    DELIVERIES = "deliveries"
    LEFT_ON_DOCKS = "left on docks"
    JAMMED = "jammed"
    LOWEST_SLIDER = "lowest slider"
    HIGHEST_SLIDER = "highest slider"
    AVERAGE_PRICE = "average price"


class Component(StrEnum):
    """Pieces of which the box holds only so many."""

    GIZMOS = "gizmos"
    MATERIALS = "materials"
    SHARES = "shares"
    TIMERS = "timers"

    @property
    def rule(self) -> str:
        """The rule that says how many of each kind the box holds."""
        return {"materials": "cubes_per_material", "timers": "timers"}.get(self, f"{self}_per_colour")

    @property
    def used(self) -> str:
        """The measure of the most of one kind that were in play at once."""
        return f"{self} used"

    @property
    def ran_out(self) -> str:
        """The measure of whether the supply of any one kind was ever empty."""
        return f"{self} ran out"


def in_quarter(quarter: int, what: str) -> str:
    """The measure of a finished quarter's turns or shipments, or of a colour's price at its close. 0 is the start."""
    return f"Q{quarter} {what}"


def closing(colour: str) -> str:
    """The measure of a colour's last price."""
    return f"closing {colour}"


def opener_wins(place: int) -> str:
    """The measure of the win that went to this place, from 0, in the first quarter's order of play."""
    return f"opener {place} wins"


def win_shares(rules: Rules, games: Any) -> Any:
    """Each seat's share of the win in an array of finished games, by [game, seat]."""
    scores = games["scores"][:, : rules.players]
    winners = scores == scores.max(axis=1, keepdims=True)
    return winners / winners.sum(axis=1, keepdims=True)


def common_measures(rules: Rules, games: Any) -> Columns:
    """What is measured of any game, as in `design_measures`, for an array of finished games."""
    wins, ranked = win_shares(rules, games), np.sort(games["scores"][:, : rules.players])
    halfway = games["in_front"][np.arange(len(games)), np.minimum(games["standings"] // 2, KEPT_STANDINGS - 1)]
    columns: Columns = {
        OfGame.TIE: ranked[:, -1] == ranked[:, -2],
        OfGame.TURNS: games["turns"],
        OfGame.STALLED: games["stalled"],
        OfGame.MARGIN: ranked[:, -1] - ranked[:, -2],
        OfGame.LEAD_CHANGES: games["lead_changes"],
        OfGame.COMEBACK: halfway & (wins > 0) @ (1 << np.arange(rules.players)) == 0,
    }
    for seat in range(rules.players):
        columns[win_of(seat)], columns[score_of(seat)] = wins[:, seat], games["scores"][:, seat]
    return columns


def own_measures(rules: Rules, games: Any) -> Columns:
    """Production's own measures of an array of finished games. A quarter that was not finished has NaN."""
    columns: Columns = {}
    for colour, start, close in zip(COLOURS, rules.opening_prices, games["prices"].T, strict=True):
        columns |= {in_quarter(0, colour): np.full(len(games), start), closing(colour): close}
    for quarter in range(1, rules.quarters + 1):
        totals = {OfGame.TURNS: games["turns_by"], Year.SHIPMENTS: games["shipments_by"]}
        results = dict(zip(COLOURS, games["prices_by"][:, quarter].T, strict=True))
        results |= {name: so_far[:, quarter] - so_far[:, quarter - 1] for name, so_far in totals.items()}
        is_done = games["quarters_done"] >= quarter
        columns |= {in_quarter(quarter, name): np.where(is_done, each, np.nan) for name, each in results.items()}
    columns |= {name: games[name.replace(" ", "_")] for name in Year if name.replace(" ", "_") in games.dtype.names}
    columns |= {Year.LEFT_ON_DOCKS: games["docks"].sum(axis=1), Year.AVERAGE_PRICE: games["prices"].mean(axis=1)}
    for pieces, fewest in zip(Component, games["fewest_spare"].T, strict=True):
        columns[pieces.used], columns[pieces.ran_out] = getattr(rules, pieces.rule) - fewest, fewest == 0
    by_place = np.take_along_axis(win_shares(rules, games), games["first_order"][:, : rules.players], axis=1)
    return columns | {opener_wins(place): wins for place, wins in enumerate(by_place.T)}
