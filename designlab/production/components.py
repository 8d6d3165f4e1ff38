"""The colours and materials of Production. The engine knows each by its place in these tuples."""

COLOURS = ("blue", "green", "purple", "yellow", "red", "orange")
"""The companies. Seat n has the screen of colour n, so orange is nobody's."""

MATERIALS = ("brown", "black", "white", "tan")

HUES = {
    "blue": "#4aa3f0",
    "green": "#1a9a6c",
    "purple": "#8047ba",
    "yellow": "#d9c21a",
    "red": "#d6363c",
    "orange": "#f5922f",
}
"""A CSS colour for each company. Each shows on white and on near-black, and no two are equally light."""

LABEL_HUES = {colour.capitalize(): hue for colour, hue in HUES.items()}
MATERIAL_HUES = {"brown": "#8a5a33", "black": "#3d3d3d", "white": "#f2f0ea", "tan": "#d2b48c"}

AREAS = ("Raw Materials", "Production", "Market")
RAW_MATERIALS, PRODUCTION, MARKET = AREAS

PLACE = {name: place for names in (COLOURS, MATERIALS) for place, name in enumerate(names)}
"""Where a colour or a material stands in any tuple of counts."""
