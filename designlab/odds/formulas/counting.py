"""The odds of a handful's statistics, found without listing its rolls or hands.

The count goes up through the faces, saying how many dice or pieces show each. Rolls that look the same so far to every
statistic are counted together, and so are faces that no statistic tells apart.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from math import comb, gcd, prod
from typing import Any

from designlab.errors import InputError
from designlab.odds.distribution import Distribution
from designlab.odds.draws import count_hands
from designlab.odds.formulas.helpers import Statistic, Values, highest, in_order, lowest
from designlab.odds.formulas.notation import RAREST, Group, Handful

MAX_STEPS = 5_000_000
MAX_CASES = 600_000
MAX_FACES_SEEN = 400

Report = Callable[[float], None]
"""Is told what share of the work is done, and may cancel it by raising."""


def too_large(cause: str) -> InputError:
    """The error for a formula that would take too long, given its `cause` as the start of a sentence."""
    return InputError(f"{cause}, which is past the limit. Use fewer dice or cards, fewer faces, or fewer helpers.")


def total_of(dice: Sequence[tuple[Mapping[int, int], int]]) -> dict[int, int]:
    """The weight of each total of some independent dice, each given as (the weight of each face, how many dice).

    A die is a polynomial, and adding dice multiplies those. With its weights as the digits of one long number, in a
    base that no weight can reach, that is one multiplication of numbers. Faces far apart are added pair by pair.
    """
    steps, sums, span = 0, 1, 0
    for faces in (faces for faces, times in dice for _ in range(times)):
        steps, span = steps + sums * len(faces), span + max(faces) - min(faces)
        sums = min(sums * len(faces), span + 1)
    if steps > MAX_STEPS:
        raise too_large(f"Adding up these dice takes {steps:,} steps")
    if span > 4 * sums or span > 10_000:
        each = (die for faces, times in dice for die in [Distribution.from_weights(faces)] * times)
        total = sum(each, Distribution((0,), (1,)))
        return dict(zip(total.outcomes, total.weights, strict=True))
    width = prod(sum(faces.values()) ** times for faces, times in dice).bit_length() // 8 + 1  # in bytes
    packed, least = 1, 0
    for faces, times in dice:
        least, low = least + times * min(faces), min(faces)
        packed *= sum(ways << 8 * width * (face - low) for face, ways in faces.items()) ** times
    digits = packed.to_bytes(width * (span + 1), "little")
    weights = (int.from_bytes(digits[at : at + width], "little") for at in range(0, len(digits), width))
    return {total: ways for total, ways in enumerate(weights, least) if ways}


def rolls_until(roll: Distribution, total: int, report: Report) -> dict[Values, int]:
    """The weight of each number of rolls that it can take to reach a total. After n rolls, the ways to be short of it

        short[n][t] = the sum, over each result r, of weight(r) * short[n - 1][t - r]

    If a roll can add nothing, the count stops where going on is rarer than 1 in `RAREST`.
    """
    if roll.outcomes[0] < 0 or not roll.outcomes[-1]:
        raise InputError("rolls_until needs a roll that is never below 0, and is sometimes above it.")
    longest = total / roll.outcomes[0] if roll.outcomes[0] else (2 * total + 20 * roll.outcomes[-1]) / roll.mean()
    if longest > 2_000 or longest * total * len(roll.outcomes) > 2 * MAX_STEPS:
        raise too_large(f"Reaching {total:,} can take {float(longest):,.0f} rolls")
    short, least, ends = [1], 0, list[int]()  # short[i] is for a total of least + i
    while (going := sum(short)) and (roll.outcomes[0] or going * RAREST > roll.total ** len(ends)):
        report(len(ends) / longest)
        least += roll.outcomes[0]
        before, short = short, [0] * min(len(short) + roll.outcomes[-1] - roll.outcomes[0], total - least)
        for result, weight in zip(roll.outcomes, roll.weights, strict=True):
            span = slice(result - roll.outcomes[0], result - roll.outcomes[0] + len(before))
            short[span] = [ways + weight * paths for ways, paths in zip(short[span], before, strict=False)]
        ends.append(going * roll.total - sum(short))
    ends[-1] += going
    return {(n,): ways * roll.total ** (len(ends) - n) for n, ways in enumerate(ends, 1) if ways}


def joint_weights(handful: Handful, statistics: Sequence[Statistic], report: Report) -> dict[Values, int]:
    """The weight of each combination of the values that these statistics of the handful can have."""
    if len(statistics) > 1 or not statistics[0].adds or handful.is_drawn:
        return _FaceByFace(handful, statistics).weights(report)
    parts = []
    for group in handful.groups:  # dice that are all kept add up one by one
        keeps_all = len(group.kept) == group.size
        odds = group.seen_by(statistics) if keeps_all else _FaceByFace(Handful([group]), statistics).weights(report)
        faces = Counter[int]()
        for seen, ways in odds.items():
            faces[seen[0]] += ways
        common = gcd(*faces.values())
        parts.append(({face: ways // common for face, ways in faces.items()}, group.size if keeps_all else 1))
    return {(total,): ways for total, ways in total_of(parts).items()}


class _FaceByFace:
    """Finds the joint odds of some statistics by going up through the faces, and choosing how many dice show each.

    A state holds how many dice of each group have no face yet, and each statistic's result so far. A statistic must
    see its values in ascending order, but the faces are sorted for only one of them. So each of the others holds its
    values back until a face at which it is `settled`: no lower value can come after that.
    """

    def __init__(self, handful: Handful, statistics: Sequence[Statistic]) -> None:
        self.handful, self.statistics, self.size = handful, statistics, sum(len(g.kept) for g in handful.groups)
        lead = max(statistics, key=lambda each: (not each.adds, len(handful.values(each.column))))  # it sorts the faces
        self.ways: list[Counter[Values]] = [Counter() for _ in handful.groups]
        for group, ways in zip(handful.groups, self.ways, strict=True):
            for (*seen, value), n in group.seen_by(statistics).items():
                ways[seen[statistics.index(lead)] if handful.keeps_all else value, *seen] += n
        self.faces = sorted(set[Values]().union(*self.ways), key=lambda face: [*map(in_order, face)])
        if len(self.faces) > MAX_FACES_SEEN:
            raise too_large(f"The formula tells {len(self.faces):,} faces or cards apart")
        self.seen = [[face[n] for face in self.faces] for n in range(1, len(statistics) + 1)]
        self.settled = [
            [each.adds or is_settled for is_settled in _all_later_are_higher(seen)]
            for each, seen in zip(statistics, self.seen, strict=True)
        ]

    def weights(self, report: Report) -> dict[Values, int]:
        """The weight of each combination of the statistics' values, unless finding them would take too long."""
        self._check_size()
        if self.handful.is_drawn and all(statistic.adds for statistic in self.statistics):
            return self._totals_drawn(report)
        start = tuple(((() if each.arguments is None else None, 0, None), ()) for each in self.statistics)
        states: dict[Values, dict[Values, int]] = {tuple(group.size for group in self.handful.groups): {start: 1}}
        later = [list(accumulate((ways[face] for face in self.faces[::-1]), initial=0))[-2::-1] for ways in self.ways]
        looks_up = any(each.helper == "highest" for each in self.statistics)  # no other cares how many dice are above
        for place, face in enumerate(self.faces):
            step, before, states = cache(self._step), states, defaultdict(lambda: defaultdict(int))
            for left, tracks in before.items():
                report(place / len(self.faces))
                groups = zip(self.handful.groups, left, self.ways, later, strict=True)
                for picks in product(*(self._picks(g, n, ways[face], rest[place]) for g, n, ways, rest in groups)):
                    still, kept, above, ways = zip(*picks, strict=True)
                    into, weight, move = states[still], prod(ways), (place, sum(kept), sum(above) * looks_up)
                    for track, paths in tracks.items():
                        into[tuple([step(n, so_far, move) for n, so_far in enumerate(track)])] += paths * weight
        weights = Counter[Values]()
        for track, paths in (pair for tracks in states.values() for pair in tracks.items()):
            weights[tuple(0 if result is None else result for (result, _, _), _ in track)] += paths
        return weights

    def _totals_drawn(self, report: Report) -> dict[Values, int]:
        """The `weights` of a draw whose statistics all add. A state is then only (pieces still to draw, each total)."""
        (ways,), later = self.ways, self.ways[0].total()
        states: dict[tuple[int, Values], int] = {(self.size, (0,) * len(self.statistics)): 1}
        for place, face in enumerate(self.faces):
            choices, later = _choices(ways[face], self.size), later - ways[face]
            before, states, added = states, defaultdict(int), face[1:]
            for (left, totals), paths in before.items():
                report(place / len(self.faces))
                for count in range(max(0, left - later), min(left, ways[face]) + 1):
                    after = tuple([total + count * each for total, each in zip(totals, added, strict=True)])
                    states[left - count, after] += paths * choices[count]
        return {totals: paths for (_, totals), paths in states.items()}

    def _picks(self, group: Group, left: int, ways: int, later: int) -> Iterator[tuple[int, int, int, int]]:
        """For each number of the dice `left` that can show one face: (dice left, kept on it, kept above it, weight).

        The face can come in so many `ways`, and all higher faces together in `later` ways.
        """
        is_drawn, done = self.handful.is_drawn, group.size - left
        least = max(0, left - later) if is_drawn else 0 if later else left
        choices = _choices(ways if is_drawn else left, group.size)
        for count in range(least, (min(left, ways) if is_drawn else left if ways else 0) + 1):
            above = max(0, group.kept.stop - max(done + count, group.kept.start))
            kept = max(0, group.kept.stop - max(done, group.kept.start)) - above
            yield left - count, kept, above, choices[count] if is_drawn else choices[count] * ways**count

    def _check_size(self) -> None:
        """Raise an `InputError` if neither the states nor the different rolls or hands are few enough."""
        groups, is_drawn = list(zip(self.handful.groups, self.ways, strict=True)), self.handful.is_drawn
        if len(self.faces) * prod(comb(g.size + 2, 2) for g, _ in groups) * self._most_states() <= MAX_STEPS:
            return
        cases = prod(count_hands(list(s.values()) if is_drawn else [g.size] * len(s), g.size) for g, s in groups)
        if cases > MAX_CASES:
            raise too_large(f"The formula would have to go through over {MAX_CASES:,} rolls or hands")
        usual_hand = 50 if all(statistic.adds for statistic in self.statistics) else 20
        if is_drawn and cases * self.size > MAX_CASES * usual_hand:  # a larger hand takes longer, and more room
            raise too_large(f"The formula would have to go through {cases:,} hands of {self.size:,}")

    def _most_states(self) -> int:
        """Roughly how many ways the statistics can stand at once."""
        states = 1
        for statistic, seen, settled in zip(self.statistics, self.seen, self.settled, strict=True):
            values, size = set(seen) - {None}, self.size
            if statistic.arguments is None or sum(settled) < len(values):
                states *= comb(size + len(values), size)
            elif statistic.adds or statistic.helper in ("highest", "lowest"):
                size = size if statistic.adds else min(size, int(next(iter(statistic.arguments), 1)))
                span = max(values, default=0) - min(values, default=0)
                states *= min(size * span + 1, comb(size + len(values), size))
            else:
                runs = comb(min(size, len(values)) + 2, 2)
                states *= {"best_set": size * len(values), "longest_run": runs}.get(statistic.helper, size + 1)
        return states

    def _step(self, n: int, state: Values, move: tuple[int, int, int]) -> Values:
        """Statistic `n`'s (progress, values held back) after a `move`: (a face's place, dice on it, dice above it)."""
        (so_far, waiting), (place, count, above), statistic = state, move, self.statistics[n]
        if statistic.adds:
            return ((so_far[0] or 0) + self.seen[n][place] * count, 0, None), ()
        if (value := self.seen[n][place]) is not None:
            waiting = tuple(sorted(waiting + (value,) * count, key=in_order))
        return (_progress_after(statistic, so_far, waiting, above), ()) if self.settled[n][place] else (so_far, waiting)


