"""The neural network of a self-taught player, compiled: how it chooses, and which way its weights should move.

A decision is described by *features*, each a row of the weights and an amount: some for the situation, and some for
each action. With relu(x) = max(x, 0),

    first  = relu(sum of the situation's rows, each times its amount)
    second = first @ weights[:WIDTH] + weights[BIAS]
    score of an action = relu(second + sum of the action's rows, each times its amount) . weights[SCORE]
    payoff to expect   = relu(second) . weights[VALUE]

Few features are present at once, so rows are added one by one. That is several times as fast as whole matrices.
"""

from math import exp, log

import numpy as np

from designlab.play.compiled import Record, compiled, entry_point, record, vectorised
from designlab.play.game import MOST_SEATS
from designlab.play.tally import Array

WIDTH = 64
BIAS, SCORE, VALUE, FIRST_FEATURE = range(WIDTH, WIDTH + 4)
"""The rows of the weights, after those of the second layer."""
MOST_ACTIONS, MOST_FEATURES = 2**15, 2**19
"""Of one decision."""
ROOM_FOR_DECISIONS, ROOM_FOR_FEATURES = 2**15, 2**21
PPO_CLIP = 0.2
VALUE_WEIGHT = 1.0

F = np.float32
DECISION = record(
    first=np.int64,  # the list of features of its situation; those of its actions follow
    actions=np.int64,
    chosen=np.int64,
    next=np.int64,  # the same seat's next decision, or -1 if the game ended first
    chance=F,  # of the action chosen
    expected=F,  # the payoff that the network expected
    payoff=F,  # if the game ended first
    advantage=F,
)
NOTES = record(
    # The decision in hand, after any that are kept to learn from. List n of features runs from ends[n] to ends[n + 1].
    kept=np.int64,
    lists=np.int64,
    features=np.int64,
    latest=(np.int64, MOST_SEATS),  # each seat's last decision in this game, plus 1
    decisions=(DECISION, ROOM_FOR_DECISIONS + 1),
    ends=(np.int32, ROOM_FOR_FEATURES + MOST_FEATURES),
    rows=(np.int32, ROOM_FOR_FEATURES + MOST_FEATURES),
    amounts=(F, ROOM_FOR_FEATURES + MOST_FEATURES),
    # The network's working.
    first=(F, WIDTH),
    second=(F, WIDTH),
    active=(np.int32, WIDTH + 4),  # the units of the first layer that are above 0
    levels=(F, WIDTH + 4),
    active_count=np.int64,
    slopes=(F, (3, WIDTH)),
    chances=(F, MOST_ACTIONS),
    by_action=(F, (MOST_ACTIONS, WIDTH)),
)


def blank_notes() -> Record:
    """Notes with nothing in them. Only as much of their room as is used takes any memory."""
    return np.zeros(1, NOTES)[0]


def blank_weights(features: int, rng: np.random.Generator) -> Array:
    """An untaught network, which finds all actions alike."""
    weights = rng.normal(0, 0.15, (FIRST_FEATURE + features, WIDTH)).astype(F)
    weights[[BIAS, SCORE, VALUE]] = 0
    return weights


# Describing a decision


@compiled
def add_feature(notes: Record, feature: int, amount: float) -> None:
    """Add a feature, counted from 0, to the list that is being made. Keep its amount near -1 to 1."""
    notes.rows[notes.features], notes.amounts[notes.features] = FIRST_FEATURE + feature, amount
    notes.features += 1


@compiled
def end_list(notes: Record) -> None:
    """End the features of the situation, or of one action."""
    notes.lists += 1
    notes.ends[notes.lists] = notes.features


# Choosing


@vectorised
def _add_rows(total: Array, weights: Array, rows: Array, amounts: Array, start: int, stop: int) -> None:
    """Add some rows of the weights, each times its amount. Four at a time saves most of the trips to memory."""
    for at in range(start, stop - 3, 4):
        a, b, c, d = weights[rows[at]], weights[rows[at + 1]], weights[rows[at + 2]], weights[rows[at + 3]]
        p, q, r, s = amounts[at], amounts[at + 1], amounts[at + 2], amounts[at + 3]
        for unit in range(WIDTH):
            total[unit] += p * a[unit] + q * b[unit] + r * c[unit] + s * d[unit]
    for at in range(stop - (stop - start) % 4, stop):
        _add(total, weights[rows[at]], amounts[at])


@vectorised
def _add(total: Array, row: Array, times: np.float32) -> None:
    for unit in range(WIDTH):
        total[unit] += times * row[unit]


@vectorised
def _fill(total: Array, row: Array, times: np.float32) -> None:
    for unit in range(WIDTH):
        total[unit] = times * row[unit]


@vectorised
def _output(units: Array, row: Array, floor: np.float32) -> np.float32:
    """The dot product of a row with the units, each of which counts as at least `floor`."""
    total = F(0)
    for unit in range(WIDTH):
        total += (units[unit] if units[unit] > floor else floor) * row[unit]
    return total


@compiled
def _score(notes: Record, weights: Array, first: int, actions: int) -> int:
    """Work out the layers for a decision, put each action's score in `chances`, and give the best action."""
    _fill(notes.first, weights[BIAS], F(0))
    _add_rows(notes.first, weights, notes.rows, notes.amounts, notes.ends[first], notes.ends[first + 1])
    active = 0
    for unit in range(WIDTH):
        notes.active[active], notes.levels[active] = unit, notes.first[unit]
        active += notes.first[unit] > 0
    notes.active_count = active
    _fill(notes.second, weights[BIAS], F(1))
    _add_rows(notes.second, weights, notes.active, notes.levels, 0, active)
    best = 0
    for action in range(actions):
        units, own = notes.by_action[action], first + 1 + action
        _fill(units, notes.second, F(1))
        _add_rows(units, weights, notes.rows, notes.amounts, notes.ends[own], notes.ends[own + 1])
        notes.chances[action] = _output(units, weights[SCORE], F(0))
        best = action if notes.chances[action] > notes.chances[best] else best
    return best


