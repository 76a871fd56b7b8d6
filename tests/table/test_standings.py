import pytest
from positions import position_with
from table.sitting import SHORT, save_game, sitting, steps_of

from spite.table import lobby as _lobby
from spite.table import table as _table
from spite.table.opponents import Opponent, opponent
from spite.table.store import Store, store_path


@pytest.fixture(autouse=True)
def calendar(monkeypatch):
    days = ["2031-03-01"]
    for module in (_table, _lobby):
        monkeypatch.setattr(module, "today", lambda: days[-1])
    return days


def daily(person, player):
    return person.ask("daily", {"player": player})["id"]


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


def test_only_a_first_try_without_hints_is_on_the_board(ada):
    ada.ask(f"games/{daily(ada, 'Ada')}/resign", {})
    assert ada.play(daily(ada, "  ADA "))[-1]["result"]["ending"] != "forfeit"
    hinted = ada.play(daily(ada, "Bo"), until=lambda game: game["legal"])[-1]
    ada.ask(f"games/{hinted['id']}/hint", {"at": hinted["scene"]["at"]})
    ada.ask(f"games/{hinted['id']}/resign", {})
    ada.ask(f"games/{daily(ada, 'Bo')}/resign", {})
    daily(ada, "Cy")
    assert board(ada) == {"Ada": {"player": "Ada", "deals": 1, "wins": 0, "score": 0, "turns": 1}}


def test_the_board_is_in_order_of_score(ada, tmp_path):
    store = Store(store_path(tmp_path))
    for player, score in (("Ada", 5), ("Bo", 120), ("Cy", 10)):
        result = {"winner": int(score < 100), "ending": "payoff", "scores": [score, 0], "turns": 9}
        result["left"] = [1, 1]
        store.advance(store.game(daily(ada, player)), None, result)
    assert [(name, row["wins"]) for name, row in board(ada).items()] == [("Bo", 1), ("Cy", 0), ("Ada", 0)]


def test_days_add_up(ada, calendar):
    for date in ("2031-03-01", "2031-03-02"):
        calendar.append(date)
        ada.ask(f"games/{daily(ada, 'Ada')}/resign", {})
    assert (board(ada)["Ada"]["deals"], board(ada, "all_days")["Ada"]["deals"]) == (1, 2)


def test_an_unfinished_try_is_taken_up_and_not_dealt_again(ada):
    assert daily(ada, "Ada") == daily(ada, "ada") != daily(ada, "Bo")


def test_others_games_of_todays_deal_are_listed_only_after_ones_own(ada):
    ada.ask(f"games/{daily(ada, 'Ada')}/resign", {})
    assert ada.ask("lobby?player=Bo")["games"] == []
    ada.ask(f"games/{daily(ada, 'Bo')}/resign", {})
    assert len(ada.ask("lobby?player=Bo")["games"]) == 2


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
        record = ada.ask("lobby")["record"]
    assert [(row["offered"], row["losses"]) for row in record] == [(True, 0), (False, 1)]
