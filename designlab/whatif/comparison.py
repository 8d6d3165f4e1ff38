"""The same question under two versions of the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Question, Rules
from designlab.model.answer import Row
from designlab.model.estimate import difference
from designlab.settings import Difference
from designlab.versions import version_name
from designlab.whatif.scorecard import FIGURE, LEADS, MOST_SAID, is_open, scorecard
from designlab.whatif.survey import SAME, Survey, Version, felt
from designlab.words import Number, listing, points, signed

MOST_VERSIONS = 12


@dataclass(frozen=True)
class Move:
    """How one metric moved from the baseline to the variant."""

    name: str
    before: Number
    after: Number
    is_chance: bool
    felt: float
    """The least change that anyone could feel."""

    @property
    def change(self) -> Number:
        return difference(self.after, self.before)

    @property
    def verdict(self) -> Literal["unchanged", "moved", "within noise", "beyond noise", "too small to feel"]:
        """Whether it moved. The last three are for a simulated figure."""
        change = self.change
        if not change or (isinstance(change, float) and abs(change) <= SAME):
            return "unchanged"
        if isinstance(change, Estimate):
            is_small = max(map(abs, change.bounds)) <= 1.5 * self.felt
            return "beyond noise" if change.side() else "too small to feel" if is_small else "within noise"
        return "moved"

    @property
    def is_real(self) -> bool:
        return self.verdict in ("moved", "beyond noise")

    @property
    def change_text(self) -> str:
        return points(self.change) if self.is_chance else signed(self.change)


@dataclass(frozen=True)
class Comparison:
    """One question's answers under a baseline and under a variant, and how those two differ."""

    changes: list[Difference]
    before: Answer
    after: Answer

    @classmethod
    def of(cls, question: Question, baseline: Version, variant: Version) -> "Comparison":
        """Both sides get the same number of games, and more of them for as long as it is too early to say."""
        survey = Survey(question)
        (old_rules, old), (new_rules, new) = question.settle(*baseline), question.settle(*variant)
        changes = new_rules.differences(old_rules) + new.differences(old)
        answers = survey.ask_each([baseline, variant], lambda pair: [cls(changes, *pair).undecided] * 2)
        return cls(changes, *answers)

    @property
    def undecided(self) -> bool:
        """Whether no figure has surely moved, and one of the main ones may yet have moved enough to feel."""
        moves = list(self.moves.values())
        is_noise = any(move.verdict == "within noise" for move in moves[:MOST_SAID])
        return is_noise and not any(move.is_real for move in moves)

    @property
    def moves(self) -> dict[str, Move]:
        """By the name of each metric that both answers have."""
        return {
            name: Move(name, self.before.metrics[name], value, self.after.is_chance(name), felt(self.before, name))
            for name, value in self.after.metrics.items()
            if name in self.before.metrics
        }

    @property
    def sentence(self) -> str:
        """What changed, and the first figure that surely moved."""
        if not self.changes:
            return "These rules are the same as the baseline."
        cause = _cause(self.changes)
        if not self.moves:
            both = f"Before: {self.before.headline} After: {self.after.headline}"
            return f"{cause} leaves no figure in common to compare. {both}"
        real = [move for move in self.moves.values() if move.is_real]
        if not real:
            if self.undecided:
                return f"Too early to say. {cause} moves none of the figures beyond noise."
            return f"{cause} moves none of the figures{' enough to feel' * bool(self.after.method.games)}."
        move, text = real[0], self.after.text
        beyond = ", beyond noise" if move.verdict == "beyond noise" else ""
        return (
            f"{cause} takes “{self.after.label(move.name)}” from {text(move.name, move.before)} to "
            f"{text(move.name, move.after)} ({move.change_text}{beyond})."
        )


def _cause(changes: list[Difference]) -> str:
    """The changes as the subject of a sentence: "Changing Bombs from 4 to 5 and dropping Recycler"."""
    verbs = {"added": "adding", "removed": "dropping"}
    changed = ["{} from {} to {}".format(*change) for change in changes if change.kind not in verbs]
    others = [f"{verbs[change.kind]} {change.row}" for change in changes if change.kind in verbs]
    words = listing([f"changing {listing(changed)}", *others] if changed else others)
    return words[0].upper() + words[1:] if len(changes) <= 3 else f"Changing {len(changes)} rules"


def compare(
    question: Question, *versions: Rules, settings: Mapping[str, Any] | None = None, names: Sequence[str] | None = None
) -> Answer:
    """One question under two or more versions of the rules.

    For a baseline and a variant it gives the rules that differ and the metrics that moved, and its own metrics are
    the changes. For more versions, or a question with `aims` beyond its goals, it
    gives a scorecard that says which leads on what.
    A version goes by its saved name, unless `names` are given.
    """
    survey = Survey(question)
    if not 2 <= len(versions) <= MOST_VERSIONS or (names and len(names) != len(versions)):
        raise InputError(
            f"Compare takes from 2 to {MOST_VERSIONS} versions of the rules, and any names for all of them."
        )
    for version in versions:
        question.rules_type.require(version)
    asked = [Version(version, settings or {}) for version in versions]
    if len(versions) == 2:
        comparison = Comparison.of(question, *asked)
        if all(aim.goal is not None for aim in comparison.after.aims.values()):
            return _before_and_after(survey, comparison, names)
    headings = _distinct(names or [version_name(version) for version in versions])

    def by_name(answers: Sequence[Answer]) -> dict[str, Answer]:
        return dict(zip(headings, answers, strict=True))

    card = scorecard(survey, by_name(survey.ask_each(asked, lambda each: [is_open(by_name(each))] * len(each))))
    changes = [f"{name}: {_changes(version, versions[0])}" for name, version in zip(headings, versions, strict=True)]
    return replace(card, strategies=(*changes[1:], *card.strategies))


def _changes(version: Rules, first: Rules) -> str:
    changes = version.differences(first)
    said = [f"{rule} {new} (not {old})" if old != "none" else f"{rule}: {new}" for rule, old, new in changes]
    return "; ".join(said) or "the same"


def _before_and_after(survey: Survey, comparison: Comparison, names: Sequence[str] | None) -> Answer:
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
    return survey.answer(
        {"the variant": after, "the baseline": before},
        comparison.sentence,
        {f"{move.name}, change": move.change for move in moves},
        rules + metrics,
        Chart("bars", "What", ("Baseline", "Variant"), rows=alike) if alike else replace(after.chart, rows=after.drawn),
        chances=[name for move in moves if move.is_chance for name in (move.name, f"{move.name}, change")],
        strategies=(f"Baseline: {names[0]}", f"Variant: {names[1]}") if names else (),
        undecided=comparison.undecided,
    ).unless_stalled("the variant" if after.method.stalled >= before.method.stalled else "the baseline")


def _distinct(names: Sequence[str]) -> list[str]:
    """The names as the headings of columns: any that is taken already gets its number."""
    headings: list[str] = []
    for number, name in enumerate(names, 1):
        headings.append(f"{name} ({number})" if name in (*headings, FIGURE, LEADS) else name)
    return headings
