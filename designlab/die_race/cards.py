"""The cards of Die Race 2000. A card is a row of data."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from designlab.die_race.house_rules import DO, WHEN, WHO, Amount, Effect, OnlyIf
from designlab.errors import InputError, whole
from designlab.files.card_lists import read_cards
from designlab.odds.draws import MAX_PIECES
from designlab.settings import Setting, Settings
from designlab.words import plural

NAMED_EFFECTS = {
    "none": "no effect",
    "bomb": "bomb",
    "nitrous": "raise a multiplier",
    "dynamite": "destroy part of a rival's pile",
    "bomb_proof": "survives bombs",
    "solar": "returns after a sprint",
    "suppression": "save cards from a bomb",
    "double_draw": "draw several cards at once",
    "extra_actions": "extra actions",
    "return_scrap": "return scrap to the deck",
    "reroll": "reroll dice",
}
USUAL = "usual"
_USUAL_EFFECTS = {
    "dynamite": Effect("played", "chosen", "discard", 0),
    "extra_actions": Effect("played", "me", "actions", 2),
    "nitrous": Effect("played", "me", "nitrous", 1),
    "reroll": Effect("played", "me", "reroll", 1),
    "suppression": Effect("played", "me", "suppression", 0),
    "double_draw": Effect("played", "me", "double_draw", 2),
    "return_scrap": Effect("played", "me", "return_scrap", 0),
    **{verb: Effect("played", "chosen" if verb in ("discard", "lose", "steal") else "me", verb, 1) for verb in DO},
}
"""With an amount of 0, the rules say how much."""

_OCCASIONS = {
    "drawn": "When it is drawn",
    "turn_start": "At the start of its holder's turn",
    "turn_end": "At the end of its holder's turn",
    "bomb": "When a bomb is drawn",
    "roll": "Before its holder's roll",
    "sprint": "After its holder's sprint",
    "scavenge": "After its holder's scavenge, if that turns up no bomb",
}
_CARD_WHEN = {USUAL: "as usual", "played": "when it is played", "drawn": "when it is drawn"}
_PORTIONS = {"half": "half of their pile", "two": "2 cards", "three": "3 cards"}


class Card(Settings):
    """`count` copies of a card that gives `fuel` dice and has an `effect` of strength `amount`.

    The effect, which may also be given as `do`, is one of version 1.1 or any verb of a house rule.

    >>> Card(name="Thief", do="steal", who="leader").sentence()
    'Play it between actions: its holder steals 1 card at random from the leader.'
    """

    other_names: ClassVar[dict[str, str]] = {
        "NitroGlycerine": "Dynamite",
        "NitroGlycerine (Dynamite)": "Dynamite",
        "Fire Suppression Unit": "Fire Suppression",
    }
    """Dan Isaac's other names for these cards, which a card list may use."""

    name: str
    count: Annotated[int, Setting("Count", limits=(0, MAX_PIECES), slider=(0, 6))] = 1
    fuel: Annotated[int, Setting("Fuel", limits=(0, 20), slider=(0, 4))] = 0
    effect: Annotated[str, Setting("Effect", choices=NAMED_EFFECTS | DO)] = "none"
    amount: Amount = 0
    """0 gives the effect its usual strength."""
    when: Annotated[str, Setting("When", "Unless played or drawn, it works while held.", choices=_CARD_WHEN | WHEN)] = (
        USUAL
    )
    who: Annotated[str, Setting("Who", choices={USUAL: "as usual", **WHO, "me": "its holder"})] = USUAL
    only_if: OnlyIf = ""

    @property
    def is_plain_fuel(self) -> bool:
        return self.fuel == 1 and self.effect == "none"

    @property
    def does(self) -> Effect:
        """What the card does, as an `Effect`, with the usual moment, target and amount filled in."""
        usual = _USUAL_EFFECTS.get(self.effect, Effect("never", "me", self.effect, 0))
        chosen = {name: value for name in ("when", "who") if (value := getattr(self, name)) != USUAL}
        return usual._replace(**chosen, amount=self.amount or usual.amount, only_if=self.only_if.strip())

    def relevant(self) -> list[str]:
        does = self.does
        idle = () if does.do in DO else ("when", "who", *(("amount", "only_if") if does.when == "never" else ()))
        return [name for name, value in self if name not in idle or value not in (USUAL, 0, "")]

    def sentence(self, rules: Any = None) -> str:
        fuel = f"Fuel for {plural(self.fuel, 'die', 'dice')}." if self.fuel and self.effect != "bomb" else ""
        return f"{fuel} {self._ability(rules)}".strip() or "Does nothing."

    def _ability(self, rules: Any) -> str:
        does, amount = self.does, self.does.amount

        def rule(name: str, usual: str) -> str:
            return str(getattr(rules, name, usual))

        if does.do in DO:
            played = f"Play it {'on your own turn' if does.for_own_turn else 'between actions'}:"
            occasion = played if does.when == "played" else f"{_OCCASIONS[does.when]},"
            portion = "" if amount else _PORTIONS[rule("dynamite_takes", "half")]
            return does.sentence(occasion, "its holder", rules, portion)
        keeps = f"{amount} cards" if amount else _PORTIONS[rule("suppression_keeps", "two")].replace("their", "your")
        timing = rule("nitrous_use", "after_roll").removesuffix("_roll")
        times = "" if amount == 1 else f", {amount} times"
        but_bombs = " other than bombs" if rule("returned_scrap", "") == "no_bombs" else ""
        said = {
            "none": "",
            "bomb": "Show it at once: it goes off",
            "bomb_proof": "A bomb leaves it in your pile",
            "solar": "It comes back to your pile after a sprint",
            "nitrous": f"Play it {timing} your roll: add 1 to one of the numbers that you multiply{times}",
            "reroll": f"Play it after your roll: reroll any of the dice{times or ', once'}",
            "suppression": f"When a bomb takes your pile, keep {keeps}; this card may be one of them",
            "double_draw": f"Once a turn, show it to draw {amount} cards in one scavenge, and keep it",
            "return_scrap": f"Play it between actions: shuffle {f'up to {amount}' if amount else 'any number of'} "
            f"cards{but_bombs} from the scrap yard into the deck",
        }[does.do]
        return said and f"{said}{does.condition('its holder')}."

    @classmethod
    def examples(cls) -> dict[str, Self]:
        cards = (
            cls(name="Jerry Can", fuel=3),
            cls(name="Thief", effect="steal", who="chosen", amount=1),
            cls(name="Binoculars", effect="peek", amount=3),
            cls(name="Pothole", effect="move", when="drawn", amount=-5),
            cls(name="Shortcut", effect="move", amount=10),
        )
        return {card.name: card for card in cards}

    @model_validator(mode="before")
    @classmethod
    def _accept_do(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if name != "do"} | (
            {"effect": values["do"]} if "do" in values else {}
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        does = self.does
        if does.do in DO:
            does.check()
            return self
        named = f"The effect “{NAMED_EFFECTS[self.effect]}”"
        times = (USUAL, "played") if self.effect in _USUAL_EFFECTS else (USUAL,)
        if self.when not in times or self.who not in (USUAL, "me"):
            raise InputError(f"{named} has its own time and player, so leave When and Who as usual.")
        if self.only_if and does.when == "never":
            raise InputError(f"{named} always holds, so leave Only if empty.")
        whole("Amount", self.amount, 0, 10)
        does.check()
        return self


@cache
def standard_deck() -> tuple[Card, ...]:
    """The deck of version 1.1, from the package. The copy in `data/` is the designer's to edit."""
    return read_cards(Path(__file__).with_name("standard_deck.csv"), Card)


def read_deck(path: str | PathLike[str]) -> tuple[Card, ...]:
    """A deck from a CSV, TSV or XLSX file. The cards of version 1.1 need only a name and a count."""
    return read_cards(path, Card, known=standard_deck())
