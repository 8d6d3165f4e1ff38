import textwrap
from base64 import b64encode

import pytest

from designlab import InputError, die_race, production
from designlab.catalogue import KITS
from designlab.die_race.playtest.question import playtest
from designlab.share.kit.results import kept_results, read_results, review, take_in
from tests.share.sent import SHORT, result

CODES = [result(n, answers=[("Fun?", f"Très {n} 🎲")]).code for n in range(3)]


def reviews(results, game=die_race.Rules):
    return review(game, results, KITS[game].judge)


def test_a_code_of_format_1_stays_readable():
    sent = """{"id": "a", "game": "die_race", "version": "V", "rules": {"fuel": 8}, "names": ["", ""],
        "scores": [3, 9], "winners": [2], "minutes": null, "answers": [["Fun?", "Yes"]]}"""
    (read,) = read_results(f"DLR1.{b64encode(sent.encode()).decode()}.END").results
    assert (read.rules_of(die_race.Rules), read.winners, read.answers) == (
        die_race.Rules(fuel=8),
        [2],
        [("Fun?", "Yes")],
    )


@pytest.mark.parametrize(
    "content",
    [
        "".join(CODES).encode(),
        "\r\n".join(CODES).encode("utf-16"),
        "\n".join(f"[12:0{n}] Tester: voilà. {code}, thanks" for n, code in enumerate(CODES)).encode("cp1252"),
        textwrap.indent(textwrap.fill(" ".join(CODES), 40), "> > ").encode("utf-8-sig"),
    ],
)
def test_codes_are_found_however_they_travelled(content):
    assert take_in({"chat.txt": content}) == "Added 3 results."
    assert [each.code for each in kept_results()] == CODES


def test_a_repeat_counts_once_and_a_correction_replaces_it():
    take_in({"a.txt": CODES[0].encode()})
    said = take_in({"a.txt": CODES[0].encode(), "b.txt": result(0, winners=[2]).code.encode()})
    assert said.startswith("Added 0 results. 2 results had come before")
    assert [each.winners for each in kept_results()] == [[2]]


def test_what_cannot_be_read_is_named_and_costs_no_other_result():
    files = {
        "cut.txt": f"{CODES[0][:61]} {CODES[1]}".encode(),
        "new.txt": CODES[2].replace("DLR1", "DLR2").encode(),
        "none.txt": b"Great game",
        "big.txt": bytes(5_000_001),
    }
    said = take_in(files)
    for part in ("Added 1 result", "cut.txt: Left out 1 code as cut short", "newer", "none.txt: It has no", "5 MB"):
        assert part in said


def test_results_are_grouped_by_their_rules_and_not_their_name():
    fair = [result(f"f{n}", winners=[1 + n % 2], answers=[("Fun?", "<b>Yes</b>")]) for n in range(10)]
    lopsided = [result(n, SHORT.with_changes(fuel=10), winners=[2]) for n in range(30)]
    latest, earlier = reviews([*fair, *lopsided, result("p", production.Rules())])
    assert (latest.heading, earlier.heading) == ("Short race: 30 results", "Short race: 10 results")
    assert "do not fit" in latest.verdict
    assert "The 10 games fit" in earlier.verdict
    assert earlier.comments == {"Fun?": ["<b>Yes</b>"] * 10}


@pytest.mark.parametrize("rules", [{"deck": "deck.csv"}, {"supplies": "deck.csv"}, {"bombs": 0}, {"warp": 9}])
def test_rules_that_cannot_be_read_keep_their_comments(rules):
    (found,) = reviews([result(1, answers=[("Fun?", "Yes")]).model_copy(update={"rules": rules})])
    assert "cannot be set against the odds" in found.verdict
    assert found.comments == {"Fun?": ["Yes"]}


def test_productions_money_is_set_beside_the_bots():
    rules = production.Rules(quarters=1)
    (found,) = reviews([result(1, rules, scores=[60, 80], minutes=45)], production.Rules)
    assert all(part in found.verdict for part in ("$70 on average", "simulated games", "45 minutes"))


def test_the_playtest_question_reads_the_inbox_for_the_rules_on_screen():
    other = result("x", SHORT.with_changes(fuel=9), version="Longer")
    take_in({"all": " ".join([*CODES, other.code]).encode()})
    answer = playtest(SHORT, file="returned.txt")
    assert (answer.metrics["Records checked"], answer.metrics["Winning margin"]) == (3, 18)
    assert "“Longer”" in answer.notice
    assert answer.rows[-1]["Notes"] == "Fun? Très 2 🎲"
    with pytest.raises(InputError, match="“Short race” and “Longer”"):
        playtest(file="returned.txt")


def test_an_inbox_with_no_working_copy_around_it_hides_no_shipped_sheet():
    take_in({"a.txt": CODES[0].encode()})
    assert "simulated sprints fit" in playtest().headline


def test_a_correction_stands_when_the_older_code_comes_in_after_it():
    stale, corrected = result(1, sent=5), result(1, sent=9, winners=[2])
    assert read_results(corrected.code + stale.code).results == [corrected]
    take_in({"b.txt": corrected.code.encode(), "a.txt": stale.code.encode()})
    take_in({"a.txt": stale.code.encode()})
    assert kept_results() == [corrected]
