"""The `designlab` command."""

import io
import sys

from designlab.errors import InputError


def main() -> None:
    """Run the command line. Bad input ends in a short message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write a file or a pipe in a code page with no − or ×
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        from designlab.cli.commands import app_for  # here, so that Ctrl+C is quiet while it loads

        app_for(sys.argv[1:])(prog_name="designlab")
    except InputError as error:
        print(f"designlab: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
