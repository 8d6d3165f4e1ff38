"""The one shape that every game has."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from random import Random
from typing import Any, Protocol, Self

from designlab.errors import InputError
from designlab.model import Rules
from designlab.play.luck import Luck
from designlab.play.scene import Scene

Measures = dict[str, float]
"""Numbers about one game. Each has few distinct values (counts, 0 or 1, shares), so tallies stay small."""

Bot = Callable[[Any, Sequence[Any], Random], Any]
"""`bot(view, legal actions, random stream) -> action`. A bot keeps no state from one game to the next."""


Decision = tuple[Any, Sequence[Any], int, int]
"""(view, legal actions, the game's number among those being played together, seat)."""


class BatchBot:
    """A bot that is quicker for deciding in many games at once, as a neural network is."""

    def choose_all(self, decisions: Sequence[Decision]) -> list[Any]:
        """One of the legal actions for each decision."""
        raise NotImplementedError

    def __call__(self, view: Any, actions: Sequence[Any], rng: Random) -> Any:
        return self.choose_all([(view, actions, 0, 0)])[0]


class Adaptive:
    """A bot that has work to do for each set of rules, such as solving them. A simulation has it done once."""

    def for_rules(self, rules: Any) -> Bot:
        """The bot that is ready to play under these rules."""
        raise NotImplementedError


@cache
def rivals_of(seat: int, players: int) -> tuple[int, ...]:
    """The other seats, in the order that they play after this one."""
    return *range(seat + 1, players), *range(seat)


class Game(Protocol):
    """One game in progress. An action is any hashable value whose `str` is a label for a button.

    All chance comes from the random stream that the game was started with, so a seed and a list of
    actions replay it.
    """

    current_player: int
    """The seat that must decide now, from 0. It need not be the seat whose turn it is."""
    turns: int
    """Turns begun so far, by all players together."""
    standings: list[tuple[int, ...]]
    """Everyone's score at the start and after each change; the last is the present score."""
    stalled: bool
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


def is_comeback(standings: Sequence[tuple[int, ...]], winners: Sequence[int]) -> bool:
    """Whether no winner was in front, or level with the front, halfway through these standings."""
    halfway = standings[len(standings) // 2]
    return max(halfway) not in [halfway[seat] for seat in winners]


def event_row(game: Any, seat: int, event: str) -> dict[str, Any]:
    """The columns that every event has: the turn, whose event it is, its name, and each seat's score just after it."""
    scores = {f"score_{each}": score for each, score in enumerate(game.standings[-1])}
    return {"turn": game.turns, "seat": seat, "event": event, **scores}


def win_shares(game: Game) -> list[float]:
    """Each seat's share of the win in a finished game: 1 for a lone winner, and equal parts for several."""
    winners = game.winners()
    return [(seat in winners) / len(winners) for seat in range(len(game.standings[-1]))]


def an_event_for_each_action(game: Game, actions: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """The events of a game whose actions are tuples that start with their kind. `action` is its button's label."""
    made: dict[str, Any] = {}
    for action in chain(actions, [None]):  # an action has been made by the time that the next one comes
        if made:
            yield event_row(game, made["seat"], made["event"]) | made
        if action is not None:
            made = {"turn": game.turns, "seat": game.current_player, "event": action[0], "action": str(action)}


class LuckMeter(Protocol):
    """Measures how much of each seat's result was luck, by noting every draw and roll of a game."""

    def start(self, rules: Any, rng: Random) -> Game:
        """The same game as its box would start, but taking notes."""

    def measure(self, games: Sequence[Any]) -> Any:
        """The luck of these finished games, as an array by [game, seat]. Its average over all games must be 0."""

    def events(self, game: Any) -> int:
        """How many draws and rolls of a game it has noted so far."""

    def by_event(self, games: Sequence[Any]) -> list[Any]:
        """For each finished game, the luck of its draws and rolls, as an array by [event, seat]."""


@dataclass(frozen=True)
class Box:
    """What a game declares of itself: all that the simulator and the play table need, and what more it can do."""

    rules_type: type[Rules]
    start: Callable[[Any, Random], Game]
    """(rules, random stream) -> a game that is set up. The rules have `players`."""
    bots: Mapping[str, Bot]
    """The bots on offer, by name. The first is the default."""
    scene: Callable[[Any], Scene]
    """view -> what to draw."""
    odds: Callable[[Any, Any], str]
    """(view, legal action) -> a few words on what the action risks or gains."""
    coach: Callable[[Any], Any] | None = None
    """game -> `Advice` for the player who must decide."""
    luck: LuckMeter | None = None
    events: Callable[[Any, Iterable[Any]], Iterable[dict[str, Any]]] = an_event_for_each_action
    """(game at its start, the actions of a `replay`) -> an `event_row` for each thing that happened."""


@dataclass(frozen=True)
class RandomBot:
    """Any legal action, with equal chances."""

    def __call__(self, view: object, actions: Sequence[Any], rng: Random) -> Any:
        return rng.choice(actions)

    def __str__(self) -> str:
        return "random"
