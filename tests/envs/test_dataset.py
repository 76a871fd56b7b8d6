import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import spite
from spite import Game, InputError, Rules, SpiteError, load_agent
from spite.agents.plans import Judge
from spite.envs import ACTIONS, encode
from spite.runs.store import array_parquet, dataset_parts
from spite.workers import dataset_chunks

RULES = Rules(payoff=4)


def make(out, *agents, **settings):
    return spite.make_dataset(
        *agents, **{"rules": RULES, "jobs": 1, "progress": False, "out": out} | settings
    )


def rows_of(dataset):
    return pd.read_parquet(dataset.folder / "rows")


def assert_same(first, second):
    for name in rows_of(first):
        one, other = (np.concatenate([part[name] for part in each.arrays()]) for each in (first, second))
        np.testing.assert_array_equal(one, other)


def last_legal(view, legal):
    return next((move for move in legal if "-C" in move), legal[-1])


@pytest.mark.parametrize(
    ("teacher", "opponent"),
    [("lookahead", "random"), ("lookahead", None), ("lookahead", last_legal), (last_legal, "greedy")],
)
def test_the_rows_are_the_teachers_moves_in_the_games_of_a_tournament(tmp_path, teacher, opponent):
    dataset = make(tmp_path / "rows", teacher, opponent, games=4, seed=5)
    settings = {"rules": RULES, "games": 4, "seed": 5, "record": 4, "jobs": 1, "progress": False}
    spite.run_tournament([teacher, opponent or teacher], out=tmp_path / "games", **settings)
    rows, judge = rows_of(dataset).itertuples(), Judge(load_agent("lookahead"))
    for number, played in pd.read_parquet(tmp_path / "games" / "games").iterrows():
        game, plan_left = Game(RULES, seed=5, deal=played.deal), 0
        for move in spite.replay(tmp_path / "games", number).moves:
            if played[f"agent_{game.to_move}"] == load_agent(teacher).name:
                row, (observation, mask) = next(rows), encode(game.view())
                assert (row.game, row.seat, ACTIONS[row.action]) == (number, game.to_move, move)
                assert np.array_equal(row.observation, observation) and np.array_equal(row.mask, mask)
                assert row.outcome == (0 if played.winner < 0 else 1 if played.winner == row.seat else -1)
                if teacher != "lookahead":
                    assert np.isnan(row.value)
                else:
                    if not plan_left:
                        plan = judge.ranked(game.view(), limit=1)[0]
                        plan_left = len(plan.moves)
                    plan_left -= 1
                    assert row.value == pytest.approx(plan.value)
            game.play(move)
    assert next(rows, None) is None
    assert spite.load_run(dataset.folder).to_dict()["rows"] == len(rows_of(dataset))


def test_the_rows_depend_on_neither_jobs_nor_chunks_nor_resuming(tmp_path, monkeypatch, capsys):
    whole = make(tmp_path / "whole", "greedy", "random", games=40)
    monkeypatch.setattr(dataset_chunks, "_CHUNK_ROWS", 16)
    monkeypatch.setattr(dataset_parts, "_PART_ROWS", 200)
    make(tmp_path / "pieces", "greedy", "random", games=30, jobs=2)
    _, lost, _, damaged, *_ = sorted((tmp_path / "pieces" / "rows").iterdir())
    lost.unlink()
    assert not spite.load_run(tmp_path / "pieces").finished
    damaged.write_bytes(damaged.read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        spite.load_run(tmp_path / "pieces")
    pieces = make(tmp_path / "pieces", "greedy", "random", games=40)
    assert "played again" in capsys.readouterr().err
    assert pieces.finished
    assert_same(whole, pieces)
    assert make(tmp_path / "pieces", "greedy", "random", games=2).to_dict()["games"] == 40
    with pytest.raises(InputError, match=r"teacher\.name was greedy"):
        make(tmp_path / "pieces", "lookahead", "random")


def test_a_forfeit_is_a_loss_and_many_stop_the_run(tmp_path):
    def clumsy(view, legal):
        return "pass" if view["stock_size"] < 80 else last_legal(view, legal)

    with pytest.raises(SpiteError, match="20 forfeits in a row"):
        make(tmp_path, clumsy, "random", games=100, rules=Rules(payoff=5))
    kept = spite.load_run(tmp_path)
    assert kept.to_dict()["forfeits"] == kept.to_dict()["games"] == 20
    assert set(rows_of(kept).outcome) == {-1} and "20 games ended in a forfeit" in str(kept)


@pytest.mark.slow
def test_the_command_takes_an_agent_from_a_file_at_a_table_of_three(tmp_path):
    (tmp_path / "mine.py").write_text("def first(view, legal):\n    return legal[0]\n")
    words = [
        "dataset",
        "mine.py:first",
        "greedy",
        "--games",
        "3",
        "--players",
        "3",
        "--payoff",
        "3",
        "--jobs",
        "1",
        "--out",
        "data",
        "--json",
    ]
    printed = subprocess.check_output([sys.executable, "-m", "spite", *words], cwd=tmp_path)
    rows = pd.read_parquet(tmp_path / "data" / "rows")
    assert json.loads(printed)["rows"] == len(rows)
    assert list(rows) == ["game", "seat", "observation", "mask", "action", "value", "outcome"]
    assert np.stack(rows.observation).shape[1] == 32 + 3 * 39 and set(rows.seat) == {0, 1, 2}


@pytest.mark.parametrize("rows", [0, 1, 7, 333])
def test_arrow_reads_the_parquet_that_is_written_without_it(rows, monkeypatch):
    monkeypatch.setattr(array_parquet, "_GROUP_ROWS", 20)
    rng = np.random.default_rng(rows)
    columns = {
        kind: rng.integers(np.iinfo(kind).min, np.iinfo(kind).max, rows, kind) for kind in ("i1", "i2", "i8")
    }
    columns |= {"bytes": rng.integers(0, 256, (rows, 149), "u1"), "flags": rng.random((rows, 145)) < 0.3}
    columns["floats"] = rng.choice(np.float32([np.nan, -1.5, 2]), rows)
    data = pa.BufferReader(array_parquet.parquet_of(columns, {"key": "välue"}))
    table = pq.ParquetFile(data, page_checksum_verification=True).read()
    expected = {name: column.tolist() for name, column in columns.items()}
    expected["floats"] = [None if np.isnan(each) else each for each in expected["floats"]]
    assert table.to_pydict() == expected and table.schema.metadata == {b"key": "välue".encode()}
