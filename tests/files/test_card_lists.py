from datetime import date

import pytest

from designlab import InputError, die_race, doomsday, production
from designlab.die_race import Card, read_deck
from designlab.files import grids, workbooks
from designlab.files.card_lists import describe_sheet, read_cards, read_rows, sheet_as_read
from designlab.files.piece_lists import read_pieces
from designlab.files.rules_file import assumed_in
from designlab.files.sheets import Ambiguous
from designlab.production.conversion import Recipe
from tests.files.books import old_workbook, open_document, workbook

FUEL, BOMB = Card(name="Fuel", count=3, fuel=1), Card(name="Bomb", count=2, effect="bomb")
DECK = (FUEL, BOMB, Card(name="Nitrous Oxide", effect="nitrous", amount=1))
CLEAN = "name,count,text\nFuel,3,Café\nBomb,2,\nNitrous Oxide,1,\n"
ROWS = [["Name", "Count"], ["Fuel", 3], ["Bomb", 2.0], ["Nitrous Oxide", 1]]
STRICT = [
    (b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"),
    (
        b"schemas.openxmlformats.org/officeDocument/2006/relationships",
        b"purl.oclc.org/ooxml/officeDocument/relationships",
    ),
]


def told(path, rules_type=die_race.Rules):
    return " ".join(describe_sheet(path, rules_type))


SAME = {
    **{f"count as {h}": CLEAN.replace("count", h) for h in ("Qty", "QUANTITY", "copies", "@count", "Duplication")},
    **{f"name as {h}": CLEAN.replace("name", h) for h in ("Title", " card ", "Card Name")},
    **{e: CLEAN.encode(e) for e in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    **{f"separated by {s!r}": CLEAN.replace(",", s) for s in (";", "\t", "|", ", ")},
    **{f"lines end in {e!r}": CLEAN.replace("\n", e) for e in ("\r\n", "\r", "\n\n", "\n,,\n")},
    **{f"total {t}": CLEAN + t for t in ("Total,6", "TOTAL:,", ",6", "Total cards,6.0,", "Total: 6")},
    "repeated rows": "title,type,text\nFuel,Thing,a\nBomb,Action,\nfuel,,b\nFUEL\nBomb\nNitrous Oxide",
    "numbered rows": "#,card\n1,Fuel\n2,Fuel\n3,Fuel\n4,Bomb\n5,Bomb\n6,Nitrous Oxide",
    "rows that add up": "name,qty\nFuel,2\nBomb,2\nFuel,\nNitrous Oxide,1",
    "spelling": "count,name\n3,FUEL\n2,Bombs\n1,NitrousOxide",
    "numbers": "name;count\nFuel;3.0\nBomb;2,0\nnitrous_oxide;\nDynamite;0\nNot designed yet;0\n;0",
    "titles": "sep=,\nMy deck; v2\nTitle,Die Race\nCard\n\n" + CLEAN,
    "several lines in a cell": CLEAN.replace("Café", '"One, ""two""\nBomb,9"'),
    "tabs without quoting": 'name\ttext\tcount\nFuel\t"Go!" she said\t3\nBomb\t\t2\nNitrous Oxide\t\t1',
    "subtotals": "name,count\nFuel,3\nSubtotal,3\nname,count\nBomb,2\nNitrous Oxide,1\nSubtotal,3\nTotal,6",
    "a sum that skips blanks": "name,count\nFuel,3\nBomb,2\nNitrous Oxide,\nTotal,5",
    "an id beside the name": "card,name,count\nA1,Fuel,3\nA2,Bomb,2\nA3,Nitrous Oxide,1",
    "prose effects": "name,count,effect\nFuel,3,Roll one die\nBomb,2,Boom\nNitrous Oxide,1,Add one to a multiplier",
    "effects spelt freely": "name,count,Effects\nFuel,3,No Effect\nBomb,2,BOMB.\nNitrous Oxide,1,",
    "xlsx": workbook(Cards=[["My deck"], [], *ROWS, ["Total", "=SUM(B4:B6)"]]),
    "xlsx, formula unused": workbook(Cards=[["Share", *ROWS[0]], *(["=1/6", *row] for row in ROWS[1:])]),
    "xlsx, stored formula": workbook(Cards=[ROWS[0], ["Fuel", "=1+2"], *ROWS[2:]], edits=[(b"<v></v>", b"<v>3</v>")]),
    "xlsx, wrong size": workbook(Cards=ROWS, edits=[(b'ref="A1:B4"', b'ref="A1:A1"')]),
    "strict xlsx": workbook(Cards=ROWS, edits=STRICT),
    "ods": open_document(ROWS),
    "xls": old_workbook([["My deck"], [], *ROWS]),
    "xlsx, stored carriage return": workbook(Cards=ROWS, edits=[(b"Nitrous Oxide", b"Nitrous_x000D_\nOxide")]),
    "xlsx, headings merged over two rows": workbook(
        lambda book: [book["Cards"].merge_cells(cells) for cells in ("A1:A2", "B1:C1")],
        Cards=[["Name", "In the deck"], [None, "Count", "Art"], *ROWS[1:]],
    ),
    "xlsx, tall headings": workbook(lambda b: b["Cards"].merge_cells("A1:A2"), Cards=[ROWS[0], [], *ROWS[1:]]),
    "a typed list": "My deck\n3 Fuel\n\n# the rest\nHazards:\n2x Bomb\n- 1 × Nitrous Oxide\n",
    "a typed list, counts last": "Fuel x3\nBomb: 2\nNitrous Oxide ×1\nTotal: 6",
    "xlsx, a vast sheet beside it": workbook(Cards=ROWS, Log=[[n] for n in range(grids.MAX_ROWS + 1)]),
    "xlsx, a stray cell in another sheet": workbook(lambda b: b["Log"].cell(2**20, 26, "x"), Cards=ROWS, Log=[["x"]]),
    "xlsx, a card merged over its lines of text": workbook(
        lambda book: [book["Cards"].merge_cells(cells) for cells in ("A2:A3", "B2:B3")],
        Cards=[[*ROWS[0], "Text"], [*ROWS[1], "Burn it"], [None, None, "or lose it"], *ROWS[2:]],
    ),
    "xlsx, a stray cell far below": workbook(lambda book: book["Cards"].cell(2**20, 26, "x"), Cards=ROWS),
    "no headings": "Fuel,3\nBomb,2\nNitrous Oxide,1",
    "a typed list, with no count for one": "3 Fuel, 2 Bomb\nNitrous Oxide",
    "a stray NUL": CLEAN.replace("Fuel", "Fu\0el"),
    "times": "name,count\nFuel,x3\nBomb,2x\nNitrous Oxide,× 1",
    "sections": "Name,Count\nFUEL,\nFuel,3\nBombs,\nBomb,2\nFUEL,\nNitrous Oxide,",
    "an average": CLEAN + "Average,2",
    "collector numbers": "number,card\n11,Fuel\n12,Fuel\n13,Fuel\n14,Bomb\n15,Bomb\n21,Nitrous Oxide",
    "a column of one's own called when": "name,count,when\nFuel,3,Sprinting\nBomb,2,At once\nNitrous Oxide,1,",
    "xlsx, other sheets": workbook(Notes=[["To do"]], Parts=[["Name", "Qty"], ["Dice", 6]], Cards=ROWS),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_untidy_sheets_give_the_clean_deck(sheet, content):
    assert read_deck(sheet(content)) == DECK


REFUSED = {
    "name,count,qty\nFuel,1,1": "The columns 'count' and 'qty' could each be the count",
    "name,name\nFuel,Bomb": "could each be the name",
    "name,count\n\nFuel,2.5": "row 3: Count must be a whole number from 0 to 5,000, not 2.5",
    "name,count\nFuel,-1": "row 2: Count must be a whole number",
    "name,count\nFuel,#REF!": "not '#REF!'",
    "name;count\nFuel;1.000": "row 2: '1.000' could be thousands or a decimal",
    "name,count\nFuel,2,5": "row 2: It has more cells than there are headings",
    "name,count\nFuel,5000\nFuel,1": "row 3: Count must be a whole number from 0 to 5,000, not 5001",
    "name,count\nDynamit,1": "row 2: There is no card called 'Dynamit'. Did you mean 'Dynamite'",
    "name,count,fuel,type\nDynamit,1,0,Supply": "Did you mean 'Dynamite'",
    "name,effect\nDynamite,teleport": "row 2: There is no effect called 'teleport'",
    "name,effect\nWormhole,Swap places with anyone": "no effect called 'Swap places",
    "name,fuel\nCan,1\nCan,2": "row 3: Can has fuel 2 here, but 1 in row 2",
    "name,count\nFuel,3\n,2": "row 3: The card has no name",
    "name,count\nFuel,3\n,3\nBomb,2": "row 3: The card has no name",
    CLEAN + "Total: 7 cards": "row 5: The total says 7",
    CLEAN + "Total,7": "row 5: The total says 7, but the rows above it add up to 6",
    'name,text\nFuel,"open\nBomb,\nBomb,': "row 2: A cell starts with a quotation mark",
    "name,cuont\nFuel,9\nBomb,4": "'cuont' may be the number of copies",
    "name,amount\nFuel,9\nBomb,4": "'amount' may be the number of copies",
    "name,Qty (v2)\nFuel,9\nFuel,4": "may be the number of copies",
    "name,# of cards\nFuel,9\nBomb,4": "may be the number of copies",
    "Name,Number\nFuel,30\nBomb,2\nBomb,1\nBomb,1": "'Number' may be the number of copies",
    "Name,Anzahl\nFuel,x30\nBomb,x4": "'Anzahl' may be the number of copies",
    '[{"name": "Fuel", "count": 3}]': "It is JSON",
    "nmae,count\nFuel,9": "For 'nmae', did you mean 'name'",
    CLEAN.encode("utf-16-be"): "Save it again as UTF-8",
    workbook(lambda book: book["Cards"].merge_cells("B2:B3"), Cards=ROWS): "row 3: The count of 3 is merged",
    "name,count": "no cards",
    "": "empty",
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0": "not a text file",
    b"\xd0\xcf\x11\xe0\xa1\xb1": "damaged",
    b"\xff\xfen\0a": "damaged",
    workbook(Cards=ROWS)[:-99]: "damaged",
    workbook(New=ROWS, Old=ROWS): "#sheet=New or #sheet=Old",
    workbook(Cards=[ROWS[0], ["Fuel", date(2020, 3, 4)]]): "row 2: Count must be a whole number",
    workbook(Cards=[ROWS[0], ["Fuel", True]]): "row 2: Count must be a whole number",
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.items(), ids=[str(n) for n in range(len(REFUSED))])
def test_what_is_ambiguous_is_refused_with_file_and_cause(sheet, content, cause):
    with pytest.raises(InputError, match=f"^deck.csv.*{cause}"):
        read_deck(sheet(content))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"There is no file .*gone"):
        read_deck(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_deck(tmp_path)


def test_sizes_past_the_limits_are_refused(sheet):
    padding = (b"<sheetData>", b"<sheetData>" + b" " * workbooks.MAX_UNPACKED_BYTES)
    too_large = {
        b" " * (grids.MAX_BYTES + 1): "is 10.1 MB, and the limit is 10 MB",
        workbook(Cards=ROWS, edits=[padding]): "unpacks to 20.1 MB",
        "name\n" + "Fuel\n" * grids.MAX_ROWS: "more than 20,000 rows",
        "name" + ",x" * grids.MAX_COLUMNS: "500 columns",
    }
    for content, cause in too_large.items():
        with pytest.raises(InputError, match=cause):
            read_deck(sheet(content))


def test_new_and_changed_cards_are_read_and_reported(sheet):
    path = sheet("name,count,fuel,effect\nJerry Can,2,3,\nDud,1,,none\nnitro methane,1,3,\nNitroGlycerine,2,,")
    assert read_deck(path) == (
        Card(name="Jerry Can", count=2, fuel=3),
        Card(name="Dud"),
        Card(name="Nitromethane", fuel=3),
        Card(name="Dynamite", count=2, effect="dynamite"),
    )
    assert describe_sheet(path, die_race.Rules)[2:] == [
        "'NitroGlycerine' was taken for Dynamite.",
        "Jerry Can is a new card: fuel 3.",
        "Dud is a new card: no effect.",
        "Nitromethane differs from the usual card: fuel 3.",
        "That gives 6 cards: 2 × Jerry Can, 1 × Dud, 1 × Nitromethane and 2 × Dynamite.",
    ]


def test_everything_passed_over_is_reported(sheet):
    path = sheet("Décks\nCard;Qty;efect\nFuel;2\n;;later\nFuel;\nBomb;0\nTotal;3".encode("cp1252"))
    assert describe_sheet(path, die_race.Rules) == [
        "deck.csv has its headings in row 2.",
        "Columns used: 'Card' as the name and 'Qty' as the count.",
        "Columns ignored: 'efect'. For 'efect', did you mean 'effect'?",
        "Skipped, with nothing in the columns used: row 4.",
        "A blank count is 1: row 5.",
        "Skipped as totals: row 7.",
        "Left out, with a count of 0: row 6.",
        "Added together as Fuel: rows 3 and 5.",
        "That gives 3 cards: 3 × Fuel.",
    ]


def test_hidden_sheets_do_not_count(sheet):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    path = sheet(workbook(hide, New=ROWS, Old=ROWS[:2]), "deck.xlsx")
    assert read_deck(path) == DECK
    assert "Sheets not read: 'Old' (hidden)." in told(path)
    with pytest.raises(InputError, match=r"is hidden.*#sheet=Old"):
        read_deck(sheet(workbook(hide, New=[], Old=ROWS)))


@pytest.mark.parametrize(
    ("content", "fuel"),
    [
        ("Name,Number\nFuel,30\nBomb,2\nBomb,1\nBomb,1", {"Count: Number": 30, "Count: none": 1}),
        ("name,count,qty\nFuel,3,5", {"Count: count": 3, "Count: qty": 5}),
        ("Karte,Qty\nFuel,7", {"Name: Karte": 7}),
        (workbook(New=ROWS, Old=[ROWS[0], ["Fuel", 9]]), {"Sheet: New": 3, "Sheet: Old": 9}),
    ],
    ids=["unknown heading", "two headings", "no name", "two sheets"],
)
def test_an_ambiguity_offers_sources_that_settle_it(sheet, content, fuel):
    with pytest.raises(Ambiguous) as doubt:
        read_deck(sheet(content))
    assert {label: read_deck(source)[0].count for label, source in doubt.value.candidates.items()} == fuel


def test_any_columns_can_be_chosen(sheet):
    path = sheet("Karte,Name,# im Spiel\nFuel,Benzin,3\nBomb,Bombe,2\nNitrous Oxide,Lachgas,1", "deck #2.csv")
    assert read_deck(f"{path}#name=karte#count=# im Spiel") == DECK
    for choice, cause in {
        "#count=Qty": "no column called 'Qty'",
        "#sheet=A": "no sheet",
        "#cuont=A": "'count'",
    }.items():
        with pytest.raises(InputError, match=cause):
            read_deck(f"{path}{choice}")


def test_a_blank_count_is_reported(sheet):
    path = sheet(workbook(Cards=[ROWS[0], ["Fuel", None]]), "deck.xlsx")
    assert assumed_in(path, die_race.Rules) == ("In deck.xlsx: A blank count is 1: row 2.",)


@pytest.mark.parametrize(("cell", "cause"), [("#REF!", "#REF!"), ("=1+2", "no stored value")])
@pytest.mark.parametrize("column", ["Count", "Fuel"])
def test_a_cell_with_no_value_does_not_pass_for_a_blank(sheet, column, cell, cause):
    with pytest.raises(InputError, match=f"(row |cell B)2: .*{cause}"):
        read_deck(sheet(workbook(Cards=[["Name", column], ["Nitromethane", cell]])))


def test_an_error_in_an_open_document_is_refused(sheet):
    error = 'office:value-type="string" office:string-value=""'
    with pytest.raises(InputError, match=r"cell B2: .*#DIV/0!"):
        read_deck(sheet(open_document([ROWS[0], ["Fuel", "#DIV/0!"]], error)))


def test_a_formula_that_stores_empty_text_is_blank(sheet):
    edits = [(b'<c r="B2">', b'<c r="B2" t="str">')]
    assert read_deck(sheet(workbook(Cards=[["Name", "Fuel"], ["Nitromethane", '=""']], edits=edits)))[0].fuel == 2


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("½ Tank", "cp1252"),
        ("Ñandú ÄÖÜ", "cp1252"),
        ("Меч", "utf-16"),
        ("Coração", "cp1252"),
        ("Яд", "utf-8"),
        ("−20", "utf-8"),
    ],
)
def test_names_survive_in_a_deck_of_one_card(sheet, name, encoding):
    assert read_deck(sheet(f"name,fuel\n{name},2\n".encode(encoding))) == (Card(name=name, fuel=2),)


def test_cards_may_be_worded_like_house_rules(sheet):
    path = sheet("Name,When,Who,Do,Amount,Only if\nTow,played,me,move,-lead,lead < 0\nOil,Drawn,,move,−5,\nBomb")
    assert read_deck(path) == (
        Card(name="Tow", when="played", who="me", effect="move", amount="-lead", only_if="lead < 0"),
        Card(name="Oil", when="drawn", effect="move", amount=-5),
        Card(name="Bomb", effect="bomb"),
    )


def test_any_games_sheet_gives_its_pieces(sheet):
    pieces, table = read_pieces(sheet("name,count,type,rank\nGuard,5,soldier,1\nKing,,noble,6\nTotal,6"))
    assert [piece[:3] for piece in pieces] == [
        ("Guard", 5, {"type": "soldier", "rank": "1"}),
        ("King", 1, {"type": "noble", "rank": "6"}),
    ]
    assert table.notes == ["A blank count is 1: row 3.", "Skipped as totals: row 4."]
    assert read_pieces(sheet("type,quantity\nWood,8"))[0][0][:2] == ("Wood", 8)


def test_a_sign_is_part_of_a_name(sheet):
    known = [Card(name="−2 fuel", effect="dynamite"), Card(name="+2 fuel", fuel=2), Card(name="2 fuel", fuel=3)]
    assert read_cards(sheet("name\n-2 Fuel\n+2fuel\n2 FUEL"), Card, known) == tuple(known)


def test_a_dvorak_list_gives_a_doomsday_deck(sheet):
    path = sheet("Title\tType\tText\nshift to 3\tAction\tFaster.\nShift To 4\tAction\t\nJammer\tAction\t\nJammer\t\t")
    assert "4 cards: 1 × Shift to 3, 1 × Shift to 4 and 2 × Jammer" in told(path, doomsday.Rules)


def test_other_tables_are_read_by_their_fields(sheet):
    path = sheet("Costs\nColor;TAN;Brown ;black;white;note\nBLUE;1.0;;2;;x\nTotal;1;0;2;0")
    assert read_rows(path, Recipe).rows == (Recipe(colour="blue", tan=1, black=2),)
    assert told(path, production.Rules).endswith("Skipped as totals: row 4. A blank is 0: row 3. That gives 1 row.")
    with pytest.raises(InputError, match="For 'blak', did you mean 'black'"):
        read_rows(sheet("colour,tan,brown,blak,white\nblue,1,0,2,0"), Recipe)
    with pytest.raises(InputError, match=r"row 2: There is no colour called 'bleu'\. Did you mean 'blue'"):
        read_rows(sheet("colour,tan,brown,black,white\nbleu,1,0,2,0"), Recipe)


def test_a_chart_that_is_refused_can_still_be_shown_as_read(sheet):
    table = sheet_as_read(sheet("colour,tan,brown,black,white\nbleu,1,0,2,0"), production.Rules)
    assert [line.cells["colour"] for line in table.lines] == ["bleu"]
