"""Formulas typed as text. They are interpreted, never run as Python."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from typing import Any

from designlab.errors import InputError, unknown

MAX_LENGTH = 2_000
MAX_RESULT = 10**12
MAX_POWER_BITS = 400
MOST_NAMES_LISTED = 30

QUOTED = r"""(?:"[^"\n]*"|'[^'\n]*')"""

Evaluator = Callable[[Mapping[Any, Any]], Any]
"""A compiled part of a formula: a function of the values of the names."""


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    """An exact power, refused if the exponent is no whole number or the result would be vast."""
    base = Fraction(base)
    if exponent % 1:
        raise ValueError("a power must be a whole number")
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(exponent) > MAX_POWER_BITS:
        raise ValueError("a power in it is too large")
    return base ** int(exponent)


_QUOTES = str.maketrans("“”‘’", "\"\"''")
_SIGNS = str.maketrans("×÷−–", "*/--") | str.maketrans({"^": "**", "≥": ">=", "≤": "<=", "≠": "!="})
_COMPARISONS = {"=": "==", "=>": ">=", "=<": "<=", "<>": "!="}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": floor,
    "ceil": ceil,
    "round": lambda number: floor(number + Fraction(1, 2)),  # halves go up, as at a table
}


def _plain_signs(text: str) -> str:
    """The text with the signs that people type spelt as Python spells them, except inside quotes."""

    def respelt(part: re.Match[str]) -> str:
        return part[1] or _COMPARISONS.get(part[0], part[0]).translate(_SIGNS)

    return re.sub(rf"({QUOTED})|[<>=!]+|.", respelt, text.translate(_QUOTES))


def is_test(node: ast.expr) -> bool:
    """Whether this part of a formula says yes or no, and does not just happen to come to 0 or 1."""
    if isinstance(node, ast.IfExp):
        return is_test(node.body) or is_test(node.orelse)
    return isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)


