import string
import textwrap
from base64 import b64encode
from random import Random

import pytest

from designlab import InputError, die_race, production
from designlab.die_race.playtest.question import playtest
from designlab.playtests import games as playtest_games
from designlab.playtests.codes import read_results
from designlab.playtests.games import merge, returned_games, set_dropped, split
from designlab.playtests.inbox import Inbox, inbox_path, keep_results, read_inbox, take_in
from designlab.share.games import KITS
from designlab.share.kit.review import review
from designlab.views.widgets.controls import sheets_in
from tests.share.sent import SHORT, kept_games, kept_results, result

CODES = [result(n, answers=[("Fun?", f"Très {n} 🎲")]).code for n in range(3)]


def reviews(results, game=die_race.Rules):
    return review(game, returned_games(Inbox(results, {}, "")), KITS[game.game].judge)


def test_a_code_of_format_1_stays_readable():
    sent = """{"id": "a", "game": "die_race", "version": "V", "rules": {"fuel": 8}, "names": ["", ""],
        "scores": [3, 9], "winners": [2], "minutes": null, "answers": [["Fun?", "Yes"]]}"""
    (read,) = read_results(f"DLR1.{b64encode(sent.encode()).decode()}.END")[0]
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
        "new.txt": CODES[2].replace("DLR2", "DLR3").encode(),
        "none.txt": b"Great game",
        "big.txt": bytes(5_000_001),
    }
    said = take_in(files)
    for part in ("Added 1 result", "cut.txt: Left out 1 code as cut short", "newer", "none.txt: It has no", "5 MB"):
        assert part in said


def test_other_rules_under_one_name_are_told_apart():
    fair = [result(f"f{n}", winners=[1 + n % 2], answers=[("Fun?", "<b>Yes</b>")]) for n in range(10)]
    lopsided = [result(n, SHORT.with_changes(fuel=10), winners=[2]) for n in range(30)]
    latest, earlier = reviews([*fair, *lopsided, result("p", production.Rules())])
    tags = [rules.fingerprint[:4] for rules in (SHORT.with_changes(fuel=10), SHORT)]
    assert latest.heading == f"Short race (rules {tags[0]}): 30 games" and "Fuel cards: 10" in latest.changes
    assert earlier.heading == f"Short race (rules {tags[1]}): 10 games"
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
    assert "returned.txt" in sheets_in("playtests")
    answer = playtest(SHORT, file="returned.txt")
    assert (answer.metrics["Records checked"], answer.metrics["Winning margin"]) == (3, 18)
    assert "“Longer”" in answer.notice
    assert answer.rows[-1]["Notes"] == "Fun? Très 2 🎲"
    with pytest.raises(InputError, match="“Short race” and “Longer”"):
        playtest(file="returned.txt")


def test_an_inbox_with_no_working_copy_around_it_hides_no_shipped_sheet():
    take_in({"a.txt": CODES[0].encode()})
    assert playtest().metrics["Luck alone"] > 0.05


def test_a_correction_stands_when_the_older_code_comes_in_after_it():
    stale, corrected = result(1, sent=5), result(1, sent=9, winners=[2])
    assert read_results(corrected.code + stale.code)[0] == [corrected]
    take_in({"b.txt": corrected.code.encode(), "a.txt": stale.code.encode()})
    take_in({"a.txt": stale.code.encode()})
    assert kept_results() == [corrected]


def test_no_change_of_one_character_gives_another_result():
    sent = result(1, names=["Ann", "Bo"], answers=[("Fun?", "Yes")], sent=5, minutes=20)
    code, unread = sent.code, 0
    for place in range(len(code)):
        for other in {*string.ascii_letters, *string.digits, *"+/=. ", ""} - {code[place]}:
            found = read_results(code[:place] + other + code[place + 1 :])[0]
            assert found in ([], [sent])
            unread += not found
    assert unread > 65 * (len(code) - 8)  # the rest are in END and the padding, which carry nothing


def old_code(sent):
    """As the first release wrote it."""
    return f"DLR1.{b64encode(sent.model_dump_json(exclude={'played', 'phone'}).encode()).decode()}.END"


def write_inbox(content):
    inbox_path().parent.mkdir(parents=True)
    inbox_path().write_bytes(content)


