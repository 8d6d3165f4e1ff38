"""Sheets of sprints, bomb draws or winners, as a designer notes them at the table."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import NamedTuple

from designlab.errors import InputError, whole
from designlab.files.finding import read_table
from designlab.files.incoming import located
from designlab.files.places import SHIPPED, home
from designlab.files.sheets import Ambiguous, Layout, Line, NoTable, SheetTable, split_source
from designlab.files.spelling import as_number, is_average, is_total, key
from designlab.playtests.codes import MAX_SEATS
from designlab.words import listing, ordinal

KINDS = {"sprints": "sprints", "bombs": "bomb draws", "winners": "winners"}
_LARGEST = 10**12
_BOMB_COLUMNS = {f"bomb {n}": n for n in range(1, 11)}
_SEATS = range(1, MAX_SEATS + 1)
_SUMMARY = re.compile(r"(mean|median|min(imum)?|max(imum)?|range|count|wins|st(andar)?d\.?dev\w*|overall)\W?")
TICKS = dict.fromkeys(["1", "1.0", "yes", "y", "x", "true", "✓", "✔", "*", "w", "win", "won", "winner"], 1)
TICKS |= dict.fromkeys(["0", "0.0", "no", "n", "false", "", "-", "l", "loss", "lost", "lose", "loser"], 0)
TICKS |= {"victory": 1, "defeat": 0, "tie": 0, "tied": 0, "draw": 0}
"""The ways to write yes (1) and no (0) in a cell."""
OCCASION = ("game", "date", "table", "round")
"""The columns that together say which game a row belongs to."""
_NEEDS: dict[str, list[tuple[str, ...]]] = {
    "sprints": [("dice", "distance")],
    "bombs": [("bomb", "draw"), *((column,) for column in _BOMB_COLUMNS)],
    "winners": [("winner",), ("player", "place"), ("score 1",), ("win of 1",)],
}
"""For each kind of result, the sets of columns that can give it."""
_NEEDS["winners"] += [(who, "distance") for who in ("player", "players", "seat")]
_NOT_NOTED = re.compile(r"#?n[/.]a\.?|[-?]+|unknown|not(timed|noted|recorded)")
_POSITIONS = ("start position", "starting position", "turn order", "play order", "start order")
_OF_SEAT, _WINS = ("player {0} {1}", "p{0} {1}", "{1} {0}"), ("win", "won", "winner", "result")
_TIMES = ("time", "length", "duration")
_SCORES = [f"{kind} {unit}" for unit in ("score", "scores", "points") for kind in ("final", "total", "victory")]
_HEADINGS: dict[str, tuple[str, ...]] = {
    "dice": ("dice rolled", "number of dice", "fuel", "fuel spent"),
    "distance": ("spaces", "moved", "score", "sprint distance", "scores", *_SCORES, "points", "vp", "total"),
    "nitrous": ("nitrous oxide",),
    "rerolls": ("reroll",),
    "bomb": ("bomb number",),
    "draw": ("draw number", "drawn on", "card number"),
    **{name: (f"{ordinal(n)} bomb", f"{n}{ordinal(n)[-2:]} bomb") for name, n in _BOMB_COLUMNS.items()},
    "winner": ("winning seat", "winner seat", "won by", "won", "win", "who won", "result", "outcome", "w/l"),
    "players": ("number of players", "player count", "who played"),
    "player": ("name", "player name"),
    "seat": (*_POSITIONS, "order", "player order", "seat number", "seat order"),
    "place": ("rank", "placing", "finish", "final place", "finishing position", "final position"),
    "first": ("first player", "went first", "started", "starter", "start player", "starting player"),
    **{f"player {n}": (f"p{n}", f"seat {n}", f"player {n} name", f"p{n} name", f"name {n}") for n in _SEATS},
    **{f"score {n}": (f"p{n} score", f"player {n} score", f"seat {n} score", f"score p{n}") for n in _SEATS},
    **{f"seat of {n}": tuple(f"{p}{n} {s}" for p in ("player ", "p") for s in ("seat", *_POSITIONS)) for n in _SEATS},
    **{f"win of {n}": tuple(form.format(n, word) for form in _OF_SEAT for word in _WINS) for n in _SEATS},
    "minutes": ("mins", "duration", "length", "game length", "play time", *(f"{t} (min)" for t in _TIMES)),
    "remarks": ("remark", "notes", "note", "comments", "comment", "feedback"),
    "game": ("play id", "play", "game number", "game no", "game id", "game #", "match", "race"),
    "date": ("day", "night", "session", "event", "played on", "date played"),
    "table": ("table number", "table no", "group", "pod"),
    "round": ("heat",),
    "title": ("game name", "game title", "board game"),
}
for _ticked in ("winner", "first"):  # these may be put as questions
    _HEADINGS[_ticked] += tuple(f"{heading}?" for heading in (_ticked, *_HEADINGS[_ticked]))
_LAYOUT = Layout(
    _HEADINGS,
    needs=[needed for options in _NEEDS.values() for needed in options],
    wanted="the columns dice and distance (for sprints), bomb and draw or bomb 1, bomb 2 and so on, or winner",
    first_wins=("dice", "distance", "minutes", "remarks", "player", *OCCASION),
    labels={"distance": "score or distance", "first": "went first", "title": "name of the game"},
    choices=("only", "order", "clock", "ranges"),
)
_BY_PERSON = replace(_LAYOUT, needs=[["game"], ["date"]], reads_others=True)
"""A sheet whose only results are scores, in a column for each person."""
_SCORE = r"(?i)\W?\d+([.,]\d+)? ?(\W|pts|points|vp)?"
_SCORE_WORD = re.compile(r"(?i)('s)?\W*\b(score|points)\b\W*")
_NO_PERSON = re.compile(
    r"(?i).*(\d|\b(turns?|rounds|bombs?|cards|draws?|sprints?|time|rating|fun|margin|gap|diff\w*|year|version|id"
    r"|sum|seed|laps|fuel|dice|count|qty|average|mean|high\w*|low\w*|winning|losing|winner|loser|distan\w+)\b).*"
)


class NotedSprint(NamedTuple):
    """One sprint in a sheet, with the numbers of Nitrous and reroll cards played on it."""

    row: int
    dice: int
    distance: int
    nitrous: int
    rerolls: int


class Bomb(NamedTuple):
    """One bomb in a sheet: the `nth` of its game came on this `draw`."""

    row: int
    nth: int
    draw: int


def read_playtest(file: str | PathLike[str]) -> SheetTable:
    """The table in a playtest sheet, with only this game's rows. A bare name is looked for in data/playtests first."""
    if not str(file).strip():
        raise InputError("Choose a playtest sheet.")
    path, folders = split_source(file)[0], (root / "data" / "playtests" for root in (home(), SHIPPED))
    found = (folder / file for folder in folders if path.name == str(path) and (folder / path).is_file())
    try:
        table = read_table(source := next(found, file), _LAYOUT)
    except NoTable as refusal:
        with suppress(NoTable):
            table = read_table(source, _BY_PERSON)
            if people := next((each for each in map(people_in, table.lines) if len(each) > 1), None):
                table.notes.append(f"The columns {listing(map(repr, people))} are taken for those players' scores.")
                return _tidied(table)
        raise refusal from None
    return _tidied(table)


