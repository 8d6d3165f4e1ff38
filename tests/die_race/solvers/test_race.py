from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import InputError, die_race
from designlab.die_race import Rules, race_odds
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import small_games


def close(expected):
    return pytest.approx(expected, abs=1e-12)


def every_game(rules, sprint_at):
    """Each measure, added up over every deck and every roll."""
    sums = Counter()
    for chance, distances, sprints, drawer, turns, fuel_left in plain.games(rules, sprint_at):
        leaders = [seat for seat, distance in enumerate(distances) if distance == max(distances)]
        shares = plain.shares(rules, rules.tie_break, leaders, drawer, fuel_left, len(sprint_at))
        tie, spare = len(leaders) > 1, rules.bombs - rules.ending_bomb
        measures = {
            "tie": tie,
            "all on 0": not any(distances),
            "outsider": tie and drawer not in leaders,
            "changes hands": tie * (1 - shares.get(drawer, 0)),
            "draws": tie * Fraction(fuel_left + spare + 1, spare + 1),
            "overflow": max(distances) > rules.last_space,
            "someone never": 0 in sprints,
            ("turns", turns): 1,
            ("drawer", drawer): 1,
        }
        for seat, distance in enumerate(distances):
            measures |= {("wins", seat): shares.get(seat, 0), ("never", seat): not sprints[seat], (seat, distance): 1}
        sums.update({name: chance * value for name, value in measures.items()})
    return sums


@given(small_games(), st.lists(st.integers(1, 3), min_size=2, max_size=4))
def test_every_measure_agrees_with_playing_every_game(rules, sprint_at):
    rules = rules.with_changes(fuel=rules.fuel + 2, last_space=5)
    odds, sums, seats = race_odds(rules, sprint_at), every_game(rules, sprint_at), range(len(sprint_at))
    assert odds.wins == close([sums["wins", seat] for seat in seats])
    assert odds.finish.final_bomb == close([sums["drawer", seat] for seat in seats])
    assert (odds.tie, odds.all_on_zero, odds.overflow) == close((sums["tie"], sums["all on 0"], sums["overflow"]))
    assert odds.finish.outsider == close(sums["outsider"])
    assert odds.finish.changes_hands(rules.tie_break) == close(sums["changes hands"])
    assert odds.never_sprints == tuple(sums["never", seat] for seat in seats)
    assert odds.someone_never_sprints == sums["someone never"]
    assert all(chance == sums["turns", turns] for turns, chance in odds.turns.items())
    for seat, chances in enumerate(odds.distances):
        assert chances.tolist() == close([sums[seat, distance] for distance in range(len(chances))])
    if rules.bombs > rules.ending_bomb:
        assert odds.finish.extra_draws * odds.tie == close(sums["draws"])


def test_known_values():
    odds = race_odds(Rules.basic(), sprint_at=(3, 3, 3))
    assert (*odds.wins, odds.tie) == pytest.approx((0.376886442, 0.327221197, 0.295892360, 0.221135649), abs=1e-9)
    next_bomb = race_odds(Rules.basic(tie_break="next_bomb"), sprint_at=(3, 3, 3))
    assert next_bomb.wins == pytest.approx((0.378579520, 0.327634298, 0.293786183), abs=1e-9)


def test_a_larger_deck_agrees_with_enumeration_in_fractions():
    rules = Rules.basic(fuel=20, max_dice=3, tie_break="next_bomb")
    wins, tie = plain.race_wins(rules, (2, 4, 3))
    odds = race_odds(rules, (2, 4, 3))
    assert (*odds.wins, odds.tie) == close((*wins, tie))


@pytest.mark.parametrize("changes", [{"tie_break": "next_bomb"}, {"after_bomb": "turn_ends", "max_dice": 2}])
def test_the_simulated_game_agrees(changes):
    rules, sprint_at = Rules.basic(fuel=16, **changes), (2, 3, 2)
    odds = race_odds(rules, sprint_at)
    played = die_race.simulate(rules, bots=[die_race.SprintAt(held) for held in sprint_at], games=2_000, seed=1)
    pairs = zip((*odds.wins, odds.tie, odds.turns.mean()), (*played.wins, played.tie, played.turns), strict=True)
    assert all(abs(exact - estimate) < 2 * estimate.margin for exact, estimate in pairs)


@pytest.mark.parametrize(
    ("rules", "sprint_at", "reason"),
    [
        (Rules.basic(), (3,), "from 2 to 6"),
        (Rules.basic(), (3, 0), "Each number in sprint_at"),
        (Rules.basic(), 3, "a number for each seat"),
        (Rules.basic(players=4), (3, 3, 3), "for 4 players"),
        (Rules.basic(fuel=4_000), (3, 3), "limit"),
        (Rules.basic(fuel=300, bombs=60, ending_bomb=50), (3, 3), "earlier ending bomb"),
        (Rules.basic(score="value * 1000000"), (1, 1), "smaller scores"),
    ],
)
def test_refusals(rules, sprint_at, reason):
    with pytest.raises(InputError, match=reason):
        race_odds(rules, sprint_at)


@pytest.mark.parametrize("rule", ["longest_sprint", "nonsense"])
def test_a_tie_rule_that_the_solver_cannot_follow_is_refused(rule):
    with pytest.raises(InputError, match=f"not '{rule}'"):
        race_odds(Rules.basic(fuel=10), (3, 3)).finish.wins(rule)
