"""What runs before and after a notebook's own cells, in the kernel that makes its part of a handout."""

import json
from pathlib import Path

import altair as alt
from IPython.display import display

from designlab.versions import version_name
from designlab.views.handout.chapters import RULES
from designlab.views.rules_summary import rules_html
from designlab.views.session import Plan, session


def begin(plan: str, notebook: str) -> None:
    session.begin("handout", Path(notebook), Plan(**json.loads(Path(plan).read_bytes())))
    alt.renderers.enable("svg")  # the designer's own charts must not need a network either


def end() -> None:
    """Report the rules that the notebook used."""
    games = [
        {
            "title": rules.title + (f", by {rules.designer}" if rules.designer else ""),
            "game": rules.game,
            "version": version_name(rules),
            "html": str(rules_html(rules)),
            "changed": len(rules.differences(type(rules)())),
        }
        for rules in (bench.rules for bench in session.benches.values())
        if rules.fields()
    ]
    display({RULES: {"games": games}}, raw=True)
