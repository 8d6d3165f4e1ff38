import pickle
from collections import Counter
from fractions import Fraction
from operator import add, mul, sub

import icepool
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError

weights = st.dictionaries(st.integers(-20, 20), st.integers(0, 9), min_size=1).filter(lambda w: any(w.values()))


def listed(mapping):
    return sorted(outcome for outcome, weight in mapping.items() for _ in range(weight))


@given(weights, st.integers(-21, 21))
def test_chances_match_counting(mapping, x):
    d, cases = Distribution.from_weights(mapping), listed(mapping)

    def share(test):
        return Fraction(sum(map(test, cases)), len(cases))

    assert d.chance(x) == share(lambda case: case == x)
    assert d.at_least(x) == share(lambda case: case >= x)
    assert d.at_most(x) == share(lambda case: case <= x)
    assert d.more_than(x) == share(lambda case: case > x)
    assert d.mean() == share(lambda case: case)
    assert d.variance() == share(lambda case: (case - d.mean()) ** 2)


@given(weights, st.fractions(0, 1))
def test_a_quantile_is_the_least_outcome_that_covers_it(mapping, q):
    d = Distribution.from_weights(mapping)
    assert d.quantile(q) == min(x for x in d.outcomes if d.at_most(x) >= q)


@given(weights, weights)
def test_sums_and_contests_match_every_pairing(first, second):
    a, b = Distribution.from_weights(first), Distribution.from_weights(second)
    pairs = [(x, y) for x in listed(first) for y in listed(second)]
    assert a.beats(b) == Fraction(sum(x > y for x, y in pairs), len(pairs))
    assert a.plus(b).at_most(0) == Fraction(sum(x + y <= 0 for x, y in pairs), len(pairs))


def test_a_typed_quantile_is_not_a_binary_fraction():
    assert Distribution.from_weights(dict.fromkeys(range(1, 11), 1)).quantile(0.1) == 1


def test_weights_are_reduced_so_equal_odds_are_equal():
    d = Distribution.from_weights({2: Fraction(1, 2), 1: Fraction(1, 4), 3: 0})
    assert d == Distribution.from_weights({1: 10, 2: 20})
    assert d.items() == [(1, Fraction(1, 3)), (2, Fraction(2, 3))]
    assert {d, pickle.loads(pickle.dumps(d))} == {d}


def test_it_speaks_to_icepool_pandas_and_scipy():
    d = Distribution.from_weights(2 @ icepool.d6)
    assert d.to_frame(exact=True).set_index("outcome").loc[7, "chance"] == Fraction(1, 6)
    assert d.to_frame().describe().loc["max"].to_dict() == {"outcome": 12, "chance": 1 / 6, "at_least": 1, "at_most": 1}
    assert d.to_scipy().std() == pytest.approx(d.spread())


@pytest.mark.parametrize("mapping", [{}, {1: 0}, {1: -1, 2: 3}, {1: 0.5}, {1.5: 1}, {"a": 1}])
def test_bad_weights_are_refused(mapping):
    with pytest.raises(InputError):
        Distribution.from_weights(mapping)


@pytest.mark.parametrize("operation", [add, sub, mul])
@given(weights, weights, st.integers(-3, 3))
def test_arithmetic_matches_every_pairing(operation, first, second, n):
    def paired(xs, ys):
        return Distribution.from_weights(Counter(operation(x, y) for x in xs for y in ys))

    a, b = Distribution.from_weights(first), Distribution.from_weights(second)
    assert operation(a, b) == paired(listed(first), listed(second))
    assert operation(a, n) == operation(a, np.int64(n)) == paired(listed(first), [n])
    assert operation(n, a) == paired([n], listed(first))


def test_distributions_sum_and_halve_but_stay_whole():
    d6 = Distribution.from_weights(icepool.d6)
    assert sum([d6] * 3) == Distribution.from_weights(3 @ icepool.d6)
    assert (d6 + 1) // 2 == Distribution.from_weights(icepool.d(3))
    with pytest.raises(InputError, match="whole number"):
        d6 * 0.5


def test_it_shows_itself():
    coins, many = Distribution.from_weights({0: 1, 1: 2, 2: 1}), sum([Distribution.from_weights(icepool.d20)] * 5)
    assert repr(coins) == "<Distribution 0: 25.00%, 1: 50.00%, 2: 25.00%; mean 1>"
    assert repr(many) == "<Distribution 96 outcomes from 5 to 100; mean 52.5>"
    assert str(coins).splitlines()[3].split() == ["1", "50.00%", "75.00%", "█" * 24]
    assert "<td>98 to 100</td><td>&lt;0.01%</td>" in many._repr_html_() and len(str(many).splitlines()) == 34
