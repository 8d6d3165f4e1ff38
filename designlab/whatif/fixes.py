"""Find a fix: the smallest changes to the rules that meet some goals.

Single changes are tried first. If none looks good enough, each of the most promising is tried with a second, and then
with a third (a beam search). Where answers are simulated, each field of candidates is raced: all get a few games with
the question's cheapest players, and the best go on with more games and truer players. The winners owe some of their
place to luck, so they are asked once more, on fresh games and with the real players. Only those figures are shown.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

from designlab.errors import InputError, unknown
from designlab.model import Answer, Chart, Estimate, Question, Rules, progress
from designlab.model.answer import Row
from designlab.model.question import FIRST_LOOK
from designlab.model.rules import Ideas
from designlab.whatif.comparison import Comparison
from designlab.whatif.goals import Goals, Target
from designlab.whatif.survey import Settings, Survey, Version, felt, standing
from designlab.words import listing, plural

MOST_CHANGES = 3
PROMISING = 3
"""How many candidates are tried with a further change."""
SURVIVORS = 8
"""How many of a field go on from its first round."""
FINALISTS, EXACT_FINALISTS = 3, 5
"""How many are confirmed on fresh games. With more, one would too often pass by luck."""
MUCH_WORSE = 2.5
"""A side effect is warned of if it is this many times as large as can be felt."""
SCORECARDS = {
    "die_race": "designlab.die_race.questions.course:race_scorecard",
    "production": "designlab.production.questions.scorecard:production_scorecard",
}


@dataclass(frozen=True)
class Candidate:
    """A change of rules, made of up to three ideas, with the latest answer for it."""

    steps: tuple[tuple[str, int], ...]
    """(idea, which of its steps) for each idea in it."""
    changes: Settings
    answer: Answer

    @property
    def ideas(self) -> frozenset[str]:
        return frozenset(idea for idea, _ in self.steps)

    @property
    def size(self) -> tuple[int, int]:
        """To sort by: fewer ideas first, and then smaller steps."""
        return len(self.steps), sum(step for _, step in self.steps)


def ideas_for(question: Question, rules: Rules) -> dict[str, Ideas]:
    """The ideas of these rules that can matter to the question, under the flaw that they treat."""

    def matters(steps: Sequence[Settings]) -> bool:
        return any(name.partition(".")[0] in question.uses for step in steps for name in step)

    groups = {
        group.flaw: {n: steps for n, steps in group.ideas.items() if matters(steps)} for group in rules.remedies()
    }
    return {flaw: ideas for flaw, ideas in groups.items() if ideas}


def usual_ideas(question: Question, rules: Rules, metrics: Iterable[str]) -> list[str]:
    """The ideas that treat any of these metrics or, if none is known to, all that can matter."""
    offered, treating = ideas_for(question, rules), [g.flaw for g in rules.remedies() if set(g.metrics) & set(metrics)]
    return [label for flaw, ideas in offered.items() if flaw in treating or not treating for label in ideas]


def usual_targets(answer: Answer | None) -> list[Target]:
    """The question's own goals for its metrics."""
    aims = {name: aim for name, aim in answer.aims.items() if name in answer.metrics} if answer else {}
    goals = {name: aim for name, aim in aims.items() if aim.goal is not None}
    return [Target(n, *((None, aim.goal) if aim.way == "less" else (aim.goal, None))) for n, aim in goals.items()]


def in_sentences(rules: Rules) -> list[str]:
    """How these rules differ from the standard game, in the words of our ideas wherever a change is one of them."""
    standard, said = type(rules)(), []
    ideas = {repr(steps[0]): label for label, steps in standard.ideas().items() if len(steps) == 1}
    for change in rules.differences(standard):
        step, (label, _, after) = {change.name: (change.after,) if change.is_unnamed_row else change.after}, change
        is_choice = rules.fields()[change.name].kind == "choice"  # its label and its value make a sentence
        said.append(f"{label} {after}" if is_choice else ideas.get(repr(step), f"{label}: {after}"))
    return [f"{sentence.rstrip('.')}." for sentence in said]


