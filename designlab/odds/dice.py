"""Pools of dice with any score, and the rerolls that give the best average."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations_with_replacement, product
from math import comb, factorial, prod
from numbers import Integral

from designlab.errors import InputError, expect, whole
from designlab.odds.distribution import Distribution

D6 = (1, 2, 3, 4, 5, 6)
MAX_DICE = 100
MAX_FACES = 100
MAX_REROLLS = 10
MAX_ROLLS = 400_000
MAX_REROLL_STEPS = 4_000_000

Score = Callable[[tuple[int, ...]], int]


def roll(dice: int, score: Score, *, faces: Sequence[int] = D6, rerolls: int = 0) -> Distribution:
    """The distribution of `score(sorted roll)`. Each reroll takes any of the dice, to maximise the mean.

    >>> roll(2, sum).chance(7)
    Fraction(1, 6)
    """
    return Pool([(dice, faces)], score, rerolls).distribution()


def face_weights(faces: Iterable[int]) -> dict[int, int]:
    """How many sides of a die show each value, in ascending order, from a list of its faces or a Counter of them."""
    if isinstance(faces, Counter):
        return dict(sorted(faces.items()))
    expect("The faces", faces, Iterable, "a list of whole numbers")
    sides = [whole("A die face", face, -1_000_000, 1_000_000) for face in faces]
    whole("The number of faces", len(sides), 1, MAX_FACES)
    return dict(Counter(sorted(sides)))


def every_roll(dice: int, faces: Mapping[int, int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each sorted roll of dice with these `face_weights`, with the number of ways that it can fall."""
    orders = [factorial(n) for n in range(dice + 1)]
    for shown in combinations_with_replacement(faces, dice):
        ways = orders[dice]
        for face, n in Counter(shown).items():
            ways = ways * faces[face] ** n // orders[n]
        yield shown, ways


