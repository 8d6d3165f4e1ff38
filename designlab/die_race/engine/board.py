"""The smallest moves of a race: of cards, dice and vehicles, of steps on the agenda, and of questions to a player."""

from designlab.die_race.engine.state import (
    ASIDE_STREAM,
    BOMB_STREAM,
    DECK_STREAM,
    FURTHEST,
    MOST_SPRINTS,
    MOST_STEPS,
    Call,
    Draw,
    Fault,
    When,
    Zone,
)
from designlab.play.compiled import Record, ask_host, below, compiled, mix, random_bits
from designlab.play.tally import Array

# The agenda, and the host


@compiled
def then(race: Record, name: int, seat: int, target: int, amount: int) -> None:
    """Put a step at the front of the agenda. So of several steps, the last to be taken is put there first."""
    if race.steps == MOST_STEPS:
        refuse(Fault.too_long, 0)
    step = race.agenda[race.steps]
    step.name, step.seat, step.target, step.amount = name, seat, target, amount
    race.steps += 1


@compiled
def ask(race: Record, seat: int, task: int, number: int) -> None:
    """Have the race wait for this seat to take one of the choices on offer."""
    race.asked, race.task, race.task_number = seat, task, number


@compiled
def offer(race: Record, verb: int, card: int, number: int) -> None:
    choice = race.choices[race.choice_count]
    choice.verb, choice.card, choice.number = verb, card, number
    race.choice_count += 1


@compiled
def tell(race: Record, event: int, seat: int, detail: int) -> None:
    """Tell the host of an event, if it is watching. It reads the rest from the race."""
    if race.is_watched:
        ask_host(Call.tell, event, seat, detail)


@compiled
def refuse(fault: int, number: int) -> None:
    """Stop the race with an error, which the host puts in words."""
    ask_host(Call.refuse, fault, number, 0)


@compiled
def in_reach(number: int) -> int:
    """The number, which is refused long before it could wrap round."""
    if abs(number) > FURTHEST:
        refuse(Fault.too_far, number)
    return number


# Lists of cards


@compiled
def kind_of(rules: Record, card: int) -> Record:
    """The card's row of the tables."""
    return rules.effects[card >> rules.face_bits]


@compiled
def append(race: Record, rules: Record, zone: int, card: int) -> None:
    race.cards[zone, race.held[zone]] = card
    race.held[zone] += 1
    race.fuel[zone] += kind_of(rules, card).fuel
    race.playable[zone] += kind_of(rules, card).when >= When.any_time


@compiled
def put(race: Record, rules: Record, zone: int, card: int) -> None:
    """Add a card to a zone that is kept in order."""
    append(race, rules, zone, card)
    insert(race.cards[zone], race.held[zone] - 1, card)


@compiled
def insert(numbers: Array, place: int, number: int) -> None:
    """Put a number where it belongs among those before this place, which are in order. The rest of them move up."""
    while place and numbers[place - 1] > number:
        numbers[place] = numbers[place - 1]
        place -= 1
    numbers[place] = number


@compiled
def drop(numbers: Array, length: int, number: int) -> None:
    """Close the gap that the first such number leaves, at the start of an array."""
    found = False
    for place in range(length - 1):
        found |= numbers[place] == number
        if found:
            numbers[place] = numbers[place + 1]


@compiled
def count_in(numbers: Array, length: int, number: int) -> int:
    copies = 0
    for place in range(length):
        copies += numbers[place] == number
    return copies


@compiled
def remove(race: Record, rules: Record, zone: int, card: int) -> None:
    drop(race.cards[zone], race.held[zone], card)
    race.held[zone] -= 1
    race.fuel[zone] -= kind_of(rules, card).fuel
    race.playable[zone] -= kind_of(rules, card).when >= When.any_time


@compiled
def clear(race: Record, zone: int) -> None:
    race.held[zone] = race.fuel[zone] = race.playable[zone] = 0


