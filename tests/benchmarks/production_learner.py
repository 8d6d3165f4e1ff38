"""The general learner on Production: can a few minutes of learning beat the hand-made bots?"""

import sys
from functools import partial
from random import Random
from time import process_time

from designlab.play.learner import learn
from designlab.play.match import Challenge
from designlab.play.simulation import run
from designlab.production import Rules
from designlab.production.bots.tycoon import HOLDER, SABOTEUR, TRADER
from designlab.production.components import AREAS, COLOURS, MATERIALS, PLACE
from designlab.production.conversion import buildable
from designlab.production.engine.actions import VERBS
from designlab.production.engine.game import Production

RULES = Rules()
SCHOOL = RULES.with_changes(turn_limit=400)  # beginners would take ten times as long over a game
RIVALS = (HOLDER, SABOTEUR, TRADER)
ALONE, SPARRING, TESTS = 1_000, 6_000, 100
ONE_HOT = {verb: [verb == other for other in VERBS] for verb in VERBS}


def features(view, actions):
    """A colour is described by how it stands for this seat, so that what is learned of one holds for all."""
    held = sum(shares * price for shares, price in zip(view.shares, view.prices, strict=True))
    theirs = [colour for colour, member in enumerate(view.board) if member not in (None, view.seat)] or [view.seat]
    can_build = [buildable(cost, view.materials) for cost in view.costs]
    position = [
        *(view.areas[view.seat] == area for area in AREAS),
        *(view.quarter / 4, view.turns / 300, sum(view.pile) / 10, sum(view.bag) / 30),
        *(view.money / 50, held / 100, sum(view.shares) / 5, sum(view.materials) / 10, max(can_build) / 5),
        sum(shares * value for shares, value in zip(view.shares, view.potentials, strict=True)) / 100,
        sum(shares * (a + b) for shares, a, b in zip(view.shares, view.pile, view.bag, strict=True)) / 40,
        *(pick(view.potentials[colour] for colour in theirs) / 20 for pick in (min, max)),
    ]

    def of_colour(colour):
        return [
            *(view.shares[colour] / 5, view.board[colour] == view.seat, colour in theirs, can_build[colour] / 5),
            *(view.prices[colour] / 20, view.potentials[colour] / 20, (view.pile[colour] + view.bag[colour]) / 10),
        ]

    def of_material(material):
        needed = [any(m == material for m, _ in view.costs[colour]) for colour in (view.seat, *theirs)]
        return [view.materials[material] / 5, view.docks[material] / 8, needed[0], sum(needed[1:]) / 2]

    def of_action(verb, what, number):
        truck = view.trucks[PLACE[what]] if verb == "advance" else None
        material = truck.material if truck else PLACE[what] if what in MATERIALS else None
        return [
            *ONE_HOT[verb],
            *(number / 5, truck.timers / 5 if truck else 0, not what),
            *(of_colour(PLACE[what]) if what in COLOURS else [0] * 7),
            *([0] * 4 if material is None else of_material(material)),
        ]

    return position, [of_action(*action) for action in actions]


def leads(game):
    """Money ahead of the average rival says more than a win does about a game that was lost."""
    final = game.standings[-1]
    return [(money - (sum(final) - money) / (len(final) - 1)) / 50 for money in final]


def stream(luck, name):
    return Random(luck.roll(name, range(2**32), 1)[0])


class Sparring(Production):
    """A game in which a hand-made bot plays every seat but one."""

    def __init__(self, luck):
        super().__init__(SCHOOL, stream(luck, "game"))
        self.choices = stream(luck, "rivals")
        self.mine, self.rival = self.choices.randrange(SCHOOL.players), self.choices.choice(RIVALS)
        self.let_rivals_play()

    def apply(self, action):
        super().apply(action)
        self.let_rivals_play()

    def let_rivals_play(self):
        while (actions := self.legal_actions()) and self.current_player != self.mine:
            super().apply(self.rival(self.view(self.current_player), actions, self.choices))


def report(bot, label):
    tallies = {rival: run(Challenge(Production, RULES, bot, rival), TESTS, 1, workers=1) for rival in RIVALS}
    cells = [
        f"{(win := tally.rate('win')):.1%} ± {win.margin:.1%}, {tally.stalls:.0%} stall" for tally in tallies.values()
    ]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main(alone=ALONE, sparring=SPARRING):
    teach, began = partial(learn, features=features, payoff=leads, partners=RIVALS), process_time()
    taught = teach(lambda luck: Production(SCHOOL, stream(luck, "game")), games=alone)
    print(f"{alone:,} games against itself: {process_time() - began:.0f} s", flush=True)
    taught = teach(Sparring, games=sparring, start=taught)
    print(f"With {sparring:,} more against the bots: {process_time() - began:.0f} s\n", flush=True)
    print(f"| Wins, of a fair {1 / RULES.players:.1%}, at a table of | {' | '.join(map(str, RIVALS))} |")
    print("|---" * (len(RIVALS) + 1) + "|")
    for bot in (taught, SABOTEUR, TRADER):
        report(bot, bot)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
