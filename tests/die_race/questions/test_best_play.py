from fractions import Fraction

import pytest

from designlab import InputError
from designlab.die_race import Rules, solve, solve_duel, solve_solo
from designlab.die_race.questions import adviser, bombs, course, seats, skill, solo, ties
from designlab.die_race.solvers.solo import solo_distance
from designlab.model import Estimate
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS
from tests.topics import questions_in

SMALL = Rules.basic(fuel=12)
SMALL_POSITIONS = {
    "advise": {"fuel_left": 4, "pile": 2, "rival_pile": 1, "lead": -4},
    "race-turns": {"habits": (3,)},
    "race-track": {"habits": (3,)},
}
QUESTIONS = {
    question.name: question
    for question in (*questions_in(solo, adviser, ties), seats.race_seats, skill.race_skill, skill.rule_of_thumb)
} | {"race-turns": course.race_turns, "race-track": course.race_track}


def quickly(name):
    few = {"games": 10, "other_counts": False}
    return {key: value for key, value in few.items() if key in QUESTIONS[name].fields} | SMALL_POSITIONS.get(name, {})


@pytest.mark.parametrize("name", [name for name in QUESTIONS if name != "solo-chart"])
def test_other_rules_go_to_the_next_method(name):
    basic, full = (QUESTIONS[name](rules, **quickly(name)) for rules in (SMALL, Rules(fuel=12, last_sprint=True)))
    assert basic.method.kind != "simulated" and full.method.kind == "simulated"


def test_driving_alone_sets_the_supply_cards_aside_and_refuses_other_rules():
    assert solo.solo_chart(Rules(fuel=12)).metrics == solo.solo_chart(SMALL).metrics
    with pytest.raises(InputError, match="A last sprint"):
        solo.solo_chart(SMALL, last_sprint=True)


@pytest.mark.parametrize("name", QUESTIONS)
def test_odd_games_get_a_drawable_answer_or_a_refusal(name):
    answered = 0
    for rules in (SMALL, *VARIANTS.values()):
        try:
            answer = QUESTIONS[name](rules, **quickly(name))
        except InputError:
            continue
        chart, answered = answer.chart, answered + 1
        drawn = {chart.x, *([chart.y] if isinstance(chart.y, str) else chart.y)}
        assert all(drawn <= row.keys() for row in chart.rows or answer.rows)
        assert {type(cell) for row in answer.rows for cell in row.values()} <= {
            str,
            int,
            float,
            Fraction,
            Estimate,
            type(None),
        }
    assert answered


def test_the_solo_chart_shows_the_solved_moves():
    best, answer = solve_solo(SMALL), solo.solo_chart(SMALL, bombs_drawn=1)
    assert {cell["Best move"] for cell in answer.chart.rows} >= {"Scavenge", "Sprint"}
    for cell in answer.chart.rows:
        move = best.best_move(fuel_left=cell["Cards left"] - 3, bombs_drawn=1, pile=cell["Fuel held"])
        assert (cell["Best move"] == "Scavenge") == (move == 0)


def test_habits_lose_against_best_play():
    alone = solo.solo_chart(SMALL).metrics
    assert alone["Best habit"] == max(solo_distance(SMALL, fuel) for fuel in range(1, 7)) < alone["Average distance"]
    answer = skill.race_skill(SMALL, games=10, other_counts=False)
    assert answer.method.kind == "solved" and answer.metrics["Worth of skill"] == pytest.approx(
        0.5 - answer.metrics["Best habit wins"]
    )
    assert answer.metrics["Best habit wins"] <= skill.rule_of_thumb(SMALL).metrics["Wins"] < 0.5


def test_a_sprint_is_described_with_the_cards_in_hand():
    for cards, mean in (("", "30.1"), ("Nitrous Oxide", "50.2"), ("Lucky Charm", "40.5")):
        why = next(
            row["Why"] for row in adviser.advise(my_cards=cards, games=10).rows if row["Move"] == "Sprint with 4"
        )
        assert why.startswith(f"{mean} spaces on average") and cards in why


