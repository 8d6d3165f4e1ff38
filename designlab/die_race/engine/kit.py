"""What is the same in every game under one set of rules."""

from functools import lru_cache, partial

from designlab.die_race.cards import Card
from designlab.die_race.engine.actions import plain_actions
from designlab.die_race.engine.effects import ABILITIES
from designlab.die_race.engine.pieces import Supply, supply
from designlab.die_race.rules import Rules
from designlab.die_race.scoring import scoring
from designlab.play.game import rivals_of

KITS_REMEMBERED = 64


class Kit:
    """The cards and dice of one set of rules. It hashes by identity, so it is a cheap key for a bot's caches."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.deck = tuple(copy for card in rules.deck for copy in [self.supply(card)] * card.count)
        self.rivals = tuple(rivals_of(seat, rules.players) for seat in range(rules.players))
        self.max_dice, self.faces, self.ending_bomb = rules.max_dice, rules.die_faces, rules.ending_bomb
        self.finish = rules.last_space if rules.past_the_end == "first_wins" else None
        self.rolls = len(self.faces) ** self.max_dice
        self.rolls_when_drawn = rules.roll_fuel == "when_drawn"
        self.plain_actions = lru_cache(maxsize=1024)(partial(plain_actions, self.max_dice))
        self.distance = lru_cache(maxsize=4096)(scoring(rules.score).distance)

    def supply(self, card: Card) -> Supply:
        """One copy of a row of the card list. No card gives more dice than a sprint may roll."""
        ability = ABILITIES[card.effect]
        fuel = 0 if card.effect == "bomb" else min(card.fuel, self.rules.max_dice)
        return supply(card.name, fuel, card.effect, card.amount or ability.usual_amount, ability, ())

    def __repr__(self) -> str:
        return "Kit()"


_by_value = lru_cache(maxsize=KITS_REMEMBERED)(Kit)
_by_identity: dict[int, tuple[Rules, Kit]] = {}


def kit_for(rules: Rules) -> Kit:
    """Hashing rules costs a tenth of a whole game, so look for the very same object first."""
    known = _by_identity.get(id(rules))
    if known is None:
        if len(_by_identity) >= KITS_REMEMBERED:
            _by_identity.clear()
        known = _by_identity[id(rules)] = rules, _by_value(rules)  # holding the rules keeps their id unique
    return known[1]