@compiled
def copy_zone(race: Record, source: int, target: int) -> None:
    race.held[target], race.fuel[target] = race.held[source], race.fuel[source]
    race.playable[target] = race.playable[source]
    for place in range(race.held[source]):
        race.cards[target, place] = race.cards[source, place]


@compiled
def is_new(race: Record, zone: int, place: int) -> bool:
    """Whether the card at this place of an ordered zone is the first of those like it."""
    return bool(place == 0 or race.cards[zone, place] != race.cards[zone, place - 1])


@compiled
def pick(race: Record, rules: Record, card: int) -> None:
    remove(race, rules, Zone.left, card)
    append(race, rules, Zone.picked, card)


@compiled
def discard(race: Record, rules: Record, seat: int, card: int) -> None:
    """Move a card from a player's pile to the scrap yard."""
    remove(race, rules, seat, card)
    race.in_scrap[card >> rules.face_bits] += 1


# The deck


@compiled
def top_stack(rules: Record, cards: int, bombs: int) -> tuple[int, int]:
    """The cards and bombs left in the top stack of a deck that has a bomb in each, and these in all."""
    under = 0
    for stack in range(1, rules.stacks + 1):
        under += rules.below[stack] < cards
    return cards - rules.below[under], bombs - under


@compiled
def turn_up(race: Record, rules: Record) -> int:
    """Have luck settle which card comes next, below any that have been peeked at, and take it from the deck."""
    wanted, bombs = Draw.any, race.in_deck[rules.bomb_kind]
    if race.stacked:
        cards, stacked_bombs = top_stack(rules, race.deck_size, bombs)
        if race.has_own_luck:
            is_bomb = below(random_bits(race.streams, BOMB_STREAM), cards) < stacked_bombs
        else:
            is_bomb = ask_host(Call.is_bomb, stacked_bombs, cards, 0) > 0
        wanted = Draw.bomb if is_bomb else Draw.no_bomb
    kind = rules.bomb_kind
    if not race.has_own_luck:
        kind = ask_host(Call.draw, wanted, 0, 0)
    elif wanted != Draw.bomb:
        skipped = rules.bomb_kind if wanted == Draw.no_bomb else -1
        place, kind = below(random_bits(race.streams, DECK_STREAM), race.deck_size - bombs * (skipped >= 0)), -1
        while place >= 0:
            kind += 1
            place -= race.in_deck[kind] * (kind != skipped)
    race.in_deck[kind] -= 1
    race.deck_size -= 1
    return kind << rules.face_bits


@compiled
def draw(race: Record, rules: Record) -> int:
    """Take the top card off the deck."""
    race.draws += 1
    if race.draws == race.extra_at:
        return rules.extra_kind << rules.face_bits
    if race.held[Zone.top]:
        card = race.cards[Zone.top, 0]
        remove(race, rules, Zone.top, card)
        for seat in range(rules.players):
            race.peeked[seat] = max(race.peeked[seat] - 1, 0)
    else:
        card = turn_up(race, rules)
    race.bombs_in_deck -= card >> rules.face_bits == rules.bomb_kind
    return card


@compiled
def shuffle_in_picked(race: Record, rules: Record) -> None:
    """Shuffle the picked cards into the deck. Nobody then knows its top."""
    for zone in (Zone.top, Zone.picked):
        for place in range(race.held[zone]):
            race.in_deck[race.cards[zone, place] >> rules.face_bits] += 1
        race.deck_size += race.held[zone]
    clear(race, Zone.top)
    race.stacked, race.bombs_in_deck = False, race.in_deck[rules.bomb_kind]
    for seat in range(rules.players):
        race.peeked[seat] = 0


@compiled
def pick_at_random(race: Record, rules: Record, seat: int, cards: int) -> None:
    """Pick so many of the cards in a player's pile, which stays as it is."""
    copy_zone(race, seat, Zone.left)
    for _ in range(min(cards, race.held[seat])):
        if race.has_own_luck:
            place = below(random_bits(race.streams, ASIDE_STREAM), race.held[Zone.left])
            pick(race, rules, race.cards[Zone.left, place])
        else:
            pick(race, rules, ask_host(Call.aside, 0, 0, 0))
    clear(race, Zone.left)


