"""Any pool of dice, with a typed score and the best rerolls."""

import re
from collections.abc import Sequence
from math import comb, prod

from designlab.errors import InputError, whole
from designlab.odds import Distribution
from designlab.odds.dice import MAX_DICE, MAX_FACES, Pool, Score, face_weights
from designlab.odds.formula import MAX_RESULT
from designlab.own_game.large_pools import MAX_STEPS, Kind, Summary, die_by_die, face_by_face, face_by_face_steps
from designlab.own_game.scores import formula, reporting

_STEPS_IN_A_ROLL = 20
"""Scoring one listed roll costs about this many steps of `face_by_face`."""
_DICE = re.compile(r"[\s,+]*(\d{0,4})\s*d\s*(?:(\d{1,4})|\[((?:[\s,]*-?\d{1,7}\b)+)[\s,]*\])(?=[\s,+]|$)")


def read_dice(text: str) -> list[Kind]:
    """
    >>> read_dice("2d4 + d[0, 0, 1]")
    [(2, (1, 2, 3, 4)), (1, (0, 0, 1))]
    """
    kinds, rest = [], text.lower().replace("−", "-")
    while rest.strip(" ,+"):
        if not (match := _DICE.match(rest)):
            raise InputError(f"{rest.strip(' ,+')[:40]!r} cannot be read as dice. Write them like 2d8 + d[0, 0, 1, 2].")
        count, sides, listed = match.groups()
        faces = tuple(map(int, re.findall(r"-?\d+", listed))) if listed else numbered(int(sides))
        face_weights(faces)
        kinds.append((whole("The number of dice", int(count or 1), 0, MAX_DICE), faces))
        rest = rest[match.end() :]
    return kinds


def numbered(sides: int) -> tuple[int, ...]:
    return tuple(range(1, whole("The number of sides", sides, 1, MAX_FACES) + 1))


def notation(kinds: Sequence[Kind]) -> str:
    """The reverse of `read_dice`."""
    return " + ".join(f"{n}d{len(faces) if faces == numbered(len(faces)) else list(faces)}" for n, faces in kinds)


def pool_score(kinds: Sequence[Kind], text: str, rerolls: int = 0, target: int | None = None) -> Distribution:
    """The score of a roll. Rerolls go for the best average, or for the best chance of a `target`."""
    whole("The number of dice", sum(count for count, _ in kinds), 1, MAX_DICE)
    typed, summary = formula(text, "dice"), Summary.of(text)
    rolls = prod(comb(count + len(set(faces)) - 1, count) for count, faces in kinds)
    score = reporting(lambda roll: typed(dice=roll), rolls)
    if rerolls and target is not None:
        return _aiming_at(target, kinds, score, rerolls)
    if summary and summary.adds_die_by_die and (summary.is_one_call or not rerolls):
        return die_by_die(kinds, summary, rerolls)
    if summary and not rerolls and face_by_face_steps(kinds, summary) < min(MAX_STEPS, _STEPS_IN_A_ROLL * rolls):
        return face_by_face(kinds, summary)
    return Pool(kinds, score, rerolls).distribution()


def _aiming_at(target: int, kinds: Sequence[Kind], score: Score, rerolls: int) -> Distribution:
    """A bonus for reaching the target, so large that the least gain in that chance outweighs any score.

    The best average with the bonus is then the best chance of the target, and the score breaks the ties.
    """
    bonus: int = 4 * MAX_RESULT * prod(len(faces) ** count for count, faces in kinds) ** rerolls

    def with_bonus(roll: tuple[int, ...]) -> int:
        points = score(roll)
        return points + bonus * (points >= target)

    return Pool(kinds, with_bonus, rerolls).distribution().map(lambda x: x - bonus if x > MAX_RESULT else x)
