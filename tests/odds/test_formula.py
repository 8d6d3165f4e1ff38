import pytest

from designlab import InputError
from designlab.odds.formula import Formula


def value_of(text):
    return Formula(text, ["value", "dice"])(value=3, dice=(1, 2))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("value × 2 − 1", 5),
        ("value^2", 9),
        ("value / 10 * 10", 3),
        ("0.1 * 30", 3),
        ("round(5 / 2) + floor(1.5) + ceil(0.1)", 5),
        ("10 if 1 < value <= 3 and not value == 2 else 0", 10),
        (" max(dice) ", 2),
    ],
)
def test_arithmetic_is_exact(text, result):
    assert value_of(text) == result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9**9**9", "too large"),
        ("10**13", "past the limit"),
        ("value / 2", "not a whole number"),
        ("value // 0", "divides by zero"),
        ("valeu", "Did you mean 'value'"),
        ("value +", "unfinished"),
        ("", "unfinished"),
        ("1+" * 200 + "1", "300 characters"),
        ("dice * 999999999999", "whole roll"),
        ("dice", "does not give a number"),
        ("open(1)", "no function called 'open'"),
        ("value.real", "not allowed"),
        ("'a' * 9", "not allowed"),
        ("1 << 99", "not allowed"),
        ("[x for x in dice]", "not allowed"),
    ],
)
def test_a_broken_formula_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        value_of(text)
