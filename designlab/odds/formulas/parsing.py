"""Text, read by the grammar in grammar.lark. A formula becomes a tree of Python's `ast` nodes, which is never run."""

import ast
import re
import unicodedata
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError

from designlab.errors import InputError, TwoReadings

MAX_LENGTH = 2_000
MAX_PARTS = 10_000
_SIGNS: dict[str, Any] = {
    spelling: sign()
    for sign, spellings in {
        ast.Add: "+",
        ast.Sub: "- − –",
        ast.Mult: "* × x",
        ast.Div: "/ ÷",
        ast.FloorDiv: "//",
        ast.Mod: "%",
        ast.Pow: "** ^",
        ast.Eq: "== =",
        ast.NotEq: "!= <> ≠",
        ast.Lt: "<",
        ast.LtE: "<= =< ≤",
        ast.Gt: ">",
        ast.GtE: ">= => ≥",
        ast.In: "in",
        ast.NotIn: "notin",
    }.items()
    for spelling in spellings.split()
}
DICE_EXAMPLES = ("2d8 + d[0, 1, skull] + 3", "4d6dl1", "2d20kh1", "d6!>=5", "d6r<=2", "d[miss: 3, hit: 2]")


class Modifier(NamedTuple):
    """Something done to a die, such as the kh3 of 4d6kh3."""

    verb: str
    """Reroll: r, ro, rr. Explode: !, !!, !o. Keep or drop: kh, kl, dh, dl. Multiply: x. Count successes: cs."""
    sign: str
    """How a face is compared with the number: <=, >=, ==, or nothing."""
    number: int | None


class Dice(NamedTuple):
    """Some dice that are alike, as they were written. Their number or their sides may be a formula."""

    text: str
    size: Any
    """How many there are: a number, or a formula."""
    sides: str | ast.expr | list[tuple[str, int]]
    """A number, % or f; a formula; or each face with the number of sides that show it."""
    modifiers: list[Modifier]


@cache
def _parser(start: str) -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=start, propagate_positions=True)


def parse_face(text: str) -> list[Any] | None:
    """Split a face: a token for each number, [count before, word, count after] for each symbol. None if it cannot."""
    try:
        return [part if isinstance(part, Token) else part.children for part in _parser("face").parse(text).children]
    except UnexpectedInput:
        return None


