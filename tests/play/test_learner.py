from functools import partial

import numpy as np
import pytest

from designlab import InputError
from designlab.die_race import Perfect, Rules, Sprint, SprintAt, solve_duel
from designlab.die_race.box import BOX
from designlab.die_race.engine.race import deal
from designlab.play import RandomBot, advise, learn, network
from designlab.play.learner import Learned
from designlab.play.playout import streams
from designlab.play.simulation import run

SMALL = Rules.basic(fuel=10)


def features(view, actions):
    seen = [view.lead / 20, view.lead > 0, view.bomb_chance * 3, view.bombs_to_go == 1, view.actions_left - 1]
    dice = [action.dice if isinstance(action, Sprint) else 0 for action in actions]
    return [*seen, view.pile.fuel / 3], [[n > 0, n / 3, n == view.dice_ready] for n in dice]


def test_the_gradient_is_the_slope_of_what_is_maximised():
    """That is the advantage times the chosen action's chance, and the entropy, less half the value's squared error."""
    rng, doubt = np.random.default_rng(1), 0.3
    weights = rng.normal(0, 0.2, (network.FIRST_FEATURE + 6, network.WIDTH)).astype(np.float32)
    situation, actions = rng.normal(size=3), rng.normal(size=(3, 2))
    notes, gradient = network.blank_notes(), np.zeros_like(weights)
    chosen = Learned(lambda *_: (situation, actions), weights).choose(notes, None, range(3), 0, 0.5)
    network.pay(notes, 0, 1.0)
    network.find_advantages(None, notes, 0.7)
    network.add_gradient(None, notes, weights, gradient, np.array([0]), 1.0, doubt)

    def objective(w):
        rows = w[network.FIRST_FEATURE :]
        second = np.maximum([1, *situation] @ rows[:4], 0) @ w[: network.WIDTH] + w[network.BIAS]
        odds = np.exp(np.maximum(second + actions @ rows[4:], 0) @ w[network.SCORE])
        chances, decision = odds / odds.sum(), notes.decisions[0]
        error = 1 - np.maximum(second, 0) @ w[network.VALUE]
        entropy = -chances @ np.log(chances)
        return decision.advantage * chances[chosen] / decision.chance + doubt * entropy - error**2 / 2

    for row in range(len(weights)):
        nudge = np.zeros(weights.shape)
        nudge[row] = rng.normal(0, 1e-6, network.WIDTH)
        slope = (objective(weights + nudge) - objective(weights - nudge)) / 2
        assert (gradient * nudge).sum() == pytest.approx(slope, rel=0.01, abs=1e-10)


def test_it_learns_from_nothing_and_the_same_seed_gives_the_same_player():
    teach = partial(learn, partial(deal, SMALL), features, partners=[SprintAt(2)])
    one, again, other = (teach(200, seed) for seed in (1, 1, 2))
    assert np.array_equal(one.weights, again.weights) and not np.array_equal(one.weights, other.weights)
    taught = teach(3000)
    wins = [run(BOX.challenge(SMALL, taught, rival), 500, 1).rate("win") for rival in (RandomBot(), Perfect())]
    assert wins[0].low > 0.55 and wins[1].high > 0.45


def test_features_of_changing_length_are_refused():
    with pytest.raises(InputError, match="always as many numbers"):
        learn(partial(deal, SMALL), lambda view, actions: ([1] * view.turn, [[0]] * len(actions)), 200)


def test_rollouts_agree_with_the_solved_duel():
    rules = SMALL.with_changes(starting_fuel=(2, 1))
    advice = advise(BOX.start(rules, streams(1)[0]), Perfect(), games=750)
    best = advice.worth[advice.best]
    assert abs(best - solve_duel(rules).first_player_wins) < 1.7 * best.margin
    assert len(advice.worth) == 3 and not advice.is_clearly_worse(advice.best)