def find_fix(
    question: Question,
    rules: Rules,
    targets: Sequence[Target] | None = None,
    ideas: Iterable[str] | Ideas | None = None,
    settings: Settings | None = None,
) -> Answer:
    """The smallest changes that meet every target, or the nearest. `answer.settings` has them, row by row.

    The `targets` are by default the question's own. `ideas` are labels from `rules.ideas()` or of any rule, or labels
    with changes of your own; by default, those that treat the targets.
    """
    with progress.part(0, 0.05):
        search = _Search(question, rules, targets, settings or {})
    goals, now, steps = search.goals, search.now, _chosen(question, search.rules, ideas, search.goals.metrics)
    if goals.side(now.metrics) > 0:
        return search.report("Change nothing", f"The rules already give {goals.reached(now)}.", [])
    singles = [Candidate(((idea, n),), changes, now) for idea in steps for n, changes in enumerate(steps[idea])]
    ranked, field = list[Candidate](), singles
    for depth in range(MOST_CHANGES):
        with progress.part(0.05 + 0.2 * depth, 0.25 + 0.2 * depth):
            raced = search.race(field)
        ranked = sorted([*ranked, *raced], key=search.rank)
        if not raced or not goals.miss(ranked[0].answer.metrics, at_worst=True):
            break
        field = list(_with_one_more(search.promising(raced), singles, search.rules))
    if not ranked:
        raise InputError(f"None of these changes has an answer. {search.survey.refusals[0]}")
    with progress.part(0.65, 0.9):
        best, *_ = found = search.confirm(ranked)
    change, gives = search.describe(best), f"gives {goals.reached(best.answer, now)}."
    with progress.part(0.9, 1):
        gives += search.warning(best)
    if (side := goals.side(best.answer.metrics)) > 0:
        return search.report(f"Try “{change}”", f"That {gives}", [f for f in found if goals.side(f.answer.metrics) > 0])
    if goals.is_borderline(best.answer):
        return search.report(f"Try “{change}”, though it is borderline", f"That {gives}", found)
    decision = f"Nothing tried gives {goals.describe(now)}" if side else ""
    return search.report(decision, f"The {'nearest' if side else 'likeliest'} is “{change}”, which {gives}", found)


def _chosen(question: Question, rules: Rules, ideas: Iterable[str] | Ideas | None, metrics: Sequence[str]) -> Ideas:
    if ideas is None:
        ideas = usual_ideas(question, rules, metrics)
    if not isinstance(ideas, Mapping):
        offered, labels = rules.ideas(), [ideas] if isinstance(ideas, str) else list(ideas)
        for label in set(labels) - offered.keys():
            raise unknown("idea", label, offered)
        ideas = {label: offered[label] for label in labels}
    if not any(ideas.values()):
        raise InputError("Choose at least one idea to try.")
    return ideas


def _with_one_more(promising: Sequence[Candidate], singles: Sequence[Candidate], rules: Rules) -> Iterator[Candidate]:
    """Each promising candidate with every step of each other idea."""
    seen = set()
    for first in promising:
        for second in singles:
            steps = tuple(sorted(first.steps + second.steps))
            is_new = steps not in seen and not second.ideas & first.ideas
            if is_new and (changes := _together(first.changes, second.changes, rules)):
                seen.add(steps)
                yield Candidate(steps, changes, first.answer)


def _together(first: Settings, second: Settings, rules: Rules) -> Settings | None:
    """Two changes as one, or None if they clash. Changes to one rule go together only if both add rows to it."""
    both = {**first, **second}
    for name in first.keys() & second.keys():
        if name not in rules.fields() or rules.fields()[name].kind != "rows":
            return None
        both[name] = (*first[name], *(row for row in second[name] if row not in getattr(rules, name)))
    return both


