"""The course of a race, in the order of the rule sheet."""

from designlab.die_race.engine import effects
from designlab.die_race.engine.board import (
    append,
    ask,
    clear,
    copy_zone,
    discard,
    draw,
    in_front,
    in_reach,
    insert,
    is_several,
    kind_of,
    note_standing,
    offer,
    pick,
    pick_at_random,
    put,
    remove,
    rolled,
    seat_after,
    tell,
    then,
)
from designlab.die_race.engine.effects import ask_for_pick, ask_for_uses, fire
from designlab.die_race.engine.sprinting import BOOSTS, drive, offer_sprints, pay, roll_dice
from designlab.die_race.engine.state import Do, Event, Step, Task, Tie, Verb, When, Zone
from designlab.play.compiled import Record, compiled

ANY_TIME, OWN_TURN = 1 << When.any_time, 1 << When.own_turn
IN_TURN = ANY_TIME | OWN_TURN | 1 << When.for_scavenge


@compiled
def lay_out(race: Record, rules: Record) -> None:
    """Shuffle the deck and place the vehicles. The rest of the race must be all zeros."""
    for kind in range(rules.kinds):
        race.in_deck[kind], race.in_scrap[kind] = rules.effects[kind].copies, 0
        race.deck_size += rules.effects[kind].copies
    for seat in range(rules.players):
        race.positions[seat] = rules.head_start[seat]
    race.bombs_in_deck, race.stacked = race.in_deck[rules.bomb_kind], rules.stacked
    race.final_drawer = race.extra_holder = -1


@compiled
def begin(race: Record, rules: Record) -> None:
    """Deal any starting fuel, and start the first turn."""
    note_standing(race, rules, True)
    for seat in range(rules.players):
        for _ in range(rules.starting_fuel[seat]):
            race.in_deck[rules.fuel_kind] -= 1
            race.deck_size -= 1
            put(race, rules, seat, rolled(race, rules, seat, rules.fuel_kind << rules.face_bits))
    then(race, Step.next_turn, 0, 0, 0)


@compiled
def apply(race: Record, rules: Record, place: int) -> None:
    """Take the choice at this place among those on offer. `play_on` then comes to the next decision."""
    verb, card, number = race.choices[place].verb, race.choices[place].card, race.choices[place].number
    seat, task, wanted, detail = race.asked, race.task, race.task_number, race.task_detail
    race.choice_count = race.task_detail = 0
    ask(race, race.turn_seat, Task.act, 0)
    if verb == Verb.scavenge:
        _count_scavenge(race, rules, seat)
        _take(race, rules, seat, draw(race, rules))
    elif verb == Verb.sprint:
        race.actions_left -= task == Task.act
        pay(race, rules, seat, number)
    elif task == Task.spend:
        pick(race, rules, card)
        pay(race, rules, seat, wanted)
    elif task in (Task.bomb, Task.keep):
        _save_from_fire(race, rules, seat, verb, card, wanted, task == Task.bomb)
    elif verb == Verb.use:
        if task in (Task.boost, Task.roll):  # the rest are offered again, but no reroll may follow Nitrous Oxide
            then(race, Step.improve, seat, wanted, BOOSTS if kind_of(rules, card).when == When.boost else detail)
        effects.use(race, rules, seat, card, number)
    elif task == Task.window:
        next_action(race, rules, (seat - race.turn_seat) % rules.players + 1)
    elif task == Task.last_call:
        race.turn_over = True
    elif task == Task.choose:
        effects.carry_out(race, rules, detail, seat, number)
    elif task == Task.discard:
        pick(race, rules, card)
        then(race, Step.give_up, seat, seat, wanted - 1)
    elif verb == Verb.reroll:
        insert(race.lifted_dice, race.lifted, number)
        race.lifted += 1
        then(race, Step.reroll, seat, seat, wanted)
    elif task == Task.reroll:
        effects.reroll(race, rules, seat, wanted)
    elif task == Task.return_:
        race.in_scrap[card >> rules.face_bits] -= number
        for _ in range(number):
            append(race, rules, Zone.picked, card)
        effects.ask_for_scrap(race, rules, seat, wanted - number if number else 0)


