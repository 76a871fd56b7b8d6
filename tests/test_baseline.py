"""The plain C baseline of benchmarks/ builds, and plays by the rules."""

import shlex
import sys
from pathlib import Path

import pytest
from needs import program

import spite

BASELINE = Path(__file__).parent.parent / "benchmarks" / "baseline" / "baseline.py"


@pytest.mark.slow
def test_the_baseline_plays_whole_games_as_a_bot(tmp_path):
    program("cc")
    bot = "cmd:" + shlex.join([sys.executable, str(BASELINE), "bot", "net"])
    run = spite.run_tournament([bot, "random"], games=10, jobs=1, out=tmp_path, progress=False)
    assert run.forfeits.empty
    assert run.pairings["win_rate"][0] > 0.8
