import pickle
from fractions import Fraction

import icepool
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
    assert d.to_frame().set_index("outcome").loc[7, "chance"] == Fraction(1, 6)
    assert d.to_scipy().std() == pytest.approx(d.spread())


@pytest.mark.parametrize("mapping", [{}, {1: 0}, {1: -1, 2: 3}, {1: 0.5}, {1.5: 1}, {"a": 1}])
def test_bad_weights_are_refused(mapping):
    with pytest.raises(InputError):
        Distribution.from_weights(mapping)
