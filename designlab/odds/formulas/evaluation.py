"""The odds of a formula about dice or a draw, with or without rerolls."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import lcm, prod
from os import PathLike, fspath
from typing import Any

from designlab.errors import InputError, expect, whole
from designlab.odds.dice import Pool
from designlab.odds.distribution import Distribution
from designlab.odds.draws import MAX_PIECES
from designlab.odds.formulas.arithmetic import MAX_RESULT
from designlab.odds.formulas.bags import draw_from, is_sheet
from designlab.odds.formulas.counting import MAX_CASES, Report, joint_weights, rolls_until, too_large, total_of
from designlab.odds.formulas.helpers import Statistic, Values, in_order
from designlab.odds.formulas.notation import handful_with_sizes, read_dice
from designlab.odds.formulas.scores import SUPPLIED, Scorer


def odds_of_formula(formula: str, dice: str, bag: str | PathLike[str], drawn: int) -> Any:
    """What `odds.of` gives: the odds of a formula about these dice, or about a draw from this bag."""
    bag = fspath(bag) if isinstance(bag, PathLike) else bag
    for name, text in {"The formula": formula, "The dice": dice, "The bag": bag}.items():
        expect(name, text, str, "text")
    if dice and bag:
        raise InputError("Give dice or a bag, not both. Dice can also stand in the formula, as in gold + 2d6.")
    read = _read.__wrapped__ if is_sheet(bag) else _read  # a sheet may have changed
    score = read(formula, dice, bag, whole("The number drawn", drawn, 0, MAX_PIECES))
    return by_result(score, odds_of(score)) if score.results else odds_of(score)


@lru_cache(maxsize=64)
def _read(formula: str, dice: str, bag: str, drawn: int) -> Scorer:
    """The compiled formula. It is remembered, since reading a small question takes longer than answering it."""
    return Scorer(formula, draw_from(bag, drawn) if bag else read_dice(dice))


def odds_of(score: Scorer, report: Report = lambda _: None) -> Distribution:
    """The distribution of a formula's result, among the rolls or hands for which what is given holds."""
    given, weights = score.condition, Counter[int]()
    for values, ways in cases(score, score.statistics, report):
        if not given or score.result(given, values, is_whole=False):
            weights[score.given(values)] += ways
    if not weights:
        raise InputError(f"In the formula {score.text!r}, what is given can never happen.")
    return Distribution.from_weights(weights)


def by_result(score: Scorer, odds: Distribution) -> dict[str, Fraction]:
    """The chance of each named result of a formula, from the distribution of their places."""
    return {name: odds.chance(place) for place, name in enumerate(score.results)}


def cases(
    score: Scorer, wanted: Sequence[Statistic], report: Report = lambda _: None
) -> Iterator[tuple[dict[Statistic, Any], int]]:
    """Each combination of values that the `wanted` statistics can have, as ({statistic: value}, its weight).

    It recurses on the handfuls, last first: the last is rolled for each case of the earlier ones, which may set its
    dice. Statistics that only set those dice are then summed out, so a chain of rolls costs no more than its links.
    """
    if not wanted:
        yield {}, 1
        return
    source = max((each.source for each in wanted), key=list(score.handfuls).index)
    own, others = ([each for each in wanted if (each.source is source) == is_own] for is_own in (True, False))
    inputs = score.inputs.get(source, {})

    @cache
    def table(sizes: Values) -> dict[Values, int]:
        if own[0].helper == "rolls_until":
            ((evaluate, reads),) = inputs.values()
            roll = Distribution.from_pairs((score.result(evaluate, v), n) for v, n in cases(score, reads, report))
            return rolls_until(roll, *own[0].arguments, report)  # type: ignore[misc,call-arg]
        if not sizes:
            return joint_weights(score.handfuls[source], own, report)
        handful = handful_with_sizes(score.parsed.pools[source], dict(zip(inputs, sizes, strict=True)))
        return joint_weights(handful, own, report)

    setters = [] if own[0].helper == "rolls_until" else list(inputs.values())
    earlier = Counter[tuple[Values, Values]]()
    for values, ways in cases(score, list(dict.fromkeys([*others, *(s for p in setters for s in p.reads)])), report):
        earlier[tuple(values[s] for s in others), tuple(score.result(p.evaluate, values) for p in setters)] += ways
    totals, size = dict[Values, int](), 0
    for _, sizes in sorted(earlier, key=lambda case: case[1], reverse=True):  # the largest first, to refuse it at once
        totals[sizes] = totals.get(sizes) or sum(table(sizes).values())
        if (size := size + len(table(sizes))) > MAX_CASES:
            raise too_large(f"These pools can meet in over {MAX_CASES:,} ways")
    joint, common = Counter[Values](), lcm(*totals.values())
    for (kept, sizes), ways in earlier.items():
        share = ways * (common // totals[sizes])
        for results, weight in table(sizes).items():
            joint[kept + results] += share * weight
    statistics = others + own
    for done, (results, weight) in enumerate(joint.items()):
        if done % 1_000 == 0:
            report(done / len(joint))
        yield dict(zip(statistics, results, strict=True)), weight


def odds_with_rerolls(
    score: Scorer, rerolls: int, target: int | None = None, report: Report = lambda _: None
) -> Distribution:
    """The odds when each reroll takes any of the dice, for the best average or the best chance of a `target`.

    A target earns a bonus so large that the least gain in its chance outweighs any score.
    """
    handful, statistics = score.handfuls[SUPPLIED], score.statistics
    if score.results or score.condition or len(score.handfuls) > 1 or not handful.keeps_all:
        raise InputError(
            "Rerolls need a score or a test of dice alone, with no named results, no given and no dice written in it. "
            "To keep the best three, score highest(dice, 3)."
        )
    seen = [(group.size, group.seen_by(statistics)) for group in handful.groups]
    faces = sorted({face for _, own in seen for face in own}, key=lambda face: [*map(in_order, face[::-1])])
    kinds = [(size, Counter({faces.index(face): n for face, n in own.items()})) for size, own in seen]
    bonus = 4 * MAX_RESULT * prod(sides.total() ** size for size, sides in kinds) ** rerolls

    def points(roll: tuple[int, ...]) -> int:
        report(roll[0] / len(faces))
        result = score.given({each: each.of(faces[place][n] for place in roll) for n, each in enumerate(statistics)})
        return result + bonus if target is not None and result >= target else result

    match score.tree, score.statistics:
        case ast.Call(ast.Name(helper)), [only] if helper == only.helper and only.adds and target is None:
            dice = [(Pool([(1, sides)], points, rerolls).distribution(), size) for size, sides in kinds]
            total = total_of([(dict(zip(die.outcomes, die.weights, strict=True)), size) for die, size in dice])
            return Distribution.from_weights(total) - handful.bonus * (sum(size for size, _ in kinds) - 1)
    return Pool(kinds, points, rerolls).distribution().map(lambda x: x - bonus if x > MAX_RESULT else x)
