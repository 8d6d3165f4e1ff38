"""A list with no headings, such as "4 Guard" on each line or "red: 5, blue: 3", as a grid of names and counts."""

import re
from collections import Counter
from collections.abc import Sequence

from designlab.errors import InputError, TwoReadings
from designlab.files.grids import MAX_ROWS, Grid, cell_text

_N, _NAME, _WORDS = r"(?P<count>\d{1,9})", r"(?P<name>.*[^\d\s.,].*?)", r"[^\W\d][^\d:=]*?"
_FORMS = {
    "Guard: 4": rf"(?P<name>.+?) ?[:=] ?[x×]?{_N}(?: cards| copies)?",
    "4 Guard": rf"{_N} (?:copies of |(?!of |[-–—x×] )){_NAME}",
    "4x Guard": rf"{_N}(?: ?[x×] | ?×){_NAME}",
    "4 - Guard": rf"(?:[(\[](?=\d+[)\]]))?{_N}(?:[)\]:]| [-–—]) {_NAME}",
    "Guard x4": rf"(?P<name>.+?)(?: [-–—])?(?: x| ?×) ?{_N}",
    "Guard (4)": rf"(?P<name>.+?) ?[(\[][x×]?{_N}[x×]?[)\]]",
    "Guard - 4": rf"(?!.*[:=] ?\d+ ?[-–—] ?\d+$)(?P<name>.+?)(?: [-–—] |[–—]|,) ?{_N}",
    "Guard 4": rf"{_NAME}(?<![-–—,])(?<! [x×]) {_N}x?",
}
"""The ways to give a name and its count, by example."""
_EACH = (
    rf"\b{_N} (?:of )?each(?: of|:)? (?P<names>[^\d:=\n]{{1,999}}?)(?=$|[,;]? (?:and )?\d)",
    rf"^(?P<names>[^\d:=\n]{{1,999}}?)[:=,]? {_N} (?:of )?each\b",
)
"""One count for several names, as in "5 each of red and blue"."""
_BULLET = re.compile(r"^[-*•] (?=\d+\S* \S|[^\W\d])|^\d+\. (?=.*\d)")
_COMMENT = re.compile(r"#(?!\d)|//")
_ANY_COUNT = re.compile(r"[:=] ?\W?\d")  # even one that cannot be read, such as -2 or 2.5


def list_grid(grids: Sequence[Grid], text: str) -> Grid | None:
    """The entries of a list, or None if most have no count. One with no count, such as a heading, has only a name.

    A list may be in two columns of one of the `grids`, or else in the lines of the `text`.

    >>> list_grid([], "Court:\\n4 Guard\\n\\n1 Level 2").rows
    {1: ['Court:', ''], 2: ['Guard', '4'], 4: ['Level 2', '1']}
    """
    shown = [grid for grid in grids if not grid.hidden]
    if any(2 * sum(map(_has_several_numbers, grid.rows.values())) > max(2, len(grid.rows)) for grid in shown):
        return None
    pairs = max(map(_pairs, shown), key=len, default={})
    whole = next((grid for grid in shown if grid.rows and len(_pairs(grid)) == len(pairs)), Grid())
    if whole.tab or 2 * len(pairs) > len(whole.rows):
        entries = {n: pairs.get(n) or ", ".join(filter(None, row)) for n, row in whole.rows.items()}
    else:
        entries = _entries(text)
    readings = {number: _readings(entry) for number, entry in entries.items()}
    usual = Counter(form for found in readings.values() if len(found) == 1 for form in found)
    grid = Grid(whole.tab, hidden_rows=whole.hidden_rows, fault=whole.fault if whole.tab else "")
    for number, found in readings.items():
        looks_like_title = bool(usual["4 Guard"] or re.search(r"\d{3}", entries[number]))
        is_odd_one = 2 * usual["Guard 4"] < usual.total() + looks_like_title
        if is_odd_one and usual.keys() - {"Guard 4"} and "\n" in text.strip():
            found.pop("Guard 4", None)  # the number may be part of a name, as in the title Die Race 2000
        if number == min(readings) and re.fullmatch(r".*\b(19|20)\d\d\b.*\n(?s:(?!.*\d{3}).+)", text.strip()):
            found = {form: each for form, each in found.items() if len(each[1]) < 4}  # a title may have a year
        forms = sorted(found, key=lambda form: -usual[form])
        if forms[1:] and usual[forms[0]] == usual[forms[1]]:
            ways = {f"For {count} of them": f"{name}: {count}" for name, count in found.values()}
            raise TwoReadings.between(f"In {entries[number][:40]!r}, either number could be the count.", ways)
        grid.add(number, dict(enumerate(found[forms[0]] if forms else [entries[number]])), width=2)
        grid.forms[number] = forms[0] if forms else ""
    uncounted = [name for name, count in grid.rows.values() if not count and not is_heading(name)]
    is_table = any(re.search(r"[,;|\t]", name) for name in uncounted)  # with headings that are not known
    is_table &= not (len(uncounted) == 1 and usual.keys() & {"4 Guard", "4x Guard", "Guard x4"})  # a title has a comma
    return grid if not is_table and sum(map(bool, readings.values())) >= max(1, len(uncounted)) else None