class _Search:
    """The asking that Find a fix does: of the rules as they stand, of the candidates, and of the finalists."""

    def __init__(self, question: Question, rules: Rules, targets: Sequence[Target] | None, settings: Settings) -> None:
        plain = Survey(question, () if targets is None else Goals(targets).metrics)
        self.rules, self.tried = question.settle(rules, settings)[0], 0
        self.params = {name: value for name, value in settings.items() if name in question.params_type.model_fields}
        self.now: Answer = plain.ask(Version(self.rules, self.params))  # type: ignore[assignment]
        self.goals = Goals(usual_targets(self.now) if targets is None else targets)
        self.survey = Survey(question, self.goals.metrics, skips=True)

    def rank(self, fix: Candidate) -> tuple[float, tuple[int, int]]:
        """To sort by: the surest to meet the goals first, and of equals the smallest."""
        return self.goals.miss(fix.answer.metrics, at_worst=True), fix.size

    def race(self, fixes: Sequence[Candidate]) -> list[Candidate]:
        """The best of the candidates, best first, after the last round that any of them needs."""
        self.tried += len(fixes)
        for number, params in enumerate(rounds := self._rounds()):
            with progress.part(number / len(rounds), (number + 1) / len(rounds)):
                versions = [Version(self.rules, {**params, **fix.changes}) for fix in fixes]
                answers = progress.each(self.survey.ask, versions, "Trying changes")
            fixes = sorted(_answered(fixes, answers), key=self.rank)
            if number + 1 < len(rounds):
                fixes = _each_once([*self.promising(fixes), *_one_each(fixes)[: SURVIVORS // 2], *fixes])[:SURVIVORS]
        return list(fixes)

    def _rounds(self) -> list[Settings]:
        question = self.survey.question
        if not question.simulated:
            return [self.params]
        games, players = (
            question.schedule(self.params)[0],
            question.screening(self.params) if question.screening else [{}] * 2,
        )
        shares = [min(games, max(games // part, FIRST_LOOK)) for part in (32, 5)]
        return [{**self.params, **who, "games": some} for who, some in zip(players, shares, strict=True)]

    def promising(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """The candidates to try with a further change: the best overall, the best for each goal alone, and the next."""
        by_goal = [
            min(ranked, key=lambda fix: (goal.relative_miss(fix.answer.metrics[goal.metric], True), self.rank(fix)))
            for goal in self.goals.targets * bool(ranked)
        ]
        return _one_each([*ranked[:1], *by_goal, *ranked])[:PROMISING]

    def confirm(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """The best step of each of the best ideas, on fresh games, until one meets the goals; the best first."""
        if not any(isinstance(ranked[0].answer.metrics[name], Estimate) for name in self.goals.metrics):
            return _one_each(ranked)[:EXACT_FINALISTS]
        found: list[Candidate] = []
        for number, fix in enumerate(finalists := _one_each(ranked)[:FINALISTS]):
            with progress.part(number / len(finalists), (number + 1) / len(finalists)):
                version = Version(self.rules, {**self.params, **fix.changes})
                found += _answered([fix], self.survey.ask_each([version], self.goals.are_open, fresh=True))
            if found and self.goals.side(found[-1].answer.metrics) > 0:
                break
        if not found:
            raise InputError(f"None of these changes has an answer. {self.survey.refusals[-1]}")
        return sorted(found, key=lambda fix: (-self.goals.side(fix.answer.metrics), self.rank(fix)))

    def warning(self, fix: Candidate) -> str:
        """A sentence on each figure of the game's scorecard that the change makes much worse, at any table."""
        if not (self.survey.question.simulated and self.rules.game in SCORECARDS):
            return ""
        card = Survey(resolve_name(SCORECARDS[self.rules.game]), skips=True)
        games = card.question.schedule(self.params)[0]
        params = {"games": min(games, max(games // 4, FIRST_LOOK))}  # only a large harm is looked for
        before, after = (card.ask(Version(self.rules, params | dict(changes))) for changes in ({}, fix.changes))
        if not (before and after):
            return ""
        harms = [
            f"“{after.label(name)}” from {before.text(name, before.metrics[name])} "
            f"to {after.text(name, after.metrics[name])}"
            for name, aim in after.aims.items()
            if aim.best_has and name in before.metrics and name in after.metrics
            if standing(after.metrics[name], before.metrics[name], aim, MUCH_WORSE * felt(before, name)) == "worse"
        ]
        return f" Beware: it takes {listing(harms)}." if harms else ""

    def describe(self, fix: Candidate) -> str:
        """An idea with one step by its own words, and any other by the rules that it changes."""
        offered, said = self.rules.ideas(), []
        for idea, step in fix.steps:
            if idea not in offered:
                return self._differences(fix.changes)
            said.append(idea if len(offered[idea]) == 1 else self._differences(offered[idea][step]))
        return "; ".join(said) or "No change"

    def _differences(self, changes: Settings) -> str:
        return "; ".join(
            f"{rule}: {new}" for rule, _, new in self.rules.with_changes(**changes).differences(self.rules)
        )

    def report(self, decision: str, reason: str, fixes: Sequence[Candidate]) -> Answer:
        """The answer that lists these changes, or the rules as they stand if there are none."""
        fixes, goals = fixes or [Candidate((), {}, self.now)], self.goals
        rows: list[Row] = [
            {"Change": self.describe(fix), **goals.cells(fix.answer.metrics), "Goals": goals.verdict(fix.answer)}
            | {"Also moves": self._side_effects(fix.answer)}
            for fix in fixes
        ]
        alike = [name for name in goals.metrics if self.now.is_chance(name) == self.now.is_chance(goals.metrics[0])]
        sides = {"As it is": self.now} | ({"With the change": fixes[0].answer} if self.tried else {})
        bars: list[Row] = [{"Figure": name, **{n: each.metrics[name] for n, each in sides.items()}} for name in alike]
        how = f"{plural(self.tried, 'change')} tried; the figures shown are from fresh games, not those of the search"
        return self.survey.answer(
            [fix.answer for fix in fixes],
            reason,
            {
                "Changes tried": self.tried,
                "Fixes found": sum(goals.side(f.answer.metrics) > 0 for f in fixes if f.steps),
            },
            rows,
            Chart("bars", "Figure", tuple(sides), rows=bars),
            chances=[name for name in goals.metrics if self.now.is_chance(name)],
            settings=[dict(fix.changes) for fix in fixes],
            strategies=(how,) if self.tried and fixes[0].answer.method.games else (),
        ).deciding(decision)

    def _side_effects(self, after: Answer) -> str:
        moves = Comparison([], self.now, after).moves.values()
        real = [move for move in moves if move.is_real and move.name not in self.goals.metrics]
        return listing(f"{move.name} {move.change_text}" for move in real[:3]) if real else "nothing"


def _answered(fixes: Sequence[Candidate], answers: Sequence[Any]) -> list[Candidate]:
    return [replace(fix, answer=answer) for fix, answer in zip(fixes, answers, strict=True) if answer]


def _each_once(fixes: Iterable[Candidate]) -> list[Candidate]:
    return list({fix.steps: fix for fix in fixes}.values())


def _one_each(fixes: Iterable[Candidate]) -> list[Candidate]:
    """The first of these candidates for each set of ideas."""
    firsts: dict[frozenset[str], Candidate] = {}
    for fix in fixes:
        firsts.setdefault(fix.ideas, fix)
    return list(firsts.values())
