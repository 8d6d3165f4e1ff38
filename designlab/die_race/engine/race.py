"""A race as Python sees it: the one compiled engine behind the `play.Searchable` protocol, and the engine's host."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random
from typing import Any, Self

import numpy as np

from designlab.die_race.engine import board, game, narration
from designlab.die_race.engine.actions import ACT, SCAVENGE, Action, Choose, Pass, Pick, Reroll, Sprint, Task, Use
from designlab.die_race.engine.measures import RESULT, measures_of, note_result
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.engine.state import ASIDE_STREAM, Call, Draw, Event, Fact, Verb, Zone
from designlab.die_race.engine.state import Task as Asked
from designlab.die_race.engine.stored import AT, StoredRace
from designlab.die_race.engine.view import View
from designlab.die_race.house_rules import formula
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.play.compiled import entry_point
from designlab.play.game import Measures, illegal, rivals_of
from designlab.play.luck import Luck, Seeded
from designlab.play.tally import Array

_STEPS = [name.rstrip("_").replace("last_call", "window") for name in Asked._fields]
_PASSES = {"window": "Not now", "last_call": "End my turn", "bomb": "Let it burn", "boost": "Roll", "roll": "Drive on"}
_PASSES |= {"last_sprint": "Stay where I am"}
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


class Race(StoredRace):
    """A game of Die Race 2000. Arrange its cards if need be, and then `begin`."""

    log: list[str] | None = None
    events: list[dict[str, Any]] | None = None
    """Set this to a list, and it gets a row for each draw, bomb, sprint and so on."""

    # Playing

    def begin(self) -> Self:
        self._advance(_BEGIN)
        return self

    def ask_for_action(self) -> Self:
        """Offer the player on turn their actions, in a race that has been arranged as it is in mid-turn."""
        self._advance(_ASK_FOR_ACTION)
        return self

    def legal_actions(self) -> tuple[Action, ...]:
        if not (words := self._words)[AT.choice_count]:
            return ()
        key = (
            words[AT.task],
            words[AT.lifted] > 0,
            words[AT.choices : AT.choices + 3 * words[AT.choice_count]].tobytes(),
        )
        if (actions := self.setup.offers.get(key)) is None:
            numbers, task = self._list(AT.choices, 3 * words[AT.choice_count]), Asked._fields[key[0]]
            actions = tuple(self._action(task, *numbers[at : at + 3]) for at in range(0, len(numbers), 3))
            if len(self.setup.offers) < 10_000:
                self.setup.offers[key] = actions
        return actions

    def _action(self, task: str, verb: int, card: int, number: int) -> Action:
        match verb:
            case Verb.scavenge:
                return SCAVENGE
            case Verb.sprint:
                return Sprint(number)
            case Verb.use:
                return Use(self.setup.card(card), None if number < 0 else number)
            case Verb.pick:
                return Pick(task.rstrip("_").capitalize(), self.setup.card(card), number)
            case Verb.choose:
                return Choose(number)
            case Verb.reroll:
                return Reroll(number)
        return Pass("Roll them" if self["lifted"] else _PASSES.get(task, "No more"))

    def apply(self, action: Action) -> None:
        """Make the current player's move, and play on to the next decision."""
        if action not in (actions := self.legal_actions()):
            raise illegal(action, actions)
        self._advance(actions.index(action))

    def _advance(self, choice: int) -> None:
        self._words[AT.is_watched] = self.log is not None or self.events is not None
        _advance(self.host, self.records, self.setup.records, choice)

    # Reading it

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
        race.write(choice_count=len(actions), choices=[n for action in actions for n in race._numbers(action)])
        return race

    def _numbers(self, action: Action) -> tuple[int, int, int]:
        match action:
            case Use(card, target):
                return Verb.use, self.setup.number(card), -1 if target is None else target
            case Pick(_, card, copies):
                return Verb.pick, self.setup.number(card), copies
            case Sprint(number, verb) | Choose(number, verb) | Reroll(number, verb):
                return getattr(Verb, verb.lower()), 0, number
        return Verb.scavenge if action is SCAVENGE else Verb.pass_, 0, 0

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


def deal(rules: Rules, luck: Luck) -> Race:
    """A new race at its first decision, with all its chance taken from `luck`."""
    return Race(setup_for(rules), luck).begin()


def start(rules: Rules, rng: Random) -> Race:
    """A new race at its first decision, shuffled by `rng`."""
    return deal(rules, Seeded(rng))
