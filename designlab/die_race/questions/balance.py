"""Questions about the whole race: its seats, its drama, and how it repays skill and delay."""

from typing import Annotated

from designlab.die_race.bots.perfect import Perfect
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.bots.strong import Staller, Strong
from designlab.die_race.box import BOX
from designlab.die_race.cards import Card
from designlab.die_race.questions.common import BotName
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import BasicGame, basic_rules, left_out
from designlab.die_race.solvers.duel import solve_duel
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row, difference
from designlab.model.words import listing, number, ordinal, percent, plural, points
from designlab.play import Bot, reports
from designlab.play.match import Challenge, SideBySide, Trial
from designlab.play.reports import every_seat, mirror_match, stall_notice
from designlab.play.simulation import Games, Seed, run

TABLE_SIZES = (2, 3, 4)
THUMB_RULES: tuple[Bot, ...] = tuple(SprintAt(fuel) for fuel in range(2, 7))
EACH_SEAT = "The challenger takes each seat in turn, on the same shuffle"

DRAMA_AVERAGES = {
    "Turns": "turns",
    "Lead changes": "lead changes",
    "Winning margin": "margin",
    "Fuel spent": "fuel spent",
    "Fuel lost to bombs": "fuel lost",
}
DRAMA_CHANCES = {
    "Comeback": "comeback",
    "Tie for first": "tie",
    "Won on a tie, from behind": "won from behind",
    "A sprint hits the dice cap": "dice cap",
    "The last space is reached": "track end",
}
SKILL_VARIANTS: dict[str, dict[str, object]] = {
    "As written": {"roll_fuel": "at_sprint", "actions_per_turn": 2},
    "Roll when drawn": {"roll_fuel": "when_drawn", "actions_per_turn": 2},
    "One action a turn": {"roll_fuel": "at_sprint", "actions_per_turn": 1},
}
THIS_DECK = "This deck"
STALLING_CARDS = (Card(name="Solar Fuel Cells", fuel=1, effect="solar"), Card(name="Recycler", effect="return_scrap"))


@question("Is every seat fair, for 2, 3 and 4 players?", uses=Rules.all_but("players"), main=("bot", "tie_break"))
def race_seats(rules: Rules, bot: BotName = "strong", games: Games = 5000, seed: Seed = 1) -> Answer:
    tables = {str(size): mirror_match(BOX, rules.with_changes(players=size), BOX.bots[bot]) for size in TABLE_SIZES}
    tally = run(SideBySide(tables), games, seed)
    wins = {size: [tally.rate(f"{size}: win {seat}") for seat in range(size)] for size in TABLE_SIZES}
    uneven = [size for size in TABLE_SIZES if any(rate.side(1 / size) for rate in wins[size])]
    seats = [f"{ordinal(seat + 1).capitalize()} seat" for seat in range(max(TABLE_SIZES))]
    metrics = {f"First seat of {size}": wins[size][0] for size in TABLE_SIZES}
    firsts = listing(f"{percent(wins[size][0])} with {size} (fair: {percent(1 / size)})" for size in TABLE_SIZES)
    return Answer(
        f"The first seat wins {firsts}. "
        + (f"The seats differ beyond noise with {listing(uneven)} players." if uneven else "All are within noise."),
        metrics,
        [
            {"Players": size, **dict(zip(seats, [*wins[size], None, None], strict=False))}
            | {"Tie": tally.rate(f"{size}: tie")}
            for size in TABLE_SIZES
        ],
        Chart(
            "bars",
            "Seat",
            "Wins",
            series="Players",
            rows=[
                {"Seat": f"Seat {seat + 1} of {size}", "Players": f"{size} players", "Wins": rate}
                for size in TABLE_SIZES
                for seat, rate in enumerate(wins[size])
            ],
        ),
        tally.method,
        chances=(*seats, *metrics, "Tie", "Wins"),
        strategies=every_seat(bot),
        notice=stall_notice(tally),
    )


@question("How many turns does the full game take?", main=("bot", "players", "ending_bomb"))
def race_turns(rules: Rules, bot: BotName = "strong", games: Games = 10_000, seed: Seed = 1) -> Answer:
    return reports.game_length(BOX, rules, BOX.bots[bot], games, seed)


