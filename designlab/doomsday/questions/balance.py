"""Simulated questions about whole races."""

from functools import partial

from designlab.doomsday.box import BOX
from designlab.doomsday.engine.measures import Pace, Total
from designlab.doomsday.questions.common import DOUBTS, OTHER_READINGS, BotName, with_deck_notice
from designlab.doomsday.rules import Rules
from designlab.model import Answer, Chart, question
from designlab.model.answer import Row
from designlab.model.estimate import difference
from designlab.play.reports import bot_ladder, game_length, noise, question_for, seat_balance, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.play.trials import SideBySide
from designlab.words import percent

MARGINS = (0, 5, 10, 20, 50, 100)
RARE = 0.02
PACE = {"Turns": OfGame.TURNS, "Drawn a turn": Pace.DRAWN, "Held out": Pace.HELD_OUT}
_asked = partial(question_for, BOX, main=("players", "ending", "minutes", "bot"), presets=OTHER_READINGS)


@with_deck_notice
@question("How fast do the racers run down the deck?", main=("players", "minutes", "actions", "tank_size"))
def doomsday_pace(rules: Rules, games: Games = 250, seed: Seed = 1) -> Answer:
    tally = run(SideBySide({name: BOX.match(rules, bot) for name, bot in BOX.bots.items()}), games, seed)
    turns = {bot: tally[bot].mean(OfGame.TURNS) for bot in BOX.bots}
    quickest, slowest = min(turns, key=turns.__getitem__), max(turns, key=turns.__getitem__)
    rows: list[Row] = [
        {"Bot": bot, **{name: tally[bot].mean(of) if of in tally[bot] else None for name, of in PACE.items()}}
        for bot in BOX.bots
    ]
    return simulated(
        tally,
        "row's",
        f"Allow for {round(turns[quickest])} to {round(turns[slowest])} turns. Simulated races are quickest between "
        f"{quickest} bots, and slowest between {slowest} bots{noise(difference(turns[slowest], turns[quickest]))}.",
        {"Quickest race": turns[quickest], "Slowest race": turns[slowest]},
        rows,
        Chart("bars", "Bot", "Turns"),
        assumptions=("Draws leave out the first round and the last turn; held out means at the first reshuffle",),
    )


@with_deck_notice
@question("How often are the top speeds tied?", main=("players", "minutes", "tp_speed", "bot"), presets=OTHER_READINGS)
def doomsday_ties(rules: Rules, bot: BotName = "planner", games: Games = 1_000, seed: Seed = 1) -> Answer:
    tally = run(BOX.match(rules, bot), games, seed)
    tied, still_tied = tally.rate(OfGame.TIE), tally.rate(Total.TIE_ON_SPEED_AND_TP)
    verdict = {1: "Write a tie rule", 0: "", -1: "No tie rule is needed"}[tied.side(RARE)]
    return simulated(
        tally,
        bot,
        f"The top speeds are tied in {percent(tied)} of simulated races. If the fullest tank broke ties, "
        f"{percent(still_tied)} would stay tied.",
        {"Tied speeds": tied, "Tied tanks too": still_tied, "Winning margin": tally.mean(OfGame.MARGIN)},
        [
            {"Winning margin": f"{n} or less" if n else "A tie", "Chance": tally.at_most(OfGame.MARGIN, n)}
            for n in MARGINS
        ],
        Chart("bars", "Winning margin", "Chance"),
        chances=("Tied speeds", "Tied tanks too", "Chance"),
        assumptions=(f"Ties need a rule if they come in over {RARE:.0%} of races",),
    ).deciding(verdict)


doomsday_length = with_deck_notice(_asked(game_length, "doomsday-length", "How long is a race?", 1_000))
doomsday_seats = with_deck_notice(_asked(seat_balance, "doomsday-seats", "Does the seat matter?", 1_000, doubts=DOUBTS))
doomsday_bots = with_deck_notice(_asked(bot_ladder, "doomsday-bots", "Does skill win the race?", 250))
