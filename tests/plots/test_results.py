"""The script that publishes results/, and the figures that it works out."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from commands import PATIENCE

import spite
from spite.runs.experiments.file import read_experiment
from spite.training.mixes import MIXES

FOLDER = Path(__file__).parents[2] / "experiments"


@pytest.fixture
def publish(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return SimpleNamespace(**{name: import_module(f"publish.{name}") for name in ("measures", "wording")})


def test_the_experiments_are_valid_and_hold_millions_of_games():
    designs = [read_experiment(file) for file in FOLDER.glob("*.toml")]
    games = [design.games * len(cell.setup.schedule.tables) for design in designs for cell in design.cells]
    assert sum(games) > 3_000_000


def test_the_rules_that_are_called_unseen_are_not_in_training():
    usual, mix = spite.Rules().to_dict(), MIXES["learned"]
    for cell in read_experiment(FOLDER / "network-rules.toml").cells:
        if cell.settings["rules"].endswith(".toml"):
            ((field, value),) = cell.setup.rules.to_dict().items() - usual.items()
            assert value not in {getattr(rules, field) for rules in (*mix.main, *mix.others)}


@pytest.mark.parametrize(("value", "said"), [(0.53, "helps"), (0.51, "no clear difference"), (0.47, "hurts")])
def test_a_verdict_follows_from_the_interval(publish, value, said):
    assert (
        publish.wording.verdict(publish.measures.Estimate.around(value, 0.02), 0.5, "helps", "hurts") == said
    )


@pytest.mark.parametrize(("wins", "decided"), [(0.8, 0), (0.5, 0.25)])
def test_known_shares_of_skill_and_deal_are_recovered(publish, wins, decided):
    """Some deals are ``decided`` for a seat, whoever sits there. Of the other games, a ``wins`` a share."""
    rng, deals = np.random.default_rng(0), 20_000
    seat_of_a, lucky_seat = np.tile([0, 1], deals), rng.integers(2, size=deals).repeat(2)
    winner = np.where(rng.random(2 * deals) < wins, seat_of_a, 1 - seat_of_a)
    winner = np.where((rng.random(deals) < decided).repeat(2), lucky_seat, winner)
    games = pd.DataFrame({"deal": np.arange(2 * deals) // 2, "winner": winner})
    games = games.assign(agent_0=["a", "b"] * deals, agent_1=["b", "a"] * deals)
    pairings = pd.DataFrame([{"a": "a", "b": "b", "win_rate": wins, "low": wins - 0.01, "high": wins + 0.01}])
    result = SimpleNamespace(games=lambda columns: games[columns], pairings=pairings)
    skill, deal = publish.measures.shares_of_variance(result, "a", "b")
    assert skill.value == pytest.approx((2 * wins - 1) ** 2)
    assert deal.value == pytest.approx(decided, abs=0.02)
    assert 0.005 < deal.half < 0.02


@pytest.mark.slow
def test_a_trial_writes_a_whole_page(tmp_path):
    command = [sys.executable, FOLDER / "make_results.py", "--scale", "0.001", "--runs", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=2 * PATIENCE)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "page" / "README.md").read_text(encoding="utf-8")
    assert not re.search(r"\b(nan|inf)\b", page)
    links = set(re.findall(r"\]\((.*?)\)", page))
    assert {link for link in links if link.endswith(".png")} == {
        path.name for path in tmp_path.glob("page/*.png")
    }
    assert {Path(link).name for link in links if link.endswith(".toml")} == {
        path.name for path in FOLDER.glob("*.toml")
    }
    wins = spite.load_run(tmp_path / "hidden-cards").pairings["win_rate"][0]
    assert f"`cheater` v `learned` | {wins:.1%}" in page
