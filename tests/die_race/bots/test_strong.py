"""The strong bot's strength, and its reason for each card."""

import pytest
from designlab.die_race.bots.strong import Staller

from designlab import InputError
from designlab.die_race import Perfect, Rules, SprintAt, Strong
from designlab.die_race.box import BOX
from designlab.play.match import Challenge
from designlab.play.simulation import run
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

DECK = [FUEL] * 30 + [BOMB] * 4


def moves(game, count=1, bot=None):
    made = []
    for _ in range(count):
        made.append((bot or Strong())(game.view(game.current_player), game.legal_actions(), None))
        game.apply(made[-1])
    return [str(action) for action in made]


def wins(rules, bot, rival, games):
    return run(Challenge(BOX.start, rules, bot, rival), games, seed=1, workers=1).mean("win")


@pytest.mark.parametrize("fuel", range(1, 7))
def test_it_beats_every_rule_of_thumb(fuel):
    assert wins(Rules(), Strong(), SprintAt(fuel), 250).low > 0.5


def test_it_comes_nearer_to_perfect_play_than_a_rule_of_thumb():
    strong, thumb = (wins(Rules.basic(fuel=20), bot, Perfect(), 800) for bot in (Strong(), SprintAt(3)))
    assert thumb.high < strong.low < 0.5


def test_before_the_last_bomb_it_draws_when_ahead_and_sprints_to_overtake():
    ahead, behind = (
        Scripted([FUEL] * 4, deck=DECK, dice=[1] * 4, bombs_drawn=2, positions=at) for at in [(9, 0), (0, 9)]
    )
    assert moves(ahead) + moves(behind) == ["Scavenge", "Sprint with 4 dice"]


def test_it_sprints_for_the_line_where_that_wins():
    game = Scripted([FUEL] * 2, deck=DECK, dice=[1, 1], positions=(197, 0), bombs_drawn=2, past_the_end="first_wins")
    assert moves(game) == ["Sprint with 2 dice"]


def test_it_saves_dynamite_for_a_fat_pile():
    assert moves(Scripted([FUEL] * 2, [DYNAMITE], deck=DECK)) == ["Not now"]
    assert moves(Scripted([FUEL] * 5, [DYNAMITE], deck=DECK)) == ["Use Dynamite on Player 1"]


def test_it_saves_nitrous_for_a_big_sprint():
    assert moves(Scripted([FUEL, NITROUS], dice=[3]).press("Sprint with 1 die")) == ["Drive on"]
    assert moves(Scripted([FUEL] * 4 + [NITROUS], dice=[3] * 4).press("Sprint with 4 dice")) == [f"Use {NITROUS}"]


def test_it_rerolls_the_odd_dice_before_it_uses_nitrous():
    game = Scripted([FUEL] * 4 + [CHARM, NITROUS], dice=[1, 2, 6, 6, 6, 6]).press("Sprint with 4 dice")
    assert moves(game, 5) == [f"Use {CHARM}", "Pick up a 1", "Pick up a 2", "Roll them", f"Use {NITROUS}"]
    assert moves(Scripted([FUEL] * 2 + [CHARM], dice=[6, 6]).press("Sprint with 2 dice")) == ["Drive on"]


@pytest.mark.parametrize(("positions", "returned"), [((60, 0), "Return Bomb"), ((0, 60), "Return Fuel × 5")])
def test_it_recycles_to_shorten_a_race_that_it_leads_and_lengthen_one_that_it_trails(positions, returned):
    game = Scripted([RECYCLER], deck=DECK[:-1], scrap=[BOMB] + [FUEL] * 5, positions=positions)
    assert moves(game, 3) == [f"Use {RECYCLER}", returned, "No more"]


def test_it_keeps_its_best_cards_from_a_bomb():
    game = Scripted([SUPPRESSION, FUEL, NITRO, SOLAR], deck=[BOMB] * 4).press("Scavenge")
    moves(game, 3)
    assert game.holds(0) == [NITRO, SOLAR]


def test_it_takes_extra_actions_and_draws():
    assert moves(Scripted([ADRENALINE, SCOUT], deck=DECK), 2) == [f"Use {ADRENALINE}", f"Use {SCOUT}"]


def test_over_the_cap_it_spends_solar_fuel_and_holds_back_bomb_proof_fuel():
    game = Scripted([TANK, FUEL, SOLAR], deck=DECK, dice=[1, 1], max_dice=2)
    moves(game, 3)
    assert game.holds(0) == [TANK, SOLAR]


def test_it_spends_the_best_of_the_dice_already_rolled():
    game = Scripted(deck=DECK, dice=[5, 6, 5], roll_fuel="when_drawn", max_dice=2, actions_per_turn=4)
    moves(game.press(*["Scavenge"] * 3), 3)
    assert (game.positions[0], game.holds(0)) == (20, ["Fuel (6)"])


def test_the_staller_sprints_on_solar_fuel_where_the_strong_bot_draws():
    chosen = [moves(Scripted([SOLAR], deck=DECK, dice=[1], positions=(9, 0)), bot=bot) for bot in (Staller(), Strong())]
    assert chosen == [["Sprint with 1 die"], ["Scavenge"]]


def test_a_rule_of_thumb_needs_some_fuel():
    with pytest.raises(InputError, match="from 1 to"):
        SprintAt(0)
