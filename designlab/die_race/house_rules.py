"""House rules as data: when, who, do, amount and only if. Cards are made of the same words."""

import re
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

from pydantic import model_validator

from designlab.errors import InputError
from designlab.odds.formulas.rolls import RollFormula
from designlab.settings import Setting, Settings
from designlab.words import plural

WHEN = {
    "turn_start": "at the start of a turn",
    "turn_end": "at the end of a turn",
    "bomb": "when a bomb is drawn",
    "roll": "before a sprint's roll",
    "sprint": "after a sprint",
    "scavenge": "after a scavenge with no bomb",
}
WHO = {
    "me": "that player",
    "others": "each rival",
    "everyone": "everyone",
    "leader": "the leader",
    "last": "whoever is last",
    "chosen": "a chosen rival",
}
DO = {
    "move": "moves (back, if below 0)",
    "actions": "gets more or fewer actions",
    "dice": "rolls more or fewer dice",
    "draw": "draws cards",
    "discard": "discards cards",
    "lose": "loses cards at random",
    "steal": "is robbed of cards",
    "keep": "keeps cards from a bomb",
    "peek": "looks at the deck's top cards",
}
SIGNED = ("move", "actions", "dice")
"""The verbs whose amount may be below 0."""

MY_FACTS = {
    "lead": "{}'s lead",
    "position": "{}'s space",
    "fuel": "{}'s fuel",
    "cards": "{}'s cards",
    "last": "{} is last",
    "seat": "{}'s seat",
}
"""What a formula may mention of the player whose turn, draw, sprint or card it is, with its words in a sentence."""
THEIR_FACTS = {
    "their_lead": "their own lead",
    "their_position": "their own space",
    "their_fuel": "their own fuel",
    "their_cards": "their own cards",
}
"""The same for each player that the effect touches."""
FACTS = (*MY_FACTS, *THEIR_FACTS, "players", "bombs_drawn", "turn")
SPRINT_FACTS = {"roll": ("dice",), "sprint": ("dice", "distance", "roll")}
_FORMULA = (
    f"{', '.join(MY_FACTS)} (all of the player whose turn, draw, sprint or card it is), {', '.join(THEIR_FACTS)} "
    "(of each player that it touches), players, bombs_drawn, turn, and for a sprint dice, distance and roll"
)

Amount = Annotated[
    int | str, Setting("Amount", f"A number, or a formula of {_FORMULA}.", limits=(-1_000, 1_000), slider=(-10, 10))
]
OnlyIf = Annotated[str, Setting("Only if", "A test, such as lead < 0.")]


@lru_cache(maxsize=256)
def formula(text: str, when: str) -> RollFormula:
    """The formula of an amount or a condition, with the facts that it may use at this moment."""
    return RollFormula(text, (*FACTS, *SPRINT_FACTS.get(when, ())))


