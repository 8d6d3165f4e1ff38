"""The shipped player's strength, and its teaching for other rules."""

import numpy as np
import pytest

from designlab.die_race import Perfect, Rules, SelfTaught, SprintAt, Strong, simulate
from designlab.die_race.bots import curriculum, self_taught
from designlab.die_race.bots.players import shipped_weights
from designlab.die_race.box import BOX
from designlab.model import progress
from designlab.model.cache import Store
from designlab.play.simulation import run
from tests.die_race.scripted import BOMB, FUEL, NITROUS, Scripted

AS_SHIPPED = {"LESSONS": (40, 80), "DECISIONS_AT_A_TABLE": 2_000}


def wins(rules, bot, rival, games):
    return run(BOX.challenge(rules, bot, rival), games, seed=1).rate("win")


@pytest.fixture
def afresh(monkeypatch, tmp_path):
    """A function that forgets every player that has been taught."""

    def forget(folder):
        monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path / folder))
        monkeypatch.setattr(self_taught, "TAUGHT", Store("taught player", keep=4))

    forget("first")
    return forget


def test_the_shipped_player_nearly_holds_its_own_against_perfect_play():
    assert wins(Rules.basic(fuel=24), Strong(), Perfect(), 1500).high > 0.49


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_habit_comes_near_a_fair_share_at_its_table(players):
    assert max(wins(Rules(players=players), SprintAt(fuel), Strong(), 500) for fuel in range(2, 7)) < 0.85 / players


def test_it_boosts_a_big_sprint_and_digs_for_the_last_bomb_when_far_ahead():
    def move(game):
        return str(Strong()(game.view(0), game.legal_actions(), None))

    assert move(Scripted([FUEL] * 5 + [NITROUS], dice=[5] * 5).press("Sprint with 5 dice")) == f"Use {NITROUS}"
    assert move(Scripted([FUEL], [FUEL], deck=[FUEL, BOMB, BOMB], bombs_drawn=2, positions=(12, 0))) == "Scavenge"


def test_teaching_finds_the_true_edge_of_the_first_seat_under_a_strong_catch_up_rule(afresh, monkeypatch):
    """The true value is from backward induction over every position of this duel."""
    for name, value in AS_SHIPPED.items():
        monkeypatch.setattr(self_taught, name, value)
    rules = Rules.basic(house_rules=[{"when": "roll", "do": "dice", "amount": 3, "only_if": "lead <= -8"}])
    assert abs(simulate(rules, games=40_000).wins[0] - 0.521539) < 0.015
    assert wins(rules, SelfTaught(), Strong(), 2000).low > 0.55


def test_teaching_can_be_cancelled_and_gives_one_player_whatever_was_learned_before(afresh):
    def cancel(*_):
        raise progress.Cancelled

    rules = Rules.basic(fuel=7, max_dice=3)
    with progress.watching(cancel), pytest.raises(progress.Cancelled):
        SelfTaught().for_rules(rules)
    cold = SelfTaught().for_rules(rules)
    afresh("second")
    other, warm = SelfTaught(seed=2).for_rules(rules), SelfTaught().for_rules(rules)
    assert warm is not cold and np.array_equal(cold.weights, warm.weights)
    assert not np.array_equal(cold.weights, other.weights)


def test_one_teaching_serves_every_table_and_the_standard_rules_need_none(afresh):
    taught = SelfTaught().for_rules(Rules.basic(fuel=7))
    assert SelfTaught().for_rules(Rules.basic(fuel=7, players=4, last_space=99, fair_gap=3)) is taught
    assert SelfTaught().for_rules(Rules(players=3, head_start=(0, 2))).weights is shipped_weights()


def test_lessons_go_on_only_while_they_help(afresh, monkeypatch):
    edges = [0.05, 0.004, 0.004, 0.03]  # one poor exam after a great gain does not stop it
    monkeypatch.setattr(self_taught, "LESSONS", (1, 1, 1, 1))
    monkeypatch.setattr(self_taught, "_edge", lambda *_: edges.pop(0))
    SelfTaught().for_rules(Rules.basic(fuel=7))
    assert edges == [0.03]


def test_the_shipped_player_can_be_taught_again_and_has_met_no_house_rule():
    assert curriculum.teach_from_nothing(rounds=2).shape == shipped_weights().shape
    assert "house_rules" not in {name for _, name, _ in curriculum.STARTS + curriculum.CHANGES}


def test_the_wordings_of_a_card_share_a_teaching_only_among_the_standard_supplies(afresh):
    def shares(rules):
        reworded = rules.with_changes(dynamite_takes="three", dynamite_picks="victim", suppression_keeps="half")
        return SelfTaught().for_rules(rules) is SelfTaught().for_rules(reworded)

    usual = Rules(fuel=7)
    assert shares(usual)
    assert not shares(usual.with_changes(supplies=[card.with_changes(count=5) for card in usual.supplies]))
