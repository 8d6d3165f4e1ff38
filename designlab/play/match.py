"""Playing games out, and trials: picklable functions from a seed to the measures of the games played with it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from operator import ne
from random import Random
from types import MethodType
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

from designlab.errors import InputError
from designlab.play.game import Bot, Game, Measures, win_shares
from designlab.play.tally import Change, OfGame, Part, score_of, win_of

Results = Mapping[Any, float]
Trial = Callable[[int], Results]
Decision = tuple[Any, Sequence[Any], int, int]
"""(view, legal actions, table, seat). A bot with `choose_all(decisions)` is asked many at once."""


def streams(seed: int) -> tuple[Random, Random]:
    """Chance and the bots draw on separate streams, so that another bot meets the same shuffle."""
    return Random(2 * seed), Random(2 * seed + 1)


def ready(bot: Bot, rules: Any) -> Bot:
    """A bot with `for_rules` solves or learns them there, once, and not in every worker."""
    return bot.for_rules(rules) if hasattr(bot, "for_rules") else bot


def play_out(game: Game, bots: Sequence[Bot], rng: Random) -> Game:
    """A bot is not asked where it has no choice."""
    choose = [call if isinstance(call := bot.__call__, MethodType) else bot for bot in bots]  # type: ignore[operator]
    while actions := game.legal_actions():
        seat = game.current_player
        game.apply(choose[seat](game.view(seat), actions, rng) if len(actions) > 1 else actions[0])
    return game


class Sitting(NamedTuple):
    game: Any
    bots: Sequence[Any] | Mapping[int, Any]
    rng: Random
    until: Callable[[Any], bool] | None = None
    """Says when to stop short of the end."""


def play_together(tables: Sequence[Sitting]) -> None:
    """Play many games in step, so that a bot with `choose_all` gets their decisions in batches."""
    playing = list(range(len(tables)))
    with one_thread():
        while playing:
            waiting: defaultdict[Any, list[Decision]] = defaultdict(list)
            for table in playing:
                game, bots, rng, until = tables[table]
                while (actions := game.legal_actions()) and not (until and until(game)):
                    bot = bots[seat := game.current_player]
                    if len(actions) > 1 and hasattr(bot, "choose_all"):
                        waiting[bot].append((game.view(seat), actions, table, seat))
                        break
                    game.apply(bot(game.view(seat), actions, rng) if len(actions) > 1 else actions[0])
            playing = []
            for bot, decisions in waiting.items():
                for (_, _, table, _), action in zip(decisions, bot.choose_all(decisions), strict=True):
                    tables[table].game.apply(action)
                    playing.append(table)


@dataclass(eq=False)
class Watched:
    """A bot that has `choose_all`, with a note by table of each (view, action chosen)."""

    bot: Any
    notes: defaultdict[int, list[tuple[Any, Any]]] = field(default_factory=lambda: defaultdict(list))

    def choose_all(self, decisions: Sequence[Decision]) -> list[Any]:
        chosen: list[Any] = self.bot.choose_all(decisions)
        for (view, _, table, _), action in zip(decisions, chosen, strict=True):
            self.notes[table].append((view, action))
        return chosen

    def play(self, start: Callable[[Any, Random], Game], rules: Any, seeds: Sequence[int]) -> list[Game]:
        """A game for each seed, with itself in every seat."""
        tables = [Sitting(start(rules, luck), [self] * rules.players, rng) for luck, rng in map(streams, seeds)]
        play_together(tables)
        return [table.game for table in tables]


def one_thread() -> AbstractContextManager[Any]:
    """Threads only slow down such small matrices, and the other cores have games of their own to play."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1)
    return limit


_thread_pools = cache(ThreadpoolController)


