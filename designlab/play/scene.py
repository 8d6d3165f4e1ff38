"""What lies on the table, as one player sees it: plain data, for a view that knows no game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A card, or a heap of cubes. A card with no label lies face down."""

    label: str = ""
    count: int = 1
    note: str = ""
    colour: str = ""
    """A CSS colour. The label must make sense without it."""
    cube: bool = False


def face_down(count: int) -> tuple[Piece, ...]:
    return (Piece(count=count),) if count else ()


@dataclass(frozen=True)
class Zone:
    """A labelled place: a hand, a dock, the scrap yard. One with a `seat` is drawn in that player's area."""

    title: str
    pieces: tuple[Piece, ...] = ()
    dice: tuple[int, ...] = ()
    note: str = ""
    seat: int | None = None


@dataclass(frozen=True)
class Marker:
    """A marker on a track: a player's if it has a `seat`, or else in a colour of its own."""

    position: int
    seat: int | None = None
    label: str = ""
    colour: str = ""


@dataclass(frozen=True)
class Track:
    title: str
    length: int
    markers: tuple[Marker, ...]


@dataclass(frozen=True)
class Scene:
    status: str
    """Where the game stands, in a line: "Turn 4, 2 actions left, 1 of 3 bombs drawn"."""
    tracks: tuple[Track, ...]
    zones: tuple[Zone, ...]
    colours: tuple[str, ...] = ()
    """By seat, where the game gives its players colours."""
