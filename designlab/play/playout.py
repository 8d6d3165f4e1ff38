"""Playing a game out between bots, and playing it again from the moves that were made."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from designlab.play.game import Bot, Game

Moves = Sequence[int]
"""The course of a game: at each decision with a choice, the place of the action taken among the legal ones."""


def streams(seed: int) -> tuple[Random, Random]:
    """A game's random streams, for chance and for the bots. They are apart, so another bot meets the same shuffle."""
    return Random(2 * seed), Random(2 * seed + 1)


def play_out(game: Game, bots: Sequence[Bot], rng: Random) -> Moves:
    """Have the bots, by seat, play a game to its end. None is asked without a choice."""
    moves = []
    while actions := game.legal_actions():
        if len(actions) == 1:
            game.apply(actions[0])
        else:
            game.apply(action := bots[game.current_player](game.view(game.current_player), actions, rng))
            moves.append(actions.index(action))
    return moves


def replay(game: Game, moves: Moves) -> Iterator[Any]:
    """Play a newly started game again from its moves, with no bots. Each action is yielded just before it is made."""
    places = iter(moves)
    while actions := game.legal_actions():
        yield (action := actions[next(places) if len(actions) > 1 else 0])
        game.apply(action)
