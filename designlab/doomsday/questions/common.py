"""What the questions about Doomsday Race have in common."""

from dataclasses import replace
from typing import Annotated, Any

from designlab.doomsday.box import BOX
from designlab.doomsday.cards import Card, glossary
from designlab.doomsday.rules import Rules
from designlab.errors import InputError, unknown
from designlab.model import Answer, Question, Setting
from designlab.words import listing

BotName = Annotated[str, BOX.bot_setting()]
ComboCard = Annotated[str, Setting("Card", "A card with a requisite. Leave it empty for the first in the deck.")]
MoreRequisites = Annotated[
    int, Setting("Requisites added", "More copies of the card that is needed.", limits=(0, 100), slider=(0, 4))
]

DOUBTS = ("own_dashboard",)
"""The open rule that changes play most."""
OTHER_READINGS: dict[str, dict[str, object]] = {
    "Equal turns for all": {"ending": "finish_round"},
    "Dashboard only in rivals' turns": {"own_dashboard": False},
    "A three-minute bomb": {"minutes": 3},
}


def combo_card(rules: Rules, name: str) -> tuple[Card, Card]:
    """The named card, or else the first that has a requisite, and that requisite."""
    cards = glossary(rules.deck).cards
    needy = [card.name for card in cards.values() if card.needs]
    if not needy:
        raise InputError("No card of this deck has a requisite. Name one in the “needs” column of the card list.")
    if name and name not in needy:
        raise unknown("card with a requisite", name, needy)
    card = cards[name or needy[0]]
    return card, cards[card.needs]


def with_deck_notice(question: Question) -> Question:
    """A simulated answer is about the whole deck, so say beside the headline how much of that is a stand-in."""

    def noted(rules: Rules, **params: Any) -> Answer:
        answer = question.function(rules, **params)
        if too_dear := [card.name for card in rules.deck if card.count and card.cost > rules.tank_size]:
            answer = answer.noting(f"A full tank cannot pay for {listing(too_dear)}.")
        if made_up := sum(card.count for card in rules.deck if card.origin == "assumed"):
            return answer.noting(
                f"{made_up} of the {rules.cards} cards are assumed, so this describes a stand-in deck."
            )
        return answer

    return replace(question, function=noted)
