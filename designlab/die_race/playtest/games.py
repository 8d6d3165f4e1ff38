"""Whole games as people note them: by seat or by name, with a row for each game or for each player.

Rows are put together into games, each game is checked to make sense, and only then are names turned into seats.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from designlab.die_race.playtest.lengths import lengths
from designlab.die_race.playtest.sheets import OCCASION, TICKS, lines_with, people_in, rows_are_events, whole_cell
from designlab.errors import InputError
from designlab.files.incoming import located
from designlab.files.sheets import Ambiguous, Line, SheetTable
from designlab.files.spelling import as_number, key
from designlab.playtests.codes import MAX_SEATS, GameResult
from designlab.words import listing, number, ordinal

LATER = 0
"""In place of a seat, where all that is known is that the first player did not win."""

_SEATS = range(1, MAX_SEATS + 1)
_SHARED = re.compile(r"tied?|drawn?|shared|none|nobody|-|")
_NAMED_SCORE = re.compile(r"([^\d,;/:=–-]*)[:=\s]*((?<!\d)-?\d+(?:\.\d+)?)")
_SEAT = r"(?:player|seat|p)?(\d|first|second|third|fourth|fifth|sixth)(?:st|nd|rd|th)?(?:player|seat|place)?"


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

    def __str__(self) -> str:
        seat = {None: "seat unknown", LATER: "not first"}.get(self.winner, f"seat {self.winner}")
        won = f"{self.winner_name} won ({seat})" if self.winner_name else f"{seat} won" if self.winner else "no winner"
        who = ", ".join(self.names) or (self.players and f"{self.players} players")
        return "; ".join(str(part) for part in (who, won, self.minutes and f"{number(self.minutes)} min") if part)


class _Notes(NamedTuple):
    """A game as it was written down, before its names are turned into seats."""

    names: list[str]
    scores: list[float]
    players: int | None
    first: str
    winners: list[str]
    order: str
    """What the order of the names is: "seats" if the notes say so, "listed" if it may be, or else "none"."""


def played_games(table: SheetTable) -> list[PlayedGame]:
    """The games in a sheet of winners or scores. What had to be assumed is added to the table's notes."""
    if rows_are_events(table) and "game" not in table.headings:
        raise InputError(f"{table.source} has several rows to a game, so its winners need a game column.")
    lines = lines_with(table, ("winner",)) if rows_are_events(table) else table.lines
    lines = [line for line in lines if line.cells.keys() - {"title", *OCCASION} or people_in(line)]
    if any(name.startswith(("seat of", "win of")) for name in table.headings):
        groups = [rows for line in lines if (rows := _row_for_each_player(line))]
    else:
        groups = (
            _by_game(table, lines) if rows_are_events(table) or any(map(_who, lines)) else [[line] for line in lines]
        )
    ticked, noted = all(key(line.cells.get("winner", "")) in TICKS for rows in groups for line in rows), []
    for rows in groups:
        with located(table.where(rows[0])):
            noted.append(_read_notes(rows, ticked, table))
    is_sorted = _is_listed_by_result(table, noted)
    games, assumed, minutes = [], dict[str, list[int]](), lengths(table)
    for rows, notes in zip(groups, noted, strict=True):
        with located(table.where(rows[0])):
            game, guesses = _with_seats(rows, notes._replace(order="none") if is_sorted(notes) else notes, minutes)
        games.append(game)
        table.read_as |= {line.number: f"Game {len(games)}" for line in rows} | {game.row: f"Game {len(games)}: {game}"}
        for guess in guesses:
            assumed.setdefault(guess, []).append(game.row)
    for guess, numbers in assumed.items():
        table.note_rows(guess, numbers)
    return games


def sent_games(results: Sequence[GameResult]) -> list[PlayedGame]:
    """The games that kits sent back, given one result for each."""
    games = []
    for row, sent in enumerate(results, 1):
        seat = sent.winners[0] if len(sent.winners) == 1 else None
        remarks = tuple(map(" ".join, sent.answers))
        games.append(PlayedGame(len(sent.names), seat, tuple(sent.scores), sent.minutes, remarks, row=row))
    return games


# Rows into games


