"""Whole games as people note them: by seat or by name, with a row for each game or for each player."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from designlab.die_race.playtest.sheets import TICKS, has_turns, records, whole_cell
from designlab.errors import InputError
from designlab.files.incoming import located
from designlab.files.sheets import Line, SheetTable
from designlab.files.spelling import as_number, key
from designlab.playtests.codes import MAX_SEATS, GameResult
from designlab.words import listing, ordinal

LATER = 0
"""In place of a seat, where all that is known is that the first player did not win."""

_SHARED = re.compile(r"tied?|drawn?|shared|none|nobody|-|")
_NAMED_SCORE = re.compile(r"([^\d,;/:=–-]*)[:=\s]*((?<!\d)-?\d+(?:\.\d+)?)")
_SCORE_WORD = re.compile(r"(?i)('s)?\W*\b(score|points)\b\W*")
_SEAT = r"(?:player|seat|p)?(\d|first|second|third|fourth|fifth|sixth)(?:st|nd|rd|th)?(?:player|seat)?"


@dataclass(frozen=True)
class PlayedGame:
    """One real game, wherever its result came from. Anything may be unknown."""

    players: int | None = None
    winner: int | None = None
    """A seat, from 1 for whoever went first, or `LATER`. None if the win was shared or the seats are not known."""
    scores: tuple[float, ...] = ()
    """One for each player, in turn order where that is known."""
    minutes: float | None = None
    remarks: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """In the order of the scores."""
    winner_name: str = ""
    row: int = 0
    """Where it stands in its sheet or list."""


def played_games(table: SheetTable) -> list[PlayedGame]:
    """The games in a sheet of winners or scores. What had to be assumed is added to the table's notes."""
    if has_turns(table) and "game" not in table.headings:
        raise InputError(f"{table.source} has several rows to a game, so its winners need a game column.")
    lines = records(table, ("winner",) if has_turns(table) else table.headings.keys() - {"game", "title"})
    if any(name.startswith(("seat of", "win of")) for name in table.headings):
        lines = [own for line in lines for own in _row_for_each_player(line)]
    ticked = all(key(line.cells.get("winner", "")) in TICKS for line in lines)
    games, guesses = [], dict[str, list[int]]()
    for rows in _by_game(table, lines):
        with located(table.where(rows[0])):
            game, notes = _game(rows, _noted(rows, ticked, table))
        games.append(game)
        for note in notes:
            guesses.setdefault(note, []).append(game.row)
    for note, numbers in guesses.items():
        table.note_rows(note, numbers)
    return games


def sent_games(results: Sequence[GameResult]) -> list[PlayedGame]:
    """The games that kits sent back, given one result for each."""
    games = []
    for row, sent in enumerate(results, 1):
        seat = sent.winners[0] if len(sent.winners) == 1 else None
        remarks = tuple(map(" ".join, sent.answers))
        games.append(PlayedGame(len(sent.names), seat, tuple(sent.scores), sent.minutes, remarks, row=row))
    return games


def _row_for_each_player(line: Line) -> list[Line]:
    """A game's row with columns for each player, as in BoardGameGeek's logs, as if each had a row of their own."""
    columns = {"player": "player", "seat": "seat of", "distance": "score", "winner": "win of"}
    shared = {name: cell for name, cell in line.cells.items() if name in ("winner", "first", "minutes", "remarks")}
    rows: list[Line] = []
    for n in range(1, MAX_SEATS + 1):
        own = {name: line.cells[f"{column} {n}"] for name, column in columns.items() if f"{column} {n}" in line.cells}
        if own.keys() - {"winner"} or TICKS.get(key(own.get("winner", ""))):
            if key(own.setdefault("player", f"Player {n}")) in [key(_who(row)) for row in rows]:
                own["player"] += f" ({n})"
            rows.append(line._replace(cells=shared | own | {"game": f"row {line.number}"}))
    return rows


def _who(line: Line) -> str:
    """The name, or else the seat, of the player whose row this is; empty if the row is a whole game's."""
    return line.cells.get("player") or line.cells.get("seat", "")


def _by_game(table: SheetTable, lines: Iterable[Line]) -> list[list[Line]]:
    """The lines of each game. They share its label, which may be on the first only; and no player has two."""
    games: list[list[Line]] = []
    latest: dict[str, list[Line]] = {}
    label = ""
    for line in lines:
        label = key(line.cells.get("game", label))
        rows = latest.get(label, [])
        if not rows or not (has_turns(table) or (_who(line) and key(_who(line)) not in [key(_who(r)) for r in rows])):
            rows = latest[label] = []
            games.append(rows)
        rows.append(line)
    return games


