"""Exact odds, best play and simulations for tabletop game designers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from designlab.errors import InputError
from designlab.lazy import CONVERTERS

if TYPE_CHECKING:
    from designlab import die_race, doomsday, odds, production
    from designlab.odds import Distribution

__all__ = ["Distribution", "InputError", "die_race", "doomsday", "odds", "production"]

CONVERTERS.places |= {
    name: f"designlab.views.{module}:{name}"
    for module, names in {
        "terminal": ("answer_text",),
        "display": ("answer_html", "rules_html"),
        "altair_charts": ("altair_chart", "answer_from_altair", "chart_from_altair"),
        "frames": ("answer_frame", "distribution_frame", "distribution_scipy"),
    }.items()
    for name in names
}


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command can catch an early Ctrl+C."""
    if name not in __all__:
        raise AttributeError(f"module 'designlab' has no attribute {name!r}")
    return (
        import_module("designlab.odds").Distribution if name == "Distribution" else import_module(f"designlab.{name}")
    )