@question("How dramatic is a race?", main=("bot", "players", "max_dice", "ending_bomb"))
def race_drama(rules: Rules, bot: BotName = "strong", games: Games = 10_000, seed: Seed = 1) -> Answer:
    tally = run(mirror_match(BOX, rules, BOX.bots[bot]), games, seed)
    averages = {label: tally.mean(name) for label, name in DRAMA_AVERAGES.items()}
    chances = {label: tally.rate(name) for label, name in DRAMA_CHANCES.items()}
    return Answer(
        f"On average the lead changes hands {plural(averages['Lead changes'], 'time')}, bombs destroy "
        f"{number(averages['Fuel lost to bombs'])} fuel and the winner is {number(averages['Winning margin'])} "
        f"spaces clear; {percent(chances['Comeback'])} of simulated games are comebacks.",
        {label: (averages | chances)[label] for label in ("Lead changes", "Winning margin", "Comeback")},
        [{"In one game": label, "Result": result} for label, result in (averages | chances).items()],
        Chart("bars", "Event", "Games", rows=[{"Event": label, "Games": rate} for label, rate in chances.items()]),
        tally.method,
        chances=(*chances, "Games"),
        assumptions=(
            "A comeback is a win by a player who was behind halfway through the game's sprints",
            "Fuel lost to bombs includes what the ending bomb catches",
        ),
        strategies=every_seat(bot),
        notice=stall_notice(tally),
    )


@question("How much does skill count?", main=("bot", "players"))
def race_skill(rules: Rules, bot: BotName = "strong", games: Games = 1500, seed: Seed = 1) -> Answer:
    return reports.bot_ladder(BOX, rules, bot, games, seed)


@question(
    "How close do the bots come to perfect play?",
    uses=(*BasicGame.__dataclass_fields__, "least_sprint", "turn_limit"),
    main=("fuel", "tie_break"),
)
def race_bots(rules: Rules, games: Games = 2000, seed: Seed = 1) -> Answer:
    duel = basic_rules(rules).with_changes(players=2)
    solve_duel(duel)  # once, here, so that the workers find it in the cache
    tally = run(SideBySide({n: Challenge(BOX.start, duel, bot, Perfect()) for n, bot in BOX.bots.items()}), games, seed)
    wins = {name: tally.rate(f"{name}: win") for name in BOX.bots}
    thumb = max((name for name in wins if name.startswith("sprint")), key=wins.__getitem__)
    ignored = left_out(rules) + ["more than two players"] * (rules.players > 2)
    return Answer(
        f"Against perfect play in the basic duel, where 50% is the most there is, the strong bot wins "
        f"{percent(wins['strong'])} of simulated games and the best rule of thumb ({thumb}) {percent(wins[thumb])}.",
        {"Strong bot": wins["strong"], "Best rule of thumb": wins[thumb]},
        [{"Bot": name, "Wins": rate} for name, rate in wins.items()],
        Chart("bars", "Bot", "Wins", reference=("Perfect play", 0.5)),
        tally.method,
        chances=("Wins", "Strong bot", "Best rule of thumb"),
        assumptions=(f"Perfect play is known only for the basic duel, so this leaves out {listing(ignored)}",)
        * bool(ignored),
        strategies=(EACH_SEAT, "Its rival maximises the chance to win against perfect play"),
        notice=stall_notice(tally),
    )


