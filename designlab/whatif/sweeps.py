"""A metric against one setting (a line) or two (a heat map)."""

from collections.abc import Mapping
from typing import Any

from designlab.errors import InputError
from designlab.model import Answer, Chart, Question, Rules
from designlab.whatif.grid import Ranges, Scan


def sweep(
    question: Question, rules: Rules, over: Ranges, metric: str | None = None, settings: Mapping[str, Any] | None = None
) -> Answer:
    """How `metric` (by default, the question's first) depends on one or two rules or parameters."""
    if not isinstance(over, str) and len(over) > 2:
        raise InputError(f"A sweep varies one setting or two, not {len(over)}.")
    grid = Scan(question, rules, over, [metric] if metric else [], settings or {})
    sample = grid.answers[0]
    if not sample.metrics:
        raise InputError(f"{question.name!r} has no metric to sweep.")
    name = metric or next(iter(sample.metrics))
    column = f"{name} (result)" if name in (field.label for field in grid.fields) else name
    points = [point for point in grid.points if name in point.metrics]
    values = [float(point.metrics[name]) for point in points]
    lowest, highest = (points[values.index(pick(values))] for pick in (min, max))
    low, high = lowest.metrics[name], highest.metrics[name]
    headline = (
        f"“{name}” runs from {sample.text(name, low)} ({grid.describe(lowest)}) "
        f"to {sample.text(name, high)} ({grid.describe(highest)})."
        if low != high
        else f"“{name}” is {sample.text(name, low)} at every setting tried."
    )
    across, *down = grid.fields
    if down:
        chart = Chart("heat", across.label, down[0].label, series=column)
    else:
        chart = Chart("lines" if across.is_number else "bars", across.label, column)
    return grid.answer(
        grid.answers,
        headline,
        {"Lowest": low, "Highest": high},
        rows=[{**grid.cells(point), column: point.metrics[name]} for point in points],
        chart=chart,
        chances=(column, "Lowest", "Highest") if sample.is_chance(name) else (),
        settings=[point.settings for point in points],
    )
