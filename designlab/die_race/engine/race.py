"""A race as Python sees it: the one compiled engine behind the `play.Searchable` protocol, and the engine's host."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from random import Random
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from designlab.die_race.engine import board, game, narration
from designlab.die_race.engine.actions import ACT, Action, Task
from designlab.die_race.engine.measures import RESULT, measures_of, note_result
from designlab.die_race.engine.setup import Setup, setup_for
from designlab.die_race.engine.state import ASIDE_STREAM, MOST_CARDS, RACE, Call, Draw, Event, Fact, Zone
from designlab.die_race.engine.state import Task as Asked
from designlab.die_race.engine.supplies import Pile, Supply
from designlab.die_race.engine.view import View
from designlab.die_race.house_rules import formula
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.play.compiled import Record, entry_point
from designlab.play.game import Measures, illegal, rivals_of
from designlab.play.luck import Luck, Seeded
from designlab.play.tally import Array

AT = SimpleNamespace(**{name: place[1] // 8 for name, place in (RACE.fields or {}).items()})
"""Where each field of the record starts, in words. Python reads words many times as fast as it does fields."""
_ZONES_AT = range(AT.cards, AT.in_deck, MOST_CARDS)
_BETWEEN_SPRINTS = (Asked.act, Asked.window, Asked.last_call, Asked.spend, Asked.last_sprint)
Parts = list[tuple[int, memoryview]]
"""Some stretches of a record, each with the word at which it starts."""

_spare: list[tuple[Array, Record, Array, memoryview]] = []
"""Records that are no longer in use. One is large, though mostly untouched, and slow to make."""

_STEPS = [name.rstrip("_").replace("last_call", "window") for name in Asked._fields]
_AS_IN_A_VIEW = ("positions", "turn_seat", "actions_left", "bombs_drawn", "dice", "nitrous", "stacked", "longest")
_BEGIN, _ASK_FOR_ACTION = -1, -2


@entry_point
def _advance(races: Array, tables: Array, choice: int) -> None:
    """Play on to the next decision. Each record comes in an array, which is many times as quick to pass."""
    race, rules = races[0], tables[0]
    if choice == _BEGIN:
        game.begin(race, rules)
    elif choice == _ASK_FOR_ACTION:
        game.next_action(race, rules, rules.players)
    else:
        game.apply(race, rules, choice)
    game.play_on(race, rules)


class Race:
    """A game of Die Race 2000, whose `RACE` record is `state`. Arrange its cards if need be, and then `begin`.

    It is a copy of some `parts`, or else has its deck full and its vehicles at the start. Its chance comes from a
    `Luck` or, given a number, from a quicker generator of its own with that seed.
    """

    log: list[str] | None = None
    events: list[dict[str, Any]] | None = None
    """Set this to a list, and it gets a row for each draw, bomb, sprint and so on."""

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

    # Playing

    def begin(self) -> Self:
        self._advance(_BEGIN)
        return self

    def ask_for_action(self) -> Self:
        """Offer the player on turn their actions, in a race that has been arranged as it is in mid-turn."""
        self._advance(_ASK_FOR_ACTION)
        return self

    def legal_actions(self) -> tuple[Action, ...]:
        words = self._words
        choices = words[AT.choices : AT.choices + 3 * words[AT.choice_count]]
        return self.setup.offers(words[AT.task], words[AT.lifted] > 0, choices.tobytes())

    def apply(self, action: Action) -> None:
        """Make the current player's move, and play on to the next decision."""
        if action not in (actions := self.legal_actions()):
            raise illegal(action, actions)
        self._advance(actions.index(action))

    def _advance(self, choice: int) -> None:
        self._words[AT.is_watched] = self.log is not None or self.events is not None
        _advance(self.host, self.records, self.setup.records, choice)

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

    @property
    def standings(self) -> list[tuple[int, ...]]:
        return [self.positions]

    @property
    def current_player(self) -> int:
        return self["asked"]

    @property
    def turns(self) -> int:
        return self["turns"]

    @property
    def stalled(self) -> bool:
        return bool(self["stalled"])

    def is_terminal(self) -> bool:
        return bool(self["winners"])

    def winners(self) -> tuple[int, ...]:
        seats = self["winners"]
        return tuple(seat for seat in range(seats.bit_length()) if seats >> seat & 1)

    def view(self, seat: int) -> View:
        words, players, task = self._words, self.rules.players, ACT
        if seat == words[AT.asked] and words[AT.task]:
            lifted = self._list(AT.lifted_dice, words[AT.lifted])
            task = Task(_STEPS[words[AT.task]], words[AT.task_number], tuple(self.zone(Zone.picked)), lifted)
        return View(
            seat,
            task,
            self.zone(seat),
            pile_sizes=self._list(AT.held, players),
            positions=self.positions,
            turn=words[AT.turns],
            turn_seat=words[AT.turn_seat],
            actions_left=words[AT.actions_left],
            bombs_drawn=words[AT.bombs_drawn],
            bombs_in_deck=words[AT.bombs_in_deck],
            deck_size=words[AT.deck_size] + words[AT.held + Zone.top],
            scrap=tuple(self.scrap),
            setup=self.setup,
            dice=self.dice,
            nitrous=words[AT.nitrous],
            winners=self.winners(),
            top=self.zone(Zone.top)[: words[AT.peeked + seat]],
            stacked=bool(words[AT.stacked]),
            longest=self._list(AT.longest, players),
        )

    def measures(self) -> Measures:
        results, twin = np.zeros(1, RESULT), self.copy(Seeded(Random(0)))
        note_result(twin.state, self.setup.tables, results[0])
        return {
            name: column.item() for name, column in measures_of(results, self.rules).items() if isinstance(name, str)
        }

    def components(self) -> Counter[Hashable]:
        piles = (card for zone in (*range(self.rules.players), Zone.top) for card in self.zone(zone))
        return Counter(card.name for card in (*self.deck, *self.scrap, *piles))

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
        return type(self), (self.setup, self.luck), [(start, words.tolist()) for start, words in self._parts()]

    def __setstate__(self, parts: list[tuple[int, list[int]]]) -> None:
        for start, numbers in parts:
            self._write(start, numbers)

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

    def lay(self, deck: Sequence[Supply], scrap: Sequence[Supply]) -> None:
        """Make these the deck, below any cards that have been peeked at, and the scrap yard."""
        bombs = sum(card.effect == "bomb" for card in (*deck, *self.zone(Zone.top)))
        in_deck, in_scrap = ([heap[card] for card in self.setup.kinds] for heap in (Counter(deck), Counter(scrap)))
        self.write(in_deck=in_deck, in_scrap=in_scrap, deck_size=len(deck), bombs_in_deck=bombs)

    def deal_to(self, seat: int, cards: Iterable[Supply], rng: Random) -> None:
        """Make these a seat's pile, with dice rolled for any fuel that should have them and does not."""

        def rolled(card: Supply) -> Supply:
            return card.showing(card.faces or tuple(sorted(rng.choices(self.setup.faces, k=card.fuel))))

        self.hold(seat, map(rolled, cards) if self.rules.roll_fuel == "when_drawn" else cards)

    # What one seat cannot see

    def redeal(self, seat: int, rng: Random) -> Self:
        """A position that looks the same from this seat. A rival who is in the middle of deciding keeps their pile."""
        twin, top, seen = self.copy(rng.getrandbits(60)), self.zone(Zone.top), self._words[AT.peeked + seat]
        rivals = [rival for rival in rivals_of(seat, self.rules.players) if rival != self.current_player]
        unseen = [*self.deck, *top[seen:], *(card.showing(()) for rival in rivals for card in self.zone(rival))]
        unseen.sort(key=self.setup.number)
        for rival in rivals:
            twin.deal_to(rival, dealt := rng.sample([c for c in unseen if c.can_be_held], len(self.zone(rival))), rng)
            for card in dealt:
                unseen.remove(card)
        twin.hold(Zone.top, top[:seen])
        twin.lay(unseen, self._heap(AT.in_scrap))
        for _ in top[seen:]:
            board.append(twin.state, self.setup.tables, Zone.top, board.turn_up(twin.state, self.setup.tables))
        return twin

    @classmethod
    def seen_as(cls, view: View, actions: Sequence[Action] = (), luck: Luck | int = 0) -> Self:
        """A race with all that a view shows, and these actions on offer. Of hidden cards it has only the numbers."""
        race, task = cls(view.setup, luck), view.task
        race.write(**{name: getattr(view, name) for name in _AS_IN_A_VIEW}, held=view.pile_sizes, turns=view.turn)
        race.write(asked=view.seat, task=_STEPS.index(task.step), task_number=task.number, rolled=len(view.dice))
        race.write(lifted=len(task.dice), lifted_dice=task.dice, peeked=[0] * view.seat + [len(view.top)])
        for zone, cards in {view.seat: view.pile, Zone.top: view.top, Zone.picked: task.cards}.items():
            race.hold(zone, cards)
        race.lay((), view.scrap)
        race.write(deck_size=view.deck_size - len(view.top), bombs_in_deck=view.bombs_in_deck, standings=1)
        race.write(choice_count=len(actions), choices=[n for action in actions for n in view.setup.choice(action)])
        return race

    # What the engine asks of Python

    def host(self, call: int, first: int, second: int, third: int) -> int | None:
        setup = self.setup
        match call:
            case Call.draw:
                cards = [c for c in self.deck if (c.effect == "bomb") == (first == Draw.bomb)] if first else self.deck
                return setup.places[self.luck.draw("deck", cards)]
            case Call.is_bomb:
                return int(self.luck.draw("bombs", [True] * first + [False] * (second - first)))
            case Call.aside:
                return setup.number(self.luck.draw("aside", list(self.zone(Zone.left))))
            case Call.roll:
                stream, worth = "aside" if first == ASIDE_STREAM else f"dice {first}", setup.scoring.distance
                self._write(
                    AT.fresh_dice, self.luck.roll(stream, self.rules.die_faces, second, worth if third else None)
                )
            case Call.distance:
                return setup.scoring.distance(self.dice, third)
            case Call.amount | Call.only_if:
                return self._formula(call, first, is_real=bool(second))
            case Call.refuse:
                raise InputError(narration.fault(self.rules, first, second))
            case Call.tell:
                if self.log is not None:
                    self.log.append(narration.sentence(self, Event._fields[first], second, third))
                if self.events is not None and (row := narration.row(self, Event._fields[first], second, third)):
                    self.events.append(row)
        return None

    def _formula(self, call: int, effect: int, *, is_real: bool) -> int:
        does = self.setup.effects[effect]
        asked = formula(str(does.amount if call == Call.amount else does.only_if), does.when)
        facts = dict(zip(Fact._fields, self._list(AT.facts, len(Fact)), strict=True)) | {"roll": self.dice}
        try:
            return asked.given({name: facts[name] for name in sorted(asked.uses)})
        except InputError:
            if is_real:
                raise
            return 0


@lru_cache(maxsize=48)
def _opening(setup: Setup) -> Parts:
    race = Race(setup, 0, [(0, memoryview(bytes(8 * AT.fresh_dice)).cast("q"))])
    game.lay_out(race.state, setup.tables)
    return [(start, memoryview(words.tobytes()).cast("q")) for start, words in race._parts()]


def deal(rules: Rules, luck: Luck) -> Race:
    """A new race at its first decision, with all its chance taken from `luck`."""
    return Race(setup_for(rules), luck).begin()


def start(rules: Rules, rng: Random) -> Race:
    """A new race at its first decision, shuffled by `rng`."""
    return deal(rules, Seeded(rng))
