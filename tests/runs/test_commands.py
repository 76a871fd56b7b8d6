import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from commands import SPITE, is_running, run_spite, started, wait_until

import spite

pytestmark = pytest.mark.usefixtures("in_tmp_path")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# It plays a few games, and then stays in one move for as long as the file `hang` exists.
STALLING_AGENT = """
import os, pathlib, time
class Staller:
    games = 0
    def start(self, rules, seat, seed):
        self.games += os.path.exists("run/manifest.json")  # Before that, it is only being probed.
    def move(self, view, legal):
        while self.games > 6 and os.path.exists("hang"):
            pathlib.Path("stalled").touch()
            time.sleep(600)
        return legal[0]
"""
LATE_AGENT = """
import atexit, ctypes, os
os.write(1, b"on import")
ctypes.CDLL(None).puts(b"from C")
atexit.register(print, "at exit")
def late(view, legal):
    return legal[0]
"""
FIRST_MOVE_BOT = """
import json, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "move":
        print(json.dumps({"move": message["legal"][0]}), flush=True)
time.sleep(600 if sys.argv[1:] else 0)
"""


def test_json_is_all_that_reaches_standard_output():
    Path("noisy.py").write_text(
        "import os\ndef noisy(view, legal):\n    print('hi'); os.write(1, b'ho')\n    return legal[0]"
    )
    done = run_spite(
        "tournament", "noisy.py", "greedy", "--games", 3, "--payoff", 5, "--record", 2, "--jobs", 1, "--json"
    )
    result = json.loads(done.stdout)
    (pairing,) = result["pairings"]
    assert pairing["games"] == pairing["wins"] + pairing["draws"] + pairing["losses"] == 4
    assert pairing["interval"][0] <= pairing["win_rate"] <= pairing["interval"][1]
    assert set(result["ratings"][0]) == {"agent", "elo", "interval"}
    assert f"Writing to {result['folder']}" in done.stderr
    assert json.loads(run_spite("show", result["folder"], "--json").stdout) == result
    lines = run_spite("replay", result["folder"], "0-1", "--json").stdout.splitlines()
    assert [(game["game"], game["rules"]["payoff"]) for game in map(json.loads, lines)] == [(0, 5), (1, 5)]


@posix
@pytest.mark.parametrize(
    "words",
    [
        ["tournament", "late.py", "greedy", "--games", 2, "--payoff", 1, "--jobs", 1],
        ["check", "late.py", "--games", 1, "--payoff", 1],
        ["agents", "late.py"],
    ],
)
def test_what_an_agent_prints_on_import_or_at_exit_stays_out_of_the_json(words):
    Path("late.py").write_text(LATE_AGENT)
    done = run_spite(*words, "--json", env=os.environ | {"PYTHONUNBUFFERED": ""})
    assert json.loads(done.stdout)
    assert all(said in done.stderr for said in ("on import", "from C", "at exit"))


