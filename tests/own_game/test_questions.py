from fractions import Fraction
from itertools import combinations

import pytest

from designlab import InputError
from designlab.files.places import SHIPPED
from designlab.own_game import Rules, questions
from designlab.own_game.questions import SUCCEEDS, bag_draw, dice_pool, special_cards
from tests.topics import questions_in

QUESTIONS = questions_in(questions)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_each_preset_replaces_the_one_before(question):
    muddled = Rules.load(SHIPPED / "data" / "own_game" / "dungeon.toml")
    for preset in question.presets.values():
        assert preset.keys() == set(question.uses)
        assert question(muddled, **preset | {name: min(preset[name], 30) for name in {"goal"} & preset.keys()}).rows


def test_each_setting_belongs_to_one_panel():
    assert sorted(name for question in QUESTIONS for name in question.uses) == sorted(Rules.fields())


def test_a_score_succeeds_at_its_target():
    answer = dice_pool(dice=2, dice_target=10)
    assert answer.headline == (
        "Roll two 6-sided dice, and score the total of the dice. That averages 7, and is 10 or more 16.7% of the time."
    )
    assert (answer.method.kind, answer.assumptions) == ("exact", ())


def test_a_yes_or_no_formula_gives_its_chance_whatever_the_target():
    answer = dice_pool(**dice_pool.presets["Five of a kind in three rolls"])
    assert answer.metrics[SUCCEEDS] == Fraction(347897, 7558272)
    assert str(answer.method) == "Solved: maximises the chance of a yes"
    assert answer.metrics["Average"] == answer.metrics[SUCCEEDS]
    assert bag_draw(**bag_draw.presets["A full house in poker"]).metrics[SUCCEEDS] == Fraction(13 * 4 * 12 * 6, 2598960)


def test_a_score_that_happens_to_be_0_or_1_is_still_a_score():
    assert dice_pool(dice=1, dice_score="count_of(dice, 6)", dice_target=2).metrics[SUCCEEDS] == 0


def test_special_cards_match_listing_their_places():
    seconds = [places[1] for places in combinations(range(1, 10), 3)]
    metrics = special_cards(cards=9, special=3, wanted=2, draws=4).metrics
    assert metrics["Average"] == Fraction(sum(seconds), len(seconds))
    assert metrics["Comes in time"] == Fraction(sum(draw <= 4 for draw in seconds), len(seconds))


@pytest.mark.parametrize(
    ("question", "settings", "cause"),
    [
        (special_cards, {"special": 2, "wanted": 3}, "no third one"),
        (special_cards, {"cards": 3}, "cannot hold 4"),
        (dice_pool, {"dice": 0}, "number of dice"),
        (
            dice_pool,
            {"dice": 2, "sides": 100, "dice_score": "highest(dice) * 1000 + lowest(dice)"},
            "5,000",
        ),
        (bag_draw, {"bag": "red: 9"}, "no name called"),
    ],
)
def test_settings_that_do_not_fit_stop_only_their_own_panel(question, settings, cause):
    rules = Rules(**settings)
    with pytest.raises(InputError, match=cause):
        question(rules)
    assert all(other(rules) == other() for other in (dice_pool, special_cards, bag_draw) if other is not question)


def test_or_is_a_test():
    answer = dice_pool(dice=2, dice_score="count_of(dice,1) or count_of(dice,6)")
    assert answer.metrics[SUCCEEDS] == Fraction(5, 9)
    with pytest.raises(InputError, match=r"sum\(dice\) == 7 or sum\(dice\) == 11"):
        dice_pool(dice=2, dice_score="sum(dice) == 7 or 11")


def test_a_new_bag_has_no_blanks_unless_they_are_asked_for():
    new = {"bag": "snake: 3, spider: 3, gem: 15", "drawn": 6, "bag_score": "snake>=2 or spider>=2"}
    for answer in (bag_draw(**new), bag_draw(Rules(**new))):
        assert "6 from 21 pieces (3 snake, 3 spider, 15 gem)" in answer.headline and "34.9%" in answer.headline
    assert "9 others" in bag_draw(**new, blanks=9).headline
    assert bag_draw(Rules(blanks=2), **new) == bag_draw(**new, blanks=2)
    assert Rules().blanks == 9


def stored(folder, lines):
    (path := folder / "old.toml").write_text(f'format = 1\ngame = "own_game"\n[rules]\n{lines}\n')
    return path


@pytest.mark.parametrize("bag", ["gold: 2, blue: 2", "gold: 2, silver: 1, curse: 1"])
def test_a_file_with_a_bag_of_its_own_has_only_the_blanks_that_it_states(tmp_path, bag):
    rules = Rules.load(path := stored(tmp_path, f'bag = "{bag}"'))
    assert bag_draw(rules, drawn=1, bag_score="gold").metrics["Average"] == Fraction(1, 2)
    rules.with_changes(blanks=9).save(path, overwrite=True)
    assert Rules.load(path).blanks == 9


def test_a_file_with_the_sample_bag_keeps_its_blanks_when_the_numbers_change(tmp_path):
    more_gold = Rules.load(path := stored(tmp_path, "")).with_changes(bag="gold: 4, silver: 6, curse: 2")
    more_gold.save(path, overwrite=True)
    assert Rules.load(path) == more_gold and more_gold.blanks == 9


def test_a_stored_file_opens_even_if_its_text_has_two_readings(tmp_path):
    rules = Rules.load(stored(tmp_path, 'other_dice = "2d6r2"\nbag = "red: 5, total: 20"'))
    assert (rules.other_dice, rules.bag) == ("2d6r2", "red: 5, total: 20")
    with pytest.raises(InputError, match="could reroll only a 2"):
        dice_pool(rules)


def test_the_slider_for_sides_always_numbers_a_die_from_one():
    assert dice_pool(dice=1, sides=66).metrics["Average"] == 33.5


@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        (
            {"dice": 0, "other_dice": "4d6dl1 - 2"},
            "Roll four 6-sided dice (dropping the lowest 1) minus 2, and score the total of the dice.",
        ),
        (
            {"dice": 0, "other_dice": "d[blank, hit, 2 hit]", "dice_score": "2 * hit"},
            "Roll one die with the faces blank / hit / 2 hit, and score 2 for each hit (“2 hit” counts 2).",
        ),
        (
            {"dice_score": "hits = at_least(dice, 4); (hits)d8 given hits > 0"},
            "Roll three 6-sided dice, take the number of dice showing 4 or more as “hits”, count only the cases in "
            "which “hits” is over 0, and score the total of as many 8-sided dice as “hits”.",
        ),
        ({"dice_score": "d8 > d6"}, "Check whether one 8-sided die is over one 6-sided die."),
        (
            {"dice_score": "a = 2d6; 10 - (a - 3) * 2 if a in (2, 12) else 0"},
            "Roll two 6-sided dice as “a”, and score 10 minus (the total of “a” minus 3) times 2 if the total of "
            "“a” is one of (2, 12), or else 0.",
        ),
        (
            {"dice_score": "count_of(dice, 1) or not 4 < sum(dice) < 9 and sets(dice)"},
            "Roll three 6-sided dice, and check whether any of the dice shows 1 or (not (4 is under the total of the "
            "dice, which is under 9) and the number of values that show at least 2 times among the dice is not 0).",
        ),
    ],
)
def test_an_answer_opens_by_reading_its_input_back(settings, opening):
    assert dice_pool(**settings).headline.startswith(opening)
