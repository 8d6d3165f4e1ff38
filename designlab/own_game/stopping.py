"""When to stop: for the best average turn, and in a race of two players to a goal."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from designlab.errors import InputError, NotCovered, TwoReadings, expect, whole
from designlab.model import progress
from designlab.odds.formulas.bags import draw_from
from designlab.odds.formulas.notation import read_dice
from designlab.odds.formulas.readback import condition_in_words, in_words
from designlab.odds.formulas.scores import SUPPLIED, Scorer
from designlab.own_game.turns import Array, Turn, turn_of_draws, turn_of_rolls
from designlab.words import listing, number

MAX_GOAL = 1_000_000
MAX_STRIKES = 20
MAX_RACE_STEPS = 2_000_000_000
MAX_SCORES = 400
MOST_HABITS = 300


class GoalRace(NamedTuple):
    """A race of two players to a goal, in which both play to win."""

    first_player_wins: float
    turns: float
    """The average number of turns, of both players together."""
    habit_wins: float
    """How often the habit beats best play, when it starts half of the games."""
    stop_from: Array
    """By (my score, the rival's) in `unit`s, the fewest points on which best play ever stops."""
    unit: int


@dataclass(frozen=True)
class Stopping:
    """Best play of a press-your-luck game, beside the habit of stopping on `habit` points or more."""

    best_turn: float
    busts: float
    """The share of turns that are lost, when playing for the best average."""
    choices: list[tuple[int, float, bool]]
    """(points, risk of going on, whether to) for each choice that such a player can face."""
    steps: list[tuple[float, float, float]]
    """For each roll or draw of a player who never stops: its risk, the chance to be still in, the average gain."""
    habit: int
    habit_turn: float
    race: GoalRace | None
    notes: list[str]
    """What was assumed in reading the dice, the bag and the formulas."""
    in_words: str
    """The game as it was read, in a sentence."""

    @property
    def first_player_wins(self) -> float | None:
        """The first player's chance to win when both play to win, or None without a goal."""
        return self.race.first_player_wins if self.race else None


def push_your_luck(
    *,
    roll: str = "",
    bag: str = "",
    bust: str | None = "",
    gain: str,
    strikes: int = 1,
    goal: int | None = None,
    ends: str = "",
    habit: int | None = None,
) -> Stopping:
    """Solve a game in which a player rolls or draws at least once, then goes on or stops and banks the `gain`.

    With dice to `roll`, the formulas see this roll, and `bust` and `gain` add up over the turn. With a `bag` or deck
    sheet, refilled each turn, they see all that was drawn this turn. The turn is lost when `bust` reaches `strikes`,
    and banked at once if `ends` holds. A lost turn scores 0, unless the gain starts with the bust's own test, as in
    `-10 if sum(dice) == 1 else sum(dice)`. The first to bank `goal` points wins.
    The `habit` is the number of points on which to stop always; by default, the best such number.

    >>> round(push_your_luck(roll="d6", bust="sum(dice) == 1", gain="sum(dice)").best_turn, 6)
    8.141795
    """
    for name, text in {"roll": roll, "bag": bag, "bust": bust or "", "gain": gain, "ends": ends}.items():
        expect(name, text, str, "text")
    if bool(roll) == bool(bag):
        raise InputError('Give either dice to roll, such as "2d6", or a bag, such as "gem: 9, snake: 3".')
    strikes = whole("The number of strikes", strikes, 1, MAX_STRIKES)
    goal, habit = whole("The goal", goal or 0, 0, MAX_GOAL), whole("The habit", habit or 0, 0, MAX_GOAL)
    handful = read_dice(roll) if roll else draw_from(bag, 1)
    scores = [Scorer(text, handful) for text in ((bust or "").strip() or "0", gain, ends.strip() or "0")]
    for score in scores:
        score.nicknames.clear()  # the game is read back in one sentence, with its names written out
    if any(len(score.handfuls) > 1 or score.results or score.condition for score in scores):
        raise InputError("These formulas cannot have dice, given or named results. Call the roll dice: sum(dice).")
    if strikes > 1 and bag and scores[0].is_test:
        raise InputError(f"With a bag, a test never reaches {strikes} strikes. Count the bad pieces, or use 1 strike.")
    if roll:
        _refuse_symbols_that_may_add_up(scores[0], is_bust=True)
        _refuse_symbols_that_may_add_up(scores[2], is_bust=False)
    turn = turn_of_rolls(scores, strikes) if roll else turn_of_draws(scores, strikes)
    if turn.gains.max() <= 0:
        raise InputError("No turn can gain anything. Check what busts and what is gained.")

    gains, go = turn.gains[:, None, None], turn.can_go[:, None].copy()
    best = turn.value(gains, go, lambda values: values[:, 0]).item()
    reach = turn.reached(go[:, 0])
    faced = np.flatnonzero((reach > 0) & turn.can_go)[0 if turn.chances[0, 0] else 1 :]  # a blank roll is a choice
    habits = np.array([habit]) if habit else _habits_to_try(turn, stops=faced[~go[faced, 0]])
    averages = turn.value(gains.repeat(len(habits), 2), turn.can_go[:, None] & (gains[:, 0] < habits))[0]
    habit = int(habits[averages.round(10).argmax()])
    choices = sorted({(int(turn.gains[n]), round(float(turn.risks[n]), 12), bool(go[n, 0])) for n in faced})
    far_enough = min(goal, MAX_SCORES * int(np.gcd.reduce(turn.gains)))
    race = _race(turn_of_rolls(scores, strikes, far_enough) if roll else turn, goal, habit) if goal else None
    notes = list(dict.fromkeys(note for score in scores for note in score.notes))
    busts, words = float(reach[turn.is_bust].sum()), _in_words(scores, strikes, turn)
    return Stopping(best, busts, choices, _never_stopping(turn), habit, float(averages.max()), race, notes, words)


def _refuse_symbols_that_may_add_up(test: Scorer, is_bust: bool) -> None:
    """Refuse a test of a roll such as `shot >= 3`, where the designer may mean three over the whole turn."""
    for node in test.tests:
        match node:
            case ast.Compare(left, [ast.GtE() | ast.Gt() | ast.Eq() as sign], [ast.Constant(int(limit))]) | ast.Compare(
                ast.Constant(int(limit)), [ast.LtE() | ast.Lt() | ast.Eq() as sign], [left]
            ):
                symbols = [each for each in ast.walk(left) if each in test.symbols_in_words]
                if symbols and (needed := limit + isinstance(sign, ast.Gt | ast.Lt)) > 1:
                    typed, count = ast.unparse(node), ast.unparse(left)
                    for symbol in {ast.unparse(each) for each in symbols if isinstance(each, ast.expr)}:
                        typed = re.sub(rf"(?<!\w){re.escape(symbol)}(?!\w)", f"count_of(dice, {symbol})", typed)
                    over_turn = f"make the bust {count}, with {needed} strikes" if is_bust else "use a bag"
                    problem = f"{ast.unparse(node)} could mean in one roll, or over the whole turn: then {over_turn}."
                    raise TwoReadings.between(problem, {"For one roll": typed})


def _in_words(scores: Sequence[Scorer], strikes: int, turn: Turn) -> str:
    """The game as it was read from its formulas for the bust, the gain and the end of a turn."""
    bust, gain, ends = scores
    handful = bust.handfuls[SUPPLIED]
    if handful.is_drawn:
        step, scope, gained = f"Keep drawing from {handful.words}", "over the whole turn", "a hand is worth"
    else:
        step, scope, gained = f"Keep rolling {handful.words}", "in one roll", "each roll adds"
    if strikes > 1:
        busting = f"bust at {strikes} strikes in the turn, counting {in_words(bust)}"
    else:
        busting = f"bust if, {scope}, {condition_in_words(bust)}" if bust.statistics else "nothing busts"
    scored = np.unique(turn.gains[turn.is_bust & (turn.reached(turn.can_go) > 0)])
    lost = f"a bust makes the turn worth {listing(map(number, scored.tolist()), 'or')}" if scored.any() else ""
    ending = f"you must stop if {condition_in_words(ends)}" if ends.statistics else ""
    lost = "a bust scores as that says" if len(scored) > 3 else lost
    return f"{step}: {'; '.join(filter(None, [busting, f'{gained} {in_words(gain)}', lost, ending]))}."


def _habits_to_try(turn: Turn, stops: Array) -> Array:
    """The habits worth trying: the likely gains that are nearest to the least at which best play `stops`."""
    likely = turn.gains[(turn.reached(turn.can_go) > 1e-6) & (turn.gains > 0)]
    habits = np.unique([*likely, turn.gains.max()])
    first_stop = turn.gains[stops].min(initial=turn.gains.max())
    return np.sort(habits[np.abs(habits - first_stop).argsort()[:MOST_HABITS]])


def _never_stopping(turn: Turn, most: int = 15) -> list[tuple[float, float, float]]:
    """(risk, chance to be still in, average gain) for each of the first steps of a player who never stops."""
    here, steps = np.zeros(len(turn.gains)), list[tuple[float, float, float]]()
    here[0] = 1
    while len(steps) < most and (going := here * turn.can_go).any():
        here += going @ turn.chances - going
        risk, still_in = going @ turn.risks / going.sum(), here[~turn.is_bust].sum()
        steps.append((float(risk), float(still_in), float(here @ turn.gains)))
    return steps


def _race(turn: Turn, goal: int, habit: int) -> GoalRace:
    """Solve the race to a goal. With scores (i, j), a turn that banks g leaves the rival to move at (j, i + g):

        wins[i, j] = 1 - the average over g of wins[j, i + g]

    Higher totals i + j are solved first, all the pairs of one total at once. A turn that banks nothing ties
    wins[i, j] to wins[j, i], so solve the two together for given choices, choose again, and repeat until they hold.
    """
    if turn.gains.min() < 0:
        raise NotCovered("The race to a goal is solved only for a game in which a turn cannot lose points.")
    unit = int(np.gcd.reduce(turn.gains))
    gains, size = turn.gains[:, None] // unit, -(-goal // unit)
    if size > MAX_SCORES or size**2 * turn.chances.nnz > MAX_RACE_STEPS:
        most = min(MAX_SCORES, int((MAX_RACE_STEPS / turn.chances.nnz) ** 0.5)) * unit
        raise InputError(f"For this game the limit is a goal of about {most:,}. Lower the goal, or leave it out.")
    wins, turns, best_wins, habit_wins, stop_from = np.zeros((5, size + 1, size + 1))
    for total in reversed(range(2 * size - 1)):
        progress.report(1 - total / (2 * size), "Solving the race")
        i = np.arange(max(0, total - size + 1), min(size - 1, total) + 1)
        j, banked = total - i, np.minimum(i + gains, size)
        nothing, may_go = np.broadcast_to(gains == 0, banked.shape), turn.can_go[:, None] & (banked < size)
        after, mine = np.stack([wins[j, banked], nothing], 1), wins[i, j + 1]
        for _ in range(100):
            go, theirs = may_go.copy(), mine[::-1].copy()
            lost, passes = turn.value(after, go, lambda v, theirs=theirs: -v[:, 0] - v[:, 1] * theirs)  # type: ignore[misc]
            mine = _solve_pair(1 - lost, -passes, 1 - lost, -passes)
            if np.abs(mine - theirs[::-1]).max() < 1e-11:
                break
        else:
            raise InputError("Best play does not settle for this game. Try it without a goal.")
        later, beaten = turn.value(np.stack([turns[j, banked], habit_wins[j, banked]], 1), go)
        habitual = turn.value(np.stack([best_wins[j, banked], nothing], 1), may_go & (gains * unit < habit))
        wins[i, j], turns[i, j] = mine, _solve_pair(1 + later, passes, 1 + later, passes)
        best_wins[i, j] = _solve_pair(1 - beaten, -passes, 1 - habitual[0], -habitual[1])
        habit_wins[i, j] = _solve_pair(1 - habitual[0], -habitual[1], 1 - beaten, -passes)
        stop_from[i, j] = np.where(may_go & ~go & ~nothing, gains, size - i).min(axis=0) * unit
    habit_share = (habit_wins[0, 0] + 1 - best_wins[0, 0]) / 2
    return GoalRace(float(wins[0, 0]), float(turns[0, 0]), float(habit_share), stop_from[:size, :size], unit)


def _solve_pair(a: Array, b: Array, c: Array, d: Array) -> Array:
    """Solve x = a + b * y and y = c + d * x for x. Here y is x with the players' scores swapped, so c and d reverse."""
    return (a + b * c[::-1]) / (1 - b * d[::-1])  # type: ignore[no-any-return]
