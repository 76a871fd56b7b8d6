import json
import random
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import cloudpickle
import numpy as np
import pytest
from arenas import SHORT, arena_of, play, rows_for

from spite import InputError, Parameter, load_agent, run_tournament
from spite.arena.failures import Stopped
from spite.engine.state import BY_FORFEIT


def from_a_cell(text, name="agent"):
    """What a notebook has after running a cell."""
    cell = {"__name__": "__main__"}
    exec(text, cell)
    return cell[name]


class Counting:
    """It keeps count, and has no ``start`` in which to forget."""

    def __init__(self, step=1):
        self.step, self.count = step, 0

    def move(self, view, legal):
        self.count += self.step
        return legal[self.count % len(legal)]


@pytest.mark.parametrize(
    "agent",
    [
        lambda view, legal, rng: rng.choice(legal),
        lambda view, legal, *, seed: legal[seed % len(legal)],
        lambda view, legal: random.choice(legal),
        lambda view, legal: np.random.choice(legal),
        partial(lambda view, legal, index: legal[index], index=-1),
        Counting,
        Counting(step=3),
    ],
)
def test_a_game_is_the_same_whatever_was_played_before(agent):
    rows, played = play(agent, games=3)
    alone = rows_for(3)[2:]
    random.random(), np.random.random()
    with arena_of([load_agent(agent), "greedy"], record=3) as arena:
        assert arena.play(alone).moves[2] == played.moves[2]
    assert BY_FORFEIT not in rows["ending"]


def test_the_users_own_random_streams_are_left_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    play(lambda view, legal: random.choice(legal), lambda view, legal: np.random.choice(legal))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_a_class_gets_start_history_and_end_and_is_made_once():
    log = []

    class Listener:
        def __init__(self):
            log.append("made")

        def start(self, rules, seat, seed):
            log.append((rules, seat))
            self.seat, self.last = seat, None

        def move(self, view, legal, history):
            assert view["seat"] == self.seat and view.rules == SHORT
            assert self.last is None or (history[0]["seat"], history[0]["move"]) == (self.seat, self.last)
            self.last = legal[0]
            return legal[0]

        def end(self, result):
            log.append(result.winner)

    rows, played = play(Listener, games=2)
    assert played.forfeits == []
    assert log == ["made", (SHORT, 0), rows[0]["winner"], (SHORT, 1), rows[1]["winner"]]


def test_each_seat_of_self_play_has_its_own_object():
    class Seated:
        def start(self, rules, seat, seed):
            self.seat = seat

        def move(self, view, legal):
            return legal[0] if view["seat"] == self.seat else "resign"

    rows = rows_for(2)
    rows["agents"] = 0
    with arena_of([load_agent(Seated)]) as arena:
        assert arena.play(rows).forfeits == []


def test_an_agent_is_handed_plain_data_that_it_may_spoil():
    def vandal(view, legal, history):
        assert json.loads(json.dumps(view)) == view and set(vars(view)) == {"rules", "is_movers"}
        move = legal[0]
        for part in (view["hand"], view["centre"][0], view["players"][0]["discards"][0], legal, history):
            part.clear()
        return move

    assert play(vandal)[1].moves == play(lambda view, legal: legal[0])[1].moves


def test_parameters_come_from_defaults_and_declarations():
    seen = []

    class Declared:
        parameters = (
            Parameter("depth", 2, 1, 5, "how far"),
            Parameter("style", "calm", choices=("calm", "wild")),
        )

        def __init__(self, depth, bold=False, table=None):
            self.taken = depth, bold

        def move(self, view, legal):
            seen.append((*self.taken, self.style))
            return legal[0]

    assert load_agent(Declared).params == {"depth": 2, "style": "calm", "bold": False}
    agent = load_agent(Declared, depth="3", bold="yes", style="WILD")
    play(agent)
    assert set(seen) == {(3, True, "wild")}
    assert agent.name == "Declared:depth=3,bold=true,style=wild"
    with pytest.raises(InputError, match="the largest that works is 5"):
        load_agent(Declared, depth=6)
    with pytest.raises(InputError, match="did you mean 'depth'"):
        load_agent(Declared, dept=3)


def raising(view, legal):
    print("about to divide")
    return 1 / 0


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (raising, "raised ZeroDivisionError: division by zero"),
        (lambda view, legal: sys.exit(0), "raised SystemExit"),
        (lambda view, legal: None, "None is not a move"),
        (lambda view, legal: "pass", "pass is illegal: a turn ends with a discard"),
    ],
)
def test_an_exception_or_an_illegal_move_forfeits(agent, cause):
    rows, played = play(agent)
    assert [(each.game, each.seat) for each in played.forfeits] == [(0, 0), (1, 1)]
    assert played.forfeits[0].cause.startswith(cause)
    assert rows["winner"].tolist() == [1, 0]


def test_a_forfeit_keeps_what_was_printed_and_the_authors_traceback(capsys):
    output = play(raising)[1].forfeits[0].output
    assert output.startswith("about to divide\nTraceback") and "return 1 / 0" in output
    assert "python.py" not in output
    assert capsys.readouterr().out == ""


