"""Verdicts that can be read at any step."""

from itertools import pairwise

import numpy as np
import pytest

from designlab import die_race, model
from designlab.model import Answer, Chart, Estimate, Method, question
from designlab.model.estimate import difference, gap, highest
from designlab.play.reports import seats_decision
from designlab.play.tally import Tally


def watched(chance, seed, blocks):
    """The estimate of a coin's chance of heads, after each block of 125 throws."""
    tally, rng = Tally(seed), np.random.default_rng(seed)
    for _ in range(blocks):
        tally.add({"heads": 1.0 * (rng.random(125) < chance)}, 125)
        yield tally.rate("heads")


def test_looking_after_every_block_seldom_gives_a_false_verdict():
    runs = [list(watched(0.5, seed, 32)) for seed in range(150)]
    by_bounds = sum(any(each.side(0.5) for each in run) for run in runs)
    by_intervals = sum(any(not each.low <= 0.5 <= each.high for each in run) for run in runs)
    assert by_bounds <= 0.05 * len(runs) < by_intervals / 3


def test_bounds_only_shrink_so_a_verdict_stands():
    for seed in range(20):
        run = list(watched(0.53, seed, 64))
        for before, after in pairwise(run):
            assert before.bounds[0] <= after.bounds[0] <= after.bounds[1] <= before.bounds[1]
    assert (run[0].side(0.5), run[-1].side(0.5)) == (0, 1)


def test_a_handful_of_games_decides_nothing():
    tally = Tally(1)
    tally.add({"heads": np.ones(16)}, 16)
    assert tally.rate("heads").low > 0.5 and tally.rate("heads").side(0.5) == 0


def test_a_difference_that_has_not_shown_yet_is_not_taken_for_none():
    tally = Tally(1)
    tally.add({"shift": np.zeros(125)}, 125)
    assert tally.mean("shift", (-1, 1)).side(0.01) == 0


@pytest.mark.parametrize("limits", [None, (0, 40)])
@pytest.mark.parametrize(("usual", "rare", "chance"), [(11, 10, 0.01), (0, 1, 0.01), (0, 1, 0.002), (5, 6, 0.3)])
def test_the_intervals_of_an_average_cover_it_even_if_a_value_is_rare(usual, rare, chance, limits):
    rng, truth, by_bounds, by_interval = np.random.default_rng(1), usual + (rare - usual) * chance, 0, 0
    for _ in range(200):
        (tally := Tally(1)).add({"price": np.where(rng.random(500) < chance, rare, usual).astype(float)}, 500)
        average = tally.mean("price", limits)
        by_bounds += average.bounds[0] <= truth <= average.bounds[1]
        by_interval += average.low <= truth <= average.high
    assert by_bounds == 200 and by_interval >= 186


@pytest.mark.parametrize("values", [(0, 1), (0, 0, 0, 0, 0.25, 1), (0.5,) * 30 + (0.6, 1)])
def test_the_bounds_of_an_average_hold_at_every_look_and_are_not_much_wider_than_its_interval(values):
    rng, misses = np.random.default_rng(1), 0
    for _ in range(100):
        (tally := Tally(1)).add({"share": rng.choice(values, 8_000).astype(float)}, 8_000)
        average = tally.mean("share", (0, 1))
        misses += not average.bounds[0] <= np.mean(values) <= average.bounds[1]
        assert average.bounds[1] - average.bounds[0] < 2.2 * (average.high - average.low)
    assert misses <= 5


def test_bounds_that_went_wrong_early_do_not_part_two_figures_that_agree():
    misled, other = Estimate(0.170, 0.166, 0.174, (0.179, 0.179)), Estimate(0.171, 0.167, 0.175, (0.166, 0.177))
    assert difference(misled, other).side() == 0


def test_with_limits_the_bounds_allow_for_a_great_value_that_has_not_shown_yet():
    (tally := Tally(1)).add({"prize": np.zeros(125)}, 125)
    assert tally.mean("prize", (0, 1000)).bounds[1] > 1000 * 0.01


@pytest.mark.parametrize(
    ("first", "margin", "decision"),
    [
        (0.513, 0.002, "The seats are fair"),
        (0.525, 0.004, "The seats are borderline"),
        (0.52, 0.02, ""),
        (0.54, 0.005, "Even out the seats"),
    ],
)
def test_the_whole_interval_must_be_on_one_side_of_the_line_or_close_to_it(first, margin, decision):
    wins = [Estimate(chance, chance - margin, chance + margin) for chance in (first, 1 - first)]
    assert seats_decision(gap(wins), die_race.Rules()) == decision


def test_arithmetic_keeps_the_truth_within_the_bounds():
    one, other = Estimate(5, 4, 6, (3, 7)), Estimate(4, 3.5, 4.5, (3, 8))
    assert difference(one, other).bounds == (-5, 4) and difference(1, one).bounds == (-6, -2)
    assert highest([one, other]).bounds == (3, 8) and gap([one, other, 10]).bounds == (3, 7)
    assert one.rescaled(times=-1).bounds == (-7, -3)


class Coin(model.Rules):
    needs: int = 0


@question("Decides once it has the games that the rules say")
def patient(rules: Coin, games: int = 250, seed: int = 1) -> Answer:
    answer = Answer("So far, so good.", {}, (), Chart("bars", "", ""), Method.simulated(games, seed))
    return answer.deciding("Keep it" if games >= rules.needs else "")


@pytest.mark.parametrize(
    ("settings", "games", "headline"),
    [
        ({}, 250, "Keep it. So far, so good."),
        ({"needs": 400}, 500, "Keep it. So far, so good."),
        ({"needs": 9999}, 4000, "Too early to say. So far, so good."),
        ({"needs": 400, "games": 250}, 250, "Too early to say. So far, so good."),
    ],
)
def test_a_question_plays_on_until_it_decides_or_its_budget_is_spent(settings, games, headline):
    answer = patient(**settings)
    assert (answer.method.games, answer.headline) == (games, headline)
