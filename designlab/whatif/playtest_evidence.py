"""What the rules expect of each record of a playtest, and which records they cannot give at all."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import pairwise

from designlab.die_race import Rules, bomb_draw, sprint_distance
from designlab.die_race.bombs import shortest_gap
from designlab.die_race.solvers.race import race_odds
from designlab.errors import InputError
from designlab.files.incoming import located
from designlab.model import progress
from designlab.model.words import ordinal, plural
from designlab.odds import Distribution
from designlab.whatif.playtest_luck import Check
from designlab.whatif.playtest_sheets import Bomb, Sprint, Win

Records = list[tuple[int, Distribution]]


@dataclass
class Evidence:
    """A sheet's records, ready to be judged."""

    unit: str
    """What one independent record is: a sprint or a game."""
    axis: tuple[str, str]
    """The titles of the chart's groups and of their averages."""
    against: str = "the rules' odds"
    checks: list[Check] = field(default_factory=list)
    """The first is the main one, and has every record."""
    groups: list[Check] = field(default_factory=list)
    """The records split up for the chart. These are not tested."""
    impossible: dict[int, str] = field(default_factory=dict)
    """By row, why the rules cannot give it. These are in no check."""
    assumptions: tuple[str, ...] = ()
    strategies: tuple[str, ...] = ()


def of_sprints(rules: Rules, sprints: Sequence[Sprint], source: str) -> Evidence:
    """The average finds dice that run high or low; the swing finds results that are too even or too wild."""
    evidence = Evidence("sprint", ("Dice", "Average distance"))
    by_dice: defaultdict[int, Records] = defaultdict(list)
    for done, sprint in enumerate(sprints):
        progress.report(done / len(sprints), "Checking sprints")
        dice = plural(sprint.dice, "die", "dice")
        if sprint.dice > rules.max_dice:
            evidence.impossible[sprint.row] = f"a sprint has {rules.max_dice} dice at most (assumed), not {sprint.dice}"
            continue
        with located(f"{source}, row {sprint.row}"):
            odds = sprint_distance(rules, sprint.dice, nitrous=sprint.nitrous, rerolls=sprint.rerolls)
        if odds.chance(sprint.distance):
            by_dice[sprint.dice].append((sprint.distance, odds))
        else:
            evidence.impossible[sprint.row] = f"the best score of {dice} is never {sprint.distance}"
    swing = cache(lambda odds: (middle := odds.quantile(0.5), odds.map(lambda distance: abs(distance - middle))))
    records = [record for group in by_dice.values() for record in group]
    swings = [(abs(distance - swing(odds)[0]), swing(odds)[1]) for distance, odds in records]
    evidence.checks = [Check("Average distance", records), Check("Swing from the median", swings)]
    evidence.groups = [Check(plural(dice, "die", "dice"), by_dice[dice]) for dice in sorted(by_dice)]
    nitrous, rerolls = any(sprint.nitrous for sprint in sprints), any(sprint.rerolls for sprint in sprints)
    evidence.assumptions = rules.assumptions(["max_dice"] + ["nitrous_use"] * nitrous + ["reroll_use"] * rerolls)
    evidence.strategies = ("Players take the best value showing" + ", and reroll for the best average" * rerolls,)
    return evidence


def of_bombs(rules: Rules, games: Sequence[Sequence[Bomb]]) -> Evidence:
    """The bombs of one game depend on each other, so each check takes one number from each game."""
    evidence = Evidence("game", ("Bomb", "Average draw"))
    evidence.assumptions = ("No scrap was returned to the deck, and every card drawn was counted",)
    possible = []
    for game in games:
        if fault := _misplaced(rules, game):
            evidence.impossible[fault[0]] = fault[1]
        else:
            possible.append(game)
    odds, closest = cache(lambda nth: bomb_draw(rules, nth)), cache(lambda gaps: shortest_gap(rules, gaps))
    lasts = [(game[-1].draw, odds(game[-1].nth)) for game in possible]
    gaps = [[b.draw - a.draw for a, b in pairwise(game) if b.nth == a.nth + 1] for game in possible]
    evidence.checks = [Check("Draw of the last bomb", lasts)]
    if any(gaps):
        evidence.checks.append(Check("Shortest gap between bombs", [(min(g), closest(len(g))) for g in gaps if g]))
    for nth in sorted({bomb.nth for game in possible for bomb in game}):
        draws = [(bomb.draw, odds(nth)) for game in possible for bomb in game if bomb.nth == nth]
        evidence.groups.append(Check(ordinal(nth).capitalize(), draws))
    return evidence


def _misplaced(rules: Rules, game: Sequence[Bomb]) -> tuple[int, str] | None:
    for before, bomb in pairwise([Bomb(0, 0, 0), *game]):
        if bomb.nth > rules.bombs:
            return bomb.row, f"the deck has no {ordinal(bomb.nth)} bomb"
        soonest, latest = before.draw + bomb.nth - before.nth, rules.cards - rules.bombs + bomb.nth
        if not soonest <= bomb.draw <= latest:
            return bomb.row, f"the {ordinal(bomb.nth)} bomb must come on draw {soonest} to {latest}, not {bomb.draw}"
    return None


def of_winners(rules: Rules, wins: Sequence[Win], sprint_at: int) -> Evidence:
    """Each seat's wins. With two seats, one check says it all."""
    evidence = Evidence("game", ("Seat", "Share of wins"))
    games = []
    for win in wins:
        if win.seat > (players := win.players or rules.players):
            evidence.impossible[win.row] = f"a game of {players} players has no seat {win.seat}"
        else:
            games.append((win.seat, players))
    tables = sorted({players for _, players in games})
    if chances := _race_chances(rules, tables, sprint_at):
        evidence.assumptions = rules.assumptions(["max_dice", "tie_break", "after_bomb", "roll_fuel", "past_the_end"])
        evidence.strategies = (f"Everyone sprints as soon as they hold {sprint_at} fuel",)
    else:
        chances = {players: [Fraction(1, players)] * players for players in tables}
        evidence.against = "equal seats"
        evidence.assumptions = ("Every seat is as likely to win: exact race odds do not cover these rules",)
    for seat in range(1, max(tables, default=0) + 1):
        odds = {n: _yes_or_no(chances[n][seat - 1]) for n in tables if seat <= n}
        records = [(int(winner == seat), odds[players]) for winner, players in games if players in odds]
        evidence.groups.append(Check(f"Seat {seat} wins", records, is_share=True))
    evidence.checks = evidence.groups[:1] if tables == [2] else evidence.groups
    return evidence


def _race_chances(rules: Rules, tables: Sequence[int], sprint_at: int) -> dict[int, list[Fraction]]:
    """Each seat's chance, by the number of players; nothing where wins can be shared or the solver cannot say."""
    if rules.tie_break != "shared":
        with suppress(InputError):
            races = {n: race_odds(rules.with_changes(players=n), (sprint_at,) * n) for n in tables}
            return {n: [Fraction(chance) for chance in race.wins] for n, race in races.items()}
    return {}


def _yes_or_no(chance: Fraction) -> Distribution:
    """Kept off 0 and 1: real players stray from the strategy, so no winner is impossible."""
    chance = min(max(chance, Fraction(1, 10**12)), 1 - Fraction(1, 10**12))
    return Distribution.from_weights({0: 1 - chance, 1: chance})