class Effect(NamedTuple):
    """What a house rule or a card does."""

    when: str
    who: str
    do: str
    amount: int | str
    only_if: str = ""
    on_card: bool = True

    @property
    def uses(self) -> set[str]:
        """The facts that its formulas mention."""
        texts = [text for text in (self.amount, self.only_if) if text and isinstance(text, str)]
        return {name for text in texts for name in formula(text, self.when).uses}

    @property
    def holder_picks(self) -> bool:
        """Whether it makes a player discard cards of their own choice. A card aimed at others works as Dynamite."""
        return self.do == "discard" and self.amount != 0 and (self.who == "me" or not self.on_card)

    def check(self) -> None:
        """Refuse an effect that cannot be carried out, with the reason."""
        if self.uses & THEIR_FACTS.keys() and self.do not in DO:
            raise InputError("This effect touches only its holder, so write fuel, not their_fuel, and so on.")
        if isinstance(self.amount, int) and self.amount < 0 and self.do not in SIGNED:
            raise InputError(f"The amount is a number of cards here, so it cannot be {self.amount}.")
        if (self.who, self.do) == ("me", "steal"):
            raise InputError("Nobody can steal from themselves. Choose who is robbed, such as a chosen rival.")

    @property
    def for_own_turn(self) -> bool:
        """Whether a card that is played to do this must wait for its holder's turn."""
        return self.who == "me" and self.do not in ("move", "return_scrap")

    def sentence(self, occasion: str, me: str, rules: Any, portion: str = "") -> str:
        """The effect in English, after the words of the `occasion`. With no `rules`, the standard ones hold.

        `me` names the player whose turn, draw, sprint or card it is. A `portion`, such as "half of their pile",
        stands in for the number of cards discarded.
        """
        who = me if self.who == "me" else WHO[self.who]
        less = self.do in SIGNED and bool(re.fullmatch(r"-\w+", str(self.amount)))
        size = str(self.amount).removeprefix("-" * less)
        count = int(size) if isinstance(self.amount, int) else f"({self._worded(size, me)})"
        cards, spaces, actions = (f"{count} {word}{'' if count == 1 else 's'}" for word in ("card", "space", "action"))
        more, mine = "fewer" if less else "more", self.who == "me"
        this_turn = "this turn" if mine and self.when != "bomb" else "this turn if it is theirs, or else in their next"
        if self.when == "turn_end" or (self.when == "bomb" and rules and rules.after_bomb == "turn_ends"):
            this_turn = "in their next turn"
        own_cards = "(?:their_)?cards" if mine else "their_cards"
        if hand_limit := re.fullmatch(rf"{own_cards} *- *(\d+)", str(self.amount)):
            portion = f"down to {plural(int(hand_limit[1]), 'card')}"
        is_chosen = self.holder_picks or (rules and rules.dynamite_picks == "victim")
        deed = {
            "move": f"{who} goes {'back' if less else 'forward'} {spaces}",
            "actions": f"{who} gets {actions} {more} {this_turn}",
            "dice": f"{who} rolls {count} {'die' if count == 1 else 'dice'} {more}"
            + ("" if mine and self.when == "roll" else " in their next sprint"),
            "draw": f"{who} draws {cards}",
            "discard": f"{who} discards {portion or cards} {'of their choice' if is_chosen else 'at random'}",
            "lose": f"{who} loses {cards} at random",
            "steal": f"{me} steals {cards} at random from {who}",
            "keep": f"{who} may keep {cards} from {'it' if self.when == 'bomb' else 'the next bomb'}",
            "peek": f"{who} looks at the top {cards} of the deck",
        }[self.do]
        return f"{occasion} {deed}{self.condition(me)}."

    def condition(self, me: str) -> str:
        """The clause ", if …" of its sentence, or nothing if it always happens."""
        return f", if {self._worded(self.only_if, me)}" if self.only_if else ""

    def _worded(self, text: str, me: str) -> str:
        """A formula with each fact about a player spelled out, so that it says whose fuel or lead it means."""
        words = {name: phrase.format(me) for name, phrase in MY_FACTS.items()}
        words |= {name: words[name.removeprefix("their_")] for name in THEIR_FACTS} if self.who == "me" else THEIR_FACTS
        return re.sub(r"\w+", lambda name: words.get(name[0], name[0]), text)


_OCCASIONS = {
    "turn_start": ("At the start of each turn", "the current player"),
    "turn_end": ("At the end of each turn", "the current player"),
    "bomb": ("When a bomb is drawn", "its drawer"),
    "roll": ("Before each sprint's roll", "the sprinter"),
    "sprint": ("After each sprint", "the sprinter"),
    "scavenge": ("After each scavenge that turns up no bomb", "the scavenger"),
}


class HouseRule(Settings):
    """A rule of the designer's own.

    >>> HouseRule(when="bomb", who="me", do="move", amount="-5").sentence()
    'When a bomb is drawn, its drawer goes back 5 spaces.'
    """

    when: Annotated[str, Setting("When", choices=WHEN)]
    who: Annotated[str, Setting("Who", "Nobody leads or is last while that place is tied.", choices=WHO)] = "me"
    do: Annotated[str, Setting("Does", choices=DO)]
    amount: Amount = 1
    only_if: OnlyIf = ""

    @property
    def effect(self) -> Effect:
        return Effect(self.when, self.who, self.do, self.amount, self.only_if.strip(), on_card=False)

    def sentence(self, rules: Any = None) -> str:
        occasion, me = _OCCASIONS[self.when]
        return self.effect.sentence(f"{occasion},", me, rules)

    @classmethod
    def examples(cls) -> dict[str, Self]:
        return {
            "The bomb's drawer goes back": cls(when="bomb", do="move", amount=-5),
            "Whoever is behind rolls an extra die": cls(when="roll", do="dice", only_if="lead < 0"),
            "Whoever is last rolls an extra die": cls(when="roll", do="dice", only_if="last"),
            "Whoever is behind gets an extra action": cls(when="turn_start", do="actions", only_if="lead < 0"),
            "A big sprint earns more": cls(when="sprint", do="move", amount=10, only_if="dice >= 5"),
            "The leader discards each turn": cls(when="turn_start", who="leader", do="discard"),
            "Everyone keeps a card from a bomb": cls(when="bomb", who="everyone", do="keep"),
            "A hand limit of four cards": cls(when="turn_end", do="discard", amount="cards - 4"),
            "Unspent fuel rolls you on at a bomb": cls(when="bomb", who="everyone", do="move", amount="their_fuel"),
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.effect.check()
        return self
