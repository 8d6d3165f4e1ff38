from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import Distribution, InputError
from designlab.catalogue import QUESTIONS
from designlab.die_race import Rules, bomb_draw
from designlab.die_race.engine.bombs import close_bombs, could_be_left, piles
from designlab.die_race.questions import bombs
from designlab.share.die_race.aid import player_aid


@st.composite
def small_games(draw):
    count = draw(st.integers(1, 4))
    return Rules.basic(draw(st.integers(0, 8)), count, ending_bomb=draw(st.integers(1, count)))


def placings(rules):
    return list(combinations(range(1, rules.cards + 1), rules.bombs))


def share(cases, test):
    return Fraction(sum(map(test, cases)), len(cases))


@given(small_games(), st.integers(1, 4))
def test_timing_and_gaps_match_every_placing(rules, within):
    games = [placing[: rules.ending_bomb] for placing in placings(rules)]
    assert bomb_draw(rules, rules.ending_bomb) == Distribution.from_weights(Counter(game[-1] for game in games))
    assert close_bombs(rules, within) == share(games, lambda game: any(b - a <= within for a, b in pairwise(game)))
    last_gap = share([(0, *game) for game in games], lambda game: game[-1] - game[-2] <= within)
    assert bombs.bomb_gaps(rules, within=within).metrics["Next bomb comes too soon"] == last_gap
    assert bombs.game_draws(rules, draws=5).metrics["Over within that many"] == share(games, lambda game: game[-1] <= 5)


@given(small_games(), st.integers(0, 9), st.integers(0, 3), st.integers(1, 5))
def test_the_risk_from_any_point_matches_the_games_that_reach_it(rules, drawn, seen, more):
    games = [p for p in placings(rules) if sum(place <= drawn for place in p) == seen < rules.ending_bomb]
    if not games:
        with pytest.raises(InputError):
            bombs.bomb_risk(rules, drawn=drawn, bombs_drawn=seen, more=more)
        return
    assert list(bombs.bomb_risk(rules, drawn=drawn, bombs_drawn=seen, more=more).metrics.values()) == [
        share(games, lambda game: game[seen] == drawn + 1),
        share(games, lambda game: game[seen] <= drawn + more),
        share(games, lambda game: game[rules.ending_bomb - 1] <= drawn + more),
    ]


@given(small_games())
def test_a_stacked_deck_matches_every_shuffle_of_its_piles(rules):
    sizes = piles(rules)
    assert sum(sizes) == rules.cards
    assert max(sizes) - min(sizes) <= 1
    shuffles = product(*([[place == bomb for place in range(size)] for bomb in range(size)] for size in sizes))
    decks = ([card for pile in shuffle for card in pile] for shuffle in shuffles)
    draws = Counter([n for n, bomb in enumerate(deck, start=1) if bomb][rules.ending_bomb - 1] for deck in decks)
    assert bomb_draw(rules.with_changes(bomb_spacing="one_per_pile"), rules.ending_bomb) == Distribution.from_weights(
        draws
    )


@given(small_games(), st.sampled_from(["shuffled", "one_per_pile"]))
def test_the_decks_that_could_be_left_are_those_of_every_placing(rules, spacing):
    rules, cards = rules.with_changes(bomb_spacing=spacing), range(rules.cards + 2)
    pile_at = [pile for pile, size in enumerate(piles(rules)) for _ in range(size)]
    left = {
        (rules.cards - drawn, sum(place >= drawn for place in places))
        for places in combinations(range(rules.cards), rules.bombs)
        if spacing == "shuffled" or len({pile_at[place] for place in places}) == rules.bombs
        for drawn in range(rules.cards)
        if places[-1] >= drawn
    }
    assert {deck for deck in product(cards, range(1, rules.bombs + 1)) if could_be_left(rules, *deck)} == left


def test_large_decks_work_and_larger_are_refused():
    assert bomb_draw(Rules.basic(1996, 4), 1).mean() == Fraction(2001, 5)
    with pytest.raises(InputError, match="5,000"):
        Rules.basic(5000, 4)


def test_the_player_aid_has_the_current_rules():
    thumb, sprints, risk = player_aid(Rules.basic(8, 3, ending_bomb=2, max_dice=2)).sections
    assert "Sprint" in thumb.text
    assert [line[:2] for line in sprints.table[1:]] == [["1", "3.5"], ["2", "10.1"]]
    assert risk.table[:3] == [
        ["Cards left", "3 bombs left", "2 bombs left"],
        ["11", "27.3%", "–"],
        ["10", "30.0%", "20.0%"],
    ]


@pytest.mark.parametrize(
    ("fuel", "ending", "within"), [(40, 3, 1), (7, 4, 2), (9, 2, 3), (0, 3, 1), (5, 1, 1), (6, 3, 9)]
)
def test_the_gaps_in_a_stacked_deck_agree_with_every_placing(fuel, ending, within):
    rules = Rules.basic(fuel=fuel, ending_bomb=ending, bomb_spacing="one_per_pile")
    placings = list(product(*(bomb_draw(rules, bomb + 1).outcomes for bomb in range(ending))))
    gaps = [[b - a for a, b in pairwise(draws)] for draws in placings]
    metrics = QUESTIONS["bomb-gaps"](rules, within=within).metrics
    assert metrics["Games where one does"] == Fraction(sum(min(own, default=99) <= within for own in gaps), len(gaps))
    assert ending == 1 or metrics["Average"] == Fraction(sum(map(sum, gaps)), len(gaps) * (ending - 1))
