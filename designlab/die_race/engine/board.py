"""A position: everything on the table, the steps still to come, and the smallest moves of cards and vehicles."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import chain
from random import Random
from typing import Any, Self

from designlab.die_race.engine.actions import ACT, Action, Task
from designlab.die_race.engine.amounts import Facts
from designlab.die_race.engine.piles import EMPTY, Pile, pile_of
from designlab.die_race.engine.setup import Setup, setup_for
from designlab.die_race.engine.supplies import Cards, Supply, in_order
from designlab.die_race.rules import Rules
from designlab.play.game import event_row
from designlab.play.luck import Luck, Seeded

Step = tuple[Any, ...]
"""A function of the board, and its further arguments, none of which may ever change."""


def with_item(by_seat: tuple[int, ...], seat: int, value: int) -> tuple[int, ...]:
    """A copy of a tuple by seat, with one seat's value replaced."""
    items = list(by_seat)
    items[seat] = value
    return tuple(items)


@dataclass(slots=True, eq=False)
class Board(ABC):
    """A position of a race. The deck is kept in no order: luck picks a card as it is drawn or peeked at."""

    rules: Rules
    luck: Luck
    setup: Setup = field(init=False)

    deck: list[Supply] = field(init=False)
    top: Cards = ()  # the cards above those, which someone has peeked at
    stacked: bool = False  # whether it still has one bomb in each of its piles
    bombs_in_deck: int = 0
    bombs_drawn: int = 0
    scrap: Cards = ()
    piles: list[Pile] = field(init=False)
    sizes: list[int] = field(init=False)  # of the piles, which every view needs; `hold` and `take` keep them in step
    positions: tuple[int, ...] = ()
    leads: list[int] = field(init=False)  # each seat's spaces ahead of its best rival
    longest: tuple[int, ...] = ()  # each seat's longest sprint
    owed: dict[tuple[str, int], int] = field(default_factory=dict)  # by (verb, seat), such as dice for the next roll

    turns: int = 0
    turn_seat: int = 0
    actions_left: int = 0
    turn_over: bool = False  # whether it is too late for a card to prolong the turn
    scouts: tuple[str, ...] = ()  # the double draws used this turn
    dice: tuple[int, ...] = ()  # of the present sprint, or the last one
    nitrous: int = 0  # what has been added to its multipliers

    agenda: list[Step] = field(default_factory=list)  # the next step is last
    current_player: int = 0
    task: Task = ACT
    choices: tuple[Action, ...] = ()
    answer: Step = ()  # the step that takes their choice
    won_by: tuple[int, ...] = ()
    stalled: bool = False

    # The record of the game so far, which decides nothing.
    log: list[str] | None = None
    events: list[dict[str, Any]] | None = None  # set to a list, it gets a row for each draw, bomb, sprint and so on
    standings: list[tuple[int, ...]] = field(init=False)
    pushes: tuple[int, ...] = ()  # which of those come from a card or a house rule, and not from a sprint
    played: list[Supply] = field(default_factory=list)
    sprints: list[tuple[int, int]] = field(default_factory=list)  # (seat, dice)
    final_drawer: int | None = None
    fuel_lost: int = 0
    gifts: int = 0  # how often actions have been added to this turn

    def __post_init__(self) -> None:
        rules, players = self.rules, self.rules.players
        self.setup = setup_for(rules)
        self.deck, self.bombs_in_deck = self.setup.deck[:], rules.bombs
        self.stacked = rules.bomb_spacing == "one_per_pile"
        self.piles, self.sizes, self.longest = [EMPTY] * players, [0] * players, (0,) * players
        self.standings = []
        self.place(self.setup.head_start)

    @abstractmethod
    def take(self, seat: int, card: Supply) -> None: ...

    @abstractmethod
    def scavenge_together(self, seat: int, count: int) -> None: ...

    # A position as data

    def copy(self, luck: Luck) -> Self:
        """The same position, with other luck and no log."""
        twin = object.__new__(type(self))
        for name in Board.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.luck, twin.log, twin.events = luck, None, None
        twin.deck, twin.piles, twin.sizes, twin.owed = self.deck[:], self.piles[:], self.sizes[:], dict(self.owed)
        twin.agenda, twin.standings = self.agenda[:], self.standings[:]
        twin.played, twin.sprints = self.played[:], self.sprints[:]
        return twin

    def key(self) -> Hashable:
        """The position without its record, for telling whether two positions are the same."""
        rolling = self.task.step in ("boost", "roll", "reroll")
        return (
            (tuple(self.deck), self.top, self.stacked, self.bombs_drawn),
            (*self.piles, self.positions, self.rules.tie_break == "longest_sprint" and self.longest),
            (self.turns, self.actions_left, self.turn_over, self.scouts, rolling and (self.dice, self.nitrous)),
            (*sorted(self.owed.items()), *self.agenda, self.answer, self.task, self.won_by),
        )

    def redeal(self, seat: int, rng: Random) -> Self:
        """A position that looks the same from this seat. A rival who is in the middle of deciding keeps their pile."""
        twin = self.copy(Seeded(rng))
        rivals = [rival for rival in self.setup.rivals[seat] if rival != self.current_player]
        seen = self.owed.get(("peek", seat), 0)
        twin.top = self.top[:seen]
        unseen = [*self.deck, *self.top[seen:], *(card.showing(()) for rival in rivals for card in self.piles[rival])]
        twin.deck = in_order(unseen)
        for rival in rivals:
            holdable = [card for card in twin.deck if card.effect != "bomb" and (card.fuel or card.moment != "drawn")]
            dealt = rng.sample(holdable, self.piles[rival].size)
            twin.hold(rival, pile_of(twin.rolled(rival, card) for card in dealt))
            for card in dealt:
                twin.deck.remove(card)
        twin.turn_up(len(self.top))
        return twin

    def components(self) -> Counter[Hashable]:
        return Counter(card.name for card in chain(self.deck, self.top, self.scrap, *self.piles))

    # The agenda

    def then(self, *steps: Step) -> None:
        """Put these steps at the front of the agenda, to be taken in this order."""
        self.agenda += steps[::-1]

    def ask(self, seat: int, task: Task, choices: tuple[Action, ...], *answer: Any) -> None:
        """Wait for a decision. The `answer` is a step, which gets the action chosen before its other arguments."""
        self.current_player, self.task, self.choices, self.answer = seat, task, choices, answer

    # Cards

    def turn_up(self, count: int) -> None:
        """Settle what the top cards of the deck are."""
        while self.deck and len(self.top) < count:
            self.top += (self.unstack() if self.stacked else self.luck.draw("deck", self.deck),)

    def unstack(self) -> Supply:
        """Take the top card of a stacked deck: one of its bombs, if luck puts one there, or else another card."""
        cards, bombs = self.setup.top_pile(len(self.deck), sum(card.effect == "bomb" for card in self.deck))
        is_bomb = self.luck.draw("bombs", [True] * bombs + [False] * (cards - bombs))
        card = self.luck.draw("deck", [card for card in self.deck if (card.effect == "bomb") == is_bomb])
        self.deck.remove(card)
        return card

    def draw(self) -> Supply:
        """Take the top card off the deck."""
        if self.top:
            card, self.top = self.top[0], self.top[1:]
            for seat in range(self.setup.players):
                if seen := max(self.claim("peek", seat) - 1, 0):
                    self.owe("peek", seat, seen)
        else:
            card = self.unstack() if self.stacked else self.luck.draw("deck", self.deck)
        if card.effect == "bomb":
            self.bombs_in_deck -= 1
        return card

    def shuffle_in(self, cards: Cards) -> None:
        self.deck, self.top, self.stacked = in_order((*self.deck, *self.top, *cards)), (), False
        self.bombs_in_deck += [card.effect for card in cards].count("bomb")
        for seat in range(self.setup.players):
            self.claim("peek", seat)

    def rolled(self, seat: int, card: Supply) -> Supply:
        """The card as it goes into a pile: with its dice rolled, if the rules roll fuel when it is drawn."""
        if card.fuel and self.setup.rolls_when_drawn:
            return card.showing(self.roll(seat, card.fuel))
        return card

    def hold(self, seat: int, pile: Pile) -> None:
        self.piles[seat], self.sizes[seat] = pile, pile.size

    def discard(self, seat: int, cards: Cards) -> None:
        """Move these cards from a player's pile to the scrap yard."""
        self.hold(seat, self.piles[seat].minus(cards))
        self.scrap += tuple(card.showing(()) for card in cards) if self.setup.rolls_when_drawn else cards

    def owe(self, verb: str, seat: int, amount: int) -> None:
        """Note something that a player is to get later, such as dice for their next roll."""
        self.owed[verb, seat] = self.owed.get((verb, seat), 0) + amount

    def claim(self, verb: str, seat: int) -> int:
        """Take all that a player is owed of one verb, which may be 0."""
        return self.owed.pop((verb, seat), 0)

    # Dice and vehicles

    def roll(self, seat: int, dice: int, worth: Callable[[tuple[int, ...]], int] | None = None) -> tuple[int, ...]:
        return self.luck.roll(self.setup.dice_streams[seat], self.setup.die_faces, dice, worth)

    def move(self, seat: int, spaces: int, stops_at_zero: bool) -> None:
        """Move a vehicle by so many spaces, as far as the ends of the track allow."""
        space = self.positions[seat] + spaces
        if space < 0 and stops_at_zero:
            space = max(space, min(self.positions[seat], 0))
        if space >= self.setup.finish_line:
            space = self.rules.last_space
            if self.setup.first_there_wins:
                self.won_by = self.won_by or (seat,)
        self.place(with_item(self.positions, seat, space))

    def place(self, positions: tuple[int, ...]) -> None:
        """Put the vehicles on these spaces, by seat, and work out each one's lead."""
        ranked, self.positions, self.leads = sorted(positions), positions, []
        for space in positions:
            self.leads.append(space - ranked[-2 if space == ranked[-1] else -1])
        self.standings.append(positions)

    def on_space(self, space: int) -> tuple[int, ...]:
        return tuple(seat for seat, position in enumerate(self.positions) if position == space)

    def facts(self) -> Facts:
        """The table as the formulas of cards and house rules see it."""
        fuel = [pile.fuel for pile in self.piles]
        return Facts(self.positions, self.leads, fuel, self.sizes, self.bombs_drawn, self.turns)

    # The record

    def say(self, seat: int, deed: str) -> None:
        """Log what a player did in everyone's sight. Common events check `log` first, to spare the wording."""
        self.announce(f"Player {seat + 1} {deed}.")

    def record(self, seat: int, event: str, **details: Any) -> None:
        """Add a row to `events`, hidden cards and all, with the table as it now stands."""
        if self.events is not None:
            table = {"fuel": self.piles[seat].fuel, "lead": self.leads[seat], "bombs_drawn": self.bombs_drawn}
            self.events.append(event_row(self, seat, event) | details | table)

    def announce(self, event: str) -> None:
        if self.log is not None:
            self.log.append(event)
