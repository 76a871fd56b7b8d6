"""An agent that hangs, exits or crashes loses its game or is named in an error, and the run is kept."""

import os
import pickle
import signal
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner
from commands import SPITE, is_running, run_spite, started, wait_until

import spite
from spite import InputError, Rules, SpiteError
from spite.arena.failures import AgentFailure
from spite.arena.setup import make_setup
from spite.arena.watch import MOVING
from spite.cli.app import build_app
from spite.runs.matches import Match, try_matches
from spite.workers.chunks import Chunk
from spite.workers.workers import Order, Workers

slow = pytest.mark.slow
SHORT = Rules(payoff=4, max_turns=20)
TROUBLES = {
    "sleep": "time.sleep(3600)",
    "stuck in C": "sum(range(10**15))",
    "exit": "os._exit(0)",
    "exit from C": "ctypes.CDLL(None)._exit(0)",
    "crash": "ctypes.string_at(0)",
    "killed": "os.kill(os.getpid(), 9)",
    "raise": "1 / 0",
}
# In seat 1 it meets trouble at one stage, which for a move is its third.
AGENT = """
import ctypes, os, pathlib, time
def trouble():
    pathlib.Path("in trouble").touch()
    {trouble}
class Mine:
    def __init__(self):
        self.seat = 1
        self.at("make")
    def at(self, stage):
        if stage == {stage!r} and self.seat == 1:
            trouble()
    def start(self, rules, seat, seed):
        self.seat, self.moves = seat, 0
        self.at("start")
    def move(self, view, legal, rng):
        self.moves += 1
        if self.moves == 3:
            self.at("move")
        return rng.choice(legal)
    def end(self, result):
        self.at("end")
"""
COMPILED = """
from spite import compiled
@compiled.policy
def mine(view, legal, forever=True):
    if view["seat"] == 1 and view["depths"][1, 0] == 2:
        while forever:
            legal[0] = legal[0] * 5 + 1
        raise ValueError
    return legal[0]
"""


def agent_file(trouble, stage="move"):
    Path("mine.py").write_text(AGENT.format(trouble=TROUBLES[trouble], stage=stage))
    return "mine.py:Mine"


@pytest.fixture
def short_start_up(monkeypatch):
    monkeypatch.setattr("spite.workers.jobs.START_UP_SECONDS", 1.0)
    monkeypatch.setattr("spite.workers.jobs.FIRST_MOVE_SECONDS", 0.5)


@pytest.mark.parametrize(
    ("trouble", "stage", "jobs", "cause"),
    [
        ("stuck in C", "move", 1, "did not answer within 0.5 s"),
        pytest.param("sleep", "move", 2, "did not answer within 0.5 s", marks=slow),
        pytest.param("sleep", "start", 1, "did not answer within 0.5 s", marks=slow),
        pytest.param("crash", "move", 1, "ended its process, which was killed by SIGSEGV", marks=slow),
        pytest.param("exit from C", "move", 1, "ended its process, which exited with status 0", marks=slow),
    ],
)
def test_it_forfeits_just_as_if_it_had_raised(play, short_start_up, trouble, stage, jobs, cause):
    agents = [agent_file(trouble, stage), "random"]
    result = play(agents, rules=SHORT, games=2, jobs=jobs, move_timeout=0.5)
    scope = {"__name__": "__main__"}
    exec(AGENT.format(trouble=TROUBLES["raise"], stage=stage), scope)
    raising = play({agents[0]: scope["Mine"], "random": "random"}, rules=SHORT, games=2, jobs=1)
    assert result.forfeits[["game", "agent", "cause"]].values.tolist() == [[1, agents[0], cause]]
    assert trouble == "exit from C" or result.forfeits["output"][0].endswith(("in trouble", "in string_at"))
    pd.testing.assert_frame_equal(result.games(), raising.games())
    assert spite.replay(result, 1).moves == spite.replay(raising, 1).moves


