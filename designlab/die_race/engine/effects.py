"""What cards and house rules do. The tables say when, to whom and how much, and each verb is a function here."""

from designlab.die_race.engine.board import (
    add_die,
    append,
    ask,
    clear,
    copy_zone,
    count_in,
    discard,
    drop,
    in_reach,
    is_new,
    kind_of,
    move,
    note_standing,
    offer,
    pick,
    pick_at_random,
    put,
    refuse,
    remove,
    roll,
    seat_after,
    shuffle_in_picked,
    tell,
    then,
    turn_up,
)
from designlab.die_race.engine.formulas import UNTOUCHED, amount_for
from designlab.die_race.engine.state import (
    ASIDE_STREAM,
    MOST_ACTIONS,
    MOST_GIFTS,
    Do,
    Event,
    Fault,
    Step,
    Task,
    Verb,
    When,
    Who,
    Zone,
)
from designlab.play.compiled import Record, compiled

# When, and to whom


@compiled
def fire(race: Record, rules: Record, moment: int, seat: int) -> None:
    """Queue the house rules of this moment in order, and then the cards that work while they are spent or held."""
    if not rules.moments >> moment & 1:
        return
    for places in range(rules.players - 1 if moment == When.bomb else 0, -1, -1):
        holder = seat_after(rules, seat, places)
        for zone in (holder, Zone.spent):
            for place in range(
                race.held[zone] - 1 if zone == holder or moment in (When.roll, When.sprint) else -1, -1, -1
            ):
                if kind_of(rules, race.cards[zone, place]).when == moment:
                    then(race, Step.trigger, holder, 0, race.cards[zone, place] >> rules.face_bits)
    for effect in range(rules.effect_count - 1, rules.kinds - 1, -1):
        if rules.effects[effect].when == moment:
            then(race, Step.trigger, seat, 0, effect)


@compiled
def trigger(race: Record, rules: Record, me: int, effect: int) -> None:
    """Carry out an effect that works by itself. Where it is for a chosen rival, `me` is first asked which."""
    if rules.effects[effect].who == Who.chosen:
        for places in range(1, rules.players):
            if amount_for(race, rules, effect, me, seat_after(rules, me, places), True) != UNTOUCHED:
                offer(race, Verb.choose, 0, seat_after(rules, me, places))
    if race.choice_count > 1:
        ask(race, me, Task.choose, 0)
        race.task_detail = effect
    else:
        race.choice_count = 0
        carry_out(race, rules, effect, me, -1)


@compiled
def carry_out(race: Record, rules: Record, effect: int, me: int, chosen: int) -> None:
    """Queue an effect's verb for each player that it touches, in turn order from `me`; or for the one `chosen`."""
    verb = Step.give_up if rules.effects[effect].holder_picks else rules.effects[effect].do
    for places in range(rules.players - 1, -1, -1):
        target = seat_after(rules, me, places)
        amount = amount_for(race, rules, effect, me, target, True) if chosen < 0 or chosen == target else UNTOUCHED
        if amount != UNTOUCHED:
            then(race, verb, me, target, amount)


