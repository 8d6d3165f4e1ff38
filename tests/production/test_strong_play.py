"""The search, against games whose equilibria are known; and the shipped mixes, against all comers."""

from dataclasses import fields
from itertools import product

import numpy as np
import pytest

from designlab import InputError
from designlab.play.simulation import run
from designlab.production import Rules, SelfTaught, Tycoon, simulate
from designlab.production.bots.search import OPTIONS, Search, equilibrium
from designlab.production.bots.self_taught import shipped_mixes
from designlab.production.bots.tycoon import PLAN_FIELDS, SAVER, Mix
from designlab.production.box import BOX
from tests.production.outsiders import OUTSIDERS
from tests.production.twins import PROPOSAL, some_plans


def wins(rules, bot, games):
    return run(BOX.challenge(rules, bot, SelfTaught()), games, 1).rate("win")


def test_rock_paper_scissors_with_a_stake_on_rock_has_its_known_mix():
    gains = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    assert equilibrium(0.5 + gains / 4, np.zeros((3, 3))) == pytest.approx([1 / 4, 1 / 2, 1 / 4], abs=1e-3)


def test_three_players_who_win_by_the_lowest_unique_number_have_their_known_mix():
    def won(mine, *theirs):
        unique = [number for number in (mine, *theirs) if (mine, *theirs).count(number) == 1]
        return float(min(unique, default=None) == mine)

    table = np.reshape([won(*picks) for picks in product(range(3), repeat=3)], (3, 3, 3))
    low, other = 2 * 3**0.5 - 3, 2 - 3**0.5
    assert equilibrium(table, 0 * table) == pytest.approx([low, other, other], abs=1e-3)


def test_a_winning_plan_that_stalls_the_game_has_a_small_part():
    chances = equilibrium(np.array([[0.5, 0.4], [0.6, 0.5]]), np.array([[0, 0], [0, 1.0]]))
    assert chances[1] == pytest.approx(0.1, abs=0.02)


def test_a_search_from_a_poor_plan_beats_it_and_is_repeatable():
    rules, poor = Rules(quarters=1, least_shipment=4, seed_cubes=6, turn_limit=200), Mix((SAVER,), (1.0,))
    found, again = (Search(rules).run(poor, [Tycoon()], rounds=1) for _ in range(2))
    assert found == again
    assert run(BOX.challenge(rules, found, poor), 125, 1).rate("win") > 0.6


@pytest.mark.parametrize("rules", [Rules(), PROPOSAL], ids=["written", "proposal"])
def test_no_simple_plan_beats_the_shipped_mix(rules):
    plans = product(("holding", "own", "others", "spite", "nothing"), ("trade", "hold", "never"), (1, 10))
    assert max(wins(rules, Tycoon("rival", *plan), 25) for plan in plans) < 0.42


@pytest.mark.parametrize("bot", OUTSIDERS[1:2], ids=str)
def test_bots_from_outside_the_family_do_not_beat_it(bot):
    assert wins(Rules(), bot, 3) < 0.42


def test_the_shipped_mixes_finish_their_games():
    for rules in shipped_mixes()[0]:
        assert simulate(rules, games=125).stalled <= 5, rules


def test_a_seat_follows_each_plan_of_a_mix_as_often_as_it_should():
    mix = Mix((Tycoon(invests="never"), Tycoon(invests="hold")), (0.25, 0.75))
    games = simulate(Rules(players=2, quarters=1), [mix, SAVER], games=2_000).tally
    assert games.at_least("shares used", 2) == pytest.approx(0.75, abs=0.03)


def test_every_field_of_a_plan_is_played_and_searched():
    assert {field.name for field in fields(Tycoon)} - {"name"} == set(OPTIONS) == set(PLAN_FIELDS)
    assert len({plan.in_words() for plan in some_plans(20, 1)}) == 20


@pytest.mark.parametrize(
    "bad", [{"batch": 0}, {"wary": 101}, {"flees": "yes"}, {"ships": "now"}, {"reserve": 1.5}], ids=str
)
def test_a_plan_that_makes_no_sense_is_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Tycoon(**bad)
