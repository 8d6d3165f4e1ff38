import pytest

from designlab import InputError
from designlab.doomsday import Card
from designlab.doomsday.moves import END, Move
from tests.doomsday.scripts import CARDS, deal, do, fill_tank, labels, pass_until, stow


def speeds(race):
    return race.standings[-1]


def test_two_cards_must_go_to_the_dashboard_before_any_is_played():
    race = deal("Cruise, Cruise, Accelerate", "")
    assert labels(race) == [f"Put {name} on the dashboard" for name in ("Cruise", "Accelerate", "Idle")]
    stow(race, "Idle", "Cruise")
    assert labels(race) == ["Play Cruise", "Play Accelerate", "Turn up Idle", "Turn up Cruise", "End my turn"]


def test_an_illegal_move_changes_nothing():
    race = deal("Cruise", "")
    before = race.view(0)
    for move in (END, Move("play", "Cruise"), ("stow", "Cruise", None)):
        with pytest.raises(InputError, match="Choose from: Put Cruise on the dashboard"):
            race.apply(move)
    assert race.view(0) == before


def test_a_turn_draws_back_up_to_four():
    race = deal("Cruise", "", then="Accelerate, Floor It, Turbo, Siphon")
    stow(race, "Idle", "Idle")
    do(race, "Play Cruise")
    pass_until(race, 3)
    assert race.view(0).hand == ("Idle", "Accelerate", "Floor It", "Turbo")


@pytest.mark.parametrize(("own", "speed"), [(0, 20), (1, 30), (2, 30), (3, 30)])
def test_three_actions_last_until_ones_next_turn(own, speed):
    race = deal("Cruise, Cruise, Cruise, Cruise", "")
    stow(race, "Cruise", "Cruise")
    do(race, *["Play Cruise", "Play Cruise", "Turn up Cruise"][:own])
    pass_until(race, 2)
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    while race.turns == 2:
        do(race, "Turn up Cruise")
    assert speeds(race) == (speed, 0)
    assert race.view(0).actions[0] == 3


def test_the_dashboard_can_be_for_rivals_turns_only():
    race = deal("Cruise, Accelerate", "", own_dashboard=False)
    stow(race, "Accelerate", "Idle")
    assert labels(race) == ["Play Cruise", "Play Idle", "End my turn"]


@pytest.mark.parametrize("allowed", [False, True])
def test_hand_cards_in_a_rivals_turn(allowed):
    race = deal("Cruise", "", off_turn_hand=allowed)
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    assert ("Play Cruise" in labels(race)) == allowed


@pytest.mark.parametrize(
    ("changes", "tank", "discards"),
    [
        ({}, ["Cruise"], ["Turbo"]),
        ({"dashboard_to_tank": "each"}, ["Cruise", "Turbo"], []),
        ({"tank_size": 0}, [], ["Cruise", "Turbo"]),
    ],
)
def test_an_unused_dashboard_card_becomes_tp(changes, tank, discards):
    race = deal("Cruise, Turbo", "", **changes)
    stow(race, "Cruise", "Turbo")
    pass_until(race, 2)
    assert race.racers[0].tank == []
    pass_until(race, 3)
    assert (race.racers[0].tank, race.piles.discards, race.racers[0].dashboard) == (tank, discards, [])


def test_tp_comes_from_the_top_of_the_discards_and_then_from_the_deck():
    race = deal("Cruise, Accelerate, Refuel", "", then="Turbo")
    stow(race, "Idle", "Refuel")
    do(race, "Play Cruise", "Play Accelerate", "Turn up Refuel")
    assert race.racers[0].tank == ["Accelerate", "Cruise", "Turbo"]
    assert race.piles.discards == ["Refuel"]
    assert "Player 1 now has 3 TP." in race.log


def test_the_tank_holds_five():
    race = deal("Refuel, Refuel", "")
    stow(race, "Idle", "Idle")
    do(race, "Play Refuel", "Play Refuel")
    assert race.view(0).tanks == (5, 0)
    assert race.measures()["TP left"] == 5


@pytest.mark.parametrize(("rule", "tp"), [("deck", 3), ("lost", 0)])
def test_tp_with_no_discards_after_a_reshuffle(rule, tp):
    race = deal("Refuel", "", no_discards=rule)
    race.piles.runouts = 1
    stow(race, "Idle", "Idle")
    do(race, "Play Refuel")
    assert race.view(0).tanks == (tp, 0)


