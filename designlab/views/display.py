"""A result as HTML and chart data. Panels, saved notebooks and reports all show exactly this."""

from base64 import b64encode
from fractions import Fraction
from typing import Any

from markupsafe import Markup

from designlab.model import Answer, Estimate, Rules
from designlab.model.answer import Cell, Row
from designlab.session.request import Result
from designlab.views import charts, rules_summary
from designlab.views.marks import Plot
from designlab.views.markup import render, static
from designlab.words import number, one_in

MOST_ROWS = 400
PRINTED_ROWS = 16
STILL_WIDTH = 440
SHORT_TEXT = 20
"""A cell with no more characters than this stays on one line."""


def content(result: Result, *, buttons: bool = False) -> dict[str, Any]:
    """A result as the HTML parts and chart data that answer.js shows. `buttons` adds those that need a kernel."""
    answer, plot = result.answer, plot_of(result)
    return {
        "summary": render("summary.html", result=result, answer=answer, margin=_margin, buttons=buttons),
        "table": _table(answer, buttons),
        "basis": render("basis.html", result=result, answer=answer),
        "spec": charts.specification(plot),
        "marks": plot.marks,
        "alt": _text_alternative(answer, plot),
    }


def plot_of(result: Result) -> Plot:
    """A result's chart, with its baseline's marks if it has one."""
    return Plot(result.answer, result.comparison.before if result.comparison else None)


def problem(message: object) -> Markup:
    """An error message, as HTML."""
    return Markup('<p class="dl-problem">{}</p>').format(message)


def still(result: Result, *, inline: bool) -> Markup:
    """The answer with no script. Notebooks strip inline SVG until they are trusted, so they get an image."""
    shown, svg = content(result), charts.as_svg(plot_of(result), width=STILL_WIDTH)
    if inline:
        return render("answer.html", shown=shown, picture=Markup(svg), live=False)
    source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    picture = Markup('<img src="{}" alt="{}">').format(source, shown["alt"])
    return render("answer.html", shown=shown, picture=picture, live=False)


def framed(title: str, body: Markup, *, has_controls: bool = False) -> Markup:
    """Still HTML in a frame with its own style sheet, for a cell's output.

    With `has_controls` it is the saved copy of a live widget, and stays hidden while that widget is on show.
    """
    style = Markup(static("answer.css", "scene.css"))
    return render("saved.html", title=title, body=body, style=style, has_controls=has_controls)


def answer_html(answer: Answer) -> Markup:
    """An answer as the last line of a cell shows it."""
    return framed("", still(Result(answer), inline=False))


def rules_html(rules: Rules) -> Markup:
    """Rules as the last line of a cell shows them."""
    return framed(rules.title, rules_summary.rules_html(rules))


def _table(answer: Answer, buttons: bool) -> Markup:
    columns, rows = answer.columns, answer.rows[:MOST_ROWS]
    return render(
        "table.html",
        columns=[(name, any(isinstance(row.get(name), str) for row in rows)) for name in columns],
        rows=[Markup("".join(_cell(answer, name, row) for name in columns)) for row in rows],
        total=len(answer.rows),
        printed=PRINTED_ROWS,
        buttons=buttons and bool(answer.settings),
    )


def _cell(answer: Answer, name: str, row: Row) -> str:
    """One cell of the table, as HTML. A template would be too slow for a table that follows a slider."""
    value = row.get(name)
    text = Markup.escape(answer.text(name, value, row))
    if value is None or isinstance(value, str):
        return f'<td class="dl-text{" dl-short" * (len(text) <= SHORT_TEXT)}">{text}</td>'
    if isinstance(value, Estimate):
        interval = Markup.escape(answer.interval(name, value, row))
        return f'<td title="95% interval: {interval}">{text}<small> {_margin(answer, name, value, row)}</small></td>'
    odds = f' data-odds="{one_in(value)}"' if answer.is_chance(name, row) and value >= 0 else ""
    exact = f' data-exact="{value}"' if isinstance(value, Fraction) else ""
    return f"<td{odds}{exact}>{text}</td>"


def _margin(answer: Answer, name: str, value: Cell, row: Row | None = None) -> str:
    """The longer arm of an estimate's interval."""
    if not isinstance(value, Estimate):
        return ""
    arm = max(value.high - value, value - value.low) * (100 if answer.is_chance(name, row) else 1)
    return f"±{number(float(f'{arm:.2g}'))}"


def _text_alternative(answer: Answer, plot: Plot) -> str:
    chart = answer.chart
    if chart.kind == "altair":
        subject = "Chart"
    elif chart.kind == "heat":
        subject = f"Heat map of {chart.series} by {chart.x} and {plot.y_title}"
    else:
        measured = plot.y_title or ", ".join(plot.series)
        subject = f"{'Line' if chart.kind == 'lines' else 'Bar'} chart of {measured} by {chart.x}"
    return f"{subject}. {answer.headline}"
