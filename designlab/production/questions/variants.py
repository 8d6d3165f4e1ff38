"""Simulated comparisons of versions that the designer weighs: truck timers, seed cubes, quarters and halves."""

from collections.abc import Callable, Mapping
from typing import Any

from designlab.model import Answer, Chart, question
from designlab.model.words import number, signed
from designlab.play.match import SideBySide
from designlab.play.reports import every_seat, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.production.questions.common import DEFAULT_BOT, EverySeat, noise, table_of
from designlab.production.rules import Rules

COLUMNS = {"Turns": "turns", "Shipments": "shipments", "Closing price": "average price"}
Change = Callable[[str, str], str]
"""(version, measure) -> its difference from the first version, in words."""


def _compare(
    rules: Rules,
    versions: Mapping[str, Mapping[str, Any]],
    columns: Mapping[str, str],
    headline: Callable[[Change], str],
    bot: str,
    games: int,
    seed: int,
) -> Answer:
    """Play each version on the same seeds. The first is the one that the others are measured against."""
    trials = {name: table_of(bot, rules.with_changes(**changes)) for name, changes in versions.items()}
    tally = run(SideBySide(trials, paired=list(columns.values())), games, seed)

    def change(version: str, measure: str) -> str:
        difference = tally[version].change(measure)
        amount = f"{'−' if difference < 0 else '+'}${number(abs(difference))}"
        return (amount if "price" in measure else signed(difference)) + noise(difference)

    return Answer(
        headline(change),
        {f"Turns, {name.lower()}": tally[name].mean("turns") for name in versions},
        [
            {"Version": name, **{column: tally[name].mean(measure) for column, measure in columns.items()}}
            for name in versions
        ],
        Chart("bars", "Version", "Turns"),
        tally.method,
        strategies=every_seat(bot),
        notice=stall_notice(tally),
        settings=list(versions.values()),
    )


@question(
    "What do the truck timers change?",
    uses=Rules.all_but("least_timers", "most_timers"),
    main=("bot", "players", "truckload"),
)
def production_timers(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 200, seed: Seed = 1) -> Answer:
    versions = {f"Always {n}": {"least_timers": n, "most_timers": n} for n in (3, 4, 5, 1)}

    def headline(change: Change) -> str:
        return (
            f"With 5 timers on every truck in place of 3, turns change by {change('Always 5', 'turns')} and the "
            f"closing price by {change('Always 5', 'average price')}. With 1, turns change by "
            f"{change('Always 1', 'turns')}."
        )

    columns = {**COLUMNS, "Deliveries": "deliveries", "Left on docks": "left on docks"}
    return _compare(rules, versions, columns, headline, bot, games, seed)


@question("12, 16 or 18 seed cubes?", uses=Rules.all_but("seed_cubes"), main=("bot", "players", "quarters"))
def production_seed_cubes(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 300, seed: Seed = 1) -> Answer:
    versions = {f"{n} seed cubes": {"seed_cubes": n} for n in (18, 16, 12)}

    def headline(change: Change) -> str:
        return (
            f"Against 18 seed cubes, 16 change the turns in a game by {change('16 seed cubes', 'turns')}; 12 change "
            f"them by {change('12 seed cubes', 'turns')}, and the closing price by "
            f"{change('12 seed cubes', 'average price')}."
        )

    return _compare(rules, versions, {**COLUMNS, "Winning margin": "margin"}, headline, bot, games, seed)


@question(
    "Quarters, halves or fixed rounds?",
    uses=Rules.all_but("quarters", "quarter_ends"),
    main=("bot", "players", "seed_cubes", "fixed_rounds"),
)
def production_halves(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 300, seed: Seed = 1) -> Answer:
    versions = {
        "Four quarters": {"quarters": 4, "quarter_ends": "cube"},
        "Two halves": {"quarters": 2, "quarter_ends": "cube"},
        "Quarters of fixed rounds": {"quarters": 4, "quarter_ends": "rounds"},
        "Halves of fixed rounds": {"quarters": 2, "quarter_ends": "rounds"},
    }

    def headline(change: Change) -> str:
        return (
            f"Two halves in place of four quarters change the turns in a game by {change('Two halves', 'turns')}, "
            f"the shipments by {change('Two halves', 'shipments')} and the closing price by "
            f"{change('Two halves', 'average price')}."
        )

    columns = {**COLUMNS, "Winning margin": "margin", "Lead changes": "lead changes"}
    return _compare(rules, versions, columns, headline, bot, games, seed)


QUESTIONS = (production_timers, production_seed_cubes, production_halves)
