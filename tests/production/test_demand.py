from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.production import Rules, demand_moves
from designlab.production.components import COLOURS
from designlab.production.demand import moves_for, shared_ranks
from tests.production.twins import icepool_moves, plain_move

RANKINGS = ("dense", "competition")
LADDER = (5, 3, 2, 1, -1)
bags = st.dictionaries(st.sampled_from(COLOURS), st.integers(0, 4))


def every_draw(bag, draw, cubes):
    """(gizmos drawn of each colour, ways)"""
    sizes = [*bag.values(), cubes]
    for hand in product(*(range(size + 1) for size in sizes)):
        if sum(hand) == min(draw, sum(sizes)):
            yield hand[:-1], prod(map(comb, sizes, hand))


@pytest.mark.parametrize("ranking", RANKINGS)
@example({"blue": 9, "green": 8, "red": 1}, 17, 0, LADDER)
@example(dict(zip(COLOURS, (4, 4, 4, 3, 3, 1), strict=True)), 13, 1, LADDER)
@given(bags, st.integers(0, 14), st.integers(0, 2), st.sampled_from([(3, 2, 1, 1, 0), LADDER, (0, 4, -2, 4, 1)]))
def test_moves_match_every_draw(ranking, bag, draw, cubes, steps):
    weights = {colour: Counter() for colour in bag}
    for hand, ways in every_draw(bag, draw, cubes):
        for colour, count in zip(bag, hand, strict=True):
            weights[colour][plain_move(count, hand, ranking, steps)] += ways
    expected = {colour: Distribution.from_weights(moves) for colour, moves in weights.items()}
    assert demand_moves(Rules(ranking=ranking, demand_steps=steps), bag, draw, cubes) == expected


@given(bags, st.integers(0, 14), st.integers(0, 2))
def test_ties_match_every_draw(bag, draw, cubes):
    weights = Counter()
    for hand, ways in every_draw(bag, draw, cubes):
        first, second, *_ = *sorted(set(hand) - {0}, reverse=True), None, None
        weights[hand.count(first), hand.count(second), len(set(hand) - {0}) > 2] += ways
    assert shared_ranks(Rules(), bag, draw, cubes) == {k: Fraction(n, weights.total()) for k, n in weights.items()}


@pytest.mark.parametrize("ranking", RANKINGS)
@given(st.lists(st.integers(0, 5), min_size=6, max_size=6))
def test_one_draw_is_scored_by_rank(ranking, drawn):
    rules = Rules(ranking=ranking, demand_steps=LADDER)
    assert moves_for(drawn, rules) == [plain_move(count, drawn, ranking, LADDER) for count in drawn]


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize(("steps", "draw"), [((3, 2, 1, 1, 0), 14), (LADDER, 7), (LADDER, 14), (LADDER, 25)])
def test_moves_match_icepool(ranking, steps, draw):
    bag = dict(zip(COLOURS, (8, 7, 6, 4, 2, 1), strict=True))
    assert odds.demand(bag, draw, 1, steps=steps, ranking=ranking) == icepool_moves(bag, draw, 1, ranking, steps)


@pytest.mark.parametrize(
    ("ranking", "chances"),
    [
        ("dense", [0.000199900, 0.026158090, 0.199560553, 0.774081458]),
        ("competition", [0.000199900, 0.031656927, 0.194061715, 0.774081458]),
    ],
)
def test_reference_values(ranking, chances):
    bag = dict(zip(COLOURS, (9, 7, 3, 3, 3, 3), strict=True))
    blue = demand_moves(Rules(ranking=ranking), bag=bag, draw=15, quarter_cubes=1)["blue"]
    assert [float(blue.chance(steps)) for steps in range(4)] == pytest.approx(chances, abs=1e-9)


def test_reference_values_for_another_ladder():
    bag = dict(zip(COLOURS, (9, 7, 3, 3, 3, 3), strict=True))
    third = demand_moves(Rules(demand_steps=LADDER), bag, 15, 1)["purple"]
    chances = {-1: 0.099616858, 1: 0.270253921, 2: 0.404341366, 3: 0.212112352, 5: 0.013675502}
    assert {step: float(chance) for step, chance in third.items()} == pytest.approx(chances, abs=1e-9)


def test_a_replaced_quarter_cube_matches_drawing_again():
    cubes = ["blue"] * 3 + ["red"] * 2 + ["quarter"]
    moves = Counter()
    for places in combinations(range(6), 3):
        for spare in set(range(6)) - set(places):
            hand = [cubes[place] for place in places]
            hand += [cubes[spare]] * ("quarter" in hand)
            moves[plain_move(hand.count("red"), [hand.count("red"), hand.count("blue")], "dense")] += 1
    red = demand_moves(Rules(quarter_cube="replaced"), {"blue": 3, "red": 2}, 3, 1)["red"]
    assert red == Distribution.from_weights(moves)


def test_a_short_bag_is_emptied():
    moves = demand_moves(Rules(), {"blue": 4, "green": 2, "red": 0}, draw=15)
    assert {colour: move.outcomes for colour, move in moves.items()} == {"blue": (3,), "green": (2,), "red": (0,)}


@pytest.mark.parametrize("draw", [1, 90, 179])
def test_with_all_180_gizmos_the_moves_agree_with_the_ties(draw):
    bag = dict.fromkeys(COLOURS, 30)
    blue, ranks = demand_moves(Rules(), bag, draw)["blue"], shared_ranks(Rules(), bag, draw)
    assert sum(ranks.values()) == 1
    assert 6 * blue.chance(3) == sum(first * chance for (first, _, _), chance in ranks.items())
    assert 6 * blue.chance(2) == sum(second * chance for (_, second, _), chance in ranks.items())


def test_the_defaults_are_a_first_shipment():
    bag = dict(zip(COLOURS, (5, 5, 5, 5, 4, 4), strict=True))
    assert demand_moves(Rules()) == demand_moves(Rules(), bag, 15, 1)
    assert demand_moves(Rules(quarter_ends="rounds")) == demand_moves(Rules(), bag, 15, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"bag": {"bleu": 3}}, "Did you mean 'blue'"),
        ({"bag": {"blue": -1}}, "blue gizmos"),
        ({"bag": {"blue": 2.5}}, "whole number"),
        ({"bag": {"blue": 10**9}}, "0 to 100"),
        ({"bag": [9, 7]}, "for each colour"),
        ({"draw": -1}, "The draw"),
        ({"quarter_cubes": 99}, "quarter cubes"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        demand_moves(Rules(), **arguments)
