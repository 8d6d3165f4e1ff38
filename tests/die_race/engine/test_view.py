"""No view, button, odds or log line gives away a hidden card."""

from random import Random

import pytest

from designlab.die_race import Rules
from designlab.die_race.box import BOX
from designlab.die_race.engine.pieces import pile_of
from tests.die_race.scripted import BOMB, FUEL, Scripted


@pytest.mark.parametrize("roll_fuel", ["at_sprint", "when_drawn"])
@pytest.mark.parametrize("seed", range(5))
def test_a_view_is_the_same_however_the_hidden_cards_lie(seed, roll_fuel):
    rng, game = Random(seed), BOX.start(Rules(players=3, fuel=10, roll_fuel=roll_fuel), Random(seed))
    while not game.is_terminal():
        for seat, rivals in enumerate(game.kit.rivals):
            seen, deck, piles = game.view(seat), game.deck, list(game.piles)
            hidden = deck + [card for rival in rivals for card in piles[rival]]
            rng.shuffle(hidden)
            for rival in rivals:
                game.lay(rival, pile_of([hidden.pop() for _ in piles[rival]]))
            game.deck = hidden
            assert game.view(seat) == seen
            game.deck, game.piles[:] = deck, piles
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
