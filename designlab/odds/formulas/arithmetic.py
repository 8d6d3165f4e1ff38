"""Formulas typed as text. They are interpreted, never run as Python."""

import ast
import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from typing import Any

from designlab.errors import InputError, unknown
from designlab.odds.formulas.helpers import HELPERS
from designlab.odds.formulas.parsing import Parsed

MAX_RESULT = 10**12
MAX_POWER_BITS = 400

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
        self.text, self._names = text, names
        self.uses: set[str] = set()
        self.parts_in_words: dict[ast.expr, str | tuple[str, str, list[ast.expr]]] = {}
        """For `readback`: a part in words, or a helper's call as (its name, its dice in words, its arguments)."""
        self.symbols_in_words: dict[ast.expr, str] = {}
        """For `readback`: each part that counts a symbol, such as `gold`, with that symbol in words."""
        self.nicknames: dict[ast.expr, str] = {}
        """For `readback`: the parts that a line names, as in `roll = 2d6`, with their names."""
        try:
            self.parsed = Parsed(text, "formula", names)
            self.tree: ast.expr = self.parsed.tree
            self._whole = self._compile_all()
        except InputError as error:
            error.args = (f"In the formula {text!r}: {error}",)
            raise
        except RecursionError:
            raise InputError(f"The formula {text!r} has too many parts within parts.") from None

    def __call__(self, /, **values: Any) -> int:
        return self.given(values)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, tuple(self._names))

    def given(self, values: Mapping[Any, Any]) -> int:
        """The formula's result for these values of its names, or an `InputError` that says why there is none."""
        return int(self.result(self._whole, values))

    def result(self, part: Evaluator, values: Mapping[Any, Any], is_whole: bool = True) -> Any:
        """What a compiled part of the formula comes to, or an `InputError` that says why it comes to nothing."""
        try:
            result = part(values)
            if not -MAX_RESULT <= result <= MAX_RESULT:
                raise ValueError(f"its result is past the limit of {MAX_RESULT:,}")
            if is_whole and result % 1:
                raise ValueError(f"it gives {result}, not a whole number; use floor(), ceil() or round()")
        except (ArithmeticError, TypeError, ValueError, RecursionError) as error:
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else error
            given = ", ".join(f"{name} = {value}" for name, value in values.items())
            raise InputError(f"The formula {self.text!r} fails for {given or 'any roll'}: {cause}.") from None
        return int(result) if is_whole else result

    def _compile_all(self) -> Evaluator:
        """The function that works out the whole formula."""
        if self.parsed.pools or self.parsed.condition:
            raise InputError("This formula cannot roll dice of its own, or use given.")
        return self._compile(self.tree)

    def _compile(self, node: ast.expr) -> Evaluator:
        """The function that works out this part of the formula. Anything that is not allowed raises `InputError`."""
        if isinstance(node, ast.Compare):
            self._refuse_ranges(each for side in node.comparators for each in getattr(side, "elts", [side]))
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
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.Tuple(options)]):
                one, many = self._compile(left), [self._compile(each) for each in options]
                wanted = isinstance(sign, ast.In)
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
        raise InputError(f"{ast.unparse(node)} is not allowed. Use names, and numbers up to {MAX_RESULT:,}.")

    def _arguments(self, helper: str, arguments: Sequence[ast.expr], usage: InputError) -> list[Evaluator]:
        """Compile a helper's arguments after the first, and check them by a trial. A wrong number raises `usage`."""
        self._refuse_ranges(arguments)
        parts = [self._compile(each) for each in arguments]
        try:
            HELPERS[helper]((1,), *[part({}) if is_fixed(n) else 1 for n, part in zip(arguments, parts, strict=True)])
        except TypeError:
            raise usage from None
        except (ValueError, ArithmeticError) as error:
            raise InputError(f"{error}.") from None
        return parts

    def _refuse_ranges(self, values: Iterable[ast.expr]) -> None:
        """Raise `InputError` if a value to look for is written like 4-6, by which nobody means minus two."""
        for node in values:
            match node:
                case ast.BinOp(ast.Constant(int(low)) as first, ast.Sub(), ast.Constant(int(high)) as last):
                    if low < high and not {first, last} & self.parsed.bracketed:
                        advice = f"For a range, list its values or write {low} <= x <= {high}."
                        raise InputError(f"{low}-{high} is a subtraction. {advice}")


def is_fixed(node: ast.expr) -> bool:
    """Whether this part of a formula has no names in it, bare or in quotes, and so always comes to the same."""
    return not any(isinstance(each, ast.Name) or isinstance(getattr(each, "value", 0), str) for each in ast.walk(node))


def _joins_amounts(node: ast.expr) -> bool:
    """Whether this part joins numbers, and not only tests, with `and` or `or`."""
    return isinstance(node, ast.BoolOp) and not all(map(is_test, node.values))


def _half_a_test(sides: list[ast.expr]) -> InputError:
    """The error for `x == 7 or 11` and `(x or y) > 2`, which do not mean what they say in English."""
    compared = [side.left for side in sides if isinstance(side, ast.Compare) and not is_fixed(side.left)]
    x = next((ast.unparse(side) for side in compared if not ast.unparse(side)[0].isdigit()), "sum(dice)")
    return InputError(
        f"Each side of 'and' and 'or' must be a whole test. Write it like {x} == 7 or {x} == 11, or {x} in (7, 11)."
    )
