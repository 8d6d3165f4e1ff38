"""Every command, and the two that open the workbook."""

from typing import Annotated

import typer

from designlab.cli import asking, checking, sharing
from designlab.cli.options import NoRepeats, with_option_groups
from designlab.files import incoming
from designlab.launch import servers

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The port to listen on, on this machine only.")]
Browser = Annotated[bool, typer.Option(help="Open a browser, or only print the address.")]


@app.callback(invoke_without_command=True)
def lab(context: typer.Context, port: Port = None, browser: Browser = True) -> None:
    """Exact odds, best play and handouts for game designers. With no command, opens the workbook in JupyterLab."""
    incoming.opened.clear()
    if context.invoked_subcommand is None:
        servers.open_lab(port, browser)


@app.command("app")
def open_app(port: Port = None, browser: Browser = True) -> None:
    """Open the workbook with no code on show."""
    servers.open_app(port, browser)


_FOR_TESTERS = (sharing.kit, sharing.results, sharing.cards, sharing.share, sharing.aid)
for command in (asking.ask, asking.sweep, asking.fix, *_FOR_TESTERS, checking.check):
    app.command(cls=NoRepeats)(with_option_groups(command))
