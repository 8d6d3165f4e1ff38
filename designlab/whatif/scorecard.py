"""Any number of versions side by side, and which of them leads on what."""

from collections.abc import Mapping
from dataclasses import replace

from designlab.model import Answer, Chart
from designlab.model.answer import Aim, Row
from designlab.model.estimate import difference, side
from designlab.whatif.grid import SAME, least_certain
from designlab.words import Number, listing

FIGURE, LEADS, NOISE = "Figure", "Leads", "Within noise of the best"
MOST_SAID = 4
"""The headline names the leaders on no more figures than this."""


def scorecard(answers: Mapping[str, Answer]) -> Answer:
    """A row for each metric that these answers share, with a column for each version, by its name.

    A version leads on a figure once it is surely better than every other; where the question has no `aims`, higher.
    The scorecard's own metrics are the first figure of each version.
    """
    first, *_ = every = list(answers.values())
    shared = [metric for metric in first.metrics if all(metric in answer.metrics for answer in every)]
    rows: list[Row] = []
    led: dict[str, list[str]] = {}
    for metric in shared:
        aim = first.aims.get(metric, Aim("more", f"the highest “{metric}”"))
        values = {name: answer.metrics[metric] for name, answer in answers.items()}
        best, *alike = _contenders(values, aim)
        is_noise = any(not _is_level(values[best], values[name]) for name in alike)
        leads = "too early to say" if is_noise else "level" if alike else best
        rows.append({FIGURE: metric, **values, LEADS: leads} | ({NOISE: listing([best, *alike])} if is_noise else {}))
        if aim.best_has and not alike:
            led.setdefault(best, []).append(aim.best_has)

    is_open = any(NOISE in row for row in rows)
    if led:
        said = "; ".join(f"“{name}” has {listing(best_has[:MOST_SAID])}" for name, best_has in led.items())
        headline = f"{said}.{' On the rest it is too early to say.' if is_open else ''}"
    else:
        headline = "Too early to say: no version leads beyond noise." if is_open else "No version leads on any figure."
    chances = [metric for metric in shared if first.is_chance(metric)]
    drawn = [row for row in rows if row[FIGURE] in chances] or rows
    answer = Answer(
        headline,
        {f"{metric}, {name}": each.metrics[metric] for metric in shared[:1] for name, each in answers.items()},
        rows,
        Chart("bars", FIGURE, tuple(answers), rows=drawn) if drawn else replace(first.chart, rows=first.drawn),
        least_certain(every),
        chances=(*chances, *(f"{metric}, {name}" for metric in chances for name in answers)),
        assumptions=_assumptions(answers),
        strategies=tuple(dict.fromkeys(text for answer in every for text in answer.strategies)),
        notice=" ".join(dict.fromkeys(answer.notice for answer in every)).strip(),
        undecided=is_open and not led,
    )
    return answer.unless_stalled(f"“{max(answers, key=lambda name: answers[name].method.stalled)}”")


def _assumptions(answers: Mapping[str, Answer]) -> tuple[str, ...]:
    """Each assumption once, followed by the names of its versions unless it holds for them all."""
    holders: dict[str, list[str]] = {}
    for name, answer in answers.items():
        for text in dict.fromkeys(answer.assumptions):
            holders.setdefault(text, []).append(f"“{name}”")
    return tuple(text if len(own) == len(answers) else f"{text}, in {listing(own)}" for text, own in holders.items())


def _contenders(values: Mapping[str, Number], aim: Aim) -> list[str]:
    """The versions that no other is surely better than, the best so far first. A sure leader is the only one."""
    sign = 1 if aim.way == "more" else -1

    def beats(one: Number, other: Number) -> bool:
        return not _is_level(one, other) and side(difference(one, other), 0) == sign

    ranked = sorted(values, key=lambda name: -sign * values[name])
    return [name for name in ranked if not any(beats(other, values[name]) for other in values.values())]


def _is_level(one: Number, other: Number) -> bool:
    return abs(float(one - other)) <= SAME
