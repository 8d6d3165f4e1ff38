from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError
from designlab.production import Rules, shipments_per_game, shipments_per_quarter
from designlab.production.quarters import quarter_end_chance, seed_bags
from designlab.production.questions.seats import opening_draws


def every_year(rules, shipment, gizmos, counts=(0,), chance=Fraction(1)):
    """(shipments in each quarter, chance), by trying the cube in every place of the bag."""
    gizmos, draw, counts = gizmos + shipment, shipment + rules.extra_draw, (*counts[:-1], counts[-1] + 1)
    for drawn, places in Counter(place < draw for place in range(gizmos + 1)).items():
        branch = chance * places / (gizmos + 1)
        left = max(0, gizmos - draw + (drawn and rules.quarter_cube == "takes_a_draw"))
        if not drawn:
            yield from every_year(rules, shipment, left, counts, branch)
        elif len(counts) < rules.quarters:
            yield from every_year(rules, shipment, left + rules.seed_cubes, (*counts, 0), branch)
        else:
            yield counts, branch


@given(st.integers(0, 12), st.integers(2, 6), st.integers(1, 12), st.sampled_from(["takes_a_draw", "replaced"]))
def test_shipments_match_every_year(seeds, extra, shipment, cube):
    rules = Rules(seed_cubes=seeds, extra_draw=extra, quarter_cube=cube, quarters=3)
    years = list(every_year(rules, shipment, seeds))

    def of(measure):
        weights = Counter()
        for counts, chance in years:
            weights[measure(counts)] += chance
        return Distribution.from_weights(weights)

    assert shipments_per_quarter(rules, shipment) == of(lambda counts: counts[0])
    assert shipments_per_quarter(rules, shipment, quarter=3) == of(lambda counts: counts[2])
    assert shipments_per_game(rules, shipment) == of(sum)


def test_reference_values():
    chances = [Fraction(15, 29), Fraction(35, 116), Fraction(315, 2204), Fraction(21, 551)]
    assert shipments_per_quarter(Rules(), shipment=10).items() == list(enumerate(chances, start=1))


def test_a_short_bag_ends_the_quarter():
    assert quarter_end_chance(Rules(), 4, 10) == 1
    assert quarter_end_chance(Rules(), 5, 10) == Fraction(15, 16)


def test_bad_input_names_its_cause():
    with pytest.raises(InputError, match="fixed rounds"):
        shipments_per_quarter(Rules(quarter_ends="rounds"))
    with pytest.raises(InputError, match="The shipment"):
        shipments_per_quarter(Rules(), shipment=0)
    with pytest.raises(InputError, match="from 1 to 4"):
        shipments_per_quarter(Rules(), quarter=5)


def test_sixteen_seed_cubes_favour_no_colour():
    bags = seed_bags(Rules(seed_cubes=16))
    assert {tuple(sorted(bag.values())) for bag in bags} == {(2, 2, 3, 3, 3, 3)}
    assert len({sum(bag[colour] for bag in bags) for colour in bags[0]}) == 1


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_opening_draw_matches_every_order(players):
    hands = Counter(tuple(map(hand.count, range(4))) for hand in permutations([1, 2, 3] * players, 3))
    assert opening_draws(Rules(players=players)) == {hand: Fraction(n, hands.total()) for hand, n in hands.items()}