@v_args(inline=True)
class Parsed(Transformer[Token, Any]):
    """A formula or a handful of dice, once read. Each method builds the node for the grammar's rule of its name.

    A pool of dice stands in the `tree` as a name, and `pools` has its dice. A name that a line of the formula gives
    is replaced by that line's own node, so a roll that is used twice is one node.
    """

    def __init__(self, text: str, start: str = "formula", names: Any = ()) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"A formula can have {MAX_LENGTH:,} characters; this one has {len(text):,}.")
        super().__init__(visit_tokens=False)
        self.text, self.names = unicodedata.normalize("NFC", text).lower().strip(), names
        if (first := re.match(r"(\w+) *=", self.text)) and first[1] in names:  # known, so its = is a test
            self.text = re.sub(r"( #.*)?\n", " ", self.text)
        self.pools: dict[ast.expr, list[Dice]] = {}
        self.named: dict[str, ast.expr] = {}
        self.bracketed: set[ast.expr] = set()
        """The nodes that are in brackets or have a name, and so were plainly meant as a whole."""
        self.condition: ast.expr | None = None
        """What follows the word given."""
        try:
            self.tree: Any = self.transform(_parser(start).parse(self.text))
        except VisitError as error:
            raise error.orig_exc from None
        except UnexpectedInput as error:
            rest = "" if getattr(error, "token", "") == Token("$END", "") else self.text[error.pos_in_stream :]
            raise InputError(_unreadable(self.text.removesuffix(rest), rest, start)) from None

    def formula(self, *parts: Any) -> ast.expr:
        tree, self.condition = parts[-2:]
        if any(next(islice(ast.walk(each), MAX_PARTS, None), None) for each in parts if each):
            raise InputError("With its names written out, it is past the limit of length.")
        return tree  # type: ignore[no-any-return]

    def naming(self, token: str, value: ast.expr) -> ast.expr:
        if (name := token.rstrip("= ")) in self.names or name in self.named:
            raise InputError(f"{name} means something already. Choose another name, or join two tests with and.")
        if isinstance(value, ast.Name) and value in self.pools:
            value.id = name
        self.named[name] = value
        return self.brackets(value)

    def choice(self, yes: ast.expr, test: ast.expr, no: ast.expr) -> ast.expr:
        return ast.IfExp(test, yes, no)

    def either(self, *sides: ast.expr) -> ast.expr:
        return ast.BoolOp(ast.Or(), list(sides))

    def both(self, *sides: ast.expr) -> ast.expr:
        return ast.BoolOp(ast.And(), list(sides))

    def comparison(self, left: ast.expr, *links: Any) -> ast.expr:
        return ast.Compare(left, [_SIGNS["".join(sign.split())] for sign in links[::2]], list(links[1::2]))

    def unary(self, sign: str, operand: ast.expr) -> ast.expr:
        return ast.UnaryOp({"not": ast.Not(), "+": ast.UAdd()}.get(str(sign), ast.USub()), operand)

    def binary(self, left: ast.expr, sign: str, right: ast.expr) -> ast.expr:
        """Dice that are added together make one pool."""
        last = left.right if isinstance(left, ast.BinOp) and isinstance(left.op, ast.Add) else left
        if sign == "+" and {last, right} <= self.pools.keys() and not {left, last, right} & self.bracketed:
            self.pools[last] += self.pools.pop(right)
            last.id += f" + {right.id}"  # type: ignore[attr-defined]
            return left
        return ast.BinOp(left, _SIGNS[sign], right)

    def number(self, token: str) -> ast.expr:
        return ast.Constant(int(token) if token.replace("_", "").isdigit() else float(token))

    def name(self, token: str) -> ast.expr:
        if token in ("true", "false") and token not in self.names:
            return ast.Constant(token == "true")
        return self.named.get(token) or ast.Name(str(token), ast.Load())

    def quoted(self, token: str) -> ast.expr:
        return ast.Constant(token[1:-1])

    def call(self, name: str, *arguments: ast.expr) -> ast.expr:
        return ast.Call(ast.Name(str(name), ast.Load()), list(arguments), [])

    def brackets(self, inner: ast.expr) -> ast.expr:
        self.bracketed.add(inner)
        return inner

    sides = brackets

    def options(self, *options: ast.expr) -> ast.expr:
        return ast.Tuple(list(options), ast.Load())

    # Dice

    @v_args(meta=True)
    def dice(self, meta: Any, parts: list[Any]) -> ast.expr:
        count, sides, *modifiers = parts
        node = ast.Name(text := self.text[meta.start_pos : meta.end_pos], ast.Load())
        if text in self.names:  # a kind of piece may be called d4
            return node
        for _, sign, number in modifiers:
            if sign in ("<", ">", "!="):
                raise _rollers_differ(text, sign, number)
        if text.endswith("!") and (test := re.match(r" +([<>]=\d+)", self.text[meta.end_pos :])):
            ways = {"To explode on those": f"{text}{test[1]}", "To test the total": f"sum({text}) {test[1]}"}
            raise TwoReadings.between(f"{text}{test[0]} can be read in two ways.", ways)
        if (counted := [each for each in modifiers if each.verb == "cs"])[1:]:
            raise InputError(f"{text} has cs twice. Write it like roll = 5d10; at_least(roll, 8) - at_most(roll, 1).")
        node.id = re.sub(r" *cs *\W*\d+", "", text) if counted else text
        count = 1 if count is None else count.value if isinstance(count, ast.Constant) else count
        self.pools[node] = [Dice(node.id, count, sides, [each for each in modifiers if each not in counted])]
        for _, sign, number in counted:
            return self.call({">=": "at_least", "<=": "at_most"}.get(sign, "count_of"), node, ast.Constant(number))
        return node

    def faces(self, *sides: list[tuple[str, int]]) -> list[tuple[str, int]]:
        faces = [face for side in sides for face in side]
        return [(each, 1) for each in faces[0][0].split()] if [n for _, n in faces] == [1] else faces

    def side(self, label: Token, times: str | None = None) -> list[tuple[str, int]]:
        if label.type == "SPAN":
            low, high = map(int, label.split(".."))
            return [(str(face), 1) for face in range(low, high + 1)[:1_000]]
        if not (times or "1").isdigit():
            raise InputError(f"The number of sides that show {label.strip()} must be a whole number, not {times}.")
        return [(label.strip(), int(times or 1))]

    def reroll(self, verb: str, sign: str | None, number: str) -> Modifier:
        return Modifier(str(verb), _plain(sign), _whole_number(number))

    def explode(self, verb: str, sign: str | None, face: str | None) -> Modifier:
        return Modifier(str(verb), _plain(sign), int(face) if face else None)

    def unequal(self, token: str) -> Modifier:
        return Modifier("!", "!=", int(token[2:]))

    def keep(self, verb: str, *rest: Any) -> Modifier:
        end = {"highest": "h", "best": "h", "lowest": "l", "worst": "l"}.get(rest[1] if rest[1:] else "", verb[1:])
        number = next((_whole_number(each) for each in rest if each and each[-1].isdigit()), 1)
        return Modifier(verb[0] + (end or ("h" if verb == "k" else "l")), "", number)

    def multiply(self, token: str) -> Modifier:
        return Modifier("x", "", int(token[1:]))

    def successes(self, sign: str | None, number: str) -> Modifier:
        return self.reroll("cs", sign, number)

    def handful(self, *parts: Any) -> int:
        """Check that the dice are only added together, and give the number added to them. They are left in `pools`."""
        for before, part in pairwise([None, *parts]):
            if isinstance(part, ast.Call) or before in tuple("-−–"):
                raise InputError("Dice can only be added together, with a whole number. Put the rest in the formula.")
        for pool, times in pairwise(parts):
            if isinstance(times, ast.Constant):
                self.pools[pool][0].modifiers.append(Modifier("x", "", times.value))  # type: ignore[arg-type]
        return sum(
            int(part[1:]) * (1 if part[0] == "+" else -1) for part in parts if getattr(part, "type", "") == "BONUS"
        )


