"""Exact questions: the bomb's clock, and what a hand holds."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Annotated

from designlab.doomsday.cards import MAX_CARDS, glossary
from designlab.doomsday.hands import combo_chance, holding_chance
from designlab.doomsday.moves import player
from designlab.doomsday.rules import MAX_HAND, Rules
from designlab.doomsday.timer import clock
from designlab.errors import InputError, unknown, whole
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row
from designlab.odds import Distribution
from designlab.words import listing, number, one_in, ordinal, percent, plural

MoreCards = Annotated[
    int,
    Setting(
        "Other cards added",
        "Try a deck that is larger or smaller than the card list.",
        limits=(-MAX_CARDS, MAX_CARDS),
        slider=(-10, 40),
        step=10,
    ),
]
DECK_SIZES = (20, 30, 40, 50, 60, 80, 100)
FRESH_HAND = "The hand is dealt fresh from the whole deck; a player who keeps a card and waits does better"


@question(
    "When does the bomb go off?",
    uses=("players", "minutes", "ending", "hand_size", "opening_hand", "dashboard_cards", "actions", "deck"),
    main=("drawn", "give_or_take", "held_out", "minutes", "players"),
    live=("drawn", "give_or_take"),
)
def doomsday_clock(
    rules: Rules,
    drawn: Annotated[int, Setting("Cards drawn a turn", limits=(1, MAX_HAND), slider=(2, 5))] = 3,
    give_or_take: Annotated[
        int, Setting("Give or take", "Each number in the range is as likely.", limits=(0, MAX_HAND), slider=(0, 1))
    ] = 1,
    held_out: Annotated[
        int,
        Setting("Held out of a reshuffle", "In hands, dashboards and tanks.", limits=(0, MAX_CARDS), slider=(0, 24)),
    ] = 8,
    more_cards: MoreCards = 0,
) -> Answer:
    whole(f"With {plural(drawn, 'card')} drawn a turn, give or take", give_or_take, 0, drawn - 1)
    counts = [_possible_draw(rules, count) for count in range(drawn - give_or_take, drawn + give_or_take + 1)]
    cards = rules.cards + more_cards
    timer = clock(rules, Distribution.from_weights(Counter(counts)), held_out, cards=cards)
    certain = len(timer.turn.outcomes) == 1
    draws = f"{counts[0]} to {counts[-1]} cards" if counts[0] < counts[-1] else plural(counts[0], "card")
    chances = {
        "First seat draws the last card": timer.last_card[0],
        "First seat plays the last turn": timer.last_turn[0],
    }
    return Answer(
        f"The bomb's time is up on turn {number(timer.turn.mean())}{'' if certain else ' on average'}: at {draws} a "
        f"turn, a deck of {cards} then runs out for the {ordinal(rules.minutes)} time. {_last_turn(timer.last_turn)}",
        {"Average turn": timer.turn.mean(), "Turns each": timer.turn.mean() / rules.players, **chances},
        [
            {
                "Turn": turn,
                "Last card to": player((turn - 1) % rules.players),
                "Chance": chance,
                "By then": timer.turn.at_most(turn),
            }
            for turn, chance in timer.turn.items()
        ],
        Chart("stacked", "Turn", "Chance", series="Last card to"),
        chances=("Chance", "By then", *chances),
        assumptions=(
            f"A first turn only tops up the opening hand; each later turn draws {draws}",
            f"Each reshuffle lacks {plural(held_out, 'card')}",
        ),
    )


def _possible_draw(rules: Rules, wanted: int) -> int:
    """The nearest number of cards that a turn can draw. It refills the dashboard's cards, and one for each action."""
    most = rules.dashboard_cards + rules.actions
    if not any(card.effect == "draw" and card.count for card in rules.deck):
        most = min(most, rules.hand_size)
    return max(rules.dashboard_cards, min(wanted, most))


def _last_turn(chances: tuple[Fraction, ...]) -> str:
    best = max(chances)
    if not best:
        return "Nobody gets to play a turn."
    how_often = "" if best == 1 else f" {percent(best)} of the time"
    return f"{player(chances.index(best))} plays the last turn{how_often}."


