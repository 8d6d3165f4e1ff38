"""The same question under two versions of the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isclose
from typing import Any

from designlab.errors import expect
from designlab.model import Answer, Chart, Estimate, Question, Rules, progress
from designlab.model.answer import Row, difference
from designlab.settings import Difference
from designlab.whatif.grid import least_certain
from designlab.words import Number, listing, points, signed

Version = tuple[Rules, Mapping[str, Any]]
"""Rules, and the settings to ask with."""


@dataclass(frozen=True)
class Move:
    """One metric, before and after."""

    name: str
    before: Number
    after: Number
    is_chance: bool

    @property
    def change(self) -> Number:
        return difference(self.after, self.before)

    @property
    def verdict(self) -> str:
        change = self.change
        if not change or (isinstance(change, float) and isclose(self.before, self.after, abs_tol=1e-12)):
            return "unchanged"
        if isinstance(change, Estimate):
            return "beyond noise" if change.side() else "within noise"
        return "moved"

    @property
    def is_real(self) -> bool:
        return self.verdict in ("moved", "beyond noise")

    @property
    def change_text(self) -> str:
        return points(self.change) if self.is_chance else signed(self.change)


@dataclass(frozen=True)
class Comparison:
    changes: list[Difference]
    before: Answer
    after: Answer

    @classmethod
    def of(cls, question: Question, baseline: Version, variant: Version) -> "Comparison":
        before, after = progress.each(lambda it: question(it[0], **it[1]), (baseline, variant), "Comparing")
        (old_rules, old), (new_rules, new) = question.settle(*baseline), question.settle(*variant)
        return cls(new_rules.differences(old_rules) + new.differences(old), before, after)

    @property
    def moves(self) -> dict[str, Move]:
        return {
            name: Move(name, self.before.metrics[name], value, self.after.is_chance(name))
            for name, value in self.after.metrics.items()
            if name in self.before.metrics
        }

    @property
    def sentence(self) -> str:
        if not self.changes:
            return "These rules are the same as the baseline."
        cause = _cause(self.changes)
        if not self.moves:
            both = f"Before: {self.before.headline} After: {self.after.headline}"
            return f"{cause} leaves no figure in common to compare. {both}"
        real = [move for move in self.moves.values() if move.is_real]
        if not real:
            noisy = any(move.verdict == "within noise" for move in self.moves.values())
            return f"{cause} moves none of the figures{' beyond noise' if noisy else ''}."
        move, text = real[0], self.after.text
        beyond = ", beyond noise" if move.verdict == "beyond noise" else ""
        return (
            f"{cause} takes “{move.name}” from {text(move.name, move.before)} to "
            f"{text(move.name, move.after)} ({move.change_text}{beyond})."
        )


def _cause(changes: list[Difference]) -> str:
    """The changes as the subject of a sentence: "Changing Bombs from 4 to 5 and dropping Recycler"."""
    verbs = {"added": "adding", "removed": "dropping"}
    changed = ["{} from {} to {}".format(*change) for change in changes if change.kind not in verbs]
    others = [f"{verbs[change.kind]} {change.row}" for change in changes if change.kind in verbs]
    words = listing([f"changing {listing(changed)}", *others] if changed else others)
    return words[0].upper() + words[1:] if len(changes) <= 3 else f"Changing {len(changes)} rules"


def compare(question: Question, baseline: Rules, variant: Rules, settings: Mapping[str, Any] | None = None) -> Answer:
    """The rules that differ and the metrics that moved. The answer's metrics are the changes."""
    expect("The question", question, Question, 'a Question, such as QUESTIONS["sprint"]')
    comparison = Comparison.of(question, (baseline, settings or {}), (variant, settings or {}))
    moves, before, after = comparison.moves.values(), comparison.before, comparison.after
    metrics: list[Row] = [
        {"What": m.name, "Baseline": m.before, "Variant": m.after, "Change": m.change, "Verdict": m.verdict}
        for m in moves
    ]
    rules: list[Row] = [
        {"What": rule, "Baseline": old, "Variant": new, "Change": None, "Verdict": "rule changed"}
        for rule, old, new in comparison.changes
    ]
    lead = max(moves, key=lambda move: move.is_real, default=None)
    alike = [row for row, move in zip(metrics, moves, strict=True) if lead and move.is_chance == lead.is_chance]
    return Answer(
        comparison.sentence,
        {f"{move.name}, change": move.change for move in moves},
        rules + metrics,
        Chart("bars", "What", ("Baseline", "Variant"), rows=alike) if alike else replace(after.chart, rows=after.drawn),
        least_certain([after, before]),
        chances=[name for move in moves if move.is_chance for name in (move.name, f"{move.name}, change")],
        assumptions=_of_both(before.assumptions, after.assumptions),
        strategies=_of_both(before.strategies, after.strategies),
        notice=" ".join(dict.fromkeys([after.notice, before.notice])).strip(),
    )


def _of_both(before: Sequence[str], after: Sequence[str]) -> tuple[str, ...]:
    return (*after, *(f"In the baseline, {text}" for text in before if text not in after))
