"""A formula about dice or a draw, compiled into the few statistics of them that it needs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from operator import itemgetter

from designlab.errors import InputError, TwoReadings, unknown, whole
from designlab.odds.dice import MAX_DICE
from designlab.odds.formulas import ambiguity
from designlab.odds.formulas.arithmetic import (
    FUNCTIONS,
    MAX_LENGTH,
    QUOTED,
    Evaluator,
    Formula,
    is_fixed,
    is_test,
    refuse_ranges,
)
from designlab.odds.formulas.helpers import HELPERS, MATCHING, Statistic, example_call
from designlab.odds.formulas.names import Value, read_value, spoken, unreserved
from designlab.odds.formulas.notation import DICE, EACH_ROLL, Handful, read_dice

GIVEN = ""
"""The name of the handful that a formula is given. Dice that are written in it are named __1, __2 and so on."""
_POOL = rf"[-*/%]\s*\b{DICE}|\b{DICE}(?:\s*\+\s*{DICE}(?![\s!]*[*/%]))*"
"""Dice that are added together make one pool, unless a stronger sign binds one of them."""
_NAMING = r"\s*([^\W\d]\w*)\s*==([^;\n]+)[;\n](.*)"
_TIMES = r"(?<=[\d)])x(?=[\d( ]|d[\d%f\[])|(?<=[\w)]) x(?: |(?=\d+\b))"
"""An x that stands for multiplication."""
MOST_GLOSSED = 6


class Scorer(Formula):
    """A formula, in any letter case, about a handful and any dice that are written in it.

    It sees them only through its `statistics`, and is evaluated with `given({statistic: value})`.
    """

    def __init__(self, text: str, handful: Handful) -> None:
        self.handfuls, self.notes = {GIVEN: handful}, list[str]()
        self.statistics: list[Statistic] = []
        self.results: list[str] = []
        """The names of the results, if they have names. The formula gives a place in this list."""
        self.tests: dict[ast.expr, Evaluator] = {}
        """Each comparison in the formula, and each condition of a choice, compiled by itself."""
        self.named_rolls: dict[str, str] = {}
        """What to call each pool that a line of the formula names, and so rolls only once."""
        self._pool_texts: dict[str, str] = {}
        words = [value for column in range(len(handful.columns)) for value in handful.values(column)]
        symbols = [] if handful.is_drawn else [symbol for each in handful.symbols[0].shown.values() for symbol in each]
        names = dict.fromkeys(map(str, [*(handful.columns if handful.groups else ()), *words, *symbols]))
        super().__init__(text, dict.fromkeys(filter(str.isidentifier, names)))
        self.is_test = is_test(self.tree)
        used = [self.handfuls[name] for name in dict.fromkeys(statistic.handful for statistic in self.statistics)]
        self.notes = list(dict.fromkeys([note for each in used for note in each.notes] + self.notes))
        whole("The number of dice", sum(g.size for h in used if not h.is_drawn for g in h.groups), 0, MAX_DICE)
        totals = [each.helper in ("sum", "highest", "lowest") for each in self.statistics if each.handful == GIVEN]
        if handful.bonus and totals and totals != [True]:
            raise InputError(f"It is unclear what {handful.bonus:+} adds to. Take it off the dice, into the formula.")

    def as_typed(self, node: ast.expr) -> str:
        """A part of the formula as the designer could type it, with its dice written out."""
        text = re.sub(
            r"__\d+", lambda pool: self.named_rolls.get(pool[0]) or self._pool_texts[pool[0]], ast.unparse(node)
        )
        return re.sub(r"_\b", "", text)

    # From text to a tree

    def _source(self) -> str:
        """The text with a name in place of each pool, and with each line that names something written out."""
        text = super()._source().lower()
        if "x" not in self._names and not re.search(r"\bx *==", text):
            text = re.sub(rf"({QUOTED}|{DICE})|{_TIMES}", lambda match: match[1] or " * ", text)
        text = unreserved(re.sub(f"{QUOTED}|{_POOL}", self._pool, text))
        while (line := re.fullmatch(_NAMING, text, re.DOTALL)) and line[1] not in self._names:
            for pool in re.findall(r"__\d+", line[2]):
                self.named_rolls.setdefault(pool, line[1] if line[2].strip() == pool else self._pool_texts[pool])
            text = f"({line[2]})".join(re.split(rf"(?<![\w\"']){line[1]}\b(?!\s*\()", line[3]))
            if len(text) > 10 * MAX_LENGTH:
                raise InputError("With its names written out, it is past the limit of length.")
        return text

    def _pool(self, match: re.Match[str]) -> str:
        """The text to put in place of some dice: a new name, under which they are added to the handfuls."""
        dice = match[0].lstrip("-*/% \n")
        if dice in self._names or re.match(QUOTED, dice):
            return match[0]
        if any(part.strip() in self._names for part in re.split(r"\+(?![^\[]*\])", dice)):
            return re.sub(rf"\b{DICE}", self._pool, match[0])
        if not (handful := read_dice(dice)).groups:
            raise InputError(f"{dice} rolls no dice.")
        if dice in self._pool_texts.values():
            self.notes.append(f"Each {dice} is a roll of its own. To use one roll twice, name it: roll = {dice}; ...")
        name = f"__{len(self.handfuls)}"
        self.handfuls[name], self._pool_texts[name] = handful, dice
        return f"{match[0].removesuffix(dice)} {name} "

    # From the tree to a function of the statistics

    def _compile(self, node: ast.expr) -> Evaluator:
        """The function that works out this part of the formula from the values of the statistics."""
        if node is self.tree:
            unnamed = {name: self.handfuls[name] for name in self._pool_texts if name not in self.named_rolls}
            ambiguity.refuse_shared_comparison(node, self.as_typed)
            ambiguity.refuse_success_counts(node, unnamed, self.as_typed)
            if isinstance(node, ast.IfExp):
                self._number_results(node)
        match node:
            case ast.Name(name) if name in self._pool_texts:
                total = self._helper(node, "sum", [node])
                if sum(group.size for group in self.handfuls[name].groups) == 1:
                    self.parts_in_words[node] = self._subject_in_words(name, 0)
                return total
            case ast.Name(name) if name in HELPERS and name not in self._names:
                raise self._usage(name)
            case ast.Name(word) | ast.Constant(str(word)):
                return self._symbol(node, word)
            case ast.Call(ast.Name("max" | "min" as name), [only], []):
                return self._helper(node, "highest" if name == "max" else "lowest", [only])
            case ast.Call(ast.Name(name), arguments, []) if name not in FUNCTIONS:
                if name not in HELPERS:
                    raise unknown("function", name, [*HELPERS, *FUNCTIONS])
                return self._helper(node, name, arguments)
            case ast.IfExp(condition, body, otherwise):
                yes, test, no = self._compile(body), self._compile(condition), self._compile(otherwise)
                self.tests[condition] = test
                return lambda values: yes(values) if test(values) else no(values)
            case ast.Compare():
                return self.tests.setdefault(node, super()._compile(node))
        return super()._compile(node)

    def _number_results(self, chain: ast.IfExp) -> None:
        """If every result of `a if test else b` is a new name, put its place among the `results` in its stead."""
        choices, texts = [node for node in ast.walk(chain) if isinstance(node, ast.IfExp)], self._pool_texts
        tested = [{n.id for n in ast.walk(c.test) if isinstance(n, ast.Name)} & texts.keys() for c in choices]
        for first, second in product(tested, repeat=2):
            if twice := {texts[n] for n in first - second} & {texts[n] for n in second - first}:
                dice = twice.pop()
                raise InputError(f"Each test would roll {dice} afresh. Name it first: roll = {dice}; then test roll.")
        ends = list(_ends(chain))
        names = [re.sub(r"_\b", "", ast.unparse(getattr(*end))) for end in ends]
        if all(re.fullmatch(r"'.+'|[^\W\d_]\w*", name) and unreserved(name) not in self._names for name in names):
            self.results = list(dict.fromkeys(name.strip("'") for name in names))
            for (choice, side), name in zip(ends, names, strict=True):
                setattr(choice, side, place := ast.Constant(self.results.index(name.strip("'"))))
                self.parts_in_words[place] = "“{}”".format(name.strip("'"))

    def _symbol(self, node: ast.expr, text: str) -> Evaluator:
        """Compile a word, bare or in quotes, into the number of times that the given handful shows it."""
        handful, word = self.handfuls[GIVEN], str(read_value(text))
        columns = list(enumerate(handful.symbols))
        columns = [(n, symbols) for n, symbols in columns if n == 0 or not symbols.are_kinds]  # names come twice
        found = [n for n, symbols in columns if word in symbols.names]
        if not found and text in handful.columns and text in self._names:
            raise InputError(f"{text} is several numbers, not one. Give it to a helper, as in sum({text}).")
        if found[:1] != [0]:
            found = found or [n for n, symbols in columns if symbols.shows(word) or symbols.containing(word)]
            if found[1:]:
                ways = " or ".join(f"count_of({handful.columns[n]}, {self.as_typed(node)})" for n in found)
                raise TwoReadings(f"Say which column: {ways}.")
        if not found:
            raise unknown(
                "name", text, [*self._names, *(f'"{spoken(n)}"' for n in columns[0][1].names if n not in self._names)]
            )
        self.symbols_in_words[node] = self._glossed(word, weights := self._weights(node, word, GIVEN, found[0]))
        return self._statistic(Statistic("count_of", GIVEN, found[0], (), frozenset(weights.items())))

    def _weights(self, node: ast.expr, word: str, handful: str, column: int) -> dict[Value, int]:
        """How many times each value in a column counts for the word at this node."""
        symbols, subject = self.handfuls[handful].symbols[column], self._subject(handful, column)
        if word not in symbols.names and not symbols.shows(word) and not symbols.containing(word):
            raise unknown("face or kind", spoken(word), map(spoken, symbols.names))
        return symbols.weights(word, isinstance(node, ast.Constant), subject)

    def _glossed(self, word: str, weights: dict[Value, int]) -> str:
        """A symbol in words, with the other names that count for it."""
        others = [f"“{spoken(name)}” counts {times}" for name, times in weights.items() if name != word]
        others[MOST_GLOSSED:] = ["and so on"] if others[MOST_GLOSSED:] else []
        is_first_mention = not any(words.startswith(f"{spoken(word)} (") for words in self.symbols_in_words.values())
        return f"{spoken(word)} ({', '.join(others)})" if others and is_first_mention else spoken(word)

    def _helper(self, node: ast.expr, helper: str, arguments: list[ast.expr]) -> Evaluator:
        """Compile a call of a helper. Its first argument names dice, the hand or a column."""
        statistic, others = self._column(helper, arguments[:1]), arguments[1:]
        handful, subject = self.handfuls[statistic.handful], self._subject_in_words(*self._named_column(arguments[0]))
        self.parts_in_words[node] = helper, subject, others
        if helper.startswith("pairs_"):
            mine, theirs = self._statistic(statistic), self._statistic(self._column(helper, others))
            self.parts_in_words[others[0]] = self._subject_in_words(*self._named_column(others[0]))
            return lambda values: HELPERS[helper](mine(values), theirs(values))
        refuse_ranges(others)
        if helper == "count_of" and any(map(_is_word, others)):
            return self._count_of_words(statistic, others)
        if helper in ("highest", "lowest") and any(ast.unparse(each) in self._pool_texts for each in others):
            raise InputError(f"Join the dice with +, as in {helper}(d8 + d6).")
        if helper == "count_of":
            statistic = self._of_numbers(statistic)
        parts, fixed = [self._compile(each) for each in others], all(map(is_fixed, others))
        try:
            numbers = tuple(part({}) if fixed else 1 for part in parts)
            HELPERS[helper]((1,), *numbers)
        except TypeError:
            raise self._usage(helper) from None
        except (ValueError, ArithmeticError) as error:
            raise InputError(f"{error}.") from None
        if not fixed:
            shown = self._statistic(statistic)
            return lambda values: HELPERS[helper](shown(values), *[part(values) for part in parts]) + handful.bonus
        statistic = statistic._replace(arguments=numbers)
        if handful.explodes and helper in ("at_least", "at_most"):
            ambiguity.refuse_counts_of_explosions(helper, self._subject(statistic.handful, 0), handful, numbers[0])
        if handful.explodes and helper in ("count_of", "size") and set(numbers) <= set(rolls := handful.single_rolls()):
            statistic = statistic._replace(column=EACH_ROLL, weights=frozenset((n, 1) for n in numbers or rolls))
            self.parts_in_words[node] = helper, f"the rolls of {subject}", others
        result = self._statistic(statistic)
        return lambda values: result(values) + handful.bonus

    def _count_of_words(self, statistic: Statistic, faces: list[ast.expr]) -> Evaluator:
        """Compile count_of for some faces, one or more of them words. A face with two of a symbol counts twice."""
        by_symbol, whole_faces = Counter[Value](), set[Value]()
        for face in faces:
            if not _is_word(face):
                whole_faces.add(int(ast.unparse(face)))
                continue
            word = str(read_value(face.id if isinstance(face, ast.Name) else ast.literal_eval(face)))
            weights = self._weights(face, word, statistic.handful, statistic.column)
            self.parts_in_words[face] = self._glossed(word, weights)
            by_symbol |= Counter(weights)
        weights = {**dict.fromkeys(whole_faces, 1), **by_symbol}
        return self._statistic(statistic._replace(arguments=(), weights=frozenset(weights.items())))

    def _named_column(self, node: ast.expr) -> tuple[str, int]:
        """(the handful, the column) that the name at this node stands for."""
        name = ast.unparse(node)
        return (name, 0) if name in self._pool_texts else (GIVEN, self.handfuls[GIVEN].columns.index(name))

    def _column(self, helper: str, arguments: list[ast.expr]) -> Statistic:
        """The helper as a statistic, with no arguments yet, of the one column that these arguments must name."""
        match arguments:
            case [ast.Name(name)] if name in self._pool_texts or name in self._columns():
                statistic = Statistic(helper, *self._named_column(arguments[0]), None)
                self._check_column(statistic)
                return statistic if helper in MATCHING else self._of_numbers(statistic)
        raise self._usage(helper)

    def _of_numbers(self, statistic: Statistic) -> Statistic:
        """The statistic, for a helper that needs numbers. A hand of words alone has its places in the list."""
        handful, helper = self.handfuls[statistic.handful], statistic.helper
        words = handful.symbols[statistic.column].names
        if odd := [word for word in words if re.fullmatch(r"\W*\d[\d\W]*", word) and helper not in MATCHING]:
            raise InputError(f"{helper} needs whole numbers, not {odd[0]}.")
        if words == handful.values(statistic.column):
            if not handful.is_drawn or statistic.column:
                raise InputError(f"{helper} needs numbers, not words. Count a word with count_of(..., word).")
            self.notes.append(f"To {helper}, each kind is worth its place in the list, from 1.")
            return statistic._replace(column=len(handful.columns) - 1)
        if words and helper not in MATCHING:
            self.notes.append(
                f"Only numbers count for {helper}, which leaves out {', '.join(map(spoken, words[:12]))}."
            )
        return statistic

    def _statistic(self, statistic: Statistic) -> Evaluator:
        """Add this to the statistics that the formula needs, and give the function that looks its value up."""
        self._check_column(statistic)
        if statistic not in self.statistics:
            self.statistics.append(statistic)
        return itemgetter(statistic)

    def _check_column(self, statistic: Statistic) -> None:
        """Raise an `InputError` if the statistic needs a column of a sheet that has an error in it."""
        if error := self.handfuls[statistic.handful].errors.get(statistic.column):
            raise InputError(error)

    # Words for messages and for reading the formula back

    def _columns(self) -> list[str]:
        """The names of the given handful's columns that a helper can be given."""
        return [name for name in self.handfuls[GIVEN].columns if name in self._names]

    def _subject(self, handful: str, column: int) -> str:
        """How the designer would name this column of this handful in a formula."""
        return self._pool_texts.get(handful) or self.handfuls[handful].columns[column]

    def _subject_in_words(self, handful: str, column: int) -> str:
        """This column of this handful in plain words, such as “the dice”."""
        if handful == GIVEN:
            if column:
                return f"the {spoken(self._subject(handful, column))} values drawn"
            return "the pieces drawn" if self.handfuls[GIVEN].is_drawn else "the dice"
        return f"“{self.named_rolls[handful]}”" if handful in self.named_rolls else self.handfuls[handful].words

    def _usage(self, helper: str) -> InputError:
        """The error that shows how to write a call of this helper."""
        columns = self._columns()
        choice = f" It can look at {', '.join(columns)}." if columns[1:] else ""
        return InputError(f"{helper} is written like {example_call(helper, columns[0] if columns else '3d6')}.{choice}")


def _is_word(node: ast.expr) -> bool:
    """Whether this argument is a bare word or text in quotes, and not a number or some dice."""
    if isinstance(node, ast.Name):
        return not node.id.startswith("__")
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _ends(choice: ast.IfExp) -> Iterator[tuple[ast.IfExp, str]]:
    """Each result in a chain of choices, as (the choice that gives it, the attribute that holds it)."""
    for side in ("body", "orelse"):
        yield from _ends(end) if isinstance(end := getattr(choice, side), ast.IfExp) else [(choice, side)]
