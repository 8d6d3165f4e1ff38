import pytest

from designlab.die_race.box import BOX
from tests.die_race.scripted import BOMB, CHARM, FUEL, NITROUS, RECYCLER, SCOUT, Scripted


def odds(game):
    return {str(action): BOX.odds(game.view(game.current_player), action) for action in game.legal_actions()}


def test_the_odds_of_a_draw_and_of_a_sprint():
    assert odds(Scripted([FUEL, SCOUT], deck=[FUEL] * 3 + [BOMB], positions=(0, 4))) == {
        "Scavenge": "25.0% chance of a bomb, with 2 cards of yours at stake",
        "Sprint with 1 die": "3.5 spaces on average; 33.3% chance to take the lead",
        f"Use {SCOUT}": "draw 2: 50.0% chance of a bomb, with 2 cards of yours at stake",
    }


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({"bomb_hits": "drawer"}, "bomb, with 1 card of yours at stake"),
        ({"bomb_hits": "others"}, "bomb, with 2 in rivals' piles"),
        ({"ending_bomb": 1}, "ends the race with you behind"),
        ({"ending_bomb": 1, "last_sprint": True}, "ends the race"),
        ({"ending_bomb": 1, "house_rules": [{"when": "bomb", "do": "move", "amount": 9}]}, "ends the race"),
    ],
)
def test_the_stakes_of_a_draw_follow_the_rules(changes, ending):
    assert odds(Scripted([FUEL], [FUEL] * 2, positions=(0, 4), **changes))["Scavenge"].endswith(ending)


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({"past_the_end": "stop", "last_space": 4}, "on average, if the track were long enough"),
        ({"past_the_end": "stop"}, "33.3% chance to take the lead"),
        ({"house_rules": [{"when": "turn_start", "do": "dice"}]}, "on average, before house rules and cards"),
    ],
)
def test_the_odds_of_a_sprint_say_what_they_leave_out(changes, ending):
    assert odds(Scripted([FUEL], positions=(0, 4), **changes))["Sprint with 1 die"].endswith(ending)


def test_rolled_dice_are_not_sure_under_a_house_rule():
    rules = {"roll_fuel": "when_drawn", "house_rules": [{"when": "roll", "do": "dice"}]}
    game = Scripted(dice=[5], **rules).press("Scavenge")
    assert odds(game)["Sprint with 1 die"] == "5 spaces, before house rules and cards"


def test_the_odds_of_improving_a_roll():
    game = Scripted([FUEL, CHARM, NITROUS], dice=[5]).press("Sprint with 1 die")
    assert odds(game)["Drive on"] == "5 spaces"
    assert odds(game)[f"Use {NITROUS}"] == "10 spaces"
    assert odds(game.press(f"Use {CHARM}"))["Pick up a 5"].startswith("3.5 spaces")


def test_the_odds_after_returning_scrap():
    game = Scripted([RECYCLER], deck=[FUEL, FUEL, BOMB], scrap=[BOMB, FUEL]).press(f"Use {RECYCLER}")
    assert [words.split()[1] for words in odds(game).values()] == ["33.3%", "50.0%", "25.0%"]


def test_only_ones_own_pile_lies_face_up():
    scene = BOX.scene(Scripted([FUEL] * 2, [NITROUS], positions=(7, 3)).view(0))
    piles = {zone.seat: [(p.label, p.count) for p in zone.pieces] for zone in scene.zones if zone.seat is not None}
    assert piles == {0: [(FUEL, 2)], 1: [("", 1)]}
    assert [marker.position for marker in scene.tracks[0].markers] == [7, 3]
