"""Formulas that are given one roll of dice, beside plain numbers."""

import ast

from designlab.errors import InputError, unknown
from designlab.odds.formulas.arithmetic import FUNCTIONS, Evaluator, Formula
from designlab.odds.formulas.helpers import HELPERS, example_call

ROLL = "roll"
ROLL_HELPERS = [name for name in HELPERS if not name.startswith("pairs_")]


class RollFormula(Formula):
    """A `Formula` in which the name `roll`, if it is among the names, stands for the faces of some dice.

    >>> RollFormula("highest(roll, 2) + fuel", ["roll", "fuel"])(roll=(5, 1, 6), fuel=3)
    14
    """

    def _compile(self, node: ast.expr) -> Evaluator:
        """The function that works out this part of the formula, where a helper may be given the roll."""
        if ROLL not in self._names:
            return super()._compile(node)
        match node:
            case ast.Name("roll"):
                raise InputError("roll is several numbers, not one. Give it to a helper, as in sum(roll).")
            case ast.Call(ast.Name("max" | "min" as name), [ast.Name("roll")] as arguments, []):
                return self._helper(node, "highest" if name == "max" else "lowest", arguments)
            case ast.Call(ast.Name(name), arguments, []) if name not in FUNCTIONS:
                if name not in ROLL_HELPERS:
                    raise unknown("function", name, [*ROLL_HELPERS, *FUNCTIONS])
                return self._helper(node, name, arguments)
        return super()._compile(node)

    def _helper(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Evaluator:
        """Compile a call of a helper, whose first argument must be the roll."""
        usage = InputError(f"{name} is written like {example_call(name, ROLL)}.")
        if [ast.unparse(first) for first in arguments[:1]] != [ROLL]:
            raise usage
        helper, others = HELPERS[name], self._arguments(name, arguments[1:], usage)
        self.uses.add(ROLL)
        self.parts_in_words[node] = name, "the rolled dice", arguments[1:]
        return lambda values: helper(tuple(sorted(values[ROLL])), *[other(values) for other in others])
