"""The record of one race, as Python reads, copies and arranges it. It knows none of the rules."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from random import Random
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from designlab.die_race.engine.game import lay_out
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.state import MOST_CARDS, RACE, Zone
from designlab.die_race.engine.state import Task as Asked
from designlab.die_race.engine.supplies import Cards, Pile, Supply
from designlab.play.compiled import Record
from designlab.play.luck import Luck
from designlab.play.tally import Array

AT = SimpleNamespace(**{name: place[1] // 8 for name, place in (RACE.fields or {}).items()})
"""Where each field of the record starts, in words. Python reads words many times as fast as it does fields."""
_ZONES_AT = range(AT.cards, AT.in_deck, MOST_CARDS)
_BETWEEN_SPRINTS = (Asked.act, Asked.window, Asked.last_call, Asked.spend, Asked.last_sprint)
Parts = list[tuple[int, memoryview]]
"""Some stretches of a record, each with the word at which it starts."""

_spare: list[tuple[Array, Record, Array, memoryview]] = []
"""Records that are no longer in use. One is large, though mostly untouched, and slow to make."""


class StoredRace:
    """A `RACE` record, as `state`: a copy of some `parts`, or else with its deck full and its vehicles at the start.

    Its chance comes from a `Luck` or, given a number, from a quicker generator of its own with that seed.
    """

    def __init__(self, setup: Setup, luck: Luck | int, parts: Parts | None = None) -> None:
        self.setup, self.rules = setup, setup.rules
        try:
            self.records, self.state, self.words, self._words = _spare.pop()
        except IndexError:
            self.records = np.zeros(1, RACE)
            self.state, self.words = self.records[0], self.records.view(np.int64)
            self._words = self.words.data.cast("B").cast("q")
        own = self._words
        for start, words in _opening(setup) if parts is None else parts:
            own[start : start + len(words)] = words
        self.take_luck(luck)

    def __del__(self) -> None:
        if _spare is not None and len(_spare) < 64:
            _spare.append((self.records, self.state, self.words, self._words))

    def take_luck(self, luck: Luck | int) -> None:
        self.luck: Any = luck
        self._words[AT.has_own_luck] = isinstance(luck, int)
        if isinstance(luck, int):
            for stream in range(AT.dice - AT.streams):
                self._words[AT.streams + stream] = hash((luck, stream)) % 2**62

    # Reading it

    def __getitem__(self, field: str) -> int:
        return self._words[getattr(AT, field)]

    def _list(self, start: int, length: int) -> tuple[int, ...]:
        return tuple(self._words[start : start + length])

    def zone(self, zone: int) -> Pile:
        """The cards in a seat's pile, or in another `Zone`."""
        return self.setup.pile(self._list(AT.cards + zone * MOST_CARDS, self._words[AT.held + zone]))

    def _heap(self, start: int) -> list[Supply]:
        cards: list[Supply] = []
        for card, copies in zip(self.setup.kinds, self._words[start : start + MOST_CARDS], strict=False):
            cards += [card] * copies
        return cards

    @property
    def deck(self) -> list[Supply]:
        """The cards in the deck that nobody has peeked at, in the order of their names."""
        return self._heap(AT.in_deck)

    @property
    def dice(self) -> tuple[int, ...]:
        return self._list(AT.dice, self._words[AT.rolled])

    @property
    def positions(self) -> tuple[int, ...]:
        return self._list(AT.positions, self.rules.players)

    @property
    def scrap(self) -> list[Supply]:
        """The scrap yard, with any cards that have been picked from it and not yet shuffled in."""
        picked = self.zone(Zone.picked) if self._words[AT.task] == Asked.return_ else ()
        return [*self._heap(AT.in_scrap), *picked]

    # A position as data

    def _lists(self) -> Parts:
        """The lists of cards and the agenda, as far as they are in use, each with its place in the record."""
        words = self._words
        lists = [(at, words[at : at + n]) for at, n in zip(_ZONES_AT, words[AT.held : AT.fuel], strict=True) if n]
        lists.append((AT.in_deck, words[AT.in_deck : AT.in_deck + len(self.setup.kinds)]))
        return [*lists, (AT.agenda, words[AT.agenda : AT.agenda + 4 * words[AT.steps]])]

    def _parts(self) -> Parts:
        words = self._words
        return [
            (0, words[: AT.fresh_dice]),
            (AT.in_scrap, words[AT.in_scrap : AT.in_scrap + len(self.setup.kinds)]),
            (AT.choices, words[AT.choices : AT.choices + 3 * words[AT.choice_count]]),
            (AT.fronts, words[AT.fronts : AT.fronts + words[AT.standings] // 8 + 1]),
            *self._lists(),
        ]

    def copy(self, luck: Luck | int) -> Self:
        """The same position, with other luck and no log."""
        return type(self)(self.setup, luck, self._parts())

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (
            type(self),
            self.setup,
            self.luck,
            [(start, words.tolist()) for start, words in self._parts()],
        )

    def key(self) -> Hashable:
        """The position without its record, for telling whether two positions are the same."""
        words = self._words
        parts = [words[: AT.dice_paid], *(cards for _, cards in self._lists())]
        if words[AT.task] not in _BETWEEN_SPRINTS:
            parts += words[AT.dice_paid : AT.longest], words[AT.dice : AT.dice + words[AT.rolled]]
            parts.append(words[AT.lifted_dice : AT.lifted_dice + words[AT.lifted]])
        if self.rules.tie_break == "longest_sprint":
            parts.append(words[AT.longest : AT.gifts])
        return b"".join(parts)

    # Arranging it

    def write(self, **fields: int | Sequence[int]) -> None:
        """Set some fields of the record, or the start of those that are lists."""
        for name, value in fields.items():
            self._write(getattr(AT, name), [value] if isinstance(value, int) else value)

    def _write(self, start: int, numbers: Iterable[int]) -> None:
        for place, number in enumerate(numbers, start):
            self._words[place] = number

    def hold(self, zone: int, cards: Iterable[Supply]) -> None:
        """Make these the cards of a seat's pile, or of another `Zone`."""
        cards = list(cards)
        numbers = list(map(self.setup.number, cards))
        self._write(AT.cards + zone * MOST_CARDS, sorted(numbers) if zone < Zone.top else numbers)
        self._words[AT.held + zone], self._words[AT.fuel + zone] = len(cards), sum(card.fuel for card in cards)
        self._words[AT.playable + zone] = sum(card.does.when == "played" for card in cards)

    def lay(self, deck: Cards | list[Supply], scrap: Cards | list[Supply]) -> None:
        """Make these the deck, below any cards that have been peeked at, and the scrap yard."""
        bombs = sum(card.effect == "bomb" for card in (*deck, *self.zone(Zone.top)))
        in_deck, in_scrap = ([heap[card] for card in self.setup.kinds] for heap in (Counter(deck), Counter(scrap)))
        self.write(in_deck=in_deck, in_scrap=in_scrap, deck_size=len(deck), bombs_in_deck=bombs)

    def deal_to(self, seat: int, cards: Iterable[Supply], rng: Random) -> None:
        """Make these a seat's pile, with dice rolled for any fuel that should have them and does not."""

        def rolled(card: Supply) -> Supply:
            return card.showing(card.faces or tuple(sorted(rng.choices(self.setup.faces, k=card.fuel))))

        self.hold(seat, map(rolled, cards) if self.rules.roll_fuel == "when_drawn" else cards)


@lru_cache(maxsize=48)
def _opening(setup: Setup) -> Parts:
    race = StoredRace(setup, 0, [(0, memoryview(bytes(8 * AT.fresh_dice)).cast("q"))])
    lay_out(race.state, setup.tables)
    return [(start, memoryview(words.tobytes()).cast("q")) for start, words in race._parts()]


def _restored(kind: type[StoredRace], setup: Setup, luck: Luck | int, parts: list[tuple[int, list[int]]]) -> StoredRace:
    race = kind(setup, luck)
    for start, numbers in parts:
        race._write(start, numbers)
    return race
