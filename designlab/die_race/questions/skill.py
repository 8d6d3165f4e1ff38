"""Questions about skill: how simpler ways to play fare at a table of the best players there are."""

from contextlib import suppress
from dataclasses import replace

from designlab.die_race.bots.perfect import Perfect
from designlab.die_race.bots.thumb import RuleOfThumb, best_thumbs, habits
from designlab.die_race.box import BOX
from designlab.die_race.questions.common import BEST, BotName, Learn, player
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import ALONE, basic_rules
from designlab.die_race.solvers.matchup import AsIfAlone, against_perfect
from designlab.die_race.solvers.solo import solve_solo
from designlab.errors import NotCovered
from designlab.model import Answer, Chart, Method, progress, question
from designlab.model.answer import Row
from designlab.model.estimate import difference
from designlab.model.question import FIRST_LOOK
from designlab.play import Bot
from designlab.play.match import Challenge
from designlab.play.reports import SKILL_SHOWS, in_points, skill_decision, stall_notice
from designlab.play.simulation import MAX_SEED, Games, Seed, run
from designlab.play.trials import SideBySide
from designlab.words import Number, listing, percent, plural

WORTH = "Worth of skill"
MEASURE = "Skill is worth what the best plain “sprint at N” falls short of a fair share at a table of strong players"
EACH_SEAT = "The challenger takes each seat in turn, on the same shuffle, and the table does not adapt to it"
OTHER_BOTS = {BEST: "Self-taught bot", "strong": "Strong bot", "random": "Random play"}
VARIANTS: dict[str, dict[str, object]] = {
    "As written": {"roll_fuel": "at_sprint", "actions_per_turn": 2},
    "Roll when drawn": {"roll_fuel": "when_drawn", "actions_per_turn": 2},
    "One action a turn": {"roll_fuel": "at_sprint", "actions_per_turn": 1},
}
ADVICE = {
    "Roll when drawn": ("when to roll", "roll fuel when it is drawn", "keep rolling at the sprint"),
    "One action a turn": ("the number of actions", "take one action a turn", "keep two actions a turn"),
}
"""For each variant: what is in question, and what to do if it rewards skill more, or if it does not."""
WORTH_A_CHANGE = 0.02


def challenge(rules: Rules, challenger: Bot, table: Bot) -> Challenge:
    """The games of one bot at a table of another."""
    return Challenge(BOX.start, rules, challenger, table, BOX.luck)


def best_habit(rules: Rules, table: Bot, games: int, seed: int) -> RuleOfThumb:
    """The plain habit that wins most at this table. It is picked on other games, so luck cannot flatter it."""
    trials = {thumb: challenge(rules, thumb.bot, table) for thumb in habits(rules)}
    tally = run(SideBySide(trials), min(games, FIRST_LOOK), MAX_SEED - seed)
    return max(trials, key=lambda thumb: tally[thumb].rate("win"))


def exact_habits(rules: Rules) -> dict[RuleOfThumb, float]:
    """Each plain habit's chance against perfect play. It is empty where the duel is not solved."""
    with suppress(NotCovered):
        chances = progress.each(lambda thumb: against_perfect(rules, thumb), habits(rules), "Playing each habit")
        return dict(zip(habits(rules), chances, strict=True))
    return {}


def worth_of_skill(rules: Rules, games: int, seed: int, learn: bool) -> Number:
    """The metric of `race-skill`, with no more games played than it needs."""
    if exact := exact_habits(rules):
        return 1 / rules.players - max(exact.values())
    table = player(BEST, rules, learn)
    wins = run(challenge(rules, best_habit(rules, table, games, seed).bot, table), games, seed).rate("win")
    return difference(1 / rules.players, wins)


