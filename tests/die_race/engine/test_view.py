"""No view, button, odds or log line gives away a hidden card."""

from copy import deepcopy
from itertools import permutations
from random import Random

import pytest

from designlab.die_race import Card, Rules
from designlab.die_race.box import BOX
from designlab.play import RandomBot
from designlab.play.luck import Seeded
from designlab.play.playout import play_out
from tests.die_race.scripted import BOMB, FUEL, SOLAR, TANK, Scripted


@pytest.mark.parametrize("changes", [{}, {"roll_fuel": "when_drawn"}, {"bomb_spacing": "one_per_pile"}])
@pytest.mark.parametrize("seed", range(5))
def test_a_view_is_the_same_however_the_hidden_cards_lie(seed, changes):
    rules = Rules(players=3, fuel=10, supplies=(*Rules().supplies, *Card.examples().values()), **changes)
    rng, game, keys = Random(seed), BOX.start(rules, Random(seed)), set()
    while not game.is_terminal():
        for seat in range(3):
            twin = game.redeal(seat, rng)
            assert (twin.view(seat), twin.components()) == (game.view(seat), game.components())
            keys.add(twin.key() == game.key())
        play_out(twin := game.redeal(game.current_player, rng), [RandomBot()] * 3, rng)
        assert twin.winners()
        game.apply(rng.choice(game.legal_actions()))
    assert False in keys


def test_a_redeal_tells_nothing_of_the_true_position():
    """Two positions that look alike are redealt alike."""
    one, other = (Scripted([FUEL], [card], deck=[FUEL, rest, BOMB]) for card, rest in permutations([SOLAR, TANK]))
    assert all(one.redeal(0, Random(seed)).key() == other.redeal(0, Random(seed)).key() for seed in range(20))


@pytest.mark.parametrize("twin_of", [deepcopy, lambda game: game.copy(Seeded(Random(1)))])
@pytest.mark.parametrize("seed", range(3))
def test_a_move_on_a_copy_leaves_the_original_alone(seed, twin_of):
    rng, game = Random(seed), BOX.start(Rules(fuel=10), Random(seed))
    while not game.is_terminal():
        before, twin = (game.key(), game.view(0), game.standings[:]), twin_of(game)
        assert twin.key() == game.key()
        play_out(twin, [RandomBot()] * 2, rng)
        assert (game.key(), game.view(0), game.standings) == before
        game.apply(rng.choice(game.legal_actions()))


def first_players_story(hidden):
    """All that the first player is shown in a game where the second holds a card and never uses it."""
    deck = [FUEL] * 5 + [BOMB] + [FUEL] * 3 + [BOMB] * 2
    game, story = Scripted([FUEL], [FUEL, hidden], deck=deck, dice=[1, 2], scrap=[FUEL], extra=[{"name": "Dud"}]), []
    while game.bombs_drawn == 0:
        if game.current_player == 0:
            view = game.view(0)
            story.append((view, BOX.scene(view), [(a, BOX.odds(view, a)) for a in game.legal_actions()], game.log[:]))
        sprint = game.current_player == 1 and not game.sprints and "Sprint with 2 dice" in game.buttons
        game.press("Sprint with 2 dice" if sprint else game.buttons[0])
    return story


@pytest.mark.parametrize("card", [card.name for card in Rules().supplies if not card.fuel])
def test_being_asked_leaves_no_trace(card):
    assert len(first_players_story(card)) == 4
    assert first_players_story(card) == first_players_story("Dud")


def test_only_the_player_asked_sees_the_question():
    asked, plain = Scripted([FUEL] * 2, ["Dynamite"]), Scripted([FUEL] * 2, [FUEL])
    assert (asked.current_player, asked.view(1).task.step) == (1, "window")
    assert asked.view(0) == plain.view(0)


def test_each_field_of_a_view_holds_what_its_name_says():
    game = Scripted([FUEL], [FUEL] * 3, positions=(9, 2), bombs_drawn=1, scrap=[BOMB], dice=[5], actions_per_turn=4)
    view = game.press("Sprint with 1 die").view(1)
    assert (view.seat, view.pile.fuel, view.pile_sizes, view.positions, view.lead) == (1, 3, (0, 3), (14, 2), -12)
    assert (view.turn, view.turn_seat, view.actions_left) == (1, 0, 3)
    assert (view.bombs_drawn, view.bombs_in_deck, view.deck_size, len(view.scrap)) == (1, 4, 12, 2)
    assert (view.dice, view.nitrous, view.longest, view.winners, view.top) == ((5,), 0, (5, 0), (), ())
    assert view.stacked is False
