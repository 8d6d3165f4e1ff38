"""What the rules' formulas come to: a sprint's distance, and whom an effect touches and by how much.

The engine does not work formulas out. It asks its host, which has the one exact evaluator, and remembers each answer
under the facts that the formula uses. So a formula gives the same result here as anywhere, and never wraps round.
"""

from designlab.die_race.engine.board import is_last, lead_of
from designlab.die_race.engine.state import REMEMBERED, Call, Fact, Who
from designlab.play.compiled import Record, ask_host, compiled, mix

UNTOUCHED = -(2**62)
"""In place of an amount, for a player whom an effect does not touch."""


@compiled
def recall(race: Record, facts: int, call: int, first: int, second: int, third: int) -> int:
    """The host's answer to a call, which must depend only on its last two numbers and on what is hashed in `facts`.

    Each slot holds two answers, the latest first, each beside a 63-bit hash of its call.
    """
    key = mix(mix(facts ^ second << 8 ^ call) ^ third)
    slot = race.remembered[key & (REMEMBERED - 1)]
    if slot[0] != key:
        answer = slot[3] if slot[2] == key else ask_host(call, first, second, third)
        slot[0], slot[1], slot[2], slot[3] = key, answer, slot[0], slot[1]
    return slot[1]


@compiled
def roll_hash(race: Record) -> int:
    hashed = 0
    for die in range(race.rolled):
        hashed += mix(race.dice[die]) >> 8
    return hashed


@compiled
def distance(race: Record, rules: Record, nitrous: int) -> int:
    """How far the dice of the sprint go, with this much Nitrous Oxide."""
    return recall(race, roll_hash(race) ^ rules.scoring_hash, Call.distance, 0, 0, nitrous)


@compiled
def _fact(race: Record, rules: Record, fact: int, me: int, target: int) -> int:
    seat = target if Fact.their_lead <= fact <= Fact.their_cards else me
    if fact in (Fact.lead, Fact.their_lead):
        return lead_of(race, rules, seat)
    if fact in (Fact.position, Fact.their_position):
        return race.positions[seat]
    if fact in (Fact.fuel, Fact.their_fuel):
        return race.fuel[seat]
    if fact in (Fact.cards, Fact.their_cards):
        return race.held[seat]
    if fact == Fact.last:
        return int(is_last(race, rules, me))
    if fact == Fact.seat:
        return me + 1
    if fact == Fact.players:
        return rules.players
    if fact == Fact.bombs_drawn:
        return race.bombs_drawn
    if fact == Fact.turn:
        return race.turns
    if fact == Fact.dice:
        return race.rolled or race.dice_paid
    return race.distance if fact == Fact.distance else roll_hash(race)


@compiled
def _formula(race: Record, rules: Record, call: int, effect: int, me: int, target: int, is_real: bool) -> int:
    row = rules.effects[effect]
    uses, hashed = (row.amount_facts, row.amount_hash) if call == Call.amount else (row.only_if_facts, row.only_if_hash)
    for fact in range(len(Fact)):
        if uses >> fact & 1:
            race.facts[fact] = _fact(race, rules, fact, me, target)
            hashed = mix(mix(hashed) ^ race.facts[fact])
    return recall(race, hashed, call, effect, is_real, 0)


@compiled
def amount_for(race: Record, rules: Record, effect: int, me: int, target: int, is_real: bool) -> int:
    """An effect's amount for one player, when it is the card or the moment of `me`.

    It is `UNTOUCHED` if the effect is not for them, if its condition fails, or if a formula gives 0. An effect for a
    chosen rival has an amount for each. Where it is only imagined, a formula that fails gives 0 and not an error.
    """
    row = rules.effects[effect]
    if row.who == Who.me:
        is_touched = target == me
    elif row.who == Who.leader:
        is_touched = lead_of(race, rules, target) > 0
    elif row.who == Who.last:
        is_touched = is_last(race, rules, target)
    else:
        is_touched = row.who == Who.everyone or target != me
    if not is_touched:
        return UNTOUCHED
    if row.only_if_facts >= 0 and not _formula(race, rules, Call.only_if, effect, me, target, is_real):
        return UNTOUCHED
    if row.amount_facts < 0:
        return row.amount
    return _formula(race, rules, Call.amount, effect, me, target, is_real) or UNTOUCHED