def _whole_number(text: str) -> int:
    if float(text) % 1:
        raise InputError(f"The number after a die must be whole, not {text}.")
    return int(float(text))


def _plain(sign: str | None) -> str:
    """The usual spelling of a comparison, or nothing for none."""
    return ast.unparse(ast.Compare(ast.Name(""), [_SIGNS[sign]], [ast.Name("")])).strip() if sign else ""


def _rollers_differ(text: str, sign: str, number: int) -> TwoReadings:
    """The error for a modifier such as !>4, which takes in the 4 in some dice rollers and not in others."""

    def respelt(test: str) -> str:
        return re.sub(rf"{sign} *{number}\b", test, text, count=1)

    if sign == "!=":
        ways = {"To compare it": respelt(f" != {number}"), f"To explode on {number}": respelt(f"!{number}")}
    else:
        beyond = number + (1 if sign == ">" else -1)
        ways = {f"To take in {number}": respelt(f"{sign}={number}"), "To leave it out": respelt(f"{sign}={beyond}")}
    return TwoReadings.between(f"Dice rollers differ on what {text} means.", ways)


def _unreadable(read: str, rest: str, start: str) -> str:
    """The message for text that the grammar follows only as far as `read`."""
    problem = f"{rest[:30]!r} cannot be read{f' after {read.strip()[-30:]!r}' if read else ''}."
    problem = problem if rest else "It is unfinished."
    if rest.startswith("#"):
        return "Write a name without its #. A comment needs a space before it."
    if rest.startswith("%"):
        return "% gives a remainder. For a percentage, write it like floor(x * 50 / 100)."
    if re.search(r"[\[,]\s*$", read) and rest.startswith(","):
        return f"{problem} For an empty face, write 0 or blank."
    if start == "handful" or re.search(r"d[\d%f\[][^ ]*( \w+)? ?$", read):
        target = "To count the dice that reach a target, the formula is like at_least(5d10, 8)."
        return f"{problem} Write dice like {'; '.join(DICE_EXAMPLES)}. {target}"
    return f"{problem} Use numbers, names, + - * / // % **, comparisons, and, or, not, and 'a if test else b'."
