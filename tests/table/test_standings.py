import pytest
from positions import position_with
from table.sitting import SHORT, save_game, sitting, steps_of

from spite.saved_games.store import Store, store_path
from spite.table.daily import DAILY_LEVEL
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


def test_the_daily_opponent_and_rules_are_the_same_in_every_release():
    assert opponent(DAILY_LEVEL).key == "1ea5b02b1af4cb"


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
    assert (lobby["current"], [game["id"] for game in lobby["unfinished"]]) == (left, [left])
    assert (ada.ask("lobby?player=")["current"], lobby["players"]) == (None, ["Ada", "Bo"])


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
