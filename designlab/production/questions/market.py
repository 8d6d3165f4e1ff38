"""Exact questions about the bag: demand, ties, the quarter cube and the opening draw."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Annotated

from designlab.errors import InputError
from designlab.model import Answer, Chart, Setting, progress, question
from designlab.model.answer import Row
from designlab.odds.market_demand import MAX_PER_COLOUR
from designlab.production.components import COLOURS, LABEL_HUES, MATERIALS
from designlab.production.conversion import buildable
from designlab.production.demand import demand_moves, shared_ranks, spread_evenly
from designlab.production.opening import opening_draws
from designlab.production.quarters import (
    MAX_GIZMOS,
    quarter_end_chance,
    seed_bags,
    shipments_per_game,
    shipments_per_quarter,
)
from designlab.production.questions.common import WORTH_HAVING
from designlab.production.rules import Rules
from designlab.words import listing, number, percent, plural, signed


def _in_the_bag(colour: str) -> Setting:
    return Setting(f"{colour} in the bag", "With the shipment added.", limits=(0, MAX_PER_COLOUR), slider=(0, 30))


Blue = Annotated[int, _in_the_bag("Blue")]
Green = Annotated[int, _in_the_bag("Green")]
Purple = Annotated[int, _in_the_bag("Purple")]
Yellow = Annotated[int, _in_the_bag("Yellow")]
Red = Annotated[int, _in_the_bag("Red")]
Orange = Annotated[int, _in_the_bag("Orange")]
Shipment = Annotated[int, Setting("Gizmos shipped", limits=(1, MAX_GIZMOS), slider=(1, 30))]
SmallShipment = Annotated[int, Setting("Gizmos shipped", limits=(1, 40), slider=(10, 20))]

DRAWING = ("extra_draw", "quarter_cube", "quarter_ends", "short_bag")
DEMAND = ("ranking", *DRAWING)
BAGS: dict[str, dict[str, int]] = {
    "An even bag": dict.fromkeys(COLOURS, 5) | {"shipment": 12},
    "A flood of blue": dict.fromkeys(COLOURS, 3) | {"blue": 13, "shipment": 10},
    "Late in a quarter": dict.fromkeys(COLOURS, 1) | {"blue": 7, "green": 6, "red": 3, "shipment": 10},
    "All 180 gizmos": dict.fromkeys(COLOURS, 30) | {"shipment": 30},
}
STEPS = {f"Up {steps}" if steps else "Stays": steps for steps in range(4)}


def _odd_bag(rules: Rules, bag: Mapping[str, int], shipment: int) -> str:
    """A caveat, if the bag is short or could not arise in a game."""
    gizmos, draw = sum(bag.values()), shipment + rules.extra_draw
    if shipment > gizmos:
        return f"The bag should include the shipment, but it holds only {plural(gizmos, 'gizmo')}; all are drawn."
    if draw >= gizmos + rules.quarter_cubes:
        return f"A draw of {draw} empties this bag, so nothing is left to chance."
    return _too_small(rules, shipment)


def _too_small(rules: Rules, shipment: int) -> str:
    if shipment >= rules.least_shipment:
        return ""
    return f"These rules ship no fewer than {plural(rules.least_shipment, 'gizmo')}, so this is a what-if."


@question(
    "How far will demand move each colour?",
    uses=DEMAND,
    main=(*COLOURS, "shipment"),
    live=("blue", "ranking"),
    presets=BAGS,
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
    who = "every colour" if len(leaders) == len(COLOURS) else listing(leaders)
    return Answer(
        f"In a draw of {draw}, {who} can expect {'the same' if len(leaders) == len(COLOURS) else 'most'}: "
        f"up {number(best.mean())} on average, and the full 3 steps {percent(best.chance(3))} of the time.",
        {f"{colour} average": move.mean() for colour, move in moves.items()},
        [
            {"Colour": colour, **{name: move.chance(steps) for name, steps in STEPS.items()}, "Average": move.mean()}
            for colour, move in moves.items()
        ],
        Chart("bars", "Colour", "Average", y_title="Average steps up", colours=LABEL_HUES),
        chances=tuple(STEPS),
        notice=_odd_bag(rules, bag, shipment),
    )


@question("How often do colours tie in demand?", uses=DRAWING, main=(*COLOURS, "shipment"), presets=BAGS)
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
        return sum((p for (first, second), p in ranks.items() if holds(first, second)), Fraction(0))

    def sharing(colours: int) -> Row:
        return {
            "Colours on it": colours,
            "Highest count": chance(lambda first, _: first == colours),
            "Next highest": chance(lambda _, second: second == colours),
        }

    metrics = {
        "Tie for most": chance(lambda first, _: first > 1),
        "Tie for next": chance(lambda _, second: second > 1),
        "Either tie": chance(lambda first, second: first > 1 or second > 1),
        "The reading matters": chance(lambda first, second: first > 1 and second > 0),
    }
    return Answer(
        f"Colours tie for most in {percent(metrics['Tie for most'])} of draws, and for the next highest count in "
        f"{percent(metrics['Tie for next'])}. Who is second after a tie changes a move in "
        f"{percent(metrics['The reading matters'])}.",
        metrics,
        [sharing(colours) for colours in range(len(COLOURS) + 1)],
        Chart("bars", "Colours on it", ("Highest count", "Next highest"), y_title="Chance"),
        chances=(*metrics, "Highest count", "Next highest"),
        assumptions=("A colour that is not drawn has no rank",),
        notice=_odd_bag(rules, bag, shipment),
    )


@question(
    "What does one more gizmo of my colour buy?",
    uses=DEMAND,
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
    def blue_move(shipped: int) -> tuple[Fraction, Fraction]:
        bag = dict.fromkeys(COLOURS, each_rival) | {"blue": already + shipped}
        move = demand_moves(rules, bag, shipped + others_shipped + rules.extra_draw)["blue"]
        return move.mean(), move.chance(3)

    if others_shipped > (others := each_rival * (len(COLOURS) - 1)):
        others_shipped, notice = others, f"The bag holds only {others} of other colours, so only those are shipped."
    else:
        notice = _too_small(rules, mine + others_shipped)
    means, tops = zip(*progress.each(blue_move, range(max(mine, 12) + 2), "Drawing"), strict=True)
    return Answer(
        f"Shipping {mine + 1} blue in place of {mine} takes blue's average move from {number(means[mine])} to "
        f"{number(means[mine + 1])}, and its chance of 3 steps from {percent(tops[mine])} to "
        f"{percent(tops[mine + 1])}.",
        {"Average move": means[mine], "One more adds": means[mine + 1] - means[mine], "Up 3": tops[mine]},
        [
            {"Blue shipped": n, "Average move": means[n], "Up 3": tops[n], "One more adds": means[n + 1] - means[n]}
            for n in range(len(means) - 1)
        ],
        Chart("bars", "Blue shipped", "One more adds", y_title="Steps that one more adds"),
        chances=("Up 3",),
        assumptions=("The extra gizmo joins the shipment, so one more cube is drawn too",),
        notice=notice,
    )


REST = {"spread": "spread over the other colours", "two": "two rival colours", "one": "all one rival colour"}


@question(
    "Does shipping blue raise blue?",
    uses=("build_drop", "demand_lifts", "seed_cubes", "odd_seeds", *DEMAND),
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
    drop = rules.build_drop if rules.demand_lifts == "potential" else 0

    def lift(blue: int) -> Fraction:
        shipped = spread_evenly(shipment - blue, rivals) | {"blue": blue}
        bags = [{colour: n + shipped.get(colour, 0) for colour, n in seeds.items()} for seeds in seed_bags(rules)]
        means = [demand_moves(rules, bag, shipment + rules.extra_draw)["blue"].mean() for bag in bags]
        return sum(means, Fraction(0)) / len(means)

    lifts = progress.each(lift, range(shipment + 1), "Drawing")
    nets = [lifted - drop * min(builds, blue) for blue, lifted in enumerate(lifts)]
    gain = nets[mine] - nets[0]
    if abs(gain) < WORTH_HAVING:
        verdict = "It makes no real difference"
    else:
        verdict = "Yes" if gain > 0 else "Not after the drop" if lifts[mine] > lifts[0] else "No"
    advice = ""
    if gain < WORTH_HAVING:
        enough = [blue for blue, net in enumerate(nets) if net - nets[0] >= WORTH_HAVING]
        advice = f" It pays from {enough[0]} blue." if enough else " No number of blue pays."
    return Answer(
        f"{verdict}: with {mine} blue in a shipment of {shipment}, blue's price moves {signed(nets[mine])} on "
        f"average (demand {signed(lifts[mine])}, building {signed(nets[mine] - lifts[mine])}), against "
        f"{signed(nets[0])} if no blue is built.{advice}",
        {"Demand": lifts[mine], "Price change": nets[mine], "Gain over no blue": gain},
        [
            {"Blue shipped": blue, "Demand": lifts[blue], "After the drop": net, "Gain over no blue": net - nets[0]}
            for blue, net in enumerate(nets)
        ],
        Chart(
            "lines",
            "Blue shipped",
            ("Demand", "After the drop"),
            y_title="Average change in blue ($)",
            reference=("No blue built", nets[0]),
        ),
        assumptions=(
            "It is the first shipment of the game, and blue's potential is clear of the lowest price",
            "Other colours take the place of the blue that is not built, and no blue is kept",
        ),
        decision=verdict,
        notice=_too_small(rules, shipment),
    )


@question("Will this shipment end the quarter?", uses=("extra_draw", "quarter_ends", "short_bag"))
def quarter_end(
    rules: Rules,
    in_bag: Annotated[
        int, Setting("Gizmos in the bag", "Before the shipment goes in.", limits=(0, MAX_GIZMOS), slider=(0, 50))
    ] = 18,
    shipment: Shipment = 10,
) -> Answer:
    ends = quarter_end_chance(rules, in_bag, shipment)
    sizes = sorted({*range(1, 31), shipment})
    return Answer(
        f"Shipping {shipment} into a bag of {plural(in_bag, 'gizmo')} ends the quarter {percent(ends)} of the time.",
        {"Ends the quarter": ends},
        [{"Gizmos shipped": size, "Ends the quarter": quarter_end_chance(rules, in_bag, size)} for size in sizes],
        Chart("lines", "Gizmos shipped", "Ends the quarter", reference=("This shipment", ends)),
        chances=("Ends the quarter",),
        notice=_too_small(rules, shipment),
    )


SPANS = {"first": "the first quarter", "last": "the last quarter", "game": "the whole game"}


@question(
    "How many shipments does a quarter take?",
    uses=("seed_cubes", "quarters", "drawn_gizmos", *DRAWING),
    main=("shipment", "span", "seed_cubes", "quarters"),
    live=("seed_cubes", "span"),
    presets={"12 seed cubes": {"seed_cubes": 12}, "16 seed cubes": {"seed_cubes": 16}, "Halves": {"quarters": 2}},
)
def shipments(
    rules: Rules, shipment: Shipment = 10, span: Annotated[str, Setting("Count over", choices=SPANS)] = "first"
) -> Answer:
    counts = {
        "first": shipments_per_quarter(rules, shipment),
        "last": shipments_per_quarter(rules, shipment, quarter=rules.quarters),
        "game": shipments_per_game(rules, shipment),
    }
    count = counts[span]
    fewest = count.outcomes[0]
    is_abrupt = span != "game" and count.chance(1) > 1 / 2
    advice = " For a quarter that players can plan through, add seed cubes or draw fewer extra." if is_abrupt else ""
    return Answer.of(
        count,
        "Shipments",
        f"At {plural(shipment, 'gizmo')} a time, {SPANS[span]} takes {plural(count.mean(), 'shipment')} on average "
        f"and at most {count.outcomes[-1]}; {percent(count.chance(fewest))} of games need only {fewest}.{advice}",
        metrics={f"Average, {SPANS[name].removeprefix('the ')}": each.mean() for name, each in counts.items()},
        assumptions=("Every shipment is the same size, and the supply of gizmos never runs short",),
        notice=_too_small(rules, shipment),
    )


@question("What does the opening draw give me?", uses=("players", "chart"), main=("players", "chart"))
def opening_draw(rules: Rules) -> Answer:
    draws = opening_draws(rules)

    def builds(hand: tuple[int, ...]) -> list[int]:
        return [buildable(recipe.cost, [drawn + 1 for drawn in hand]) for recipe in rules.chart]

    def row(hand: tuple[int, ...]) -> Row:
        most = max(builds(hand))
        best = [colour for colour, count in zip(COLOURS, builds(hand), strict=True) if count == most]
        return {
            "Draw": ", ".join(f"{n} {material}" for material, n in zip(MATERIALS, hand, strict=True) if n),
            "Chance": draws[hand],
            "Biggest build": most,
            "Of": "none" if not most else "any colour" if len(best) == len(COLOURS) else listing(best, "or"),
        }

    alike = {n: sum((p for hand, p in draws.items() if max(hand) == n), Fraction(0)) for n in (1, 2, 3)}
    shapes = {"One of each": alike[1], "A pair": alike[2], "Three alike": alike[3]}
    biggest = sum((p * max(builds(hand)) for hand, p in draws.items()), Fraction(0))
    return Answer(
        f"With {rules.players} players you draw one of each {percent(alike[1])} of the time and three alike "
        f"{percent(alike[3])}; your opening materials pay for a build of {plural(biggest, 'gizmo')} on average.",
        {**shapes, "Biggest build": biggest},
        [row(hand) for hand in sorted(draws, key=max)],
        Chart("bars", "Draw", "Chance"),
        chances=("Chance", *shapes),
    )
