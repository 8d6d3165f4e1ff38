"""Answers, lists and progress at the command line."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from designlab.model import progress
from designlab.session.request import Result


def say(text: str, style: str = "") -> None:
    """Users' text stays text: no markup is read in it, and no control character reaches the terminal."""
    Console().print(_plain(text), style=style, soft_wrap=True)


def warn(note: str) -> None:
    """On standard error, so that it stays out of a table that is piped on."""
    if note:
        Console(stderr=True).print(_plain(f"Note: {note}"), style="yellow", soft_wrap=True)


def print_table(headings: Sequence[str], lines: Iterable[Sequence[str]], right: Iterable[str] = ()) -> None:
    table, numeric = Table(box=box.SIMPLE_HEAD, pad_edge=False), set(right)
    for heading in headings:
        table.add_column(_plain(heading), justify="right" if heading in numeric else "left", overflow="fold")
    for line in lines:
        table.add_row(*map(_plain, line))
    console = Console()
    (console if console.is_terminal else Console(width=200)).print(table)


def print_answer(title: str, result: Result) -> None:
    answer, shown = result.answer, result.answer.in_full
    say(title, "bold")
    say(answer.headline)
    if answer.notice:
        say(f"Note: {answer.notice}", "yellow")
    columns = answer.columns
    numeric = [name for name in columns if not any(isinstance(row.get(name), str) for row in answer.rows)]
    print_table(columns, ([shown(name, row.get(name), row) for name in columns] for row in answer.rows), numeric)
    for name, value in answer.metrics.items():
        say(f"{name}: {shown(name, value)}")
    say(f"\n{answer.method}", "bold")
    for kind, text in result.basis:
        say(f"{kind}: {text}", "dim")


@contextmanager
def progress_bar() -> Iterator[None]:
    """On standard error: a bar in a terminal, and nothing in a pipe."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1, visible=False)

        def watcher(done: float, doing: str) -> None:
            bar.update(task, completed=done, description=doing.replace("[", r"\["), visible=True)

        with progress.watching(watcher):
            yield


def _plain(text: str) -> Text:
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in text))
