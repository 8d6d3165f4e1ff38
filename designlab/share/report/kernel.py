"""What runs inside the kernel of a notebook that is part of a report."""

import json
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from designlab.session.notebook import ReportOptions, Session
from designlab.session.store import Documents
from designlab.versions import version_name
from designlab.views.rules_summary import rules_html
from designlab.views.sections import SECTION

CHART = "application/vnd.designlab.vegalite+json"
RULES = "application/vnd.designlab.rules+json"
FIRST_CELL = f"import {__name__}; {__name__}.send_charts_as_data()"
LAST_CELL = f"import designlab.workbook, {__name__}; {__name__}.send_rules(designlab.workbook.session)"


def describe_session(store: Documents, notebook: Path, options: ReportOptions | None) -> str:
    """The environment variable `REPORT_VARIABLE`, which tells a notebook's kernel that it is in a report."""
    return json.dumps([str(store.folder), str(notebook), vars(options or ReportOptions())])


def session_for(description: str) -> Session:
    """The session that the value of `REPORT_VARIABLE` describes, with a copy of the store that is all its own."""
    folder, notebook, options = json.loads(description)
    return Session("report", Documents(Path(folder)).copy(), Path(notebook), ReportOptions(**options))


def send_charts_as_data() -> None:
    """Have Altair charts sent whole, with all their rows, whichever renderer and transformer the notebook turns on."""
    import altair as alt

    def bundle(chart: Any, **_: Any) -> dict[str, Any]:
        try:
            return {CHART: chart.to_dict()}
        except Exception as error:  # IPython would report it as "NoneType: None"
            return {SECTION: {"refusal": f"A chart cannot be drawn. {error}"}}

    for name in ("default", "json", "csv"):
        alt.data_transformers.register(name, lambda data, **_: alt.to_values(data))
    alt.data_transformers.enable("default")
    get_ipython().display_formatter.mimebundle_formatter.for_type(alt.TopLevelMixin, bundle)  # type: ignore[union-attr]


def send_rules(session: Session) -> None:
    """Display, as data, the rules of each game that the notebook used."""
    games = [
        {
            "title": rules.title + (f", by {rules.designer}" if rules.designer else ""),
            "version": session.options.chosen.get(rules.game) or version_name(rules),
            "html": str(rules_html(rules, working.assumed)),
            "changed": len(rules.differences(type(rules)())),
        }
        for working in session.rules_in_use.values()
        if (rules := working.rules).fields()
    ]
    display({RULES: {"games": games}}, raw=True)