def _row_for_each_player(line: Line) -> list[Line]:
    """A game's row with columns for each player, as in BoardGameGeek's logs, as if each had a row of their own."""
    columns = {"player": "player", "seat": "seat of", "distance": "score", "winner": "win of"}
    shared = {name: cell for name, cell in line.cells.items() if name in ("winner", "first", "minutes", "remarks")}
    rows: list[Line] = []
    for n in _SEATS:
        own = {name: line.cells[f"{column} {n}"] for name, column in columns.items() if f"{column} {n}" in line.cells}
        if own.keys() - {"winner"} or TICKS.get(key(own.get("winner", ""))) or (n <= 2 and "winner" in own):
            if key(own.setdefault("player", f"Player {n}")) in [key(_who(row)) for row in rows]:
                own["player"] += f" ({n})"
            rows.append(line._replace(cells=shared | own))
    return rows


def _who(line: Line) -> str:
    """The name, or else the seat, of the player whose row this is; empty if the row is a whole game's."""
    return line.cells.get("player") or line.cells.get("seat", "")


def _by_game(table: SheetTable, lines: Sequence[Line]) -> list[list[Line]]:
    """The lines of each game. They share its date, table and number, and no player has two of them.

    Those labels may be on a game's first line only. A game's lines may lie apart, as in a sheet that is sorted by
    player. But if every run of lines with one label has two or more, a label that comes back starts a new game.
    """
    occasion, runs = dict[str, str](), dict[object, list[list[Line]]]()
    fields = [name for name in OCCASION if name != "round" or not rows_are_events(table)]
    labels = [(occasion := occasion | {f: key(x.cells[f]) for f in fields if f in x.cells}) for x in lines]
    if {"game", "round"} <= occasion.keys() and occasion["game"].isdigit() and "round" not in table.choices:
        game, turn = (table.headings[name] for name in ("game", "round"))
        if table.all_headings.index(game) < table.all_headings.index(turn):
            problem = f"{table.source}: If each {turn!r} is part of a game, keep only the final scores. Is it a game?"
            raise Ambiguous.between(problem, table.given, "round", [turn])
    for label, run in groupby(zip(labels, lines, strict=True), lambda pair: tuple(sorted(pair[0].items()))):
        runs.setdefault(label, []).append([line for _, line in run])
    is_apart = any(len(run) == 1 for own in runs.values() for run in own)
    games = [run for own in runs.values() for run in ([[x for run in own for x in run]] if is_apart else own)]
    if rows_are_events(table):
        return games
    games = sorted((game for rows in games for game in _split_into_games(table, rows)), key=lambda rows: rows[0].number)
    for rows in games if any(rows[1:] for rows in games) or "winner" not in table.headings else ():
        stated = as_number(rows[0].cells.get("players", "")) or len(rows)
        if not 2 <= len(rows) <= MAX_SEATS or stated != len(rows):
            raise InputError(
                f"{table.where(rows[0])}: This game has rows for {listing(map(_who, rows[:8]))}. A game has one row "
                f"for each of its 2 to {MAX_SEATS} players, and a number of its own in a column called game."
            )
    return games


def _split_into_games(table: SheetTable, rows: list[Line]) -> list[list[Line]]:
    """The games among rows that have one label. Another starts where a player comes again, or after an empty row."""
    gaps = [[line for _, line in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1].number - pair[0])]
    games: list[list[Line]] = []
    for run in gaps if "game" not in table.headings and all(run[1:] for run in gaps) else [rows]:
        games.append([])
        for line in run:
            games += [[]] * any(key(_who(line)) == key(_who(other)) for other in games[-1])
            games[-1].append(line)
    for game in (game for game in games if game[3:]):
        for heading in game[0].others if "table" not in table.choices else ():
            cells = [list(run) for _, run in groupby(line.others.get(heading) for line in game)]
            if cells[1:] and all(run[1:] for run in cells):
                problem = f"{table.where(game[0])}: The column {heading!r} may part these rows into several games."
                raise Ambiguous.between(problem, table.given, "table", [heading, "none"])
        if "game" not in table.headings and sum(map(_has_won, game)) > 1:
            problem = "These rows have several winners, so they may be several games."
            raise InputError(f"{table.where(game[0])}: {problem} Number them in a column called game.")
    return games


