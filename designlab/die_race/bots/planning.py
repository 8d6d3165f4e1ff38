"""The strong bot's sums: whether a pile is worth more spent now or built up.

It plans as if the chance p of a bomb stayed as it is. With n dice in hand and a actions left, the spaces to
come are

    ahead(n, a) = max(sprint, scavenge)
    sprint      = mean(n) + ahead(solar dice, a - 1)
    scavenge    = (1 - p) * ahead(n + 1, a - 1) + p * ahead(safe dice, a - 1)
    ahead(n, 0) = s * ahead(n, a whole turn) + (1 - s) * ahead(safe dice, a whole turn)

where s is the chance that the rivals' turns bring no bomb. That sets the pace. A race is won by being in
front and not by spaces, and `SprintPlanner.sprint` corrects for that, with weights fitted against the solved duel.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate
from math import exp, inf, log

from designlab.die_race.engine.actions import Action, Sprint
from designlab.die_race.engine.piles import PILES_REMEMBERED, Pile
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.supplies import Supply
from designlab.die_race.engine.view import View
from designlab.die_race.scoring import Scoring

MOST_DICE = 12
"""It plans no larger sprint."""
TURNS_AHEAD = 16
DRAWS_PER_ACTION = 0.8
"""A guess at the share of a rival's actions that are scavenges."""
SPITE = 1.6
"""What a space lost by the average rival is worth, in spaces of one's own."""
TEMPO = 0.03
"""What a draw is worth for leaving the rivals one card fewer, in typical sprints."""
EARLY_LEAD, LAST_LEAD = 2.2, 4.5
"""What it is worth to be in front when a bomb comes, before the last one and at it, in typical sprints."""
RISK_STEPS = 8
"""The chance of a bomb is rounded to this many steps for each factor of e, so that plans can be reused."""


@cache
def _risk_step(bombs: int, cards: int) -> int:
    return round(log(bombs / cards) * RISK_STEPS)


@dataclass(frozen=True, eq=False, slots=True)
class Hand:
    """A pile, summed up for planning: the dice that it can roll, and how far they go. Like piles share one."""

    dice: int
    solar: int
    """The dice that a sprint leaves."""
    safe: int
    """The dice that a bomb leaves."""
    nitrous: int
    distance: float
    """Of a sprint now: on average, or for sure if the dice lie rolled."""
    luck: float
    """How far above average the rolled dice will be with one more."""
    spend: tuple[Supply, ...]
    """The best cards to spend, if they lie rolled."""
    spent_dice: int
    reaches: dict[tuple[int, int, bool, int], float] = field(default_factory=dict)
    """What `SprintPlanner._reach` has worked out for it."""


