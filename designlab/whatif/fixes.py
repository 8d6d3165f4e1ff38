"""Find a fix: the smallest changes to the rules that meet some goals.

Single changes are tried first, and then pairs of the promising ones. Where answers are simulated, each field of
candidates is raced: all get a few games, and the best third go on with three times as many. The winners owe some
of their place to luck, so they are asked again with a fresh seed, and only those answers are shown.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from itertools import permutations
from math import inf
from typing import Any

from designlab.errors import InputError, unknown
from designlab.model import Answer, Chart, Method, Question, Rules, progress
from designlab.model.answer import Row
from designlab.whatif.comparison import Comparison
from designlab.whatif.goals import Goals, Target
from designlab.whatif.grid import Survey
from designlab.words import listing, plural

FINALISTS = 5
PROMISING = 4
"""How many ideas are tried in pairs."""
ROUNDS = (27, 9, 3)
"""The full number of games, divided by these."""
FEWEST_GAMES = 100

_UNASKED = Answer("", {}, (), Chart("bars", "", ""), Method("simulated"))
Changes = Mapping[str, Any]
Ideas = Mapping[str, Sequence[Changes]]


@dataclass(frozen=True)
class Candidate:
    steps: tuple[tuple[str, int], ...]
    """(idea, which of its steps) for each idea in it."""
    changes: Changes
    answer: Answer = _UNASKED
    miss: float = 0
    """How far its answer is from the goals."""
    may_do: bool = True
    """Whether it meets them, or misses only within noise."""

    @property
    def ideas(self) -> frozenset[str]:
        return frozenset(idea for idea, _ in self.steps)

    def rank(self, goal: Target | None = None) -> tuple[float, int, int]:
        """The nearest to the goals, or to this one, comes first; and then the smallest."""
        miss = goal.miss(self.answer.metrics[goal.metric]) if goal else self.miss
        return miss, len(self.steps), sum(step for _, step in self.steps)


def ideas_for(question: Question, rules: Rules) -> Ideas:
    """The ideas of these rules that can matter to the question: the ones to offer."""
    return {label: steps for label, steps in rules.ideas().items() if steps and steps[0].keys() & set(question.uses)}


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
    with _stage(0, 0.05):
        now = search.as_it_stands()
    if not goals.miss(now.metrics):
        headline = f"Nothing needs fixing: the rules already give {goals.reached(now)}.{_doubt(goals, now)}"
        return search.report(headline, now, [Candidate((), {}, now)])
    singles = [Candidate(((idea, n),), changes) for idea in steps for n, changes in enumerate(steps[idea])]
    with _stage(0.05, 0.45):
        ranked = search.race(singles)
    with _stage(0.45, 0.6):
        found = search.confirm(ranked)
    enough = {idea for fix in found if fix.may_do for idea in fix.ideas}
    if len(enough) < 2:
        with _stage(0.6, 0.85):
            pairs = search.race(list(_pairs(search.promising(ranked, enough), singles, search.rules)))
        with _stage(0.85, 1):
            alone = {fix.steps[0]: fix.miss for fix in ranked}
            helpful = [p for p in pairs if all(p.miss < (alone.get(step) or inf) for step in p.steps)]
            found += search.confirm(helpful)
    if not found:
        raise InputError(f"None of these changes has an answer. {search.survey.refusals[0]}")
    found.sort(key=Candidate.rank)
    best = found[0]
    opening = "The likeliest fix is" if best.may_do else f"Nothing tried gives {goals.describe(now)}. The nearest is"
    headline = (
        f"{opening if best.miss else 'The smallest fix found is'} “{search.describe(best)}”. "
        f"That gives {goals.reached(best.answer, now)}.{_doubt(goals, best.answer)}"
    )
    return search.report(headline, now, ([fix for fix in found if not fix.miss] or found)[:FINALISTS])


def _doubt(goals: Goals, answer: Answer) -> str:
    is_close = goals.too_close_to_call(answer.metrics)
    close = [target.describe(answer) for target in goals.in_doubt(answer.metrics)]
    return f" Simulate more games to be sure of {listing(close)}, which is within noise." if is_close else ""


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
                yield Candidate(steps, changes)


def _together(first: Changes, second: Changes, rules: Rules) -> Changes | None:
    """Two changes to one rule go together only if both add rows to it."""
    both = {**first, **second}
    for name in first.keys() & second.keys():
        if name not in rules.fields() or rules.fields()[name].kind != "rows":
            return None
        both[name] = (*first[name], *(row for row in second[name] if row not in getattr(rules, name)))
    return both


class _Search:
    def __init__(self, question: Question, rules: Rules, goals: Goals, settings: Mapping[str, Any]) -> None:
        self.survey, self.goals, self.tried = Survey(question, goals.metrics), goals, 0
        self.rules, params = question.settle(rules, settings)
        self.params = dict(params)
        self.quick = self.params | ({"learn": False} if "learn" in self.params else {})
        self.fresh = self.params | ({"seed": self.params["seed"] ^ 1} if question.simulated else {})

    def as_it_stands(self) -> Answer:
        if answer := self.survey.ask(self.rules, self.fresh):
            return answer
        raise InputError(self.survey.refusals[0])

    def race(self, fixes: Sequence[Candidate]) -> list[Candidate]:
        """Those that have an answer, best first; one that dropped out comes after all that went further."""
        self.tried += len(fixes)
        rounds = [self.quick]
        if self.survey.question.simulated:
            games = self.params["games"]
            counts = dict.fromkeys(max(games // share, min(games, FEWEST_GAMES)) for share in ROUNDS)
            rounds = [self.quick | {"games": count} for count in counts]
        out: list[Candidate] = []
        for number, params in enumerate(rounds):
            with _stage(number / len(rounds), (number + 1) / len(rounds)):
                ranked = sorted(self._ask(fixes, params, "Trying changes"), key=Candidate.rank)
            keep = max(len(ranked) // 3, 2 * FINALISTS)
            fixes, out = ranked[:keep], ranked[keep:] + out
        return [*fixes, *out]

    def confirm(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """The best step of each of the best ideas. One that then misses gives way to its idea's next best."""
        finalists = _one_each(ranked)[:FINALISTS]
        with _stage(0, 0.7):
            confirmed = self._ask(finalists, self.fresh, "Confirming on fresh games")
        missed = {fix.ideas for fix in confirmed if fix.miss}
        hopeful = [fix for fix in ranked if fix.may_do and fix not in finalists]
        with _stage(0.7, 1):
            confirmed += self._ask(_one_each(f for f in hopeful if f.ideas in missed), self.fresh, "Confirming")
        return _one_each(sorted(confirmed, key=Candidate.rank))

    def promising(self, ranked: Sequence[Candidate], enough: set[str]) -> list[Candidate]:
        """The best for each goal alone, since two changes may each cure one; and then the best overall."""
        short = [fix for fix in ranked if not fix.ideas & enough]
        by_goal = [min(short, key=lambda fix: fix.rank(goal)) for goal in self.goals.targets if short]
        return _one_each([*by_goal, *short])[: max(PROMISING, len(by_goal))]

    def describe(self, fix: Candidate) -> str:
        changes = self.rules.with_changes(**fix.changes).differences(self.rules)
        return "; ".join(f"{rule}: {after}" for rule, _, after in changes) or "No change"

    def report(self, headline: str, now: Answer, fixes: Sequence[Candidate]) -> Answer:
        rows: list[Row] = [
            {
                "Change": self.describe(fix),
                **self.goals.row(fix.answer.metrics, "Goals", "missed" if fix.miss else "met"),
                "Also moves": self._side_effects(now, fix.answer),
            }
            for fix in fixes
        ]
        goal = self.goals.targets[0]
        bars = [{"Change": "No change", goal.metric: now.metrics[goal.metric]}, *rows] if self.tried else rows
        answer = self.survey.answer(
            [fix.answer for fix in fixes],
            headline,
            {"Changes tried": self.tried, "Fixes found": sum(bool(f.steps) and not f.miss for f in fixes)},
            rows=rows,
            chart=Chart("bars", "Change", goal.metric, reference=("Goal", goal.bounds[-1]), rows=bars),
            chances=[name for name in self.goals.metrics if now.is_chance(name)],
            settings=[dict(fix.changes) for fix in fixes],
        )
        how = f"{plural(self.tried, 'change')} tried; the figures shown are from fresh games, not those of the search"
        is_raced = self.tried and answer.method.kind == "simulated"
        return replace(answer, strategies=(*answer.strategies, how)) if is_raced else answer

    def _side_effects(self, before: Answer, after: Answer) -> str:
        moves = Comparison([], before, after).moves.values()
        real = [move for move in moves if move.is_real and move.name not in self.goals.metrics]
        return listing(f"{move.name} {move.change_text}" for move in real) if real else "nothing"

    def _ask(self, fixes: Sequence[Candidate], params: Mapping[str, Any], doing: str) -> list[Candidate]:
        """An answer that is exact is not asked for again, unless more than the games and the seed have changed."""

        def ask(fix: Candidate) -> Candidate | None:
            if fix.answer.method.kind != "simulated" and params.get("learn") == self.quick.get("learn"):
                return fix
            if not (answer := self.survey.ask(self.rules, {**params, **fix.changes})):
                return None
            miss, may_do = self.goals.miss(answer.metrics), self.goals.may_be_met(answer.metrics)
            return replace(fix, answer=answer, miss=miss, may_do=may_do)

        return list(filter(None, progress.each(ask, fixes, doing)))


@contextmanager
def _stage(start: float, end: float) -> Iterator[None]:
    """The progress of the work inside fills this part of the whole."""
    outside = copy_context()
    with progress.watching(lambda done, doing: outside.run(progress.report, start + done * (end - start), doing)):
        yield


def _one_each(fixes: Iterable[Candidate]) -> list[Candidate]:
    """The first for each idea, or pair of ideas."""
    firsts: dict[frozenset[str], Candidate] = {}
    for fix in fixes:
        firsts.setdefault(fix.ideas, fix)
    return list(firsts.values())
