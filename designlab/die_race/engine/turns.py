"""The course of a race, turn by turn."""

from itertools import cycle

from designlab.die_race.engine.actions import ACT, WINDOW, Pass, Scavenge, Sprint, Steps
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.choices import offers, use_card
from designlab.die_race.engine.scavenging import explode
from designlab.die_race.engine.sprinting import sprint
from designlab.model.words import listing

NOT_NOW, END_TURN = Pass("Not now"), Pass("End my turn")


def race(board: Board) -> Steps:
    """Play turns until somebody has won. Only a player with a card to use is asked out of turn."""
    piles, plain_actions = board.piles, board.kit.plain_actions
    actions_per_turn, turn_limit = board.rules.actions_per_turn, board.rules.turn_limit
    for seat, rivals in cycle(enumerate(board.kit.rivals)):
        board.turns += 1
        board.turn_seat, board.actions_left, board.scouts, board.turn_cut = seat, actions_per_turn, (), False
        while board.actions_left > 0 and not board.won_by:
            for rival in rivals:
                if piles[rival].interrupts:
                    yield from _window(board, rivals)
                    break
            pile = piles[seat]
            actions = plain_actions(pile.totals)
            if pile.in_turn:
                actions += offers(board, seat, pile.in_turn)
            action = yield seat, actions, ACT
            if type(action) is Scavenge:
                board.actions_left -= 1
                card = board.deck.pop()  # never empty: it holds the ending bomb
                if card.effect == "bomb":
                    yield from explode(board, seat, (card,))
                else:
                    board.take(seat, card)
            elif type(action) is Sprint:
                board.actions_left -= 1
                yield from sprint(board, seat, action.dice)
            else:
                yield from use_card(board, seat, action)
            if piles[seat].after_turn and not (board.won_by or board.turn_cut):
                yield from _last_call(board, seat)
        if board.won_by or board.turns == turn_limit:
            break
    _finish(board)


def _window(board: Board, rivals: tuple[int, ...]) -> Steps:
    """Before an action, the rivals may use cards, in seat order, until all of them pass."""
    waiting = rivals
    while waiting:
        seat, waiting = waiting[0], waiting[1:]
        if uses := offers(board, seat, board.piles[seat].interrupts):
            choice = yield seat, (NOT_NOW, *uses), WINDOW
            if not isinstance(choice, Pass):
                yield from use_card(board, seat, choice)
                waiting = rivals


def _last_call(board: Board, seat: int) -> Steps:
    """After a turn's last action, a card may still prolong it."""
    while not board.actions_left and (uses := offers(board, seat, board.piles[seat].after_turn)):
        choice = yield seat, (END_TURN, *uses), WINDOW
        if isinstance(choice, Pass):
            return
        yield from use_card(board, seat, choice)


def _finish(board: Board) -> None:
    if not board.won_by:
        board.stalled, board.won_by = True, board.leaders()
    if board.log is not None:
        if board.stalled:
            board.log.append("The turn limit stops the race.")
        winners = listing(seat + 1 for seat in board.won_by)
        board.log.append(f"Player {winners} wins." if len(board.won_by) == 1 else f"Players {winners} share the win.")
