"""A little of everything that leans on a dependency. `make test-lowest` runs it on their oldest versions."""

from pathlib import Path

import pytest

import spite
from spite.cli.app import build_app
from spite.cli.overview import EXAMPLES

pytestmark = pytest.mark.slow
AGENTS = Path(__file__).parent.parent / "agents"


def test_games_are_played_stored_and_drawn(tmp_path):
    agents = ["learned", "greedy", f"{AGENTS}/my_agent.py:MyAgent", f"{AGENTS}/compiled_agent.py:tidy"]
    run = spite.run_tournament(agents, games=20, jobs=2, out=tmp_path, progress=False)
    assert run.forfeits.empty
    assert run.ratings["agent"][0] == "learned"
    assert len(spite.load_run(tmp_path).games()) == 120
    assert "<img" in spite.write_report(run).read_text("utf-8")


def test_every_command_prints_its_help(capsys):
    for name, example in EXAMPLES.items():
        build_app()([name, "--help"], prog_name="spite", standalone_mode=False)
        assert capsys.readouterr().out.rstrip().endswith(example)


def test_searches_run(tmp_path):
    options = {"jobs": 1, "progress": False}
    assert spite.compare("greedy", "random", out=tmp_path / "a", **options).verdict == "stronger"
    assert spite.optimize(
        "greedy", generations=2, games=20, confirm=20, out=tmp_path / "b", **options
    ).finished
    assert spite.tune(only=["easy"], tolerance=0.2, out=tmp_path / "c", **options).finished
