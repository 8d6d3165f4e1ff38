"""The question of what a holding gains through a quarter."""

from itertools import accumulate
from typing import Annotated

from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.answer import Row
from designlab.model.estimate import bounds, difference
from designlab.production.components import COLOURS
from designlab.production.demand import spread_evenly
from designlab.production.prices import blue_prices
from designlab.production.questions.common import WORTH_HAVING, dollars
from designlab.production.rules import Rules
from designlab.words import Number, percent, plural

QUARTER_RULES = (
    *("build_drop", "demand_lifts", "starting_prices", "lowest_price", "seed_cubes", "odd_seeds", "least_shipment"),
    *("ranking", "extra_draw", "quarter_cube", "quarter_ends", "short_bag", "drawn_gizmos"),
    *("demand_steps", "dividend", "gizmos_per_colour"),
)
VERDICTS = {1: "Build blue", 0: "Blue is not worth steering", -1: "Build no blue"}
Shares = Annotated[int, Setting("Shares held", limits=(1, 500), slider=(1, 12))]
Fixed = Annotated[int, Setting("Shipments, if rounds are fixed", limits=(1, 12), slider=(1, 5))]


def _times(value: Number, shares: int) -> Number:
    """An amount for one share, multiplied up for a holding along with any interval."""
    return value.rescaled(times=shares) if isinstance(value, Estimate) else value * shares


@question(
    "What will my shares be worth after a quarter?",
    uses=QUARTER_RULES,
    main=("mine", "builds", "shares", "seed_cubes"),
    live=("mine",),
    presets={"A flood of blue": {"mine": 10, "builds": 1}, "One at a time": {"mine": 3, "builds": 3}},
    doubts=("demand_lifts",),
    defaults=lambda rules, _given: {"mine": min(6, rules.least_shipment)},
)
def quarter_prices(
    rules: Rules,
    mine: Annotated[int, Setting("Blue in each shipment", limits=(0, 100), slider=(0, 10))] = 6,
    builds: Annotated[int, Setting("Builds it takes", limits=(1, 100), slider=(1, 4))] = 1,
    shares: Shares = 4,
    fixed_shipments: Fixed = 3,
) -> Answer:
    if mine > rules.least_shipment:
        raise InputError(f"A shipment of {rules.least_shipment} cannot hold {mine} blue. Make fewer of them blue.")
    start = rules.opening_prices[0]
    mixes = [(blue, *spread_evenly(rules.least_shipment - blue, COLOURS[1:]).values()) for blue in (mine, 0)]
    path, idle = (blue_prices(rules, shipped, min(builds, shipped[0]), fixed_shipments) for shipped in mixes)
    closing, edge = path.after[-1], difference(path.gain, idle.gain) if mine else 0
    sides = {(end >= WORTH_HAVING) - (end <= -WORTH_HAVING) for end in bounds(edge)}
    verdict = VERDICTS[sides.pop()] if len(sides) == 1 else "Building blue is borderline"
    running = dict(zip(closing, accumulate(closing.values()), strict=True))
    low, high = (next(price for price, below in running.items() if below >= level) for level in (0.1, 0.9))
    gain, base = (_times(each.gain, shares) for each in (path, idle))
    headline = (
        f"With {mine} blue in each shipment, {plural(shares, 'share')} at ${start} "
        f"gain {dollars(gain)} in an average quarter{', dividends included' if rules.dividend else ''}, "
        f"against {dollars(base)} with none."
    )
    columns = {f"After shipment {n}": odds for n, odds in enumerate(path.after[:-1], 1)} | {"At the close": closing}
    rows: list[Row] = [
        {"Price ($)": price, "Holding's value rises ($)": shares * (price - start)}
        | {name: odds.get(price, 0.0) for name, odds in columns.items()}
        for price in sorted(set[int]().union(*path.after))
    ]
    drawn = {"No blue built": idle.after[-1], f"{mine} blue each time": closing}
    shown = sorted({price for odds in drawn.values() for price, chance in odds.items() if chance > 1e-4})
    stalls = max(path.stalls, idle.stalls)
    return Answer(
        headline,
        {
            "Closing price": path.closing_average,
            "Holding gains": gain,
            "Gain over no blue": _times(edge, shares),
            "Price falls": path.falls,
            "Low close (1 in 10)": low,
            "High close (1 in 10)": high,
            "Of that, dividends": _times(path.dividends, shares),
        },
        rows,
        Chart(
            "bars",
            "Closing price ($)",
            tuple(drawn),
            y_title="Chance",
            rows=[{"Closing price ($)": p} | {name: odds.get(p, 0.0) for name, odds in drawn.items()} for p in shown],
        ),
        path.method.beside([idle.method]),
        chances=("Price falls", *columns, *drawn),
        assumptions=(
            "It is the first quarter, every shipment has the least size and the same mix, and nobody sells",
            "The rest of a shipment is spread over the other colours, and others stand in for one that runs out",
            *([] if rules.quarter_cubes else [f"A quarter has {plural(fixed_shipments, 'shipment')}"]),
        ),
        notice=f"Up to {percent(stalls)} of quarters ran out of gizmos, and keep their last price." if stalls else "",
    ).deciding(verdict)
