"""Exact questions about one shipment: how far demand moves each colour, and whether building a colour pays."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil
from typing import Annotated

from designlab.errors import InputError
from designlab.model import Answer, Chart, Setting, progress, question
from designlab.model.answer import Row
from designlab.odds import Distribution
from designlab.odds.market_demand import MAX_PER_COLOUR, RANKINGS
from designlab.production.components import COLOURS, LABEL_HUES
from designlab.production.demand import (
    demand_moves,
    moves_for,
    price_change,
    share_gain,
    shared_ranks,
    spread_evenly,
    step_name,
)
from designlab.production.quarters import seed_bags
from designlab.production.questions.common import DRAWING, WORTH_HAVING, Shipment, dollars, too_small
from designlab.production.rules import LADDERS, Rules
from designlab.words import listing, percent, plural, signed


def _in_the_bag(colour: str) -> Setting:
    return Setting(f"{colour} in the bag", "With the shipment added.", limits=(0, MAX_PER_COLOUR), slider=(0, 30))


Blue = Annotated[int, _in_the_bag("Blue")]
Green = Annotated[int, _in_the_bag("Green")]
Purple = Annotated[int, _in_the_bag("Purple")]
Yellow = Annotated[int, _in_the_bag("Yellow")]
Red = Annotated[int, _in_the_bag("Red")]
Orange = Annotated[int, _in_the_bag("Orange")]
SmallShipment = Annotated[int, Setting("Gizmos shipped", limits=(1, 40), slider=(10, 20))]

DEMAND = ("demand_steps", "ranking", *DRAWING)
PRICING = ("build_drop", "demand_lifts", "dividend", "starting_prices", "lowest_price")
"""The rules that turn a move of demand into money."""
BAGS: dict[str, dict[str, int]] = {
    "An even bag": dict.fromkeys(COLOURS, 5) | {"shipment": 12},
    "A flood of blue": dict.fromkeys(COLOURS, 3) | {"blue": 13, "shipment": 10},
    "Late in a quarter": dict.fromkeys(COLOURS, 1) | {"blue": 7, "green": 6, "red": 3, "shipment": 10},
    "All 180 gizmos": dict.fromkeys(COLOURS, 30) | {"shipment": 30},
}
OTHER_LADDERS = {label: {"demand_steps": steps} for label, steps in LADDERS.items()}


def _odd_bag(rules: Rules, bag: Mapping[str, int], shipment: int) -> str:
    """A caveat for the answer if the bag is short or could not arise in a game, and otherwise nothing."""
    gizmos, draw = sum(bag.values()), shipment + rules.extra_draw
    if shipment > gizmos:
        return f"The bag should include the shipment, but it holds only {plural(gizmos, 'gizmo')}; all are drawn."
    if draw >= gizmos + rules.quarter_cubes:
        return f"A draw of {draw} empties this bag, so nothing is left to chance."
    return too_small(rules, shipment)


@question(
    "How far will demand move each colour?",
    uses=DEMAND,
    main=(*COLOURS, "shipment", "demand_steps"),
    live=("blue", "ranking"),
    presets={**BAGS, **OTHER_LADDERS},
)
def demand(
    rules: Rules,
    blue: Blue = 9,
    green: Green = 7,
    purple: Purple = 3,
    yellow: Yellow = 3,
    red: Red = 3,
    orange: Orange = 3,
    shipment: Shipment = 10,
) -> Answer:
    bag, draw = dict(zip(COLOURS, (blue, green, purple, yellow, red, orange), strict=True)), shipment + rules.extra_draw
    moves = {colour.capitalize(): move for colour, move in demand_moves(rules, bag, draw).items()}
    best = max(moves.values(), key=lambda move: move.mean())
    leaders = [colour.lower() for colour, move in moves.items() if move == best]
    who = "No colour is a better bet" if len(leaders) == len(COLOURS) else f"Bet on {listing(leaders, 'or')}"
    steps, top = {step_name(step): step for step in sorted(rules.demand_steps)}, max(rules.demand_steps)
    return Answer(
        f"{who}. When {draw} gizmos are drawn, demand moves {'each' if leaders[1:] else 'it'} {signed(best.mean())} "
        f"on average, and the full {signed(top)} in {percent(best.chance(top))} of draws.",
        {f"{colour} average": move.mean() for colour, move in moves.items()},
        [
            {"Colour": colour, **{name: move.chance(step) for name, step in steps.items()}, "Average": move.mean()}
            for colour, move in moves.items()
        ],
        Chart("bars", "Colour", "Average", y_title="Average move ($)", colours=LABEL_HUES),
        chances=tuple(steps),
        notice=_odd_bag(rules, bag, shipment),
    )


@question(
    "How often do colours tie in demand?", uses=("demand_steps", *DRAWING), main=(*COLOURS, "shipment"), presets=BAGS
)
def demand_ties(
    rules: Rules,
    blue: Blue = 5,
    green: Green = 5,
    purple: Purple = 5,
    yellow: Yellow = 5,
    red: Red = 4,
    orange: Orange = 4,
    shipment: Shipment = 10,
) -> Answer:
    bag = dict(zip(COLOURS, (blue, green, purple, yellow, red, orange), strict=True))
    ranks = shared_ranks(rules, bag, shipment + rules.extra_draw)

    def chance(holds: Callable[[int, int], bool]) -> Fraction:
        return sum((p for (first, second, _), p in ranks.items() if holds(first, second)), Fraction(0))

    def sharing(colours: int) -> Row:
        return {
            "Colours on it": colours,
            "Highest count": chance(lambda first, _: first == colours),
            "Next highest": chance(lambda _, second: second == colours),
        }

    def reading_matters(first: int, second: int, has_third: bool) -> bool:
        drawn = [3] * first + [2] * second + [1] * has_third
        return len({tuple(moves_for(drawn, reading)) for reading in readings}) > 1

    readings = [rules.with_changes(ranking=ranking) for ranking in RANKINGS]
    matters = sum((p for shape, p in ranks.items() if reading_matters(*shape)), Fraction(0))
    advice = "Add a rule for how colours rank after a tie" if matters else "How colours rank after a tie needs no rule"
    metrics = {
        "Tie for most": chance(lambda first, _: first > 1),
        "Tie for next": chance(lambda _, second: second > 1),
        "Either tie": chance(lambda first, second: first > 1 or second > 1),
        "The reading matters": matters,
    }
    return Answer(
        f"{advice}: it changes a price in {percent(matters)} of shipments from this bag. "
        f"Colours tie for most in {percent(metrics['Tie for most'])} of them.",
        metrics,
        [sharing(colours) for colours in range(len(COLOURS) + 1)],
        Chart("bars", "Colours on it", ("Highest count", "Next highest"), y_title="Chance"),
        chances=(*metrics, "Highest count", "Next highest"),
        assumptions=("A colour that is not drawn has no rank",),
        notice=_odd_bag(rules, bag, shipment),
    )


@question(
    "What does one more gizmo of my colour buy?",
    uses=(*PRICING, *DEMAND),
    main=("mine", "each_rival", "others_shipped"),
    live=("each_rival",),
)
def one_more_gizmo(
    rules: Rules,
    mine: Annotated[int, Setting("Blue I ship", limits=(0, 30), slider=(0, 12))] = 3,
    already: Annotated[int, Setting("Blue in the bag already", limits=(0, 30), slider=(0, 12))] = 3,
    each_rival: Annotated[
        int, Setting("Each other colour", "In the bag, with the shipment added.", limits=(0, 30), slider=(0, 12))
    ] = 5,
    others_shipped: Annotated[int, Setting("Other gizmos shipped", limits=(0, 150), slider=(0, 20))] = 10,
) -> Answer:
    def blue_move(shipped: int) -> Distribution:
        bag = dict.fromkeys(COLOURS, each_rival) | {"blue": already + shipped}
        return demand_moves(rules, bag, shipped + others_shipped + rules.extra_draw)["blue"]

    if others_shipped > (others := each_rival * (len(COLOURS) - 1)):
        others_shipped, notice = others, f"The bag holds only {others} of other colours, so only those are shipped."
    else:
        notice = too_small(rules, mine + others_shipped)
    moves = progress.each(blue_move, range(max(mine, 12) + 2), "Drawing")
    gains = [share_gain(rules, price_change(rules, move, min(n, 1))) for n, move in enumerate(moves)]
    figures = [
        {
            "One more adds": gains[n + 1] - gains[n],
            "A share gains": gains[n],
            "Average move": move.mean(),
            "Best step": move.chance(max(rules.demand_steps)),
        }
        for n, move in enumerate(moves[:-1])
    ]
    return Answer(
        f"One more blue gizmo adds {dollars(gains[mine + 1] - gains[mine])} to a blue share"
        f"{', dividend included' if rules.dividend else ''}. It gains {dollars(gains[mine])} on average if you ship "
        f"{mine}, and {dollars(gains[mine + 1])} if you ship {mine + 1}.",
        figures[mine],
        [{"Blue shipped": n, **each} for n, each in enumerate(figures)],
        Chart("bars", "Blue shipped", "One more adds", y_title="What one more adds to a share ($)"),
        chances=("Best step",),
        assumptions=(
            "The extra gizmo joins the shipment, so one more cube is drawn too",
            "Blue is at its starting price, and all the blue that is shipped comes from one build",
        ),
        notice=notice,
    )


REST = {"spread": "spread over the other colours", "two": "two rival colours", "one": "all one rival colour"}


@question(
    "Does shipping blue raise blue?",
    uses=(*PRICING, "seed_cubes", "odd_seeds", "gizmos_per_colour", *DEMAND),
    main=("mine", "builds", "shipment", "rest"),
    live=("mine", "builds"),
    presets={"One at a time": {"mine": 3, "builds": 3}, "Against a flood": {"rest": "one"}},
    doubts=("demand_lifts", "ranking"),
)
def ship_my_colour(
    rules: Rules,
    mine: Annotated[int, Setting("Blue in the shipment", limits=(1, 40), slider=(1, 10))] = 4,
    builds: Annotated[
        int, Setting("Builds it takes", "Each build drops the potential.", limits=(1, 40), slider=(1, 4))
    ] = 1,
    shipment: SmallShipment = 10,
    rest: Annotated[str, Setting("The rest of it is", choices=REST)] = "spread",
) -> Answer:
    if mine > shipment:
        raise InputError(f"A shipment of {shipment} cannot hold {mine} blue. Ship more, or make fewer of them blue.")
    rivals = COLOURS[1 : {"one": 2, "two": 3, "spread": None}[rest]]
    if shipment + ceil(rules.seed_cubes / len(COLOURS)) > rules.gizmos_per_colour:
        raise InputError(
            f"With {rules.gizmos_per_colour} gizmos of each colour, some of them seed cubes, a shipment of {shipment} "
            "cannot be all blue. Ship fewer, or put more gizmos in the box."
        )

    def blue_move(blue: int) -> Distribution:
        shipped = spread_evenly(shipment - blue, rivals) | {"blue": blue}
        bags = [{colour: n + shipped.get(colour, 0) for colour, n in seeds.items()} for seeds in seed_bags(rules)]
        moves = [demand_moves(rules, bag, shipment + rules.extra_draw)["blue"] for bag in bags]
        return Distribution.from_pairs(pair for move in moves for pair in move.items())

    moves = progress.each(blue_move, range(shipment + 1), "Drawing")
    changes = [price_change(rules, move, min(builds, blue)) for blue, move in enumerate(moves)]
    lifts, nets = [move.mean() for move in moves], [change.mean() for change in changes]
    worths = [share_gain(rules, change) for change in changes]
    gain, enough = worths[mine] - worths[0], [n for n, worth in enumerate(worths) if worth - worths[0] >= WORTH_HAVING]
    if abs(gain) < WORTH_HAVING:
        verdict = "Building blue makes no real difference"
    elif gain > 0:
        verdict = "Build blue"
    else:
        verdict = "Build no blue: the drop in potential outweighs demand" if lifts[mine] > lifts[0] else "Build no blue"
    advice = (
        "" if gain >= WORTH_HAVING else f" It pays from {enough[0]} blue." if enough else " No number of blue pays."
    )
    return Answer(
        f"With {mine} blue in a shipment of {shipment}, a blue share gains {dollars(worths[mine])} "
        f"on average{', dividend included' if rules.dividend else ''}, against {dollars(worths[0])} if no blue "
        f"is built.{advice}",
        {"Gain over no blue": gain, "Demand": lifts[mine], "Price change": nets[mine]},
        [
            {"Blue shipped": n, "Demand": lifts[n], "After the drop": nets[n], "Gain over no blue": worth - worths[0]}
            for n, worth in enumerate(worths)
        ],
        Chart(
            "lines",
            "Blue shipped",
            ("Demand", "After the drop"),
            y_title="Average change in blue ($)",
            reference=("No blue built", nets[0]),
        ),
        assumptions=(
            "It is the first shipment of the game",
            "Other colours take the place of the blue that is not built, and no blue is kept",
        ),
        notice=too_small(rules, shipment),
    ).deciding(verdict)
