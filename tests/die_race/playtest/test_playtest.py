from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import exp, prod
from random import Random
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from designlab import Distribution, InputError
from designlab.die_race import Card, Rules
from designlab.die_race.engine.bombs import shortest_gap
from designlab.die_race.playtest.games import PlayedGame, played_games
from designlab.die_race.playtest.question import LUCK, describe_playtest, playtest
from designlab.die_race.playtest.sheets import read_playtest
from designlab.die_race.playtest.significance import LEVEL, Check
from designlab.die_race.solvers.race import race_odds
from designlab.files.sheets import Ambiguous
from designlab.model.answer import STALL_FIRST
from tests.die_race.playtest import simulated_sheets

SMALL = Rules.basic(fuel=12)
COIN = Distribution.from_weights({0: 1, 1: 1})


@pytest.fixture
def check(tmp_path):
    def answer(text, rules=None, **settings):
        (tmp_path / "night.csv").write_text(text, encoding="utf-8")
        return playtest(rules, file=str(tmp_path / "night.csv"), **settings)

    return answer


def test_the_p_value_and_its_range_match_listing_every_result():
    dice = [Distribution.from_weights(weights) for weights in [{-1: 1, 0: 9, 4: 1}] * 4 + [{2: 9, 3: 1}] * 2]
    tilts = [sign * 0.05 * 2**n for sign in (-1, 1) for n in range(9)]
    average_ratio = 0
    for picks in product(*(die.items() for die in dice)):
        one = Check("", [(x, die) for (x, _), die in zip(picks, dice, strict=True)], scale=1)
        ratio = fmean(
            prod(exp(t * x) / sum(p * exp(t * y) for y, p in d.items()) for x, d in one.records) for t in tilts
        )
        assert one.p_value == pytest.approx(min(1, 1 / ratio))
        assert (one.usual(LEVEL)[0] <= one.recorded <= one.usual(LEVEL)[1]) == (one.p_value > LEVEL)
        average_ratio += ratio * prod(chance for _, chance in picks)
    assert average_ratio == pytest.approx(1)


@pytest.mark.parametrize("chance", [Fraction(1, 2), Fraction(27, 50), Fraction(1, 6)])
def test_looking_after_every_game_raises_a_false_alarm_at_most_one_time_in_twenty(chance):
    """By following the chance of each number of wins that has raised no alarm yet."""
    odds, quiet = Distribution.from_weights({0: 1 - chance, 1: chance}), np.ones(1)
    for games in range(1, 301):
        quiet = np.convolve(quiet, [float(1 - chance), float(chance)])
        low, high = (round(end * games) for end in Check("", [(0, odds)] * games, is_share=True).usual(LEVEL))
        quiet[:low] = quiet[high + 1 :] = 0
    assert 0.01 < 1 - quiet.sum() <= LEVEL


def test_the_shortest_gap_matches_listing_every_deck():
    for pairs in ([(0, 1)], [(0, 1), (1, 2)], [(0, 1), (2, 3)]):
        gaps = Counter(min(deck[b] - deck[a] for a, b in pairs) for deck in combinations(range(11), 4))
        assert shortest_gap(Rules.basic(fuel=7), len(pairs)) == Distribution.from_weights(gaps)


def test_the_games_still_needed_would_show_the_gap_four_times_in_five():
    more = Check("", [(1, COIN)] * 13 + [(0, COIN)] * 7, is_share=True).more_needed(0.15, LEVEL)
    _, high = Check("", [(0, COIN)] * (20 + more), is_share=True).usual(LEVEL)
    assert stats.binom.sf(round(high * (20 + more)) - 13, more, 0.65) == pytest.approx(0.8, abs=0.05)


def test_the_examples_are_what_their_simulation_gives_and_say_so():
    for name, text in simulated_sheets.sheets().items():
        assert (simulated_sheets.FOLDER / name).read_text(encoding="utf-8") == text
        answer = playtest(Rules.basic(fuel=50), file=name)  # as many cards, and no games to simulate
        assert "simulated" in answer.headline and "not real" in answer.notice
        assert (answer.metrics["Luck alone"] <= 0.05) == ("loaded" in name)


def test_a_renamed_example_is_still_simulated_and_no_path_is_shown(check, tmp_path):
    answer = check(simulated_sheets.sheets()["simulated-bombs.csv"])
    assert "12 simulated games" in answer.headline
    assert tmp_path.name not in repr(answer)


