"""Simulated questions about how to win, and whether their answers survive other readings of the rules."""

from dataclasses import replace
from statistics import fmean
from typing import Annotated, Any

from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.answer import Row
from designlab.model.question import other_readings
from designlab.play.reports import bot_ladder, bot_setting, noise, question_for, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.trials import SideBySide
from designlab.production.bots.tycoon import FREE_RIDER, HOLDER, SABOTEUR, SAVER, TRADER
from designlab.production.box import BOX
from designlab.production.engine.measures import Component, Year
from designlab.production.questions.common import DEFAULT_BOT, Guest, dollars
from designlab.production.rules import Rules
from designlab.words import listing, percent, plural

IN_TURN = "The bot on trial takes each seat in turn"
UNPROVEN = "This proves little about strong play: the bots follow rules of thumb, and none hits back or bargains."
OPEN_RULES = (
    "ranking",
    "quarter_cube",
    "drawn_gizmos",
    "demand_lifts",
    "final_shares",
    "changing_area",
    "ships",
    "turn_order",
)
PAYING = ("demand_lifts", "final_shares")
SPREAD_PRICES = (8, 10, 12, 13, 15, 17)
VERDICTS = {1: "holds", 0: "within noise", -1: "fails"}
VERDICT_HUES = {"holds": "#4aa3f0", "within noise": "#9a9a9a", "fails": "#d6363c"}