@question(
    "Does rolling on the draw, or one action a turn, reward skill more?",
    uses=Rules.all_but("roll_fuel", "actions_per_turn"),
    main=("players", "max_dice"),
)
def race_variants(rules: Rules, games: Games = 600, seed: Seed = 1) -> Answer:
    variants = {name: rules.with_changes(**changes) for name, changes in SKILL_VARIANTS.items()}
    trials = {
        f"{name}, {rival}": Challenge(BOX.start, variant, Strong(), rival)
        for name, variant in variants.items()
        for rival in (BOX.bots["random"], *THUMB_RULES)
    }
    tally = run(SideBySide(trials), games, seed)
    hardest = {name: min(THUMB_RULES, key=lambda rival: tally.mean(f"{name}, {rival}: win")) for name in variants}
    wins = {name: tally.mean(f"{name}, {rival}: win") for name, rival in hardest.items()}
    written, *others = variants
    changes = {name: difference(wins[name], wins[written]) for name in others}
    effects = [
        f"{name.lower()} changes that by {points(change)} ({'beyond' if change.side() else 'within'} noise)"
        for name, change in changes.items()
    ]
    return Answer(
        f"As written, the strong bot wins {percent(wins[written])} against the best rule of thumb; {listing(effects)}.",
        wins,
        [
            {
                "Rules": name,
                "Against random": tally.rate(f"{name}, random: win"),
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
            y_title="The strong bot wins",
            reference=("Fair share", 1 / rules.players),
        ),
        tally.method,
        chances=(*wins, "Against random", "Against best rule", "Change"),
        assumptions=(
            "Rules reward skill as far as the strong bot beats the “sprint at N” that does best under them; "
            "a better player might find more",
        ),
        strategies=(EACH_SEAT,),
        notice=stall_notice(tally),
    )


@question("Can the race be stalled, and does it pay?", main=("copies", "players", "turn_limit"))
def race_stalling(
    rules: Rules,
    copies: Annotated[
        int, Setting("Extra copies", "Of each stalling card, to try.", limits=(1, 50), slider=(1, 8))
    ] = 3,
    games: Games = 800,
    seed: Seed = 1,
) -> Answer:
    decks = {THIS_DECK: rules} | {f"+{copies} {card.name}": _with_more(rules, card, copies) for card in STALLING_CARDS}
    trials: dict[str, Trial] = {}
    for name, deck in decks.items():
        trials[f"{name}, nobody"] = mirror_match(BOX, deck, Strong())
        trials[f"{name}, all"] = mirror_match(BOX, deck, Staller())
        trials[f"{name}, one"] = Challenge(BOX.start, deck, Staller(), Strong())
    tally = run(SideBySide(trials), games, seed)
    rows: list[Row] = [
        {
            "Deck": name,
            "Usual turns": tally.mean(f"{name}, nobody: turns"),
            "Turns if all stall": tally.mean(f"{name}, all: turns"),
            "Endless if all stall": tally.rate(f"{name}, all: stalled"),
            "A lone staller wins": tally.mean(f"{name}, one: win"),
        }
        for name in decks
    ]
    usual, slowed = (tally.mean(f"{THIS_DECK}, {who}: turns") for who in ("nobody", "all"))
    endless, win, fair = (
        tally.rate(f"{THIS_DECK}, all: stalled"),
        tally.mean(f"{THIS_DECK}, one: win"),
        1 / rules.players,
    )
    stuck = [f"{percent(rate)} ({name})" for name in decks if (rate := tally.rate(f"{name}, nobody: stalled"))]
    pays = "pays" if win.low > fair else "does not pay" if win.high < fair else "neither pays nor costs, within noise"
    return Answer(
        f"If everyone stalls, a race takes {plural(slowed, 'turn')} against the usual {number(usual)}, and "
        f"{percent(endless)} of simulated games hit the turn limit. Stalling alone {pays}: it wins {percent(win)} "
        f"against a fair {percent(fair)}.",
        {"Turns if all stall": slowed, "Endless if all stall": endless, "A lone staller wins": win},
        rows,
        Chart("bars", "Deck", ("Usual turns", "Turns if all stall"), y_title="Turns"),
        tally.method,
        chances=("Endless if all stall", "A lone staller wins"),
        assumptions=("A game is endless if it hits the turn limit; its leaders count as the winners",),
        strategies=(
            "A staller never draws while it holds solar fuel, and returns all scrap but bombs; "
            "otherwise it plays as the strong bot, which takes the other seats",
        ),
        notice=f"Even with no staller, the turn limit stopped some games: {listing(stuck)}." if stuck else "",
    )


def _with_more(rules: Rules, card: Card, copies: int) -> Rules:
    """More copies of the deck's own card with this effect, or of ours if it has none."""
    own = next((row for row in rules.supplies if row.effect == card.effect), None)
    if own is None:
        return rules.with_changes(
            supplies=(*rules.supplies, card.with_changes(name=f"Extra {card.name}", count=copies))
        )
    more = own.with_changes(count=own.count + copies)
    return rules.with_changes(supplies=tuple(more if row is own else row for row in rules.supplies))


QUESTIONS = (race_seats, race_turns, race_drama, race_skill, race_bots, race_variants, race_stalling)
