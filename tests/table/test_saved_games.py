import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from positions import position_with
from released.releases import archive_of, unpack
from table.sitting import games_in, save_game, sitting, steps_of

import spite
from spite.saved_games.store import SCHEMA_VERSION, Store, store_path
from spite.table.opponents import opponent
from spite.tuning.task.game_log import table_games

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


def test_a_game_that_was_left_counts_by_its_winning_chance(ada, tmp_path):
    for own, theirs in ((10, 5), (10, 5), (5, 10), (10, 5)):
        rival = {"payoff": ([2, 3, 4, 5] * 3)[:theirs]}
        save_game(tmp_path, position_with(hand=[9, 9], payoff=([6, 7, 8, 10] * 3)[:own], others=[rival]))
    for number in (1, 2, 3):
        ada.ask(f"games/{number}/moves", {"at": 0, "move": "H9-D1"})
    ada.ask("games/2/resign", {})
    behind, resigned, ahead = table_games(tmp_path)  # In the fourth, the person never moved.
    assert behind.was_quit and resigned.was_quit
    assert 0.02 < behind.points == resigned.points < 0.25 and 0.7 < ahead.points < 0.98
    Store(store_path(tmp_path)).count_hint(1, {})
    assert list(table_games(tmp_path)) == [resigned, ahead]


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
        assert [game["id"] for game in ada.lobby(games_in(tmp_path)[1].player)["unfinished"]] == [2]
        assert ada.play(2)[-1]["result"]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_unfinished_game_of_each_release_goes_on_against_its_own_level(tmp_path, release):
    unpack(archive_of(release), tmp_path)
    with sitting(tmp_path / "table", opponent("easy")) as ada:
        for saved in games_in(tmp_path / "table"):
            game = ada.ask(f"games/{saved.id}")
            assert (
                game["changed"] is None
                and len(steps_of(tmp_path / "table", saved.id)) == game["scene"]["at"] + 1
            )
        (left,) = [each for each in games_in(tmp_path / "table") if not each.result]
        ada.play(left.id, until=lambda game: game["scene"]["at"] == left.last.number + 12)


DAMAGE = [
    "UPDATE games SET result = '{\"winner\":' WHERE id = 1",
    "UPDATE games SET result = '{}' WHERE id = 1",
    "UPDATE games SET result = replace(result, '130', '\"many\"') WHERE id = 1",
    "UPDATE games SET rules = replace(rules, 'hand', 'hxnd') WHERE id = 1",
    "UPDATE games SET identity = '[]' WHERE id = 1",
    "UPDATE games SET player = CAST(x'41ff' AS TEXT) WHERE id = 1",
    "UPDATE games SET updated = substr(updated, 1, 10) WHERE id = 1",
    "UPDATE games SET hints = 'two' WHERE id = 1",
    "DELETE FROM steps WHERE game = 1",
    "DELETE FROM steps WHERE game = 1 AND number = 4",
    "UPDATE steps SET position = substr(position, 1, 40) WHERE game = 1 AND number = 4",
    "UPDATE games SET result = NULL, moves = 0 WHERE id = 1;"
    "UPDATE steps SET position = replace(position, '[11,5,', '[') WHERE game = 1",
]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_game_is_named_and_the_others_load(tmp_path, capsys, damage):
    copy = "UPDATE games SET result = (SELECT result FROM games WHERE id = 1) WHERE id = 2"
    run_sql(tmp_path, f"{SAMPLE.read_text()} {copy}; {damage}")
    before = store_path(tmp_path).read_bytes()
    assert spite.load_human_games(tmp_path).game.tolist() == [2]
    assert "game 1 is damaged" in capsys.readouterr().err
    assert store_path(tmp_path).read_bytes() == before


def test_the_table_opens_around_a_damaged_game(tmp_path, capsys):
    run_sql(tmp_path, f"{SAMPLE.read_text()} {DAMAGE[0]}")
    with sitting(tmp_path) as ada:
        assert ada.ask("daily", {"player": "Bo"}) == {"id": 3}
        lobby = ada.ask("lobby")
        assert lobby["damaged"] == ["game 1 is damaged: its result cannot be read"]
        assert [ada.send("review/saved/1").json()["error"]] == lobby["damaged"]
    assert capsys.readouterr().err.count("damaged") == 1
    assert [game.id for game in games_in(tmp_path)] == [2, 3]


def test_a_wrong_card_in_the_middle_of_a_game_sets_it_aside_when_it_is_opened(tmp_path):
    damage = "UPDATE steps SET position = json_set(position, '$.stock[0]', 99) WHERE game = 1 AND number = 4"
    run_sql(
        tmp_path,
        f"{SAMPLE.read_text()} {damage}",
    )
    with sitting(tmp_path) as ada:
        error = ada.send("review/saved/1").json()["error"]
        assert "game 1 is damaged" in error and ada.ask("lobby")["damaged"] == [error]


def test_a_damaged_page_of_the_file_costs_only_the_games_on_it(tmp_path):
    columns = "opponent, identity, target, rules, seed, daily, first, moves, hints, updated, result"
    copies = "".join(
        f"INSERT INTO games SELECT {n}, 'Player {n}', {columns} FROM games WHERE id = 1;"
        f"INSERT INTO steps SELECT {n}, number, move, position FROM steps WHERE game = 1;"
        for n in range(3, 101)
    )
    run_sql(tmp_path, f"{SAMPLE.read_text()} BEGIN; {copies} COMMIT")
    data, page = bytearray(store_path(tmp_path).read_bytes()), 4096
    start = data.index(b"Player 50") // page * page
    data[start : start + page] = bytes(page)
    store_path(tmp_path).write_bytes(data)
    store = Store(store_path(tmp_path))
    assert sorted([*(game.id for game in store.games()), *store.damaged]) == list(range(1, 101))
    assert 50 in store.damaged
    assert len(store.damaged) < 10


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
