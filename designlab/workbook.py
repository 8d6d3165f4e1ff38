"""What a notebook's cells call. A question is a name from `designlab ask`, or a `Question` of your own."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote, urlparse

from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display

from designlab.catalogue import BOXES, RULES, find_question, find_rules
from designlab.errors import InputError, unknown
from designlab.files.places import home
from designlab.launch.working_copy import set_up
from designlab.model import Answer, Question, Rules
from designlab.play import Bot, Box
from designlab.session.notebook import REPORT_VARIABLE, Session
from designlab.session.request import COMPARE, FIX, ON_SCREEN, SCORECARD, SEEK, SWEEP, Tool
from designlab.session.store import Documents
from designlab.views.form import usual_range
from designlab.views.widgets.cell_output import CellOutput, RulesBarOutput, RulesPanel
from designlab.views.widgets.headline import Headline
from designlab.views.widgets.panel import Panel
from designlab.views.widgets.play_table import PlayTable
from designlab.whatif import Target

__all__ = [
    "ask",
    "compare_panel",
    "current_rules",
    "fix_panel",
    "headline",
    "panel",
    "play_table",
    "rules_bar",
    "rules_panel",
    "say",
    "scorecard_panel",
    "seek_panel",
    "share_button",
    "sweep_panel",
    "use_rules",
]

Asked = str | Question
Over = str | Sequence[str] | Mapping[str, Iterable[Any]]


def panel(question: Asked, /, *others: Asked, live: Sequence[str] | None = None, **settings: Any) -> Panel:
    """An ipywidgets widget with a question's controls and its answer. It has `answer` and `rules` traits.

    `others` are further questions about the same game, each behind a button. A rule among the `settings` is this
    panel's own; the rest are the game's working rules. `live` names the controls that still work in a report.
    """
    questions = [find_question(each) for each in (question, *others)]
    return Panel(session, questions, settings, None, [live] if isinstance(live, str) else live)


def sweep_panel(question: Asked, /, over: Over, metric: str | None = None, **settings: Any) -> Panel:
    """A panel, opened on a sweep of one setting or two."""
    found = find_question(question)
    return Panel(session, [found], settings, Tool(SWEEP, _ranges(found, over), metric))


def seek_panel(question: Asked, /, over: Over, *targets: Target, **settings: Any) -> Panel:
    """A panel, opened on a goal seek."""
    found = find_question(question)
    return Panel(session, [found], settings, Tool(SEEK, _ranges(found, over), targets=targets))


def fix_panel(question: Asked, /, *targets: Target, ideas: Sequence[str] | None = None, **settings: Any) -> Panel:
    """A panel, opened on Find a fix. `ideas` are the labels to tick, by default those that treat the targets."""
    ticked = None if ideas is None else (ideas,) if isinstance(ideas, str) else tuple(ideas)
    return Panel(session, [find_question(question)], settings, Tool(FIX, targets=targets, ideas=ticked))


def compare_panel(question: Asked, /, baseline: str, variant: str = ON_SCREEN, **settings: Any) -> Panel:
    """A panel, opened on a comparison of two saved versions, or of one with the rules on screen."""
    return Panel(session, [find_question(question)], settings, Tool(COMPARE, baseline=baseline, variant=variant))


def scorecard_panel(question: Asked, /, *versions: str, **settings: Any) -> Panel:
    """A panel, opened on a scorecard with the rules on screen and these saved versions ticked, by name."""
    return Panel(session, [find_question(question)], settings, Tool(SCORECARD, versions=(*versions, ON_SCREEN)))


def headline(question: Asked, /, **settings: Any) -> Headline:
    """A panel's headline and method, and no more."""
    return Headline(session, find_question(question), settings)


def rules_bar(game: str | type[Rules]) -> CellOutput:
    """A game's rules bar, shown here in place of over the game's first panel."""
    return RulesBarOutput(session, find_rules(game))


def rules_panel(game: str | type[Rules]) -> CellOutput:
    """Every rule of a game and its card list, with save, load, upload and download."""
    return RulesPanel(session, find_rules(game))


def play_table(game: str | type[Rules] | Box, *, bots: Mapping[str, Bot] | None = None, seed: int = 1) -> CellOutput:
    """A game to play. `bots` adds your own to the menus."""
    if not isinstance(game, Box):
        if (name := find_rules(game).game) not in BOXES:
            raise unknown("playable game", name, BOXES)
        game = BOXES[name]
    return PlayTable(session, game, bots or {}, seed)


def share_button() -> CellOutput:
    """Makes a kit for playtesters or a full report, from the rules on screen, and takes in the results."""
    from designlab.share.games import KITS  # here, so that a page's panels need not wait for the kit and the report
    from designlab.share.panel import ReportPanel

    games = list(session.rules_in_use) or [RULES[name] for name in KITS]
    return ReportPanel(session, {g: KITS[g.game] for g in games if g.game in KITS and g is RULES[g.game]})


def ask(question: Asked, /, **settings: Any) -> Answer:
    """The answer under the notebook's working rules. It is refused while a file that they come from is broken."""
    found = find_question(question)
    working = session.working_rules(found.rules_type).checked()
    return found(working.rules, **session.capped(found, settings)).noting(working.assumed)


def current_rules(game: str | type[Rules]) -> Any:
    """The `Rules` that this notebook's panels share. They are refused while a file that they come from is broken."""
    return session.working_rules(find_rules(game)).checked().rules


def use_rules(rules: Rules) -> None:
    """Give this notebook's panels these rules. Other notebooks keep theirs, and rules given to a report come first."""
    if not isinstance(rules, Rules):
        raise InputError(f"use_rules needs a game's Rules, not {type(rules).__name__}.")
    session.use_rules(rules, type(rules))


def say(text: str) -> None:
    """Markdown with computed numbers in it. HTML, pictures and dollar signs in it stay text."""
    escapes = {"<": "&lt;", "$": "<span>&#36;</span>", "![": "!&#91;"}
    display(Markdown(re.sub(r"<|\$|!\[", lambda found: escapes[found[0]], text)))


def _ranges(question: Question, over: Over) -> dict[str, tuple[Any, ...]]:
    if isinstance(over, Mapping):
        return {question.field(name).name: tuple(values) for name, values in over.items()}
    return {name: usual_range(question, name) for name in ([over] if isinstance(over, str) else over)}


def _session() -> Session:
    """The session that suits whatever started this Python. Only a person's changes reach the working copy.

    A report, Voila and Lab each name the notebook in the environment. A front end with nobody at it, such as
    nbconvert, declares that it cannot answer `input()`.
    """
    kernel, app = getattr(get_ipython(), "kernel", None), os.environ.get("VOILA_REQUEST_URL", "")
    if not kernel:
        return Session("script", Documents.scratch(), None)
    if REPORT_VARIABLE in os.environ:
        from designlab.share.report.kernel import session_for

        return session_for(os.environ[REPORT_VARIABLE])
    named = PurePath(unquote(urlparse(app).path) or os.environ.get("JPY_SESSION_NAME", "")).name
    notebook = Path(named).resolve() if named.endswith(".ipynb") else None
    if app or kernel.get_parent().get("content", {}).get("allow_stdin", True):
        if not (home() / "data").is_dir():  # Jupyter was started without the launcher
            set_up()
        if app:
            kernel.shell.InteractiveTB.set_mode("Minimal")  # an error shows its message, and no code
        return Session("app" if app else "lab", Documents(), notebook)
    return Session("file", Documents().copy(), notebook)


session = _session()
