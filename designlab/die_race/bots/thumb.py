"""A rule of thumb that a playtester can remember, found by search."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from fractions import Fraction
from functools import partial

import numpy as np

from designlab.die_race.bots.lineup import RaceMatch
from designlab.die_race.bots.players import Taught
from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.bots.styles import Style, says_sprint
from designlab.die_race.engine.actions import ACT, Sprint, Use
from designlab.die_race.engine.race import start
from designlab.die_race.engine.sprints import sprint_distance
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import DuelState
from designlab.die_race.solvers.duel import Moves
from designlab.die_race.solvers.leads import Lead
from designlab.die_race.solvers.matchup import Policy, against_perfect
from designlab.errors import NotCovered
from designlab.model import Method, progress
from designlab.play.game import Bot
from designlab.play.match import Challenge
from designlab.play.simulation import blocks, run
from designlab.play.trials import SideBySide
from designlab.words import Number, name_of, rough_percent

MOST_DICE, NEVER = 12, -1
GAMES_WATCHED = 250
WORTH_REMEMBERING = 0.001
"""A clause must add this much to what a rule is judged by."""


@dataclass(frozen=True)
class RuleOfThumb:
    """A way to play that fits in a sentence: sprint on holding `sprint_at` fuel, with up to two exceptions."""

    max_dice: int
    sprint_at: int
    early_at: int = 0
    """Or on holding this much, when level or at most `behind` spaces behind; 0 for never."""
    behind: int = 0
    dig_after: int = NEVER
    """With this many bombs drawn, only scavenge while ahead."""

    def __call__(self, spot: DuelState, lead: Lead) -> int | Moves:
        """The rule's move in the solved duel, for each lead: the dice to sprint with, or 0 to scavenge."""
        sprints, dice = says_sprint(self, spot.pile, spot.bombs_drawn, lead), min(spot.pile, self.max_dice)
        return dice * sprints if isinstance(sprints, bool) else np.asarray(sprints, np.uint8) * np.uint8(dice)

    def bot(self, rules: Rules) -> Taught:
        """A bot that sprints by this rule, and plays its supply cards as the self-taught player does."""
        return replace(SelfTaught().for_rules(rules), style=Style.thumb, numbers=astuple(self)[1:])

    def __str__(self) -> str:
        close = f"level or up to {self.behind:,} behind" if self.behind else "level"
        early = f", or at {self.early_at} if you are {close}" if self.early_at else ""
        dig = "" if self.dig_after == NEVER else " If you lead and the next bomb ends the game, only scavenge."
        return f"Sprint at {self.sprint_at} fuel{early}.{dig}"


@dataclass(frozen=True)
class Contest:
    """How some rules of thumb fare against a table of the best players there are."""

    wins: dict[RuleOfThumb, Number]
    rivals: str
    method: Method
    tried: int = 0

    @property
    def best(self) -> RuleOfThumb:
        return max(self.wins, key=self.wins.__getitem__)


def habits(rules: Rules) -> list[RuleOfThumb]:
    """The rules "sprint at N", for each N up to the most dice that a sprint may roll."""
    fuel = sum(card.count * card.fuel for card in rules.deck)
    return [RuleOfThumb(rules.max_dice, held) for held in range(1, max(min(rules.max_dice, fuel, MOST_DICE), 1) + 1)]


def exactly(rules: Rules, rival: Bot, policy: Policy) -> float:
    """A policy's wins where the rival is the best there is, and so may be perfect. Or else `NotCovered`."""
    if rival != SelfTaught():
        raise NotCovered
    return against_perfect(rules, policy)


def contest(rules: Rules, thumbs: Sequence[RuleOfThumb], games: int, seed: int, rival: Bot) -> Contest:
    """Each rule of thumb against perfect play, where the duel is solved, or else against the self-taught player."""
    with suppress(NotCovered):
        chances = progress.each(partial(exactly, rules, rival), thumbs, "Playing each habit")
        return Contest(dict(zip(thumbs, chances, strict=True)), "perfect play", Method.solved("the chance to win"))
    trials = {thumb: Challenge(partial(RaceMatch, start), rules, thumb.bot(rules), rival) for thumb in thumbs}
    tally = run(SideBySide(trials), games, seed)
    wins: dict[RuleOfThumb, Number] = {thumb: tally[thumb].mean("win", (0, 1)) for thumb in thumbs}
    return Contest(wins, f"the {name_of(rival)} player", tally.method)


