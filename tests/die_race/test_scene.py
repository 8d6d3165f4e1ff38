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