# Dice


@compiled
def roll(race: Record, rules: Record, stream: int, dice: int, only_distance_matters: bool) -> None:
    """Roll dice into `fresh_dice`. On the same luck, a roll with a die more or less stays alike."""
    if not race.has_own_luck:
        ask_host(Call.roll, stream, dice, only_distance_matters)
        return
    bits = random_bits(race.streams, stream)
    for die in range(dice):
        race.fresh_dice[die] = rules.faces[below(mix(bits ^ die), rules.sides)]


@compiled
def add_die(race: Record, face: int) -> None:
    """Add a die to those of the sprint."""
    insert(race.dice, race.rolled, face)
    race.rolled += 1


@compiled
def rolled(race: Record, rules: Record, seat: int, card: int) -> int:
    """A card as it goes into a pile: with its dice rolled, if the rules roll fuel when it is drawn.

    Its dice are the digits of one number, each the place of a face on the die. 1 is added, so that 0 is no roll.
    """
    dice = kind_of(rules, card).fuel
    if not (dice and rules.rolls_when_drawn):
        return card
    roll(race, rules, seat, dice, False)
    digits, side = 0, 0
    for die in range(dice):
        insert(race.fresh_dice, die, race.fresh_dice[die])
    for die in range(dice):
        while rules.faces[side] != race.fresh_dice[die]:
            side += 1
        digits = digits * rules.sides + side
    return (card >> rules.face_bits << rules.face_bits) + digits + 1


@compiled
def face_on(rules: Record, card: int, die: int) -> int:
    """One of the dice on a card that lies rolled, counting from the highest."""
    digits = (card & ((1 << rules.face_bits) - 1)) - 1
    for _ in range(die):
        digits //= rules.sides
    return rules.faces[digits % rules.sides]


# Vehicles


@compiled
def seat_after(rules: Record, seat: int, places: int) -> int:
    """The seat so many places on, in the order of play, and at most once round."""
    return seat + places - rules.players * (seat + places >= rules.players)


@compiled
def lead_of(race: Record, rules: Record, seat: int) -> int:
    """A vehicle's spaces ahead of its best rival."""
    best = -2 * FURTHEST
    for rival in range(rules.players):
        best = max(best, race.positions[rival]) if rival != seat else best
    return race.positions[seat] - best


@compiled
def is_last(race: Record, rules: Record, seat: int) -> bool:
    """Whether a vehicle is last, with no other on its space."""
    ahead = 0
    for rival in range(rules.players):
        ahead += race.positions[rival] > race.positions[seat]
    return bool(ahead == rules.players - 1)


@compiled
def in_front(race: Record, rules: Record) -> int:
    """The set of seats that are furthest."""
    seats, furthest = 1, race.positions[0]
    for seat in range(1, rules.players):
        if race.positions[seat] > furthest:
            seats, furthest = 0, race.positions[seat]
        seats |= (race.positions[seat] == furthest) << seat
    return seats


@compiled
def is_several(seats: int) -> bool:
    return seats & (seats - 1) != 0


@compiled
def move(race: Record, rules: Record, seat: int, spaces: int, stops_at_zero: bool) -> None:
    """Move a vehicle by so many spaces, as far as the ends of the track allow."""
    space = race.positions[seat] + spaces
    if space < 0 and stops_at_zero:
        space = max(space, min(race.positions[seat], 0))
    if space >= rules.finish_line:
        space = rules.finish_line
        if rules.first_there_wins and not race.winners:
            race.winners = 1 << seat
    race.positions[seat] = in_reach(space)


@compiled
def note_standing(race: Record, rules: Record, by_sprint: bool) -> None:
    """Note who is in front, for counting lead changes and comebacks."""
    front = in_front(race, rules)
    if not is_several(front):
        race.lead_changes += race.leader != 0 and race.leader != front
        race.leader = front
    if by_sprint:
        if race.standings == MOST_SPRINTS:
            refuse(Fault.too_long, 0)
        race.fronts[race.standings] = front
        race.standings += 1