@question("Does building my own colour pay?", main=("batch", "rivals", "build_drop", "players"), doubts=PAYING)
def production_own_colour(
    rules: Rules,
    batch: Annotated[int, Setting("Gizmos in a build", limits=(2, 30), slider=(2, 10))] = 5,
    rivals: Annotated[str, bot_setting(BOX, "My rivals")] = DEFAULT_BOT,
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
    money, gains = {plan: tally[plan].mean("money") for plan in plans}, {p: tally[p].change("money") for p in plans}
    verdict = {1: "Yes", 0: "Too close to call", -1: "No"}[gains[in_bulk].side()]
    return simulated(
        tally,
        rivals,
        f"{verdict}: building your own colour {batch} at a time, you end with {dollars(money[in_bulk])}, against "
        f"{dollars(money['Nothing'])} for building nothing. One at a time, it is {dollars(money[singly])}"
        f"{noise(gains[singly])}.",
        {"Gain in bulk": gains[in_bulk], "Gain one at a time": gains[singly]},
        [{"I build": p, "Final money": money[p], "Gain": gains[p], "Wins": tally[p].rate("win")} for p in plans],
        Chart("bars", "I build", "Gain", y_title="Gain over building nothing ($)"),
        chances=("Wins",),
        strategies=("I buy and hold my own colour, whatever I build", f"Every rival: the {rivals} bot", IN_TURN),
        notice=UNPROVEN,
        decision=verdict if gains[in_bulk].side() else "",
    )


@question("Is buy-and-hold unbeatable?", main=("players", "build_drop", *PAYING), doubts=PAYING)
def production_buy_and_hold(rules: Rules, games: Games = 150, seed: Seed = 1) -> Answer:
    slow = replace(HOLDER, name="slow trucks", slow_trucks=True)
    challengers = (SABOTEUR, TRADER, slow, FREE_RIDER, SAVER)
    tally = run(SideBySide({bot.name: Guest(rules, bot) for bot in challengers}), games, seed)
    wins, fair = {bot.name: tally[bot.name].rate("win") for bot in challengers}, 1 / rules.players
    best = max(wins, key=wins.__getitem__)
    spite = "" if best == SABOTEUR.name else f"; the saboteur wins {percent(wins[SABOTEUR.name])}"
    verdict = "Unbeaten here" if wins[best].side(fair) <= 0 else "No, but not by sabotage" if spite else "No"
    columns = {"Final money": "money", "Lead over rivals": "lead"}
    rows: list[Row] = [
        {"Challenger": name.capitalize(), "Wins": rate, **{c: tally[name].mean(of) for c, of in columns.items()}}
        for name, rate in wins.items()
    ]
    return simulated(
        tally,
        HOLDER,
        f"{verdict}: the best challenger, the {best} bot, wins {percent(wins[best])} of simulated games at a table of "
        f"buy-and-hold, against a fair {percent(fair)}{noise(wins[best], fair)}{spite}.",
        {"Best challenger wins": wins[best]},
        rows,
        Chart("bars", "Challenger", "Wins", reference=("Fair share", fair)),
        chances=("Wins", "Best challenger wins"),
        strategies=(
            f"Buy-and-hold: spends its money on its own colour, and builds that {HOLDER.batch} at a time",
            "Saboteur: holds its own colour, but builds the dearest rival's one at a time to drop its potential",
            "Trader: moves its money to the colour that looks set to rise most, and builds what it holds",
            "Slow trucks, free rider, saver: buy-and-hold, but with the most timers, no building, or no buying",
            IN_TURN,
        ),
        notice=UNPROVEN,
        decision=verdict,
    )


@question("Which conclusions survive other readings of the rules?", main=("players", "build_drop", "seed_cubes"))
def production_readings(rules: Rules, games: Games = 120, seed: Seed = 1) -> Answer:
    changes: dict[str, dict[str, Any]] = {"These rules": {}}
    changes |= {name.capitalize(): c for name, c in other_readings(rules, OPEN_RULES).items()}
    if len(set(rules.opening_prices)) > 1:
        changes["Equal starting prices"] = {"starting_prices": int(fmean(rules.opening_prices))}
    else:
        changes["Spread starting prices"] = {"starting_prices": [max(p, rules.lowest_price) for p in SPREAD_PRICES]}
    readings = {name: rules.with_changes(**change) for name, change in changes.items()}
    trials = {(name, bot): Guest(reading, bot) for name, reading in readings.items() for bot in (FREE_RIDER, SABOTEUR)}
    tally = run(SideBySide(trials), games, seed)

    def evidence(name: str) -> dict[str, Estimate]:
        riding, start = tally[name, FREE_RIDER], fmean(readings[name].opening_prices)
        return {
            "Builders' lead ($)": riding.mean("lead").rescaled(times=-1),
            "Saboteur wins": tally[name, SABOTEUR].rate("win"),
            "Price rise ($)": riding.mean(Year.AVERAGE_PRICE).rescaled(plus=-start),
            "Out of a material": riding.rate(Component.MATERIALS.ran_out),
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
    cells: list[Row] = [
        {"Conclusion": conclusion, "Reading": name, "Verdict": VERDICTS[verdict]}
        for conclusion, by_reading in sides.items()
        for name, verdict in by_reading.items()
    ]
    return simulated(
        tally,
        HOLDER,
        _survivors(sides),
        {f"{conclusion}: readings": list(by_reading.values()).count(1) for conclusion, by_reading in sides.items()},
        [{"Reading": name, **estimates} for name, estimates in found.items()],
        Chart("heat", "Conclusion", "Reading", series="Verdict", colours=VERDICT_HUES, rows=cells),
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
        notice=UNPROVEN,
        settings=list(changes.values()),
    )


def _survivors(sides: dict[str, dict[str, int]]) -> str:
    """Which conclusions hold under every reading, and where the others do not."""
    firm, false, doubts = [], [], []
    for conclusion, by_reading in sides.items():
        quoted = f"“{conclusion.lower()}”"
        failed = [name for name, verdict in by_reading.items() if verdict < 0]
        unclear = list(by_reading.values()).count(0)
        if len(failed) == len(by_reading):
            false.append(quoted)
        elif failed:
            where = f"“{failed[0].lower()}”" if len(failed) == 1 else plural(len(failed), "reading")
            doubts.append(f"{quoted} fails under {where}")
        elif unclear:
            doubts.append(f"{quoted} is within noise under {plural(unclear, 'reading')}")
        else:
            firm.append(quoted)
    readings = len(next(iter(sides.values())))
    survive = f"{listing(firm)} {'holds' if len(firm) == 1 else 'hold'}" if firm else "no conclusion holds"
    if false:
        survive += f"; {listing(false)} {'fails' if len(false) == 1 else 'fail'} under every one"
    advice = f" Settle the rules behind the rest first: {listing(doubts)}." if doubts else ""
    return f"Under all {readings} readings, {survive}." + advice


def _ladder(*arguments: Any) -> Answer:
    return bot_ladder(*arguments).noting(UNPROVEN)


production_skill = question_for(BOX, _ladder, "production-skill", "How much does skill count in Production?", 60)
