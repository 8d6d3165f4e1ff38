"""Input gets its one fair reading, or is refused with a way to write each."""

import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, combinations, count, product
from pathlib import Path

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.errors import TwoReadings
from designlab.odds.formulas.helpers import FORMULA_HELPERS, HELPERS
from designlab.odds.formulas.parsing import DICE_EXAMPLES

THIRD, BAG = Fraction(1, 3), {"bag": "red: 2, blue: 2, green: 2", "drawn": 3}


@pytest.mark.parametrize("formula", ["hit", "hits", "count_of(dice, hit)", '"hit"'])
@pytest.mark.parametrize(
    ("face", "hits"),
    [
        *[(face, 2) for face in ("hit hit", "2 hit", "2 Hits", "2x hit", "hit x2", "hit×2", "hit*2", "hit+hit")],
        *[(face, 1) for face in ("hit+shield", "Hit & Shield", "shield and hit", "hit + 2 shields")],
        ("3 hit 1 shield", 3),
        ("hitch", 0),
    ],
)
def test_a_face_can_show_several_symbols(formula, face, hits):
    assert odds.of(formula, dice=f"d[blank, hit, {face}]").mean() == (1 + hits) * THIRD


@pytest.mark.parametrize(
    ("formula", "given", "mean"),
    [
        ("shield", {"dice": "d[blank, hit, hit+shield]"}, THIRD),
        ("hit + shield", {"dice": "d[shield, hit, hit shield]"}, 4 * THIRD),
        ("hit_hit", {"dice": "d[blank, hit, hit hit]"}, THIRD),
        ("count_of(2d[blank, hit, hit+hit], hit)", {}, 2),
        ('"💥"', {"dice": "d[0, 💥, 💥💥]"}, 1),
        ("hit", {"bag": "hit: 1, hit hit: 1, hit+shield: 1"}, 4 * THIRD),
        ("red", {"bag": "red: 5, blue: 5, total: 10"}, Fraction(1, 2)),
        ("red", {"bag": "- 5 red\n- 5 blue\nSum: 10"}, Fraction(1, 2)),
        ("red", {"bag": "red: 1,000, blue: 2,000"}, THIRD),
        ("sum(hand)", {"bag": "1: 2,100: 1"}, 34),
        ("red", {"bag": "red: 1, dark red: 2"}, THIRD),
        ("red or blue >= 1", BAG, 1),
        ("sum(dice)", {"dice": "d66"}, Fraction(77, 2)),
        ("sum(dice)", {"dice": "3d6 × 10 + 1"}, 106),
        ("largest_set(dice)", {"dice": "2d[1, 1.0]"}, 2),
    ],
)
def test_what_has_one_reading_gets_it(formula, given, mean):
    assert odds.of(formula, **given).mean() == mean


def test_every_roll_of_an_exploding_die_is_counted():
    assert float(odds.of("count_of(6d6!, 6)").mean()) == pytest.approx(1.2)
    assert float(odds.of("count_of(dice, 5, 6)", dice="6d6!").mean()) == pytest.approx(2.4)
    assert float(odds.of("size(5d6!)").mean()) == pytest.approx(6)
    assert odds.of("at_least(6d6!, 7)").mean() == 1


