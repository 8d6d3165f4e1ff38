"""A formula in plain words, so that a designer can see whether it was read as they meant it."""

import ast
from collections.abc import Sequence

from designlab.odds.formulas.arithmetic import Formula, is_test

_SIGNS: dict[type, tuple[str, int]] = {
    ast.Add: ("plus", 1),
    ast.Sub: ("minus", 1),
    ast.Mult: ("times", 2),
    ast.Div: ("divided by", 2),
    ast.FloorDiv: ("divided, rounding down, by", 2),
    ast.Mod: ("leaving only the remainder after dividing by", 2),
    ast.Pow: ("to the power", 3),
}
"""The words for each sign, and how tightly it binds."""
_COMPARISONS = {
    ast.Eq: "is exactly",
    ast.NotEq: "is not",
    ast.Lt: "is under",
    ast.LtE: "is at most",
    ast.Gt: "is over",
    ast.GtE: "is at least",
    ast.In: "is one of",
    ast.NotIn: "is none of",
}
_FUNCTIONS = {
    "min": "the least of ({})",
    "max": "the most of ({})",
    "abs": "({}) without its sign",
    "floor": "({}) rounded down",
    "ceil": "({}) rounded up",
    "round": "({}) rounded",
}
_HELPERS = {
    "sum": "the total of {dice}",
    "highest": "the highest {0} of {dice} added up",
    "lowest": "the lowest {0} of {dice} added up",
    "count_of": "the number of {those} showing {any}",
    "at_least": "the number of {those} showing {0} or more",
    "at_most": "the number of {those} showing {0} or less",
    "count_where": "the number of {those} for which ({0})",
    "size": "the number of {those}",
    "different": "the number of different values among {dice}",
    "largest_set": "the size of the largest matching set among {dice}",
    "best_set": "the highest total of a matching set among {dice}",
    "sets": "the number of values that show at least {0} times among {dice}",
    "longest_run": "the length of the longest run among {dice}",
    "pairs_won": "the number of {those} that beat {0} when paired from the highest down",
    "pairs_tied": "the number of {those} that tie with {0} when paired from the highest down",
}


def in_words(formula: Formula, part: ast.expr | None = None) -> str:
    """What a formula or a `part` of it works out, as a phrase that can follow "score".

    >>> in_words(Formula("2 * (a + 1) if a >= 3 else 0", ["a"]))
    '2 times (a plus 1) if a is at least 3, or else 0'
    """
    return _Reader(formula).amount(part or formula.tree)


def condition_in_words(formula: Formula, part: ast.expr | None = None) -> str:
    """What must hold for a formula or a `part` of it to give more than 0, as a clause that can follow "if"."""
    return _Reader(formula).test(part or formula.tree)


def named_in_words(formula: Formula, part: ast.expr) -> str:
    """A part that a line of the formula names, spelt out in words, where `in_words` would give only the name."""
    return _Reader(formula, part).counted(part)


def helper_in_words(helper: str, dice: str, arguments: Sequence[str]) -> str:
    """A call of a helper in plain words, given the words for its dice and for its other arguments."""
    if helper in ("highest", "lowest") and list(arguments) in ([], ["1"]):
        return f"the {helper} of {dice}"
    those = dice.removeprefix("the ") if dice.startswith("the ") else f"dice (of {dice})"
    return _HELPERS[helper].format(*arguments or ["2"], dice=dice, those=those, any=" or ".join(arguments))


class _Reader:
    """Puts the parts of one formula into words. Named parts go by their names, except the one being `explained`."""

    def __init__(self, formula: Formula, explained: ast.expr | None = None) -> None:
        self.formula = formula
        self.symbols, spelt_out = formula.symbols_in_words, {explained, *formula.parsed.pools}
        self.names = {node: f"“{name}”" for node, name in formula.nicknames.items() if node not in spelt_out}

    def amount(self, node: ast.expr, binding: int = 0) -> str:
        """A part that stands for a number, in brackets if its neighbours bind more tightly than it does."""
        match node:
            case _ if node in self.names:
                return self.names[node]
            case _ if node in self.symbols:
                return f"1 for each {self.symbols[node]}" if binding < 2 else f"the number of {self.symbols[node]}"
            case _ if node in self.formula.parts_in_words:
                words = self.formula.parts_in_words[node]
                return words if isinstance(words, str) else helper_in_words(*words[:2], [*map(self.counted, words[2])])
            case ast.BinOp(ast.Constant(each), ast.Mult(), symbol) | ast.BinOp(
                symbol, ast.Mult(), ast.Constant(each)
            ) if symbol in self.symbols and binding < 2:
                return f"{each!s} for each {self.symbols[symbol]}"
            case ast.BinOp(left, sign, right):
                word, own = _SIGNS[type(sign)]
                subtracts_a_sum = isinstance(sign, ast.Sub) and isinstance(getattr(right, "op", 0), ast.Add | ast.Sub)
                is_tight = own > 1 or subtracts_a_sum
                text = f"{self.amount(left, own + (own == 3))} {word} {self.amount(right, own + is_tight)}"
                return f"({text})" if own < binding else text
            case ast.UnaryOp(ast.USub(), ast.Constant(size)):
                return f"−{size!s}"
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return ("minus " if isinstance(sign, ast.USub) else "") + self.amount(operand, 3)
            case ast.IfExp(condition, body, otherwise):
                text = f"{self.amount(body, 1)} if {self.test(condition)}, or else {self.amount(otherwise)}"
                return f"({text})" if binding else text
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name].format(", ".join(map(self.counted, arguments)))
            case ast.Tuple(options):
                return f"({', '.join(map(self.counted, options))})"
            case _ if is_test(node):
                return f"(1 if {self.test(node)})" if binding else f"1 if {self.test(node)}, or else 0"
        return ast.unparse(node)

    def counted(self, node: ast.expr) -> str:
        """A part that is compared or passed on, where a symbol reads best as "the number of gold"."""
        return f"the number of {self.symbols[node]}" if node in self.symbols else self.amount(node, 1)

    def test(self, node: ast.expr, is_nested: bool = False) -> str:
        """A part that holds or does not, in brackets if it joins several and `is_nested` in another that does."""
        match node:
            case _ if node in self.names:
                return f"{self.names[node]} is not 0"
            case ast.Compare(left, signs, others):
                links = (f"{_COMPARISONS[type(s)]} {self.counted(x)}" for s, x in zip(signs, others, strict=True))
                return f"{self.counted(left)} {', which '.join(links)}"
            case ast.BoolOp(word, sides):
                text = (" and " if isinstance(word, ast.And) else " or ").join(self.test(side, True) for side in sides)
                return f"({text})" if is_nested else text
            case ast.UnaryOp(ast.Not(), operand):
                symbol = self.symbols.get(operand)
                return f"not ({self.test(operand)})" if symbol is None else f"there is no {symbol}"
        match self.formula.parts_in_words.get(node):
            case "count_of", str(dice), list(faces):
                return f"any of {dice} shows {' or '.join(map(self.counted, faces))}"
        return f"there is any {self.symbols[node]}" if node in self.symbols else f"{self.counted(node)} is not 0"
