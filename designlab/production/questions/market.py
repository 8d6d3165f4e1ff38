"""Exact questions about the bag: demand, ties, the quarter cube and the opening draw."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Annotated

from designlab.errors import InputError
from designlab.model import Answer, Chart, Setting, progress, question
from designlab.model.answer import Row
from designlab.odds import Distribution
from designlab.odds.market_demand import MAX_PER_COLOUR, RANKINGS
from designlab.play.tally import OfGame
from designlab.production.alike_shipments import AlikeShipments
from designlab.production.components import COLOURS, LABEL_HUES, MATERIALS
from designlab.production.conversion import buildable
from designlab.production.demand import demand_moves, moves_for, shared_ranks, spread_evenly, step_name
from designlab.production.engine.measures import Year, in_quarter
from designlab.production.opening import opening_draws
from designlab.production.quarters import (
    MAX_GIZMOS,
    bag_shrinks,
    quarter_end_chance,
    seed_bags,
    shipments_per_game,
    shipments_per_quarter,
)
from designlab.production.questions.common import WORTH_HAVING, dollars
from designlab.production.rules import LADDERS, Rules
from designlab.words import Number, listing, percent, plural, signed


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
DEMAND = ("demand_steps", "ranking", *DRAWING)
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
    return _too_small(rules, shipment)


def _too_small(rules: Rules, shipment: int) -> str:
    """A caveat for the answer if the rules would not ship so few gizmos, and otherwise nothing."""
    if shipment >= rules.least_shipment:
        return ""
    return f"These rules ship no fewer than {plural(rules.least_shipment, 'gizmo')}, so this is a what-if."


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
        f"{who}. In a draw of {draw}, {'each' if leaders[1:] else 'it'} moves {signed(best.mean())} on average, and "
        f"takes the best step, {signed(top)}, {percent(best.chance(top))} of the time.",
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
    advice = "Write down how colours rank after a tie" if matters else "How colours rank after a tie needs no rule"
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
        return move.mean(), move.chance(max(rules.demand_steps))

    if others_shipped > (others := each_rival * (len(COLOURS) - 1)):
        others_shipped, notice = others, f"The bag holds only {others} of other colours, so only those are shipped."
    else:
        notice = _too_small(rules, mine + others_shipped)
    means, tops = zip(*progress.each(blue_move, range(max(mine, 12) + 2), "Drawing"), strict=True)
    return Answer(
        f"One more blue is worth {dollars(means[mine + 1] - means[mine])} a share. Shipping {mine + 1} in place "
        f"of {mine} takes blue's average move from {signed(means[mine])} to {signed(means[mine + 1])}.",
        {"Average move": means[mine], "One more adds": means[mine + 1] - means[mine], "Best step": tops[mine]},
        [
            {
                "Blue shipped": n,
                "Average move": means[n],
                "Best step": tops[n],
                "One more adds": means[n + 1] - means[n],
            }
            for n in range(len(means) - 1)
        ],
        Chart("bars", "Blue shipped", "One more adds", y_title="Steps that one more adds"),
        chances=("Best step",),
        assumptions=("The extra gizmo joins the shipment, so one more cube is drawn too",),
        notice=notice,
    )


REST = {"spread": "spread over the other colours", "two": "two rival colours", "one": "all one rival colour"}


@question(
    "Does shipping blue raise blue?",
    uses=("build_drop", "demand_lifts", "dividend", "seed_cubes", "odd_seeds", *DEMAND),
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

    def blue_move(blue: int) -> Distribution:
        shipped = spread_evenly(shipment - blue, rivals) | {"blue": blue}
        bags = [{colour: n + shipped.get(colour, 0) for colour, n in seeds.items()} for seeds in seed_bags(rules)]
        moves = [demand_moves(rules, bag, shipment + rules.extra_draw)["blue"] for bag in bags]
        return Distribution.from_pairs(pair for move in moves for pair in move.items())

    moves = progress.each(blue_move, range(shipment + 1), "Drawing")
    changes = [move - drop * min(builds, blue) for blue, move in enumerate(moves)]
    lifts, nets = [move.mean() for move in moves], [change.mean() for change in changes]
    worths = [change.mean() + rules.dividend * change.more_than(0) for change in changes]
    gain, enough = worths[mine] - worths[0], [n for n, worth in enumerate(worths) if worth - worths[0] >= WORTH_HAVING]
    if abs(gain) < WORTH_HAVING:
        verdict = "It makes no real difference"
    else:
        verdict = "Yes" if gain > 0 else "Not after the drop" if lifts[mine] > lifts[0] else "No"
    advice = (
        "" if gain >= WORTH_HAVING else f" It pays from {enough[0]} blue." if enough else " No number of blue pays."
    )
    return Answer(
        f"{verdict}: with {mine} blue in a shipment of {shipment}, a blue share gains {dollars(worths[mine])} "
        f"on average{', dividend included' if rules.dividend else ''}, against {dollars(worths[0])} if no blue "
        f"is built.{advice}",
        {"Demand": lifts[mine], "Price change": nets[mine], "Gain over no blue": gain},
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
    uses=("seed_cubes", "quarters", "drawn_gizmos", "gizmos_per_colour", *DRAWING),
    main=("shipment", "span", "seed_cubes", "quarters"),
    live=("seed_cubes", "span"),
    presets={"12 seed cubes": {"seed_cubes": 12}, "16 seed cubes": {"seed_cubes": 16}, "Halves": {"quarters": 2}},
)
def shipments(
    rules: Rules, shipment: Shipment = 10, span: Annotated[str, Setting("Count over", choices=SPANS)] = "first"
) -> Answer:
    if rules.quarter_cubes and not bag_shrinks(rules):
        return _simulated_shipments(rules, shipment, span)
    counts = {
        "first": shipments_per_quarter(rules, shipment),
        "last": shipments_per_quarter(rules, shipment, quarter=rules.quarters),
        "game": shipments_per_game(rules, shipment),
    }
    count = counts[span]
    return Answer.of(
        count,
        "Shipments",
        _length_headline(shipment, span, count.mean(), count.chance(1)),
        metrics={f"Average, {SPANS[name].removeprefix('the ')}": each.mean() for name, each in counts.items()},
        assumptions=("Every shipment is the same size, and the supply of gizmos never runs short",),
        notice=_too_small(rules, shipment),
    )


def _length_headline(shipment: int, span: str, average: Number, just_one: Number) -> str:
    """What to say of a span that takes so many shipments on `average`, and one alone with a chance of `just_one`."""
    length = f"At {plural(shipment, 'gizmo')} a time, {SPANS[span]} takes {plural(average, 'shipment')} on average"
    if span == "game" or just_one <= 1 / 2:
        return f"{length}."
    return f"For a longer quarter, add seed cubes. {length}, and only one in {percent(just_one)} of games."


def _simulated_shipments(rules: Rules, shipment: int, span: str) -> Answer:
    """The answer of `shipments` for a bag that does not shrink, so that a quarter has no longest length."""
    tally = AlikeShipments(rules, tuple(spread_evenly(shipment).values())).tally()
    first, last = (in_quarter(quarter, Year.SHIPMENTS) for quarter in (1, rules.quarters))
    measures = {"first": first, "last": last, "game": Year.SHIPMENTS}
    counted, stalls = measures[span], tally.rate(OfGame.STALLED)
    headline = _length_headline(shipment, span, tally.mean(counted), tally.chance(counted, 1))
    if stalls:
        headline = (
            f"The game can stall: at {plural(shipment, 'gizmo')} a time, {percent(stalls)} of simulated games run out "
            "of gizmos, because too many stay in the bag. Add gizmos, or take more out of the bag."
        )
    return Answer(
        headline,
        {"Average": tally.mean(counted), "Median": tally.quantile(counted, 0.5), "Stalls": stalls}
        | {f"Average, {SPANS[name].removeprefix('the ')}": tally.mean(each) for name, each in measures.items()},
        [
            {"Shipments": n, "Chance": tally.chance(counted, n), "At least": tally.at_least(counted, n)}
            for n in tally.distribution(counted).outcomes
        ],
        Chart("bars", "Shipments", "Chance"),
        tally.method,
        chances=("Chance", "At least", "Stalls"),
        assumptions=("Every shipment is the same size", "A game that stalls counts the shipments that it made"),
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
        f"Your opening materials pay for a build of {plural(biggest, 'gizmo')} on average. With {rules.players} "
        f"players, you draw one of each material {percent(alike[1])} of the time and three alike {percent(alike[3])}.",
        {**shapes, "Biggest build": biggest},
        [row(hand) for hand in sorted(draws, key=max)],
        Chart("bars", "Draw", "Chance"),
        chances=("Chance", *shapes),
    )