# What one game's rows say


def _read_notes(rows: Sequence[Line], ticked: bool, table: SheetTable) -> _Notes:
    """What one game's rows say. With `ticked`, the winner's column holds ticks, and not seats or names."""
    people = list({key(_who(line)): line for line in rows if _who(line)}.values())
    winners = _names_in(_common_value(line.cells.get("winner", "") for line in rows)) if not (ticked and people) else []
    winners = winners or list(dict.fromkeys(_who(line) for line in rows if _has_won(line)))
    if ticked and any(_SHARED.fullmatch(key(line.cells.get("winner", "x")).replace("-", "x")) for line in people):
        winners = list(map(_who, people))
    firsts = (_who(line) if _is_ticked(line, "first") and people else line.cells.get("first", "") for line in rows)
    first = _common_value(each for each in firsts if TICKS.get(key(each)) != 0)
    if ticked and not people and re.fullmatch(r"(?!tie|draw)[a-z]{2,}", key("".join(winners))):
        raise InputError(f"{winners[0]!r} does not say who won. Give a name or a seat, or add a column called player.")
    if len(people) < 2:
        return _noted_in_one_row(rows[0], first, winners)
    own, by_seat = _in_turn_order(people)
    scores = [] if rows_are_events(table) else [line.cells["distance"] for line in own if "distance" in line.cells]
    return _Notes([*map(_who, own)], _scores(scores, own), len(own), first, winners, "seats" if by_seat else "listed")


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


def _noted_in_one_row(line: Line, first: str, winners: list[str]) -> _Notes:
    """What a game's single row says, in columns by seat, in lists in one cell, or in a column for each person."""
    cells = line.cells
    by_seat, scores = ([cells[f"{c} {n}"] for n in _SEATS if f"{c} {n}" in cells] for c in ("player", "score"))
    if all(as_number(cell) is not None for cell in by_seat):
        by_seat, scores = [], scores or by_seat
    count = whole_cell(cells, "players", 2, MAX_SEATS) if as_number(cells.get("players", "")) is not None else None
    names, order = by_seat or ([] if count else _names_in(cells.get("players", ""))), "seats" if by_seat else "listed"
    listed = _NAMED_SCORE.findall("" if "dice" in cells else cells.get("distance", ""))
    by_name, columns = {name.strip(): score for name, score in listed if name.strip()}, people_in(line)
    columns_are_players = {*map(key, [*names, first, *winners])} & {*map(key, columns)}
    if not by_name and (columns_are_players or not (names or scores or winners)):
        by_name, order = columns, order if names or not columns else "none"
    names, by_key = names or list(by_name), {key(name): score for name, score in by_name.items()}
    scores = scores or [by_key[key(name)] for name in names if key(name) in by_key] or [score for _, score in listed]
    if count and len(names) != count:
        names, scores = [], scores if len(scores) == count else []
    if names and not 2 <= len({*map(key, names)}) == len(names) <= MAX_SEATS:
        raise InputError(f"A game has 2 to {MAX_SEATS} different players, not {listing(names)}.")
    players = count or len(names) or (len(scores) if 2 <= len(scores) <= MAX_SEATS else None)
    return _Notes(names, _scores(scores, names), players, first, winners, order)


def _scores(cells: Sequence[str], players: Sequence[object]) -> list[float]:
    """The scores in these cells, or none unless every player has one."""
    for cell in (cell for cell in cells if cells[1:] and as_number(cell) is None):
        raise InputError(f"A score must be a number, not {cell!r}.")
    return [as_number(cell) or 0 for cell in cells] if len(cells) >= max(len(players), 2) else []


def _is_ticked(line: Line, column: str) -> bool:
    return bool(TICKS.get(key(line.cells.get(column, ""))))


def _has_won(line: Line) -> bool:
    return _is_ticked(line, "winner") or _seat(line.cells.get("place", "")) == 1


def _common_value(cells: Iterable[str]) -> str:
    """The one value that a game's rows give."""
    values = list({key(cell): cell for cell in cells if cell}.values())
    if len(values) > 1:
        raise InputError(f"The rows of this game disagree: {listing(map(repr, values))}. Tick only the winner's row.")
    return values[0] if values else ""


