"""The games that testers' reports add up to, and how each version's games stand against the odds."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from designlab.errors import InputError
from designlab.files.spelling import key
from designlab.model import Rules
from designlab.share.kit.inbox import Correction, Inbox, keep_corrections, read_inbox
from designlab.share.kit.results import GameResult
from designlab.versions import rules_tag
from designlab.words import listing, number, plural

SAME_SCORES_MINUTES, SAME_WINNER_MINUTES = 180, 5
"""How far apart two reports of one game may be: with the same telling scores, and with nothing better to go by."""

Judge = Callable[[Any, Sequence[GameResult]], str]
"""Says how the results of real games, one for each, stand against the odds of their rules."""


@dataclass
class ReturnedGame:
    """One game, with every report of it."""

    number: int
    """The place of its first report in the inbox, from 1, so that it never changes."""
    reports: list[GameResult]
    dropped: bool = False

    @property
    def result(self) -> GameResult:
        """The fullest report, with everyone's answers. If it names no winner, a single highest score wins."""
        best = max(self.reports, key=lambda report: (bool(report.scores), bool(report.winners)))
        top = [seat for seat, score in enumerate(best.scores, 1) if score == max(best.scores)]
        return best.model_copy(
            update={
                "winners": best.winners or (top if len(top) == 1 and best.scores[1:] else []),
                "minutes": next((report.minutes for report in (best, *self.reports) if report.minutes), None),
                "answers": [answer for report in self.reports for answer in report.answers],
            }
        )

    @property
    def counts(self) -> bool:
        """Whether it goes into the figures: it is not dropped, and is more than answers to the questions."""
        return not self.dropped and any(report.scores or report.winners for report in self.reports)

    @property
    def time(self) -> str:
        """When it was played, by this computer's time zone; empty if no report says."""
        when = self.result.when
        return f"{datetime.fromtimestamp(when / 1000):%d %b, %H:%M}".lstrip("0") if when else ""

    @property
    def outcome(self) -> str:
        """The players in turn order, as in "Ann 90 (won), Bo 40"."""
        result = self.result
        scores = [f" {number(score)}" for score in result.scores] + [""] * len(result.names)
        return ", ".join(
            f"{name or f'Seat {seat}'}{scores[seat - 1]}{' (won)' if seat in result.winners else ''}"
            for seat, name in enumerate(result.names, 1)
        )

    @property
    def remarks(self) -> list[str]:
        """What the designer should know of how it is counted."""
        result, told = self.result, [report for report in self.reports if report.scores or report.winners]
        differ = any(
            (own.scores and own.scores != result.scores) or (own.winners and own.winners != result.winners)
            for own in told
        )
        remarks = {
            "Dropped": self.dropped,
            f"{len(self.reports)} reports, counted once": len(self.reports) > 1,
            "They differ on the seats or scores; the first is used": differ,
            "Answers only, so not counted as a game": not told,
            "No single winner, so not counted among the seats' wins": told and len(result.winners) != 1,
        }
        return [text for text, holds in remarks.items() if holds]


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


def returned_games(inbox: Inbox) -> list[ReturnedGame]:
    """The inbox's reports, gathered into games. The designer's corrections come before any guess."""
    games: list[ReturnedGame] = []
    corrected: dict[str, ReturnedGame] = {}
    by_outcome = defaultdict[object, list[ReturnedGame]](list)
    for place, report in enumerate(inbox.results, 1):
        outcome = sorted(report.scores) if report.scores else {"winners": report.winners}
        alike = by_outcome[_rules_key(report), str(outcome)]
        if correction := inbox.corrections.get(report.id):
            game = corrected.get(correction.game)
        else:
            game = next((game for game in reversed(alike) if _is_report_of(report, game)), None)
        if not game:
            games.append(game := ReturnedGame(place, []))
        game.reports.append(report)
        alike.append(game)
        if correction:
            corrected[correction.game], game.dropped = game, correction.dropped
    return games


