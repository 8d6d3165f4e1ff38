"""What a roll of fuel dice scores, under the designer's own formula, faces and wild faces."""

from collections.abc import Sequence
from functools import lru_cache

from designlab.errors import InputError
from designlab.odds import Distribution
from designlab.odds.dice import Pool
from designlab.odds.formulas.rolls import ROLL, RollFormula
from designlab.odds.sprints import SetScoring, checked_sprint

WRITTEN_SCORE = "value * count * dice"
ROLL_SCORES = {"Add up the dice": "sum(roll) * dice", "Add the two highest dice": "highest(roll, 2) * dice"}
"""Ready-made scores that look at the whole roll, by label."""


class Scoring(SetScoring):
    """The sprints of one set of rules, with their odds remembered. Get it from `rules.scoring`. Threads may share one.

    The formula may use `value`, `count` and `dice`, and `roll`: all the dice as they lie, once wild ones are turned.
    """

    def __init__(self, text: str, faces: tuple[int, ...], wild: tuple[int, ...]) -> None:
        self.formula = RollFormula(text, ("value", "count", "dice", ROLL))
        super().__init__(self._score, faces, wild)
        self.sees_roll = ROLL in self.formula.uses
        self.sees_sets = bool(self.formula.uses & {"value", "count"})
        self._odds = lru_cache(maxsize=256)(self._find_odds)
        self._pools = lru_cache(maxsize=12)(super().pool)
        self._best_turning = lru_cache(maxsize=200_000)(self._find_best_turning)

    def distance(self, roll: Sequence[int], nitrous: int = 0) -> int:
        """How far this roll goes, with its wild dice turned and its Nitrous spent for the best. No dice go nowhere."""
        if not self.sees_roll or not roll:
            return super().distance(roll, nitrous)
        plain = tuple(sorted(face for face in roll if face not in self.wild))
        return self._best_turning(plain, len(roll) - len(plain), nitrous)

    def odds(self, dice: int, nitrous: int = 0, rerolls: int = 0) -> Distribution:
        """The distribution of the distance, with rerolls chosen for the best average."""
        return self._odds(*checked_sprint(dice, nitrous, rerolls))

    def pool(self, dice: int, nitrous: int, rerolls: int) -> Pool:
        """These dice as a `Pool`, which lists their rolls and finds the best rerolls."""
        return self._pools(*checked_sprint(dice, nitrous, rerolls))

    def check(self, most_dice: int) -> None:
        """Raise an `InputError` if the formula fails for one die, or looks at more rolls than can be listed."""
        for face in self.sides:
            self.distance((face,))
        try:
            self.pool(most_dice if self.sees_roll else 1, 0, 0)
        except InputError as error:
            raise InputError(f"A score that uses roll must go through every roll. {error}", setting="score") from None

    def scoring_dice(self, roll: Sequence[int]) -> tuple[int, ...]:
        """The dice of a roll that are worth keeping by rule of thumb, for when the best reroll is too slow to find.

        They are the wild dice and those of the best value; or, if the score looks at the whole roll, each die that
        scores at least as much as it would on average if it alone were rolled again.
        """
        if self.sees_roll:
            now, rests = self.distance(roll), [(*roll[:n], *roll[n + 1 :]) for n in range(len(roll))]
            again = [sum(self.distance((*rest, face)) for face in self.faces) / len(self.faces) for rest in rests]
            return tuple(face for face, average in zip(roll, again, strict=True) if now >= average)
        wilds, plain = sum(map(roll.count, self.wild)), set(roll) - self.wild
        best = max(plain, key=lambda v: (self._with_wilds(v, roll.count(v), wilds, len(roll), 0), v), default=None)
        return tuple(face for face in roll if face == best or face in self.wild)

    def _score(self, value: int, count: int, dice: int, roll: tuple[int, ...] = ()) -> int:
        numbers = {"value": value, "count": count, "dice": dice}
        return self.formula.given({**numbers, ROLL: roll} if roll else numbers)

    def _find_odds(self, dice: int, nitrous: int, rerolls: int) -> Distribution:
        return (
            self.pool(dice, nitrous, rerolls).distribution() if self.sees_roll else super().odds(dice, nitrous, rerolls)
        )

    def _find_best_turning(self, shown: tuple[int, ...], wilds: int, nitrous: int) -> int:
        """The furthest that these sorted dice go beside so many wild ones, trying each face for each wild die."""
        if wilds:
            return max(self._best_turning(tuple(sorted((*shown, face))), wilds - 1, nitrous) for face in self.sides)
        values = set(shown) if self.sees_sets else shown[:1]
        return max(self._worth(value, shown.count(value), len(shown), nitrous, shown) for value in values)


scoring = lru_cache(maxsize=16)(Scoring)
"""The one `Scoring` for a formula, faces and wild faces, so that what it remembers is shared."""