@compiled
def portion(amount: int, usual: int, cards: int) -> int:
    """How much of a pile Dynamite takes or Fire Suppression keeps: the card's amount, the rule's, or else half."""
    return max(0, min(cards, amount or usual or cards // 2))


# Playing a card


@compiled
def offer_uses(race: Record, rules: Record, seat: int, zone: int, moments: int) -> None:
    """Offer each way to use the zone's cards of a set of moments, leaving out any that would change nothing."""
    for place in range(race.held[zone] if race.playable[zone] else 0):
        card = race.cards[zone, place]
        if moments >> kind_of(rules, card).when & 1 and is_new(race, zone, place):
            is_aimed = kind_of(rules, card).who == Who.chosen
            for places in range(1 if kind_of(rules, card).who == Who.me else rules.players):
                target = seat_after(rules, seat, places)
                is_touched = amount_for(race, rules, card >> rules.face_bits, seat, target, True) != UNTOUCHED
                if is_touched and _would_matter(race, rules, card, seat, target):
                    offer(race, Verb.use, card, target if is_aimed else -1)
                    if not is_aimed:
                        break


@compiled
def ask_for_uses(race: Record, rules: Record, seat: int, zone: int, moments: int, task: int, number: int) -> bool:
    """Ask a player whether they use a card of these moments, if they have one. It says whether they were asked."""
    if not race.playable[zone]:
        return False
    offer(race, Verb.pass_, 0, 0)
    offer_uses(race, rules, seat, zone, moments)
    if race.choice_count == 1:
        race.choice_count = 0
        return False
    ask(race, seat, task, number)
    race.task_detail = moments
    return True


@compiled
def _would_matter(race: Record, rules: Record, card: int, me: int, target: int) -> bool:
    kind, cards = kind_of(rules, card), race.held[target]
    if kind.do == Do.discard:
        return portion(kind.amount or int(kind.amount_facts >= 0), rules.dynamite_takes, cards) > 0
    if kind.do == Do.suppression:
        return portion(kind.amount, rules.suppression_keeps, cards) > 0
    if kind.do in (Do.lose, Do.steal):
        return bool(cards > 0 and (kind.do == Do.lose or target != me))
    if kind.do == Do.double_draw:
        unused = -count_in(race.cards[Zone.scouts], race.held[Zone.scouts], card >> rules.face_bits << rules.face_bits)
        for place in range(cards):
            unused += race.cards[me, place] >> rules.face_bits == card >> rules.face_bits
        return unused > 0
    return bool(kind.do != Do.return_scrap or returnable(race, rules) > 0)


@compiled
def show(race: Record, rules: Record, seat: int, card: int, target: int) -> None:
    """Let the table see that a card is used."""
    race.extra_used |= card >> rules.face_bits == rules.extra_kind
    race.task_detail = target
    tell(race, Event.use, seat, card)
    race.task_detail = 0


@compiled
def use(race: Record, rules: Record, seat: int, card: int, target: int) -> None:
    """Use a card: show it, queue its effect, and scrap it unless it stays in the pile."""
    does = kind_of(rules, card).do
    if does == Do.return_scrap:  # it joins the scrap afterwards, so it cannot return itself
        then(race, Step.scrap, seat, 0, card)
    carry_out(race, rules, card >> rules.face_bits, seat, target)
    show(race, rules, seat, card, target)
    if does == Do.double_draw:
        append(race, rules, Zone.scouts, card >> rules.face_bits << rules.face_bits)
    elif does != Do.return_scrap:
        discard(race, rules, seat, card)


@compiled
def ask_for_pick(race: Record, rules: Record, seat: int, task: int, wanted: int) -> bool:
    """Ask a player for the next card to keep or discard, and say whether they were asked.

    Where they have no choice, the cards are picked for them.
    """
    left = race.held[Zone.left]
    is_mixed = wanted < left and race.cards[Zone.left, 0] != race.cards[Zone.left, max(left - 1, 0)]
    if wanted <= 0 or not left or (task == Task.discard and not is_mixed):
        for _ in range(min(wanted, left)):
            pick(race, rules, race.cards[Zone.left, 0])
        return False
    if task == Task.keep:
        offer(race, Verb.pass_, 0, 0)
    for place in range(left):
        if is_new(race, Zone.left, place):
            offer(race, Verb.pick, race.cards[Zone.left, place], 1)
    ask(race, seat, task, wanted)
    return True


# The verbs


@compiled
def push(race: Record, rules: Record, target: int, spaces: int) -> None:
    """Move a vehicle. The vehicles that one effect moves go at once, so no lead changes between them."""
    move(race, rules, target, spaces, True)
    if race.winners or not race.steps or race.agenda[race.steps - 1].name != Step.move:
        note_standing(race, rules, False)
    tell(race, Event.move, target, spaces)


@compiled
def give_actions(race: Record, target: int, actions: int) -> None:
    if actions > MOST_ACTIONS:
        refuse(Fault.too_many_actions, actions)
    if target == race.turn_seat and not race.turn_over:
        race.actions_left, race.gifts = max(0, race.actions_left + actions), race.gifts + 1
        if race.gifts > MOST_GIFTS:
            refuse(Fault.endless_turn, 0)
    else:
        race.owed_actions[target] = in_reach(race.owed_actions[target] + actions)


@compiled
def peek(race: Record, rules: Record, target: int, cards: int) -> None:
    while race.deck_size and race.held[Zone.top] < cards:
        append(race, rules, Zone.top, turn_up(race, rules))
    race.peeked[target] = max(race.peeked[target], min(cards, race.held[Zone.top]))
    tell(race, Event.peek, target, 0)


@compiled
def dynamite(race: Record, rules: Record, me: int, target: int, amount: int) -> None:
    """A card makes another player discard. The rules say who picks, and how many cards for an amount of 0."""
    cards = portion(amount, rules.dynamite_takes, race.held[target])
    then(race, Step.give_up if rules.victim_picks else Step.lose, me, target, cards)


@compiled
def give_up(race: Record, rules: Record, target: int, cards: int) -> None:
    """Have a player discard cards of their own choice."""
    if not race.held[Zone.picked]:
        copy_zone(race, target, Zone.left)
    if not ask_for_pick(race, rules, target, Task.discard, cards):
        lose_picked(race, rules, target)


@compiled
def lose_picked(race: Record, rules: Record, seat: int) -> None:
    for place in range(race.held[Zone.picked]):
        discard(race, rules, seat, race.cards[Zone.picked, place])
    if race.held[Zone.picked]:
        tell(race, Event.lose, seat, 0)
    clear(race, Zone.picked)
    clear(race, Zone.left)


@compiled
def steal(race: Record, rules: Record, me: int, target: int, cards: int) -> None:
    pick_at_random(race, rules, target, cards if target != me else 0)
    for place in range(race.held[Zone.picked]):
        remove(race, rules, target, race.cards[Zone.picked, place])
        put(race, rules, me, race.cards[Zone.picked, place])
    if race.held[Zone.picked]:
        tell(race, Event.steal, me, target)
    clear(race, Zone.picked)


@compiled
def ask_for_die(race: Record, rules: Record, me: int, times: int) -> None:
    """Ask a player for the next die to pick up, or roll them all if none is left."""
    if race.lifted == race.rolled:
        reroll(race, rules, me, times)
        return
    offer(race, Verb.pass_, 0, 0)
    for die in range(race.rolled):  # the last of the dice that show a face is the last to be picked up
        face = race.dice[die]
        if count_in(race.dice, die, face) == count_in(race.lifted_dice, race.lifted, face):
            offer(race, Verb.reroll, 0, face)
    ask(race, me, Task.reroll, times)


@compiled
def reroll(race: Record, rules: Record, me: int, times: int) -> None:
    """Roll the dice that were picked up, if any were, and offer the next reroll."""
    dice, race.lifted = race.lifted, 0
    if dice:
        roll(race, rules, ASIDE_STREAM, dice, False)
        for die in range(dice):
            drop(race.dice, race.rolled - die, race.lifted_dice[die])
        race.rolled -= dice
        for die in range(dice):
            add_die(race, race.fresh_dice[die])
        tell(race, Event.reroll, me, dice)
        if times > 1:
            then(race, Step.reroll, me, me, times - 1)


@compiled
def returnable(race: Record, rules: Record) -> int:
    """How many of the cards in the scrap yard may go back into the deck."""
    cards = 0 if rules.bombs_return else -race.in_scrap[rules.bomb_kind]
    for kind in range(rules.kinds):
        cards += race.in_scrap[kind]
    return cards


@compiled
def ask_for_scrap(race: Record, rules: Record, me: int, room: int) -> None:
    """Ask a player for more scrap to return, one card or all that are alike, or with no room left shuffle it in."""
    if not room:
        shuffle_in_picked(race, rules)
        tell(race, Event.shuffle, me, 0)
        clear(race, Zone.picked)
        return
    offer(race, Verb.pass_, 0, 0)
    for least in range(1, 3):
        for kind in range(rules.kinds):
            copies = min(race.in_scrap[kind], room)
            if copies >= least and (rules.bombs_return or kind != rules.bomb_kind):
                offer(race, Verb.pick, kind << rules.face_bits, 1 if least == 1 else copies)
    ask(race, me, Task.return_, room)
