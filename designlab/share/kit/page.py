"""The kit, the player aid and the pieces to print, as web pages and PDFs."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import typst
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from designlab.errors import InputError
from designlab.model import Estimate, Rules
from designlab.model.answer import difference
from designlab.share.kit import results
from designlab.share.kit.contents import Aid, AidSection, KitMaker, span
from designlab.versions import version_name

USUAL_QUESTIONS = ("What was the best moment?", "Which rule was unclear?")
_FOLDER = Path(__file__).parent / "templates"
_PAGES = Environment(
    loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Letter:
    """What the designer says to the testers."""

    version: str = ""
    note: str = ""
    questions: Sequence[str] = ()
    assumed: str = ""
    """In reading the files that the rules come from."""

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
        script = f"{self.contents.tracker}\n{(_FOLDER / 'kit.js').read_text('utf-8')}"
        data = {
            "key": sha256(repr((self.stamp, self.letter.questions, script)).encode()).hexdigest()[:16],
            "format": results.FORMAT,
            "served": served,
            "stamp": self.stamp,
            "players": _credits(self.rules)["players"],
            "tables": self.contents.tables,
        }
        page = {"data": data, "script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
        helpers = {"lookups": self.contents.lookups, "span": span, "limits": results}
        return _PAGES.get_template("kit.html").render(self._printed() | page | helpers)

    def file(self, kind: str) -> bytes:
        return _pdf("kit.typ", **self._printed()) if kind == "pdf" else self.html().encode()

    def _printed(self) -> dict[str, Any]:
        return _credits(self.rules) | {
            "letter": self.letter,
            "changes": self.changes,
            "how_to_play": self.contents.how_to_play,
            "aid": self.aid,
            "assumed": self.rules.assumptions(self.rules.all_but("turn_limit", *self.rules.idle())),
        }


def aid_file(aid: Aid, kind: str, assumed: str = "") -> bytes:
    aid = replace(aid, small_print=f"{aid.small_print} {assumed}".strip())
    return _pdf("aid.typ", aid=aid) if kind == "pdf" else _PAGES.get_template("aid.html").render(aid=aid).encode()


def pieces_pdf(maker: KitMaker, rules: Rules, paper: str) -> bytes:
    """Print and play, on "a4" or "letter"."""
    if not maker.pieces:
        raise InputError(f"{rules.title} has no cards to print.")
    return _pdf("pieces.typ", **_credits(rules), **maker.pieces(rules), version=version_name(rules), paper=paper)


def _pdf(template: str, **values: Any) -> bytes:
    """The values travel to Typst as data, so users' text is never read as markup."""
    data = json.dumps(values, default=vars)
    return typst.compile(str(_FOLDER / template), sys_inputs={"data": data}, format="pdf")


def _credits(rules: Rules) -> dict[str, Any]:
    players = {"players": getattr(rules, "players", 2), "most_players": rules.most_players()}
    return {"title": rules.title, "designer": rules.designer, **players}


def _changes(maker: KitMaker, rules: Rules, baseline: Rules) -> list[AidSection]:
    if not (differences := rules.differences(baseline)):
        return []
    points = [f"{rule}: {now}" if was == "none" else f"{rule}: {now} (was {was})" for rule, was, now in differences]
    before, after = maker.figures(baseline), maker.figures(rules)
    table = [["", "Before", "Now", ""]]
    for name, now in after.metrics.items():
        change = difference(now, was := before.metrics[name])
        side = change.side() if isinstance(change, Estimate) else (change > 1e-9) - (change < -1e-9)
        table.append([name, before.text(name, was), after.text(name, now), ("no clear change", "up", "down")[side]])
    methods = "; then ".join(dict.fromkeys(str(answer.method) for answer in (before, after)))
    basis = f"With computer players, so people may differ. {methods}. {after.notice or before.notice}".strip()
    return [
        AidSection(f"Changed from “{version_name(baseline)}”", points=points),
        AidSection("What that does", basis, table),
    ]
