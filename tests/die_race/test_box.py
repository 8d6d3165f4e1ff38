"""The whole game under random play, and against the exact answers."""

import os
import subprocess
import sys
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
from designlab.play.table import Table
from tests.play.conformance import check_random_play

MENUS = {name: field.options() for name, field in Rules.fields().items() if field.kind == "choice"}
RICH = Rules(fuel=12, supplies=[card.with_changes(count=3) for card in Rules().supplies], last_space=40)
PRESETS = sorted((SHIPPED / "data" / "die_race").glob("*.toml"))

SECRETS = [
    {"when": "turn_start", "who": "others", "do": "move", "amount": "their_fuel"},
    {"when": "turn_end", "who": "chosen", "do": "steal", "only_if": "fuel > 1"},
    {"when": "scavenge", "who": "everyone", "do": "peek", "only_if": "lead < 0"},
]
TANKER = Card(name="Tanker", fuel=20, count=3)
CAPTURED = {"capture_output": True, "text": True, "check": True}
AT_THE_LIMITS = """[simulate(rules, [SprintAt(100), RandomBot(), *[SprintAt(2)] * 4], 2).to_frame().score.tolist()
    for rules in (RICH.with_changes(house_rules=SECRETS, bomb_spacing="one_per_pile"),
    Rules(fuel=90, supplies=[TANKER], max_dice=100, starting_fuel=[90], roll_fuel="when_drawn"))]"""

new_cards = st.lists(
    st.tuples(st.integers(1, 4), st.integers(0, 3), st.sampled_from(sorted(NAMED_EFFECTS)), st.integers(0, 3)),
    max_size=8,
).map(lambda rows: [Card(name=f"Card {n}", count=c, fuel=f, effect=e, amount=a) for n, (c, f, e, a) in enumerate(rows)])


def agrees(estimate, exact):
    return abs(estimate - exact) <= 1.7 * estimate.margin  # 3.3 standard errors


@pytest.mark.parametrize(("rule", "value"), [(rule, value) for rule, values in MENUS.items() for value in values])
def test_cards_are_conserved_under_each_option(rule, value):
    for players in (2, 3, 6):
        check_random_play(
            BOX, RICH.with_changes(players=players, **{rule: value}), players, ([Strong(), SprintAt(2)] * 3)[:players]
        )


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
    for seed, bots in enumerate([[bot] * rules.players for bot in (SprintAt(2), Strong(), RandomBot())]):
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


@pytest.mark.parametrize("changes", [{}, {"roll_fuel": "when_drawn", "players": 3}, {"house_rules": SECRETS}])
@pytest.mark.parametrize("bot", [Strong(), SprintAt(3)], ids=str)
def test_a_compiled_bot_chooses_just_as_it_does_from_its_view_alone(bot, changes):
    """So it uses no hidden card, and a designer's own bot can hand a decision on to it."""
    rules = RICH.with_changes(supplies=[*RICH.supplies, *Card.examples().values()], **changes)
    inside, outside = (simulate(rules, [each] * rules.players, 15) for each in (bot, lambda *decision: bot(*decision)))
    assert inside.events().equals(outside.events())


def test_the_engine_stays_within_its_arrays_and_runs_as_python(tmp_path):
    """As Python, NumPy checks each index. The same seeds give the same games as compiled code does."""
    program = f"from tests.die_race.test_box import *; print({AT_THE_LIMITS})"
    plain = subprocess.run([sys.executable, "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, **CAPTURED)
    assert plain.stdout.strip() == str(eval(AT_THE_LIMITS))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"house_rules": [{"when": "turn_start", "do": "move", "amount": "10 ** 12"}] * 50}, "adds up to"),
        ({"house_rules": [{"when": "turn_start", "do": "move", "amount": "10 ** 12 * turn"}]}, "past the limit"),
        ({"house_rules": [{"when": "turn_start", "do": "move", "amount": "6 // (turn - 3)"}]}, "divides by zero"),
        ({"house_rules": [{"when": "sprint", "do": "move", "amount": "distance / 7"}]}, "not a whole number"),
        ({"house_rules": [{"when": "roll", "do": "dice", "amount": 100}]}, "limit is 100"),
        ({"house_rules": [{"when": when, "do": "actions"} for when in ("scavenge", "sprint", "bomb")]}, "for ever"),
        ({"roll_fuel": "when_drawn", "die_faces": range(50), "max_dice": 20, "supplies": [TANKER]}, "Tanker has 20"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(changes, cause):
    with pytest.raises(InputError, match=cause):
        simulate(Rules(fuel=2000, **changes), [SprintAt(1)] * 2, games=20)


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
