import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from table.sitting import save_game, sitting

import spite
from spite.table.store import SCHEMA_VERSION, Store, store_path

SAMPLE = Path(__file__).with_name("stored") / "schema-1.sql"


def run_sql(data, script):
    with closing(sqlite3.connect(store_path(data))) as db:
        db.executescript(script)


def test_finished_games_have_a_tournaments_columns(ada, tmp_path):
    states = ada.play(save_game(tmp_path))
    ada.deal()
    for _ in range(2):
        ada.ask(f"games/{ada.ask('daily', {'player': 'Bo'})['id']}/resign", {})
    spite.run_tournament(["greedy", "random"], games=2, jobs=1, out=tmp_path / "run", progress=False)
    tournament = pd.read_parquet(tmp_path / "run" / "games")

    games = spite.load_human_games(tmp_path)

    assert list(games.dtypes.items())[: tournament.shape[1]] == list(tournament.dtypes.items())
    assert games[["game", "deal", "attempt"]].to_numpy().tolist() == [[1, 1, 1], [3, 3, 1], [4, 3, 2]]
    row, result = games.iloc[0], states[-1]["result"]
    assert (row.agent_0, row.agent_1, row["first"]) == ("Ada", "greedy", states[0]["scene"]["to_move"])
    assert (row.winner, row.turns, row.moves) == (result["winner"], result["turns"], len(states) - 1)
    assert [[row.left_0, row.left_1], [row.score_0, row.score_1]] == [result["left"], result["scores"]]


def test_no_games_give_an_empty_frame_and_a_wrong_folder_an_error(tmp_path):
    with pytest.raises(spite.InputError, match="no such file"):
        spite.load_human_games(tmp_path / "elsewhere")
    assert list(tmp_path.iterdir()) == []
    save_game(tmp_path)
    games = spite.load_human_games(tmp_path)
    assert games.empty
    assert "score_1" in games


def test_games_load_without_the_extra(tmp_path):
    run_sql(tmp_path, SAMPLE.read_text())
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['fastapi', 'starlette', 'pydantic', 'uvicorn']));"
        "import spite; print(len(spite.load_human_games(sys.argv[1])))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "1"


def test_games_of_the_first_release_open_whole_and_go_on(tmp_path):
    run_sql(tmp_path, SAMPLE.read_text())
    with sitting(tmp_path) as ada:
        review = ada.ask("review/saved/1")
        assert (len(review["scenes"]), review["result"]["scores"]) == (16, [0, 130])
        assert ada.ask("lobby")["current"] == 2
        assert ada.play(2)[-1]["result"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (
            lambda data: run_sql(data, f"{SAMPLE.read_text()} PRAGMA user_version={SCHEMA_VERSION + 1}"),
            "newer",
        ),
        (lambda data: run_sql(data, "CREATE TABLE recipes (name)"), "not a file of saved games"),
        (lambda data: store_path(data).write_text("not a database " * 20), "cannot be used"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_and_left_alone(tmp_path, spoil, cause):
    spoil(tmp_path)
    before = store_path(tmp_path).read_bytes()
    with pytest.raises(spite.InputError, match=cause):
        Store(store_path(tmp_path))
    assert store_path(tmp_path).read_bytes() == before
