import pickle
from random import Random

import joblib
import pytest
from scipy import stats

from designlab import InputError, die_race
from designlab.model import progress
from designlab.play import simulation
from designlab.play.simulation import run
from designlab.play.trials import SideBySide

BOTS = [die_race.SprintAt(3), die_race.SprintAt(4)]


def two_dice(seed):
    rng = Random(seed)
    total = rng.randint(1, 6) + rng.randint(1, 6)
    return {"total": total, "seven": total == 7}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(simulation, "BATCH_SECONDS", 0.005)


def test_intervals_are_scipys_and_cover_the_truth():
    tally = run(two_dice, 3000, seed=1, workers=1)
    totals, sevens = list(tally.counts["total"].elements()), tally.counts["seven"][True]
    mean, rate = tally.mean("total"), tally.rate("seven")
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(totals, 0).confidence_interval())
    assert (rate.low, rate.high) == pytest.approx(stats.binomtest(sevens, 3000).proportion_ci())
    assert mean.low < 7 < mean.high
    assert rate.low < 1 / 6 < rate.high
    assert pickle.loads(pickle.dumps(rate)).high == rate.high


def test_a_seed_gives_one_result_on_any_number_of_workers():
    alone, shared = (die_race.simulate(die_race.Rules(), BOTS, games=400, seed=3, workers=n) for n in (1, 2))
    assert alone == shared
    assert alone != die_race.simulate(die_race.Rules(), BOTS, games=400, seed=4, workers=1)


def test_a_dask_cluster_gives_that_result_too():
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            there = die_race.simulate(die_race.Rules(), BOTS, games=400, seed=3, workers=-1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert there == die_race.simulate(die_race.Rules(), BOTS, games=400, seed=3, workers=1)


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
