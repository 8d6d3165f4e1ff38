"""What a game declares of itself, and who sits at its tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from designlab.errors import unknown
from designlab.model import Rules, Setting
from designlab.play.game import Bot, Game
from designlab.play.match import Challenge, Match
from designlab.play.scene import Scene
from designlab.words import name_of

Players = str | Bot | Sequence[str | Bot]
"""A question's `bot`: a bot or its name, for every seat, or one of those for each seat."""
EVERY_TABLE = "every table"
"""As a question's `bot`, it asks for each of the box's `tables`."""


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
    match_type: type[Match] = Match
    tables: Mapping[str, Bot] = field(default_factory=dict)
    """The tables that a verdict must hold for, experts first. Each is the bot in every seat, by who it stands for."""

    @property
    def default_bot(self) -> Bot:
        return next(iter(self.bots.values()))

    def bot_setting(self, label: str = "Who plays", *, every_table: bool = False) -> Setting:
        """A menu of its bots, for a question's `bot`."""
        first = {EVERY_TABLE: "every kind of table"} if every_table else {}
        return Setting(label, choices=first | {name: name for name in self.bots})

    def seated(self, bot: Players, players: int) -> tuple[Bot, ...]:
        """The bot in each seat."""
        if isinstance(bot, Sequence) and not isinstance(bot, str):
            return tuple(self.seated(each, 1)[0] for each in bot)
        if isinstance(bot, str) and bot not in self.bots:
            raise unknown("bot", bot, self.bots)
        return (self.bots[bot] if isinstance(bot, str) else bot,) * players

    def seatings(self, bot: Players | Mapping[str, Bot], players: int) -> dict[str, tuple[Bot, ...]]:
        """The tables that a question's `bot` stands for, by who plays: several, or just the one that it names."""
        tables = self.tables if bot == EVERY_TABLE else bot
        if isinstance(tables, Mapping):
            return {who: self.seated(each, players) for who, each in tables.items()}
        bots = self.seated(tables, players)
        usual = (who for who, each in self.tables.items() if all(seat == each for seat in bots))
        return {next(usual, f"players ({name_of(tables)})"): bots}

    def match(self, rules: Any, bot: Players) -> Match:
        """The games between these players, as a trial."""
        return self.match_type(self.start, rules, self.seated(bot, rules.players))

    def challenge(self, rules: Any, bot: Bot, rival: Bot) -> Challenge:
        """The games of one bot, in each seat in turn, at a table of another."""
        return Challenge(self.match, rules, bot, rival)
