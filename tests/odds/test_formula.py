import pickle

import pytest

from designlab import InputError
from designlab.odds.formulas.arithmetic import Formula


def value_of(text):
    return Formula(text, ["value", "dice"])(value=3, dice=2)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("value × 2 − 1", 5),
        ("value^2", 9),
        ("value / 10 * 10", 3),
        ("0.1 * 30", 3),
        ("round(5 / 2) + floor(1.5) + ceil(0.1)", 5),
        ("10 if 1 < value <= 3 and not value == 2 else 0", 10),
        (" max(dice,\n value) ", 3),
        ("value = 3 and  # both\ndice = 2", 1),
        ("value or dice", 1),
        ("5 * (value and dice) + (not value)", 5),
        ("dice > 2 and 1 // (dice - 2)", 0),
        ("value = 3 and dice => 2 and dice =< 2 and dice <> 1 and value ≠ 1", 1),
        ("(value in (3, 11)) + (dice not in [2, 4])", 1),
        ("1 + " * 150 + "1", 151),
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
        ("1+" * 1000 + "1", "2,000 characters"),
        ("value == 7 or 11", "value == 7 or value == 11"),
        ("value == (7 or 11)", "whole test"),
        ("-1 or value == 2", "whole test"),
        ("(value or dice) >= 2", "whole test"),
        ("max(1 or 6, value)", "whole test"),
        ("open(1)", "no function called 'open'"),
        ("value.real", "cannot be read"),
        ("'a' * 9", "not allowed"),
        ("1 << 99", "cannot be read"),
        ("[x for x in dice]", "cannot be read"),
    ],
)
def test_a_broken_formula_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        value_of(text)


def test_it_knows_the_names_that_it_uses_and_can_go_to_a_worker():
    formula = pickle.loads(pickle.dumps(Formula("max(lead, 0) if turn else 1", ["lead", "fuel", "turn"])))
    assert (formula.uses, formula(lead=4, turn=1)) == ({"lead", "turn"}, 4)