@slow
@pytest.mark.parametrize(
    ("trouble", "stage", "error", "message"),
    [
        ("sleep", "make", InputError, r"Mine: cannot be started: it did not answer within 1\.5 s"),
        ("crash", "end", SpiteError, r"Mine ended its process.*in its end\(\) after game 1"),
        ("killed", "move", SpiteError, "a worker process died while mine.py:Mine was thinking"),
    ],
)
def test_what_is_no_forfeit_is_an_error_that_names_the_agent(
    play, short_start_up, trouble, stage, error, message
):
    with pytest.raises(error, match=message):
        play([agent_file(trouble, stage), "random"], rules=SHORT, games=2, jobs=1, move_timeout=0.5)


@slow
def test_an_endless_loop_in_a_compiled_agent_forfeits(play):
    Path("mine.py").write_text(COMPILED)
    result = play(["mine.py", "random"], rules=SHORT, games=2, jobs=1, move_timeout=0.3)
    assert result.forfeits[["game", "cause"]].values.tolist() == [[1, "did not answer within 0.3 s"]]
    *_, last = spite.replay(result, 1).states()
    assert len(last.position()["players"][1]["discards"][0]) == 2


def test_an_object_stays_in_the_callers_process_unless_it_has_a_time_limit(play):
    lock, processes = threading.Lock(), set()

    def mine(view, legal):
        with lock:  # It cannot be pickled.
            processes.add(os.getpid())
        return legal[0]

    assert play([mine, "random"], rules=SHORT, games=2, jobs=1).forfeits.empty
    assert processes == {os.getpid()}
    with pytest.raises(InputError, match="use one job with no concurrency or move_timeout"):
        play([mine, "random"], jobs=1, move_timeout=1)


def test_the_streams_are_taken_back_from_an_object_that_is_stuck_when_its_run_stops():
    stuck, release = threading.Event(), threading.Event()

    def mine(view, legal):
        stuck.set()
        release.wait()

    before, real_exit = (sys.stdout, sys.stderr), os._exit
    with Workers(jobs=1) as workers:
        setup = make_setup([mine, "random"], (), SHORT, 0)
        workers._pool.submit(replace(workers._job(setup), work=Chunk(range(2)).play))
        assert stuck.wait(60)
    assert (sys.stdout, sys.stderr) == before
    release.set()
    wait_until(lambda: os._exit is real_exit, 10)


def test_exiting_in_the_callers_process_is_a_forfeit(play):
    result = play([lambda view, legal: os._exit(0), "random"], games=2, jobs=1)
    assert set(result.forfeits["cause"]) == {"raised SystemExit: os._exit(0)"}


def test_a_first_move_may_load_and_any_move_may_compile(play):
    import numba

    class Lazy:
        loaded = compiled_already = False

        def start(self, rules, seat, seed):
            pass

        def move(self, view, legal):
            if not self.loaded:
                time.sleep(0.6)
            elif not self.compiled_already:
                with numba.core.compiler_lock.global_compiler_lock:
                    time.sleep(0.6)
            self.loaded, self.compiled_already = True, self.loaded
            return legal[0]

    assert play([Lazy, "random"], rules=SHORT, games=2, jobs=1, move_timeout=0.3).forfeits.empty


@pytest.mark.parametrize(("flag", "seconds"), [([], 600), (["--move-timeout", "10"], 10)])
def test_python_agents_have_longer_unless_the_limit_was_chosen(in_tmp_path, monkeypatch, flag, seconds):
    def report(_, job):
        raise SpiteError(pickle.loads(pickle.dumps(job)).seconds_for(MOVING))  # As on a cluster.

    monkeypatch.setattr("spite.workers.pools.Threads.submit", report)
    done = CliRunner().invoke(build_app(), ["tournament", agent_file("raise"), "random", *flag])
    assert done.exception.args == (seconds,)


def test_check_reports_an_agent_that_hangs(short_start_up):
    def mine(view, legal):
        while True:
            pass

    found = spite.check_agent(mine, games=2, move_timeout=0.1)
    assert not found.passed and found.forfeit.detail.endswith("its start-up included")


