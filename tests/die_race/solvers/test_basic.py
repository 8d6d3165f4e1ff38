import pytest

from designlab import InputError, production
from designlab.die_race import Card, Rules, race_odds, solve_duel, solve_solo
from designlab.die_race.solvers.basic import basic_rules, left_out

SOLVERS = [solve_solo, solve_duel, lambda rules: race_odds(rules, (2, 2))]


@pytest.mark.parametrize("solve", SOLVERS)
@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (Rules(fuel=4), r"10 supply cards.*with_changes\(supplies=\(\)\)"),
        (Rules.basic(4, roll_fuel="when_drawn"), "Fuel is rolled: when it is drawn.*roll_fuel='at_sprint'"),
        (Rules.basic(4, past_the_end="stop"), "vehicles stop there"),
        (Rules.basic(4, past_the_end="first_wins"), "the first there wins"),
        (Rules.basic(4, house_rules=[{"when": "bomb", "do": "move"}]), "house rules"),
        (Rules.basic(4, last_sprint=True), "A last sprint: yes"),
        (Rules.basic(4, die_faces=(-1, 2)), "forwards or nowhere"),
        (production.Rules(), "needs the rules of Die Race 2000"),
    ],
)
def test_no_solver_drops_a_rule(solve, rules, reason):
    with pytest.raises(InputError, match=reason):
        solve(rules)


def test_the_basic_game_keeps_all_that_is_covered():
    rules = Rules(fuel=12, max_dice=3, roll_fuel="when_drawn", past_the_end="stop")
    assert len(left_out(rules)) == 3
    assert basic_rules(rules) == Rules.basic(fuel=12, max_dice=3)


def test_a_supply_card_with_no_copies_is_not_in_the_game():
    assert left_out(Rules(supplies=(Card(name="Spare", count=0, fuel=2),))) == []


@pytest.mark.parametrize("solve", SOLVERS)
def test_a_rule_that_no_solver_has_heard_of_is_refused(solve, monkeypatch):
    class Windy(Rules):
        wind: int = 0

    monkeypatch.setattr(Rules, "basic", classmethod(lambda cls, **changes: Windy(supplies=(), **changes)))
    with pytest.raises(InputError, match="Wind: 2"):
        solve(Windy(fuel=4, supplies=(), wind=2))
