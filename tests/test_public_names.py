import re

import pytest

import designlab
from designlab import (
    Distribution,
    InputError,
    catalogue,
    die_race,
    doomsday,
    model,
    odds,
    own_game,
    play,
    production,
    whatif,
    workbook,
)
from designlab.files.places import SHIPPED

RACE, OTHER = die_race.Rules(), own_game.Rules()
D6 = odds.roll(1, sum)


# The part of the reference that is about each module: a section, or else the line that starts like this.
PARTS = {
    designlab: "The package itself",
    odds: "## Odds",
    model: "`designlab.model`",
    play: "`designlab.play`",
    **{game: f"| [`{game.Rules.game}`]" for game in (die_race, production, doomsday, own_game)},
    whatif: "`designlab.whatif`",
    catalogue: "`designlab.catalogue`",
    workbook: "## In a notebook",
}


@pytest.mark.parametrize("module", PARTS, ids=lambda module: module.__name__)
def test_every_public_name_is_in_the_reference(module):
    """It must open a span of code in the module's own part. A mention in prose or in an example does not count."""
    text = re.sub(r"(?s)```.*?```", "", (SHIPPED / "docs/reference.md").read_text(encoding="utf-8"))
    part = text.split(f"\n{PARTS[module]}")[1].split("\n## " if PARTS[module].startswith("##") else "\n")[0]
    documented = {re.match(r"\w*", span)[0] for span in part.split("`")[1::2]}
    assert [name for name in module.__all__ if getattr(module, name) is None or name not in documented] == []


@pytest.mark.parametrize(
    "call",
    [
        lambda: die_race.sprint_distance(OTHER, 4),
        lambda: die_race.bomb_draw(OTHER, 1),
        lambda: die_race.reroll_options(RACE, 3),
        lambda: die_race.solve_duel(OTHER),
        lambda: die_race.simulate(OTHER),
        lambda: die_race.simulate(RACE, bots=die_race.SprintAt(3)),
        lambda: die_race.simulate(RACE, bots=[die_race.SprintAt] * 2),
        lambda: die_race.read_deck(None),
        lambda: production.demand_moves(RACE),
        lambda: production.shipments_per_quarter(RACE),
        lambda: production.shipments_per_game(RACE),
        lambda: doomsday.clock(RACE, 3, 8),
        lambda: RACE.save(None),
        lambda: odds.roll(2, "sum"),
        lambda: odds.roll(2, sum, faces=6),
        lambda: odds.draw([1], 1, len),
        lambda: Distribution.from_weights([1, 2]),
        lambda: D6.chance("a"),
        lambda: D6.quantile("a"),
        lambda: whatif.sweep("sprint", RACE, "dice"),
        lambda: whatif.sweep(catalogue.QUESTIONS["sprint"], RACE, {"dice": 5}),
        lambda: workbook.play_table("own_game"),
    ],
)
def test_the_wrong_kind_of_thing_is_an_input_error(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize("game", [die_race, production, doomsday])
def test_the_workbook_starts_with_the_standard_rules(game):
    """Each card list is in the package, as the standard, and in `data/`, to be edited."""
    assert game.Rules.load(SHIPPED / "data" / game.Rules.game / "default.toml") == game.Rules()