def people_in(line: Line) -> dict[str, str]:
    """The scores in the row's columns that may be named after people, by name. One such as "60*" is refused later."""
    scores = {_SCORE_WORD.sub("", heading): cell for heading, cell in line.others.items()}
    scores = {name: cell for name, cell in scores.items() if re.fullmatch(_SCORE, cell)}
    return {name: score for name, score in scores.items() if not _NO_PERSON.fullmatch(name)}


def _tidied(table: SheetTable) -> SheetTable:
    """The table without what is no result: cells such as n/a, totals, and the plays of other games."""
    for line in table.lines:
        for name in [name for name, cell in line.cells.items() if _NOT_NOTED.fullmatch(key(cell)) and name != "winner"]:
            del line.cells[name]
    _drop_summaries(table)
    _drop_other_titles(table)
    _check_for_seats(table)
    _check_for_scores(table)
    return table


def _drop_summaries(table: SheetTable) -> None:
    """Leave out the rows of totals, averages and the like.

    Max may be a player and Average a rating. So outside the columns for the game, the player, dice and bombs, such
    a word counts only at the foot of the sheet, and only if no row above has it too.
    """

    def is_label(text: str) -> bool:
        return is_total(text) or is_average(text) or bool(_SUMMARY.fullmatch(key(text)))

    uses, summaries = Counter(key(line.first_cell) for line in table.lines), list[Line]()
    for below, line in enumerate(reversed(table.lines)):
        first = line.first_cell
        may_be_label = (
            below == len(summaries)
            and uses[key(first)] == 1
            and (first not in line.cells.values() or is_average(first))
        )
        labels = [*(line.cells.get(name, "") for name in (*OCCASION, "dice", "bomb")), first if may_be_label else ""]
        labels += [player] if key(player := line.cells.get("player", "")) not in ("max", "min") else []
        if is_total(first) or any(map(is_label, labels)):
            summaries.append(line)
    *above, last = table.lines or [Line(0, {}, {})]
    if above[1:] and people_in(last) and not last.cells and last not in summaries:
        name, score = next(iter(people_in(last).items()))
        if as_number(score) == sum(as_number(people_in(line).get(name, "")) or 0 for line in above):
            summaries += [last] * table.skips(last, f"{table.where(last)}: It may be a game, or may sum up the others.")
    table.skip("Skipped as totals or averages", [line for line in summaries if not table.is_kept(line)])


