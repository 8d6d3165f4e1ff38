"""Do the results of real games fit the rules' odds, or is the gap more than luck?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Annotated

from designlab.die_race import Rules
from designlab.die_race.playtest import sheets
from designlab.die_race.playtest.evidence import Evidence, of_bombs, of_games, of_sprints
from designlab.die_race.playtest.games import played_games, sent_games
from designlab.die_race.playtest.significance import LEVEL, Check, joint_p_value
from designlab.errors import InputError
from designlab.files.places import RETURNED
from designlab.files.sheets import SheetTable, Source, row_list
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row
from designlab.playtests.codes import GameResult, changed_rules
from designlab.playtests.games import returned_games
from designlab.playtests.inbox import read_inbox
from designlab.words import listing, number, percent, plural

LUCK = "Luck alone"
_DICE_AND_DECK = ("die_faces", "wild_faces", "score", "fuel", "bombs", "supplies")
_NO_SEATS = "Add a First player column: the seats cannot be checked until the notes say who went first."


def _read_all(table: SheetTable) -> None:
    """Read every kind of result that the sheet has, and tell the table what its rows gave."""
    kinds, found = sheets.kinds_in(table), []
    if "sprints" in kinds:
        table.read_as |= {s.row: f"{plural(s.dice, 'die', 'dice')} went {s.distance}" for s in sheets.sprints(table)}
        found.append(plural(len(table.read_as), "sprint"))
    if "bombs" in kinds:
        for n, game in enumerate(games := sheets.bomb_games(table), 1):
            table.read_as |= {b.row: f"Game {n}: bombs on draws {listing(each.draw for each in game)}" for b in game}
        found.append(f"the bomb draws of {plural(len(games), 'game')}")
    if "winners" in kinds:
        found.append(f"the results of {plural(len(played_games(table)), 'game')}")
    table.result = listing(found)


def _as_read(file: Source) -> SheetTable:
    """The sheet with what each row was read as, as far as it can be read."""
    table = sheets.read_playtest(file)
    with suppress(InputError):
        _read_all(table)
    return table


Sheet = Annotated[
    str,
    Setting("Playtest sheet", f"A spreadsheet, or {RETURNED} from kits.", folder="playtests", reader=_as_read),
]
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
    uses=(*_DICE_AND_DECK, "players", "ending_bomb", "actions_per_turn", "max_dice"),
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
    """Test a sheet of sprints, bomb draws or winners, or the games that kits sent back, against the rules."""
    if Path(file).name == RETURNED:
        return _returned(rules, shift, sprint_at)
    table = sheets.read_playtest(file)
    kinds = {kind: sheets.KINDS[kind] for kind in sheets.kinds_in(table)}
    if (kind := next(iter(kinds)) if results == "any" else results) not in kinds:
        raise InputError(f"{table.source} has columns for {listing(kinds.values())}, but not for {sheets.KINDS[kind]}.")
    evidence, others = _evidence(rules, table, kind, sprint_at), [name for each, name in kinds.items() if each != kind]
    is_simulated = "simulated" in f"{table.source} {table.title}".casefold()
    answer = verdict(evidence, shift, f"simulated {evidence.unit}" if is_simulated else "")
    notices = [f"{table.source} holds simulated results, not real ones." if is_simulated else "", answer.notice]
    notices += [f"The sheet also has {listing(others)}: choose them under 'Results to check'."] if others else []
    return replace(
        answer,
        notice=" ".join(filter(None, [*notices, *table.notes])),
        assumptions=tuple(text for text in answer.assumptions if text not in rules.assumptions(playtest.uses)),
    )


def verdict(evidence: Evidence, shift: int = 10, unit: str = "") -> Answer:
    """What the evidence shows, wherever its records came from. `shift` is the percentage worth noticing."""
    checks, (group, average) = evidence.checks, evidence.axis
    remarks: list[Row] = [{"Check": f"Remark, row {row}", "Notes": text} for row, text in evidence.remarks]
    figures = listing(f"{name.lower()} {number(value)}" for name, value in evidence.figures.items())
    averages, forecast = evidence.figures and f"On average: {figures}.", checks and _to_notice(shift, evidence)
    bars: list[Row] = [
        {group: check.name, "Source": source, average: value}
        for check in evidence.groups
        for source, value in (("Recorded", check.recorded), ("Expected", check.expected))
    ]
    tested, count = ({LUCK: joint_p_value(checks)}, len(checks[0].records)) if checks else ({}, 0)
    untested = Chart("bars", "Check", "Recorded", rows=evidence.rows)
    return Answer(
        _headline(evidence, unit or evidence.unit, shift) if checks else _NO_SEATS,
        {**tested, "Records checked": count, "Impossible": len(evidence.impossible), **evidence.figures},
        [*(_row(check, len(checks)) for check in checks), *evidence.rows, *remarks],
        Chart("bars", group, average, series="Source", rows=bars) if bars else untested,
        evidence.method,
        chances=(LUCK, "Share of wins", *(check.name for check in checks if check.is_share)),
        assumptions=evidence.assumptions if checks else (),
        strategies=evidence.strategies if checks else (),
        notice=" ".join(str(notice) for notice in (_impossible(evidence), averages, forecast) if notice),
    )


def judge(rules: Rules, results: Sequence[GameResult]) -> str:
    """How the games that kits sent back stand against the odds, in sentences."""
    evidence = of_games(rules, sent_games(results), sprint_at=3)
    if not evidence.checks:
        return "None has a single winner, so the seats cannot be checked."
    return f"{verdict(evidence).unless_stalled().headline} The odds assume that {evidence.strategies[0].lower()}."


def _returned(rules: Rules, shift: int, sprint_at: int) -> Answer:
    """The verdict on the games that kits sent back and that were played under these rules, by whatever name."""
    inbox = read_inbox()
    sent = [game.result for game in returned_games(inbox) if game.counts and game.result.game == rules.game]
    own = [result for result in sent if result.rules == changed_rules(rules)]
    others = dict.fromkeys(f"“{result.version}”" for result in sent if result.rules != changed_rules(rules))
    notice = f"Games of {listing(others)} are left out, for their other rules. " if others else ""
    if not (evidence := of_games(rules, sent_games(own), sprint_at)).checks:
        raise InputError(f"No game with one winner has come back for these rules. {notice}{inbox.damage}".strip())
    return verdict(evidence, shift).noting(f"{notice}{inbox.damage}".strip())


def describe_playtest(file: Source) -> list[str]:
    """What is read from a playtest sheet, in sentences. The last is the result."""
    _read_all(table := sheets.read_playtest(file))
    return [*table.about, *table.notes, f"That gives {table.result}."]


def _evidence(rules: Rules, table: SheetTable, kind: str, sprint_at: int) -> Evidence:
    """The sheet's records of this kind, beside what the rules expect of them."""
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


