"""A rough forecast of what the house rules are about to do, as numbers for the networks.

It is worked out on a simplified table: the player in question, their best rival, and any others like that rival.
Leads and spaces are rounded, and facts that no rule mentions are dropped, so that most forecasts are made only once.
"""

from contextlib import suppress
from functools import lru_cache
from math import tanh
from random import Random
from typing import NamedTuple

from designlab.die_race.bots.planning import planner_for
from designlab.die_race.engine.amounts import Facts, SprintFacts, amounts
from designlab.die_race.engine.setup import Setup
from designlab.errors import InputError

ME, RIVAL = 0, 1
SAMPLE_ROLLS = 24
"""A rule about a sprint's dice or distance is averaged over this many rolls."""


class Situation(NamedTuple):
    """The table from one player's side."""

    lead: int = 0
    is_last: bool = False
    fuel: int = 2
    rival_cards: int = 2
    bombs_drawn: int = 1
    position: int = 40
    turn: int = 8


class Gains(NamedTuple):
    """What the rules of one moment give me: the first three, less what they give my best rival."""

    spaces: float = 0
    actions: float = 0
    dice: float = 0
    my_cards: float = 0
    rival_cards: float = 0
    my_keeps: float = 0
    rival_keeps: float = 0

    def plus(self, other: "Gains", times: float = 1) -> "Gains":
        return Gains(*(own + times * theirs for own, theirs in zip(self, other, strict=True)))

    def scaled(self, unit: float) -> tuple[float, ...]:
        """Each from -1 to 1, where `unit` spaces are a good sprint."""
        return tanh(2 * self.spaces / unit), *(tanh(amount / 2) for amount in self[1:])


class Forecast:
    """The forecasts under one set of rules. Get it from `forecast_for`."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.unit = setup, planner_for(setup).typical
        self._uses = {name.removeprefix("their_") for effect in setup.house_rules for name in effect.uses}
        self.gains = lru_cache(maxsize=8192)(self._gains)
        self.standing = lru_cache(maxsize=8192)(self._standing)

    def situation(self, seat: int, facts: Facts) -> Situation:
        """The table from this seat, with whatever the house rules do not look at left as usual."""
        positions, lead, uses, usual = facts.positions, facts.leads[seat], self._uses, Situation()
        rival = max(self.setup.rivals[seat], key=positions.__getitem__)
        return Situation(
            self._rounded(lead),
            facts.alone_on(min(positions)) == (seat,),
            min(facts.fuel[seat], 12),
            min(facts.cards[rival], 12),
            facts.bombs_drawn if "bombs_drawn" in uses else usual.bombs_drawn,
            positions[seat] // 10 * 10 if "position" in uses else usual.position,
            facts.turn if "turn" in uses else usual.turn,
        )

    def after_a_move(self, situation: Situation, spaces: int) -> Situation:
        """The same table once I have gone so much further."""
        lead = self._rounded(situation.lead + spaces)
        return situation._replace(lead=lead, is_last=situation.is_last and lead < 0)

    def _rounded(self, lead: int) -> int:
        """A lead to three binary digits, or just its sign if no house rule looks at its size."""
        dropped = max(abs(lead).bit_length() - 3, 0)
        size = abs(lead) >> dropped << dropped if "lead" in self._uses else bool(lead)
        return size if lead > 0 else -size

    def round(self, situation: Situation) -> Gains:
        """From the start and the end of my turn and of my best rival's."""
        total = Gains()
        for moment in {"turn_start", "turn_end"} & self.setup.moments:
            total = total.plus(self.gains(moment, ME, situation)).plus(self.gains(moment, RIVAL, situation))
        return total

    def sprint(self, situation: Situation, dice: int, sprinter: int = ME) -> Gains:
        """From a sprint with fuel for so many dice, by ME or by my RIVAL."""
        before = self.gains("roll", sprinter, situation, dice)
        rolled = dice + round(before.dice) * (1 if sprinter == ME else -1)
        return before.plus(self.gains("sprint", sprinter, situation, max(1, min(rolled, 12))))

    def _standing(self, situation: Situation) -> Gains:
        """From a round in which my best rival and I each sprint with three dice."""
        return self.round(situation).plus(self.sprint(situation, 3)).plus(self.sprint(situation, 3, RIVAL))

    def _gains(self, moment: str, actor: int, situation: Situation, dice: int = 0) -> Gains:
        """From the rules of one moment, where `actor`, ME or RIVAL, is the one whose turn, bomb or sprint it is."""
        effects, facts = [each for each in self.setup.house_rules if each.when == moment], self._facts(situation)
        total = Gains()
        for effect in effects:
            sprints = self._sprints(dice)[: SAMPLE_ROLLS if effect.uses & {"roll", "distance"} else 1]
            for sprint in sprints:
                with suppress(InputError):  # a formula may fail on this simplified table, and never in a real game
                    for target, amount in amounts(effect, actor, facts, sprint).items():
                        if effect.who != "chosen" or target <= RIVAL:
                            total = total.plus(_gain(effect.do, actor, target, amount, facts), 1 / len(sprints))
        return total

    def _facts(self, situation: Situation) -> Facts:
        lead, is_last, fuel, rival_cards, bombs_drawn, mine, turn = situation
        best = mine - lead
        positions = (mine, best, *[best if is_last else min(mine, best) - 1] * (self.setup.players - 2))
        leads = [lead, *(space - max(mine, best) for space in positions[1:])]
        leads[RIVAL] = -lead
        piles = [fuel, *[rival_cards] * (self.setup.players - 1)]
        return Facts(positions, leads, piles, piles, bombs_drawn, turn)

    @lru_cache(maxsize=256)  # noqa: B019 - forecasts are shared in any case
    def _sprints(self, dice: int) -> list[SprintFacts]:
        rng = Random(dice)
        rolls = [tuple(sorted(rng.choices(self.setup.die_faces, k=dice))) for _ in range(SAMPLE_ROLLS if dice else 1)]
        return [(("dice", dice), ("distance", self.setup.distance(roll)), ("roll", roll)) for roll in rolls]


