import numba
import numpy as np
import pytest
from arenas import EXAMPLES, arena_of, play, rows_for
from random_games import walk

from spite import Game, InputError, Rules, compiled, load_agent
from spite.agents.compiled import CompiledAgent
from spite.arena.loop import LOOP
from spite.engine.moves import NOTATION, PASS, parse_move
from spite.engine.state import BY_FORFEIT
from spite.jit.native import new_record
from spite.search.planner import Planner

P_TO_D1 = parse_move("P-D1")


@compiled.policy
def nth(view, legal, index=0, backwards=False, share=0.0):
    moves = legal.copy()  # A user's function may allocate.
    if index == 99:
        return moves[index]
    if index == 98:
        return P_TO_D1
    if index == 97:
        raise ValueError(f"no move number {index}")
    if index == 96:
        return 256 + moves[0]
    return moves[-1 if backwards or share > 0.5 else index]


def test_a_policy_runs_in_the_fast_loop_with_its_parameters():
    assert not load_agent(nth).in_python
    first, last = (play(lambda view, legal, index=index: legal[index])[0] for index in (0, -1))
    for params, expected in [({}, first), ({"backwards": True}, last), ({"share": 0.75}, last)]:
        rows = rows_for(2)
        with arena_of([load_agent(nth, **params), "greedy"]) as arena:
            arena.play(rows)
        assert (rows == expected).all()


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (99, "raised IndexError"),
        (98, "P-D1 is illegal: a pay-off card never goes"),
        (97, "raised ValueError: no move number 97"),
        (96, "a number that is not a move"),
    ],
)
def test_a_compiled_agents_fault_is_a_forfeit(index, cause):
    rows = rows_for(3)
    rows["agents"][1] = 1
    with arena_of([load_agent(nth, index=index), "greedy"]) as arena:
        played = arena.play(rows)
    assert [(each.game, each.agent) for each in played.forfeits] == [(0, 0), (2, 0)]
    assert cause in played.forfeits[0].cause
    assert (rows["ending"] == BY_FORFEIT).tolist() == [True, False, True]


def test_a_policy_without_parameters_draws_random_numbers_from_the_games_seed():
    @compiled.policy
    def any_move(view, legal, rng):
        return legal[compiled.random_below(rng, len(legal))]

    assert play(any_move)[1].moves == play("random")[1].moves


def test_the_moves_before_an_illegal_one_in_a_plan_are_kept():
    @numba.njit
    def ace_twice(view, planner):
        planner["plan"][0] = planner["plan"][1] = 8
        return 2

    class Planned(CompiledAgent):
        def new_planner(self):
            return Planner(ace_twice)

        def identity(self):
            return {}

    assert NOTATION[8] == "H1-C1"
    rules = Rules(first="seat_0")
    seed = next(seed for seed in range(99) if 1 in Game(rules, seed=seed).view()["hand"])
    rows, played = play(Planned("planned"), rules=rules, games=1, seed=seed)
    assert (played.moves, rows[0]["moves"]) == ({0: bytes([8])}, 1)


def test_a_game_longer_than_the_log_is_recorded_whole():
    rules = Rules.load("skipbo", payoff=100, copies=18)
    rows, played = play("greedy", rules=rules, games=10)
    longest = rows[rows["moves"].argmax()]
    assert len(played.moves[longest["game"]]) == longest["moves"] > len(new_record(LOOP)["logged_moves"])
    game = Game(rules, seed=1, deal=longest["deal"])
    for move in played.moves[longest["game"]]:
        game.play(NOTATION[move])
    assert game.result.winner == longest["winner"]


def test_the_fast_loop_times_a_small_sample_of_each_agents_moves():
    rows = rows_for(5000)
    with arena_of([load_agent("random"), "greedy"], Rules()) as arena:
        played = arena.play(rows)
    assert min(played.nanoseconds.values()) > 0 and min(played.timed_moves.values()) > 500
    assert sum(played.timed_moves.values()) < rows["moves"].sum() / 50


def test_an_evaluation_steers_the_search():
    @compiled.evaluation
    def likes(view, afterstate, sign=1):
        return sign * afterstate["lead"]

    keen, reluctant = (play(load_agent(likes, sign=sign), rules=Rules(), games=20)[0] for sign in (1, -1))
    own_seat = np.arange(20), np.arange(20) % 2
    assert keen["left"][own_seat].mean() + 5 < reluctant["left"][own_seat].mean()


