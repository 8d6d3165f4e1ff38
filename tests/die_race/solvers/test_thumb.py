import numpy as np

from designlab.die_race import Rules
from designlab.die_race.solvers.matchup import Spot, against_perfect
from designlab.die_race.solvers.thumb import WORTH_REMEMBERING, Thumb, search, solo_tip, tip
from designlab.model.words import percent


def test_a_rule_does_what_it_says():
    thumb, leads = Thumb(max_dice=6, sprint_at=5, early_at=3, behind=10, dig_after=2), np.array([-11, -10, 0, 1])
    assert str(thumb) == (
        "Sprint at 5 fuel, or at 3 if you are level or up to 10 behind. "
        "If you lead and the next bomb ends the game, only scavenge."
    )
    assert thumb(Spot(9, 0, 2, 0, 1), leads) == 0
    assert thumb(Spot(9, 0, 4, 0, 1), leads).tolist() == [0, 4, 4, 0]
    assert thumb(Spot(9, 1, 5, 0, 1), leads) == 5
    assert thumb(Spot(9, 2, 7, 0, 1), leads).tolist() == [6, 6, 6, 0]


def test_the_search_starts_from_the_best_habit_and_keeps_only_clauses_that_pay():
    rules = Rules.basic(fuel=16)
    found = search(rules)
    chances = [found.tried[step] for step in found.steps]
    assert chances[0] == max(against_perfect(rules, Thumb(6, held)) for held in range(1, 7))
    assert len(chances) > 1 and min(np.diff(chances)) >= WORTH_REMEMBERING
    assert max(found.tried.values()) - WORTH_REMEMBERING < chances[-1] <= 0.5


def test_a_tip_names_its_game_goal_and_cost():
    found, advice = search(Rules.basic(fuel=16)), tip(Rules(fuel=16, players=4))
    assert advice.rule == str(found.best)
    assert "winning the basic game (without the 10 supply cards) with two players" in advice.basis
    assert percent(found.tried[found.best]) in advice.basis


def test_past_the_duels_limit_the_tip_is_for_driving_alone():
    advice = tip(Rules.basic(fuel=80))
    assert advice == solo_tip(Rules.basic(fuel=80))
    assert advice.rule == "Sprint at 6 fuel." and "furthest alone" in advice.basis
