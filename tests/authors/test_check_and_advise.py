import itertools
import json
import math
import random

import pytest
from arenas import SHORT
from positions import game_at, position_with

from spite import Game, InputError, Rules, advise, check_agent
from spite.checking.tactics import TACTICS
from spite.cli.app import build_app

WIN_IN_TWO = {"hand": [3, 8, 8, 9, 9], "payoff": [4], "centre": [2]}


def spite(*words, capfd):
    """The exit status and the standard output of a command."""
    with pytest.raises(SystemExit) as exit:
        build_app()(list(words))
    return exit.value.code, capfd.readouterr().out


def test_a_weak_agent_passes_and_each_miss_shows_its_board(capfd):
    status, text = spite("check", "greedy", "--games", "2", capfd=capfd)
    assert status == 0 and "ok in 2 games" in text
    assert "Missed: keep the opponent's card shut" in text and "Seat 0 played H6-C1" in text
    assert text.count("Missed:") == text.count("    Stock ")


def test_every_tactic_can_be_missed():
    def eager(view, legal):
        return min(legal, key=lambda move: "-C" not in move)

    def idle(view, legal):
        return min(legal, key=lambda move: "-C" in move)

    missed = {miss.title for agent in (eager, idle) for miss in check_agent(agent, games=1).misses}
    assert missed == {f"Missed: {tactic.name}" for tactic in TACTICS}


def test_an_illegal_move_fails_with_the_board_and_the_reason(write, capfd):
    write("a.py", "def f(view, legal): return 'P-D1'")
    status, text = spite("check", "a.py:f", "--json", capfd=capfd)
    found = json.loads(text)
    assert (status, found["passed"], found["games"]) == (1, False, 0)
    assert (
        "never goes to a discard pile" in found["forfeit"]["detail"] and "Seat 0" in found["forfeit"]["board"]
    )


def test_a_forfeit_in_a_tactic_fails_too():
    found = check_agent(lambda view, legal: legal[0] if view["hand"] != [13] * 5 else None, games=1)
    assert not found.passed and "five kings" in found.forfeit.title


def test_randomness_or_memory_from_elsewhere_fails():
    private, calls = random.Random(1), itertools.count()

    class Remembering:
        games = 0

        def start(self, rules, seat, seed):
            self.games += 1

        def move(self, view, legal):
            return legal[-(self.games % 2)]

    unruly = [lambda view, legal: private.choice(legal), lambda view, legal: legal[next(calls) % len(legal)]]
    for agent in [*unruly, Remembering]:
        found = check_agent(agent, games=2, rules=SHORT)
        assert not found.passed and found.forfeit is None
        assert "same seed, same moves  FAILED" in str(found) and "Stock" in found.difference.board


def test_the_cheater_is_checked_without_tactics():
    found = check_agent("cheater:worlds=2", games=1, rules=SHORT)
    assert found.passed and found.tactics == 0 and found.seconds_per_move > 0


def test_advice_is_the_same_for_a_game_a_position_a_view_and_their_files(write):
    game = Game("skipbo", seed=6)
    files = [
        write(f"{n}.json", json.dumps(data).encode("utf-16"))
        for n, data in enumerate([game.position(), game.view()])
    ]
    given = [game, game.position(), dict(game.view()), *files]
    plans = [advise(each, "lookahead", rules="skipbo").plans for each in given]
    assert len(plans[0]) == 5 and plans == [plans[0]] * len(given)


def test_the_command_prints_the_best_plans(write, capfd):
    write("p.json", json.dumps(position_with(**WIN_IN_TWO)))
    status, text = spite("advise", "p.json", capfd=capfd)
    assert status == 0 and "C1  A 2" in text and "H3-C1 P-C1  (wins)" in text
    _, text = spite("advise", "p.json", "--agent", "lookahead", "--limit", "2", "--json", capfd=capfd)
    best, second = json.loads(text)["plans"]
    assert best["moves"] == ["H3-C1", "P-C1"] and best["value"] > second["value"]


def test_an_agent_that_cannot_rank_shows_the_plan_that_it_plays():
    game = game_at(**WIN_IN_TWO)
    advice = advise(game, "greedy")
    [plan] = advice.plans
    assert (plan.moves, plan.verdict) == (("H3-C1", "P-C1"), "wins") and math.isnan(plan.value)
    assert advice.to_dict()["plans"][0]["value"] is None and "gives no values" in str(advice)
    assert not game.over


def test_a_preset_fits_itself_to_the_players_of_the_file():
    position = Game(Rules.load("traditional", players=4, payoff=26), seed=1).position()
    assert advise(position, "lookahead", rules="traditional", payoff=26).view.rules.copies == 16


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[1]", "expected a position or a view"), ("{", "not valid JSON"), ("{}", "to_move is missing")],
)
def test_a_bad_file_is_refused_by_name(write, text, cause):
    with pytest.raises(InputError, match=f"^p.json: {cause}"):
        advise(write("p.json", text), "greedy")


def test_a_finished_game_gets_no_advice():
    game = game_at(payoff=[1])
    game.play("P-C1")
    with pytest.raises(InputError, match="the game is over"):
        advise(game.position(), "greedy")


@pytest.mark.parametrize("rules", [{"payoff": 26}, {"preset": "skipbo"}, {"hand": 7}])
def test_a_position_of_other_rules_is_told_how_to_name_them(rules):
    game = Game(rules, seed=1)
    for data in (game.position(), dict(game.view())):
        with pytest.raises(InputError, match="read as classic rules; --rules and --payoff"):
            advise(data, "greedy")
        assert advise(data, "greedy", rules=rules).plans
