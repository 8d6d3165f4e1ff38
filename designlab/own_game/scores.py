"""What the scores of dice and of bags have in common."""

import re
from collections.abc import Callable, Collection
from itertools import count
from typing import TypeVar

from designlab.errors import InputError
from designlab.model import progress
from designlab.odds import Distribution
from designlab.odds.formula import Formula
from designlab.own_game.helpers import HELPERS, example, helpers_for

MAX_RESULTS = 5_000
T = TypeVar("T")


def formula(text: str, subject: str, names: Collection[str] = ()) -> Formula:
    """A typed score, in any letter case. The values called `subject` may only be given to a helper."""
    text = text.lower()
    for word in re.findall(rf"\b(\w+)\b(?!\s*\(\s*{subject}\b)", text):
        if word in HELPERS and word not in names:
            raise InputError(f"In the formula {text!r}, {word} is written like {example(word, subject)}.")
    typed = Formula(text, [*names, subject], helpers_for(subject))
    helped = rf"\b({'|'.join(HELPERS)})\s*\(\s*{subject}\s*[,)]|\b(min|max)\s*\(\s*{subject}\s*\)"
    if re.search(rf"\b{subject}\b", re.sub(helped, "", text)):
        raise InputError(
            f"In the formula {text!r}, {subject} is several numbers, not one. "
            f"Give it to a helper, as in sum({subject}) or count_of({subject}, 6)."
        )
    return typed


def is_test(text: str, result: Distribution) -> bool:
    """Whether the formula says yes or no, and does not just happen to score 0 or 1."""
    compares = re.search(r"[<>=≥≤]|\b(not|and|or)\b", text.lower()) and not re.search(r"\bif\b", text.lower())
    return bool(compares) and set(result.outcomes) <= {0, 1}


def reporting(score: Callable[[T], int], cases: int) -> Callable[[T], int]:
    """`score`, reporting its progress through so many cases."""
    calls = count()

    def scored(case: T) -> int:
        if (done := next(calls)) % 1_000 == 0:
            progress.report(min(1, done / max(1, cases)), "Scoring")
        return score(case)

    return scored


def showable(result: Distribution) -> Distribution:
    if len(result.outcomes) > MAX_RESULTS:
        raise InputError(
            f"This score has {len(result.outcomes):,} different results, and the limit is {MAX_RESULTS:,}. "
            "Group them, for example with // 10."
        )
    return result
