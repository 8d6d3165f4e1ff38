"""Seating bots at the compiled game, and a match between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from designlab.die_race.bots import estimates, styles
from designlab.die_race.bots.features import FEATURES
from designlab.die_race.bots.styles import LINEUP, Job, Style
from designlab.die_race.cards import Card
from designlab.die_race.engine.actions import Action
from designlab.die_race.engine.measures import RESULT, measures_of, races_on
from designlab.die_race.engine.race import AT, Race
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.engine.state import MOST_SEATS, Call
from designlab.die_race.engine.view import View
from designlab.model import progress
from designlab.play import Bot, RandomBot, network
from designlab.play.compiled import Record
from designlab.play.game import illegal, ready
from designlab.play.learner import own_notes
from designlab.play.match import Event, Match
from designlab.play.playout import streams
from designlab.play.tally import Array
from designlab.play.trials import Block

_NO_WEIGHTS = np.zeros((network.FIRST_FEATURE + FEATURES, network.WIDTH), np.float32)


class CompiledBot:
    """A bot that plays inside the compiled game. It can be called like any other, as by a designer's own bot."""

    style: int = Style.network
    weights: Array | None = None
    numbers: tuple[int, ...] = (0, 0, 0, 0)
    """Those of its habit or rule of thumb, as in `styles.PLAYER`."""

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        return actions[self.choose(Race.seen_as(view, actions))]

    def choose(self, race: Race) -> int:
        """The place of its choice among those on offer."""
        return _alone(ready(self, race.rules)).run(race, Job.choose)

    def play_out(self, race: Race, rng: Random) -> None:
        """Play a race to its end in every seat, on luck of the race's own."""
        race.take_luck(rng.getrandbits(60))
        _alone(ready(self, race.rules)).run(race, Job.finish)


class Lineup:
    """Some bots, by seat, as the records that `styles.run` takes."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self.records, networks = np.zeros(1, LINEUP), dict[int, Array]()
        players = self.records["players"][0]
        for seat, bot in enumerate(bots):
            players["style"][seat] = Style.random if isinstance(bot, RandomBot) else Style.python
            if isinstance(bot, CompiledBot) and type(bot).__call__ is CompiledBot.__call__:  # or else it is overridden
                if (weights := bot.weights) is not None:
                    networks[id(weights)] = weights
                players[seat] = bot.style, 0 if weights is None else list(networks).index(id(weights)), *bot.numbers
        self.styles = set(players["style"][: len(bots)].tolist())
        self.weights = np.stack(list(networks.values()) or [_NO_WEIGHTS])

    def run(
        self,
        race: Race,
        job: int,
        results: Array | None = None,
        host: Callable[[int, int], int | None] | None = None,
        notes: Record = None,
        **fields: int,
    ) -> int:
        """Call `styles.run`. `host(call, number)` answers for the bots that are not compiled, and sees any choices."""

        def answer(call: int, first: int, second: int, third: int) -> int | None:
            if call == Call.estimate:
                return estimates.answer(race, second, third)
            if call == Call.pulse:
                progress.report(0, "")
                return None
            return host(call, first) if host and call >= Call.decide else race.host(call, first, second, third)

        lineup = self.records.copy()
        for name, value in {"job": job, **fields}.items():
            lineup[name] = value
        records = race.state, race.words[: AT.is_watched], race.setup.tables, lineup[0], self.weights
        results = np.zeros(1, RESULT) if results is None else results
        return int(styles.run(answer, *records, own_notes() if notes is None else notes, results))


@lru_cache(maxsize=8)
def _alone(bot: Bot) -> Lineup:
    return Lineup([bot] * MOST_SEATS)


@dataclass
class RaceMatch(Match):
    """Races between any bots, in the compiled game. An `extra` card is on trial: see `Setup`."""

    extra: Card | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        used = Lineup(self.bots).styles
        self.is_compiled, self.is_worth_keeping = Style.python not in used, not used <= {Style.habit, Style.random}

    def play(self, seeds: Any) -> Block:
        """As for any match, but the seeds may be an array too."""
        race, lineup = Race(setup_for(self.rules, self.extra), 0), Lineup(self.bots)
        results, moves = races_on(seeds), list[list[int]]()

        def decide(_call: int, _number: int) -> int:
            seat, actions = race.current_player, race.legal_actions()
            if (action := self.bots[seat](race.view(seat), actions, rng)) not in actions:
                raise illegal(action, actions)
            moves[-1].append(actions.index(action))
            return moves[-1][-1]

        if self.is_compiled:
            lineup.run(race, Job.new_games, results)
        for place, seed in enumerate(() if self.is_compiled else seeds):
            rng = streams(int(seed))[1]
            moves.append([])
            lineup.run(race, Job.new_games, results[place : place + 1], decide)
        return Block(seeds, measures_of(results, self.rules), moves)

    def events(self, block: Block) -> Iterator[list[Event]]:
        """Each "draw", "bomb", "sprint", "use" of a card and "move" by a rule."""
        return (events for events, _ in self._replayed(block, is_watched=True))

    def decisions(self, block: Block) -> Iterator[list[tuple[View, Action]]]:
        """For each game of one of its blocks, the view and the action chosen at every decision that had a choice."""
        return (decisions for _, decisions in self._replayed(block, is_watched=False))

    def _replayed(self, block: Block, *, is_watched: bool) -> Iterator[tuple[Any, Any]]:
        """The games again, for events or else decisions. Compiled bots choose as before; others' moves were kept."""
        race, lineup = Race(setup_for(self.rules, self.extra), 0), Lineup(self.bots)

        def host(call: int, choice: int) -> int | None:
            if call == Call.decide:
                return next(moves)
            decisions.append((race.view(race.current_player), race.legal_actions()[choice]))
            return None

        for place, seed in enumerate(block.seeds):
            race.events, decisions, moves = [], list[Any](), iter(block.moves[place] if block.moves else ())
            race.write(is_watched=is_watched)
            lineup.run(race, Job.new_games, races_on([seed]), host, shows_choices=not is_watched)
            yield race.events, decisions