@pytest.mark.parametrize(("rule", "discards"), [("discarded", 5), ("removed", 2)])
def test_tp_pays_for_cards(rule, discards):
    race = deal("Turbo, Turbo, Afterburner", "", spent_tp=rule)
    fill_tank(race, 0, 3)
    stow(race, "Idle", "Afterburner")
    do(race, "Play Turbo")
    assert "Play Turbo" not in labels(race)
    do(race, "Turn up Afterburner")
    assert (speeds(race), race.view(0).tanks, len(race.piles.discards)) == ((45 + 15, 0), (0, 0), discards)
    assert race.measures()["TP spent"] == 3


@pytest.mark.parametrize(("mine", "theirs", "after"), [(0, 3, (2, 1)), (0, 1, (1, 0)), (4, 3, (5, 2))])
def test_a_siphon_takes_what_is_there_and_fits(mine, theirs, after):
    race = deal("Siphon", "")
    fill_tank(race, 0, mine)
    fill_tank(race, 1, theirs)
    stow(race, "Idle", "Idle")
    do(race, "Play Siphon on Player 2")
    assert race.view(0).tanks == after


def test_a_draw_stops_at_the_hand_limit():
    race = deal("Shortcut", "", then="Cruise, Turbo", dashboard_cards=0)
    do(race, "Play Shortcut")
    assert race.view(0).hand == ("Idle", "Idle", "Idle", "Cruise")


def test_attacks_stop_at_zero():
    race = deal("Floor It", "Cruise", "Sabotage, Smoke Screen, Sabotage", dashboard_cards=0)
    do(race, "Play Floor It", "End my turn", "Play Cruise", "End my turn", "Play Smoke Screen")
    assert speeds(race) == (20, 0, 5)
    do(race, "Play Sabotage on Player 2", "Play Sabotage on Player 1")
    assert speeds(race) == (0, 0, 5)


def test_an_attack_can_be_limited_to_the_driver():
    race = deal("Sabotage, Sabotage", "", "", attack_target="driver")
    stow(race, "Sabotage", "Idle")
    assert not any("Sabotage" in label for label in labels(race))
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    assert labels(race) == ["Turn up Sabotage on Player 2", "Turn up Idle", "Play nothing now"]


def lying_in_wait(card, rivals_hand, **changes):
    """The first seat has put this card on the dashboard and saved its actions; the second is about to play."""
    race = deal(card, rivals_hand, **changes)
    stow(race, card, "Idle")
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    return race


def test_a_negation_stops_the_card_and_costs_an_action():
    race = lying_in_wait("Jammer", "Floor It")
    do(race, "Play Floor It")
    assert (race.current_player, labels(race)) == (0, ["Turn up Jammer", "Let it happen"])
    do(race, "Turn up Jammer", "Let it happen")
    assert (speeds(race), race.view(0).actions, race.current_player) == ((0, 0), (2, 2), 1)
    assert race.log[-1] == "Player 2's Floor It is negated."


def test_a_negation_is_only_a_response():
    race = deal("Jammer", "")
    stow(race, "Idle", "Idle")
    assert "Play Jammer" not in labels(race)


def test_a_negation_can_be_negated():
    race = lying_in_wait("Jammer", "Floor It, Jammer")
    do(race, "Play Floor It", "Turn up Jammer", "Play Jammer", "Let it happen")
    assert speeds(race) == (0, 30)
    race = lying_in_wait("Jammer", "Floor It, Jammer", counter_negation=False)
    do(race, "Play Floor It", "Turn up Jammer")
    assert (speeds(race), race.pending) == ((0, 0), [])


@pytest.mark.parametrize(("rule", "stands"), [("everything", False), ("effect", True)])
def test_what_a_negation_stops(rule, stands):
    cards = CARDS | {"Shift to 3": Card(name="Shift to 3", speed=30, effect="gain_tp", amount=1)}
    race = lying_in_wait("Jammer", "Shift to 3, Shift to 4", negation_stops=rule, cards=cards)
    do(race, "Play Shift to 3", "Turn up Jammer", "Let it happen")
    assert (speeds(race), race.view(0).tanks) == ((0, 30 * stands), (0, 0))
    assert ("Play Shift to 4" in labels(race)) == stands


