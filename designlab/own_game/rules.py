"""The dice, deck and bag of a prototype that has no rules of its own here yet."""

import re
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, field_validator

from designlab import model
from designlab.errors import TwoReadings
from designlab.model import Setting
from designlab.odds.dice import MAX_DICE, MAX_FACES, MAX_REROLLS
from designlab.odds.draws import MAX_PIECES
from designlab.odds.formulas.arithmetic import MAX_RESULT
from designlab.odds.formulas.bags import is_sheet, read_bag, sheet_as_read
from designlab.odds.formulas.helpers import FORMULA_HELPERS, HELPERS
from designlab.odds.formulas.notation import read_dice
from designlab.own_game.stopping import MAX_GOAL, MAX_STRIKES

_ANY_SCORE = (-MAX_RESULT, MAX_RESULT)
_SOME_PIECES = (1, MAX_PIECES)
_HELPERS = ", ".join([*HELPERS, *FORMULA_HELPERS])
_SAMPLE_BAG, _SAMPLE_BLANKS = "gold: 3, silver: 6, curse: 2", 9


def _is_sample(settings: dict[str, Any]) -> bool:
    """Whether these settings hold the sample bag's kinds, in any numbers, and no deck sheet."""
    kinds, sample = (re.findall("[a-z]+", str(bag)) for bag in (settings.get("bag"), _SAMPLE_BAG))
    return kinds == sample and not settings.get("bag_sheet")


class Rules(model.Rules):
    """The settings of the four panels: dice, a deck, a bag and when to stop.

    None is written or assumed: they are all the designer's to choose.
    """

    game: ClassVar[str] = "own_game"
    title: ClassVar[str] = "Your own game"

    dice: Annotated[int, Setting("Dice", limits=(0, MAX_DICE), slider=(1, 12))] = 3
    sides: Annotated[int, Setting("Sides", "Numbered from 1.", limits=(1, MAX_FACES), slider=(2, 20))] = 6
    other_dice: Annotated[
        str, Setting("Other dice", "Rolled with them, such as 2d8, 4d6kh3, d6! or d[0, 1, skull].")
    ] = ""
    dice_score: Annotated[str, Setting("Score of a roll", f"A formula of dice. Helpers: {_HELPERS}.")] = "sum(dice)"
    dice_target: Annotated[int, Setting("Score to reach", limits=_ANY_SCORE, slider=(0, 60))] = 12
    rerolls: Annotated[
        int, Setting("Rerolls", "Each takes any of the dice.", limits=(0, MAX_REROLLS), slider=(0, 3))
    ] = 0
    reroll_for: Annotated[
        str, Setting("Reroll for", choices={"average": "the best average", "target": "the score to reach"})
    ] = "average"

    cards: Annotated[int, Setting("Cards in the deck", "Special ones too.", limits=_SOME_PIECES, slider=(10, 120))] = 52
    special: Annotated[int, Setting("Special cards", limits=_SOME_PIECES, slider=(1, 20))] = 4
    wanted: Annotated[int, Setting("Special cards to wait for", limits=_SOME_PIECES, slider=(1, 4))] = 1
    draws: Annotated[int, Setting("Within this many draws", limits=_SOME_PIECES, slider=(1, 60))] = 10

    bag: Annotated[str, Setting("In the bag", "A name and a number for each kind.")] = _SAMPLE_BAG
    bag_sheet: Annotated[
        str,
        Setting(
            "Or a deck sheet",
            "It takes the place of the bag, until you type a new one.",
            folder="own_game",
            reader=sheet_as_read,
        ),
    ] = ""
    blanks: Annotated[
        int, Setting("Other pieces", "Also in the bag, but worth nothing.", limits=(0, MAX_PIECES), slider=(0, 60))
    ] = Field(
        default_factory=lambda given: _SAMPLE_BLANKS if given.get("bag") == _SAMPLE_BAG and _is_sample(given) else 0
    )
    drawn: Annotated[int, Setting("Pieces drawn", limits=_SOME_PIECES, slider=(1, 12))] = 4
    bag_score: Annotated[
        str, Setting("Score of a draw", f"A formula of the kinds' names, or of hand with the helpers: {_HELPERS}.")
    ] = "3 * gold + silver - 2 * curse"
    bag_target: Annotated[int, Setting("Score to draw", limits=_ANY_SCORE, slider=(0, 30))] = 4

    luck_with: Annotated[str, Setting("Roll or draw", "Dice, a bag such as gem: 9, snake: 3, or a deck sheet.")] = "d6"
    luck_bust: Annotated[
        str, Setting("Bust if", "A test or a count: of this roll, or of all that was drawn this turn.")
    ] = "sum(dice) == 1"
    luck_gain: Annotated[str, Setting("Gain", "What this roll adds, or what all that was drawn is worth.")] = (
        "sum(dice)"
    )
    luck_ends: Annotated[str, Setting("Must stop if", "A test that ends the turn and keeps its points.")] = ""
    strikes: Annotated[int, Setting("Busts that lose the turn", limits=(1, MAX_STRIKES), slider=(1, 3))] = 1
    goal: Annotated[
        int, Setting("Score that wins", "Type 0 for none.", limits=(0, MAX_GOAL), slider=(10, 100), step=10)
    ] = 100
    habit: Annotated[
        int, Setting("Habit: stop at", "With 0, the best such habit.", limits=(0, MAX_GOAL), slider=(0, 40), step=5)
    ] = 0

    def with_changes(self, /, **changes: Any) -> Self:
        """A validated copy with some changes. A newly typed bag replaces any sheet, and the sample's other pieces."""
        if changes.get("bag", self.bag) != self.bag:
            changes.setdefault("bag_sheet", "")
        if self.blanks == _SAMPLE_BLANKS and _is_sample(dict(self)) and not _is_sample(dict(self) | changes):
            changes.setdefault("blanks", 0)
        return super().with_changes(**changes)

    # Each field is checked alone, so that a half-made change to one panel does not stop the others.
    # Text with two readings is left for its question to refuse, so that a stored file which holds some still opens.

    @field_validator("other_dice")
    @classmethod
    def _dice_can_be_read(cls, text: str) -> str:
        with suppress(TwoReadings):
            read_dice(text)
        return text

    @field_validator("bag")
    @classmethod
    def _bag_can_be_read(cls, text: str) -> str:
        if not is_sheet(text):
            with suppress(TwoReadings):
                read_bag(text)
        return text
