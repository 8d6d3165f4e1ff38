import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError, odds
from designlab.odds.formulas.bags import draw_from, read_bag
from designlab.odds.formulas.evaluation import odds_of
from designlab.odds.formulas.scores import Scorer
from designlab.own_game.questions import SUCCEEDS, bag_draw


def hand_score(bag, blanks, drawn, text):
    return odds_of(Scorer(text, draw_from(", ".join(f"{name}: {n}" for name, n in bag.items()), drawn, blanks)))


PLACES = {"red": 1, "blue": 2, "green": 3, "blank": 0}
SCORES = {
    "2 * red - Green": lambda hand: 2 * hand.count("red") - hand.count("green"),
    "red >= 1 and blue >= 1": lambda hand: int({"red", "blue"} <= set(hand)),
    "different(hand) + red": lambda hand: len(set(hand) - {"blank"}) + hand.count("red"),
    "highest(hand)": lambda hand: max(PLACES[piece] for piece in hand),
}


@pytest.mark.parametrize("text", SCORES)
@given(counts=st.tuples(*[st.integers(0, 3)] * 3, st.integers(1, 2)), data=st.data())
def test_a_draw_matches_listing_the_hands(text, counts, data):
    pieces = list(Counter(dict(zip(PLACES, counts, strict=True))).elements())
    drawn = data.draw(st.integers(1, len(pieces)))
    expected = Distribution.from_weights(Counter(map(SCORES[text], combinations(pieces, drawn))))
    assert hand_score(dict(zip(PLACES, counts[:3], strict=False)), counts[3], drawn, text) == expected


def test_pieces_named_by_numbers_have_those_values():
    expected = Distribution.from_weights(Counter(map(sum, combinations([10, 10, -1, 3], 2))))
    assert hand_score(read_bag("10: 2, -1: 1, 3: 1"), 0, 2, "sum(hand)") == expected


def test_kinds_that_the_formula_ignores_cost_nothing():
    bag = {f"card{n}": 2 for n in range(50)}
    assert hand_score(bag, 0, 20, "card7 == 0").chance(1) == Fraction(comb(98, 20), comb(100, 20))


@pytest.mark.parametrize(
    "text",
    [
        "red: 5, dark blue: 3",
        "5 Red; 3x dark blue,",
        "red 5\ndark  blue ×3",
        "red=5,dark_blue=3",
        "red 5 dark blue 3",
        "5 red 3 dark-blue",
        "5 Red\n3 Dark, blue\nTotal: 8",
    ],
)
def test_a_bag_is_read_however_it_is_listed(text):
    assert read_bag(text) == {"red": 5, "dark_blue": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red", "'red' cannot be read"),
        ("red: 2.5", "cannot be read"),
        ("5 red 3", "either number"),
        ("red: 5, blue: 5, total: 12", "add up to 10"),
        ("red: 1, Red: 2", "listed twice"),
        ("hand: 2", "another name"),
        ("red: 9999", "0 to 5,000"),
        ("", "cannot be read"),
    ],
)
def test_a_bad_bag_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_bag(text)


def test_a_bad_draw_is_refused():
    with pytest.raises(InputError, match="holds 3, so 4 cannot"):
        hand_score({"red": 2}, 1, 4, "red")
    with pytest.raises(InputError, match="Did you mean 'red'"):
        hand_score({"red": 2}, 1, 1, "redd")


def test_words_and_numbers_share_a_bag():
    hands = combinations([1, 1, 5, "trap", "trap", "trap"], 3)
    scores = (0 if hand.count("trap") >= 2 else sum(x for x in hand if x != "trap") for hand in hands)
    result = hand_score({"+1": 2, 5: 1, "trap": 3}, 0, 3, "0 if trap >= 2 else sum(hand)")
    assert result == Distribution.from_weights(Counter(scores))


def test_ten_cards_from_thirteen_ranks():
    ranks = dict.fromkeys(range(1, 14), 4)
    assert hand_score(ranks, 0, 10, "largest_set(hand)").chance(1) == Fraction(comb(13, 10) * 4**10, comb(52, 10))


CARDS = [("Guard", "red", 1), ("Guard", "red", 1), ("Guard", "blue", 3), ("Old King", "blue", 2), ("Spy", "red", 4)]
CARDS += [("Spy", "green", 2), ("Fool", "green", None)]


def costs(hand):
    return sorted(cost for _, _, cost in hand if cost)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("sum(cost) + 10 * red", lambda h: sum(costs(h)) + 10 * sum(card[1] == "red" for card in h)),
        ("old_king >= 1 or guard >= 2", lambda h: CARDS[3] in h or sum(card[0] == "Guard" for card in h) >= 2),
        ("different(suit) * highest(cost, 2)", lambda h: len({card[1] for card in h}) * sum(costs(h)[-2:])),
        ("different(hand) * 9 + lowest(cost)", lambda h: len({card[0] for card in h}) * 9 + costs(h)[0]),
        (
            "longest_run(cost) = 3 and different(name) = 3",
            lambda h: len({c[0] for c in h}) == 3 and costs(h) in ([1, 2, 3], [2, 3, 4]),
        ),
    ],
)
def test_a_sheet_is_a_bag_whose_columns_the_formula_sees(tmp_path, text, score):
    rows = [f"{name},{copies},{suit},{cost or ''}" for (name, suit, cost), copies in Counter(CARDS).items()]
    (path := tmp_path / "deck.csv").write_text("\n".join(["Name,Count,Suit,Cost", *rows]))
    expected = Distribution.from_weights(Counter(map(score, combinations(CARDS, 3))))
    assert odds_of(Scorer(text, draw_from(str(path), 3))) == expected


