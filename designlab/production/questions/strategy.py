"""Simulated questions about how to win, and whether their answers survive other readings of the rules."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.words import listing, percent, plural
from designlab.play.match import SideBySide
from designlab.play.reports import stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.production.bots.tycoon import FREE_RIDER, HOLDER, SABOTEUR, SAVER, TRADER
from designlab.production.box import BOX
from designlab.production.questions.common import DEFAULT_BOT, Guest, dollars_more, noise
from designlab.production.rules import Rules

IN_TURN = "The bot on trial takes each seat in turn"

READINGS = {
    "ranking": {"dense": "A second after any tie", "competition": "No second after a tie"},
    "quarter_cube": {"takes_a_draw": "Quarter cube takes a draw", "replaced": "Quarter cube is replaced"},
    "demand_lifts": {"potential": "Demand lifts the potential", "price": "Demand lifts the price"},
    "final_shares": {"sold": "Final shares are sold", "worthless": "Final shares are worthless"},
    "changing_area": {"costs_turn": "Moving costs the turn", "free": "Moving is free"},
    "ships": {"turn": "Ships as a turn starts", "arrival": "Ships on arrival"},
    "turn_order": {"shuffled": "Shuffled turn order", "seats": "Turns in seat order"},
}
SPREAD_PRICES = (8, 10, 12, 13, 15, 17)
VERDICTS = {1: "holds", 0: "within noise", -1: "fails"}
VERDICT_HUES = {"holds": "#4aa3f0", "within noise": "#9a9a9a", "fails": "#d6363c"}


@question("Does building my own colour pay?", main=("batch", "rivals", "build_drop", "players"))
def production_own_colour(
    rules: Rules,
    batch: Annotated[int, Setting("Gizmos in a build", limits=(2, 30), slider=(2, 10))] = 5,
    rivals: Annotated[str, Setting("My rivals", choices={name: name for name in BOX.bots})] = DEFAULT_BOT,
    games: Games = 200,
    seed: Seed = 1,
) -> Answer:
    in_bulk, singly = f"Own colour, {batch} at a time", "Own colour, 1 at a time"
    plans = {
        "Nothing": FREE_RIDER,
        singly: replace(HOLDER, batch=1),
        in_bulk: replace(HOLDER, batch=batch),
        f"Other colours, {batch} at a time": replace(HOLDER, builds="others", batch=batch),
    }
    trials = {plan: Guest(rules, bot, BOX.bots[rivals]) for plan, bot in plans.items()}
    tally = run(SideBySide(trials, paired=["money"]), games, seed)
    gains = {plan: tally[plan].change("money") for plan in plans}
    verdict = {1: "Yes", 0: "Too close to call", -1: "No"}[gains[in_bulk].side()]
    return Answer(
        f"{verdict}: building your own colour {batch} at a time leaves you with {dollars_more(gains[in_bulk])} "
        f"than building nothing. One at a time leaves you with {dollars_more(gains[singly])}.",
        {"Gain in bulk": gains[in_bulk], "Gain one at a time": gains[singly]},
        [
            {
                "I build": plan,
                "Final money": tally[plan].mean("money"),
                "Gain": gain,
                "Wins": tally[plan].rate("win"),
            }
            for plan, gain in gains.items()
        ],
        Chart("bars", "I build", "Gain", y_title="Gain over building nothing ($)"),
        tally.method,
        chances=("Wins",),
        strategies=("I buy and hold my own colour, whatever I build", f"Every rival: the {rivals} bot", IN_TURN),
        notice=stall_notice(tally),
    )


@question("Is buy-and-hold unbeatable?", main=("players", "build_drop", "demand_lifts", "final_shares"))
def production_buy_and_hold(rules: Rules, games: Games = 150, seed: Seed = 1) -> Answer:
    slow = replace(HOLDER, name="slow trucks", slow_trucks=True)
    challengers = (SABOTEUR, TRADER, slow, FREE_RIDER, SAVER)
    tally = run(SideBySide({bot.name: Guest(rules, bot, HOLDER) for bot in challengers}), games, seed)
    wins, fair = {bot.name: tally[bot.name].rate("win") for bot in challengers}, 1 / rules.players
    best = max(wins, key=wins.__getitem__)
    beaten = wins[best].side(fair) > 0
    unproven = "" if beaten else "A cleverer plan than these bots' may still beat it. "
    return Answer(
        f"{'No' if beaten else 'Unbeaten here'}: the best challenger, the {best} bot, wins {percent(wins[best])} of "
        f"simulated games at a table of buy-and-hold, against a fair {percent(fair)}{noise(wins[best], fair)}.",
        {"Best challenger wins": wins[best]},
        [
            {
                "Challenger": name.capitalize(),
                "Wins": rate,
                "Final money": tally[name].mean("money"),
                "Lead over rivals": tally[name].mean("lead"),
            }
            for name, rate in wins.items()
        ],
        Chart("bars", "Challenger", "Wins", reference=("Fair share", fair)),
        tally.method,
        chances=("Wins", "Best challenger wins"),
        strategies=(
            f"Buy-and-hold: spends its money on its own colour, and builds that {HOLDER.batch} at a time",
            "Saboteur: holds its own colour, but builds the dearest rival's one at a time to drop its potential",
            "Trader: moves its money to the colour that looks set to rise most, and builds what it holds",
            "Slow trucks, free rider, saver: buy-and-hold, but with the most timers, no building, or no buying",
            IN_TURN,
        ),
        notice=(unproven + stall_notice(tally)).strip(),
    )


def _other_readings(rules: Rules) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each reading that differs from these rules in one assumption."""
    for rule, labels in READINGS.items():
        yield from ((label, {rule: value}) for value, label in labels.items() if value != getattr(rules, rule))
    if len(set(rules.opening_prices)) > 1:
        yield "Equal starting prices", {"starting_prices": (sum(rules.opening_prices) // len(rules.opening_prices),)}
    else:
        yield "Spread starting prices", {"starting_prices": tuple(max(p, rules.lowest_price) for p in SPREAD_PRICES)}


@question("Which conclusions survive other readings of the rules?", main=("players", "build_drop", "seed_cubes"))
def production_readings(rules: Rules, games: Games = 120, seed: Seed = 1) -> Answer:
    changes = {"These rules": {}, **dict(_other_readings(rules))}
    readings = {name: rules.with_changes(**change) for name, change in changes.items()}
    trials = {
        (name, bot): Guest(reading, bot, HOLDER) for name, reading in readings.items() for bot in (FREE_RIDER, SABOTEUR)
    }
    tally = run(SideBySide(trials), games, seed)

    def evidence(name: str) -> dict[str, Estimate]:
        behind, price = tally[name, FREE_RIDER].mean("lead"), tally[name, FREE_RIDER].mean("average price")
        prices = readings[name].opening_prices
        start = sum(prices) / len(prices)
        return {
            "Builders' lead ($)": Estimate(-behind, -behind.high, -behind.low),
            "Saboteur wins": tally[name, SABOTEUR].rate("win"),
            "Price rise ($)": Estimate(price - start, price.low - start, price.high - start),
            "Out of a material": tally[name, FREE_RIDER].rate("materials ran out"),
        }

    found = {name: evidence(name) for name in readings}
    conclusions = {
        "Building pays": ("Builders' lead ($)", 0.0),
        "Sabotage pays": ("Saboteur wins", 1 / rules.players),
        "Prices rise": ("Price rise ($)", 0.0),
        "Materials run out": ("Out of a material", 0.5),
    }
    sides = {
        conclusion: {name: found[name][column].side(bar) for name in readings}
        for conclusion, (column, bar) in conclusions.items()
    }
    return Answer(
        _survivors(sides),
        {f"{conclusion}: readings": list(by_reading.values()).count(1) for conclusion, by_reading in sides.items()},
        [{"Reading": name, **estimates} for name, estimates in found.items()],
        Chart(
            "heat",
            "Conclusion",
            "Reading",
            series="Verdict",
            colours=VERDICT_HUES,
            rows=[
                {"Conclusion": conclusion, "Reading": name, "Verdict": VERDICTS[verdict]}
                for conclusion, by_reading in sides.items()
                for name, verdict in by_reading.items()
            ],
        ),
        tally.method,
        chances=("Saboteur wins", "Out of a material"),
        assumptions=(
            "Each reading changes one assumption; combinations and other conversion charts are not tried",
            "A conclusion holds if its whole interval is above $0, a fair share of wins, or half the games",
        ),
        strategies=(
            "Sabotage: one saboteur at a table of buy-and-hold",
            "The other conclusions: one free rider, who never builds, at such a table",
            IN_TURN,
        ),
        notice=stall_notice(tally),
        settings=list(changes.values()),
    )


def _survivors(sides: dict[str, dict[str, int]]) -> str:
    """Which conclusions hold under every reading, and where the others do not."""
    firm, doubts = [], []
    for conclusion, by_reading in sides.items():
        failed = [name for name, verdict in by_reading.items() if verdict < 0]
        unclear = list(by_reading.values()).count(0)
        if failed:
            where = f"“{failed[0].lower()}”" if len(failed) == 1 else plural(len(failed), "reading")
            doubts.append(f"“{conclusion.lower()}” fails under {where}")
        elif unclear:
            doubts.append(f"“{conclusion.lower()}” is within noise under {plural(unclear, 'reading')}")
        else:
            firm.append(f"“{conclusion.lower()}”")
    readings = len(next(iter(sides.values())))
    survive = f"{listing(firm)} {'holds' if len(firm) == 1 else 'hold'}" if firm else "no conclusion holds"
    return f"Under all {readings} readings, {survive}." + (f" But {listing(doubts)}." if doubts else "")


QUESTIONS = (production_own_colour, production_buy_and_hold, production_readings)
