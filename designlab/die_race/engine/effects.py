"""What cards and house rules do. Data says when, to whom and how much; each verb is a function in `VERBS`."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from designlab.die_race.engine.actions import Action, Choose, Pass, Pick, Reroll, Step, Task, Use
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.pieces import Cards, Supply, named, without
from designlab.die_race.engine.piles import Pile, pile_of
from designlab.die_race.house_rules import Effect, formula
from designlab.errors import InputError
from designlab.words import plural

NO_MORE, ROLL_THEM = Pass("No more"), Pass("Roll them")
_use, _returning = cache(Use), cache(partial(Pick, "Return"))  # quicker than making each action anew
MOST_AMOUNT = 1_000
MOST_GIFTS = 100
"""A turn to which actions are added more often than this is taken to be endless."""

Copies = tuple[tuple[Supply, int], ...]
Facts = tuple[tuple[str, int], ...]
"""A sprint's dice and distance, for the formulas that mention them."""


# When, to whom and how much


def fire(board: Board, moment: str, seat: int, facts: Facts = (), spent: Cards = ()) -> None:
    """Take the house rules of this moment in order, and then the cards that work while they are held or spent."""
    due = [(effect, seat) for effect in board.setup.house_rules]
    for holder in (seat, *board.setup.rivals[seat]) if moment == "bomb" else (seat,):
        due += [(card.does, holder) for card in (*spent, *board.piles[holder])]
    board.then(*((trigger, effect, me, facts) for effect, me in due if effect.when == moment))


def trigger(board: Board, effect: Effect, me: int, facts: Facts = ()) -> None:
    if effect.only_if and not _value(board, effect.only_if, effect, me, facts):
        return
    effect, rivals = _settled(board, effect, me, facts), board.setup.rivals[me]
    if effect.who == "chosen" and len(rivals) > 1:
        board.ask(me, Task("choose"), tuple(map(Choose, rivals)), _chosen, effect, me)
    else:
        _carry_out(board, effect, me, _targets(board, effect.who, me))


def _chosen(board: Board, choice: Choose, effect: Effect, me: int) -> None:
    _carry_out(board, effect, me, (choice.target,))


def _carry_out(board: Board, effect: Effect, me: int, targets: tuple[int, ...]) -> None:
    for target in reversed(targets):
        board.agenda.append((VERBS[effect.do], me, target, effect.amount))


def _targets(board: Board, who: str, me: int) -> tuple[int, ...]:
    match who:
        case "me":
            return (me,)
        case "everyone":
            return (me, *board.setup.rivals[me])
        case "leader" | "last":
            return board.alone_on(max(board.positions) if who == "leader" else min(board.positions))
    return board.setup.rivals[me]


def _settled(board: Board, effect: Effect, me: int, facts: Facts = ()) -> Effect:
    """With a number for its amount. A formula that comes to 0 does nothing."""
    if isinstance(effect.amount, int):
        return effect
    amount = max(-MOST_AMOUNT, min(_value(board, effect.amount, effect, me, facts), MOST_AMOUNT))
    return effect._replace(amount=amount) if amount else effect._replace(do="nothing")


def _value(board: Board, text: str, effect: Effect, me: int, facts: Facts = ()) -> int:
    return formula(text, effect.when)(
        lead=board.leads[me],
        last=int(board.alone_on(min(board.positions)) == (me,)),
        position=board.positions[me],
        fuel=board.piles[me].fuel,
        cards=board.piles[me].size,
        bombs_drawn=board.bombs_drawn,
        turn=board.turns,
        **dict(facts),
    )


