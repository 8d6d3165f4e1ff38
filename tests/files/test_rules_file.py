import os
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from designlab import InputError, die_race, doomsday, own_game, production
from designlab.die_race import Card, Rules
from designlab.die_race.house_rules import HouseRule
from designlab.files import rules_file
from designlab.files.places import SHIPPED
from designlab.versions import version_path

GAMES = {game.Rules.game: game.Rules for game in (die_race, production, doomsday, own_game)}
FROZEN = Path(__file__).parent / "format_1"
START = 'format = 1\ngame = "die_race"\nname = "Mine" # c1\n\n[rules] # c2\n# c3\nplayers = 3 # c4\n'
STYLES = {
    "inline rows": START
    + """die_faces = [1, # c5
  2, 3]
deck = [ # c6
  { name = "bombs", count = 4 }, # c7
  # c8
  { name = "Dynamite", count = 2 }, # c9
  { name = "Tank #2", fuel = 3 }, # c10
  { name = "Fuel", count = 20 } # c11
]
# c12
""",
    "a table for each row": START
    + """
# c5
[[rules.deck]]
name = "Fuel"
count = 20 # c6

# c7
[[rules.deck]] # c8
name = "Dynamite"
# c9

[[rules.deck]]
name = "Bomb" # c10
count = 4
""",
    "counts and supplies": START + 'fuel = 20 # c5\nsupplies = [{ name = "Dynamite" }] # c6\n',
    "a sheet": START + 'deck = "deck.csv" # c5\n',
    "a sheet with an override": START + 'deck = "deck.csv" # c5\nfuel = 8 # c6\n',
    "no [rules]": "name = \"Mine\" # c1\nplayers = 3 # c2\nscore = '''value''' # c3",
    "dotted keys": 'name = "Mine" # c1\nrules.players = 3 # c2\nrules.fuel = 9 # c3\n',
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "v2.toml"


def written(path, text):
    (path.parent / "deck.csv").write_text("name,count\nFuel,20\nBomb,4\nDynamite,1\n")
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def comments(path):
    return sorted(re.findall(r"# c\d+", path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("preset", sorted(SHIPPED.glob("data/*/*.toml")), ids=lambda p: f"{p.parent.name}/{p.name}")
def test_every_preset_saves_loads_and_saves_again_unchanged(preset, tmp_path):
    folder = Path(shutil.copytree(preset.parent, tmp_path / "data"))
    rules = GAMES[rules_file.header(preset)["game"]].load(preset)
    rules.save(tmp_path / "alone.toml")
    for saved in (tmp_path / "alone.toml", folder / preset.name):
        before = saved.read_bytes()
        rules.save(saved, overwrite=True)
        assert saved.read_bytes() == before
        assert type(rules).load(saved) == rules


@pytest.mark.parametrize("game", GAMES)
def test_format_1_stays_readable(game, path):
    """These files are never edited or written again: each later release must read every value in them."""
    GAMES[game].load(FROZEN / f"{game}.toml").save(path)
    then, now = (tomllib.loads(file.read_text(encoding="utf-8"))["rules"] for file in (FROZEN / f"{game}.toml", path))
    for name, value in then.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            assert all(row.items() >= old.items() for old, row in zip(value, now[name], strict=True))
        else:
            assert now.get(name, getattr(GAMES[game](), name, None)) == value  # a rule with one choice is not saved


def test_a_new_file_explains_each_rule_and_holds_the_deck(path):
    rules_file.write(Rules.basic(fuel=12), "die_race", path, overwrite=False, name='The "short" game')
    text = path.read_text(encoding="utf-8")
    assert "# Players (as written). Written for 2 to 4.\n# Allowed: a whole number from 2 to 6.\nplayers = 2\n" in text
    assert '# After a bomb (assumed).\n#   "turn_goes_on": the turn goes on\n' in text
    assert '{ name = "Fuel", count = 12, fuel = 1, effect = "none", amount = 0 },' in text
    assert not {"fuel", "bombs", "supplies"} & tomllib.loads(text)["rules"].keys()
    assert rules_file.header(path) == {"game": "die_race", "name": 'The "short" game'}


CARDS = st.builds(
    Card,
    name=st.sampled_from(["Dynamite", "Tank #2", "Recycler", "dynamite", 'É "\\\n\x1b', ""]),
    count=st.integers(0, 2),
    fuel=st.sampled_from([0, 3]),
    effect=st.sampled_from(["none", "dynamite"]),
)
RULES = st.builds(
    Rules,
    players=st.integers(2, 3),
    fuel=st.sampled_from([0, 20, 40]),
    bombs=st.integers(4, 5),
    die_faces=st.sampled_from([(1, 2, 3), (0, 9)]),
    tie_break=st.sampled_from(["final_bomb", "shared"]),
    house_rules=st.lists(st.sampled_from(list(HouseRule.examples().values())), max_size=2).map(tuple),
    supplies=st.lists(CARDS | st.sampled_from(list(Card.examples().values())), max_size=3).map(tuple),
)


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=10)
@given(versions=st.lists(RULES, min_size=1, max_size=2))
def test_saving_in_place_keeps_every_comment_and_the_name(tmp_path_factory, style, versions):
    path = written(tmp_path_factory.mktemp("rules") / "v2.toml", STYLES[style])
    before = comments(path)
    for rules in versions:
        rules.save(path, overwrite=True)
        assert (Rules.load(path), comments(path), tomllib.loads(path.read_text(encoding="utf-8"))["name"]) == (
            rules,
            before,
            "Mine",
        )


@pytest.mark.parametrize("style", STYLES)
def test_a_small_change_changes_only_its_own_line(path, style):
    rules = Rules.load(written(path, STYLES[style]))
    rules.with_changes(players=4).save(path, overwrite=True)
    assert path.read_text(encoding="utf-8") == STYLES[style].replace("players = 3", "players = 4")


def test_comments_stay_beside_their_rows_and_outlive_them(path):
    rules = Rules.load(written(path, STYLES["inline rows"]))
    rules.with_changes(fuel=30, bombs=5, supplies=rules.supplies[:1]).save(path, overwrite=True)
    text = path.read_text(encoding="utf-8")
    assert re.search(r'"Fuel", count = 30.* # c11\n', text)
    assert re.search(r"count = 5.* # c7\n  # c8\n.*Dynamite.* # c9\n", text)
    assert text.endswith('# From an earlier version:\n# { name = "Tank #2", fuel = 3 }, # c10\n')


def test_a_changed_deck_goes_into_the_file_and_leaves_the_sheet_alone(path):
    rules = Rules.load(written(path, STYLES["a sheet"])).with_changes(fuel=7)
    rules.save(path, overwrite=True)
    assert die_race.read_deck(path.parent / "deck.csv")[0].count == 20
    (path.parent / "deck.csv").unlink()
    assert Rules.load(path) == rules


def test_saving_mends_bad_values_and_keeps_windows_line_ends(path):
    written(path, (START + "max_dice = 0 # c5\nplayrs = 2 # c6\n").replace("\n", "\r\n"))
    Rules().save(path, overwrite=True)
    assert (Rules.load(path), len(comments(path))) == (Rules(), 6)
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")


@pytest.mark.parametrize(
    ("text", "overwrite", "cause"),
    [
        (START, False, "exists already"),
        ('game = "production"', True, "left as it is"),
        ("format = 2", True, "left as it is"),
        ("name,count\nFuel,3", True, "left as it is"),
    ],
)
def test_nothing_is_overwritten_by_accident(path, text, overwrite, cause):
    with pytest.raises(InputError, match=cause):
        Rules().save(written(path, text), overwrite=overwrite)
    assert path.read_text(encoding="utf-8") == text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    written(path, START)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        Rules().save(path, overwrite=True)
    assert path.read_text(encoding="utf-8") == START
    assert sorted(file.name for file in path.parent.iterdir()) == ["deck.csv", "v2.toml"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_is_read(path, encoding):
    written(path, START.replace("Mine", "Café – v2").replace("\n", "\r\n").encode(encoding))
    assert (Rules.load(path), rules_file.header(path)["name"]) == (Rules(players=3), "Café – v2")


def test_a_bare_list_of_rules_is_read_but_names_no_game(path):
    assert Rules.load(written(path, "players = 4")) == Rules(players=4)
    with pytest.raises(InputError, match="does not say which game"):
        rules_file.header(path)
    assert rules_file.header(written(path, 'game = "Die Race"')) == {"game": "die_race", "name": "v2"}


def test_choices_may_be_in_any_case_or_spacing(path):
    assert Rules.load(written(path, 'tie_break = "Next bomb"')) == Rules(tie_break="next_bomb")


def test_house_rules_and_worded_cards_are_read_as_typed_and_saved_in_format_1(path):
    text = """house_rules = [{ when = "Turn start", do = "move", amount = "-lead", only_if = "lead > 9" }]
    deck = [{ name = "Bomb", count = 4 }, { name = "Pothole", do = "move", when = "drawn", amount = -5 }]"""
    rules = Rules.load(written(path, text))
    assert rules.house_rules == (HouseRule(when="turn_start", do="move", amount="-lead", only_if="lead > 9"),)
    assert rules.supplies == (Card(name="Pothole", effect="move", when="drawn", amount=-5),)
    rules.save(saved := path.with_name("saved.toml"))
    assert (Rules.load(saved), tomllib.loads(saved.read_text(encoding="utf-8"))["format"]) == (rules, 1)


def test_a_sheet_is_named_with_its_choices_and_what_was_assumed_is_told(path):
    written(path, 'deck = "two.csv#count=v2"').with_name("two.csv").write_text("name,v1,v2\nBomb,3,4\nDynamite,2,")
    assert Rules.load(path).cards == 5
    assert rules_file.assumed_in(path, Rules) == ("In two.csv: A blank count is 1: row 3.",)
    assert rules_file.assumed_in(SHIPPED / "data/die_race/default.toml", Rules) == ()


@pytest.mark.parametrize("name", ["Con", "nul.v2", "COM1"])
def test_no_version_is_saved_to_a_windows_device(name):
    assert version_path(Rules, name).name == f"_{name}.toml"


def test_known_cards_need_only_a_name(path):
    dynamite = Card(name="Dynamite", count=2, effect="dynamite")
    expected = Rules(players=3, fuel=20, die_faces=(1, 2, 3), supplies=(dynamite, Card(name="Tank #2", fuel=3)))
    assert Rules.load(written(path, STYLES["inline rows"])) == expected


def test_what_was_read_includes_the_sheet_and_what_overrides_it(path):
    notes = rules_file.describe(Rules, written(path, STYLES["a sheet with an override"]))
    assert notes[-2].startswith("That gives 25 cards")
    assert notes[-1] == "The file's own fuel overrides what the deck gives."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + "max_dise = 4", "line 8: There is no rule called 'max_dise'. Did you mean 'max_dice'"),
        ("formt = 1\n[rules]", "line 1: There is no key called 'formt'. Did you mean 'format'"),
        ("format = 1\n[rule]\nplayers = 3", "line 2: .* Did you mean 'rules'"),
        ("players = 3\n[rules]", r"line 1: players is a rule; move it below \[rules\]"),
        ("[rules]\nformat = 1", r"line 2: format is not a rule; move it above \[rules\]"),
        (START + "max_dice = 2.5", r"line 8: Most dice in a sprint must be a whole number"),
        ("players = 9", "line 1: Players must be a whole number from 2 to 6, not 9"),
        ("\nplayers = true", "line 2: Players must be a whole number"),
        (START + "ending_bomb = 5", "line 8: The game ends on the fifth bomb"),
        (START + 'score = "valu"', "line 8: .* Did you mean 'value'"),
        (START + "tie_break = shared", "line 8: “tie_break = shared” is not valid TOML.*quotes"),
        (START + "players = 4", "line 8: .* set twice"),
        (START + "deck = [", "line 8: .* not valid TOML"),
        (START + 'deck = [\n{name = "Fuel"},\n{name = "Bomb", cont = 4}]', r"line 8: Row 2: .*'count'"),
        (START + '[[rules.deck]]\nname = "Fuel"\n[[rules.deck]]\nname = "Bom"', r"line 8: Row 2: .*'Bomb'"),
        (START + 'deck = ["Fuel"]', "Row 1.*A row is written"),
        (START + "deck = [{count = 3}]", "Row 1.*Name is missing"),
        (START + 'deck = "gone.csv"', "line 8: There is no file .*gone.csv"),
        (START + r'deck = "C:\Users\me\deck.csv"', "line 8: .* forward slashes"),
        (START + r'deck = "cards\new.csv"', "line 8: .* forward slashes"),
        ('{"players": 3}', "It is JSON"),
        (START + 'house_rules = [{when = "bomb", do = "fly"}]', "line 8: Row 1: Does must be one of"),
        (START + "deck = 3", "list of cards"),
        ('\ngame = "production"', "line 2: These are rules for 'production', not for 'die_race'"),
        ("format = 2\nunheard_of = 1", "line 1: It is in format 2.*Update designlab"),
        ('format = "one"', "line 1: format must be a whole number"),
        ("name = 2", "line 1: name must be text"),
        ("rules = 2", "line 1: rules must be a heading"),
        ("# nothing", "is empty"),
        pytest.param("a = " + "[" * 5_000, "not valid TOML", id="deeply nested"),
        pytest.param("#" * 1_000_001, "limit is 1 MB", id="too large"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(path, text, message):
    with pytest.raises(InputError, match=f"^v2.toml.*{message}"):
        Rules.load(written(path, text))


@pytest.mark.parametrize("version", ['"1"', "1.0", '"1.0"'])
def test_the_format_may_be_typed_as_text_or_with_decimals(path, version):
    path.write_text(f"format = {version}\nplayers = 3")
    assert Rules.load(path) == Rules(players=3)


def test_a_file_pasted_with_its_code_fence_is_read(path):
    path.write_text("```toml\nplayers = 3\n```\n")
    assert Rules.load(path) == Rules(players=3)
