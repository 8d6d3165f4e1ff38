from collections import defaultdict
from functools import cache
from itertools import product

import pytest
from pytest import approx

from designlab import InputError
from designlab.model import progress
from designlab.own_game import push_your_luck, stopping
from designlab.own_game.questions import when_to_stop

PIG = {"roll": "d6", "bust": "sum(dice) == 1", "gain": "sum(dice)"}
GEMS = {"bag": "gem: 4, snake: 3", "bust": "snake >= 2", "gain": "2 * gem"}
SKULLS = {"roll": "2d[1, 2, skull, blank]", "bust": "skull", "gain": "sum(dice)", "strikes": 2}


# A plain game gives the equally likely next (gain, bad) places; None is a bust.
def pig(gain, _):
    return [None if face == 1 else (gain + face, 0) for face in range(1, 7)]


def gems(gain, snakes):
    return [(gain + 2, snakes)] * (4 - gain // 2) + [None if snakes else (gain, 1)] * (3 - snakes)


def skulls(gain, struck):
    rolls = product([(1, 0), (2, 0), (0, 1), (0, 0)], repeat=2)
    after = [(gain + a + b, struck + x + y) for (a, x), (b, y) in rolls]
    return [None if place[1] >= 2 else place for place in after if place != (gain, struck)]


def turn(game, worth, stops, enough=60):
    """The average of worth(gain), a tuple. `stops` is a number of points, or None for the best first item."""

    @cache
    def going(place):
        results = [worth(0) if after is None else deciding(after) for after in game(*place)]
        return tuple(sum(column) / len(results) for column in zip(*results, strict=True))

    def deciding(place):
        if place[0] >= min(enough, stops or enough):
            return worth(place[0])
        return going(place) if stops or going(place)[0] > worth(place[0])[0] + 1e-12 else worth(place[0])

    return going((0, 0))


def race(game, goal, habits=(None, None), best=None):
    """(the mover's wins as `best` judges them, the true wins, turns), by going over each position until it settles."""
    table = defaultdict(lambda: (0.5, 0.5, 0))
    for i, j in sorted(product(range(goal), repeat=2), key=sum, reverse=True):
        for _, (seat, me, rival) in product(range(24), [(0, i, j), (1, j, i), (1, i, j), (0, j, i)]):

            def worth(gain, seat=seat, me=me, rival=rival):
                if me + gain >= goal:
                    return 1, 1, 1
                _, wins, turns = table[after := (1 - seat, rival, me + gain)]
                return 1 - (best or table)[after][1], 1 - wins, 1 + turns

            table[seat, me, rival] = turn(game, worth, habits[seat], goal - me)
    return table


@pytest.mark.parametrize(("settings", "game"), [(PIG, pig), (GEMS, gems), (SKULLS, skulls)])
def test_best_play_and_habits_match_plain_recursion(settings, game):
    solved = push_your_luck(**settings, goal=7, habit=3)
    assert (solved.best_turn,) == approx(turn(game, lambda gain: (gain,), None))
    assert (solved.habit_turn,) == approx(turn(game, lambda gain: (gain,), 3))
    best = race(game, 7)
    first, second = (race(game, 7, habits, best)[0, 0, 0][1] for habits in [(3, None), (None, 3)])
    assert (solved.first_player_wins, solved.race.turns) == approx(best[0, 0, 0][1:])
    assert solved.race.habit_wins == approx((first + 1 - second) / 2)
    assert push_your_luck(**settings).habit_turn == approx(max(turn(game, lambda g: (g,), n)[0] for n in range(1, 30)))


def test_pig():
    answer = when_to_stop(**when_to_stop.presets["Pig"])
    assert answer.metrics["First player wins"] == approx(0.530592725, abs=1e-9)
    assert answer.metrics["Best average turn"] == approx(8.141795, abs=1e-6)
    assert answer.headline.startswith(
        "Keep rolling one 6-sided die: bust if, in one roll, the total of the dice is exactly 1; each roll adds the "
        "total of the dice. Stop at 20 points,"
    )
    assert list(answer.rows[1].values()) == approx([2, 1 / 6, 25 / 36, 8 * 25 / 36])


def test_a_repeated_number_busts():
    answer = when_to_stop(**when_to_stop.presets["A repeated number busts"])
    assert answer.metrics["Best average turn"] == approx(18.565218, abs=1e-6)
    assert len(answer.rows) == 7


def test_a_bag_needs_no_bust():
    solved = push_your_luck(bag="1: 1, -2: 1", gain="sum(hand)")
    assert (solved.best_turn, solved.busts, solved.first_player_wins) == (0, 0, None)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (PIG | {"bag": "gem: 1"}, "either dice"),
        (PIG | {"bust": ""}, "never a reason to stop"),
        (PIG | {"bust": "sum(dice) > 0"}, "gain anything"),
        (PIG | {"gain": "3 - sum(dice)"}, "take away"),
        (PIG | {"gain": "d6"}, "cannot have dice"),
        (PIG | {"goal": 1000}, "goal of about 400"),
        (PIG | {"gain": "sum(dice) - 2"}, "unclear whether the turn scores"),
        (GEMS | {"gain": "gem - 10 * (snake >= 2)"}, "unclear whether the turn scores"),
        (SKULLS | {"bust": "1 < skull", "strikes": 1}, r"bust skull, with 2 strikes.*1 < count_of\(dice, skull\)"),
        (SKULLS | {"bust": "skull >= 2", "strikes": 1}, r"bust skull, with 2 strikes.*count_of\(dice, skull\) >= 2"),
        (GEMS | {"strikes": 2}, "never reaches"),
        (GEMS | {"gain": "gem - snake", "goal": 5}, "cannot lose points"),
    ],
)
def test_a_game_that_cannot_be_solved_says_why(settings, cause):
    with pytest.raises(InputError, match=cause):
        push_your_luck(**settings)


