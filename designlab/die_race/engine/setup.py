"""What is the same in every game under one set of rules."""

import sys
from functools import cached_property, lru_cache
from itertools import accumulate

from designlab.die_race.engine.actions import Action
from designlab.die_race.engine.bombs import piles
from designlab.die_race.engine.piles import Pile
from designlab.die_race.engine.supplies import Supply, in_order
from designlab.die_race.rules import Rules
from designlab.play.game import rivals_of

SETUPS_REMEMBERED = 64


class Setup:
    """All that is fixed under one set of rules, worked out once. It hashes by identity, as a cheap key for caches."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        # A field of the rules takes four times as long to read as a plain attribute, and every action reads some.
        self.players, self.ending_bomb, self.turn_limit = rules.players, rules.ending_bomb, rules.turn_limit
        self.actions_per_turn, self.rolls_when_drawn = rules.actions_per_turn, rules.roll_fuel == "when_drawn"
        self.max_dice, self.first_there_wins = rules.max_dice, rules.past_the_end == "first_wins"
        self.die_faces, self.stops_at_zero = rules.die_faces, rules.below_zero == "stops"
        self.finish_line = sys.maxsize if rules.past_the_end == "keep_counting" else rules.last_space
        self.dice_streams = [f"dice {seat}" for seat in range(rules.players)]

        rows = {Supply.of(row, rules.max_dice): row for row in reversed(rules.deck)}  # of like rows, the first counts
        self.texts = {card.name: row.sentence(rules) for card, row in rows.items()}
        self.fuel = Supply.of(rules.deck[0], rules.max_dice)
        """The plain fuel card."""
        self.deck = in_order(Supply.of(card, rules.max_dice) for card in rules.deck for _ in range(card.count))
        self.rivals = [rivals_of(seat, rules.players) for seat in range(rules.players)]
        self.head_start, self.first_turn_actions = rules.by_seat("head_start"), rules.by_seat("first_turn_actions")
        self.fuel_dealt_to = [seat for seat, cards in enumerate(rules.by_seat("starting_fuel")) for _ in range(cards)]
        """The seat that gets each card of starting fuel."""
        self.house_rules = [rule.effect for rule in rules.house_rules if rule.amount]
        """The effects of the house rules. A rule with an amount of 0 does nothing, and is left out."""
        effects = (*self.house_rules, *(card.does for card in rows))
        self.moments = {effect.when for effect in effects}
        """The values of `when` at which any house rule or card can fire."""
        self.reads_roll = any("roll" in effect.uses for effect in effects)
        """Whether any of them looks at the faces that a sprint rolled, and not only at its distance."""
        self.before_roll = "roll" in self.moments or rules.nitrous_use == "before_roll"
        """Whether anything can come between paying for a sprint and rolling it."""
        self.distance = lru_cache(maxsize=4096)(rules.scoring.distance)
        self._below = list(accumulate(reversed(piles(rules)), initial=0))
        """For a deck stacked with a bomb in each part, how many cards lie below each part."""

    @cached_property
    def usual_start(self) -> "Setup":
        """The setup of these rules with no head starts or the like. Bots key on it, so such versions share work."""
        return setup_for(self.rules.with_changes(head_start=(), starting_fuel=(), first_turn_actions=()))

    def actions(self, pile: Pile) -> tuple[Action, ...]:
        """A scavenge, and each sprint that a pile can pay for."""
        if pile.fuel <= self.max_dice:
            return pile.actions
        return pile.actions[: sum(dice <= self.max_dice for dice in pile.sprints)]

    def top_pile(self, cards: int, bombs: int) -> tuple[int, int]:
        """The cards and bombs left in the top part of a stacked deck, which in all has these `cards` and `bombs`."""
        under = sum(0 < size < cards for size in self._below)
        return cards - self._below[under], bombs - under

    def __reduce__(self) -> tuple[object, ...]:
        return setup_for, (self.rules,)

    def __repr__(self) -> str:
        return "Setup()"


_by_value = lru_cache(maxsize=SETUPS_REMEMBERED)(Setup)
_by_identity: dict[int, tuple[Rules, Setup]] = {}


def setup_for(rules: Rules) -> Setup:
    """The one `Setup` of these rules. Hashing rules is slow, so the very same object is looked for first."""
    if (known := _by_identity.get(id(rules))) is None:
        if len(_by_identity) >= SETUPS_REMEMBERED:
            _by_identity.clear()
        known = _by_identity[id(rules)] = rules, _by_value(rules)  # holding the rules keeps their id unique
    return known[1]