class SprintPlanner:
    """Works out when to sprint, for one kind of dice and one length of turn. It remembers its results."""

    def __init__(self, scoring: Scoring, max_dice: int, actions: int, rivals: int) -> None:
        self.scoring, self.faces, self.actions, self.rivals = scoring, scoring.faces, actions, rivals
        self.most = min(max_dice, MOST_DICE)
        self.hand = lru_cache(maxsize=PILES_REMEMBERED)(self._hand)
        self.odds = lru_cache(maxsize=None)(self._sprint_odds)
        self._edges = lru_cache(maxsize=4096)(self._plan)
        self._shared_hand = lru_cache(maxsize=1024)(Hand)
        self.means = [self.odds(dice, 0)[0] for dice in range(self.most + 1)]
        self.typical = max(1.0, self.mean(4))
        """A good sprint, as a yardstick for leads and gains."""

    def mean(self, dice: int) -> float:
        """The average distance of a sprint with so many dice, or with the most that it plans for."""
        return self.means[dice if dice < self.most else -1]

    def sprint(self, view: View) -> Action | None:
        """The sprint to make now, or None if one more card is better."""
        pile, setup, lead = view.pile, view.setup, view.lead
        if not pile.fuel:
            return None
        hand, last_bomb = self.hand(pile), view.bombs_drawn + 1 == setup.ending_bomb
        if setup.first_there_wins and view.positions[view.seat] + hand.distance >= setup.finish_line:
            reach = inf
        elif last_bomb and lead > 0:
            return None  # the bomb wins the race, and the pile is the answer to being overtaken
        else:
            risk, rival_cards = _risk_step(view.bombs_in_deck, view.deck_size), sum(view.pile_sizes) - pile.size
            spot = risk, view.actions_left, last_bomb, rival_cards // self.rivals
            try:
                reach = hand.reaches[spot]
            except KeyError:
                reach = hand.reaches[spot] = self._reach(hand, *spot)
        if reach == inf or 0 <= -lead < reach:
            return Sprint(hand.spent_dice) if hand.spent_dice else setup.actions(pile)[-1]
        return None

    def _reach(self, hand: Hand, risk_step: int, actions: int, last_bomb: bool, rival_cards: int) -> float:
        """How far behind a player may be for a sprint to be best. It is infinite if a sprint is best at any lead."""
        edges, risk = self._edges(risk_step, actions, hand.solar, 0 if last_bomb else hand.safe)
        mean, distances, below = self.odds(hand.dice, hand.nitrous)
        threat = self.mean(rival_cards)
        gain = edges[hand.dice] + TEMPO * self.typical + (1 - risk) * hand.luck - (hand.distance - mean)
        gain += risk * hand.distance if last_bomb else SPITE * exp(risk_step / RISK_STEPS) * threat
        if gain <= 0 or hand.dice == self.most:
            return inf
        chance_needed = gain / (risk * self.typical * (LAST_LEAD if last_bomb else EARLY_LEAD))
        if chance_needed > 1:
            return 0
        if hand.spend:
            return hand.distance - threat
        return distances[bisect_right(below, 1 - chance_needed) - 1] - threat

    def _plan(self, risk_step: int, left: int, solar: int, safe: int) -> tuple[list[float], float]:
        """What scavenging gains over sprinting, by dice held; and the chance of a bomb before my next action."""
        p, hands = exp(risk_step / RISK_STEPS), range(self.most + 1)
        calm = (1 - p) ** (DRAWS_PER_ACTION * self.actions * self.rivals)
        ahead, edges = [0.0] * len(hands), []
        for actions in [self.actions] * TURNS_AHEAD + [left]:
            ahead = [calm * ahead[n] + (1 - calm) * ahead[min(n, safe)] for n in hands]
            for _ in range(actions):
                scavenge = [(1 - p) * ahead[min(n + 1, self.most)] + p * ahead[min(n, safe)] for n in hands]
                edges = [scavenge[n] - self.means[n] - ahead[min(n, solar)] for n in hands]
                ahead = [scavenge[n] - min(edges[n], 0) * (n > 0) for n in hands]
        return edges, p if left > 1 else 1 - (1 - p) * calm

    def _sprint_odds(self, dice: int, nitrous: int) -> tuple[float, list[int], list[float]]:
        """A sprint's average, its possible distances, and for each the chance of going less far."""
        sprint = self.scoring.odds(dice, nitrous)
        below = accumulate((float(chance) for _, chance in sprint.items()[:-1]), initial=0.0)
        return float(sprint.mean()), list(sprint.outcomes), list(below)

    def _hand(self, pile: Pile) -> Hand:
        solar = safe = nitrous = saved = 0
        for card in pile.cards:
            solar += card.fuel * (card.effect == "solar")
            safe += card.fuel * (card.effect == "bomb_proof")
            nitrous += card.amount * (card.effect == "nitrous")
            saved += 2 * (card.effect == "suppression")
        dice, nitrous = min(pile.fuel, self.most), min(nitrous, 3)
        average = self.odds(dice, nitrous)[0]
        if not pile.faces:
            return self._shared_hand(dice, solar, safe + saved, nitrous, average, 0, (), 0)
        spend = self._best_cards(pile, nitrous)
        roll = tuple(sorted(face for card in spend for face in card.faces))
        distance, luck = self.scoring.distance(roll, nitrous), 0.0
        if dice < self.most:
            grown = [self.scoring.distance((*roll, face), nitrous) for face in self.faces]
            luck = sum(grown) / len(grown) - self.odds(dice + 1, nitrous)[0]
        return self._shared_hand(dice, solar, safe + saved, nitrous, distance, luck, spend, len(roll))

    def _best_cards(self, pile: Pile, nitrous: int) -> tuple[Supply, ...]:
        """The rolled cards to spend: the one that is missed least is left out, until the rest fit in one sprint."""

        def distance(rest: Pile) -> int:
            return self.scoring.distance(rest.faces, nitrous)

        while pile.fuel > self.most and len([card for card in pile if card.fuel]) > 1:
            pile = max((pile.minus((card,)) for card in pile.kinds if card.fuel), key=distance)
        return tuple(card for card in pile if card.fuel)


_planner = lru_cache(maxsize=16)(SprintPlanner)


@lru_cache(maxsize=64)
def planner_for(setup: Setup) -> SprintPlanner:
    """The planner for these rules, shared by all rules with the same dice and length of turn."""
    rules = setup.rules
    return _planner(rules.scoring, rules.max_dice, rules.actions_per_turn, rules.players - 1)
