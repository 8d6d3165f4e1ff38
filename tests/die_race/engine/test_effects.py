"""A scripted game for each supply card, and for the awkward pairs."""

import pytest

from tests.die_race.scripted import (
    ADRENALINE,
    BOMB,
    CHARM,
    DYNAMITE,
    FUEL,
    NITRO,
    NITROUS,
    RECYCLER,
    SCOUT,
    SOLAR,
    SUPPRESSION,
    TANK,
    Scripted,
)  # fmt: skip

BOMBS = [BOMB] * 4


@pytest.mark.parametrize(("copies", "distance"), [(0, 3 * 2 * 4), (1, 5 * 2 * 4), (2, 5 * 3 * 4)])
def test_nitrous_goes_where_it_helps_most_and_stacks(copies, distance):
    game = Scripted([FUEL] * 4 + [NITROUS] * 2, dice=[1, 3, 3, 5])
    game.press("Sprint with 4 dice", *[f"Use {NITROUS}"] * copies, *["Drive on"] * (copies < 2))
    assert (game.positions[0], game.holds(0)) == (distance, [NITROUS] * (2 - copies))


def test_nitrous_may_have_to_come_before_the_roll():
    game = Scripted([FUEL, NITROUS, NITROUS], dice=[4], nitrous_use="before_roll").press("Sprint with 1 die")
    assert game.view(0).dice == ()
    assert game.press(f"Use {NITROUS}", "Roll").positions[0] == 8


def test_nitromethane_gives_two_dice_or_none():
    game = Scripted([NITRO], dice=[4, 4])
    assert game.buttons == ["Scavenge", "Sprint with 2 dice"]
    assert game.press("Sprint with 2 dice").positions[0] == 16


def test_the_sprinter_chooses_the_cards_only_if_there_is_a_choice():
    game = Scripted([FUEL, FUEL, NITRO], dice=[1] * 5)
    assert game.press("Sprint with 2 dice").buttons == ["Spend Fuel", f"Spend {NITRO}"]
    assert game.press("Spend Fuel").holds(0) == [NITRO]


def test_no_card_gives_more_dice_than_the_cap():
    assert Scripted([NITRO], max_dice=1).buttons == ["Scavenge", "Sprint with 1 die"]


@pytest.mark.parametrize(("takes", "size", "left"), [("half", 5, 3), ("two", 6, 4), ("three", 5, 2), ("three", 1, 0)])
def test_dynamite_costs_no_action(takes, size, left):
    game = Scripted([DYNAMITE], [FUEL] * size, dynamite_takes=takes).press("Use Dynamite on Player 2")
    assert (game.sizes, game.actions_left, len(game.scrap)) == ([0, left], 2, size - left + 1)


def test_dynamite_is_not_offered_where_it_would_take_nothing():
    assert Scripted([DYNAMITE], [FUEL], [FUEL] * 2).buttons == ["Scavenge", "Use Dynamite on Player 3"]


def test_dynamite_goes_off_between_a_rivals_actions_and_the_victim_may_choose():
    game = Scripted([FUEL, NITRO, SOLAR], [DYNAMITE], dynamite_picks="victim").press("Not now", "Scavenge")
    assert (game.current_player, game.turn_seat) == (1, 0)
    assert game.press("Use Dynamite on Player 1").current_player == 0
    game.press("Discard Fuel", f"Discard {NITRO}")
    assert (game.holds(0), game.current_player, game.actions_left) == ([FUEL, SOLAR], 0, 1)


def test_a_player_who_passed_is_asked_again_after_a_card_is_used():
    game = Scripted([FUEL] * 4, [DYNAMITE], [DYNAMITE]).press("Not now", "Use Dynamite on Player 1")
    assert game.current_player == 1
    assert game.press("Use Dynamite on Player 1").sizes == [1, 0, 0]


def test_bomb_proof_fuel_survives_a_bomb_but_not_a_sprint():
    game = Scripted([TANK, FUEL], deck=BOMBS, dice=[3]).press("Scavenge")
    assert (game.holds(0), game.fuel_lost) == ([TANK], 1)
    assert game.press("Sprint with 1 die").holds(0) == []


