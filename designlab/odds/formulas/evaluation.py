"""The odds of a formula about dice or a draw, with or without rerolls."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from designlab.errors import InputError, expect
from designlab.odds.dice import Pool
from designlab.odds.distribution import Distribution
from designlab.odds.formulas.arithmetic import MAX_RESULT
from designlab.odds.formulas.bags import draw_from_typed
from designlab.odds.formulas.helpers import Statistic, in_order
from designlab.odds.formulas.notation import read_dice
from designlab.odds.formulas.scores import GIVEN, Scorer

Report = Callable[[float], None]
"""Is told what share of the work is done, and may cancel it by raising."""


def odds_of_formula(formula: str, dice: str, bag: str, drawn: int) -> Distribution | dict[str, Fraction]:
    """What `odds.of` gives: the odds of a formula about these dice, or about a draw from this bag."""
    for name, text in {"The formula": formula, "The dice": dice, "The bag": bag}.items():
        expect(name, text, str, "text")
    if dice and bag:
        raise InputError("Give dice or a bag, not both. Dice can also stand in the formula, as in gold + 2d6.")
    score = Scorer(formula, draw_from_typed(bag, drawn) if bag else read_dice(dice))
    return by_result(score, odds_of(score)) if score.results else odds_of(score)


def odds_of(score: Scorer, report: Report = lambda _: None) -> Distribution:
    """The distribution of a formula's result."""
    return Distribution.from_pairs((score.given(values), ways) for values, ways in cases([score], report))


def by_result(score: Scorer, odds: Distribution) -> dict[str, Fraction]:
    """The chance of each named result of a formula, from the distribution of their places."""
    return {name: odds.chance(place) for place, name in enumerate(score.results)}


def cases(scores: Sequence[Scorer], report: Report = lambda _: None) -> Iterator[tuple[dict[Statistic, Any], int]]:
    """Each way that the statistics of some formulas about the same handfuls can stand together, with its weight."""
    from designlab.odds.formulas.counting import MAX_CASES, joint_weights, too_large  # this loads icepool

    statistics, tables = dict.fromkeys(each for score in scores for each in score.statistics), []
    for name, handful in scores[0].handfuls.items():
        if own := [statistic for statistic in statistics if statistic.handful == name]:
            weights = joint_weights(handful, own, report)
            tables.append([(list(zip(own, values, strict=True)), ways) for values, ways in weights.items()])
            if prod(map(len, tables)) > MAX_CASES:
                raise too_large(f"These pools can meet in over {MAX_CASES:,} ways")
    total = prod(map(len, tables))
    for done, case in enumerate(product(*tables)):
        if done % 1_000 == 0:
            report(done / total)
        yield dict(pair for pairs, _ in case for pair in pairs), prod(ways for _, ways in case)


def odds_with_rerolls(
    score: Scorer, rerolls: int, target: int | None = None, report: Report = lambda _: None
) -> Distribution:
    """The odds when each reroll takes any of the dice, for the best average or the best chance of a `target`.

    A target earns a bonus so large that the least gain in its chance outweighs any score.
    """
    from designlab.odds.formulas.counting import total_of  # this loads icepool

    handful = score.handfuls[GIVEN]
    if score.results or len(score.handfuls) > 1 or not handful.keeps_all:
        raise InputError(
            "Rerolls need a score or a test of dice alone, with no named results and no dice written in it. "
            "To keep the best three, score highest(dice, 3)."
        )
    faces = sorted({face for group in handful.groups for face in group.faces}, key=lambda face: in_order(face[0]))
    kinds = [(g.size, Counter({faces.index(face): n for face, n in g.faces.items()})) for g in handful.groups]
    bonus = 4 * MAX_RESULT * prod(sides.total() ** size for size, sides in kinds) ** rerolls

    def points(roll: tuple[int, ...]) -> int:
        report(roll[0] / len(faces))
        result = score.given({each: each.of(each.sees(faces[place]) for place in roll) for each in score.statistics})
        return result + bonus if target is not None and result >= target else result

    match score.tree, score.statistics:
        case ast.Call(ast.Name(helper)), [only] if helper == only.helper and only.adds and target is None:
            dice = [[Pool([(1, sides)], points, rerolls).distribution()] * size for size, sides in kinds]
            return total_of([die for alike in dice for die in alike]) - handful.bonus * (sum(map(len, dice)) - 1)
    return Pool(kinds, points, rerolls).distribution().map(lambda x: x - bonus if x > MAX_RESULT else x)
