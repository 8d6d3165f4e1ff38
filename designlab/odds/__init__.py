"""Exact odds for dice, decks and bags. Plain numbers go in, and a `Distribution` comes out.

This package needs only the standard library. The dice language behind `of` is in `formulas/`, loaded on first use.
"""

from os import PathLike
from typing import Any

from designlab.odds.bombs import bomb
from designlab.odds.dice import roll
from designlab.odds.distribution import Distribution
from designlab.odds.draws import draw, nth_special
from designlab.odds.market_demand import demand
from designlab.odds.quarters import shipments
from designlab.odds.sprints import sprint

__all__ = ["Distribution", "bomb", "demand", "draw", "nth_special", "of", "roll", "shipments", "sprint"]


def of(formula: str, *, dice: str = "", bag: str | PathLike[str] = "", drawn: int = 1) -> Any:
    """The `Distribution` of a formula. A test gives 1 or 0; results with names give a dict of their chances.

    Dice may stand wherever a number or a pool can, and each mention is a roll of its own. The formula may also look
    at one roll of `dice`, or at a `hand` of so many `drawn` from a `bag`, which is typed or names a deck sheet.

    >>> of("d8 > d6").chance(1), of("gem", bag="gem: 3, snake: 1", drawn=2).mean()
    (Fraction(9, 16), Fraction(3, 2))
    """
    from designlab.odds.formulas.evaluation import odds_of_formula

    return odds_of_formula(formula, dice, bag, drawn)
