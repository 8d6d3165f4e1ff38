"""Where the workbook's files are, and how to write one without risking what is there."""

import os
from pathlib import Path
from uuid import uuid4

from designlab.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
IN_CHECKOUT = not (_PACKAGE / "shipped").is_dir()
SHIPPED = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE / "shipped"
"""The folder that holds `notebooks/` and `data/` as they were released."""
START = "notebooks/00-start.ipynb"
RETURNED = "returned.txt"
"""The file in `data/playtests` that holds the results sent back from kits."""


def home() -> Path:
    """The designer's own `notebooks/` and `data/`: $DESIGNLAB_HOME, the checkout, or ~/designlab-workbook."""
    if chosen := os.environ.get("DESIGNLAB_HOME"):
        return Path(chosen).expanduser().resolve()
    return SHIPPED if IN_CHECKOUT else Path.home() / "designlab-workbook"


def workbook_folder(*parts: str) -> Path:
    """A folder of the designer's working copy, or the shipped one until there is a working copy."""
    own = home().joinpath(*parts)
    return own if own.is_dir() else SHIPPED.joinpath(*parts)


def write_atomically(path: Path, content: bytes) -> None:
    """Whatever goes wrong, the file holds either all of its old content or all of the new."""
    target = path.resolve()
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
