from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.odds.formulas.evaluation import odds_of, odds_with_rerolls
from designlab.odds.formulas.notation import read_dice
from designlab.odds.formulas.scores import Scorer


def pool_score(kinds, text, rerolls=0, target=None):
    score = Scorer(text, read_dice(" + ".join(f"{count}d{list(faces)}" for count, faces in kinds)))
    return odds_with_rerolls(score, rerolls, target) if rerolls else odds_of(score)


def numbered(sides):
    return range(1, sides + 1)


def run(roll):
    return max(n for n in range(1, len(roll) + 1) for low in roll if all(low + step in roll for step in range(n)))


SCORES = {
    "sum(dice)": sum,
    "SUM( dice ) // 2 + 1": lambda roll: sum(roll) // 2 + 1,
    "-sum(dice)": lambda roll: -sum(roll),
    "highest(dice)": max,
    "max(dice) - min(dice)": lambda roll: max(roll) - min(roll),
    "highest(dice, 2) - lowest(dice)": lambda roll: sum(sorted(roll)[-2:]) - min(roll),
    "lowest(dice, 9) + highest(dice, 0)": sum,
    "count_of(dice, 1, -2)": lambda roll: roll.count(1) + roll.count(-2),
    "count_of(dice, highest(dice))": lambda roll: roll.count(max(roll)),
    "at_least(dice, 3) - at_most(dice, 1)": lambda roll: sum((x >= 3) - (x <= 1) for x in roll),
    "different(dice) * 10 + sets(dice)": lambda roll: len(set(roll)) * 10 + len({x for x in roll if roll.count(x) > 1}),
    "largest_set(dice) >= 2": lambda roll: int(len(set(roll)) < len(roll)),
    "best_set(dice)": lambda roll: max(x * roll.count(x) for x in roll),
    "longest_run(dice)": run,
    "0 if count_of(dice, 1) else sum(dice)": lambda roll: 0 if 1 in roll else sum(roll),
    "7": lambda roll: 7,
}
FACES = st.lists(st.integers(-2, 5), min_size=1, max_size=4).map(tuple)
POOLS = st.lists(st.tuples(st.integers(1, 2), FACES), min_size=1, max_size=2)


def each_die(kinds):
    return [faces for count, faces in kinds for _ in range(count)]


def best_play(kinds, worth, rerolls):
    """The best average of `worth`, a tuple compared in order, trying every subset of every ordered roll."""
    dice = each_die(kinds)

    @cache
    def average(choices, left):
        results = [best(roll, left) for roll in product(*choices)]
        return tuple(Fraction(sum(column), len(results)) for column in zip(*results, strict=True))

    @cache
    def best(roll, left):
        if not left:
            return worth(roll)
        keeps = product(*(((shown,), faces) for shown, faces in zip(roll, dice, strict=True)))
        return max(average(choices, left - 1) for choices in keeps)

    return average(tuple(dice), rerolls)


@pytest.mark.parametrize("text", SCORES)
@settings(max_examples=15)
@given(kinds=POOLS)
def test_every_method_matches_listing_the_rolls(text, kinds):
    expected = Distribution.from_weights(Counter(map(SCORES[text], product(*each_die(kinds)))))
    assert pool_score(kinds, text) == expected


@pytest.mark.parametrize("text", SCORES)
def test_helpers_see_only_the_dice_that_are_kept(text):
    rolls = product(*[numbered(4)] * 3, numbered(3), numbered(3))
    kept = ((*sorted(roll[:3])[1:], max(roll[3:])) for roll in rolls)
    assert odds.of(text, dice="3d4kh2 + 2d3kh1") == Distribution.from_weights(Counter(map(SCORES[text], kept)))


@pytest.mark.parametrize("text", SCORES)
@pytest.mark.parametrize("rerolls", [1, 2])
def test_rerolls_match_trying_every_subset(text, rerolls):
    kinds, score = [(2, (1, 2, 2, 4)), (1, (-2, 3, 5))], SCORES[text]
    assert (pool_score(kinds, text, rerolls).mean(),) == best_play(kinds, lambda roll: (score(roll),), rerolls)
    aimed = pool_score(kinds, text, rerolls, target=4)
    assert (aimed.at_least(4), aimed.mean()) == best_play(kinds, lambda r: (score(r) >= 4, score(r)), rerolls)


def test_aiming_at_a_target_gives_up_some_average():
    plain, aimed = (pool_score([(3, numbered(6))], "sum(dice)", 1, target) for target in (None, 17))
    assert aimed.at_least(17) > plain.at_least(17)
    assert aimed.mean() < plain.mean()


