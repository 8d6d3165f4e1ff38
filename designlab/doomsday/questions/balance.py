"""Simulated questions about whole races."""

from functools import partial

from designlab.doomsday.box import BOX
from designlab.doomsday.engine.measures import Pace, Total
from designlab.doomsday.questions.common import DOUBTS, OTHER_READINGS, BotName, with_deck_notice
from designlab.doomsday.rules import Rules
from designlab.model import Answer, Chart, question
from designlab.model.answer import Row
from designlab.play.game import Game
from designlab.play.match import Results, SideBySide
from designlab.play.reports import bot_ladder, game_length, mirror_match, noise, question_for, seat_balance, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.words import number, percent

MARGINS = (0, 5, 10, 20, 50, 100)
RARE = 0.02
PACE = {"Turns": OfGame.TURNS, "Drawn a turn": Pace.DRAWN, "Held out": Pace.HELD_OUT}
_asked = partial(question_for, BOX, main=("players", "ending", "minutes", "bot"), presets=OTHER_READINGS)


@with_deck_notice
@question("How fast do the racers run down the deck?", main=("players", "minutes", "actions", "tank_size"))
def doomsday_pace(rules: Rules, games: Games = 300, seed: Seed = 1) -> Answer:
    tally = run(SideBySide({name: mirror_match(BOX, rules, bot) for name, bot in BOX.bots.items()}), games, seed)
    turns = {bot: tally[bot].mean(OfGame.TURNS) for bot in BOX.bots}
    quickest, slowest = min(turns, key=turns.__getitem__), max(turns, key=turns.__getitem__)
    rows: list[Row] = [
        {"Bot": bot, **{name: tally[bot].mean(of) if of in tally[bot] else None for name, of in PACE.items()}}
        for bot in BOX.bots
    ]
    return simulated(
        tally,
        "row's",
        f"A simulated race lasts {number(turns[quickest])} turns between {quickest} bots and "
        f"{number(turns[slowest])} between {slowest} bots{noise(turns[slowest], turns[quickest].high)}.",
        {"Quickest race": turns[quickest], "Slowest race": turns[slowest]},
        rows,
        Chart("bars", "Bot", "Turns"),
        assumptions=("Draws leave out the first round and the last turn; held out means at the first reshuffle",),
    )


def _close_finishes(game: Game) -> Results:
    best, second = sorted(game.standings[-1], reverse=True)[:2]
    return {("within", margin): best - second <= margin for margin in MARGINS}


@with_deck_notice
@question("How often are the top speeds tied?", main=("players", "minutes", "tp_speed", "bot"), presets=OTHER_READINGS)
def doomsday_ties(rules: Rules, bot: BotName = "planner", games: Games = 1_500, seed: Seed = 1) -> Answer:
    tally = run(mirror_match(BOX, rules, BOX.bots[bot], _close_finishes), games, seed)
    tied, still_tied = tally.rate(OfGame.TIE), tally.rate(Total.TIE_ON_SPEED_AND_TP)
    verdict = {1: "Write a tie rule", 0: "A tie rule is barely needed", -1: "No tie rule is needed"}[tied.side(RARE)]
    return simulated(
        tally,
        bot,
        f"{verdict}: the top speeds are tied in {percent(tied)} of simulated races; if the fullest tank breaks the "
        f"tie, {percent(still_tied)} stay tied.",
        {"Tied speeds": tied, "Tied tanks too": still_tied, "Winning margin": tally.mean(OfGame.MARGIN)},
        [{"Winning margin": f"{n} or less" if n else "A tie", "Chance": tally.rate(("within", n))} for n in MARGINS],
        Chart("bars", "Winning margin", "Chance"),
        chances=("Tied speeds", "Tied tanks too", "Chance"),
        assumptions=(f"Ties need a rule if they come in over {RARE:.0%} of races",),
    )


doomsday_length = with_deck_notice(_asked(game_length, "doomsday-length", "How long is a race?", 1_000))
doomsday_seats = with_deck_notice(_asked(seat_balance, "doomsday-seats", "Does the seat matter?", 1_500, doubts=DOUBTS))
doomsday_bots = with_deck_notice(_asked(bot_ladder, "doomsday-bots", "Does skill win the race?", 250))
