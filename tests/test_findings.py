"""The page of findings is up to date. If not, run docs/findings.py."""

import pytest

from docs.findings import FINDINGS, PAGE

TEXT = PAGE.read_text(encoding="utf-8")


@pytest.mark.parametrize("finding", [each for each in FINDINGS if not each.is_simulated], ids=lambda f: f.question)
def test_an_exact_finding_is_as_the_library_gives_it_today(finding):
    assert finding.answer.method.kind != "simulated"
    assert finding.markdown() in TEXT


def test_every_finding_has_its_picture_and_the_readme_leads_to_them():
    assert "| 24 | 41/108 |" in TEXT
    assert all(f"({each.picture})" in TEXT and (PAGE.parent / each.picture).is_file() for each in FINDINGS)
    assert "(docs/findings.md)" in (PAGE.parents[1] / "README.md").read_text(encoding="utf-8").split("\n## ")[0]
