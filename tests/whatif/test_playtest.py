from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import prod
from random import Random

import pytest
from scipy import stats

from designlab import Distribution, InputError
from designlab.die_race import Rules
from designlab.die_race.bombs import shortest_gap
from designlab.die_race.solvers.race import race_odds
from designlab.whatif.playtest import LUCK, playtest
from designlab.whatif.playtest_evidence import of_bombs
from designlab.whatif.playtest_luck import LEVEL, Check, luck
from designlab.whatif.playtest_sheets import Bomb, describe_playtest
from tests.whatif import simulated_sheets

COIN = Distribution.from_weights({0: 1, 1: 1})


@pytest.fixture
def check(tmp_path):
    def answer(text, rules=None, **settings):
        (tmp_path / "night.csv").write_text(text, encoding="utf-8")
        return playtest(rules, file=str(tmp_path / "night.csv"), **settings)

    return answer


def test_luck_and_its_range_match_listing_every_result():
    dice = [Distribution.from_weights(weights) for weights in [{-1: 1, 0: 5, 4: 2}] * 3 + [{2: 9, 3: 1}] * 2]
    results = [([x for x, _ in picks], prod(p for _, p in picks)) for picks in product(*(d.items() for d in dice))]
    for values, _ in results:
        low = sum(chance for other, chance in results if sum(other) <= sum(values))
        high = sum(chance for other, chance in results if sum(other) >= sum(values))
        one = Check("", list(zip(values, dice, strict=True)))
        assert one.luck == pytest.approx(float(min(1, 2 * low, 2 * high)))
        assert (one.usual(LEVEL)[0] <= one.recorded <= one.usual(LEVEL)[1]) == (one.luck > LEVEL)


def test_the_shortest_gap_matches_listing_every_deck():
    for pairs in ([(0, 1)], [(0, 1), (1, 2)], [(0, 1), (2, 3)]):
        gaps = Counter(min(deck[b] - deck[a] for a, b in pairs) for deck in combinations(range(11), 4))
        assert shortest_gap(Rules.basic(fuel=7), len(pairs)) == Distribution.from_weights(gaps)


def test_fair_decks_raise_a_false_alarm_at_most_one_time_in_twenty_even_with_two_games():
    rules = Rules.basic(fuel=4, bombs=3)
    games = [[Bomb(0, n, draw) for n, draw in enumerate(deck[:2], 1)] for deck in combinations(range(1, 8), 3)]
    alarms = [luck(of_bombs(rules, pair).checks) <= LEVEL for pair in product(games, repeat=2)]
    assert 0 < Fraction(sum(alarms), len(alarms)) <= LEVEL


def test_the_games_needed_would_show_the_gap_four_times_in_five():
    games = Check("", [(0, COIN)]).needed(0.1, LEVEL)
    _, high = Check("", [(0, COIN)] * games).usual(LEVEL)
    assert stats.binom.sf(round(high * games), games, 0.6) == pytest.approx(0.8, abs=0.05)


def test_the_examples_are_what_their_simulation_gives_and_say_so():
    for name, text in simulated_sheets.sheets().items():
        assert (simulated_sheets.FOLDER / name).read_text(encoding="utf-8") == text
        answer = playtest(file=name)
        assert "simulated" in answer.headline and "not real" in answer.notice
        assert ("do not fit" in answer.headline) == ("loaded" in name)


def test_a_renamed_example_is_still_simulated_and_no_path_is_shown(check, tmp_path):
    answer = check(simulated_sheets.sheets()["simulated-bombs.csv"])
    assert "12 simulated games" in answer.headline
    assert tmp_path.name not in repr(answer)


def test_sprints_that_are_too_even_fail_though_their_average_is_right(check):
    average, swing = check("dice,distance\n" + "1,3\n1,4\n" * 10).rows
    assert (average[LUCK], swing[LUCK] < 0.001) == (1, True)


def test_stacked_bombs_fail_though_the_game_is_as_long_as_ever(check):
    length, gaps = check("first bomb,2nd bomb,Bomb3\n" + "11,22,33\n" * 8).rows
    assert (length[LUCK], gaps[LUCK] < LEVEL) == (1, True)


def test_one_record_is_enough_to_ask(check):
    answer = check("dice,distance\n1,6")
    assert answer.rows[0][LUCK] == pytest.approx(2 * 2 / 6)
    assert answer.headline.startswith("The 1 sprint fits") and "to tell" in answer.headline


def test_impossible_results_are_named_by_row_and_left_out(check):
    answer = check("Fuel spent;Spaces;Nitrous\n4;24\n4;25\n7;49\n1;12;yes\n1;12;no\nTotal;122")
    assert answer.headline.startswith("Rows 3, 4 and 6 cannot happen under these rules; the other 2 sprints")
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


def test_winners_meet_equal_seats_or_the_race_odds_and_say_which(check):
    sheet = "winner\n" + "P1\n1st\nseat 1\nFirst player\n1.0\n" * 2 + "2\ntie\n1 and 2"
    equal, raced = check(sheet), check(sheet, Rules.basic())
    assert equal.metrics[LUCK] == pytest.approx(stats.binomtest(10, 11).pvalue)
    assert "do not fit equal seats" in equal.headline and "rows 13 and 14" in equal.notice
    first = race_odds(Rules.basic(), (3, 3)).wins[0]
    assert raced.metrics[LUCK] == pytest.approx(2 * stats.binom.sf(9, 11, first))
    assert raced.strategies == ("Everyone sprints as soon as they hold 3 fuel",)
    assert "equal seats" in check(sheet, Rules.basic(tie_break="shared")).headline


def test_games_may_have_different_numbers_of_players(check):
    answer = check("players,winner\n2,1\n3,3\n4,2\n2,3")
    assert [row["Expected"] for row in answer.rows] == pytest.approx([13 / 36, 13 / 36, 7 / 24, 1 / 4])
    assert "a game of 2 players has no seat 3" in answer.notice


def test_a_winner_repeated_on_each_sprint_is_one_win(check, tmp_path):
    sheet = "game,dice,distance,winner\nA,1,3,1\nA,1,5,1\nB,1,2,2"
    assert "also has winners" in check(sheet).notice
    assert check(sheet, results="winners").metrics["Records checked"] == 2
    assert describe_playtest(tmp_path / "night.csv")[-1] == "That gives 3 sprints and 2 winners."


@pytest.mark.parametrize(
    ("sheet", "results", "cause"),
    [
        ("dice,distanse\n1,2", "any", "did you mean 'distance'"),
        ("dice,distance\n2,", "any", "row 2: The cell for distance is blank"),
        ("dice,distance\n2.5,4", "any", "row 2: Dice must be a whole number"),
        ("dice,distance", "any", "has no sprints"),
        ("dice,distance\n2,7", "any", "no sprints to check. Row 2"),
        ("dice,distance\n2,8", "bombs", "not for bomb draws"),
        ("winner\nRed", "any", "row 2: The winner must be a seat"),
        ("winner\ntie", "any", "has no winners"),
        ("game,bomb,draw\n1,1,4\n1,1,9", "any", "row 3: This game has a first bomb already"),
        ("dice,distance,winner\n1,2,1", "winners", "need a game column"),
    ],
)
def test_bad_sheets_are_refused_with_the_cause(check, sheet, results, cause):
    with pytest.raises(InputError, match=f"^night.csv.*{cause}"):
        check(sheet, results=results)