class _Notes(NamedTuple):
    """A game as it was written down, before its names are turned into seats."""

    names: list[str]
    scores: list[str]
    players: int | None
    first: str
    winners: list[str]
    by_seat: bool
    """Whether the notes say that the names are in turn order."""


def _game(rows: Sequence[Line], noted: _Notes) -> tuple[PlayedGame, list[str]]:
    """The game, and what was assumed of it."""
    names, winners, assumed = noted.names, noted.winners, []
    scores = [_score(score) for score in noted.scores] if len(noted.scores) >= max(len(names), 2) else []
    if scores and not winners:
        winners = [names[p] if names else str(p + 1) for p, score in enumerate(scores) if score == max(scores)]
        assumed.append("With no winner noted, the highest score wins")
    if names and not noted.by_seat and (len(names) > 2 or not noted.first):
        assumed.append("Players are taken to be listed in turn order")
    if not (winner := winners[0] if len(winners) == 1 and not _SHARED.fullmatch(key(winners[0])) else ""):
        assumed.append("Not counted among the wins, with no single winner")
    start = _place(noted.first, names, "first player") if noted.first and names else 0
    names, scores = names[start:] + names[:start], scores[start:] + scores[:start]
    seat = _winning_seat(winner, names, noted) if winner else None
    person = names[seat - 1] if seat and names else winner
    return PlayedGame(
        noted.players,
        seat,
        tuple(scores),
        next((_minutes(line.cells["minutes"]) for line in rows if "minutes" in line.cells), None),
        tuple(dict.fromkeys(line.cells["remarks"] for line in rows if "remarks" in line.cells)),
        tuple(names),
        "" if _seat(person) else person,
        rows[0].number,
    ), assumed


def _winning_seat(winner: str, in_turn_order: Sequence[str], noted: _Notes) -> int | None:
    """The winner's seat; `LATER` if all that is known is that it is not the first; None if nothing is."""
    if in_turn_order:
        return _place(winner, in_turn_order, "winner") + 1
    seat, first = _seat(winner), _seat(noted.first)
    if not noted.first or (seat and first in (None, 1)):
        return seat
    if seat and first and noted.players:  # the numbers stand for people round the table
        return (seat - first) % noted.players + 1
    return 1 if key(noted.first) == key(winner) else 2 if noted.players == 2 else LATER


def _noted(rows: Sequence[Line], ticked: bool, table: SheetTable) -> _Notes:
    """What one game's rows say. With `ticked`, the winner's column holds ticks, and not seats or names."""
    people = {key(_who(line)): line for line in reversed(rows) if _who(line)}
    winners = _listed(_agreed(line.cells.get("winner", "") for line in rows)) if not (ticked and people) else []
    marked = [line for line in rows if _is_ticked(line, "winner") or _seat(line.cells.get("place", "")) == 1]
    winners = winners or list(dict.fromkeys(map(_who, marked)))
    firsts = (_who(line) if _is_ticked(line, "first") and people else line.cells.get("first", "") for line in rows)
    first = _agreed(each for each in firsts if TICKS.get(key(each)) != 0)
    if len(people) < 2:
        return _line_up(rows[0], first, winners)
    own, by_seat = _in_turn_order(sorted(people.values(), key=lambda line: line.number))
    scores = [] if has_turns(table) else [line.cells["distance"] for line in own if "distance" in line.cells]
    return _Notes([_who(line) for line in own], scores, len(own), first, winners, by_seat)


def _in_turn_order(rows: list[Line]) -> tuple[list[Line], bool]:
    """The players' rows by their noted seats, and whether those settle the order.

    With only one seat noted, or none, the players are taken to be listed in order round the table.
    """
    seats = [_seat(line.cells.get("seat", "")) for line in rows]
    noted = {seat: place for place, seat in enumerate(seats) if seat}
    if len(noted) < len(seats) - seats.count(None) or max(noted, default=0) > len(rows):
        raise InputError(f"The {len(rows)} players cannot have the seats {listing(filter(None, seats))}.")
    if len(noted) < 2:
        start = next((place - seat + 1 for seat, place in noted.items()), 0)
        return rows[start:] + rows[:start], len(noted) == len(rows) - 1
    rest = (line for line, seat in zip(rows, seats, strict=True) if not seat)
    in_order = [rows[noted[seat]] if seat in noted else next(rest) for seat in range(1, len(rows) + 1)]
    return in_order, len(noted) >= len(rows) - 1


