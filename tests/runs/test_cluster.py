"""A real scheduler and worker processes on loopback, each in a folder of its own."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd
import pytest
from commands import started, wait_until
from distributed import Client

import spite
from spite import InputError, SpiteError

pytestmark = pytest.mark.slow

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
SCHEDULER = """
import asyncio, distributed
async def serve():
    local = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with distributed.Scheduler(scheduler_file="scheduler.json", **local) as scheduler:
        await scheduler.finished()
asyncio.run(serve())
"""
WORKER = """
import asyncio, sys, distributed, spite
spite.__version__ += sys.argv[2]
async def serve():
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with distributed.Worker(sys.argv[1], nthreads=1, local_directory=".", **local) as worker:
        await worker.finished()
asyncio.run(serve())
"""
# On a worker whose folder has the file `doomed`, it stalls in mid-game until that worker is killed.
AGENT = """
import os, pathlib, time
def mine(view, legal, rng):
    if os.path.exists("doomed") and view["stock_size"] < 40:
        pathlib.Path("stalled").touch()
        time.sleep(600)
    return rng.choice(legal)
"""
FULL_DISK = """
import tempfile
def full(**_):
    raise OSError(28, "No space left on device")
tempfile.NamedTemporaryFile = full
"""


@contextmanager
def cluster(folder, versions):
    """The address, and a worker process for each suffix to the package's version."""
    with ExitStack() as stack:
        stack.enter_context(started(sys.executable, "-c", SCHEDULER, cwd=folder, **QUIET))
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address, workers = json.loads(file.read_text())["address"], []
        for number, suffix in enumerate(versions):
            (home := folder / f"worker{number}").mkdir()
            workers.append(
                stack.enter_context(started(sys.executable, "-c", WORKER, address, suffix, cwd=home, **QUIET))
            )
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=120)
        yield address, workers


def test_a_cluster_plays_the_same_games_although_a_worker_is_killed(play, in_tmp_path):
    Path("mine.py").write_text(AGENT)
    agents = [spite.load_agent("mine.py"), "greedy"]
    local = play(agents, games=40, record=2)
    Path("mine.py").unlink()
    with cluster(in_tmp_path, ["", ""]) as (address, workers), ThreadPoolExecutor() as background:
        Path("worker0/doomed").touch()
        running = background.submit(play, agents, games=40, record=2, cluster=address)
        wait_until(lambda: Path("worker0/stalled").exists() or running.done())
        assert not running.done(), running.result()
        workers[0].kill()
        remote = running.result()
        design = {"agents": ["greedy", "random"], "games": 50, "sweep": {"payoff": [5, 6]}}
        there, here = (
            spite.run_experiment(design, cluster=where, progress=False) for where in (address, None)
        )
    pd.testing.assert_frame_equal(remote.games(), local.games())
    assert spite.replay(remote, 1).moves == spite.replay(local, 1).moves
    pd.testing.assert_frame_equal(there.ratings, here.ratings)
    assert not list(Path().glob("worker*/**/*.parquet"))


def test_a_workers_full_disk_is_reported_as_that_and_its_agents_are_held_to_the_limit(play, in_tmp_path):
    Path("mine.py").write_text(AGENT)
    with cluster(in_tmp_path, [""]) as (address, _), Client(address, set_as_default=False) as client:
        Path("worker0/doomed").touch()
        result = play(["mine.py", "greedy"], games=2, cluster=address, move_timeout=0.5)
        assert set(result.forfeits["cause"]) == {"did not answer within 0.5 s"}
        client.run(exec, FULL_DISK, {})
        with pytest.raises(SpiteError, match=r"a worker of the cluster failed: .Errno 28. No space left"):
            play(["mine.py", "greedy"], cluster=address)


def test_a_worker_with_another_version_is_refused(play, in_tmp_path):
    with cluster(in_tmp_path, [".post9"]) as (address, _), pytest.raises(InputError, match=r"version.*post9"):
        play(["greedy", "random"], cluster=address, out="run")
    assert not Path("run").exists()


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_without_a_scheduler_is_an_error(play, monkeypatch, listens):
    monkeypatch.setattr("spite.workers.cluster._SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler answered at {address}"):
            play(["greedy", "random"], cluster=address)
