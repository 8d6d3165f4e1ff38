"""The wide mix of rules that the shipped networks are taught under."""

from contextlib import suppress
from random import Random
from typing import Any

from designlab.die_race.cards import Card
from designlab.die_race.house_rules import HouseRule
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.errors import InputError

STANDARD_SHARE = 0.2
"""Of the rule sets, those that differ from version 1.1 only in their players."""
PLAYERS = (2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5)
SCORES = (
    *("value * count", "value * dice", "count * dice", "value + count * dice", "value * count + 3 * dice"),
    *("value * count * count", "value * count * dice * dice", "(value + count) * dice", "4 * dice + value"),
)
FACES = ((1, 2, 3, 4), (1, 2, 3, 4, 5, 6, 7, 8), (0, 1, 2, 3, 4, 5), (1, 1, 2, 2, 3, 3), (1, 2, 2, 3, 3, 6))
CHANGES: list[tuple[float, str, tuple[Any, ...]]] = [
    (0.40, "fuel", tuple(range(6, 65, 2))),
    (0.25, "actions_per_turn", (1, 1, 3, 3, 4)),
    (0.30, "max_dice", (2, 3, 4, 5, 7, 8)),
    (0.22, "score", SCORES),
    (0.10, "die_faces", FACES),
    (0.30, "tie_break", tuple(TIE_BREAKS)),
    (0.20, "after_bomb", ("turn_ends",)),
    (0.12, "roll_fuel", ("when_drawn",)),
    (0.10, "bomb_hits", ("drawer", "others")),
    (0.08, "last_sprint", (True,)),
    (0.08, "bomb_spacing", ("one_per_pile",)),
    (0.06, "past_the_end", ("stop", "first_wins")),
    (0.15, "head_start", ((0, 1, 2, 3), (0, 2, 4, 6), (0, 4, 8, 12))),
    (0.06, "starting_fuel", ((0, 1, 1, 1), (0, 0, 1, 1))),
    (0.06, "first_turn_actions", ((1,), (1, 1))),
    (0.10, "nitrous_use", ("before_roll",)),
    (0.10, "dynamite_picks", ("victim",)),
    (0.10, "dynamite_takes", ("two", "three")),
    (0.10, "suppression_keeps", ("three", "half")),
    (0.10, "double_draw", ("in_turn",)),
]
"""(the chance that a rule is changed, its name, its other values)."""

STANDINGS = ("", "", "", "lead < 0", "lead > 0", "last", "fuel >= 3")
FAR_BEHIND = ("lead < -6", "lead < -10", "lead < -20", "lead < -30")
MOVES = (-12, -8, -5, -3, 3, 5, 10, 15)
HOUSE_RULES: list[tuple[str, str, tuple[str, ...], tuple[Any, ...], tuple[str, ...]]] = [
    ("bomb", "move", ("me", "me", "leader", "last", "others"), (*MOVES, "fuel", "-2 * fuel"), STANDINGS),
    ("bomb", "move", ("everyone",), ("their_fuel", "3 * their_fuel", "-their_cards"), ("",)),
    ("bomb", "keep", ("me", "everyone", "everyone", "last", "others"), (1, 2, 3), ("",)),
    ("bomb", "actions", ("me",), (-1, 1, 2), ("",)),
    ("turn_start", "actions", ("me",), (1, 1, 2), STANDINGS[3:]),
    ("turn_start", "actions", ("me",), (-1,), ("lead > 0", "lead > 20")),
    ("turn_start", "discard", ("leader",), (1,), ("",)),
    ("turn_start", "draw", ("me", "last"), (1,), STANDINGS),
    ("turn_start", "steal", ("leader", "chosen"), (1,), ("lead < 0", "last")),
    ("turn_start", "peek", ("me",), (1, 2), STANDINGS),
    ("turn_start", "move", ("me", "last", "leader"), (-2, 1, 3, "fuel"), STANDINGS),
    ("turn_end", "move", ("me",), ("fuel", "-fuel", "2 * fuel"), STANDINGS[:5]),
    ("turn_end", "discard", ("me",), ("cards - 2", "cards - 3", "cards - 4", "cards - 5"), ("",)),
    ("turn_start", "actions", ("me",), (1, 2), FAR_BEHIND),
    ("turn_start", "move", ("me",), (3, 5, 10), FAR_BEHIND),
    ("roll", "dice", ("me",), (-1, 1, 1, 2), STANDINGS[2:6]),
    ("roll", "dice", ("me",), (1, 2, 3), FAR_BEHIND),
    ("sprint", "move", ("me",), MOVES, ("", "dice >= 3", "dice >= 4", "dice >= 5", "distance < 10", "distance > 30")),
    ("sprint", "move", ("others", "leader", "chosen"), (-3, -6, "-dice"), ("", "dice >= 3")),
    ("sprint", "draw", ("me",), (1, 2), ("", "dice >= 3")),
    ("sprint", "actions", ("me",), (1,), ("dice >= 4",)),
    ("sprint", "steal", ("chosen", "leader"), (1,), ("", "dice >= 3")),
    ("sprint", "discard", ("others",), (1,), ("", "dice >= 3")),
]
"""(when, do, and the choices of who, amount and only if)."""


def random_rules(rng: Random) -> Rules:
    """One set of rules from the mix: some changed rules, and perhaps other cards and a house rule or two."""
    while True:
        with suppress(InputError):  # such as drawing on for a bomb that is not there
            return Rules(players=rng.choice(PLAYERS), **({} if rng.random() < STANDARD_SHARE else _changes(rng)))


def _changes(rng: Random) -> dict[str, Any]:
    changes = {name: rng.choice(values) for chance, name, values in CHANGES if rng.random() < chance}
    if rng.random() < 0.3:
        changes["bombs"] = rng.randint(2, 7)
        changes["ending_bomb"] = max(1, changes["bombs"] - rng.randint(0, 2))
    if "past_the_end" in changes:
        changes["last_space"] = rng.choice((59, 99, 199))
    if (deck := rng.random()) < 0.4:
        changes["supplies"] = ()
    elif deck < 0.6:
        usual = [card.with_changes(count=rng.choice((0, 1, 1, 2))) for card in Rules().supplies]
        new = rng.sample(list(Card.examples().values()), 2)
        changes["supplies"] = (*usual, *(card.with_changes(count=rng.randint(1, 3)) for card in new))
    changes["house_rules"] = [
        HouseRule(when=when, do=do, who=rng.choice(who), amount=rng.choice(amount), only_if=rng.choice(only_if))
        for when, do, who, amount, only_if in rng.sample(HOUSE_RULES, rng.choice((0, 0, 0, 1, 1, 1, 2)))
    ]
    return changes