def test_sprints_that_are_too_even_fail_though_their_average_is_right(check):
    average, swing = check("dice,distance\n" + "1,3\n1,4\n" * 15).rows
    assert (average[LUCK], swing[LUCK] < 0.001) == (1, True)


def test_stacked_bombs_fail_though_the_game_is_as_long_as_ever(check):
    length, gaps = check("first bomb,2nd bomb,Bomb3\n" + "11,22,33\n" * 16).rows
    assert (length[LUCK], gaps[LUCK] < LEVEL) == (1, True)


def test_one_record_is_enough_to_ask(check):
    answer = check("dice,distance\n1,6")
    assert answer.metrics["Records checked"] == 1 and answer.metrics["Luck alone"] > 0.05


def test_impossible_results_are_named_by_row_and_left_out(check):
    answer = check("Fuel spent;Spaces;Nitrous\n4;24\n4;25\n7;49\n1;12;yes\n1;12;no\nTotal;122")
    assert (answer.metrics["Impossible"], answer.metrics["Records checked"]) == (
        3,
        2,
    ) and "3, 4 and 6" in answer.headline
    assert "Row 3: the best score of 4 dice is never 25." in answer.notice
    assert "row 7" in answer.notice
    answer = check("bomb 1,bomb 2,bomb 5\n5,9\n9,5\n52,53\n1,2,30")
    assert (answer.metrics["Records checked"], answer.metrics["Impossible"]) == (1, 3)


def test_bombs_may_take_a_row_each_or_a_row_a_game(check):
    games = [sorted(Random(seed).sample(range(1, 50), 3)) for seed in range(5)]
    wide = check("bomb 1,bomb 2,bomb 3\n" + "\n".join(",".join(map(str, game)) for game in games))
    rows = [(f"g{n}", nth, draw) for n, game in enumerate(games) for nth, draw in enumerate(game, 1)]
    assert check("bomb,draw\n" + "\n".join(f"{nth},{draw}" for _, nth, draw in rows)) == wide
    by_bomb = sorted(rows, key=lambda row: row[1])
    assert check("game,bomb,draw\n" + "\n".join(",".join(map(str, row)) for row in by_bomb)) == wide
    assert wide.rows[1]["Recorded"] == sum(min(b - a for a, b in pairwise(game)) for game in games) / 5


def test_winners_meet_the_race_odds_or_a_simulation_of_the_real_rules_and_say_which(check):
    sheet = "winner\n" + "P1\n1st\nseat 1\nFirst player\n1.0\n" * 2 + "2\ntie\n1 and 2"
    raced, first = check(sheet, Rules.basic()), race_odds(Rules.basic(), (3, 3)).wins[0]
    assert (raced.rows[0]["Recorded"], raced.rows[0]["Expected"]) == pytest.approx((10 / 11, first))
    assert raced.method.kind == "exact" and "rows 13 and 14" in raced.notice
    dud = check(sheet, Rules.basic(fuel=39, supplies=[Card(name="Spare", fuel=1, effect="bomb_proof")]))
    assert dud.method.kind == "simulated"
    assert dud.rows[0]["Expected"] == pytest.approx(float(first), abs=0.03)


def test_games_may_have_different_numbers_of_players(check):
    answer = check("players,winner\n2,1\n3,3\n3,2\n2,3", SMALL)
    two, three = (race_odds(SMALL, (3,) * players).wins for players in (2, 3))
    expected = [(two[0] + 2 * three[0]) / 3, (two[1] + 2 * three[1]) / 3, three[2]]
    assert [row["Expected"] for row in answer.rows] == pytest.approx(expected)
    assert "a game of 2 players has no seat 3" in answer.notice


@pytest.mark.parametrize("winners", ["21221", "12", "3312", "1112233"])
def test_the_headline_names_the_largest_gap(check, winners):
    answer = check("winner\n" + "\n".join(winners), SMALL.with_changes(players=3))
    assert max(answer.rows, key=lambda row: abs(row["Recorded"] - row["Expected"]))["Check"].lower() in answer.headline


@pytest.mark.parametrize("label", ["Average", "Mean", "AVG:", "Median", "Max"])
def test_a_summary_row_is_no_sprint(check, label):
    answer = check(f"game,dice,distance\n1,2,12\n1,4,24\n{label},3,18")
    assert answer.metrics["Records checked"] == 2 and "row 4" in answer.notice


def test_a_corrected_sheet_gets_a_new_verdict(check):
    assert [check(f"dice,distance\n1,{far}").rows[0]["Recorded"] for far in (6, 2)] == [6, 2]