@question("How much does skill count?", main=("bot", "players", "fuel", "max_dice"))
def race_skill(rules: Rules, bot: BotName = BEST, games: Games = 500, seed: Seed = 1, learn: Learn = False) -> Answer:
    exact, fair = exact_habits(rules) if bot == BEST else {}, 1 / rules.players
    table = Perfect() if exact else player(bot, rules, learn)
    played: dict[str, Bot] = {} if exact else {_name(thumb): thumb.bot for thumb in habits(rules)}
    others = {label: player(name, rules, learn) for name, label in OTHER_BOTS.items() if exact or name != bot}
    tally = run(
        SideBySide({name: challenge(rules, each, table) for name, each in (played | others).items()}), games, seed
    )
    wins: dict[str, Number] = {_name(thumb): chance for thumb, chance in exact.items()}
    wins |= (
        {"Best play alone": against_perfect(rules, AsIfAlone(solve_solo(basic_rules(rules, ALONE))))} if exact else {}
    )
    wins |= {name: tally[name].rate("win") for name in played | others}
    best = max(exact, key=exact.__getitem__) if exact else best_habit(rules, table, games, seed)
    metrics = {WORTH: difference(fair, wins[_name(best)]), "Best habit wins": wins[_name(best)]}
    metrics |= {f"{name} wins": wins[name] for name in ("Best play alone", *others) if name in wins}
    rivals = "games against perfect play" if exact else f"simulated games against the {bot} bot"
    return Answer(
        f"The best simple habit, to sprint at {best.sprint_at} fuel, wins {percent(wins[_name(best)])} of {rivals}, "
        f"where {percent(fair)} is a fair share.",
        metrics,
        [{"Way to play": name, "Wins": chance} for name, chance in wins.items()],
        Chart("bars", "Way to play", "Wins", y_title="Chance to win", reference=("Fair share", fair)),
        Method.solved("the chance to win").beside([tally.method]) if exact else tally.method,
        chances=("Wins", *metrics),
        assumptions=(MEASURE, f"Skill counts if it is worth over {in_points(SKILL_SHOWS)}"),
        strategies=(f"The table: the {table} bot", EACH_SEAT, "A habit plays its cards as the strong bot does"),
        notice=stall_notice(tally),
    ).deciding(skill_decision(metrics[WORTH]))


def _name(thumb: RuleOfThumb) -> str:
    return f"Sprint at {thumb.sprint_at}"


@question(
    "Does rolling on the draw, or one action a turn, reward skill more?",
    uses=Rules.all_but("roll_fuel", "actions_per_turn"),
    main=("players", "max_dice"),
)
def race_variants(rules: Rules, games: Games = 500, seed: Seed = 1, learn: Learn = False) -> Answer:
    variants = {name: rules.with_changes(**changes) for name, changes in VARIANTS.items()}
    tables = {name: player(BEST, variant, learn) for name, variant in variants.items()}
    best = {name: best_habit(variants[name], table, games, seed) for name, table in tables.items()}
    trials = {name: challenge(variants[name], best[name].bot, table) for name, table in tables.items()}
    tally = run(SideBySide(trials, paired=["win"]), games, seed)
    worth = {name: difference(1 / rules.players, tally[name].rate("win")) for name in variants}
    gains = {name: tally[name].change("win").rescaled(times=-1) for name in ADVICE}
    sides = {name: gain.side(WORTH_A_CHANGE) for name, gain in gains.items()}
    advice = [ADVICE[name][1 if side > 0 else 2] for name, side in sides.items() if side]
    still_open = [ADVICE[name][0] for name, side in sides.items() if not side]
    written, *others = variants
    figures = listing(f"{in_points(worth[name])} with “{name.lower()}”" for name in others)
    answer = Answer(
        f"Skill adds {in_points(worth[written])} to the chance to win as written, {figures}.",
        worth,
        [
            {"Rules": name, WORTH: worth[name], "Change": gains.get(name), "Best habit": _name(best[name])}
            for name in worth
        ],
        Chart("bars", "Rules", WORTH),
        tally.method,
        chances=(*worth, WORTH, "Change"),
        assumptions=(MEASURE, f"A variant must add {in_points(WORTH_A_CHANGE)} to that to be worth the change"),
        strategies=("The table: the self-taught bot", EACH_SEAT),
        notice=stall_notice(tally),
        settings=list(VARIANTS.values()),
    ).deciding(listing(advice).capitalize() if advice else "")
    if advice and still_open:
        return replace(answer, headline=f"{answer.headline} It is too early to say on {still_open[0]}.", undecided=True)
    return answer


@question("What rule of thumb can I give a playtester?", main=("players", "fuel", "max_dice"))
def rule_of_thumb(rules: Rules, games: Games = 1_000, seed: Seed = 1, learn: Learn = False) -> Answer:
    found = best_thumbs(rules, games, seed, learn)
    wins, fair = found.wins[found.best], 1 / rules.players

    def step(thumb: RuleOfThumb) -> str:
        return "Add digging" if thumb.dig_after is not None else "Add early sprints" if thumb.early_at else "Start"

    rows: list[Row] = [{"Step": step(thumb), "Rule": str(thumb), "Wins": won} for thumb, won in found.wins.items()]
    return Answer(
        f"Tell them: “{found.best}” It is the best simple rule found, and wins {percent(wins)} against "
        f"{found.rivals}, where {percent(fair)} is a fair share.",
        {"Wins": wins, "Cost": difference(fair, wins) if wins < fair else 0},
        rows,
        Chart("bars", "Step", "Wins", y_title="Chance to win", reference=("Fair share", fair)),
        found.method,
        chances=("Wins", "Cost"),
        strategies=(f"The table: {found.rivals}", EACH_SEAT),
        notice=f"The search tried {plural(found.tried, 'rule')}, not every one.",
    )
