"""A set of rules as the engine's tables, and its cards and actions as the engine's numbers."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from struct import iter_unpack

import numpy as np

from designlab.die_race.cards import Card, standard_deck
from designlab.die_race.engine import board
from designlab.die_race.engine.actions import SCAVENGE, Action, Choose, Pass, Pick, Reroll, Sprint, Use
from designlab.die_race.engine.bombs import piles
from designlab.die_race.engine.state import MOST_HOUSE_RULES, NUMBERS, TABLES, Do, Fact, Task, Verb, When, Who
from designlab.die_race.engine.supplies import Pile, Supply
from designlab.die_race.house_rules import Effect, formula
from designlab.die_race.rules import Rules
from designlab.errors import InputError, whole
from designlab.words import plural

_PASSES = {"window": "Not now", "last_call": "End my turn", "bomb": "Let it burn", "boost": "Roll", "roll": "Drive on"}
_PASSES |= {"last_sprint": "Stay where I am"}
ON_TRIAL = "\N{DAGGER}"
"""The name of a card on trial, whatever it is, so that it has the same place in a pile in each game."""


class Setup:
    """All that is fixed under one set of rules, worked out once. Get it from `setup_for`.

    An `extra` card is on trial: it is not in the deck, but comes up once in a game, at a random draw.
    """

    def __init__(self, rules: Rules, extra: Card | None = None) -> None:
        self.rules, self.extra, self.scoring = rules, extra, rules.scoring
        trial = [extra.model_copy(update={"name": ON_TRIAL, "count": 0})] if extra else []
        copies, self.texts = Counter[Supply](), dict[str, str]()
        for row in (*rules.deck, *trial):
            copies[Supply.of(row, rules.max_dice)] += row.count
            self.texts.setdefault(row.name, row.sentence(rules))
        self.fuel, self.bomb, *_ = copies
        self.kinds = sorted(copies, key=lambda card: card.name)
        self.deck = tuple(card for card in self.kinds for _ in range(copies[card]))
        self.places = {card: kind for kind, card in enumerate(self.kinds)}
        house_rules = [rule.effect for rule in rules.house_rules if rule.amount]
        whole("The number of house rules", len(house_rules), 0, MOST_HOUSE_RULES)
        self.effects = [*(card.does for card in self.kinds), *house_rules]
        self.moments = {card.moment for card in self.kinds} | {effect.when for effect in house_rules}
        self.faces = sorted(rules.die_faces)
        self.face_bits = self._face_bits()
        self.card, self.pile = lru_cache(maxsize=4096)(self._card), lru_cache(maxsize=4096)(self._pile)
        self.offers = lru_cache(maxsize=10_000)(self._offers)

        self.records = np.zeros(1, TABLES)
        self.tables = self.records[0]
        fields = {
            **{name: read(rules) for name, read in NUMBERS.items()},
            **{name: rules.by_seat(name) for name in ("head_start", "starting_fuel", "first_turn_actions")},
            "faces": self.faces,
            "face_bits": self.face_bits,
            "unit": typical_sprint(rules),
            "below": list(accumulate(reversed(piles(rules)), initial=0)),
            "moments": sum(1 << getattr(When, moment) for moment in self.moments),
            "reads_roll": any("roll" in effect.uses for effect in self.effects),
            "fuel_kind": self.places[self.fuel],
            "bomb_kind": self.places[self.bomb],
            "extra_kind": self.places[Supply.of(trial[0], rules.max_dice)] if extra else -1,
            "kinds": len(self.kinds),
            "effect_count": len(self.effects),
        }
        for name, value in fields.items():
            if isinstance(value, list | tuple):
                self.tables[name][: len(value)] = value
            else:
                self.tables[name] = value
        known = {row.does for row in standard_deck()}
        inventions = accumulate(card.does not in known for card in self.kinds)
        rows = [
            (*_effect_fields(card.does, card.moment), card.fuel, copies[card], number * (card.does not in known))
            for card, number in zip(self.kinds, inventions, strict=True)
        ] + [(*_effect_fields(effect, effect.when), 0, 0, 0) for effect in house_rules]
        self.tables["effects"][: len(rows)] = rows

    def _face_bits(self) -> int:
        """The bits that a card's dice take, where fuel is rolled when it is drawn."""
        most = max(self.kinds, key=lambda card: card.fuel)
        bits = (len(self.faces) ** most.fuel).bit_length() if self.rules.roll_fuel == "when_drawn" else 0
        if bits + len(self.kinds).bit_length() > 63:
            raise InputError(
                f"{most.name} has {plural(most.fuel, 'die', 'dice')} of {len(self.faces)} faces, which is too many to "
                "roll when it is drawn. Give it less fuel, or roll at the sprint."
            )
        return bits

    def number(self, card: Supply) -> int:
        """The engine's number for a card."""
        digits = 0
        for face in card.faces:
            digits = digits * len(self.faces) + self.faces.index(face)
        return (self.places[card.showing(())] << self.face_bits) + digits + bool(card.faces)

    def _card(self, number: int) -> Supply:
        card = self.kinds[number >> self.face_bits]
        dice = range(card.fuel if number % (1 << self.face_bits) else 0)
        return card.showing(tuple(int(board.face_on(self.tables, number, die)) for die in reversed(dice)))

    def _pile(self, numbers: tuple[int, ...]) -> Pile:
        return Pile(map(self.card, numbers))

    def choice(self, action: Action) -> tuple[int, int, int]:
        """The engine's numbers for an action, as a `CHOICE`."""
        match action:
            case Use(card, target):
                return Verb.use, self.number(card), -1 if target is None else target
            case Pick(_, card, copies):
                return Verb.pick, self.number(card), copies
            case Sprint(number, verb) | Choose(number, verb) | Reroll(number, verb):
                return getattr(Verb, verb.lower()), 0, number
        return Verb.scavenge if action == SCAVENGE else Verb.pass_, 0, 0

    def _offers(self, task: int, has_lifted_dice: bool, choices: bytes) -> tuple[Action, ...]:
        """The actions for the bytes of some `CHOICE`s."""
        asked = Task._fields[task]

        def action(verb: int, card: int, number: int) -> Action:
            match verb:
                case Verb.scavenge:
                    return SCAVENGE
                case Verb.sprint:
                    return Sprint(number)
                case Verb.use:
                    return Use(self.card(card), None if number < 0 else number)
                case Verb.pick:
                    return Pick(asked.rstrip("_").capitalize(), self.card(card), number)
                case Verb.choose:
                    return Choose(number)
                case Verb.reroll:
                    return Reroll(number)
            return Pass("Roll them" if has_lifted_dice else _PASSES.get(asked, "No more"))

        return tuple(action(*numbers) for numbers in iter_unpack("3q", choices))

    def top_stack(self, cards: int, bombs: int) -> tuple[int, int]:
        """The cards and bombs left in the top stack of a deck that has a bomb in each, and these in all."""
        in_stack, bombs_in_stack = board.top_stack(self.tables, cards, bombs)
        return int(in_stack), int(bombs_in_stack)

    def __reduce__(self) -> tuple[object, ...]:
        return setup_for, (self.rules, self.extra)

    def __repr__(self) -> str:
        return "Setup()"


def _effect_fields(effect: Effect, moment: str) -> tuple[int, ...]:
    def facts(text: int | str) -> int:
        is_formula = isinstance(text, str) and text
        return sum(1 << getattr(Fact, name) for name in formula(text, effect.when).uses) if is_formula else -1

    amount = effect.amount if isinstance(effect.amount, int) else 0
    words = getattr(When, moment), getattr(Who, effect.who), getattr(Do, effect.do)
    return (
        *words,
        amount,
        facts(effect.amount),
        facts(effect.only_if),
        hash(str(effect.amount)),
        hash(effect.only_if),
        effect.holder_picks,
    )


def typical_sprint(rules: Rules) -> float:
    """How far four dice go on average, or as many as a sprint may roll; at least 1. Players measure distance by it."""
    for dice in range(min(4, rules.max_dice), 1, -1):
        with suppress(InputError):  # the score may fail for a roll that never comes up
            return max(1.0, abs(float(rules.scoring.odds(dice).mean())))
    return max(1.0, abs(float(rules.scoring.odds(1).mean())))


_setups = lru_cache(maxsize=48)(Setup)


def setup_for(rules: Rules, extra: Card | None = None) -> Setup:
    """The one `Setup` of these rules."""
    return _setups(rules, extra)
