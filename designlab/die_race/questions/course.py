"""Questions about the course of a race: its turns, its track, its drama, and all the main figures at once."""

from dataclasses import replace
from math import ceil
from typing import Annotated

from designlab.die_race.engine.measures import OfRace
from designlab.die_race.questions.common import BEST, DOUBTS, BotName, Habits, Learn, Players
from designlab.die_race.questions.endings import at_each_table, habit_odds
from designlab.die_race.questions.seats import WORST, worst_gap
from designlab.die_race.questions.skill import MEASURE, WORTH, worth_of_skill
from designlab.die_race.rules import TABLE_SIZES, Rules
from designlab.model import Answer, Chart, Method, Setting, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import average, gap, side
from designlab.play.reports import AIMS, in_points, length_answer, length_headline, seat_name, simulated, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, score_of
from designlab.words import Number, number, percent, plural

TRACK_ROWS = 30
COMEBACK = "A comeback is a win by a player who was behind halfway through the game's sprints"
DRAMA_AVERAGES = {
    "Turns": OfGame.TURNS,
    "Lead changes": OfGame.LEAD_CHANGES,
    "Winning margin": OfGame.MARGIN,
    "Fuel spent": OfRace.FUEL_SPENT,
    "Fuel lost to bombs": OfRace.FUEL_LOST,
}
DRAMA_CHANCES = {
    "Comeback": OfGame.COMEBACK,
    "Tie for first": OfGame.TIE,
    "Won on a tie, from behind": OfRace.WON_FROM_BEHIND,
    "A sprint hits the dice cap": OfRace.DICE_CAP,
    "The last space is reached": OfRace.TRACK_END,
}


@question("How many turns does a game take?", main=("players", "fuel", "ending_bomb", "bot"))
def race_turns(
    rules: Rules, bot: BotName = BEST, habits: Habits = (), games: Games = 2_000, seed: Seed = 1, learn: Learn = False
) -> Answer:
    players = Players(bot, habits, learn)
    if not (odds := habit_odds(rules, players)):
        answer = length_answer(run(players.match(rules), games, seed), bot, rules.players)
        return replace(answer, strategies=players.strategies(rules))
    turns = odds.turns
    mean, short, long = turns.mean(), turns.quantile(0.1), turns.quantile(0.9)
    return Answer(
        length_headline(mean, short, long, rules.players),
        {"Average turns": mean, "Short (1 in 10)": short, "Long (1 in 10)": long},
        [{"Turns": count, "Chance": chance, "At most": turns.at_most(count)} for count, chance in turns.items()],
        Chart("bars", "Turns", "Chance"),
        chances=("Chance", "At most"),
        strategies=players.strategies(rules),
    )


@question("How long should the track be?", main=("players", "max_dice", "last_space", "one_in"), doubts=DOUBTS)
def race_track(
    rules: Rules,
    one_in: Annotated[int, Setting("It may run out in 1 game in", limits=(2, 1_000), slider=(10, 200), step=10)] = 100,
    bot: BotName = BEST,
    habits: Habits = (),
    games: Games = 2_000,
    seed: Seed = 1,
    learn: Learn = False,
) -> Answer:
    """How many spaces the races need. They are run on an endless track, to show how far the vehicles would go."""
    rules, players = rules.with_changes(past_the_end="keep_counting"), Players(bot, habits, learn)
    seats, needed = range(rules.players), 1 / one_in
    spaces: Number
    if odds := habit_odds(rules, players):
        method, notice, means = Method(), "", odds.average_distances
        spaces, furthest = (int((odds.passes > share).sum()) for share in (needed, 0.001))
    else:
        tally = run(players.match(rules), games, seed)
        method, notice, means = tally.method, stall_notice(tally), [tally.score(seat) for seat in seats]
        spaces, furthest = tally.quantile(OfRace.FURTHEST, 1 - needed), int(max(tally.counts[OfRace.FURTHEST]))

    def passes(space: int, seat: int | None = None) -> Number:
        """The chance that this seat goes past a space, or else that anyone does."""
        if odds:
            return float(odds.passes[space:][:1].sum() if seat is None else odds.distances[seat, space + 1 :].sum())
        return tally.at_least(OfRace.FURTHEST if seat is None else score_of(seat), space + 1)

    over, names = passes(rules.last_space), [f"{seat_name(seat)} seat" for seat in seats]
    rows: list[Row] = [
        {"Space": space, "Passed": passes(space), **{names[seat]: passes(space, seat) for seat in seats}}
        for space in range(0, max(furthest, 1), ceil(furthest / TRACK_ROWS / 10) * 10 if furthest > TRACK_ROWS else 1)
    ]
    return Answer(
        f"With {rules.players} players someone passes space {rules.last_space} in {percent(over)} of "
        f"{'' if odds else 'simulated '}games. To run out only once in {one_in} games, it needs "
        f"{number(spaces)} spaces.",
        {"Track overflows": over, "Spaces needed": spaces, "Average distance": average(means)},
        rows,
        Chart("lines", "Space", "Passed", y_title="Games in which someone passes it", reference=("Accepted", needed)),
        method,
        chances=("Track overflows", "Passed", *names),
        strategies=players.strategies(rules),
        notice=notice,
    ).deciding({1: "Lengthen the track", 0: "", -1: "Keep the track: it is long enough"}[side(over, needed)])


