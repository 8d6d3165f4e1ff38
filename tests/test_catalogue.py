"""Every question, with every control at both of its ends, and against every rule."""

import re
import subprocess
import sys
from importlib import import_module

import pytest

from designlab import InputError, catalogue, die_race
from designlab.session.request import Request
from designlab.views import display, exports
from tests.few_games import cut_short
from tests.topics import questions_in

# Small games and few of them, to keep this quick.
SMALL = {"fuel": 8, "max_dice": 2, "games": 10, "quarters": 1, "turn_limit": 150, "seed_cubes": 6, "goal": 10}
POSITION = {"fuel_left": 4, "pile": 1, "rival_pile": 0, "lead": 0, "bombs_drawn": 1, "drawn": 4, "span": 4}
QUESTIONS = pytest.mark.parametrize("question", catalogue.QUESTIONS.values(), ids=catalogue.QUESTIONS)

# Ends that contradict the other settings, or pass a limit. Any other refusal is a fault.
REASONS = (
    "needs a spare|the deck has only|ends the game, so|cannot hold|cannot be among|at most \\d+ cards",
    "this position needs|has no seat|only if it was drawn|has columns for|after fixed rounds|past the limit",
    "no sprints to check|cannot be all|cannot be counted from the deck|solved only for the basic game",
    "depends on the dice",
)


@pytest.fixture(scope="module", autouse=True)
def few_games(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESIGNLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        cut_short(patch)
        yield


def small(question):
    own = POSITION if question.rules_type is die_race.Rules else {}
    return {name: value for name, value in (SMALL | own).items() if name in question.fields}


def ends(field):
    options = field.options()
    return options if field.kind == "choice" else options[:1] + options[-1:]


def moves_of(question, now):
    """A simulation takes its time, so the rules that are folded away change together, to their nth choices."""
    fields = question.fields.values()
    folded = [f for f in fields if question.simulated and f.name in question.uses and f.name not in question.main]
    menus = {field.name: field.options() for field in folded if not field.is_number and field.options()}
    together = [{name: menu[n % len(menu)] for name, menu in menus.items()} for n in range(1, 6)] if menus else []
    return together + [{f.name: end} for f in fields if f not in folded for end in ends(f) if end != now[f.name]]


@QUESTIONS
def test_each_end_gives_an_answer_or_a_known_refusal(question):
    start = Request(question, question.rules_type()).with_changes(**small(question))
    usual = start.result()
    assert usual.answer.headline and usual.answer.rows
    assert all(exports.export(question.title, usual, kind) for kind in ("csv", "json"))

    for move in [*moves_of(question, start.values()), *question.presets.values()]:
        try:
            result = start.with_changes(**move).result()
        except InputError as refusal:
            assert re.search("|".join(REASONS), str(refusal)), move
        else:
            assert " nan" not in display.content(result)["summary"], move


TEXT_BOXES = [
    (question.name, field.name)
    for question in catalogue.QUESTIONS.values()
    for field in question.fields.values()
    if field.kind in ("text", "numbers", "formula", "file")
]


@pytest.mark.parametrize(("name", "box"), TEXT_BOXES)
def test_nonsense_in_a_text_box_is_refused(name, box):
    question = catalogue.QUESTIONS[name]
    with pytest.raises(InputError, match=r"\?"):
        question(**small(question) | {box: "?"})


CHANGES = {
    "die_faces": [(1, 4)],
    "wild_faces": [(1,)],
    "score": ["value + count"],
    "head_start": [(0, 2)],
    "starting_fuel": [(0, 1)],
    "first_turn_actions": [(1,)],
    "house_rules": [[{"when": "roll", "do": "dice"}]],
    "supplies": [[{"name": "Can", "fuel": 2}]],
}
BASE = die_race.Rules.basic(fuel=8, max_dice=2, last_space=9)


def other_rules():
    """One or more other values for each rule, so that a new rule is tried as soon as it is added."""
    for name, field in BASE.fields().items():
        others = [value for value in field.options() if value != getattr(BASE, name)]
        for value in CHANGES.get(name) or (others[:1] if field.is_number else others):
            try:
                yield name, BASE.with_changes(**{name: value})
            except InputError:
                yield name, BASE.with_changes(**{name: value + 4})


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("keep", {"die_faces": (1, 2, 3, 4)}),
        ("keep", {"die_faces": (0, 0, 2, 4, 6, 8)}),
        ("bomb-risk", {"ending_bomb": 1}),
        ("quarter-prices", {"least_shipment": 3}),
    ],
)
def test_a_question_does_not_refuse_its_own_defaults(name, changes):
    assert catalogue.QUESTIONS[name](**changes).metrics


