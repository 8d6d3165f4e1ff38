"""What the self-taught player is told of its situation and of each action, as named features for its network.

These are facts that a player can see or work out at the table, never hidden cards. What to make of them, it learns.
Distances are counted in average sprints of four dice, so that they mean the same under any score. A number on a *scale*
is shared between the two nearest marks, so the network can learn a different move on each side of any of them.
"""

from collections import namedtuple
from itertools import accumulate
from typing import Any

import numpy as np

from designlab.die_race.bots.estimates import Estimate, estimate
from designlab.die_race.engine.board import count_in, face_on, kind_of, seat_after, top_stack
from designlab.die_race.engine.effects import portion
from designlab.die_race.engine.formulas import UNTOUCHED, amount_for, distance
from designlab.die_race.engine.state import MOST_SEATS, Do, Fact, Task, Tie, Verb, When, Who, Zone
from designlab.play.compiled import Record, compiled
from designlab.play.network import add_feature, end_list
from designlab.play.tally import Array

_LEAST_LEAD = 0.033
_AHEAD = [_LEAST_LEAD, 0.1, 0.2, 0.3, 0.45, 0.65, 0.9, 1.3, 2, 3, 5]
LEADS = np.array([*(-lead for lead in reversed(_AHEAD)), 0, *_AHEAD])
ROUGH_LEADS = np.array([-3, -1.3, -0.5, -_LEAST_LEAD, 0, _LEAST_LEAD, 0.5, 1.3, 3])
RISKS = np.array([0, 0.05, 0.08, 0.12, 0.17, 0.25, 0.4, 1])
SPACES = np.array([0, 0.033, 0.5, 1.5, 3, 6])
TURNS = np.array([1.0, 2, 4, 10, 25, 60])
MOST_HELD, RIVALS, HOUSE_RULES, INVENTIONS = 9, 3, 4, 12
"""How many cards in a pile, rivals, house rules and invented cards are told apart."""
_ABILITIES = len(Do) + INVENTIONS
_HIDDEN_FACTS = 1 << Fact.fuel | 1 << Fact.their_fuel

_SIZES = {
    # The situation.
    "task": len(Task),
    "seat": MOST_SEATS,
    "players": MOST_SEATS - 1,
    "turn_away": MOST_SEATS,
    "actions_left": 6,
    "turn": len(TURNS),
    "space": len(SPACES),
    "near_the_end": 2,
    "bombs_to_go": 5,
    "bombs_in_deck": 6,
    "risk": len(RISKS),
    "deck": 2,
    "peeked": 2,
    "fuel": MOST_HELD + 1,
    "best_sprint": 3,
    "holds": _ABILITIES,
    "lead": len(LEADS),
    "other_leads": (RIVALS - 1) * len(ROUGH_LEADS),
    "rival_cards": RIVALS * (MOST_HELD + 1),
    "rival_threat": RIVALS,
    "rival_away": RIVALS * (MOST_SEATS - 1),
    "house_rule": HOUSE_RULES * 4,
    "tie_rule": len(Tie),
    "ties_for_me": 1,
    "other_rules": 7,
    # An action.
    "verb": len(Verb),
    "dice": MOST_HELD + 1,
    "fuel_after": 4,
    "sprint": 3,
    "lead_after": len(ROUGH_LEADS),
    "uses": _ABILITIES,
    "gain": 2,
    "picks": 4 * _ABILITIES,
    "pick": 4 * 3,
    "target": 4,
    "best_reroll": 2,
}
Feature: Any = namedtuple("Feature", _SIZES)(*accumulate(list(_SIZES.values())[:-1], initial=0))  # type: ignore[arg-type]
"""The first feature of each group."""
FEATURES = sum(_SIZES.values())


@compiled
def _add(notes: Record, feature: int, amount: float) -> None:
    if amount:
        add_feature(notes, feature, max(-4.0, min(1.0 * amount, 4.0)))


@compiled
def _on_scale(notes: Record, first: int, marks: Array, value: float) -> None:
    mark = 0
    for other in range(1, len(marks) - 1):
        mark += marks[other] <= value
    share = max(0.0, min((value - marks[mark]) / (marks[mark + 1] - marks[mark]), 1.0))
    _add(notes, first + mark, 1 - share)
    _add(notes, first + mark + 1, share)


