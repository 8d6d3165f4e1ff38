"""Finding the notebooks for a report, from the text of their files."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from designlab.catalogue import game_named_by
from designlab.files.places import workbook_folder
from designlab.model import Rules


def workbook_notebooks() -> list[Path]:
    """The notebooks of the working copy, in order."""
    return sorted(path.resolve() for path in workbook_folder("notebooks").glob("[!.]*.ipynb"))


def is_findings(path: Path) -> bool:
    """Whether it is a page of findings, which a report puts first."""
    return path.stem.endswith("-findings")


def notebook_title(path: Path) -> str:
    """Its first heading, or else its file's name."""
    heading = re.search(r"^# +(.+)$", _source(path, "markdown"), re.MULTILINE)
    return heading[1].strip() if heading else path.stem


def notebooks_about(games: Collection[type[Rules]]) -> list[Path]:
    """The workbook's notebooks about these games and no other, and the findings if they touch on any.

    A notebook is about the games that its code names in quotes, or whose questions it names, as in `panel("sprint")`.
    """
    wanted = {game.game for game in games}

    def is_wanted(path: Path) -> bool:
        about = set(filter(None, map(game_named_by, re.findall(r"""["']([\w-]+)["']""", _source(path, "code")))))
        return not about.isdisjoint(wanted) if is_findings(path) else about <= wanted

    return list(filter(is_wanted, workbook_notebooks()))


def saved_as(opened: Path, cell_id: str) -> Path:
    """The present file of a notebook that was opened at this path, and has a cell with this id.

    Its kernel is not told when it is renamed, so it is looked for among its neighbours.
    """
    newest_first = sorted(opened.parent.glob("*.ipynb"), key=lambda path: (path != opened, -path.stat().st_mtime))
    return next((path for path in newest_first if any(cell.get("id") == cell_id for cell in _cells(path))), opened)


def _source(path: Path, kind: str) -> str:
    return "\n".join("".join(cell.get("source", "")) for cell in _cells(path) if cell.get("cell_type") == kind)


def _cells(path: Path) -> list[dict[str, Any]]:
    """A notebook's cells as plain data, which is far quicker than nbformat. A damaged notebook has none."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return list(map(dict, json.loads(path.read_bytes())["cells"]))
    return []
