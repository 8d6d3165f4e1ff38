"""The question of when to stop, put into words and a chart."""

import re
from collections import defaultdict
from functools import partial

from designlab.errors import NotCovered
from designlab.model import Answer, Chart, Method
from designlab.model.answer import Row
from designlab.odds.formulas.bags import is_sheet
from designlab.own_game.rules import Rules
from designlab.own_game.stopping import GoalRace, Stopping, push_your_luck
from designlab.words import listing, number, percent, plural

_DICE = r"(?i) *\d* *d *([\[{]|(\d+|%|f\b)(?!\w* *:| *=))"
"""How dice start. A bag may start alike, with a kind called d4, but then a colon follows."""
_COLOURS = {"Go on": "#1a9a6c", "Stop": "#d6363c", "It depends": "#d9c21a"}


def stopping_answer(rules: Rules) -> Answer:
    """When to stop in the game that these rules describe. If the race to its goal is not covered, one turn still is."""
    rolled = bool(re.match(_DICE, rules.luck_with)) and not is_sheet(rules.luck_with)
    solve = partial(
        push_your_luck,
        roll=rules.luck_with if rolled else "",
        bag="" if rolled else rules.luck_with,
        bust=rules.luck_bust,
        gain=rules.luck_gain,
        ends=rules.luck_ends,
        strikes=rules.strikes,
        habit=rules.habit,
    )
    try:
        solved, left_out = solve(goal=rules.goal), ""
    except NotCovered as reason:
        solved, left_out = solve(), f"This answer is for one turn, and leaves out the score that wins. {reason}"
    cost, race = max(0.0, round(solved.best_turn - solved.habit_turn, 9)), solved.race
    headline = f"{solved.in_words} {_best_rule(solved)}, for an average turn of {number(solved.best_turn)}."
    metrics = {"Best average turn": solved.best_turn, "Busts": solved.busts, "The habit costs": cost}
    if cost:
        headline += f" Always stopping at {solved.habit:,} averages {number(cost)} less."
    if race:
        headline += (
            f" In a race to {rules.goal:,}, follow the chart: always stopping at {solved.habit:,} wins "
            f"{percent(race.habit_wins)} against it."
        )
        metrics |= {"First player wins": race.first_player_wins, "Turns": race.turns, "The habit wins": race.habit_wins}
    step = "Roll" if rolled else "Draw"
    return Answer(
        headline,
        metrics,
        [
            {step: n, "Risk": risk, "Still in": alive, "Average if you always stop here": average}
            for n, (risk, alive, average) in enumerate(solved.steps, 1)
        ],
        _race_chart(race) if race else _turn_chart(solved),
        Method.solved("the average turn, and in the race the chance to win" if race else "the average turn"),
        chances=("Busts", "First player wins", "The habit wins", "Risk", "Still in"),
        assumptions=(
            f"A turn has at least one {step.lower()}" + ("" if rolled else ", and starts with a full bag"),
            *(["Two players take turns, and the first to bank the goal wins at once"] if race else []),
        ),
        notice=" ".join(solved.notes),
    ).noting(left_out)


def _best_rule(solved: Stopping) -> str:
    """The best rule for one turn in words: by points alone if that will do, or else by risk."""
    stops = [(gain, risk) for gain, risk, go in solved.choices if not go]
    goes = [(gain, risk) for gain, risk, go in solved.choices if go]
    if not stops or not goes:
        return "Never stop by choice" if goes else "Stop at the first chance"
    least, most = min(stops)[0], max(goes)[0]
    if most < least:
        return f"Stop at {plural(least, 'point')}"
    limits = {risk: min(g for g, r in stops if r == risk) for risk in sorted({risk for _, risk in stops})}
    if len(limits) <= 3 and all(gain < limits.get(risk, gain + 1) for gain, risk in goes):
        return "Stop " + listing(f"at {gain:,} when the risk is {percent(risk)}" for risk, gain in limits.items())
    guide = "the risk" if len({risk for _, risk in stops + goes}) > 1 else "what has come up"
    return f"Go on below {plural(least, 'point')}, stop above {most:,}, and in between go by {guide}"


def _turn_chart(solved: Stopping) -> Chart:
    """A grid of the best move by the points held and the risk of going on."""
    cells: defaultdict[tuple[int, int], set[bool]] = defaultdict(set)
    last = max((gain for gain, risk, go in solved.choices if go and risk), default=0)
    widest = max(2 * last, sorted({0, *(gain for gain, _, _ in solved.choices)})[:12][-1])
    band = 2 if len({risk for _, risk, _ in solved.choices}) > 12 else 1
    for gain, risk, go in solved.choices:
        if gain <= widest:
            cells[gain, round(risk * 100 / band) * band].add(go)
    rows: list[Row] = [
        {"Points this turn": gain, "Risk of going on (%)": risk, "Best": _move(moves)}
        for (gain, risk), moves in sorted(cells.items() or [((0, 0), {False})])
    ]
    return Chart("heat", "Points this turn", "Risk of going on (%)", "Best", colours=_COLOURS, rows=rows)


def _move(moves: set[bool]) -> str:
    """The label of a cell in the chart, from whether best play goes on in each of the places that it covers."""
    return "It depends" if len(moves) > 1 else "Go on" if True in moves else "Stop"


def _race_chart(race: GoalRace) -> Chart:
    """A grid of the fewest points on which to stop, by both players' scores."""
    scores = range(0, len(race.stop_from), -(-len(race.stop_from) // 10))
    rows: list[Row] = [
        {"Your score": i * race.unit, "Rival's score": j * race.unit, "Stop from": int(race.stop_from[i, j])}
        for i in scores
        for j in scores
    ]
    return Chart("heat", "Your score", "Rival's score", "Stop from", rows=rows)
