"""Hints, graded turns, a player's page and the ways to an even game."""

import json
from contextlib import closing

import pytest
from positions import Q, position_with
from table.sitting import COSTLY_RUN, SHORT, save_game, sitting

from spite.saved_games.store import Store, store_path
from spite.table.matching import even_level
from spite.table.opponents import adaptive, offered
from spite.table.progress import CACHE_NAME
from spite.table.table import Table

A_WIN = position_with(SHORT, hand=[1, 4, 5, 9, Q], payoff=[6], centre=[3], others=[{"payoff": [Q, Q]}])


def make(person, moves, game=1):
    start = person.ask(f"games/{game}")["scene"]["at"]
    for at, move in enumerate(moves, start):
        person.ask(f"games/{game}/moves", {"at": at, "move": move})


def hint(person, at=0):
    return person.ask("games/1/hint", {"at": at})


def graded(person):
    """All turns of game 1, and the answers that brought them."""
    turns, answers = [], []
    while not (answers and answers[-1]["done"]):
        answers.append(person.ask(f"review/saved/1/grades?start={len(turns)}"))
        turns += answers[-1]["turns"]
    return turns, answers


def end(data, number, *, won):
    store = Store(store_path(data))
    result = {"winner": int(not won), "ending": "payoff", "scores": [0, 0], "left": [1, 1], "turns": 9}
    store.advance(store.game(number), None, result)


def test_the_same_hint_counts_once(ada, tmp_path):
    save_game(tmp_path, A_WIN)
    assert hint(ada) == hint(ada) == hint(ada)
    assert ada.ask("games/1")["hints"] == 1
    make(ada, ["H4-C1"])
    assert hint(ada, 1)["plan"][-1] == {"seat": 0, "move": "P-C1", "card": 6}
    assert ada.ask("games/1")["hints"] == 2


def test_a_hint_counts_once_after_a_restart_or_a_move_taken_back(tmp_path):
    save_game(tmp_path, A_WIN)
    with sitting(tmp_path) as ada:
        hint(ada)
        make(ada, ["H4-C1"])
        hint(ada, 1)
    with sitting(tmp_path) as ada:
        hint(ada, 1)
        ada.ask("games/1/take-back", {"at": 1})
        hint(ada)
        assert ada.ask("games/1")["hints"] == 2


def test_a_hint_says_why_it_passes_up_the_payoff_card(ada, tmp_path):
    save_game(tmp_path, position_with(**COSTLY_RUN))
    advice = hint(ada)
    assert "P-C1" not in [each["move"] for each in advice["plan"]]
    assert "the next player could then win" in advice["reason"]


def test_the_better_turn_is_the_hint_of_that_position(ada, tmp_path):
    save_game(tmp_path, A_WIN)
    advice = hint(ada)
    make(ada, ["H9-D1"])
    ada.ask("games/1/resign", {})
    (turn,), (answer,) = graded(ada)
    better = turn["decisions"][0]["better"]
    assert [scene["played"] for scene in better] == advice["plan"]
    assert better[-1]["players"][0]["payoff_size"] == 0
    assert (turn["decisions"][0]["grade"], answer["grades"]) == ("blunder", {"blunder": 1})
    assert answer["course"][0]["luck"] == 0  # Resigning is not bad luck.


def test_the_hints_plays_in_another_order_are_no_mistake(ada, tmp_path):
    cards = {"hand": [4, 5, 9, 9, Q], "payoff": [6], "centre": [3, 3], "discards": [[4]]}
    save_game(tmp_path, position_with(SHORT, **cards))
    assert hint(ada)["plan"][0]["move"].endswith("C1")
    make(ada, ["H4-C2", "H5-C2", "P-C2"])
    assert [turn["decisions"] for turn in graded(ada)[0]] == [[]]


def test_a_review_fills_in_and_its_graph_adds_up_to_the_result(ada, tmp_path):
    last = ada.play(save_game(tmp_path, seed=3))[-1]
    turns, answers = graded(ada)
    assert len(answers) > 1
    assert sum(len(turn["played"]) for turn in turns) == last["scene"]["at"]
    course = answers[-1]["course"]
    reached = course[0]["chance"] + sum(
        each[cause] for each in course for cause in ("mistake", "others", "luck")
    )
    assert reached == pytest.approx(1 - last["result"]["winner"], abs=1e-9)
    (game,) = ada.ask("progress?player=ada")["games"]
    listed = [
        each for turn in turns for each in turn["decisions"] if turn["seat"] == 0 and each["grade"] != "good"
    ]
    assert game["loss"] == answers[-1]["loss"] == pytest.approx(sum(each["loss"] for each in listed)) != 0


def test_a_players_losses_are_kept_and_judged_again_if_the_file_is_spoilt(tmp_path):
    def page():
        with sitting(tmp_path) as ada:
            return ada.ask("progress?player=Ada")

    with sitting(tmp_path) as ada:
        for number, player in enumerate(("Ada", "Bo", "Ada"), 1):
            make(ada, ["H4-C1", "H5-C1", "P-C1"], save_game(tmp_path, A_WIN, player=player))
            assert ada.ask(f"games/{number}")["result"]
        ada.ask(f"games/{ada.deal()}/resign", {})
    assert [(each["waiting"], [game["id"] for game in each["games"]]) for each in (page(), page())] == [
        (1, [3]),
        (0, [1, 3]),
    ]
    kept = json.loads((tmp_path / CACHE_NAME).read_text())
    for spoilt in ("[", json.dumps(kept | {"judge": "another"})):
        (tmp_path / CACHE_NAME).write_text(spoilt)
        assert page()["waiting"] == 1


@pytest.mark.parametrize(
    ("against", "payoff", "results", "level"),
    [
        ("medium", None, [], "medium"),
        ("medium", None, [1] * 6, "hard"),
        ("medium", 5, [0] * 6, "easy"),
        ("master", None, [1] * 6, "master"),
        ("adaptive", None, [0] * 8, "beginner"),
        ("hard", None, [1, 0] * 6, "hard"),
    ],
)
def test_the_suggested_level_follows_the_results(tmp_path, against, payoff, results, level):
    opponents = {each.agent.name: each for each in offered([], None, payoff)}
    table = Table(Store(store_path(tmp_path)), list(opponents.values()), opponents["medium"])
    with closing(table):
        for won in results:
            end(tmp_path, table.deal("Ada", opponents[against].key), won=won)
    suggestion = even_level(table.store.games(), list(opponents.values()))
    assert (suggestion.opponent.agent.name, suggestion.games) == (level, len(results))


def test_the_adaptive_opponent_follows_each_person_and_keeps_one_record(tmp_path):
    with sitting(tmp_path, adaptive(SHORT)) as ada:
        for player, won in (("Ada", True), ("Bo", False), ("Ada", False)):
            end(tmp_path, ada.deal(player), won=won)
        unfinished = [ada.deal("Ada"), ada.deal("Bo")][0]
        assert [(row["wins"], row["losses"]) for row in ada.ask("lobby?player=Ada")["record"]] == [(1, 1)]
    skills = [game.identity["params"]["skill"] for game in Store(store_path(tmp_path)).games()]
    assert skills[0] == skills[1] < skills[3] < skills[2]
    assert 0.25 < skills[4] < skills[1]
    with sitting(tmp_path) as ada:
        game = ada.play(unfinished, until=lambda game: (game["scene"]["played"] or {}).get("seat"))[-1]
        assert (game["names"][1], game["changed"]) == ("adaptive", None)
