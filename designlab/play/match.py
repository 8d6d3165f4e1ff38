"""Trials: picklable functions from a seed to the measures of the games played with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import ne
from random import Random
from types import FunctionType
from typing import Any

from designlab.errors import InputError
from designlab.play.game import Bot, Game, Measures

Trial = Callable[[int], Measures]


def streams(seed: int) -> tuple[Random, Random]:
    """Chance and the bots draw on separate streams, so that another bot meets the same shuffle."""
    return Random(2 * seed), Random(2 * seed + 1)


def _quick_to_call(bot: Bot) -> Bot:
    """Python calls an object's bound `__call__` sooner than it calls the object itself."""
    return bot if type(bot) is FunctionType else bot.__call__  # type: ignore[operator]


def play_out(game: Game, bots: Sequence[Bot], rng: Random) -> Game:
    choose = [_quick_to_call(bot) for bot in bots]
    while actions := game.legal_actions():
        seat = game.current_player
        game.apply(choose[seat](game.view(seat), actions, rng))
    return game


def design_measures(game: Game) -> Measures:
    """The measures that every game has. "win 0" is the first seat's share of the win."""
    final, winners = game.standings[-1], game.winners()
    best, second = sorted(final, reverse=True)[:2]
    leaders = [scores.index(top) for scores in game.standings if scores.count(top := max(scores)) == 1]
    halfway = game.standings[len(game.standings) // 2]
    measures: Measures = {
        "tie": best == second,
        "turns": game.turns,
        "stalled": game.stalled,
        "margin": best - second,
        "lead changes": sum(map(ne, leaders, leaders[1:])),
        "comeback": max(halfway) not in [halfway[seat] for seat in winners],
    }
    for seat, (win, score) in enumerate(_seat_names(len(final))):
        measures[win] = 1 / len(winners) if seat in winners else 0
        measures[score] = final[seat]
    return measures


@cache
def _seat_names(players: int) -> tuple[tuple[str, str], ...]:
    return tuple((f"win {seat}", f"score {seat}") for seat in range(players))


@dataclass(frozen=True)
class Match:
    """One game between these bots, in seat order."""

    start: Callable[[Any, Random], Game]
    rules: Any
    bots: Sequence[Bot]

    def __post_init__(self) -> None:
        if len(self.bots) != self.rules.players:
            raise InputError(f"The rules are for {self.rules.players} players, but {len(self.bots)} bots came.")
        if not all(callable(bot) for bot in self.bots):
            raise InputError("A bot must be a function of (view, actions, rng) that returns one of the actions.")

    def __call__(self, seed: int) -> Measures:
        chance, choices = streams(seed)
        game = play_out(self.start(self.rules, chance), self.bots, choices)
        return design_measures(game) | game.measures()


@dataclass(frozen=True)
class Challenge:
    """One bot against a table of another. It takes each seat in turn, on the same shuffle.

    "win" and "score" are its averages over the seats, so a bot as good as its rivals wins 1 / players.
    """

    start: Callable[[Any, Random], Game]
    rules: Any
    bot: Bot
    rival: Bot

    def __call__(self, seed: int) -> Measures:
        seats = range(self.rules.players)
        tables = [[self.bot if seat == mine else self.rival for seat in seats] for mine in seats]
        games = [Match(self.start, self.rules, bots)(seed) for bots in tables]
        return {
            "win": sum(games[seat][f"win {seat}"] for seat in seats) / len(seats),
            "score": sum(games[seat][f"score {seat}"] for seat in seats) / len(seats),
            "stalled": sum(game["stalled"] for game in games) / len(seats),
        }


@dataclass(frozen=True)
class SideBySide:
    """Several named trials on a common seed. Measure m of trial "a" is reported as "a: m".

    Each measure in `paired` also gets "a: m change", its difference from the first trial. The luck that the
    two games share cancels in it, so it has a much narrower interval than the two apart.
    """

    trials: Mapping[str, Trial]
    paired: Sequence[str] = ()

    def __call__(self, seed: int) -> Measures:
        results = {name: trial(seed) for name, trial in self.trials.items()}
        first = next(iter(results.values()))
        measures = {f"{name}: {m}": value for name, result in results.items() for m, value in result.items()}
        for name, result in results.items():
            for m in self.paired:
                if m in result and m in first:
                    measures[f"{name}: {m} change"] = result[m] - first[m]
        return measures