@compiled
def _lead(notes: Record, rules: Record, first: int, marks: Array, spaces: float) -> None:
    """A lead on a scale. Being one space ahead or behind is never taken for being level."""
    _on_scale(notes, first, marks, np.sign(spaces) * max(abs(spaces) / rules.unit, _LEAST_LEAD))


@compiled
def _ability(notes: Record, first: int, kind: Record, amount: float) -> None:
    """What a card does, and which card it is if the designer invented it."""
    _add(notes, first + kind.do, -amount if kind.amount < 0 else amount)
    if kind.invention:
        _add(notes, first + len(Do) + kind.invention % INVENTIONS, amount)


@compiled
def describe(race: Record, rules: Record, notes: Record) -> None:
    """Describe the decision in hand: its situation, and then each action on offer."""
    me, nitrous = race.asked, 0
    for place in range(race.held[me]):
        kind = kind_of(rules, race.cards[me, place])
        nitrous += kind.amount * (kind.do == Do.nitrous)
        if kind.do != Do.none and notes.features - notes.ends[notes.lists] < 2 * MOST_HELD:
            _ability(notes, Feature.holds, kind, 1.0)
    space = race.positions[me] + (distance(race, rules, race.nitrous) if race.task in (Task.roll, Task.reroll) else 0)
    rival = _describe_rivals(race, rules, notes, space)
    lead, dice = space - race.positions[rival], min(race.fuel[me], rules.max_dice)
    add_feature(notes, Feature.fuel + min(race.fuel[me], MOST_HELD), 1.0)
    if dice:
        spaces, ahead = _sprint(race, rules, dice, nitrous, lead)
        _add(notes, Feature.best_sprint, spaces / rules.unit / 2)
        _add(notes, Feature.best_sprint + 1, ahead)
        _add(notes, Feature.best_sprint + 2, dice == rules.max_dice)
    _describe_turn(race, rules, notes, space)
    _describe_deck(race, rules, notes)
    _describe_rules(race, rules, notes, rival)
    end_list(notes)
    for place in range(race.choice_count):
        _describe_action(race, rules, notes, race.choices[place], nitrous, lead)
        end_list(notes)


@compiled
def _describe_rivals(race: Record, rules: Record, notes: Record, space: int) -> int:
    """The rivals, furthest first and then in turn order. It gives the first of them."""
    best = 0
    for away in range(1, rules.players):
        rival, rank = seat_after(rules, race.asked, away), 0
        for other in range(1, rules.players):
            gap = race.positions[seat_after(rules, race.asked, other)] - race.positions[rival]
            rank += gap > 0 or (gap == 0 and other < away)
        lead, cards = space - race.positions[rival], race.held[rival]
        if rank == 0:
            best = rival
            _lead(notes, rules, Feature.lead, LEADS, lead)
        elif rank < RIVALS:
            _lead(notes, rules, Feature.other_leads + (rank - 1) * len(ROUGH_LEADS), ROUGH_LEADS, lead)
        if rank < RIVALS:
            add_feature(notes, Feature.rival_cards + rank * (MOST_HELD + 1) + min(cards, MOST_HELD), 1.0)
            threat = estimate(race, rules, Estimate.passes, min(cards, rules.max_dice), 0, lead)
            _add(notes, Feature.rival_threat + rank, threat)
            _add(notes, Feature.rival_away + rank * (MOST_SEATS - 1) + away - 1, rules.players > 2)
    return best


@compiled
def _describe_turn(race: Record, rules: Record, notes: Record, space: int) -> None:
    me = race.asked
    add_feature(notes, Feature.task + (Task.window if race.task == Task.last_call else race.task), 1.0)
    add_feature(notes, Feature.seat + me, 0.3)
    add_feature(notes, Feature.players + rules.players - 2, 1.0)
    _add(notes, Feature.turn_away + seat_after(rules, me, rules.players - race.turn_seat), me != race.turn_seat)
    add_feature(notes, Feature.actions_left + min(race.actions_left, 5), 1.0)
    if rules.effect_count > rules.kinds:  # only a house rule makes these matter in themselves
        _on_scale(notes, Feature.turn, TURNS, race.turns)
        _on_scale(notes, Feature.space, SPACES, space / rules.unit)
    _add(notes, Feature.near_the_end, max(0.0, 1 - (rules.finish_line - space) / rules.unit / 4))
    _add(notes, Feature.near_the_end + 1, max(0.0, 1 - (rules.turn_limit - race.turns) / 12))


