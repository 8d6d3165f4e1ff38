"""Questions about the whole race: its seats, its drama, and how it repays skill and delay."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from designlab.die_race.bots.perfect import Perfect
from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.box import BOX
from designlab.die_race.engine.measures import OfRace
from designlab.die_race.questions.common import BEST, DOUBTS, TABLE_SIZES, BotName, Learn, covering, player
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import DUEL
from designlab.die_race.solvers.general import QUICK_STEPS, solve_within
from designlab.errors import NotCovered
from designlab.model import Answer, Chart, Method, Setting, question
from designlab.model.answer import Row, difference
from designlab.play import Bot, reports
from designlab.play.match import Challenge, SideBySide
from designlab.play.reports import mirror_match, simulated, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.play.versions import FIRST_SEAT, LEAD_CHANGES, MARGIN, TURNS, Versions
from designlab.words import listing, number, percent, plural, points

THUMB_RULES: tuple[Bot, ...] = tuple(SprintAt(fuel) for fuel in range(2, 7))
EACH_SEAT = "The challenger takes each seat in turn, on the same shuffle"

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
SKILL_VARIANTS: dict[str, dict[str, object]] = {
    "As written": {"roll_fuel": "at_sprint", "actions_per_turn": 2},
    "Roll when drawn": {"roll_fuel": "when_drawn", "actions_per_turn": 2},
    "One action a turn": {"roll_fuel": "at_sprint", "actions_per_turn": 1},
}
ADVICE = {
    "Roll when drawn": ("roll at the sprint", "either time to roll will do", "roll fuel when it is drawn"),
    "One action a turn": ("keep two actions a turn", "one action or two will do", "take one action a turn"),
}
"""Where that variant rewards skill less, as much, or more."""


def _seats(rules: Rules, bot: str, games: int, seed: int, learn: bool) -> Answer:
    if bot == BEST:
        with suppress(NotCovered):
            solved = solve_within(rules, QUICK_STEPS)
            method = Method.solved(f"the chance to win, by {solved.method}")
            return reports.seats_answer(
                solved.wins, solved.tie, solved.turns, method, strategies=("Everyone plays perfectly",)
            )
    return reports.seat_balance(BOX, rules, player(bot, rules, learn), games, seed)


@question("Are the seats fair?", main=("players", "head_start", "first_turn_actions", "tie_break"), doubts=DOUBTS)
def race_seats(
    rules: Rules,
    bot: BotName = BEST,
    other_counts: Annotated[bool, Setting("Also for 2, 3 and 4 players")] = True,
    games: Games = 5000,
    seed: Seed = 1,
    learn: Learn = True,
) -> Answer:
    own = _seats(rules, bot, games, seed, learn)
    if not other_counts:
        return own
    tables = {
        size: own if size == rules.players else _seats(rules.with_changes(players=size), bot, games, seed, learn=False)
        for size in sorted({*TABLE_SIZES, rules.players})
    }
    firsts = {f"First seat of {size}": tables[size].metrics["First seat wins"] for size in TABLE_SIZES}
    rows: list[Row] = [
        {"Players": size, "Tie": table.metrics["Tie for first"]}
        | {f"{reports.seat_name(seat)} seat": row["Wins"] for seat, row in enumerate(table.rows)}
        for size, table in tables.items()
    ]
    return replace(
        own,
        metrics={**own.metrics, **firsts},
        rows=rows,
        chart=replace(own.chart, rows=own.rows),
        method=own.method.beside(table.method for table in tables.values()),
        chances=(*own.chances, *firsts, *list(rows[-1])[1:]),
    )


@question(
    "What is going first worth in a duel?",
    uses=Rules.all_but("players"),
    main=("fuel", "actions_per_turn", "ending_bomb", "tie_break"),
)
def duel(rules: Rules, games: Games = 5000, seed: Seed = 1, learn: Learn = True) -> Answer:
    return _seats(rules.with_changes(players=2), BEST, games, seed, learn)


@question("How many turns does a game take?", main=("players", "fuel", "ending_bomb", "bot"))
def race_turns(rules: Rules, bot: BotName = BEST, games: Games = 4_000, seed: Seed = 1, learn: Learn = True) -> Answer:
    return reports.game_length(BOX, rules, player(bot, rules, learn), games, seed)


@question("How long should the track be?", main=("players", "max_dice", "last_space", "one_in"), doubts=DOUBTS)
def race_track(
    rules: Rules,
    one_in: Annotated[int, Setting("It may run out in 1 game in", limits=(2, 1_000), slider=(10, 200), step=10)] = 100,
    games: Games = 4_000,
    seed: Seed = 1,
    learn: Learn = True,
) -> Answer:
    """The track is taken to have no end, or no vehicle could show how much more it needs."""
    rules = rules.with_changes(past_the_end="keep_counting")
    tally = run(mirror_match(BOX, rules, bot := player(BEST, rules, learn)), games, seed)
    furthest, over = tally.distribution(OfRace.FURTHEST), tally.at_least(OfRace.FURTHEST, rules.last_space + 1)
    needed = tally.quantile(OfRace.FURTHEST, 1 - 1 / one_in)
    advice = {1: "Lengthen the track", 0: "The track is about right", -1: "The track is long enough"}[
        over.side(1 / one_in)
    ]
    step = max(1, round(furthest.outcomes[-1] / 300) * 10)
    return simulated(
        tally,
        bot,
        f"{advice}: with {rules.players} players someone passes space {rules.last_space} in {percent(over)} of "
        f"simulated games. To run out in only 1 game in {one_in}, it needs {number(needed)} spaces; the "
        f"furthest vehicle typically gets to {furthest.quantile(0.5)}.",
        {"Track overflows": over, "Spaces needed": needed},
        [
            {"Space": n, "Passed": tally.at_least(OfRace.FURTHEST, n + 1)}
            for n in range(0, max(furthest.outcomes[-1], 1), step)
        ],
        Chart(
            "lines", "Space", "Passed", y_title="Games in which someone passes it", reference=("Accepted", 1 / one_in)
        ),
        chances=("Track overflows", "Passed"),
        decision=advice if over.side(1 / one_in) else "",
    )


@question("How dramatic is a race?", main=("bot", "players", "max_dice", "ending_bomb"))
def race_drama(rules: Rules, bot: BotName = BEST, games: Games = 4_000, seed: Seed = 1, learn: Learn = True) -> Answer:
    tally = run(mirror_match(BOX, rules, everyone := player(bot, rules, learn)), games, seed)
    averages = {label: tally.mean(name) for label, name in DRAMA_AVERAGES.items()}
    chances = {label: tally.rate(name) for label, name in DRAMA_CHANCES.items()}
    return simulated(
        tally,
        everyone,
        f"On average the lead changes hands {plural(averages['Lead changes'], 'time')}, bombs destroy "
        f"{number(averages['Fuel lost to bombs'])} fuel and the winner is {number(averages['Winning margin'])} "
        f"spaces clear; {percent(chances['Comeback'])} of simulated games are comebacks.",
        {label: (averages | chances)[label] for label in ("Lead changes", "Winning margin", "Comeback")},
        [{"In one game": label, "Result": result} for label, result in (averages | chances).items()],
        Chart("bars", "Event", "Games", rows=[{"Event": label, "Games": rate} for label, rate in chances.items()]),
        chances=(*chances, "Games"),
        assumptions=(
            "A comeback is a win by a player who was behind halfway through the game's sprints",
            "Fuel lost to bombs includes what the ending bomb catches",
        ),
    )


@question("How much does skill count?", main=("bot", "players"))
def race_skill(rules: Rules, bot: BotName = BEST, games: Games = 600, seed: Seed = 1, learn: Learn = True) -> Answer:
    return reports.bot_ladder(BOX, rules, player(bot, rules, learn), games, seed, bot)


@question(
    "How close do the bots come to perfect play?",
    uses=[*(name for name in DUEL if name != "players"), "least_sprint"],
    main=("fuel", "tie_break"),
)
@covering({**DUEL, "players": (2,)})
def race_bots(rules: Rules, games: Games = 2000, seed: Seed = 1, learn: Learn = True) -> Answer:
    trials = {name: Challenge(BOX.start, rules, player(name, rules, learn), Perfect()) for name in BOX.bots}
    tally = run(SideBySide(trials), games, seed)
    wins = {name: tally[name].mean("win") for name in BOX.bots}
    thumb = max((name for name in wins if name.startswith("sprint")), key=wins.__getitem__)
    return Answer(
        f"Against perfect play in the basic duel, where 50% is the most there is, the self-taught bot wins "
        f"{percent(wins[BEST])} of simulated games, the strong one {percent(wins['strong'])} and the "
        f"best rule of thumb ({thumb}) {percent(wins[thumb])}.",
        {"Strong bot": wins["strong"], "Self-taught bot": wins[BEST], "Best rule of thumb": wins[thumb]},
        [{"Bot": name, "Wins": rate} for name, rate in wins.items()],
        Chart("bars", "Bot", "Wins", reference=("Perfect play", 0.5)),
        tally.method,
        chances=("Wins", "Strong bot", "Self-taught bot", "Best rule of thumb"),
        strategies=(EACH_SEAT, "Its rival maximises the chance to win against perfect play"),
        notice=stall_notice(tally),
    )


@question(
    "Does rolling on the draw, or one action a turn, reward skill more?",
    uses=Rules.all_but("roll_fuel", "actions_per_turn"),
    main=("players", "max_dice"),
)
def race_variants(rules: Rules, games: Games = 600, seed: Seed = 1, learn: Learn = True) -> Answer:
    variants = {name: rules.with_changes(**changes) for name, changes in SKILL_VARIANTS.items()}
    trials = {
        (name, rival): Challenge(BOX.start, variant, SelfTaught(learn), rival)
        for name, variant in variants.items()
        for rival in (BOX.bots["random"], *THUMB_RULES)
    }
    tally = run(SideBySide(trials), games, seed)
    hardest = {name: min(THUMB_RULES, key=lambda rival: tally[name, rival].mean("win")) for name in variants}
    wins = {name: tally[name, rival].mean("win") for name, rival in hardest.items()}
    written, *others = variants
    changes = {name: difference(wins[name], wins[written]) for name in others}
    effects = [
        f"with “{name.lower()}”, {percent(wins[name])} "
        f"({points(change)}, {'beyond' if change.side() else 'within'} noise)"
        for name, change in changes.items()
    ]
    verdict = listing(ADVICE[name][change.side() + 1] for name, change in changes.items())
    return Answer(
        f"For the most skill, {verdict}. As written, the self-taught bot wins {percent(wins[written])} against the "
        f"best habit; {'; '.join(effects)}.",
        wins,
        [
            {
                "Rules": name,
                "Against random": tally[name, BOX.bots["random"]].rate("win"),
                "Against best rule": wins[name],
                "Change": changes.get(name),
                "Best rule": str(hardest[name]),
            }
            for name in variants
        ],
        Chart(
            "bars",
            "Rules",
            ("Against random", "Against best rule"),
            y_title="The self-taught bot wins",
            reference=("Fair share", 1 / rules.players),
        ),
        tally.method,
        chances=(*wins, "Against random", "Against best rule", "Change"),
        assumptions=(
            "Rules reward skill as far as the self-taught bot beats the “sprint at N” that does best under them; "
            "a better player might find more",
        ),
        strategies=(EACH_SEAT,),
        notice=stall_notice(tally),
    )


@question(
    "Which version gives the first seat least edge?", uses=Rules.all_but("roll_fuel", "actions_per_turn"), main=()
)
def race_versions(rules: Rules, games: Games = 3_000, seed: Seed = 1, learn: Learn = True) -> Answer:
    return Versions(SKILL_VARIANTS, (FIRST_SEAT, TURNS, MARGIN, LEAD_CHANGES))(
        BOX, rules, SelfTaught(learn), games, seed
    )
