"""The forms of a panel's what-if tools, as plain entries that can be stored. form.html lays them out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Answer, Question, Rules
from designlab.session.request import ANSWER, COMPARE, FIX, ON_SCREEN, PINNED, SCORECARD, SEEK, SWEEP, Tool
from designlab.session.store import conform
from designlab.settings import Field, steps
from designlab.versions import saved_versions
from designlab.views.markup import render
from designlab.whatif import Target
from designlab.whatif.fixes import ideas_for
from designlab.whatif.grid import MAX_POINTS

SLOW_POINTS = 5
MOST_GOALS = 6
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
            for n, target in enumerate(tool.targets):
                self.entries |= {f"goal.{n}": target.metric, f"least.{n}": target.at_least, f"most.{n}": target.at_most}

    def restore(self, entries: Mapping[str, Any]) -> None:
        """Take up stored entries, unless they have another shape or vary a setting that the question has lost."""
        with suppress(KeyError, ValueError):
            for key, entry in entries.items():
                kind, _, _ = key.partition(".")
                if conform(ENTRY_TYPES[kind], entry) != entry or (
                    kind == "axis" and entry and not self.question.field(entry)
                ):
                    return
            self.entries = dict(entries)

    @property
    def tab(self) -> str:
        """The tab that is open."""
        return str(self.entries.get("tab", ANSWER))

    def tabs(self) -> list[str]:
        """The tabs that suit the question."""
        offered = {
            COMPARE: True,
            SCORECARD: True,
            **dict.fromkeys((SWEEP, SEEK), self._can_sweep),
            FIX: self.question.uses,
        }
        return [ANSWER, *(tab for tab in offered if offered[tab] or tab == self.tab)]

    def enter(self, name: str, entry: Any, rules: Rules) -> None:
        """Take what was typed, chosen or ticked in the control of this name."""
        kind, _, n = name.partition(".")
        if kind == "axis":
            self._set_axis(int(n), entry, usual_range(self.question, entry) if entry else ())
        elif kind in ENDS:
            self.entries |= {name: _number(entry), f"values.{n}": None}
        elif kind in ("least", "most"):
            value, scale = _number(entry), self._scale(self.entries[f"goal.{n}"])
            self.entries[name] = None if value is None else round(value / scale, 12)
        elif kind == "goal":
            self.entries |= {name: entry, f"least.{n}": None, f"most.{n}": None}
        elif kind == "idea":
            ticked = set(self._ideas(rules))
            self.entries["ideas"] = sorted(ticked | {n} if entry else ticked - {n})
        elif kind == "version":
            self.entries["versions"] = [other for other in self._ticked_versions() if other != n] + [n] * bool(entry)
        elif kind == "ideas":
            self.entries["ideas"] = None if n == "all" else []
        else:
            self.entries[kind] = n or entry
        if kind == "tab" and not self.entries.get("axis.0") and (axes := self._axes(rules)):
            self.enter("axis.0", next(iter(axes)), rules)

    def tool(self, rules: Rules) -> Tool | None:
        """The tool that the open form describes. None on the Answer tab, or until a search has a goal."""
        get = self.entries.get
        if self.tab == COMPARE:
            return Tool(COMPARE, baseline=get("baseline") or self._versions()[0], variant=get("variant") or ON_SCREEN)
        if self.tab == SCORECARD:
            return Tool(SCORECARD, versions=self._ticked_versions())
        if self.tab == SWEEP:
            return Tool(SWEEP, self._over(), get("metric"))
        goals = [[get(f"{part}.{n}") for part in ("goal", "least", "most")] for n in range(MOST_GOALS)]
        if self.tab == ANSWER or not (goals := [goal for goal in goals if goal[0] and goal[1:] != [None, None]]):
            return None
        targets = tuple(Target(str(metric), least, most) for metric, least, most in goals)
        return Tool(self.tab, self._over() if self.tab == SEEK else {}, targets=targets, ideas=self._ideas(rules))

    def html(self, rules: Rules) -> Markup:
        """The open form, as it is filled in."""
        if self.tab == ANSWER:
            return Markup()
        named = [name for n in (0, 1) if (name := self.entries.get(f"axis.{n}"))]
        goals = [self.entries.get(f"goal.{n}") for n in range(MOST_GOALS)]
        used = max((n + 1 for n, goal in enumerate(goals) if goal), default=0)
        metrics = [*(self.sample.metrics if self.sample else ()), *filter(None, [*goals, self.entries.get("metric")])]
        ticked = self._ideas(rules)
        return render(
            "form.html",
            tab=self.tab,
            get=self.entries.get,
            axes=self._axes(rules) | {name: self.question.field(name) for name in named},
            metrics=list(dict.fromkeys(metrics)),
            goals=goals[: max(used + 1, 3 if self.tab == FIX else 1)],
            scale=self._scale,
            sample=self.sample,
            versions=self._versions() if self.tab in (COMPARE, SCORECARD) else (),
            ticked_versions=self._ticked_versions() if self.tab == SCORECARD else (),
            ideas={label: label in ticked for label in self._offered(rules)},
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
        """The scorecard's versions, in the order of ticking. At first: two saved ones, and the rules on screen."""
        ticked = self.entries.get("versions")
        return (*list(saved_versions(self.question.rules_type))[:2], ON_SCREEN) if ticked is None else tuple(ticked)

    def _offered(self, rules: Rules) -> list[str]:
        return list(ideas_for(self.question, rules)) if self.tab == FIX else []

    def _ideas(self, rules: Rules) -> tuple[str, ...]:
        ticked = self.entries.get("ideas")
        return tuple(label for label in self._offered(rules) if ticked is None or label in ticked)


def _number(text: str) -> float | None:
    """The number in a number box, or None if it is empty."""
    return float(text) if text else None
