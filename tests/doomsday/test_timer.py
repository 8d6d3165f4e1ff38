from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError
from designlab.doomsday import Card, Rules, clock, simulate
from designlab.doomsday.engine.game import Race
from designlab.play.playout import play_out


def blank_deck(cards, **changes):
    return Rules(deck=[Card(name="Idle", count=cards)], **changes)


def by_brute_force(rules, draws, held_out):
    """Follow every sequence of draws, a card at a time."""
    ends = Counter()

    def follow(turn, deck, runouts, chance):
        counts = [max(0, rules.hand_size - rules.opening_hand)] if turn <= rules.players else draws
        for count in counts:
            left, out = deck, runouts
            for _ in range(count):
                left -= 1
                while left == 0 and out < rules.minutes:
                    left, out = rules.cards - held_out, out + 1
            if out == rules.minutes:
                ends[turn] += chance / len(counts)
            else:
                follow(turn + 1, left, out, chance / len(counts))

    follow(1, rules.cards - rules.players * rules.opening_hand, 0, Fraction(1))
    return ends


@given(
    players=st.integers(2, 3),
    opening_hand=st.integers(0, 4),
    minutes=st.integers(1, 3),
    held_out=st.integers(8, 13),
    draws=st.lists(st.integers(2, 5), min_size=1, max_size=3),
)
def test_the_clock_agrees_with_brute_force(players, opening_hand, minutes, held_out, draws):
    rules = blank_deck(13, players=players, opening_hand=opening_hand, minutes=minutes)
    ends = by_brute_force(rules, draws, held_out)
    exact = clock(rules, Distribution.from_weights(Counter(draws)), held_out)
    assert dict(exact.turn.items()) == ends
    for seat in range(players):
        assert exact.last_card[seat] == sum(p for turn, p in ends.items() if (turn - 1) % players == seat)
        assert exact.last_turn[seat] == sum(p for turn, p in ends.items() if turn > 1 and (turn - 2) % players == seat)


@dataclass(frozen=True)
class Plays:
    """Plays this many cards from the hand in each turn, and none from the dashboard."""

    cards: int

    def __call__(self, view, moves, rng):
        return moves[0] if len(view.hand) > 2 - self.cards else moves[-1]


@pytest.mark.parametrize("ending", ["at_once", "finish_turn", "finish_round"])
@pytest.mark.parametrize("played", [0, 1, 2])
@pytest.mark.parametrize(("players", "cards", "minutes"), [(2, 40, 2), (3, 41, 2), (4, 54, 2), (3, 30, 1)])
def test_a_steady_race_ends_just_when_the_clock_says(players, cards, minutes, played, ending):
    rules = blank_deck(cards, players=players, minutes=minutes, ending=ending)
    race = Race(rules, Random(1))
    race.log = []
    play_out(race, [Plays(played)] * players, Random(1))
    exact = clock(rules, 2 + played, race.measures().get("held out", 0))
    last_runout = max(n for n, line in enumerate(race.log) if "runs out" in line)
    assert exact.turn.items() == [(1 + sum("drives" in line for line in race.log[:last_runout]), 1)]
    last_to_stow = [line for line in race.log if " puts " in line][-1]
    assert last_to_stow.startswith(f"Player {exact.last_turn.index(1) + 1}")


def tosses_coins(view, moves, rng):
    """Plays the next card from the hand on heads: 0, 1 or 2 cards, with chances 2 : 1 : 1."""
    return moves[0] if view.hand and rng.random() < 0.5 else moves[-1]


def test_simulated_races_agree_with_the_clock():
    from scipy.stats import chisquare

    rules, games = blank_deck(26, minutes=1), 1_500
    exact = clock(rules, Distribution.from_weights({2: 2, 3: 1, 4: 1}), 0).turn
    result = simulate(rules, [tosses_coins] * 2, games, workers=1)
    seen = result.tally.counts["turns"]
    assert set(seen) <= set(exact.outcomes)
    expected = [float(chance * games) for _, chance in exact.items()]
    assert chisquare([seen[turn] for turn in exact.outcomes], expected).pvalue > 0.01
    assert result.turns.low < exact.mean() < result.turns.high


def test_the_race_measures_what_the_clock_takes():
    play_out(race := Race(blank_deck(44, tank_size=0), Random(1)), [Plays(2)] * 2, Random(1))
    assert (race.measures()["drawn per turn"], race.measures()["held out"]) == (4, 6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"drawn": 0}, "drawn in a turn"),
        ({"drawn": Distribution.from_weights({0: 1, 2: 1})}, "drawn in a turn"),
        ({"held_out": 41}, "held out of the reshuffle must be a whole number from 0 to 40"),
        ({"cards": 8}, "leave nothing to draw"),
        ({"cards": 1_000, "drawn": Distribution.from_weights({2: 1, 3: 1})}, "the limit is 1,000"),
    ],
)
def test_bad_clocks_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        clock(Rules(), **{"drawn": 3, "held_out": 0, **arguments})
