"""Names and numbers as people type them."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import TypeVar

from designlab.errors import InputError

T = TypeVar("T")

_PLAIN = str.maketrans(dict.fromkeys("−‐‑‒–—", "-") | dict.fromkeys("'‘’", "") | {"_": " "})


def key(name: str) -> str:
    """A form of the name that is the same in every case and spacing, for comparing names.

    A hyphen between words counts as a space. Any other sign or arrow is part of the name.

    >>> key("Nitrous-Oxide") == key("NITROUS  oxide"), key("−20 speed") == key("-20 Speed")
    (True, True)
    >>> len({key(name) for name in ("hit", "hit+", "hit-", "-hit", "hit →", "hit ←", "hit ->", "hit >")})
    8
    """
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_PLAIN)
    return re.sub(r"(?<=\w)(-(?=\w)|\s+-+\s+(?=[^\W\d]))|\s", "", plain)


def look_up(name: str, by_key: Mapping[str, T]) -> T | None:
    """The entry under this name's `key`, or under its singular or plural."""
    spelt = key(name)
    return next((by_key[form] for form in (spelt, spelt.removesuffix("s"), spelt + "s") if form in by_key), None)


def is_total(label: str) -> bool:
    """Whether a cell reads like "Total", "Subtotal:" or "Sum of cards"."""
    total = r"(sub|grand|deck|in)?(totals?|sum)((of)?(cards|pieces)|count|indeck)?|inall"
    return bool(re.fullmatch(rf"({total})[:=.]?(\d+(cards)?)?", key(label)))


def is_average(label: str) -> bool:
    return bool(re.fullmatch(r"(averages?|avg)[:=.]?", key(label)))


def as_number(text: str) -> int | float | None:
    """The number in a cell, with a decimal point or comma; None if it is not one.

    >>> as_number("4.0"), as_number("2,5"), as_number("four")
    (4, 2.5, None)
    """
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", plain):
        raise InputError(f"{text!r} could be thousands or a decimal. Write it without the separator or the decimals.")
    if not re.fullmatch(r"[+-]?(\d{1,18}([.,]\d{0,20})?|\.\d{1,20})([eE][+-]?\d{1,2})?", plain):
        return None
    value = Decimal(plain.replace(",", "."))
    return int(value) if value == int(value) else float(value)
