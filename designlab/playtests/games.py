"""The games that testers' reports add up to, and how each version's games stand against the odds."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from designlab.errors import InputError
from designlab.files.spelling import key
from designlab.playtests.codes import GameResult
from designlab.playtests.inbox import Correction, Inbox, keep_corrections, read_inbox
from designlab.words import listing, number

SAME_SCORES_MINUTES, SAME_WINNER_MINUTES = 180, 5
"""How far apart two reports of one game may be: with the same telling scores, and with nothing better to go by."""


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


def returned_games(inbox: Inbox) -> list[ReturnedGame]:
    """The inbox's reports, gathered into games. The designer's corrections come before any guess."""
    games: list[ReturnedGame] = []
    corrected: dict[str, ReturnedGame] = {}
    by_outcome = defaultdict[object, list[ReturnedGame]](list)
    for place, report in enumerate(inbox.results, 1):
        outcome = sorted(report.scores) if report.scores else {"winners": report.winners}
        alike = by_outcome[rules_key(report), str(outcome)]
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


def rules_key(result: GameResult) -> str:
    return json.dumps([result.game, result.rules], sort_keys=True)


def set_dropped(game_number: int, dropped: bool) -> None:
    """Leave a game out of the figures, or restore it. Nothing is deleted."""
    (game,) = _numbered([game_number])
    _correct(game.reports, game.reports[0].id, dropped=dropped)


def merge(game_numbers: Sequence[int]) -> None:
    """Count these games as one, with everyone's answers."""
    games = sorted(_numbered(game_numbers), key=lambda game: game.number)
    if len({rules_key(game.result) for game in games}) > 1:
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