@compiled
def play_on(race: Record, rules: Record) -> None:
    """Take the steps that need no decision, until a player must choose or the race ends."""
    while not (race.choice_count or race.winners):
        if race.steps:
            race.steps -= 1
            step = race.agenda[race.steps]
            _take_step(race, rules, step.name, step.seat, step.target, step.amount)
        elif race.actions_left:
            next_action(race, rules, 1)
        elif race.turn_over or not ask_for_uses(
            race, rules, race.turn_seat, race.turn_seat, OWN_TURN, Task.last_call, 0
        ):
            race.turn_over = True
            then(race, Step.next_turn, 0, 0, 0)
            fire(race, rules, When.turn_end, race.turn_seat)
    if race.winners:
        race.steps = race.choice_count = 0
        tell(race, Event.win, 0, 0)


@compiled
def _take_step(race: Record, rules: Record, step: int, seat: int, target: int, amount: int) -> None:
    """Take a step of the game, for one seat; or carry out a verb of that seat's card or rule, on the target."""
    if step == Step.next_turn:
        _next_turn(race, rules)
    elif step == Step.scavenged:
        if race.bombs_drawn == amount:
            fire(race, rules, When.scavenge, seat)
    elif step == Step.roll:
        roll_dice(race, rules, seat)
    elif step == Step.improve:
        ask_for_uses(race, rules, seat, seat, amount, Task.roll if race.rolled else Task.boost, target)
    elif step == Step.drive:
        drive(race, rules, seat)
    elif step == Step.explode:
        _explode(race, rules, seat)
    elif step == Step.blast:
        _blast(race, rules, seat)
    elif step == Step.missed:
        race.owed_keeps[seat] = 0
    elif step == Step.last_sprint:
        _offer_last_sprint(race, rules, seat)
    elif step == Step.finish:
        _finish(race, rules, seat)
    elif step == Step.trigger:
        effects.trigger(race, rules, seat, amount)
    elif step == Step.scrap:
        discard(race, rules, seat, amount)
    elif step == Step.move:
        effects.push(race, rules, target, amount)
    elif step == Step.actions:
        effects.give_actions(race, target, amount)
    elif step == Step.dice:
        race.owed_dice[target] = in_reach(race.owed_dice[target] + amount)
    elif step == Step.keep:
        race.owed_keeps[target] = in_reach(race.owed_keeps[target] + max(amount, 0))
    elif step == Step.draw:
        _draw_in_turn(race, rules, target, amount)
    elif step == Step.double_draw:
        _double_draw(race, rules, seat, amount)
    elif step == Step.peek:
        effects.peek(race, rules, target, amount)
    elif step == Step.discard:
        effects.dynamite(race, rules, seat, target, amount)
    elif step == Step.give_up:
        effects.give_up(race, rules, target, amount)
    elif step == Step.lose:
        pick_at_random(race, rules, target, amount)
        effects.lose_picked(race, rules, target)
    elif step == Step.steal:
        effects.steal(race, rules, seat, target, amount)
    elif step == Step.nitrous:
        race.nitrous += amount
    elif step == Step.reroll:
        effects.ask_for_die(race, rules, seat, amount)
    elif step == Step.return_scrap:  # an amount of 0 is any number
        scrap = effects.returnable(race, rules)
        effects.ask_for_scrap(race, rules, seat, min(scrap, amount or scrap))


# Turns


@compiled
def _next_turn(race: Record, rules: Record) -> None:
    """Start the next player's turn, or stop the race at the turn limit."""
    if race.turns == rules.turn_limit:
        race.stalled, race.winners = True, in_front(race, rules)
        tell(race, Event.stall, 0, 0)
        return
    seat = race.asked = race.turn_seat = race.turns % rules.players
    usual = rules.first_turn_actions[seat] if race.turns == seat else rules.actions_per_turn
    race.actions_left, race.owed_actions[seat] = max(0, usual + race.owed_actions[seat]), 0
    race.turns, race.turn_over, race.gifts = race.turns + 1, False, 0
    clear(race, Zone.scouts)
    fire(race, rules, When.turn_start, seat)


