import pytest

from designlab import InputError
from designlab.files.piece_lists import read_pieces
from designlab.files.sheets import Ambiguous
from tests.files.books import old_workbook, open_document, workbook

COURT = [["name", "count", "suit"], ["King", 1, "red"], ["Duke", 2, ""], ["Serf", 4, "blue"]]
ODS_CELL = '<table:table-cell office:value-type="string"><text:p>'


def counts(source):
    return {piece.name: piece.copies for piece in read_pieces(source)[0]}


def readings(source):
    """What each choice that is offered gives."""
    with pytest.raises(Ambiguous) as doubt:
        read_pieces(source)
    assert "To choose" in str(doubt.value) and "To choose" not in doubt.value.problem
    return {label: sum(counts(each).values()) for label, each in doubt.value.candidates.items()}


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("name,count\nPoor,3\nAverage,5\nGood,2", 10),
        ("name,count\nPoor,3\nAverage,3\nGood,2", 8),
        ("name,count\nAverage,5\nGood,2", 7),
        ("name,count\nPoor,3\nGood,2\nAverage,5\nTotal,10", 10),
        ("name,count,type\nPoor,3,Crop\nGood,5,Crop\nAverage,4,Crop", 12),
        ("quality,name,count\nAverage,Sword,3\nTotal,Eclipse,3", 6),
        ("name,count\nPoor,3\nGood,2\nAverage,2.5", 5),
        ("name,count\nPoor,3\nGood,5\nTotal,8\nAverage,4", 8),
        ("name,count\nPoor,3\nGood,5\nSum,8", 8),
        ("name,count\nPoor,3\nGood,5\nTotal War,2", 10),
    ],
)
def test_a_card_may_be_called_average(sheet, text, cards):
    assert sum(counts(sheet(text)).values()) == cards


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("name,count\nPoor,3\nGood,5\nCards in total,8", {"Totals: skip": 8, "Totals: cards": 16}),
        ("name,count\nPoor,3\nGood,5\nDeck size,8", {"Totals: skip": 8, "Totals: cards": 16}),
        ("name,count\nPoor,3\nGood,5\nAverage,4", {"Totals: skip": 8, "Totals: cards": 12}),
        ("name,count\nAdd,2\nSum,2\nProduct,2", {"Totals: skip": 4, "Totals: cards": 6}),
        ("name,count\nPartial,2\nTotal,1", {"Totals: skip": 2, "Totals: cards": 3}),
        ("name,number\nKing,1\nDuke,2\nKnight,3\nSerf,4", {"Count: number": 10, "Count: none": 4}),
    ],
)
def test_a_sheet_with_two_fair_readings_offers_both(sheet, text, cards):
    assert readings(sheet(text)) == cards


MERGED = {
    "xlsx": workbook(lambda book: book["Cards"].merge_cells("C2:C3"), Cards=COURT),
    "xls": old_workbook(COURT, lambda tab: tab.merge(1, 2, 2, 2)),
    "ods": open_document(
        COURT, edits=[(f"{ODS_CELL}red", ODS_CELL.replace(" ", ' table:number-rows-spanned="2" ') + "red")]
    ),
}


@pytest.mark.parametrize("content", MERGED.values(), ids=MERGED)
def test_a_merged_cell_belongs_to_each_of_its_rows(sheet, content):
    assert [piece.columns["suit"] for piece in read_pieces(sheet(content))[0]] == ["red", "red", "blue"]


TOTALLED = [*COURT, ["Total", 7]]
HIDDEN = {
    "xlsx": workbook(lambda book: setattr(book["Cards"].row_dimensions[3], "hidden", True), Cards=TOTALLED),
    "xls": old_workbook(TOTALLED, lambda tab: setattr(tab.row(2), "hidden", True)),
    "ods": open_document(TOTALLED, edits=[(f">{ODS_CELL}Duke", f' table:visibility="filter">{ODS_CELL}Duke')]),
}


@pytest.mark.parametrize("content", HIDDEN.values(), ids=HIDDEN)
def test_the_designer_says_whether_a_hidden_row_counts(sheet, content):
    assert readings(sheet(content)) == {"Hidden: count": 7, "Hidden: skip": 5}
    with pytest.raises(InputError, match="hides row 3"):
        read_pieces(sheet(content))


def test_a_far_cell_in_an_open_document_costs_nothing(sheet):
    gap = '<table:table-row table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>'
    serf = f"<table:table-row>{ODS_CELL}Serf"
    assert counts(sheet(open_document(COURT, edits=[(serf, gap + serf)])))["Serf"] == 4


def test_equal_numbers_are_one_value(sheet):
    pieces, _ = read_pieces(sheet("name;cost\nA;1\nB;1.0\nC;1,00\nD;+1\n5.0;2,50"))
    assert [(piece.name, piece.columns["cost"]) for piece in pieces] == [*((n, "1") for n in "ABCD"), ("5.0", "2.5")]


BROKEN = [["name", "art", "cost"], ["King", "#1", 1], ["Duke", "", "#REF!"]]
ERRORS = {
    "csv": "\n".join(",".join(map(str, row)) for row in BROKEN),
    "xlsx": workbook(Cards=BROKEN),
    "xls": old_workbook(BROKEN, lambda tab: tab.row(2).set_cell_error(2, "#REF!")),
}


@pytest.mark.parametrize("content", ERRORS.values(), ids=ERRORS)
def test_an_error_spoils_its_own_column_and_is_named_by_its_cell(sheet, content):
    ((heading, message),) = read_pieces(sheet(content))[1].errors.items()
    assert heading == "cost" and message.startswith("deck.csv, cell C3: It holds #REF!")


def test_a_typed_list_keeps_signs_and_numbers_in_names(sheet):
    listed = counts(sheet("4 Guard\n2 +1 Attack\n2x -1 Attack\n1 Move →\n3 7 of Hearts\n1 Xeno, the Brave"))
    assert listed == {"Guard": 4, "+1 Attack": 2, "-1 Attack": 2, "Move →": 1, "7 of Hearts": 3, "Xeno, the Brave": 1}
    with pytest.raises(InputError, match="No row of headings"):
        read_pieces(sheet("7 of Hearts\n8 of Hearts"))