def test_every_rule_is_tried():
    one_choice = {name for name, field in BASE.fields().items() if len(field.setting.choices or "ab") == 1}
    assert {name for name, _ in other_rules()} == BASE.fields().keys() - one_choice


@pytest.mark.parametrize("name", ["game-draws", "bomb-gaps", "stacked-deck"])
def test_the_deck_alone_does_not_answer_for_a_race_that_can_be_won_at_the_line(name):
    with pytest.raises(InputError, match="race-turns"):
        catalogue.QUESTIONS[name](past_the_end="first_wins", last_space=20)


@pytest.mark.parametrize("name", ["sprint", "game-draws"])
def test_a_rule_that_cannot_matter_is_not_said_to_be_left_out(name):
    assert not catalogue.QUESTIONS[name](die_race.Rules(bomb_hits="drawer", last_sprint=True)).notice


PLAYED_OUT = {
    *("past_the_end", "roll_fuel", "head_start", "starting_fuel", "first_turn_actions", "bomb_hits", "last_sprint"),
    *("bomb_spacing", "house_rules", "supplies"),
}
"""The rules under which a race between habits has no exact method. So does a tie that goes to the longest sprint."""


@pytest.mark.parametrize(("rule", "rules"), [*other_rules()], ids=lambda value: value if isinstance(value, str) else "")
def test_an_exact_answer_fits_the_engine_or_hands_over_to_it(rule, rules):
    """Each exact method is set against simulated games under the very same rules."""

    def agrees(exact, simulated):
        return abs(exact - simulated) <= 2 * simulated.margin + 1e-9

    played = die_race.simulate(rules, [die_race.SprintAt(2)] * rules.players, 1000)
    habit, events = played.tally, played.events()
    drawn = events[events.event.isin(["draw", "bomb"])].groupby("game").size()
    seats = catalogue.QUESTIONS["race-seats"](rules, habits=[2], games=10, other_counts=False)
    turns = catalogue.QUESTIONS["race-turns"](rules, habits=[2], games=10)
    if rule in PLAYED_OUT or rules.tie_break == "longest_sprint":
        assert (seats.method.kind, turns.method.kind) == ("simulated", "simulated")
    else:
        assert (seats.method.kind, turns.method.kind) == ("exact", "exact")
        assert agrees(seats.metrics["First seat wins"], habit.wins(0))
        assert agrees(turns.metrics["Average turns"], habit.mean("turns"))

    if rules.past_the_end != "first_wins":
        assert abs(catalogue.QUESTIONS["game-draws"](rules).metrics["Average"] - drawn.mean()) <= 4 * drawn.sem()


@pytest.mark.parametrize(
    "question",
    [q for q in catalogue.QUESTIONS.values() if q.rules_type is die_race.Rules and {*q.uses} != {*BASE.fields()}],
    ids=lambda question: question.name,
)
def test_a_rule_that_changes_an_answer_is_among_its_controls(question):
    settings = {name: value for name, value in small(question).items() if name not in BASE.fields()}
    usual = question(BASE, **settings)
    unused = [(rule, getattr(rules, rule)) for rule, rules in other_rules() if rule not in question.uses]
    answers = [(rule, question(BASE.with_changes(**{rule: value}), **settings)) for rule, value in unused]
    assert unused and [rule for rule, answer in answers if answer.metrics != usual.metrics] == []


@pytest.mark.parametrize("topic", catalogue.TOPICS)
def test_every_question_is_listed_once_under_its_own_name(topic):
    names = [question.name for question in questions_in(import_module(f"designlab.{topic}"))]
    own = catalogue.TOPICS[topic].split()  # a ready-made comparison also imports the question that it asks
    assert set(own) <= set(names) <= set(catalogue.QUESTIONS)
    assert all(catalogue.QUESTIONS.places[name] == f"designlab.{topic}" for name in own)


def test_a_page_loads_only_its_own_game_and_no_kit():
    program = "import sys; from designlab.workbook import panel; panel('sprint').answer; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"altair", "pandas", "numba", "designlab.share", "designlab.production", "designlab.doomsday"} & {
        *loaded
    }