@compiled
def next_action(race: Record, rules: Record, first_rival: int) -> None:
    """Ask the rivals from so many places on whether they use a card. Then ask the player on turn for an action."""
    seat = race.turn_seat
    for places in range(first_rival, rules.players):
        rival = seat_after(rules, seat, places)
        if ask_for_uses(race, rules, rival, rival, ANY_TIME, Task.window, 0):
            return
    offer(race, Verb.scavenge, 0, 0)
    offer_sprints(race, rules, seat)
    effects.offer_uses(race, rules, seat, seat, IN_TURN)


# Scavenging


@compiled
def _count_scavenge(race: Record, rules: Record, seat: int) -> None:
    """Spend the action, and queue any rules that follow a scavenge which turns up no bomb."""
    race.actions_left -= 1
    if rules.moments >> When.scavenge & 1:
        then(race, Step.scavenged, seat, 0, race.bombs_drawn)


@compiled
def _take(race: Record, rules: Record, seat: int, card: int) -> None:
    """Give a drawn card to a player: a bomb explodes, and any other card joins their pile or goes off."""
    kind = card >> rules.face_bits
    if kind == rules.bomb_kind:
        race.in_scrap[kind] += 1
        then(race, Step.explode, seat, 0, 0)
        return
    card = rolled(race, rules, seat, card)
    put(race, rules, seat, card)
    tell(race, Event.draw, seat, card)
    if kind == rules.extra_kind:
        race.extra_holder, race.extra_used = seat, rules.effects[kind].when == When.drawn
    if rules.effects[kind].when == When.drawn:  # it goes off, and stays only for its fuel
        if not rules.effects[kind].fuel:
            discard(race, rules, seat, card)
        then(race, Step.trigger, seat, 0, kind)


@compiled
def _draw_in_turn(race: Record, rules: Record, seat: int, cards: int) -> None:
    """Have a player draw so many cards, one at a time. Nobody draws after the ending bomb."""
    if cards > 0 and race.bombs_in_deck and race.bombs_drawn < rules.ending_bomb:
        then(race, Step.draw, seat, seat, cards - 1)
        _take(race, rules, seat, draw(race, rules))


@compiled
def _double_draw(race: Record, rules: Record, seat: int, cards: int) -> None:
    """Scavenge several cards. If they are drawn together, a bomb among them takes the others with it."""
    _count_scavenge(race, rules, seat)
    if not rules.draws_together:
        then(race, Step.draw, seat, seat, cards)
        return
    bombs = race.bombs_in_deck
    for _ in range(min(cards, race.deck_size + race.held[Zone.top])):
        append(race, rules, Zone.left, draw(race, rules))
    bombs -= race.bombs_in_deck
    for place in range(race.held[Zone.left]):
        if bombs:
            race.in_scrap[race.cards[Zone.left, place] >> rules.face_bits] += 1
        else:
            _take(race, rules, seat, race.cards[Zone.left, place])
    if bombs:
        tell(race, Event.draw_together, seat, 0)
    for _ in range(bombs):
        then(race, Step.explode, seat, 0, 0)
    clear(race, Zone.left)


# Bombs


@compiled
def _explode(race: Record, rules: Record, drawer: int) -> None:
    """Queue all that a bomb does: its house rules, any last sprints, each pile's loss, and perhaps the end."""
    race.bombs_drawn += 1
    tell(race, Event.bomb, drawer, 0)
    is_ending = race.bombs_drawn == rules.ending_bomb
    if is_ending:
        then(race, Step.finish, drawer, 0, 0)
    for places in range(rules.players - 1, -1, -1):  # one who is missed loses only the right to keep cards from it
        is_hit = rules.bomb_hits_others if places else rules.bomb_hits_drawer
        then(race, Step.blast if is_hit else Step.missed, seat_after(rules, drawer, places), 0, 0)
    for places in range(rules.players - 1 if is_ending and rules.last_sprint else -1, -1, -1):
        then(race, Step.last_sprint, seat_after(rules, drawer, places), 0, 0)
    if rules.bomb_ends_turn and drawer == race.turn_seat:
        race.actions_left, race.turn_over = 0, True
    fire(race, rules, When.bomb, drawer)


