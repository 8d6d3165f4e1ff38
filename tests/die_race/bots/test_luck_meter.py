"""Taking the luck out must change the width of an interval, and nothing else."""

from functools import partial

import numpy as np
import pytest
from designlab.die_race.bots.chances import softmax
from designlab.die_race.bots.luck_meter import RaceLuck

from designlab.die_race import Card, Perfect, Rules, SelfTaught, SprintAt, Strong, race_odds, simulate, solve
from designlab.die_race.box import BOX
from designlab.die_race.engine.game import Race
from designlab.play import solver
from designlab.play.match import Match
from designlab.play.simulation import blocks, run
from designlab.play.tally import LuckFree, Tally

TRICKS = [
    Card(name="Thief", do="steal", count=2),
    Card(name="Spy", do="peek", amount=3, count=2),
    Card(name="Hoard", do="draw", amount=2, count=2),
    Card(name="Pothole", do="move", when="drawn", amount=-5),
    *(card.with_changes(count=3) for card in Rules().supplies if card.effect in ("reroll", "nitrous", "return_scrap")),
]
RULES = {
    "the full deck": Rules(fuel=16, players=3),
    "cards that draw, peek, steal and reroll": Rules(fuel=12, supplies=TRICKS),
    "a stacked deck": Rules(fuel=12, supplies=TRICKS[:4], bomb_spacing="one_per_pile", tie_break="next_bomb"),
    "fuel rolled when drawn": Rules(fuel=12, supplies=TRICKS, roll_fuel="when_drawn", starting_fuel=(0, 1)),
    "a finish line": Rules(fuel=16, wild_faces=(1,), past_the_end="first_wins", last_space=40, last_sprint=True),
    "house rules": Rules(
        fuel=12,
        house_rules=[
            {"when": "turn_start", "do": "peek", "amount": 2},
            {"when": "sprint", "do": "draw", "only_if": "count_of(roll, 6) > 0"},
            {"when": "bomb", "who": "everyone", "do": "move", "amount": "their_fuel"},
            {"when": "roll", "do": "dice", "only_if": "lead < 0"},
            {"when": "turn_end", "who": "chosen", "do": "steal"},
        ],
    ),
}


def bad_guess(setup, at):
    """Wrong on purpose, and swayed by every kind of outcome, so that any false chance would show as a bias."""
    bombs = at.bombs_to_go[:, None] * np.arange(setup.players)
    return softmax(bombs - at.spaces / 15 - at.rolled / 15 - at.piles[..., :4].sum(axis=2) / 2)


def forced(rules, bots, guess):
    """A match that takes out the luck as this guess measures it, whether or not that pays."""
    match = Match(BOX.start, rules, bots)
    match.luck = RaceLuck(guess)
    return match


@pytest.mark.parametrize("name", RULES)
def test_luck_averages_nothing_under_a_bad_guess(name):
    rules = RULES[name]
    block = forced(rules, [SprintAt(2)] * rules.players, bad_guess).play(range(1000))
    luck = block.columns["win 0"] - block.luck_free("win 0")
    assert luck.std() > 0.1 and abs(luck.mean()) < 3.3 * luck.std() / 1000**0.5


@pytest.mark.parametrize("name", RULES)
def test_taking_notes_changes_no_game(name):
    plain = Match(BOX.start, RULES[name], [Strong()] * RULES[name].players)
    noted = forced(plain.rules, plain.bots, bad_guess).play(range(20))
    assert noted.moves == plain.play(range(20)).moves


@pytest.mark.parametrize("guess", [bad_guess, RaceLuck().guess])
def test_the_wins_agree_with_the_solver(guess):
    rules = Rules.basic(fuel=8)
    wins = run(forced(rules, [Perfect()] * 2, guess), 3000, seed=1, workers=1).wins(0)
    assert abs(wins - solve(rules).wins[0]) < 1.7 * wins.margin


def test_the_wins_agree_with_following_every_game_of_cards_and_house_rules():
    class Habitual(Race):
        def legal_actions(self):
            return self.choices and (SprintAt(2)(self.view(self.current_player), self.choices, None),)

    cards = [card.with_changes(count=1) for card in TRICKS if card.name in ("Thief", "Spy", "Lucky Charm")]
    house = [{"when": "sprint", "do": "draw"}]
    rules = Rules(fuel=3, bombs=2, ending_bomb=2, die_faces=(1, 3), supplies=cards, house_rules=house)
    exact = solver.solve(lambda luck: Habitual(rules, luck).begin()).values[0]
    for guess in (bad_guess, RaceLuck().guess):
        wins = run(forced(rules, [SprintAt(2)] * 2, guess), 2000, seed=1, workers=1).wins(0)
        assert abs(wins - exact) < 1.7 * wins.margin


def test_the_intervals_cover_the_truth_19_times_in_20():
    rules, covered = Rules.basic(fuel=10), []
    exact, match = race_odds(rules, (2, 2)).wins[0], Match(BOX.start, rules, [SprintAt(2)] * 2, BOX.luck)
    for block in blocks(match, 200 * 125, seed=1, workers=1):
        tally = Tally(1)
        tally.add(block.columns, 125)
        covered.append(tally.wins(0).low <= exact <= tally.wins(0).high)
    assert LuckFree("win 0") in tally and 0.92 <= np.mean(covered) <= 0.98


def test_a_guess_that_saves_nothing_falls_back_to_the_plain_count():
    match = partial(Match, BOX.start, Rules(fuel=12), [Strong()] * 2)
    assert run(match(RaceLuck(bad_guess)), 50, 1, workers=1) == run(match(), 50, 1, workers=1)


@pytest.mark.parametrize(("rules", "saved"), [(Rules(), 4), (Rules.basic(), 12), (Rules(players=4), 3)])
def test_the_shipped_guess_saves_games(rules, saved):
    first = (
        simulate(rules, [SelfTaught(learn=False)] * rules.players, games=250, workers=1).to_frame().query("seat == 0")
    )
    assert first.win.var() / (first.win - first.luck).var() > saved


def test_a_race_with_no_draw_has_no_luck():
    rules = Rules(house_rules=[{"when": "turn_start", "do": "actions", "amount": -2}])
    assert not simulate(rules, games=10, workers=1).to_frame().luck.any()
