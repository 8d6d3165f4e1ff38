"""Comparisons that a game's designer has asked for. Each is a row of data, and becomes a question of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import create_model

from designlab.model import Answer, Chart, Question, Rules, Setting
from designlab.model.answer import STALLING, Aim, Row
from designlab.model.estimate import difference, interval, verdict
from designlab.whatif.survey import FELT_SHARE, Settings, Survey, Version, felt, standing, standings
from designlab.words import listing, rough_percent

IN_FORCE = "Your rules"
"""The name of the rules that are asked about, if they are none of the versions."""


@dataclass(frozen=True)
class ReadyMade:
    """Some named versions, to be judged beside the rules in force by one metric of a question.

    The rules in force are kept unless a version beats them by enough to feel, and then the first such that is not
    beaten itself is chosen. A version whose games stall is shown, but not chosen.
    """

    name: str
    title: str
    of: Question
    versions: Mapping[str, Settings]
    metric: str
    aim: Aim
    """Which way the metric is better, and what the best version then has, such as "the most reward for skill"."""
    says: str = ""
    """The words that lead up to the metric's figures in the headline, where its bare name would not be clear."""
    also: Sequence[str] = ()
    """More metrics for the table."""
    main: Sequence[str] = ("bot",)
    menu: str = ""
    """A setting that the versions differ in, if the designer is to pick its value and see only those versions."""
    within: str = ""
    """A setting that the metric should not pass. The first version within it is then chosen, and its price is said."""
    shown_only: Sequence[str] = ()
    """Versions that are in the table, but are never chosen for being within it."""
    favours_first: bool = True
    """If not, the version that looks best is chosen, as soon as no other can be much better. That takes fewer games."""

    def question(self) -> Question:
        fixed, params = {name for each in self.versions.values() for name in each}, self.of.params_type
        if self.menu:
            values = {each[self.menu]: each[self.menu] for each in self.versions.values()}
            menu: Any = {
                self.menu: (Annotated[str, Setting(self.menu.capitalize(), choices=values)], next(iter(values)))
            }
            params = create_model("Parameters", __base__=params, **menu)
        uses = tuple(name for name in self.of.uses if name not in fixed)
        ask: Callable[..., Answer] = self._answer
        return replace(
            self.of,
            **{"name": self.name, "title": self.title, "function": ask, "params_type": params, "uses": uses},  # type: ignore[arg-type]
            main=tuple(self.main),
            presets={},
            doubts=(),
        )

    def _answer(self, rules: Rules, **params: Any) -> Answer:
        changes = {name: own for name, own in self.versions.items() if own.get(self.menu) == params.get(self.menu)}
        in_force = (name for name, own in changes.items() if all(dict(rules).get(n, v) == v for n, v in own.items()))
        if (usual := next(in_force, IN_FORCE)) == IN_FORCE:
            changes = {IN_FORCE: {}, **changes}
        survey = Survey(self.of)
        asked = survey.ask_each([Version(rules, {**params, **own}) for own in changes.values()], lambda _: ())
        answers: dict[str, Answer] = dict(zip(changes, asked, strict=True))
        first = answers[usual]
        in_turn = {usual: first} | answers
        sound = {name: each for name, each in in_turn.items() if each.method.stalled < STALLING} or in_turn
        values = {name: each.metrics[self.metric] for name, each in answers.items()}
        if self.within:
            decision, other = self._first_within({usual: first} | sound, usual, params[self.within])
            headline = f"“{other}” in place of “{usual.lower()}” changes {self._changes(first, answers[other])}."
        else:
            decision, remark = self._decision(sound, usual)
            shown = {name: f"{first.text(self.metric, value)} with “{name.lower()}”" for name, value in values.items()}
            least, most = (shown[pick(values, key=values.__getitem__)] for pick in (min, max))
            figures = listing(shown.values()) if len(shown) <= 3 else f"from {least} to {most}"
            headline = f"{self.says or f'“{self.metric}” is'} {figures}. {remark}".strip()
        also = [metric for metric in self.also if any(metric in each.metrics for each in answers.values())]
        rows: list[Row] = [
            {"Version": name, **{metric: each.metrics.get(metric) for metric in (self.metric, *also)}}
            for name, each in answers.items()
        ]
        chances = [name for name in (self.metric, *self.also) if first.is_chance(name)]
        answer = survey.answer(
            list(answers.values()),
            headline,
            values,
            rows,
            Chart("bars", "Version", self.metric),
            chances=(*chances, *(values if self.metric in chances else ())),
            settings=[{name: value for name, value in own.items() if name != self.menu} for own in changes.values()],
        )
        of_the_rules = rules.assumptions()  # the question adds those
        own_assumptions = tuple(text for text in answer.assumptions if text not in of_the_rules)
        method = replace(answer.method, stalled=first.method.stalled)
        return replace(answer, assumptions=own_assumptions, method=method).deciding(decision)

    def _decision(self, answers: Mapping[str, Answer], usual: str) -> tuple[str, str]:
        """The decision, which is empty while in doubt, and a remark if a version that looks better is passed over."""
        values = {name: each.metrics[self.metric] for name, each in answers.items()}
        chosen = best = (min if self.aim.way == "less" else max)(values, key=values.__getitem__)
        if self.favours_first:
            found = standings(answers, self.metric, self.aim)
            chosen = next(name for name in found if found[name] != "worse")
            is_sure = bool(found[chosen])
        else:
            least = felt(answers[best], self.metric)
            is_sure = all(standing(values[best], other, self.aim, least) for other in values.values())
        if not is_sure:
            return "", ""
        decision = f"For {self.aim.best_has}, {'keep' if chosen == usual else 'choose'} “{chosen.lower()}”"
        return decision, "" if chosen == best else f"The edge of “{best.lower()}” is too small to count on."

    def _first_within(self, answers: Mapping[str, Answer], usual: str, limit: int) -> tuple[str, str]:
        """The decision, and the version to set beside the usual one: the one chosen, or else the nearest."""
        left_out = set(self.shown_only) - {usual}
        values = {name: each.metrics[self.metric] for name, each in answers.items() if name not in left_out}
        fits = {name: verdict(value, limit, FELT_SHARE * limit) for name, value in values.items()}
        chosen = next((name for name in fits if fits[name] != "over"), None)
        nearest = min(values.keys() - {usual} or values, key=values.__getitem__)
        if not chosen:
            return f"None of these is within {limit} {self.within} at every table", nearest
        decision = f"For {limit} {self.within}, {'keep' if chosen == usual else 'choose'} “{chosen.lower()}”"
        return fits[chosen] and decision, nearest if chosen == usual else chosen

    def _changes(self, before: Answer, after: Answer) -> str:
        """What is gained and lost, in words: the first few figures that change beyond noise, and by enough to feel."""
        said: dict[str, list[str]] = {}
        for name in [name for name in self.also if name in before.metrics] or [self.metric]:
            old, new = before.metrics[name], after.metrics[name]
            low, high = interval(difference(new, old))
            show = rough_percent if before.is_chance(name) else lambda value: f"{value:.{int(value < 10)}f}"
            if low * high > 0 and abs(float(new) - float(old)) > 2 * felt(before, name) and show(old) != show(new):
                figure, _, whose = name.lower().partition(", ")
                said.setdefault(figure, []).append(f"{show(old)} → {show(new)}{whose and f' for {whose}'}")
        changes = [f"{figure} {listing(moves)}" for figure, moves in said.items()]
        return "; ".join(changes[:2]) or "nothing enough to feel"
