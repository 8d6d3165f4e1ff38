from itertools import permutations

import numpy as np
import pytest

from designlab.die_race import Card, Rules
from designlab.die_race.questions.cards import FUEL, _in_fuel_cards, card_worth
from designlab.play.tally import Tally

ONE_TABLE = {"bot": "sprint at 1", "other_counts": False}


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
    answer = card_worth(rules, supplies=[{"name": "Can", "count": 0}], card="Can", games=8000, **ONE_TABLE)
    gain = answer.metrics["Plain fuel adds"]
    assert exact > 0.1
    assert abs(gain - exact) < 1.7 * gain.margin


def test_a_blank_is_worth_nothing_and_fuel_one_fuel_card_whatever_their_names():
    rules = Rules(
        fuel=12, supplies=[Card(name="Dud"), Card(name="Petrol", fuel=1, do="move", only_if="0", when="bomb")]
    )
    petrol, dud = (row["In fuel cards"] for row in card_worth(rules, games=4000, **ONE_TABLE).rows)
    assert (petrol, dud) == (1, 0) and max(petrol.margin, dud.margin) < 0.02


def test_the_interval_of_the_ratio_covers_the_truth_19_times_in_20():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(300):
        tally, luck = Tally(0), rng.random(120)
        card, fuel = 1.0 * (luck < 0.6), 1.0 * (luck < 0.3)
        tally.add({(0, "card"): card, FUEL: fuel, (1, "card"): card - fuel}, 120)
        ratio = _in_fuel_cards(tally, "card")
        covered += ratio.low <= 2 <= ratio.high
    assert 0.92 <= covered / 300 <= 0.99


@pytest.mark.parametrize(
    ("more", "less"),
    [
        ({"fuel": 1, "effect": "nitrous", "amount": 10}, {"effect": "nitrous", "amount": 10}),
        ({"fuel": 1, "effect": "dynamite"}, {"effect": "dynamite"}),
        ({"fuel": 1, "effect": "reroll"}, {"effect": "reroll"}),
        ({"effect": "extra_actions", "amount": 4}, {"effect": "extra_actions", "amount": 2}),
        ({"fuel": 2, "effect": "bomb_proof"}, {"fuel": 2}),
    ],
)
def test_a_card_that_can_do_all_that_another_can_is_not_rated_clearly_below_it(more, less):
    rules = Rules(supplies=[Card(name="More", **more), Card(name="Less", **less)])
    added = {row["Card"]: row["Win chance added"] for row in card_worth(rules, bot="strong", games=500).rows}
    assert added["More"].high >= added["Less"].low