def test_bomb_proof_fuel_is_not_proof_against_dynamite():
    assert Scripted([DYNAMITE], [TANK], dynamite_takes="two").press("Use Dynamite on Player 2").holds(1) == []


def test_solar_fuel_survives_a_sprint_but_not_a_bomb():
    game = Scripted([SOLAR, FUEL], deck=BOMBS, dice=[2, 2]).press("Sprint with 2 dice")
    assert (game.holds(0), game.scrapped) == ([SOLAR], [FUEL])
    assert game.press("Scavenge").holds(0) == []


def test_solar_fuel_rolled_when_drawn_is_rolled_again_when_it_comes_back():
    game = Scripted(deck=[SOLAR, BOMB], dice=[6, 2], roll_fuel="when_drawn").press("Scavenge", "Sprint with 1 die")
    assert (game.positions[0], game.holds(0)) == (6, [f"{SOLAR} (2)"])


@pytest.mark.parametrize(("keeps", "size", "kept"), [("two", 6, 2), ("three", 4, 3), ("half", 8, 4)])
def test_suppression_saves_cards_on_a_rivals_turn(keeps, size, kept):
    game = Scripted([FUEL], [SUPPRESSION] + [FUEL] * size, deck=BOMBS, suppression_keeps=keeps)
    game.press("Scavenge", f"Use {SUPPRESSION}", *["Keep Fuel"] * kept)
    assert (game.holds(0), game.holds(1), game.current_player) == ([], [FUEL] * kept, 0)
    assert game.fuel_lost == 1 + size - kept


def test_suppression_may_keep_itself_beside_bomb_proof_fuel_and_works_once_a_bomb():
    game = Scripted([SUPPRESSION, TANK, SOLAR, FUEL], deck=BOMBS).press("Scavenge", f"Use {SUPPRESSION}")
    assert f"Keep {TANK}" not in game.buttons
    assert game.press(f"Keep {SUPPRESSION}", f"Keep {SOLAR}").holds(0) == [TANK, SUPPRESSION, SOLAR]
    assert game.press("Scavenge", "Let it burn").holds(0) == [TANK]


def test_two_suppression_cards_save_twice_as_many():
    game = Scripted([SUPPRESSION] * 2 + [FUEL] * 5, deck=BOMBS)
    assert game.press("Scavenge", *[f"Use {SUPPRESSION}", "Keep Fuel", "Keep Fuel"] * 2).holds(0) == [FUEL] * 4


def test_suppression_does_not_delay_the_ending_bomb():
    assert Scripted([SUPPRESSION, FUEL], deck=BOMBS, bombs_drawn=2).press("Scavenge").is_terminal()


def test_a_double_draw_is_one_action_once_a_turn():
    game = Scripted([SCOUT]).press(f"Use {SCOUT}")
    assert (game.holds(0), game.actions_left) == ([FUEL, FUEL, SCOUT], 1)
    assert f"Use {SCOUT}" not in game.buttons
    assert f"Use {SCOUT}" in game.press(*["Scavenge"] * 3).buttons


@pytest.mark.parametrize(
    ("rule", "top", "held", "bombs"),
    [
        ("together", [TANK, BOMB], [], 1),
        ("together", [BOMB, FUEL], [], 1),
        ("together", [BOMB, BOMB], [], 2),
        ("in_turn", [TANK, BOMB], [TANK], 1),
        ("in_turn", [BOMB, FUEL], [FUEL], 1),
    ],
)
def test_bombs_in_a_double_draw(rule, top, held, bombs):
    game = Scripted([SCOUT], deck=top + BOMBS, double_draw=rule).press(f"Use {SCOUT}")
    assert (game.holds(0), game.bombs_drawn, game.actions_left) == (held, bombs, 1)


def test_suppression_must_keep_itself_to_meet_both_bombs_of_a_double_draw():
    game = Scripted([SCOUT], [SUPPRESSION, FUEL, FUEL], deck=BOMBS).press(f"Use {SCOUT}", f"Use {SUPPRESSION}")
    game.press(f"Keep {SUPPRESSION}", "Keep Fuel", f"Use {SUPPRESSION}", "Keep Fuel", "No more")
    assert (game.holds(1), game.bombs_drawn) == ([FUEL], 2)


