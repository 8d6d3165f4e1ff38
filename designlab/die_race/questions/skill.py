"""Questions about skill: how simpler ways to play fare at a table of the best players there are."""

from contextlib import suppress

from designlab.die_race.bots.players import Strong
from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.bots.thumb import NEVER, RuleOfThumb, best_thumbs, contest, exactly, habits
from designlab.die_race.box import BOX
from designlab.die_race.questions.common import BEST, OtherCounts, Player
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import ALONE, basic_rules
from designlab.die_race.solvers.solo import solve_solo
from designlab.errors import InputError, NotCovered
from designlab.model import Answer, Chart, Method, progress, question
from designlab.model.answer import Row
from designlab.model.estimate import difference, highest, lowest
from designlab.play import Bot, RandomBot
from designlab.play.reports import SKILL_SHOWS, in_points, skill_decision, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.words import Number, name_of, plural, rough_percent

WORTH = "Worth of skill"
MEASURE = "Skill is worth what the best plain “sprint at N” falls short of a fair share at a table of strong players"
EACH_SEAT = "The challenger takes each seat in turn, on the same shuffle, and the table does not adapt to it"
SCREENING_GAMES = 1_000
TABLE_GAMES = 2_000


def table_bot(bot: object) -> Bot:
    """The bot that a challenger meets in every other seat."""
    first, *others = BOX.seated(bot, 1)  # type: ignore[arg-type]
    if any(other != first for other in others):
        raise InputError("Here a challenger takes each seat in turn, so the rest of the table must be one bot.")
    return first


def worth_of_skill(rules: Rules, table: Bot, games: int, seed: int) -> tuple[Number, RuleOfThumb, Method]:
    """What the best plain habit falls short by at a table, that habit, and how it was found.

    Every habit gets a few games, and the best two get them all, since the best are often close.
    """
    first = contest(rules, habits(rules), min(games, SCREENING_GAMES), seed, table).wins
    found = contest(rules, sorted(first, key=first.__getitem__)[-2:], games, seed, table)
    return difference(1 / rules.players, highest(list(found.wins.values()))), found.best, found.method


@question("How much does skill count?", main=("bot", "players", "fuel", "max_dice"))
def race_skill(
    rules: Rules, bot: Player = BEST, other_counts: OtherCounts = True, games: Games = 4_000, seed: Seed = 1
) -> Answer:
    table, fair = table_bot(bot), 1 / rules.players
    sizes = rules.at_tables() if other_counts else {rules.players: rules}
    worths = progress.each(lambda each: worth_of_skill(each, table, games, seed), sizes.values(), "Playing each table")
    found = dict(zip(sizes, worths, strict=True))
    for_table = min(games, TABLE_GAMES)  # no verdict rests on these
    plain = contest(rules, habits(rules), for_table, seed, table)
    wins: dict[str, Number] = {f"Sprint at {thumb.sprint_at}": chance for thumb, chance in plain.wins.items()}
    others: dict[str, Number] = {}
    with suppress(NotCovered):
        exactly(rules, table, plain.best)  # before the solo game is solved for nothing
        others["Best play alone"] = exactly(rules, table, solve_solo(basic_rules(rules, ALONE)).policy)
    for name, other in {"Self-taught bot": SelfTaught(), "Strong bot": Strong(), "Random play": RandomBot()}.items():
        if other != table and not others.get("Best play alone"):
            others[name] = run(BOX.challenge(rules, other, table), for_table, seed).rate("win")  # type: ignore[arg-type]
    least, (worth, _, _) = min(found, key=lambda size: found[size][0]), found[rules.players]
    own = {WORTH: worth, "Best habit wins": difference(fair, worth), **{f"{n} wins": won for n, won in others.items()}}
    metrics = {"Least worth of skill": lowest([worth for worth, *_ in found.values()]), **own}
    method = Method.weakest(method for *_, method in found.values())
    return Answer(
        f"Even with {least} players, the best simple habit (sprint at {found[least][1].sprint_at} fuel) wins "
        f"{rough_percent(1 / least - found[least][0])} against {plain.rivals}; {rough_percent(1 / least)} is fair.",
        metrics,
        [{"Way to play": name, "Wins": chance} for name, chance in (wins | others).items()],
        Chart(
            "bars", "Way to play", "Wins", y_title=f"Wins, with {rules.players} players", reference=("Fair share", fair)
        ),
        method,
        chances=("Wins", *metrics),
        assumptions=(MEASURE, f"Skill counts if it is worth over {in_points(SKILL_SHOWS)} at every size of table"),
        strategies=(f"The table: the {name_of(table)} bot", EACH_SEAT, "A habit plays its cards as an expert does"),
        notice=stall_notice(method),
        scopes={"Least worth of skill": f"{least} players"} | dict.fromkeys(own, f"{rules.players} players"),
    ).deciding(skill_decision(metrics["Least worth of skill"]))


@question("What rule of thumb can I give a playtester?", main=("players", "fuel", "max_dice"))
def rule_of_thumb(rules: Rules, bot: Player = BEST, games: Games = 8_000, seed: Seed = 1) -> Answer:
    found = best_thumbs(rules, games, seed, table_bot(bot))
    wins, fair = found.wins[found.best], 1 / rules.players

    def step(thumb: RuleOfThumb) -> str:
        return "Add digging" if thumb.dig_after != NEVER else "Add early sprints" if thumb.early_at else "Start"

    rows: list[Row] = [{"Step": step(thumb), "Rule": str(thumb), "Wins": won} for thumb, won in found.wins.items()]
    return Answer(
        f"Tell them: “{found.best}” With {rules.players} players it wins {rough_percent(wins)} against "
        f"{found.rivals}, where {rough_percent(fair)} is a fair share.",
        {"Wins": wins, "Cost": difference(fair, wins) if wins < fair else 0},
        rows,
        Chart("bars", "Step", "Wins", y_title="Chance to win", reference=("Fair share", fair)),
        found.method,
        chances=("Wins", "Cost"),
        strategies=(f"The table: {found.rivals}", EACH_SEAT),
        notice=f"The search tried {plural(found.tried, 'rule')}, not every one.",
    )
