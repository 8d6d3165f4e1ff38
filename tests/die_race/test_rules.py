import pytest

from designlab import InputError
from designlab.die_race import Rules


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ending_bomb": 5}, "the deck has only 4 bombs"),
        ({"ending_bomb": 4, "tie_break": "next_bomb"}, "needs a spare bomb"),
        ({"fuel": 2, "starting_fuel": (1, 2)}, "start with 3 fuel, but the deck has only 2"),
        ({"past_the_end": "stop", "last_space": 9, "head_start": (0, 9)}, "short of the last space, 9"),
        ({"supplies": [{"name": "Petrol", "fuel": 1}]}, "plain fuel are not supplies"),
        ({"supplies": [{"name": "Sun", "effect": "solar", "who": "leader"}]}, "leave When and Who as usual"),
        ({"supplies": [{"name": "Sun", "effect": "solar", "when": "played"}]}, "leave When and Who as usual"),
        ({"supplies": [{"name": "Sun", "effect": "solar", "only_if": "last"}]}, "leave Only if empty"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        Rules(**changes)
