"""A bag or deck typed as text, and a typed score for what is drawn from it."""

import keyword
import re
from collections.abc import Mapping
from math import comb

from designlab.errors import InputError, whole
from designlab.model.words import plural
from designlab.odds import Distribution, draw
from designlab.odds.draws import MAX_HANDS, MAX_KINDS, MAX_PIECES
from designlab.own_game.scores import formula, reporting

_NAME = r"(?P<name>[^\W\d]\w*(?: [^\W\d]\w*)*?)"
_COUNT = r"(?P<count>\d{1,9})"
_ENTRIES = (
    rf"(?P<name>-?\d{{1,6}}|[^\W\d][\w ]*?) ?[:=] ?{_COUNT}",
    rf"{_COUNT}(?: ?[x×])? {_NAME}",
    rf"{_NAME} (?:[x×] ?)?{_COUNT}",
)
_REST = ""
"""The pieces that the score does not look at. No typed name is empty."""


def read_bag(text: str) -> dict[str, int]:
    """The pieces, by their names in a formula.

    >>> read_bag("5 Red, dark blue: 3, green x2")
    {'red': 5, 'dark_blue': 3, 'green': 2}
    """
    bag: dict[str, int] = {}
    for entry in filter(None, (" ".join(part.split()) for part in re.split(r"[,;\n]", text.lower()))):
        match = next(filter(None, (re.fullmatch(form, entry) for form in _ENTRIES)), None)
        if not match:
            raise InputError(f"{entry[:40]!r} cannot be read. Give a name and a number for each kind: red: 5, blue: 3.")
        name = match["name"].replace(" ", "_")
        if name in bag:
            raise InputError(f"{name!r} is listed twice.")
        if name == "hand" or keyword.iskeyword(name):
            raise InputError(f"{name!r} means something else in a formula. Give those pieces another name.")
        bag[name] = whole(f"The number of {name!r}", int(match["count"]), 0, MAX_PIECES)
    whole("The number of kinds", len(bag), 1, MAX_KINDS - 1)
    if len({name.isidentifier() for name in bag}) > 1:
        raise InputError("Name every kind with a word, or every kind with a number.")
    return bag


def hand_score(bag: Mapping[str, int], others: int, drawn: int, text: str) -> Distribution:
    """The score of `drawn` pieces from the bag, with `others` in it that count for nothing.

    In the formula, a kind's name is how many of it were drawn, and `hand` is the value of each piece drawn.
    The kinds that it never mentions are drawn as one, which keeps a large deck small.
    """
    size = sum(bag.values()) + others
    if drawn > size:
        raise InputError(f"The bag holds {plural(size, 'piece')}, so {drawn:,} cannot be drawn.")
    typed = formula(text, "hand", [name for name in bag if name.isidentifier()])
    words = set(re.findall(r"\w+", text.lower()))
    watched = {name: count for name, count in bag.items() if "hand" in words or name in words}
    values = sorted((place if name.isidentifier() else int(name), name) for place, name in enumerate(bag, 1))

    def score(held: dict[str, int]) -> int:
        names: dict[str, object] = {name: held[name] for name in watched if name in words and name.isidentifier()}
        if "hand" in words:
            names["hand"] = tuple(value for value, name in values for _ in range(held[name]))
        return typed(**names)

    most_hands = min(MAX_HANDS, comb(drawn + len(watched), drawn))
    return draw({**watched, _REST: size - sum(watched.values())}, drawn, reporting(score, most_hands))
