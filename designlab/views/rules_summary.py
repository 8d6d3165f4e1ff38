"""A game's rules in force, written out."""

from markupsafe import Markup

from designlab.model import Rules
from designlab.views.markup import render


def rule_lines(rules: Rules) -> list[tuple[str, str, str]]:
    """(rule, value, origin). A written rule that has been changed is no longer called written."""
    usual = type(rules)()
    lines = []
    for name, field in rules.fields().items():
        value, origin = getattr(rules, name), str(field.setting.origin or "")
        if value != getattr(usual, name):
            origin = "assumed, changed" if origin == "assumed" else "changed"
        lines.append((field.label, field.setting.show(value), origin))
    return lines


def sheet_lines(rules: Rules) -> list[list[str]]:
    """The game's card list or chart, under its headings."""
    rows = getattr(rules, rules.sheet) if rules.sheet else ()
    if not rows:
        return []
    fields = rows[0].fields()
    cells = [[field.setting.show(getattr(row, name)) for name, field in fields.items()] for row in rows]
    return [[field.label for field in fields.values()], *cells]


def rules_html(rules: Rules, assumed: str = "") -> Markup:
    """What differs from the standard game, what was `assumed` in reading a file, and then every rule."""
    tables = {"lines": rule_lines(rules), "sheet": sheet_lines(rules)}
    return render("rules.html", changes=rules.differences(type(rules)()), assumed=assumed, **tables)