@compiled
def _blast(race: Record, rules: Record, seat: int) -> None:
    """Set a pile burning, as `Zone.left`, but for its bomb-proof cards. Its owner may first keep some."""
    keeps, race.owed_keeps[seat] = race.owed_keeps[seat], 0
    for place in range(race.held[seat]):
        if kind_of(rules, race.cards[seat, place]).do != Do.bomb_proof:
            append(race, rules, Zone.left, race.cards[seat, place])
    copy_zone(race, Zone.left, Zone.unused)
    if race.bombs_drawn == rules.ending_bomb:
        _burn(race, rules, seat)
    else:
        _fight_fire(race, rules, seat, keeps)


@compiled
def _fight_fire(race: Record, rules: Record, seat: int, keeps: int) -> None:
    """Let a player keep so many more cards, and then offer each Fire Suppression card that is still unused."""
    if not ask_for_pick(race, rules, seat, Task.keep, keeps):
        clear(race, Zone.picked)
        if not (race.held[Zone.left] and ask_for_uses(race, rules, seat, Zone.unused, 1 << When.blast, Task.bomb, 0)):
            _burn(race, rules, seat)


@compiled
def _save_from_fire(race: Record, rules: Record, seat: int, verb: int, card: int, keeps: int, is_offer: bool) -> None:
    """Take a player's answer about a burning pile: to the offer of Fire Suppression, or about which card to keep."""
    if verb == Verb.pass_ and is_offer:
        _burn(race, rules, seat)
        return
    if verb == Verb.use:
        effects.show(race, rules, seat, card, -1)
        remove(race, rules, Zone.unused, card)
        keeps = effects.portion(kind_of(rules, card).amount, rules.suppression_keeps, race.held[seat])
    elif verb == Verb.pick:
        pick(race, rules, card)
        keeps -= 1
    _fight_fire(race, rules, seat, 0 if verb == Verb.pass_ else keeps)


@compiled
def _burn(race: Record, rules: Record, seat: int) -> None:
    if race.held[seat]:
        tell(race, Event.burn, seat, 0)
    race.fuel_lost += race.fuel[Zone.left]
    for place in range(race.held[Zone.left]):
        discard(race, rules, seat, race.cards[Zone.left, place])
    clear(race, Zone.left)
    clear(race, Zone.unused)


@compiled
def _offer_last_sprint(race: Record, rules: Record, seat: int) -> None:
    if race.fuel[seat]:
        offer(race, Verb.pass_, 0, 0)
        offer_sprints(race, rules, seat)
        ask(race, seat, Task.last_sprint, 0)


# The end


@compiled
def _finish(race: Record, rules: Record, drawer: int) -> None:
    """End the race on the bomb that `drawer` drew, and settle who has won."""
    race.winners, race.final_drawer, race.draws, race.extra_at = in_front(race, rules), drawer, 0, 0
    if is_several(race.winners):
        race.tied = race.winners
        tell(race, Event.tie, 0, 0)
        race.winners = break_tie(race, rules, rules.tie_break)


@compiled
def break_tie(race: Record, rules: Record, rule: int) -> int:
    """The set of winners among the tied under a tie rule. There are several if it leaves them level."""
    tied, drawer = race.tied, race.final_drawer
    if rule == Tie.final_bomb:
        tell(race, Event.style, drawer, 0)
    if rule == Tie.final_bomb or (rule == Tie.tied_drawer and tied >> drawer & 1):
        return 1 << drawer
    if rule in (Tie.later_seat, Tie.longest_sprint):
        winners, record = 0, -1
        for seat in range(rules.players):
            merit = seat if rule == Tie.later_seat else race.longest[seat]
            if tied >> seat & 1 and merit >= record:
                winners, record = (winners if merit == record else 0) | 1 << seat, merit
        return winners
    seat = drawer
    while rule == Tie.next_bomb and race.bombs_in_deck:  # a double draw can take the spare bomb
        seat = seat_after(rules, seat, 1)
        if tied >> seat & 1:
            card = draw(race, rules)
            race.in_scrap[card >> rules.face_bits] += 1
            tell(race, Event.tie_draw, seat, card)
            if card >> rules.face_bits == rules.bomb_kind:
                return 1 << seat
    return tied
