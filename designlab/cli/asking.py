"""The commands that give an answer: ask, sweep and fix."""

import re
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from designlab import catalogue, whatif
from designlab.cli.options import Changes, RulesFile, check_destination, load_rules, pairs, save
from designlab.errors import InputError
from designlab.session.request import FIX, SCORECARD, SWEEP, Request, Tool
from designlab.session.store import Documents
from designlab.settings import Field, steps
from designlab.views import exports, terminal
from designlab.whatif.fixes import ideas_for, usual_targets
from designlab.whatif.grid import MAX_POINTS
from designlab.whatif.survey import Survey, Version


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Name = Annotated[str, typer.Argument(help="`designlab ask` lists the questions.")]
Printed = Annotated[Format, typer.Option(help="How to print the answer.")]
Output = Annotated[Path | None, typer.Option(help="Save to a .csv, .xlsx, .json, .png or .svg file.")]


def ask(
    question: Annotated[str | None, typer.Argument(help="Leave it out to list the questions.")] = None,
    settings: Annotated[bool, typer.Option("--settings", help="List what --set can change.")] = False,
    paths: Annotated[list[Path] | None, typer.Option("--rules", help="A rules file, or several to compare.")] = None,
    changes: Changes = None,
    format: Printed = Format.table,
    output: Output = None,
) -> None:
    """Answer a question, for one version of the rules or for several side by side."""
    if question is None:
        lines = [(name, q.rules_type.title, q.title) for name, q in catalogue.QUESTIONS.items()]
        return terminal.print_table(["Question", "Game", "Asks"], lines)
    paths = paths or []
    requests = [_request(question, path, changes) for path in paths] or [_request(question, None, changes)]
    if settings:
        return _list_settings(requests[0])
    if not paths[1:]:
        return _show(requests[0], format, output)
    names = [path.stem for path in paths] if len({path.stem for path in paths}) == len(paths) else list(map(str, paths))
    versions = {name: each.rules for name, each in zip(names, requests, strict=True)}
    caveat = " ".join(dict.fromkeys(each.caveat for each in requests if each.caveat))
    tool = Tool(SCORECARD, versions=tuple(names))
    return _show(replace(requests[0], tool=tool, caveat=caveat, given=versions), format, output)


def sweep(
    question: Name,
    over: Annotated[
        list[str], typer.Option(metavar="NAME=A..B[..STEP]|A,B,C", help="One or two. NAME alone takes its slider.")
    ],
    metric: Annotated[str | None, typer.Option(help="Default: the question's first.")] = None,
    rules: RulesFile = None,
    changes: Changes = None,
    format: Printed = Format.table,
    output: Output = None,
) -> None:
    """Show how a figure depends on one setting or two."""
    request = _request(question, rules, changes)
    typed = pairs([text if "=" in text else f"{text}=" for text in over])
    axes = {name: tuple(_values(request.question.field(name), text)) for name, text in typed.items()}
    _show(replace(request, tool=Tool(SWEEP, axes, metric)), format, output)


def fix(
    question: Name,
    goals: Annotated[
        list[str] | None,
        typer.Option("--goal", metavar="METRIC<=2%|METRIC=10..14", help="By default, the question's own."),
    ] = None,
    ideas: Annotated[
        list[str] | None, typer.Option("--try", metavar="IDEA", help="Default: those that treat the goals.")
    ] = None,
    only_list: Annotated[bool, typer.Option("--ideas", help="Only list the ideas.")] = False,
    rules: RulesFile = None,
    changes: Changes = None,
    format: Printed = Format.table,
    output: Output = None,
) -> None:
    """Find the smallest changes to the rules that meet some goals."""
    request = _request(question, rules, changes)
    if only_list or not (
        goals or usual_targets(Survey(request.question).ask(Version(request.rules, request.settings)))
    ):
        offered = ideas_for(request.question, request.question.settle(request.rules, request.settings)[0])
        terminal.print_table(["Idea for --try", "For"], [(idea, flaw) for flaw in offered for idea in offered[flaw]])
        return terminal.say(f"Add --goal 'METRIC<=NUMBER'. `designlab ask {question} --format json` names the metrics.")
    tool = Tool(FIX, targets=tuple(map(whatif.Target.parse, goals or ())), ideas=tuple(ideas) if ideas else None)
    return _show(replace(request, tool=tool), format, output)


def _request(name: str, path: Path | None, changes: list[str] | None) -> Request:
    """The question, under the rules of --rules or else of the game's starting file."""
    question, settings = catalogue.find_question(name), pairs(changes)
    working = load_rules(question.rules_type, Documents.scratch(), path).checked()
    caveat = "" if question.rules_type.sheet in settings else working.assumed  # an answer names a sheet that is set
    return Request(question, working.rules, settings, caveat=caveat)


def _show(request: Request, format: Format, output: Path | None) -> None:
    """Work out the answer, and print it or save it."""
    request.values()  # this reads any sheet that is set, which the output must not replace
    title, kind = request.question.title, check_destination(output, exports.KINDS) if output else ""
    with terminal.progress_bar():
        result = replace(request, caveat="").result()
    answer = result.answer.noting(request.caveat)  # in the notice, which every format shows
    result = replace(result, answer=answer)
    if output or format == Format.csv:
        assumed = [f"Assumed: {text}" for text in answer.assumptions]
        terminal.warn("\n".join(filter(None, [answer.notice, *assumed])))
    if output:
        save(output, exports.export(title, result, kind))
    elif format == Format.table:
        terminal.print_answer(title, result)
    else:
        print((exports.as_csv(answer) if format == Format.csv else exports.as_json(title, result)).rstrip("\n"))


def _values(field: Field, text: str) -> list[Any]:
    """The values that `--over` gives a setting. Lists and formulas have commas, so semicolons part those."""
    if not text:
        return field.options()
    if not field.is_number:
        parts = text.split(";" if ";" in text or field.kind == "numbers" else ",")
        return [part.strip() for part in parts]
    return [number for part in re.split("[,;]", text) for number in _numbers(field, part)]


def _numbers(field: Field, text: str) -> list[Any]:
    """One number, or a range."""
    try:
        numbers: list[Any] = [int(part) if field.kind == "whole" else float(part) for part in text.split("..")]
        if ".." in text:
            first, last, step = (
                numbers if len(numbers) != 2 else (*numbers, 1 if field.kind == "whole" else field.setting.step)
            )
            numbers = steps(first, min(last, first + step * MAX_POINTS), step)
    except (ValueError, ArithmeticError):
        kind = "whole numbers" if field.kind == "whole" else "numbers"
        raise InputError(f"{field.label} takes {kind}, as in 1..9, 10..50..5 or 2,3,5; not {text!r}.") from None
    return numbers


def _list_settings(request: Request) -> None:
    lines = []
    for name, value in request.values().items():
        field = request.question.field(name)
        limits = " to ".join(f"{limit:,}" for limit in field.setting.limits or ())
        allowed = ", ".join(map(str, field.setting.choices or ())) or limits
        now = str(value) if field.kind in ("choice", "switch") else field.setting.show(value)
        lines.append((name, field.label, now, allowed))
    terminal.print_table(["Name", "Setting", "Now", "Allowed"], lines)
