"""Input gets its one fair reading, or is refused with a way to write each."""

from fractions import Fraction

import pytest

from designlab import odds
from designlab.errors import TwoReadings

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


@pytest.mark.parametrize(
    ("formula", "given", "readings"),
    [
        ("red or blue >= 2", BAG, {"red >= 2 or blue >= 2": 0.4, "red + blue >= 2": 0.8, "red >= 1 or blue >= 2": 0.9}),
        ("(red or blue) >= 2", BAG, {"red >= 2 or blue >= 2": 0.4, "red + blue >= 2": 0.8}),
        ("5d10>7", {}, {"sum(5d10) > 7": 0.99979, "at_least(5d10, 8)": 1.5}),
        ("3d6 = 6", {}, {"sum(3d6) == 6": 10 / 216, "count_of(3d6, 6)": 0.5}),
        ("2d6r2", {}, {"a = d6; b = d6; (d6 if a <= 2 else a) + (d6 if b <= 2 else b)": 25 / 3}),
        ("at_least(6d6!, 5)", {}, {"count_of(6d6!, 5, 6)": 2.4, "at_least(6d6, 5)": 2}),
        ("hit", {"dice": "d[0, hit, critical hit]"}, {'"hit"': 1 / 3, 'count_of(dice, "hit", "critical hit")': 2 / 3}),
        ("hit", {"dice": "d[0, hit, hit+]"}, {'"hit"': 1 / 3, '2 * "hit +"': 2 / 3}),
        ("attack", {"bag": "+1 Attack: 1, -1 Attack: 3"}, {'count_of(hand, "+1 attack", "-1 attack")': 1}),
    ],
)
def test_what_has_two_readings_is_refused_and_each_way_shown_works(formula, given, readings):
    with pytest.raises(TwoReadings) as refusal:
        odds.of(formula, **given)
    for reading, mean in readings.items():
        assert reading in str(refusal.value)
        assert float(odds.of(reading, **given).mean()) == pytest.approx(mean)


def test_two_numbers_on_one_face_are_refused():
    with pytest.raises(TwoReadings, match="write 3, 3"):
        odds.of("d[1, 2, 3 3]")
