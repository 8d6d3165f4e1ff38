"""Formulas that are good arithmetic, but that a designer could fairly mean in two ways. Each is refused."""

import ast
from ast import unparse
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise, product, takewhile
from typing import Any

from designlab.errors import TwoReadings
from designlab.odds.formulas.arithmetic import is_fixed, is_test
from designlab.odds.formulas.notation import Handful
from designlab.odds.formulas.parsing import Parsed

IsWord = Callable[[ast.expr], object]
_COUNTS = {ast.Gt: ("at_least", 1), ast.GtE: ("at_least", 0), ast.Lt: ("at_most", -1), ast.LtE: ("at_most", 0)}


def refuse_loose_and_or(node: ast.expr, bracketed: Collection[ast.expr], is_trait: IsWord) -> None:
    """Refuse `red or blue > 1`, `red > blue and green` and `not red or blue`, whose sides may share a part.

    A word that `is_trait` of one card, such as creature, is a whole test, and so is any part that is `bracketed`.
    """
    match node:
        case ast.BoolOp(word, sides):
            pairs = list(pairwise(sides))
        case ast.Compare(ast.BoolOp(word, [*_, first, second]), signs, others):
            pairs = [(first, ast.Compare(second, signs, others))]
        case _:
            return
    joint = "and" if isinstance(word, ast.And) else "or"
    for first, second in pairs:
        one, other, ways = unparse(first), unparse(second), {}
        is_bare = [not (is_test(side) or is_fixed(side)) for side in (first, second)]
        match first, second:
            case _, ast.Compare(left) if is_bare[0] and not is_trait(first) and not is_fixed(left):
                before = [side for side, _ in pairs[: pairs.index((first, second)) + 1]]
                bare = [unparse(side) for side in takewhile(lambda side: not is_test(side), before[::-1])][::-1]
                if (limit := other.removeprefix(unparse(left)).strip()) not in (">= 1", "> 0"):
                    one = f" {joint} ".join(bare)
                    ways["For each"] = f" {joint} ".join([*(f"{each} {limit}" for each in bare), other])
                    ways["For all together"] = " + ".join([*bare, other])
                    ways[f"For {unparse(left)} alone"] = f" {joint} ".join([*(f"{each} >= 1" for each in bare), other])
            case ast.Compare(_, _, [*_, right]), _ if is_bare[1] and first not in bracketed and not is_fixed(right):
                if not is_trait(second) or is_trait(right):
                    ways = {"To compare both": f"{one} {joint} {one.removesuffix(unparse(right))}{other}"}
                    ways[f"For any {other}"] = f"({one}) {joint} {other}"
            case ast.UnaryOp(ast.Not(), denied), _ if is_bare[1] and first not in bracketed and joint == "or":
                ways = {"For neither": f"not ({unparse(denied)} or {other})", "For one": f"({one}) or {other}"}
            case _, ast.BoolOp(_, [near, *far]) if (
                isinstance(first, ast.Name | ast.Constant) and second not in bracketed
            ):
                rest = " and ".join(map(unparse, far))
                ways = {"For either with it": f"({one} or {unparse(near)}) and {rest}", "Else": f"{one} or ({other})"}
            case ast.BoolOp(_, [*far, near]), _ if (
                isinstance(second, ast.Name | ast.Constant) and first not in bracketed
            ):
                rest = " and ".join(map(unparse, far))
                ways = {"For it with either": f"{rest} and ({unparse(near)} or {other})", "Else": f"({one}) or {other}"}
        if ways:
            raise TwoReadings.between(f"{one} {joint} {other} can be read in several ways.", ways)


def refuse_words_for_numbers(helper: str, dice: str, arguments: Sequence[ast.expr], is_word: IsWord) -> None:
    """Refuse `count_of(hand, cost <= 2)` and `at_least(hand, queen)`, which would look for a count as a face."""
    for each in arguments:
        if is_test(each):
            ways = {"To count those that pass a test": f"count_where({dice}, {unparse(each)})"}
            if isinstance(each, ast.BoolOp) and all(map(is_word, each.values)):
                ways["To count all of those"] = f"count_of({dice}, {', '.join(map(unparse, each.values))})"
            raise TwoReadings.between(f"{helper} takes values, not a test.", ways)
        sides = [each.left, each.right] if isinstance(each, ast.BinOp) and helper == "count_of" else [each]
        if words := [unparse(side) for side in sides if is_word(side) and helper not in ("highest", "lowest")]:
            ways = {"To count those that show it": f"count_of({dice}, {', '.join(words)})"}
            raise TwoReadings.between(f"{helper} needs a number here, and {words[0]} is how many there are.", ways)


