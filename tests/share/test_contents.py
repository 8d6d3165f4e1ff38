import io
from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Annotated

import pytest
from pypdf import PdfReader

from designlab import InputError, die_race, production
from designlab.die_race.engine.actions import ACT
from designlab.die_race.engine.race import start
from designlab.die_race.house_rules import WHEN
from designlab.die_race.solvers.matchup import against_perfect
from designlab.model import written
from designlab.share.die_race.aid import player_aid
from designlab.share.die_race.kit import how_to_play
from designlab.share.die_race.sprint_guide import sprint_guide
from designlab.share.games import KITS
from designlab.share.kit.contents import mark_changes
from designlab.share.kit.page import NoteToTesters, PlaytestKit, print_and_play_pdf
from designlab.share.production.kit import MAKER as PRODUCTION_KIT
from designlab.share.production.kit import how_to_play as production_sheet
from designlab.words import percent
from tests.die_race.guided import AsPolicy, Guided
from tests.share.sent import SHORT

RACE = KITS["die_race"]


def market_without_odds(other_kit):
    """Production's kit maker, with another kit's odds in place of its own, which take seconds to work out."""
    return KITS["production"]._replace(contents=lambda _: other_kit.contents)


def text_of(sections):
    return "\n".join(point for section in sections for point in section.points)


def changes_of(rules):
    """Every rule that has a menu or a slider, changed by itself."""
    for name, field in rules.fields().items():
        for value in field.options()[-2:] if field.is_number else field.options():
            if value != getattr(rules, name) and name not in {"turn_limit", *rules.idle()}:
                try:
                    yield name, rules.with_changes(**{name: value})
                except InputError:
                    continue


def test_every_change_of_a_rule_shows_in_how_to_play():
    usual = text_of(how_to_play(die_race.Rules()))
    assert "you roll 1, 3, 3 and 5. Picking the 3 gives 3 × 2 × 4 = 24 spaces" in usual
    lists = {"head_start": (0, 3), "starting_fuel": (0, 1), "first_turn_actions": (1,), "die_faces": (1, 2)}
    lists |= {"wild_faces": (1,)}
    others = lists | {"score": "value + dice", "house_rules": [{"when": "bomb", "do": "move", "amount": -5}]}
    changed = [*changes_of(die_race.Rules()), *((n, die_race.Rules(**{n: value})) for n, value in others.items())]
    assert [name for name, rules in changed if text_of(how_to_play(rules)) == usual] == []


def test_every_change_of_productions_rules_shows_too():
    usual = text_of(production_sheet(production.Rules()))
    unchanged = [name for name, rules in changes_of(production.Rules()) if text_of(production_sheet(rules)) == usual]
    assert unchanged == []


def marked(how_to_play, rules):
    return [
        point for section in mark_changes(how_to_play(rules), how_to_play(type(rules)())) for point in section.changed
    ]


def test_only_changed_rules_are_marked_and_a_house_rule_stands_where_it_is_due():
    assert marked(how_to_play, die_race.Rules()) == []
    rules = die_race.Rules(actions_per_turn=3, house_rules=[{"when": "sprint", "do": "move", "only_if": "lead < 0"}])
    actions, house_rule, term = marked(how_to_play, rules)
    assert actions.startswith("Take 3 actions") and term.startswith("Lead: ")
    assert [section.heading for section in how_to_play(rules) if house_rule in section.points] == ["4. To sprint"]


def test_a_house_rule_about_each_players_own_fuel_or_the_roll_has_its_words_explained():
    house_rules = [
        {"when": "bomb", "who": "everyone", "do": "discard", "amount": "their_fuel - 3"},
        {"when": "sprint", "do": "move", "amount": "-distance", "only_if": "count_of(roll, 1) >= 2"},
    ]
    *terms, helper = how_to_play(die_race.Rules.basic(house_rules=house_rules))[-1].points
    assert [term.partition(":")[0] for term in terms] == ["Fuel", "Distance", "Roll", "Their own"]
    assert helper == "“count_of(roll, 1) >= 2” means: the number of rolled dice showing 1 is at least 2."
    wild = text_of(how_to_play(die_race.Rules.basic(house_rules=house_rules, wild_faces=(1,))))
    assert "goes back (distance) spaces" in wild and "before any wild one is turned" in wild


def test_moving_back_is_taught_only_if_a_sprint_can_score_below_zero():
    sheets = (text_of(how_to_play(die_race.Rules(score=score))) for score in ("sum(roll)", "sum(roll) - 2"))
    assert ["scores below 0" in sheet for sheet in sheets] == [False, True]


