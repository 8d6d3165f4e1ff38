"""Distributions and answers as the objects of pandas and SciPy."""

from fractions import Fraction
from typing import Any

import pandas as pd

from designlab.model import Answer, Estimate
from designlab.odds import Distribution


def answer_frame(answer: Answer, exact: bool) -> pd.DataFrame:
    """See `Answer.to_frame`."""
    columns: dict[str, list[Any]] = {}
    for name in answer.columns:
        cells = [row.get(name) for row in answer.rows]
        as_float = Estimate if exact else (Estimate, Fraction)
        columns[name] = [float(cell) if isinstance(cell, as_float) else cell for cell in cells]
        if any(isinstance(cell, Estimate) for cell in cells):
            columns |= {f"{name} (95% {end})": [getattr(cell, end, None) for cell in cells] for end in ("low", "high")}
    return pd.DataFrame(columns)


def distribution_frame(odds: Distribution, exact: bool) -> pd.DataFrame:
    """See `Distribution.to_frame`."""
    number = Fraction if exact else float
    rows = [(x, *map(number, (chance, odds.at_least(x), odds.at_most(x)))) for x, chance in odds.items()]
    return pd.DataFrame(rows, columns=["outcome", "chance", "at_least", "at_most"])


def distribution_scipy(odds: Distribution) -> Any:
    """See `Distribution.to_scipy`."""
    from scipy import stats

    return stats.rv_discrete(values=(odds.outcomes, [float(chance) for _, chance in odds.items()]))
