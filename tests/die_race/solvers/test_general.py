from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import InputError
from designlab.die_race import Perfect, Rules, SprintAt, race_odds, simulate, solve, solve_duel, solve_solo
from designlab.die_race.engine.race import Race, deal
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.solvers.general import solution
from designlab.play import solver
from tests.die_race.solvers.variants import small_games

BY_SEAT = partial(st.lists, max_size=2)
STARTS = st.fixed_dictionaries(
    {
        "head_start": BY_SEAT(st.integers(0, 9)),
        "starting_fuel": BY_SEAT(st.integers(0, 1)),
        "first_turn_actions": BY_SEAT(st.integers(1, 4)),
    }
)


def by_habit(rules, sprint_at, luck):
    """A race in which each seat's only legal move is that of its habit."""

    class Habitual(Race):
        def legal_actions(self):
            actions = super().legal_actions()
            return actions and (actions[SprintAt(sprint_at[self.current_player]).choose(self)],)

        def apply(self, action):
            self._advance(super().legal_actions().index(action))

    return Habitual(setup_for(rules), luck).begin()


def tiny(rules, **changes):
    return rules.with_changes(fuel=max(2, min(rules.fuel, 4)), **changes)


def house(when, do, amount, **more):
    return {"house_rules": [{"when": when, "do": do, "amount": amount, **more}]}


@pytest.mark.parametrize(
    ("fuel", "changes", "first_wins"),
    [
        (6, {}, 0.596935932),
        (6, {"head_start": (0, 3)}, 0.318787253),
        (6, {"starting_fuel": (0, 1)}, 0.429364127),
        (6, {"first_turn_actions": (1,)}, 0.479590743),
        (6, house("bomb", "move", "-5", who="me"), 0.512369868),
        (4, {"bomb_hits": "drawer"}, 0.547354497),
        (4, {"last_sprint": True}, 0.472486772),
        (4, {"tie_break": "later_seat"}, 0.453020282),
        (4, house("turn_start", "actions", "1", only_if="lead < 0"), 0.537566138),
        (4, house("turn_end", "move", "fuel"), 0.604883157),
        (4, house("bomb", "move", "2 * their_fuel", who="everyone"), 0.636596120),
        (4, house("sprint", "move", "-distance", only_if="count_of(roll, 1) >= 2"), 0.552943122),
    ],
)
def test_the_first_players_chance_in_a_small_game(fuel, changes, first_wins):
    assert solve(Rules.basic(fuel=fuel, **changes)).wins[0] == pytest.approx(first_wins, abs=1e-9)


@given(small_games(), STARTS)
def test_the_duel_solver_equals_the_general_one(rules, start):
    rules = tiny(rules, **start)
    first, *_ = solution(partial(deal, rules)).values
    assert solve_duel(rules).first_player_wins == pytest.approx(first, abs=1e-12) == solve(rules).wins[0]


@given(
    small_games(),
    st.lists(st.integers(1, 3), min_size=2, max_size=3),
    st.sampled_from(["", "tied_drawer", "later_seat"]),
)
def test_race_odds_equal_the_general_solver_where_each_seat_has_one_move(rules, sprint_at, tie_break):
    rules = tiny(rules, players=len(sprint_at), tie_break=tie_break or rules.tie_break)
    *wins, tie, turns = solution(partial(by_habit, rules, sprint_at)).values
    odds = race_odds(rules, sprint_at)
    assert (*odds.wins, odds.tie, float(odds.turns.mean())) == pytest.approx((*wins, tie, turns), abs=1e-12)


@given(small_games())
def test_the_solo_solver_equals_the_general_one_where_the_rival_never_acts(rules):
    idle_rival = {"when": "turn_start", "do": "actions", "amount": -10, "only_if": "turn % 2 == 0"}
    alone = tiny(rules, house_rules=[idle_rival])
    (distance, _) = solver.solve(partial(deal, alone), lambda race: race.positions).values
    assert float(solve_solo(tiny(rules)).distance) == pytest.approx(distance)


def test_ties_and_turns_agree_between_the_solvers():
    rules = Rules.basic(fuel=4, first_turn_actions=(3, 1), after_bomb="turn_ends")
    solved = solve(rules)
    assert (*solved.wins, solved.tie, solved.turns) == pytest.approx(solution(partial(deal, rules)).values)


def test_perfect_plays_any_start():
    rules = Rules.basic(fuel=14, head_start=(0, 4), starting_fuel=(1, 0), first_turn_actions=(3, 1))
    wins = simulate(rules, [Perfect()] * 2, games=4000, workers=1).wins[0]
    assert abs(wins - solve_duel(rules).first_player_wins) < 1.7 * wins.margin


def test_a_simulation_of_cards_and_house_rules_agrees_with_following_every_game():
    supplies = [{"name": "Thief", "do": "steal"}, {"name": "Spy", "do": "peek", "amount": 2}]
    house = [{"when": "roll", "do": "dice", "only_if": "last"}]
    rules = Rules(fuel=3, die_faces=(1, 3), supplies=supplies, house_rules=house, bomb_spacing="one_per_pile")
    exact = solver.solve(partial(by_habit, rules, (2, 2))).values[0]
    wins = simulate(rules, [SprintAt(2)] * 2, games=3000, workers=1).wins[0]
    assert abs(wins - exact) < 1.7 * wins.margin


@pytest.mark.parametrize("rules", [Rules(), Rules.basic(players=3), Rules.basic(fuel=12, last_sprint=True)])
def test_a_large_game_is_refused_before_it_is_tried(rules, monkeypatch):
    monkeypatch.setattr(solver, "solve", None)
    with pytest.raises(InputError, match="too large to solve"):
        solve(rules)