def portion(amount: int, rule: str, size: int) -> int:
    """How much of a pile Dynamite takes or Fire Suppression keeps: the card's own amount, or else the rule's."""
    return max(0, min(size, amount or (size // 2 if rule == "half" else 2 if rule == "two" else 3)))


# Playing a card


def offers(board: Board, seat: int, cards: Cards) -> tuple[Use, ...]:
    """The ways to use these cards now, but for those that would change nothing."""
    uses: tuple[Use, ...] = ()
    for card in cards:
        effect = card.does
        if effect.only_if and not _value(board, effect.only_if, effect, seat):
            continue
        for target in _targets(board, effect.who, seat):
            if _bites(board, card, seat, target):
                uses += (_use(card, target if effect.who == "chosen" else None),)
                if effect.who != "chosen":
                    break
    return uses


def _bites(board: Board, card: Supply, me: int, target: int) -> bool:
    size = board.piles[target].size
    match card.does.do:
        case "discard" if isinstance(card.does.amount, str):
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
    board.played.append(use.card)
    if board.log is not None:
        board.say(seat, f"uses {use.card.name}" + ("" if use.target is None else f" on Player {use.target + 1}"))


def play(board: Board, seat: int, use: Use) -> None:
    card, effect = use.card, _settled(board, use.card.does, seat)
    show(board, seat, use)
    if effect.do == "double_draw":
        board.scouts += (card.name,)
    elif effect.do == "return_scrap":  # it joins the scrap afterwards, so it cannot return itself
        board.then((Board.discard, seat, (card,)))
    else:
        board.discard(seat, (card,))
    _carry_out(board, effect, seat, _targets(board, effect.who, seat) if use.target is None else (use.target,))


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
    board.say(target, f"goes {'back' if spaces < 0 else 'forward'} to space {board.positions[target]}")


def _actions(board: Board, me: int, target: int, actions: int) -> None:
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
    """Nobody draws after the ending bomb."""
    if cards > 0 and board.bombs_in_deck and board.bombs_drawn < board.setup.ending_bomb:
        board.then((_draw, me, target, cards - 1))
        board.take(target, board.draw())


def _peek(board: Board, me: int, target: int, cards: int) -> None:
    board.turn_up(cards)
    board.owe("peek", target, max(board.claim("peek", target), min(cards, len(board.top))))
    board.say(target, "looks at the top of the deck")


def _discard(board: Board, me: int, target: int, amount: int) -> None:
    count = portion(amount, board.rules.dynamite_takes, board.piles[target].size)
    if board.rules.dynamite_picks == "victim":
        pick_cards(board, target, "discard", board.piles[target], count, (_lose, target))
    else:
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
    """The dice are picked up one at a time."""
    if faces := dict.fromkeys(without(board.dice, picked)):
        choices: tuple[Action, ...] = (ROLL_THEM if picked else NO_MORE, *map(Reroll, faces))
        board.ask(me, Task("reroll", times, dice=picked), choices, _picked_up, me, times, picked)
    else:
        _picked_up(board, ROLL_THEM, me, times, picked)


def _picked_up(board: Board, choice: Action, me: int, times: int, picked: tuple[int, ...]) -> None:
    if isinstance(choice, Reroll):
        _reroll(board, me, me, times, tuple(sorted((*picked, choice.face))))
    elif picked:
        kept = without(board.dice, picked)
        board.dice = tuple(sorted((*kept, *board.luck.roll("aside", board.rules.die_faces, len(picked)))))
        if board.log is not None:
            board.say(me, f"rerolls {plural(len(picked), 'die', 'dice')}: {', '.join(map(str, board.dice))}")
        if times > 1:
            _reroll(board, me, me, times - 1)


def _return_scrap(board: Board, me: int, target: int, most: int) -> None:
    """The amount, if there is one, is the most that go back."""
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
    "discard": _discard,
    "steal": _steal,
    "keep": _keep,
    "peek": _peek,
    "nitrous": _nitrous,
    "reroll": _reroll,
    "double_draw": _double_draw,
    "return_scrap": _return_scrap,
    "nothing": lambda board, me, target, amount: None,
}
"""Each takes the board, the player whose card or rule it is, the player whom it hits, and the amount."""
