from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab.doomsday import Card, Rules, simulate
from designlab.doomsday.box import BOX
from designlab.doomsday.cards import EFFECTS
from designlab.doomsday.moves import Move
from designlab.doomsday.scene import odds, scene
from designlab.play.table import Table
from tests.doomsday.scripts import CARDS, deal, do, stow
from tests.play.conformance import check_random_play

OPTIONS = {name: field.options() for name, field in Rules.fields().items() if field.options()}
EVERY_OPTION = [
    (name, value)
    for name, values in OPTIONS.items()
    for value in (values if len(values) <= 3 else (values[0], values[-1]))
    if value != getattr(Rules(), name)
]


def check(rules, seed):
    race = check_random_play(BOX, rules, seed)
    assert race.components() == +Counter({card.name: card.count for card in rules.deck})
    assert all(len(racer.tank) <= rules.tank_size and racer.actions >= 0 for racer in race.racers)
    assert all(len(racer.hand) <= max(rules.hand_size, rules.opening_hand) for racer in race.racers)
    assert min(map(min, race.standings)) >= 0


@pytest.mark.parametrize(("name", "value"), EVERY_OPTION)
def test_random_play_under_every_option(name, value):
    check(Rules(**{name: value}), seed=EVERY_OPTION.index((name, value)))


@st.composite
def small_games(draw):
    deck = [Card(name="Base", count=12, speed=draw(st.integers(-5, 20)))]
    for effect in draw(st.lists(st.sampled_from(list(EFFECTS)), unique=True)):
        numbers = {name: draw(st.integers(least, 3)) for name, least in (("count", 1), ("amount", 1), ("cost", 0))}
        needs = draw(st.sampled_from(["", *(card.name for card in deck)]))
        deck.append(Card(name=effect.title() + "!", effect=effect, needs=needs, speed=5, **numbers))
    changes = {name: draw(st.sampled_from(values)) for name, values in OPTIONS.items()}
    changes["opening_hand"] = min(changes["opening_hand"], 11 // changes["players"])
    changes["dashboard_cards"] = min(changes["dashboard_cards"], changes["hand_size"])
    return Rules(deck=deck, **changes | {"turn_limit": 25})


@given(small_games(), st.integers(0, 1_000))
def test_random_play_with_any_deck_and_mixed_options(rules, seed):
    check(rules, seed)


def test_stalled_races_are_counted():
    rules = Rules(deck=[Card(name="Too dear", count=20, cost=1)], dashboard_cards=0, turn_limit=20)
    assert simulate(rules, games=10).stalled == 10


def test_a_simulation_repeats_and_seats_the_bots():
    bots = [BOX.bots["planner"], BOX.bots["random"], BOX.bots["random"]]
    result = simulate(Rules(), bots, games=20, seed=3)
    assert result == simulate(Rules(), bots, games=20, seed=3)
    assert (len(result.wins), sum(result.wins)) == (3, pytest.approx(1))
    assert result.wins[0] > 0.7


def test_a_person_can_finish_a_race_at_the_table():
    table = Table(BOX, Rules(), [None, BOX.bots["planner"]], seed=1)
    while choices := table.choices():
        assert all(words for _, words in choices)
        table = table.after(choices[0][0])
    assert scene(table.game.view(0)).status.startswith("The race is over")


def test_the_scene_shows_only_ones_own_cards():
    race = deal("Cruise, Turbo", "Floor It")
    stow(race, "Turbo", "Idle")
    zones = {(zone.title, zone.seat): [(p.label, p.count) for p in zone.pieces] for zone in scene(race.view(1)).zones}
    assert zones["Hand", 0] == zones["Dashboard", 0] == [("", 2)]
    assert zones["Hand", 1] == [("Floor It", 1), ("Idle", 3)]


def test_the_odds_of_a_play():
    race = deal("Cruise", "Floor It", then="Jammer", idle=15)
    stow(race, "Idle", "Idle")
    assert odds(race.view(0), Move("play", "Cruise")) == "+10 speed; cannot be negated"
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    assert odds(race.view(1), Move("play", "Floor It")) == "+30 speed; 20.0% of random hands could negate it"


def second_turn(cards, **changes):
    race = deal("Jammer", "Floor It, Ram", then="Jammer", idle=15, cards=CARDS | cards, **changes)
    stow(race, "Idle", "Idle")
    do(race, "End my turn")
    stow(race, "Idle", "Idle")
    return race.view(1)


RAM = {"Ram": Card(name="Ram", effect="slow", amount=5)}


@pytest.mark.parametrize("obstacle", [{"cost": 1}, {"needs": "Ram"}])
def test_a_negation_that_no_rival_could_play_is_no_risk(obstacle):
    view = second_turn(cards=RAM | {"Jammer": CARDS["Jammer"].with_changes(**obstacle)})
    assert odds(view, Move("play", "Floor It")) == "+30 speed; cannot be negated"


def test_the_odds_follow_what_a_negation_stops():
    view = second_turn(cards=RAM, negation_stops="effect")
    assert odds(view, Move("play", "Floor It")) == "+30 speed; cannot be negated"
    assert odds(view, Move("play", "Ram", 0)).endswith("could negate its effect")
