from concurrent.futures import ThreadPoolExecutor

import pytest
from positions import K, Q, position_with
from table.sitting import SHORT, save_game, sitting, steps_of

from spite import Rules
from spite.saved_games.store import Store


def test_nothing_that_is_sent_depends_on_the_hidden_cards(tmp_path):
    answers = []
    for filler in (1, 2):
        position = position_with(hand=[1, 5, 5, 9, K], payoff=7, others=[{"payoff": 4}], filler=filler)
        save_game(tmp_path / str(filler), position, seed=filler)
        with sitting(tmp_path / str(filler)) as ada:
            sent = [
                ada.ask("games/1"),
                ada.ask("games/1/hint", {"at": 0}),
                ada.ask("games/1/moves", {"at": 0, "move": "H1-C1"}),
                ada.ask("games/1/moves", {"at": 1, "move": "H9-D1"}),
                *ada.lobby()["unfinished"],
            ]
        answers.append([each | {"updated": None, "version": None} for each in sent])
    assert answers[0] == answers[1]


def test_a_game_in_progress_cannot_be_reviewed(ada):
    number = ada.deal()
    for path in (
        f"review/saved/{number}",
        f"review/saved/{number}/grades",
    ):
        assert ada.send(path).json() == {"error": f"game {number} is not over, so its cards stay hidden"}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("H1-C1", "C1 needs a 4, not an ace"),
        ("H13-C2", "a king cannot start a stack"),
        ("P-D1", "a pay-off card never goes to a discard pile"),
        ("sideways", "is not a move"),
    ],
)
def test_a_refused_move_says_why_and_changes_nothing(ada, tmp_path, move, reason):
    save_game(tmp_path, position_with(hand=[1, K], centre=[3]))
    before = ada.ask("games/1")
    response = ada.send("games/1/moves", {"at": 0, "move": move})
    assert response.status_code == 422
    assert reason in response.json()["error"]
    assert ada.ask("games/1") == before


def test_a_move_sent_many_times_at_once_is_made_once(ada, tmp_path):
    save_game(tmp_path, position_with(hand=[K, K, K, K, 9], centre=[3]))
    with ThreadPoolExecutor(6) as pool:
        responses = pool.map(lambda _: ada.send("games/1/moves", {"at": 0, "move": "H13-C1"}), range(6))
    assert sorted(response.status_code for response in responses) == [200, *[409] * 5]
    assert ada.ask("games/1")["scene"]["centre"][0] == [1, 2, 3, K]


def test_neither_side_can_move_for_the_other(ada, tmp_path):
    save_game(tmp_path, position_with(hand=[9]))
    assert ada.send("games/1/reply", {"at": 0}).status_code == 409
    save_game(tmp_path, position_with(hand=[9], to_move=1))
    assert ada.send("games/2/moves", {"at": 0, "move": "H9-D1"}).status_code == 409
    assert ada.send("games/2/hint", {"at": 0}).status_code == 409


def test_resigning_loses_by_forfeit_and_ends_the_game(ada, tmp_path):
    save_game(tmp_path, position_with(hand=[9]))
    game = ada.ask("games/1/resign", {})
    assert (game["result"]["winner"], game["result"]["ending"], game["legal"]) == (1, "forfeit", [])
    assert ada.send("games/1/moves", {"at": 0, "move": "H9-D1"}).status_code == 409
    assert ada.lobby()["unfinished"] == []


def test_a_resignation_that_meets_a_move_is_not_lost(ada, tmp_path, monkeypatch):
    save_game(tmp_path, position_with(hand=[K, 9], centre=[3]))
    advance = Store.advance

    def overtaken(store, *change):
        monkeypatch.undo()
        ada.ask("games/1/moves", {"at": 0, "move": "H13-C1"})
        advance(store, *change)

    monkeypatch.setattr(Store, "advance", overtaken)
    game = ada.ask("games/1/resign", {})
    assert (game["scene"]["at"], game["result"]["ending"]) == (1, "forfeit")


@pytest.mark.parametrize(
    ("rules", "moves", "revealed"),
    [
        ({}, "H4-C1", False),
        ({}, "D1-C1", False),
        ({}, "H5-D2", False),
        ({}, "P-C1", True),
        ({}, "H4-C1 H5-C1", True),
        ({"refill": "turn_end"}, "H5-D2", True),
    ],
)
def test_a_move_can_be_taken_back_unless_it_revealed_a_card(ada, tmp_path, rules, moves, revealed):
    save_game(tmp_path, position_with(rules, hand=[4, 5], payoff=4, centre=[3], discards=[[4]]))
    before = steps_of(tmp_path, 1)
    for at, move in enumerate(moves.split()):
        game = ada.ask("games/1/moves", {"at": at, "move": move})
    assert game["can_take_back"] != revealed
    assert ada.send("games/1/take-back", {"at": game["scene"]["at"]}).status_code == (
        422 if revealed else 200
    )
    assert (steps_of(tmp_path, 1) == before) != revealed


def test_a_discard_stands_once_the_computer_has_moved_and_its_whole_turn_is_sent(ada, tmp_path):
    rival = {"hand": [4, 5, 9, 9, 9], "payoff": [Q, Q, 6]}
    save_game(tmp_path, position_with(hand=[1, 9], centre=[3], others=[rival]))
    ada.ask("games/1/moves", {"at": 0, "move": "H9-D1"})
    game = ada.play(1, until=lambda game: game["legal"])[-1]
    assert ada.send("games/1/take-back", {"at": game["scene"]["at"]}).status_code == 422
    start, *scenes = ada.step(game)["last_turn"]
    assert (start["at"], [scene["played"]["card"] for scene in scenes]) == (1, [4, 5, 6, 9])
    assert all(scene["players"][1]["hand"] is None for scene in scenes)


def test_a_game_can_be_dropped_until_the_person_moves_and_its_number_is_not_used_again(ada, tmp_path):
    for _ in range(2):
        save_game(tmp_path, position_with(SHORT, hand=[9, 9], payoff=[Q, Q], to_move=1))
    ada.step(ada.play(1, until=lambda game: game["legal"])[-1])
    ada.play(2, until=lambda game: game["legal"])
    assert [ada.send(f"games/{number}/drop", {}).status_code for number in (1, 2)] == [422, 200]
    assert (ada.send("games/2").status_code, ada.deal(), ada.lobby()["finished"]["count"]) == (404, 3, 0)


def test_an_empty_hand_can_pass_under_play_on(ada, tmp_path):
    save_game(tmp_path, position_with(Rules(stock_out="play_on"), hand=[], payoff=Q, stock_size=0))
    played = ada.ask("games/1/moves", {"at": 0, "move": "pass"})["scene"]["played"]
    assert played == {"seat": 0, "move": "pass", "card": None}


def test_a_restart_in_the_middle_of_the_computers_turn_does_not_change_its_play(tmp_path):
    # A noisy agent that planned afresh after a restart would change its planner in some of these games.
    position = position_with(hand=[2, 3, 4, 5, 9], payoff=Q, centre=[1, 1], discards=[[2], [3]], to_move=1)
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    games, moves = range(1, 9), 4
    for number in games:
        for data in (whole, broken):
            save_game(data, position, against="casual", seed=number)
    with sitting(whole) as ada:
        for number in games:
            ada.play(number, until=lambda game: game["scene"]["at"] == moves)
    for _ in range(moves):
        with sitting(broken) as ada:
            for number in games:
                ada.step(ada.ask(f"games/{number}"))
    for number in games:
        assert steps_of(whole, number) == steps_of(broken, number)