@compiled
def _to_chances(notes: Record, actions: int, best: int) -> None:
    """Turn the scores into chances, in proportion to exp(score)."""
    top, total = notes.chances[best], F(0)
    for action in range(actions):
        notes.chances[action] = exp(max(notes.chances[action] - top, F(-30)))
        total += notes.chances[action]
    for action in range(actions):
        notes.chances[action] /= total


@compiled
def choose(notes: Record, weights: Array, seat: int, luck: float) -> int:
    """The action to take in the decision that has just been described.

    With `luck` below 0 it is the best. With a random `luck` from 0 to 1 it is drawn by its chance, and the decision is
    kept to learn from, if there is room.
    """
    decision = notes.decisions[notes.kept]
    actions = notes.lists - decision.first - 1
    chosen = _score(notes, weights, decision.first, actions)
    if luck < 0 or is_full(notes):
        notes.lists, notes.features = decision.first, notes.ends[decision.first]
        return chosen
    _to_chances(notes, actions, chosen)
    chosen = 0
    while chosen < actions - 1 and luck >= notes.chances[chosen]:
        luck -= notes.chances[chosen]
        chosen += 1
    decision.actions, decision.chosen, decision.chance, decision.next = actions, chosen, notes.chances[chosen], -1
    decision.expected = _output(notes.second, weights[VALUE], F(0))
    if notes.latest[seat]:
        notes.decisions[notes.latest[seat] - 1].next = notes.kept
    notes.kept += 1
    notes.latest[seat], notes.decisions[notes.kept].first = notes.kept, notes.lists
    return chosen


@compiled
def is_full(notes: Record) -> bool:
    return bool(notes.kept >= ROOM_FOR_DECISIONS or max(notes.features, notes.lists) >= ROOM_FOR_FEATURES)


@compiled
def pay(notes: Record, seat: int, payoff: float) -> None:
    """Note what a seat got from the game that has just ended."""
    if notes.latest[seat]:
        notes.decisions[notes.latest[seat] - 1].payoff = payoff
    notes.latest[seat] = 0


choose_from_python = entry_point(choose)


# Learning


@entry_point
def find_advantages(notes: Record, later_share: float) -> None:
    """Give each kept decision its advantage: how far the expected payoff rose after it, and a share of later rises."""
    for place in range(notes.kept - 1, -1, -1):
        decision = notes.decisions[place]
        if decision.next < 0:
            decision.advantage = decision.payoff - decision.expected
        else:
            later = notes.decisions[decision.next]
            decision.advantage = later.expected - decision.expected + later_share * later.advantage


@entry_point
def add_gradient(notes: Record, weights: Array, gradient: Array, some: Array, scale: float, doubt: float) -> None:
    """Add to `gradient` the way in which the weights should move, for some of the kept decisions.

    An action with an advantage becomes likelier, but only by a limited factor (proximal policy optimisation), and the
    expected payoff moves by the advantage. Advantages are multiplied by `scale`. `doubt` rewards even chances.
    """
    of_action, of_second, of_first = notes.slopes[0], notes.slopes[1], notes.slopes[2]
    for place in some:
        decision = notes.decisions[place]
        _to_chances(notes, decision.actions, _score(notes, weights, decision.first, decision.actions))
        ratio, advantage = min(notes.chances[decision.chosen] / decision.chance, 3.0), decision.advantage * scale
        push = ratio * advantage if (ratio - 1) * np.sign(advantage) < PPO_CLIP else 0.0
        entropy = 0.0
        for action in range(decision.actions):
            entropy -= notes.chances[action] * log(notes.chances[action])

        error = decision.expected + decision.advantage - _output(notes.second, weights[VALUE], F(0))
        _through_relu(notes.second, weights[VALUE], F(VALUE_WEIGHT * scale * error), gradient[VALUE], of_second)
        for action in range(decision.actions):
            chance = notes.chances[action]
            slope = push * ((action == decision.chosen) - chance) - doubt * chance * (log(chance) + entropy)
            if abs(slope) > 1e-4:
                _through_relu(notes.by_action[action], weights[SCORE], F(slope), gradient[SCORE], of_action)
                _to_features(notes, decision.first + 1 + action, of_action, gradient)
                _add(of_second, of_action, F(1))

        _add(gradient[BIAS], of_second, F(1))
        _fill(of_first, of_second, F(0))
        for at in range(notes.active_count):
            unit = notes.active[at]
            _add(gradient[unit], of_second, notes.levels[at])
            of_first[unit] = _output(of_second, weights[unit], F(-1e30))
        _to_features(notes, decision.first, of_first, gradient)


@vectorised
def _through_relu(units: Array, row: Array, slope: np.float32, of_row: Array, of_units: Array) -> None:
    """For an output relu(units) . row with this slope: add to the row's gradient, and set the slopes of the units."""
    for unit in range(WIDTH):
        is_active = F(1) if units[unit] > 0 else F(0)
        of_row[unit] += slope * is_active * units[unit]
        of_units[unit] = slope * is_active * row[unit]


@compiled
def _to_features(notes: Record, features: int, slopes: Array, gradient: Array) -> None:
    for at in range(notes.ends[features], notes.ends[features + 1]):
        _add(gradient[notes.rows[at]], slopes, notes.amounts[at])
