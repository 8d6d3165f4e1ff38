"""The designer's own copy of the notebooks and data."""

import hashlib
import json
from pathlib import Path

from designlab.errors import InputError
from designlab.files.places import SHIPPED, home, write_atomically

RECORD = ".designlab-copied.json"


def set_up() -> Path:
    """Copy what is missing, and update what the designer has not touched. Their edits are never overwritten."""
    folder = home()
    if folder == SHIPPED:
        return folder
    try:
        copied = _record(folder)
        for source in (*SHIPPED.glob("notebooks/*.ipynb"), *SHIPPED.glob("data/*/*.*")):
            name = source.relative_to(SHIPPED).as_posix()
            target, content = folder / name, source.read_bytes()
            present, newest = target.read_bytes() if target.exists() else None, _digest(_written(content))
            if present is not None and copied.get(name) not in (_digest(present), _digest(_written(present))):
                continue
            if present is None or _digest(_written(present)) != newest:
                target.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(target, content)
            copied[name] = newest
    except OSError as error:
        raise InputError(
            f"The workbook cannot be set up in {folder}: {error.strerror}. Set DESIGNLAB_HOME to another folder."
        ) from None
    write_atomically(folder / RECORD, json.dumps(copied, indent=1).encode())
    return folder


def _record(folder: Path) -> dict[str, str]:
    """What each file held when it was copied. Without the record, every file counts as edited."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _written(content: bytes) -> bytes:
    """What a person writes of a notebook, which running and saving it does not change. Any other file, whole."""
    try:
        cells = json.loads(content)["cells"]
        parts = [(cell["cell_type"], "".join(cell["source"]), cell["metadata"].get("tags") or []) for cell in cells]
    except (ValueError, LookupError, TypeError):
        return content
    return json.dumps([part for part in parts if part[1]]).encode()  # running the last cell adds an empty one


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
