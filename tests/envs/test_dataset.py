import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from released.releases import archive_of, unpack

import spite
from spite import Game, InputError, Rules, SpiteError, load_agent
from spite.agents.plans import Judge
from spite.arena.batch import Batch
from spite.arena.setup import make_setup
from spite.envs import ACTIONS, encode
from spite.runs.store import dataset_rows
from spite.workers import dataset_chunks
from spite.workers.workers import Order, Workers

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
def test_the_rows_are_the_teachers_moves_on_deals_that_no_tournament_has(tmp_path, teacher, opponent):
    dataset = make(tmp_path / "rows", teacher, opponent, games=4, seed=5)
    agents = [load_agent(each) for each in (teacher, opponent or teacher)]
    setup = make_setup(agents[:1], agents[1:], RULES, 0, record=4)
    with Workers(jobs=1) as workers:
        order = Order(replace(setup, seed=dataset.manifest["deal_seed"]), [range(4)])
        games = Batch.join([batch for _, batch in workers.play([order])])
    rows, judge = rows_of(dataset).itertuples(), Judge(load_agent("lookahead"))
    for number, played in enumerate(games.rows):
        game, plan_left = Game(RULES, seed=order.setup.seed, deal=played["deal"]), 0
        assert game.position() != Game(RULES, seed=5, deal=played["deal"]).position()
        for move in (ACTIONS[action] for action in games.moves[number]):
            if played["agents"][game.to_move] == 0:
                row, (observation, mask) = next(rows), encode(game.view())
                assert (row.game, row.seat, ACTIONS[row.action]) == (number, game.to_move, move)
                assert np.array_equal(row.observation, observation) and np.array_equal(row.mask, mask)
                assert row.outcome == (
                    0 if played["winner"] < 0 else 1 if played["winner"] == row.seat else -1
                )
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
    monkeypatch.setattr(dataset_rows, "_PART_ROWS", 200)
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


def test_the_first_forfeit_stops_the_run_and_gives_no_rows(tmp_path):
    class Tiring:
        def start(self, rules, seat, seed):
            self.is_tired = seed % 5 == 0

        def move(self, view, legal):
            return "P-D9" if self.is_tired else last_legal(view, legal)

    with pytest.raises(SpiteError, match=r"Tiring forfeited game (\d+)") as caught:
        make(tmp_path, Tiring, "random", games=100)
    kept, forfeited = spite.load_run(tmp_path).to_dict(), int(re.search(r"game (\d+)", str(caught.value))[1])
    assert (kept["games"], kept["forfeits"]) == (forfeited - forfeited % 2, 0)


@pytest.mark.slow
def test_the_command_takes_an_agent_from_a_file_at_a_table_of_three(tmp_path):
    (tmp_path / "mine.py").write_text("def first(view, legal):\n    return legal[0]\n")
    words = "dataset mine.py:first greedy --games 3 --players 3 --payoff 3 --jobs 1 --out data --json"
    printed = subprocess.check_output([sys.executable, "-m", "spite", *words.split()], cwd=tmp_path)
    rows = pd.read_parquet(tmp_path / "data" / "rows")
    assert json.loads(printed)["rows"] == len(rows)
    assert list(rows) == ["game", "seat", "observation", "mask", "action", "value", "outcome"]
    assert np.stack(rows.observation).shape[1] == 32 + 3 * 39 and set(rows.seat) == {0, 1, 2}


def test_no_flipped_bit_goes_unnoticed_and_the_part_is_played_again(tmp_path, capsys):
    whole = make(tmp_path / "whole", "greedy", games=2)
    shutil.copytree(whole.folder, tmp_path / "copy")
    *_, part = sorted((tmp_path / "copy" / "rows").iterdir())
    opened, data = spite.load_run(tmp_path / "copy"), part.read_bytes()
    for bit in np.random.default_rng(0).integers(0, 8 * len(data), 60).tolist():
        part.write_bytes((int.from_bytes(data) ^ 1 << bit).to_bytes(len(data)))
        for read in (lambda: spite.load_run(tmp_path / "copy"), lambda: list(opened.arrays())):
            with pytest.raises(InputError, match=r"checksum is wrong.*play it again"):
                read()
    assert_same(whole, make(tmp_path / "copy", "greedy", games=2))
    assert "played again" in capsys.readouterr().err


def test_a_dataset_of_the_deals_of_tournaments_opens_but_does_not_go_on(tmp_path):
    unpack(archive_of("0.2.0"), tmp_path)
    dataset = spite.load_run(tmp_path / "lessons")
    actions = np.concatenate([part["action"] for part in dataset.arrays()])
    assert dataset.finished and actions.tolist() == rows_of(dataset).action.tolist()
    with pytest.raises(InputError, match=r"deals of the tournaments with seed 0.*another folder"):
        spite.make_dataset("greedy", games=8, out=dataset.folder, jobs=1)
