"""A game's named versions: the TOML files in its folder of `data/`, shipped or saved by the designer."""

import re
from contextlib import suppress
from pathlib import Path

from designlab.errors import InputError
from designlab.files import rules_file
from designlab.files.places import home, workbook_folder
from designlab.model.rules import Rules

STARTING = "default.toml"
"""The version that the workbook opens with."""


def saved_versions(rules_type: type[Rules]) -> dict[str, Path]:
    """Each file by its name for menus, the starting rules first. A damaged file is listed too, by file name."""
    found: dict[str, Path] = {}
    paths = workbook_folder("data", rules_type.game).glob("*.toml")
    for path in sorted(paths, key=lambda path: (path.name != STARTING, path.name.casefold())):
        try:
            name = rules_file.header(path)["name"]
        except InputError:
            name = path.name
        found[f"{name} ({path.name})" if name in found else name] = path
    return found


def version_path(rules_type: type[Rules], name: str) -> Path:
    """Where the version with this name is, or would be saved."""
    name = name.strip()
    folder = home() / "data" / rules_type.game
    if (existing := saved_versions(rules_type).get(name)) and existing.parent == folder:
        return existing
    if not re.fullmatch(r'[^.<>:"/\\|?*\x00-\x1f][^<>:"/\\|?*\x00-\x1f]{0,79}', name):
        raise InputError('A version needs a name of 1 to 80 characters, with no leading dot and none of <>:"/\\|?*.')
    is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", name.partition(".")[0].strip(), re.IGNORECASE)
    return folder / f"{'_' if is_device else ''}{name}.toml"  # Windows keeps those names for its devices


def version_name(rules: Rules) -> str:
    """That of the saved version with just these rules, or else a tag that tells one draft from the next."""
    for name, path in saved_versions(type(rules)).items():
        with suppress(InputError):
            if type(rules).load(path).fingerprint == rules.fingerprint:
                return name
    return "Standard rules" if rules.fingerprint == type(rules)().fingerprint else f"Draft {rules.fingerprint[:4]}"
