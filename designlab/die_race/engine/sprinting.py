"""A sprint, from paying for it to the move."""

from designlab.die_race.engine.board import (
    add_die,
    ask,
    clear,
    copy_zone,
    count_in,
    discard,
    face_on,
    is_new,
    kind_of,
    move,
    note_standing,
    offer,
    pick,
    put,
    refuse,
    remove,
    roll,
    rolled,
    tell,
    then,
)
from designlab.die_race.engine.effects import ask_for_uses, fire
from designlab.die_race.engine.formulas import distance
from designlab.die_race.engine.state import Do, Event, Fault, Step, Task, Verb, When, Zone
from designlab.odds.dice import MAX_DICE
from designlab.play.compiled import Record, compiled

BOOSTS = 1 << When.boost
REROLLS = 1 << When.reroll
_HALF = 51
"""A set of numbers of dice is two words of so many bits."""


@compiled
def _payable(race: Record, rules: Record, zone: int, but: int) -> tuple[int, int]:
    """The set of the numbers of dice that some of a zone's cards give, but for the card at one place."""
    low, high = 1, 0
    for place in range(race.held[zone]):
        fuel = kind_of(rules, race.cards[zone, place]).fuel * (place != but)
        kept = (1 << (_HALF - fuel)) - 1
        low, high = low | (low & kept) << fuel, high | (high & kept) << fuel | low >> (_HALF - fuel)
    return low, high


@compiled
def _has(numbers: tuple[int, int], dice: int) -> bool:
    return bool((numbers[0] >> dice if dice < _HALF else numbers[1] >> (dice - _HALF)) & 1)


@compiled
def offer_sprints(race: Record, rules: Record, seat: int) -> None:
    """Offer each sprint that a player's cards pay for exactly."""
    payable = _payable(race, rules, seat, -1)
    for dice in range(1, min(race.fuel[seat], rules.max_dice) + 1):
        if _has(payable, dice):
            offer(race, Verb.sprint, 0, dice)


@compiled
def pay(race: Record, rules: Record, seat: int, dice: int) -> None:
    """Have a sprinter pick the fuel to spend, a card at a time while there is a choice, and then sprint."""
    if not race.held[Zone.picked]:
        copy_zone(race, seat, Zone.left)
    owed, on_offer = dice - race.fuel[Zone.picked], 0
    for place in range(race.held[Zone.left]):
        card = race.cards[Zone.left, place]
        fuel = kind_of(rules, card).fuel
        is_candidate = 0 < fuel <= owed and is_new(race, Zone.left, place)
        if is_candidate and _has(_payable(race, rules, Zone.left, place), owed - fuel):
            offer(race, Verb.pick, card, 1)
            on_offer += fuel * count_in(race.cards[Zone.left], race.held[Zone.left], card)
    if race.choice_count > 1 and on_offer > owed:
        ask(race, seat, Task.spend, dice)
        return
    for choice in range(race.choice_count):
        card = race.choices[choice].card
        while race.fuel[Zone.picked] < dice and count_in(race.cards[Zone.left], race.held[Zone.left], card):
            pick(race, rules, card)
    race.choice_count = 0
    _sprint(race, rules, seat, dice)


@compiled
def _sprint(race: Record, rules: Record, seat: int, dice: int) -> None:
    """Spend the picked cards, but for solar fuel, and queue the roll and all that comes before it."""
    race.dice_paid, race.rolled, race.nitrous, race.distance = dice, 0, 0, 0
    race.sprints, race.fuel_spent, race.sprinters = race.sprints + 1, race.fuel_spent + dice, race.sprinters | 1 << seat
    race.dice_cap |= dice == rules.max_dice
    clear(race, Zone.spent)
    for place in range(race.held[Zone.picked]):
        card = race.cards[Zone.picked, place]
        put(race, rules, Zone.spent, card)
        race.extra_used |= card >> rules.face_bits == rules.extra_kind
        if kind_of(rules, card).do != Do.solar:
            discard(race, rules, seat, card)
    clear(race, Zone.picked)
    clear(race, Zone.left)
    tell(race, Event.spend, seat, 0)
    then(race, Step.roll, seat, 0, 0)
    if rules.nitrous_before_roll:
        then(race, Step.improve, seat, dice, BOOSTS)
    fire(race, rules, When.roll, seat)


@compiled
def roll_dice(race: Record, rules: Record, seat: int) -> None:
    """Roll a sprint's dice, of which there is at least one. Fuel that lies rolled keeps its highest faces."""
    dice, race.owed_dice[seat] = max(1, race.dice_paid + race.owed_dice[seat]), 0
    if dice > MAX_DICE:
        refuse(Fault.too_many_dice, dice)
    for place in range(race.held[Zone.spent] if rules.rolls_when_drawn else 0):
        for die in range(kind_of(rules, race.cards[Zone.spent, place]).fuel):
            add_die(race, face_on(rules, race.cards[Zone.spent, place], die))
    spare = race.rolled - dice
    if spare > 0:
        race.rolled = dice
        for die in range(dice):
            race.dice[die] = race.dice[die + spare]
    can_improve = False
    for place in range(race.held[seat] if race.playable[seat] else 0):
        can_improve |= kind_of(rules, race.cards[seat, place]).when in (When.boost, When.reroll)
    fresh = dice - race.rolled
    roll(race, rules, seat, fresh, not (can_improve or race.nitrous or race.rolled or rules.reads_roll))
    for die in range(fresh):
        add_die(race, race.fresh_dice[die])
    tell(race, Event.roll, seat, 0)
    then(race, Step.drive, seat, 0, 0)
    if can_improve:
        ask_for_uses(
            race, rules, seat, seat, REROLLS if rules.nitrous_before_roll else REROLLS | BOOSTS, Task.roll, dice
        )


@compiled
def drive(race: Record, rules: Record, seat: int) -> None:
    """Move the sprinter by what the dice score, and fire the rules that follow a sprint."""
    race.distance = distance(race, rules, race.nitrous)
    race.longest[seat] = max(race.longest[seat], race.distance)
    move(race, rules, seat, race.distance, rules.stops_at_zero > 0)
    note_standing(race, rules, True)
    tell(race, Event.sprint, seat, race.distance)
    for place in range(race.held[Zone.spent] if rules.rolls_when_drawn else 0):
        card = race.cards[Zone.spent, place]
        if kind_of(rules, card).do == Do.solar and count_in(race.cards[seat], race.held[seat], card):
            remove(race, rules, seat, card)
            put(race, rules, seat, rolled(race, rules, seat, card))  # it comes back with a fresh roll
    fire(race, rules, When.sprint, seat)
    clear(race, Zone.spent)