@compiled
def _describe_deck(race: Record, rules: Record, notes: Record) -> None:
    cards, bombs, known = race.deck_size + race.held[Zone.top], race.bombs_in_deck, race.peeked[race.asked]
    to_go = rules.ending_bomb - race.bombs_drawn
    add_feature(notes, Feature.bombs_to_go + max(0, min(to_go, 4)), 1.0)
    add_feature(notes, Feature.bombs_in_deck + min(bombs, 5), 1.0)
    _add(notes, Feature.deck, (cards + 1) / (bombs + 1) * to_go / 25)
    if race.stacked:
        cards, bombs = top_stack(rules, cards, bombs)
        _add(notes, Feature.deck + 1, cards / 10)
    risk = bombs / max(cards, 1)
    if known:
        bomb = rules.bomb_kind << rules.face_bits
        risk = 1.0 * (race.cards[Zone.top, 0] == bomb)
        _add(notes, Feature.peeked, known / 3)
        _add(notes, Feature.peeked + 1, count_in(race.cards[Zone.top], known, bomb))
    _on_scale(notes, Feature.risk, RISKS, risk)


@compiled
def _describe_rules(race: Record, rules: Record, notes: Record, rival: int) -> None:
    """How the rules differ from version 1.1, and what each house rule would give me or my best rival just now."""
    me = race.asked
    _add(notes, Feature.tie_rule + rules.tie_break, rules.tie_break != Tie.final_bomb)
    if rules.tie_break == Tie.later_seat:
        _add(notes, Feature.ties_for_me, np.sign(me - rival))
    elif rules.tie_break == Tie.longest_sprint:
        _add(notes, Feature.ties_for_me, np.sign(race.longest[me] - race.longest[rival]))
    switches = (rules.last_sprint, rules.bomb_ends_turn, 1 - rules.bomb_hits_drawer, 1 - rules.bomb_hits_others)
    for place, value in enumerate((*switches, rules.rolls_when_drawn, rules.actions_per_turn - 2)):
        _add(notes, Feature.other_rules + place, value)
    _add(notes, Feature.other_rules + 6, (min(rules.max_dice, 12) - 6) / 3)
    for rule in range(min(rules.effect_count - rules.kinds, HOUSE_RULES)):
        effect = rules.effects[rules.kinds + rule]
        facts = max(effect.amount_facts, 0) | max(effect.only_if_facts, 0)
        for side, seat in enumerate((me, rival)):
            is_known = not facts & _HIDDEN_FACTS or seat == me
            if is_known and facts < 1 << Fact.dice:
                actor = seat if effect.who not in (Who.others, Who.chosen) else me + rival - seat
                if actor == me or not facts & 1 << Fact.fuel:
                    amount = amount_for(race, rules, rules.kinds + rule, actor, seat, False)
                    _add(notes, Feature.house_rule + 4 * rule + 2 * side, amount != UNTOUCHED)
                    _add(notes, Feature.house_rule + 4 * rule + 2 * side + 1, amount / 8 * (amount != UNTOUCHED))


@compiled
def _sprint(race: Record, rules: Record, dice: int, nitrous: int, lead: int) -> tuple[float, float]:
    """The average distance of a sprint from my pile, and the chance that it leaves me ahead."""
    if rules.rolls_when_drawn:
        spaces = estimate(race, rules, Estimate.lying, dice, nitrous, 0)
        return spaces, 1.0 * (lead + spaces > 0)
    spaces = estimate(race, rules, Estimate.average, dice, nitrous, 0)
    return spaces, estimate(race, rules, Estimate.passes, dice, nitrous, -lead)


