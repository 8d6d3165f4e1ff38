"""Which version to choose: those that the designer's notes weigh, and the figures for a scorecard of any others."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from designlab.model import Answer, Chart, Question, question
from designlab.model.answer import STALLING, Aim
from designlab.model.estimate import difference, gap, highest, side
from designlab.play import Bot, Box
from designlab.play.reports import (
    AIMS,
    question_for,
    simulated,
)
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.play.trials import SideBySide, Trial
from designlab.production.bots.tycoon import SABOTEUR, TRADER
from designlab.production.box import BOX
from designlab.production.engine.measures import Year
from designlab.production.questions.common import (
    DEFAULT_BOT,
    IN_TURN,
    dollars,
    guest_at,
    table_of,
)
from designlab.production.rules import Rules
from designlab.words import Number, number, percent, plural

WORTH_A_CHANGE = 0.03
"""A version is better than another once it gains this share of the first version's figure."""
TABLE_SIZES = range(2, 6)


class Figure(NamedTuple):
    """A measure of a game, by the name that the designer sees. To decide a choice, it needs words for its average."""

    label: str
    measure: str
    verb: str = ""
    show: Callable[[Number], str] = number


TURNS = Figure("Turns", OfGame.TURNS, "takes", lambda turns: plural(round(turns), "turn"))
MARGIN = Figure("Winning margin", OfGame.MARGIN, "is won by", dollars)
LEAD_CHANGES = Figure("Lead changes", OfGame.LEAD_CHANGES)
MARKET = (Figure("Shipments", Year.SHIPMENTS), Figure("Closing price", Year.AVERAGE_PRICE))
DOCKS = (Figure("Deliveries", Year.DELIVERIES), Figure("Left on docks", Year.LEFT_ON_DOCKS))
AIM_OF = {TURNS: "a shorter game", MARGIN: "a closer finish"}

SHARES = {"1 share": {"starting_shares": 1}, "3 shares": {"starting_shares": 3}}
SEEDS = {f"{n} seed cubes": {"seed_cubes": n} for n in (18, 16, 12)}
TIMERS = {f"Always {plural(n, 'timer')}": {"least_timers": n, "most_timers": n} for n in (3, 4, 5, 1)}
SPANS = {"Four quarters": 4, "Two halves": 2}
FIXED = {"Quarters of fixed rounds": 4, "Halves of fixed rounds": 2}
YEARS = {
    name: {"quarters": n, "quarter_ends": "rounds" if name in FIXED else "cube"} for name, n in (SPANS | FIXED).items()
}


@dataclass(frozen=True, eq=False)
class Choice:
    """A `Report` that chooses among named changes of rules, for less of the first of its figures.

    Versions with fixed rounds are shown but never chosen, since the number of rounds is ours. Nor are any that stall.
    """

    changes: Mapping[str, Mapping[str, Any]]
    figures: Sequence[Figure]

    def __call__(self, box: Box, rules: Rules, bot: Bot, games: int, seed: int) -> Answer:
        (base, *others), aim = self.changes, self.figures[0]
        trials = {name: box.match(rules.with_changes(**each), bot) for name, each in self.changes.items()}
        tally = run(SideBySide(trials, paired=[aim.measure]), games, seed)
        means = {name: tally[name].mean(aim.measure) for name in trials}
        rivals = [name for name in others if name not in FIXED and tally[name].stalls < STALLING]
        changes = {base: 0, **{name: tally[name].change(aim.measure) for name in rivals}}
        chosen = first_unbeaten(changes, means[base].rescaled(times=WORTH_A_CHANGE))
        other = chosen if chosen in rivals else min(rivals or others, key=means.__getitem__)
        first, second = (other, base) if chosen in rivals else (base, other)
        verb = "keep" if chosen == base else "choose"
        return simulated(
            tally,
            bot,
            f"An average simulated game {aim.verb} {aim.show(means[first])} with “{first.lower()}”, and "
            f"{aim.show(means[second])} with “{second.lower()}”.",
            {f"{aim.label}, {name.lower()}": mean for name, mean in means.items()},
            [{"Version": name, **{f.label: tally[name].mean(f.measure) for f in self.figures}} for name in trials],
            Chart("bars", "Version", aim.label),
            assumptions=(f"A version must gain {WORTH_A_CHANGE:.0%} on those listed before it to be worth the change",),
            settings=list(self.changes.values()),
        ).deciding(chosen and f"For {AIM_OF[aim]}, {verb} “{chosen.lower()}”")


