"""Simulated questions about a whole game: prices, length, seats, components, stalls and the designer's versions."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from designlab.errors import InputError
from designlab.model import Answer, Chart, Question, Setting, question
from designlab.model.answer import Row
from designlab.play.match import mirror_match
from designlab.play.reports import length_answer, noise, question_for, seat_balance, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, Tally
from designlab.play.trials import SideBySide, Trial
from designlab.play.versions import LEAD_CHANGES, MARGIN, TURNS, Gauge, Versions
from designlab.production.bots.tycoon import FREE_RIDER, HOARDER, HOLDER
from designlab.production.box import BOX
from designlab.production.components import COLOURS, HUES, LABEL_HUES, PLACE
from designlab.production.engine.measures import Component, Year, in_quarter, opener_wins
from designlab.production.questions.common import DEFAULT_BOT, EverySeat, Guest, table_of
from designlab.production.rules import LARGEST_BOX, Rules
from designlab.words import listing, number, ordinal, percent

COMPONENTS = {
    Component.GIZMOS: ("Gizmos of a colour", "gizmos_per_colour"),
    Component.MATERIALS: ("Cubes of a material", "cubes_per_material"),
    Component.SHARES: ("Shares of a colour", "shares_per_colour"),
    Component.TIMERS: ("Timers", "timers"),
}
LEAD = MARGIN._replace(unit="$")
MARKET = (Gauge("Shipments", Year.SHIPMENTS), Gauge("Closing price", Year.AVERAGE_PRICE, unit="$"))
DOCKS = (Gauge("Deliveries", Year.DELIVERIES), Gauge("Left on docks", Year.LEFT_ON_DOCKS))
SHARES = {"1 share": {"starting_shares": 1}, "3 shares": {"starting_shares": 3}}
SEEDS = {f"{n} seed cubes": {"seed_cubes": n} for n in (18, 16, 12)}
TIMERS = {f"Always {n}": {"least_timers": n, "most_timers": n} for n in (3, 4, 5, 1)}
SPANS = {"Four quarters": 4, "Two halves": 2}
FIXED = {"Quarters of fixed rounds": 4, "Halves of fixed rounds": 2}
YEARS = {
    name: {"quarters": n, "quarter_ends": "rounds" if name in FIXED else "cube"} for name, n in (SPANS | FIXED).items()
}


def _quarters_finished(rules: Rules, tally: Tally) -> list[int]:
    if finished := [quarter for quarter in range(1, rules.quarters + 1) if in_quarter(quarter, OfGame.TURNS) in tally]:
        return finished
    raise InputError("Every game stalled in its first quarter. Raise the turn limit, or change bots.")


@question("Where do prices go over the year?", main=("colour", "bot", "players", "build_drop"))
def production_prices(
    rules: Rules,
    colour: Annotated[str, Setting("Colour", choices={name: name for name in COLOURS})] = "blue",
    bot: EverySeat = DEFAULT_BOT,
    games: Games = 600,
    seed: Seed = 1,
) -> Answer:
    tally = run(table_of(bot, rules), games, seed)
    quarters, start, median = _quarters_finished(rules, tally), rules.opening_prices[PLACE[colour]], colour.capitalize()
    levels = {"Low": 0.1, "Lower quartile": 0.25, median: 0.5, "Upper quartile": 0.75, "High": 0.9}
    fan = {q: {name: tally.quantile(in_quarter(q, colour), level) for name, level in levels.items()} for q in quarters}
    last, spread = fan[quarters[-1]], (("Low", "High"), ("Lower quartile", "Upper quartile"))
    drawn: list[Row] = [{"Quarter": 0, **dict.fromkeys(levels, start)}]
    drawn += [{"Quarter": q, **{name: int(price) for name, price in fan[q].items()}} for q in quarters]
    title, hue = "Price ($); bands hold 5 and 8 in 10", {median: HUES[colour]}
    return simulated(
        tally,
        bot,
        f"{median} starts at ${start} and typically closes quarter {quarters[-1]} at ${number(last[median])}; "
        f"about 8 in 10 simulated games put it from ${number(last['Low'])} to ${number(last['High'])}.",
        {"Closing average": tally.mean(in_quarter(quarters[-1], colour)), "Low": last["Low"], "High": last["High"]},
        [
            {
                "Quarter": q,
                "Low (1 in 10)": prices["Low"],
                "Median": prices[median],
                "High (1 in 10)": prices["High"],
                "Average": tally.mean(in_quarter(q, colour)),
            }
            for q, prices in fan.items()
        ],
        Chart("lines", "Quarter", median, y_title=title, bands=spread, colours=hue, rows=drawn),
    )


@question("Which colours end the year dearest?", main=("bot", "players", "starting_prices"))
def production_colours(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 600, seed: Seed = 1) -> Answer:
    tally = run(table_of(bot, rules), games, seed)
    quarters = _quarters_finished(rules, tally)
    paths = {colour.capitalize(): [tally.mean(in_quarter(q, colour)) for q in quarters] for colour in COLOURS}
    closing = {colour: path[-1] for colour, path in paths.items()}
    top, bottom = max(closing, key=closing.__getitem__), min(closing, key=closing.__getitem__)
    apart = "" if closing[top].low > closing[bottom].high else ", a gap within noise"
    starts = dict(zip(paths, rules.opening_prices, strict=True))
    drawn: list[Row] = [{"Quarter": 0, **starts}]
    drawn += [{"Quarter": q, **{colour: path[q - 1] for colour, path in paths.items()}} for q in quarters]
    return simulated(
        tally,
        bot,
        f"{top} closes highest, going from ${starts[top]} to ${number(closing[top])} on average, and {bottom.lower()} "
        f"lowest, from ${starts[bottom]} to ${number(closing[bottom])}{apart}.",
        {f"{colour} closes": price for colour, price in closing.items()},
        [
            {
                "Colour": colour,
                "Screen of": f"Player {seat + 1}" if seat < rules.players else "nobody",
                "Starts": starts[colour],
                "Closes": price,
            }
            for seat, (colour, price) in enumerate(closing.items())
        ],
        Chart("lines", "Quarter", tuple(paths), y_title="Average price ($)", colours=LABEL_HUES, rows=drawn),
    )


@question("How many turns do a quarter and a game take?", main=("bot", "players", "least_shipment", "changing_area"))
def production_length(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 600, seed: Seed = 1) -> Answer:
    tally = run(table_of(bot, rules), games, seed)
    spans = {f"Quarter {q}": partial(in_quarter, q) for q in _quarters_finished(rules, tally)} | {"Whole game": str}
    rows: list[Row] = [
        {
            "Span": span,
            "Turns": tally.mean(of(OfGame.TURNS)),
            "Short (1 in 10)": tally.quantile(of(OfGame.TURNS), 0.1),
            "Long (1 in 10)": tally.quantile(of(OfGame.TURNS), 0.9),
            "Shipments": tally.mean(of(Year.SHIPMENTS)),
        }
        for span, of in spans.items()
    ]
    answer = length_answer(tally, BOX.bots[bot], rules.players)
    first, shipments = tally.mean(in_quarter(1, OfGame.TURNS)), tally.mean(Year.SHIPMENTS)
    metrics = {**answer.metrics, "First quarter": first, "Shipments": shipments}
    return replace(answer, metrics=metrics, rows=rows, chart=Chart("bars", "Span", "Turns", rows=rows[:-1]))


@question("Does any seat or screen have the edge?", main=("bot", "players", "turn_order"))
def production_seats(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 900, seed: Seed = 1) -> Answer:
    answer = seat_balance(BOX, rules, BOX.bots[bot], games, seed)
    screens = {f"Player {seat + 1} ({colour})": HUES[colour] for seat, colour in enumerate(COLOURS[: rules.players])}
    rows = [{**row, "Seat": screen} for row, screen in zip(answer.rows, screens, strict=True)]
    return replace(answer, rows=rows, chart=replace(answer.chart, colours=screens))


@question("Does it pay to take the first turn?", main=("bot", "players", "turn_order"))
def production_first_turn(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 900, seed: Seed = 1) -> Answer:
    tally = run(table_of(bot, rules), games, seed)
    wins, fair = [tally.rate(opener_wins(place)) for place in range(rules.players)], 1 / rules.players
    verdict = {1: "Yes, so help those who follow", 0: "No", -1: "No, it hurts"}[wins[0].side(fair)]
    metrics = {"First to play wins": wins[0], "Last to play wins": wins[-1]}
    return simulated(
        tally,
        bot,
        f"{verdict}: whoever opens the game wins {percent(wins[0])} of simulated games, against a fair "
        f"{percent(fair)}{noise(wins[0], fair)}.",
        metrics,
        [{"In quarter 1": f"Plays {ordinal(place + 1)}", "Wins": rate} for place, rate in enumerate(wins)],
        Chart("bars", "In quarter 1", "Wins", reference=("Fair share", fair)),
        chances=(*metrics, "Wins"),
    )


@question(
    "Which components run out, and how many does the box need?",
    main=("bot", "players", "gizmos_per_colour", "cubes_per_material", "shares_per_colour"),
)
def production_components(rules: Rules, bot: EverySeat = "trader", games: Games = 300, seed: Seed = 1) -> Answer:
    trials = {"box": table_of(bot, rules), "plenty": table_of(bot, rules.with_changes(**LARGEST_BOX))}
    tally = run(SideBySide(trials, paired=[OfGame.TURNS]), games, seed)
    box, plenty = (tally[name] for name in trials)
    runs_out = {name: box.rate(name.ran_out) for name in COMPONENTS}
    enough = {name: plenty.quantile(name.used, 0.95) for name in COMPONENTS}
    worst = max(runs_out, key=runs_out.__getitem__)
    short = [name for name, (_, rule) in COMPONENTS.items() if enough[name] > getattr(rules, rule)]
    verdict = f"Put more {listing(short)} in the box" if short else "The box has enough"
    shortage = f"{worst} run out most often, in {percent(runs_out[worst])} of simulated games."
    capped = [name for name in COMPONENTS if plenty.rate(name.ran_out)]
    notice = f"Even the largest box ran out of {listing(capped)}, so more may be needed. " if capped else ""
    gizmos, materials, shares, timers = map(number, enough.values())
    return simulated(
        tally,
        bot,
        f"{verdict}: {shortage if runs_out[worst] else 'nothing ran out in simulated games.'} For 19 games in 20, "
        f"{gizmos} gizmos and {shares} shares a colour, {materials} cubes a material and {timers} timers are enough.",
        {f"{name.capitalize()} needed": count for name, count in enough.items()}
        | {"Left on docks": box.mean(Year.LEFT_ON_DOCKS), "Turns added by plenty": plenty.change(OfGame.TURNS)},
        [
            {
                "Component": label,
                "In the box": getattr(rules, rule),
                "Runs out": runs_out[name],
                "Enough for 95%": enough[name],
                "Most ever used": plenty.distribution(name.used).outcomes[-1],
            }
            for name, (label, rule) in COMPONENTS.items()
        ],
        Chart("bars", "Component", ("In the box", "Enough for 95%"), y_title="Pieces"),
        chances=("Runs out",),
        assumptions=(
            "A component runs out when the supply of any one colour or material is empty",
            "What is enough is measured in games with a far larger box",
            "Cubes that nobody takes from the docks count as in use",
        ),
        notice=notice,
    )


@question("Can the game stall?", main=("players", "quarter_ends", "gizmos_per_colour", "turn_limit"))
def production_stalls(rules: Rules, games: Games = 80, seed: Seed = 1) -> Answer:
    tables: dict[str, Trial] = {
        "Everyone builds": mirror_match(BOX, rules, HOLDER),
        "Only one builds": Guest(rules, HOLDER, FREE_RIDER),
        "All play at random": table_of("random", rules),
        "Nobody builds": mirror_match(BOX, rules, FREE_RIDER),
        "All keep what they build": mirror_match(BOX, rules, HOARDER),
    }
    tally = run(SideBySide(tables), games, seed)
    stalls = {name: tally[name].rate(OfGame.STALLED) for name in tables}
    usual = [name.lower() for name, rate in stalls.items() if rate.side(0.5) > 0]
    rare = "Rarely" if any(stalls.values()) else "No simulated game did"
    verdict = f"Yes: most games stall when {listing(usual, 'or')}" if usual else rare
    return Answer(
        f"{verdict}. When everyone builds, {percent(stalls['Everyone builds'])} stall; when only one player does, "
        f"{percent(stalls['Only one builds'])}.",
        {f"Stalls: {name.lower()}": rate for name, rate in stalls.items()},
        [
            {
                "Table": name,
                "Stalls": rate,
                "Out of gizmos": tally[name].rate(Year.JAMMED),
                "Turns": tally[name].mean(OfGame.TURNS),
            }
            for name, rate in stalls.items()
        ],
        Chart("bars", "Table", "Stalls"),
        tally.method,
        chances=("Stalls", "Out of gizmos", *(f"Stalls: {name.lower()}" for name in stalls)),
        assumptions=("A game stalls at the turn limit, or once too few gizmos are left ever to ship again",),
        strategies=("Builders are buy-and-hold bots; keepers build one gizmo at a time",),
    )


def _weighing(name: str, title: str, versions: Any, gauges: tuple[Gauge, ...], games: int, *main: str) -> Question:
    uses, report = Rules.all_but(*next(iter(versions.values()))), Versions(versions, gauges, asides=FIXED)
    shown, doubts = ("bot", "players", *main), ("demand_lifts",)
    return question_for(BOX, report, f"production-{name}", title, games, uses=uses, main=shown, doubts=doubts)


shares = _weighing("shares", "One starting share or three?", SHARES, (LEAD, LEAD_CHANGES, TURNS), 300, "starting_money")
seed_cubes = _weighing("seed-cubes", "12, 16 or 18 seed cubes?", SEEDS, (TURNS, *MARKET, LEAD), 200, "quarters")
halves = _weighing(
    "halves", "Quarters, halves or fixed rounds?", YEARS, (TURNS, *MARKET, LEAD, LEAD_CHANGES), 200, "fixed_rounds"
)
timers = _weighing("timers", "What do the truck timers change?", TIMERS, (TURNS, *MARKET, *DOCKS), 200, "truckload")