@question("How dramatic is a race?", main=("bot", "players", "max_dice", "ending_bomb"))
def race_drama(rules: Rules, bot: BotName = BEST, games: Games = 2_000, seed: Seed = 1, learn: Learn = False) -> Answer:
    tally = run(Players(bot, learn=learn).match(rules), games, seed)
    averages = {label: tally.mean(name) for label, name in DRAMA_AVERAGES.items()}
    chances = {label: tally.rate(name) for label, name in DRAMA_CHANCES.items()}
    return simulated(
        tally,
        bot,
        f"Expect a comeback in {percent(chances['Comeback'])} of games. In a simulated race the lead changes hands "
        f"{plural(round(averages['Lead changes'], 1), 'time')} on average, and the winner ends "
        f"{plural(round(averages['Winning margin']), 'space')} clear.",
        {label: (averages | chances)[label] for label in ("Lead changes", "Winning margin", "Comeback")},
        [{"In one game": label, "Result": result} for label, result in (averages | chances).items()],
        Chart("bars", "Event", "Games", rows=[{"Event": label, "Games": rate} for label, rate in chances.items()]),
        chances=(*chances, "Games"),
        assumptions=(COMEBACK, "Fuel lost to bombs includes what the ending bomb catches"),
    )


@question("How does this version score?", main=("players",))
def race_scorecard(rules: Rules, games: Games = 2_000, seed: Seed = 1, learn: Learn = False) -> Answer:
    """The main figures of the other questions, from the same games. `compare` makes a scorecard of it."""
    players = Players(learn=learn)
    tables, tally = at_each_table(rules, players, games, seed), run(players.match(rules), games, seed)
    gaps = {f"Seat gap, {size} players": gap(tables[size].wins[rules.tie_break]) for size in TABLE_SIZES}
    metrics = {
        WORST: worst_gap({size: tables[size] for size in TABLE_SIZES}, rules.tie_break),
        **gaps,
        "Tie for first": tables[rules.players].tie,
        "Average turns": tables[rules.players].turns,
        "Comebacks": tally.rate(OfGame.COMEBACK),
        WORTH: worth_of_skill(rules, max(games // 4, 1), seed, learn),
    }
    chances = [name for name in metrics if name != "Average turns"]
    rows: list[Row] = [{"Figure": name, "Value": value} for name, value in metrics.items()]
    return simulated(
        tally,
        BEST,
        f"Compare this with another version. The best seat's chance to win is up to {in_points(metrics[WORST])} above "
        f"the worst's. A game takes {round(metrics['Average turns'])} turns, and {percent(metrics['Tie for first'])} "
        "are tied.",
        metrics,
        rows,
        Chart("bars", "Figure", "Share of games", rows=[{"Figure": n, "Share of games": metrics[n]} for n in chances]),
        chances=(*chances, "Share of games"),
        assumptions=(COMEBACK, MEASURE),
        strategies=tuple(dict.fromkeys(text for table in tables.values() for text in table.strategies)),
        aims={WORST: AIMS["Seat gap"], **AIMS} | {name: Aim("less", "") for name in gaps},
    )