def refuse_value_against_count(test: ast.Compare, symbols: Collection[ast.expr], hand: Sequence[str]) -> None:
    """Refuse `highest(hand) == ace`, where ace is the number of aces and may be meant as a rank."""
    sides = [test.left, *(each for side in test.comparators for each in getattr(side, "elts", [side]))]
    ranks = {f"{helper}({name})" for helper in ("highest", "lowest", "max", "min") for name in hand}
    for word in (unparse(side) for side in sides if side in symbols and ranks & set(map(unparse, sides))):
        ways = {"If their number is meant": f"count_of({hand[0]}, {word})"}
        raise TwoReadings.between(f"{word} is how many there are, and no rank. For a rank, give its number.", ways)


def refuse_rolling_afresh(parsed: Parsed, named: Collection[ast.expr]) -> None:
    """Refuse `2 if d20 == 20 else 1 if d20 > 10 else 0` and `d6 given d6 > 2`, where one roll is surely meant."""
    tests = [node.test for node in ast.walk(parsed.tree) if isinstance(node, ast.IfExp)]
    pairs = [*product(tests, repeat=2), *([(parsed.tree, parsed.condition)] if parsed.condition else [])]
    for pair in pairs:
        one, other = ({n for n in ast.walk(part) if n in parsed.pools and n not in named} for part in pair)
        for dice in set(map(unparse, one - other)) & set(map(unparse, other - one)):
            ways = {"To use one roll": f"roll = {dice}; {parsed.text.replace(dice, 'roll')}"}
            raise TwoReadings.between(f"Each test would roll {dice} afresh.", ways)


def refuse_success_counts(tree: ast.expr, pools: Mapping[Any, Handful]) -> None:
    """Refuse `5d10 > 7`, which other dice rollers read as the number of dice over 7, unless it is plainly a condition.

    `pools` are the dice that are written in the formula and not named, by their nodes.
    """
    conditions = [part for node in ast.walk(tree) for part in _conditions_of(node)]
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ast.Name(dice) as left, [sign], [ast.Constant(int(target))]) if left in pools:
                faces = sorted(face for face in pools[left].values() if isinstance(face, int))
                is_several = sum(len(group.kept) for group in pools[left].groups) > 1 or dice.startswith("(")
                if node in conditions or not (is_several and faces and 0 <= faces[0] <= target <= faces[-1]):
                    continue
                helper, shift = _COUNTS.get(type(sign), ("count_of", 0))
                count = f"{helper}({dice}, {target + shift})"
                if pools[left].adds_rolls and helper != "count_of":
                    count = _count_of_rolls(helper, dice, pools[left], target + shift)
                ways = {"For the total": f"sum({dice}){unparse(node).removeprefix(dice)}", "To count dice": count}
                raise TwoReadings.between(f"{unparse(node)} could test the total, or count the dice that pass.", ways)


def refuse_counts_of_explosions(helper: str, dice: str, handful: Handful, target: int) -> None:
    """Refuse `at_least(6d6!, 5)`, where each new roll may count as a die of its own, or only add to its die's total."""
    if (count := _count_of_rolls(helper, dice, handful, target)).startswith("count_of"):
        problem = f"With exploding dice, {helper} could count each new roll as a die of its own, or each die once."
        once = {"To count each die once": f"{helper}({dice.replace('!o', '!').replace('!', '!!')}, {target})"}
        if "!" not in dice:
            problem, once = f"{problem} To count each die once, explode with !! in place of !.", {}
        raise TwoReadings.between(problem, {"To count every roll": count, **once})


def _count_of_rolls(helper: str, dice: str, handful: Handful, target: int) -> str:
    """The formula that counts every roll of exploding dice that is at least, or at most, the target."""
    rolls = sorted(map(int, handful.values()))
    passing = [str(roll) for roll in rolls if (roll >= target if helper == "at_least" else roll <= target)]
    return f"count_of({dice}, {', '.join(passing)})" if 0 < len(passing) < len(rolls) else f"{helper}({dice}, {target})"


def _conditions_of(node: ast.AST) -> list[ast.expr]:
    """The parts of this node that it reads only as true or false."""
    match node:
        case ast.IfExp(condition) | ast.UnaryOp(ast.Not(), condition):
            return [condition]
        case ast.BoolOp(_, sides):
            return sides
    return []
