from itertools import combinations
from random import Random

import pytest

from designlab.die_race import Rules, Strong, simulate
from designlab.die_race.engine import piles
from designlab.die_race.engine.actions import SCAVENGE, Sprint
from designlab.die_race.engine.game import start

THIEF = {"when": "turn_start", "who": "chosen", "do": "steal", "amount": "1"}
THIEVING = Rules(players=3, max_dice=3, house_rules=[THIEF])


@pytest.mark.parametrize("rules", [THIEVING, Rules(roll_fuel="when_drawn", starting_fuel=(2, 1))])
def test_sizes_and_sprints_follow_the_cards_in_each_pile(rules):
    for rng in map(Random, range(15)):
        race = start(rules, rng)
        while actions := race.legal_actions():
            race = race.redeal(race.current_player, rng)
            assert race.view(0).pile_sizes == tuple(len(pile.cards) for pile in race.piles)
            fuel = [card.fuel for card in race.piles[0]]
            totals = {sum(some) for count in range(1, 8) for some in combinations(fuel, count)}
            sprints = [Sprint(dice) for dice in range(1, rules.max_dice + 1) if dice in totals]
            assert race.setup.actions(race.piles[0]) == (SCAVENGE, *sprints)
            race.apply(rng.choice(actions))


def test_piles_are_forgotten_past_the_limit_and_the_games_stay_the_same(monkeypatch):
    def play(seed):
        return simulate(Rules(roll_fuel="when_drawn"), [Strong()] * 2, 150, seed, workers=1)

    def linked():
        seen, todo = set(), [piles.EMPTY]
        while todo:
            if (pile := todo.pop()) not in seen:
                seen.add(pile)
                todo += pile.neighbours.values()
        return len(seen)

    before = play(1)
    assert linked() > 200
    monkeypatch.setattr(piles, "PILES_REMEMBERED", 50)
    play(2)
    assert play(1) == before
    assert linked() <= 60
