"""What is the same in every game under one set of rules."""

from functools import lru_cache
from itertools import accumulate

from designlab.die_race.bombs import piles
from designlab.die_race.engine.actions import SCAVENGE, Action, Sprint
from designlab.die_race.engine.pieces import PILES_REMEMBERED, Pile, Supply, in_order
from designlab.die_race.rules import Rules
from designlab.die_race.scoring import scoring
from designlab.play.game import rivals_of

KITS_REMEMBERED = 64


class Kit:
    """The cards and dice of one set of rules. It hashes by identity, so it is a cheap key for a bot's caches."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        # A field of the rules takes four times as long to read as one of these, and every action reads some.
        self.players, self.ending_bomb, self.turn_limit = rules.players, rules.ending_bomb, rules.turn_limit
        self.actions_per_turn, self.rolls_when_drawn = rules.actions_per_turn, rules.roll_fuel == "when_drawn"
        self.first_there_wins = rules.past_the_end == "first_wins"

        rows = {Supply.of(card, rules.max_dice): card for card in reversed(rules.deck)}
        self.texts = {card.name: row.sentence(rules) for card, row in rows.items()}
        self.fuel = Supply.of(rules.deck[0], rules.max_dice)
        self.deck = in_order(Supply.of(card, rules.max_dice) for card in rules.deck for _ in range(card.count))
        self.rivals = [rivals_of(seat, rules.players) for seat in range(rules.players)]
        self.head_start, self.starting_fuel, self.first_turn_actions = map(
            rules.by_seat, ("head_start", "starting_fuel", "first_turn_actions")
        )
        self.house_rules = [rule.effect for rule in rules.house_rules]
        self.moments = {effect.when for effect in (*self.house_rules, *(card.does for card in rows))}
        """Those at which any rule or card can fire."""
        self.distance = lru_cache(maxsize=4096)(scoring(rules.score).distance)
        self.actions = lru_cache(maxsize=PILES_REMEMBERED)(self._actions)
        self._below = list(accumulate(reversed(piles(rules)), initial=0))

    def _actions(self, pile: Pile) -> tuple[Action, ...]:
        """A scavenge, and each sprint that a pile can pay for."""
        return SCAVENGE, *(Sprint(dice) for dice in sorted(pile.sprints) if 0 < dice <= self.rules.max_dice)

    def top_pile(self, cards: int, bombs: int) -> tuple[int, int]:
        """The cards and bombs left in the top pile of a stacked deck that has so many in all."""
        under = sum(0 < size < cards for size in self._below)
        return cards - self._below[under], bombs - under

    def __reduce__(self) -> tuple[object, ...]:
        return kit_for, (self.rules,)

    def __repr__(self) -> str:
        return "Kit()"


_by_value = lru_cache(maxsize=KITS_REMEMBERED)(Kit)
_by_identity: dict[int, tuple[Rules, Kit]] = {}


def kit_for(rules: Rules) -> Kit:
    """Hashing rules costs a tenth of a whole game, so look for the very same object first."""
    if (known := _by_identity.get(id(rules))) is None:
        if len(_by_identity) >= KITS_REMEMBERED:
            _by_identity.clear()
        known = _by_identity[id(rules)] = rules, _by_value(rules)  # holding the rules keeps their id unique
    return known[1]
