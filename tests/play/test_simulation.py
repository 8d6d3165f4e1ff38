import pickle
from random import Random

import psutil
import pytest
from scipy import stats

from designlab import InputError, die_race, doomsday, production
from designlab.catalogue import BOXES, QUESTIONS
from designlab.model import progress
from designlab.play import results, simulation
from designlab.play.simulation import run
from designlab.play.trials import SideBySide

BOTS = [die_race.Strong(), die_race.SprintAt(4)]


def two_dice(seed):
    rng = Random(seed)
    total = rng.randint(1, 6) + rng.randint(1, 6)
    return {"total": total, "seven": total == 7}


@pytest.fixture(autouse=True)
def nothing_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path))


@pytest.fixture
def played(monkeypatch):
    """The seeds of every game that any match plays from now on."""
    seeds = []
    for kind in {box.match_type for box in BOXES.values()}:
        monkeypatch.setattr(kind, "play", lambda match, some, play=kind.play: seeds.extend(some) or play(match, some))
    return seeds


def afresh(tmp_path, workers, seed=3):
    for entry in tmp_path.iterdir():
        entry.unlink()
    return die_race.simulate(die_race.Rules(), BOTS, games=9000, seed=seed, workers=workers)


def test_intervals_are_scipys_and_cover_the_truth():
    tally = run(two_dice, 3000, seed=1, workers=1)
    totals, sevens = list(tally.counts["total"].elements()), tally.counts["seven"][True]
    mean, rate = tally.mean("total"), tally.rate("seven")
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(totals, 0).confidence_interval(), abs=0.001)
    assert (rate.low, rate.high) == pytest.approx(stats.binomtest(sevens, 3000).proportion_ci())
    assert mean.low < 7 < mean.high
    assert rate.low < 1 / 6 < rate.high
    assert pickle.loads(pickle.dumps(rate)).high == rate.high


def test_a_seed_gives_one_result_on_any_number_of_workers(tmp_path):
    alone, shared = afresh(tmp_path, 1), afresh(tmp_path, 2)
    assert alone == shared != afresh(tmp_path, 1, seed=4)
    assert alone.to_frame().equals(shared.to_frame())


def test_games_are_played_once_for_all_questions(played):
    QUESTIONS["race-seats"].without_doubts()(games=20, bot="strong")
    count = len(played)
    for name in ("race-turns", "race-drama", "race-track", "race-scorecard"):
        assert QUESTIONS[name].without_doubts()(games=20, bot="strong").method.games == 20
    assert len(played) == count == 60


def test_more_games_add_to_those_that_are_kept(played):
    few = die_race.simulate(die_race.Rules.basic(fuel=8), BOTS, games=4000, seed=0)
    played.clear()
    many = die_race.simulate(die_race.Rules.basic(fuel=8), BOTS, games=4500, seed=0)
    assert played == list(range(4000, 4500))
    assert many.to_frame().head(8000).equals(few.to_frame())


def test_a_designers_own_bot_is_never_kept(tmp_path):
    def turns():
        return die_race.simulate(die_race.Rules.basic(fuel=8), [mine] * 2, games=30, workers=1).turns

    slow = turns()
    PATIENCE[0] = 9
    assert turns() < slow and not list(tmp_path.iterdir())


PATIENCE = [1]


def mine(view, actions, rng):
    return actions[-1] if view.pile.fuel >= PATIENCE[0] else actions[0]


@pytest.mark.parametrize("game", [die_race, production, doomsday])
def test_the_tables_hold_the_games_of_the_estimates(game):
    result = game.simulate(game.Rules(), games=12, workers=1)
    games, events, seats = result.to_frame(), result.events(), range(game.Rules().players)
    assert list(games.columns[:4]) == ["game", "seat", "win", "score"] and len(games) == 12 * len(seats)
    assert list(games.win.groupby(games.seat).mean()) == pytest.approx(result.wins)
    assert (games.turns.mean(), games.tie.mean()) == pytest.approx((result.turns, result.tie))
    assert list(events.columns[:4]) == ["game", "turn", "seat", "event"]
    last = events.groupby("game").last()[[f"score_{seat}" for seat in seats]]
    assert last.to_numpy().ravel().tolist() == list(games.score)
    assert "12 simulated games" in repr(result) and "<table>" in result._repr_html_()


def test_the_events_of_a_race_add_up():
    result = die_race.simulate(die_race.Rules(), games=40, workers=1)
    games, events = result.to_frame().set_index(["game", "seat"]), result.events()
    assert set(events.event) == {"draw", "bomb", "sprint", "use"}
    assert set(events[events.event == "bomb"].groupby("game").size()) == {3}
    driven = events.groupby(["game", "seat"]).spaces.sum()
    assert driven.to_dict() == games.score.loc[driven.index].to_dict()


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(results, "KEPT_GAMES", 20)
    with pytest.raises(InputError, match="A table can have 20 games"):
        die_race.simulate(die_race.Rules(), BOTS, games=30).to_frame()


def test_a_tally_does_not_grow_with_the_games():
    few, many = (run(two_dice, games, 1, workers=1) for games in (1000, 10_000))
    assert [len(counts) for counts in few.counts.values()] == [len(counts) for counts in many.counts.values()]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_huge_run_can_be_cancelled(workers):
    def cancel(done, doing):
        raise progress.Cancelled

    with progress.watching(cancel), pytest.raises(progress.Cancelled):
        die_race.simulate(die_race.Rules(), BOTS, games=simulation.MAX_GAMES, workers=workers)


def test_ctrl_c_inside_a_designers_bot_reaches_the_caller():
    def impatient(view, actions, rng):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        die_race.simulate(die_race.Rules(), [impatient] * 2, games=10)


def test_a_simulation_starts_no_process_that_could_outlive_it(tmp_path):
    before = psutil.Process().children(recursive=True)
    afresh(tmp_path, 2)
    assert psutil.Process().children(recursive=True) == before


def test_common_seeds_cancel_shared_luck():
    trial = SideBySide({"a": two_dice, "b": lambda seed: {"total": two_dice(seed)["total"] + 1}}, paired=["total"])
    change = run(trial, 50, 1, workers=1)["b"].change("total")
    assert change == 1 and change.margin < 0.05


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"games": 0}, "games"),
        ({"seed": -1}, "seed"),
        ({"bots": BOTS}, "3 players"),
        ({"bots": [3, 3, 3]}, "A bot must"),
    ],
)
def test_bad_runs_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        die_race.simulate(die_race.Rules(players=3), **arguments)
