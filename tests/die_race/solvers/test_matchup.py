import numpy as np
import pytest

from designlab.die_race import Rules, race_odds, solve_duel, solve_solo
from designlab.die_race.bots.thumb import RuleOfThumb
from designlab.die_race.solvers.basic import BasicGame
from designlab.die_race.solvers.leads import Leads
from designlab.die_race.solvers.matchup import DuelState, against_perfect, perfect_finish, play_out
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS


def one_at_a_time(policy):
    def move(fuel, drawn, pile, rival, lead, actions):
        return int(np.ravel(policy(DuelState(fuel, drawn, pile, rival, actions), np.array([lead])))[0])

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
        solve_solo(rules).policy,
    ):
        mine = one_at_a_time(policy)
        expected = (twin.first_wins(mine, best) + 1 - twin.first_wins(best, mine)) / 2
        assert against_perfect(rules, policy) == pytest.approx(expected, abs=1e-12)
        assert expected <= 0.5 + 1e-11


def test_two_habits_agree_with_the_race_odds():
    rules = Rules.basic(fuel=18, max_dice=3)
    finish = play_out(Leads(BasicGame.of(rules)), [RuleOfThumb(3, 2), RuleOfThumb(3, 4)])
    assert finish.chances == pytest.approx(race_odds(rules, (2, 4)).finish.chances, abs=1e-12)
