"""Find a fix: the smallest changes to the rules that meet some goals.

Single changes are tried first and, if none looks good enough, pairs of the promising ones. Where answers are
simulated, each field of candidates is raced (successive halving): all get a few games, and the best third go on with
twice as many. The winners owe some of their place to luck, so they are asked once more, on fresh games. Only those
figures are shown, and a change is called a fix only once they are surely inside the goals.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations
from typing import Any

from designlab.errors import InputError, unknown
from designlab.model import Answer, Chart, Estimate, Question, Rules, progress
from designlab.model.answer import Row
from designlab.model.estimate import interval
from designlab.model.question import FIRST_LOOK
from designlab.whatif.comparison import Comparison
from designlab.whatif.goals import Goals, Target
from designlab.whatif.grid import Survey
from designlab.words import listing, plural

FINALISTS = 3
"""How many changes are confirmed on fresh games. With more, one would too often pass by luck."""
EXACT_FINALISTS = 5
PROMISING = 3
"""How many ideas are tried in pairs."""

Changes = Mapping[str, Any]
Ideas = Mapping[str, Sequence[Changes]]
"""By label, the steps of each idea from the smallest up."""


@dataclass(frozen=True)
class Candidate:
    """A change of rules, made of one idea or two, with the latest answer for it."""

    steps: tuple[tuple[str, int], ...]
    """(idea, which of its steps) for each idea in it."""
    changes: Changes
    answer: Answer

    @property
    def ideas(self) -> frozenset[str]:
        return frozenset(idea for idea, _ in self.steps)

    @property
    def size(self) -> tuple[int, int]:
        """To sort by: fewer ideas first, and then smaller steps."""
        return len(self.steps), sum(step for _, step in self.steps)


def ideas_for(question: Question, rules: Rules) -> Ideas:
    """The ideas of these rules that can matter to the question: the ones to offer."""
    ideas = rules.ideas().items()
    return {
        label: steps
        for label, steps in ideas
        if steps and {name.partition(".")[0] for name in steps[0]} & set(question.uses)
    }


def find_fix(
    question: Question,
    rules: Rules,
    targets: Sequence[Target],
    ideas: Iterable[str] | Ideas | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Answer:
    """The smallest changes that meet every target, or the nearest. `answer.settings` has them, row by row.

    `ideas` are labels from `rules.ideas()` (default: all that can matter), or labels with changes of your own.
    """
    goals = Goals(targets)
    search = _Search(question, rules, goals, settings or {})
    steps = _chosen(question, search.rules, ideas)
    with progress.part(0, 0.05):
        now = search.as_it_stands()
    if goals.side(now.metrics) > 0:
        return search.report("Change nothing", f"The rules already give {goals.reached(now)}.", now, [])
    singles = [Candidate(((idea, n),), changes, now) for idea in steps for n, changes in enumerate(steps[idea])]
    with progress.part(0.05, 0.4):
        ranked = search.race(singles)
    if not ranked:
        raise InputError(f"None of these changes has an answer. {search.survey.refusals[0]}")
    if all(goals.miss(fix.answer.metrics) for fix in ranked[:FINALISTS]):
        with progress.part(0.4, 0.7):
            pairs = search.race(list(_pairs(search.promising(ranked), singles, search.rules)))
        ranked = [pair for pair in pairs[: FINALISTS + 1] if search.rank(pair) < search.rank(ranked[0])] + ranked
    with progress.part(0.7, 1):
        found = search.confirm(ranked)
    best = found[0]
    change, gives = search.describe(best), f"gives {goals.reached(best.answer, now)}"
    if (side := goals.side(best.answer.metrics)) > 0:
        fixes = [fix for fix in found if goals.side(fix.answer.metrics) > 0]
        return search.report(f"Try “{change}”", f"That {gives}.", now, fixes)
    decision = f"Nothing tried gives {goals.describe(now)}" if side else ""
    return search.report(
        decision, f"The {'nearest' if side else 'likeliest'} is “{change}”, which {gives}.", now, found
    )


def _chosen(question: Question, rules: Rules, ideas: Iterable[str] | Ideas | None) -> Ideas:
    if ideas is None:
        ideas = ideas_for(question, rules)
    if not isinstance(ideas, Mapping):
        offered, labels = rules.ideas(), [ideas] if isinstance(ideas, str) else list(ideas)
        for label in set(labels) - offered.keys():
            raise unknown("idea", label, offered)
        ideas = {label: offered[label] for label in labels}
    if not any(ideas.values()):
        raise InputError("Choose at least one idea to try.")
    return ideas


def _pairs(promising: Sequence[Candidate], singles: Sequence[Candidate], rules: Rules) -> Iterator[Candidate]:
    """Each promising change with every step of the others, since a pair often needs a smaller one."""
    seen = set()
    for first, other in permutations(promising, 2):
        for second in (fix for fix in singles if fix.ideas == other.ideas):
            steps = tuple(sorted(first.steps + second.steps))
            if steps not in seen and (changes := _together(first.changes, second.changes, rules)):
                seen.add(steps)
                yield Candidate(steps, changes, first.answer)


def _together(first: Changes, second: Changes, rules: Rules) -> Changes | None:
    """Two changes as one, or None if they clash. Changes to one rule go together only if both add rows to it."""
    both = {**first, **second}
    for name in first.keys() & second.keys():
        if name not in rules.fields() or rules.fields()[name].kind != "rows":
            return None
        both[name] = (*first[name], *(row for row in second[name] if row not in getattr(rules, name)))
    return both


class _Search:
    """The asking that Find a fix does: of the rules as they stand, of the candidates, and of the finalists."""

    def __init__(self, question: Question, rules: Rules, goals: Goals, settings: Mapping[str, Any]) -> None:
        self.survey, self.goals, self.tried = Survey(question, goals.metrics), goals, 0
        self.rules = question.settle(rules, settings)[0]
        self.steps = question.steps({n: v for n, v in settings.items() if n in question.params_type.model_fields})

    def as_it_stands(self) -> Answer:
        """The answer for the unchanged rules."""
        if answer := self.survey.ask(self.rules, self.steps[0]):
            return answer
        raise InputError(self.survey.refusals[0])

    def rank(self, fix: Candidate) -> tuple[float, tuple[int, int]]:
        """To sort by: the surest to meet the goals first, and of equals the smallest."""
        return self.goals.miss(fix.answer.metrics, at_worst=True), fix.size

    def race(self, fixes: Sequence[Candidate]) -> list[Candidate]:
        """The candidates that have an answer, best first, by successive halving. Early drop-outs come last."""
        self.tried += len(fixes)
        rounds = [self.steps[0]]
        if self.survey.question.simulated:
            games = self.steps[0]["games"]
            looks = [FIRST_LOOK * 2**n for n in range(games.bit_length()) if FIRST_LOOK * 2**n <= games // 2]
            rounds = [self.steps[0] | {"games": count} for count in looks or [games]]
        out: list[Candidate] = []
        for number, params in enumerate(rounds):
            with progress.part(number / len(rounds), (number + 1) / len(rounds)):
                answers = progress.each(partial(self._try, params), fixes, "Trying changes")
            ranked = sorted(filter(None, answers), key=self.rank)
            keep = max(len(ranked) // 3, FINALISTS + 1)
            fixes, out = ranked[:keep], ranked[keep:] + out
            if not self._is_simulated(ranked):
                break
        return [*fixes, *out]

    def confirm(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """The best step of each of the best ideas, on fresh games: those that meet the goals first, smallest first.

        Games are added, up to the budget, until one of them surely meets the goals or all surely miss.
        """
        if not self._is_simulated(ranked):
            return _one_each(ranked)[:EXACT_FINALISTS]
        best, *others = _one_each(ranked)[:FINALISTS]
        finalists = [best, *(fix for fix in others if self._may_do(fix))]
        for number, params in enumerate(self.steps):
            with progress.part(number / len(self.steps), (number + 1) / len(self.steps)):
                answers = progress.each(
                    partial(self._confirm, params, number > 0), finalists, "Confirming on fresh games"
                )
            finalists = list(filter(None, answers)) or finalists
            if max(self.goals.side(fix.answer.metrics) for fix in finalists):
                break

        def order(fix: Candidate) -> tuple[int, float, tuple[int, int]]:
            return -self.goals.side(fix.answer.metrics), self.goals.miss(fix.answer.metrics), fix.size

        return sorted(finalists, key=order)

    def promising(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """The candidates to try in pairs: the best for each goal alone, and then the best overall."""
        by_goal = [
            min(ranked, key=lambda fix: (goal.relative_miss(fix.answer.metrics[goal.metric], True), fix.size))
            for goal in self.goals.targets
        ]
        return _one_each([*by_goal, *ranked])[: max(PROMISING, len(by_goal))]

    def describe(self, fix: Candidate) -> str:
        """The rules that it changes, with their new values."""
        changes = self.rules.with_changes(**fix.changes).differences(self.rules)
        return "; ".join(f"{rule}: {after}" for rule, _, after in changes) or "No change"

    def report(self, decision: str, reason: str, now: Answer, fixes: Sequence[Candidate]) -> Answer:
        """The answer that lists these changes, or the rules as they stand if there are none."""
        fixes = fixes or [Candidate((), {}, now)]
        rows: list[Row] = [
            {
                "Change": self.describe(fix),
                **self.goals.cells(fix.answer.metrics),
                "Goals": self.goals.verdict(fix.answer.metrics),
                "Also moves": self._side_effects(now, fix.answer),
            }
            for fix in fixes
        ]
        goal, met = self.goals.targets[0], [fix for fix in fixes if self.goals.side(fix.answer.metrics) > 0]
        bars = [{"Change": "No change", goal.metric: now.metrics[goal.metric]}, *rows] if self.tried else rows
        answer = self.survey.answer(
            [fix.answer for fix in fixes],
            reason,
            {"Changes tried": self.tried, "Fixes found": sum(bool(fix.steps) for fix in met)},
            rows=rows,
            chart=Chart("bars", "Change", goal.metric, reference=("Goal", goal.bounds[-1]), rows=bars),
            chances=[name for name in self.goals.metrics if now.is_chance(name)],
            settings=[dict(fix.changes) for fix in fixes],
        ).deciding(decision)
        how = f"{plural(self.tried, 'change')} tried; the figures shown are from fresh games, not those of the search"
        is_raced = self.tried and self._is_simulated(fixes)
        return replace(answer, strategies=(*answer.strategies, how)) if is_raced else answer

    def _try(self, params: Changes, fix: Candidate) -> Candidate | None:
        answer = self.survey.ask(self.rules, {**params, **fix.changes})
        return replace(fix, answer=answer) if answer else None

    def _confirm(self, params: Changes, is_more: bool, fix: Candidate) -> Candidate | None:
        if is_more and self.goals.side(fix.answer.metrics):
            return fix
        answer = self.survey.confirm(self.rules, {**params, **fix.changes})
        return replace(fix, answer=answer) if answer else None

    def _may_do(self, fix: Candidate) -> bool:
        """Whether each goal is met somewhere in its estimate's 95% interval."""
        figures = [(goal, fix.answer.metrics[goal.metric]) for goal in self.goals.targets]
        return all(goal.side(Estimate(float(value), *interval(value))) >= 0 for goal, value in figures)

    def _is_simulated(self, fixes: Sequence[Candidate]) -> bool:
        return any(isinstance(fix.answer.metrics[name], Estimate) for fix in fixes for name in self.goals.metrics)

    def _side_effects(self, before: Answer, after: Answer) -> str:
        moves = Comparison([], before, after).moves.values()
        real = [move for move in moves if move.is_real and move.name not in self.goals.metrics]
        return listing(f"{move.name} {move.change_text}" for move in real) if real else "nothing"


def _one_each(fixes: Iterable[Candidate]) -> list[Candidate]:
    """The first of these candidates for each idea, or pair of ideas."""
    firsts: dict[frozenset[str], Candidate] = {}
    for fix in fixes:
        firsts.setdefault(fix.ideas, fix)
    return list(firsts.values())
