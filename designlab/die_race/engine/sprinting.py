"""A sprint: spend fuel, roll, improve the roll, and move."""

from collections.abc import Generator
from functools import lru_cache
from typing import Any

from designlab.die_race.engine.actions import Ask, Pass, Steps, Task, picks_of
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.choices import named, offers, use_card
from designlab.die_race.engine.pieces import PILES_REMEMBERED, Moment, Pile, Supply, minus, plus
from designlab.model.words import plural

ROLL, DRIVE = Pass("Roll"), Pass("Drive on")


def sprint(board: Board, seat: int, dice: int) -> Steps:
    pile = board.piles[seat]
    spent = _only_payment(pile, dice) or (yield from _choose_payment(seat, pile, dice))
    pile, scrapped, returning = _settle(pile, spent)
    board.lay(seat, pile)
    board.scrap_cards(scrapped)
    board.played += spent
    board.sprints.append(dice)
    board.dice, board.nitrous = (), 0
    if board.log is not None:
        board.say(seat, f"sprints on {named(spent)}")
    boost_first = pile.on_roll and board.rules.nitrous_use == "before_roll"
    if boost_first:
        yield from _improve(board, seat, ROLL, Task("boost", dice), "boost")
    if board.kit.rolls_when_drawn:
        board.dice = tuple(sorted(face for card in spent for face in card.faces))
    else:
        board.dice = board.roll(seat, dice)
    if board.log is not None:
        board.say(seat, f"{'shows' if board.kit.rolls_when_drawn else 'rolls'} {', '.join(map(str, board.dice))}")
    if pile.on_roll:
        moments: tuple[Moment, ...] = ("reroll",) if boost_first else ("reroll", "boost")
        yield from _improve(board, seat, DRIVE, Task("roll", dice), *moments)
    distance = board.kit.distance(board.dice, board.nitrous)
    board.advance(seat, distance)
    if board.log is not None:
        board.say(seat, f"drives {plural(distance, 'space')}, to space {board.positions[seat]}")
    if board.kit.rolls_when_drawn:
        for card in returning:  # it has stayed in the pile, and needs a fresh roll
            board.lay(seat, plus(minus(board.piles[seat], card), board.rolled(seat, card)))


def _improve(board: Board, seat: int, done: Pass, task: Task, *moments: Moment) -> Steps:
    """Offer the sprinter's cards. Nitrous Oxide comes after any reroll, so it closes the rerolls."""
    while uses := offers(board, seat, board.piles[seat].usable(*moments)):
        choice = yield seat, (done, *uses), task
        if isinstance(choice, Pass):
            return
        yield from use_card(board, seat, choice)
        if choice.card.ability.moment == "boost":
            moments = ("boost",)


@lru_cache(maxsize=PILES_REMEMBERED)
def _spendable(pile: Pile, dice: int) -> tuple[Supply, ...]:
    """The kinds of card that are part of some way to pay for exactly this many dice."""
    return tuple(card for card in pile.kinds if card.fuel and minus(pile, card).can_pay(dice - card.fuel))


@lru_cache(maxsize=PILES_REMEMBERED)
def _only_payment(pile: Pile, dice: int) -> tuple[Supply, ...]:
    """The cards for this many dice, or none if there is a choice."""
    kinds = _spendable(pile, dice)
    cards = tuple(card for card in pile if card in kinds)
    if len(kinds) == 1:
        return cards[: dice // kinds[0].fuel]
    return cards if sum(card.fuel for card in cards) == dice else ()


def _choose_payment(seat: int, pile: Pile, dice: int) -> Generator[Ask, Any, tuple[Supply, ...]]:
    spent: tuple[Supply, ...] = ()
    owed = dice
    while owed and not _only_payment(pile, owed):
        pick = yield seat, picks_of("spend", _spendable(pile, owed)), Task("spend", dice, spent)
        spent, pile, owed = (*spent, pick.card), minus(pile, pick.card), owed - pick.card.fuel
    return spent + _only_payment(pile, owed)


@lru_cache(maxsize=PILES_REMEMBERED)
def _settle(pile: Pile, spent: tuple[Supply, ...]) -> tuple[Pile, tuple[Supply, ...], tuple[Supply, ...]]:
    """The pile after a sprint, the spent cards that are scrapped, and those that come back."""
    scrapped = tuple(card for card in spent if not card.ability.survives_sprints)
    for card in scrapped:
        pile = minus(pile, card)
    return pile, scrapped, tuple(card for card in spent if card.ability.survives_sprints)