def first_unbeaten(costs: Mapping[str, Number], margin: Number) -> str:
    """The first name whose cost no other undercuts by more than the margin, or "" while it is too early to say.

    Only one name can be the first, so more games never change the answer once there is one.
    """
    for name, cost in costs.items():
        beaten = [side(difference(difference(cost, costs[rival]), margin), 0) for rival in costs if rival != name]
        if 1 not in beaten:
            return name if all(beaten) else ""
    return ""


def _choosing(name: str, title: str, changes: Any, figures: Sequence[Figure], games: int, main: str) -> Question:
    """The question that makes a `Choice`. The rules that its versions set get no controls."""
    uses, shown = Rules.all_but(*next(iter(changes.values()))), ("bot", "players", main)
    report = Choice(changes, figures)
    return question_for(BOX, report, f"production-{name}", title, games, uses=uses, main=shown, doubts=["demand_lifts"])


shares = _choosing(
    "shares", "One starting share or three?", SHARES, (MARGIN, LEAD_CHANGES, TURNS), 250, "starting_money"
)
seed_cubes = _choosing("seed-cubes", "12, 16 or 18 seed cubes?", SEEDS, (TURNS, *MARKET, MARGIN), 250, "quarters")
halves = _choosing(
    "halves", "Quarters, halves or fixed rounds?", YEARS, (TURNS, *MARKET, MARGIN, LEAD_CHANGES), 125, "fixed_rounds"
)
timers = _choosing("timers", "What do the truck timers change?", TIMERS, (TURNS, *MARKET, *DOCKS), 125, "truckload")


@question("How does this version of Production score?", main=("players",))
def production_scorecard(rules: Rules, games: Games = 250, seed: Seed = 1) -> Answer:
    """The main figures of the other questions, from the same games. `compare` makes a scorecard of it."""
    sizes = dict.fromkeys([rules.players, *TABLE_SIZES])
    trials: dict[object, Trial] = {size: table_of(DEFAULT_BOT, rules.with_changes(players=size)) for size in sizes}
    tally = run(SideBySide(trials | {bot: guest_at(rules, bot) for bot in (TRADER, SABOTEUR)}), games, seed)
    gaps = {f"Seat gap, {n} players": gap([tally[n].wins(seat) for seat in range(n)]) for n in TABLE_SIZES}
    own, fair = tally[rules.players], 1 / rules.players
    chances = {
        "Worst seat gap": highest(list(gaps.values())),
        **gaps,
        "Tie for first": own.rate(OfGame.TIE),
        "Comebacks": own.rate(OfGame.COMEBACK),
        "Worth of skill": tally[TRADER].rate("win").rescaled(plus=-fair),
        "Worth of sabotage": tally[SABOTEUR].rate("win").rescaled(plus=-fair),
    }
    turns = own.mean(OfGame.TURNS)
    metrics = chances | {"Average turns": turns, "Winning margin ($)": own.mean(OfGame.MARGIN)}
    return simulated(
        tally,
        DEFAULT_BOT,
        f"Compare this with another version. A simulated game takes {plural(round(turns), 'turn')}, "
        f"{percent(chances['Tie for first'])} are tied, and {percent(chances['Comebacks'])} end in a comeback.",
        metrics,
        [{"Figure": name, "Value": value} for name, value in metrics.items()],
        Chart("bars", "Figure", "Share of games", rows=[{"Figure": n, "Share of games": chances[n]} for n in chances]),
        chances=(*chances, "Share of games"),
        assumptions=(
            "A comeback is a win by a player who was behind halfway through the moves that score",
            "Skill is worth what one trader wins beyond a fair share, and sabotage what one saboteur does",
        ),
        strategies=(f"Every other seat: the {DEFAULT_BOT} bot", IN_TURN),
        aims={
            **AIMS,
            **{name: Aim("less", "") for name in gaps},
            "Worst seat gap": AIMS["Seat gap"],
            "Worth of sabotage": Aim("less", "the least reward for sabotage"),
            "Winning margin ($)": Aim("less", "the closest finish"),
        },
    )
