import csv
import io
import json
from fractions import Fraction
from xml.etree import ElementTree

import openpyxl
import pytest
from pypdf import PdfReader

from designlab import die_race
from designlab.model import Answer, Chart, Estimate
from designlab.session.request import Result
from designlab.share.die_race import aid
from designlab.share.die_race.aid import player_aid
from designlab.share.kit.contents import Aid, Section
from designlab.share.kit.page import aid_file
from designlab.views import display
from designlab.views.exports import export

TAG, FORMULA = "</script><img src=x onerror=alert(1)>", "=1+1"
RESULT = Result(
    Answer(
        TAG,
        {TAG: 1},
        [
            {"Card": TAG, "Chance": Fraction(1, 6), FORMULA: Estimate(-2, -3, -1)},
            {"Card": FORMULA, "Chance": Fraction(5, 6), FORMULA: None},
        ],
        Chart("bars", "Card", "Chance", series="Card"),
        chances=("Chance",),
        assumptions=(TAG,),
        notice=TAG,
    )
)


def test_csv_has_plain_numbers_and_no_formula():
    text = export(TAG, RESULT, "csv").decode("utf-8-sig")
    lines = list(csv.reader(io.StringIO(text)))
    assert lines[0][-1] == "About" and f"Note: {TAG} · Assumed: {TAG}" in lines[1][-1]
    assert [line[:6] for line in lines] == [
        ["Card", "Chance", "'=1+1", "Chance (exact)", "'=1+1 (95% low)", "'=1+1 (95% high)"],
        [TAG, str(1 / 6), "-2.0", "1 ÷ 6", "-3.0", "-1.0"],
        ["'=1+1", str(5 / 6), "", "5 ÷ 6", "", ""],
    ]


def test_xlsx_keeps_text_as_text():
    book = openpyxl.load_workbook(io.BytesIO(export(FORMULA, RESULT, "xlsx")))
    assert (book["Table"]["A3"].value, book["Table"]["B3"].value) == (FORMULA, pytest.approx(5 / 6))
    assert all(cell.data_type != "f" for sheet in book for row in sheet.rows for cell in row)


def test_json_has_fractions_and_intervals():
    row = json.loads(export(TAG, RESULT, "json"))["table"][0]
    assert (row["Chance"]["exact"], row[FORMULA]) == ("1/6", {"value": -2, "low": -3, "high": -1})


def test_pictures_carry_their_text_as_text():
    svg = ElementTree.fromstring(export("Title", RESULT, "svg"))
    assert TAG in svg.itertext()
    assert not [element for element in svg.iter() if element.tag.endswith(("script", "img"))]
    assert export("Title", RESULT, "png").startswith(b"\x89PNG")


@pytest.mark.parametrize("odd", ["\uffff", "\x01", "\x1b", "\ud800"], ids=ascii)
def test_a_character_that_xml_forbids_becomes_a_space(odd):
    name = f"Big{odd}Tank"
    result = Result(Answer(name, {}, [{"Card": name, "Worth": 1}], Chart("bars", "Card", "Worth", series="Card")))
    assert openpyxl.load_workbook(io.BytesIO(export(name, result, "xlsx")))["Table"]["A2"].value == "Big Tank"
    assert "Big Tank" in ElementTree.fromstring(export(name, result, "svg")).itertext()
    assert b"Tank" in export(name, result, "csv")


def test_html_escapes_users_text():
    for html in (
        display.still(RESULT, inline=True),
        aid_file(Aid(TAG, TAG, [Section(TAG, TAG, [[TAG]])], TAG), "html"),
    ):
        assert "<img" not in str(html)
        assert "&lt;/script&gt;" in str(html)


@pytest.mark.parametrize("rules", [die_race.Rules(fuel=8), die_race.Rules.basic(900, 30, ending_bomb=20, max_dice=12)])
def test_the_player_aid_is_one_page(rules, monkeypatch):
    usual = aid.tip(die_race.Rules.basic(fuel=8))  # finding one for a vast deck is slow, and it is no longer
    monkeypatch.setattr(aid, "tip", lambda _: usual)
    (page,) = PdfReader(io.BytesIO(aid_file(player_aid(rules), "pdf"))).pages
    assert all(text in page.extract_text() for text in ("Rule of thumb", "Dan Isaac", "Cards left", "Assumed"))
