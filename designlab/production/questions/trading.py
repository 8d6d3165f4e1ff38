"""Questions about prices over many shipments: a holding through a quarter, two rivals, and the length of the track."""

from itertools import product
from typing import Annotated

import numpy as np

from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Setting, progress, question
from designlab.model.answer import Row
from designlab.play.reports import simulated
from designlab.play.simulation import Games, Seed, run
from designlab.production.components import COLOURS
from designlab.production.demand import spread_evenly
from designlab.production.engine.measures import Year
from designlab.production.prices import MOST_MOVE, PricePath, blue_prices
from designlab.production.quarters import shipments_per_game
from designlab.production.questions.common import DEFAULT_BOT, WORTH_HAVING, EverySeat, dollars, table_of
from designlab.production.rules import Rules
from designlab.words import percent, plural

QUARTER = (
    *("build_drop", "demand_lifts", "starting_prices", "lowest_price", "seed_cubes", "odd_seeds", "least_shipment"),
    *("ranking", "extra_draw", "quarter_cube", "quarter_ends", "short_bag", "drawn_gizmos"),
)
ALIKE = "It is the first quarter, every shipment is the least and is made up alike, and no colour runs short"
PLANS = {
    "Neutral colours": "neutral colours",
    "Own colour": "their own colour",
    "Own, and one to spoil": "their own colour and one of the other's",
    "Rival's colour, singly": "the other's colour, a gizmo at a time",
}
NEUTRAL, HONEST, _, SPOILING = PLANS
Shares = Annotated[int, Setting("Shares held", limits=(1, 500), slider=(1, 12))]
Fixed = Annotated[int, Setting("Shipments, if rounds are fixed", limits=(1, 12), slider=(1, 5))]


def _path(rules: Rules, blue: int, green: int | None, builds: int, fixed: int) -> PricePath:
    """The rest of each shipment is spread over the other colours."""
    named = [blue] if green is None else [blue, green]
    rest = spread_evenly(rules.least_shipment - sum(named), COLOURS[len(named) :])
    return blue_prices(rules, (*named, *rest.values()), builds, fixed)


def _assumed(rules: Rules, fixed: int, *more: str) -> tuple[str, ...]:
    return ALIKE, *more, *([] if rules.quarter_cubes else [f"A quarter has {plural(fixed, 'shipment')}"])