def test_the_example_evaluation_beats_greedy():
    rows, _ = play(f"{EXAMPLES}/compiled_agent.py:hoarder", rules=Rules(), games=300)
    assert (rows["winner"] == rows["game"] % 2).mean() > 0.58


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("(view, legal): return legal[view['hnad']]", r"Field 'hnad' was not found.*a\.py, line 3"),
        ("(view, legal): return legal[helper()]", r"helper.*a\.py, line 3"),
        ("(view, legal): return compiled.held(view, 3)", r"held\(record, .*a\.py, line 3"),
        ("(view, legal): return 'H1-C1'", "must return one of the legal moves"),
        ("(view, legal):\n if view['seat']: return legal[0]", "on every path"),
        ("(view): return 0", r"takes \(view, legal\)"),
        ("(view, legal, style='bold'): return 0", "'style' needs a default that is a number"),
    ],
)
def test_a_function_that_cannot_be_compiled_gets_one_short_line(write, body, cause):
    write("a.py", f"from spite import compiled\n@compiled.policy\ndef f{body}\ndef helper(): return 0")
    with pytest.raises(InputError, match=cause) as caught:
        play("a.py:f")
    assert "\n" not in str(caught.value) and len(str(caught.value)) < 500


def test_the_helpers_read_moves_as_their_notation_does():
    game = Game(seed=4)
    for _ in walk(game):
        view, me = game.record["view"], game.view()["players"][game.to_move]
        for name in game.legal_moves():
            move, (source, target) = parse_move(name), name.split("-")
            assert compiled.is_discard(move) == (target[0] == "D")
            assert compiled.destination(move) == int(target[1]) - 1
            assert (compiled.is_from_payoff(move), compiled.is_from_hand(move)) == (
                source == "P",
                source[0] == "H",
            )
            if source[0] == "D":
                assert compiled.card_of(view, move) == me["discards"][int(source[1]) - 1][-1]
            else:
                assert compiled.card_of(view, move) == int(source[1:] or me["payoff_top"])
    assert compiled.card_of(view, PASS) == compiled.NO_CARD
    assert not (compiled.is_discard(PASS) or compiled.is_from_hand(PASS) or compiled.is_from_payoff(PASS))


def test_what_an_agent_writes_to_its_view_changes_no_game():
    @compiled.policy
    def scribbler(view, legal, rng):
        view["payoff_sizes"][view["seat"]] = 1
        view["rules"]["max_turns"] = 3
        return legal[0]

    @compiled.evaluation
    def judge(view, afterstate, scribbles=False):
        value = afterstate["lead"] + 0.01 * afterstate["plays"] * view["payoff_sizes"][view["seat"]]
        if scribbles:
            view["payoff_sizes"][view["seat"]] -= 1
            afterstate["hand"] = afterstate["memory"] = 0
        return value

    pairs = [(scribbler, lambda view, legal: legal[0]), (load_agent(judge, scribbles=True), judge)]
    for pair in pairs:
        ours, clean = (play(load_agent(agent))[0] for agent in pair)
        assert (ours == clean).all()


def test_the_helpers_read_nothing_past_the_view():
    view = Game(seed=1).record["view"]
    view["discards"][0, 0, 1] = 5  # As an earlier game leaves it.
    assert [compiled.discard_at(view, 0, 0, depth) for depth in (-1, 1, 10**6)] == [compiled.NO_CARD] * 3
    for helper, arguments in [(compiled.discard_top, (0, -1)), (compiled.card_of, (200,))]:
        with pytest.raises(IndexError, match="no"):
            helper(view, *arguments)

    @compiled.policy
    def peeker(view, legal):
        return legal[compiled.discard_at(view, 6, 0, 1) % len(legal)]

    assert "no such seat" in play(load_agent(peeker))[1].forfeits[0].cause


def test_a_notebooks_agent_compiles_again_when_its_globals_have_changed():
    cell = {"__name__": "__main__", "INDEX": 0}
    exec("from spite import compiled\n@compiled.policy\ndef f(view, legal): return legal[INDEX]", cell)
    play(cell["f"])
    cell["INDEX"] = -1
    assert play(cell["f"])[1].moves == play(lambda view, legal: legal[-1])[1].moves
