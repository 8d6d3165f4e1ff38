"""Rules as TOML."""

from pathlib import Path
from typing import Any, TypeVar

import tomlkit

from designlab.errors import InputError
from designlab.model.files import write_atomically
from designlab.model.settings import Settings

FORMAT = 1
S = TypeVar("S", bound=Settings)


def header(path: Path) -> dict[str, Any]:
    """The file's `game` and `name`."""
    document = tomlkit.parse(path.read_text(encoding="utf-8")).unwrap()
    return {"game": document["game"], "name": document.get("name", path.stem)}


def read(model: type[S], game: str, sheet: str, path: Path) -> S:
    values = tomlkit.parse(path.read_text(encoding="utf-8")).unwrap()["rules"]
    if isinstance(values.get(sheet), str):
        values[sheet] = path.parent / values[sheet]
    return model(**values)


def write(rules: Settings, game: str, path: Path, *, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path.name} exists already.")
    text = tomlkit.dumps({"format": FORMAT, "game": game, "rules": rules.model_dump(mode="json")})
    write_atomically(path, text.encode())
