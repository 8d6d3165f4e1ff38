from fractions import Fraction

import pytest

from designlab import InputError
from designlab.die_race import Rules, solve_duel, solve_solo
from designlab.die_race.questions import luck, ties
from designlab.model.words import percent
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS

SMALL = Rules.basic(fuel=12)
SMALL_POSITIONS = {"advise": {"fuel_left": 4, "pile": 2, "rival_pile": 1, "lead": -4}}
QUESTIONS = {question.name: question for question in (*luck.QUESTIONS, *ties.QUESTIONS)}


@pytest.mark.parametrize("name", QUESTIONS)
def test_other_rules_get_the_basic_game_and_are_told_what_is_left_out(name):
    settings = SMALL_POSITIONS.get(name, {})
    basic = QUESTIONS[name](SMALL, **settings)
    full = QUESTIONS[name](Rules(fuel=12, roll_fuel="when_drawn"), **settings)
    assert full.headline == basic.headline and full.headline.startswith("Basic game")
    assert "Left out: the 10 supply cards and rolling fuel when it is drawn." in full.notice
    assert "Left out" not in basic.notice
    assert "Fuel is rolled: at the sprint" in full.assumptions


@pytest.mark.parametrize("name", QUESTIONS)
def test_odd_games_get_a_drawable_answer_or_a_refusal(name):
    answered = 0
    for rules in (SMALL, *VARIANTS.values()):
        try:
            answer = QUESTIONS[name](rules, **SMALL_POSITIONS.get(name, {}))
        except InputError:
            continue
        chart, answered = answer.chart, answered + 1
        drawn = {chart.x, *([chart.y] if isinstance(chart.y, str) else chart.y)}
        assert all(drawn <= row.keys() for row in chart.rows or answer.rows)
        assert {type(cell) for row in answer.rows for cell in row.values()} <= {str, int, float, Fraction, type(None)}
    assert answered


@pytest.mark.parametrize("question", luck.QUESTIONS, ids=lambda question: question.name)
def test_every_headline_names_its_goal(question):
    answer = question(SMALL, **SMALL_POSITIONS.get(question.name, {}))
    goal = "average distance" if question.name.startswith("solo") else "to win"
    assert goal in answer.headline.split(":")[0] and goal in answer.method.detail


def test_a_duel_for_a_larger_table_says_so():
    answer = luck.duel(SMALL, players=4)
    assert answer.metrics["First seat wins"] == solve_duel(SMALL).first_player_wins
    assert "all but 2 of the 4 players" in answer.notice


def test_the_solo_chart_shows_the_solved_moves():
    solo, answer = solve_solo(SMALL), luck.solo_chart(SMALL, bombs_drawn=1)
    assert {cell["Best move"] for cell in answer.chart.rows} >= {"Scavenge", "Sprint"}
    for cell in answer.chart.rows:
        move = solo.best_move(fuel_left=cell["Cards left"] - 3, bombs_drawn=1, pile=cell["Fuel held"])
        assert (cell["Best move"] == "Scavenge") == (move == 0)


def test_habits_lose_against_best_play():
    *habits, best = luck.solo_habits(SMALL).rows
    assert all(row["Loses"] == best["Average"] - row["Average"] > 0 for row in habits)
    wins = luck.duel_habits(SMALL).metrics["Best habit wins"]
    assert wins <= luck.rule_of_thumb(SMALL).metrics["Wins"] < 0.5


def test_the_adviser_ranks_every_legal_move():
    twin, position = plain.Duel(SMALL), (4, 1, 2, 1, -4, 1)
    chances = [twin.chance(move, twin.value, twin.value, *position) for move in range(3)]
    expected = dict(zip(("Scavenge", "Sprint with 1", "Sprint with 2"), chances, strict=True))
    answer = luck.advise(SMALL, **SMALL_POSITIONS["advise"])
    assert {row["Move"]: row["Wins"] for row in answer.rows} == pytest.approx(expected)
    assert answer.rows[0]["Move"] == max(expected, key=expected.get)
    assert answer.rows[0]["Move"].lower() in answer.headline
    why = next(row["Why"] for row in answer.rows if row["Move"] == "Scavenge")
    bombed, fuelled = percent(1 - twin.value(4, 2, 0, 0, 4, 2)), percent(1 - twin.value(3, 1, 1, 3, 4, 2))
    assert why == f"A bomb (42.9%) takes my 2 fuel and my rival's 1, and I win {bombed}; with fuel I win {fuelled}."


def test_a_leader_with_only_bombs_left_ends_the_game():
    answer = luck.advise(SMALL, fuel_left=0, bombs_drawn=2, lead=1, pile=1, rival_pile=3)
    assert "scavenge. That wins 100%" in answer.headline
    assert luck.dig(SMALL, pile=2, span=20).rows[0]["Dig at a lead of"] == "+1 to +20"


def test_the_move_chart_shows_the_solved_moves():
    answer, duel = luck.best_moves(SMALL, rival_pile=1, span=20), solve_duel(SMALL)
    assert {cell["Best move"] for cell in answer.chart.rows} >= {"Scavenge", "Sprint"}
    for cell in answer.chart.rows:
        position = {"fuel_left": 6, "bombs_drawn": 1, "rival_pile": 1, "actions_left": 1}
        move = duel.best_move(**position, pile=cell["My fuel"], lead=cell["My lead"])
        assert (cell["Best move"] == "Scavenge") == (move == 0)
