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
from designlab.model.estimate import difference
from designlab.playtests import codes as results
from designlab.share.kit.contents import Aid, KitMaker, Section, mark_changes, span
from designlab.versions import version_name

USUAL_QUESTIONS = ("What was the best moment?", "Which rule was unclear?")
MEMORY_FORMAT = 2
"""The version of what a kit keeps on a phone."""
_SCRIPTS = ("elements.js", "memory.js", "lookups.js", "report.js", "kit.js")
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
    """What was assumed in reading the files that the rules come from."""

    def __post_init__(self) -> None:
        if len(self.questions) > results.MAX_QUESTIONS:
            raise InputError(f"A kit asks {results.MAX_QUESTIONS} questions at most, not {len(self.questions)}.")
        if (longest := max(map(len, (self.version, *self.questions)))) > results.MAX_TEXT:
            raise InputError(f"A name or question has {results.MAX_TEXT:,} characters at most, not {longest:,}.")


class PlaytestKit:
    """All that a playtester gets for one version of a game. With no baseline, changes are from the standard game."""

    def __init__(self, maker: KitMaker, rules: Rules, baseline: Rules | None, letter: Letter) -> None:
        baseline, version = baseline or type(rules)(), letter.version.strip() or version_name(rules)
        self.rules, self.contents, self.aid = rules, maker.contents(rules), maker.aid(rules)
        self.how_to_play = mark_changes(maker.how_to_play(rules), maker.how_to_play(baseline))
        self.letter = replace(letter, version=version, questions=letter.questions or USUAL_QUESTIONS)
        self.changes = _changes(maker, rules, baseline)
        self.stamp = {"game": rules.game, "version": version, "rules": results.changed_rules(rules)}
        """What each of its results says of the kit that it came from."""

    def html(self, *, served: bool = False) -> str:
        """The kit as one page. One that is `served` has a button that sends results to its own address."""
        script = "\n".join([self.contents.tracker, *((_FOLDER / name).read_text("utf-8") for name in _SCRIPTS)])
        data = {
            "key": f"designlab-kit-{MEMORY_FORMAT}-{sha256(json.dumps(self.stamp).encode()).hexdigest()[:16]}",
            "format": results.FORMAT,
            "served": served,
            "stamp": self.stamp,
            "players": _credits(self.rules)["players"],
            "most_players": min(self.rules.most_players(), results.MAX_SEATS),
            "score": self.contents.score_name,
            "questions": list(dict.fromkeys([*self.letter.questions, "Anything else?"])),
            "most_text": results.MAX_TEXT,
            "tables": self.contents.tables,
        }
        page = {"data": data, "script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
        return _PAGES.get_template("kit.html").render(self._printed() | page, lookups=self.contents.lookups, span=span)

    def file(self, kind: str) -> bytes:
        """The kit as a file: "html" or "pdf"."""
        return _pdf("kit.typ", **self._printed()) if kind == "pdf" else self.html().encode()

    def _printed(self) -> dict[str, Any]:
        """What the page and the PDF both show."""
        return _credits(self.rules) | {
            "letter": self.letter,
            "changes": self.changes,
            "how_to_play": self.how_to_play,
            "aid": self.aid,
            "assumed": self.rules.assumptions(self.rules.all_but("turn_limit", *self.rules.idle())),
        }


def aid_file(aid: Aid, kind: str, assumed: str = "") -> bytes:
    """The player aid as "pdf" or "html", with `assumed` added to its small print."""
    aid = replace(aid, small_print=f"{aid.small_print} {assumed}".strip())
    return _pdf("aid.typ", aid=aid) if kind == "pdf" else _PAGES.get_template("aid.html").render(aid=aid).encode()


def print_and_play_pdf(maker: KitMaker, rules: Rules, paper: str) -> bytes:
    """The cards, the track, the rules and a record sheet, on "a4" or "letter" paper."""
    if not maker.components:
        raise InputError(f"{rules.title} has no cards to print.")
    how_to_play = mark_changes(maker.how_to_play(rules), maker.how_to_play(type(rules)()))
    about = _credits(rules) | {"version": version_name(rules), "paper": paper, "how_to_play": how_to_play}
    return _pdf("print_and_play.typ", **about, **maker.components(rules))


def _pdf(template: str, **values: Any) -> bytes:
    """Fill in a Typst template. The values travel as data, so users' text is never read as markup."""
    data = json.dumps(values, default=vars)
    return typst.compile(str(_FOLDER / template), sys_inputs={"data": data}, format="pdf")


def _credits(rules: Rules) -> dict[str, Any]:
    """What stands under the title of every page."""
    return {"title": rules.title, "designer": rules.designer, "players": dict(rules)["players"]}


def _changes(maker: KitMaker, rules: Rules, baseline: Rules) -> list[Section]:
    """The rules that differ from the baseline, and what that does to the game's figures. Empty if none do."""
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
        Section(f"Changed from “{version_name(baseline)}”", points=points),
        Section("What that does", basis, table),
    ]
