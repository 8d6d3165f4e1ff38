from itertools import permutations
from random import Random

import pytest

from designlab.die_race import Card, Rules, SprintAt
from designlab.die_race.worth import BLANK, FUEL, ExtraCard, in_fuel_cards
from designlab.play.simulation import run
from designlab.play.tally import Tally


def plain_game(deck, extra_is_fuel):
    """The extra card's drawer's share of the win: each fuel is spent at once for a space, until the bomb."""
    cards, spaces, held, drawer = list(deck), [0, 0], [0, 0], None
    for action in range(99):
        seat = action // 2 % 2
        if held[seat]:
            spaces[seat], held[seat] = spaces[seat] + 1, 0
        elif (card := cards.pop(0)) == "bomb":
            break
        else:
            drawer = seat if card == "extra" else drawer
            held[seat] = card == "fuel" or extra_is_fuel
    return (spaces[drawer] > spaces[1 - drawer]) + (spaces[0] == spaces[1]) / 2


def test_worth_agrees_with_a_count_of_every_shuffle():
    decks = [d for d in permutations(["fuel"] * 3 + ["extra", "bomb"]) if d.index("extra") < d.index("bomb")]
    exact = sum(plain_game(deck, True) - plain_game(deck, False) for deck in decks) / len(decks)
    rules = Rules.basic(fuel=3, bombs=1, ending_bomb=1, die_faces=(1,), tie_break="shared")
    gain = run(ExtraCard(rules, SprintAt(1), {"fuel": FUEL}), 2000, seed=1, workers=1).mean("fuel gain")
    assert exact > 0.1
    assert abs(gain - exact) < 1.7 * gain.margin


def test_a_blank_is_worth_nothing_and_fuel_one_fuel_card_whatever_their_names():
    cards = {"fuel": FUEL, "dud": BLANK.with_changes(name="Dud"), "petrol": Card(name="Petrol", fuel=1)}
    tally = run(ExtraCard(Rules.basic(fuel=12), SprintAt(2), cards), 300, seed=1, workers=1)
    dud, petrol = in_fuel_cards(tally, "dud"), in_fuel_cards(tally, "petrol")
    assert (dud.low, dud.high, tally.rate("dud used")) == (0, 0, 0)
    assert (petrol.low, petrol.high) == pytest.approx((1, 1), abs=1e-6)


def test_the_interval_of_the_ratio_covers_the_truth_19_times_in_20():
    rng, covered = Random(1), 0
    for _ in range(300):
        tally = Tally(0)
        for _ in range(120):
            luck = rng.random()
            card, fuel = luck < 0.6, luck < 0.3
            tally.add({"card gain": card, "fuel gain": fuel, "card over fuel": card - fuel})
        ratio = in_fuel_cards(tally, "card")
        covered += ratio.low <= 2 <= ratio.high
    assert 0.92 <= covered / 300 <= 0.98
