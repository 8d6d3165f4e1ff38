"""The one chart theme. Ink is `currentColor`, so a chart follows a light or dark page with no redraw."""

from typing import Any

# After Okabe and Ito's colour-blind-safe set, with tones that show on both white and near-black.
PALETTE = ("#2f80c3", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c", "#b8a900")
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
HEAT_SCHEME = "viridis"
INK = "currentColor"

_TEXT = {"labelColor": INK, "titleColor": INK, "labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": 600}
CONFIG: dict[str, Any] = {
    "font": "Helvetica, Arial, sans-serif",
    "background": "transparent",
    "aria": False,  # each chart has one text alternative, and its table
    "padding": {"left": 4, "top": 4, "right": 14, "bottom": 4},
    "view": {"stroke": None},
    "axis": {
        **_TEXT,
        "domainColor": INK,
        "domainOpacity": 0.35,
        "tickColor": INK,
        "tickOpacity": 0.35,
        "gridColor": INK,
        "gridOpacity": 0.1,
        "labelOpacity": 0.8,
        "titlePadding": 8,
    },
    "legend": {**_TEXT, "orient": "top", "labelLimit": 260, "titleLimit": 300, "offset": 8, "columnPadding": 14},
}