NOTES = {
    "names": 'Players,First player,Winner,Scores\n"Ann, Max",Ann,Ann,"90, 40"\nAnn & Max,Max,ann,70-65',
    "named scores": 'First player,Winner,Scores\nAnn,Ann,"Max 40, Ann 90"\nMax,Ann,Ann: 70; Max: 65',
    "a column each": "Game,Went first,Ann,Max score,Winner\n1,Ann,90,40,Ann\n2,Max,70,65,Ann",
    "by seat": "Player 1,Score 1,Player 2,Score 2\nAnn,90,Max,40\nMax,65,Ann,70",
    "a row each, ticked": "game,player,score,winner\n1,Ann,90,1\n1,Max,40,\n2,Max,65,\n2,Ann,70,1",
    "a row each, named": "game,name,score,first,winner\n1,Ann,90,x,Ann\n,Max,40\n2,Ann,70,,Ann\n,Max,65,x,Ann",
    "start positions": "game,player,start position,score,win\n1,Ann,1,90,1\n1,Max,2,40,0\n2,Ann,2,70,1\n2,Max,1,65,0",
    "ticks with decimals": "game,player,score,win\n1,Ann,90,1.0\n1,Max,40,0.0\n2,Max,65,0.0\n2,Ann,70,1.0",
    "only the starter's position": "game,player,seat,score\n1,Ann,1,90\n1,Max,,40\n2,Ann,,70\n2,Max,1,65",
    "BoardGameGeek": "play ID,game ID,game name,length,"
    + ",".join(f"player {n} {part}" for n in (1, 2, 3) for part in ("name", "startposition", "score", "win"))
    + "\n8,5,Die Race,0,Max,2,40,0,Ann,1,90,1,,,,\n9,5,Die Race,0,Ann,2,70,1,Max,1,65,0,,,,0",
    "a row each, seated": "player,seat,score\nAnn,1,90\nMax,2,40\nAnn,2,70\nMax,1,65",
}


@pytest.mark.parametrize("text", NOTES.values(), ids=NOTES)
def test_notes_kept_in_any_usual_way_give_the_same_games(tmp_path, text):
    (tmp_path / "notes.csv").write_text(text)
    assert [replace(game, row=0) for game in played_games(read_playtest(tmp_path / "notes.csv"))] == [
        PlayedGame(2, 1, (90, 40), names=("Ann", "Max"), winner_name="Ann"),
        PlayedGame(2, 2, (65, 70), names=("Max", "Ann"), winner_name="Ann"),
    ]


def test_a_tick_on_a_players_row_is_not_seat_one(check):
    answer = check("game,player,winner\n1,A,1\n1,B,\n2,A,\n2,B,1", SMALL)
    assert [row["Recorded"] for row in answer.rows] == [0.5, 1, 1]
    assert "listed in turn order" in answer.notice
    assert check("game,player,winner\n1,A,1\n2,B,1").metrics["Records checked"] == 0


def test_scores_minutes_and_remarks_reach_the_answer(check):
    answer = check(
        "winner,score 1,score 2,minutes,notes\n1,90,40,1h 10,<b>Slow</b>\n2,60,70,20 min\n1,9,0,0:30\n1,,,-", SMALL
    )
    assert (answer.metrics["Minutes"], answer.metrics["Winning margin"]) == (40, 23)
    assert "minutes 40" in answer.notice and answer.rows[-1]["Notes"] == "<b>Slow</b>"


def test_only_what_the_notes_tell_of_seats_is_tested(check):
    unseated = check("winner\nRed\nBlue\nred")
    assert unseated.metrics["Records checked"] == 0 and [row["Recorded"] for row in unseated.rows] == [2, 1]
    answer = check("players,first player,winner\n3,Ann,Ann\n3,Ann,Bob\n3,Bob,Cy\n3,Cy,Bob", SMALL)
    assert [(row["Check"], row["Recorded"]) for row in answer.rows if LUCK in row] == [("Seat 1 wins", 0.25)]


def test_a_winner_repeated_on_each_sprint_is_one_win(check, tmp_path):
    sheet = "game,dice,distance,winner\nA,1,3,1\nA,1,5,1\nB,1,2,2"
    assert "also has winners" in check(sheet).notice
    assert check(sheet, SMALL, results="winners").metrics["Records checked"] == 2
    assert describe_playtest(tmp_path / "night.csv")[-1] == "That gives 3 sprints and the results of 2 games."


