"""How far a sprint goes under some rules."""

from collections.abc import Sequence
from fractions import Fraction

from designlab.die_race.house_rules import Effect, formula
from designlab.die_race.rules import Rules
from designlab.errors import expect
from designlab.odds import Distribution
from designlab.odds.dice import Pool
from designlab.odds.sprints import checked_sprint


def sprint_distance(rules: Rules, dice: int, *, nitrous: int = 0, rerolls: int = 0) -> Distribution:
    """What the dice of one sprint score, before any house rule, with rerolls chosen for the best average.

    It rolls as many dice as it is asked to, so that it can show what lies beyond `rules.max_dice`.

    >>> sprint_distance(Rules(), 4).chance(24)
    Fraction(41, 108)
    """
    Rules.require(rules)
    return rules.scoring.odds(dice, nitrous, rerolls)


def reroll_options(
    rules: Rules, roll: Sequence[int], *, nitrous: int = 0, rerolls: int = 1
) -> list[tuple[tuple[int, ...], Fraction]]:
    """Each choice of dice to keep from this roll, with the average distance it leads to; best first."""
    Rules.require(rules)
    expect("The roll", roll, list | tuple, "a list of faces")
    return rules.scoring.pool(len(roll), nitrous, rerolls).keeps(roll)


class Sprints:
    """Sprints with the house rules that the sprint alone decides counted in, such as a bonus for five dice.

    `depend_on_the_race` says whether any other house rule can change a sprint, such as a die for whoever is behind.
    """

    def __init__(self, rules: Rules) -> None:
        effects = [rule.effect for rule in rules.house_rules if rule.amount]
        bearing = [
            each for each in effects if each.do == "dice" or (each.do == "move" and each.when in ("roll", "sprint"))
        ]
        self.rules, self.counted = rules, [each for each in bearing if _is_certain(each)]
        self.depend_on_the_race = any(
            each.who not in ("others", "chosen") or each.do == "dice" for each in bearing if not _is_certain(each)
        )

    def distance(self, dice: int, nitrous: int = 0, rerolls: int = 0) -> Distribution:
        """How far so much fuel takes its sprinter, with rerolls chosen for the best average."""
        if not (self.counted and dice):
            return sprint_distance(self.rules, dice, nitrous=nitrous, rerolls=rerolls)
        before, rolled = self._added("roll", "move", dice=dice), max(1, dice + self._added("roll", "dice", dice=dice))
        if rerolls or any("roll" in each.uses for each in self.counted):
            return self.pool(rolled, nitrous, rerolls).distribution() + before
        plain = sprint_distance(self.rules, rolled, nitrous=nitrous)
        return plain.map(lambda spaces: before + spaces + self._added("sprint", "move", dice=rolled, distance=spaces))

    def spaces(self, roll: Sequence[int], nitrous: int) -> int:
        """How far a roll takes its sprinter."""
        scored = self.rules.scoring.distance(roll, nitrous)
        return scored + self._added("sprint", "move", dice=len(roll), distance=scored, roll=tuple(roll))

    def pool(self, dice: int, nitrous: int, rerolls: int) -> Pool:
        checked_sprint(dice, nitrous, rerolls)
        if not self.counted:
            return self.rules.scoring.pool(dice, nitrous, rerolls)
        return Pool([(dice, self.rules.die_faces)], lambda roll: self.spaces(roll, nitrous), rerolls)

    def _added(self, when: str, do: str, **facts: object) -> int:
        def value(text: int | str) -> int:
            return formula(str(text), when).given({**facts, "players": self.rules.players})

        due = [each for each in self.counted if (each.when, each.do) == (when, do)]
        return sum(value(each.amount) for each in due if value(each.only_if or 1))


def _is_certain(effect: Effect) -> bool:
    """Whether an effect changes the sprinter's own sprint, by an amount that the sprint alone decides."""
    is_own = effect.who in ("me", "everyone") and (
        effect.when == "roll" or (effect.when, effect.do) == ("sprint", "move")
    )
    return is_own and effect.uses <= {"dice", "distance", "roll", "players"}
