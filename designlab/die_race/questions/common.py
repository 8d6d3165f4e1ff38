"""What the questions about Die Race 2000 share."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from designlab.die_race.bots.lineup import RaceMatch
from designlab.die_race.bots.players import SprintAt
from designlab.die_race.bots.self_taught import Hasty, SelfTaught
from designlab.die_race.box import BOX, EXPERTS
from designlab.die_race.cards import Card
from designlab.die_race.rules import Rules
from designlab.model import Setting
from designlab.odds.draws import MAX_PIECES
from designlab.play import Bot
from designlab.play.box import EVERY_TABLE
from designlab.words import listing

SCORING = ("die_faces", "wild_faces", "score")
DOUBTS = ("after_bomb",)
"""The open rule that bears on every game."""
BEST = "self-taught"

Player = Annotated[str, BOX.bot_setting()]
EveryTable = Annotated[str, BOX.bot_setting(every_table=True)]
OtherCounts = Annotated[bool, Setting("For 2, 3 and 4 players", "Otherwise only for the number in force.")]
Habits = Annotated[
    tuple[int, ...],
    Setting(
        "Or sprint at",
        "In place of the bot, each seat sprints on holding this much fuel, as in 3, 4. The last is for the rest.",
        limits=(1, MAX_PIECES),
    ),
]


class Table(NamedTuple):
    """Some players, and the rules for that many. It is named like "4 experts"."""

    rules: Rules
    who: str
    bots: tuple[Bot, ...]

    def __str__(self) -> str:
        return f"{self.rules.players} {self.who}"

    @property
    def plays_to_win(self) -> bool:
        """Whether they are the best players there are, so that perfect play may take their place where it is known."""
        return all(bot == SelfTaught() for bot in self.bots)

    @property
    def sprint_at(self) -> tuple[int, ...]:
        """The fuel that each seat sprints at, or nothing unless all play by habit."""
        habits = tuple(bot.fuel for bot in self.bots if type(bot) is SprintAt)
        return habits if len(habits) == len(self.bots) else ()

    def match(self, extra: Card | None = None) -> RaceMatch:
        """Their games, which every question shares."""
        return RaceMatch(BOX.start, self.rules, self.bots, extra)


def tables_for(rules: Rules, bot: Any, habits: tuple[int, ...] = (), other_counts: bool = False) -> list[Table]:
    """The tables that a question's settings ask about. The first is that of the rules' own number of players."""
    sizes = rules.at_tables() if other_counts and not isinstance(bot, tuple) else {}
    tables = []
    for players, own in ({rules.players: rules} | sizes).items():
        seatings = BOX.seatings(bot, players)
        if fuel := (habits + habits[-1:] * players)[:players]:
            said = listing(fuel if len(set(fuel)) > 1 else fuel[:1])
            seatings = {f"players who sprint at {said}": tuple(map(SprintAt, fuel))}
        tables += [Table(own, who, bots) for who, bots in seatings.items()]
    return tables


def who_plays(tables: list[Table]) -> tuple[str, ...]:
    """The `strategies` of an answer about these tables."""
    counts, groups = sorted({table.rules.players for table in tables}), dict.fromkeys(table.who for table in tables)
    said = [f"Tables of {listing(counts)}: {'; '.join(groups)}"]
    said += ["Experts play as taught for these rules, or perfectly where that is solved"] * (EXPERTS in groups)
    by_habit = any(table.sprint_at and table.rules.supplies for table in tables)
    return (*said, *["Those who sprint by habit use each card at its first chance"] * by_habit)


def screening(params: Mapping[str, Any]) -> list[dict[str, Any]]:
    """For a search: first the casual tables alone, which need no teaching, and then hastily taught experts too."""
    bot, casual = params.get("bot", EVERY_TABLE), {who: bot for who, bot in BOX.tables.items() if who != EXPERTS}
    if bot == EVERY_TABLE and not params.get("habits"):
        return [{"bot": casual}, {"bot": {EXPERTS: Hasty(), **casual}}]
    return [{"bot": Hasty()} if bot == BEST else {}] * 2
