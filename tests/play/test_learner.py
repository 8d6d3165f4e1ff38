from functools import partial

import numpy as np
import pytest

from designlab.die_race import Perfect, Rules, SelfTaught, SprintAt, Strong, simulate, solve_duel
from designlab.die_race.bots import self_taught
from designlab.die_race.box import BOX
from designlab.model import progress
from designlab.play import RandomBot, advise
from designlab.play.match import Challenge
from designlab.play.network import Network
from designlab.play.playout import streams
from designlab.play.simulation import run

SMALL = Rules.basic(fuel=10)


def wins(rules, bot, rival, games):
    return run(Challenge(BOX.start, rules, bot, rival), games, 1, workers=1).mean("win")


def test_the_gradients_are_the_slopes():
    rng = np.random.default_rng(1)
    network = Network([rng.normal(size=part.shape) / 4 for part in Network.blank(3, rng).weights])
    rows, wish = rng.normal(size=(5, 3)), rng.normal(size=5)
    for part, gradient in zip(network.weights, network.gradients(network.layers(rows), wish), strict=True):
        place, before = np.unravel_index(abs(gradient).argmax(), part.shape), wish @ network(rows)
        part[place] += 1e-3
        assert (wish @ network(rows) - before) / 1e-3 == pytest.approx(gradient[place], rel=0.02)
        part[place] -= 1e-3


def test_it_learns_from_nothing_and_the_same_seed_gives_the_same_player():
    one, again, other = (self_taught.teach(SMALL, 400, seed) for seed in (1, 1, 2))
    same = partial(np.array_equal, one.actor.weights[0])
    assert same(again.actor.weights[0]) and not same(other.actor.weights[0])
    taught = self_taught.teach(SMALL, 4000)
    assert wins(SMALL, taught, RandomBot(), 400).low > 0.55 and wins(SMALL, taught, Perfect(), 1000) > 0.44


def test_other_rules_are_learned_once_from_the_nearest_known_and_can_be_cancelled(monkeypatch, tmp_path):
    def cancel(*_):
        raise progress.Cancelled

    monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(self_taught, "GAMES_TO_ADAPT", 200)
    far = Rules.basic(fuel=7, max_dice=3, actions_per_turn=1)
    with progress.watching(cancel), pytest.raises(progress.Cancelled):
        SelfTaught().for_rules(far)
    first, shipped = SelfTaught().for_rules(far), SelfTaught().for_rules(Rules.basic())
    assert first.games == shipped.games + 3 * 200
    assert SelfTaught().for_rules(far.with_changes(last_space=99)) is first
    assert SelfTaught().for_rules(far.with_changes(max_dice=2)).games == first.games + 200
    assert "other rules" in str(SelfTaught(learn=False).for_rules(far))


@pytest.mark.parametrize(("rules", "rival"), [(Rules(), Strong()), (Rules.basic(players=4), SprintAt(3))])
def test_the_shipped_players_hold_their_own(rules, rival):
    assert wins(rules, SelfTaught(), rival, 1200 // rules.players) > 1 / rules.players


def test_its_games_do_not_depend_on_the_batches():
    match = Challenge(BOX.start, Rules(), SelfTaught(), SelfTaught())
    assert match.many(range(12)) == [match(seed) for seed in range(12)]
    one_by_one = simulate(Rules(), [lambda *decision: SelfTaught()(*decision)] * 2, games=12, workers=1)
    assert one_by_one.wins == simulate(Rules(), [SelfTaught()] * 2, games=12, workers=1).wins


def test_rollouts_agree_with_the_solved_duel():
    rules = SMALL.with_changes(starting_fuel=(2, 1))
    advice = advise(BOX.start(rules, streams(1)[0]), Perfect(), games=1500)
    best = advice.worth[advice.best]
    assert abs(best - solve_duel(rules).first_player_wins) < 1.7 * best.margin
    assert len(advice.worth) == 3 and not advice.is_clearly_worse(advice.best)
