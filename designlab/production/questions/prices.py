"""Simulated questions about a whole year's prices: where they go, and how long a track they need."""

from typing import Annotated

from designlab.model import Answer, Chart, Setting
from designlab.model.answer import Row
from designlab.model.estimate import highest, lowest, verdict
from designlab.play.box import EVERY_TABLE
from designlab.play.simulation import Games, Seed
from designlab.production.components import COLOURS
from designlab.production.engine.measures import Year, closing, in_quarter
from designlab.production.quarters import bag_shrinks, shipments_per_game
from designlab.production.questions.common import Tables, Who, simulated_question
from designlab.production.rules import Rules
from designlab.words import listing, number, percent

ALL = "all"
LEVELS = {"Low": 0.1, "High": 0.9}
RUNS_OUT = 0.01


@simulated_question(
    "Where do prices go over the year?",
    main=("colour", "bot", "players", "build_drop"),
    presets={"Every colour": {"colour": ALL}},
)
def production_prices(
    rules: Rules,
    colour: Annotated[str, Setting("Colour", choices={name: name for name in (*COLOURS, ALL)})] = "blue",
    bot: Who = EVERY_TABLE,
    games: Games = 1_000,
    seed: Seed = 1,
) -> Answer:
    """One colour's price at the close of each quarter or, for "all", every colour's at the end of the game."""
    tables, by = Tables(rules, bot, games, seed), "Colour" if colour == ALL else "Quarter"
    stages: dict[str | int, str] = {name.capitalize(): closing(name) for name in COLOURS}
    if colour != ALL:
        stages = {quarter: in_quarter(quarter, colour) for quarter in range(rules.quarters + 1)}
    rows: list[Row] = [
        {by: stage, "Table": who.capitalize(), "Average": tally.mean(measure)}
        | {f"{name} (1 in 10)": tally.quantile(measure, level) for name, level in LEVELS.items()}
        for who, tally in tables.items()
        for stage, measure in stages.items()
        if measure in tally
    ]
    close = Year.AVERAGE_PRICE if colour == ALL else closing(colour)
    ends = {
        who: [tally.mean(close), *(tally.quantile(close, q) for q in LEVELS.values())] for who, tally in tables.items()
    }
    spreads = (f"${mean:.0f} (${low:.0f} to ${high:.0f}) among {who}" for who, (mean, low, high) in ends.items())
    return tables.answer(
        f"{'The average colour' if colour == ALL else colour.capitalize()} closes at about {listing(spreads)}. "
        "Each range holds eight games in ten.",
        tables.figures("Closing price", {who: each[0] for who, each in ends.items()})
        | {"Low": lowest([low for _, low, _ in ends.values()]), "High": highest([high for *_, high in ends.values()])}
        | {"Closing average": tables.first.mean(close)}
        | {f"{name.capitalize()} closes": tables.first.mean(closing(name)) for name in COLOURS},
        rows,
        Chart("bars" if colour == ALL else "lines", by, "Average", series="Table", y_title="Average price ($)"),
    )


@simulated_question("How long must the price track be?", main=("top", "bot", "players", "quarters"))
def price_track(
    rules: Rules,
    top: Annotated[int, Setting("The track ends at ($)", limits=(1, 2_000), slider=(15, 60))] = 30,
    bot: Who = EVERY_TABLE,
    games: Games = 1_000,
    seed: Seed = 1,
) -> Answer:
    tables, bound = Tables(rules, bot, games, seed), {}
    tops = [tally.distribution(Year.HIGHEST_SLIDER) for tally in tables.values()]
    if rules.quarter_cubes and bag_shrinks(rules):
        rise = max(*rules.demand_steps, 0) * shipments_per_game(rules).outcomes[-1]
        bound = {"No game can pass": max(rules.opening_prices) + rise}
    passing = {who: tally.at_least(Year.HIGHEST_SLIDER, top + 1) for who, tally in tables.items()}
    too_short, enough = highest(list(passing.values())), max(each.quantile(1 - RUNS_OUT) for each in tops)
    ends = range(min(each.outcomes[0] for each in tops) - 1, max(each.outcomes[-1] for each in tops) + 1)
    columns = {who.capitalize(): tally for who, tally in tables.items()}
    often = [f"{percent(chance)} of games among {who}" for who, chance in passing.items()]
    bottom = rules.lowest_price if rules.can_fall else min(rules.opening_prices)
    decisions = {"over": "Lengthen the track", "under": "Keep the track", "borderline": "The track is borderline"}
    return tables.answer(
        f"One that ends at ${top} is too short in {listing(often)}. One from ${bottom} to ${number(enough)} holds "
        f"{1 - RUNS_OUT:.0%} of games.",
        {
            "Too short": too_short,
            "Highest price": highest([tally.mean(Year.HIGHEST_SLIDER) for tally in tables.values()]),
            "Lowest slider": lowest([tally.mean(Year.LOWEST_SLIDER) for tally in tables.values()]),
            **bound,
        },
        [
            {"Track ends at ($)": end} | {who: t.at_least(Year.HIGHEST_SLIDER, end + 1) for who, t in columns.items()}
            for end in ends
        ],
        Chart("lines", "Track ends at ($)", tuple(columns), y_title="Too short", reference=(f"At ${top}", too_short)),
        chances=("Too short", *columns),
        assumptions=(f"A track is long enough if it runs out in under {RUNS_OUT:.0%} of games, at any table",),
    ).deciding(decisions.get(verdict(too_short, RUNS_OUT, felt=RUNS_OUT), ""))
