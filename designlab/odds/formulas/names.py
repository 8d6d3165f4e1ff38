"""The names of faces and pieces, and the symbols that a name shows: "hit hit" and "2 hit" both show two hits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from designlab.errors import InputError, TwoReadings
from designlab.odds.formulas.parsing import parse_face

Value = int | str
"""What a face or a cell holds: a whole number, or a name in lower case with _ between its words and signs."""

_PUNCTUATION = r"""[_,.:;()\[\]'‘’"“”—\ufe0e\ufe0f]|(?<=[^\W\d])[-–](?=[^\W\d])"""
"""Marks that only part the words of a name. Every other sign belongs to the name."""
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {NUMBER_WORDS[n]: n for n in range(1, 7)}
"""The numbers that a face may spell out, as in "two hits"."""
_QUALIFIED = re.compile(r"(?<![^_])(x?\d+x?(?!_of_)|double|triple|twice|half|no|non|not)(?![^_])")
"""A word beside a symbol that may change how many of it there are."""
_PLURALS = [("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("us", "i"), ("um", "a"), ("man", "men")]
_PLURALS += [("die", "dice"), ("ouse", "ice"), ("oot", "eet"), ("ooth", "eeth"), ("oose", "eese"), ("ild", "ildren")]
_BLANKS = {"blank", "miss", "none", "nothing", "empty", "other"}


def read_value(text: str) -> Value:
    """A face, a piece's name or a cell, in the one spelling that all ways of typing it share.

    >>> read_value("+1"), read_value("2.0"), read_value(" Dark-blue"), read_value("Move →")
    (1, 2, 'dark_blue', 'move_→')
    """
    text = re.sub(r"^([+-]) +(?=\d)", r"\1", unicodedata.normalize("NFC", text).strip().lower().replace("−", "-"))
    if number := re.fullmatch(r"([+-]?\d{1,9})(\.0*)?", text):
        return int(number[1])
    if re.fullmatch(r"[+-]?\d*[.,:/-]\d+", text):
        return text
    return "_".join(re.findall(r"\w+|\S", re.sub(_PUNCTUATION, " ", text))) or text


def spoken(value: Value | None) -> str:
    """A value as it is shown to the designer, with spaces between its words."""
    return re.sub(r"^([+-]) (?=\d)", r"\1", str(value).replace("_", " ")).strip()


def quoted(values: Iterable[Value]) -> str:
    """Some values as a formula would list them, each in quotes."""
    return ", ".join(f'"{spoken(value)}"' for value in values)


def _forms(word: str) -> set[str]:
    """The word with whatever may be its plural or its singular. A single letter has neither."""
    swaps = [(old, new) for pair in _PLURALS for old, new in (pair, pair[::-1]) if word.endswith(old) and word[1:]]
    return {word} | {form for old, new in swaps if (form := word.removesuffix(old) + new)[1:]}


class Symbols:
    """The symbols shown by each name on some dice, or in one column of a deck (then they `are_cards`).

    A name is split as the grammar's rule `face` says. Words with only spaces between them are several symbols if they
    are all the same, or if each is a symbol elsewhere. If the names `are_kinds` of piece, each stands for itself
    unless it plainly repeats or joins symbols: a Fire Dragon is no Fire and a Dragon, and a 2 Red is not two Reds.
    """

    def __init__(self, values: Iterable[Value], are_cards: bool, are_kinds: bool) -> None:
        self.names = [value for value in values if isinstance(value, str)]
        self.are_cards, self.are_kinds = are_cards, are_kinds

    @cached_property
    def _parts(self) -> dict[str, list[tuple[Value, int]]]:
        """Each name's symbols and numbers, with how many of each. A name that cannot be split is one symbol."""
        parts: dict[str, list[tuple[Value, int]]] = {}
        for name in self.names:
            for part in (not name.isalpha() and parse_face(spoken(name))) or [(None, name, None)]:
                if isinstance(part, str):
                    parts.setdefault(name, []).append((int(part.replace(" ", "")), 1))
                    continue
                first, last = (_COUNTS.get(n) or int(re.sub(r"\D", "", n or "1")) for n in part[::2])
                parts.setdefault(name, []).append((part[1].replace(" ", "_"), first * last))
        return parts

    @cached_property
    def known(self) -> set[str]:
        """Every symbol that some name shows, singular and plural."""
        return {form for parts in self._parts.values() for s, _ in parts if isinstance(s, str) for form in _forms(s)}

    @cached_property
    def shown(self) -> dict[str, Counter[str]]:
        """How many of each symbol each name shows."""
        shown = {name: Counter[str]() for name in self.names}
        for name, parts in self._parts.items():
            for symbol, count in ((symbol, count) for symbol, count in parts if isinstance(symbol, str)):
                words = symbol.split("_")
                repeats = _forms(words[0]).issuperset(words) and symbol[0].isalpha()
                for each in words if repeats or self.known.issuperset(words) else [symbol]:
                    shown[name][each] += count
        return shown

    def numbers(self, helper: str) -> dict[Value, int]:
        """The number on each name that has one, as 2 + surge has. A number that may or may not count is refused."""
        numbers: dict[Value, int] = {}
        for name, parts in self._parts.items():
            if len(stated := [value for value, _ in parts if isinstance(value, int)]) == 1:
                numbers[name] = stated[0]
            elif name in _COUNTS or name.isnumeric():
                raise InputError(f"{helper} needs whole numbers in digits, not {name}.")
            elif found := re.search(r"(?<![^\W_])(?<![x×*]_)\d+", name):
                rest = spoken(name.replace(found[0], "", 1)).strip(" +-")
                if not rest or re.search(r"\d|^of ", rest) or len(parse_face(rest) or ()) != 1:
                    raise InputError(f"{helper} needs whole numbers, not {spoken(name)}.")
                ways = {"For the number": f"{found[0]} + {rest}", "For so many symbols": f"{rest} x{found[0]}"}
                problem = f"It is unclear whether “{spoken(name)}” is worth {found[0]} to {helper}."
                raise TwoReadings.between(problem, ways)
        return numbers

    def mentions(self, word: str) -> bool:
        """Whether some name shows this symbol, or has it among its words."""
        forms = _forms(word)
        return any(f"_{form}_" in f"_{symbol}_" for each in self.shown.values() for symbol in each for form in forms)

    def weights(self, word: str, in_quotes: bool, subject: str, listed: Collection[str] = ()) -> dict[Value, int]:
        """How many times each name counts when a formula asks for this word: for hit, "2 hits" counts 2.

        If the word could be hiding in a name that was not split, as in "double hit" or "rg", it raises `TwoReadings`,
        whose spellings call the column `subject`. There is no such doubt about a name that the formula has `listed`
        beside this word, nor about "double hit" if the word is `in_quotes`.
        """
        forms = {word} if self.are_kinds and word in self.names else _forms(word)
        sure = {name: n for name, shown in self.shown.items() if (n := sum(shown[form] for form in forms))}
        sure |= {word: 1} if word in self.names else {}
        rest = {name: [symbol for symbol in shown if symbol not in forms] for name, shown in self.shown.items()}
        among = [name for name in rest if any(f"_{form}_" in f"_{each}_" for each in rest[name] for form in forms)]
        if self.are_kinds:
            sums = [name for name in sure if name not in _forms(word) and not _is_plainly_a_sum(name)]
            sure = {name: count for name, count in sure.items() if name not in sums}
            among = sums + ([] if word in sure else among)
        among = [name for name in among if name not in listed and name != word]
        hidden = {name: n for name in rest if (n := sum(self._times_hidden(word, each) for each in rest[name]))}
        hidden = {name: sure.get(name, 0) + n for name, n in hidden.items() if name not in (*listed, *among, word)}
        if not hidden and sure and (in_quotes or not among):
            return dict(sure.items())
        is_plain = self.are_cards and not any(map(_QUALIFIED.search, among))
        if not hidden and not sure and (is_plain or [re.sub(r"_\W|\W_", "", name) for name in among] == [word]):
            return dict.fromkeys(among, 1)
        both = sure | dict.fromkeys(among, 1) | hidden
        ways = {"To leave that out": _spelling(sure, subject) if hidden else quoted([word])} if sure else {}
        ways["To count it"] = _spelling(both, subject) if hidden else f"count_of({subject}, {quoted(both)})"
        raise TwoReadings.between(f"It is unclear how {spoken(word)} counts {quoted([*among, *hidden][:4])}.", ways)

    def _times_hidden(self, word: str, symbol: str) -> int:
        """How many times the word may be hiding within the words of a symbol, as r is in rg, and hit in doublehit."""
        times = 0
        for each in (each for each in symbol.split("_") if word in each and each not in _BLANKS | _forms(word)):
            rest = each.replace(word, " ").split()
            is_tiled = all(part in self.known or self.known.issuperset(part) for part in rest)
            is_compound = len(rest) == 1 and (len(rest[0]) > 3 or not rest[0].isalpha())
            times += each.count(word) * (is_tiled or (not self.are_kinds and (len(word) < 3 or is_compound)))
        return times


def _spelling(weights: dict[str, int], subject: str) -> str:
    """A formula that counts exactly these names, each so many times."""
    by_times = {n: [name for name in weights if weights[name] == n] for n in sorted(set(weights.values()))}
    counts = {n: f"count_where({subject}, face in ({quoted(names)}))" for n, names in by_times.items()}
    return " + ".join(f"{n} * {count}" if n > 1 else count for n, count in counts.items())


def _is_plainly_a_sum(name: str) -> bool:
    """Whether a name repeats one word, multiplies one with x, joins some with +, or is all pictures."""
    words = name.split("_")
    return (len(words) > 1 and len(set(words)) == 1) or bool(re.search(r"._\+_.|[x×*]_?\d+$|^(\W_)+\W$", name))
