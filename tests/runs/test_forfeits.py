import json
import os
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

import spite
from spite import SpiteError
from spite.runs.journal import Journal


class Moody:
    """Fails in about a third of its games."""

    def start(self, rules, seat, seed):
        self.sulks = seed % 3 == 0

    def move(self, view, legal):
        if self.sulks:
            raise RuntimeError("not today")
        return legal[0]


def broken(view, legal):
    return "P-D9"


def test_the_summary_counts_forfeits_and_gives_rates_with_and_without_them(play):
    result = play([Moody, "random"], games=30)
    games, pairing = result.games(), result.pairings.iloc[0]
    forfeited = games["ending"] == "forfeit"
    seat = (games["agent_1"] == "Moody").astype(int)
    points = (games["winner"] == seat) + (games["winner"] == -1) / 2
    assert 0 < pairing["by_forfeit"] == forfeited.sum() == len(result.forfeits)
    assert result.agents["forfeits"].tolist() == [forfeited.sum(), 0]
    assert pairing["win_rate"] == pytest.approx(points.mean())
    assert pairing["clean_win_rate"] == pytest.approx(points[~forfeited].mean())
    text, first = str(spite.load_run(result.folder)), forfeited.idxmax()
    assert f"first forfeit was in game {first}, by Moody" in text
    assert "| RuntimeError: not today" in text
    game = spite.replay(result, first)
    assert game.result.ending == "forfeit"
    assert game.positions[-1]["to_move"] is None


def test_with_more_players_a_forfeit_loses_to_everybody(play):
    pairings = play([broken, "random", "greedy"], rules={"players": 3}, games=9).pairings
    assert pairings[pairings["a"] == "broken"]["losses"].tolist() == [9, 9]


@pytest.mark.parametrize(("others", "kept"), [(["greedy"], 20), (["greedy", "random"], 28)])
def test_twenty_in_a_row_stop_the_run_and_keep_its_games(play, others, kept):
    with pytest.raises(SpiteError, match=r"20 forfeits in a row.*by broken.*kept in run"):
        play([broken, *others], games=1000, out="run")
    assert pd.read_parquet("run/games")["game"].tolist() == list(range(kept))
    assert spite.load_run("run").to_dict()["forfeits"] == 20


def test_a_silent_bot_forfeits_at_the_move_timeout(play, monkeypatch):
    monkeypatch.setattr("spite.agents.bots.command.START_UP_SECONDS", 0.0)
    bot = shlex.join([sys.executable, "-c", "import sys; print('hmm', file=sys.stderr); sys.stdin.read()"])
    result = play([f"cmd:{bot}", "greedy"], games=2, move_timeout=0.3)
    assert result.pairings["losses"][0] == 2
    assert "0.3" in result.forfeits["cause"][0]


def test_an_agent_that_exits_in_a_worker_process_forfeits(play):
    result = play([lambda view, legal: os._exit(0), "greedy"], games=2, jobs=2)
    assert result.forfeits["cause"].tolist() == ["raised SystemExit: os._exit(0)"] * 2


QUIET = {"jobs": 1, "progress": False, "out": "run"}
MEASUREMENTS = {
    "rating": lambda agent: spite.rate(agent, games=20, **QUIET),
    "deals": lambda agent: spite.measure_deals(deals=3, games=4, player=agent, opponent="random", **QUIET),
    "comparison": lambda agent: spite.compare("random", agent, games=20, **QUIET),
    "experiment": lambda agent: spite.run_experiment({"agents": [agent, "random"], "games": 20}, **QUIET),
}


@pytest.mark.parametrize("kind", MEASUREMENTS)
def test_a_measurement_stops_at_the_first_forfeit_and_stores_none(in_tmp_path, kind):
    with pytest.raises(SpiteError, match=r"(?s)Moody forfeited game \d+.*not today.*spite check") as caught:
        MEASUREMENTS[kind](Moody)
    assert not isinstance(caught.value, spite.InputError)
    kept = spite.load_run("run")
    assert not kept.finished and "forfeit" not in str(kept) and "To cite" not in str(kept)


def test_stored_figures_that_rest_on_forfeits_are_played_again(in_tmp_path, capsys):
    whole = MEASUREMENTS["deals"]("greedy")
    journal = Journal(whole.folder)
    key, value = next(iter(json.loads(json.dumps(journal.entries)).items()))
    value["forfeits"] = 1
    journal.add(key, value)
    assert not spite.load_run("run").finished
    assert "rest on forfeits" in capsys.readouterr().err
    assert MEASUREMENTS["deals"]("greedy").csv_tables() == whole.csv_tables()


def test_a_stored_comparison_with_forfeits_has_no_verdict(play):
    manifest = play(["greedy", Moody], games=40, out="run").manifest
    test = {"elo0": 0, "elo1": 200, "alpha": 0.05, "beta": 0.05}
    Path("run/manifest.json").write_text(json.dumps(manifest | {"kind": "comparison", "test": test}))
    result = spite.load_run("run")
    assert result.llr > result.bounds[1] and result.verdict == "undecided"
    assert "No verdict" in str(result) and "elo" not in result.to_dict()
