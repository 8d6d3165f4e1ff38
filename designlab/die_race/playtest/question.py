"""Do the results of real games fit the rules' odds, or is the gap more than luck?"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Annotated

from designlab.die_race import Rules
from designlab.die_race.playtest import sheets
from designlab.die_race.playtest.evidence import Evidence, of_bombs, of_games, of_sprints
from designlab.die_race.playtest.games import played_games, sent_games
from designlab.die_race.playtest.luck import LEVEL, Check, luck
from designlab.errors import InputError
from designlab.files.sheets import SheetTable, Source, row_list
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row
from designlab.share.kit.results import INBOX, GameResult, changed_rules, kept_results
from designlab.words import listing, number, percent, plural

LUCK = "Luck alone"
_NO_SEATS = "The seats cannot be checked, since the notes do not say who went first. Add a First player column."
Sheet = Annotated[str, Setting("Playtest sheet", "CSV, XLSX, XLS or ODS.", folder="playtests")]
Results = Annotated[str, Setting("Results to check", choices={"any": "whatever the sheet has", **sheets.KINDS})]
Shift = Annotated[
    int, Setting("Shift worth noticing, %", "Of the expected average.", limits=(1, 100), slider=(5, 50), step=5)
]
SprintAt = Annotated[
    int,
    Setting("Players sprint at", "The fuel they hold. It sets the odds of winners.", limits=(1, 100), slider=(1, 6)),
]


@question(
    "Does my playtest fit the odds?",
    uses=(
        "die_faces",
        "wild_faces",
        "score",
        "fuel",
        "bombs",
        "supplies",
        "players",
        "ending_bomb",
        "actions_per_turn",
    ),
    main=("file", "results", "shift"),
    live=(),
)
def playtest(
    rules: Rules,
    file: Sheet = "simulated-sprints.csv",
    results: Results = "any",
    shift: Shift = 10,
    sprint_at: SprintAt = 3,
) -> Answer:
    if Path(file).name == INBOX:
        return _returned(rules, shift, sprint_at)
    table = sheets.read_playtest(file)
    kind = _kind(table, results)
    evidence = _evidence(rules, table, kind, sprint_at)
    is_simulated = "simulated" in f"{table.source} {table.title}".casefold()
    answer = verdict(evidence, shift, f"simulated {evidence.unit}" if is_simulated else "")
    notices = [f"{table.source} holds simulated results, not real ones." if is_simulated else "", answer.notice]
    return replace(
        answer,
        notice=" ".join(filter(None, [*notices, _other_kinds(table, kind), *table.notes])),
        assumptions=tuple(text for text in answer.assumptions if text not in rules.assumptions(playtest.uses)),
    )


def verdict(evidence: Evidence, shift: int = 10, unit: str = "") -> Answer:
    """What the evidence shows, wherever its records came from. `shift` is the percentage worth noticing."""
    checks, (group, average) = evidence.checks, evidence.axis
    remarks: list[Row] = [{"Check": f"Remark, row {row}", "Notes": text} for row, text in evidence.remarks]
    figures = listing(f"{name.lower()} {number(value)}" for name, value in evidence.figures.items())
    bars: list[Row] = [
        {group: check.name, "Source": source, average: value}
        for check in evidence.groups
        for source, value in (("Recorded", check.recorded), ("Expected", check.expected))
    ]
    tested = {LUCK: luck(checks), "Records checked": len(checks[0].records)} if checks else {"Records checked": 0}
    return Answer(
        (_headline(evidence, unit or evidence.unit) if checks else _NO_SEATS)
        + (f" On average: {figures}." if evidence.figures else ""),
        {**tested, "Impossible": len(evidence.impossible), **evidence.figures},
        [*(_row(check, len(checks)) for check in checks), *evidence.rows, *remarks],
        Chart("bars", group, average, series="Source", rows=bars)
        if bars
        else Chart("bars", "Check", "Recorded", rows=evidence.rows),
        evidence.method,
        chances=(LUCK, "Share of wins", *(check.name for check in checks if check.is_share)),
        assumptions=evidence.assumptions if checks else (),
        strategies=evidence.strategies if checks else (),
        notice=f"{_impossible(evidence)} {_to_notice(shift, evidence) if checks else ''}".strip(),
    )


def judge(rules: Rules, results: Sequence[GameResult]) -> str:
    """How the results that kits sent back stand against the odds."""
    evidence = of_games(rules, sent_games(results), sprint_at=3)
    if not evidence.checks:
        return "None has a single winner, so the seats cannot be checked."
    return f"{verdict(evidence).headline} For those odds: {evidence.strategies[0].lower()}."


def _returned(rules: Rules, shift: int, sprint_at: int) -> Answer:
    """Of the results that kits sent back, those that were played under these rules."""
    sent = [result for result in kept_results() if result.game == rules.game]
    own = [result for result in sent if result.rules == changed_rules(rules)]
    others = listing(dict.fromkeys(f"“{result.version}”" for result in sent if result not in own))
    if not (evidence := of_games(rules, sent_games(own), sprint_at)).checks:
        raise InputError(f"No game with one winner has come back for these rules. Other versions: {others}.")
    return verdict(evidence, shift).noting(f"Versions left out, for their other rules: {others}.")


def describe_playtest(file: Source) -> list[str]:
    """What is read from a playtest sheet, in sentences. The last is the result."""
    table = sheets.read_playtest(file)
    counts = {
        "sprints": lambda: plural(len(sheets.sprints(table)), "sprint"),
        "bombs": lambda: f"the bomb draws of {plural(len(sheets.bomb_games(table)), 'game')}",
        "winners": lambda: f"the results of {plural(len(played_games(table)), 'game')}",
    }
    found = [counts[kind]() for kind in sheets.kinds_in(table)]
    return [*table.about, *table.notes, f"That gives {listing(found)}."]


def _kind(table: SheetTable, wanted: str) -> str:
    kinds = sheets.kinds_in(table)
    if wanted != "any" and wanted not in kinds:
        held = listing(sheets.KINDS[kind] for kind in kinds)
        raise InputError(f"{table.source} has columns for {held}, but not for {sheets.KINDS[wanted]}.")
    return kinds[0] if wanted == "any" else wanted


def _evidence(rules: Rules, table: SheetTable, kind: str, sprint_at: int) -> Evidence:
    if kind == "sprints":
        evidence = of_sprints(rules, sheets.sprints(table), table.source)
    elif kind == "bombs":
        evidence = of_bombs(rules, sheets.bomb_games(table))
    else:
        evidence = of_games(rules, played_games(table), sprint_at)
    if kind != "winners":
        evidence.games = sheets.games_in(table)
        evidence.remarks = [(line.number, line.cells["remarks"]) for line in table.lines if "remarks" in line.cells]
    if not evidence.groups and not evidence.rows:
        raise InputError(f"{table.source} has no {sheets.KINDS[kind]} to check. {_impossible(evidence)}".strip())
    return evidence


def _headline(evidence: Evidence, unit: str) -> str:
    chance = luck(evidence.checks)
    oddest = min(evidence.checks, key=lambda check: check.luck)
    if chance > LEVEL and oddest.is_share:
        oddest = max(evidence.checks, key=lambda check: abs(check.recorded - check.expected))
    count = len(evidence.checks[0].records)
    these = f"{'the other' if evidence.impossible else 'the'} {plural(count, unit)}"
    gap = f"{oddest.name.lower()}: {_shown(oddest, oddest.recorded)} against {_shown(oddest, oddest.expected)}"
    if chance <= LEVEL:
        text = (
            f"{these} {'does' if count == 1 else 'do'} not fit {evidence.against} ({gap}). "
            f"Luck alone gives so large a gap {_at_most(chance)} of the time."
        )
    else:
        needed = oddest.needed(oddest.recorded - oddest.expected, LEVEL / len(evidence.checks))
        text = f"{these} {'fits' if count == 1 else 'fit'} {evidence.against}"
        if needed:
            needed = max(ceil(needed * count / len(oddest.records)), count + 1)
            text += (
                f": the gap ({gap}) could be luck. If it were real, it would take {_so_many(needed, evidence)} to tell"
            )
        text += "."
    if evidence.impossible:
        text = f"{row_list(list(evidence.impossible))} cannot happen under these rules; {text}"
    return text[0].upper() + text[1:]


def _to_notice(shift: int, evidence: Evidence) -> str:
    main = evidence.checks[0]
    gap = main.expected * shift / 100
    if not (needed := main.needed(gap, LEVEL / len(evidence.checks))):
        return ""
    example = f"{main.name.lower()}: {_shown(main, main.expected - gap)} in place of {_shown(main, main.expected)}"
    return f"Noticing a {shift}% shift ({example}) takes {_so_many(needed, evidence)}."


def _at_most(chance: float) -> str:
    return percent(chance).replace("<", "under ") if chance < 0.0001 else f"at most {percent(chance)}"


def _so_many(records: int, evidence: Evidence) -> str:
    """To two figures, because it is rough; and in games too, where the sheet says how long one is."""
    text = f"about {plural(_rough(records), evidence.unit)}"
    if evidence.unit != "game" and evidence.games:
        in_all = len(evidence.checks[0].records) + len(evidence.impossible)
        text += f" ({plural(_rough(ceil(records * evidence.games / in_all)), 'game')})"
    return text


def _rough(count: int) -> int:
    step: int = 10 ** max(0, len(str(count)) - 2)
    return ceil(count / step) * step


def _shown(check: Check, value: float) -> str:
    return percent(value) if check.is_share else number(value)


def _row(check: Check, checks: int) -> Row:
    low, high = check.usual(LEVEL / checks)
    return {
        "Check": check.name,
        "Recorded": check.recorded,
        "Expected": check.expected,
        "Luck's range": f"{_shown(check, low)} to {_shown(check, high)}",
        LUCK: min(1.0, checks * check.luck),
    }


def _impossible(evidence: Evidence) -> str:
    if not evidence.impossible:
        return ""
    first = [f"Row {row}: {cause}." for row, cause in list(evidence.impossible.items())[:3]]
    return " ".join([*first, "That is a slip in the notes, or the game was played by other rules."])


def _other_kinds(table: SheetTable, kind: str) -> str:
    others = [sheets.KINDS[other] for other in sheets.kinds_in(table) if other != kind]
    return f"The sheet also has {listing(others)}: choose them under 'Results to check'." if others else ""
