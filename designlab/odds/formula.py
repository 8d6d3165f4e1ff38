"""Scoring formulas typed as text. They are interpreted, never run as Python."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from math import ceil, floor
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from designlab.errors import InputError, unknown

MAX_LENGTH = 300
MAX_RESULT = 10**12
MAX_POWER_BITS = 400

_AS_TYPED = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "≥": ">=", "≤": "<=", "\n": " ", "\xa0": " "})


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    base = Fraction(base)
    if exponent % 1:
        raise ValueError("a power must be a whole number")
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(exponent) > MAX_POWER_BITS:
        raise ValueError("a power in it is too large")
    return base ** int(exponent)


def _numbers_only(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Without this, `dice * 2` would repeat the list of dice."""

    def apply(left: Any, right: Any) -> Any:
        if isinstance(left, tuple) or isinstance(right, tuple):
            raise ValueError("it does arithmetic on a whole roll; try sum(...) or highest(...)")
        return operation(left, right)

    return apply


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _numbers_only(operator.add),
    ast.Mult: _numbers_only(operator.mul),
    ast.Sub: operator.sub,
    ast.Div: lambda left, right: Fraction(left) / right,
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
_SYNTAX = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp),
    *(ast.Call, ast.Name, ast.Load, ast.Constant, *_OPERATORS),
)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": floor,
    "ceil": ceil,
    "round": lambda number: floor(number + Fraction(1, 2)),  # halves go up, as at a table
}


class Formula:
    """A formula of the given names, in exact arithmetic, that must come to a whole number.

    >>> Formula("value × count^2", ["value", "count"])(value=3, count=2)
    12
    """

    def __init__(
        self, text: str, names: Collection[str], helpers: Mapping[str, Callable[..., Any]] | None = None
    ) -> None:
        self.text = text
        self._functions = {**_FUNCTIONS, **(helpers or {})}
        self._tree = self._parse(names)
        self._interpreter = SimpleEval(operators=_OPERATORS, functions=self._functions)

    def __call__(self, /, **values: Any) -> int:
        """Evaluate it. An instance serves one thread at a time."""
        self._interpreter.names = values
        try:
            result = self._interpreter.eval(self.text, self._tree)
            if not isinstance(result, int | Fraction):
                raise ValueError("it does not give a number")
            if not -MAX_RESULT <= result <= MAX_RESULT:
                raise ValueError(f"its result is past the limit of {MAX_RESULT:,}")
            if result % 1:
                raise ValueError(f"it gives {result}, not a whole number; use floor(), ceil() or round()")
        except (ArithmeticError, InvalidExpression, TypeError, ValueError) as error:
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else error
            given = ", ".join(f"{name} = {value}" for name, value in values.items())
            raise InputError(f"The formula {self.text!r} fails for {given}: {cause}.") from None
        return int(result)

    def _parse(self, names: Collection[str]) -> ast.expr:
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"A formula can have {MAX_LENGTH} characters; this one has {len(self.text):,}.")
        allowed = f"Use numbers, {', '.join(names)}, + - * / // % **, comparisons, and 'a if test else b'."
        try:
            tree = ast.parse(self.text.translate(_AS_TYPED).strip(), mode="eval").body
        except (SyntaxError, ValueError, MemoryError):
            raise InputError(f"The formula {self.text!r} is unfinished or cannot be read. {allowed}") from None
        called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        for node in list(ast.walk(tree)):
            if not isinstance(node, _SYNTAX) or (isinstance(node, ast.Constant) and not _is_number(node.value)):
                raise InputError(f"The formula {self.text!r} has something that is not allowed. {allowed}")
            if isinstance(node, ast.Constant) and isinstance(node.value, float):
                node.value = Fraction(str(node.value))  # type: ignore[assignment]
            if isinstance(node, ast.Name):
                kind, known = ("function", self._functions) if node in called else ("name", names)
                if node.id not in known:
                    raise InputError(f"In the formula {self.text!r}: {unknown(kind, node.id, known)}")
        return tree


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= MAX_RESULT
