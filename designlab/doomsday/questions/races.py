"""Simulated questions about whole races."""

from typing import Annotated

from designlab.doomsday.box import BOX
from designlab.doomsday.questions.common import OTHER_READINGS, BotName, with_deck_notice
from designlab.doomsday.rules import Rules
from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.words import number, percent
from designlab.play import reports
from designlab.play.game import Game
from designlab.play.match import Results, SideBySide
from designlab.play.reports import every_seat
from designlab.play.simulation import Games, Seed, run

MARGINS = (0, 5, 10, 20, 50, 100)


@question("How long is a race?", main=("players", "minutes", "tank_size", "bot"), presets=OTHER_READINGS)
def doomsday_length(rules: Rules, bot: BotName = "planner", games: Games = 1_000, seed: Seed = 1) -> Answer:
    return with_deck_notice(rules, reports.game_length(BOX, rules, BOX.bots[bot], games, seed))


@question("How fast do the racers run down the deck?", main=("players", "minutes", "actions", "tank_size"))
def doomsday_pace(rules: Rules, games: Games = 300, seed: Seed = 1) -> Answer:
    tally = run(SideBySide({name: reports.mirror_match(BOX, rules, bot) for name, bot in BOX.bots.items()}), games, seed)

    def mean(bot: str, measure: str) -> Estimate | None:
        return tally[bot].mean(measure) if measure in tally[bot] else None

    turns = {bot: tally[bot].mean("turns") for bot in BOX.bots}
    quickest, slowest = min(turns, key=turns.__getitem__), max(turns, key=turns.__getitem__)
    noise = ", which is within noise" if turns[quickest].high >= turns[slowest].low else ""
    answer = Answer(
        f"A simulated race lasts {number(turns[quickest])} turns between {quickest} bots and "
        f"{number(turns[slowest])} between {slowest} bots{noise}.",
        {"Quickest race": turns[quickest], "Slowest race": turns[slowest]},
        [
            {
                "Bot": bot,
                "Turns": turns[bot],
                "Drawn a turn": mean(bot, "drawn per turn"),
                "Held out": mean(bot, "held out"),
            }
            for bot in BOX.bots
        ],
        Chart("bars", "Bot", "Turns"),
        tally.method,
        assumptions=("Draws leave out the first round and the last turn; held out means at the first reshuffle",),
        strategies=("In each row, the same bot plays every seat",),
        notice=reports.stall_notice(tally),
    )
    return with_deck_notice(rules, answer)


@question("Does the seat matter in a race?", main=("players", "ending", "minutes", "bot"), presets=OTHER_READINGS)
def doomsday_seats(rules: Rules, bot: BotName = "planner", games: Games = 1_500, seed: Seed = 1) -> Answer:
    return with_deck_notice(rules, reports.seat_balance(BOX, rules, BOX.bots[bot], games, seed))


def _close_finishes(game: Game) -> Results:
    best, second = sorted(game.standings[-1], reverse=True)[:2]
    return {("within", margin): best - second <= margin for margin in MARGINS}


@question("How often are the top speeds tied?", main=("players", "minutes", "tp_speed", "bot"), presets=OTHER_READINGS)
def doomsday_ties(rules: Rules, bot: BotName = "planner", games: Games = 1_500, seed: Seed = 1) -> Answer:
    tally = run(reports.mirror_match(BOX, rules, BOX.bots[bot], _close_finishes), games, seed)
    tied, still_tied = tally.rate("tie"), tally.rate("tie on speed and TP")
    answer = Answer(
        f"The top speeds are tied in {percent(tied)} of simulated races; if the fullest tank breaks the tie, "
        f"{percent(still_tied)} stay tied.",
        {"Tied speeds": tied, "Tied tanks too": still_tied, "Winning margin": tally.mean("margin")},
        [
            {"Winning margin": f"{margin} or less" if margin else "A tie", "Chance": tally.rate(("within", margin))}
            for margin in MARGINS
        ],
        Chart("bars", "Winning margin", "Chance"),
        tally.method,
        chances=("Tied speeds", "Tied tanks too", "Chance"),
        strategies=every_seat(bot),
        notice=reports.stall_notice(tally),
    )
    return with_deck_notice(rules, answer)


@question("Does skill win the race?", main=("bot", "players"), presets=OTHER_READINGS)
def doomsday_bots(
    rules: Rules,
    bot: Annotated[str, Setting("Bot", "It meets each of the others.", choices={n: n for n in BOX.bots})] = "planner",
    games: Games = 250,
    seed: Seed = 1,
) -> Answer:
    return with_deck_notice(rules, reports.bot_ladder(BOX, rules, bot, games, seed))


QUESTIONS = (doomsday_length, doomsday_pace, doomsday_seats, doomsday_ties, doomsday_bots)