def _headline(evidence: Evidence, unit: str, shift: int) -> str:
    """Whether the records fit and, if they do so far, how many more would show a gap of `shift` percent or more."""
    chance, count = joint_p_value(evidence.checks), len(evidence.checks[0].records)
    main, oddest = evidence.checks[0], min(evidence.checks, key=lambda check: check.p_value)
    if chance > LEVEL and oddest.is_share:
        whole = [check for check in evidence.checks if len(check.records) == count]  # a third seat is in few games
        oddest = max(whole, key=lambda check: abs(check.recorded - check.expected))
    these = f"{'the other' if evidence.impossible else 'the'} {plural(count, unit)}"
    gap = f"{oddest.name.lower()}: {_shown(oddest, oddest.recorded)} against {_shown(oddest, oddest.expected)}"
    if len(oddest.records) < count:
        gap += f", in {len(oddest.records)} of them"
    if chance <= LEVEL:
        text = (
            f"{these} {'does' if count == 1 else 'do'} not fit {evidence.against} ({gap}). "
            f"Look for a cause: luck alone does that {_at_most(chance)} of the time."
        )
    else:
        text = f"{these} {'fits' if count == 1 else 'fit'} {evidence.against} so far ({gap})."
        seen = oddest.recorded - oddest.expected
        matters = abs(seen) >= abs(oddest.expected) * shift / 100
        if matters and (more := oddest.more_needed(seen, LEVEL / len(evidence.checks))):
            text += f" Keep playing: if that gap is real, {_so_many_more(more, oddest, evidence)} would settle it."
        elif more := _more_for_shift(shift, evidence):
            text += f" That gap is small. A gap of {shift}% would take {_so_many_more(more, main, evidence)} to show."
    if evidence.impossible:
        text = f"{row_list(list(evidence.impossible))} cannot happen under these rules; {text}"
    return text[0].upper() + text[1:]


def _more_for_shift(shift: int, evidence: Evidence) -> int | None:
    """How many more records would show that the main check's average is `shift` percent below the rules'."""
    main = evidence.checks[0]
    return main.more_needed(-main.expected * shift / 100, LEVEL / len(evidence.checks))


def _to_notice(shift: int, evidence: Evidence) -> str:
    """A sentence on how much more play would show a shift of that percentage; empty if no likely amount would."""
    if not (more := _more_for_shift(shift, evidence)):
        return ""
    main = evidence.checks[0]
    example = f"{_shown(main, main.expected * (1 - shift / 100))} in place of {_shown(main, main.expected)}"
    return f"Noticing a {shift}% shift ({main.name.lower()}: {example}) takes {_so_many_more(more, main, evidence)}."


def _at_most(chance: float) -> str:
    """An upper bound on a chance, in words."""
    return percent(chance).replace("<", "under ") if chance < 0.0001 else f"at most {percent(chance)}"


def _so_many_more(more: int, check: Check, evidence: Evidence) -> str:
    """So many more of this check's records, as "about 150 more sprints (30 games)". Not every record has each check."""
    count = len(evidence.checks[0].records)
    records = ceil(more * count / len(check.records))
    text = f"about {plural(_rough(records), f'more {evidence.unit}')}"
    if evidence.unit != "game" and evidence.games:
        text += f" ({plural(_rough(ceil(records * evidence.games / (count + len(evidence.impossible)))), 'game')})"
    return text


def _rough(count: int) -> int:
    """The count, rounded up to two figures."""
    step: int = 10 ** max(0, len(str(count)) - 2)
    return ceil(count / step) * step


def _shown(check: Check, value: float) -> str:
    return percent(value) if check.is_share else number(value)


def _row(check: Check, checks: int) -> Row:
    """The table's row for one of so many checks."""
    low, high = check.usual(LEVEL / checks)
    return {
        "Check": check.name,
        "Recorded": check.recorded,
        "Expected": check.expected,
        "Luck's range": f"{_shown(check, low)} to {_shown(check, high)}",
        LUCK: min(1.0, checks * check.p_value),
    }


def _impossible(evidence: Evidence) -> str:
    """Why the rules cannot give the first few impossible records; empty if there are none."""
    if not evidence.impossible:
        return ""
    first = [f"Row {row}: {cause}." for row, cause in list(evidence.impossible.items())[:3]]
    return " ".join([*first, "That is a slip in the notes, or the game was played by other rules."])
