"""Pages for print, set by Typst."""

import json
from pathlib import Path
from typing import Any

import typst

_TEMPLATES = Path(__file__).parent / "templates"


def pdf(template: str, **values: Any) -> bytes:
    """A template in `templates/`, which takes the values with `json(bytes(sys.inputs.data))`.

    They travel as data, so users' text is never read as markup. A dataclass arrives as a dictionary.
    """
    return typst.compile(
        str(_TEMPLATES / template), sys_inputs={"data": json.dumps(values, default=vars)}, format="pdf"
    )
