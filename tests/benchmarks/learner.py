"""How well the self-taught player plays, and what its teaching costs. Name parts to run only those."""

import os
import sys
from itertools import cycle
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

from designlab.die_race import Perfect, Rules, SelfTaught, SprintAt, Strong
from designlab.die_race.bots import self_taught
from designlab.die_race.box import BOX
from designlab.die_race.questions.seats import race_seats
from designlab.play.simulation import run

GAMES = 40_000
CATCH_UP = {"when": "roll", "do": "dice", "amount": 3, "only_if": "lead <= -8"}
FIRST_SEAT_WINS = [
    ({"when": "roll", "do": "dice", "amount": 2, "only_if": "lead <= -15"}, 0.550907),
    (CATCH_UP, 0.521539),
    ({"when": "roll", "do": "dice", "amount": 1, "only_if": "lead > 0"}, 0.560331),
    ({"when": "turn_start", "do": "actions", "amount": 2, "only_if": "lead <= -10"}, 0.530378),
    ({"when": "turn_start", "do": "actions", "amount": 1, "only_if": "lead < 0"}, 0.512371),
    ({"when": "turn_end", "do": "move", "amount": "fuel"}, 0.577434),
    ({"when": "turn_end", "do": "move", "amount": "2 * fuel"}, 0.592353),
    ({"when": "sprint", "do": "move", "amount": 25, "only_if": "lead < 0"}, 0.502080),
    ({"when": "bomb", "who": "last", "do": "move", "amount": 20}, 0.499709),
]
"""Under each house rule, in the basic duel with best play, as found by backward induction over every position."""
STRONG_RULES = [FIRST_SEAT_WINS[n][0] for n in (1, 3, 6)]


def wins(rules, bot, rival, games=GAMES):
    """The bot takes each seat in turn."""
    return run(BOX.challenge(rules, bot, rival), games // rules.players, seed=7).rate("win")


def report(label, share):
    print(f"- {label}: {share:.1%} ± {share.margin * 100:.1f}", flush=True)


def true_values():
    errors = []
    for rule, truth in FIRST_SEAT_WINS:
        rules, began = Rules.basic(house_rules=[rule]), process_time()
        SelfTaught().for_rules(rules)
        seconds = process_time() - began
        found = race_seats.without_doubts()(rules).metrics["First seat wins"]
        errors.append(abs(found - truth) * 100)
        report(f"{rules.house_rules[0].sentence(rules)} Truly {truth:.1%}; taught in {seconds:.0f} s", found)
    print(f"- Off by {fmean(errors):.2f} points on average, and {max(errors):.2f} at most", flush=True)


def perfect():
    report("The basic duel, against Perfect", wins(Rules.basic(), SelfTaught(), Perfect()))


def challenger():
    """Players taught for four times as many rounds as `SelfTaught` ever is: in the same way, and only for duels."""
    longer = [4 * rounds for rounds in self_taught.LESSONS]
    for rules in (Rules(), *(Rules(house_rules=[rule]) for rule in STRONG_RULES)):
        print(" ".join(rule.sentence(rules) for rule in rules.house_rules) or "The standard rules.")
        tables = list(rules.at_tables().values())
        for label, practice in {"Taught alike": [rules, *tables], "Taught only duels": [rules]}.items():
            weights = Strong().weights.copy()
            weights[self_taught.network.SCORE] *= self_taught.SOFTENING
            lesson = sum(longer), Random(2), self_taught.RATE, self_taught.DOUBT
            report(label, wins(rules, self_taught.practise(weights, cycle(practice).__next__, *lesson), SelfTaught()))
        report("Untaught", wins(rules, Strong(), SelfTaught()))


def habits():
    for players in (2, 3, 4):
        rules = Rules(players=players)
        best = max(range(2, 7), key=lambda fuel: wins(rules, SprintAt(fuel), SelfTaught(), GAMES // 4))
        report(f"{players} players, sprint at {best}", wins(rules, SprintAt(best), SelfTaught(), 2 * GAMES))


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["DESIGNLAB_CACHE"] = cache
        for part in (true_values, perfect, challenger, habits):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