@compiled
def _describe_action(race: Record, rules: Record, notes: Record, choice: Record, nitrous: int, lead: int) -> None:
    me, verb, number = race.asked, choice.verb, choice.number
    add_feature(notes, Feature.verb + verb, 1.0)
    if verb == Verb.sprint:
        spaces, ahead = _sprint(race, rules, number, nitrous, lead)
        add_feature(notes, Feature.dice + min(number, MOST_HELD), 1.0)
        add_feature(notes, Feature.fuel_after + min(min(race.fuel[me], rules.max_dice) - number, 3), 1.0)
        _add(notes, Feature.sprint, spaces / rules.unit / 2)
        _add(notes, Feature.sprint + 1, ahead)
        _add(notes, Feature.sprint + 2, max(number - MOST_HELD, 0) / 10)
        _lead(notes, rules, Feature.lead_after, ROUGH_LEADS, lead + spaces)
    elif verb == Verb.use:
        gain = _gain(race, rules, kind_of(rules, choice.card), number, nitrous)
        _ability(notes, Feature.uses, kind_of(rules, choice.card), 1.0)
        _add(notes, Feature.gain, gain / rules.unit)
        _add(notes, Feature.gain + 1, np.sign(lead + gain) - np.sign(lead))
    elif verb == Verb.pick:
        _describe_pick(race, rules, notes, choice.card, number)
    elif race.task == Task.reroll and is_best_reroll(race, rules, choice, Estimate.keeps, nitrous):
        add_feature(notes, Feature.best_reroll, 1.0)
        _add(notes, Feature.best_reroll + 1, estimate(race, rules, Estimate.gain, 0, nitrous, 0) / rules.unit)
    if verb in (Verb.use, Verb.choose) and number >= 0:
        _add(notes, Feature.target, max(-1.5, min((race.positions[number] - race.positions[me]) / rules.unit, 1.5)))
        _add(notes, Feature.target + 1, race.held[number] / 4)
        _add(notes, Feature.target + 2, number == race.turn_seat)
        _add(notes, Feature.target + 3, race.positions[me] - race.positions[number] == lead)


@compiled
def _gain(race: Record, rules: Record, kind: Record, target: int, nitrous: int) -> float:
    """The spaces that using a card is worth now, where that is a simple sum."""
    if kind.when == When.reroll:
        return estimate(race, rules, Estimate.gain, 0, nitrous, 0)
    if kind.when == When.boost and race.task == Task.roll:
        return float(distance(race, rules, race.nitrous + kind.amount) - distance(race, rules, race.nitrous))
    if kind.do == Do.move:
        return float(kind.amount if kind.who == Who.me else -kind.amount)
    if target < 0:
        return 0.0
    cards = race.held[target]
    left = cards - portion(kind.amount, rules.dynamite_takes, cards)
    threat = estimate(race, rules, Estimate.average, min(cards, rules.max_dice), 0, 0)
    return threat - estimate(race, rules, Estimate.average, min(left, rules.max_dice), 0, 0)


@compiled
def _describe_pick(race: Record, rules: Record, notes: Record, card: int, copies: int) -> None:
    """A card to spend, keep, discard or return. Of dice that lie rolled, it matters which belong in the best sprint."""
    kind, purpose = kind_of(rules, card), max(0, race.task - Task.bomb)
    _ability(notes, Feature.picks + purpose * _ABILITIES, kind, 1.0)
    _add(notes, Feature.pick + 3 * purpose, kind.fuel / 2)
    _add(notes, Feature.pick + 3 * purpose + 1, min(copies - 1, 12) / 4)
    if rules.rolls_when_drawn and kind.fuel and race.task != Task.return_:
        dice = race.task_number if race.task == Task.spend else min(race.fuel[race.asked], rules.max_dice)
        picked = count_in(race.cards[Zone.picked], race.held[Zone.picked], card)
        is_wanted = estimate(race, rules, Estimate.spends, dice, 0, face_on(rules, card, 0)) > picked
        _add(notes, Feature.pick + 3 * purpose + 2, 2.0 * is_wanted)


@compiled
def is_best_reroll(race: Record, rules: Record, choice: Record, how: int, nitrous: int) -> bool:
    """Whether a choice is the next step towards rerolling all but the dice that the estimate `how` would keep."""
    for die in range(race.rolled):
        face = race.dice[die]
        spare = count_in(race.dice, race.rolled, face) - count_in(race.lifted_dice, race.lifted, face)
        if spare > estimate(race, rules, how, 0, nitrous, face):
            return bool(choice.verb == Verb.reroll and choice.number == face)
    return bool(choice.verb == Verb.pass_)
