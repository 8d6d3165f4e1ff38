from itertools import pairwise

import pytest

from designlab import InputError
from designlab.files.places import SHIPPED
from designlab.odds.market_demand import MAX_PER_COLOUR
from designlab.production import COLOURS, Recipe, Rules, SelfTaught, Tycoon, read_chart, simulate
from designlab.production.components import HUES

DATA = SHIPPED / "data" / "production"
LINES = ["colour,brown,black,white,tan", *(f"{colour},1,0,0,2" for colour in COLOURS)]


def sheet(tmp_path, lines):
    path = tmp_path / "mine.csv"
    path.write_text("\n".join(lines))
    return path


def test_each_colour_costs_its_own_pair():
    costs = {recipe.cost for recipe in Rules().chart}
    assert len(costs) == 6
    assert all([cubes for _, cubes in cost] == [1, 1] for cost in costs)


def test_a_chart_is_rows_or_a_path_in_any_order(tmp_path):
    path = sheet(tmp_path, [LINES[0], *(line.upper() for line in reversed(LINES[1:]))])
    rows = tuple(Recipe(colour=colour, brown=1, tan=2) for colour in COLOURS)
    assert Rules(chart=path) == Rules().with_changes(chart=str(path)) == Rules(chart=rows[::-1])
    assert read_chart(path) == rows


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("ornage,1,0,0,2", r"mine.csv.*row 7.*Did you mean 'orange'"),
        ("blue,1,0,0,2", r"mine.csv.*row 7.*repeats blue"),
        ("orange,0,0,0,0", r"mine.csv.*row 7.*free"),
        ("orange,-1,0,0,2", r"mine.csv.*row 7.*Brown.*0 to 10"),
        ("", r"mine.csv.*no row for orange"),
    ],
)
def test_a_bad_chart_names_its_row_and_cause(tmp_path, last, cause):
    with pytest.raises(InputError, match=cause):
        Rules(chart=sheet(tmp_path, [*LINES[:-1], last]))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"chart": Rules().chart[:5]}, "no row for orange"),
        ({"chart": Rules().chart * 2}, "Row 7 repeats blue"),
        ({"starting_prices": (8, 9)}, "one for each of the six"),
        ({"lowest_price": 13}, "below the lowest price"),
        ({"least_timers": 6}, "at most 5"),
        ({"players": 6}, "2 to 5"),
    ],
)
def test_impossible_rules_name_their_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        Rules(**changes)


def test_rules_survive_a_file(tmp_path):
    rules = Rules(starting_prices=(8, 9, 10, 11, 12, 17), chart=sheet(tmp_path, LINES), ranking="competition")
    rules.save(tmp_path / "mine.toml")
    assert Rules.load(tmp_path / "mine.toml") == rules


def test_the_presets_are_all_different_and_the_default_is_as_written():
    presets = {path.stem: Rules.load(path) for path in DATA.glob("*.toml")}
    assert presets["default"] == Rules()
    assert len(set(presets.values())) == len(presets) > 1


def test_the_hues_show_on_light_and_dark_and_differ_in_lightness():
    def luminance(hue):
        channels = [((int(hue[i : i + 2], 16) / 255 + 0.055) / 1.055) ** 2.4 for i in (1, 3, 5)]
        return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    ladder = [luminance(hue) + 0.05 for hue in ("#111111", *HUES.values(), "#ffffff")]
    dark, *hues, light = sorted(ladder)
    assert hues[0] / dark > 3
    assert light / hues[-1] > 1.7
    assert all(lighter / darker > 1.15 for darker, lighter in pairwise(hues))


@pytest.mark.parametrize(
    "change",
    [{"demand_steps": (5, 3, 2, 1, -1)}, {"drawn_gizmos": "bag"}, {"sell_drop": 1}, {"dividend": 1}, {"extra_draw": 0}],
)
def test_a_change_is_among_the_ideas_until_it_is_made(change):
    before, after = (
        [idea for ideas in rules.ideas().values() for idea in ideas] for rules in (Rules(), Rules(**change))
    )
    assert change in before and change not in after


@pytest.mark.parametrize(
    ("changes", "idle", "other"),
    [
        ({}, "fixed_rounds", 3),
        ({"quarter_ends": "rounds"}, "quarter_cube", "replaced"),
        ({"quarter_ends": "rounds"}, "turn_limit", 240),
        ({"build_drop": 0}, "demand_lifts", "price"),
        ({"build_drop": 0}, "lowest_price", 9),
        ({"demand_steps": (3, 1, 1, 1, 0)}, "ranking", "competition"),
    ],
)
def test_an_idle_assumption_changes_no_game(changes, idle, other):
    rules = Rules(**changes)
    assert idle in rules.idle() and (not changes or idle not in Rules().idle())
    one, two = (simulate(each, [Tycoon()] * 3, games=20) for each in (rules, rules.with_changes(**{idle: other})))
    assert one.to_frame().equals(two.to_frame())


@pytest.mark.parametrize(
    "changes",
    [
        {"players": 5, "quarters": 8},
        {"players": 5, "quarters": 6, "seed_cubes": 24},
        {"players": 2, "quarters": 8, "seed_cubes": 36},
        {"players": 4, "seed_cubes": 60},
        {"quarters": 8, "seed_cubes": 30},
        {"quarters": 8, "least_shipment": 20},
        {"least_shipment": 40, "seed_cubes": 40},
        {"quarter_ends": "rounds", "fixed_rounds": 200},
        {"quarter_ends": "rounds", "fixed_rounds": 60, "players": 5, "quarters": 8},
        {"quarter_ends": "rounds", "fixed_rounds": 200, "players": 5, "quarters": 8},
    ],
)
def test_a_long_game_is_not_taken_for_a_stall_unless_the_designer_sets_the_limit(changes):
    rules, expert = Rules(gizmos_per_colour=MAX_PER_COLOUR, **changes), SelfTaught().for_rules(Rules())
    usual, endless, cut = (
        simulate(rules.with_changes(turn_limit=limit), [expert] * rules.players, games=40).to_frame()
        for limit in (rules.turn_limit, 100_000, 2_001)
    )
    assert usual.equals(endless) and usual["turns"].max() > 2_001
    assert cut["stalled"].any() and cut["turns"].max() == 2_001
