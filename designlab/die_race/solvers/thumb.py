"""A rule of thumb that a playtester can remember, found by search."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import SCAVENGE, BasicGame, TooLarge, basic_rules, left_out
from designlab.die_race.solvers.duel import Moves, duel_game
from designlab.die_race.solvers.leads import Lead, leads_of
from designlab.die_race.solvers.matchup import Spot, against_perfect
from designlab.die_race.solvers.solo import solo_distance, solve_solo
from designlab.model import progress
from designlab.model.words import listing, number, percent

WORTH_REMEMBERING = 0.001
"""A clause must add this much to the chance to win."""


@dataclass(frozen=True)
class Thumb:
    """Sprint with all that may be spent on holding `sprint_at` fuel, with up to two exceptions."""

    max_dice: int
    sprint_at: int
    early_at: int = 0
    """Or on holding this much, when level or at most `behind` spaces behind; 0 for never."""
    behind: int = 0
    dig_after: int | None = None
    """With this many bombs drawn, only scavenge while ahead."""

    def __call__(self, spot: Spot, lead: Lead) -> int | Moves:
        dice, digs = min(spot.pile, self.max_dice), spot.bombs_drawn == self.dig_after
        if spot.pile >= self.sprint_at:
            return (lead <= 0) * np.uint8(dice) if digs else dice
        if spot.pile >= self.early_at > 0:
            return ((lead <= 0) & (lead >= -self.behind)) * np.uint8(dice)
        return SCAVENGE

    def __str__(self) -> str:
        close = f"level or up to {self.behind:,} behind" if self.behind else "level"
        early = f", or at {self.early_at} if you are {close}" if self.early_at else ""
        dig = "" if self.dig_after is None else " If you lead and the next bomb ends the game, only scavenge."
        return f"Sprint at {self.sprint_at} fuel{early}.{dig}"


@dataclass(frozen=True)
class Search:
    """Each rule tried, with its chance to beat perfect play, and the best so far after each clause."""

    tried: dict[Thumb, float]
    steps: list[Thumb]

    @property
    def best(self) -> Thumb:
        return self.steps[-1]


def thresholds(game: BasicGame) -> range:
    """Each N for which "sprint at N" wastes no fuel on the dice cap."""
    return range(1, max(game.most_dice, 1) + 1)


def search(rules: Rules) -> Search:
    """Add one clause at a time, each in the form that does best against perfect play.

    Every rule is scored exactly, but the search is greedy: a better rule of the same shape may exist.
    """
    game = duel_game(rules)
    means = [sprint.mean() for sprint in leads_of(game).sprints]
    tried: dict[Thumb, float] = {}
    steps: list[Thumb] = []

    def best_of(thumbs: Iterable[Thumb]) -> Thumb:
        thumbs = list(thumbs)
        chances = progress.each(lambda thumb: against_perfect(rules, thumb), thumbs, "Trying rules of thumb")
        tried.update(zip(thumbs, chances, strict=True))
        return max(thumbs, key=tried.__getitem__)

    def adopt(thumb: Thumb) -> None:
        if not steps or tried[thumb] >= tried[steps[-1]] + WORTH_REMEMBERING:
            steps.append(thumb)

    def plain() -> None:
        adopt(best_of(Thumb(game.max_dice, held) for held in thresholds(game)))

    def early() -> None:
        base = steps[-1]
        if sooner := range(1, base.sprint_at):
            thumb = best_of(replace(base, early_at=held, behind=_round(means[held] * 3 / 4)) for held in sooner)
            gaps = sorted({_round(means[thumb.early_at] * quarters / 4) for quarters in (0, 2, 3, 4)})
            thumb = best_of(replace(thumb, behind=gap) for gap in gaps)
            near = [held for held in thresholds(game) if abs(held - base.sprint_at) <= 1 and held > thumb.early_at]
            adopt(best_of(replace(thumb, sprint_at=held) for held in near))

    def dig() -> None:
        adopt(best_of([replace(steps[-1], dig_after=game.ending_bomb - 1)]))

    progress.each(lambda stage: stage(), (plain, early, dig), "Trying rules of thumb")
    return Search(tried, steps)


def solo_distances(rules: Rules) -> dict[int, Fraction]:
    """The average distance of each "sprint at N", driving alone."""
    held = thresholds(BasicGame.of(rules))
    return dict(zip(held, progress.each(lambda n: solo_distance(rules, n), held, "Driving alone"), strict=True))


@dataclass(frozen=True)
class Tip:
    """A rule of thumb in one or two short sentences, and the small print that must go with it."""

    rule: str
    basis: str
    """The game that it was found for, its goal and what it costs."""


def tip(rules: Rules) -> Tip:
    """A rule of thumb for any rules: to win a duel or, past the duel's limit, to go far alone."""
    try:
        found = search(basic_rules(rules).with_changes(players=2))
    except TooLarge:
        return solo_tip(rules)
    cost = f"It wins {percent(found.tried[found.best])} of games against perfect play, which would itself win 50%."
    return Tip(str(found.best), f"For winning {_basic_game(rules)} with two players. {cost}")


def solo_tip(rules: Rules) -> Tip:
    basic = basic_rules(rules)
    best = solve_solo(basic).distance
    held, distance = max(solo_distances(basic).items(), key=lambda item: item[1])
    cost = f"It averages {number(distance)} spaces, where the best play averages {number(best)}."
    return Tip(str(Thumb(rules.max_dice, held)), f"For going furthest alone in {_basic_game(rules)}. {cost}")


def _basic_game(rules: Rules) -> str:
    omitted = left_out(rules)
    return "the basic game" + (f" (without {listing(omitted, 'or')})" if omitted else "")


def _round(spaces: Fraction) -> int:
    """To a number that is easy to remember."""
    step = 1 if spaces < 5 else 5 * 10 ** max(len(str(int(spaces))) - 2, 0)
    return round(spaces / step) * step
