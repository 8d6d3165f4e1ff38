"""Players who do as a kit's "Should I sprint?" says."""

from functools import cache

import numpy as np

from designlab.die_race import Sprint, Use
from designlab.die_race.engine.actions import ACT, SCAVENGE
from designlab.play.game import rivals_of


@cache
def _nearest(bands, fact):
    return min(bands, key=lambda band: min(abs(fact - n) for n in band))


def lines_for(guide, *facts):
    return guide.answers[
        tuple(_nearest(tuple(dial.bands), fact) for dial, fact in zip(guide.dials, facts, strict=True))
    ]


def dice_of(line, most):
    part = line.verdict.removeprefix("Sprint with only ")
    return int(part) if part.isdigit() else most * (line.verdict == "Sprint")


class Guided:
    """A bot. The kit says nothing of when to use a card, or which to spend, so that is left to `otherwise`."""

    def __init__(self, guide, otherwise):
        self.guide, self.otherwise = guide, otherwise

    def __call__(self, view, actions, rng):
        action = self.otherwise(view, actions, rng)
        return action if view.task != ACT or isinstance(action, Use) else self.advised(view, actions)

    def advised(self, view, actions):
        if not view.dice_ready:
            return SCAVENGE
        rival = max(
            rivals_of(view.seat, view.rules.players), key=lambda seat: (view.positions[seat], view.pile_sizes[seat])
        )
        facts = view.dice_ready, view.pile_sizes[rival], view.actions_left, view.bombs_drawn, view.deck_size
        if names := self.guide.dials[-1].names:  # of several cards, the first that is on offer
            facts += (min((names.index(card.name) for card in view.pile if card.name in names), default=0),)
        lines = [line for line in lines_for(self.guide, *facts) if line.start is None or line.start <= view.lead]
        if not (dice := lines and dice_of(lines[-1], view.dice_ready)):
            return SCAVENGE
        return Sprint(dice) if Sprint(dice) in actions else Sprint(view.dice_ready)


class AsPolicy:
    """The same for the duel solver, which gives its wins exactly."""

    def __init__(self, guide, rules):
        self.guide, self.rules = guide, rules

    def __call__(self, spot, lead):
        most, moves = min(spot.pile, self.rules.max_dice), np.zeros(np.shape(lead), np.uint8)
        cards = spot.fuel_left + self.rules.bombs - spot.bombs_drawn
        for line in lines_for(self.guide, most, spot.rival_pile, spot.actions_left, spot.bombs_drawn, cards):
            moves[... if line.start is None else lead >= line.start] = min(dice_of(line, most), most)
        return moves

    def __repr__(self):
        return repr(self.guide)
