"""The whole game under random play, and against the exact answers."""

import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import InputError, die_race
from designlab.die_race import Card, Perfect, Rules, SprintAt, Strong, simulate
from designlab.die_race.box import BOX
from designlab.die_race.cards import NAMED_EFFECTS
from designlab.files.places import SHIPPED
from designlab.files.rules_file import header
from designlab.play import RandomBot
from designlab.play.match import Match
from designlab.play.table import Table
from tests.play.conformance import check_random_play

MENUS = {name: field.options() for name, field in Rules.fields().items() if field.kind == "choice"}
RICH = Rules(fuel=12, supplies=[card.with_changes(count=3) for card in Rules().supplies], last_space=40)
PRESETS = sorted((SHIPPED / "data" / "die_race").glob("*.toml"))

new_cards = st.lists(
    st.tuples(st.integers(1, 4), st.integers(0, 3), st.sampled_from(sorted(NAMED_EFFECTS)), st.integers(0, 3)),
    max_size=8,
).map(lambda rows: [Card(name=f"Card {n}", count=c, fuel=f, effect=e, amount=a) for n, (c, f, e, a) in enumerate(rows)])


def agrees(estimate, exact):
    return abs(estimate - exact) <= 1.7 * estimate.margin  # 3.3 standard errors


@pytest.mark.parametrize(("rule", "value"), [(rule, value) for rule, values in MENUS.items() for value in values])
def test_cards_are_conserved_under_each_option(rule, value):
    for players in (2, 3, 6):
        check_random_play(BOX, RICH.with_changes(players=players, **{rule: value}), players)


@given(
    new_cards,
    st.fixed_dictionaries(
        {rule: st.sampled_from(values) for rule, values in MENUS.items()}
        | {"players": st.integers(2, 4), "actions_per_turn": st.integers(1, 4), "max_dice": st.integers(1, 7)}
        | {"die_faces": st.sampled_from([(1, 2, 3, 4, 5, 6), (0, 0, 1), (-2, 3), (4,)])}
        | {"score": st.sampled_from(["value * count * dice", "count - dice", "7"])}
    ),
    st.integers(0, 12),
)
def test_any_deck_of_known_effects_plays_under_any_rules(cards, changes, fuel):
    deck = [Card(name="Fuel", count=fuel, fuel=1), Card(name="Bomb", count=4, effect="bomb"), *cards]
    rules = Rules(deck=deck, last_space=30, turn_limit=40, **changes)
    for seed, bots in enumerate([None, [Strong()] * rules.players, [RandomBot()] * rules.players]):
        check_random_play(BOX, rules, seed, bots)


@pytest.mark.parametrize("path", PRESETS, ids=lambda path: path.stem)
def test_presets_play_and_differ_from_the_default(path):
    rules = Rules.load(path)
    assert (rules == Rules()) == (path.stem == "default") == (header(path)["name"] == "Version 1.1")
    check_random_play(BOX, rules, 1)


@pytest.mark.parametrize(
    ("changes", "sprint_at"),
    [
        ({}, (3, 3, 3)),
        ({"tie_break": "next_bomb", "fuel": 12}, (3, 2, 3)),
        ({"tie_break": "shared", "after_bomb": "turn_ends", "max_dice": 2, "fuel": 16}, (1, 3)),
    ],
)
def test_simulation_agrees_with_the_exact_race_odds(changes, sprint_at):
    rules = Rules.basic(**changes)
    exact = die_race.race_odds(rules, sprint_at=sprint_at)
    result = simulate(rules, [SprintAt(fuel) for fuel in sprint_at], games=5000, workers=1)
    assert all(map(agrees, result.wins, exact.wins))
    assert agrees(result.tie, exact.tie)
    assert agrees(result.turns, exact.turns.mean())


@pytest.mark.parametrize("changes", [{}, {"tie_break": "next_bomb", "after_bomb": "turn_ends", "actions_per_turn": 3}])
def test_simulation_agrees_with_the_solved_duel(changes):
    rules = Rules.basic(fuel=10, **changes)
    result = simulate(rules, [Perfect()] * 2, games=6000, workers=1)
    assert agrees(result.wins[0], die_race.solve_duel(rules).first_player_wins)


def test_perfect_play_refuses_the_full_deck():
    with pytest.raises(InputError, match="basic game"):
        simulate(Rules(), [Perfect(), Strong()], games=10)


def test_a_match_travels_light_to_a_worker_and_plays_the_same_there():
    match = Match(BOX.start, Rules.basic(fuel=10), (Perfect(), Strong()))
    results, parcel = [match(seed) for seed in range(20)], pickle.dumps(match)
    assert len(parcel) < 5000
    assert [pickle.loads(parcel)(seed) for seed in range(20)] == results


def test_a_designers_bot_is_a_plain_function():
    def three_and_go(view, actions, rng):
        return die_race.Sprint(3) if view.pile.fuel == 3 else actions[0]

    mine, built_in = (simulate(Rules.basic(), [bot] * 2, games=50) for bot in (three_and_go, SprintAt(3)))
    assert mine.tally.counts == built_in.tally.counts


def test_a_bots_illegal_move_is_named():
    with pytest.raises(InputError, match=r"“Sprint with 9 dice” is not a legal action now. Choose from: Scavenge"):
        simulate(Rules(), [lambda view, actions, rng: die_race.Sprint(9)] * 2, games=10)


def test_undo_takes_the_table_back_move_by_move():
    table, rng, history = Table(BOX, RICH, [None, Strong()], seed=3), Random(1), []
    while choices := table.choices():
        history.append((table.game.view(0), list(table.game.log)))
        table = table.after(rng.choice(choices)[0])
    assert len(history) > 10
    for before in reversed(history):
        table = table.undone()
        assert (table.game.view(0), table.game.log) == before
