"""Playtesters' results, grouped by the rules that they were played under."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from designlab.errors import InputError
from designlab.model.results import GameResult
from designlab.model.rules import Rules
from designlab.words import listing, plural


class Review(NamedTuple):
    """What came back for one version of the rules."""

    heading: str
    changes: list[str]
    verdict: str
    comments: dict[str, list[str]]
    """By question."""


def review(
    rules_type: type[Rules], results: Iterable[GameResult], judge: Callable[[Any, Sequence[GameResult]], str]
) -> list[Review]:
    """Of this game's results, with the version that came in last first."""
    versions: defaultdict[Rules | str, list[GameResult]] = defaultdict(list)
    for result in reversed([result for result in results if result.game == rules_type.game]):
        try:
            versions[result.rules_of(rules_type)].append(result)
        except InputError as refusal:
            versions[str(refusal)].append(result)
    return [_review(rules, own[::-1], judge) for rules, own in versions.items()]


def _review(rules: Rules | str, results: list[GameResult], judge: Callable[[Any, Sequence[GameResult]], str]) -> Review:
    comments = defaultdict(list)
    for question, answer in (pair for result in results for pair in result.answers):
        comments[question].append(answer)
    heading = f"{listing(dict.fromkeys(result.version for result in results), 'or')}: {plural(len(results), 'result')}"
    if isinstance(rules, str):
        return Review(heading, [], f"These cannot be set against the odds. {rules}", comments)
    changes = [f"{rule}: {now}" for rule, _, now in rules.differences(type(rules)())]
    try:
        return Review(heading, changes, judge(rules, results), comments)
    except InputError as refusal:
        return Review(heading, changes, f"These cannot be set against the odds. {refusal}", comments)
