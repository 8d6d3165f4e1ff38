"""What the panels of one notebook share: each game's rules, and who is looking."""

import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from designlab.files.versions import starting_rules
from designlab.model import Question, Rules

Audience = Literal["lab", "app", "file", "handout"]


@dataclass
class Bench:
    """One game's rules, as they stand in this notebook."""

    rules: Rules
    baseline: Rules | None = None
    listeners: list[Callable[[], None]] = field(default_factory=list)

    def change(self, rules: Rules) -> None:
        self.rules = rules
        self._announce()

    def pin(self, baseline: Rules | None) -> None:
        self.baseline = baseline
        self._announce()

    def _announce(self) -> None:
        for listener in list(self.listeners):
            listener()


@dataclass(frozen=True)
class Plan:
    """What the kernels that make a handout start from.

    Rules and panels are pickled one by one, because a notebook may define its own `Rules` only in a later cell.
    """

    benches: Mapping[str, bytes] = field(default_factory=dict)
    notebook: str = ""
    panels: Mapping[str, Sequence[bytes]] = field(default_factory=dict)
    """The choices made in that notebook's panels: by the call that made each, in order."""
    live: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By question, the controls that stay live."""
    games: int | None = None
    """A cap on every simulation, for a quick draft."""

    @staticmethod
    def pack(benches: Sequence[Bench]) -> dict[str, bytes]:
        return {type(b.rules).__name__ + b.rules.game: pickle.dumps((b.rules, b.baseline)) for b in benches}

    def bench(self, rules_type: type[Rules]) -> Bench | None:
        packed = self.benches.get(rules_type.__name__ + rules_type.game)
        return Bench(*pickle.loads(packed)) if packed else None


class Session:
    def __init__(self) -> None:
        self.benches: dict[type[Rules], Bench] = {}
        self.panels: defaultdict[str, list[Callable[[], bytes]]] = defaultdict(list)
        """How to capture each panel's choices, by the call that made it."""
        self.plan: Plan | None = None

    def bench(self, rules_type: type[Rules]) -> Bench:
        if rules_type not in self.benches:
            planned = self.plan and self.plan.bench(rules_type)
            self.benches[rules_type] = planned or Bench(starting_rules(rules_type))
        return self.benches[rules_type]

    def capped(self, question: Question, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with no more games than the plan allows."""
        if not (self.plan and self.plan.games and question.simulated):
            return dict(settings)
        games = settings.get("games", question.params_type.model_fields["games"].default)
        return {**settings, "games": min(games, self.plan.games)}

    def snapshot(self, notebook: str) -> Plan:
        """All that is on screen now, in the notebook of this file name."""
        panels = {call: [capture() for capture in made] for call, made in self.panels.items()}
        return Plan(Plan.pack(list(self.benches.values())), notebook, panels)

    def resume(self, plan: Plan, notebook: str) -> None:
        self.plan = plan if plan.notebook == notebook else replace(plan, panels={})

    @property
    def audience(self) -> Audience:
        """A tool that runs a notebook into a file, such as nbconvert, cannot answer `input()`; a person can."""
        if self.plan:
            return "handout"
        if "VOILA_REQUEST_URL" in os.environ:
            return "app"
        return "lab" if running_cell().get("content", {}).get("allow_stdin", True) else "file"


def running_cell() -> dict[str, Any]:
    """The request that the kernel is carrying out, if there is a kernel."""
    from IPython.core.getipython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    return dict(kernel.get_parent()) if kernel else {}


session = Session()