def _gain(verb: str, actor: int, target: int, amount: int, facts: Facts) -> Gains:
    """One verb done to one seat, as it looks from my side."""
    mine, theirs, held = target == ME, target == RIVAL, max(0, min(amount, facts.cards[target]))
    match verb:
        case "move":
            return Gains(spaces=amount * (mine - theirs))
        case "actions":
            return Gains(actions=amount * (mine - theirs))
        case "dice":
            return Gains(dice=amount * (mine - theirs))
        case "draw":
            return Gains(my_cards=max(amount, 0) * mine, rival_cards=max(amount, 0) * theirs)
        case "discard" | "lose":
            return Gains(my_cards=-held * mine, rival_cards=-held * theirs)
        case "steal":
            return Gains(my_cards=held * ((actor == ME) - mine), rival_cards=held * ((actor == RIVAL) - theirs))
        case "keep":
            return Gains(my_keeps=max(amount, 0) * mine, rival_keeps=max(amount, 0) * theirs)
    return Gains()


forecast_for = lru_cache(maxsize=64)(Forecast)


@lru_cache(maxsize=64)
def rule_features(setup: Setup) -> tuple[float, ...]:
    """What the networks are told of the rules themselves: the table, the turn, the dice, the bombs and the deck."""
    rules, planner, forecast = setup.rules, planner_for(setup), forecast_for(setup)
    _, distances, below = planner.odds(min(4, planner.most), 0)
    low, high = (
        next((d for d, less in zip(distances, below, strict=True) if less >= q), distances[-1]) for q in (0.1, 0.8)
    )
    catching_up = Gains()
    for times, standing in ((1, Situation(lead=-16, is_last=True)), (-1, Situation(lead=16))):
        catching_up = catching_up.plus(forecast.round(standing).plus(forecast.sprint(standing, 3)), times)
    return (
        rules.players == 3,
        rules.players > 3,
        min(rules.actions_per_turn, 5) / 2 - 1,
        rules.actions_per_turn == 1,
        planner.most / 6 - 1,
        *(tanh(planner.mean(dice) / planner.typical - dice / 4) * 2 for dice in (1, 2, 3, 6)),
        tanh((high - low) / planner.typical),
        min(10 / planner.typical, 2),
        rules.tie_break in ("final_bomb", "tied_drawer"),
        rules.after_bomb == "turn_ends",
        rules.bomb_hits == "drawer",
        rules.bomb_hits == "others",
        rules.last_sprint,
        setup.rolls_when_drawn,
        rules.bomb_spacing == "one_per_pile",
        setup.first_there_wins,
        min(3 * (rules.cards - rules.fuel - rules.bombs) / rules.cards, 1.5),
        *catching_up.scaled(planner.typical)[:4],
    )
