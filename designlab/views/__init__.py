"""Panels, charts and handouts. Views know no game."""

import sys
from importlib import import_module

# Altair and nbformat import jsonschema, which spends about two seconds building a grammar for web addresses if
# Jupyter has installed that optional checker. Nothing here checks one, and every kernel would wait for it.
if "jsonschema" not in sys.modules and "rfc3987_syntax" not in sys.modules:
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    import_module("jsonschema")
    del sys.modules["rfc3987_syntax"]
