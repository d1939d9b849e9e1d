"""Matches on a real Dask cluster, with the scheduler and the workers on loopback."""

import subprocess
import sys
import uuid

import pytest

from tests.uci_engine.tournament.mocks import ROOT, mock, processes_of, tournament, wait_until
from uci_engine.tournament import Director, EngineSpec, GameEnded, Limits, TournamentError
from uci_engine.tournament.cluster import connect
from uci_engine.tournament.pgn import game_to_pgn

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    """The scheduler's address, and the processes of its two workers."""
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    # Dask then gives a task up at its first worker's death, as it otherwise does at the fourth.
    settings["scheduler_kwargs"] = {"allowed_failures": 0}
    with distributed.LocalCluster(n_workers=0, **settings) as local:
        address = local.scheduler_address
        with pytest.raises(TournamentError, match="has no workers"):
            connect(address, timeout=2)
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        workers = [subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) for _ in "12"]
        try:
            local.wait_for_workers(2, timeout=120)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_malformed_address_is_refused():
    with pytest.raises(TournamentError, match="invalid address"):
        connect("nonsense::")


def test_an_engine_that_a_worker_lacks_is_named(cluster):
    missing = EngineSpec("B", "no-such-engine", Limits(depth=1))
    with pytest.raises(TournamentError, match=r"on the worker .*no-such-engine"):
        Director(tournament(mock("A"), missing), scheduler=cluster[0]).run()


def test_the_workers_load_a_game_from_its_file(cluster, example_game, monkeypatch):
    monkeypatch.chdir(example_game.parent)
    engines = (mock(name, Moves="a2a3 a7a6") for name in "AB")
    event, events = tournament(*engines, game=example_game.name), []
    Director(event, scheduler=cluster[0], listener=events.append).run()
    assert [move.move for move in events[-1].record.moves] == ["a2a3", "a7a6"]
    assert '[Variant "breakthrough"]' in game_to_pgn(events[-1].record, event)


def test_every_game_counts_once_though_a_worker_is_killed(cluster):
    address, workers = cluster
    identity, numbers = uuid.uuid4().hex, []

    def kill_a_worker(event):
        if isinstance(event, GameEnded):
            numbers.append(event.record.number)
            if len(numbers) == 3:
                workers[0].kill()

    engines = (mock(name, identity=identity, Delay=0.005) for name in "AB")
    event = tournament(*engines, pairs=6)
    standings = Director(event, scheduler=address, listener=kill_a_worker).run()
    assert workers[0].poll() is not None
    assert sorted(numbers) == list(range(1, 13))
    assert standings.between(0, 1).pentanomial == (0, 0, 6, 0, 0)
    wait_until(lambda: not processes_of(identity), 10)
