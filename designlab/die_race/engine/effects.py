"""What the supply cards do. A new effect is a class here, with a line in `ABILITIES` and in `cards.EFFECTS`."""

from collections import Counter
from functools import lru_cache

from designlab.die_race.engine.actions import Pass, Steps, Task, Use, pick, pick_up_a
from designlab.die_race.engine.board import Board, shuffle
from designlab.die_race.engine.choices import NO_MORE, named, pick_cards
from designlab.die_race.engine.pieces import PILES_REMEMBERED, Ability, Pile, Supply, minus
from designlab.die_race.engine.scavenging import draw_together
from designlab.model.words import plural

ROLL_THEM = Pass("Roll them")


@lru_cache(maxsize=1024)
def cards_affected(card: Supply, rule: str, pile_size: int) -> int:
    """How much of a pile Dynamite takes or Fire Suppression keeps: the card's own amount, or else the rule's."""
    return min(pile_size, card.amount or (pile_size // 2 if rule == "half" else 2 if rule == "two" else 3))


_use_on = lru_cache(maxsize=1024)(Use)


@lru_cache(maxsize=1024)
def _just_use(card: Supply) -> tuple[Use]:
    return (Use(card),)


@lru_cache(maxsize=PILES_REMEMBERED)
def _copies(pile: Pile, name: str) -> int:
    return sum(card.name == name for card in pile)


class Playable(Ability):
    """An ability that is on offer whenever its moment comes."""

    def offers(self, board: Board, seat: int, card: Supply) -> tuple[Use, ...]:
        return _just_use(card)


class BombProof(Ability):
    survives_bombs = True

    def explain(self, card: Supply) -> str:
        return "Survives bombs"


class Solar(Ability):
    survives_sprints = True

    def explain(self, card: Supply) -> str:
        return "Comes back after a sprint"


class Nitrous(Playable):
    moment, usual_amount = "boost", 1

    def use(self, board: Board, seat: int, action: Use) -> None:
        board.discard(seat, action.card)
        board.nitrous += action.card.amount

    def explain(self, card: Supply) -> str:
        return f"Adds {card.amount} to a sprint's multipliers"


class ExtraActions(Playable):
    moment, usual_amount = "own_turn", 2

    def use(self, board: Board, seat: int, action: Use) -> None:
        board.discard(seat, action.card)
        board.actions_left += action.card.amount

    def explain(self, card: Supply) -> str:
        return f"{plural(card.amount, 'more action')} this turn"


class Rerolls(Playable):
    moment, usual_amount = "reroll", 1

    def use(self, board: Board, seat: int, action: Use) -> Steps:
        board.discard(seat, action.card)
        for left in range(action.card.amount, 0, -1):
            kept, picked = list(board.dice), list[int]()
            while kept:
                picks = [pick_up_a(face) for face in dict.fromkeys(kept)]
                choice = yield seat, (ROLL_THEM if picked else NO_MORE, *picks), Task("reroll", left, (), (*picked,))
                if isinstance(choice, Pass):
                    break
                kept.remove(choice.face)
                picked.append(choice.face)
            if not picked:
                return
            board.dice = tuple(sorted((*kept, *board.reroll(len(picked)))))
            if board.log is not None:
                board.say(seat, f"rerolls {plural(len(picked), 'die', 'dice')}: {', '.join(map(str, board.dice))}")

    def explain(self, card: Supply) -> str:
        return "Rerolls any of a sprint's dice" + (f", {card.amount} times" if card.amount > 1 else "")


class DoubleDraw(Ability):
    moment, usual_amount = "scavenge", 2

    def offers(self, board: Board, seat: int, card: Supply) -> tuple[Use, ...]:
        used = board.scouts.count(card.name)
        return () if used and used >= _copies(board.piles[seat], card.name) else _just_use(card)

    def use(self, board: Board, seat: int, action: Use) -> Steps:
        board.actions_left -= 1
        board.scouts += (action.card.name,)
        amount = action.card.amount
        for count in [amount] if board.rules.double_draw == "together" else [1] * amount:
            if not board.won_by:
                yield from draw_together(board, seat, count)

    def explain(self, card: Supply) -> str:
        return f"Once a turn, a scavenge draws {card.amount}"


class Dynamite(Ability):
    moment = "any_time"

    def offers(self, board: Board, seat: int, card: Supply) -> tuple[Use, ...]:
        uses: tuple[Use, ...] = ()
        for rival in board.kit.rivals[seat]:
            if cards_affected(card, board.rules.dynamite_takes, board.sizes[rival]):
                uses += (_use_on(card, rival),)
        return uses

    def use(self, board: Board, seat: int, action: Use) -> Steps:
        assert action.target is not None
        victim, pile = action.target, board.piles[action.target]
        board.discard(seat, action.card)
        count = cards_affected(action.card, board.rules.dynamite_takes, pile.size)
        if board.rules.dynamite_picks == "victim":
            lost = yield from pick_cards(victim, "discard", pile, count)
        else:
            lost = tuple(board.aside.sample(pile.cards, count))
        for card in lost:
            board.discard(victim, card)
        if board.log is not None:
            board.say(victim, f"loses {named(lost)}")

    def explain(self, card: Supply) -> str:
        return "Destroys part of a rival's pile"


class Suppression(Ability):
    moment = "bomb"

    def offers(self, board: Board, seat: int, card: Supply) -> tuple[Use, ...]:
        return _just_use(card) if cards_affected(card, board.rules.suppression_keeps, board.sizes[seat]) else ()

    def use(self, board: Board, seat: int, action: Use) -> Steps:
        count = cards_affected(action.card, board.rules.suppression_keeps, board.sizes[seat])
        for card in (yield from pick_cards(seat, "keep", board.burning, count, may_stop=True)):
            board.burning = minus(board.burning, card)

    def explain(self, card: Supply) -> str:
        return "Saves cards from a bomb"


class ReturnScrap(Ability):
    """The card's amount, if it has one, is the most that it returns."""

    moment = "any_time"

    def offers(self, board: Board, seat: int, card: Supply) -> tuple[Use, ...]:
        return _just_use(card) if board.scrap else ()

    def use(self, board: Board, seat: int, action: Use) -> Steps:
        scrap, picked = dict(Counter(board.scrap)), list[Supply]()
        most = min(len(board.scrap), action.card.amount or len(board.scrap))
        while room := most - len(picked):
            picks = [pick("Return", card) for card in scrap]
            picks += [pick("Return", card, min(held, room)) for card, held in scrap.items() if held > 1 and room > 1]
            choice = yield seat, (NO_MORE, *picks), Task("return", room, (*picked,))
            if isinstance(choice, Pass):
                break
            picked += [choice.card] * choice.copies
            scrap[choice.card] -= choice.copies
            if not scrap[choice.card]:
                del scrap[choice.card]
        board.scrap = sum([(card,) * held for card, held in scrap.items()], ())
        board.deck += picked
        board.bombs_in_deck += sum([card.effect == "bomb" for card in picked])
        shuffle(board.deck, board.aside)
        board.discard(seat, action.card)
        if board.log is not None:
            board.say(seat, f"shuffles {named(picked) if picked else 'nothing'} into the deck")

    def explain(self, card: Supply) -> str:
        return "Shuffles scrap into the deck"


ABILITIES: dict[str, Ability] = {
    "none": Ability(),
    "bomb": Ability(),
    "nitrous": Nitrous(),
    "dynamite": Dynamite(),
    "bomb_proof": BombProof(),
    "solar": Solar(),
    "suppression": Suppression(),
    "double_draw": DoubleDraw(),
    "extra_actions": ExtraActions(),
    "return_scrap": ReturnScrap(),
    "reroll": Rerolls(),
}
