"""The rules of Doomsday Race, Aetherknight's unfinished deck for the card game Dvorak.

Every card adds the speed that is printed in its corner. Some cost tank points (TP), and some have a requisite: another
card that must have been played in the same turn. A rival's card that meets a requisite is a proxy.
"""

from collections.abc import Iterable
from os import PathLike
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from designlab import model
from designlab.doomsday.cards import MAX_CARDS, Card, check_deck, deck_assumptions, read_deck, standard_deck
from designlab.errors import InputError, whole
from designlab.model import assumed, written
from designlab.model.rules import FairGap
from designlab.words import plural

MAX_HAND = 12
ENDINGS = {
    "at_once": "the moment the deck runs out",
    "finish_turn": "at the end of that turn",
    "finish_round": "when all have had equal turns",
}
ATTACK_TARGETS = {"any": "any rival, in any turn", "driver": "only a rival whose turn it is"}
NEGATIONS = {"everything": "the effect, the corner speed and the requisite it meets", "effect": "only the effect"}
RESHUFFLES = {"at_once": "as soon as the deck is empty", "when_needed": "when the next card is needed"}


class Rules(model.Rules):
    """The written rules, with our filler cards. `deck` can be set to cards or to a file."""

    game: ClassVar[str] = "doomsday"
    title: ClassVar[str] = "Doomsday Race"
    designer: ClassVar[str] = "Aetherknight"
    sheet: ClassVar[str] = "deck"

    players: Annotated[int, written("Players", "Written for 2 or more.", limits=(2, 8), slider=(2, 5))] = 2
    minutes: Annotated[
        int, written("Minutes on the bomb", "Each pass through the deck is one minute.", limits=(1, 20), slider=(1, 4))
    ] = 2
    ending: Annotated[str, written("The bomb goes off", choices=ENDINGS)] = "at_once"
    hand_size: Annotated[int, written("Hand size", limits=(1, MAX_HAND), slider=(2, 7))] = 4
    dashboard_cards: Annotated[
        int, written("Cards to the dashboard", "Face down, in each turn.", limits=(0, MAX_HAND), slider=(0, 3))
    ] = 2
    actions: Annotated[
        int, written("Actions", "They must last until your next turn.", limits=(1, MAX_HAND), slider=(1, 5))
    ] = 3
    tank_size: Annotated[int, written("Most TP in a tank", limits=(0, 20), slider=(0, 8))] = 5
    proxy: Annotated[bool, written("A rival's card can meet a requisite")] = True
    opening_hand: Annotated[
        int, assumed("Opening hand", "Dvorak deals five, but the hand limit is four.", limits=(0, 12), slider=(0, 5))
    ] = 4
    own_dashboard: Annotated[
        bool,
        assumed(
            "Dashboard cards work in one's own turn",
            "The text allows three actions in a turn, yet leaves only two cards in the hand.",
        ),
    ] = True
    off_turn_hand: Annotated[bool, assumed("Hand cards work in a rival's turn")] = False
    cutting_in: Annotated[
        str,
        assumed(
            "In a rival's turn",
            choices={"at_the_end": "a negation answers an action at once; other cards wait for the turn's end"},
        ),
    ] = "at_the_end"
    negation_stops: Annotated[str, assumed("A negation stops", choices=NEGATIONS)] = "everything"
    counter_negation: Annotated[bool, assumed("A negation can be negated")] = True
    attack_target: Annotated[str, assumed("An attack on one rival hits", choices=ATTACK_TARGETS)] = "any"
    dashboard_to_tank: Annotated[
        str,
        assumed("Unused dashboard cards give", choices={"one": "1 TP, the card put down first", "each": "1 TP each"}),
    ] = "one"
    spent_tp: Annotated[
        str,
        assumed(
            "Spent TP",
            "A card's cost is paid first, even if the card is then negated.",
            choices={"discarded": "goes to the discards", "removed": "leaves the game"},
        ),
    ] = "discarded"
    no_discards: Annotated[
        str,
        assumed("With no discards after a reshuffle, TP", choices={"deck": "comes from the deck", "lost": "is lost"}),
    ] = "deck"
    tp_speed: Annotated[
        int, assumed("Speed for each TP left at the end", limits=(0, 1_000), slider=(0, 20), step=5)
    ] = 0
    reshuffle: Annotated[
        str,
        assumed("The discards are reshuffled", "If there are none, the deck has run out again.", choices=RESHUFFLES),
    ] = "at_once"
    tie_break: Annotated[
        str, assumed("Tied speeds", choices={"shared": "the tied share the win", "most_tp": "the fullest tank wins"})
    ] = "shared"
    turn_limit: Annotated[
        int, assumed("Turn limit", "Stops a stalled simulation.", limits=(1, 100_000), slider=(50, 500), step=50)
    ] = 300
    deck: Annotated[tuple[Card, ...], assumed("Deck", "Each row is marked written or assumed.")] = Field(
        default_factory=standard_deck
    )

    fair_gap: FairGap = 5.0

    @property
    def cards(self) -> int:
        return sum(card.count for card in self.deck)

    def idle(self) -> set[str]:
        effects = {card.effect for card in self.deck if card.count}
        matters = {
            **dict.fromkeys(("negation_stops", "counter_negation"), "negate" in effects),
            **dict.fromkeys(("own_dashboard", "dashboard_to_tank"), self.dashboard_cards > 0),
            "attack_target": "slow" in effects,
            "no_discards": "gain_tp" in effects,
            "spent_tp": "burn" in effects or any(card.cost and card.count for card in self.deck),
        }
        return {name for name, does in matters.items() if not does}

    def assumptions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """What we assume where the rules are silent, in words. Of the deck, only the rows marked as ours count."""
        named = list(self.fields() if names is None else names)
        others = super().assumptions(name for name in named if name != "deck")
        return (*deck_assumptions(self.deck), *others) if "deck" in named else others

    @model_validator(mode="before")
    @classmethod
    def _accept_a_file(cls, values: dict[str, Any]) -> dict[str, Any]:
        deck = values.get("deck")
        return {**values, "deck": read_deck(deck)} if isinstance(deck, str | PathLike) else values

    @model_validator(mode="after")
    def _check(self) -> Self:
        whole("The number of cards in the deck", self.cards, 1, MAX_CARDS)
        check_deck(self.deck)
        self.check_deal(self.cards)
        if self.dashboard_cards > self.hand_size:
            raise InputError(
                f"A hand of {self.hand_size} cannot put {self.dashboard_cards} cards on the dashboard.",
                setting="dashboard_cards",
            )
        return self

    def check_deal(self, cards: int) -> None:
        if cards <= self.players * self.opening_hand:
            raise InputError(
                f"A deck of {plural(cards, 'card')} is too small: {self.players} opening hands of "
                f"{self.opening_hand} leave nothing to draw. Add cards, or seat fewer players."
            )
