"""The kit, the player aid and the pieces to print, as files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import TypeVar

from designlab.errors import InputError
from designlab.model import Estimate, Rules
from designlab.model.cache import remembered
from designlab.model.estimate import difference
from designlab.playtests import codes
from designlab.share.kit.contents import Aid, KitMaker, Section, mark_changes, span
from designlab.share.pages import FOLDER, pdf, web_page
from designlab.versions import version_name

T = TypeVar("T")
USUAL_QUESTIONS = ("What was the best moment?", "Which rule was unclear?")
MEMORY_FORMAT = 2
"""The version of what a kit keeps on a phone."""
_SCRIPTS = ("elements.js", "memory.js", "lookups.js", "result.js", "kit.js")


@dataclass(frozen=True)
class NoteToTesters:
    """What the designer calls this version, says to the testers, and asks them after a game."""

    version: str = ""
    text: str = ""
    questions: Sequence[str] = ()
    assumed: str = ""
    """What was assumed in reading the files that the rules come from."""

    def __post_init__(self) -> None:
        if len(self.questions) > codes.MAX_QUESTIONS:
            raise InputError(f"A kit asks {codes.MAX_QUESTIONS} questions at most, not {len(self.questions)}.")
        if (longest := max(map(len, (self.version, *self.questions)))) > codes.MAX_TEXT:
            raise InputError(f"A name or question has {codes.MAX_TEXT:,} characters at most, not {longest:,}.")


class PlaytestKit:
    """All that a playtester gets for one version of a game. With no baseline, changes are from the standard game."""

    def __init__(self, maker: KitMaker, rules: Rules, baseline: Rules | None, note: NoteToTesters) -> None:
        rules, baseline = (each.as_usual("fair_gap") for each in (rules, baseline or type(rules)()))  # it is no rule
        self.rules, self.note = rules, replace(note, version=note.version.strip() or version_name(rules))
        self.questions = list(dict.fromkeys([*(note.questions or USUAL_QUESTIONS), "Anything else?"]))
        self.contents, self.aid = _cached(maker.contents, rules), _cached(maker.aid, rules)
        self.how_to_play = mark_changes(maker.how_to_play(rules), maker.how_to_play(baseline))
        self.changes = _changes(maker, rules, baseline)
        self.assumed = rules.assumptions(rules.all_but("turn_limit", *rules.idle()))
        self.title = f"{rules.title}: {self.note.version}"
        self.stamp = {"game": rules.game, "version": self.note.version, "rules": codes.changed_rules(rules)}
        """Identifies the kit. Every result that is sent from it carries a copy."""

    def html(self, *, served: bool = False) -> str:
        """The kit as one page. One that is `served` has a button that sends results to its own address."""
        script = "\n".join([self.contents.tracker, *map(_text_of, _SCRIPTS)])
        data = {
            "key": f"designlab-kit-{MEMORY_FORMAT}-{sha256(json.dumps(self.stamp).encode()).hexdigest()[:16]}",
            "format": codes.FORMAT,
            "served": served,
            "stamp": self.stamp,
            "players": dict(self.rules)["players"],
            "most_players": min(self.rules.most_players(), codes.MAX_SEATS),
            "score": self.contents.score_name,
            "questions": self.questions,
            "most_text": codes.MAX_TEXT,
            "tables": self.contents.tables,
        }
        style = _text_of("kit.css")
        return web_page("kit.html", self.title, style, [script], kit=self, data=data, served=served, span=span)

    def file(self, kind: str) -> bytes:
        """The kit as a file: "html" or "pdf"."""
        return pdf("paper_kit.html", self.title, kit=self) if kind == "pdf" else self.html().encode()


def aid_file(aid: Aid, kind: str, assumed: str = "") -> bytes:
    """The player aid as "pdf" or "html", with `assumed` added to its small print."""
    aid = replace(aid, small_print=f"{aid.small_print} {assumed}".strip())
    if kind == "pdf":
        return pdf("aid.html", aid.title, aid=aid)
    return web_page("aid.html", aid.title, _text_of("aid.css"), aid=aid).encode()


def print_and_play_pdf(maker: KitMaker, rules: Rules, paper: str) -> bytes:
    """The cards, the track, the rules and a record sheet, on "a4" or "letter" paper."""
    if not maker.components:
        raise InputError(f"{rules.title} has no cards to print.")
    how_to_play = mark_changes(maker.how_to_play(rules.as_usual("fair_gap")), maker.how_to_play(type(rules)()))
    values = {"rules": rules, "version": version_name(rules), "paper": paper, **maker.components(rules)}
    return pdf("print_and_play.html", rules.title, "print_and_play.typ", how_to_play=how_to_play, **values)


def _cached(work_out: Callable[[Rules], T], rules: Rules) -> T:
    """A slow part of a kit. It is kept on disk, so the same rules under another name take no time."""
    return remembered((work_out, rules), lambda: work_out(rules))


def _text_of(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def _changes(maker: KitMaker, rules: Rules, baseline: Rules) -> list[Section]:
    """The rules that differ from the baseline, and what that does to the game's figures. Empty if none do."""
    if not (differences := rules.differences(baseline)):
        return []
    points = [f"{rule}: {now}" if was == "none" else f"{rule}: {now} (was {was})" for rule, was, now in differences]
    before, after = _cached(maker.figures, baseline), _cached(maker.figures, rules)
    table = [["", "Before", "Now", ""]]
    for name, now in after.metrics.items():
        if (was := before.metrics.get(name)) is not None:
            change = difference(now, was)
            side = change.side() if isinstance(change, Estimate) else (change > 1e-9) - (change < -1e-9)
            table.append([name, before.text(name, was), after.text(name, now), ("no clear change", "up", "down")[side]])
    methods = "; then ".join(dict.fromkeys(str(answer.method) for answer in (before, after)))
    basis = f"With computer players, so people may differ. {methods}. {after.notice or before.notice}".strip()
    return [
        Section(f"Changed from “{version_name(baseline)}”", points=points),
        Section("What that does", basis, table),
    ]
