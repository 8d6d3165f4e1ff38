"""What must hold of any game, checked by random play."""

from collections import Counter
from random import Random

import pytest

from designlab import InputError
from designlab.play.match import design_measures
from designlab.play.scene import Scene


def check_random_play(box, rules, seed, bots=None):
    """Play one game, checking the protocol at every step. The bots default to a mix of all in the box."""
    rng = Random(seed)
    bots = bots or [rng.choice(list(box.bots.values())) for _ in range(rules.players)]
    game = box.start(rules, Random(seed))
    game.log = []
    components = +Counter(game.components())
    played = []
    while not game.is_terminal():
        seat, actions = game.current_player, game.legal_actions()
        assert 0 <= seat < rules.players
        assert actions
        assert len({str(action) for action in actions}) == len(set(actions)) == len(actions)
        view = game.view(seat)
        with pytest.raises(InputError):
            game.apply("not an action")
        assert game.view(seat) == view
        action = rng.choice(actions) if rng.random() < 0.3 else bots[seat](view, actions, rng)
        assert isinstance(box.odds(view, action), str)
        assert isinstance(box.scene(view), Scene)
        before = repr(view)
        game.apply(action)
        played.append(action)
        assert repr(view) == before, "a view is a snapshot"
        assert +Counter(game.components()) == components

    assert not game.legal_actions()
    assert isinstance(box.scene(game.view(0)), Scene)
    assert game.log
    measures = design_measures(game) | game.measures()
    assert sum(measures[f"win {seat}"] for seat in range(rules.players)) == pytest.approx(1)

    replay = box.start(rules, Random(seed))
    for action in played:
        replay.apply(action)
    assert replay.is_terminal()
    assert (replay.standings, replay.measures()) == (game.standings, game.measures())
    return game
