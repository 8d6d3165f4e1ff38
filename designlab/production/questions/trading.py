"""Questions about prices through a quarter: what a holding gains, and how two rivals should steer."""

from itertools import accumulate, product
from typing import Annotated

from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Method, Setting, progress, question
from designlab.model.answer import Row
from designlab.model.estimate import bounds, difference, side
from designlab.production.components import COLOURS
from designlab.production.demand import spread_evenly
from designlab.production.prices import PricePath, blue_prices
from designlab.production.questions.common import WORTH_HAVING, dollars
from designlab.production.rules import Rules
from designlab.words import Number, percent, plural

QUARTER_RULES = (
    *("build_drop", "demand_lifts", "starting_prices", "lowest_price", "seed_cubes", "odd_seeds", "least_shipment"),
    *("ranking", "extra_draw", "quarter_cube", "quarter_ends", "short_bag", "drawn_gizmos"),
    *("demand_steps", "dividend", "sell_drop", "gizmos_per_colour"),
)
ALIKE = "It is the first quarter, every shipment has the least size and the same mix, and nobody sells"
PLANS = {
    "Neutral colours": "neutral colours",
    "Own colour": "their own colour",
    "Own, and one to spoil": "their own colour and one of the other's",
    "Rival's colour, singly": "each other's colour, a gizmo at a time",
}
NEUTRAL, OWN_COLOUR, _, SPOILING = PLANS
"""The names of three of the plans. To spoil is to build a rival's colour, since each build lowers its price."""
Shares = Annotated[int, Setting("Shares held", limits=(1, 500), slider=(1, 12))]
Fixed = Annotated[int, Setting("Shipments, if rounds are fixed", limits=(1, 12), slider=(1, 5))]


def _path(rules: Rules, blue: int, green: int | None, builds: int, fixed: int) -> PricePath:
    """Blue's prices with so many blue, and any green, in each shipment. The rest is spread over the other colours."""
    named = [blue] if green is None else [blue, green]
    rest = spread_evenly(rules.least_shipment - sum(named), COLOURS[len(named) :])
    return blue_prices(rules, (*named, *rest.values()), builds, fixed)


def _assumed(rules: Rules, method: Method, fixed: int, *more: str) -> tuple[str, ...]:
    """The assumptions of an answer about one quarter of alike shipments."""
    supply = "No colour runs short" if method.kind == "exact" else "Other colours stand in for one that runs out"
    return ALIKE, supply, *more, *([] if rules.quarter_cubes else [f"A quarter has {plural(fixed, 'shipment')}"])


def _times(value: Number, shares: int) -> Number:
    """An amount for one share, multiplied up for a holding along with any interval."""
    return value.rescaled(times=shares) if isinstance(value, Estimate) else value * shares


def _gain_or_loss(gain: Number) -> int | None:
    """1 for a gain worth having, -1 for such a loss, 0 for neither, and None if noise hides which it is."""
    sides = {(end >= WORTH_HAVING) - (end <= -WORTH_HAVING) for end in bounds(gain)}
    return sides.pop() if len(sides) == 1 else None


def _stall_notice(*paths: PricePath) -> str:
    stalls = max(path.stalls for path in paths)
    return f"Up to {percent(stalls)} of quarters ran out of gizmos, and count at their last price." if stalls else ""


