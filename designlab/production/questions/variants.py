"""The versions that the designer weighs: starting shares, seed cubes, quarters or halves, and truck timers."""

from typing import Any

from designlab.model import Question
from designlab.play.reports import question_for
from designlab.play.versions import LEAD_CHANGES, MARGIN, TURNS, Gauge, Versions
from designlab.production.box import BOX
from designlab.production.engine.measures import Year
from designlab.production.rules import Rules

LEAD = MARGIN._replace(unit="$")
MARKET = (Gauge("Shipments", Year.SHIPMENTS), Gauge("Closing price", Year.AVERAGE_PRICE, unit="$"))
DOCKS = (Gauge("Deliveries", Year.DELIVERIES), Gauge("Left on docks", Year.LEFT_ON_DOCKS))
SHARES = {"1 share": {"starting_shares": 1}, "3 shares": {"starting_shares": 3}}
SEEDS = {f"{n} seed cubes": {"seed_cubes": n} for n in (18, 16, 12)}
TIMERS = {f"Always {n}": {"least_timers": n, "most_timers": n} for n in (3, 4, 5, 1)}
SPANS = {"Four quarters": 4, "Two halves": 2}
FIXED = {"Quarters of fixed rounds": 4, "Halves of fixed rounds": 2}
YEARS = {
    name: {"quarters": n, "quarter_ends": "rounds" if name in FIXED else "cube"} for name, n in (SPANS | FIXED).items()
}


def _weighing(name: str, title: str, versions: Any, gauges: tuple[Gauge, ...], games: int, *main: str) -> Question:
    uses, report = Rules.all_but(*next(iter(versions.values()))), Versions(versions, gauges, asides=FIXED)
    shown, doubts = ("bot", "players", *main), ("demand_lifts",)
    return question_for(BOX, report, f"production-{name}", title, games, uses=uses, main=shown, doubts=doubts)


QUESTIONS = (
    _weighing("shares", "One starting share or three?", SHARES, (LEAD, LEAD_CHANGES, TURNS), 300, "starting_money"),
    _weighing("seed-cubes", "12, 16 or 18 seed cubes?", SEEDS, (TURNS, *MARKET, LEAD), 200, "quarters"),
    _weighing(
        "halves", "Quarters, halves or fixed rounds?", YEARS, (TURNS, *MARKET, LEAD, LEAD_CHANGES), 200, "fixed_rounds"
    ),
    _weighing("timers", "What do the truck timers change?", TIMERS, (TURNS, *MARKET, *DOCKS), 200, "truckload"),
)