class Pool:
    """Dice of one or more kinds, given as (how many, faces), with a score and some rerolls.

    A *hand* is the dice lying on the table, in no order. With r rerolls left,

        keeping(hand) = the average, over the faces of one missing die, of keeping(hand + face)
        best(hand)    = the most of keeping(hand) and best(hand - die), for each die in it

    and a full hand keeps at best(hand) for r - 1 rerolls, or at its score. So the work grows with the
    number of hands, not with hands times subsets. Of two equally good choices, the one that keeps more
    dice is taken.

    A hand is packed into an int, with one digit for each face of each kind that counts the dice showing it.
    """

    def __init__(self, kinds: Sequence[tuple[int, Iterable[int]]], score: Score, rerolls: int = 0) -> None:
        self._kinds = [(whole("The number of dice", n, 0, MAX_DICE), face_weights(f)) for n, f in kinds]
        expect("The score", score, Callable, "a function of the sorted roll")
        self._score = score
        self._rerolls = whole("The number of rerolls", rerolls, 0, MAX_REROLLS)
        self._check_size()
        self._ways = prod(sum(faces.values()) ** count for count, faces in self._kinds)
        self._base = 1 + max((count for count, _ in self._kinds), default=0)
        slots = [(kind, face) for kind, (_, faces) in enumerate(self._kinds) for face in faces]
        self._digit = {slot: self._base**place for place, slot in enumerate(slots)}
        self._scores: dict[int, int] = {}
        self._keeping: dict[int, int] = {}
        self._choices: list[dict[int, int]] = []
        if rerolls:
            self._solve()

    def distribution(self) -> Distribution:
        """The distribution of the final score, under the best rerolls."""
        if not self._rerolls:
            return Distribution.from_pairs(
                (self._scored(chain(*(shown for shown, _ in parts))), prod(ways for _, ways in parts))
                for parts in product(*(every_roll(*kind) for kind in self._kinds))
            )
        mass = self._after_rolling({0: 1})
        for choice in reversed(self._choices):
            kept: Counter[int] = Counter()
            for hand, weight in mass.items():
                kept[choice[hand]] += weight
            mass = self._after_rolling(kept)
        return Distribution.from_pairs((self._scores[hand], weight) for hand, weight in mass.items())

    def keeps(self, shown: Sequence[int]) -> list[tuple[tuple[int, ...], Fraction]]:
        """Every way to keep part of a roll of one kind of dice, with its average final score; best first."""
        (count, faces), *other_kinds = self._kinds
        if other_kinds or not self._rerolls:
            raise InputError("Advice on what to keep needs one kind of dice and at least one reroll.")
        if len(shown) != count or not set(shown) <= set(faces):
            raise InputError(f"The roll must be {count} of these faces: {', '.join(map(str, faces))}.")
        groups = [[(face,) * n for n in range(most + 1)] for face, most in Counter(sorted(shown)).items()]
        options = [
            (kept, self._keeping[sum(self._digit[0, face] for face in kept)])
            for kept in (tuple(chain(*parts)) for parts in product(*groups))
        ]
        options.sort(key=lambda option: (-option[1], -len(option[0])))
        return [(kept, Fraction(worth, self._ways**self._rerolls)) for kept, worth in options]

    def _check_size(self) -> None:
        """Raise an `InputError` if listing the rolls, or finding the best rerolls, would take too long."""
        whole("The number of dice", sum(count for count, _ in self._kinds), 0, MAX_DICE)
        rolls = prod(comb(count + len(faces) - 1, count) for count, faces in self._kinds)
        hands = prod(comb(count + len(faces), count) for count, faces in self._kinds)
        steps = hands * sum(len(faces) for _, faces in self._kinds) * self._rerolls
        if rolls > MAX_ROLLS:
            raise InputError(
                f"These dice can fall in {rolls:,} different ways, and the limit is {MAX_ROLLS:,}. "
                "Use fewer dice or fewer faces."
            )
        if steps > MAX_REROLL_STEPS:
            raise InputError(
                f"Finding the best rerolls for these dice takes {steps:,} steps, and the limit is "
                f"{MAX_REROLL_STEPS:,} (twenty ordinary dice, twice). Use fewer dice, faces or rerolls."
            )

    def _scored(self, shown: Iterable[int]) -> int:
        """The score of these faces, checked to be a whole number."""
        ordered = tuple(sorted(shown))
        result = self._score(ordered)
        if not isinstance(result, Integral):
            raise InputError(f"The score of {ordered} must be a whole number, not {result!r}.")
        return int(result)

    def _solve(self) -> None:
        """List every hand, and find the best dice to keep for each number of rerolls left."""
        # Each hand, smallest first, with the (digit, weight) of each face of its first missing die.
        self._hands: list[tuple[int, int, Sequence[tuple[int, int]]]] = []
        next_die = [
            [(self._digit[kind, face], weight) for face, weight in faces.items()]
            for kind, (_, faces) in enumerate(self._kinds)
        ]
        face_of = {digit: face for (_, face), digit in self._digit.items()}
        for sizes in sorted(product(*(range(count + 1) for count, _ in self._kinds)), key=sum):
            missing = next((k for k, size in enumerate(sizes) if size < self._kinds[k][0]), None)
            picks = [combinations_with_replacement(die, n) for die, n in zip(next_die, sizes, strict=True)]
            for parts in product(*picks):
                hand = sum(digit for digit, _ in chain(*parts))
                self._hands.append((hand, sum(sizes), () if missing is None else next_die[missing]))
                if missing is None:
                    self._scores[hand] = self._scored(face_of[digit] for digit, _ in chain(*parts))
        worth = self._scores
        for _ in range(self._rerolls):
            worth = self._one_more_reroll(worth)

    def _one_more_reroll(self, worth: dict[int, int]) -> dict[int, int]:
        """From the `worth` of each full hand, its worth with one more reroll, times `_ways` so that it stays whole."""
        keeping = self._keeping = {}
        for hand, _, die in reversed(self._hands):
            if die:
                total = sum(weight * keeping[hand + digit] for digit, weight in die)
                keeping[hand] = total // sum(weight for _, weight in die)
            else:
                keeping[hand] = worth[hand] * self._ways
        best: dict[int, tuple[int, int, int]] = {}
        for hand, size, _ in self._hands:
            smaller = [best[hand - digit] for digit in self._digit.values() if hand // digit % self._base]
            best[hand] = max([(keeping[hand], size, hand), *smaller])
        self._choices.append({hand: best[hand][2] for hand in worth})
        return {hand: best[hand][0] for hand in worth}

    def _after_rolling(self, kept: dict[int, int]) -> dict[int, int]:
        """From the weight of each kept hand, the weight of each full hand once the missing dice are rolled."""
        mass = defaultdict(int, {hand: weight * self._ways for hand, weight in kept.items()})
        for hand, _, die in self._hands:
            if die and hand in mass:
                share = mass.pop(hand) // sum(weight for _, weight in die)
                for digit, weight in die:
                    mass[hand + digit] += share * weight
        return mass
