"""What the rules expect of each record of a playtest, and which records they cannot give at all."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import compress, pairwise
from statistics import fmean

from designlab.die_race import Rules, SprintAt, bomb_draw, simulate, sprint_distance
from designlab.die_race.engine.bombs import deck_size, shortest_gap
from designlab.die_race.playtest.games import LATER, PlayedGame
from designlab.die_race.playtest.sheets import Bomb, NotedSprint
from designlab.die_race.playtest.significance import Check
from designlab.die_race.solvers.race import race_odds
from designlab.errors import InputError
from designlab.files.incoming import located
from designlab.files.spelling import key
from designlab.model import Method, progress
from designlab.model.answer import Row
from designlab.odds import Distribution
from designlab.play.tally import Tally, win_of
from designlab.words import number, ordinal, plural

GAMES, SEED = 4_000, 1
TYPICAL_DICE = 3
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
    method: Method = field(default=Method("exact", "a test that allows for looking after every game, at the 5% level"))
    figures: dict[str, float] = field(default_factory=dict)
    """Averages that are reported but not tested, such as the minutes."""
    rows: list[Row] = field(default_factory=list)
    """The table's rows for the `figures`, and for each person's wins."""
    remarks: list[tuple[int, str]] = field(default_factory=list)
    """What the players noted, each with the number of its row."""
    games: int = 0
    """How many games the records come from, if each has several and that is known."""


def of_sprints(rules: Rules, sprints: Sequence[NotedSprint], source: str) -> Evidence:
    """Checks of sprints. The average finds dice that run high or low; the swing from the median, dice too even."""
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
    typical = sprint_distance(rules, min(rules.max_dice, TYPICAL_DICE))
    evidence.checks = [
        Check("Average distance", records, typical.spread()),
        Check("Swing from the median", swings, swing(typical)[1].spread()),
    ]
    evidence.groups = [Check(plural(dice, "die", "dice"), by_dice[dice]) for dice in sorted(by_dice)]
    nitrous, rerolls = any(sprint.nitrous for sprint in sprints), any(sprint.rerolls for sprint in sprints)
    evidence.assumptions = rules.assumptions(compress(("max_dice", "nitrous_use", "reroll_use"), (1, nitrous, rerolls)))
    evidence.assumptions += ("No house rule changed the distances noted",) if rules.house_rules else ()
    rerolling = ", and reroll for the best average" if rerolls else ""
    evidence.strategies = (f"Players take the best value showing{rerolling}",)
    return evidence


def of_bombs(rules: Rules, games: Sequence[Sequence[Bomb]]) -> Evidence:
    """Checks of bomb draws. The bombs of one game depend on each other, so each takes one number from a game."""
    if rules.bomb_spacing != "shuffled":
        raise InputError("Bomb draws can be checked only where the bombs are shuffled into the deck.")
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
    evidence.checks = [Check("Draw of the last bomb", lasts, odds(rules.ending_bomb).spread())]
    if any(gaps):
        shortest = [(min(each), closest(len(each))) for each in gaps if each]
        evidence.checks.append(Check("Shortest gap between bombs", shortest, closest(rules.bombs - 1).spread()))
    for nth in sorted({bomb.nth for game in possible for bomb in game}):
        draws = [(bomb.draw, odds(nth)) for game in possible for bomb in game if bomb.nth == nth]
        evidence.groups.append(Check(ordinal(nth).capitalize(), draws))
    return evidence


def _misplaced(rules: Rules, game: Sequence[Bomb]) -> tuple[int, str] | None:
    """The row of the first bomb that this deck cannot give, and why; None if it can give them all."""
    for before, bomb in pairwise([Bomb(0, 0, 0), *game]):
        if bomb.nth > rules.bombs:
            return bomb.row, f"the deck has no {ordinal(bomb.nth)} bomb"
        soonest, latest = before.draw + bomb.nth - before.nth, deck_size(rules) - rules.bombs + bomb.nth
        if not soonest <= bomb.draw <= latest:
            return bomb.row, f"the {ordinal(bomb.nth)} bomb must come on draw {soonest} to {latest}, not {bomb.draw}"
    return None


def of_games(rules: Rules, games: Sequence[PlayedGame], sprint_at: int) -> Evidence:
    """Checks of each seat's wins, against players who sprint at `sprint_at` fuel. Two seats need only one."""
    evidence = Evidence("game", ("Seat", "Share of wins"))
    wins = []
    for game in games:
        players = game.players or rules.players
        if game.winner is not None and game.winner > players:
            evidence.impossible[game.row] = f"a game of {players} players has no seat {game.winner}"
        elif game.winner is not None:
            wins.append((game.winner, players))
    tables = {players: rules.with_changes(players=players) for players in sorted({n for _, n in wins})}
    chances = {players: _exact_chances(table, sprint_at) for players, table in tables.items()}
    if not all(chances.values()):
        tallies = {n: simulate(table, [SprintAt(sprint_at)] * n, GAMES, SEED).tally for n, table in tables.items()}
        chances = {players: _simulated_chances(tally, players) for players, tally in tallies.items()}
        evidence.against = "simulated games under these rules"
        evidence.method = Method.simulated(GAMES, SEED, stalled=max(tally.stalls for tally in tallies.values()))
    for seat in [1] if any(winner == LATER for winner, _ in wins) else range(1, max(tables, default=0) + 1):
        odds = {n: _yes_or_no(chances[n][seat - 1]) for n in tables if seat <= n}
        records = [(int(winner == seat), odds[players]) for winner, players in wins if players in odds]
        evidence.groups.append(Check(f"Seat {seat} wins", records, is_share=True))
    evidence.checks = evidence.groups[:1] if list(tables) == [2] else evidence.groups
    evidence.assumptions = rules.assumptions(name for name in rules.fields() if name not in rules.idle())
    evidence.strategies = (f"Everyone sprints as soon as they hold {sprint_at} fuel, and plays each card at once",)
    _add_figures(evidence, games)
    return evidence


