"""Whether conclusions about Production survive other readings of its open rules."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from designlab.model import Answer, Chart, Estimate, question
from designlab.model.answer import STALLING, Row
from designlab.model.question import other_readings
from designlab.play.reports import simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.trials import SideBySide
from designlab.production.bots.tycoon import FREE_RIDER, HOLDER, SABOTEUR
from designlab.production.engine.measures import Component, Year
from designlab.production.questions.common import IN_TURN, UNPROVEN, guest_at
from designlab.production.rules import Rules
from designlab.words import percent

OPEN_RULES = (
    "ranking",
    "quarter_cube",
    "drawn_gizmos",
    "demand_lifts",
    "final_shares",
    "changing_area",
    "ships",
    "turn_order",
)
SPREAD_PRICES = (8, 10, 12, 13, 15, 17)
VERDICTS = {1: "holds", 0: "too early to say", -1: "fails", None: "games stall"}
VERDICT_HUES = {"holds": "#4aa3f0", "too early to say": "#9a9a9a", "fails": "#d6363c", "games stall": "#e69f00"}


@question("Which conclusions survive other readings of the rules?", main=("players", "build_drop", "seed_cubes"))
def production_readings(rules: Rules, games: Games = 125, seed: Seed = 1) -> Answer:
    changes: dict[str, dict[str, Any]] = {"These rules": {}}
    changes |= {name.capitalize(): c for name, c in other_readings(rules, OPEN_RULES).items()}
    if len(set(rules.opening_prices)) > 1:
        changes["Equal starting prices"] = {"starting_prices": int(fmean(rules.opening_prices))}
    else:
        changes["Spread starting prices"] = {"starting_prices": [max(p, rules.lowest_price) for p in SPREAD_PRICES]}
    readings = {name: rules.with_changes(**change) for name, change in changes.items()}
    trials = {
        (name, bot): guest_at(reading, bot) for name, reading in readings.items() for bot in (FREE_RIDER, SABOTEUR)
    }
    tally = run(SideBySide(trials), games, seed)

    def evidence(name: str) -> dict[str, Estimate]:
        riding, start = tally[name, FREE_RIDER], fmean(readings[name].opening_prices)
        return {
            "Builders' lead ($)": riding.mean("lead").rescaled(times=-1),
            "Saboteur wins": tally[name, SABOTEUR].rate("win"),
            "Price rise ($)": riding.mean(Year.AVERAGE_PRICE).rescaled(plus=-start),
            "Out of a material": riding.rate(Component.MATERIALS.ran_out),
        }

    found = {name: evidence(name) for name in readings}
    conclusions = {
        "Building pays": ("Builders' lead ($)", 0.0),
        "Sabotage pays": ("Saboteur wins", 1 / rules.players),
        "Prices rise": ("Price rise ($)", 0.0),
        "Materials run out": ("Out of a material", 0.5),
    }
    stalls = {name: max(tally[name, bot].stalls for bot in (FREE_RIDER, SABOTEUR)) for name in readings}
    ending = [name for name in readings if stalls[name] < STALLING]
    sides = {claim: {name: found[name][of].side(bar) for name in ending} for claim, (of, bar) in conclusions.items()}
    cells: list[Row] = [
        {"Conclusion": claim, "Reading": name, "Verdict": VERDICTS[sides[claim].get(name)]}
        for claim in conclusions
        for name in readings
    ]
    stalling = [
        f"Under “{name.lower()}”, {percent(stalls[name])} of games stall." for name in readings if name not in ending
    ]
    decision, reason = survivors(sides)
    return (
        simulated(
            tally,
            HOLDER,
            reason,
            {f"{conclusion}: readings": list(by_reading.values()).count(1) for conclusion, by_reading in sides.items()},
            [{"Reading": name, **estimates} for name, estimates in found.items()],
            Chart("heat", "Conclusion", "Reading", series="Verdict", colours=VERDICT_HUES, rows=cells),
            chances=("Saboteur wins", "Out of a material"),
            assumptions=(
                "Each reading changes one assumption; combinations and other conversion charts are not tried",
                "A conclusion holds once its figure is surely above $0, a fair share of wins, or half the games",
            ),
            strategies=(
                "Sabotage: one saboteur at a table of buy-and-hold",
                "The other conclusions: one free rider, who never builds, at such a table",
                IN_TURN,
            ),
            notice=UNPROVEN,
            settings=list(changes.values()),
        )
        .deciding(decision)
        .noting(*stalling[:2])
    )


def survivors(sides: Mapping[str, Mapping[str, int]]) -> tuple[str, str]:
    """A decision and its reason, from whether each conclusion holds (1), fails (-1) or is open (0), by reading."""
    settled = sum(set(by_reading.values()) in ({1}, {-1}) for by_reading in sides.values())
    readings = len(next(iter(sides.values())))
    alike = f"{settled} of {len(sides)} conclusions came out the same under all {readings} playable readings."
    for conclusion, by_reading in sides.items():
        if {1, -1} <= set(by_reading.values()):
            usual = next(verdict for verdict in by_reading.values() if verdict)
            odd = next(name for name, verdict in by_reading.items() if verdict == -usual)
            reason = (
                f"“{conclusion}” {VERDICTS[usual]} under some readings, but {VERDICTS[-usual]} under “{odd.lower()}”."
            )
            return "Settle the open rules first", reason
    return "Leave the open rules for later" if settled == len(sides) else "", alike