def test_pools_too_large_to_list_match_icepool():
    d20s = [(12, numbered(20))]
    assert pool_score(d20s, "highest(dice, 3)") == Distribution.from_weights(icepool.d20.highest(12, 3))
    assert pool_score(d20s, "longest_run(dice)") == Distribution.from_weights(icepool.d20.pool(12).largest_straight())
    assert pool_score(d20s, "sum(dice)") == Distribution.from_weights(12 @ icepool.d20)


D4, D6 = numbered(4), numbered(6)
WORDS = ["gold", "gold", "gem", "dark skull", 2]


def pairs(mine, theirs):
    return list(zip(sorted(mine, reverse=True), sorted(theirs, reverse=True), strict=False))


@pytest.mark.parametrize(
    ("text", "dice", "score"),
    [
        ("2d6+3", [D6] * 2, lambda r: sum(r) + 3),
        ("4D6KH3", [D6] * 4, lambda r: sum(r) - min(r)),
        ("2d20kl1", [numbered(20)] * 2, min),
        ("2d4kh1 + 2d4kl1", [D4] * 4, lambda r: max(r[:2]) + min(r[2:])),
        ("highest(3d4kl2 + d3)", [D4] * 3 + [numbered(3)], lambda r: max(sorted(r[:3])[1], r[3])),
        ("sets(2d4kh1 + 2d4kl1)", [D4] * 4, lambda r: max(r[:2]) == min(r[2:])),
        ("4d6dl1", [D6] * 4, lambda r: sum(r) - min(r)),
        ("3d4dh2", [D4] * 3, min),
        ("3d6x10", [D6] * 3, lambda r: 10 * sum(r)),
        ("d4 + 2d6 x 10", [D4, D6, D6], lambda r: r[0] + 10 * sum(r[1:])),
        ("(2d6+6)x5", [D6] * 2, lambda r: 5 * sum(r) + 30),
        ("1d6x1d4 + 10xd4", [D6, D4, D4], lambda r: r[0] * r[1] + 10 * r[2]),
        ("a = d6; a x 2", [D6], lambda r: 2 * r[0]),
        ("x = d6; 3 if x else x", [D6], lambda r: 3),
        ("d66", [D6] * 2, lambda r: 10 * r[0] + r[1]),
        ("2d6 >= 7", [D6] * 2, lambda r: sum(r) >= 7),
        ("5 if 2d6 <= 6 else 0", [D6] * 2, lambda r: 5 * (sum(r) <= 6)),
        ("d6r1", [D6] * 2, lambda r: r[r[0] == 1]),
        ("4dF", [(-1, 0, 1)] * 4, sum),
        ("d% % 7", [numbered(100)], lambda r: r[0] % 7),
        ("d8 > d6", [numbered(8), D6], lambda r: r[0] > r[1]),
        ("d6 != 3", [D6], lambda r: r[0] != 3),
        ("9 - d4 + d4 + d6 × 2", [D4, D4, D6], lambda r: 9 - r[0] + r[1] + 2 * r[2]),
        ("d4 + d4^2", [D4, D4], lambda r: r[0] + r[1] ** 2),
        ("highest(3d6) > highest(2d6)", [D6] * 5, lambda r: max(r[:3]) > max(r[3:])),
        ("highest(d4 + 2d6, 2)", [D4, D6, D6], lambda r: sum(r) - min(r)),
        ("max(2d4, d6)", [D4, D4, D6], lambda r: max(r[0] + r[1], r[2])),
        ("at_least(3d4, d4)", [D4] * 4, lambda r: sum(x >= r[3] for x in r[:3])),
        ("pairs_won(3d6, 2d6)", [D6] * 5, lambda r: sum(a > b for a, b in pairs(r[:3], r[3:]))),
        ("pairs_tied(2d4, 3d4)", [D4] * 5, lambda r: sum(a == b for a, b in pairs(r[:2], r[2:]))),
        (
            "a = 2d4\nb = d6; a * b if largest_set(a) = 2 else b",
            [D4, D4, D6],
            lambda r: r[2] * (r[0] != r[1] or 2 * r[0]),
        ),
        (
            'count_of(2d[gold, gold, gem, dark skull, 2], "Dark skull", 2)',
            [WORDS] * 2,
            lambda r: sum(x in WORDS[3:] for x in r),
        ),
        ("largest_set(3d[gold, gold, gem, dark skull, 2])", [WORDS] * 3, lambda r: max(map(r.count, r))),
        ("sum(3d[gold, gold, gem, dark skull, 2])", [WORDS] * 3, lambda r: 2 * r.count(2)),
    ],
)
def test_dice_as_designers_write_them_match_listing_the_rolls(text, dice, score):
    assert odds.of(text) == Distribution.from_weights(Counter(map(score, product(*dice))))