@question(
    "What will my shares be worth after a quarter?",
    uses=QUARTER,
    main=("mine", "builds", "shares", "seed_cubes"),
    live=("mine",),
    presets={"A flood of blue": {"mine": 10, "builds": 1}, "One at a time": {"mine": 3, "builds": 3}},
    doubts=("demand_lifts",),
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
    path, idle = (_path(rules, blue, None, min(builds, blue), fixed_shipments) for blue in (mine, 0))
    edge, closing = path.closing_average - idle.closing_average, path.after[-1]
    verdict = (
        "Blue is not worth steering" if abs(edge) < WORTH_HAVING else "Build blue" if edge > 0 else "Build no blue"
    )
    low, high = np.searchsorted(closing.cumsum(), [0.1, 0.9])
    gain, base = (shares * (each.closing_average - start) for each in (path, idle))
    headline = (
        f"{verdict}: with {mine} blue in each shipment, {plural(shares, 'share')} at ${start} gain {dollars(gain)} "
        f"on average in a quarter, against {dollars(base)} with none. At least 8 in 10 quarters close "
        + (f"from ${low} to ${high}." if low < high else f"at ${low}.")
    )
    columns = {f"After shipment {n}": odds for n, odds in enumerate(path.after[:-1], 1)} | {"At the close": closing}
    prices = np.flatnonzero(sum(path.after)).tolist()
    rows: list[Row] = [
        {"Price ($)": price, "Holding gains ($)": shares * (price - start)}
        | {name: float(odds[price]) for name, odds in columns.items()}
        for price in prices
    ]
    drawn = {"No blue built": idle.after[-1], f"{mine} blue each time": closing}
    shown = np.flatnonzero(sum(drawn.values()) > 1e-4).tolist()
    return Answer(
        headline,
        {
            "Closing price": path.closing_average,
            "Holding gains": gain,
            "Gain over no blue": gain - base,
            "Price falls": float(closing[:start].sum()),
        },
        rows,
        Chart(
            "bars",
            "Closing price ($)",
            tuple(drawn),
            y_title="Chance",
            rows=[{"Closing price ($)": p} | {name: float(odds[p]) for name, odds in drawn.items()} for p in shown],
        ),
        chances=("Price falls", *columns, *drawn),
        assumptions=_assumed(rules, fixed_shipments, "The rest of a shipment is spread over the other colours"),
        decision=verdict,
    )


def _leads(rules: Rules, fixed: int) -> dict[tuple[str, str], float]:
    """How much more blue rises than green, for each plan of blue's holder and of green's."""
    half, rules = rules.least_shipment // 2, rules.with_changes(starting_prices=rules.opening_prices[0])
    plans = dict(zip(PLANS, [(0, 0), (half, 0), (half - 1, 1), (0, half)], strict=True))

    def closes(pair: tuple[str, str]) -> float:
        (own, spoiling), (theirs, spoilt) = plans[pair[0]], plans[pair[1]]
        return _path(rules, own + spoilt, theirs + spoiling, min(own, 1) + spoilt, fixed).closing_average

    pairs = list(product(plans, plans))
    closing = dict(zip(pairs, progress.each(closes, pairs, "Drawing"), strict=True))
    return {(mine, theirs): closing[mine, theirs] - closing[theirs, mine] for mine, theirs in pairs}


@question(
    "How should two rivals steer the market?",
    uses=QUARTER,
    main=("shares", "build_drop", "demand_lifts"),
    live=(),
    slow=True,
    doubts=("demand_lifts",),
)
def steering(rules: Rules, shares: Shares = 4, fixed_shipments: Fixed = 3) -> Answer:
    if rules.least_shipment < 4:
        raise InputError("Two players need a least shipment of 4 or more to steer with.")
    leads = _leads(rules, fixed_shipments)
    worst_cases = {plan: min(lead for (mine, _), lead in leads.items() if mine == plan) for plan, _ in leads}
    best, worst = max(worst_cases.items(), key=lambda pair: pair[1])
    rival = NEUTRAL if best == HONEST else HONEST
    edge = leads[best, rival]
    verdict = "Expect each to build" if worst > -WORTH_HAVING else "No plan is safe, so expect each to try"
    headline = (
        f"{verdict} {PLANS[best]}: with {plural(shares, 'share')}, that ends a quarter {dollars(shares * edge)} "
        f"ahead of a rival who builds {PLANS[rival]}, and level with one who does the same."
    )
    if abs(edge) < WORTH_HAVING:
        headline += " That is no real difference."
    return Answer(
        headline,
        {"Best plan's lead": shares * edge, "Spoiling's lead": shares * leads[SPOILING, HONEST]},
        [
            {"You build": mine, "Your rival builds": theirs, "Your lead ($)": round(shares * lead, 9)}
            for (mine, theirs), lead in leads.items()
        ],
        Chart("heat", "Your rival builds", "You build", "Your lead ($)"),
        decision=f"{verdict} {best}",
        notice="Spoiling takes a turn for each gizmo, and what those turns cost is left out.",
        assumptions=_assumed(
            rules,
            fixed_shipments,
            "You hold blue and your rival green, both at blue's starting price, and each builds half of every shipment",
            "Your own colour takes one build and theirs a build for each gizmo",
        ),
    )


@question("How long must the price track be?", main=("top", "bot", "players", "quarters"))
def price_track(
    rules: Rules,
    top: Annotated[int, Setting("The track ends at ($)", limits=(1, 2_000), slider=(15, 60))] = 30,
    bot: EverySeat = DEFAULT_BOT,
    games: Games = 600,
    seed: Seed = 1,
) -> Answer:
    tally = run(table_of(bot, rules), games, seed)
    highest, lowest = map(tally.distribution, (Year.HIGHEST_SLIDER, Year.LOWEST_SLIDER))
    bottom, bound = rules.lowest_price if rules.build_drop else min(rules.opening_prices), ""
    if rules.quarter_cubes:
        most = max(rules.opening_prices) + MOST_MOVE * shipments_per_game(rules).outcomes[-1]
        bound = f" No game, however it is played, can pass ${most}."

    def too_short(end: int) -> Estimate:
        return tally.at_least(Year.HIGHEST_SLIDER, end + 1)

    return simulated(
        tally,
        bot,
        f"Print the track from ${bottom}, the lowest that building can push a slider, to ${highest.quantile(0.99)}, "
        f"which holds 99 in 100 simulated games. One that ends at ${top} is too short in {percent(too_short(top))} "
        f"of them, and these bots seldom go below ${lowest.quantile(0.01)}.{bound}",
        {
            "Too short": too_short(top),
            "Highest price": tally.mean(Year.HIGHEST_SLIDER),
            "Lowest slider": tally.mean(Year.LOWEST_SLIDER),
        },
        [
            {"Track ends at ($)": end, "Too short": too_short(end)}
            for end in range(highest.outcomes[0] - 1, highest.outcomes[-1] + 1)
        ],
        Chart("lines", "Track ends at ($)", "Too short", reference=(f"Ending at ${top}", too_short(top))),
        chances=("Too short",),
    )
