"""Drawing cards, bombs, and the end of the race."""

from itertools import cycle

from designlab.die_race.engine.actions import Pass, Steps, Task
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.choices import named, offers, use_card
from designlab.die_race.engine.pieces import Supply, bomb_proof, minus
from designlab.model.words import listing, ordinal, plural

LET_IT_BURN = Pass("Let it burn")


def draw_together(board: Board, seat: int, count: int) -> Steps:
    """Draw as many of `count` cards as the deck has. A bomb among them takes the others with it."""
    cards = tuple(reversed(board.deck[-count:]))
    del board.deck[-count:]
    if "bomb" in [card.effect for card in cards]:
        yield from explode(board, seat, cards)
    else:
        for card in cards:
            board.take(seat, card)


def explode(board: Board, seat: int, cards: tuple[Supply, ...]) -> Steps:
    """Scrap the cards just drawn. Each bomb among them goes off in turn, until one ends the race."""
    bombs = [card.effect for card in cards].count("bomb")
    board.scrap += cards
    board.bombs_in_deck -= bombs
    if board.log is not None and len(cards) > 1:
        board.say(seat, f"turns up {named(cards)}")
    for _ in range(bombs):
        board.bombs_drawn += 1
        if board.log is not None:
            board.say(seat, f"draws the {ordinal(board.bombs_drawn)} bomb")
        final = board.bombs_drawn == board.rules.ending_bomb
        for victim in (seat, *board.kit.rivals[seat]):
            if board.sizes[victim]:
                yield from _blast(board, victim, final)
        if final:
            board.won_by = _winners(board, seat)
            return
    if board.rules.after_bomb == "turn_ends":
        board.actions_left, board.turn_cut = 0, True


def _blast(board: Board, seat: int, final: bool) -> Steps:
    """Scrap a pile, but for its bomb-proof cards and those that its owner saves. Each card can act once."""
    safe, board.burning = bomb_proof(board.piles[seat])
    unused, exposed = board.burning, board.burning.size
    while not final and unused.on_bomb and board.burning.size and (uses := offers(board, seat, unused.on_bomb)):
        choice = yield seat, (LET_IT_BURN, *uses), Task("bomb")
        if isinstance(choice, Pass):
            break
        unused = minus(unused, choice.card)
        yield from use_card(board, seat, choice)
    lost = board.burning
    if lost.size < exposed:
        safe = board.piles[seat]
        for card in lost:
            safe = minus(safe, card)
    board.lay(seat, safe)
    board.scrap_cards(lost.cards)
    board.fuel_lost += lost.fuel
    if board.log is not None:
        kept = f", and keeps {plural(safe.size, 'card')}" if safe.size else ""
        board.say(seat, f"loses {named(lost) if lost.size else 'nothing'}{kept}")


def _winners(board: Board, drawer: int) -> tuple[int, ...]:
    leaders = board.leaders()
    if len(leaders) == 1:
        return leaders
    if board.log is not None:
        board.log.append(f"Players {listing(seat + 1 for seat in leaders)} are tied for first.")
    if board.rules.tie_break == "final_bomb":
        board.say(drawer, "goes out in style")
        return (drawer,)
    if board.rules.tie_break == "shared" or not board.bombs_in_deck:  # a double draw can take the spare bomb
        return leaders
    drawers = cycle(seat for seat in (*board.kit.rivals[drawer], drawer) if seat in leaders)
    while True:
        seat, card = next(drawers), board.deck.pop()
        board.scrap += (card,)
        board.say(seat, f"turns up {card} in the tie-break")
        if card.effect == "bomb":
            board.bombs_in_deck -= 1
            return (seat,)
