import re
from threading import Event

import pytest

from designlab.catalogue import BOXES
from designlab.die_race import Rules
from designlab.die_race.bots import advice
from designlab.play.table import Table
from designlab.workbook import ask, play_table, use_rules
from tests.views.driving import restart


@pytest.fixture(autouse=True)
def a_quick_coach(monkeypatch):
    monkeypatch.setattr(advice, "COACH_GAMES", 20)


def shown(table):
    table.connect()
    table.wait()
    assert not table.status["problem"]
    return table.html


def first_move(table):
    table.act("move", re.search(r'data-action="move" data-value="(.+?)"', shown(table))[1])


@pytest.mark.parametrize("game", BOXES)
def test_a_move_a_stale_click_and_undo(game):
    table = play_table(game)
    opening = shown(table)
    first_move(table)
    assert shown(table) != opening
    table.act("move", "0:0")
    shown(table)
    assert len(table.table.moves) == 1
    table.act("back")
    assert shown(table) == opening


@pytest.mark.parametrize("game", BOXES)
def test_a_table_of_bots_plays_to_the_end(game):
    table = play_table(game)
    shown(table)
    table.act("seat", "0", next(iter(table.bots)))
    assert re.search(r"wins|share the win", shown(table))


def test_hot_seat_hides_the_cards_until_the_next_player_has_the_screen():
    table = play_table("die_race")
    shown(table)
    table.act("seat", "1", "a person")
    while "I am Player 2" not in shown(table):
        first_move(table)
    assert "dl-seat" not in shown(table)
    assert 'data-action="move"' not in shown(table)
    table.act("reveal")
    assert 'data-action="move"' in shown(table)


def test_a_designers_bot_takes_a_seat_and_its_illegal_move_is_shown():
    table = play_table("die_race", bots={"<b>mine": lambda view, actions, rng: "fly"})
    assert "(&lt;b&gt;mine bot)" in shown(table)
    for _ in range(2):
        first_move(table)
    table.wait()
    assert "fly" in table.status["problem"]


@pytest.mark.parametrize("game", BOXES)
def test_a_game_in_progress_outlives_a_restart_and_a_change_of_rules(game):
    table = play_table(game)
    shown(table)
    table.working.change({"players": 4})
    assert "Player 4" in shown(table)
    for _ in range(3):
        first_move(table)
    shown(table)
    table.working.change({"players": 2})
    before = shown(table)
    assert "keeps the rules that it began with" in before
    restart()
    again = play_table(game)
    assert shown(again) == before
    again.act("seed", "2")
    assert "Player 3" not in shown(again)


def test_the_table_shows_the_advisers_numbers_and_then_the_costliest_moves():
    use_rules(Rules.basic(fuel=10, starting_fuel=(3, 0)))
    table = play_table("die_race")
    position = {"pile": 3, "rival_pile": 0, "lead": 0, "fuel_left": 7, "bombs_drawn": 0, "actions_left": 2}
    answer = ask("advise", **position)
    assert all(f"wins {answer.text('Wins', row['Wins'])}" in shown(table) for row in answer.rows)
    while "to move" in shown(table):
        first_move(table)  # never sprinting
    assert re.search("The moves that cost most.*“Scavenge” won .* where “Sprint with", shown(table))


def test_a_move_never_waits_for_its_hint(monkeypatch):
    thinking, done = Event(), Event()

    def slow_advice(_table):
        thinking.set()
        done.wait(20)
        done.set()

    monkeypatch.setattr(Table, "advice", slow_advice)
    table = play_table("die_race")
    table.connect()
    assert thinking.wait(60)
    table.act("move", "0:0")
    table.worker.wait()
    assert not done.is_set() and 'data-value="1:0"' in table.html
    done.set()