def _is_report_of(report: GameResult, game: ReturnedGame) -> bool:
    """Whether a report with the same rules and scores as the game is close enough in time and names to be of it."""
    names = [key(name) for name in report.names if name]
    minutes = SAME_SCORES_MINUTES if len(set(report.scores) - {0}) > 1 else SAME_WINNER_MINUTES
    for other in game.reports:
        theirs = [key(name) for name in other.names if name]
        share_a_name = any(a.startswith(b) or b.startswith(a) for a in names for b in theirs)
        if (names and theirs and not share_a_name) or (report.phone and report.phone == other.phone):
            return False
        if not (report.when and other.when) or abs(report.when - other.when) > minutes * 60_000:
            return False
    return bool(report.scores or (report.winners and names))


def _rules_key(result: GameResult) -> str:
    return json.dumps([result.game, result.rules], sort_keys=True)


def set_dropped(game_number: int, dropped: bool) -> None:
    """Leave a game out of the figures, or restore it. Nothing is deleted."""
    (game,) = _numbered([game_number])
    _correct(game.reports, game.reports[0].id, dropped=dropped)


def merge(game_numbers: Sequence[int]) -> None:
    """Count these games as one, with everyone's answers."""
    games = sorted(_numbered(game_numbers), key=lambda game: game.number)
    if len({_rules_key(game.result) for game in games}) > 1:
        raise InputError(f"Games {listing(game_numbers)} were played under different rules, so they are not one game.")
    _correct([report for game in games for report in game.reports], games[0].reports[0].id)


def split(game_number: int) -> None:
    """Count each report of this game as a game of its own."""
    (game,) = _numbered([game_number])
    keep_corrections(Correction(report=each.id, game=each.id, dropped=game.dropped) for each in game.reports)


def _correct(reports: Sequence[GameResult], game: str, *, dropped: bool = False) -> None:
    keep_corrections(Correction(report=report.id, game=game, dropped=dropped) for report in reports)


def _numbered(game_numbers: Sequence[int]) -> list[ReturnedGame]:
    games = {game.number: game for game in returned_games(read_inbox())}
    for missing in set(game_numbers) - games.keys():
        raise InputError(f"No returned game has the number {missing}.")
    return [games[each] for each in dict.fromkeys(game_numbers)]


def review(rules_type: type[Rules], games: Sequence[ReturnedGame], judge: Judge) -> list[Review]:
    """A review for each kit of this game that results came from, starting with the one played last."""
    kits = defaultdict[tuple[str, str], list[ReturnedGame]](list)
    for game in sorted(games, key=lambda game: (game.result.when, game.number), reverse=True):
        if (result := game.result).game == rules_type.game:
            kits[result.version, _rules_key(result)].append(game)
    reviews = []
    for (name, rules), own in kits.items():
        twins = [f"“{other}”" for other, its_rules in kits if its_rules == rules and other != name]
        name_is_shared = any(other == name and its_rules != rules for other, its_rules in kits)
        reviews.append(_review(rules_type, own, judge, twins, tagged=name_is_shared))
    return reviews


def _review(
    rules_type: type[Rules], games: list[ReturnedGame], judge: Judge, twins: Sequence[str], *, tagged: bool
) -> Review:
    """One kit's review. `twins` name other kits with its rules; `tagged` tells it from others with its name."""
    sample, counted = games[0].result, [game.result for game in reversed(games) if game.counts]
    name, changes, comments = sample.version, [], defaultdict(list)
    for question, answer in (pair for game in games if not game.dropped for pair in game.result.answers):
        comments[question].append(answer)
    try:
        rules = sample.rules_of(rules_type)
        name += f" (rules {rules_tag(rules)})" if tagged else ""
        changes = [f"{rule}: {now}" for rule, _, now in rules.differences(rules_type())] or ["The standard rules"]
        verdict = judge(rules, counted) if counted else "No game counts yet."
    except InputError as refusal:
        verdict = f"These cannot be set against the odds. {refusal}"
    changes += [f"The same rules as {listing(twins)}"] if twins else []
    return Review(f"{name}: {plural(len(counted), 'game')}", changes, verdict, games, comments)