def _add_figures(evidence: Evidence, games: Sequence[PlayedGame]) -> None:
    """Add what is reported but not tested: minutes, scores, each person's wins and the remarks."""
    scored = [game for game in games if game.scores[1:]]
    ranked = [sorted(game.scores, reverse=True) for game in scored]
    measures = {
        "Minutes": [game.minutes for game in games if game.minutes is not None],
        "Score": [score for game in scored for score in game.scores],
        "Top score": [scores[0] for scores in ranked],
        "Winning margin": [scores[0] - scores[1] for scores in ranked],
    }
    for name, values in measures.items():
        if values:
            evidence.figures[name] = fmean(values)
            span = f"Average of {len(values)}, from {number(min(values))} to {number(max(values))}"
            evidence.rows.append({"Check": name, "Recorded": fmean(values), "Notes": span})
    for person in {key(name): name for game in games for name in (game.winner_name, *game.names) if name}.values():
        own = [s for g in scored for name, s in zip(g.names, g.scores, strict=False) if key(name) == key(person)]
        won = sum(key(game.winner_name) == key(person) for game in games)
        average = f"Average score {number(fmean(own))}" if own else ""
        evidence.rows.append({"Check": f"Wins for {person}", "Recorded": won, "Notes": average})
    evidence.remarks = [(game.row, remark) for game in games for remark in game.remarks]


def _exact_chances(rules: Rules, sprint_at: int) -> list[Fraction]:
    """Each seat's chance; nothing where wins can be shared, or the solver does not cover the rules."""
    with suppress(InputError):
        if rules.tie_break in ("final_bomb", "next_bomb"):
            return [Fraction(chance) for chance in race_odds(rules, (sprint_at,) * rules.players).wins]
    return []


def _simulated_chances(tally: Tally, players: int) -> list[Fraction]:
    """Each seat's share of the games with one winner. One more win each keeps a rare winner possible."""
    wins = [tally.counts[win_of(seat)][1] + 1 for seat in range(players)]
    return [Fraction(each, sum(wins)) for each in wins]


def _yes_or_no(chance: Fraction) -> Distribution:
    """The odds of one win or loss. Real players stray from the strategy, so neither is ever quite impossible."""
    chance = min(max(chance, Fraction(1, 10**12)), 1 - Fraction(1, 10**12))
    return Distribution.from_weights({0: 1 - chance, 1: chance})
