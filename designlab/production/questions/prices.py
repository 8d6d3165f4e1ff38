"""Simulated questions about a whole year's prices: where they go, and how long a track they need."""

from typing import Annotated

from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.answer import Row
from designlab.model.estimate import difference
from designlab.play.reports import noise, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import Tally
from designlab.production.components import COLOURS, HUES, LABEL_HUES, PLACE
from designlab.production.engine.measures import Year, in_quarter
from designlab.production.quarters import bag_shrinks, shipments_per_game
from designlab.production.questions.common import (
    DEFAULT_BOT,
    EverySeat,
    no_quarter_finished,
    quarters_finished,
    table_of,
)
from designlab.production.rules import Rules
from designlab.words import number, percent

ALL = "all"
LEVELS = {"Low": 0.1, "Lower quartile": 0.25, "Median": 0.5, "Upper quartile": 0.75, "High": 0.9}
RUNS_OUT = 0.01


@question(
    "Where do prices go over the year?",
    main=("colour", "bot", "players", "build_drop"),
    presets={"Every colour": {"colour": ALL}},
)
def production_prices(
    rules: Rules,
    colour: Annotated[str, Setting("Colour", choices={name: name for name in (*COLOURS, ALL)})] = "blue",
    bot: EverySeat = DEFAULT_BOT,
    games: Games = 500,
    seed: Seed = 1,
) -> Answer:
    """One colour's spread of prices by quarter or, for "all", every colour's average."""
    tally = run(table_of(bot, rules), games, seed)
    if not (quarters := quarters_finished(rules, tally)):
        return no_quarter_finished(tally, bot)
    close = Year.AVERAGE_PRICE if colour == ALL else in_quarter(quarters[-1], colour)
    metrics = {
        "Closing average": tally.mean(close),
        **{name: tally.quantile(close, LEVELS[name]) for name in ("Low", "High")},
        **{f"{name.capitalize()} closes": tally.mean(in_quarter(quarters[-1], name)) for name in COLOURS},
    }
    headline, rows, chart = _every_colour(rules, tally) if colour == ALL else _one_colour(rules, tally, colour)
    return simulated(tally, bot, headline, metrics, rows, chart)


def _one_colour(rules: Rules, tally: Tally, colour: str) -> tuple[str, list[Row], Chart]:
    """The headline, table and chart of one colour's price at the close of each quarter."""
    quarters, start = quarters_finished(rules, tally), rules.opening_prices[PLACE[colour]]
    fan = {q: {name: tally.quantile(in_quarter(q, colour), level) for name, level in LEVELS.items()} for q in quarters}
    rows: list[Row] = [
        {
            "Quarter": q,
            "Low (1 in 10)": prices["Low"],
            "Median": prices["Median"],
            "High (1 in 10)": prices["High"],
            "Average": tally.mean(in_quarter(q, colour)),
        }
        for q, prices in fan.items()
    ]
    drawn: list[Row] = [{"Quarter": 0, **dict.fromkeys(LEVELS, start)}]
    drawn += [{"Quarter": q, **{name: int(price) for name, price in fan[q].items()}} for q in quarters]
    low, median, high = (number(fan[quarters[-1]][name]) for name in ("Low", "Median", "High"))
    bands, title = (("Low", "High"), ("Lower quartile", "Upper quartile")), "Price ($); bands hold 5 and 8 in 10"
    return (
        f"Expect {colour} to go from ${start} to about ${median} by the close of quarter {quarters[-1]}. "
        f"Eight simulated games in ten put it from ${low} to ${high}.",
        rows,
        Chart("lines", "Quarter", "Median", y_title=title, bands=bands, colours={"Median": HUES[colour]}, rows=drawn),
    )


def _every_colour(rules: Rules, tally: Tally) -> tuple[str, list[Row], Chart]:
    """The headline, table and chart of every colour's average price."""
    quarters = quarters_finished(rules, tally)
    paths = {colour.capitalize(): [tally.mean(in_quarter(q, colour)) for q in quarters] for colour in COLOURS}
    starts = dict(zip(paths, rules.opening_prices, strict=True))
    closing = {colour: path[-1] for colour, path in paths.items()}
    top, *_, bottom = sorted(closing, key=lambda colour: -closing[colour])
    rows: list[Row] = [
        {
            "Colour": colour,
            "Screen of": f"Player {seat + 1}" if seat < rules.players else "nobody",
            "Starts": starts[colour],
            "Closes": price,
        }
        for seat, (colour, price) in enumerate(closing.items())
    ]
    drawn: list[Row] = [{"Quarter": 0, **starts}]
    drawn += [{"Quarter": q, **{colour: path[q - 1] for colour, path in paths.items()}} for q in quarters]
    return (
        f"Expect closing prices from ${closing[bottom]:.0f} to ${closing[top]:.0f}. In simulated games {top.lower()} "
        f"closes highest on average, and {bottom.lower()} lowest{noise(difference(closing[top], closing[bottom]))}.",
        rows,
        Chart("lines", "Quarter", tuple(paths), y_title="Average price ($)", colours=LABEL_HUES, rows=drawn),
    )


@question("How long must the price track be?", main=("top", "bot", "players", "quarters"))
def price_track(
    rules: Rules,
    top: Annotated[int, Setting("The track ends at ($)", limits=(1, 2_000), slider=(15, 60))] = 30,
    bot: EverySeat = DEFAULT_BOT,
    games: Games = 500,
    seed: Seed = 1,
) -> Answer:
    tally = run(table_of(bot, rules), games, seed)
    tops = tally.distribution(Year.HIGHEST_SLIDER)
    can_fall = rules.build_drop or rules.sell_drop or min(rules.demand_steps) < 0
    bottom, bound = rules.lowest_price if can_fall else min(rules.opening_prices), {}
    if rules.quarter_cubes and bag_shrinks(rules):
        rise = max(*rules.demand_steps, 0) * shipments_per_game(rules).outcomes[-1]
        bound = {"No game can pass": max(rules.opening_prices) + rise}

    def too_short(end: int) -> Estimate:
        return tally.at_least(Year.HIGHEST_SLIDER, end + 1)

    return simulated(
        tally,
        bot,
        f"A track that ends at ${top} is too short in {percent(too_short(top))} of simulated games; "
        f"{1 - RUNS_OUT:.0%} of games stay between ${bottom} and ${tops.quantile(1 - RUNS_OUT)}.",
        {
            "Too short": too_short(top),
            "Highest price": tally.mean(Year.HIGHEST_SLIDER),
            "Lowest slider": tally.mean(Year.LOWEST_SLIDER),
            **bound,
        },
        [
            {"Track ends at ($)": end, "Too short": too_short(end)}
            for end in range(tops.outcomes[0] - 1, tops.outcomes[-1] + 1)
        ],
        Chart("lines", "Track ends at ($)", "Too short", reference=(f"Ending at ${top}", too_short(top))),
        chances=("Too short",),
        assumptions=(f"A track is long enough if it runs out in under {RUNS_OUT:.0%} of games",),
    ).deciding({1: "Lengthen the track", 0: "", -1: "Keep the track"}[too_short(top).side(RUNS_OUT)])
