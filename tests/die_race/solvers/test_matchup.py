from functools import cache

import numpy as np
import pytest

from designlab.die_race import Rules, race_odds, solve_duel, solve_solo
from designlab.die_race.bots.thumb import RuleOfThumb
from designlab.die_race.solvers.basic import BasicGame
from designlab.die_race.solvers.leads import Leads
from designlab.die_race.solvers.matchup import (
    AsIfAlone,
    Spot,
    against_perfect,
    perfect_finish,
    play_differs,
    play_out,
)
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS


def one_at_a_time(policy):
    def move(fuel, drawn, pile, rival, lead, actions):
        return int(np.ravel(policy(Spot(fuel, drawn, pile, rival, actions), np.array([lead])))[0])

    return move


def best_moves(rules):
    duel = solve_duel(rules)
    return lambda fuel, drawn, pile, rival, lead, actions: duel.best_move(
        fuel_left=fuel, bombs_drawn=drawn, pile=pile, rival_pile=rival, lead=lead, actions_left=actions
    )


@pytest.mark.parametrize("name", VARIANTS)
def test_perfect_games_come_to_the_solved_value(name):
    rules = VARIANTS[name]
    first = solve_duel(rules).first_player_wins
    assert perfect_finish(rules).wins(rules.tie_break) == pytest.approx((first, 1 - first), abs=1e-11)


@pytest.mark.parametrize("name", VARIANTS)
def test_policies_agree_with_plain_recursion(name):
    rules = VARIANTS[name]
    twin, best = plain.Duel(rules), best_moves(rules)
    cap, last = rules.max_dice, rules.ending_bomb - 1
    for policy in (
        RuleOfThumb(cap, 3),
        RuleOfThumb(cap, 3, early_at=1, behind=2, dig_after=last),
        AsIfAlone(solve_solo(rules)),
    ):
        mine = one_at_a_time(policy)
        expected = (twin.first_wins(mine, best) + 1 - twin.first_wins(best, mine)) / 2
        assert against_perfect(rules, policy) == pytest.approx(expected, abs=1e-12)
        assert expected <= 0.5 + 1e-11


def test_two_habits_agree_with_the_race_odds():
    rules = Rules.basic(fuel=18, max_dice=3)
    finish = play_out(Leads(BasicGame.of(rules)), [RuleOfThumb(3, 2), RuleOfThumb(3, 4)])
    assert finish.chances == pytest.approx(race_odds(rules, (2, 4)).finish.chances, abs=1e-12)


def test_how_often_another_tie_rule_changes_a_move():
    rules = Rules.basic(fuel=8, die_faces=(1, 2), tie_break="shared")
    ours, theirs = best_moves(rules), best_moves(rules.with_changes(tie_break="final_bomb"))
    odds = plain.sprint_odds(rules, float)

    @cache
    def differs(fuel, drawn, pile, rival, lead, actions):
        if drawn == rules.ending_bomb or fuel < 0:
            return 0
        if not actions:
            return differs(fuel, drawn, rival, pile, -lead, rules.actions_per_turn)
        if (move := ours(fuel, drawn, pile, rival, lead, actions)) != theirs(fuel, drawn, pile, rival, lead, actions):
            return 1
        if move:
            return sum(p * differs(fuel, drawn, pile - move, rival, lead + d, actions - 1) for d, p in odds(move))
        bomb = (rules.bombs - drawn) / (fuel + rules.bombs - drawn)
        bombed = differs(fuel, drawn + 1, 0, 0, lead, actions - 1)
        return bomb * bombed + (1 - bomb) * differs(fuel - 1, drawn, pile + 1, rival, lead, actions - 1)

    expected = differs(8, 0, 0, 0, 0, 2)
    assert expected > 0
    assert play_differs(rules, "final_bomb") == pytest.approx(expected, abs=1e-12)
    assert play_differs(rules, "shared") == 0