def design_measures(game: Game) -> Measures:
    """The measures that every game has."""
    final, winners = game.standings[-1], game.winners()
    best, second = sorted(final, reverse=True)[:2]
    leaders = [scores.index(top) for scores in game.standings if scores.count(top := max(scores)) == 1]
    pushes = getattr(game, "pushes", ())
    earned = [scores for n, scores in enumerate(game.standings) if n not in pushes] if pushes else game.standings
    halfway = earned[len(earned) // 2]
    measures: Measures = {
        OfGame.TIE: best == second,
        OfGame.TURNS: game.turns,
        OfGame.STALLED: game.stalled,
        OfGame.MARGIN: best - second,
        OfGame.LEAD_CHANGES: sum(map(ne, leaders, leaders[1:])),
        OfGame.COMEBACK: max(halfway) not in [halfway[seat] for seat in winners],
    }
    for seat, share in enumerate(win_shares(game)):
        measures[win_of(seat)], measures[score_of(seat)] = share, final[seat]
    return measures


class BatchTrial(ABC):
    """A trial that is quicker for taking many seeds at once."""

    @abstractmethod
    def many(self, seeds: Sequence[int]) -> Sequence[Results]: ...

    def __call__(self, seed: int) -> Results:
        return self.many([seed])[0]


def results(trial: Trial, seeds: Sequence[int]) -> Sequence[Results]:
    return trial.many(seeds) if isinstance(trial, BatchTrial) else [trial(seed) for seed in seeds]


@dataclass
class Match(BatchTrial):
    """One game between these bots, in seat order. `more` takes further measures of it."""

    start: Callable[[Any, Random], Game]
    rules: Any
    bots: Sequence[Bot]
    more: Callable[[Any], Results] | None = None

    def __post_init__(self) -> None:
        if len(self.bots) != self.rules.players:
            raise InputError(f"The rules are for {self.rules.players} players, but {len(self.bots)} bots came.")
        if not all(callable(bot) for bot in self.bots):
            raise InputError("A bot must be a function of (view, actions, rng) that returns one of the actions.")
        self.bots = [ready(bot, self.rules) for bot in self.bots]

    def many(self, seeds: Sequence[int]) -> list[Results]:
        dealt = ((self.start(self.rules, chance), self.bots, choices) for chance, choices in map(streams, seeds))
        if not any(hasattr(bot, "choose_all") for bot in self.bots):
            return [self._measure(play_out(*table)) for table in dealt]
        play_together(tables := [Sitting(*table) for table in dealt])
        return [self._measure(table.game) for table in tables]

    def _measure(self, game: Game) -> Results:
        measures = design_measures(game) | game.measures()
        return {**measures, **self.more(game)} if self.more else measures


class Challenge(BatchTrial):
    """One bot against a table of another. It takes each seat in turn, on the same shuffle.

    "win" and "score" are its averages over the seats, so a bot as good as its rivals wins 1 / players.
    """

    def __init__(self, start: Callable[[Any, Random], Game], rules: Any, bot: Bot, rival: Bot) -> None:
        seats = range(rules.players)
        self.matches = [Match(start, rules, [bot if seat == mine else rival for seat in seats]) for mine in seats]

    def many(self, seeds: Sequence[int]) -> list[Results]:
        return [
            {
                "win": sum(game[win_of(seat)] for seat, game in enumerate(games)) / len(games),
                "score": sum(game[score_of(seat)] for seat, game in enumerate(games)) / len(games),
                OfGame.STALLED: sum(game[OfGame.STALLED] for game in games) / len(games),
            }
            for games in zip(*(match.many(seeds) for match in self.matches), strict=True)
        ]


@dataclass(frozen=True)
class SideBySide(BatchTrial):
    """Several named trials on a common seed. Their tally has each under its name: `tally[name].mean(measure)`.

    Each measure in `paired` also gets a `change`, its difference from the first trial. The luck that the two games
    share cancels in it, so it has a much narrower interval than the two apart.
    """

    trials: Mapping[Any, Trial]
    paired: Sequence[Hashable] = ()

    def many(self, seeds: Sequence[int]) -> list[Results]:
        by_seed = zip(*(results(trial, seeds) for trial in self.trials.values()), strict=True)
        return [self._joined(each) for each in by_seed]

    def _joined(self, each: Sequence[Results]) -> Results:
        joined: dict[Part, float] = {}
        for name, own in zip(self.trials, each, strict=True):
            changes = {Change(m): own[m] - each[0][m] for m in self.paired if m in own and m in each[0]}
            joined |= {Part(name, measure): value for measure, value in {**own, **changes}.items()}
        return joined
