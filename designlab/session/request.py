"""What a panel is asking at one moment, apart from any widget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from designlab.errors import InputError, unknown
from designlab.model import Answer, Question, Rules
from designlab.model.question import FIRST_LOOK
from designlab.settings import Difference
from designlab.versions import saved_versions
from designlab.whatif import Target, compare, find_fix, seek, sweep
from designlab.whatif.comparison import Comparison
from designlab.whatif.survey import Version

FEWEST_GAMES = 10
SHARPENING = 8
ON_SCREEN = "The rules on screen"
PINNED = "The pinned baseline"
ANSWER, COMPARE, SCORECARD, SWEEP, SEEK, FIX = "Answer", "Compare", "Scorecard", "Sweep", "Goal seek", "Find a fix"
"""What a panel can show. These words are part of the keys under which its choices are stored."""


@dataclass(frozen=True)
class Result:
    """An answer, with all that a view shows around it."""

    answer: Answer
    changed: list[Difference] = field(default_factory=list)
    """The rules in use that differ from the game's usual ones."""
    comparison: Comparison | None = None
    remark: str = ""
    rough: str = ""
    """A warning, while a simulation is still sharpening."""
    position: list[str] = field(default_factory=list)
    """Where the question's parameters and main controls stand."""

    @property
    def undecided(self) -> bool:
        """Whether it is too early to say, of the answer or of how it differs from the baseline."""
        return self.answer.undecided or bool(self.comparison and self.comparison.undecided)

    @property
    def more_games(self) -> int | None:
        """The games to ask for next, once a simulation has stopped: the next planned look after those played."""
        if self.rough or not (played := self.answer.method.games):
            return None
        return int(FIRST_LOOK * 2 ** (played // FIRST_LOOK).bit_length())

    @property
    def basis(self) -> list[tuple[str, str]]:
        """What the answer rests on, as (kind, text), for wherever it travels without its panel."""
        against = self.comparison.changes if self.comparison else ()
        return [
            *(("Setting", text) for text in self.position),
            *(("Baseline", f"{rule}: {before} (here {after})") for rule, before, after in against),
            *(("Note", text) for text in (self.rough, self.remark) if text),
            *(("Strategy", text) for text in self.answer.strategies),
            *(("Changed", str(change)) for change in self.changed),
            *(("Assumed", text) for text in self.answer.assumptions),
        ]


@dataclass(frozen=True)
class Tool:
    """A what-if tool, by its tab, with what is filled in for it."""

    tab: str
    over: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    metric: str | None = None
    targets: tuple[Target, ...] = ()
    ideas: tuple[str, ...] | None = None
    baseline: str = ""
    variant: str = ON_SCREEN
    """The version to compare with `baseline`. Both are given by name."""
    versions: tuple[str, ...] = field(default=(), repr=False)
    """The versions on a scorecard, by name. They stay out of the `repr`, which is part of stored keys."""

    @property
    def compared(self) -> tuple[str, ...]:
        """The names of the versions that it sets side by side, if it does."""
        return self.versions or ((self.baseline, self.variant) if self.baseline else ())

    def __call__(self, request: Request) -> Answer:
        """The tool's answer for the request's question, rules and settings."""
        question, rules, settings = request.question, request.rules, request.settings
        if self.tab == SWEEP:
            return sweep(question, rules, self.over, self.metric, settings)
        if self.tab == SEEK:
            return seek(question, rules, self.over, self.targets, settings)
        if self.tab == FIX:
            return find_fix(question, rules, self.targets or None, self.ideas, settings)
        return self._side_by_side(request)

    def _side_by_side(self, request: Request) -> Answer:
        """The versions side by side. Rules that come twice get one column, since neither could ever lead."""
        names: dict[Rules, list[str]] = {}
        for name in self.compared:
            rules, _ = request.question.settle(request.version(name), request.settings)
            names.setdefault(rules, []).append(name)
        twins = [f"“{twin}” is the same as “{first}”." for first, *others in names.values() for twin in others]
        if len(names) < 2:
            raise InputError(" ".join([*twins, "Choose at least two versions that differ."]))
        headings = [first for first, *_ in names.values()]
        return compare(request.question, *names, settings=request.settings, names=headings).noting(*twins)


@dataclass(frozen=True)
class Request:
    """A question under some rules and settings, beside any baseline, and through any what-if tool."""

    question: Question
    rules: Rules
    settings: Mapping[str, Any] = field(default_factory=dict)
    baseline: Rules | None = None
    tool: Tool | None = None
    pinned: Mapping[str, Any] | None = None
    """The settings as they were when the baseline was pinned."""
    caveat: str = ""
    """What must be said of the files that the rules come from."""
    given: Mapping[str, Rules] = field(default_factory=dict)
    """Versions that are not among the saved ones, by name."""

    def version(self, name: str) -> Rules:
        """The rules with this name in a menu: a version, `ON_SCREEN` or `PINNED`."""
        if name == PINNED and self.baseline is None:
            raise InputError("No baseline is pinned yet.")
        if rules := {ON_SCREEN: self.rules, PINNED: self.baseline, **self.given}.get(name):
            return rules
        if name not in (versions := saved_versions(type(self.rules))):
            raise unknown("saved version", name, versions)
        return type(self.rules).load(versions[name])

    def values(self) -> dict[str, Any]:
        """The value of each of the question's settings."""
        rules, params = self.question.settle(self.rules, self.settings)
        everything = dict(rules) | dict(params)
        return {name: everything[name] for name in self.question.fields}

    def with_changes(self, **changes: Any) -> Request:
        """A copy with these controls moved. A rule changes in the variant, and not in the baseline."""
        private = {*self.question.params_type.model_fields, *self.settings}
        own = {name: value for name, value in changes.items() if name in private}
        rules, _ = self.question.settle(self.rules, {n: v for n, v in changes.items() if n not in private})
        moved = replace(self, rules=rules, settings={**self.settings, **own})
        self.question.settle(moved.rules, moved.settings)
        return moved

    def has(self, settings: Mapping[str, Any]) -> bool:
        """Whether these settings hold already."""
        with suppress(InputError):
            return self.with_changes(**settings).values() == self.values()
        return False

    def sharpening(self) -> list[Request]:
        """A quick first version of this request, if it is simulated: fewer games, and no other readings."""
        if not (schedule := self.question.schedule(self.settings)):
            return []
        quick, count = replace(self, question=self.question.without_doubts()), schedule[0] // SHARPENING
        return [quick.with_changes(games=count)] if count >= FEWEST_GAMES else []

    def only_adds_games_to(self, other: Request) -> bool:
        """Whether this asks just what the other does, but for the number of games."""
        return self == replace(other, settings={**other.settings, "games": self.settings.get("games")})

    def results(self, after: int = 0) -> Iterator[Result]:
        """Ever sharper results, and last the `result`. A search for settings shows nothing until it is confirmed.

        First versions with no more games than `after`, which are on show already, are left out.
        """
        schedule = self.question.schedule(self.settings)
        tab = self.tool.tab if self.tool else ANSWER
        for step in () if tab in (FIX, SEEK) else self.sharpening():
            if step.settings["games"] <= after:
                continue
            if not (result := step.result()).answer.method.games:
                break  # an exact method covers these rules
            yield self._so_far(result, schedule[-1])
        for games in schedule[:-1] if tab not in (SWEEP, SEEK, FIX) else ():
            if not (result := self.with_changes(games=games).result()).undecided:
                break
            yield self._so_far(result, schedule[-1])
        result = self.result()
        spent = f"The budget of {result.answer.method.games or 0:,} games is spent; more games may settle it."
        yield replace(result, remark=f"{result.remark} {spent}".strip()) if result.undecided else result

    def _so_far(self, result: Result, budget: int) -> Result:
        played = f"{result.answer.method.games or 0:,} of up to {budget:,} games"
        return replace(result, rough=f"Early figures, from {played}. They will sharpen, and a verdict will stand.")

    def position(self, *, but: Iterable[str] = ()) -> list[str]:
        """The parameters and main controls in words, less those that a tool varies."""
        now, params = self.values(), self.question.params_type.model_fields
        varied = {*but, "games", "seed", *(self.tool.over if self.tool else ())}
        if self.tool and self.tool.tab in (COMPARE, SCORECARD):  # each version has rules of its own
            varied |= self.rules.fields().keys() - self.settings.keys()
        fields = [self.question.field(name) for name in dict.fromkeys([*self.question.main, *params])]
        seats = now.get("players", self.rules.seat_count)
        return [f.describe(now[f.name]) for f in fields if f.name not in varied and f.setting.seat <= seats]

    def sample(self, answer: Answer) -> Answer | None:
        """Any answer to the question itself, which names its metrics, given this `answer` to the request.

        A tool's is not one, so a rough one is asked for. A sweep may well have answers where these rules have none.
        """
        if not self.tool:
            return answer
        quick = [*self.sharpening(), self][0]
        for changes in ({}, *answer.settings[:1]):
            with suppress(InputError):
                request = quick.with_changes(**changes)
                return request.question(request.rules, **request.settings)
        return None

    def result(self) -> Result:
        """The final result, with every game played."""
        rules, _ = self.question.settle(self.rules, self.settings)
        changed = [] if self.tool and self.tool.compared else rules.differences(type(rules)(), self.question.uses)
        result = self._from_tool(self.tool) if self.tool else self._beside_baseline()
        remark = f"{self.caveat} {result.remark}".strip()
        return replace(result, changed=changed, position=self.position(), remark=remark)

    def _beside_baseline(self) -> Result:
        answer = self.question(self.rules, **self.settings)
        if self.baseline is None:
            return Result(answer)
        try:
            versions = Version(self.baseline, self._pinned()), Version(self.rules, self.settings)
            comparison = Comparison.of(self.question, *versions)
        except InputError as refusal:
            return Result(answer, remark=f"The baseline has no answer to this question. {refusal}")
        if self.question.simulated and (games := comparison.after.method.games or 0) > (answer.method.games or 0):
            answer = self.question(self.rules, **{**self.settings, "games": games})  # the comparison played on
        if not comparison.changes:
            return Result(answer, remark="Pinned as the baseline. Move a control to compare.")
        return Result(answer, comparison=replace(comparison, after=answer))

    def _pinned(self) -> Mapping[str, Any]:
        """The settings to ask the baseline with: those that were pinned, until the rules differ; then today's."""
        if self.pinned is None or self.baseline != self.rules:
            return self.settings
        return {**self.pinned, **{n: self.settings[n] for n in ("games", "seed") if n in self.settings}}

    def _from_tool(self, tool: Tool) -> Result:
        answer, comparison = tool(self), None
        if tool.tab == SWEEP and self.baseline:
            unswept = [name for name in self.rules.fields() if name not in tool.over]
            if changes := self.rules.differences(self.baseline, unswept):
                with suppress(InputError):
                    comparison = Comparison(changes, tool(replace(self, rules=self.baseline)), answer)
        return Result(answer, comparison=comparison)
