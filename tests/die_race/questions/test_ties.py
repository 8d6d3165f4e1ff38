from dataclasses import replace

import pytest

from designlab.die_race import Rules, race_odds, solve_duel
from designlab.die_race.questions import course, seats, ties
from designlab.die_race.questions.common import Players
from designlab.die_race.questions.endings import endings
from designlab.model import Estimate

BASIC = Rules.basic()
SMALL = Rules.basic(fuel=12)


def test_each_seat_has_its_own_habit_and_the_last_serves_the_rest():
    answer = seats.race_seats(BASIC, players=5, habits=(2, 4, 3, 5), other_counts=False)
    exact = race_odds(BASIC, (2, 4, 3, 5, 5))
    assert tuple(row["Wins"] for row in answer.rows) == exact.wins and answer.method.kind == "exact"
    assert tuple(row["Never sprints"] for row in answer.rows) == exact.never_sprints
    assert answer.strategies == ("The seats sprint at 2, 4, 3, 5 and 5 fuel",)


def test_the_kinds_of_tie_add_up():
    answer = ties.tie_causes(BASIC, players=3)
    assert sum(row["Of games"] for row in answer.rows) == pytest.approx(0.221135649)
    assert ties.tie_causes(BASIC).metrics["Outsider wins"] == 0 < answer.metrics["Outsider wins"]
    simulated = ties.tie_causes(Rules(players=3), games=125)
    assert sum(row["Of games"] for row in simulated.rows) == pytest.approx(simulated.metrics["Tie for first"])


def test_the_exact_track_agrees_with_a_simulated_one():
    idle = [{"when": "bomb", "do": "move", "only_if": "0"}]
    exact, played = (course.race_track(BASIC, last_space=100, habits=(6,), house_rules=each) for each in ([], idle))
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
    gaps = {row["Tie rule"]: row["Seat gap"] for row in ties.tie_verdict(BASIC, players=3, bot="sprint at 3").rows}
    assert gaps["Final bomb"] == pytest.approx(0.376886442 - 0.295892360)
    assert gaps["Next bomb"] == pytest.approx(0.378579520 - 0.293786183)


def test_perfect_play_is_solved_for_each_tie_rule():
    answer = ties.tie_verdict(SMALL, games=10)
    assert (answer.method.kind, answer.metrics["Outsider wins"]) == ("solved", 0)
    for row, name in zip(answer.rows[:4], ("final_bomb", "next_bomb", "shared", "tied_drawer"), strict=True):
        first = solve_duel(SMALL.with_changes(tie_break=name)).first_player_wins
        assert row["Seat gap"] == pytest.approx(abs(2 * first - 1))
        assert (row["Play differs"] > 0) == (name in ("next_bomb", "shared"))


def test_without_a_spare_bomb_there_is_no_next_bomb():
    answer = ties.tie_verdict(BASIC, bombs=3, players=4, habits=(3,))
    assert [row["Tie rule"] for row in answer.rows] == ["Final bomb", "Shared win", "Drawer, if tied", "Later seat"]
    assert "spare" in answer.notice and answer.decision == "Let the final bomb's drawer win only if tied"


def test_the_verdict_is_for_the_table_in_force_and_follows_the_rules():
    def verdict(**settings):
        return ties.tie_verdict(SMALL, habits=(3,), **settings)

    assert verdict(players=4, tolerance=0).headline.startswith("Have the tied draw on for the fourth bomb. With 4")
    assert verdict(players=4, tolerance=0, bombs=6, ending_bomb=5).decision.endswith("for the sixth bomb")
    assert verdict(players=4, tolerance=100).decision == "Keep the “final bomb” rule"
    duel = verdict(tolerance=0)
    assert duel.decision == "Keep the “final bomb” rule" and "with 3 players" in duel.notice


def test_the_verdict_says_when_casual_play_would_decide_otherwise():
    answer = ties.tie_verdict(BASIC, players=4, habits=(4,), sprint_at=1, tolerance=5)
    assert answer.metrics["Outsider wins"] < 0.05 < answer.metrics["Outsider wins, casual play"]
    assert answer.headline.startswith("Keep") and "casual play" in answer.notice


def test_both_panels_give_one_remedy():
    remedy = "No tie rule can even out the seats for every player count"
    assert (
        remedy in ties.tie_verdict(BASIC, habits=(3,)).headline
        and remedy in seats.race_seats(BASIC, habits=(3,)).headline
    )


@pytest.mark.parametrize(
    ("three", "margin", "remedy"),
    [
        ((0.335, 0.33, 0.335), 0, "later_seat"),
        ((0.37, 0.28, 0.35), 0, "final_bomb"),
        ((0.335, 0.33, 0.335), 0.02, None),
    ],
)
def test_a_tie_rule_is_a_remedy_only_if_it_is_sure_to_be_fair_at_every_table(three, margin, remedy):
    def table(now, later):
        wins = {"final_bomb": now, "later_seat": [Estimate(each, each - margin, each + margin) for each in later]}
        shifts = {"later_seat": [after - before for before, after in zip(now, later, strict=True)]}
        return replace(endings(SMALL, Players(habits=(3,)), 10, 1), wins=wins, shifts=shifts)

    assert seats.remedy(SMALL, {2: table((0.54, 0.46), (0.505, 0.495)), 3: table((0.37, 0.33, 0.3), three)}) == remedy


def test_simulated_endings_agree_with_exact_ones():
    """A rule that never fires sends the same game to the simulator."""
    rules = Rules.basic(fuel=12, players=3)
    idle = rules.with_changes(house_rules=[{"when": "bomb", "do": "move", "only_if": "0"}])
    exact, simulated = (endings(each, Players(habits=(2, 3, 2)), 3000, 1) for each in (rules, idle))
    assert (exact.method.kind, simulated.method.kind) == ("exact", "simulated")
    pairs = [(getattr(exact, name), getattr(simulated, name)) for name in ("tie", "outsider", "draws")]
    for name, wins in exact.wins.items():
        pairs += [
            *zip(wins, simulated.wins[name], strict=True),
            (exact.changes_hands[name], simulated.changes_hands[name]),
        ]
    assert all(abs(true - guess) <= 1.7 * guess.margin for true, guess in pairs)
