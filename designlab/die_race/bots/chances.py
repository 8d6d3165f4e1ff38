"""A guess at each seat's chance to win, for many positions at once. It is what luck is measured with.

The guess sees every pile, but only as a few sums, and comes from one shipped network that is told the rules.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from designlab.die_race.bots.forecast import ME, Situation, forecast_for, rule_features
from designlab.die_race.bots.planning import planner_for
from designlab.die_race.bots.self_taught import WEIGHTS
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.supplies import Supply
from designlab.play.network import Array, Network

TRAITS = (
    *("fuel", "cards", "nitrous", "reroll", "discard", "bomb_proof", "solar", "suppression"),
    *("draw", "actions", "return_scrap", "move"),
)
"""What is added up over the cards of a pile or of the deck."""
FUEL, CARDS, NITROUS, MOVE = (TRAITS.index(name) for name in ("fuel", "cards", "nitrous", "move"))
_ALIKE = {"lose": "discard", "steal": "discard", "keep": "suppression", "double_draw": "draw", "dice": "nitrous"}
"""Abilities with no trait of their own, and the trait that does most nearly the same."""
MOST_NITROUS = 3
INPUTS_PER_SEAT = len(TRAITS) + 10
"""A pile's traits, and the ten numbers on the seat's standing in `inputs_of_positions`."""


def traits_of(card: Supply) -> tuple[float, ...]:
    """What one card adds to each of the `TRAITS`."""
    verb = _ALIKE.get(card.does.do, card.does.do)
    strength = card.amount if verb in ("nitrous", "move") else 1
    return tuple({verb: strength, "fuel": card.fuel, "cards": 1}.get(name, 0) for name in TRAITS)


class Sketches(NamedTuple):
    """Positions, summed up roughly. Each array has a row for each position and, if it is by seat, a column for each."""

    spaces: Array
    piles: Array
    """The `TRAITS` of each seat's pile."""
    rolled: Array
    """By seat, how much further than average a pile would go, under rules that roll fuel when it is drawn."""
    deck: Array
    """The `TRAITS` of the deck, without its bombs."""
    bombs_in_deck: Array
    bombs_to_go: Array
    """How many more bombs end the race."""
    mover: Array
    actions_left: Array
    turn: Array


def win_chances(setup: Setup, at: Sketches, network: Network) -> Array:
    """Each seat's chance to win, by [position, seat]."""
    rules, players = np.array(inputs_of_rules(setup), np.float32), setup.players
    first, biases, *later = network.weights
    # The inputs for the rules are the same in every row, so they are added into the first layer's biases once.
    for_these_rules = Network([first[len(rules) :], biases + rules @ first[: len(rules)], *later])
    in_turn_order = softmax(for_these_rules.layers(inputs_of_positions(setup, at))[-1][:, :players])
    return np.take_along_axis(in_turn_order, (np.arange(players) - at.mover[:, None]) % players, axis=1)


def softmax(scores: Array) -> Array:
    """Each row of scores as chances, in proportion to exp(score)."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def turn_order(players: int, mover: Array) -> Array:
    """For each position, the seats in the order that they play, from the one who is to move."""
    return (mover[:, None] + np.arange(players)) % players


@lru_cache(maxsize=64)
def inputs_of_rules(setup: Setup) -> tuple[float, ...]:
    """The network's first inputs: the rules, and what their house rules usually give."""
    forecast, usual = forecast_for(setup), Situation()
    by_fuel = forecast.round(usual._replace(fuel=5)).plus(forecast.round(usual._replace(fuel=1)), -1)
    mine = forecast.gains("turn_start", ME, usual).plus(forecast.gains("turn_end", ME, usual))
    gains = forecast.gains("bomb", ME, usual), mine, by_fuel, forecast.sprint(usual, 4)
    return *rule_features(setup), *(number for each in gains for number in each.scaled(forecast.unit)[:5])


def inputs_of_positions(setup: Setup, at: Sketches) -> Array:
    """The rest of its inputs, a row for each position: the deck and the turn, and then each seat in turn order."""
    rules, players, planner = setup.rules, setup.players, planner_for(setup)
    unit, order = np.float32(planner.typical), turn_order(players, at.mover).T
    in_turn = np.arange(len(at.mover)), order
    spaces = at.spaces[in_turn]  # by [seat, position]
    piles = at.piles[in_turn].transpose(0, 2, 1)  # by [seat, trait, position]
    means = np.array(
        [[planner.odds(n, boost)[0] for boost in range(MOST_NITROUS + 1)] for n in range(planner.most + 1)]
    )
    dice, boosts = piles[:, FUEL].clip(0, planner.most).astype(int), piles[:, NITROUS].clip(0, MOST_NITROUS).astype(int)
    ready = (means.astype(np.float32)[dice, boosts] + at.rolled[in_turn]) / unit  # what a sprint now would go
    cards = at.deck[:, CARDS] + at.bombs_in_deck
    spacing = (cards + 1) / (at.bombs_in_deck + 1)
    scale = np.ones((len(TRAITS), 1), np.float32)
    scale[[FUEL, CARDS]], scale[MOVE] = 1 / 4, 1 / unit
    lead, draws_left = _lead(spaces) / unit, spacing * at.bombs_to_go.clip(0)
    inputs = [  # the deck's abilities and fuel, the risk of a bomb, the length of the race, and the turn
        *np.tanh(at.deck.T[2:] * scale[2:] / 2),
        at.deck[:, FUEL] / np.maximum(at.deck[:, CARDS], 1) - 1,
        3 * at.bombs_in_deck / np.maximum(cards, 1),
        np.log(spacing) / 2,
        np.tanh(draws_left / 30),
        *(at.bombs_to_go == n for n in (0, 1, 2)),
        *(at.actions_left == n for n in (1, 2)),
        np.minimum(at.actions_left, 6) / 3,
        at.turn / setup.turn_limit,
    ]
    by_seat = [  # the sprint in hand, the lead at several scales and after sprinting, the space, and the tie-break
        np.tanh(ready / 2),
        np.tanh(lead / 2),
        np.tanh(lead * 2),
        np.tanh(lead * 8),
        np.sign(lead),
        np.tanh(3 * lead / np.sqrt(1 + draws_left)),
        np.tanh(2 * (lead + ready)),
        np.tanh(_lead(spaces / unit + ready)),
        np.minimum(spaces / unit, 1) if rules.past_the_end == "keep_counting" else spaces / rules.last_space,
        order / (players - 1) * (rules.tie_break == "later_seat"),
    ]
    for seat in range(players):
        inputs += [*np.minimum(piles[seat] * scale, 3), *(each[seat] for each in by_seat)]
    return np.array(inputs, np.float32).T


def _lead(spaces: Array) -> Array:
    """By [seat, position], how far each seat is ahead of the best of the others."""
    return np.asarray(spaces - [np.delete(spaces, seat, axis=0).max(axis=0) for seat in range(len(spaces))])


@cache
def shipped_guess() -> Network:
    """The network as `teaching.py` left it."""
    return Network.load(WEIGHTS / "chances.npz")