OLD = [old_code(result(n, answers=[("Fun?", "Très")])) for n in range(3)]
INBOXES = {
    **{name: "\r\n".join(OLD).encode(name) for name in ("utf-8", "utf-8-sig", "utf-16")},
    "big-endian": "\ufeff".encode("utf-16-be") + "\n".join(OLD).encode("utf-16-be"),
    "added to after it was saved as UTF-16": f"{OLD[0]}\r\n".encode("utf-16") + f"{OLD[1]}\n{OLD[2]}\n".encode(),
    "wrapped, with a comment": f"# Tuesday\n{textwrap.fill(' '.join(OLD), 60)}".encode(),
}


@pytest.mark.parametrize("content", INBOXES.values(), ids=INBOXES)
def test_an_inbox_of_format_1_opens_whole_and_can_be_added_to(content):
    write_inbox(content)
    assert keep_results([result("new")]) == 1
    assert ([each.id for each in kept_results()], read_inbox().damage) == (["0", "1", "2", "new"], "")


@pytest.mark.parametrize(
    "damage",
    [CODES[1][:80], CODES[1][9:], CODES[1].replace("e", "f", 1), "\0" * 90],
    ids=["end", "start", "one", "all"],
)
def test_a_damaged_line_of_the_inbox_is_named_and_kept(damage):
    write_inbox(f"{CODES[0]}\n{damage}\n{CODES[2]}".encode())
    keep_results([result("new")])
    assert [each.id for each in kept_results()] == ["0", "2", "new"]
    assert "line 2 cannot be read" in playtest(SHORT, file="returned.txt").notice
    assert damage in inbox_path().read_text("utf-8")


def report(name, minute=0, **parts):
    return result(name, **{"phone": name, "played": 10**12 + minute * 60_000, "names": ["Ann", "Bo"]} | parts)


NOBODY, WINNER_ONLY = {"names": ["", ""]}, {"scores": []}
PAIRS = {
    "one": [
        report("b", 20),
        report("b", -20, names=[" ann", "BO"]),
        report("b", names=["Bo", "Ann"], scores=[12, 30], winners=[2]),
        report("b", 1, **WINNER_ONLY),
    ],
    "likely": [
        report("b", 170),
        report("b", names=["anna", "me"]),
        report("b", 170, scores=[12, 30], winners=[2], **NOBODY),
        report("b", version="Another kit"),
        report("b", scores=[30, 13]),
        report("b", scores=[12, 30], winners=[2]),
        report("b", 1, winners=[2], **WINNER_ONLY),
        report("b", 1, **WINNER_ONLY, **NOBODY),
    ],
    "two": [
        report("b", phone="a"),
        report("b", 24 * 60),
        report("b", names=["Cy", "Di"]),
        report("b", names=["Ann", "Bo", "Cy"], scores=[30, 12, 0]),
        report("b", 12, scores=[30, 13]),
        report("b", 12, **WINNER_ONLY),
        report("b", scores=[9, 4], **NOBODY),
        report("b", rules=SHORT.with_changes(fuel=9)),
    ],
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("verdict", "second"), [(verdict, each) for verdict in PAIRS for each in PAIRS[verdict]])
def test_two_reports_are_one_game_only_on_good_evidence(verdict, second, order):
    games = returned_games(Inbox([report("a"), second][::order], {}, ""))
    twins = [game for game in games if game.likely_twin]
    assert (len(games), len(twins)) == {"one": (1, 0), "likely": (2, 1), "two": (2, 0)}[verdict]


def test_an_evening_of_unnamed_duels_loses_no_game():
    rng = Random(1)
    evening = [report(str(n), 6 * n, scores=[rng.randrange(4), rng.randrange(4)], **NOBODY) for n in range(30)]
    assert len(returned_games(Inbox(evening, {}, ""))) == 30


def test_a_merge_outlasts_a_testers_correction_which_then_counts():
    keep_results([report("a", scores=[81, 33]), report("b", scores=[81, 33])])
    keep_results([report("b", scores=[88, 33], sent=9)])
    (game,) = kept_games()
    assert (game.number, game.result.scores) == (1, [88, 33]) and "Ann 81" in game.remarks[1]
    split(1)
    assert [(game.result.scores[0], game.likely_twin) for game in kept_games()] == [(81, None), (88, None)]


def test_a_correction_that_makes_two_reports_agree_merges_them():
    keep_results([report("a"), report("b", scores=[31, 12]), report("c", 90, scores=[1, 2])])
    keep_results([report("b", sent=9)])
    assert [(game.number, len(game.reports)) for game in kept_games()] == [(1, 2), (3, 1)]