def test_stop_ends_an_endless_move():
    thinking = threading.Event()

    def endless(view, legal):
        while True:
            thinking.set()

    streams = sys.stdout, sys.stderr
    with arena_of([load_agent(endless), "greedy"]) as arena:
        threading.Thread(target=lambda: (thinking.wait(), arena.stop())).start()
        with pytest.raises(Stopped):
            arena.play(rows_for(1))
    assert (sys.stdout, sys.stderr) == streams


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("def f(view, legal) pass", "a.py:f", r"a\.py, line 1: expected ':'"),
        ("\nx = 1\nimport nothing_like_it", "a.py:f", r"a\.py, line 2: raised ModuleNotFoundError"),
        ("raise SystemExit(0)", "a.py:f", "raised SystemExit"),
        ("class Mine:\n def move(self, view, legal): ...", "a.py:Mien", "did you mean 'Mine'"),
        ("class Mine:\n def move(view, legal): ...", "a.py:Mine", r"takes \(self, view, legal\)"),
        ("class Mine: ...", "a.py:Mine", "has a method move"),
        ("def f(view): ...", "a.py:f", r"takes \(view, legal\), not \(view\)"),
        ("def f(view, legal, depth): ...", "a.py:f", "'depth' needs a default"),
        ("def f(v, l): ...\ndef g(v, l): ...", "a.py", "say which agent"),
        ("def f(v, l): ...", "b.py:f", r"did you mean 'a\.py'"),
        ("class A:\n parameters = {'x': 1}\n def move(s, v, l): ...", "a.py:A", "list of spite.Parameter"),
        ("class A:\n def __init__(s): 1 / 0\n def move(s, v, l): ...", "a.py:A", "cannot be started.*Zero"),
        ("import numba\n@numba.njit\ndef f(v, l): ...", "a.py:f", "needs @spite.compiled.policy"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_one_line_before_any_game(write, text, name, cause):
    write("a.py", text)
    with pytest.raises(InputError, match=cause) as caught:
        arena_of([load_agent(name)])
    assert "\n" not in str(caught.value)


def test_files_of_the_same_name_and_their_neighbours_stay_apart(write):
    for folder, index in (("one", 0), ("two", -1)):
        write(f"{folder}/taste.py", f"INDEX = {index}")
        write(f"{folder}/a.py", "from taste import INDEX\ndef f(view, legal): return legal[INDEX]")
    assert play("one/a.py")[1].moves == play(lambda view, legal: legal[0])[1].moves
    assert play("two/a.py")[1].moves == play(lambda view, legal: legal[-1])[1].moves
    assert load_agent("one/a.py").identity() != load_agent("two/a.py").identity()


def test_agents_travel_to_a_process_that_has_none_of_their_files(write):
    write("mine/taste.py", "INDEX = -1")
    write("mine/a.py", "import taste\ndef f(view, legal, n=0): return legal[taste.INDEX - n]")
    write(
        "mine/imported_agent.py", "def last(legal): return legal[-1]\ndef f(view, legal): return last(legal)"
    )
    sys.path.append("mine")
    agents = [load_agent("mine/a.py:f:n=1"), load_agent(__import__("imported_agent").f)]
    Path("agents.pickle").write_bytes(cloudpickle.dumps(agents))
    shutil.rmtree("mine")
    far_away = """
import pickle, spite
for agent in pickle.load(open("agents.pickle", "rb")):
    player = agent.new_player()
    player.start(spite.Rules(), 0, 0)
    print(player.ask(spite.Game(), ["a", "b", "c"], [], None))
"""
    assert subprocess.check_output([sys.executable, "-c", far_away], text=True).split() == ["b", "c"]


CELL = """
import random
LIKES = {"P", "H", "D"}
def pick(moves): return random.choice(moves)
class agent:
    def move(self, view, legal): return pick([move for move in legal if move[0] in LIKES])
"""


def test_a_notebook_agents_identity_follows_its_code_and_nothing_else():
    def identity(text):
        return load_agent(from_a_cell(text)).identity()

    assert identity(CELL) == identity("\n# A comment moves every line.\nunused = 1" + CELL)
    for old, new in [("random.choice(moves)", "moves[0]"), ('"D"', '"E"'), ("move[0]", "move[:1]")]:
        assert identity(CELL.replace(old, new)) != identity(CELL)
    assert load_agent(Counting(1)).identity() != load_agent(Counting(2)).identity()


@pytest.mark.slow
def test_a_notebook_agent_plays_the_same_games_on_all_cores(tmp_path):
    agents = [from_a_cell(CELL), "greedy"]
    one, two = (
        run_tournament(agents, rules=SHORT, games=20, seed=3, jobs=jobs, out=tmp_path / str(jobs)).games()
        for jobs in (1, 2)
    )
    assert one.equals(two) and "forfeit" not in set(one["ending"])
