from functools import partial

import numpy as np
import pytest

from designlab.die_race import Perfect, Rules, SelfTaught, SprintAt, Strong, simulate, solve_duel
from designlab.die_race.bots import self_taught, teaching
from designlab.die_race.bots.features import features
from designlab.die_race.box import BOX
from designlab.die_race.engine.game import deal
from designlab.model import progress
from designlab.model.cache import Store
from designlab.play import RandomBot, advise, learn
from designlab.play.learner import Batch, Examples
from designlab.play.match import Challenge, Match
from designlab.play.network import Network
from designlab.play.playout import streams
from designlab.play.simulation import run

SMALL = Rules.basic(fuel=10)


def wins(rules, bot, rival, games):
    return run(Challenge(BOX.start, rules, bot, rival, BOX.luck), games, 1, workers=1).rate("win")


def test_the_gradients_are_the_slopes():
    rng = np.random.default_rng(1)
    network = Network([rng.normal(size=part.shape) / 4 for part in Network.blank(3, rng).weights])
    rows, slopes = rng.normal(size=(5, 3)), rng.normal(size=5)
    for part, gradient in zip(network.weights, network.gradients(network.layers(rows), slopes), strict=True):
        place, before = np.unravel_index(abs(gradient).argmax(), part.shape), slopes @ network(rows)
        part[place] += 1e-3
        assert (slopes @ network(rows) - before) / 1e-3 == pytest.approx(gradient[place], rel=0.02)
        part[place] -= 1e-3


def test_it_learns_from_nothing_and_the_same_seed_gives_the_same_player():
    teach = partial(learn, partial(deal, SMALL), features)
    one, again, other = (teach(200, seed) for seed in (1, 1, 2))
    same = partial(np.array_equal, one.actor.weights[0])
    assert same(again.actor.weights[0]) and not same(other.actor.weights[0])
    taught = teach(4000)
    assert wins(SMALL, taught, RandomBot(), 250).low > 0.55 and wins(SMALL, taught, Perfect(), 500) > 0.44


def test_it_imitates_examples_even_where_its_own_games_say_otherwise():
    rules = SMALL.with_changes(starting_fuel=(1, 1))
    game = deal(rules, streams(1)[0])
    view, actions = game.view(0), game.legal_actions()
    batch = Batch.of(features, [(view, actions, 0, 0)], np.float32)
    for place, action in enumerate(actions):
        taught = learn(partial(deal, rules), features, 1600, examples=Examples(batch, np.array([place])))
        assert taught(view, actions, None) == action


def test_a_polish_can_be_cancelled_and_gives_one_player_whatever_was_learned_before(monkeypatch, tmp_path):
    def cancel(*_):
        raise progress.Cancelled

    def polished_after(folder, *earlier):
        monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path / folder))
        monkeypatch.setattr(self_taught, "POLISHED", Store("polished player", keep=2))
        return [SelfTaught().for_rules(rules) for rules in (*earlier, far)][-1]

    monkeypatch.setattr(self_taught, "POLISH_GAMES", 200)
    far = Rules.basic(fuel=7, max_dice=3, actions_per_turn=1)
    with progress.watching(cancel), pytest.raises(progress.Cancelled):
        polished_after("cancelled")
    cold, warm = polished_after("cold"), polished_after("warm", far.with_changes(max_dice=2))
    shipped = SelfTaught(learn=False).for_rules(far)
    assert all(map(np.array_equal, cold.actor.weights, warm.actor.weights))
    assert not np.array_equal(cold.actor.weights[0], shipped.actor.weights[0])
    assert SelfTaught().for_rules(far.with_changes(last_space=99)) is warm
    assert SelfTaught().for_rules(Rules(players=3, head_start=(0, 2))) is shipped


@pytest.mark.parametrize(("rules", "rival"), [(Rules(), Strong()), (Rules.basic(players=4), SprintAt(3))])
def test_the_shipped_player_holds_its_own(rules, rival):
    assert wins(rules, SelfTaught(learn=False), rival, 500 // rules.players) > 1 / rules.players


@pytest.mark.parametrize("changes", [{"score": "value * count + dice"}, {"actions_per_turn": 3, "max_dice": 4}])
def test_the_shipped_player_adapts_to_other_rules_with_no_learning(changes):
    assert wins(Rules.basic(fuel=20, **changes), SelfTaught(learn=False), Perfect(), 500).high > 0.475


def test_the_shipped_player_notices_a_house_rule():
    def fuel_spent(**rule):
        rules = Rules.basic(house_rules=[rule] if rule else [])
        return simulate(rules, [SelfTaught(learn=False)] * 2, games=125, workers=1).tally.mean("fuel spent")

    assert fuel_spent(when="turn_end", do="move", amount="3 * fuel").high < fuel_spent().low


def test_its_games_do_not_depend_on_the_batches():
    match = Match(BOX.start, Rules(), [SelfTaught()] * 2)
    assert match.play(range(12)).moves == [match.play(range(seed, seed + 1)).moves[0] for seed in range(12)]
    one_by_one = Match(BOX.start, Rules(), [lambda *decision: SelfTaught()(*decision)] * 2)
    assert one_by_one.play(range(12)).moves == match.play(range(12)).moves


def test_both_networks_can_be_taught_again(monkeypatch, tmp_path):
    little = {"PLAYER_GAMES": 200, "CHANCES_GAMES": 100, "REFINING_GAMES": 200, "SOLVED_DUELS": 1}
    for name, value in {"WEIGHTS": tmp_path, "MOST_FUEL_SOLVED": 12, **little}.items():
        monkeypatch.setattr(teaching, name, value)
    teaching.teach_player()
    teaching.teach_chances()
    teaching.refine_player()
    for name in ("actor.npz", "critic.npz", "chances.npz"):
        fresh, shipped = (Network.load(folder / name) for folder in (tmp_path, self_taught.WEIGHTS))
        assert [part.shape for part in fresh.weights] == [part.shape for part in shipped.weights]


def test_rollouts_agree_with_the_solved_duel():
    rules = SMALL.with_changes(starting_fuel=(2, 1))
    advice = advise(BOX.start(rules, streams(1)[0]), Perfect(), games=1500)
    best = advice.worth[advice.best]
    assert abs(best - solve_duel(rules).first_player_wins) < 1.7 * best.margin
    assert len(advice.worth) == 3 and not advice.is_clearly_worse(advice.best)
