"""The one shape that every game has."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any, Protocol, Self

from designlab.errors import InputError
from designlab.play.luck import Luck

MOST_SEATS = 64

Measures = dict[str, float]
"""Numbers about one game. Each has few distinct values (counts, 0 or 1, shares), so tallies stay small."""

Bot = Callable[[Any, Sequence[Any], Random], Any]
"""`bot(view, legal actions, random stream) -> action`. A bot keeps no state from one game to the next."""


class Adaptive:
    """A bot that has work to do for each set of rules, such as solving them. A simulation has it done once."""

    def for_rules(self, rules: Any) -> Bot:
        """The bot that is ready to play under these rules."""
        raise NotImplementedError


def ready(bot: Bot, rules: Any) -> Bot:
    """The bot, once it has done any solving or learning that these rules need."""
    return bot.for_rules(rules) if isinstance(bot, Adaptive) else bot


@cache
def rivals_of(seat: int, players: int) -> tuple[int, ...]:
    """The other seats, in the order that they play after this one."""
    return *range(seat + 1, players), *range(seat)


class Game(Protocol):
    """One game in progress. An action is any hashable value whose `str` is a label for a button.

    All chance comes from the random stream that the game was started with, so a seed and a list of
    actions replay it.
    """

    @property
    def current_player(self) -> int:
        """The seat that must decide now, from 0. It need not be the seat whose turn it is."""

    @property
    def turns(self) -> int:
        """Turns begun so far, by all players together."""

    @property
    def standings(self) -> Sequence[tuple[int, ...]]:
        """Everyone's scores, of which the last are the present ones. Lead changes are counted along this list."""

    @property
    def stalled(self) -> bool:
        """Whether the game was stopped because it would not end, as by the turn limit."""

    log: list[str] | None
    """Set this to a list, and the game adds a sentence for each event that all players see."""

    def legal_actions(self) -> Sequence[Any]:
        """Empty once the game is over, and never before."""

    def apply(self, action: Any) -> None:
        """Raises `InputError`, and changes nothing, if the action is not legal."""

    def is_terminal(self) -> bool: ...

    def view(self, seat: int) -> Any:
        """All that this seat may know, and no more, as an immutable snapshot."""

    def winners(self) -> Sequence[int]:
        """Who shares the win, after any tie-breaker. In a stalled game, the leaders."""

    def measures(self) -> Measures:
        """The game's own numbers, at its end."""

    def components(self) -> Mapping[Hashable, int]:
        """How many of each card or cube there are, wherever they lie. Play never changes this."""


class Searchable(Game, Protocol):
    """A game that the solver, the learner and the adviser can take. All its chance comes from a `Luck`."""

    def copy(self, luck: Luck) -> Self:
        """The same position, to be played on with other luck."""

    def redeal(self, seat: int, rng: Random) -> Self:
        """A copy that looks the same from this seat, with the hidden cards dealt again and fresh luck."""

    def key(self) -> Hashable:
        """The position, without its log or statistics."""


Deal = Callable[[Luck], Searchable]
Payoff = Callable[[Any], Sequence[float]]
"""What each seat gets from a finished game."""


def illegal(action: object, legal: Sequence[object]) -> InputError:
    """The error for an action that is not among the legal ones."""
    allowed = f"Choose from: {'; '.join(map(str, legal))}." if legal else "The game is over."
    return InputError(f"“{action}” is not a legal action now. {allowed}")


def event_row(game: Any, seat: int, event: str) -> dict[str, Any]:
    """The columns that every event has: the turn, whose event it is, its name, and each seat's score just after it."""
    scores = {f"score_{each}": score for each, score in enumerate(game.standings[-1])}
    return {"turn": game.turns, "seat": seat, "event": event, **scores}


def win_shares(game: Game) -> list[float]:
    """Each seat's share of the win in a finished game: 1 for a lone winner, and equal parts for several."""
    winners = game.winners()
    return [(seat in winners) / len(winners) for seat in range(len(game.standings[-1]))]


@dataclass(frozen=True)
class RandomBot:
    """Any legal action, with equal chances."""

    def __call__(self, view: object, actions: Sequence[Any], rng: Random) -> Any:
        return rng.choice(actions)

    def __str__(self) -> str:
        return "random"