def test_an_exploding_die_loses_under_one_in_a_million():
    assert odds.of("d6!") == Distribution.from_weights(icepool.d6.explode(depth=10))
    assert 100 * odds.of("d6!").chance(66) < Fraction(1, 10**6)
    assert odds.of("d4r1!").chance(6) == Fraction(5, 16) / 4
    assert "cut off after 11" in Scorer("d6!", read_dice("")).notes[0]


def test_a_modifier_adds_to_the_total_once():
    assert odds.of("sum(dice) >= 10", dice="2 d 6, +3").chance(1) == Fraction(21, 36)
    assert odds_with_rerolls(Scorer("sum(dice)", read_dice("2d6 − 1")), 1).mean() == 2 * Fraction(17, 4) - 1


def test_results_can_have_names():
    chances = odds.of("roll = d20; miss if roll < 9 else “big hit” if roll = 20 else miss if roll = 13 else hit")
    assert chances == {"miss": Fraction(9, 20), "big hit": Fraction(1, 20), "hit": Fraction(1, 2)}


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ("2d6 3", "unfinished. Write dice like"),
        ("d0", "sides"),
        ("d6d6", "dropped of 1"),
        ("101d6", "0 to 100"),
        ("d[]", "read"),
        ("2d6kh3", "kept of 2"),
        ("d[0.5, 1]", "whole numbers, not 0.5"),
        ("d1!", "explodes too often"),
        ("d6r7", "no 7"),
        ("2d[a, b]kh1", "numbers on every face"),
        ("d[hit, miss]", "needs numbers"),
        ("2d6 + 1", "unclear what"),
    ],
)
def test_bad_dice_are_refused(dice, cause):
    with pytest.raises(InputError, match=cause):
        odds.of("highest(dice) - lowest(dice)", dice=dice)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sum", r"written like sum\(dice\)"),
        ("highest(3)", r"written like highest\(dice, 2\)"),
        ("count_of(dice)", r"written like count_of\(dice, 6\)"),
        ("highest(dice, -1)", "0 or more"),
        ("dice == 3", "several numbers"),
        ("count(dice, 6)", "Did you mean 'count_of'"),
        ("sum(dice) / 2", "for sum = 3: it gives 3/2"),
        ("2 if d20 == 20 else 1 if d20 > 10 else 0", "roll = d20;"),
        ("highest(d8, d6)", "Join the dice"),
        ("count_of(2d[gold, gem], glod)", "Did you mean 'gold'"),
        ("pairs_won(dice)", r"pairs_won\(dice, 2d6\)"),
        ("dice.count(1)", "cannot be read"),
    ],
)
def test_a_bad_formula_says_how_to_write_it(text, cause):
    with pytest.raises(InputError, match=cause):
        pool_score([(3, numbered(6))], text)


@pytest.mark.parametrize(("text", "rerolls"), [("sum(dice)", 0), ("sum(dice) + best_set(dice)", 0), ("sets(dice)", 1)])
def test_too_large_is_refused_before_any_work(text, rerolls):
    reports, score = [], Scorer(text, read_dice("100d100"))
    with pytest.raises(InputError, match="limit"):
        odds_with_rerolls(score, rerolls, report=reports.append) if rerolls else odds_of(score, reports.append)
    assert not reports


def test_words_that_python_reserves_are_ordinary():
    assert odds.of("pass if Break else fail", bag="break: 1, 7: 3") == {"pass": Fraction(1, 4), "fail": Fraction(3, 4)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("count_of(3d6, 4-6)", "4-6 is a subtraction"),
        ("2d6 = 7 – 9", "7-9 is a subtraction"),
        ("d6 in (1-3, 6)", "1-3 is a subtraction"),
        ("d6 * 50% + 2", "remainder"),
        ("count_of(3d[hit, hit, , , , ], hit)", "empty face"),
        ("count_of(d[a, 1], a, [1])", "cannot be read"),
        ("roll = d6; roll# + 1", "without its #"),
    ],
)
def test_what_would_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        odds.of(text)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("d[- 1, 0, + 1]", "dF"),
        ("d6  # the attacker's die, not a d8\n+ 2", "d6 + 2"),
        ("n = 4; d6 > n-6", "d6 > 0"),
        ("d6 == 9-7", "d6 == 2"),
    ],
)
def test_formulas_as_people_type_them(typed, plain):
    assert odds.of(typed) == odds.of(plain)


def test_dice_in_quotes_and_kinds_named_like_dice_are_not_rolled():
    assert list(odds.of("“1d6 damage” if d4 > 1 else '#2'")) == ["1d6 damage", "#2"]
    assert odds.of("d4 + d8", bag="d4: 1, coin: 1").mean() == 5