@pytest.mark.parametrize("deck", [[BOMB, BOMB, FUEL], [BOMB]])
def test_a_tie_is_shared_if_a_double_draw_leaves_no_bomb_to_draw_for(deck):
    game = Scripted([SCOUT], deck=deck, bombs_drawn=2, tie_break="next_bomb").press(f"Use {SCOUT}")
    assert (game.winners(), game.bombs_drawn) == ((0, 1), 3)


def test_extra_actions_can_follow_the_last_action_that_drew_them():
    game = Scripted(deck=[FUEL, ADRENALINE, *BOMBS]).press("Scavenge", "Scavenge")
    assert game.buttons == ["End my turn", f"Use {ADRENALINE}"]
    game.press(f"Use {ADRENALINE}")
    assert (game.current_player, game.actions_left, game.turns, game.scrapped) == (0, 2, 1, [ADRENALINE])


def test_extra_actions_do_not_renew_a_double_draw():
    game = Scripted([SCOUT, ADRENALINE]).press(f"Use {SCOUT}", f"Use {ADRENALINE}")
    assert (game.actions_left, f"Use {SCOUT}" in game.buttons) == (3, False)


def test_extra_actions_cannot_revive_a_turn_that_a_bomb_ended():
    game = Scripted([ADRENALINE, SUPPRESSION], deck=BOMBS, after_bomb="turn_ends")
    game.press("Scavenge", f"Use {SUPPRESSION}", f"Keep {ADRENALINE}", "No more")
    assert (game.current_player, game.holds(0)) == (1, [ADRENALINE])


def test_returned_scrap_joins_the_deck_and_the_card_itself_does_not():
    game = Scripted([], [RECYCLER], deck=BOMBS, scrap=[FUEL] * 3 + [NITRO]).press(f"Use {RECYCLER}")
    assert game.buttons == ["No more", "Return Fuel", f"Return {NITRO}", "Return Fuel × 3"]
    game.press("Return Fuel × 3", "No more")
    assert (sorted(map(str, game.deck)), game.scrapped) == (BOMBS + [FUEL] * 3, [NITRO, RECYCLER])


def test_a_returned_bomb_still_counts_as_drawn():
    game = Scripted([RECYCLER], deck=[BOMB] * 2, scrap=[BOMB] * 2, bombs_drawn=2)
    assert game.press(f"Use {RECYCLER}", "Return Bomb × 2").view(0).bombs_in_deck == 4
    assert game.press("Scavenge").is_terminal()


def test_a_reroll_takes_any_of_the_dice_and_comes_before_nitrous():
    game = Scripted([FUEL] * 3 + [CHARM, NITROUS], dice=[1, 2, 6, 6, 3])
    game.press("Sprint with 3 dice", f"Use {CHARM}", "Pick up a 1", "Pick up a 2", "Roll them")
    assert game.view(0).dice == (3, 6, 6)
    assert (game.press(f"Use {NITROUS}").positions[0], game.holds(0)) == (6 * 3 * 3, [])


def test_there_is_no_reroll_after_nitrous():
    game = Scripted([FUEL, CHARM, NITROUS], dice=[2]).press("Sprint with 1 die", f"Use {NITROUS}")
    assert (game.positions[0], game.holds(0)) == (4, [CHARM])


def test_a_new_card_needs_no_code_and_is_fuel_or_ability_but_not_both():
    rocket = {"name": "Rocket", "fuel": 1, "effect": "nitrous", "amount": 2}
    assert Scripted(["Rocket"], extra=[rocket], dice=[5]).press("Sprint with 1 die").positions[0] == 5
    game = Scripted(["Rocket", FUEL], extra=[rocket], dice=[5]).press("Sprint with 1 die", "Spend Fuel", "Use Rocket")
    assert game.positions[0] == 5 * 2 * 2


def test_a_cards_own_amount_overrides_the_rule():
    mine = {"name": "Mine", "effect": "dynamite", "amount": 4}
    assert Scripted(["Mine"], [FUEL] * 5, extra=[mine]).press("Use Mine on Player 2").sizes == [0, 1]
