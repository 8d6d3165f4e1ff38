"""No view, log or order of play gives a hidden card away."""

from copy import deepcopy
from random import Random

import pytest

from designlab.doomsday import Rules
from designlab.doomsday.engine.game import Race
from designlab.doomsday.scene import odds, scene
from tests.doomsday.scripts import deal, do, labels, stow


def public_story(hand, stowed):
    """All that the second seat learns while the first, holding these cards, plays none of them."""
    others = [name for name in ("Jammer", "Shift to 4", "Cruise", "Turbo") if name not in hand]
    race, seen = deal(hand, "Shift to 3", then=", ".join(others)), []
    script = [f"Put {name} on the dashboard" for name in stowed] + ["End my turn"] + ["Put Idle on the dashboard"] * 2
    for label in [*script, "Play Shift to 3", "Let it happen", "End my turn"]:
        do(race, label)
        seen.append((race.current_player, race.view(1), tuple(race.log)))
    return seen


def test_being_asked_does_not_show_what_is_on_the_dashboard():
    harmless = public_story("Cruise, Turbo", ["Cruise", "Turbo"])
    assert public_story("Jammer, Shift to 4", ["Jammer", "Shift to 4"]) == harmless


def test_a_seat_with_no_negation_is_asked_all_the_same():
    race = deal("", "Cruise", then="Jammer")
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    do(race, "Play Cruise")
    assert (race.current_player, labels(race)) == (0, ["Let it happen"])


def with_secrets_shuffled(race, seat, rng):
    """A twin in which every card that this seat cannot see has changed places."""
    twin = deepcopy(race, {id(race.rules): race.rules, id(race.glossary): race.glossary})
    piles = [twin.piles.deck, twin.piles.removed, *(racer.tank for racer in twin.racers)]
    piles += [pile for racer in twin.racers if racer is not twin.racers[seat] for pile in (racer.hand, racer.dashboard)]
    hidden = [card for pile in piles for card in pile]
    rng.shuffle(hidden)
    for pile in piles:
        pile[:] = [hidden.pop() for _ in pile]
    return twin


@pytest.mark.parametrize("changes", [{}, {"players": 3, "off_turn_hand": True, "spent_tp": "removed"}])
def test_a_seat_sees_the_same_wherever_the_hidden_cards_lie(changes):
    rng = Random(1)
    race = Race(Rules(**changes), rng)
    while not race.is_terminal():
        seat = race.current_player
        twin = with_secrets_shuffled(race, seat, rng)
        view, moves = race.view(seat), race.legal_actions()
        assert (twin.view(seat), twin.legal_actions(), scene(twin.view(seat))) == (view, moves, scene(view))
        move = rng.choice(moves)
        assert odds(twin.view(seat), move) == odds(view, move)
        race.apply(move)
        twin.apply(move)
        assert (twin.current_player, twin.turns) == (race.current_player, race.turns)
