"""Numbers and lists as a designer would say them."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

Number = int | float | Fraction


def percent(chance: Number) -> str:
    """Never 0% or 100% for something that is neither impossible nor certain.

    >>> percent(Fraction(41, 108)), percent(1e-9), percent(1)
    ('38.0%', '<0.01%', '100%')
    """
    if chance < 0:
        return "−" + percent(-chance)
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    if chance < 0.0001:
        return "<0.01%"
    if 0.9999 < chance < 1:
        return ">99.99%"
    return f"{float(chance):.2%}" if chance < 0.01 or 0.99 < chance < 1 else f"{float(chance):.1%}"


def rough_percent(chance: Number) -> str:
    """A chance for a headline, in whole per cent unless that would hide it.

    >>> rough_percent(0.513), rough_percent(0.043), rough_percent(0.997)
    ('51%', '4.3%', '99.70%')
    """
    return f"{float(chance):.0%}" if 0.095 <= chance < 0.99 else percent(chance)


def points(difference: Number) -> str:
    """A difference between two chances, in percentage points, with its sign."""
    return f"{signed(round(float(difference) * 100, 1 if abs(float(difference)) >= 0.001 else 3))} points"


def one_in(chance: Number) -> str:
    """
    >>> one_in(Fraction(1, 6)), one_in(0.38), one_in(0)
    ('1 in 6', '1 in 2.6', 'never')
    """
    if chance <= 0 or chance >= 1:
        return "never" if chance <= 0 else "always"
    odds = 1 / Fraction(chance)
    if odds >= 10**9:
        return f"1 in {Decimal(round(odds)):.1e}"
    if odds < 1.05:
        return "nearly always"
    return f"1 in {round(odds):,}" if odds >= 10 else f"1 in {number(round(odds, 1))}"


def number(value: Number) -> str:
    """Two decimals below 10, one above, and none that are trailing zeros.

    >>> number(Fraction(271, 9)), number(3.5), number(-1200), number(0.00042)
    ('30.1', '3.5', '−1,200', '0.00042')
    """
    if value < 0:
        return "−" + number(-value)
    if type(value) is int:
        return f"{value:,}"
    if 0 < value < 0.01:
        return f"{float(value):.2g}"
    return f"{float(value):,.{2 if value < 10 else 1}f}".rstrip("0").rstrip(".")


def signed(value: Number) -> str:
    return ("+" if value > 0 else "") + number(value)


def plural(count: Number, one: str, many: str = "") -> str:
    """
    >>> plural(1, "die", "dice"), plural(2, "bomb")
    ('1 die', '2 bombs')
    """
    return f"{number(count)} {one if count == 1 else many or one + 's'}"


def ordinal(n: int) -> str:
    words = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
    if 1 <= n <= len(words):
        return words[n - 1]
    return f"{n}{'th' if n % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def listing(things: Iterable[object], joiner: str = "and") -> str:
    """
    >>> listing([1, 2, 3])
    '1, 2 and 3'
    """
    *most, last = [str(thing) for thing in things] or ["none"]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def name_of(bot: object) -> str:
    """What to call a bot, which may be a plain function, or the bots of several seats."""
    if isinstance(bot, list | tuple):
        return listing(map(name_of, bot))
    return getattr(bot, "__name__", None) or str(bot)
