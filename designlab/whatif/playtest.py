"""Do the results of real games fit the rules' odds, or is the gap more than luck?"""

from math import ceil
from typing import Annotated

from designlab.die_race import Rules
from designlab.errors import InputError
from designlab.files.sheets import Table, row_list
from designlab.model import Answer, Chart, Method, Setting, question
from designlab.model.answer import Row
from designlab.model.words import listing, number, percent, plural
from designlab.whatif import playtest_sheets as sheets
from designlab.whatif.playtest_evidence import Evidence, of_bombs, of_sprints, of_winners
from designlab.whatif.playtest_luck import LEVEL, Check, luck

LUCK = "Luck alone"
Sheet = Annotated[str, Setting("Playtest sheet", "CSV, TSV or XLSX.", folder="playtests")]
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
    uses=("die_faces", "score", "fuel", "bombs", "supplies", "players", "ending_bomb", "actions_per_turn"),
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
    table = sheets.read_playtest(file)
    kind = _kind(table, results)
    evidence = _evidence(rules, table, kind, sprint_at)
    main = evidence.checks[0]
    is_simulated = "simulated" in f"{table.source} {table.title}".casefold()
    group, average = evidence.axis
    notices = [
        f"{table.source} holds simulated results, not real ones." * is_simulated,
        _impossible(evidence),
        _to_notice(shift, evidence, table),
        _other_kinds(table, kind),
        *(note for note in table.notes if note.startswith(("Skipped as", "Skipped,", "Hidden")) or "did you" in note),
    ]
    return Answer(
        _headline(evidence, table, "simulated " * is_simulated + evidence.unit),
        {LUCK: luck(evidence.checks), "Records checked": len(main.records), "Impossible": len(evidence.impossible)},
        [_row(check, len(evidence.checks)) for check in evidence.checks],
        Chart(
            "bars",
            group,
            average,
            series="Source",
            rows=[
                {group: check.name, "Source": source, average: value}
                for check in evidence.groups
                for source, value in (("Recorded", check.recorded), ("Expected", check.expected))
            ],
        ),
        Method("exact", "two-sided tests at the 5% level, shared among the checks; the numbers needed are estimates"),
        chances=(LUCK, "Share of wins", *(check.name for check in evidence.checks if check.is_share)),
        assumptions=evidence.assumptions,
        strategies=evidence.strategies,
        notice=" ".join(filter(None, notices)),
    )


def _kind(table: Table, wanted: str) -> str:
    kinds = sheets.kinds_in(table)
    if wanted != "any" and wanted not in kinds:
        held = listing(sheets.KINDS[kind] for kind in kinds)
        raise InputError(f"{table.source} has columns for {held}, but not for {sheets.KINDS[wanted]}.")
    return kinds[0] if wanted == "any" else wanted


def _evidence(rules: Rules, table: Table, kind: str, sprint_at: int) -> Evidence:
    if kind == "sprints":
        evidence = of_sprints(rules, sheets.sprints(table), table.source)
    elif kind == "bombs":
        evidence = of_bombs(rules, sheets.bomb_games(table))
    else:
        evidence = of_winners(rules, sheets.wins(table), sprint_at)
    if not evidence.groups:
        raise InputError(f"{table.source} has no {sheets.KINDS[kind]} to check. {_impossible(evidence)}".strip())
    return evidence


def _headline(evidence: Evidence, table: Table, unit: str) -> str:
    chance = luck(evidence.checks)
    oddest = min(evidence.checks, key=lambda check: min(1, len(evidence.checks) * check.luck))
    count = len(evidence.checks[0].records)
    these = f"the {'other ' * bool(evidence.impossible)}{plural(count, unit)}"
    gap = f"{oddest.name.lower()}: {_shown(oddest, oddest.recorded)} against {_shown(oddest, oddest.expected)}"
    if chance <= LEVEL:
        verdict = (
            f"{these} {'does' if count == 1 else 'do'} not fit {evidence.against} ({gap}). "
            f"Luck alone gives so large a gap {_at_most(chance)} of the time."
        )
    else:
        needed = oddest.needed(oddest.recorded - oddest.expected, LEVEL / len(evidence.checks))
        verdict = f"{these} {'fits' if count == 1 else 'fit'} {evidence.against}"
        if needed:
            needed = max(ceil(needed * count / len(oddest.records)), count + 1)
            verdict += (
                f": the gap ({gap}) could be luck. "
                f"If it were real, it would take {_so_many(needed, evidence, table)} to tell"
            )
        verdict += "."
    if evidence.impossible:
        verdict = f"{row_list(list(evidence.impossible))} cannot happen under these rules; {verdict}"
    return verdict[0].upper() + verdict[1:]


def _to_notice(shift: int, evidence: Evidence, table: Table) -> str:
    main = evidence.checks[0]
    gap = main.expected * shift / 100
    if not (needed := main.needed(gap, LEVEL / len(evidence.checks))):
        return ""
    example = f"{main.name.lower()}: {_shown(main, main.expected - gap)} in place of {_shown(main, main.expected)}"
    return f"Noticing a {shift}% shift ({example}) takes {_so_many(needed, evidence, table)}."


def _at_most(chance: float) -> str:
    return percent(chance).replace("<", "under ") if chance < 0.0001 else f"at most {percent(chance)}"


def _so_many(records: int, evidence: Evidence, table: Table) -> str:
    """To two figures, because it is rough; and in games too, where the sheet says how long one is."""
    text = f"about {plural(_rough(records), evidence.unit)}"
    if evidence.unit != "game" and (games := sheets.games_in(table)):
        in_all = len(evidence.checks[0].records) + len(evidence.impossible)
        text += f" ({plural(_rough(ceil(records * games / in_all)), 'game')})"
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


def _other_kinds(table: Table, kind: str) -> str:
    others = [sheets.KINDS[other] for other in sheets.kinds_in(table) if other != kind]
    return f"The sheet also has {listing(others)}: choose them under 'Results to check'." if others else ""


QUESTIONS = (playtest,)
