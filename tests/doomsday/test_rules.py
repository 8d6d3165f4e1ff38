import pickle

import pytest

from designlab import InputError
from designlab.doomsday import Card, Rules, read_deck, simulate
from designlab.files.places import SHIPPED

DATA = SHIPPED / "data" / "doomsday"
HEADINGS = "name,count,speed,effect,amount,cost,needs,guessed\n"


def sheet(tmp_path, rows, headings=HEADINGS):
    path = tmp_path / "mine.csv"
    path.write_text(headings + rows, encoding="utf-8")
    return path


def test_the_written_rows_are_the_surviving_cards():
    written = [(card.count, card.effect, card.amount, card.needs) for card in Rules().deck if card.origin == "written"]
    assert written == [
        (2, "gain_tp", 3, ""),
        (2, "negate", 0, ""),
        (3, "slow", 20, ""),
        (1, "none", 0, ""),
        (1, "none", 0, "Shift to 3"),
    ]
    assert all("speed" in card.guesses for card in Rules().deck if card.origin == "written")


def test_assumptions_name_the_assumed_rows_and_the_guessed_columns():
    rows, columns = Rules().assumptions(["deck"])
    assert rows.startswith("Assumed cards, 31 of 40: Cruise, ")
    assert "the name, speed and cost of Refuel, Jammer and Sabotage" in columns
    assert Rules().assumptions(["players", "opening_hand"]) == ("Opening hand: 4",)


def test_a_designer_can_finish_the_deck_in_a_spreadsheet(tmp_path):
    rules = Rules(deck=sheet(tmp_path, "First,14,10,,,,,\nSecond,6,25,,,1,First,\nRam,4,5,slow,15,,,\n"))
    assert rules.deck[1] == Card(name="Second", count=6, speed=25, cost=1, needs="First")
    assert rules.assumptions(["deck"]) == ()
    assert simulate(rules, games=10).tally.mean("plays of Second") > 0


def test_a_known_card_needs_only_a_count_and_stays_assumed(tmp_path):
    rules = Rules().with_changes(deck=str(sheet(tmp_path, "Cruise,20\n", "name,count\n")))
    assert (rules.deck[0].speed, rules.assumptions(["deck"])) == (10, ("Assumed cards, 20 of 20: Cruise",))


def test_none_clears_a_cell_of_a_known_card(tmp_path):
    (card,) = read_deck(sheet(tmp_path, "Shift to 4,20,50,,,,none,None\n"))
    assert (card.needs, card.guesses) == ("", ())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Ram,2,fast,,,,,", "row 3.*Speed must be a whole number"),
        ("Ram,2,5,explode,,,,", "row 3.*explode"),
        ("Ram,2,5,slow,,,,", "row 3.*'Ram' has the effect “a rival loses speed”, which needs an amount"),
        ("Ram,2,5,,,,,sped", "row 3.*Did you mean 'speed'"),
        ("Ram,2,5,,,,Frist,", "'Ram' needs a card that the deck lacks.*Did you mean 'First'"),
        ("Ram,2,5,,,,Ram,", "'Ram' can never be played: Ram needs Ram"),
        ("Ram,2,5,,,,Tow,\nTow,1,5,,,,Ram,", "Ram needs Tow needs Ram"),
    ],
)
def test_a_bad_card_list_is_refused_with_its_cause(tmp_path, row, message):
    with pytest.raises(InputError, match=rf"mine\.csv.*{message}"):
        Rules(deck=sheet(tmp_path, f"First,20,10,,,,,\n{row}\n"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 8, "opening_hand": 5}, "40 cards is too small"),
        ({"hand_size": 1}, "cannot put 2 cards on the dashboard"),
        ({"deck": []}, "number of cards in the deck"),
        ({"deck": [Card(name="A", count=9)] * 2}, "'A' is in 2 rows"),
        ({"deck": [Card(name="A", count=0), Card(name="B", count=20, needs="A")]}, "'B' needs a card"),
        ({"deck": [{"name": "A", "count": 20, "cost": -1}]}, "row 1"),
        ({"deck": 40}, "Deck"),
    ],
)
def test_impossible_rules_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Rules(**changes)


def test_the_presets_load():
    presets = {path.stem: Rules.load(path) for path in DATA.glob("*.toml")}
    assert presets["default"] == Rules()
    assert len(set(presets.values())) == len(presets) > 1


def test_rules_survive_saving_and_pickling(tmp_path):
    rules = Rules(minutes=3, deck=Rules().deck[3:])
    rules.save(tmp_path / "rules.toml")
    assert Rules.load(tmp_path / "rules.toml") == rules == pickle.loads(pickle.dumps(rules))
