"""What the questions about Production share: their settings, their words, and the games that they ask of."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Annotated, Any

from designlab.model import Answer, Setting, question
from designlab.model.estimate import FELT
from designlab.play.box import EVERY_TABLE, Players
from designlab.play.reports import every_seat, stall_notice
from designlab.play.simulation import run
from designlab.play.tally import Tally
from designlab.play.trials import SideBySide, Trial
from designlab.production.bots.self_taught import SelfTaught
from designlab.production.box import BOX, EXPERTS
from designlab.production.quarters import MAX_GIZMOS
from designlab.production.rules import Rules
from designlab.words import Number, plural

Who = Annotated[str, BOX.bot_setting(every_table=True)]
Shipment = Annotated[int, Setting("Gizmos shipped", limits=(1, MAX_GIZMOS), slider=(1, 30))]
DRAWING = ("extra_draw", "quarter_cube", "quarter_ends", "short_bag")
"""The rules for drawing from the bag."""
WORTH_HAVING = 0.1
"""A smaller average change in a price, in dollars, is no real difference."""
WHO_PLAYS = (
    "Experts: each picks from the mix of plans that a search found hardest to beat under these rules",
    "Friends: each builds what it holds, five at a time, and trades, but never sabotages",
)


def _screening(params: Mapping[str, Any]) -> list[dict[str, Any]]:
    """For a search through many changes of rules: experts who do not look for new plans under each."""
    hasty = {"bot": {**BOX.tables, EXPERTS: SelfTaught(searches=False)}}
    return [hasty if params.get("bot", EVERY_TABLE) == EVERY_TABLE else {}] * 2


simulated_question = partial(question, screening=_screening)
"""The decorator of a question that is answered from `Tables`."""


def expert_of(bot: Players) -> Any:
    """The expert that a question's `bot` calls for: the self-taught player, unless `_screening` has named another."""
    return bot[EXPERTS] if isinstance(bot, Mapping) and EXPERTS in bot else SelfTaught()


def dollars(amount: Number) -> str:
    """An amount to the cent, as in −$1.50."""
    return f"{'−' if round(float(amount), 2) < 0 else ''}${abs(float(amount)):,.2f}"


def too_small(rules: Rules, shipment: int) -> str:
    """A caveat for the answer if the rules would not ship so few gizmos, and otherwise nothing."""
    if shipment >= rules.least_shipment:
        return ""
    return f"These rules ship no fewer than {plural(rules.least_shipment, 'gizmo')}, so this is a what-if."


class Tables(dict[str, Tally]):
    """The games of each table that a question's `bot` stands for, by who plays there: experts first, if they are asked.

    Any `more` trials are played beside them, and are found in `whole` under their own names.
    """

    def __init__(self, rules: Rules, bot: Any, games: int, seed: int, more: Mapping[Any, Trial] | None = None) -> None:
        seatings, self.bot = BOX.seatings(bot, rules.players), bot
        trials: dict[Hashable, Trial] = {who: BOX.match(rules, seats) for who, seats in seatings.items()}
        self.whole = run(SideBySide({**trials, **(more or {})}), games, seed)
        super().__init__({who: self.whole[who] for who in seatings})
        self.first = next(iter(self.values()))

    def figures(self, name: str, values: Mapping[str, Number]) -> dict[str, Number]:
        """A figure of each table, as metrics with names such as "Minutes, experts"."""
        return {f"{name}, {who}": value for who, value in values.items()}

    def answer(self, *parts: Any, **details: Any) -> Answer:
        """An answer from these games. The `parts` are its headline, metrics, rows and chart."""
        strategies = WHO_PLAYS if EXPERTS in self else every_seat(self.bot)
        worst = max(self.values(), key=lambda tally: tally.stalls)
        notice = stall_notice(worst)
        if 0 < worst.stalls < FELT:  # too few to move a figure, so it goes in the small print
            strategies, notice = (*strategies, notice.removesuffix(".")), ""
        return Answer(*parts, **{"method": self.whole.method, "strategies": strategies, **details}).noting(notice)
