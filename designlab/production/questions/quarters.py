"""Questions about the length of a quarter and of a game, in shipments and in turns."""

from functools import partial
from typing import Annotated

from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import average, highest, verdict
from designlab.play.box import EVERY_TABLE
from designlab.play.simulation import Games, Seed
from designlab.play.tally import OfGame
from designlab.production.alike_shipments import AlikeShipments
from designlab.production.demand import spread_evenly
from designlab.production.engine.measures import Year, in_quarter
from designlab.production.quarters import (
    MAX_GIZMOS,
    bag_shrinks,
    quarter_end_chance,
    shipments_per_game,
    shipments_per_quarter,
)
from designlab.production.questions.common import DRAWING, Shipment, Tables, Who, simulated_question, too_small
from designlab.production.rules import Rules
from designlab.words import Number, listing, percent, plural

Seconds = Annotated[int, Setting("Seconds for a turn", "Our guess: time a real game.", limits=(1, 600), slider=(5, 40))]
Minutes = Annotated[int, Setting("Minutes that I want", limits=(1, 6_000), slider=(30, 180), step=15)]
TURN_SECONDS, WANTED_MINUTES = 15, 90
FELT_SHARE = 0.05
"""A length within this share of the one that is wanted is borderline."""
COURSE = {"Shipments": Year.SHIPMENTS, "Lead changes": OfGame.LEAD_CHANGES, "Winning margin": OfGame.MARGIN}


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
        f"The quarter is likelier to {'end' if ends > 1 / 2 else 'go on'}. Shipping {shipment} into a bag of "
        f"{plural(in_bag, 'gizmo')} ends it {percent(ends)} of the time.",
        {"Ends the quarter": ends},
        [{"Gizmos shipped": size, "Ends the quarter": quarter_end_chance(rules, in_bag, size)} for size in sizes],
        Chart("lines", "Gizmos shipped", "Ends the quarter", reference=("This shipment", ends)),
        chances=("Ends the quarter",),
        notice=too_small(rules, shipment),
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
    fullest = rules.quarters * max(rules.seed_cubes - rules.extra_draw, 0) + rules.extra_draw + shipment
    if rules.quarter_cubes and (not bag_shrinks(rules) or fullest > 4 * rules.gizmos_per_colour):  # of six colours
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
        notice=too_small(rules, shipment),
    )


def _length_headline(shipment: int, span: str, average: Number, just_one: Number) -> str:
    """What to say of a span that takes so many shipments on `average`, and one alone with a chance of `just_one`."""
    length = f"At {plural(shipment, 'gizmo')} a time, {SPANS[span]} takes {plural(average, 'shipment')} on average"
    if span == "game" or just_one <= 1 / 2:
        return f"{length}."
    return f"For a longer quarter, add seed cubes. {length}, and {percent(just_one)} of them end on the first."


def _simulated_shipments(rules: Rules, shipment: int, span: str) -> Answer:
    """The answer of `shipments` for a bag that does not shrink, or a box that may run short of gizmos."""
    tally = AlikeShipments(rules, tuple(spread_evenly(shipment).values())).tally()
    first, last = (in_quarter(quarter, Year.SHIPMENTS) for quarter in (1, rules.quarters))
    measures = {"first": first, "last": last, "game": Year.SHIPMENTS}
    counted, stalls = measures[span], tally.rate(OfGame.STALLED)
    jam = f"In {percent(stalls)} of games too many gizmos stay in the bag, and too few are left to ship. Add gizmos."
    return Answer(
        _length_headline(shipment, span, tally.mean(counted), tally.chance(counted, 1)),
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
        notice=too_small(rules, shipment),
    ).noting(jam if stalls else "")


@simulated_question("How long does a game take?", main=("minutes", "seconds", "bot", "players", "changing_area"))
def production_length(
    rules: Rules,
    minutes: Minutes = WANTED_MINUTES,
    seconds: Seconds = TURN_SECONDS,
    bot: Who = EVERY_TABLE,
    games: Games = 1_000,
    seed: Seed = 1,
) -> Answer:
    tables = Tables(rules, bot, games, seed)
    turns = {who: tally.mean(OfGame.TURNS) for who, tally in tables.items()}
    times = {who: mean.rescaled(times=seconds / 60) for who, mean in turns.items()}
    spans = {f"Quarter {q}": partial(in_quarter, q) for q in range(1, rules.quarters + 1)} | {"Whole game": str}
    rows: list[Row] = [
        {
            "Span": span,
            "Table": who.capitalize(),
            "Minutes": tally.mean(measure).rescaled(times=seconds / 60),
            "Turns": tally.mean(measure),
            "Short (1 in 10)": tally.quantile(measure, 0.1),
            "Long (1 in 10)": tally.quantile(measure, 0.9),
            "Shipments": tally.mean(of(Year.SHIPMENTS)),
        }
        for who, tally in tables.items()
        for span, of in spans.items()
        if (measure := of(OfGame.TURNS)) in tally
    ]
    ties = tables.figures("Ties", {who: tally.rate(OfGame.TIE) for who, tally in tables.items()})
    metrics = tables.figures("Minutes", times) | tables.figures("Turns", turns) | ties
    metrics |= {"Longest minutes": highest([*times.values()]), "Average turns": highest([*turns.values()])}
    for name, measure in COURSE.items():
        means = {who: tally.mean(measure) for who, tally in tables.items()}
        metrics |= tables.figures(name, means) | {name: average([*means.values()])}
    fits = verdict(metrics["Longest minutes"], minutes, felt=FELT_SHARE * minutes)
    decisions = {"over": "Shorten the game", "under": "The length is fine", "borderline": "The length is borderline"}
    lengths = listing(f"{times[who]:.0f} minutes ({turns[who]:.0f} turns) among {who}" for who in tables)
    return tables.answer(
        f"Against the {minutes} minutes that you want, allow {lengths}, at {plural(seconds, 'second')} a turn.",
        metrics,
        rows,
        Chart("bars", "Span", "Minutes", series="Table", reference=("What you want", minutes)),
        chances=tuple(ties),
        aims={"Longest minutes": Aim("less", "the shortest game", minutes)},
        assumptions=(f"A turn takes {plural(seconds, 'second')}",),
    ).deciding(decisions.get(fits, ""))