def test_a_negated_card_is_still_paid_for():
    race = lying_in_wait("Jammer", "Turbo")
    fill_tank(race, 1, 2)
    do(race, "Play Turbo", "Turn up Jammer", "Let it happen")
    assert (speeds(race), race.view(0).tanks) == ((0, 0), (0, 0))


def test_a_requisite_lasts_for_one_turn():
    race = deal("Shift to 3, Shift to 4", "")
    stow(race, "Idle", "Shift to 4")
    assert "Turn up Shift to 4" not in labels(race)
    do(race, "Play Shift to 3")
    assert "Turn up Shift to 4" in labels(race)
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    assert labels(race) == ["Turn up Idle", "Play nothing now"]


def test_a_rivals_shift_to_3_is_a_proxy():
    race = lying_in_wait("Shift to 4", "Shift to 3, Shift to 4")
    do(race, "Play Shift to 3", "Play Shift to 4", "End my turn", "Turn up Shift to 4")
    assert speeds(race) == (60, 90)
    assert "Player 1 turns up Shift to 4 by proxy." in race.log
    assert (race.measures()["plays of Shift to 4"], race.measures()["proxies of Shift to 4"]) == (2, 1)


def test_proxies_can_be_turned_off():
    race = lying_in_wait("Shift to 4", "Shift to 3", proxy=False)
    do(race, "Play Shift to 3", "End my turn")
    assert "Turn up Shift to 4" not in labels(race)


@pytest.mark.parametrize(
    ("ending", "turns", "hand"), [("at_once", 3, 3), ("finish_turn", 3, 1), ("finish_round", 4, 1)]
)
def test_the_bomb_goes_off(ending, turns, hand):
    race = deal("", "", idle=1, minutes=1, ending=ending, dashboard_to_tank="each")
    pass_until(race, 99)
    assert (race.turns, len(race.racers[0].hand), race.stalled, race.legal_actions()) == (turns, hand, False, ())
    assert race.log[-1] == "The bomb goes off."


def test_the_bomb_can_go_off_in_the_middle_of_a_card():
    race = deal("Refuel", "", idle=2, minutes=1)
    stow(race, "Idle", "Idle")
    do(race, "Play Refuel")
    assert (race.over, race.view(0).tanks, race.piles.discards) == (True, (2, 0), ["Refuel"])


@pytest.mark.parametrize(("rule", "deck"), [("at_once", 1), ("when_needed", 0)])
def test_when_the_discards_are_reshuffled(rule, deck):
    race = deal("", "", idle=2, reshuffle=rule)
    pass_until(race, 3)
    assert (race.piles.runouts, len(race.piles.deck), race.over) == (1, deck, False)


def test_with_nothing_to_reshuffle_the_deck_has_run_out_again():
    race = deal("", "", idle=2, minutes=5, dashboard_to_tank="each")
    pass_until(race, 3)
    assert (race.over, race.piles.runouts) == (True, 5)


def test_the_turn_limit_stops_a_deck_that_never_runs_out():
    race = deal("", "", dashboard_cards=0, turn_limit=10)
    pass_until(race, 99)
    assert (race.stalled, race.turns, race.winners()) == (True, 10, [0, 1])


@pytest.mark.parametrize(
    ("changes", "final", "winners"),
    [({}, (0, 0), [0, 1]), ({"tie_break": "most_tp"}, (0, 0), [0]), ({"tp_speed": 5}, (5, 0), [0])],
)
def test_who_wins(changes, final, winners):
    race = deal("", "", idle=1, minutes=1, **changes)
    pass_until(race, 99)
    assert (speeds(race), race.winners()) == (final, winners)


def test_a_card_is_credited_to_its_first_drawers():
    race = deal("Floor It, Cruise", "Cruise, Turbo", idle=1, minutes=1)
    stow(race, "Idle", "Idle")
    do(race, "Play Floor It")
    pass_until(race, 99)
    assert [race.measures()[f"wins with {name}"] for name in ("Floor It", "Cruise", "Turbo")] == [1, 0.5, 0]