@pytest.mark.parametrize("setting", ["bag", "bag_sheet"])
def test_a_sheet_reaches_the_panel_with_what_was_assumed(tmp_path, setting):
    (path := tmp_path / "goods.csv").write_text("type,quantity\nWood,8\nOre,\nSheep,3\n")
    answer = bag_draw(**{setting: str(path)}, drawn=1, bag_score="count_of(type, wood) = 1")
    assert answer.metrics[SUCCEEDS] == Fraction(8, 12) and "blank count" in answer.notice


def test_a_straight_flush_from_the_shipped_sheet():
    answer = bag_draw(bag="playing-cards.csv", drawn=5, bag_score="largest_set(suit) = 5 and longest_run(rank) = 5")
    assert answer.metrics[SUCCEEDS] == Fraction(36, comb(52, 5))


def from_sheet(folder, rows, formula, drawn=1):
    (sheet := folder / "deck.csv").write_text(rows.replace(" / ", "\n"), encoding="utf-8")
    return bag_draw(bag=str(sheet), drawn=drawn, bag_score=formula).metrics["Average"]


@pytest.mark.parametrize("names", [("Move →", "Move ←"), ("+1 Attack", "-1 Attack"), ("Hit+", "Hit-"), ("C", "C#")])
def test_names_that_differ_only_in_signs_are_different(tmp_path, names):
    rows, typed = "name,count / {},2 / {},2".format(*names), "{}: 2, {}: 2".format(*names)
    assert from_sheet(tmp_path, rows, "largest_set(hand) == 2", drawn=2) == Fraction(1, 3)
    assert from_sheet(tmp_path, rows, f'"{names[1]}"') == Fraction(1, 2)
    assert odds.of("largest_set(hand) == 2", bag=typed, drawn=2).mean() == Fraction(1, 3)
    assert odds.of("different(dice)", dice="2d[{}, {}]".format(*names)).mean() == Fraction(3, 2)


TYPES = "name,type / Bear,Creature / Golem,Artifact Creature / Ring,Artifact"
RARITIES = "name,rarity / Bear,Rare / Golem,Super Rare / Ring,Common"


@pytest.mark.parametrize(
    ("rows", "formula", "mean"),
    [
        (TYPES, "creature == 1", Fraction(2, 3)),
        (TYPES, "count_of(type, artifact)", Fraction(2, 3)),
        (TYPES, "artifact_creature", Fraction(1, 3)),
        ("name,type / Bear,Creature — Bear / Elf,Legendary Creature / Ring,Land", "creature", Fraction(2, 3)),
        (RARITIES, '"rare"', Fraction(1, 3)),
        (RARITIES, 'count_of(rarity, "rare", "super rare")', Fraction(2, 3)),
        ("name,gives / Mill,2 Wood / Hut,Wood + Ore / Pit,Ore", "wood", 1),
        ("name,count / Guard,1 / Royal Guard,3", "guard", Fraction(1, 4)),
        ("name,count / Boom!,1 / First Class,3", 'boom + 2 * "first class"', Fraction(7, 4)),
        ("name,cost / A,1 / B,1.0 / C,2", "count_of(cost, 1)", Fraction(2, 3)),
        ("name,cost,weight / A,#REF!,1 / B,2,3", "sum(weight)", 2),
    ],
)
def test_a_word_counts_the_cards_that_bear_it(tmp_path, rows, formula, mean):
    assert from_sheet(tmp_path, rows, formula) == mean


@pytest.mark.parametrize(
    ("rows", "formula", "cause"),
    [
        (RARITIES, "rare", r'write "rare"\..*count_of\(rarity, "rare", "super rare"\)'),
        ("name,count / 1 Red,2 / 2 Red,2", "red", "unclear how red counts"),
        ("name,count / Fire,1 / Dragon,1 / Fire Dragon,1", "dragon", "unclear how dragon counts"),
        ("name,cost / A,1 / B,#REF!", "sum(cost)", "cell B3"),
        ("name,cost / A,#REF!", "sum(cost)", "cell B2"),
        ("name,type / A,Land / B,#REF!", "land", "cell B3"),
    ],
)
def test_a_sheet_that_leaves_the_count_in_doubt_is_refused(tmp_path, rows, formula, cause):
    with pytest.raises(InputError, match=cause):
        from_sheet(tmp_path, rows, formula)


def test_a_deck_can_be_typed_as_lines():
    lines = "4 Guard\n2x Priest's Aide\n3 +1 Attack\n1 Level 2 Boss\n"
    assert read_bag(lines) == {"guard": 4, "priest_s_aide": 2, "+_1_attack": 3, "level_2_boss": 1}


def test_large_bags_and_sheets_take_little_memory(tmp_path):
    rows = " / ".join(["name,cost", *(f"C{n},{n % 5}" for n in range(5_000))])
    odds.of("d6")  # loads what is loaded on first use
    tracemalloc.start()
    assert odds.of("red", bag="red: 5000, blue: 5000").mean() == Fraction(1, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000
    assert from_sheet(tmp_path, rows, "sum(cost)", drawn=5) == 10
    with pytest.raises(InputError, match="hands of 1,000"):
        odds.of("a >= b", bag="a: 3000, b: 3000, c: 3000", drawn=1_000)
    with pytest.raises(InputError, match="5,000 faces or cards apart"):
        from_sheet(tmp_path, rows, "different(hand)")


def test_other_numbers_in_the_sample_bag_change_nothing_else():
    more_gold = {"bag": "gold: 4, silver: 6, curse: 2"}
    assert bag_draw(**more_gold) == bag_draw(**more_gold, blanks=9)
