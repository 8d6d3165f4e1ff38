"""The rules of Die Race 2000, version 1.1, by Dan Isaac."""

from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from designlab import model
from designlab.die_race.cards import Card, read_deck, standard_deck
from designlab.die_race.house_rules import HouseRule
from designlab.die_race.remedies import remedies_for
from designlab.die_race.scoring import WRITTEN_SCORE, Scoring, scoring
from designlab.errors import InputError, whole
from designlab.model import Setting, assumed, written
from designlab.model.rules import FairGap, Remedies
from designlab.odds.dice import D6, MAX_DICE
from designlab.odds.draws import MAX_PIECES
from designlab.words import listing, ordinal, plural

MAX_BOMBS = 100
TABLE_SIZES = (2, 3, 4)
"""The numbers of players that the game is written for."""
TIE_BREAKS = {
    "final_bomb": "the final bomb's drawer wins, even from last place",
    "next_bomb": "the tied draw in turn for the next bomb",
    "shared": "the tied share the win",
    "tied_drawer": "the final bomb's drawer wins if among the tied; else they share",
    "later_seat": "the tied player who is last in seat order wins",
    "longest_sprint": "the tied player with the longest sprint wins",
}


def _supplies(deck: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple(card for card in deck if card.effect != "bomb" and not card.is_plain_fuel)


def _split_deck(values: dict[str, Any]) -> dict[str, Any]:
    """Turn a `deck` among these values into fuel, bombs and supplies, unless those are given too."""
    if "deck" not in values:
        return values
    values = dict(values)
    given = values.pop("deck")
    rows = read_deck(given) if isinstance(given, str | PathLike) else given
    if not isinstance(rows, list | tuple) or not all(isinstance(row, Card | dict) for row in rows):
        raise InputError("The deck must be a list of cards, or the path of a card list.")
    deck = tuple(row if isinstance(row, Card) else Card(**row) for row in rows)
    fuel = sum(card.count for card in deck if card.is_plain_fuel)
    bombs = sum(card.count for card in deck if card.effect == "bomb")
    return {"fuel": fuel, "bombs": bombs, "supplies": _supplies(deck), **values}


class _FirstSeats(Setting):
    """A list by seat, which leaves the seats after it as usual. So it is shown with the seats that it is for."""

    def show(self, value: Any) -> str:
        return listing(f"{each} for the {ordinal(seat)} seat" for seat, each in enumerate(value, 1)) or "as usual"


class Rules(model.Rules):
    """The rules of Die Race 2000: by default version 1.1, with the full deck.

    Setting `deck`, to cards or to a file, sets `fuel`, `bombs` and `supplies`.
    """

    game: ClassVar[str] = "die_race"
    title: ClassVar[str] = "Die Race 2000"
    designer: ClassVar[str] = "Dan Isaac"
    sheet: ClassVar[str] = "deck"

    players: Annotated[int, written("Players", "Written for 2 to 4.", limits=(2, 6), slider=(2, 4))] = 2
    fuel: Annotated[
        int, assumed("Fuel cards", "Plain fuel in the deck.", limits=(0, MAX_PIECES), slider=(4, 60), step=2)
    ] = 40
    bombs: Annotated[int, written("Bombs", "Bombs in the deck.", limits=(1, MAX_BOMBS), slider=(1, 8))] = 4
    ending_bomb: Annotated[
        int, written("Ending bomb", "This bomb ends the game.", limits=(1, MAX_BOMBS), slider=(1, 6))
    ] = 3
    actions_per_turn: Annotated[
        int, written("Actions per turn", "Each is a scavenge or a sprint.", limits=(1, 10), slider=(1, 4))
    ] = 2
    max_dice: Annotated[
        int,
        assumed("Most dice in a sprint", "Spare fuel stays in the pile.", limits=(1, MAX_DICE), slider=(1, 10)),
    ] = 6
    die_faces: Annotated[
        tuple[int, ...], written("Die faces", "Any numbers; repeats are fine.", limits=(-1_000, 1_000))
    ] = D6
    wild_faces: Annotated[
        tuple[int, ...],
        written(
            "Wild faces", "A die that shows one is turned to whichever face goes furthest.", limits=(-1_000, 1_000)
        ),
    ] = ()
    score: Annotated[
        str,
        written(
            "Score",
            "A formula of value, count and dice, for the best value showing. "
            "It may also look at the whole roll, as in sum(roll) or highest(roll, 2).",
        ),
    ] = WRITTEN_SCORE
    tie_break: Annotated[
        str, written("Tie for first", "The designer also weighs drawing for the next bomb.", choices=TIE_BREAKS)
    ] = "final_bomb"
    least_sprint: Annotated[
        str,
        assumed("Least sprint", choices={"one_fuel": "one fuel, so no passing; part of a pile may be spent"}),
    ] = "one_fuel"
    after_bomb: Annotated[
        str,
        assumed("After a bomb", choices={"turn_goes_on": "the turn goes on", "turn_ends": "the turn ends"}),
    ] = "turn_goes_on"
    last_space: Annotated[int, written("Last space of the track", limits=(1, 1_000_000), slider=(49, 399), step=10)] = (
        199
    )
    past_the_end: Annotated[
        str,
        assumed(
            "Past the last space",
            choices={
                "keep_counting": "distance keeps counting",
                "stop": "vehicles stop there",
                "first_wins": "the first there wins",
            },
        ),
    ] = "keep_counting"
    below_zero: Annotated[
        str,
        assumed(
            "A sprint that scores below 0",
            choices={"goes_on": "can take a vehicle behind space 0", "stops": "stops at space 0"},
        ),
    ] = "goes_on"
    roll_fuel: Annotated[
        str,
        assumed("Fuel is rolled", choices={"at_sprint": "at the sprint", "when_drawn": "when it is drawn"}),
    ] = "at_sprint"
    nitrous_use: Annotated[
        str,
        assumed(
            "Nitrous Oxide",
            choices={
                "after_roll": "chosen after the roll and rerolls; copies stack",
                "before_roll": "played before the roll, its multiplier chosen after",
            },
        ),
    ] = "after_roll"
    reroll_use: Annotated[str, assumed("A reroll card", choices={"any_dice": "rerolls any of the dice, once"})] = (
        "any_dice"
    )
    dynamite_takes: Annotated[
        str,
        assumed("Dynamite takes", choices={"half": "half the pile", "two": "2 cards", "three": "3 cards"}),
    ] = "half"
    dynamite_picks: Annotated[
        str, assumed("Dynamite picks", choices={"random": "at random", "victim": "as the victim chooses"})
    ] = "random"
    suppression_keeps: Annotated[
        str,
        assumed(
            "Fire Suppression keeps",
            choices={"two": "2 cards", "three": "3 cards", "half": "half the pile, counted in cards and not dice"},
        ),
    ] = "two"
    double_draw: Annotated[
        str,
        assumed(
            "In a double draw",
            choices={
                "together": "each bomb counts, and takes the other card",
                "in_turn": "cards come one by one, and one after a bomb is kept",
            },
        ),
    ] = "together"
    returned_scrap: Annotated[
        str,
        assumed(
            "Returned scrap",
            choices={
                "shuffled": "is shuffled into the deck",
                "no_bombs": "is shuffled in, but bombs cannot be returned",
            },
        ),
    ] = "shuffled"
    turn_limit: Annotated[
        int,
        assumed(
            "Turn limit",
            "Stops a stalled simulation. Left at 200, it grows to three turns for each card.",
            limits=(1, 100_000),
            slider=(50, 500),
            step=50,
        ),
    ] = 200
    head_start: Annotated[
        tuple[int, ...], written("Head start", "Spaces, by seat, as in 0, 3.", limits=(0, 10_000))
    ] = ()
    starting_fuel: Annotated[
        tuple[int, ...], written("Starting fuel", "Cards, by seat, as in 0, 1.", limits=(0, 100))
    ] = ()
    first_turn_actions: Annotated[
        tuple[int, ...], _FirstSeats("Actions in the first turn", "By seat, as in 1, 2.", (1, 10), origin="written")
    ] = ()
    bomb_hits: Annotated[
        str,
        written(
            "A bomb takes",
            choices={"everyone": "every pile", "drawer": "its drawer's pile", "others": "the other piles"},
        ),
    ] = "everyone"
    last_sprint: Annotated[
        bool, written("A last sprint", "On the ending bomb, each player may sprint once more, its drawer first.")
    ] = False
    bomb_spacing: Annotated[
        str,
        written(
            "The bombs are",
            choices={"shuffled": "shuffled into the deck", "one_per_pile": "one in each of equal piles, stacked"},
        ),
    ] = "shuffled"
    house_rules: Annotated[tuple[HouseRule, ...], written("House rules", "They fire in the order listed.")] = ()
    supplies: Annotated[tuple[Card, ...], assumed("Supply cards", "Every card but plain fuel and bombs.")] = Field(
        default_factory=lambda: _supplies(standard_deck())
    )

    fair_gap: FairGap = 5.0

    @classmethod
    def basic(cls, fuel: int = 40, bombs: int = 4, **changes: Any) -> Self:
        """The basic game: fuel and bombs only."""
        return cls(**{"fuel": fuel, "bombs": bombs, "supplies": (), **_split_deck(changes)})

    def with_changes(self, /, **changes: Any) -> Self:
        return super().with_changes(**_split_deck(changes))

    def assumptions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """What we assume where the rules are silent, in words. That includes what counts as a tie."""
        names = list(self.fields() if names is None else names)
        assumed = super().assumptions(name for name in names if name != "below_zero" or name not in self.idle())
        if "tie_break" not in names:
            return assumed
        as_written = "as written, " if self.tie_break == "final_bomb" else ""
        return *assumed, f"Everyone on 0 is a tie for first; {as_written}{TIE_BREAKS[self.tie_break]}"

    def idle(self) -> set[str]:
        effects = {card.effect for card in self.supplies if card.count}
        matters = {
            "nitrous_use": "nitrous" in effects,
            "reroll_use": "reroll" in effects,
            "dynamite_takes": "dynamite" in effects,
            "dynamite_picks": bool(effects & {"dynamite", "discard"}),
            "suppression_keeps": "suppression" in effects,
            "double_draw": "double_draw" in effects,
            "returned_scrap": "return_scrap" in effects,
            "below_zero": min(self.die_faces) < 0 or self.score != WRITTEN_SCORE,
        }
        return {name for name, does in matters.items() if not does}

    def remedies(self) -> list[Remedies]:
        return remedies_for(self, *super().remedies())

    def at_tables(self, sizes: Iterable[int] = TABLE_SIZES) -> dict[int, Self]:
        """These rules for each number of players, leaving out any at which they are impossible."""
        tables = {}
        for size in sorted({*sizes, self.players}):
            with suppress(InputError):  # there may be too little fuel to deal to every seat
                tables[size] = self.with_changes(players=size)
        return tables

    def by_seat(self, name: str) -> tuple[int, ...]:
        """A rule that is a list by seat, with the usual for any seat left out."""
        usual = self.actions_per_turn if name == "first_turn_actions" else 0
        return (*getattr(self, name), *[usual] * self.players)[: self.players]

    @property
    def turns_allowed(self) -> int:
        """The turn limit in force. The usual one grows with the deck, so that it stops only games that stall."""
        is_usual = self.turn_limit == type(self).model_fields["turn_limit"].default
        return max(self.turn_limit, 3 * self.cards) if is_usual else self.turn_limit

    @property
    def scoring(self) -> Scoring:
        """What a roll scores under these rules, and the odds of a sprint."""
        return scoring(self.score, self.die_faces, self.wild_faces)

    @property
    def verbs(self) -> set[str]:
        """The verbs of all the deck's cards and house rules, such as "move" and "peek"."""
        return {card.does.do for card in self.supplies if card.count} | {rule.do for rule in self.house_rules}

    @property
    def deck(self) -> tuple[Card, ...]:
        plain = Card(name="Fuel", count=self.fuel, fuel=1), Card(name="Bomb", count=self.bombs, effect="bomb")
        return (*plain, *self.supplies)

    @property
    def cards(self) -> int:
        return self.fuel + self.bombs + sum(card.count for card in self.supplies)

    @model_validator(mode="before")
    @classmethod
    def _accept_deck(cls, values: dict[str, Any]) -> dict[str, Any]:
        return _split_deck(values)

    @model_validator(mode="after")
    def _check(self) -> Self:
        whole("The number of cards in the deck", self.cards, 1, MAX_PIECES)
        if self.ending_bomb > self.bombs:
            raise InputError(
                f"The game ends on the {ordinal(self.ending_bomb)} bomb, but the deck has only "
                f"{plural(self.bombs, 'bomb')}. Add bombs or end the game sooner.",
                setting="ending_bomb",
            )
        if self.tie_break == "next_bomb" and self.ending_bomb == self.bombs:
            raise InputError(
                "Drawing for the next bomb needs a spare bomb, but the game ends on the last one. "
                "Add a bomb or end the game sooner.",
                setting="tie_break",
            )
        if (dealt := sum(self.by_seat("starting_fuel"))) > self.fuel:
            raise InputError(
                f"The players start with {dealt} fuel, but the deck has only {self.fuel}.", setting="starting_fuel"
            )
        if self.past_the_end != "keep_counting" and max(self.by_seat("head_start")) >= self.last_space:
            raise InputError(f"A head start must be short of the last space, {self.last_space}.", setting="head_start")
        if _supplies(self.supplies) != self.supplies:
            raise InputError("Bombs and plain fuel are not supplies: set their numbers with bombs and fuel.")
        if strays := sorted(set(self.wild_faces) - set(self.die_faces)):
            raise InputError(f"The die has no {listing(strays, 'or')}, so that cannot be wild.", setting="wild_faces")
        self.scoring.check(self.max_dice)
        return self
