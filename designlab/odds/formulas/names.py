"""The names of faces and pieces, and the symbols that a name shows: "hit hit" and "2 hit" both show two hits."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from designlab.errors import TwoReadings

Value = int | str
"""What a face or a cell holds: a whole number, or a name in lower case with _ between its words and signs."""

GRAMMAR = {"if", "else", "and", "or", "not", "in"}
_RESERVED = re.compile(rf"\b({'|'.join(set(keyword.kwlist) - GRAMMAR)})\b")
_PUNCTUATION = r"""[_,.:;()\[\]'‘’"“”—\ufe0e\ufe0f]|(?<=[^\W\d])[-–](?=[^\W\d])"""
"""Marks that only part the words of a name. Every other sign belongs to the name."""
_WORDS = r"[^\W\d_]+(?:_[^\W\d_]+)*|[^\w\s]"
_COUNT_FIRST = re.compile(rf"(?P<count>\d+)_?(?:[x×*]_)?(?!of_)(?P<symbol>{_WORDS})")
_COUNT_LAST = re.compile(rf"(?P<symbol>{_WORDS})_?[x×*]_?(?P<count>\d+)")
_JOINT = re.compile(r"(?<=\w)_(?:\+|&|and)_(?=[\d_]*[^\W\d_])|(?<=[^\W\d_]{2})_(?=\d+_[^\W\d_])")
"""What parts two symbols, as in hit + shield, or 2 hit 1 shield."""


def read_value(text: str) -> Value:
    """A face, a piece's name or a cell, in the one spelling that all ways of typing it share.

    >>> read_value("+1"), read_value("2.0"), read_value(" Dark-blue"), read_value("Move →")
    (1, 2, 'dark_blue', 'move_→')
    """
    text = unicodedata.normalize("NFC", text).strip().lower().replace("−", "-")
    if number := re.fullmatch(r"([+-]?\d{1,9})(\.0*)?", text):
        return int(number[1])
    if re.fullmatch(r"\W*\d[\d\W]*", text):
        return text
    return unreserved("_".join(re.findall(r"\w+|\S", re.sub(_PUNCTUATION, " ", text)))) or text


def spoken(value: Value | None) -> str:
    """A value as it is shown to the designer, with spaces between its words."""
    return re.sub(r"(?<!\w)([+-]) (?=\d)", r"\1", str(value).replace("_", " ")).strip()


def quoted(values: Iterable[Value]) -> str:
    """Some values as a formula would list them, each in quotes."""
    return ", ".join(f'"{spoken(value)}"' for value in values)


def unreserved(text: str) -> str:
    """The text with _ after words such as class and pass, which mean something to Python but not in a formula."""
    return _RESERVED.sub(r"\1_", text)


class Symbols:
    """The symbols shown by each name on some dice, or in one column of a deck.

    If the names `are_kinds` of piece, each stands for itself unless it plainly repeats or joins symbols, since a Fire
    Dragon or a 2 Red need not be a sum of anything.
    """

    def __init__(self, values: Iterable[Value], are_kinds: bool) -> None:
        self.names, self.are_kinds = [value for value in values if isinstance(value, str)], are_kinds
        parts = {name: [_counted(part) for part in _JOINT.split(name)] for name in self.names}
        alone = {_singular(symbol) for counted in parts.values() for symbol, _ in counted}
        self.shown = {name: Counter[str]() for name in self.names}
        for name, counted in parts.items():
            for symbol, count in counted:
                words = [_singular(word) for word in symbol.split("_") if word and word != "/"]
                for each in words if len(set(words)) == 1 or alone.issuperset(words) else [_singular(symbol)]:
                    self.shown[name][each] += count

    def shows(self, word: str) -> bool:
        """Whether some name surely shows this word as a symbol."""
        return any(_singular(word) in symbols for symbols in self.shown.values())

    def containing(self, word: str) -> list[str]:
        """The names that have this word, or these words in a row, somewhere in them."""
        wanted = re.compile(rf"_{re.escape(_singular(word))}s?_")
        return [name for name in self.names if wanted.search(f"_{_without_signs(name)}_")]

    def weights(self, word: str, in_quotes: bool, subject: str) -> dict[Value, int]:
        """How many times each name counts when a formula asks for this word.

        A bare word that might or might not take in some names is refused, with examples that call the column
        `subject`. A word `in_quotes` leaves those names out.
        """
        symbol = _singular(word)
        sure = {name: symbols[symbol] for name, symbols in self.shown.items() if symbol in symbols}
        sure |= {word: 1} if word in self.names else {}
        doubtful = [name for name in self.containing(word) if name not in sure]
        if self.are_kinds:
            sums = [name for name in sure if name != word and not _is_plainly_a_sum(name)]
            sure = {name: count for name, count in sure.items() if name not in sums}
            doubtful = sums + ([] if word in sure else doubtful)
        if sure and (in_quotes or not doubtful):
            return dict(sure.items())
        is_numbered = any(re.search(r"_x?\d+x?_(?!of_)", f"_{name}_") for name in doubtful)
        if not sure and (not is_numbered or [_without_signs(name) for name in doubtful] == [word]):
            return dict.fromkeys(doubtful, 1)
        some = doubtful[:4]
        leaving_out = f"To leave that out, write {quoted([word])} in quotes. " if sure else ""
        raise TwoReadings(
            f"It is unclear how {spoken(word)} counts {quoted(some)}. {leaving_out}To count each of them once, write "
            f"count_of({subject}, {quoted([*([word] if sure else []), *some])}). To count one twice, write "
            f"2 * {quoted(some[:1])}."
        )


def _counted(part: str) -> tuple[str, int]:
    """(the symbol, how many) for one part of a name, such as 2_hit or hit_x2."""
    match = _COUNT_LAST.fullmatch(part) or _COUNT_FIRST.fullmatch(part)
    return (match["symbol"], int(match["count"])) if match else (part, 1)


def _is_plainly_a_sum(name: str) -> bool:
    """Whether a name repeats one word, multiplies one with x, or joins some with +."""
    words = name.split("_")
    return (len(words) > 1 and len(set(words)) == 1) or "+" in words[1:-1] or bool(_COUNT_LAST.fullmatch(name))


def _singular(word: str) -> str:
    """The word without a plural s, so that hit and hits are one symbol."""
    return re.sub(r"(?<=\w\w)s$", "", word.rstrip("_"))


def _without_signs(name: str) -> str:
    """The words and numbers of a name, with _ between them."""
    return "_".join(re.findall(r"[^\W_]+", name))
