"""How often a designer who reads every step of a panel ever meets a false decision. Name parts to run only those.

Players who sprint at a number have exact odds, so the truth is known, and a house rule that never fires sends their
games to the simulator. Each case puts the truth next to the line that is decided on, where errors are likeliest.
"""

import os
import sys
from tempfile import TemporaryDirectory

from designlab.die_race import Rules, race_odds
from designlab.die_race.questions.seats import race_seats
from designlab.die_race.questions.ties import tie_verdict
from designlab.model.estimate import gap
from designlab.whatif import Target, find_fix
from designlab.whatif.comparison import Comparison
from designlab.whatif.survey import Version

RUNS = 100
STEPS = (125, 500, 2_000, 8_000, 32_000)
SPRINT_AT = 2
SIMULATED = {"habits": (SPRINT_AT,), "house_rules": [{"when": "bomb", "do": "move", "only_if": "0"}]}
SMALL_GAMES = [
    Rules.basic(fuel, actions_per_turn=actions, tie_break=tie_rule)
    for fuel in range(6, 15)
    for actions in (1, 2, 3)
    for tie_rule in ("final_bomb", "later_seat")
]


def exact(rules):
    return race_odds(rules, sprint_at=[SPRINT_AT] * rules.players)


def report(case, is_false):
    print(f"- {case}: {sum(map(is_false, range(RUNS)))} of {RUNS} runs", flush=True)


def is_wrong(answer, truth):
    return answer.decision not in ("", truth) and "borderline" not in answer.decision


def nearest_to_fair():
    return min(SMALL_GAMES, key=lambda rules: abs(gap(exact(rules).wins) - rules.fair_gap / 100))


def seats():
    """The truth is so near the line that "borderline" is true, and so is the side that it is on."""
    rules = nearest_to_fair()
    truth = race_seats.without_doubts()(rules, habits=(SPRINT_AT,), other_counts=False).decision

    def is_false(seed):
        asked = {"seed": seed, "other_counts": False, **SIMULATED}
        return any(is_wrong(race_seats.without_doubts()(rules, games=n, **asked), truth) for n in STEPS)

    report(f"Seats, with a true gap of {gap(exact(rules).wins):.2%}", is_false)


def ties():
    def off_the_line(rules):
        return abs((share := exact(rules).finish.outsider * 100) - round(share))

    rules = min((rules.with_changes(players=3, tie_break="final_bomb") for rules in SMALL_GAMES), key=off_the_line)
    outsiders = exact(rules).finish.outsider
    asked = {"tolerance": round(outsiders * 100), "other_counts": False}
    truth = tie_verdict(rules, habits=(SPRINT_AT,), **asked)
    assert truth.method.kind == "exact"

    def is_false(seed):
        answers = (tie_verdict.without_doubts()(rules, games=n, seed=seed, **asked, **SIMULATED) for n in STEPS)
        return any(is_wrong(answer, truth.decision) for answer in answers)

    report(f"Ties, where outsiders win {outsiders:.2%} and {asked['tolerance']}% is accepted", is_false)


def compare():
    """The two sides have the same rules and other seeds, so any figure that is called moved is a false alarm."""
    rules, question = nearest_to_fair(), race_seats.without_doubts()

    def is_false(seed):
        for games in STEPS:
            asked = {"games": games, "other_counts": False, **SIMULATED}
            sides = [Version(rules, asked | {"seed": n}) for n in (seed, seed + 1)]
            if any(move.is_real for move in Comparison.of(question, *sides).moves.values()):
                return True
        return False

    report("Compare, with no true difference", is_false)


def fix():
    """The goal is a hair beyond the best that any change gives, so every fix that is reported is false."""
    rules = Rules.basic(8)
    changes = [{"fuel": fuel} for fuel in range(9, 15)]
    best = min(gap(exact(rules.with_changes(**change)).wins) for change in changes)
    goal, ideas = Target("Seat gap", at_most=best - 1e-4), {str(change): [change] for change in changes}

    def is_false(seed):
        settings = {"seed": seed, "other_counts": False, **SIMULATED}
        found = (find_fix(race_seats, rules, [goal], ideas, settings | {"games": n}) for n in STEPS[1:-1])
        return any(answer.metrics["Fixes found"] for answer in found)

    report(f"Find a fix, where the best change leaves a gap of {best:.2%}", is_false)


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["DESIGNLAB_CACHE"] = cache
        for part in (seats, ties, compare, fix):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