@question(
    "How often does a hand hold Shift to 4 with Shift to 3?",
    uses=("hand_size", "deck"),
    main=("more_copies", "more_cards", "hand_size"),
    live=("more_copies", "more_cards"),
)
def doomsday_combo(
    rules: Rules,
    more_copies: Annotated[
        int, Setting("Requisites added", "More copies of the card that is needed.", limits=(0, 100), slider=(0, 4))
    ] = 0,
    more_cards: MoreCards = 0,
    card: Annotated[str, Setting("Card", "A card with a requisite. Leave it empty for the first in the deck.")] = "",
) -> Answer:
    by_name = glossary(rules.deck).cards
    if not (needy := [each.name for each in by_name.values() if each.needs]):
        raise InputError("No card of this deck has a requisite. Name one in the “needs” column of the card list.")
    if card and card not in needy:
        raise unknown("card with a requisite", card, needy)
    payoff = by_name[card or needy[0]]
    requisite = by_name[payoff.needs]
    hand, copies = rules.hand_size, requisite.count + more_copies
    cards = _deck_size(rules, more_cards + more_copies, copies + payoff.count)
    both = combo_chance(cards, hand, copies, payoff.count)
    metrics = {"Holds both": both, "Requisite, given the card": both / holding_chance(cards, hand, payoff.count)}
    rows = _by_deck_and_copies(partial(combo_chance, payoffs=payoff.count), cards, copies, hand, payoff.count)
    return Answer(
        f"With {plural(copies, 'copy', 'copies')} of “{requisite.name}” and {payoff.count} of “{payoff.name}” among "
        f"{cards} cards, a hand of {hand} holds both {percent(both)} of the time ({one_in(both)}).",
        metrics,
        rows,
        Chart("lines", "Deck size", tuple(rows[0])[1:], y_title="Chance to hold both"),
        chances=(*metrics, *list(rows[0])[1:]),
        assumptions=(FRESH_HAND, f"The table counts copies of {requisite.name}"),
    )


@question(
    "How often does a hand hold an answer to an attack?",
    uses=("hand_size", "deck"),
    main=("more_copies", "more_cards", "hand_size"),
    live=("more_copies", "more_cards"),
)
def doomsday_answer(
    rules: Rules,
    more_copies: Annotated[int, Setting("Negations added", limits=(0, 100), slider=(0, 4))] = 0,
    more_cards: MoreCards = 0,
) -> Answer:
    hand, copies = rules.hand_size, glossary(rules.deck).negations + more_copies
    attacks = sum(card.count for card in rules.deck if card.effect in ("slow", "slow_all"))
    cards = _deck_size(rules, more_cards + more_copies, copies + attacks)
    answer, attack = holding_chance(cards, hand, copies), holding_chance(cards, hand, attacks)
    rows = _by_deck_and_copies(holding_chance, cards, copies, hand)
    names = [card.name for card in rules.deck if card.effect == "negate" and card.count]
    return Answer(
        f"With {plural(copies, 'negation')} among {cards} cards, a hand of {hand} holds one {percent(answer)} "
        f"of the time; it holds an attack {percent(attack)} of the time.",
        {"Holds an answer": answer, "Holds an attack": attack},
        rows,
        Chart("lines", "Deck size", tuple(rows[0])[1:], y_title="Chance to hold an answer"),
        chances=("Holds an answer", "Holds an attack", *list(rows[0])[1:]),
        assumptions=(
            FRESH_HAND,
            f"An answer is a card that negates ({listing(names)}); an attack slows a rival",
            "A card in the hand counts, whatever it costs or needs",
        ),
    )


def _deck_size(rules: Rules, added: int, needed: int) -> int:
    return whole("The size of the deck with the cards added", rules.cards + added, max(needed, rules.hand_size), 2_000)


def _by_deck_and_copies(
    chance: Callable[[int, int, int], Fraction], cards: int, copies: int, hand: int, others: int = 0
) -> list[Row]:
    """A row for each size of deck and a column for each number of copies, with the present ones among them."""
    counts = sorted({1, 2, 3, 4, copies or 1})
    counts = [count for count in counts if count + others <= cards]
    sizes = [size for size in sorted({*DECK_SIZES, cards}) if size >= max(hand, counts[-1] + others)]
    return [
        {"Deck size": size, **{plural(n, "copy", "copies"): chance(size, hand, n) for n in counts}} for size in sizes
    ]
