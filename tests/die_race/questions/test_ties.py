import pytest

from designlab.die_race import Rules, race_odds, solve_duel
from designlab.die_race.questions import course, seats, ties
from designlab.die_race.questions.common import tables_for
from designlab.die_race.questions.endings import endings

BASIC = Rules.basic()
SMALL = Rules.basic(fuel=12)


def test_each_seat_has_its_own_habit_and_the_last_serves_the_rest():
    answer = seats.race_seats(BASIC, players=5, habits=(2, 4, 3, 5), other_counts=False)
    exact = race_odds(BASIC, (2, 4, 3, 5, 5))
    assert tuple(answer.rows[0].values())[-5:] == exact.wins and answer.method.kind == "exact"
    assert answer.metrics["Most left at the start"] == pytest.approx(float(sum(exact.never_sprints) / 5))


def test_the_kinds_of_tie_add_up():
    answer = ties.tie_causes(BASIC, players=3)
    assert sum(row["Of games"] for row in answer.rows) == pytest.approx(0.221135649)
    assert ties.tie_causes(BASIC).metrics["Outsider wins"] == 0 < answer.metrics["Outsider wins"]
    simulated = ties.tie_causes(Rules(players=3), games=125)
    assert sum(row["Of games"] for row in simulated.rows) == pytest.approx(simulated.metrics["Tie for first"])


def test_the_exact_track_agrees_with_a_simulated_one():
    idle = [{"when": "bomb", "do": "move", "only_if": "0"}]
    exact, played = (
        course.race_track(BASIC, last_space=100, habits=(6,), other_counts=False, house_rules=each)
        for each in ([], idle)
    )
    assert (exact.method.kind, played.method.kind) == ("exact", "simulated")
    for name, value in played.metrics.items():
        assert abs(exact.metrics[name] - value) <= 1.7 * value.margin
    past = next(row for row in exact.rows if row["Space"] == 100)
    assert (
        past["First seat"]
        < past["Passed"]
        == exact.metrics["Track overflows"]
        < past["First seat"] + past["Second seat"]
    )


def test_without_sprints_the_length_is_the_draw_of_the_ending_bomb():
    assert course.race_turns(BASIC, actions_per_turn=1, habits=(99,)).metrics["Average turns"] == 27


def test_the_tie_rules_side_by_side():
    answer = ties.tie_verdict(BASIC, players=3, bot="sprint at 3", other_counts=False)
    gaps = {row["Tie rule"]: row["Worst seat gap"] for row in answer.rows}
    assert gaps["Final bomb"] == pytest.approx(0.376886442 - 0.295892360)
    assert gaps["Next bomb"] == pytest.approx(0.378579520 - 0.293786183)


def test_a_duel_between_experts_is_solved():
    answer = ties.tie_verdict(SMALL, bot="self-taught", other_counts=False, games=10)
    assert (answer.method.kind, answer.metrics["Outsider wins"]) == ("solved", 0)
    assert answer.rows[0]["Worst seat gap"] == pytest.approx(2 * solve_duel(SMALL).first_player_wins - 1)


def test_without_a_spare_bomb_there_is_no_next_bomb():
    answer = ties.tie_verdict(BASIC, bombs=3, habits=(3,))
    assert [row["Tie rule"] for row in answer.rows] == ["Final bomb", "Shared win", "Drawer, if tied", "Later seat"]
    assert answer.decision == "Let the final bomb's drawer win only if tied"


def test_the_verdict_is_for_the_worst_table_and_follows_the_rules():
    def verdict(**settings):
        return ties.tie_verdict(SMALL, habits=(3,), **settings)

    assert verdict(tolerance=0).decision == "Have the tied draw on for the fourth bomb"
    assert verdict(tolerance=0, bombs=6, ending_bomb=5).decision.endswith("for the sixth bomb")
    assert verdict(tolerance=100).decision == verdict(other_counts=False).decision == "Keep the “final bomb” rule"


def test_outsiders_win_too_often_at_a_casual_table_of_the_standard_game():
    answer = ties.tie_verdict.without_doubts()(games=2000)
    assert answer.metrics["Most outsider wins"].low > 0.02 and answer.metrics["Outsider wins"] == 0
    assert answer.scopes["Most outsider wins"].startswith("4 casual") and answer.decision.startswith("Have the tied")
    charted = sum(bar["Games"] for bar in answer.drawn if bar["Table"] == answer.scopes["Worst tie rate"])
    assert charted == pytest.approx(answer.metrics["Worst tie rate"])


def test_simulated_endings_agree_with_exact_ones():
    """A rule that never fires sends the same game to the simulator."""
    rules = Rules.basic(fuel=12, players=3)
    idle = rules.with_changes(house_rules=[{"when": "bomb", "do": "move", "only_if": "0"}])
    tables = [*tables_for(rules, "self-taught", (2, 3, 2)), *tables_for(idle, "self-taught", (2, 3, 2))]
    exact, simulated = endings(tables, 20_000, 1, each_tie_rule=True)
    assert (exact.method.kind, simulated.method.kind) == ("exact", "simulated")
    pairs = [(true, simulated.figures[name]) for name, true in exact.figures.items()]
    for name, wins in exact.wins_under.items():
        pairs += zip(wins, simulated.wins_under[name], strict=True)
    assert len(pairs) > 25 and all(abs(true - guess) <= 1.7 * guess.margin for true, guess in pairs)
