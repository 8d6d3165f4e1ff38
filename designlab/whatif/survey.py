"""The one what-if mechanism: make some versions of a game, ask one question of each, and pick.

Compare, the scorecard, sweep, goal seek, Find a fix and the ready-made comparisons differ only in the versions that
they make and in how they pick.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from designlab.errors import InputError, expect, unknown
from designlab.model import Answer, Chart, Estimate, Method, Question, Rules, progress
from designlab.model.answer import STALL_FIRST, Aim, Row
from designlab.model.estimate import FELT, bounds, difference
from designlab.words import Number, listing

SAME = 1e-12
"""Figures that differ by less than this, which is rounding, are the same."""
FELT_SHARE = 0.05
"""The least difference that anyone could feel in a figure that is not a chance, as a share of it."""

Settings = Mapping[str, Any]
Standing = Literal["worse", "alike", ""]


class Version(NamedTuple):
    """Rules, and the settings to ask with. Those may change the rules further."""

    rules: Rules
    settings: Settings


class Survey:
    """Asks one question of many versions. If it `skips`, any that are impossible or stall are left out, and counted."""

    def __init__(self, question: Question, metrics: Sequence[str] = (), *, skips: bool = False) -> None:
        expect("The question", question, Question, 'a Question, such as QUESTIONS["sprint"]')
        self.question, self.metrics, self.skips = question.without_doubts(), metrics, skips
        self.refusals: list[str] = []

    def ask(self, version: Version, step: int = 0, *, fresh: bool = False) -> Answer | None:
        """The answer at this step of the question's schedule of games, or None for a version that is skipped.

        `fresh` games are for a version that was picked for looking good, perhaps by luck.
        """
        try:
            settings = self.question.steps(version.settings)[step]
            if fresh and self.question.simulated:
                settings["seed"] = dict(self.question.settle(*version)[1])["seed"] ^ 1
            answer = self.question(version.rules, **settings)
            if self.skips and answer.decision == STALL_FIRST:
                raise InputError(answer.headline)
            for metric in self.metrics:
                if metric not in answer.metrics:
                    raise unknown("metric", metric, answer.metrics)
        except InputError as refusal:
            if not self.skips:
                raise
            self.refusals.append(str(refusal))
            return None
        return answer

    def ask_each(
        self, versions: Sequence[Version], still_open: Callable[[list[Any]], Iterable[bool]], *, fresh: bool = False
    ) -> list[Any]:
        """The answer for each version. Those that `still_open(answers)` marks get more games, up to the budget."""
        answers: list[Answer | None] = [None] * len(versions)
        places, steps = range(len(versions)), min(len(self.question.steps(each.settings)) for each in versions)
        doing = "Confirming on fresh games" if fresh else "Comparing"
        for step in range(steps):
            with progress.part(1 - 0.5**step, 1 - 0.5 ** (step + 1)):
                asked = progress.each(lambda n: self.ask(versions[n], step, fresh=fresh), places, doing)  # noqa: B023
            for place, answer in zip(places, asked, strict=True):
                answers[place] = answer
            places = [n for n, is_open in enumerate(still_open(answers)) if is_open and answers[n]]  # type: ignore[assignment]
        return answers

    def answer(
        self,
        answers: Sequence[Answer] | Mapping[str, Answer],
        headline: str,
        metrics: Mapping[str, Number],
        rows: Sequence[Row],
        chart: Chart,
        **details: Any,
    ) -> Answer:
        """One answer from many, with their least certain method and what they rest on.

        An assumption or a strategy of only some versions says which, if the answers have names; or else it is left out.
        """
        named = answers if isinstance(answers, Mapping) else {}
        every = list(answers.values() if isinstance(answers, Mapping) else answers)

        def said(texts: Callable[[Any], Sequence[str]]) -> tuple[str, ...]:
            holders = {
                text: [name for name in named if text in texts(named[name])] for each in every for text in texts(each)
            }
            return tuple(
                text if is_common else f"{text}, in {listing(f'“{name}”' for name in names)}"
                for text, names in holders.items()
                if (is_common := all(text in texts(each) for each in every)) or names
            )

        notices = list(dict.fromkeys(each.notice for each in every))
        notice = f"For some versions: {max(notices, key=len)}" if notices[1:] else notices[0]
        if self.refusals:
            notice += f" Versions with no answer are left out ({len(self.refusals)}): {self.refusals[0]}"
        details["assumptions"] = (*said(lambda each: each.assumptions), *details.get("assumptions", ()))
        details["strategies"] = (*details.get("strategies", ()), *said(lambda each: each.strategies))
        method = Method.weakest(each.method for each in every)
        return Answer(headline, metrics, rows, chart, method, notice=notice.strip(), **details)


def felt(answer: Answer, metric: str) -> float:
    """The least difference in this metric that anyone could feel."""
    return FELT if answer.is_chance(metric) else FELT_SHARE * abs(float(answer.metrics[metric]))


def standing(value: Number, best: Number, aim: Aim, least: float) -> Standing:
    """Whether a figure is "worse" than the best, or "alike"; empty while it is too early to say.

    A simulated figure is worse once it is surely so, and by about the `least` that is felt or more. It is alike once it
    is surely not much more than that. The two overlap, so enough games always decide.
    """
    loss = difference(value, best) if aim.way == "less" else difference(best, value)
    if value is best or not isinstance(loss, Estimate):
        return "worse" if loss > SAME else "alike"
    low, high = bounds(loss)
    return "worse" if low > 0 and loss >= least else "alike" if high <= 1.5 * least + SAME else ""


def standings(answers: Mapping[str, Answer], metric: str, aim: Aim) -> dict[str, Standing]:
    """How each version stands on a metric against the best of them."""
    values = {name: answer.metrics[metric] for name, answer in answers.items()}
    best = (min if aim.way == "less" else max)(values, key=values.__getitem__)
    return {name: standing(value, values[best], aim, felt(answers[best], metric)) for name, value in values.items()}
