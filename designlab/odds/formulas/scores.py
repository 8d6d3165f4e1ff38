"""A formula about dice or a draw, and its odds."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any

from designlab.errors import InputError, expect, unknown, whole
from designlab.odds.dice import MAX_DICE, Pool
from designlab.odds.distribution import Distribution
from designlab.odds.formulas.arithmetic import (
    FUNCTIONS,
    MAX_LENGTH,
    MAX_RESULT,
    QUOTED,
    Evaluator,
    Formula,
    is_fixed,
    is_test,
    refuse_ranges,
)
from designlab.odds.formulas.helpers import HELPERS, MATCHING, Look, example_call, in_order
from designlab.odds.formulas.notation import DICE, Face, Handful, drawing, read_bag, read_dice, read_value, unreserved

Report = Callable[[float], None]
_POOL = rf"[-*/%]\s*\b{DICE}|\b{DICE}(?:\s*\+\s*{DICE}(?![\s!]*[*/%]))*"
"""Dice that are added together make one pool, unless a stronger sign binds one of them."""
_NAMING = r"\s*([^\W\d]\w*)\s*==([^;\n]+)[;\n](.*)"


def odds_of_formula(formula: str, dice: str, bag: str, drawn: int) -> Distribution | dict[str, Fraction]:
    """What `odds.of` gives: the odds of a formula about these dice, or about a draw from this bag."""
    for name, text in {"The formula": formula, "The dice": dice, "The bag": bag}.items():
        expect(name, text, str, "text")
    if dice and bag:
        raise InputError("Give dice or a bag, not both. Dice can also stand in the formula, as in gold + 2d6.")
    handful = drawing(drawn, {(name,): n for name, n in read_bag(bag).items()}) if bag else read_dice(dice)
    score = Scorer(formula, handful)
    return score.by_name(score.odds()) if score.results else score.odds()


class Scorer(Formula):
    """A formula, in any letter case, that sees a handful and any dice written in it only through its `looks`."""

    def __init__(self, text: str, handful: Handful) -> None:
        self.handfuls, self.notes = {"": handful}, list[str]()
        self.looks: list[Look] = []
        self.results: list[str] = []
        """The names of the results, if they have names. The formula gives a place in this list."""
        self._written: dict[str, str] = {}
        words = [value for column in range(len(handful.columns)) for value in handful.values(column)]
        columns = handful.columns if handful.lots else ()
        super().__init__(text, [str(name) for name in dict.fromkeys([*columns, *words]) if str(name).isidentifier()])
        self.is_test = is_test(self._tree)
        used = [self.handfuls[name] for name in dict.fromkeys(look.handful for look in self.looks)]
        self.notes = list(dict.fromkeys([note for each in used for note in each.notes] + self.notes))
        whole("The number of dice", sum(b.size for h in used if not h.is_drawn for b in h.lots), 0, MAX_DICE)
        totals = [look.helper in ("sum", "highest", "lowest") for look in self.looks if not look.handful]
        if handful.bonus and totals and totals != [True]:
            raise InputError(f"It is unclear what {handful.bonus:+} adds to. Take it off the dice, into the formula.")

    def of(self, faces: Sequence[Face]) -> int:
        """The result for one roll or hand."""
        return self.given({look: look.of(map(look.sees, faces)) for look in self.looks})

    def odds(self, report: Report = lambda _: None) -> Distribution:
        return Distribution.from_weights({result: ways for (result,), ways in together([self], report).items()})

    def by_name(self, odds: Distribution) -> dict[str, Fraction]:
        return {name: odds.chance(place) for place, name in enumerate(self.results)}

    def rerolled(self, rerolls: int, target: int | None = None, report: Report = lambda _: None) -> Distribution:
        """The odds when each reroll takes any of the dice, for the best average or the best chance of a `target`.

        A target earns a bonus so large that the least gain in its chance outweighs any score.
        """
        from designlab.odds.formulas.counting import added

        handful = self.handfuls[""]
        if self.results or self._written or not handful.keeps_all:
            raise InputError(
                "Rerolls need a score or a test of dice alone, with no named results and no dice written in it. "
                "To keep the best three, score highest(dice, 3)."
            )
        faces = sorted({face for lot in handful.lots for face in lot.faces}, key=lambda face: in_order(face[0]))
        kinds = [(b.size, Counter({faces.index(face): n for face, n in b.faces.items()})) for b in handful.lots]
        bonus = 4 * MAX_RESULT * prod(sides.total() ** size for size, sides in kinds) ** rerolls

        def score(roll: tuple[int, ...]) -> int:
            report(roll[0] / len(faces))
            points = self.of([faces[place] for place in roll])
            return points + bonus if target is not None and points >= target else points

        match self._tree, self.looks:
            case ast.Call(ast.Name(helper)), [look] if helper == look.helper and look.adds and target is None:
                dice = [[Pool([(1, sides)], score, rerolls).distribution()] * size for size, sides in kinds]
                spare = handful.bonus * (sum(map(len, dice)) - 1)
                return added([die for alike in dice for die in alike]).map(lambda total: total - spare)
        return Pool(kinds, score, rerolls).distribution().map(lambda x: x - bonus if x > MAX_RESULT else x)

    def _source(self) -> str:
        """The text with a name in place of each pool, and with each line that names something written out."""
        text = unreserved(re.sub(f"{QUOTED}|{_POOL}", self._pool, super()._source().lower()))
        while (line := re.fullmatch(_NAMING, text, re.DOTALL)) and line[1] not in self._names:
            text = f"({line[2]})".join(re.split(rf"(?<![\w\"']){line[1]}\b(?!\s*\()", line[3]))
            if len(text) > 10 * MAX_LENGTH:
                raise InputError("With its names written out, it is past the limit of length.")
        return text

    def _pool(self, match: re.Match[str]) -> str:
        dice = match[0].lstrip("-*/% \n")
        if dice in self._names or re.match(QUOTED, dice):
            return match[0]
        if any(part.strip() in self._names for part in dice.split("+")):
            return re.sub(rf"\b{DICE}", self._pool, match[0])
        if not read_dice(dice).lots:
            raise InputError(f"{dice} rolls no dice.")
        if dice in self._written.values():
            self.notes.append(f"Each {dice} is a roll of its own. To use one roll twice, name it: roll = {dice}; ...")
        name = f"__{len(self.handfuls)}"
        self.handfuls[name], self._written[name] = read_dice(dice), dice
        return f"{match[0].removesuffix(dice)} {name} "

    def _compile(self, node: ast.expr) -> Evaluator:
        if node is self._tree and isinstance(node, ast.IfExp):
            self._read_choices(node)
        match node:
            case ast.Name(name) if name in self._written:
                return self._helper("sum", [node])
            case ast.Name(name) if name in self._names:
                handful = self.handfuls[""]
                columns = [n for n in range(len(handful.columns)) if name in handful.values(n)]
                if not columns:
                    raise InputError(f"{name} is several numbers, not one. Give it to a helper, as in sum({name}).")
                if columns[0] and columns[1:]:
                    raise InputError(f"Say which column: count_of({handful.columns[columns[0]]}, {name}).")
                return self._look(Look("count_of", "", columns[0], (name,)))
            case ast.Name(name) if name in HELPERS:
                raise self._usage(name)
            case ast.Call(ast.Name("max" | "min" as name), [only], []):
                return self._helper("highest" if name == "max" else "lowest", [only])
            case ast.Call(ast.Name(name), arguments, []) if name not in FUNCTIONS:
                if name not in HELPERS:
                    raise unknown("function", name, [*HELPERS, *FUNCTIONS])
                return self._helper(name, arguments)
        return super()._compile(node)

    def _read_choices(self, chain: ast.IfExp) -> None:
        """Number the results of `a if test else b`, if all are names."""
        choices = [node for node in ast.walk(chain) if isinstance(node, ast.IfExp)]
        tested = [{n.id for n in ast.walk(c.test) if isinstance(n, ast.Name)} & self._written.keys() for c in choices]
        for first, second in product(tested, repeat=2):
            if twice := {self._written[n] for n in first - second} & {self._written[n] for n in second - first}:
                dice = twice.pop()
                raise InputError(f"Each test would roll {dice} afresh. Name it first: roll = {dice}; then test roll.")
        ends = list(_ends(chain))
        names = [re.sub(r"_\b", "", ast.unparse(getattr(*end))) for end in ends]
        if all(re.fullmatch(r"'.+'|[^\W\d_]\w*", name) and unreserved(name) not in self._names for name in names):
            self.results = list(dict.fromkeys(name.strip("'") for name in names))
            for (choice, side), name in zip(ends, names, strict=True):
                setattr(choice, side, ast.Constant(self.results.index(name.strip("'"))))

    def _helper(self, helper: str, arguments: list[ast.expr]) -> Evaluator:
        look = self._column(helper, arguments[:1])
        if helper.startswith("pairs_"):
            mine, theirs = self._look(look), self._look(self._column(helper, arguments[1:]))
            return lambda values: HELPERS[helper](mine(values), theirs(values))
        handful, others = self.handfuls[look.handful], arguments[1:]
        refuse_ranges(others)
        words = [self._word(each, handful.values(look.column)) for each in others if helper == "count_of"]
        if any(words):
            faces = [word or int(ast.unparse(each)) for each, word in zip(others, words, strict=True)]
            return self._look(look._replace(arguments=tuple(faces)))
        if helper in ("highest", "lowest") and any(ast.unparse(each) in self._written for each in others):
            raise InputError(f"Join the dice with +, as in {helper}(d8 + d6).")
        if helper == "count_of":
            look = self._numbers(look)
        parts, fixed = [self._compile(each) for each in others], all(map(is_fixed, others))
        try:
            numbers = tuple(part({}) if fixed else 1 for part in parts)
            HELPERS[helper]((1,), *numbers)
        except TypeError:
            raise self._usage(helper) from None
        except (ValueError, ArithmeticError) as error:
            raise InputError(f"{error}.") from None
        if fixed:
            result = self._look(look._replace(arguments=numbers))
            return lambda values: result(values) + handful.bonus
        shown = self._look(look)
        return lambda values: HELPERS[helper](shown(values), *[part(values) for part in parts]) + handful.bonus

    def _column(self, helper: str, arguments: list[ast.expr]) -> Look:
        match arguments:
            case [ast.Name(name)] if name in self._written:
                look = Look(helper, name, 0, None)
            case [ast.Name(name)] if name in self.handfuls[""].columns and name in self._names:
                look = Look(helper, "", self.handfuls[""].columns.index(name), None)
            case _:
                raise self._usage(helper)
        return look if helper in MATCHING else self._numbers(look)

    def _numbers(self, look: Look) -> Look:
        """The look, for a helper that needs numbers. A hand of words alone has its places in the list."""
        handful = self.handfuls[look.handful]
        words = [value for value in handful.values(look.column) if isinstance(value, str)]
        if odd := [word for word in words if re.fullmatch(r"\W*\d[\d\W]*", word) and look.helper not in MATCHING]:
            raise InputError(f"{look.helper} needs whole numbers, not {odd[0]}.")
        if words == handful.values(look.column):
            if not handful.is_drawn or look.column:
                raise InputError(f"{look.helper} needs numbers, not words. Count a word with count_of(..., word).")
            self.notes.append(f"To {look.helper}, each kind is worth its place in the list, from 1.")
            return look._replace(column=len(handful.columns) - 1)
        if words and look.helper not in MATCHING:
            self.notes.append(f"Only numbers count for {look.helper}, which leaves out {', '.join(words[:12])}.")
        return look

    def _word(self, node: ast.expr, values: Iterable[Any]) -> str:
        words, text = [value for value in values if isinstance(value, str)], ast.unparse(node)
        if not re.fullmatch(r"'.+'|[^\W\d_]\w*", text):
            return ""
        if (word := read_value(text.strip("'"))) not in words and (text not in self._names):
            raise unknown("face or kind", str(word), words)
        return str(word) if word in words else ""

    def _look(self, look: Look) -> Evaluator:
        if look not in self.looks:
            self.looks.append(look)
        return itemgetter(look)

    def _usage(self, helper: str) -> InputError:
        columns = [name for name in self.handfuls[""].columns if name in self._names]
        choice = f" It can look at {', '.join(columns)}." if columns[1:] else ""
        return InputError(f"{helper} is written like {example_call(helper, columns[0] if columns else '3d6')}.{choice}")


def _ends(choice: ast.IfExp) -> Iterator[tuple[ast.IfExp, str]]:
    for side in ("body", "orelse"):
        yield from _ends(end) if isinstance(end := getattr(choice, side), ast.IfExp) else [(choice, side)]


def together(scores: Sequence[Scorer], report: Report = lambda _: None) -> Counter[tuple[int, ...]]:
    """The weight of each combination of the results of formulas about the same handfuls."""
    from designlab.odds.formulas.counting import MAX_CASES, odds_of, too_large

    looks, tables = dict.fromkeys(look for score in scores for look in score.looks), []
    for name, handful in scores[0].handfuls.items():
        if own := [look for look in looks if look.handful == name]:
            odds = odds_of(handful, own, report)
            tables.append([(list(zip(own, results, strict=True)), ways) for results, ways in odds.items()])
            if prod(map(len, tables)) > MAX_CASES:
                raise too_large(f"These pools can meet in over {MAX_CASES:,} ways")
    weights, cases = Counter[tuple[int, ...]](), prod(map(len, tables))
    for done, case in enumerate(product(*tables)):
        if done % 1_000 == 0:
            report(done / cases)
        values = dict(pair for seen, _ in case for pair in seen)
        weights[tuple(score.given(values) for score in scores)] += prod(ways for _, ways in case)
    return weights
