import numpy as np

from designlab.die_race import Perfect, Rules, SelfTaught, simulate
from designlab.die_race.bots.thumb import WORTH_REMEMBERING, RuleOfThumb, best_thumbs, contest, tip
from designlab.die_race.solvers.basic import DuelState
from designlab.die_race.solvers.matchup import against_perfect
from designlab.words import rough_percent


def test_a_rule_does_what_it_says():
    thumb, leads = RuleOfThumb(max_dice=6, sprint_at=5, early_at=3, behind=10, dig_after=2), np.array([-11, -10, 0, 1])
    assert str(thumb) == (
        "Sprint at 5 fuel, or at 3 if you are level or up to 10 behind. "
        "If you lead and the next bomb ends the game, only scavenge."
    )
    assert thumb(DuelState(9, 0, 2, 0, 1), leads) == 0
    assert thumb(DuelState(9, 0, 4, 0, 1), leads).tolist() == [0, 4, 4, 0]
    assert thumb(DuelState(9, 1, 5, 0, 1), leads) == 5
    assert thumb(DuelState(9, 2, 7, 0, 1), leads).tolist() == [6, 6, 6, 0]


def test_the_search_starts_from_the_best_habit_and_keeps_only_clauses_that_pay():
    rules = Rules.basic(fuel=16)
    chances = list(best_thumbs(rules, 10, 1, SelfTaught()).wins.values())
    assert chances[0] == max(against_perfect(rules, RuleOfThumb(6, held)) for held in range(1, 7))
    assert len(chances) > 1 and min(np.diff(chances)) >= WORTH_REMEMBERING and chances[-1] <= 0.5


def test_a_rule_wins_as_much_as_a_bot_as_it_does_exactly():
    rules, thumb = Rules.basic(fuel=12), RuleOfThumb(6, 4, early_at=2, behind=5, dig_after=2)
    first, second = (
        simulate(rules, bots, 2000, workers=1)
        for bots in ([thumb.bot(rules), Perfect()], [Perfect(), thumb.bot(rules)])
    )
    assert abs((first.wins[0] + second.wins[1]) / 2 - contest(rules, [thumb], 10, 1, SelfTaught()).wins[thumb]) < 0.025


def test_a_tip_is_for_the_table_in_force_and_says_how_it_was_judged():
    found, duel = best_thumbs(Rules.basic(fuel=16), 10, 1, SelfTaught()), tip(Rules.basic(fuel=16))
    assert duel.partition(" With ")[0] == str(found.best)
    assert f"wins {rough_percent(found.wins[found.best])} of games against perfect play" in duel
    basis = tip(Rules(players=4), games=20).rpartition(". ")[2]
    assert basis.startswith("With 4 players it wins about") and "simulated games against the self-taught" in basis
