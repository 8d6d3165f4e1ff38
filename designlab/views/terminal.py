"""Answers, lists and progress at the command line."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import StringIO

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from designlab.model import Answer, progress
from designlab.session.request import Result

FIRST_ROWS = 12


def say(text: str, style: str = "", console: Console | None = None) -> None:
    """Print a line. Users' text stays text: no markup is read in it, and no control character gets through."""
    (console or Console()).print(_plain(text), style=style, soft_wrap=True)


def warn(note: str) -> None:
    """Print a note, if there is one, on standard error, so that it stays out of a table that is piped on."""
    if note:
        say(f"Note: {note}", "yellow", Console(stderr=True))


def print_table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    """A table of text, on standard output."""
    _console().print(_table(headings, lines))


def print_answer(title: str, result: Result) -> None:
    """The question's title, and its whole answer with all that it rests on, on standard output."""
    say(title, "bold")
    _print_result(_console(), result, len(result.answer.rows))


def answer_text(answer: Answer) -> str:
    """The answer as plain text, with the first rows of its table."""
    _print_result(Console(file=(text := StringIO()), width=120, force_jupyter=False), Result(answer), FIRST_ROWS)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _print_result(console: Console, result: Result, most_rows: int) -> None:
    line = partial(say, console=console)
    answer, columns, rows = result.answer, result.answer.columns, result.answer.rows[:most_rows]
    line(answer.headline)
    if answer.notice:
        line(f"Note: {answer.notice}", "yellow")
    numeric = [name for name in columns if not any(isinstance(row.get(name), str) for row in rows)]
    cells = ([answer.in_full(name, row.get(name), row) for name in columns] for row in rows)
    console.print(_table(columns, cells, numeric))
    if len(rows) < len(answer.rows):
        line(f"The first {len(rows)} of {len(answer.rows):,} rows. `.table` has them all.\n")
    in_table = {cell for row in rows for cell in row.values() if not isinstance(cell, int)}
    if figures := {name: value for name, value in answer.figures.items() if not {name, value} & in_table}:
        line("".join(f"{answer.label(name)}: {answer.in_full(name, value)}\n" for name, value in figures.items()))
    line(str(answer.method), "bold")
    for kind, text in result.basis:
        line(f"{kind}: {text}", "dim")


def _table(headings: Sequence[str], lines: Iterable[Sequence[str]], numeric: Container[str] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        table.add_column(_plain(heading), justify="right" if heading in numeric else "left", overflow="fold")
    for line in lines:
        table.add_row(*map(_plain, line))
    return table


def _console() -> Console:
    """Standard output. A pipe or a file gets wide lines, so that a table's rows stay whole."""
    return console if (console := Console()).is_terminal else Console(width=200)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the progress of the work inside, as a bar on standard error. A pipe gets nothing."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1, visible=False)

        def watcher(done: float, doing: str) -> None:
            bar.update(task, completed=done, description=doing.replace("[", r"\["), visible=True)

        with progress.watching(watcher):
            yield


def _plain(text: str) -> Text:
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in text))
