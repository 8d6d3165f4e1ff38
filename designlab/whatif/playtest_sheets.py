"""Sheets of sprints, bomb draws or winners, as a designer notes them at the table."""

import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from designlab.errors import InputError, whole
from designlab.files.incoming import located
from designlab.files.places import workbook_folder
from designlab.files.sheets import Layout, Table, read_table
from designlab.files.spelling import as_number, key
from designlab.model.words import listing, ordinal, plural

KINDS = {"sprints": "sprints", "bombs": "bomb draws", "winners": "winners"}
MAX_SEATS = 6
_LARGEST = 10**12
_BOMB_COLUMNS = {f"bomb {n}": n for n in range(1, 11)}
_SHARED = re.compile(r"tied?|drawn?|shared|none|nobody|(p|player|seat)?\d((and|[&+/])(p|player|seat)?\d)+")
_NEEDS: dict[str, list[tuple[str, ...]]] = {
    "sprints": [("dice", "distance")],
    "bombs": [("bomb", "draw"), *((column,) for column in _BOMB_COLUMNS)],
    "winners": [("winner",)],
}
_LAYOUT = Layout(
    {
        "dice": ("dice rolled", "number of dice", "fuel", "fuel spent"),
        "distance": ("spaces", "moved", "score", "sprint distance"),
        "nitrous": ("nitrous oxide",),
        "rerolls": ("reroll",),
        "bomb": ("bomb number",),
        "draw": ("draw number", "drawn on", "card number"),
        **{name: (f"{ordinal(n)} bomb", f"{n}{ordinal(n)[-2:]} bomb") for name, n in _BOMB_COLUMNS.items()},
        "winner": ("winning seat", "winner seat", "won by"),
        "players": ("number of players", "player count"),
        "game": ("game number",),
    },
    needs=[needed for options in _NEEDS.values() for needed in options],
    wanted="the columns dice and distance (for sprints), bomb and draw or bomb 1, bomb 2 and so on, or winner",
    first_wins=("dice", "distance"),
)


class Sprint(NamedTuple):
    row: int
    dice: int
    distance: int
    nitrous: int
    rerolls: int


class Bomb(NamedTuple):
    row: int
    nth: int
    draw: int


class Win(NamedTuple):
    row: int
    seat: int
    """From 1, for whoever went first."""
    players: int | None


def read_playtest(file: str | PathLike[str]) -> Table:
    """A bare name is looked for among the workbook's playtests first."""
    if not str(file).strip():
        raise InputError("Choose a playtest sheet.")
    path = Path(file)
    if path.name == str(file) and (kept := workbook_folder("data", "playtests") / path).is_file():
        path = kept
    return read_table(path, _LAYOUT)


def kinds_in(table: Table) -> list[str]:
    return [kind for kind, options in _NEEDS.items() if any(table.headings.keys() >= set(n) for n in options)]


def describe_playtest(file: str | PathLike[str]) -> list[str]:
    """What is read from a playtest sheet, in sentences. The last is the result."""
    table = read_playtest(file)
    counts = {
        "sprints": lambda: plural(len(sprints(table)), "sprint"),
        "bombs": lambda: f"the bomb draws of {plural(len(bomb_games(table)), 'game')}",
        "winners": lambda: plural(len(wins(table)), "winner"),
    }
    found = [counts[kind]() for kind in kinds_in(table)]
    return [*table.about, *table.notes, f"That gives {listing(found)}."]


def games_in(table: Table) -> int:
    """How many games the sheet tells apart; 0 if it has no game column."""
    return len({key(line.cells["game"]) for line in table.lines if "game" in line.cells and not line.is_total})


def sprints(table: Table) -> list[Sprint]:
    found = []
    for row, cells in _records(table, ("dice", "distance"), ("nitrous", "rerolls")):
        with located(f"{table.source}, row {row}"):
            cards = (_cards_played(cells, name) for name in ("nitrous", "rerolls"))
            found.append(Sprint(row, _whole(cells, "dice", 1), _whole(cells, "distance", -_LARGEST), *cards))
    return found