def _drop_other_titles(table: SheetTable) -> None:
    """In a log of several board games, keep the rows of the one that the designer chooses."""
    column = "title" if "title" in table.headings else "game"
    above = ""  # a game's later rows may leave it blank
    by_row = [above := line.cells.get(column, above) for line in table.lines]
    titles = {key(title): title for title in by_row if title}
    games = {re.sub(r"\W|\d", "", spelt) for spelt in titles}  # "Die Race 1" and "Die Race 2" only number the games
    if len(titles) > 1 and (column == "title" or (len(games) > 1 and any("dierace" in game for game in games))):
        problem = f"{table.source} has plays of several games under {table.headings[column]!r}."
        chosen = table.choose("only", list(titles.values()), problem)
        others = (line for line, title in zip(table.lines, by_row, strict=True) if key(title) != key(chosen))
        table.skip(f"Only the plays of {chosen!r} count. Left out", others)
    elif column == "title" and titles and not any("dierace" in game for game in games):
        table.notes.append(f"The plays of {by_row[-1]!r} are taken to be of Die Race.")


def _check_for_seats(table: SheetTable) -> None:
    """With no seat column, ask about one such as "position", which may be a player's start or finish."""
    if "player" not in table.headings or "seat" in table.headings or "seat" in table.choices or rows_are_events(table):
        return
    for heading in filter(re.compile("(?i)pos|start|turn|order|seat").search, table.all_headings):
        cells = {line.others[heading] for line in table.lines if heading in line.others}
        if len(cells) > 1 and all(re.fullmatch(rf"[1-{MAX_SEATS}](\.0|st|nd|rd|th)?", cell) for cell in cells):
            problem = f"{table.source}: The column {heading!r} may be the order of turns, or the rows may be."
            raise Ambiguous.between(problem, table.given, "seat", [heading, "none"])


