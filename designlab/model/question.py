"""A question is a pure function from rules and parameters to an answer, with a title."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, get_type_hints

from pydantic import create_model

from designlab.errors import InputError, unknown
from designlab.files.rules_file import assumed_in
from designlab.lazy import CONVERTERS
from designlab.model import cache
from designlab.model.answer import STALL_FIRST, Answer, Method, is_altair_chart
from designlab.model.rules import Rules
from designlab.settings import Field, Settings
from designlab.words import listing

FIRST_LOOK = 125
"""Verdicts are drawn at this many games, and at each doubling of it."""
BUDGET = 16
"""Unless it is told how many games to play, a question plays up to this many times its usual number for a verdict."""
Screening = Callable[[Mapping[str, Any]], Sequence[Mapping[str, Any]]]
"""A question's parameters -> changes to them for each round of a search, from the cheapest to the truest."""


@dataclass(frozen=True, eq=False)
class Question:
    """Something to ask of a game's rules, made by the `question` decorator. Call it with rules and any settings."""

    name: str
    title: str
    function: Callable[..., Answer]
    rules_type: type[Rules]
    params_type: type[Settings]
    uses: tuple[str, ...]
    main: tuple[str, ...]
    live: tuple[str, ...]
    presets: Mapping[str, Mapping[str, Any]]
    slow: bool
    doubts: tuple[str, ...] = ()
    screening: Screening | None = None
    defaults: Callable[[Any, Mapping[str, Any]], Mapping[str, Any]] | None = None

    def __call__(self, /, rules: Rules | None = None, **settings: Any) -> Answer:
        rules, params = self.settle(rules, settings)
        answer = self._kept_answer(rules, params)
        for games in self.schedule(settings)[1:]:
            if answer.undecided:
                answer = self._kept_answer(rules, params.model_copy(update={"games": games}))
        if isinstance(sheet := settings.get(rules.sheet), str | PathLike):
            return replace(answer, assumptions=(*answer.assumptions, *assumed_in(sheet, type(rules))))
        return answer

    def __repr__(self) -> str:
        return f"<Question {self.name}: {self.title}>"

    @property
    def __name__(self) -> str:
        return self.name

    @property
    def __signature__(self) -> inspect.Signature:
        """For `ipywidgets.interact`, which makes a control of each main parameter that is a number or a switch."""
        usual, kinds = dict(self.params_type()), inspect.Parameter
        named = [
            name for name in self.main if name in usual and self.field(name).kind in ("whole", "decimal", "switch")
        ]
        parameters = [inspect.Parameter(name, kinds.KEYWORD_ONLY, default=usual[name]) for name in named]
        return inspect.Signature([*parameters, inspect.Parameter("settings", kinds.VAR_KEYWORD)])

    @property
    def fields(self) -> dict[str, Field]:
        """The settings that matter to this question: its parameters, then the rules that it uses and that can vary."""
        used = map(self.rules_type.fields().__getitem__, self.uses)
        return self.params_type.fields() | {field.name: field for field in used if not field.is_fixed}

    @property
    def simulated(self) -> bool:
        return {"games", "seed"} <= self.params_type.model_fields.keys()

    def schedule(self, settings: Mapping[str, Any]) -> list[int]:
        """The numbers of games to try in turn for a verdict: just those asked for, or else up to the budget."""
        if not self.simulated:
            return []
        if "games" in settings:
            return [dict(self.params_type(games=settings["games"]))["games"]]
        return [self.params_type.model_fields["games"].default * 2**step for step in range(BUDGET.bit_length())]

    def steps(self, settings: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The settings with each number of games in the `schedule`; just as they are if nothing is simulated."""
        return [{**settings, "games": games} for games in self.schedule(settings)] or [dict(settings)]

    def without_doubts(self) -> Question:
        """The same question without its other readings of open rules, which cost games and change only the headline."""
        return replace(self, doubts=())

    def field(self, name: str) -> Field:
        if "." in name:
            return self.rules_type.cell(name)
        if name not in self.fields:
            raise unknown(f"setting of {self.name!r}", name, self.fields)
        return self.fields[name]

    def settle(self, rules: Rules | None, settings: Mapping[str, Any]) -> tuple[Rules, Settings]:
        """Sort settings into changes of rules and parameters, and validate both.

        Beside the names on its menu, the parameter `bot` takes a bot, or a list with a name or a bot for each seat.
        """
        rules = self.rules_type() if rules is None else rules
        self.rules_type.require(rules)
        known = [*self.params_type.model_fields, *type(rules).model_fields, *filter(None, [rules.sheet])]
        for name in settings:
            if name not in known and "." not in name:
                raise unknown("setting", name, known)
        params = {name: value for name, value in settings.items() if name in self.params_type.model_fields}
        changes = {name: value for name, value in settings.items() if name not in params}
        rules = rules.with_changes(**changes) if changes else rules
        params = {**self.defaults(rules, params), **params} if self.defaults else params
        if isinstance(bot := params.get("bot", ""), str):
            return rules, self.params_type(**params)
        if isinstance(bot, list | tuple):
            rules, bot = rules.seating(len(bot)), tuple(bot)
        del params["bot"]
        return rules, self.params_type(**params).model_copy(update={"bot": bot})

    def _kept_answer(self, rules: Rules, params: Settings) -> Answer:
        if not (self.slow and cache.is_library_code(self.function)):
            return self._answer(rules, params)
        return cache.remembered((self.name, self.doubts, rules, dict(params)), lambda: self._answer(rules, params))

    def _answer(self, rules: Rules, params: Settings) -> Answer:
        answer = self.function(rules, **dict(params))
        if is_altair_chart(answer):
            method = Method.simulated(dict(params)["games"], dict(params)["seed"]) if self.simulated else Method()
            answer = CONVERTERS["answer_from_altair"](answer, method)
        if not isinstance(answer, Answer):
            raise InputError(f"{self.name!r} must return an Answer or an Altair chart, not {type(answer).__name__}.")
        answer = answer.unless_stalled()
        idle = rules.idle()
        reversals = list(self._reversals(answer, rules, dict(params), [n for n in self.doubts if n not in idle]))
        decisive = dict.fromkeys(rules.fields()[name].describe(getattr(rules, name)) for name, *_ in reversals)
        reached = rules.assumptions(name for name in self.uses if name not in idle)
        headline = answer.headline
        for decision in dict.fromkeys(decision for *_, decision in reversals):
            readings = listing((reading for _, reading, other in reversals if other == decision), "or if")
            headline += f" But if {readings}, that changes. {decision}."
        assumptions = tuple(dict.fromkeys([*decisive, *reached, *answer.assumptions]))
        return replace(answer, headline=headline, assumptions=assumptions, decisive=len(decisive))

    def _reversals(
        self, answer: Answer, rules: Rules, params: dict[str, Any], doubts: Sequence[str]
    ) -> Iterator[tuple[str, str, str]]:
        """(rule, reading, decision) for each other reading of these rules that decides otherwise. Rough games do."""
        if answer.decision in ("", STALL_FIRST):
            return
        quicker = {"games": min(params["games"], max(params["games"] // 2, FIRST_LOOK))} if self.simulated else {}
        quicker |= self.screening(params)[-1] if self.screening else {}
        for reading, change in other_readings(rules, doubts).items():
            other = self.function(rules.with_changes(**change), **params | quicker)
            if other.decision not in ("", answer.decision) and "borderline" not in other.decision + answer.decision:
                yield next(iter(change)), reading, other.decision


def other_readings(rules: Rules, names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each other way to read these open rules, by its words."""
    others = [(f, v) for f in map(rules.fields().__getitem__, names) for v in f.options() if v != dict(rules)[f.name]]
    return {field.clause(value): {field.name: value} for field, value in others}


def question(
    title: str,
    *,
    uses: Sequence[str] | None = None,
    main: Sequence[str] | None = None,
    live: Sequence[str] | None = None,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    slow: bool = False,
    doubts: Sequence[str] = (),
    screening: Screening | None = None,
    defaults: Callable[[Any, Mapping[str, Any]], Mapping[str, Any]] | None = None,
) -> Callable[[Callable[..., Answer]], Question]:
    """Make a question of `function(rules: SomeRules, parameter: Annotated[int, Setting(...)] = 4, ...)`.

    uses:     the rules that the answer rests on (default: all). They get controls, and are named if assumed.
    main:     the controls in plain view (default: the parameters); the others are folded away.
    live:     the controls that work in a report (default: the first main one, unless the question is slow).
    presets:  named settings worth a try.
    slow:     it takes too long for live controls in a report. A question with `games` and `seed` is slow anyway.
    doubts:   open rules to read the other way too. The headline says so if that changes the answer's `decision`.
    screening: cheaper players for a search to try its many changes with. See `Screening`.
    defaults: takes the rules and the parameters given, and gives other defaults if the usual ones do not fit those.
    """

    def make(function: Callable[..., Answer]) -> Question:
        rules_type, params_type = _read_signature(function)
        rules, params = rules_type.fields(), params_type.fields()
        if clash := rules.keys() & params.keys():
            raise InputError(f"{clash.pop()!r} is a rule already; give the parameter another name.")
        used = tuple(rules if uses is None else uses)
        for name in (*used, *(main or ()), *(live or ()), *doubts):
            if name not in rules | params:
                raise unknown("setting", name, rules | params)
        own = [name for name in params if name not in ("games", "seed")]
        shown = tuple((own or used[:4]) if main is None else main)
        is_slow = slow or "games" in params
        movable = [name for name in shown if (rules | params)[name].options() and not is_slow]
        moving = tuple(movable[:1] if live is None else live)
        name = function.__name__.replace("_", "-")
        details = used, shown, moving, presets or {}, is_slow, tuple(doubts), screening, defaults
        return Question(name, title, function, rules_type, params_type, *details)

    return make


def _read_signature(function: Callable[..., Answer]) -> tuple[type[Rules], type[Settings]]:
    hints = get_type_hints(function, include_extras=True)
    parameters = list(inspect.signature(function).parameters.values())
    rules_type = hints.get(parameters[0].name) if parameters else None
    if not (isinstance(rules_type, type) and issubclass(rules_type, Rules)):
        raise InputError(f"{function.__name__} must start with its rules, as in (rules: die_race.Rules, ...).")
    fields: dict[str, Any] = {}
    for parameter in parameters[1:]:
        if parameter.default is parameter.empty:
            raise InputError(f"The parameter {parameter.name!r} of {function.__name__} needs a default.")
        fields[parameter.name] = (hints.get(parameter.name, type(parameter.default)), parameter.default)
    return rules_type, create_model("Parameters", __base__=Settings, **fields)
