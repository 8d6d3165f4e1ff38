"""The forms of a panel's what-if tools, as plain entries that can be stored. form.html lays them out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Answer, Question, Rules
from designlab.model.rules import Ideas
from designlab.session.request import ANSWER, COMPARE, FIX, ON_SCREEN, PINNED, SCORECARD, SEEK, SWEEP, Tool
from designlab.session.store import parse_as
from designlab.settings import Field, steps
from designlab.versions import saved_versions
from designlab.views.markup import render
from designlab.whatif import Target
from designlab.whatif.fixes import ideas_for, usual_ideas, usual_targets
from designlab.whatif.grid import MAX_POINTS

SLOW_POINTS = 5
MOST_GOALS = 6
TABS = {
    ANSWER: {ANSWER: ""},
    COMPARE: {COMPARE: "versions", SWEEP: "the values of a setting"},
    FIX: {FIX: "our ideas", SEEK: "the values of a setting"},
}
"""A panel's tabs. Compare and Find a fix each have a menu of what to try."""
ENDS = ("from", "to", "step")
ENTRY_TYPES: dict[str, Any] = {
    "tab": Literal["Answer", "Compare", "Scorecard", "Sweep", "Goal seek", "Find a fix"],
    **dict.fromkeys(("ideas", "versions"), list[str] | None),
    "values": list[Any] | None,
    **dict.fromkeys(("metric", "baseline", "variant", "axis", "goal"), str | None),
    **dict.fromkeys((*ENDS, "least", "most"), float | None),
}


def sweepable(question: Question) -> list[str]:
    """The settings that have a slider or a menu, main ones first."""
    fields = [question.field(name) for name in dict.fromkeys([*question.main, *question.fields])]
    return [f.name for f in fields if f.name not in ("games", "seed") and f.options()[1:]]


