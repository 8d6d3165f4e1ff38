"""A formula about dice or a draw, compiled into the few statistics of them that it needs."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any, NamedTuple

from designlab.errors import InputError, TwoReadings, unknown, whole
from designlab.odds.dice import MAX_DICE
from designlab.odds.formulas import ambiguity
from designlab.odds.formulas.arithmetic import FUNCTIONS, Evaluator, Formula, is_fixed, is_test
from designlab.odds.formulas.helpers import (
    ADDITIVE_HELPERS,
    FORMULA_HELPERS,
    HELPERS,
    WORD_HELPERS,
    Face,
    Statistic,
    example_call,
)
from designlab.odds.formulas.names import Value, read_value, spoken
from designlab.odds.formulas.notation import Handful, handful_of
from designlab.odds.formulas.readback import condition_in_words, helper_in_words, in_words

SUPPLIED = None
"""The key, or *source*, of the handful supplied beside a formula. Dice written in it have their node as key."""
MAX_TOTAL = 10_000
MOST_EXPLAINED = 6
Column = tuple[Any, int]
"""A source, and the number of one of its handful's columns."""


class Part(NamedTuple):
    """A part of a formula, compiled by itself, with the statistics that it reads."""

    evaluate: Evaluator
    reads: list[Statistic]


class Scorer(Formula):
    """A formula about a supplied handful of dice or cards, and about any dice that are written in the formula.

    Compiling it lists the `statistics` that it needs, such as the total and the number of sixes. It never sees a roll:
    its result is `given({statistic: value})`, so that its odds follow from the odds of those statistics.
    """

    def __init__(self, text: str, handful: Handful) -> None:
        self.handfuls: dict[Any, Handful] = {SUPPLIED: handful}
        """By source. A source comes after any whose roll sets its dice."""
        self.inputs: dict[Any, dict[ast.expr, Part]] = {}
        """By source, the parts that set it up: the n of (n)d6 or d(n), or the roll that rolls_until repeats."""
        self.statistics: list[Statistic] = []
        self.results: list[str] = []
        """The names of the results, if they have names. The formula gives a place in this list."""
        self.tests: dict[ast.expr, Evaluator] = {}
        """Each comparison in the formula, and each condition of a choice, compiled by itself."""
        self.condition: Evaluator | None = None
        self.compiled: set[ast.expr] = set()
        self.notes: list[str] = []
        self._card: Column | None = None
        """Within count_where, the column whose cards or dice are being tested one at a time."""
        self._columns = list(handful.columns) if handful.groups else []
        words = [str(value) for column in range(len(self._columns)) for value in handful.values(column)]
        symbols = [] if handful.is_drawn else [symbol for each in handful.symbols[0].shown.values() for symbol in each]
        super().__init__(text, dict.fromkeys(filter(str.isidentifier, [*self._columns, *words, *symbols])))
        self.is_test = is_test(self.tree)
        self.reads = [*self.statistics, *(s for own in self.inputs.values() for p in own.values() for s in p.reads)]
        used = [self.handfuls[source] for source in dict.fromkeys(statistic.source for statistic in self.reads)]
        self.notes = list(dict.fromkeys([note for each in used for note in each.notes] + self.notes))
        whole("The number of dice", sum(g.size for h in used if not h.is_drawn for g in h.groups), 0, 2 * MAX_DICE)
        repeated = (part for key, own in self.inputs.items() if isinstance(key, ast.Call) for part in own.values())
        if {each.source for part in repeated for each in part.reads} & {each.source for each in self.statistics}:
            raise InputError("rolls_until rolls its dice again and again, so the rest of the formula cannot use them.")
        totals = [each.helper in ("sum", "highest", "lowest") for each in set(self.reads) if each.source is SUPPLIED]
        if handful.bonus and totals and totals != [True]:
            raise InputError(f"It is unclear what {handful.bonus:+} adds to. Take it off the dice, into the formula.")

    def _compile_all(self) -> Evaluator:
        parsed = self.parsed
        shared = {node for value in parsed.named.values() for node in ast.walk(value) if node in parsed.pools}
        roots = [*filter(None, [parsed.tree, parsed.condition])]
        self.nicknames = {node: name for name, node in parsed.named.items() if not is_fixed(node)}
        unnamed = [ast.unparse(node) for node in parsed.pools if node not in shared]
        for dice in (dice for dice, times in Counter(unnamed).items() if times > 1):
            self.notes.append(f"Each {dice} is a roll of its own. To use one roll twice, name it: roll = {dice}; ...")
        ambiguity.refuse_rolling_afresh(parsed, shared)
        if isinstance(self.tree, ast.IfExp):
            self._number_named_results(self.tree)
        evaluate = self._compile(self.tree)
        self.condition = self._compile(parsed.condition) if parsed.condition else None
        for tree in roots:
            ambiguity.refuse_success_counts(tree, {n: h for n, h in self.handfuls.items() if n not in shared})
        return evaluate

    def _compile(self, node: ast.expr) -> Evaluator:
        """The function that works out this part of the formula from the values of the statistics."""
        self.compiled.add(node)
        match node:
            case ast.BoolOp() | ast.Compare(ast.BoolOp()):  # a fault within a side is reported first
                joined = super()._compile(node) if isinstance(node, ast.BoolOp) else None
                ambiguity.refuse_loose_and_or(node, self.parsed.bracketed, lambda w: self._card and self._is_word(w))
                return joined or super()._compile(node)
            case ast.Name() if node in self.parsed.pools:
                total = self._helper(node, "sum", [node])
                if [dice.size for dice in self.parsed.pools[node]] == [1]:
                    self.parts_in_words[node] = self._in_words((node, 0))
                return total
            case ast.Name(name) if self._card and (column := self._column_of_card(node)):
                self.parts_in_words[node] = f"its {spoken(name)}"
                numbers = self._add_statistic("highest", column, None, self._numbers("highest", column))
                return lambda values: numbers(values)[0]
            case ast.Name(name) if name in HELPERS and name not in self._names:
                raise self._usage(name)
            case ast.Name(word) | ast.Constant(str(word)):
                return self._symbol(node, word)
            case ast.Call(ast.Name("max" | "min" as name), [only]):
                return self._helper(node, "highest" if name == "max" else "lowest", [only])
            case ast.Call(ast.Name("count_where"), [cards, card_test]):
                return self._count_where(node, self._column("count_where", [cards]), card_test)
            case ast.Call(ast.Name("rolls_until"), [roll, total]) if is_fixed(total):
                return self._rolls_until(node, roll, self._compile(total)({}))
            case ast.Call(ast.Name(name), arguments) if name not in FUNCTIONS:
                if name not in HELPERS:
                    raise self._usage(name) if name in FORMULA_HELPERS else unknown("function", name, _EVERY_FUNCTION)
                return self._helper(node, name, arguments)
            case ast.IfExp(condition, body, otherwise):
                yes, test, no = self._compile(body), self._compile(condition), self._compile(otherwise)
                self.tests |= {} if self._card else {condition: test}
                return lambda values: yes(values) if test(values) else no(values)
            case ast.Compare() if self._card:
                return _false_if_blank(self._is_one_of(node) or super()._compile(node))
            case ast.Compare():
                self.tests[node] = super()._compile(node)
                ambiguity.refuse_value_against_count(node, self.symbols_in_words, self._columns[:1])
                return self.tests[node]
        return super()._compile(node)

    def _part(self, node: ast.expr, card: Column | None = None) -> Part:
        """Compile a part with a list of statistics of its own. With a `card`, the part is a test of one card."""
        outer, self.statistics, self._card = (self.statistics, self._card), [], card
        part = Part(self._compile(node), self.statistics)
        self.statistics, self._card = outer
        return part

    def _number_named_results(self, chain: ast.IfExp) -> None:
        """In `miss if test else hit`, where every result is a new name, replace each by its place in `results`."""
        ends = [(choice, side, getattr(choice, side)) for choice, side in _results_of(chain)]
        if all(self._is_word(end) and getattr(end, "id", "") not in self._names for *_, end in ends):
            self.results = list(dict.fromkeys(_word(end) for *_, end in ends))
            for choice, side, end in ends:
                setattr(choice, side, place := ast.Constant(self.results.index(_word(end))))
                self.parts_in_words[place] = f"“{_word(end)}”"

    # Words

    def _is_word(self, node: ast.expr) -> bool:
        """Whether this is a bare word or text in quotes, and not a number, some dice or a card's column."""
        if isinstance(node, ast.Name):
            return node not in self.parsed.pools and not (self._card and self._column_of_card(node))
        return isinstance(node, ast.Constant) and isinstance(node.value, str)

    def _symbol(self, node: ast.expr, text: str) -> Evaluator:
        """Compile a word, bare or in quotes, into the number of times that the handful shows it."""
        source, word = self._card[0] if self._card else SUPPLIED, str(read_value(text))
        word = f"+_{word}" if text.startswith("+") and word.isdigit() else word
        handful = self.handfuls[source]
        columns = [(n, each) for n, each in enumerate(handful.symbols) if n == 0 or not each.are_kinds]
        found = [n for n, symbols in columns if word in symbols.names]
        if not found and text in self._columns:
            hint = f"sum({text}) or count_where({text}, face >= 5)"
            raise InputError(f"{text} is several numbers, not one. Give it to a helper, as in {hint}.")
        found = found or [n for n, symbols in columns if symbols.mentions(word)]
        if not found:
            others = (f'"{spoken(name)}"' for name in columns[0][1].names if name not in self._names)
            raise unknown("name", text, [*self._names, *others])
        if found[0] and found[1:]:
            ways = {f"For {handful.columns[n]}": f"count_of({handful.columns[n]}, {ast.unparse(node)})" for n in found}
            raise TwoReadings.between(f"{text} is in several columns.", ways)
        weights = self._weights(node, word, column := (source, found[0]))
        self.symbols_in_words[node] = self._symbol_in_words(word, weights)
        return self._add_statistic("count_of", column, (ast.unparse(node),), lambda value: weights.get(value, 0))

    def _weights(self, node: ast.expr, word: str, column: Column, listed: Sequence[str] = ()) -> dict[Value, int]:
        """How many times each value in a column counts for the word at this node."""
        symbols = self.handfuls[column[0]].symbols[column[1]]
        if word not in symbols.names and not symbols.mentions(word):
            raise unknown("face or kind", spoken(word), map(spoken, symbols.names))
        return symbols.weights(word, isinstance(node, ast.Constant), self._as_typed(column), listed)

    def _symbol_in_words(self, word: str, weights: dict[Value, int]) -> str:
        """A symbol in words. Its first mention says which other names count for it: hit (“2 hits” counts 2)."""
        others = [f"“{spoken(name)}” counts {times}" for name, times in weights.items() if name != word]
        others[MOST_EXPLAINED:] = ["and so on"] if others[MOST_EXPLAINED:] else []
        is_first_mention = not any(words.startswith(f"{spoken(word)} (") for words in self.symbols_in_words.values())
        return f"{spoken(word)} ({', '.join(others)})" if others and is_first_mention else spoken(word)

    # Helpers

    def _helper(self, node: ast.expr, helper: str, arguments: list[ast.expr]) -> Evaluator:
        """Compile a call of a helper. Its first argument names dice, the hand or a column."""
        column, others = self._column(helper, arguments[:1]), arguments[1:]
        handful, dice = self.handfuls[column[0]], self._as_typed(column)
        if helper == "count_of":
            others = [side for each in others for side in _alternatives(each)]
        self.parts_in_words[node] = helper, self._in_words(column), others
        if helper.startswith("pairs_"):
            pair = column, self._column(helper, others)
            mine, theirs = (self._add_statistic(helper, each, None, self._numbers(helper, each)) for each in pair)
            self.parts_in_words[others[0]] = self._in_words(pair[1])
            return lambda values: HELPERS[helper](mine(values), theirs(values))
        if helper in ("highest", "lowest") and any(each in self.parsed.pools for each in others):
            raise InputError(f"Join the dice with +, as in {helper}(d8 + d6).")
        if helper == "count_of" and others and all(self._is_word(each) or is_fixed(each) for each in others):
            return self._count_of(node, column, others)
        ambiguity.refuse_words_for_numbers(helper, dice, others, self._is_word)
        number = self._numbers(helper, column) if helper not in WORD_HELPERS else lambda value: value
        parts = self._arguments(helper, others, self._usage(helper))
        if not all(map(is_fixed, others)):
            shown = self._add_statistic(helper, column, None, number)
            return lambda values: HELPERS[helper](shown(values), *[part(values) for part in parts]) + handful.bonus
        fixed = tuple(part({}) for part in parts)
        if handful.adds_rolls and helper in ("at_least", "at_most"):
            ambiguity.refuse_counts_of_explosions(helper, dice, handful, fixed[0])

        def adds(value: Value) -> Any:
            return HELPERS[helper](() if number(value) is None else (number(value),), *fixed)

        result = self._add_statistic(
            helper, column, fixed, adds if helper in ADDITIVE_HELPERS else number, helper == "size"
        )
        return lambda values: result(values) + handful.bonus

    def _count_of(self, node: ast.expr, column: Column, faces: list[ast.expr]) -> Evaluator:
        """Compile count_of for some words and numbers. A face with two of a symbol counts twice."""
        handful, weights = self.handfuls[column[0]], Counter[Value]()
        symbols, names = handful.symbols[column[1]], {face: self._value(face, column) for face in faces}
        self._refuse_ranges(faces)
        for face, name in names.items():
            if isinstance(name, str):
                weights |= Counter(own := self._weights(face, name, column, list(map(str, names.values()))))
                self.parts_in_words[face] = self._symbol_in_words(name, own)
            else:
                number = self._numbers("count_of", column)
                weights |= Counter({name, *(n for n in symbols.names if number(n) == name and n != f"+_{name}")})
        if each_roll := handful.adds_rolls and set(weights) <= set(handful.values()):
            self.parts_in_words[node] = "count_of", f"the rolls of {self._in_words(column)}", faces
        return self._add_statistic("count_of", column, tuple(map(ast.unparse, faces)), weights.__getitem__, each_roll)

    def _value(self, node: ast.expr, column: Column) -> Any:
        """The name or the number that a word or a fixed part stands for in this column."""
        text = _word(node) if self._is_word(node) else ast.unparse(node)
        if (signed := f"+_{text[1:]}") in self.handfuls[column[0]].symbols[column[1]].names and text[0] == "+":
            return signed
        return read_value(text) if self._is_word(node) else self.result(self._compile(node), {}, is_whole=False)

    def _count_where(self, node: ast.expr, column: Column, test: ast.expr) -> Evaluator:
        """Compile the number of cards or dice that pass a test. The test sees each alone, as a hand of one."""
        evaluate, reads = self._part(test, column)
        if any(each.source is not column[0] for each in reads) or self.handfuls[column[0]].adds_rolls:
            raise InputError("The test in count_where can look only at one card, or one die that does not explode.")
        condition = condition_in_words(self, test)
        self.parts_in_words[node] = helper_in_words("count_where", self._in_words(column), [condition])

        def passes(face: Face) -> int:
            return int(bool(self.result(_false_if_blank(evaluate), {s: s.of([s.sees(face)]) for s in reads}, False)))

        return self._read(Statistic("count_of", *column, (ast.unparse(test),), passes))

    def _column_of_card(self, node: ast.expr) -> Column | None:
        """Within count_where, the column that this name stands for. `face` is the one that count_where was given."""
        name = getattr(node, "id", None)
        if name in self._columns and self._card and self._card[0] is SUPPLIED:
            return SUPPLIED, self._columns.index(name)
        return self._card if name == "face" else None

    def _is_one_of(self, test: ast.Compare) -> Evaluator | None:
        """Compile a test of one card such as `suit == hearts`, or give None. In quotes, a word is the whole cell."""
        first, second = sorted([test.left, test.comparators[0]], key=lambda side: not self._column_of_card(side))
        options, column = getattr(second, "elts", [second]), self._column_of_card(first)
        if not column or test.ops[1:] or not any(map(self._is_word, options)):
            return None
        if not isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            raise InputError(f"In {ast.unparse(test)}, a word cannot be over or under anything. Use == or in.")
        passing, values = set[Value](), self.handfuls[column[0]].values(column[1])
        for option in options:
            value = self._value(option, column)
            is_whole = not isinstance(value, str) or (isinstance(option, ast.Constant) and value in values)
            passing |= {value} if is_whole else self._weights(option, value, column).keys()
        self.parts_in_words[first], wanted = f"its {spoken(ast.unparse(first))}", type(test.ops[0]) in (ast.Eq, ast.In)
        count = self._add_statistic("count_of", column, (ast.unparse(test),), lambda value: int(value in passing))
        return lambda values: bool(count(values)) == wanted

    def _rolls_until(self, node: ast.expr, roll: ast.expr, total: int) -> Evaluator:
        """Compile the number of times that `roll` is rolled until its results add up to the total."""
        if getattr(roll, "id", "") == "dice":
            roll = ast.Call(ast.Name("sum"), [roll], [])
        part, words = self._part(roll), f"the number of rolls until {in_words(self, roll)} has added up to {total}"
        if any(self.handfuls[each.source].is_drawn for each in part.reads) or not part.reads:
            raise InputError(f"rolls_until needs dice, as in {example_call('rolls_until', 'd6')}.")
        self.handfuls[node], self.inputs[node], self.parts_in_words[node] = Handful([]), {roll: part}, words
        return self._read(Statistic("rolls_until", node, 0, (whole("The total", total, 1, MAX_TOTAL),), len))

    # Columns and their statistics

    def _column(self, helper: str, arguments: list[ast.expr]) -> Column:
        """The one column that these arguments must name. Dice in the formula become a handful when first named."""
        match arguments:
            case [pool] if dice := self.parsed.pools.get(pool):
                if pool not in self.handfuls:
                    formulas = [each for one in dice for each in (one.size, one.sides) if isinstance(each, ast.expr)]
                    self.inputs[pool] = {each: self._part(each) for each in formulas}
                    self.handfuls[pool] = handful_of(dice, words=self._size_in_words)
                return pool, 0
            case [ast.Name(name)] if name in self._columns:
                return SUPPLIED, self._columns.index(name)
        raise self._usage(helper)

    def _numbers(self, helper: str, column: Column) -> Callable[[Value], int | None]:
        """The function that gives the number on a face, or None. In a bag of words alone, kinds rank as listed."""
        handful = self.handfuls[column[0]]
        words, is_hand = handful.symbols[column[1]].names, handful.is_drawn and not column[1]
        if error := handful.errors.get(column[1]):
            raise InputError(error)
        if is_hand and words == handful.values() and not any(spoken(w).lstrip("+-")[0].isdigit() for w in words):
            numbers: dict[Value, int] = {word: n for n, word in enumerate(words, 1)}
            self.notes.append(f"To {helper}, each kind is worth its place in the list, from 1.")
        elif not (numbers := handful.symbols[column[1]].numbers(helper)) and words == handful.values(column[1]):
            raise InputError(f"{helper} needs numbers, not words. Count a word with count_of(..., word).")
        elif (left_out := [spoken(word) for word in words if word not in numbers]) and helper not in WORD_HELPERS:
            self.notes.append(f"Only numbers count for {helper}, which leaves out {', '.join(left_out[:12])}.")
        return lambda value: value if isinstance(value, int) else numbers.get(value)

    def _add_statistic(
        self, helper: str, column: Column, arguments: Any, sees: Callable[[Any], Any], each_roll: bool = False
    ) -> Evaluator:
        """Compile a look-up of a helper's result for a column. `sees` gives what the helper needs of each value."""
        handful, blank = self.handfuls[column[0]], 0 if helper in ADDITIVE_HELPERS and arguments is not None else None
        if error := handful.errors.get(column[1]):
            raise InputError(error)

        def of_face(face: Face) -> Any:
            return blank if face[column[1]] is None else sees(face[column[1]])

        return self._read(Statistic(helper, *column, arguments, of_face, each_roll and handful.adds_rolls))

    def _read(self, statistic: Statistic) -> Evaluator:
        """Add this to the statistics that the formula needs, and give the function that looks its value up."""
        if statistic not in self.statistics:
            self.statistics.append(statistic)
        return itemgetter(self.statistics[self.statistics.index(statistic)])  # the very object is quicker to find

    def _size_in_words(self, size: ast.expr) -> str:
        """The formula for a number of dice or of sides, in brackets unless it has a name."""
        return in_words(self, size) if size in self.nicknames else f"({in_words(self, size)})"

    def _as_typed(self, column: Column) -> str:
        """How the designer would name this column in a formula."""
        return self._columns[column[1]] if column[0] is SUPPLIED else ast.unparse(column[0])

    def _in_words(self, column: Column) -> str:
        """This column in plain words, such as “the dice”."""
        if column[0] is not SUPPLIED:
            return f"“{self._as_typed(column)}”" if column[0] in self.nicknames else self.handfuls[column[0]].words
        if column[1]:
            return f"the {spoken(self._as_typed(column))} values drawn"
        return "the pieces drawn" if self.handfuls[SUPPLIED].is_drawn else "the dice"

    def _usage(self, helper: str) -> InputError:
        """The error that shows how to write a call of this helper."""
        choice = f" It can look at {', '.join(self._columns)}." if self._columns[1:] else ""
        return InputError(f"{helper} is written like {example_call(helper, [*self._columns, '3d6'][0])}.{choice}")


_EVERY_FUNCTION = [*HELPERS, *FORMULA_HELPERS, *FUNCTIONS]


def _word(node: Any) -> str:
    """The text of a bare word, or of one in quotes."""
    return str(node.id if isinstance(node, ast.Name) else node.value)


def _alternatives(node: ast.expr) -> list[ast.expr]:
    """The sides of `red or blue`, or else the node alone."""
    return node.values if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) else [node]


def _false_if_blank(test: Evaluator) -> Evaluator:
    """A test of one card that fails, and does not raise, where it needs a number that the card lacks."""

    def holds(values: Mapping[Any, Any]) -> Any:
        with suppress(IndexError):
            return test(values)
        return False

    return holds


def _results_of(choice: ast.IfExp) -> Iterator[tuple[ast.IfExp, str]]:
    """Each result in a chain of choices, as (the choice that gives it, the attribute that holds it)."""
    for side in ("body", "orelse"):
        yield from _results_of(end) if isinstance(end := getattr(choice, side), ast.IfExp) else [(choice, side)]
