"""How answers and rules are shown: in panels, in reports, as files and at the command line. Views know no game."""

import sys

# Altair and nbformat import jsonschema, which spends about two seconds building a grammar for web addresses if
# Jupyter has installed this optional checker. Nothing here checks one, so it is marked as missing.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