def usual_range(question: Question, name: str) -> tuple[Any, ...]:
    """The values to sweep a setting over: those of its slider or menu, or a few of them if each takes a while."""
    field = question.field(name)
    values = field.options()
    most = SLOW_POINTS if question.slow else 60
    return tuple(values if field.kind == "choice" else values[:: -(-len(values) // most) or 1])


class Form:
    """What is filled in for a panel's what-if tools. The tabs share it, so goals carry over to Find a fix.

    Axis n has "axis.n", and "from.n", "to.n" and "step.n" or else the "values.n" that it was given, which may be
    unevenly spaced. Goal n has "goal.n", "least.n" and "most.n".
    """

    def __init__(self, question: Question, tool: Tool | None) -> None:
        self.question, self._can_sweep = question, bool(sweepable(question))
        self.entries: dict[str, Any] = {}
        self.sample: Answer | None = None
        """Any answer to the question, for the names of its metrics."""
        if tool:
            self.entries = {name: getattr(tool, name) for name in ("tab", "metric", "baseline", "variant", "ideas")}
            self.entries["versions"] = tool.versions or None
            for n, (name, values) in enumerate(tool.over.items()):
                self._set_axis(n, name, values)
            self.entries |= _entries_of(tool.targets)

    def restore(self, entries: Mapping[str, Any]) -> None:
        """Take up stored entries, unless they have another shape or vary a setting that the question has lost."""
        with suppress(KeyError, ValueError):
            for key, entry in entries.items():
                kind, _, _ = key.partition(".")
                if parse_as(ENTRY_TYPES[kind], entry) != entry or (
                    kind == "axis" and entry and not self.question.field(entry)
                ):
                    return
            self.entries = dict(entries)

    @property
    def tab(self) -> str:
        """What the panel shows: its answer, or one of the tools."""
        return str(self.entries.get("tab", ANSWER)).replace(SCORECARD, COMPARE)

    def tabs(self) -> dict[str, bool]:
        """The tabs that suit the question, each with whether it is open."""
        suits = {ANSWER: True, COMPARE: True, FIX: self.question.uses or self._can_sweep}
        return {tab: self.tab in tools for tab, tools in TABS.items() if suits[tab] or self.tab in tools}

    def enter(self, name: str, entry: Any, rules: Rules) -> None:
        """Take what was typed, chosen or ticked in the control of this name."""
        kind, _, n = name.partition(".")
        if kind == "axis":
            self._set_axis(int(n), entry, usual_range(self.question, entry) if entry else ())
        elif kind in ENDS:
            self.entries |= {name: _number(entry), f"values.{n}": None}
        elif kind in ("least", "most"):
            self.entries = self._goal_entries() | self.entries
            value, scale = _number(entry), self._scale(self.entries[f"goal.{n}"])
            self.entries[name] = None if value is None else round(value / scale, 12)
        elif kind == "goal":
            self.entries = self._goal_entries() | self.entries | {name: entry, f"least.{n}": None, f"most.{n}": None}
        elif kind == "idea":
            ticked = set(self._ideas(rules))
            self.entries["ideas"] = sorted(ticked | {n} if entry else ticked - {n})
        elif kind == "version":
            self.entries["versions"] = [other for other in self._ticked_versions() if other != n] + [n] * bool(entry)
        elif kind == "ideas":
            offered = [label for ideas in self._offered(rules).values() for label in ideas]
            self.entries["ideas"] = {"all": offered, "none": [], "usual": None}[n]
        else:
            self.entries[kind] = n or entry
        if self.tab == FIX and not self.question.uses:
            self.entries["tab"] = SEEK
        if kind == "tab" and not self.entries.get("axis.0") and (axes := self._axes(rules)):
            self.enter("axis.0", next(iter(axes)), rules)

    def tool(self, rules: Rules) -> Tool | None:
        """The tool that the open form describes. None on the Answer tab, or until a search has a goal."""
        if self.tab == COMPARE:
            return Tool(COMPARE, versions=self._ticked_versions())
        if self.tab == SWEEP:
            return Tool(SWEEP, self._over(), self.entries.get("metric"))
        if self.tab == ANSWER or not (targets := self._targets()):
            return None
        return Tool(self.tab, self._over() if self.tab == SEEK else {}, targets=targets, ideas=self._ideas(rules))

    def _goal_entries(self) -> dict[str, Any]:
        """The entries for the question's own goals, which stand until the designer sets any."""
        return {} if "goal.0" in self.entries else _entries_of(usual_targets(self.sample))

    def _targets(self) -> tuple[Target, ...]:
        get = (self._goal_entries() | self.entries).get
        goals = [[get(f"{part}.{n}") for part in ("goal", "least", "most")] for n in range(MOST_GOALS)]
        return tuple(Target(str(name), low, high) for name, low, high in goals if name and (low, high) != (None, None))

    def html(self, rules: Rules) -> Markup:
        """The open form, as it is filled in."""
        if self.tab == ANSWER:
            return Markup()
        named = [name for n in (0, 1) if (name := self.entries.get(f"axis.{n}"))]
        get = (self._goal_entries() | self.entries).get
        goals = [get(f"goal.{n}") for n in range(MOST_GOALS)]
        used = max((n + 1 for n, goal in enumerate(goals) if goal), default=0)
        metrics = [*(self.sample.metrics if self.sample else ()), *filter(None, [*goals, self.entries.get("metric")])]
        ticked = self._ideas(rules)
        return render(
            "form.html",
            tab=self.tab,
            tools=next(tools for tools in TABS.values() if self.tab in tools) if self._can_sweep else {},
            get=get,
            axes=self._axes(rules) | {name: self.question.field(name) for name in named},
            metrics=list(dict.fromkeys(metrics)),
            goals=goals[: used + 1],
            scale=self._scale,
            sample=self.sample,
            versions=self._versions() if self.tab == COMPARE else [],
            ticked_versions=self._ticked_versions() if self.tab == COMPARE else (),
            ideas={flaw: {label: label in ticked for label in ideas} for flaw, ideas in self._offered(rules).items()},
        )

    def _axes(self, rules: Rules) -> dict[str, Field]:
        fields = {name: self.question.field(name) for name in sweepable(self.question) if name not in rules.idle()}
        cells = {name: f for name, f in rules.cells().items() if name.partition(".")[0] in self.question.uses}
        return {name: f for name, f in (fields | cells).items() if f.setting.seat <= rules.seat_count and f.options()}

    def _set_axis(self, n: int, name: str, values: Sequence[Any]) -> None:
        self.entries |= {f"axis.{n}": name, f"values.{n}": list(values)}
        if values and self.question.field(name).is_number:
            step = round(values[1] - values[0], 9) if len(values) > 1 else 1
            self.entries |= {f"from.{n}": values[0], f"to.{n}": values[-1], f"step.{n}": step}

    def _over(self) -> dict[str, tuple[Any, ...]]:
        numbers = [key.partition(".")[2] for key, name in self.entries.items() if key.startswith("axis.") and name]
        return {self.entries[f"axis.{n}"]: self._values(n) for n in sorted(numbers)}

    def _values(self, n: str) -> tuple[Any, ...]:
        if (given := self.entries.get(f"values.{n}")) is not None:
            return tuple(given)
        field = self.question.field(self.entries[f"axis.{n}"])
        first, last, step = ends = [self.entries.get(f"{end}.{n}", 0) for end in ENDS]
        if None in ends or step <= 0 or last < first or (last - first) / step > MAX_POINTS:
            raise InputError(f"{field.label} must run upwards, in at most {MAX_POINTS:,} steps of more than 0.")
        return tuple(dict.fromkeys(round(v) if field.kind == "whole" else v for v in steps(first, last, step)))

    def _scale(self, metric: str) -> int:
        """What a goal's number is multiplied by on screen: chances are typed in per cent."""
        return 100 if self.sample and self.sample.is_chance(metric) else 1

    def _versions(self) -> list[str]:
        return [*saved_versions(self.question.rules_type), PINNED, ON_SCREEN]

    def _ticked_versions(self) -> tuple[str, ...]:
        """The versions to compare, in the order of ticking. At first: a saved one, and the rules on screen."""
        get = self.entries.get
        pair = get("baseline") or self._versions()[0], get("variant") or ON_SCREEN
        return pair if get("versions") is None else tuple(self.entries["versions"])

    def _offered(self, rules: Rules) -> dict[str, Ideas]:
        return ideas_for(self.question, rules) if self.tab == FIX else {}

    def _ideas(self, rules: Rules) -> tuple[str, ...]:
        """The ideas that are ticked. Until the designer chooses, they are those that treat the goals."""
        if self.tab != FIX:
            return ()
        if (ticked := self.entries.get("ideas")) is None:
            return tuple(usual_ideas(self.question, rules, [target.metric for target in self._targets()]))
        return tuple(label for label in rules.ideas() if label in ticked)


def _entries_of(targets: Sequence[Target]) -> dict[str, Any]:
    parts = [{"goal": each.metric, "least": each.at_least, "most": each.at_most} for each in targets]
    return {f"{part}.{n}": value for n, own in enumerate(parts) for part, value in own.items()}


def _number(text: str) -> float | None:
    """The number in a number box, or None if it is empty."""
    return float(text) if text else None
