import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from positions import position_with
from table.sitting import SHORT, games_in, save_game, sitting, steps_of

from spite.saved_games.store import Store, store_path
from spite.table.opponents import Opponent, opponent

pytestmark = pytest.mark.usefixtures("calendar")


def daily(person, player):
    return person.ask("daily", {"player": player})["id"]


def finish(data, number, score, turns=9):
    store = Store(store_path(data))
    result = {"winner": int(score < 100), "ending": "payoff", "scores": [score, 0], "left": [1, 1]}
    store.advance(store.game(number), None, result | {"turns": turns})


def board(person, which="today"):
    return {row["player"]: row for row in person.ask("lobby")["daily"][which]}


def test_the_daily_deal_is_one_game_everywhere_and_another_tomorrow(tmp_path, calendar):
    games = []
    for player, date in (("Ada", "2031-03-01"), ("Bo", "2031-03-01"), ("Cy", "2031-03-02")):
        calendar.append(date)
        with sitting(tmp_path / player) as person:
            person.play(daily(person, player), until=lambda game: game["scene"]["at"] == 20)
        games.append(steps_of(tmp_path / player, 1))
    assert games[0] == games[1]
    assert games[0][0] != games[2][0]


def test_a_dates_cards_are_the_same_in_every_release(ada):
    assert ada.ask(f"games/{daily(ada, 'Ada')}")["scene"]["players"][0]["hand"] == [4, 6, 7, 9, 12]


def test_only_a_first_try_without_hints_is_on_the_board(ada, tmp_path):
    ada.ask(f"games/{daily(ada, 'Ada')}/resign", {})
    finish(tmp_path, daily(ada, "  ADA "), 120)
    hinted = ada.play(daily(ada, "Bo"), until=lambda game: game["legal"])[-1]
    ada.ask(f"games/{hinted['id']}/hint", {"at": hinted["scene"]["at"]})
    ada.ask(f"games/{hinted['id']}/resign", {})
    ada.ask(f"games/{daily(ada, 'Bo')}/resign", {})
    daily(ada, "Cy")
    assert board(ada) == {
        "Ada": {"player": "Ada", "place": None, "deals": 0, "wins": 0, "score": 0, "turns": 0}
    }
    assert [ada.ask(f"games/{number}")["counts"] for number in range(1, 6)] == [
        True,
        False,
        False,
        False,
        True,
    ]


def test_the_board_is_in_order_of_score_and_resigning_earns_no_place(ada, tmp_path):
    ada.ask(f"games/{daily(ada, 'Quitter')}/resign", {})
    for player, score, turns in (("Ada", 0, 30), ("Bo", 120, 9), ("Cy", 10, 9), ("Di", 10, 9), ("Ed", 10, 8)):
        finish(tmp_path, daily(ada, player), score, turns)
    places = {"Bo": 1, "Ed": 2, "Cy": 3, "Di": 3, "Ada": 5, "Quitter": None}
    assert [(name, row["place"]) for name, row in board(ada).items()] == list(places.items())
    assert [name for name, row in board(ada).items() if row["wins"]] == ["Bo"]


def test_days_add_up(ada, tmp_path, calendar):
    for date in ("2031-03-01", "2031-03-02"):
        calendar.append(date)
        finish(tmp_path, daily(ada, "Ada"), 15)
    assert (board(ada)["Ada"]["score"], board(ada, "all_days")["Ada"]["score"]) == (15, 30)


def test_a_person_is_offered_their_own_unfinished_games_however_old(ada):
    left = ada.deal("Ada")
    ada.ask(f"games/{ada.deal('Ada')}/resign", {})
    ada.deal("Bo")
    lobby = ada.ask("lobby?player=ada")
    assert [game["id"] for game in lobby["unfinished"]] == [left]
    assert (ada.lobby("")["unfinished"], lobby["players"]) == ([], ["Ada", "Bo"])


def test_an_unfinished_try_is_taken_up_and_not_dealt_again(ada):
    assert daily(ada, "Ada") == daily(ada, "ada") != daily(ada, "Bo")


def test_two_servers_on_one_folder_deal_a_try_once(ada, tmp_path):
    with sitting(tmp_path) as other, ThreadPoolExecutor(2) as pool:
        for player in "ABCDEFGH":
            assert len(set(pool.map(daily, (ada, other), [player] * 2))) == 1