SYMBOLS = {"dice": "d[blank, S, SA, A, SS]"}
CARDS = "name,count,type,cost,colour\nBear,2,Creature,2,G\nOgre,1,Creature,4,RG\nBolt,1,Spell,1,R\nHill,2,Land,,\n"
ASKED = [
    ("red or blue >= 2", BAG, [0.4, 0.8, 0.9]),
    ("(red or blue) >= 2", BAG, [0.4, 0.8, 0.9]),
    ("red > blue and green", BAG | {"drawn": 2}, [1 / 15, 4 / 15]),
    ("red == blue or green", BAG, [0.4, 0.8]),
    ("red or blue or green >= 2", BAG, [0.6, 1, 1]),
    ("count_of(hand, red and blue)", BAG, [0, 2]),
    ("d6! >=5", {}, [5.25, 1 / 3]),
    ("not red or blue", BAG, [0, 0.8]),
    ("red or blue and green", BAG, [0.8, 1]),
    ("red and blue or green", BAG, [0.8, 1]),
    ("count_of(hand, red + blue)", BAG, [2]),
    ("count_of(hand, not red)", BAG, [2]),
    ("at_least(hand, blue)", BAG, [1]),
    ("5d10>7", {}, [0.99979, 1.5]),
    ("3d6 = 6", {}, [10 / 216, 0.5]),
    ("2d6!>=5 >= 6", {}, [31 / 36 - 5 / 36, 0.5]),
    ("2d6r2", {}, [25 / 3, 7.5]),
    ("d6!>4", {}, [7, 5.25]),
    ("d6!<2", {}, [5.25, 4.2]),
    ("4d6r<3", {}, [17, 50 / 3]),
    ("5d10cs>7", {}, [2, 1.5]),
    ("d6!=3", {}, [5 / 6, 4.2]),
    ("d88", {}, [44.5, 49.5]),
    ("d44", {}, [22.5, 27.5]),
    ("d[1, 2, 3 3]", {}, [2.25, 3]),
    ("at_least(6d6!, 5)", {}, [2.4, 2]),
    ("2 if d20 == 20 else 1 if d20 > 10 else 0", {}, [0.55]),
    ("d6 given d6 > 2", {}, [4.5]),
    ("hit", {"dice": "d[0, hit, critical hit]"}, [1 / 3, 2 / 3]),
    ("hit", {"dice": "d[0, hit, hit+]"}, [1 / 3, 2 / 3]),
    ("hit", {"dice": "d[0, miss, double hit]"}, [1 / 3]),
    ("hit", {"dice": "d[0, hit, hithit]"}, [1 / 3, 1]),
    ("hit", {"dice": "d[0, hit, hitshield]"}, [1 / 3, 2 / 3]),
    ("s", SYMBOLS, [0.2, 0.8]),
    ('"a"', SYMBOLS, [0.2, 0.4]),
    ("r", {"bag": "R: 1, RG: 1, G: 1"}, [1 / 3, 2 / 3]),
    ("r", {"bag": "cards.csv"}, [1 / 6, 2 / 6]),
    ("attack", {"bag": "+1 Attack: 1, -1 Attack: 3"}, [1]),
]


@pytest.fixture(autouse=True)
def cards(tmp_path, monkeypatch):
    (tmp_path / "cards.csv").write_text(CARDS)
    monkeypatch.chdir(tmp_path)


def offered(formula, **given):
    with pytest.raises(TwoReadings) as refusal:
        odds.of(formula, **given)
    assert all(spelling in str(refusal.value) for spelling in refusal.value.spellings)
    return refusal.value.spellings


@pytest.mark.parametrize(("formula", "given", "means"), ASKED)
def test_what_has_two_readings_is_refused_and_each_way_shown_works(formula, given, means):
    assert [float(odds.of(way, **given).mean()) for way in offered(formula, **given)] == pytest.approx(means, abs=1e-5)


def test_a_spelling_for_part_of_the_input_works_in_its_place():
    assert [
        odds.of("sum(dice)", dice=f"d[1, {face}]").mean() for face in offered("sum(dice)", dice="d[1, 3 surge]")
    ] == [2, 0.5]
    assert [odds.of("red", bag=f"red: 1, {way}").total for way in offered("red", bag="5 blue 3")] == [6, 4]
    assert [odds.of(f"highest(hand) == {way}", **BAG).mean() for way in offered("highest(hand) == blue", **BAG)] == [
        Fraction(1, 10)
    ]
    assert offered("10d10!>9 >= 8") == ["10d10!>=9", "10d10!>=10"]
    Path("two.csv").write_text("name,front,back\nA,red,blue\nB,blue,blue")
    assert [odds.of(way, bag="two.csv").mean() for way in offered("blue", bag="two.csv")] == [0.5, 1]


@pytest.mark.parametrize("dice", DICE_EXAMPLES)
def test_the_dice_that_a_message_shows_are_read(dice):
    with pytest.raises(InputError, match=re.escape(dice)):
        odds.of("d20 with advantage")
    assert odds.of("size(dice)", dice=dice.removesuffix(" + 3")).mean() >= 1


