import pickle
from random import Random

import joblib
import pytest
from scipy import stats

from designlab import InputError, die_race, doomsday, production
from designlab.catalogue import QUESTIONS
from designlab.model import progress
from designlab.play import results, simulation
from designlab.play.match import Match
from designlab.play.simulation import run
from designlab.play.trials import SideBySide

BOTS = [die_race.SprintAt(3), die_race.SprintAt(4)]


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
    seeds, play = [], Match.play
    monkeypatch.setattr(Match, "play", lambda match, some: seeds.extend(some) or play(match, some))
    with joblib.parallel_config(backend="sequential"):
        yield seeds


def afresh(tmp_path, workers, seed=3):
    for entry in tmp_path.iterdir():
        entry.unlink()
    return die_race.simulate(die_race.Rules(), BOTS, games=400, seed=seed, workers=workers)


def test_intervals_are_scipys_and_cover_the_truth():
    tally = run(two_dice, 3000, seed=1, workers=1)
    totals, sevens = list(tally.counts["total"].elements()), tally.counts["seven"][True]
    mean, rate = tally.mean("total"), tally.rate("seven")
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(totals, 0).confidence_interval())
    assert (rate.low, rate.high) == pytest.approx(stats.binomtest(sevens, 3000).proportion_ci())
    assert mean.low < 7 < mean.high
    assert rate.low < 1 / 6 < rate.high
    assert pickle.loads(pickle.dumps(rate)).high == rate.high


def test_a_seed_gives_one_result_on_any_number_of_workers(tmp_path):
    alone, shared = afresh(tmp_path, 1), afresh(tmp_path, 2)
    assert alone == shared != afresh(tmp_path, 1, seed=4)
    assert alone.to_frame().equals(shared.to_frame())


def test_a_dask_cluster_gives_that_result_too(tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            there = afresh(tmp_path, -1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert there == afresh(tmp_path, 1)


@pytest.mark.parametrize(
    ("names", "settings"),
    [
        (["race-seats", "race-turns", "race-track", "race-drama"], {"other_counts": False}),
        (["doomsday-scorecard", "doomsday-cards"], {}),
        (["production-seats", "production-length", "production-prices", "price-track"], {}),
    ],
)
def test_games_are_played_once_for_all_questions(played, names, settings):
    first, *others = (QUESTIONS[name].without_doubts() for name in names)
    first(games=20, **settings)
    count = len(played)
    assert all(question(games=20).method.games == 20 for question in others)
    assert len(played) == count >= 20


def test_ties_and_exploits_ask_of_the_games_of_the_seats(played):
    QUESTIONS["race-seats"].without_doubts()(games=40, seed=0)
    played.clear()
    QUESTIONS["race-exploits"](games=40, seed=0)
    assert played.count(39) == 0
    QUESTIONS["tie-verdict"].without_doubts()(games=40, seed=0)
    assert played.count(39) == 1, "only the casual players' games are new"


def test_more_games_add_to_those_that_are_kept(played):
    few = die_race.simulate(die_race.Rules.basic(fuel=8), BOTS, games=250, seed=0)
    played.clear()
    many = die_race.simulate(die_race.Rules.basic(fuel=8), BOTS, games=500, seed=0)
    assert played == list(range(250, 500))
    assert many.to_frame().head(500).equals(few.to_frame())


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
    assert list(games.columns[:5]) == ["game", "seat", "win", "luck", "score"] and len(games) == 12 * len(seats)
    assert list((games.win - games.luck).groupby(games.seat).mean().clip(0, 1)) == pytest.approx(result.wins)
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


def test_common_seeds_cancel_shared_luck():
    trial = SideBySide({"a": two_dice, "b": lambda seed: {"total": two_dice(seed)["total"] + 1}}, paired=["total"])
    change = run(trial, 50, 1, workers=1)["b"].change("total")
    assert (change, change.margin) == (1, 0)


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
