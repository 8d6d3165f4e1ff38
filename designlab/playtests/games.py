"""The games that testers' reports add up to. Two phones may report one game, and it must count once.

Reports are merged only on good evidence, since a wrong merge loses a game. Where it is only likely, both count, and
the designer is told.
"""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from designlab.errors import InputError
from designlab.files.spelling import key
from designlab.playtests.codes import MAX_SEATS, GameResult
from designlab.playtests.inbox import Correction, Inbox, keep_corrections, read_inbox
from designlab.words import listing, number

AT_ONCE, SOON, SAME_EVENING = 5, 30, 180
"""Minutes between two reports."""
NEIGHBOURS = 10
"""Each report is compared with only so many that resemble it, so that the time grows in step with their number."""


@dataclass
class ReturnedGame:
    """One game, with every report of it."""

    number: int
    """The place of its first report in the inbox, from 1, so that it never changes."""
    reports: list[GameResult]
    """The first to arrive comes first, unless another has since been corrected by its tester."""
    dropped: bool = False
    likely_twin: int | None = None
    """The number of another game that may well be this one, reported again."""

    @cached_property
    def result(self) -> GameResult:
        """The first report with scores, or else the fullest, with everyone's answers."""
        best = max(self.reports, key=lambda report: (bool(report.scores), bool(report.winners)))
        minutes = next((report.minutes for report in (best, *self.reports) if report.minutes), None)
        answers = [answer for report in self.reports for answer in report.answers]
        return best.model_copy(update={"winners": _winners(best), "minutes": minutes, "answers": answers})

    @property
    def counts(self) -> bool:
        """Whether it goes into the figures: it is not dropped, and is more than answers to the questions."""
        return not self.dropped and _has_outcome(self.result)

    @property
    def time(self) -> str:
        """When it was played, by this computer's time zone; empty if no report says."""
        when = self.result.when
        return f"{datetime.fromtimestamp(when / 1000):%d %b, %H:%M}".lstrip("0") if when else ""

    @property
    def outcome(self) -> str:
        """The players in turn order, as in "Ann 90 (won), Bo 40"."""
        return _in_words(self.result)

    @property
    def remarks(self) -> list[str]:
        """What the designer should know of how it is counted."""
        result, has_outcome = self.result, _has_outcome(self.result)
        differing = [_in_words(own) for own in self.reports if _has_outcome(own) and not _seats_agree(own, result)]
        remarks = {
            "Dropped": self.dropped,
            f"{len(self.reports)} reports, counted once": len(self.reports) > 1,
            f"Another phone says {' or '.join(differing)}": differing,
            f"It may be the same game as No. {self.likely_twin}; both are counted": self.likely_twin,
            "Answers only, so not counted as a game": not has_outcome,
            "No single winner, so not counted among the seats' wins": has_outcome and len(result.winners) != 1,
        }
        return [text for text, holds in remarks.items() if holds]


def returned_games(inbox: Inbox) -> list[ReturnedGame]:
    """The inbox's reports, gathered into games. The designer's corrections come before any guess.

    Reports are taken in their order of arrival, so two that were merged stay merged when a tester corrects one.
    """
    games: dict[str, ReturnedGame] = {}  # by the id of each of its reports
    places: dict[str, int] = {}
    chosen: dict[str, ReturnedGame] = {}  # by the name that corrections give it
    by_players = defaultdict[object, list[GameResult]](list)
    for report in inbox.results:
        game, correction = games.get(report.id), inbox.corrections.get(report.id)
        own = ReturnedGame(places.setdefault(report.id, len(places) + 1), [])
        if replaced := game and next(each for each in game.reports if each.id == report.id):
            if report.sent < replaced.sent:
                continue
            games[report.id].reports.remove(replaced)
        players, period = (rules_key(report), report.version, frozenset(_names(report))), report.when // (SOON * 60_000)
        if correction:
            game = chosen.setdefault(correction.game, own)
            game.dropped = correction.dropped
        elif not (game and game.reports):
            nearby = (other for step in (0, -1, 1) for other in by_players[players, period + step][-NEIGHBOURS:])
            twins = (games[other.id] for other in nearby if _surely_one_game(report, other))
            game = next((twin for twin in twins if _has_room(twin, report)), own)
        game.reports.insert(0 if replaced else len(game.reports), report)
        games[report.id] = game
        by_players[players, period].append(report)
    found = sorted({id(game): game for game in games.values()}.values(), key=lambda game: game.number)
    _mark_likely_twins([game for game in found if game.counts], inbox)
    return found


def _surely_one_game(one: GameResult, other: GameResult) -> bool:
    """Whether two reports with the same kit and names are one game: all are named, and time and outcome agree."""
    names = _names(one)
    if not all(names) or len(set(names)) < len(names) or len(names) != len(other.names):
        return False
    if _has_distinctive_scores(one) and other.scores:
        mine, theirs = (dict(zip(_names(report), report.scores, strict=False)) for report in (one, other))
        return _within(SOON, one, other) and mine == theirs
    return _within(AT_ONCE, one, other) and names == _names(other) and _seats_agree(one, other)