def test_the_adviser_ranks_every_legal_move():
    twin, position = plain.Duel(SMALL), (4, 1, 2, 1, -4, 1)
    chances = [twin.chance(move, twin.value, twin.value, *position) for move in range(3)]
    expected = dict(zip(("Scavenge", "Sprint with 1", "Sprint with 2"), chances, strict=True))
    answer = adviser.advise(SMALL, **SMALL_POSITIONS["advise"])
    assert {row["Move"]: row["Wins"] for row in answer.rows} == pytest.approx(expected)
    assert answer.rows[0]["Move"] == max(expected, key=expected.get)
    assert answer.headline.startswith(answer.rows[0]["Move"])
    why = next(row["Why"] for row in answer.rows if row["Move"] == "Scavenge")
    assert why == "42.9% chance of a bomb, with 2 cards of yours at stake and 1 in rivals' piles"


def test_a_leader_with_only_bombs_left_ends_the_game():
    answer = adviser.advise(SMALL, fuel_left=0, bombs_drawn=2, lead=1, pile=1, rival_pile=3)
    assert (answer.rows[0]["Move"], answer.metrics["Best move wins"]) == ("Scavenge", 1)
    assert adviser.best_moves(SMALL, digging_with=2, span=20).rows[0]["Dig at a lead of"] == "+1 to +20"


def test_the_move_chart_shows_the_solved_moves():
    answer, duel = adviser.best_moves(SMALL, rival_pile=1, span=20), solve_duel(SMALL)
    assert {cell["Best move"] for cell in answer.chart.rows} >= {"Scavenge", "Sprint"}
    for cell in answer.chart.rows:
        position = {"fuel_left": 6, "bombs_drawn": 1, "rival_pile": 1, "actions_left": 1}
        move = duel.best_move(**position, pile=cell["My fuel"], lead=cell["My lead"])
        assert (cell["Best move"] == "Scavenge") == (move == 0)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"my_cards": "Dynamite, dynamite"}, "need 2 × Dynamite, but the game has 1"),
        ({"my_cards": "Dynamite", "scrap": "Dynamite"}, "need 2 × Dynamite"),
        ({"my_cards": "Dinamite"}, "Did you mean 'Dynamite'"),
        ({"bombs_drawn": 3}, "third bomb ends the game"),
        ({"fuel_left": 46}, "50 cards beside the bombs, but this position needs 52"),
        ({"fuel_left": 0, "scrap": "none"}, "need 48 × Fuel"),
        ({"bombs_drawn": 3}, "it is over"),
        ({"bombs_returned": 2}, "only if it was drawn"),
        ({"my_seat": 3}, "no seat 3"),
        ({"actions_left": 3, "supplies": ()}, "A turn has 2 actions"),
        ({"fuel_left": 33, "lead": 50, "supplies": (), "players": 3, "third_pile": 0}, "leads are impossible"),
        ({"fuel_left": 44, "lead": 5_000}, "leads are impossible"),
        ({"lead": 5_000, "my_turn": 8}, "leads are impossible"),
        ({"lead": -2_500, "my_turn": 8}, "leads are impossible"),
        ({"lead": 5_000}, "leads are impossible"),
        ({"lead": 1_000, "my_turn": 2, "players": 3}, "leads are impossible"),
        ({"fuel_left": 44, "lead": -200}, "leads are impossible"),
        ({"bomb_spacing": "one_per_pile", "fuel_left": 2}, "a bomb in each pile"),
        ({"past_the_end": "first_wins", "my_space": 199}, "the track ends"),
        ({"my_dice": (1, 2)}, "one face for each plain fuel"),
    ],
)
def test_a_position_that_cannot_happen_is_refused(settings, reason):
    with pytest.raises(InputError, match=reason):
        adviser.advise(Rules(), games=10, **settings)


def test_the_adviser_takes_the_real_game():
    rules = Rules(players=4, house_rules=[{"when": "bomb", "do": "move", "amount": -5}])
    position = {"my_cards": "Adrenaline", "pile": 5, "lead": -30, "bombs_drawn": 2, "fuel_left": 3, "scrap": ""}
    answer = adviser.advise(rules, games=2000, **position)
    cost = {row["Move"]: row["Gives away"] for row in answer.rows}
    assert cost.keys() == {"Scavenge", "Use Adrenaline", *(f"Sprint with {dice}" for dice in range(1, 6))}
    assert cost["Sprint with 1"].low > 0 and answer.headline.startswith(("Use Adrenaline", "Sprint with 5"))