class Formula:
    """A formula of the given names, in exact arithmetic, that must come to a whole number. Threads may share one.

    >>> score = Formula("value × count^2", ["value", "count", "dice"])
    >>> score(value=3, count=2), sorted(score.uses)
    (12, ['count', 'value'])
    """

    def __init__(self, text: str, names: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"A formula can have {MAX_LENGTH:,} characters; this one has {len(text):,}.")
        self.text, self._names = text, names
        self.uses: set[str] = set()
        self.parts_in_words: dict[ast.expr, str | tuple[str, str, list[ast.expr]]] = {}
        """For reading it back: the words for a part, or for a helper (its name, its dice in words, its arguments)."""
        self.symbols_in_words: dict[ast.expr, str] = {}
        """For reading it back: the symbol that each part which counts one stands for."""
        try:
            self.tree = ast.parse(" ".join(self._source().split()), mode="eval").body
            self._whole = self._compile(self.tree)
        except InputError as error:
            raise type(error)(f"In the formula {text!r}: {error}") from None
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            raise InputError(f"The formula {text!r} is unfinished or cannot be read. {self._allowed()}") from None

    def __call__(self, /, **values: Any) -> int:
        return self.given(values)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, tuple(self._names))

    def given(self, values: Mapping[Any, Any]) -> int:
        """The formula's result for these values of its names, or an `InputError` that says why there is none."""
        try:
            result = self._whole(values)
            if not -MAX_RESULT <= result <= MAX_RESULT:
                raise ValueError(f"its result is past the limit of {MAX_RESULT:,}")
            if result % 1:
                raise ValueError(f"it gives {result}, not a whole number; use floor(), ceil() or round()")
        except (ArithmeticError, TypeError, ValueError, RecursionError) as error:
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else error
            given = ", ".join(f"{name} = {value}" for name, value in values.items())
            raise InputError(f"The formula {self.text!r} fails for {given or 'any roll'}: {cause}.") from None
        return int(result)

    def _source(self) -> str:
        """The formula as Python's parser needs it: with plain signs, and without comments."""
        text = _plain_signs(self.text)
        text = re.sub(rf"({QUOTED})|(?<![^\W\d])#.*", r"\1", text)  # a comment ends with its line
        bare = re.sub(QUOTED, "", text)
        if "#" in bare:
            raise InputError("Write a name without its #. A comment needs a space before it.")
        if re.search(r"\d%\s*[-+]", bare):
            raise InputError("% gives a remainder. For a percentage, write it like floor(x * 50 / 100).")
        return text

    def _allowed(self) -> str:
        """A sentence on what a formula may hold, for error messages."""
        names = ", ".join(["numbers", *self._names][:MOST_NAMES_LISTED])
        return f"Use {names}, + - * / // % **, comparisons, and 'a if test else b'."

    def _compile(self, node: ast.expr) -> Evaluator:
        """The function that works out this part of the formula. Anything that is not allowed raises `InputError`."""
        if isinstance(node, ast.Compare):
            refuse_ranges(each for side in node.comparators for each in getattr(side, "elts", [side]))
        match node:
            case ast.Constant(int() | float() as number) if abs(number) <= MAX_RESULT:
                exact = Fraction(str(number)) if isinstance(number, float) else number
                return lambda _: exact
            case ast.Name(name):
                if name not in self._names:
                    raise unknown("name", name, self._names)
                self.uses.add(name)
                return operator.itemgetter(name)
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                apply, only = _OPERATORS[type(sign)], self._compile(operand)
                return lambda values: apply(only(values))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                apply, first, second = _OPERATORS[type(sign)], self._compile(left), self._compile(right)
                if is_test(node) and any(_joins_amounts(side) for side in (left, right)):
                    raise _half_a_test([])
                return lambda values: apply(first(values), second(values))
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.Tuple(options) | ast.List(options)]):
                one, many, wanted = (
                    self._compile(left),
                    [self._compile(each) for each in options],
                    isinstance(sign, ast.In),
                )
                return lambda values: (one(values) in [each(values) for each in many]) == wanted
            case ast.Compare(left, [_, _, *_] as signs, others):
                links = zip(signs, pairwise([left, *others]), strict=True)
                return self._compile(ast.BoolOp(ast.And(), [ast.Compare(a, [sign], [b]) for sign, (a, b) in links]))
            case ast.BoolOp(word, sides):
                join, tests = all if isinstance(word, ast.And) else any, [self._compile(side) for side in sides]
                if any(is_fixed(side) and not is_test(side) for side in sides):
                    raise _half_a_test(sides)
                return lambda values: join(test(values) for test in tests)
            case ast.IfExp(condition, body, otherwise):
                yes, test, no = self._compile(body), self._compile(condition), self._compile(otherwise)
                return lambda values: yes(values) if test(values) else no(values)
            case ast.Call(ast.Name(name), arguments, []):
                if name not in FUNCTIONS:
                    raise unknown("function", name, FUNCTIONS)
                function, parts = FUNCTIONS[name], [self._compile(each) for each in arguments]
                return lambda values: function(*[each(values) for each in parts])
        raise InputError(f"It has something that is not allowed. {self._allowed()}")


def is_fixed(node: ast.expr) -> bool:
    """Whether this part of a formula has no names in it, bare or in quotes, and so always comes to the same."""
    return not any(isinstance(each, ast.Name) or isinstance(getattr(each, "value", 0), str) for each in ast.walk(node))


def refuse_ranges(values: Iterable[ast.expr]) -> None:
    """Raise `InputError` if one of these values to look for is written like 4-6, by which nobody means minus two."""
    for node in values:
        match node:
            case ast.BinOp(ast.Constant(int(low)) as first, ast.Sub(), ast.Constant(int(high)) as last) if low < high:
                if (first.col_offset, last.end_col_offset) == (node.col_offset, node.end_col_offset):  # not (4)-6
                    raise InputError(
                        f"{low}-{high} is a subtraction. For a range, list its values or write {low} <= x <= {high}."
                    )


def _joins_amounts(node: ast.expr) -> bool:
    """Whether this part joins numbers, and not only tests, with `and` or `or`."""
    return isinstance(node, ast.BoolOp) and not all(map(is_test, node.values))


def _half_a_test(sides: list[ast.expr]) -> InputError:
    """The error for `x == 7 or 11` and `(x or y) > 2`, which do not mean what they say in English."""
    compared = [side.left for side in sides if isinstance(side, ast.Compare) and not is_fixed(side.left)]
    x = next((text for text in map(ast.unparse, compared) if "__" not in text), "sum(dice)")
    return InputError(
        f"Each side of 'and' and 'or' must be a whole test. Write it like {x} == 7 or {x} == 11, or {x} in (7, 11)."
    )