def test_a_misspelling_gets_one_line():
    done = run_spite("tournament", "greedy", "random", "--rules", "clasic")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: unknown preset 'clasic'; did you mean 'classic'?\n"


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [(["--help"], {"numba", "pandas"}), (["tournament", "greedy", "random"], {"pandas", "scipy.stats"})],
)
def test_commands_do_not_wait_for_imports_that_they_do_not_need(words, unwanted):
    done = run_spite(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "click" in imported
    assert not imported & unwanted


def test_a_stopped_run_prints_what_it_has_and_fails():
    Path("bad.py").write_text("def bad(view, legal):\n    raise KeyError('oops')")
    done = run_spite("tournament", "bad.py", "greedy", "--jobs", 1)
    assert done.returncode == 1
    assert "KeyError: 'oops'" in done.stdout
    assert "20 forfeits in a row" in done.stderr


@pytest.mark.slow
def test_compare_run_and_bench():
    assert "greedy is stronger than random" in run_spite("compare", "greedy", "random").stdout
    Path("x.toml").write_text('agents = ["greedy", "random"]\n[sweep]\npayoff = [3, 4]')
    table = json.loads(run_spite("run", "x.toml", "--games", 4, "--json").stdout)["pairings"]
    assert [(row["payoff"], row["games"]) for row in table] == [(3, 4), (4, 4)]
    figures = json.loads(run_spite("bench", "greedy", "--seconds", 0.01, "--json").stdout)
    (greedy,) = figures["agents"]
    assert 100 < greedy["moves_per_cpu_second"] / greedy["games_per_cpu_second"] < 400
    assert figures["scaling"][0]["jobs"] == 1
    assert figures["protocol"]["seconds_added_per_move"] > 0 < figures["environment"]["steps_per_cpu_second"]


def ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


@posix
@pytest.mark.slow
@pytest.mark.parametrize(
    ("end", "jobs", "status"), [(ctrl_c, 1, 130), (ctrl_c, 2, 130), (lambda process: process.kill(), 2, -9)]
)
def test_an_interrupted_run_leaves_no_process_and_can_be_finished(play, end, jobs, status):
    Path("staller.py").write_text(STALLING_AGENT)
    Path("hang").touch()
    bot = "cmd:" + shlex.join([sys.executable, "-c", FIRST_MOVE_BOT, "lingers"])
    agents, rules = ["staller.py", bot], {"max_turns": 10}
    Path("rules.toml").write_text("max_turns = 10")
    words = ("--rules", "rules.toml", "--games", 30, "--jobs", jobs, "--out", "run")
    with started(*SPITE, "tournament", *agents, *words) as process:
        wait_until(Path("stalled").exists)
        children = process.children(recursive=True)
        end(process)
        assert process.wait(20) == status
        assert children
        wait_until(lambda: not any(map(is_running, children)), patience=10)
        said = process.stderr.read()
    assert "Traceback" not in said
    assert status != 130 or "--out run" in said
    assert not spite.load_run("run").finished
    Path("hang").unlink()
    resumed, unbroken = (play(agents, rules=rules, games=30, out=out) for out in ("run", "other"))
    pd.testing.assert_frame_equal(resumed.games(), unbroken.games())


@posix
def test_ctrl_c_keeps_the_games_of_the_fast_loop(play):
    with started(
        *SPITE, "tournament", "greedy", "random", "--games", 10**9, "--jobs", 2, "--out", "run"
    ) as process:
        wait_until(lambda: any(Path("run/games").glob("*.parquet")))
        with pytest.raises(spite.InputError, match="another command"):
            play(["greedy", "random"], out="run")
        ctrl_c(process)
        assert process.wait(20) == 130
    games = pd.read_parquet("run/games")
    assert games["game"].tolist() == list(range(len(games)))
    pd.testing.assert_frame_equal(games[:20], play(["greedy", "random"]).games())


@posix
@pytest.mark.parametrize(
    "dropping",
    [
        "class Litter:\n    def __del__(self): raise_signal(SIGINT)\nLitter()",
        "try: raise_signal(SIGTERM)\nexcept BaseException: pass",
    ],
    ids=["finalizer", "import"],
)
def test_an_interrupt_that_is_dropped_still_stops_the_run(dropping):
    Path("deaf.py").write_text(f"from signal import *\n{dropping}\ndef deaf(view, legal): return legal[0]")
    with started(*SPITE, "tournament", "deaf.py:deaf", "random", "--games", 10**9, "--jobs", 1) as process:
        assert process.wait(60) == 130


@posix
def test_a_full_disk_is_reported_and_loses_nothing(play):
    play(["greedy", "random"], out="run")
    limited = (
        "from resource import *; setrlimit(RLIMIT_FSIZE, (4000, 4000)); import spite.cli; spite.cli.main()"
    )
    words = ["tournament", "greedy", "random", "--games", "3000", "--out", "run"]
    done = subprocess.run([sys.executable, "-B", "-c", limited, *words], capture_output=True, text=True)
    assert done.returncode == 1
    assert "run: cannot be written to" in done.stderr
    assert "Traceback" not in done.stderr
    assert 20 <= len(pd.read_parquet("run/games")) < 3000
    resumed, unbroken = (play(["greedy", "random"], games=3000, out=out) for out in ("run", "other"))
    pd.testing.assert_frame_equal(resumed.games(), unbroken.games())
