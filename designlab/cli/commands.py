"""Every command, and the two that open the workbook."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from designlab.cli.options import NoRepeats
from designlab.files import incoming

COMMANDS = {
    "asking": ("ask", "sweep", "fix"),
    "sharing": ("kit", "results", "cards", "share", "aid"),
    "checking": ("check",),
}
"""The names of the commands, by their module."""
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The port to listen on, on this machine only.")]
Browser = Annotated[bool, typer.Option(help="Open a browser, or only print the address.")]


def app_for(arguments: Sequence[str]) -> typer.Typer:
    """The command line. If the arguments start with a command, only its module is loaded, which is quicker."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(lab)
    app.command("app")(open_app)
    for module in [module for module, names in COMMANDS.items() if set(arguments[:1]) & set(names)] or COMMANDS:
        for name in COMMANDS[module]:
            app.command(cls=NoRepeats)(getattr(import_module(f"designlab.cli.{module}"), name))
    return app


def lab(context: typer.Context, port: Port = None, browser: Browser = True) -> None:
    """Exact odds, best play and handouts for game designers. With no command, opens the workbook in JupyterLab."""
    incoming.opened.clear()
    if context.invoked_subcommand is None:
        import_module("designlab.launch.servers").open_lab(port, browser)


def open_app(port: Port = None, browser: Browser = True) -> None:
    """Open the workbook with no code on show."""
    import_module("designlab.launch.servers").open_app(port, browser)
