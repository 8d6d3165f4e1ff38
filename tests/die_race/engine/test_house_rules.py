"""Rules and cards that are only data."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import InputError
from designlab.catalogue import QUESTIONS
from designlab.die_race import Card, HouseRule, Rules, SprintAt, bomb_draw, simulate
from designlab.die_race.box import BOX
from designlab.die_race.house_rules import DO, SIGNED, WHEN, WHO
from designlab.whatif import compare, sweep
from tests.die_race.scripted import BOMB, FUEL, NITRO, SOLAR, Scripted
from tests.play.conformance import check_random_play

BOMBS = [BOMB] * 4


def ruled(*piles, when, do, who="me", amount=1, only_if="", **more):
    return Scripted(
        *piles, house_rules=[{"when": when, "who": who, "do": do, "amount": amount, "only_if": only_if}], **more
    )


@pytest.mark.parametrize(("start", "end"), [(9, 4), (3, 0)])
def test_the_bombs_drawer_goes_back_but_not_past_the_start(start, end):
    game = ruled(when="bomb", do="move", amount=-5, deck=BOMBS, positions=(start, 7))
    assert game.press("Scavenge").positions == (end, 7)


def test_a_rule_on_the_ending_bomb_comes_before_the_winner_is_found():
    game = ruled(when="bomb", do="move", amount=-5, deck=BOMBS, positions=(9, 7), bombs_drawn=2)
    assert game.press("Scavenge").winners() == (1,)


@pytest.mark.parametrize(("positions", "rolled"), [((0, 5, 9), (2, 2)), ((5, 0, 9), (2,)), ((0, 0, 9), (2,))])
def test_the_last_player_rolls_an_extra_die(positions, rolled):
    game = ruled([FUEL], [], [], when="roll", do="dice", only_if="last", dice=[2, 2], positions=positions)
    assert game.press("Sprint with 1 die").view(0).dice == rolled


@pytest.mark.parametrize(("dice", "space"), [(5, 25 + 10), (4, 16)])
def test_a_sprint_of_five_dice_earns_ten_more(dice, space):
    game = ruled([FUEL] * 5, when="sprint", do="move", amount=10, only_if="dice >= 5", dice=[1] * 5)
    assert game.press(f"Sprint with {dice} dice").positions[0] == space


@pytest.mark.parametrize(("positions", "sizes"), [((0, 3), [2, 1]), ((3, 3), [2, 2])])
def test_the_leader_discards_one_each_turn(positions, sizes):
    assert (
        ruled([FUEL] * 2, [FUEL] * 2, when="turn_start", who="leader", do="discard", positions=positions).sizes == sizes
    )


def test_a_rival_is_chosen_and_a_formula_sets_the_amount():
    game = ruled([FUEL] * 3, [], [], when="turn_start", who="chosen", do="move", amount="2 * fuel")
    assert game.buttons == ["Choose Player 2", "Choose Player 3"]
    assert game.press("Choose Player 3").positions == (0, 0, 6)


def test_actions_for_a_rival_wait_for_their_turn():
    game = ruled([FUEL], when="sprint", who="others", do="actions", dice=[1]).press("Sprint with 1 die", "Scavenge")
    assert (game.current_player, game.actions_left) == (1, 3)


def test_a_rule_lets_everyone_keep_a_card():
    game = ruled([FUEL, NITRO], [FUEL] * 2, when="bomb", who="everyone", do="keep", deck=BOMBS)
    game.press("Scavenge", f"Keep {NITRO}", "Keep Fuel")
    assert (game.holds(0), game.holds(1)) == ([NITRO], [FUEL])


def test_rules_of_one_moment_fire_in_order():
    double, add = ({"when": "turn_start", "do": "move", "amount": amount} for amount in ("position", 3))
    assert [Scripted(positions=(1, 0), house_rules=rules).positions[0] for rules in ([double, add], [add, double])] == [
        5,
        8,
    ]


def test_a_card_steals_a_card():
    game = Scripted(["Thief"], [NITRO], extra=[{"name": "Thief", "do": "steal"}]).press("Use Thief on Player 2")
    assert (game.holds(0), game.holds(1), game.scrapped) == ([NITRO], [], ["Thief"])


def test_a_card_shows_the_top_three_to_its_holder_alone():
    game = Scripted(["Spy"], deck=[FUEL, BOMB, NITRO, BOMB], extra=[{"name": "Spy", "do": "peek", "amount": 3}])
    game.press("Use Spy")
    assert ([str(card) for card in game.view(0).top], game.view(1).top) == ([FUEL, BOMB, NITRO], ())
    assert (game.press("Scavenge").view(0).bomb_chance, game.view(1).bomb_chance) == (1, 2 / 3)


def test_a_card_goes_off_when_drawn():
    pothole = {"name": "Pothole", "when": "drawn", "do": "move", "amount": -5}
    game = Scripted(deck=["Pothole", BOMB], extra=[pothole], positions=(8, 0)).press("Scavenge")
    assert (game.positions, game.holds(0), game.scrapped) == ((3, 0), [], ["Pothole"])


def test_a_card_works_while_it_is_held():
    sail = {"name": "Sail", "when": "turn_start", "do": "move", "amount": 2}
    assert Scripted(["Sail"], extra=[sail]).press(*["Scavenge"] * 4).positions == (4, 0)


def test_everyone_may_sprint_once_more_on_the_ending_bomb():
    game = Scripted([FUEL], [FUEL] * 2, deck=BOMBS, bombs_drawn=2, last_sprint=True, dice=[3, 3], positions=(9, 0))
    assert game.press("Scavenge", "Stay where I am", "Sprint with 2 dice").winners() == (1,)


@pytest.mark.parametrize(
    ("rule", "positions", "winners"),
    [("tied_drawer", (9, 9, 0), (0,)), ("tied_drawer", (0, 9, 9), (1, 2)), ("later_seat", (9, 9, 0), (1,))],
)
def test_more_tie_rules(rule, positions, winners):
    game = Scripted(deck=BOMBS, players=3, positions=positions, bombs_drawn=2, tie_break=rule)
    assert game.press("Scavenge").winners() == winners


def test_the_longest_sprint_breaks_a_tie():
    game = Scripted([FUEL] * 2, [FUEL], deck=BOMBS, dice=[3, 3, 6], bombs_drawn=2, tie_break="longest_sprint")
    assert game.press(*["Sprint with 1 die"] * 3, "Scavenge").winners() == (1,)


@pytest.mark.parametrize(("rule", "space"), [("goes_on", -2), ("stops", 0)])
def test_a_negative_sprint(rule, space):
    game = Scripted([FUEL], dice=[-2], die_faces=(-2, 4), below_zero=rule)
    assert game.press("Sprint with 1 die").positions[0] == space
    assert any("scores below 0" in assumption for assumption in game.rules.assumptions())


def test_stacked_bombs_come_one_in_each_pile():
    rules = Rules.basic(fuel=11, bomb_spacing="one_per_pile", starting_fuel=(1,), actions_per_turn=1)
    turns = simulate(rules, [SprintAt(99)] * 2, games=300, workers=1).tally.distribution("turns")
    assert turns.outcomes == bomb_draw(rules, 3).outcomes == (9, 10, 11)


def test_a_turn_that_never_ends_is_an_error():
    game = ruled([SOLAR], when="sprint", do="actions", dice=[1] * 200)
    with pytest.raises(InputError, match=r"go on for ever.*After each sprint, the sprinter gets 1 action more"):
        game.press(*["Sprint with 1 die"] * 200)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"when": "lunch", "do": "move"}, "row 1.*When must be one of turn_start"),
        ({"when": "bomb", "do": "jump"}, "must be one of move"),
        ({"when": "bomb", "do": "move", "only_if": "leed < 0"}, "Did you mean 'lead'"),
        ({"when": "bomb", "do": "move", "amount": "distance"}, "no name called 'distance'"),
        ({"when": "bomb", "do": "draw", "amount": -1}, "number of cards"),
        ({"when": "bomb", "do": "steal"}, "steal from themselves"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, cause):
    with pytest.raises(InputError, match=cause):
        Rules(house_rules=[rule])


def test_rules_and_cards_are_saved(tmp_path):
    rules = Rules(house_rules=[*HouseRule.examples().values()], supplies=[*Card.examples().values()], head_start=(0, 3))
    rules.save(tmp_path / "mine.toml")
    assert Rules.load(tmp_path / "mine.toml") == rules


def test_an_amount_is_swept_and_compared_like_any_rule():
    rules, ask = (
        Rules.basic(fuel=3, house_rules=[{"when": "bomb", "do": "move", "amount": -5}]),
        QUESTIONS["race-seats"],
    )
    table = sweep(ask, rules, {"house_rules.1.amount": [0, -5]}, "First seat wins", {"other_counts": False}).table
    without = ask(Rules.basic(fuel=3), other_counts=False).metrics["First seat wins"]
    assert list(table["First seat wins"]) == pytest.approx(
        [without, ask(rules, other_counts=False).metrics["First seat wins"]]
    )
    assert (
        "goes back 5 spaces to When a bomb is drawn, its drawer goes back 2"
        in compare(
            ask, rules, rules.with_changes(**{"house_rules.1.amount": -2}), settings={"other_counts": False}
        ).headline
    )


@st.composite
def effects(draw, moments):
    do, who = draw(st.sampled_from(list(DO))), draw(st.sampled_from(list(WHO)))
    amount = draw(st.sampled_from([1, 3, "cards", *([-1, "lead // 9"] if do in SIGNED else [])]))
    only_if = draw(st.sampled_from(["", "lead <= 0", "turn % 2"]))
    who = "others" if (do, who) == ("steal", "me") else who
    return {"when": draw(st.sampled_from(moments)), "who": who, "do": do, "amount": amount, "only_if": only_if}


@pytest.mark.parametrize("roll_fuel", ["at_sprint", "when_drawn"])
@given(
    st.lists(effects(list(WHEN)), max_size=2),
    st.lists(effects([*WHEN, "drawn", "played"]), max_size=3),
    st.integers(0, 99),
)
def test_any_rules_and_cards_make_a_game(roll_fuel, house_rules, cards, seed):
    rng = Random(seed)
    supplies = [Card(name=f"Card {n}", count=2, fuel=n % 2, **card) for n, card in enumerate(cards)]
    others = {
        name: rng.choice(Rules.fields()[name].options())
        for name in ("players", "last_sprint", "bomb_spacing", "tie_break", "dynamite_picks")
    }
    rules = Rules(
        fuel=8,
        supplies=[*supplies, *rng.sample(Rules().supplies, 3)],
        house_rules=house_rules,
        roll_fuel=roll_fuel,
        turn_limit=40,
        **others,
    )
    assert all(row.sentence(rules).endswith(".") for row in (*rules.house_rules, *rules.supplies))
    try:
        check_random_play(BOX, rules, seed)
    except InputError as refusal:
        assert "for ever" in str(refusal)


@pytest.mark.parametrize("when", ["bomb", "turn_start", "sprint"])
def test_moving_everyone_alike_changes_no_comeback_and_no_lead(when):
    usual = Rules.basic(fuel=20, players=3)
    moved = usual.with_changes(house_rules=[{"when": when, "who": "everyone", "do": "move", "amount": 2}])
    before, after = (simulate(rules, [SprintAt(2)] * 3, games=300, workers=1).tally for rules in (usual, moved))
    for measure in ("comeback", "lead changes"):
        assert before.mean(measure) > 0 and after.counts[measure] == before.counts[measure]


def test_a_lead_that_a_house_rule_takes_away_is_a_lead_change():
    game = ruled(when="bomb", do="move", amount=-5, deck=BOMBS, positions=(9, 7), bombs_drawn=2).press("Scavenge")
    assert (game.positions, game["lead_changes"]) == ((4, 7), 1)


def test_a_house_rule_that_discards_nothing_leaves_the_pile():
    assert ruled([FUEL] * 6, [FUEL] * 6, when="turn_start", do="discard", amount=0).sizes == [6, 6]


def test_what_may_be_kept_from_a_bomb_that_misses_is_not_saved_up():
    game = ruled(
        [FUEL], [FUEL] * 3, when="bomb", who="others", do="keep", deck=[BOMB, FUEL, *BOMBS], bomb_hits="drawer"
    )
    assert game.press("Scavenge", "Scavenge", "Scavenge").holds(1) == []


def test_actions_from_a_bomb_that_ends_the_turn_come_in_the_next_as_the_rule_says():
    game = ruled(when="bomb", do="actions", deck=[BOMB, FUEL, FUEL, *BOMBS], after_bomb="turn_ends")
    assert (game.press("Scavenge", "Scavenge", "Scavenge").current_player, game.actions_left) == (0, 3)
    assert game.rules.house_rules[0].sentence(game.rules).endswith("gets 1 action more in their next turn.")


def test_a_discard_by_formula_can_take_a_last_card():
    game = Scripted(["Tax"], [FUEL], extra=[{"name": "Tax", "do": "discard", "amount": "1 + bombs_drawn"}])
    assert game.press("Use Tax on Player 2").holds(1) == []


@pytest.mark.parametrize("do", ["draw", "peek", "actions", "move", "steal"])
def test_a_card_says_whether_it_waits_for_its_holders_turn(do):
    offered = Scripted([FUEL], ["Odd"], extra=[{"name": "Odd", "do": do}]).current_player == 1
    assert ("on your own turn" in Card(name="Odd", do=do).sentence()) != offered


def test_under_a_hand_limit_a_player_picks_what_to_discard():
    game = ruled([FUEL, NITRO, SOLAR], when="turn_end", do="discard", amount="cards - 4").press("Scavenge", "Scavenge")
    assert (game.current_player, game.buttons) == (
        0,
        ["Discard Fuel", "Discard Nitromethane", "Discard Solar Fuel Cells"],
    )
    assert game.press("Discard Fuel").holds(0) == [FUEL, FUEL, NITRO, SOLAR] and game.current_player == 1


def test_cards_are_lost_at_random_with_no_question():
    game = ruled([FUEL, NITRO, SOLAR], when="turn_start", do="lose", amount=2)
    assert (game.sizes[0], game.buttons[0]) == (1, "Scavenge")


def test_the_turn_that_ends_the_game_has_no_end():
    game = ruled(when="turn_end", do="move", amount=7, deck=[FUEL, *BOMBS], bombs_drawn=2)
    assert game.press("Scavenge", "Scavenge").positions == (0, 0) and game.is_terminal()


def test_actions_given_at_the_end_of_a_turn_come_in_the_next():
    game = ruled(when="turn_end", do="actions").press(*["Scavenge"] * 4)
    assert (game.current_player, game.actions_left) == (0, 3)


@pytest.mark.parametrize(("amount", "sizes"), [("their_cards - 3", [3, 3, 1]), ("cards - 3", [3, 5, 0])])
def test_their_cards_are_those_of_each_player_that_a_rule_touches(amount, sizes):
    piles = [FUEL] * 4, [FUEL] * 6, [FUEL]
    assert ruled(*piles, when="turn_start", who="everyone", do="discard", amount=amount).sizes == sizes


def test_a_condition_on_their_lead_is_tried_for_each_player():
    game = ruled(
        [], [], [], when="turn_start", who="everyone", do="move", only_if="their_lead < -2", positions=(0, 4, 5)
    )
    assert game.positions == (1, 4, 5)


@pytest.mark.parametrize(
    ("who", "amount", "only_if", "words"),
    [
        ("everyone", "cards - 3", "", "everyone discards (its drawer's cards - 3) cards of their choice."),
        ("everyone", "their_cards - 3", "", "everyone discards down to 3 cards of their choice."),
        ("others", 1, "lead < 0", "each rival discards 1 card of their choice, if its drawer's lead < 0."),
        (
            "me",
            "their_fuel",
            "last",
            "its drawer discards (its drawer's fuel) cards of their choice, if its drawer is last.",
        ),
    ],
)
def test_a_sentence_says_whose_fuel_or_lead_it_means(who, amount, only_if, words):
    assert HouseRule(when="bomb", who=who, do="discard", amount=amount, only_if=only_if).sentence().endswith(words)


def test_a_large_amount_is_honoured():
    assert ruled([FUEL] * 3, when="turn_start", do="move", amount="fuel * 1000").positions == (3000, 0)


@pytest.mark.parametrize(("when", "do", "cause"), [("roll", "dice", "2,001 dice"), ("sprint", "actions", "2,000 more")])
def test_an_amount_that_cannot_be_honoured_is_refused(when, do, cause):
    with pytest.raises(InputError, match=f"{cause}.* the limit is"):
        ruled([FUEL], when=when, do=do, amount="dice * 2000", dice=[1]).press("Sprint with 1 die")


@pytest.mark.parametrize(("deck", "space"), [([FUEL, FUEL, BOMB], 2), ([BOMB, FUEL, BOMB], 1), ([BOMB] * 3, 0)])
def test_a_scavenge_fires_its_rules_only_if_it_turns_up_no_bomb(deck, space):
    game = Scripted(deck=deck, house_rules=[{"when": "scavenge", "do": "move"}])
    assert game.press("Scavenge", "Scavenge").positions == (space, 0)


@pytest.mark.parametrize("way", ["together", "in_turn"])
@pytest.mark.parametrize(("deck", "space"), [([FUEL, FUEL, BOMB], 1), ([FUEL, BOMB, BOMB], 0)])
def test_a_double_draw_is_one_scavenge(way, deck, space):
    game = Scripted(["Scout Buggy"], deck=deck, double_draw=way, house_rules=[{"when": "scavenge", "do": "move"}])
    assert game.press("Use Scout Buggy").positions == (space, 0)


def test_a_formula_knows_the_seat_and_the_players():
    rule = {"when": "turn_start", "do": "move", "amount": "10 * players + seat"}
    game = Scripted(players=3, actions_per_turn=1, house_rules=[rule])
    assert game.press("Scavenge", "Scavenge").positions == (31, 32, 33)


def test_bombs_may_be_kept_out_of_returned_scrap():
    assert Scripted(["Recycler"], scrap=[BOMB], returned_scrap="no_bombs").buttons == ["Scavenge"]
    game = Scripted(["Recycler"], scrap=[BOMB, FUEL], returned_scrap="no_bombs").press("Use Recycler")
    assert game.buttons == ["No more", "Return Fuel"]
    assert game.press("Return Fuel").scrapped == [BOMB, "Recycler"]