@lru_cache(maxsize=128)
def _choices(things: int, most: int) -> list[int]:
    """The number of ways to choose 0, 1, 2 and so on of some things, up to the `most` that can be chosen."""
    return list(accumulate(range(min(things, most)), lambda ways, n: ways * (things - n) // (n + 1), initial=1))


def _all_later_are_higher(values: Sequence[Any]) -> list[bool]:
    """For each place, whether all the later values are higher than all up to it."""
    keys = [*map(in_order, values)]
    return [max(keys[:n]) < min(keys[n:]) for n in range(1, len(keys))] + [True]


def _progress_after(statistic: Statistic, so_far: Values, values: Values, above: int) -> Values:
    """A statistic's progress after some more `values`, all higher than those before. `above` dice are still to come.

    Progress is (its result so far, a tally, the last value). The tally is the number of dice that `lowest` has taken,
    or the length of the present run.
    """
    result, tally, last = so_far
    if not values:
        return result, 0 if statistic.helper == "longest_run" else tally, None
    if statistic.arguments is None:
        return result + values, 0, None
    wanted = next(iter(statistic.arguments), 1)
    match statistic.helper:
        case "highest":
            return (result or 0) + highest(values, max(0, wanted - above)), 0, None
        case "lowest":
            return (result or 0) + lowest(values, wanted - tally), min(wanted, tally + len(values)), None
        case "largest_set" | "best_set":
            return statistic.of(values) if result is None else max(result, statistic.of(values)), 0, None
        case "longest_run":
            for value in dict.fromkeys(values):
                tally, last = tally + 1 if last == value - 1 else 1, value
                result = max(result or 0, tally)
            return result, tally, last
    return (result or 0) + statistic.of(values), 0, None
