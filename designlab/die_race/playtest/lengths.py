"""How long each game took, from cells such as 45, 45 min, 1h 10 or 0:45."""

import re

from designlab.errors import InputError
from designlab.files.incoming import located
from designlab.files.sheets import SheetTable
from designlab.files.spelling import as_number

_ROUGHLY = re.compile(r"^(~|about|around|approx\.?|ca?\.?) ?")
_CLOCK = re.compile(r"(\d+):(\d\d)(?::(\d\d))?")
_RANGE = re.compile(r"(\d+) ?(?:[-–—~/]|to|or) ?(\d+) ?(m[a-z]*\.?)?")
_UNITS = re.compile(r"(?:(\d*[.,]?\d+) ?h[a-z]*)? ?(?:(\d*[.,]?\d+)\.? ?(?:m[a-z]*\.?)?)?")


def lengths(table: SheetTable) -> dict[int, float]:
    """The minutes in each row that has some. A log's 0 is a game that was not timed."""
    cells = {x.number: _ROUGHLY.sub("", x.cells["minutes"].lower()) for x in table.lines if "minutes" in x.cells}
    minutes = _clock_times(table, cells)
    for row, cell in cells.items():
        with located(f"{table.source}, row {row}"):
            if span := _RANGE.fullmatch(cell):
                if table.choose("ranges", ["middle", "skip"], f"The length {cell} is a range.") == "middle":
                    minutes[row] = (int(span[1]) + int(span[2])) / 2
            elif units := _UNITS.fullmatch(cell):
                hours, rest = (as_number(part) or 0 for part in units.groups("0"))
                minutes[row] = 60 * hours + rest
            elif row not in minutes and cell not in ("na", "none"):
                raise InputError(f"The length must be in minutes, as in 45 or 1h 10, not {cell!r}.")
    return {row: value for row, value in minutes.items() if value}


def _clock_times(table: SheetTable, cells: dict[int, str]) -> dict[int, float]:
    """The minutes in the cells such as 3:45, which have one reading for the whole column.

    They start with hours if all are under 2:00 or any has three parts, and with minutes if one is 5:00 or more and
    none is under 2:00. Otherwise the designer is asked.
    """
    clocks = {row: map(int, found.groups("0")) for row, cell in cells.items() if (found := _CLOCK.fullmatch(cell))}
    times = {row: 60 * first + second + third / 60 for row, (first, second, third) in clocks.items()}
    least, most, is_chosen = min(times.values(), default=0), max(times.values(), default=0), "clock" in table.choices
    if not is_chosen and (most < 120 or any(time % 1 for time in times.values())):
        return times
    if is_chosen or least < 120 or most < 300:
        problem = f"{table.source}: Lengths such as {most // 60:.0f}:{most % 60:02.0f} may start with hours or minutes."
        if table.choose("clock", ["hours", "minutes"], problem) == "hours":
            return times
    return {row: time / 60 for row, time in times.items()}
