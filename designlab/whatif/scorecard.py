"""Any number of versions side by side: which of them leads on what, and which to choose."""

from collections.abc import Mapping
from dataclasses import replace

from designlab.model import Answer, Chart
from designlab.model.answer import Aim, Row
from designlab.whatif.survey import Standing, Survey, standings
from designlab.words import listing

FIGURE, LEADS = "Figure", "Leads"
FLAWS = 3
"""So many of a question's aims, from the first, are its flaws. They outweigh the rest."""
MOST_SAID = 4
"""Of a question with no aims, only so many figures count."""


def _aims(answers: Mapping[str, Answer]) -> dict[str, Aim]:
    """Which way each figure that the answers share is better. Where the question does not say, it is higher."""
    first, *_ = every = list(answers.values())
    shared = [metric for metric in first.metrics if all(metric in answer.metrics for answer in every)]
    counted = [] if first.aims else shared[:MOST_SAID]
    return {name: first.aims.get(name, Aim("more", f"the highest “{name}”" * (name in counted))) for name in shared}


def is_open(answers: Mapping[str, Answer]) -> bool:
    """Whether it is too early to choose. Once one version surely leads on the flaws, no other figure is waited for."""
    found = [standings(answers, name, aim) for name, aim in _aims(answers).items() if aim.best_has]
    unbeaten = [version for version in answers if all(each[version] != "worse" for each in found[:FLAWS])]
    is_clear = len(unbeaten) == 1 and any(answer.aims for answer in answers.values())
    return any("" in each.values() for each in (found[:FLAWS] if is_clear else found))


def _leads(found: Mapping[str, Standing]) -> str:
    leaders = [name for name, standing in found.items() if standing != "worse"]
    if "" in found.values():
        return "too close to call" if len(leaders) == len(found) else listing(leaders, "or")
    return "all alike" if len(leaders) == len(found) else listing(leaders)


def _verdict(answers: Mapping[str, Answer], found: Mapping[str, Mapping[str, Standing]]) -> tuple[str, str]:
    """The decision and its reason. The choice is beaten on the fewest figures; of equals, on the later ones."""
    aims, has_aims = _aims(answers), bool(next(iter(answers.values())).aims)
    counted = [name for name, aim in aims.items() if aim.best_has and "worse" in found[name].values()]
    if not counted:
        return "No version differs enough to feel", "Keep whichever is simplest."

    def losses(version: str) -> tuple[int, list[bool]]:
        lost = [found[name][version] == "worse" for name, aim in aims.items() if aim.best_has]
        return sum(lost[:FLAWS]), lost

    chosen = min(answers, key=losses)
    won, lost = ([name for name in counted if (found[name][chosen] == "worse") == worse] for worse in (False, True))
    reason = f"It has {listing(aims[name].best_has for name in won[:3])}"
    if lost:
        others = [f"“{version}”" for version in answers if found[lost[0]][version] != "worse"]
        reason += f", but {listing(others)} {'have' if others[1:] else 'has'} {aims[lost[0]].best_has}"
    return f"Choose “{chosen}”" if has_aims else f"“{chosen}” leads", f"{reason}."


def scorecard(survey: Survey, answers: Mapping[str, Answer]) -> Answer:
    """A row for each metric that these answers share, with a column for each version, by its name.

    The scorecard's own metrics are the first figure of each version.
    """
    first, aims = next(iter(answers.values())), _aims(answers)
    found = {metric: standings(answers, metric, aim) for metric, aim in aims.items()}
    rows: list[Row] = [
        {FIGURE: metric, **{name: each.metrics[metric] for name, each in answers.items()}, LEADS: _leads(found[metric])}
        for metric in aims
    ]
    decision, reason = _verdict(answers, found)
    chances = [metric for metric in aims if first.is_chance(metric)]
    drawn = [row for row in rows if row[FIGURE] in chances and aims[str(row[FIGURE])].best_has] or rows
    answer = survey.answer(
        answers,
        f"So far: {decision[0].lower()}{decision[1:]}." if is_open(answers) else reason,
        {f"{metric}, {name}": each.metrics[metric] for metric in list(aims)[:1] for name, each in answers.items()},
        rows,
        Chart("bars", FIGURE, tuple(answers), rows=drawn) if drawn else replace(first.chart, rows=first.drawn),
        chances=(*chances, *(f"{metric}, {name}" for metric in chances for name in answers)),
    ).deciding("" if is_open(answers) else decision)
    return answer.unless_stalled(f"“{max(answers, key=lambda name: answers[name].method.stalled)}”")
