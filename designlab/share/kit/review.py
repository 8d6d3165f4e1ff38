"""How the games that came back from each kit stand against the odds of its rules."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from designlab.errors import InputError
from designlab.model import Rules
from designlab.playtests.codes import GameResult
from designlab.playtests.games import ReturnedGame, rules_key
from designlab.words import listing, plural

Judge = Callable[[Any, Sequence[GameResult]], str]
"""Says how the results of real games, one for each, stand against the odds of their rules."""


class Review(NamedTuple):
    """What came back from one kit: one version's name with one set of rules."""

    heading: str
    changes: list[str]
    """How its rules differ from the standard game."""
    verdict: str
    games: list[ReturnedGame]
    """Newest first, with the dropped ones."""
    comments: dict[str, list[str]]
    """By question."""


def review(rules_type: type[Rules], games: Sequence[ReturnedGame], judge: Judge) -> list[Review]:
    """A review for each kit of this game that results came from, starting with the one played last."""
    kits = defaultdict[tuple[str, str], list[ReturnedGame]](list)
    for game in sorted(games, key=lambda game: (game.result.when, game.number), reverse=True):
        if (result := game.result).game == rules_type.game:
            kits[result.version, rules_key(result)].append(game)
    reviews = []
    for (name, rules), own in kits.items():
        twins = [f"“{other}”" for other, its_rules in kits if its_rules == rules and other != name]
        name_is_shared = any(other == name and its_rules != rules for other, its_rules in kits)
        reviews.append(_review(rules_type, own, judge, twins, tagged=name_is_shared))
    return reviews


def _review(
    rules_type: type[Rules], games: list[ReturnedGame], judge: Judge, twins: Sequence[str], *, tagged: bool
) -> Review:
    """One kit's review. `twins` are the other kits with its rules. If `tagged`, its heading adds a tag of the rules."""
    sample, counted = games[0].result, [game.result for game in reversed(games) if game.counts]
    name, changes, comments = sample.version, [], defaultdict(list)
    for question, answer in (pair for game in games if not game.dropped for pair in game.result.answers):
        comments[question].append(answer)
    try:
        rules = sample.rules_of(rules_type)
        name += f" (rules {rules.fingerprint[:4]})" if tagged else ""
        changes = [f"{rule}: {now}" for rule, _, now in rules.differences(rules_type())] or ["The standard rules"]
        verdict = judge(rules, counted) if counted else "No game counts yet."
    except InputError as refusal:
        verdict = f"These cannot be set against the odds. {refusal}"
    changes += [f"The same rules as {listing(twins)}"] if twins else []
    return Review(f"{name}: {plural(len(counted), 'game')}", changes, verdict, games, comments)