def _has_room(game: ReturnedGame, report: GameResult) -> bool:
    """Whether the game can take this report too. One phone's two reports are of two games."""
    return 0 < len(game.reports) < MAX_SEATS and not any(_same_phone(report, other) for other in game.reports)


def _mark_likely_twins(games: Sequence[ReturnedGame], inbox: Inbox) -> None:
    """Give each game its `likely_twin`, among those just before it and those with its scores."""
    recent = defaultdict[object, deque[ReturnedGame]](lambda: deque(maxlen=NEIGHBOURS))
    for game in sorted(games, key=lambda game: game.result.when):
        rules = rules_key(game.result)
        for earlier in recent[rules, tuple(sorted(game.result.scores))], recent[rules]:
            for other in reversed(earlier):
                is_settled = {game.result.id, other.result.id} <= inbox.corrections.keys()
                if not (game.likely_twin or is_settled) and _likely_one_game(game, other):
                    game.likely_twin = other.number
            earlier.append(game)


def _likely_one_game(game: ReturnedGame, twin: ReturnedGame) -> bool:
    """Whether games under the same rules, from different phones, have names, times and outcomes that nearly match."""
    one, other = game.result, twin.result
    if not (_within(SAME_EVENING, one, other) and all(_has_room(twin, report) for report in game.reports)):
        return False
    names, theirs = (list(filter(None, _names(report))) for report in (one, other))
    share_a_name = any(a.startswith(b) or b.startswith(a) for a in names for b in theirs)
    if len(one.names) != len(other.names) or (names and theirs and not share_a_name):
        return False
    if _has_distinctive_scores(one) and sorted(one.scores) == sorted(other.scores):
        return True
    return _within(AT_ONCE, one, other) and (share_a_name or _seats_agree(one, other))


def _names(report: GameResult) -> list[str]:
    return [key(name) or name.strip() for name in report.names]


def _winners(report: GameResult) -> list[int]:
    """The seats that won. If the report names none, a single highest score wins."""
    top = [seat for seat, score in enumerate(report.scores, 1) if score == max(report.scores)]
    return report.winners or (top if len(top) == 1 and report.scores[1:] else [])


def _has_outcome(report: GameResult) -> bool:
    return bool(report.scores or report.winners)


def _has_distinctive_scores(report: GameResult) -> bool:
    """Whether another game is unlikely to have the same scores: at least two differ, and are not 0."""
    return len(set(report.scores) - {0}) > 1


def _seats_agree(one: GameResult, other: GameResult) -> bool:
    """Whether both have an outcome, with the same winning seats and, if both give scores, the same ones."""
    same_scores = one.scores == other.scores or not (one.scores and other.scores)
    return _has_outcome(one) and _has_outcome(other) and same_scores and _winners(one) == _winners(other)


def _same_phone(one: GameResult, other: GameResult) -> bool:
    return bool(one.phone) and one.phone == other.phone


def _within(minutes: int, one: GameResult, other: GameResult) -> bool:
    return bool(one.when and other.when) and abs(one.when - other.when) <= minutes * 60_000


def _in_words(report: GameResult) -> str:
    scores = [f" {number(score)}" for score in report.scores] + [""] * len(report.names)
    return ", ".join(
        f"{name or f'Seat {seat}'}{scores[seat - 1]}{' (won)' if seat in _winners(report) else ''}"
        for seat, name in enumerate(report.names, 1)
    )


def rules_key(result: GameResult) -> str:
    """Text that is the same for results that were played under the same rules."""
    return json.dumps([result.game, result.rules], sort_keys=True)


def set_dropped(game_number: int, dropped: bool) -> None:
    """Leave a game out of the figures, or restore it. Nothing is deleted."""
    (game,) = _numbered([game_number])
    keep_corrections(Correction(report=each.id, game=game.reports[0].id, dropped=dropped) for each in game.reports)


def merge(game_numbers: Sequence[int]) -> None:
    """Count these games as one, with everyone's answers."""
    games = _numbered(game_numbers)
    if len({rules_key(game.result) for game in games}) > 1:
        raise InputError(f"Games {listing(game_numbers)} were played under different rules, so they are not one game.")
    for dropped in (game for game in games if game.dropped):
        raise InputError(f"Game {dropped.number} is dropped. Restore it first, if it is to count.")
    keep_corrections(Correction(report=each.id, game=games[0].reports[0].id) for game in games for each in game.reports)


def split(game_number: int) -> None:
    """Count each report of this game as a game of its own."""
    (game,) = _numbered([game_number])
    keep_corrections(Correction(report=each.id, game=each.id, dropped=game.dropped) for each in game.reports)


def _numbered(game_numbers: Sequence[int]) -> list[ReturnedGame]:
    games = {game.number: game for game in returned_games(read_inbox())}
    for missing in set(game_numbers) - games.keys():
        raise InputError(f"No returned game has the number {missing}.")
    return [games[each] for each in dict.fromkeys(game_numbers)]