def test_nobody_sees_a_deals_cards_while_their_try_can_rank(ada, tmp_path, calendar):
    def viewers():
        paths = ("review/saved/1", "review/saved/1/grades", "games/1")
        seen = {
            name: {ada.send(f"{path}?viewer={name}").is_success for path in paths}
            for name in ("Ada", "Bo", "Cy", "")
        }
        assert all(len(each) == 1 for each in seen.values())
        return [name for name, each in seen.items() if each == {True}]

    ada.ask(f"games/{daily(ada, 'Ada')}/resign", {})
    open_try = daily(ada, "Bo")
    assert viewers() == ["Ada"]
    calendar.append("2031-03-02")
    assert viewers() == ["Ada", "Cy"]
    finish(tmp_path, open_try, 10)
    assert viewers() == ["Ada", "Bo", "Cy", ""]


@pytest.mark.parametrize(
    ("damage", "ranked"),
    [
        ("result = '{'", ["Bo", "Cy"]),
        ("daily = 'no date'", ["Bo", "Cy"]),
        ("daily = CAST(x'41ff' AS TEXT)", ["Bo", "Cy"]),
        ("player = CAST(x'41ff' AS TEXT)", ["Cy"]),
        ("player = x'41', daily = x'41'", ["Cy"]),
    ],
)
def test_practice_counts_nowhere_even_if_the_first_try_is_damaged(tmp_path, calendar, damage, ranked):
    with sitting(tmp_path) as ada:
        for score in (10, 120, 130):
            finish(tmp_path, daily(ada, "Ada"), score)
        assert [(row["wins"], row["losses"]) for row in ada.lobby()["record"]] == [(0, 1)]
        assert [game["id"] for game in ada.ask("progress?player=Ada")["games"]] == [1]
        finish(tmp_path, daily(ada, "Bo"), 20)
        calendar.append("2031-03-02")
        finish(tmp_path, daily(ada, "Cy"), 10)
    with closing(sqlite3.connect(store_path(tmp_path))) as db, db:
        db.execute(f"UPDATE games SET {damage} WHERE id = 1")
    with sitting(tmp_path) as ada:
        assert (list(board(ada, "all_days")), ada.lobby()["record"][0]["win_rate"]) == (ranked, None)
        assert not ada.ask("games/2")["counts"]


def test_the_menu_lists_only_the_players_latest_finished_games(ada):
    for player in ["Bo", *["Ada"] * 8]:
        ada.ask(f"games/{ada.deal(player)}/resign", {})
    finished = ada.lobby()["finished"]
    assert (finished["count"], [game["id"] for game in finished["latest"]]) == (8, [9, 8, 7, 6, 5, 4])


def test_merged_names_keep_only_the_earlier_try(ada, tmp_path):
    for player, score in (("Player", 10), ("Ada", 120)):
        finish(tmp_path, daily(ada, player), score)
    ada.ask("rename", {"player": "player", "name": "Ada"})
    assert [(game.player, game.ranks) for game in games_in(tmp_path)] == [("Ada", True), ("Ada", False)]


@pytest.mark.parametrize("name", ["\u200b\u200d", "\u3164", " \ufe0f", "\u2060 \u2800"])
def test_a_name_that_cannot_be_seen_is_refused(ada, name):
    assert "can be seen" in ada.send("daily", {"player": name}).json()["error"]
    assert daily(ada, "Ada") == daily(ada, "A\u200bda")


def test_the_record_is_the_players_own_and_stands_beside_the_target(tmp_path):
    winning = position_with(SHORT, payoff=[1])
    for player in ("Ada", "ada", "Ada", "Ada", "Bo"):
        save_game(tmp_path, winning, player=player)
    with sitting(tmp_path, Opponent(opponent("greedy").agent, SHORT, 0.75)) as ada:
        for number in (1, 2, 5):
            ada.play(number)
        ada.ask("games/3/resign", {})
        (row,) = ada.ask("lobby?player=Ada")["record"]
    assert [row[name] for name in ("wins", "draws", "losses", "win_rate", "target")] == [2, 0, 1, 2 / 3, 0.75]


def test_a_retuned_opponent_starts_a_record_of_its_own(tmp_path):
    with sitting(tmp_path) as ada:
        ada.ask(f"games/{ada.deal()}/resign", {})
    retuned = opponent("greedy:bury=1").agent.named("greedy")
    with sitting(tmp_path, opponent(retuned, SHORT)) as ada:
        record = ada.lobby()["record"]
    assert [(row["offered"], row["losses"]) for row in record] == [(True, 0), (False, 1)]