def _is_ticked(line: Line, column: str) -> bool:
    return bool(TICKS.get(key(line.cells.get(column, ""))))


def _line_up(line: Line, first: str, winners: list[str]) -> _Notes:
    """What a game's single row says, in columns by seat, in lists in one cell, or in a column for each person."""
    cells, seats = line.cells, range(1, MAX_SEATS + 1)
    by_seat, scores = ([cells[f"{c} {n}"] for n in seats if f"{c} {n}" in cells] for c in ("player", "score"))
    if all(as_number(cell) is not None for cell in by_seat):
        by_seat, scores = [], scores or by_seat
    count = whole_cell(cells, "players", 2, MAX_SEATS) if as_number(cells.get("players", "")) is not None else None
    names = by_seat or ([] if count else _listed(cells.get("players", "")))
    listed = _NAMED_SCORE.findall("" if "dice" in cells else cells.get("distance", ""))
    by_name = {name.strip(): score for name, score in listed if name.strip()}
    columns = {_SCORE_WORD.sub("", head): cell for head, cell in line.others.items() if re.fullmatch(r"-?\d+", cell)}
    if not by_name and {*map(key, [*names, first, *winners])} & {*map(key, columns)}:
        by_name = columns
    names, by_key = names or list(by_name), {key(name): score for name, score in by_name.items()}
    scores = scores or [by_key[key(name)] for name in names if key(name) in by_key] or [score for _, score in listed]
    if count and len(names) != count:
        names, scores = [], scores if len(scores) == count else []
    if names and not 2 <= len(names) <= MAX_SEATS:
        raise InputError(f"A game has 2 to {MAX_SEATS} players. Put commas between their names.")
    players = count or len(names) or (len(scores) if 2 <= len(scores) <= MAX_SEATS else None)
    return _Notes(names, scores, players, first, winners, bool(by_seat))


def _agreed(cells: Iterable[str]) -> str:
    """The one value that a game's rows give."""
    values = list({key(cell): cell for cell in cells if cell}.values())
    if len(values) > 1:
        raise InputError(f"The rows of this game disagree: {listing(map(repr, values))}. Tick only the winner's row.")
    return values[0] if values else ""


def _listed(text: str) -> list[str]:
    """The names in a cell such as "Ann, Bo and Cy"."""
    return [name.strip() for name in re.split(r"[,;/&+]|\b(?:and|vs?)\b\.?", text) if name.strip()]


def _seat(text: str) -> int | None:
    """The seat in text such as 2, 2.0, P2, seat 2, 2nd or second player; None in any other."""
    if not (found := re.fullmatch(_SEAT, key(text).removesuffix(".0"))):
        return None
    return {ordinal(n): n for n in range(1, MAX_SEATS + 1)}.get(found[1]) or int(found[1]) or None


def _place(person: str, names: Sequence[str], role: str) -> int:
    """Where a name or a seat stands among the names, from 0. `role` is for the error if it is not there."""
    spelt = [key(name) for name in names]
    if key(person) in spelt:
        return spelt.index(key(person))
    if (seat := _seat(person)) and seat <= len(names):
        return seat - 1
    raise InputError(f"The {role}, {person!r}, is not among the players: {listing(names)}.")


def _score(text: str) -> float:
    if (score := as_number(text)) is None:
        raise InputError(f"A score must be a number, not {text!r}.")
    return score


def _minutes(text: str) -> float | None:
    """The length in text such as 45, 45 min, 1h 10 or 0:45. None for NA, or for the 0 of a log's untimed games.

    A time such as 12:30 is minutes and seconds, since no race takes twelve hours.
    """
    if (plain := re.sub(r"^(~|about|around|approx\.?|ca?\.?)", "", key(text).replace(",", "."))) in (
        "0",
        "0.0",
        "na",
        "none",
    ):
        return None
    if clock := re.fullmatch(r"(\d+):(\d\d)(?::(\d\d))?", plain):
        minutes = 60 * int(clock[1]) + int(clock[2]) + int(clock[3] or 0) / 60
        return minutes if int(clock[1]) < 4 else minutes / 60
    if not plain or not (found := re.fullmatch(r"(?:(\d+\.?\d*)h[a-z]*)?(?:(\d+\.?\d*)(?:m[a-z]*\.?)?)?", plain)):
        raise InputError(f"The length must be in minutes, as in 45 or 1h 10, not {text!r}.")
    return 60 * float(found[1] or 0) + float(found[2] or 0)
