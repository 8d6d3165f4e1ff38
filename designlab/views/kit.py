"""The kit: one file with a game's rules, odds and tracker, and a way to send back the result."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Estimate, Rules, results
from designlab.model.aid import AidSection, span
from designlab.model.answer import difference
from designlab.model.kit import KitMaker
from designlab.views.markup import render, static
from designlab.views.pdf import pdf
from designlab.views.version_names import version_name

USUAL_QUESTIONS = ("What was the best moment?", "Which rule was unclear?")


@dataclass(frozen=True)
class Letter:
    """What the designer says to the testers."""

    version: str = ""
    note: str = ""
    questions: Sequence[str] = ()

    def __post_init__(self) -> None:
        if len(self.questions) > results.MAX_QUESTIONS:
            raise InputError(f"A kit asks {results.MAX_QUESTIONS} questions at most, not {len(self.questions)}.")
        if (longest := max(map(len, (self.version, *self.questions)))) > results.MAX_TEXT:
            raise InputError(f"A name or question has {results.MAX_TEXT:,} characters at most, not {longest:,}.")


class PlaytestKit:
    def __init__(self, maker: KitMaker, rules: Rules, baseline: Rules | None, letter: Letter) -> None:
        """With no baseline, the changes are those from the standard game."""
        self.rules, self.contents, self.aid = rules, maker.contents(rules), maker.aid(rules)
        version = letter.version.strip() or version_name(rules)
        self.letter = replace(letter, version=version, questions=letter.questions or USUAL_QUESTIONS)
        self.stamp = {"game": rules.game, "version": version, "rules": results.changed_rules(rules)}
        self.changes = _changes(maker, rules, baseline or type(rules)())

    def html(self, *, served: bool = False) -> str:
        script = Markup(f"{self.contents.tracker}\n{static('kit.js')}")
        data = {
            "key": sha256(repr((self.stamp, self.letter.questions, script)).encode()).hexdigest()[:16],
            "format": results.FORMAT,
            "served": served,
            "stamp": self.stamp,
            "players": getattr(self.rules, "players", 2),
            "tables": self.contents.tables,
        }
        page = {
            "script": script,
            "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
            "style": Markup(static("kit.css")),
        }
        limits = {"most": results.MAX_TEXT, "seats": results.MAX_SEATS}
        return render(
            "kit.html", **self._printed(), **page, **limits, lookups=self.contents.lookups, data=data, span=span
        )

    def file(self, kind: str) -> bytes:
        return pdf("kit.typ", **self._printed()) if kind == "pdf" else self.html().encode()

    def _printed(self) -> dict[str, Any]:
        return {
            **_credits(self.rules),
            "letter": self.letter,
            "changes": self.changes,
            "how_to_play": self.contents.how_to_play,
            "aid": self.aid,
            "assumed": self.rules.assumptions(name for name in self.rules.fields() if name not in self.rules.idle()),
        }


def _credits(rules: Rules) -> dict[str, Any]:
    return {"title": rules.title, "designer": rules.designer, "players": getattr(rules, "players", 2)}


def pieces_pdf(maker: KitMaker, rules: Rules, paper: str) -> bytes:
    """Print and play, on "a4" or "letter"."""
    if not maker.pieces:
        raise InputError(f"{rules.title} has no cards to print.")
    return pdf("pieces.typ", **_credits(rules), **maker.pieces(rules), version=version_name(rules), paper=paper)


def _changes(maker: KitMaker, rules: Rules, baseline: Rules) -> list[AidSection]:
    if not (differences := rules.differences(baseline)):
        return []
    points = [f"{rule}: {now}{f' (was {was})' * (was != 'none')}" for rule, was, now in differences]
    before, after = maker.figures(baseline), maker.figures(rules)
    table = [["", "Before", "Now", ""]]
    for name, now in after.metrics.items():
        change = difference(now, was := before.metrics[name])
        side = change.side() if isinstance(change, Estimate) else (change > 1e-9) - (change < -1e-9)
        table.append([name, before.text(name, was), after.text(name, now), ("no clear change", "up", "down")[side]])
    methods = "; then ".join(dict.fromkeys(str(answer.method) for answer in (before, after)))
    return [
        AidSection(f"Changed from “{version_name(baseline)}”", points=points),
        AidSection("What that does", f"With computer players, so people may differ. {methods}.", table),
    ]
