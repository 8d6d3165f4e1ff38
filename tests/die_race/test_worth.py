from itertools import permutations

import numpy as np
import pytest
from designlab.die_race.questions.worth import BLANK, FUEL, ExtraCard, best_way, in_fuel_cards, ways_to_play

from designlab.die_race import Card, Rules, SelfTaught, SprintAt
from designlab.play.game import BatchBot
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
    gain = run(ExtraCard(rules, SprintAt(1), {"fuel": FUEL}), 2000, seed=1, workers=1).mean(("gain", "fuel"))
    assert exact > 0.1
    assert abs(gain - exact) < 1.7 * gain.margin


def test_a_blank_is_worth_nothing_and_fuel_one_fuel_card_whatever_their_names():
    cards = {"fuel": FUEL, "dud": BLANK.with_changes(name="Dud"), "petrol": Card(name="Petrol", fuel=1)}
    tally = run(ExtraCard(Rules.basic(fuel=12), SprintAt(2), cards), 300, seed=1, workers=1)
    dud, petrol = in_fuel_cards(tally, "dud"), in_fuel_cards(tally, "petrol")
    assert (dud.low, dud.high, tally.rate(("used", "dud"))) == (0, 0, 0)
    assert (petrol.low, petrol.high) == pytest.approx((1, 1), abs=1e-6)


def test_the_interval_of_the_ratio_covers_the_truth_19_times_in_20():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(300):
        tally, luck = Tally(0), rng.random(120)
        card, fuel = 1.0 * (luck < 0.6), 1.0 * (luck < 0.3)
        tally.add({("gain", "card"): card, ("gain", "fuel"): fuel, ("over fuel", "card"): card - fuel}, 120)
        ratio = in_fuel_cards(tally, "card")
        covered += ratio.low <= 2 <= ratio.high
    assert 0.92 <= covered / 300 <= 0.98


def test_stopping_early_for_the_critic_agrees_with_playing_to_the_end():
    bot, cards = SelfTaught().for_rules(Rules()), {"fuel": FUEL, "big": Card(name="Big", fuel=3)}
    judged = run(ExtraCard(Rules(), bot, cards), 400, seed=1, workers=1)
    played = run(ExtraCard(Rules(), Relay(bot), cards), 1500, seed=2, workers=1)
    for label in cards:
        ours, theirs = judged.mean(("gain", label)), played.mean(("gain", label))
        assert abs(ours - theirs) < ours.margin + theirs.margin


class Relay(BatchBot):
    """The same moves, with no critic."""

    def __init__(self, bot):
        self.choose_all = bot.choose_all


@pytest.mark.parametrize(
    ("more", "less"),
    [
        ({"fuel": 1, "effect": "nitrous", "amount": 10}, {"effect": "nitrous", "amount": 10}),
        ({"fuel": 1, "effect": "dynamite"}, {"effect": "dynamite"}),
        ({"fuel": 1, "effect": "reroll"}, {"fuel": 1}),
        ({"effect": "extra_actions", "amount": 4}, {"effect": "extra_actions", "amount": 2}),
        ({"fuel": 1, "effect": "bomb_proof"}, {"fuel": 1}),
    ],
)
def test_a_card_that_can_do_all_that_another_can_is_not_rated_clearly_below_it(more, less):
    """The lesser card takes the yardstick's place, so that the two are compared on the same games."""
    cards = {"fuel": Card(name="Less", **less), **ways_to_play({"more": Card(name="More", **more)})}
    tally = run(ExtraCard(Rules(), SelfTaught(), cards), 125, seed=1, workers=1)
    assert tally.mean(("over fuel", best_way(tally, "more"))).high >= 0
