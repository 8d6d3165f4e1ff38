"""Simulated questions about how to win: building, buying and holding, and the worth of skill."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row
from designlab.model.estimate import highest
from designlab.play.reports import (
    SKILL_SHOWS,
    bot_ladder,
    in_points,
    simulated,
)
from designlab.play.simulation import Games, Seed, run
from designlab.play.trials import SideBySide
from designlab.production.bots.tycoon import FREE_RIDER, HOLDER, SABOTEUR, SAVER, TRADER
from designlab.production.box import BOX
from designlab.production.questions.common import DEFAULT_BOT, IN_TURN, UNPROVEN, dollars, guest_at
from designlab.production.rules import Rules
from designlab.words import percent

PAYING = ("demand_lifts", "final_shares")


@question("Does building my own colour pay?", main=("batch", "rivals", "build_drop", "players"), doubts=PAYING)
def production_own_colour(
    rules: Rules,
    batch: Annotated[int, Setting("Gizmos in a build", limits=(2, 30), slider=(2, 10))] = 5,
    rivals: Annotated[str, BOX.bot_setting("My rivals")] = DEFAULT_BOT,
    games: Games = 125,
    seed: Seed = 1,
) -> Answer:
    in_bulk, singly = f"Own colour, {batch} at a time", "Own colour, 1 at a time"
    plans = {
        "Nothing": FREE_RIDER,
        singly: replace(HOLDER, batch=1),
        in_bulk: replace(HOLDER, batch=batch),
        f"Other colours, {batch} at a time": replace(HOLDER, builds="others", batch=batch),
    }
    trials = {plan: guest_at(rules, bot, BOX.bots[rivals]) for plan, bot in plans.items()}
    tally = run(SideBySide(trials, paired=["money"]), games, seed)
    money, gains = {plan: tally[plan].mean("money") for plan in plans}, {p: tally[p].change("money") for p in plans}
    decision = {1: "Build: it pays", 0: "", -1: "Leave the building to others"}[gains[in_bulk].side()]
    return simulated(
        tally,
        rivals,
        f"Building your own colour {batch} at a time, you end an average simulated game with "
        f"{dollars(money[in_bulk])}, against {dollars(money['Nothing'])} for building nothing.",
        {"Gain in bulk": gains[in_bulk], "Gain one at a time": gains[singly]},
        [{"I build": p, "Final money": money[p], "Gain": gains[p], "Wins": tally[p].rate("win")} for p in plans],
        Chart("bars", "I build", "Gain", y_title="Gain over building nothing ($)"),
        chances=("Wins",),
        strategies=("I buy and hold my own colour, whatever I build", f"Every rival: the {rivals} bot", IN_TURN),
        notice=UNPROVEN,
    ).deciding(decision)


@question("Is buy-and-hold unbeatable?", main=("players", "build_drop", *PAYING), doubts=PAYING)
def production_buy_and_hold(rules: Rules, games: Games = 125, seed: Seed = 1) -> Answer:
    slow = replace(HOLDER, name="slow trucks", slow_trucks=True)
    challengers = (SABOTEUR, TRADER, slow, FREE_RIDER, SAVER)
    tally = run(SideBySide({bot.name: guest_at(rules, bot) for bot in challengers}), games, seed)
    wins, fair = {bot.name: tally[bot.name].rate("win") for bot in challengers}, 1 / rules.players
    best = max(wins, key=wins.__getitem__)
    sabotage, beaten = (rate.side(fair + SKILL_SHOWS) for rate in (wins[SABOTEUR.name], highest(list(wins.values()))))
    decision = {1: "Guard against sabotage", 0: "", -1: "Sabotage needs no guard"}[sabotage]
    finding = {1: "Buy-and-hold can be beaten: its", 0: "Buy-and-hold's", -1: "Buy-and-hold is unbeaten: its"}[beaten]
    columns = {"Final money": "money", "Lead over rivals": "lead"}
    rows: list[Row] = [
        {"Challenger": name.capitalize(), "Wins": rate, **{c: tally[name].mean(of) for c, of in columns.items()}}
        for name, rate in wins.items()
    ]
    return simulated(
        tally,
        HOLDER,
        f"{finding} best challenger, the {best} bot, wins {percent(wins[best])} of simulated games, "
        f"where {percent(fair)} is fair.",
        {"Best challenger wins": wins[best]},
        rows,
        Chart("bars", "Challenger", "Wins", reference=("Fair share", fair)),
        chances=("Wins", "Best challenger wins"),
        assumptions=(f"A challenger beats the table if it wins {in_points(SKILL_SHOWS)} more than a fair share",),
        strategies=(
            f"Buy-and-hold: spends its money on its own colour, and builds that {HOLDER.batch} at a time",
            "Saboteur: holds its own colour, but builds the dearest rival's one at a time to drop its potential",
            "Trader: moves its money to the colour that looks set to rise most, and builds what it holds",
            "Slow trucks, free rider, saver: buy-and-hold, but with the most timers, no building, or no buying",
            IN_TURN,
        ),
        notice=UNPROVEN,
    ).deciding(decision)


@question("How much does skill count in Production?")
def production_skill(
    rules: Rules, bot: Annotated[str, BOX.bot_setting("Bot")] = DEFAULT_BOT, games: Games = 125, seed: Seed = 1
) -> Answer:
    answer = bot_ladder(BOX, rules, BOX.bots[bot], games, seed, partial(guest_at, rules, BOX.bots[bot]))
    return replace(answer, strategies=(f"The {bot} bot takes each seat in turn",)).noting(UNPROVEN)
