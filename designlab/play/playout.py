"""Playing games out between bots, and playing them again from the moves that were made."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from threadpoolctl import ThreadpoolController

from designlab.play.game import Adaptive, BatchBot, Bot, Decision, Game

Moves = Sequence[int]
"""The course of a game: at each decision with a choice, the place of the action taken among the legal ones."""


def streams(seed: int) -> tuple[Random, Random]:
    """A game's random streams, for chance and for the bots. They are apart, so another bot meets the same shuffle."""
    return Random(2 * seed), Random(2 * seed + 1)


def ready(bot: Bot, rules: Any) -> Bot:
    """The bot, once it has done any solving or learning that these rules need."""
    return bot.for_rules(rules) if isinstance(bot, Adaptive) else bot


@dataclass(slots=True)
class Playout:
    """A game with a bot for each seat, and the bots' random stream. `until(game)` may stop it short of the end."""

    game: Any
    bots: Sequence[Any] | Mapping[int, Any]
    rng: Random
    until: Callable[[Any], bool] | None = None
    moves: "array[int]" = field(default_factory=lambda: array("H"))


def play_together(playouts: Sequence[Playout]) -> None:
    """Play many games in step, so that a `BatchBot` gets their decisions at once. No bot is asked without a choice."""
    playing = list(range(len(playouts)))
    with one_thread():
        while playing:
            waiting: defaultdict[BatchBot, list[Decision]] = defaultdict(list)
            for number in playing:
                playout = playouts[number]
                game, bots, until = playout.game, playout.bots, playout.until
                while (actions := game.legal_actions()) and not (until and until(game)):
                    if len(actions) == 1:
                        game.apply(actions[0])
                    elif isinstance(bot := bots[seat := game.current_player], BatchBot):
                        waiting[bot].append((game.view(seat), actions, number, seat))
                        break
                    else:
                        game.apply(action := bot(game.view(seat), actions, playout.rng))
                        playout.moves.append(actions.index(action))
            playing = []
            for bot, decisions in waiting.items():
                for (_, actions, number, _), action in zip(decisions, bot.choose_all(decisions), strict=True):
                    playouts[number].game.apply(action)
                    playouts[number].moves.append(actions.index(action))
                    playing.append(number)


def play_out(game: Game, bots: Sequence[Bot], rng: Random) -> Game:
    """The game, once the bots have played it to the end."""
    play_together([Playout(game, bots, rng)])
    return game


def replay(game: Game, moves: Moves) -> Iterator[Any]:
    """Play a newly started game again from its moves, with no bots. Each action is yielded just before it is made."""
    places = iter(moves)
    while actions := game.legal_actions():
        yield (action := actions[next(places) if len(actions) > 1 else 0])
        game.apply(action)


def one_thread() -> AbstractContextManager[Any]:
    """Keeps numpy to one thread: more only slow down such small matrices, and other cores have games of their own."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1)
    return limit


_thread_pools = cache(ThreadpoolController)