def is_heading(name: str) -> bool:
    """Whether a line with no count is marked as a comment or as the heading of a section."""
    return bool(_COMMENT.match(name)) or name.endswith(":") or not re.search(r"[^-=_*\s]", name)


def _pairs(grid: Grid) -> dict[int, str]:
    """Each row that holds only a name and a count, in either order, as an entry such as "Guard: 4"."""
    rows = {n: sorted(filter(None, row), key=_is_count) for n, row in grid.rows.items()}
    pairs = {n: row for n, row in rows.items() if [*map(_is_count, row)] == [False, True]}
    return {
        n: f"{name}: {count.partition('.')[0]}" for n, (name, count) in pairs.items() if not re.search("[:=]", name)
    }


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"[x×]?\d+(\.0{1,2})?", cell))


def _has_several_numbers(row: Sequence[str]) -> bool:
    """Whether a row is like Guard,4,3, in which only a heading could say which number is the count."""
    words = [cell for cell in row if cell and not _is_count(cell)]
    return bool(words) and sum(map(_is_count, row)) > 1 and not re.search(r"\d", "".join(words))


def _entries(text: str) -> dict[int, str]:
    """Each entry by the number of its line or, if a line has several, by its place in the list."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b(?! *[:=\w]))", "", text)  # as in 1,000
    text = re.sub(r"\A(\d+ [^\n:=,]+(?:, ?\d+ [^\n:=,]+)+)= ?(?=\d)", r"\1, total: ", text)  # 5 red, 5 blue = 10
    for form in _EACH:
        text = re.sub(form, _one_by_one, text, flags=re.IGNORECASE | re.MULTILINE)
    lines = {
        n: cell_text(re.sub(r"(?<=\w) +(# |//).*", "", line)).strip(",; ")
        for n, line in enumerate(text.split("\n", 2 * MAX_ROWS), 1)
    }
    parts = {n: _split(_BULLET.sub("", line), "\n" not in text.strip()) for n, line in lines.items() if line}
    entries = [entry for each in parts.values() for entry in each]
    return dict(zip(parts, entries, strict=True) if len(entries) == len(parts) else enumerate(entries, 1))


def _one_by_one(each: re.Match[str]) -> str:
    """One of `_EACH` as an entry for each name. With only one, as in "5 of each colour", the names are unknown."""
    names = re.split(r",? (?:and|&) |, ?", each["names"].strip())
    if len(names) == 1 and each[0][0].isdigit():
        raise InputError(f"{each[0][:40]!r} does not name the pieces. List each with its count, as in 5 red, 5 blue.")
    return ", ".join(f"{name}: {each['count']}" for name in names)


def _split(line: str, is_alone: bool) -> list[str]:
    """The entries on one line. In a list of several lines, a comma may be within one, as in "4 Ann, the Bold"."""
    parts = [part.strip() for part in re.split(r"[,;]| and (?=\d)", line) if part.strip()]
    if _COMMENT.match(line) or len(line) > 10_000:
        return [line]
    counted = sum(bool(_readings(part)) for part in parts)
    if parts[1:] and (counted > (not is_alone) or all(map(_ANY_COUNT.search, parts))):
        return parts
    for entry in (rf"\d+(?: ?[x×])? {_WORDS}(?= \d|$)", rf"{_WORDS}:? (?:[x×] ?)?\d+(?= |$)"):
        if is_alone and not re.search("[,;]", line) and " ".join(found := re.findall(entry, line)) == line:
            return found  # a list loses its line breaks in a one-line box
    return [line]


def _readings(entry: str) -> dict[str, tuple[str, str]]:
    """The (name, count) that each form would give. A colon settles it, and a comment has none."""
    if _COMMENT.match(entry) or len(entry) > 200:
        return {}
    matches = {form: re.fullmatch(pattern, entry, re.IGNORECASE) for form, pattern in _FORMS.items()}
    found = {form: (match["name"].strip(), match["count"]) for form, match in matches.items() if match}
    return {"Guard: 4": found["Guard: 4"]} if "Guard: 4" in found else found