@question(
    "What will my shares be worth after a quarter?",
    uses=QUARTER_RULES,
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
    closing, edge = path.after[-1], difference(path.gain, idle.gain) if mine else 0
    verdict = {1: "Build blue", 0: "Blue is not worth steering", -1: "Build no blue", None: ""}[_gain_or_loss(edge)]
    running = dict(zip(closing, accumulate(closing.values()), strict=True))
    low, high = (next(price for price, below in running.items() if below >= level) for level in (0.1, 0.9))
    gain, base = (_times(each.gain, shares) for each in (path, idle))
    headline = (
        f"{verdict or 'Too close to call'}. With {mine} blue in each shipment, {plural(shares, 'share')} at ${start} "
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
    return Answer(
        headline,
        {
            "Closing price": path.closing_average,
            "Low close (1 in 10)": low,
            "High close (1 in 10)": high,
            "Holding gains": gain,
            "Of that, dividends": _times(path.dividends, shares),
            "Gain over no blue": _times(edge, shares),
            "Price falls": path.falls,
        },
        rows,
        Chart(
            "bars",
            "Closing price ($)",
            tuple(drawn),
            y_title="Chance",
            rows=[{"Closing price ($)": p} | {name: odds.get(p, 0.0) for name, odds in drawn.items()} for p in shown],
        ),
        method := path.method.beside([idle.method]),
        chances=("Price falls", *columns, *drawn),
        assumptions=_assumed(rules, method, fixed_shipments, "The rest of a shipment is spread over the other colours"),
        decision=verdict,
        notice=_stall_notice(path, idle),
    )


def _paths_by_plans(rules: Rules, fixed: int) -> dict[tuple[str, str], PricePath]:
    """What becomes of a blue share, for each plan of blue's holder and each plan of green's."""
    half, rules = rules.least_shipment // 2, rules.with_changes(starting_prices=rules.opening_prices[0])
    plans = dict(zip(PLANS, [(0, 0), (half, 0), (half - 1, 1), (0, half)], strict=True))  # (own colour, the rival's)

    def path(pair: tuple[str, str]) -> PricePath:
        (my_blue, my_green), (their_green, their_blue) = plans[pair[0]], plans[pair[1]]
        blue_builds = min(my_blue, 1) + their_blue  # mine are built at once, and theirs singly
        return _path(rules, my_blue + their_blue, their_green + my_green, blue_builds, fixed)

    pairs = list(product(plans, plans))
    return dict(zip(pairs, progress.each(path, pairs, "Drawing"), strict=True))


@question(
    "How should two rivals steer the market?",
    uses=QUARTER_RULES,
    main=("shares", "build_drop", "demand_lifts"),
    live=(),
    slow=True,
    doubts=("demand_lifts",),
)
def steering(rules: Rules, shares: Shares = 4, fixed_shipments: Fixed = 3) -> Answer:
    if rules.least_shipment < 4:
        raise InputError("Two players need a least shipment of 4 or more to steer with.")
    paths = _paths_by_plans(rules, fixed_shipments)
    leads = {(a, b): difference(paths[a, b].gain, paths[b, a].gain) if a != b else 0 for a, b in paths}
    worst_cases = {plan: min(lead for (mine, _), lead in leads.items() if mine == plan) for plan, _ in leads}
    best = max(worst_cases, key=worst_cases.__getitem__)
    rival = NEUTRAL if best == OWN_COLOUR else OWN_COLOUR
    edge, methods = leads[best, rival], [path.method for path in paths.values()]
    method = next((each for each in methods if each.kind == "simulated"), Method())
    safety = {plan: min(side(leads[plan, theirs], -WORTH_HAVING) for theirs in PLANS) for plan in PLANS}
    if safety[best] > 0:
        verdict = f"Expect rivals to build {PLANS[best]}"
    else:
        verdict = f"No plan is safe, so expect rivals to try {PLANS[best]}" if max(safety.values()) < 0 else ""
    return Answer(
        f"{verdict or f'Too close to call, but rivals may build {PLANS[best]}'}. With {plural(shares, 'share')}, that "
        f"ends a quarter {dollars(shares * edge)} ahead of a rival who builds {PLANS[rival]}"
        f"{', which is no real difference' if _gain_or_loss(edge) == 0 else ''}.",
        {"Best plan's lead": _times(edge, shares), "Spoiling's lead": _times(leads[SPOILING, OWN_COLOUR], shares)},
        [
            {"You build": mine, "Your rival builds": theirs, "Your lead ($)": _times(lead, shares)}
            for (mine, theirs), lead in leads.items()
        ],
        Chart("heat", "Your rival builds", "You build", "Your lead ($)"),
        method,
        decision=verdict,
        notice="Spoiling takes a turn for each gizmo, and what those turns cost is left out.",
        assumptions=_assumed(
            rules,
            method,
            fixed_shipments,
            "You hold blue and your rival green, both at blue's starting price, and each builds half of every shipment",
            "Your own colour takes one build and theirs a build for each gizmo",
        ),
    ).noting(_stall_notice(*paths.values()))
