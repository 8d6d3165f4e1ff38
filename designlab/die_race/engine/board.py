"""Everything on the table, and the smallest moves of cards, dice and vehicles."""

from __future__ import annotations

from collections import deque
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from designlab.die_race.engine.pieces import EMPTY, Pile, Supply, minus, plus

if TYPE_CHECKING:
    from designlab.die_race.engine.kit import Kit


def shuffle(cards: list[Supply], rng: Random) -> None:
    """Sort the cards by a random number each, which is much quicker than `Random.shuffle`."""
    numbers = iter(rng.random, None)
    cards.sort(key=partial(next, numbers))  # `next` takes the card as a default that it never needs


class Board:
    """The state of one race. The top of the `deck` is its last card.

    Chance is laid out so that two games on one seed stay alike after they part: a seat's nth roll is the same
    in both, with a die more or less, and whatever the supply cards leave to chance has a stream of its own.
    """

    __slots__ = (
        "_aside", "_aside_seed", "_luck", "_rng", "actions_left", "bombs_drawn", "bombs_in_deck", "burning", "deck",
        "dice", "finds", "fuel_lost", "kit", "leads", "log", "nitrous", "piles", "played", "positions", "rules",
        "scouts", "scrap", "sizes", "sprints", "stalled", "standings", "turn_cut", "turn_seat", "turns", "won_by",
    )  # fmt: skip

    def __init__(self, kit: Kit, rng: Random) -> None:
        self.kit, self.rules, self._rng = kit, kit.rules, rng
        players, self.deck = len(kit.rivals), list(kit.deck)
        shuffle(self.deck, rng)
        self.scrap: tuple[Supply, ...] = ()
        self.piles, self.sizes = [EMPTY] * players, [0] * players
        self.positions, self.leads = (0,) * players, [0] * players
        self.standings = [self.positions]
        self.turns = self.turn_seat = self.actions_left = self.bombs_drawn = 0
        self.bombs_in_deck = self.rules.bombs
        self.scouts: tuple[str, ...] = ()  # the double draws used this turn, by name
        self.dice: tuple[int, ...] = ()  # of the present sprint, or the last one
        self.nitrous = 0  # what has been added to that sprint's multipliers
        self.burning = EMPTY  # the cards that a bomb is about to take from one pile
        self.turn_cut = False  # whether a bomb has ended this turn
        self.won_by: tuple[int, ...] = ()
        self.stalled = False
        self.log: list[str] | None = None
        self.finds: list[tuple[int, Supply]] = []
        self.played: list[Supply] = []
        self.sprints: list[int] = []
        self.fuel_lost = 0
        self._luck: list[deque[int]] = [deque() for _ in range(players)]
        self._aside_seed = rng.getrandbits(64)
        self._aside: Random | None = None

    @property
    def aside(self) -> Random:
        """The stream for rerolls, Dynamite and later shuffles."""
        if self._aside is None:
            self._aside = Random(self._aside_seed)
        return self._aside

    def roll(self, seat: int, dice: int) -> tuple[int, ...]:
        """The dice are the digits of one random number, dealt to every seat at once."""
        if not self._luck[seat]:
            for numbers in self._luck:
                numbers.append(self._rng.randrange(self.kit.rolls))
        luck, faces, shown = self._luck[seat].popleft(), self.kit.faces, []
        sides = len(faces)
        for _ in range(dice):
            shown.append(faces[luck % sides])
            luck //= sides
        shown.sort()
        return tuple(shown)

    def reroll(self, dice: int) -> tuple[int, ...]:
        return tuple(self.aside.choices(self.kit.faces, k=dice))

    def lay(self, seat: int, pile: Pile) -> None:
        self.piles[seat], self.sizes[seat] = pile, pile.size

    def rolled(self, seat: int, card: Supply) -> Supply:
        return card.showing(self.roll(seat, card.fuel)) if card.fuel else card

    def take(self, seat: int, card: Supply) -> None:
        """Put a card from the deck on a pile, and roll its fuel if that is done now."""
        self.finds.append((seat, card))
        if self.kit.rolls_when_drawn:
            card = self.rolled(seat, card)
        self.piles[seat] = plus(self.piles[seat], card)
        self.sizes[seat] += 1
        if self.log is not None:
            self.say(seat, "scavenges a card")

    def discard(self, seat: int, card: Supply) -> None:
        self.lay(seat, minus(self.piles[seat], card))
        self.scrap_cards((card,))

    def scrap_cards(self, cards: tuple[Supply, ...]) -> None:
        if self.kit.rolls_when_drawn:
            cards = tuple(card.showing(()) for card in cards)
        self.scrap += cards

    def advance(self, seat: int, distance: int) -> None:
        positions, rules = list(self.positions), self.rules
        positions[seat] += distance
        if positions[seat] >= rules.last_space and rules.past_the_end != "keep_counting":
            positions[seat] = rules.last_space
            if rules.past_the_end == "first_wins":
                self.won_by = (seat,)
        self.place(tuple(positions))

    def place(self, positions: tuple[int, ...]) -> None:
        second, best = sorted(positions)[-2:]
        self.positions, self.leads = positions, [at - (second if at == best else best) for at in positions]
        self.standings.append(positions)

    def leaders(self) -> tuple[int, ...]:
        best = max(self.positions)
        return tuple([seat for seat, position in enumerate(self.positions) if position == best])

    def say(self, seat: int, deed: str) -> None:
        """Log what a player did in everyone's sight. Common events check `log` first, to spare the wording."""
        if self.log is not None:
            self.log.append(f"Player {seat + 1} {deed}.")