@pytest.mark.parametrize(
    "settings",
    [
        PIG | {"roll": "d100"},
        PIG | {"roll": "d20", "strikes": 5},
        {"bag": "playing-cards.csv", "bust": "largest_set(suit) >= 4", "gain": "sum(rank)"},
        {"bag": "a: 40, b: 40, c: 40, snake: 3", "bust": "snake >= 2", "gain": "a + 2 * b + 3 * c"},
    ],
)
def test_a_turn_that_is_too_large_is_refused_before_it_is_followed(settings):
    reports = []
    with progress.watching(lambda *report: reports.append(report)), pytest.raises(InputError, match="300,000 moves"):
        push_your_luck(**settings)
    assert not reports


def test_a_player_who_cannot_lose_does_not_dawdle():
    assert push_your_luck(bag="gem: 3", gain="gem", goal=5).race.turns == 3


def test_a_roll_that_scores_nothing_is_no_reason_to_stop():
    answer = when_to_stop(luck_with="d[gold, blank, skull]", luck_bust="skull", luck_gain="gold", goal=0)
    assert "Stop at 1 point," in answer.headline


def test_the_best_habit_is_found_among_many(monkeypatch):
    monkeypatch.setattr(stopping, "MOST_HABITS", 20)
    solved = push_your_luck(roll="2d4", bust="sum(dice) == 2", gain="sum(dice)")
    assert solved.habit == sum(a + b for a, b in product(range(1, 5), repeat=2)) - 2
    assert solved.habit_turn == approx(solved.best_turn)


def test_a_gain_that_names_the_bust_says_what_a_bust_scores():
    answer = when_to_stop(luck_gain="-10 if sum(dice) == 1 else sum(dice)")
    assert answer.metrics["Best average turn"] == approx(25 / 9)
    assert "worth −10. Stop at 10 points" in answer.headline and "leaves out the score that wins" in answer.notice


@pytest.mark.parametrize("gain", ["3 if sum(dice) == 1 else sum(dice)", "sum(dice) if sum(dice) > 1 else 3"])
def test_a_bust_can_score_a_consolation(gain):
    (best,) = turn(pig, lambda points: (points or 3,), None)
    assert push_your_luck(**PIG | {"gain": gain}).best_turn == approx(best)


def test_a_bust_from_a_bag_can_keep_part_of_the_hand():
    def best(gem, snake):
        left = {(gem + 1, snake): 4 - gem, (gem, snake + 1): 3 - snake}
        if snake == 2:
            return gem // 2
        return max(2 * gem, sum(n * best(*hand) for hand, n in left.items() if n) / sum(left.values()))

    assert push_your_luck(**GEMS | {"gain": "gem // 2 if snake >= 2 else 2 * gem"}).best_turn == approx(best(0, 0))


def test_a_choice_that_is_not_about_the_bust_leaves_a_bust_at_nothing():
    odd = push_your_luck(**PIG | {"gain": "2 if sum(dice) < 4 else 5"})
    assert odd.best_turn == approx(push_your_luck(**PIG | {"roll": "d[1, 2, 2, 5, 5, 5]"}).best_turn)