def test_no_hole_and_no_flipped_bit_changes_the_games_in_silence():
    keep_results([report(name, 60 * n) for n, name in enumerate(("k3j9x1", "p0q7zz", "w8m2ab"))])
    merge([1, 2])
    set_dropped(3, True)
    whole, games = inbox_path().read_bytes(), kept_games()
    ends = [place for place, byte in enumerate(whole) if byte == ord("\n")]
    holes = [(place, bytes(size)) for end in ends for size in (1, 2, 8, 40) for place in range(end - size, end + 1)]
    flips = [(at, bytes([whole[at] ^ 1 << bit])) for at in range(ends[2] - 8, len(whole)) for bit in range(8)]
    for place, spoilt in holes + flips:
        inbox_path().write_bytes(whole[:place] + spoilt + whole[place + len(spoilt) :])
        assert (inbox := read_inbox()).damage or returned_games(inbox) == games, (place, spoilt)


@pytest.mark.parametrize("parts", [{"winners": [5]}, {"winners": [1, 3]}, {"winners": [1, 1]}, {"scores": [1, 2, 3]}])
def test_a_result_about_a_player_who_was_not_there_is_refused(parts):
    assert "impossible" in take_in({"a.txt": result(1, **parts).code.encode()}) and not kept_results()


@pytest.mark.parametrize("parts", [WINNER_ONLY, NOBODY, {"phone": "one"}, {"played": 0}])
def test_comparisons_grow_in_step_with_the_results(parts, monkeypatch):
    calls, within = [], playtest_games._within
    monkeypatch.setattr(playtest_games, "_within", lambda *pair: calls.append(1) or within(*pair))
    returned_games(Inbox([report(str(n), **parts) for n in range(500)], {}, ""))
    assert len(calls) < 500 * 6 * playtest_games.NEIGHBOURS


def test_one_game_of_three_does_not_take_over_the_headline():
    duels = [result(n, winners=[1 + n % 2]) for n in range(6)]
    (found,) = reviews([*duels, result(9, names=["", "", ""], scores=[1, 2, 3], winners=[3])])
    assert "7 games" in found.verdict and "seat 3" not in found.verdict


def test_two_games_that_nobody_scored_in_are_not_taken_for_one():
    keep_results([report("a", scores=[0, 0]), report("b", 15, scores=[0, 0]), report("c", 16, scores=[0, 0])])
    assert [len(game.reports) for game in kept_games()] == [1, 2]


def test_the_designers_corrections_last_and_can_be_undone():
    def counted():
        return [(game.number, len(game.reports)) for game in kept_games() if game.counts]

    keep_results([report("a"), report("b"), report("c", scores=[31, 12]), report("d", rules=die_race.Rules())])
    assert counted() == [(1, 2), (3, 1), (4, 1)]
    merge([3, 1])
    assert counted() == [(1, 3), (4, 1)] and "Ann 31" in kept_games()[0].remarks[1]
    set_dropped(1, True)
    keep_results([report("a", sent=9, minutes=5)])
    assert counted() == [(4, 1)]
    with pytest.raises(InputError, match="Game 1 is dropped"):
        merge([1, 1])
    set_dropped(1, False)
    split(1)
    assert counted() == [(1, 1), (2, 1), (3, 1), (4, 1)]
    with pytest.raises(InputError, match="different rules"):
        merge([1, 4])
    with pytest.raises(InputError, match="the number 7"):
        split(7)


def test_an_old_result_with_no_winner_is_worked_out_or_said_not_to_count():
    keep_results(
        [result(1, winners=[], scores=[3, 9]), result(2, winners=[], scores=[]), result(3, winners=[], scores=[4, 4])]
    )
    won, empty, tied = kept_games()
    assert (won.outcome, won.remarks) == ("Seat 1 3, Seat 2 9 (won)", [])
    assert not empty.counts and "Answers only" in empty.remarks[0] and "No single winner" in tied.remarks[0]


def test_the_same_rules_under_two_names_keep_their_names_and_the_newest_is_first():
    found = reviews([report("a", 9), report("b", 500, version="Blue"), report("c", 1, scores=[1, 0]), report("d", 300)])
    assert [(each.heading, [game.number for game in each.games]) for each in found] == [
        ("Blue: 1 game", [2]),
        ("Short race: 3 games", [4, 1, 3]),
    ]
    assert found[0].changes[-1] == "The same rules as “Short race”"
