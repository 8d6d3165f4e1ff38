import pytest

from designlab import InputError
from designlab.die_race import Rules, race_odds, solve_duel
from designlab.die_race.questions import ties

BASIC = Rules.basic()
SMALL = Rules.basic(fuel=12)


def test_each_seat_has_its_own_slider_and_the_last_serves_the_rest():
    answer = ties.race(BASIC, players=5, first=2, second=4, fourth=5)
    assert tuple(row["Wins"] for row in answer.rows) == race_odds(BASIC, (2, 4, 3, 5, 5)).wins
    assert answer.strategies == ("In seat order, the players sprint as soon as they hold 2, 4, 3, 5 and 5 fuel",)


def test_the_kinds_of_tie_add_up():
    answer = ties.tie_causes(BASIC, players=3)
    assert sum(row["Of games"] for row in answer.rows) == pytest.approx(0.221135649)
    assert ties.tie_causes(BASIC).metrics["Outsider wins"] == 0 < answer.metrics["Outsider wins"]


def test_distances_start_certain_and_fall():
    answer = ties.race_distances(BASIC, last_space=99)
    column = [row["First"] for row in answer.rows]
    assert column[0] == pytest.approx(1) and column == sorted(column, reverse=True)
    past = next(row for row in answer.rows if row["At least"] == 100)
    assert past["First"] < answer.metrics["Track overflows"] < past["First"] + past["Second"]


def test_without_sprints_the_length_is_the_draw_of_the_ending_bomb():
    answer = ties.race_length(BASIC, actions_per_turn=1, first=99, second=99)
    assert answer.metrics["Average turns"] == 27


def test_the_tie_rules_side_by_side():
    answer = ties.tie_rules(BASIC, players=3)
    assert answer.metrics["Seat gap, final bomb"] == pytest.approx(0.376886442 - 0.295892360)
    assert answer.metrics["Seat gap, next bomb"] == pytest.approx(0.378579520 - 0.293786183)
    assert "final bomb is fairest" in answer.headline


def test_perfect_play_is_solved_for_each_tie_rule():
    for row, name in zip(ties.duel_tie_rules(SMALL).rows, ties.RULE_NAMES, strict=True):
        first = solve_duel(SMALL.with_changes(tie_break=name)).first_player_wins
        assert row["Seat gap"] == pytest.approx(abs(2 * first - 1))
        assert (row["Play differs"] > 0) == (name != "final_bomb")


def test_without_a_spare_bomb_there_is_no_next_bomb():
    answer = ties.tie_rules(BASIC, bombs=3)
    assert [row["Tie rule"] for row in answer.rows] == ["Final bomb", "Shared win"] and "spare" in answer.notice
    with pytest.raises(InputError, match="spare"):
        ties.tie_verdict(SMALL, bombs=3)


def test_the_verdict_follows_the_numbers():
    assert "draw for the fourth bomb" in ties.tie_verdict(SMALL, sprint_at=2, tolerance=0).headline
    lenient = ties.tie_verdict(SMALL, sprint_at=2, tolerance=100)
    fairer = -lenient.metrics["Seat gap added by drawing on"] >= ties.TOO_SMALL_TO_FEEL
    assert ("keep the final bomb" in lenient.headline) != fairer


def test_past_the_duels_limit_the_verdict_does_without_perfect_play():
    answer = ties.tie_verdict(BASIC, fuel=80)
    assert len(answer.rows) == 3 and "Perfect play is left out" in answer.notice