def test_a_small_position_under_a_house_rule_is_solved():
    rules = Rules.basic(fuel=5, house_rules=[{"when": "bomb", "do": "move", "amount": -5}])
    answer = adviser.advise(rules, pile=0, rival_pile=0, fuel_left=5, bombs_drawn=0, lead=0, actions_left=2)
    assert "general solver" in answer.method.detail
    assert answer.metrics["Best move wins"] == pytest.approx(solve(rules).wins[0])


@pytest.mark.parametrize(
    "changes",
    [
        {"first_turn_actions": (2, 1)},
        {"first_turn_actions": (2, 1), "bomb_hits": "drawer"},
        {"house_rules": [{"when": "sprint", "do": "move", "amount": 9, "only_if": "turn <= 2"}]},
    ],
)
def test_the_adviser_agrees_with_the_solver_on_the_first_turn(changes):
    rules, empty = Rules.basic(fuel=4, **changes), {"pile": 0, "rival_pile": 0, "lead": 0, "bombs_drawn": 0}
    first, later = (adviser.advise(rules, **empty, fuel_left=4, actions_left=2, my_turn=n) for n in (0, 1))
    assert first.metrics == later.metrics
    assert first.metrics["Best move wins"] == pytest.approx(solve(rules).wins[0])
    assert any("my first turn" in each for each in first.assumptions)
    assert not any("my first turn" in each for each in later.assumptions)


def test_the_adviser_takes_the_turn_that_it_is_told():
    rules = Rules.basic(fuel=4, house_rules=[{"when": "sprint", "do": "move", "amount": 99, "only_if": "turn == 5"}])
    position = {"pile": 1, "rival_pile": 0, "lead": -30, "fuel_left": 0, "bombs_drawn": 2}
    wins = [adviser.advise(rules, **position, my_turn=n).metrics["Best move wins"] for n in (3, 4)]
    assert wins == pytest.approx([1, 0])


def test_no_more_cards_are_left_than_the_deck_starts_with():
    rules = Rules.basic(fuel=12, starting_fuel=(2, 2))
    assert max(row["Fuel left"] for row in adviser.best_moves(rules, digging_with=2, rival_pile=0).rows) == 8
    assert adviser.best_moves(rules, rival_pile=0, deck_left=100).headline.count("deck has 8 cards")
    with pytest.raises(InputError, match="starts with 8 cards beside the bombs"):
        adviser.advise(rules, pile=1, rival_pile=0, lead=0, fuel_left=9)


def test_digging_is_shown_only_where_a_stacked_deck_can_be():
    rules = Rules.basic(bomb_spacing="one_per_pile")
    chances = {row["Fuel left"]: row["Bomb next"] for row in adviser.best_moves(rules, digging_with=6).rows}
    assert chances == {fuel: pytest.approx(1 / (fuel - 9) if fuel <= 20 else 0) for fuel in range(10, 31, 2)}


def test_the_best_moves_leave_out_a_lead_that_nobody_can_have():
    headline = adviser.best_moves(Rules.basic(fuel=20), deck_left=80).headline
    assert headline.startswith("When level, wait for more than 2 fuel. ")


@pytest.mark.parametrize("lead", [400, -400])
def test_a_game_that_is_won_or_lost_whatever_the_move_is_called_decided(lead):
    answer = adviser.advise(lead=lead, fuel_left=3, bombs_drawn=2, pile=1, my_turn=12)
    assert "decided" in answer.headline and not answer.undecided and answer.method.games == 2_000


@pytest.mark.parametrize(
    "changes",
    [
        *({"ending_bomb": 1}, {"fuel": 6}, {"bombs": 1, "ending_bomb": 1}, {"actions_per_turn": 1}, {"players": 6}),
        *({"bombs": 12, "bomb_spacing": "one_per_pile"}, {"actions_per_turn": 3, "fuel": 14, "supplies": ()}),
    ],
)
@pytest.mark.parametrize("question", [adviser.advise, adviser.best_moves, bombs.bomb_risk], ids=lambda each: each.name)
def test_no_question_refuses_its_own_defaults(question, changes):
    assert question(Rules(**changes), **({"games": 10} if question.simulated else {})).rows


def test_a_long_deck_is_not_taken_for_a_stall():
    answer = course.race_turns(fuel=400, bot="sprint at 3", games=500)
    assert answer.method.stalled == 0 and answer.metrics["Long (1 in 10)"] > 200