@pytest.mark.parametrize("when", WHEN)
def test_a_house_rule_for_any_moment_is_taught(when):
    rules = die_race.Rules(house_rules=[{"when": when, "do": "move"}])
    assert marked(how_to_play, rules) == [f"House rule: {rules.house_rules[0].sentence(rules)}"]


@pytest.mark.parametrize(
    ("change", "taught"),
    [
        ({"demand_steps": (5, 3, 2, 0, -1)}, "drawn does not move, and one that was not drawn goes down 1"),
        ({"drawn_gizmos": "bag"}, "you drew go back into the bag"),
        ({"sell_drop": 2}, "price and its potential by 2"),
        ({"dividend": 3}, "pays $3 on each share"),
        ({"extra_draw": 0}, "Draw that many cubes. Sort"),
    ],
)
def test_productions_new_rules_are_taught_and_marked(change, taught):
    (point,) = marked(production_sheet, production.Rules(**change))
    assert taught in point


def test_a_rule_that_the_sheet_has_never_heard_of_still_appears():
    class Windy(die_race.Rules):
        wind: Annotated[int, written("Tail wind")] = 0

    assert "wind" not in text_of(how_to_play(Windy()))
    assert "Tail wind: 3." in text_of(how_to_play(Windy(wind=3)))


@pytest.mark.parametrize("changes", [{}, {"bomb_spacing": "one_per_pile", "starting_fuel": (0, 2)}, {"ending_bomb": 4}])
def test_the_aid_has_the_engines_risk_for_every_deck_that_comes_up(changes):
    rules = die_race.Rules.basic(fuel=10, tie_break="shared", **changes)
    aid = player_aid(rules)
    headings, *lines = aid.sections[-1].table
    table = {
        (int(line[0]), int(head.split()[0])): cell
        for line in lines
        for head, cell in zip(headings[1:], line[1:], strict=True)
    }
    assert "the tied share the win" in aid.subtitle
    for seed in range(200):
        race = start(rules, Random(seed))
        while race.legal_actions():
            view = race.view(0)
            assert table[view.deck_size, view.bombs_in_deck] == percent(view.bomb_chance)
            race.apply(race.legal_actions()[0])


def test_the_advice_is_nearly_always_the_self_taught_players():
    rules = die_race.Rules(players=3)
    bot = die_race.SelfTaught().for_rules(rules)
    guided, agreed = Guided(sprint_guide(rules), bot), []
    for seed in range(40):
        race = start(rules, Random(seed))
        while actions := race.legal_actions():
            view = race.view(race.current_player)
            action = bot(view, actions, None)
            agreed += [guided(view, actions, None) == action] if view.task == ACT and view.dice_ready else []
            race.apply(action)
    assert sum(agreed) / len(agreed) > 0.94


def test_in_a_solved_duel_the_advice_is_all_but_perfect():
    assert 0.49 < against_perfect(SHORT, AsPolicy(sprint_guide(SHORT), SHORT)) <= 0.5 + 1e-9


def test_a_kit_says_what_changed_and_what_that_does():
    kit = PlaytestKit(
        RACE, SHORT.with_changes(head_start=(0, 3)), SHORT, NoteToTesters(text="#strong[Hi]", questions=["Fair?"])
    )
    before, after = (percent(die_race.solve_duel(rules).first_player_wins) for rules in (SHORT, kit.rules))
    assert kit.changes[0].points == ["Head start: 0, 3"]
    assert ["First seat wins", before, after, "down"] in kit.changes[1].table
    text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(kit.file("pdf"))).pages)
    assert all(part in text for part in ("#strong[Hi]", "Fair?", after, "second player 3", "Rule of thumb"))


def test_the_designers_line_for_fair_seats_is_no_change_of_rules_to_testers():
    usual, stricter = (PlaytestKit(RACE, SHORT.with_changes(fair_gap=gap), SHORT, NoteToTesters()) for gap in (5, 2))
    assert (stricter.changes, stricter.stamp, stricter.how_to_play) == ([], usual.stamp, usual.how_to_play)


def test_the_same_rules_under_another_name_are_not_worked_out_again(monkeypatch):
    def make(name):
        return PlaytestKit(RACE, die_race.Rules.basic(fuel=5), SHORT, NoteToTesters(name))

    red = make("Red version")
    for slow in ("kit.sprint_guide", "kit.race_seats", "aid.tip"):
        monkeypatch.setattr(f"designlab.share.die_race.{slow}", None)
    assert make("Blue version").html().count("Blue version") == red.html().count("Red version") > 0


@pytest.mark.parametrize(("amount", "is_taught"), [(-5, True), ("lead", True), (5, False)])
def test_the_rules_say_where_a_move_back_stops(amount, is_taught):
    rules = die_race.Rules.basic(house_rules=[{"when": "bomb", "do": "move", "amount": amount}])
    assert ("stops at space 0" in text_of(how_to_play(rules))) == is_taught