@slow
def test_check_survives_a_crash_from_the_command_line(in_tmp_path):
    done = run_spite("check", agent_file("crash"), "--payoff", 4)
    assert done.returncode == 1 and "Forfeit in game 1" in done.stdout and "SIGSEGV" in done.stdout


@slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_command_whose_agent_is_stuck(in_tmp_path, stop):
    with started(*SPITE, "tournament", agent_file("stuck in C"), "random", "--jobs", 1) as command:
        wait_until(Path("in trouble").exists)
        children = command.children(recursive=True)
        os.killpg(command.pid, stop) if stop == signal.SIGINT else command.kill()
        assert command.wait(30) == (130 if stop == signal.SIGINT else -stop)
        assert children
        wait_until(lambda: not any(map(is_running, children)), 10)


def test_the_forfeit_of_a_seed_that_is_too_long_names_the_short_one(play):
    class Seeded:
        def start(self, rules, seat, seed, seed32):
            self.rng = np.random.RandomState(seed32)

        def move(self, view, legal, seed, seed32):
            assert seed32 == seed % 2**32
            return legal[self.rng.randint(len(legal))]

    def long(view, legal, seed):
        return legal[np.random.RandomState(seed).randint(len(legal))]

    forfeits = play([Seeded, long], games=4, jobs=1).forfeits
    assert forfeits["agent"].tolist() == ["long"] * 4
    assert "take the argument seed32" in forfeits["cause"][0]


def test_a_search_hears_of_agents_that_fail_and_goes_on():
    class Touchy:
        def __init__(self, mood=0):
            self.mood = 1 / (mood - 1) and mood

        def move(self, view, legal):
            return legal[1000 if self.mood == 2 else 0]

    agents, random = [spite.load_agent(Touchy, mood=mood) for mood in (1, 2, 0)], spite.load_agent("random")
    with Workers(jobs=1) as workers:
        unmade, raising, fine = try_matches(
            workers, [Match(each, random, SHORT, range(15)) for each in agents]
        )
        with pytest.raises(AgentFailure, match="mood=2"):
            list(try_matches(workers, [Match(random, agents[1], SHORT, range(15))]))
    assert "cannot be started" in str(unmade) and "raised IndexError" in str(raising)
    assert fine.rate.games == 30 and not fine.batch.forfeits


def test_only_so_many_bots_are_alive_at_once(play, monkeypatch):
    monkeypatch.setattr("spite.arena.lineup.MOST_BOTS", 2)
    monkeypatch.setattr("spite.agents.bots.command._START_UP_WAIT", 0.0)
    Path("bot.sh").write_text(
        """while read -r line; do case "$line" in *'"legal": ['*)
        move=${line#*'"legal": ['}; move=${move%%[],]*}; echo "{\\"move\\": $move}";; esac; done"""
    )
    alive = []

    def counter(view, legal):
        alive.append(
            sum("bot.sh" in child.cmdline() for child in psutil.Process().children() if is_running(child))
        )
        return legal[0]

    bots = [f"cmd:sh bot.sh {number}" for number in range(5)]
    result = play([counter], against=bots, rules=Rules(max_turns=2), games=4, jobs=1)
    assert result.forfeits.empty and result.played == 20
    assert max(alive) == 2


def test_a_chunk_that_is_slower_than_expected_comes_back_in_parts(play, monkeypatch):
    agents = ["greedy", "random", lambda view, legal: legal[0]]
    whole = play(agents, rules=SHORT, games=20, jobs=1)
    monkeypatch.setattr("spite.workers.chunks._MOST_SECONDS", 0.0)
    monkeypatch.setattr("spite.workers.workers._Pace.chunk_size", lambda *_: 60)

    with Workers(jobs=1) as workers:
        batches = [batch for _, batch in workers.play([Order(make_setup(agents, (), SHORT, 0), [range(60)])])]
    assert [len(batch.rows) for batch in batches] == [2] * 30
    assert [batch.rows["moves"][n] for batch in batches for n in (0, 1)] == whole.games()["moves"].tolist()
