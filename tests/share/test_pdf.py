import io

from pypdf import PdfReader

from designlab.share.kit.contents import Aid, Section
from designlab.share.kit.page import aid_file


def test_users_text_is_printed_as_typed():
    typed = '#read("x") *Ram* $5 @home'
    aid = Aid("🚀 Rocket", "Канистра", [Section("Cards", typed, [["Name"], [typed]])], "火箭")
    (page,) = PdfReader(io.BytesIO(aid_file(aid, "pdf"))).pages
    text = page.extract_text()
    assert (text.count(typed), "Rocket" in text, "Канистра" in text) == (2, True, True)
