from typing import Annotated

import pytest

from designlab import InputError, odds
from designlab.model import Answer, Rules, Setting, assumed, progress, question, written


class Duel(Rules):
    dice: Annotated[int, written("Dice", limits=(1, 9), slider=(1, 4))] = 2
    keep: Annotated[str, assumed("Keep", choices={"max": "the highest", "min": "the lowest"})] = "max"
    faces: Annotated[tuple[int, ...], assumed("Faces", limits=(0, 9))] = (1, 2)


@question("What do I roll?", uses=("dice", "keep"))
def my_roll(rules: Duel, bonus: Annotated[int, Setting("Bonus", limits=(0, 3))] = 0) -> Answer:
    pick = max if rules.keep == "max" else min
    return Answer.of(odds.roll(rules.dice, lambda roll: pick(roll) + bonus), "Roll", "A roll.")


def test_one_function_gives_a_name_controls_and_assumptions():
    assert (my_roll.name, my_roll.main, my_roll.live) == ("my-roll", ("bonus",), ("bonus",))
    assert list(my_roll.fields) == ["bonus", "dice", "keep"]
    answer = my_roll(Duel(keep="min"), dice="1", bonus=2)
    assert answer.assumptions == ("Keep: the lowest",)
    assert list(answer.table["Roll"]) == [3, 4, 5, 6, 7, 8]


def test_a_headline_says_when_another_reading_changes_the_decision():
    @question("Do I roll high?", doubts=["keep"])
    def high(rules: Duel, bar: float = 3.5) -> Answer:
        roll = odds.roll(rules.dice, max if rules.keep == "max" else min)
        verdict = "Yes" if roll.mean() > bar else "No"
        return Answer.of(roll, "Roll", f"{verdict}. More follows.", decision=verdict)

    reversed_, firm = high(), high(bar=2)
    assert (reversed_.decision, reversed_.decisive, firm.decision, firm.decisive) == ("Yes", 1, "Yes", 0)
    assert "the lowest" in reversed_.headline and "the lowest" not in firm.headline
    assert reversed_.assumptions == ("Keep: the highest", "Faces: 1, 2")


def test_only_assumptions_that_can_matter_are_listed_and_a_decisive_one_comes_first():
    class Game(Duel):
        rerolls: Annotated[bool, assumed("Rerolls")] = False
        order: Annotated[str, assumed("Order", choices={"left": "to the left"})] = "left"

        def idle(self):
            return {"keep"} if self.dice == 1 else set()

    @question("Are there rerolls?", doubts=["keep", "rerolls"])
    def mine(rules: Game) -> Answer:
        return Answer.of(odds.roll(1, sum), "Roll", "").deciding(f"It is {rules.rerolls}")

    assert mine(dice=1, order="left").assumptions == ("Rerolls: no", "Faces: 1, 2", "Order: to the left")
    assert "Keep: the highest" in mine().assumptions
    assert "order" not in mine.fields


def test_rules_are_frozen_hashable_and_validated_on_change():
    assert {Duel(), Duel().with_changes(faces="1; 2")} == {Duel()}
    (change,) = Duel(dice=3).differences(Duel())
    assert (change.kind, change.name, change.before, change.after, *change) == (
        "changed",
        "dice",
        2,
        3,
        "Dice",
        "2",
        "3",
    )
    with pytest.raises(ValueError, match="frozen"):
        Duel().dice = 3


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dice": 10}, "Dice must be a whole number from 1 to 9, not 10"),
        ({"dice": 2.5}, "whole number"),
        ({"dice": True}, "not True"),
        ({"keep": "mid"}, "one of max, min"),
        ({"faces": "1 x"}, "list of whole numbers"),
        ({"bonsu": 1}, "Did you mean 'bonus'"),
    ],
)
def test_bad_settings_name_the_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        my_roll(**settings)


def test_mistakes_in_a_new_question_are_explained():
    def no_rules(dice: int = 1): ...
    def no_default(rules: Duel, bonus: int): ...
    def clash(rules: Duel, dice: int = 1): ...
    def no_answer(rules: Duel): ...

    for function, cause in [(no_rules, "start with its rules"), (no_default, "a default"), (clash, "a rule already")]:
        with pytest.raises(InputError, match=cause):
            question("?")(function)
    with pytest.raises(InputError, match="must return an Answer"):
        question("?")(no_answer)()


def test_nested_progress_fills_its_own_share():
    seen = []
    with progress.watching(lambda done, doing: seen.append((done, doing))):
        progress.each(lambda _: progress.report(0.5, "inner"), "ab", "outer")
    assert seen == [(0, "outer"), (0.25, "inner"), (0.5, "outer"), (0.75, "inner")]