def best_thumbs(rules: Rules, games: int, seed: int, rival: Bot) -> Contest:
    """The best plain "sprint at N", and that rule with each exception that is worth remembering.

    Where the duel is solved, a rule is judged by its exact wins. Elsewhere wins are too noisy to search by, so it is
    judged by how often it does as the rival does, and only those found are played out.
    """
    try:
        steps, tried = _search(rules, partial(exactly, rules, rival))
    except NotCovered:
        match = RaceMatch(start, rules, [rival] * rules.players)
        seen = [
            (view.pile.fuel, view.bombs_drawn, view.lead, isinstance(action, Sprint))
            for block in blocks(match, GAMES_WATCHED, seed=0)
            for decisions in match.decisions(block)
            for view, action in decisions
            if view.task == ACT and view.pile.fuel and not isinstance(action, Use)
        ]
        steps, tried = _search(rules, lambda it: sum(says_sprint(it, *s[:3]) == s[3] for s in seen) / (len(seen) or 1))
    return replace(contest(rules, steps, games, seed, rival), tried=tried)


def _search(rules: Rules, judge: Callable[[RuleOfThumb], float]) -> tuple[list[RuleOfThumb], int]:
    """The best rule after each clause is added, and how many rules were tried. It is greedy, so may miss a better."""
    tried: dict[RuleOfThumb, float] = {}

    def mean(dice: int) -> Fraction:
        return sprint_distance(rules, dice).mean()

    def best_of(thumbs: Iterable[RuleOfThumb]) -> RuleOfThumb:
        thumbs = list(thumbs)
        tried.update(zip(thumbs, progress.each(judge, thumbs, "Trying rules of thumb"), strict=True))
        return max(thumbs, key=tried.__getitem__)

    def early(base: RuleOfThumb) -> RuleOfThumb:
        if not (sooner := range(1, base.sprint_at)):
            return base
        thumb = best_of(replace(base, early_at=held, behind=_round(mean(held) * 3 / 4)) for held in sooner)
        gaps = sorted({_round(mean(thumb.early_at) * quarters / 4) for quarters in (0, 2, 3, 4)})
        thumb = best_of(replace(thumb, behind=gap) for gap in gaps)
        near = range(max(thumb.early_at + 1, base.sprint_at - 1), min(base.sprint_at + 1, len(habits(rules))) + 1)
        return best_of(replace(thumb, sprint_at=held) for held in near)

    def dig(base: RuleOfThumb) -> RuleOfThumb:
        return best_of([replace(base, dig_after=rules.ending_bomb - 1)])

    with progress.part(0, 1 / 3):
        steps = [best_of(habits(rules))]
    for done, clause in enumerate((early, dig), 1):
        with progress.part(done / 3, (done + 1) / 3):
            if tried[thumb := clause(steps[-1])] >= tried[steps[-1]] + WORTH_REMEMBERING:
                steps.append(thumb)
    return steps, len(tried)


def tip(rules: Rules, games: int = 4_000) -> str:
    """A rule of thumb for these rules and this many players, and how it fares."""
    found = best_thumbs(rules, games, 1, SelfTaught())
    about, played = ("about ", "simulated games") if found.method.kind == "simulated" else ("", "games")
    wins, fair = rough_percent(found.wins[found.best]), rough_percent(1 / rules.players)
    return (
        f"{found.best} With {rules.players} players it wins {about}{wins} of {played} against {found.rivals}, where a "
        f"fair share is {fair}."
    )


def _round(spaces: Fraction) -> int:
    """A distance, rounded to a number that is easy to remember."""
    step = 1 if spaces < 5 else 5 * 10 ** max(len(str(int(spaces))) - 2, 0)
    return max(0, round(spaces / step) * step)
