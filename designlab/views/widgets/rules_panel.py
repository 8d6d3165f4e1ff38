"""The rules editor as a panel, with every section open."""

from typing import Any

from markupsafe import Markup

from designlab.model import Rules
from designlab.views.rules_summary import rules_html
from designlab.views.session import session
from designlab.views.widgets import parts
from designlab.views.widgets.exhibit import Exhibit
from designlab.views.widgets.rules_editor import RulesEditor


class RulesPanel(Exhibit):
    def __init__(self, rules_type: type[Rules]) -> None:
        self.title, self.bench = f"{rules_type.title}: all the rules", session.bench(rules_type)

    def still(self) -> Markup:
        return rules_html(self.bench.rules)

    def build(self) -> Any:
        self.editor = RulesEditor(self.bench, self.open_surface("", {}))
        return parts.frame(self.title, [], self.editor.widget)

    def refresh(self) -> None:
        self.editor.refresh(["rules", *self.editor.tables])
        self.touched()