@pytest.mark.parametrize("helper", [*HELPERS, *FORMULA_HELPERS])
def test_the_call_that_a_message_shows_is_read(helper):
    with pytest.raises(InputError, match="is written like") as refusal:
        odds.of(f"{helper}()", dice="3d6")
    assert odds.of(str(refusal.value).partition("like ")[2].rstrip("."), dice="3d6").mean() > 0


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("4d6 drop lowest", "4d6kh3"),
        ("4d6 keep the highest 3", "4d6dl1"),
        ("5d6 drop 2 highest", "5d6kl3"),
        ("4d6d1", "4d6k3"),
        ("3d6dh1dl1", "a = 3d6; sum(a) - highest(a) - lowest(a)"),
        ("4d6ro1", "4d6r1"),
        ("d6rr1", "d[2..6]"),
        ("d6r1r2", "d6ro<=2"),
        ("5d10cs>=8", "at_least(5d10, 8)"),
        ("d6!!", "d6!6"),
        ("d6! >= 5", "d6 >= 5"),
        ("d6!o", "a = d6; a + (d6 if a == 6 else 0)"),
        ("d6!o>=5", "a = d6; a + (d6 if a >= 5 else 0)"),
        ("d[0: 3, 1: 2, 5]", "d[0, 0, 0, 1, 1, 5]"),
        ("count_of(3d6, 5 or 6)", "at_least(3d6, 5)"),
        ("count_where(3d6, face % 2 == 0)", "count_of(3d6, 2, 4, 6)"),
        ("sum(d[1, 2+surge, 3])", "d3"),
        ("count_of(d[1, surge & 2, 3], 2)", "d3 == 2"),
    ],
)
def test_one_roll_has_several_spellings(typed, plain):
    assert odds.of(typed) == odds.of(plain)


@pytest.mark.parametrize(
    ("formula", "given", "mean"),
    [
        ("success", {"dice": "d[blank, success, 2 successes]"}, 1),
        ("enemies", {"dice": "d[blank, enemy, two enemies]"}, 1),
        ('"⚔"', {"dice": "d[-, ⚔, ⚔⚔, ⚔🛡]"}, 1),
        ('"+"', {"dice": "d[-, +, ++]"}, 1),
        ("surge", {"dice": "d[1, 2+surge, 3]"}, THIRD),
        ("count_of(hand, red or blue) >= 2", BAG | {"drawn": 2}, Fraction(2, 5)),
        ("largest_set(hand) == 2", {"bag": "2: 2, +2: 1", "drawn": 2}, THIRD),
        ('sum(hand) + 30 * "+2" + 300 * count_of(hand, 2)', {"bag": "2: 2, +2: 1"}, 212),
        ("hit", {"dice": "4d[miss: 3, hit: 2]"}, Fraction(8, 5)),
        ("ace >= 2 given ace >= 1", {"bag": "ace: 4, other: 48", "drawn": 2}, Fraction(1, 33)),
        ("(1d6)d6", {}, Fraction(49, 4)),
        ("3d(1d6)", {}, Fraction(27, 4)),
        ("count_where(hand, cost <= 2)", {"bag": "cards.csv"}, Fraction(1, 2)),
        ('count_where(hand, type in (land, spell) or colour == "rg")', {"bag": Path("cards.csv")}, 2 * THIRD),
        ("count_where(hand, type != land and not bear)", {"bag": "cards.csv"}, THIRD),
    ],
)
def test_the_odds_that_designers_ask_for(formula, given, mean):
    assert odds.of(formula, **given).mean() == mean


def test_the_reference_values_of_rolls_that_can_go_on():
    wounds = "hits = at_least(10d6, 4); wounds = at_least((hits)d6, 4); at_most((wounds)d6, 4) >= 2"
    means = [float(odds.of(formula).mean()) for formula in ("d6!>=5", "rolls_until(d6, 100)", wounds)]
    assert means == pytest.approx([21 / 4, 29.047619, 0.515483], abs=1e-6)
    assert float(odds.of("rolls_until(hit, 3)", dice="d[miss: 2, hit]").mean()) == pytest.approx(9)


