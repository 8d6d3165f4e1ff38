"""What cards and house rules do. Data says when, to whom and how much; each verb is a function in `VERBS`."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from designlab.die_race.engine.actions import Action, Choose, Pass, Pick, Reroll, Step, Task, Use
from designlab.die_race.engine.amounts import SprintFacts, amounts
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.piles import Pile, pile_of
from designlab.die_race.engine.supplies import Cards, Supply, named, without
from designlab.die_race.house_rules import Effect
from designlab.errors import InputError
from designlab.words import plural

NO_MORE, ROLL_THEM = Pass("No more"), Pass("Roll them")
_use, _returning = cache(Use), cache(partial(Pick, "Return"))  # quicker than making each action anew
MOST_ACTIONS = 1_000
MOST_GIFTS = 100
"""A turn to which actions are added more often than this is taken to be endless."""

Copies = tuple[tuple[Supply, int], ...]


# When, to whom and how much


def fire(board: Board, moment: str, seat: int, sprint: SprintFacts = (), spent: Cards = ()) -> None:
    """Queue the house rules of this moment in order, and then the cards that work while they are held or spent."""
    due = [(effect, seat) for effect in board.setup.house_rules]
    for holder in (seat, *board.setup.rivals[seat]) if moment == "bomb" else (seat,):
        due += [(card.does, holder) for card in (*spent, *board.piles[holder])]
    board.then(*((trigger, effect, me, sprint) for effect, me in due if effect.when == moment))


def trigger(board: Board, effect: Effect, me: int, sprint: SprintFacts = ()) -> None:
    """Carry out an effect that works by itself. Where it is for a chosen rival, `me` is first asked which."""
    by_target = amounts(effect, me, board.facts(), sprint)
    if effect.who == "chosen" and len(by_target) > 1:
        board.ask(me, Task("choose"), tuple(map(Choose, by_target)), _chosen, effect, me, tuple(by_target.items()))
    else:
        _carry_out(board, effect, me, by_target)


def _chosen(board: Board, choice: Choose, effect: Effect, me: int, by_target: tuple[tuple[int, int], ...]) -> None:
    _carry_out(board, effect, me, {choice.target: dict(by_target)[choice.target]})


def _carry_out(board: Board, effect: Effect, me: int, by_target: dict[int, int]) -> None:
    verb = _give_up if effect.holder_picks else VERBS[effect.do]
    board.then(*[(verb, me, target, amount) for target, amount in by_target.items()])


def _card_amounts(board: Board, effect: Effect, me: int) -> dict[int, int]:
    """The `amounts` of a card that is played. It is asked before every action, so the usual cards take a short cut."""
    if effect.only_if or isinstance(effect.amount, str) or effect.who not in ("me", "chosen"):
        return amounts(effect, me, board.facts())
    return {me: effect.amount} if effect.who == "me" else dict.fromkeys(board.setup.rivals[me], effect.amount)


def portion(amount: int, rule: str, size: int) -> int:
    """How much of a pile Dynamite takes or Fire Suppression keeps: the card's own amount, or else the rule's."""
    return max(0, min(size, amount or (size // 2 if rule == "half" else 2 if rule == "two" else 3)))


# Playing a card


def offers(board: Board, seat: int, cards: Cards) -> tuple[Use, ...]:
    """The ways for a player to use these cards now, leaving out any that would change nothing."""
    uses: tuple[Use, ...] = ()
    for card in cards:
        effect = card.does
        for target in _card_amounts(board, effect, seat):
            if _would_matter(board, card, seat, target):
                uses += (_use(card, target if effect.who == "chosen" else None),)
                if effect.who != "chosen":
                    break
    return uses


def _would_matter(board: Board, card: Supply, me: int, target: int) -> bool:
    size = board.piles[target].size
    match card.does.do:
        case "discard" | "lose" if card.does.amount:
            return size > 0
        case "discard":
            return portion(card.amount, board.rules.dynamite_takes, size) > 0
        case "suppression":
            return portion(card.amount, board.rules.suppression_keeps, size) > 0
        case "steal":
            return size > 0 and target != me
        case "double_draw":
            used = board.scouts.count(card.name)
            return not used or used < sum(held.name == card.name for held in board.piles[me])
        case "return_scrap":
            return bool(board.scrap)
    return True


def show(board: Board, seat: int, use: Use) -> None:
    """Let the table see that a card is used, without yet carrying out its effect."""
    board.played.append(use.card)
    board.record(seat, "use", card=use.card.name)
    if board.log is not None:
        board.say(seat, f"uses {use.card.name}" + ("" if use.target is None else f" on Player {use.target + 1}"))


def play(board: Board, seat: int, use: Use) -> None:
    """Use a card: show it, scrap it unless it stays in the pile, and queue its effect."""
    card, effect = use.card, use.card.does
    by_target = _card_amounts(board, effect, seat)
    show(board, seat, use)
    if effect.do == "double_draw":
        board.scouts += (card.name,)
    elif effect.do == "return_scrap":  # it joins the scrap afterwards, so it cannot return itself
        board.then((Board.discard, seat, (card,)))
    else:
        board.discard(seat, (card,))
    _carry_out(board, effect, seat, by_target if use.target is None else {use.target: by_target[use.target]})


def pick_cards(
    board: Board, seat: int, step: Step, pile: Pile, count: int, after: tuple[object, ...], picked: Cards = ()
) -> None:
    """Have a player pick `count` cards of a pile, for the step `after`. Nobody is asked where there is no choice."""
    wanted, may_stop = count - len(picked), step == "keep"
    if wanted > 0 and pile.size and (may_stop or (len(pile.kinds) > 1 and wanted < pile.size)):
        picks = [Pick(step.capitalize(), card) for card in pile.kinds]
        choices: tuple[Action, ...] = (NO_MORE, *picks) if may_stop else tuple(picks)
        board.ask(seat, Task(step, wanted, picked), choices, _picked, seat, step, pile, count, after, picked)
    else:
        board.then((*after, picked + pile.cards[: max(wanted, 0)]))


def _picked(
    board: Board,
    choice: Action,
    seat: int,
    step: Step,
    pile: Pile,
    count: int,
    after: tuple[object, ...],
    picked: Cards,
) -> None:
    if isinstance(choice, Pick):
        pick_cards(board, seat, step, pile.minus((choice.card,)), count, after, (*picked, choice.card))
    else:
        board.then((*after, picked))


# The verbs


def _move(board: Board, me: int, target: int, spaces: int) -> None:
    board.move(target, spaces, stops_at_zero=True)
    if board.agenda and board.agenda[-1][0] is _move and not board.won_by:
        board.standings.pop()  # the vehicles that one effect moves go at once, so no lead changes between them
    else:
        board.pushes += (len(board.standings) - 1,)
    board.record(target, "move", spaces=spaces)
    board.say(target, f"goes {'back' if spaces < 0 else 'forward'} to space {board.positions[target]}")


def _actions(board: Board, me: int, target: int, actions: int) -> None:
    if actions > MOST_ACTIONS:
        raise InputError(f"A house rule or a card gives {actions:,} more actions, and the limit is {MOST_ACTIONS:,}.")
    if target == board.turn_seat and not board.turn_over:
        board.actions_left, board.gifts = max(0, board.actions_left + actions), board.gifts + 1
        if board.gifts > MOST_GIFTS:
            rules = [rule.sentence(board.rules) for rule in board.rules.house_rules if rule.do == "actions"]
            cards = [f"{c.name}: {c.sentence(board.rules)}" for c in board.rules.supplies if c.effect == "actions"]
            raise InputError(f"Under these rules a turn can go on for ever. Limit this: {' '.join(rules + cards)}")
    else:
        board.owe("actions", target, actions)


def _dice(board: Board, me: int, target: int, dice: int) -> None:
    board.owe("dice", target, dice)


def _keep(board: Board, me: int, target: int, cards: int) -> None:
    board.owe("keep", target, max(cards, 0))


def _draw(board: Board, me: int, target: int, cards: int) -> None:
    """Have a player draw so many cards, one at a time. Nobody draws after the ending bomb."""
    if cards > 0 and board.bombs_in_deck and board.bombs_drawn < board.setup.ending_bomb:
        board.then((_draw, me, target, cards - 1))
        board.take(target, board.draw())


def _peek(board: Board, me: int, target: int, cards: int) -> None:
    board.turn_up(cards)
    board.owe("peek", target, max(board.claim("peek", target), min(cards, len(board.top))))
    board.say(target, "looks at the top of the deck")


def _dynamite(board: Board, me: int, target: int, amount: int) -> None:
    """A card makes another player discard. The rules say who picks, and how many cards for an amount of 0."""
    count = portion(amount, board.rules.dynamite_takes, board.piles[target].size)
    (_give_up if board.rules.dynamite_picks == "victim" else _lose_at_random)(board, me, target, count)


def _give_up(board: Board, me: int, target: int, count: int) -> None:
    pick_cards(board, target, "discard", board.piles[target], count, (_lose, target))


def _lose_at_random(board: Board, me: int, target: int, count: int) -> None:
    _lose(board, target, _at_random(board, board.piles[target], count))


def _lose(board: Board, seat: int, cards: Cards) -> None:
    board.discard(seat, cards)
    if cards and board.log is not None:
        board.say(seat, f"loses {named(cards)}")


def _steal(board: Board, me: int, target: int, count: int) -> None:
    if target != me and (cards := _at_random(board, board.piles[target], count)):
        board.hold(target, board.piles[target].minus(cards))
        board.hold(me, pile_of((*board.piles[me], *cards)))
        board.say(me, f"steals {plural(len(cards), 'card')} from Player {target + 1}")


def _at_random(board: Board, pile: Pile, count: int) -> Cards:
    cards = list(pile.cards)
    return tuple(board.luck.draw("aside", cards) for _ in range(min(count, pile.size)))


def _nitrous(board: Board, me: int, target: int, amount: int) -> None:
    board.nitrous += amount


def _double_draw(board: Board, me: int, target: int, cards: int) -> None:
    board.actions_left -= 1
    if board.rules.double_draw == "together":
        board.scavenge_together(me, cards)
    else:
        _draw(board, me, me, cards)


def _reroll(board: Board, me: int, target: int, times: int, picked: tuple[int, ...] = ()) -> None:
    """Ask a player for the next die to pick up, until they roll those `picked`."""
    if faces := dict.fromkeys(without(board.dice, picked)):
        choices: tuple[Action, ...] = (ROLL_THEM if picked else NO_MORE, *map(Reroll, faces))
        board.ask(me, Task("reroll", times, dice=picked), choices, _picked_up, me, times, picked)
    else:
        _picked_up(board, ROLL_THEM, me, times, picked)


def _picked_up(board: Board, choice: Action, me: int, times: int, picked: tuple[int, ...]) -> None:
    if isinstance(choice, Reroll):
        _reroll(board, me, me, times, tuple(sorted((*picked, choice.face))))
    elif picked:
        kept = board.dice = without(board.dice, picked)
        board.dice = tuple(sorted((*kept, *board.luck.roll("aside", board.rules.die_faces, len(picked)))))
        if board.log is not None:
            board.say(me, f"rerolls {plural(len(picked), 'die', 'dice')}: {', '.join(map(str, board.dice))}")
        if times > 1:
            _reroll(board, me, me, times - 1)


def _return_scrap(board: Board, me: int, target: int, most: int) -> None:
    """Let a player shuffle scrap back into the deck: up to `most` cards, or any number if that is 0."""
    _offer_scrap(board, me, min(len(board.scrap), most or len(board.scrap)), tuple(Counter(board.scrap).items()), ())


def _offer_scrap(board: Board, me: int, room: int, left: Copies, picked: Cards) -> None:
    if room:
        singly = [_returning(card, 1) for card, _ in left]
        all_alike = [_returning(card, min(copies, room)) for card, copies in left if copies > 1 and room > 1]
        board.ask(me, Task("return", room, picked), (NO_MORE, *singly, *all_alike), _returned, me, room, left, picked)
    else:
        _returned(board, NO_MORE, me, room, left, picked)


def _returned(board: Board, choice: Action, me: int, room: int, left: Copies, picked: Cards) -> None:
    if isinstance(choice, Pick):
        rest = dict(left)
        rest[choice.card] -= choice.copies
        if not rest[choice.card]:
            del rest[choice.card]
        _offer_scrap(board, me, room - choice.copies, tuple(rest.items()), picked + (choice.card,) * choice.copies)
    else:
        board.scrap = without(board.scrap, picked)
        board.shuffle_in(picked)
        if board.log is not None:
            board.say(me, f"shuffles {named(picked) if picked else 'nothing'} into the deck")


VERBS: dict[str, Callable[[Board, int, int, int], None]] = {
    "move": _move,
    "actions": _actions,
    "dice": _dice,
    "draw": _draw,
    "discard": _dynamite,
    "lose": _lose_at_random,
    "steal": _steal,
    "keep": _keep,
    "peek": _peek,
    "nitrous": _nitrous,
    "reroll": _reroll,
    "double_draw": _double_draw,
    "return_scrap": _return_scrap,
}
"""Each takes the board, the player whose card or rule it is, the player whom it hits, and the amount."""
