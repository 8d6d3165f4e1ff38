"""The conversion chart: what a gizmo of each colour costs. The rules mention one, but do not give it."""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import field_validator, model_validator

from designlab.errors import InputError, unknown
from designlab.files.card_lists import read_rows
from designlab.files.incoming import located
from designlab.production.components import COLOURS, MATERIALS
from designlab.settings import Setting, Settings
from designlab.words import listing

Cost = tuple[tuple[int, int], ...]
"""(material, cubes) for each material that a gizmo needs."""

_CUBES = (0, 10)


class Recipe(Settings):
    """A row of the chart: the raw materials that make one gizmo of this colour."""

    colour: Annotated[str, Setting("Colour", choices={colour: colour for colour in COLOURS})]
    brown: Annotated[int, Setting("Brown", limits=_CUBES)] = 0
    black: Annotated[int, Setting("Black", limits=_CUBES)] = 0
    white: Annotated[int, Setting("White", limits=_CUBES)] = 0
    tan: Annotated[int, Setting("Tan", limits=_CUBES)] = 0

    @property
    def cost(self) -> Cost:
        """(the material's place in `MATERIALS`, cubes) for each material that this gizmo needs."""
        return tuple((material, cubes) for material, name in enumerate(MATERIALS) if (cubes := getattr(self, name)))

    @field_validator("colour", mode="before")
    @classmethod
    def _any_case(cls, colour: Any) -> str:
        if (name := str(colour).strip().casefold()) not in COLOURS:
            raise unknown("colour", str(colour), COLOURS)
        return name

    @model_validator(mode="after")
    def _not_free(self) -> Self:
        if not self.cost:
            raise InputError(f"{self.colour.capitalize()} gizmos are free. Give a cost in {listing(MATERIALS, 'or')}.")
        return self


def buildable(cost: Cost, materials: Sequence[int]) -> int:
    """How many gizmos these materials pay for."""
    return min([materials[material] // cubes for material, cubes in cost])


def complete_chart(chart: Sequence[Recipe]) -> tuple[Recipe, ...]:
    """The chart in the order of `COLOURS`, if it has just one row for each."""
    colours = [recipe.colour for recipe in chart]
    for place, colour in enumerate(colours):
        if colours.index(colour) < place:
            raise InputError(f"Row {place + 1} repeats {colour}. Keep one row for each colour.")
    if missing := [colour for colour in COLOURS if colour not in colours]:
        raise InputError(f"There is no row for {listing(missing, 'or')}. Each of the six colours needs one.")
    return tuple(chart[colours.index(colour)] for colour in COLOURS)


def read_chart(path: str | PathLike[str]) -> tuple[Recipe, ...]:
    """A conversion chart from a sheet with the columns colour, brown, black, white and tan."""
    rows = read_rows(path, Recipe).rows
    with located(Path(path).name):
        return complete_chart(rows)


@cache
def standard_chart() -> tuple[Recipe, ...]:
    """The assumed chart that ships with the package. A designer edits the copy in `data/`, never this one."""
    return read_chart(Path(__file__).with_name("standard_chart.csv"))