@pytest.mark.parametrize(
    ("sheet", "results", "cause"),
    [
        ("dice,distanse\n1,2", "any", "did you mean 'distance'"),
        ("dice,distance\n2,", "any", "row 2: The cell for distance is blank"),
        ("dice,distance\n2.5,4", "any", "row 2: Dice must be a whole number"),
        ("dice,distance", "any", "has no sprints"),
        ("dice,distance\n2,7", "any", "no sprints to check. Row 2"),
        ("dice,distance\n2,8", "bombs", "not for bomb draws"),
        ("players,winner\nAnn & Bob,Cy", "any", "row 2: The winner, 'Cy', is not among the players"),
        ("game,player,winner\n1,A,1\n1,B,2", "any", "row 2: The rows of this game disagree"),
        ("winner,minutes\n1,ages", "any", "row 2: The length must be in minutes"),
        ("player,seat,score\nA,1,5\nB,1,9", "any", "row 2: The 2 players cannot have the seats 1 and 1"),
        ("winner\ntie", "any", "has no winners"),
        ("game,bomb,draw\n1,1,4\n1,1,9", "any", "row 3: This game has a first bomb already"),
        ("dice,distance,winner\n1,2,1", "winners", "need a game column"),
    ],
)
def test_bad_sheets_are_refused_with_the_cause(check, sheet, results, cause):
    with pytest.raises(InputError, match=f"^night.csv.*{cause}"):
        check(sheet, results=results)


def test_starting_fuel_shortens_the_deck_that_a_bomb_can_come_from(check):
    answer = check("bomb 1,bomb 2,bomb 3\n5,9,33\n5,9,34", supplies=(), starting_fuel=(5, 5))
    assert answer.metrics["Impossible"] == 1 and "10 to 33, not 34" in answer.notice


def test_a_log_of_several_games_lets_the_designer_choose(check):
    for heading in ("game name", "game"):
        with pytest.raises(Ambiguous, match="several games") as doubt:
            check(f"{heading},winner\nDie Race 2000,1\nCatan,2\nDie Race 2000,1\nCatan,2", SMALL)
        assert list(doubt.value.candidates) == ["Only: Die Race 2000", "Only: Catan"]
        answer = playtest(SMALL, file=doubt.value.candidates["Only: Die Race 2000"])
        assert (answer.metrics["Records checked"], answer.rows[0]["Recorded"]) == (2, 1)


@pytest.mark.parametrize("word", ["n/a", "N/A", "NA", "?", "–", "unknown", "0"])
def test_a_game_that_was_not_timed_has_no_minutes(check, word):
    answer = check(f"winner,minutes\n1,{word}\n2,30", SMALL)
    assert (answer.metrics["Records checked"], answer.metrics["Minutes"]) == (2, 30)


def test_a_player_called_max_and_a_rating_of_average_are_no_summaries(check):
    assert check("who,dice,distance\nMax,1,3\nAnn,1,4\nMax,1,5").metrics["Records checked"] == 3
    assert check("fun,winner\nAverage,1\nGood,2", SMALL).metrics["Records checked"] == 2


def test_more_games_are_asked_for_only_to_settle_a_gap_that_would_matter(check):
    assert "Keep playing: if that gap is real, about" in check("winner\n1\n1\n1\n2", SMALL).headline
    assert "That gap is small. A gap of 25% would take about" in check("winner\n1\n2", SMALL, shift=25).headline


@pytest.mark.parametrize("heading", ["position", "start pos", "turn"])
def test_a_column_that_may_be_the_order_of_turns_lets_the_designer_choose(check, heading):
    with pytest.raises(Ambiguous) as doubt:
        check(f"game,player,{heading},score\n1,Ann,2,90\n1,Bo,1,40", SMALL)
    first_seat_wins = [list(playtest(SMALL, file=each).rows[0].values())[1] for each in doubt.value.candidates.values()]
    assert first_seat_wins == [0, 1]


def test_a_rough_length_is_read_and_another_games_title_is_pointed_out(check):
    notice = check("game name,winner,minutes\nCatan,1,about 40", SMALL).notice
    assert "minutes 40" in notice and "'Catan' are taken to be of Die Race" in notice


def test_winners_are_not_judged_against_games_that_stall(check):
    stalling = SMALL.with_changes(house_rules=[{"when": "turn_start", "do": "actions", "amount": -2}], turn_limit=10)
    assert check("winner\n1\n2", stalling).decision == STALL_FIRST