def _check_for_scores(table: SheetTable) -> None:
    """Ask which column has the final scores if several may, as Score and Total Score may."""
    spellings = {key(each) for each in ("distance", *_HEADINGS["distance"])}
    rivals = [heading for heading in table.all_headings if key(heading) in spellings]
    if rivals[1:] and "distance" not in table.choices and not rows_are_events(table):
        problem = f"{table.source}: The columns {listing(map(repr, rivals))} could each be the final score."
        raise Ambiguous.between(problem, table.given, "distance", rivals)


def kinds_in(table: SheetTable) -> list[str]:
    """The keys of `KINDS` that the table has the columns for."""
    kinds = [kind for kind, options in _NEEDS.items() if any(table.headings.keys() >= set(n) for n in options)]
    has_winners = "winner" in table.headings or not rows_are_events(table)  # a sprint's distance is no final score
    return [kind for kind in kinds if kind != "winners" or has_winners] or ["winners"]


def rows_are_events(table: SheetTable) -> bool:
    """Whether a row is a sprint or a bomb, so that a game takes any number of them."""
    return any(table.headings.keys() >= pair for pair in ({"dice", "distance"}, {"bomb", "draw"}))


def games_in(table: SheetTable) -> int:
    """How many games the sheet tells apart; 0 if it has no game column."""
    return len({_occasion(line) for line in table.lines if "game" in line.cells})


def _occasion(line: Line) -> tuple[str, ...]:
    return tuple(key(line.cells.get(name, "")) for name in OCCASION if name != "round")


def sprints(table: SheetTable) -> list[NotedSprint]:
    """A sprint for each row that has dice or a distance."""
    found = []
    for row, cells, *_ in lines_with(table, ("dice", "distance")):
        with located(f"{table.source}, row {row}"):
            cards = (_cards_played(cells, name) for name in ("nitrous", "rerolls"))
            dice, distance = whole_cell(cells, "dice", 1), whole_cell(cells, "distance", -_LARGEST)
            found.append(NotedSprint(row, dice, distance, *cards))
    return found


def bomb_games(table: SheetTable) -> list[list[Bomb]]:
    """The bombs of each game in order, from a row for each game or a row for each bomb."""
    if not {"bomb", "draw"} <= table.headings.keys():
        games = []
        for row, cells, *_ in lines_with(table, _BOMB_COLUMNS):
            with located(f"{table.source}, row {row}"):
                games.append(
                    [Bomb(row, nth, whole_cell(cells, name, 1)) for name, nth in _BOMB_COLUMNS.items() if name in cells]
                )
        return games
    by_game: dict[object, dict[int, Bomb]] = {}
    game: object = None
    for line in lines_with(table, ("bomb", "draw")):
        row, cells = line.number, line.cells
        with located(table.where(line)):
            bomb = Bomb(row, whole_cell(cells, "bomb", 1), whole_cell(cells, "draw", 1))
            if "game" in cells:
                game = _occasion(line)
            elif "game" not in table.headings and bomb.nth <= max(by_game.get(game, [0])):
                game = row  # with no game column, a game ends where the bombs start again
            if (first := by_game.setdefault(game, {}).setdefault(bomb.nth, bomb)) != bomb:
                raise InputError(f"This game has a {ordinal(bomb.nth)} bomb already, in row {first.row}.")
    return [[bombs[nth] for nth in sorted(bombs)] for bombs in by_game.values()]


def lines_with(table: SheetTable, results: Collection[str]) -> list[Line]:
    """The lines that have a cell in any of the `results` columns."""
    return [line for line in table.lines if any(name in line.cells for name in results)]


def whole_cell(cells: Mapping[str, str], name: str, least: int, most: int | None = None) -> int:
    """The whole number in the cell for `name`, which must be within the limits."""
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
    spelt = key(cells.get(name, ""))
    return TICKS[spelt] if spelt in TICKS else whole_cell(cells, name, 0, 10)
