"""Formulas that are good arithmetic, but that a designer could fairly mean in two ways. Each is refused."""

import ast
import re
from collections.abc import Callable, Mapping
from itertools import pairwise

from designlab.errors import TwoReadings
from designlab.odds.formulas.arithmetic import is_fixed, is_test
from designlab.odds.formulas.notation import Handful

AsTyped = Callable[[ast.expr], str]
"""Gives a part of a formula as the designer could type it."""
_COUNTS = {ast.Gt: ("at_least", 1), ast.GtE: ("at_least", 0), ast.Lt: ("at_most", -1), ast.LtE: ("at_most", 0)}


def refuse_shared_comparison(tree: ast.expr, as_typed: AsTyped) -> None:
    """Refuse `red or blue >= 2`, where the comparison may be meant for red too, or for the two together."""
    for node in ast.walk(tree):
        match node:
            case ast.BoolOp(word, sides):
                pairs = [(a, b.left, b) for a, b in pairwise(sides) if isinstance(b, ast.Compare)]
            case ast.Compare(ast.BoolOp(word, [*_, first, second]), signs, others):
                pairs = [(first, second, ast.Compare(second, signs, others))]
            case _:
                continue
        for first, second, test in pairs:
            one, other, joint = as_typed(first), as_typed(second), "and" if isinstance(word, ast.And) else "or"
            limit = as_typed(test).removeprefix(other).strip()
            if not (is_test(first) or is_fixed(first) or is_fixed(second) or limit in (">= 1", "> 0")):
                raise TwoReadings(
                    f"It is unclear what {limit} applies to. For each, write {one} {limit} {joint} {other} {limit}. "
                    f"For the two together, write {one} + {other} {limit}. For {other} alone, write {one} >= 1 "
                    f"{joint} {other} {limit}."
                )


def refuse_success_counts(tree: ast.expr, pools: Mapping[str, Handful], as_typed: AsTyped) -> None:
    """Refuse `5d10 > 7`, which other dice rollers read as the number of dice over 7, unless it is plainly a condition.

    `pools` are the dice that are written in the formula and not named, by the names that stand in for them.
    """
    conditions = [part for node in ast.walk(tree) for part in _conditions_of(node)]
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ast.Name(name) as left, [sign], [ast.Constant(int(target))]) if name in pools:
                pool, faces = pools[name], pools[name].single_rolls()
                is_several = sum(len(group.kept) for group in pool.groups) > 1
                if node in conditions or not (is_several and faces and 0 <= faces[0] <= target <= faces[-1]):
                    continue
                dice, (helper, shift) = as_typed(left), _COUNTS.get(type(sign), ("count_of", 0))
                raise TwoReadings(
                    f"{as_typed(node)} could test the total, or count the dice that pass. For the total, write "
                    f"sum({dice}){as_typed(node).removeprefix(dice)}. To count dice, write "
                    f"{helper}({dice}, {target + shift})."
                )


def refuse_counts_of_explosions(helper: str, dice: str, handful: Handful, target: int) -> None:
    """Refuse `at_least(6d6!, 5)`, where each new roll may count as a die of its own, or only add to its die's total."""
    rolls = handful.single_rolls()
    passing = [roll for roll in rolls if (roll >= target if helper == "at_least" else roll <= target)]
    if 0 < len(passing) < len(rolls):
        plain = f"{helper}({re.sub('!', '', dice)}, {target})" + ("" if "!" in dice else " and take the ! off the dice")
        raise TwoReadings(
            f"With exploding dice, {helper} could count each new roll as a die of its own, or each die once. To count "
            f"every roll, write count_of({dice}, {', '.join(map(str, passing))}). To count each die once, "
            f"write {plain}."
        )


def _conditions_of(node: ast.AST) -> list[ast.expr]:
    """The parts of this node that it reads only as true or false."""
    match node:
        case ast.IfExp(condition) | ast.UnaryOp(ast.Not(), condition):
            return [condition]
        case ast.BoolOp(_, sides):
            return sides
    return []
