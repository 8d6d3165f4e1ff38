import pytest

from designlab import InputError
from designlab.die_race import Rules, race_odds, solve_duel
from designlab.die_race.questions import habits, ties
from designlab.die_race.questions.endings import under_habits

BASIC = Rules.basic()
SMALL = Rules.basic(fuel=12)


def test_each_seat_has_its_own_slider_and_the_last_serves_the_rest():
    answer = habits.race(BASIC, players=5, first=2, second=4, fourth=5)
    assert tuple(row["Wins"] for row in answer.rows) == race_odds(BASIC, (2, 4, 3, 5, 5)).wins
    assert answer.strategies == ("In seat order, the players sprint as soon as they hold 2, 4, 3, 5 and 5 fuel",)


def test_the_kinds_of_tie_add_up():
    answer = habits.tie_causes(BASIC, players=3)
    assert sum(row["Of games"] for row in answer.rows) == pytest.approx(0.221135649)
    assert habits.tie_causes(BASIC).metrics["Outsider wins"] == 0 < answer.metrics["Outsider wins"]


def test_distances_start_certain_and_fall():
    answer = habits.race_distances(BASIC, last_space=99)
    column = [row["First"] for row in answer.rows]
    assert column[0] == pytest.approx(1) and column == sorted(column, reverse=True)
    past = next(row for row in answer.rows if row["At least"] == 100)
    assert past["First"] < answer.metrics["Track overflows"] < past["First"] + past["Second"]


def test_without_sprints_the_length_is_the_draw_of_the_ending_bomb():
    answer = habits.race_length(BASIC, actions_per_turn=1, first=99, second=99)
    assert answer.metrics["Average turns"] == 27


def test_the_tie_rules_side_by_side():
    answer = ties.tie_rules(BASIC, players=3)
    assert answer.metrics["Seat gap, final bomb"] == pytest.approx(0.376886442 - 0.295892360)
    assert answer.metrics["Seat gap, next bomb"] == pytest.approx(0.378579520 - 0.293786183)
    assert "no rule is clearly fairer to the seats than the final bomb" in answer.headline


def test_perfect_play_is_solved_for_each_tie_rule():
    for row, name in zip(
        ties.duel_tie_rules(SMALL).rows, ("final_bomb", "next_bomb", "shared", "tied_drawer"), strict=True
    ):
        first = solve_duel(SMALL.with_changes(tie_break=name)).first_player_wins
        assert row["Seat gap"] == pytest.approx(abs(2 * first - 1))
        assert (row["Play differs"] > 0) == (name in ("next_bomb", "shared"))


def test_without_a_spare_bomb_there_is_no_next_bomb():
    answer = ties.tie_rules(BASIC, bombs=3)
    assert [row["Tie rule"] for row in answer.rows] == [
        "Final bomb",
        "Shared win",
        "Drawer, if tied",
        "Later seat",
    ] and "spare" in answer.notice
    with pytest.raises(InputError, match="spare"):
        ties.tie_verdict(SMALL, bombs=3)


QUICKLY = {"games": 300, "learn": False}


def test_the_verdict_is_for_the_table_in_force_and_follows_the_numbers():
    strict, lenient = (ties.tie_verdict(SMALL, players=4, tolerance=n, **QUICKLY) for n in (0, 100))
    assert strict.headline.startswith("Draw for the fourth bomb: 4 strong players tie")
    assert lenient.headline.startswith("Keep the final bomb")
    assert [row["Players"] for row in strict.rows[:2]] == ["4, strong", "4, casual"] and len(strict.rows) == 6
    duel = ties.tie_verdict(SMALL, tolerance=0, **QUICKLY)
    assert (duel.method.kind, duel.metrics["Outsider wins"]) == ("solved", 0)
    assert "With 3 or 4 strong players" in duel.notice


def test_the_verdict_says_when_casual_play_would_decide_otherwise():
    answer = ties.tie_verdict(BASIC, players=4, tolerance=5, games=600, learn=False)
    strong, casual = answer.rows[:2]
    assert strong["Outsider wins"] < 0.05 < casual["Outsider wins"]
    assert answer.headline.startswith("Keep") and "For casual players you would draw for the fourth" in answer.headline


def test_simulated_endings_agree_with_exact_ones():
    """A rule that never fires sends the same game to the simulator."""
    rules = Rules.basic(fuel=12, players=3)
    idle = rules.with_changes(house_rules=[{"when": "bomb", "do": "move", "only_if": "0"}])
    (exact, _), (simulated, _) = (under_habits(each, (2, 3, 2), 3000, 1) for each in (rules, idle))
    assert (exact.method.kind, simulated.method.kind) == ("exact", "simulated")
    pairs = [(getattr(exact, name), getattr(simulated, name)) for name in ("tie", "outsider", "draws")]
    for name, wins in exact.wins.items():
        pairs += [
            *zip(wins, simulated.wins[name], strict=True),
            (exact.changes_hands[name], simulated.changes_hands[name]),
        ]
    assert all(abs(true - guess) <= 1.7 * guess.margin for true, guess in pairs)
