"""Choices that several parts of the game put to a player."""

from collections import Counter
from collections.abc import Generator, Iterable
from typing import Any

from designlab.die_race.engine.actions import Ask, Pass, Step, Steps, Task, Use, picks_of
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.pieces import Pile, Supply, minus
from designlab.model.words import listing

NO_MORE = Pass("No more")


def offers(board: Board, seat: int, cards: Iterable[Supply]) -> tuple[Use, ...]:
    uses: tuple[Use, ...] = ()
    for card in cards:
        uses += card.ability.offers(board, seat, card)
    return uses


def use_card(board: Board, seat: int, action: Use) -> Steps:
    board.played.append(action.card)
    if board.log is not None:
        target = "" if action.target is None else f" on Player {action.target + 1}"
        board.say(seat, f"uses {action.card.name}{target}")
    if steps := action.card.ability.use(board, seat, action):
        yield from steps


def pick_cards(
    seat: int, step: Step, pile: Pile, count: int, *, may_stop: bool = False
) -> Generator[Ask, Any, tuple[Supply, ...]]:
    """Have a player pick `count` cards of a pile. Nobody is asked where there is no choice."""
    picked: tuple[Supply, ...] = ()
    while len(picked) < count and pile.size:
        wanted, card = count - len(picked), pile.cards[0]
        if may_stop or (len(pile.kinds) > 1 and wanted < pile.size):
            picks = picks_of(step, pile.kinds)
            choice = yield seat, (NO_MORE, *picks) if may_stop else picks, Task(step, wanted, picked)
            if isinstance(choice, Pass):
                break
            card = choice.card
        picked, pile = (*picked, card), minus(pile, card)
    return picked


def named(cards: Iterable[Supply]) -> str:
    """Cards as the log lists them: "Fuel × 2 and Dynamite"."""
    names = Counter(card.name for card in cards)
    return listing(name if copies == 1 else f"{name} × {copies}" for name, copies in names.items())
