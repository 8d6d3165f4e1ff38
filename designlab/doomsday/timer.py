"""The bomb's clock: when the deck runs out."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from designlab.doomsday.cards import MAX_CARDS
from designlab.doomsday.rules import MAX_HAND, Rules
from designlab.errors import InputError, whole
from designlab.model import progress
from designlab.odds import Distribution

MAX_DRAWS = 1_000


@dataclass(frozen=True)
class Clock:
    """The odds of when the bomb goes off. Turns are counted from 1, all players together, and seats from 0."""

    turn: Distribution
    """The turn in which the deck runs out for the last time."""
    last_card: tuple[Fraction, ...]
    """By seat, the chance to draw the last card."""
    last_turn: tuple[Fraction, ...]
    """By seat, the chance to play the last turn. A turn that the bomb cuts off at its draw is not played."""


def clock(rules: Rules, drawn: int | Distribution, held_out: int, *, cards: int | None = None) -> Clock:
    """When the deck runs out for the `rules.minutes`-th time.

    A player's first turn only tops up the opening hand. Every later turn draws `drawn` cards, independently if
    that is a distribution. Each reshuffle lacks `held_out` cards, which lie in hands, dashboards and tanks.
    `cards` tries another size of deck.

    >>> clock(Rules(), drawn=3, held_out=10).turn.items()
    [(23, Fraction(1, 1))]
    """
    Rules.require(rules)
    cards = whole("The number of cards in the deck", rules.cards if cards is None else cards, 1, MAX_CARDS)
    rules.check_deal(cards)
    held_out = whole("The number of cards held out of the reshuffle", held_out, 0, cards)
    for count in drawn.outcomes if isinstance(drawn, Distribution) else [drawn]:
        whole("The number of cards drawn in a turn", count, 1, 2 * MAX_HAND)
    per_turn = drawn if isinstance(drawn, Distribution) else Distribution.from_weights({drawn: 1})
    draws = cards - rules.players * rules.opening_hand + (rules.minutes - 1) * (cards - held_out)
    if draws > MAX_DRAWS and len(per_turn.outcomes) > 1:
        raise InputError(f"This game takes {draws:,} draws; with an uneven draw, the limit is {MAX_DRAWS:,}.")

    top_up = max(0, rules.hand_size - rules.opening_hand)
    if draws <= top_up * rules.players:
        turn = Distribution.from_weights({-(-draws // top_up): 1})
    else:
        turn = _turns_to_draw(draws - top_up * rules.players, per_turn).map(lambda turns: rules.players + turns)
    played = turn.map(lambda last: _turns_played(rules, last))
    return Clock(turn, _by_seat(turn, rules.players), _by_seat(played, rules.players))


def _turns_to_draw(cards: int, per_turn: Distribution) -> Distribution:
    """ways[t + 1][left − k] += ways[t][left] × weight(k); whatever takes `left` to 0 or less ends on turn t + 1."""
    ways, turn, ends = Counter({cards: 1}), 0, {}
    while ways:
        progress.report(1 - max(ways) / cards, "Running down the deck")
        before, ways, turn = ways, Counter(), turn + 1
        for count, weight in zip(per_turn.outcomes, per_turn.weights, strict=True):
            for left, paths in before.items():
                ways[max(0, left - count)] += paths * weight
        ends[turn] = Fraction(ways.pop(0, 0), per_turn.total**turn)
    return Distribution.from_weights(ends)


def _turns_played(rules: Rules, last: int) -> int:
    return {"at_once": last - 1, "finish_turn": last, "finish_round": last + -last % rules.players}[rules.ending]


def _by_seat(turn: Distribution, players: int) -> tuple[Fraction, ...]:
    """Each seat's chance that such a turn is theirs. Turn 0 is nobody's."""
    seat = turn.map(lambda number: (number - 1) % players if number else -1)
    return tuple(seat.chance(each) for each in range(players))