def test_too_many_questions_are_refused():
    with pytest.raises(InputError, match="10 questions at most"):
        NoteToTesters(questions=["Why?"] * 11)


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_print_and_play_has_every_card_with_its_text(paper, size):
    card = die_race.Card(name="#Thief $1", count=2, effect="steal")
    rules = die_race.Rules(fuel=5, supplies=(card,), last_space=49)
    pages = PdfReader(io.BytesIO(print_and_play_pdf(RACE, rules, paper))).pages
    cards, (track, *sheet, record) = pages[:2], pages[2:]
    text = " ".join(" ".join(page.extract_text() for page in cards).split())
    assert [(round(page.mediabox.width), round(page.mediabox.height)) for page in cards] == [size] * 2
    assert [text.count(part) for part in ("Fuel for 1 die", "Bomb", card.name, card.sentence(rules))] == [5, 4, 2, 2]
    assert track.extract_text().split()[-1] == "49"
    assert f"Changed {card.name}" in " ".join(word for page in sheet for word in page.extract_text().split())
    assert "Score 2" in record.extract_text()


def test_a_kit_says_when_its_figures_are_from_games_that_stalled(small_kit, monkeypatch):
    monkeypatch.setattr("designlab.share.production.kit.GAMES", 20)
    stuck, usual = production.Rules(quarters=1, gizmos_per_colour=1), production.Rules(quarters=1)
    kit = PlaytestKit(market_without_odds(small_kit), stuck, usual, NoteToTesters())
    assert "100% of the games stalled" in kit.changes[1].text
    assert "stalled" in "".join(page.extract_text() for page in PdfReader(io.BytesIO(kit.file("pdf"))).pages)


def test_productions_aid_has_the_odds_of_the_first_shipment():
    rules = production.Rules()
    _, *rows = KITS["production"].aid(rules).sections[0].table
    all_blue = production.demand_moves(rules, dict.fromkeys(production.COLOURS, 3) | {"blue": 13})["blue"]
    assert rows[-1] == ["10", *(percent(all_blue.chance(step)) for step in (3, 2, 1, 0))]


def test_productions_aid_and_odds_follow_its_new_rules():
    rules = production.Rules(sell_drop=2, dividend=3, drawn_gizmos="bag", extra_draw=0, gizmos_per_colour=10)
    usual, changed = (" ".join(PRODUCTION_KIT.aid(r).sections[1].points) for r in (production.Rules(), rules))
    for words in ("potential by 2, once", "pays $3", "back into the bag", "it put in. "):
        assert words in changed and words not in usual
    (lookup,) = PRODUCTION_KIT.contents(rules).lookups
    assert [dial.bands[-1][-1] for dial in lookup.dials[1:]] == [10, 50], "a bag that only grows can hold every gizmo"
    assert "middle of each range" in lookup.basis


def test_a_kit_seats_no_more_players_than_its_game(small_kit):
    five_screens = PlaytestKit(market_without_odds(small_kit), production.Rules(), None, NoteToTesters())
    assert '"most_players": 5' in five_screens.html() and '"most_players": 6' in small_kit.html()


def test_the_guide_covers_a_deck_from_which_fuel_was_dealt():
    guide = sprint_guide(die_race.Rules.basic(fuel=12, starting_fuel=(1, 1)))
    assert guide.dials[-1].bands[0][-1] == 14 and any(guide.answers.values())


def test_the_aids_sprint_table_says_that_house_rules_come_on_top():
    ruled = die_race.Rules.basic(fuel=3, house_rules=[{"when": "sprint", "do": "move"}])
    assert ["before house rules" in player_aid(r).sections[1].text for r in (SHORT, ruled)] == [False, True]


def test_productions_aid_allows_for_every_colour_that_the_odd_seed_cube_can_be():
    rules = production.Rules(seed_cubes=7, least_shipment=5, extra_draw=1)
    firsts = []
    for odd in production.COLOURS:
        bag = [*production.COLOURS, odd, *production.COLOURS[1:], "quarter"]
        for drawn in map(Counter, combinations(bag, 6)):
            firsts.append(drawn["blue"] == max(drawn[colour] for colour in production.COLOURS))
    table = KITS["production"].aid(rules).sections[0].table
    assert table[1][:2] == ["0", percent(fmean(firsts))]


def test_productions_sheet_follows_a_free_move_and_a_truckload_of_one():
    usual, changed = (
        str(production_sheet(production.Rules(**c))) for c in ({}, {"changing_area": "free", "truckload": 1})
    )
    assert ("or arrive here" in usual, "or arrive here" in changed) == (False, True)
    assert ("and one goes to" in usual, "and one goes to" in changed) == (True, False)