def bomb_games(table: Table) -> list[list[Bomb]]:
    """The bombs of each game in order, from a row for each game or a row for each bomb."""
    if not {"bomb", "draw"} <= table.headings.keys():
        games = []
        for row, cells in _records(table, tuple(_BOMB_COLUMNS)):
            with located(f"{table.source}, row {row}"):
                games.append([Bomb(row, _BOMB_COLUMNS[name], _whole(cells, name, 1)) for name in cells])
        return games
    by_game: dict[object, dict[int, Bomb]] = {}
    game: object = None
    for row, cells in _records(table, ("bomb", "draw"), ("game",)):
        with located(f"{table.source}, row {row}"):
            bomb = Bomb(row, _whole(cells, "bomb", 1), _whole(cells, "draw", 1))
            if "game" in cells:
                game = key(cells["game"])
            elif "game" not in table.headings and bomb.nth <= max(by_game.get(game, [0])):
                game = row  # with no game column, a game ends where the bombs start again
            if (first := by_game.setdefault(game, {}).setdefault(bomb.nth, bomb)) != bomb:
                raise InputError(f"This game has a {ordinal(bomb.nth)} bomb already, in row {first.row}.")
    return [[bombs[nth] for nth in sorted(bombs)] for bombs in by_game.values()]


def wins(table: Table) -> list[Win]:
    """Games with one winner. On a sheet with several rows to a game, the winner may be on each."""
    found: dict[object, Win] = {}
    shared = []
    several_rows = any(table.headings.keys() >= pair for pair in ({"dice", "distance"}, {"bomb", "draw"}))
    if several_rows and "game" not in table.headings:
        raise InputError(f"{table.source} has several rows to a game, so its winners need a game column.")
    for row, cells in _records(table, ("winner",), ("players", "game")):
        with located(f"{table.source}, row {row}"):
            if _SHARED.fullmatch(key(cells["winner"])):
                shared.append(row)
                continue
            players = _whole(cells, "players", 2, MAX_SEATS) if "players" in cells else None
            win = Win(row, _seat(cells["winner"]), players)
            first = found.setdefault(key(cells["game"]) if several_rows and "game" in cells else row, win)
            if first.seat != win.seat:
                raise InputError(f"This game was won by seat {first.seat} in row {first.row}.")
    table.note_rows("Skipped, with no single winner", shared)
    return list(found.values())


def _records(
    table: Table, results: tuple[str, ...], extras: tuple[str, ...] = ()
) -> Iterator[tuple[int, Mapping[str, str]]]:
    """(row, cells) for each line that has any of the `results`."""
    skipped = []
    for line in table.lines:
        if line.is_total or not any(name in line.cells for name in results):
            skipped.append(line.number)
            continue
        with located(table.where(line)):
            cells = {name: cell for name, cell in line.cells.items() if name in (*results, *extras)}
        yield line.number, cells
    table.note_rows("Skipped as totals or with no result", skipped)


def _whole(cells: Mapping[str, str], name: str, least: int, most: int | None = None) -> int:
    if name not in cells:
        raise InputError(f"The cell for {name} is blank.")
    value = as_number(cells[name])
    if most is not None:
        return whole(name.capitalize(), cells[name] if value is None else value, least, most)
    if not isinstance(value, int) or not least <= value <= _LARGEST:
        wanted = f"a whole number, {least} or more" if least >= 0 else "a whole number"
        raise InputError(f"{name.capitalize()} must be {wanted}, not {cells[name]!r}.")
    return value


def _cards_played(cells: Mapping[str, str], name: str) -> int:
    """A number of cards, or a tick for one."""
    ticks = dict.fromkeys(("yes", "y", "x", "true", "✓"), 1) | dict.fromkeys(("no", "n", "false", ""), 0)
    spelt = key(cells.get(name, ""))
    return ticks[spelt] if spelt in ticks else _whole(cells, name, 0, 10)


def _seat(text: str) -> int:
    bare = re.sub(r"^(player|seat|p)|(player|seat)$|(?<=\d)(st|nd|rd|th)", "", key(text))
    seat = {ordinal(n): n for n in range(1, MAX_SEATS + 1)}.get(bare) or as_number(bare)
    if not isinstance(seat, int) or seat < 1:
        raise InputError(f"The winner must be a seat, counting from 1 for whoever went first, or tie; not {text!r}.")
    return seat