def test_a_test_of_one_card_matches_listing_the_hands():
    cheap_creatures = Counter(map(sum, combinations([1, 1, 0, 0, 0, 0], 3)))
    result = odds.of("count_where(hand, creature and cost <= 2)", bag="cards.csv", drawn=3)
    assert result == Distribution.from_weights(cheap_creatures)


SIDES = st.lists(st.integers(1, 4), min_size=2, max_size=4)


@given(sides=SIDES, total=st.integers(1, 6))
def test_rolls_until_matches_listing_the_rolls(sides, total):
    rolls = (next(n for n, far in enumerate(accumulate(r), 1) if far >= total) for r in product(sides, repeat=total))
    assert odds.of(f"rolls_until(d{sides}, {total})") == Distribution.from_weights(Counter(rolls))


@given(sides=SIDES, least=st.integers(1, 3))
def test_a_roll_that_sets_the_next_matches_listing_the_rolls(sides, least):
    rolls = [(n, r[: n - 1]) for n in sides for r in product(range(1, 4), repeat=3)]
    expected = Counter(10 * n + sum(sorted(r)[-2:]) for n, r in rolls if n >= least or sum(r) % 2 == 0)
    formula = f"n = d{sides}; r = (n - 1)d3; 10 * n + highest(r, 2) given n >= {least} or sum(r) % 2 == 0"
    assert odds.of(formula) == Distribution.from_weights(expected)


@pytest.mark.parametrize(("sides", "least"), [(6, 5), (6, 4), (10, 8), (4, 4)])
def test_an_explosion_on_a_range_matches_icepool(sides, least):
    depth = next(n for n in count() if Fraction(sides - least + 1, sides) ** (n + 1) <= Fraction(1, 10**8))
    theirs = icepool.d(sides).explode(range(least, sides + 1), depth=depth)
    assert odds.of(f"2d{sides}!>={least}") == Distribution.from_weights(2 @ theirs)


@given(
    faces=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=4),
    many=st.sampled_from(["{n} {s}", "{n}x {s}", "{s} x{n}", "{s}×{n}", "{n} {s}es"]),
    joint=st.sampled_from(["+", " + ", " & ", " and ", "/"]),
)
def test_symbols_in_any_stated_spelling_are_counted(faces, many, joint):
    parts = ([many.format(n=n, s=s) for n, s in zip(face, ("success", "boss"), strict=True) if n] for face in faces)
    dice = f"d[success, {', '.join(joint.join(each) or 'blank' for each in parts)}]"
    assert odds.of("success", dice=dice).mean() == Fraction(1 + sum(n for n, _ in faces), 1 + len(faces))


PIECES = [
    "d6",
    "2d4",
    "red",
    "(",
    ")",
    "+",
    "!",
    ">=",
    "2",
    " and ",
    " if ",
    ",",
    "sum",
    "count_where",
    "hand",
    "kh1",
    "x",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, " given ", "=", ";", "d[", "]", "'", "-", "0", " "]), max_size=7))
def test_any_text_gives_odds_or_a_message(pieces):
    with suppress(InputError):
        assert odds.of("".join(pieces), **BAG)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("rolls_until(d6, 5000)", "past the limit"),
        ("rolls_until(dF, 5)", "never below 0"),
        ("(d100 + 1)d6", "0 to 100"),
        ("d100!>=5", "past the limit"),
        ("a = d6; a + rolls_until(a, 9)", "cannot use them"),
        ("sum(d[1, two, 3])", "in digits"),
        ("a = d6; a given a > 6", "never happen"),
        ("count_where(2d6, face > d6)", "only at one card"),
    ],
)
def test_what_cannot_be_counted_is_refused(formula, cause):
    with pytest.raises(InputError, match=cause):
        odds.of(formula)


@pytest.mark.parametrize("dice", ["5d10cs>=8cs<=1", "5d10cs>=7.5", "2d6r1.5", "4d6 keep highest 2.5"])
def test_no_part_of_a_modifier_is_dropped(dice):
    with pytest.raises(InputError, match=r"cs twice|must be whole"):
        odds.of(dice)
