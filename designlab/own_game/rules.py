"""The dice, deck and bag of a prototype that has no rules of its own here yet."""

from os import PathLike
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, field_validator

from designlab import model
from designlab.model import Setting
from designlab.odds.dice import MAX_DICE, MAX_FACES, MAX_REROLLS
from designlab.odds.draws import MAX_PIECES
from designlab.odds.formula import MAX_RESULT
from designlab.own_game.bags import read_bag
from designlab.own_game.helpers import HELPERS
from designlab.own_game.large_pools import Kind
from designlab.own_game.pools import numbered, read_dice
from designlab.own_game.scores import formula

_ANY_SCORE = (-MAX_RESULT, MAX_RESULT)
_SOME_PIECES = (1, MAX_PIECES)
_HELPERS = ", ".join(HELPERS)
_SAMPLE_BAG, _SAMPLE_BLANKS = "gold: 3, silver: 6, curse: 2", 9


class Rules(model.Rules):
    """Three separate groups of settings. None is written or assumed: they are all the designer's to choose."""

    game: ClassVar[str] = "own_game"
    title: ClassVar[str] = "Your own game"

    dice: Annotated[int, Setting("Dice", limits=(0, MAX_DICE), slider=(1, 12))] = 3
    sides: Annotated[int, Setting("Sides", "Numbered from 1.", limits=(1, MAX_FACES), slider=(2, 20))] = 6
    other_dice: Annotated[str, Setting("Other dice", "Rolled with them, such as 2d8 + d[0, 0, 1, 2].")] = ""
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
    blanks: Annotated[
        int, Setting("Other pieces", "Also in the bag, but worth nothing.", limits=(0, MAX_PIECES), slider=(0, 60))
    ] = Field(default_factory=lambda given: _SAMPLE_BLANKS if given.get("bag") == _SAMPLE_BAG else 0)
    drawn: Annotated[int, Setting("Pieces drawn", limits=_SOME_PIECES, slider=(1, 12))] = 4
    bag_score: Annotated[
        str, Setting("Score of a draw", f"A formula of the kinds' names, or of hand with the helpers: {_HELPERS}.")
    ] = "3 * gold + silver - 2 * curse"
    bag_target: Annotated[int, Setting("Score to draw", limits=_ANY_SCORE, slider=(0, 30))] = 4

    def with_changes(self, /, **changes: Any) -> Self:
        """The sample's blanks go with the sample bag."""
        if (self.bag, self.blanks) == (_SAMPLE_BAG, _SAMPLE_BLANKS) and changes.get("bag", self.bag) != self.bag:
            changes.setdefault("blanks", 0)
        return super().with_changes(**changes)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """In format 1, a file that leaves out the blanks has the sample's, whatever its bag."""
        rules = super().load(path)
        return rules if "blanks" in rules.model_fields_set else rules.with_changes(blanks=_SAMPLE_BLANKS)

    @property
    def pool(self) -> list[Kind]:
        """(how many, faces) for each kind of dice."""
        return [kind for kind in [(self.dice, numbered(self.sides)), *read_dice(self.other_dice)] if kind[0]]

    @property
    def pieces(self) -> dict[str, int]:
        """The named pieces in the bag."""
        return read_bag(self.bag)

    # Each field is checked alone, so that a half-made change to one panel does not stop the other two.

    @field_validator("other_dice")
    @classmethod
    def _dice_can_be_read(cls, text: str) -> str:
        read_dice(text)
        return text

    @field_validator("dice_score")
    @classmethod
    def _score_can_be_read(cls, text: str) -> str:
        formula(text, "dice")
        return text

    @field_validator("bag")
    @classmethod
    def _bag_can_be_read(cls, text: str) -> str:
        read_bag(text)
        return text
