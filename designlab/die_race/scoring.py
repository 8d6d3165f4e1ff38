"""What a roll of fuel dice scores."""

from functools import lru_cache
from itertools import product

from designlab.odds.formula import Formula

WRITTEN_SCORE = "value * count * dice"


class Scoring:
    """A scoring formula that remembers its results. Threads may share one."""

    def __init__(self, text: str) -> None:
        self._formula = Formula(text, ("value", "count", "dice"))
        self._known: dict[tuple[int, int, int, int], int] = {}

    def worth(self, value: int, count: int, dice: int, nitrous: int = 0) -> int:
        """`count` dice showing `value`, with up to `nitrous` added among the multipliers where it helps most."""
        key = (value, count, dice, nitrous)
        if key not in self._known and not nitrous:
            self._known[key] = self._formula(value=value, count=count, dice=dice)
        elif key not in self._known:
            boosts = (boost for boost in product(range(nitrous + 1), repeat=3) if sum(boost) <= nitrous)
            self._known[key] = max(self._formula(value=value + v, count=count + c, dice=dice + d) for v, c, d in boosts)
        return self._known[key]

    def distance(self, roll: tuple[int, ...], nitrous: int = 0) -> int:
        """The roll's best value. No dice go nowhere."""
        return max((self.worth(value, roll.count(value), len(roll), nitrous) for value in set(roll)), default=0)


@lru_cache(maxsize=32)
def scoring(text: str) -> Scoring:
    return Scoring(text)
