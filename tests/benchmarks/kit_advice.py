"""How much a kit's "Should I sprint?" gives away against the workbook's advice. It takes about three minutes."""

import sys
from functools import partial
from random import Random
from statistics import fmean, stdev

from designlab.die_race import Rules, SelfTaught, Use
from designlab.die_race.bots.advice import best_advice
from designlab.die_race.box import BOX
from designlab.die_race.engine.actions import ACT
from designlab.die_race.engine.race import start
from designlab.die_race.solvers.matchup import against_perfect
from designlab.play.simulation import run
from designlab.share.die_race.sprint_guide import sprint_guide
from tests.die_race.guided import AsPolicy, Guided

RULES = {
    "Standard, 2 players": Rules(),
    "Standard, 3 players": Rules(players=3),
    "Standard, 4 players": Rules(players=4),
    "Basic duel": Rules.basic(),
}


def over_a_game(rules, guided, games):
    """The wins lost by following the kit all game, at a table of the player that the workbook's advice rests on."""
    if rules == Rules.basic():
        return 0.5 - against_perfect(rules, AsPolicy(guided.guide, rules)), 0
    wins = run(BOX.challenge(rules, guided, guided.otherwise), games, seed=1).mean("win")
    return 1 / rules.players - wins, wins.margin


def in_one_position(rules, guided, positions):
    """Against the workbook's own answer. One run of it picks its move and another prices both, lest luck flatter it."""
    rng, costs = Random(1), []
    while len(costs) < positions:
        race, met = start(rules, rng), []
        while actions := race.legal_actions():
            action = guided.otherwise(view := race.view(race.current_player), actions, rng)
            if view.task == ACT and view.dice_ready and not isinstance(action, Use):
                met.append(race.copy(race.luck))
            race.apply(action)
        for race in (each for each in met if rng.random() < 0.1):
            ask = partial(
                best_advice, race.view(seat := race.current_player), partial(race.redeal, seat), SelfTaught(), 300
            )
            mine = guided.advised(race.view(race.current_player), race.legal_actions())
            best = next(move for move in ask(seed=1).worth if not isinstance(move, Use))
            worth = ask(seed=2).worth if best != mine else {best: 0}
            costs.append(worth[best] - worth[mine])
    return fmean(costs), 1.96 * stdev(costs) / len(costs) ** 0.5


def main(games=20_000, positions=200):
    print("| Rules | Points given away over a game | In one position |\n|---|---|---|")
    for name, rules in RULES.items():
        guided = Guided(sprint_guide(rules), SelfTaught().for_rules(rules))
        cells = [_points(*over_a_game(rules, guided, games // rules.players))]
        # The duel's figure is exact, and each of its positions would take a solve of its own.
        cells.append("" if rules == Rules.basic() else _points(*in_one_position(rules, guided, positions)))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _points(cost, margin):
    return f"{100 * cost:.2f} ± {100 * margin:.2f}"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