def _names_in(text: str) -> list[str]:
    """The names in a cell such as "Ann, Bo and Cy"."""
    return [name.strip() for name in re.split(r"[,;/&+]|\b(?:and|vs?)\b\.?", text) if name.strip()]


# Names into seats


def _winners(noted: _Notes) -> list[str]:
    """Those who are noted as winners or, with none, those with the highest score: by name, or else by seat."""
    best = [place for place, score in enumerate(noted.scores) if score == max(noted.scores)]
    return noted.winners or [noted.names[place] if noted.names else str(place + 1) for place in best]


def _is_listed_by_result(table: SheetTable, games: Sequence[_Notes]) -> Callable[[_Notes], bool]:
    """A test of whether a game's players are listed by how they finished, which says nothing of their seats.

    They are if the winner is always listed first, or always last. Columns such as player 1 are seats all the same.
    """
    open_games = [game for game in games if game.order == "listed" and len(_winners(game)) == 1 and game.players]
    ends = [[key(name) for name in game.names] or [*map(str, range(1, len(game.scores) + 1))] for game in open_games]
    places = [(key(_winners(game)[0]), names) for game, names in zip(open_games, ends, strict=True) if names]
    is_first = len(places) > ("place" not in table.headings) and all(won == names[0] for won, names in places)
    is_last = len(places) > 2 and all(won == names[-1] for won, names in places)
    is_sorted = (is_first or is_last) and "win of 1" not in table.headings and "score 1" not in table.headings
    if "order" in table.choices:
        is_sorted = table.choose("order", ["turns", "unknown"], "") == "unknown"
    elif is_sorted and not all(game.first for game in open_games):
        table.notes.append(
            f"The winner is always listed {'first' if is_first else 'last'}, so the order is not taken for the seats. "
            "If it is the order of turns, add #order=turns to the file's name."
        )
    return lambda game: is_sorted and game.order == "listed"


def _with_seats(rows: Sequence[Line], noted: _Notes, minutes: dict[int, float]) -> tuple[PlayedGame, list[str]]:
    """The game, with its players in turn order and its winner as a seat; and what was assumed to get there."""
    names, scores, winners = noted.names, noted.scores, _winners(noted)
    winner = winners[0] if len(winners) == 1 and not _SHARED.fullmatch(key(winners[0])) else ""
    assumed = {
        "With no winner noted, the highest score wins": scores and not noted.winners,
        "Players are taken to be listed in turn order": noted.order == "listed" and len(names) > 2 * bool(noted.first),
        "Not counted among the wins, with no single winner": not winner,
    }
    start = _place(noted.first, names, "first player") if noted.first and names else 0
    names, scores = names[start:] + names[:start], scores[start:] + scores[:start]
    seat = _winning_seat(winner, names, noted) if winner else None
    person = names[seat - 1] if seat and names else winner
    if noted.order == "none" and seat and not (noted.first and (seat == 1 or noted.players == 2)):
        seat = LATER if noted.first else None
    return PlayedGame(
        noted.players,
        seat,
        tuple(scores),
        next((minutes[line.number] for line in rows if line.number in minutes), None),
        tuple(dict.fromkeys(line.cells["remarks"] for line in rows if "remarks" in line.cells)),
        tuple(names),
        "" if _seat(person) else person,
        rows[0].number,
    ), [text for text, holds in assumed.items() if holds]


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


def _seat(text: str) -> int | None:
    """The seat in text such as 2, 2.0, P2, seat 2, 2nd or second player; None in any other."""
    if not (found := re.fullmatch(_SEAT, key(text).removesuffix(".0"))):
        return None
    return {ordinal(n): n for n in _SEATS}.get(found[1]) or int(found[1]) or None


def _place(person: str, names: Sequence[str], role: str) -> int:
    """Where a name or a seat stands among the names, from 0. `role` is for the error if it is not there."""
    spelt = [key(name) for name in names]
    if key(person) in spelt:
        return spelt.index(key(person))
    if (seat := _seat(person)) and seat <= len(names):
        return seat - 1
    raise InputError(f"The {role}, {person!r}, is not among the players: {listing(names)}.")
