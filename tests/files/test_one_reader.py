"""A list reads the same whether it is typed into a box or saved in any layout, or else the reader asks."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from designlab import InputError, die_race
from designlab.errors import TwoReadings
from designlab.files.piece_lists import pieces_as_read, read_pieces, typed_pieces
from designlab.files.sheets import Ambiguous, with_role
from tests.files.books import old_workbook, open_document, workbook

LINES = ["{n} {c}", "{n}x {c}", "{c} x{n}", "{c}: {n}", "{c} ({n})", "{c} - {n}", "{c},{n}", "{n};{c}", "{c}\t{n}"]
LINES += ["- {n} × {c}", "{c} [{n}]", "{n} - {c}", "{c} = {n}", "{c} {n}", '"{c}","{n}"', "| {c} | {n} |"]
SHEETS = [
    lambda rows: "Name;Qty\n" + "\n".join(f"{c};{n}" for c, n in rows),
    lambda rows: "| **Card** | Count |\n|:--|--:|\n" + "\n".join(f"| {c} | {n} |" for c, n in rows),
    lambda rows: workbook(Cards=rows),
    lambda rows: workbook(Cards=[[f"{n} {c}"] for c, n in rows]),
    lambda rows: old_workbook([["Title", "Copies"], *rows]),
    lambda rows: open_document(rows),
]
NAMES = st.sampled_from(["Guard", "Old King", "Fox", "Move →", "Priest's Aide", "Xeno", "Café"])


def counts(pieces):
    return {piece.name: piece.copies for piece in pieces[0]}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    deck=st.dictionaries(NAMES, st.integers(1, 4), min_size=2),
    layout=st.sampled_from(LINES + SHEETS),
    has_total=st.booleans(),
)
def test_a_deck_in_any_layout_reads_back_the_same(sheet, deck, layout, has_total):
    rows = [*deck.items(), *[("Total", sum(deck.values()))] * has_total]
    content = layout(rows) if callable(layout) else "\n".join(layout.format(c=c, n=n) for c, n in rows)
    assert counts(read_pieces(sheet(content))) == deck
    assert isinstance(content, bytes) or counts(typed_pieces(content)) == deck


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("red: 5, blue: 5, deck size: 10", [10, 20]),
        ("All tiles: 10 / red: 5 / blue: 5", [10, 20]),
        ("4 Guard / 2 Priest / 6 cards", [6, 12]),
        ("4 Guard / 2 Priest / 7 cards", [6, 13]),
        ("6 Card Duel / 4 Guard / 2 Priest", [6, 12]),
        ("4 Creatures / 4 Guard / 1 Spells / 1 Bolt", [5, 10]),
        ("4 Heroes / 3 Guard / 1 King / 2 Traps / 2 Pit", [6, 12]),
        ("Court (4) / 4 Guard / Magic (1) / 1 Bolt", [5, 10]),
        ("5 cards / 4 COURT / 4 Guard / 1 MAGIC / 1 Bolt", [5, 15]),
        ("red: 5, blue: 5, together: 10", [10, 20]),
        ("6 Duel / 4 Guard / 2 Priest", [6, 12]),
        ("3 Unit / 2 Knight / 1 Orc / 4 Trap / 2 Pit / 2 Net", [7, 14]),
        ("3 Guard / 2 Priest / 30 minutes", [5, 35]),
        ("Players: 4 / 3 Guard / 2 Priest", [5, 9]),
        ("4 Guard / 1 Priest / Sideboard: / 5 Baron", [5, 10]),
        ("4 Guard / 1 Priest / Maybeboard / 3 Baron", [5, 8]),
        ("4 Guard / // cut for now / 3 Baron / Court: / 1 Priest", [5, 8]),
        ("4 Guard / 1 Priest / Parked: / 3 Baron", [5, 8]),
        ("4 Guard / 1 Priest / Sideboard (3) / 3 Baron", [5, 8]),
        ("4 Guard / 36 Priest /  / 4 Baron / 11 Fox", [40, 55]),
        ("Deck / 4 Guard / 56 Priest /  / 1 Baron / ", [60, 61]),
        ("My deck /  / Guard,20 / Priest,40 / Total,60 /  / Baron,3 /  / # by Ann", [60, 63]),
        ("Dynamite / 4 Fuel", [5, 4]),
        ("Die Race 2000 / 4 Fuel / 2 Bomb", [7, 6]),
        ("4 Fuel / Dynamite / 2 Bomb", [7, 6]),
    ],
)
def test_a_doubtful_row_is_asked_about_in_a_file_and_in_a_box(sheet, text, cards):
    with pytest.raises(Ambiguous) as doubt:
        read_pieces(sheet(text := text.replace(" / ", "\n")))
    assert [sum(counts(read_pieces(each)).values()) for each in doubt.value.candidates.values()] == cards
    with pytest.raises(TwoReadings):
        typed_pieces(text)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("red: 5, blue: 3, green: 2", 10),
        ("ace: 4, king: 4, other: 8", 16),
        ("2 Red, 3 Blue and 4 Green", 9),
        ("gems: 5, trap: 5", 10),
        ("5 red, 3 blue, 4 green = 12", 12),
        ("2 Modifier: -1\n4 Ann, the Bold", 6),
        ("red: 1,000, blue: 2,000", 3000),
        ("action cards: 5, event cards: 5", 10),
        ('red: 5, blue: 5, "deck size": 10', 20),
        ("5 Guard\n2 Priest\n2 Baron\n2 Handmaid\n2 Prince\n1 King\n1 Countess\n1 Princess", 16),
        ("Court:\n4 Guard\nMagic:\n1 Bolt", 5),
        ("1 Shift to 3\n2 Nitro\n1 Level 2", 4),
    ],
)
def test_counts_that_add_up_by_chance_are_read(text, cards):
    assert sum(counts(typed_pieces(text)).values()) == cards


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("4 Guard / 35 Priest /  / 3 Baron", 42),
        ("4 Guard / 36 Priest /  / 4 Baron / 12 Fox", 56),
        ("4 Guard /  / 36 Priest /  / 3 Baron", 43),
        ("4 Guard / 36 Priest /  /  / 3 Baron", 43),
        ("Court: / 4 Guard / 36 Priest /  / Magic: / 3 Bolt", 43),
        ("My deck /  / 4 Guard / 37 Priest /  / Total: 41", 41),
        ("name,count / Guard,4 / Priest,36 /  / Baron,3", 43),
    ],
)
def test_an_empty_line_that_marks_no_sideboard_is_passed_over(sheet, text, cards):
    text = text.replace(" / ", "\n")
    assert sum(counts(read_pieces(sheet(text))).values()) == sum(counts(typed_pieces(text)).values()) == cards


def test_die_race_has_no_sideboard_so_its_supplies_may_follow_an_empty_line(sheet):
    assert die_race.Rules(deck=sheet("40 Fuel\r\n4 Bomb\r\n\r\n2 Dynamite\r\n1 Nitrous Oxide\r\n")).cards == 47


@pytest.mark.parametrize(
    "text",
    [
        *(f"red: {count}, blue: 5" for count in ("2.5", "-2", "2-3", "2–3")),
        "5 red, five blue",
        "red, blue, green: 5",
        "5 red, 5 blue = 11",
        *(separator.join(["Guard", "4", "3\nPriest", "2", "1"]) for separator in ",;\t"),
    ],
)
def test_a_count_that_cannot_be_read_does_not_become_part_of_a_name(sheet, text):
    with pytest.raises(InputError):
        typed_pieces(text)
    with pytest.raises(InputError):
        read_pieces(sheet(text))


def test_a_known_card_with_no_count_is_one_card_and_a_title_is_noted(sheet):
    assert die_race.Rules(deck=sheet("Dynamite\n40 Fuel\n4 Bomb")).cards == 45
    assert die_race.Rules(deck=sheet("Quick race\n40 Fuel\n4 Bomb")).cards == 44
    with pytest.raises(Ambiguous, match="Dynamit"):
        die_race.Rules(deck=sheet("Dynamit\n40 Fuel\n4 Bomb"))


def test_a_formula_that_was_never_worked_out_is_refused_by_its_cell(sheet):
    rows, stored = [["Name", "Half", "Count"], ["Guard", 2, "=B2*2"], ["King", 1, 1]], (b"<v></v>", b"<v>0</v>")
    with pytest.raises(InputError, match=r"cell C2: .*no stored value"):
        read_pieces(sheet(workbook(Cards=rows, edits=[stored])))
    worked_out = workbook(Cards=rows, edits=[stored, (b'fullCalcOnLoad="1"', b"")])
    assert counts(read_pieces(sheet(worked_out))) == {"King": 1}


def test_a_menu_corrects_the_role_of_a_row_or_a_column(sheet):
    source = str(sheet("name,count,print run\nGuard,4,40\nKing,1,10\nTotal,5,50"))
    assert (pieces_as_read(source).result, list(pieces_as_read(source).skipped)) == ("5 cards", [4])
    steps = [("=print run", "count"), ("row4", "read"), ("row2", "skip"), ("count=print run", "")]
    results = [pieces_as_read(source := with_role(source, *step)).result for step in steps]
    assert results == ["50 cards", "100 cards", "60 cards", "2 cards"]


@pytest.mark.parametrize(
    "text",
    [
        "5 each of red and blue, 3 green",
        "3 green\n5 each red & blue",
        "3 green, 5 of each: red, blue",
        "red and blue: 5 each\ngreen: 3",
        "2024 Prototype\n5 red\n5 blue\n3 green",
    ],
)
def test_a_shared_count_and_a_year_stay_out_of_the_names(text):
    assert counts(typed_pieces(text)) == {"red": 5, "blue": 5, "green": 3}


@pytest.mark.parametrize("title", ["Love Letter, 2012", "Love Letter (2012)", "Love Letter - 1999", "Court: 2025"])
def test_a_year_in_a_title_is_no_count(sheet, title):
    path = sheet(f"{title}\n4 Guard\n2 Priest")
    with pytest.raises(Ambiguous):
        read_pieces(path)
    assert counts(read_pieces(f"{path}#row1=skip")) == {"Guard": 4, "Priest": 2}


def test_a_count_for_each_of_pieces_that_are_not_named_is_refused():
    with pytest.raises(InputError, match="does not name the pieces"):
        typed_pieces("5 of each colour")
