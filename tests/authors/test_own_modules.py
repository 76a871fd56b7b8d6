"""The agent that plays is the one that was named: each entrant has its own modules."""

import importlib
import pickle
import shutil
import sys

import pytest
from arenas import SHORT, arena_of, play, rows_for

from spite import InputError, load_agent, run_tournament

MOVE = "def f(view, legal):\n    "
# Ways to reach a module's INDEX: the agent's file, and the others, of which the last holds the value.
LAYOUTS = {
    "a package": (f"from brain.deep import taste\n{MOVE}return legal[taste.INDEX]", "brain/deep/taste.py"),
    "inside a function": (f"{MOVE}import brain; return legal[brain.INDEX]", "brain.py"),
    "within a package": (
        f"import brain\n{MOVE}return legal[brain.index()]",
        ("brain/__init__.py", "def index():\n    from .taste import INDEX\n    return INDEX"),
        "brain/taste.py",
    ),
    "relative": (f"from .brain import INDEX\n{MOVE}return legal[INDEX]", "brain.py"),
    "relative in a package": (
        f"from . import brain\n{MOVE}return legal[brain.INDEX]",
        ("__init__.py", ""),
        "brain.py",
    ),
    "a computed name": (
        f"import importlib\nbrain = importlib.import_module('br' + 'ain')\n{MOVE}return legal[brain.INDEX]",
        "brain.py",
    ),
    "an added path": (
        f"import sys\nsys.path.insert(0, __file__[:-4] + 'lib')\n"
        f"{MOVE}import brain; return legal[brain.INDEX]",
        "lib/brain.py",
    ),
    "a pickled model": (
        f"import pickle, brain\n{MOVE}return legal[pickle.loads(b'cbrain\\nINDEX\\n.')]",
        "brain/__init__.py",
    ),
}


def version(write, folder, layout, index):
    agent, *others, holder = LAYOUTS[layout]
    for name, text in others:
        write(f"{folder}/{name}", text)
    write(f"{folder}/{holder}", f"INDEX = {index}")
    return write(f"{folder}/a.py", agent)


def at(index):
    return lambda view, legal: legal[index]


def moves_of(*agents):
    played = play(*agents)[1]
    assert played.forfeits == []
    return played.moves


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_versions_have_their_own_modules_also_where_their_files_are_not(write, layout):
    path, expected = list(sys.path), moves_of(at(0), at(-1))
    agents = [load_agent(version(write, name, layout, index)) for name, index in (("v1", 0), ("v2", -1))]
    assert moves_of(*agents) == expected
    assert "brain" not in sys.modules and sys.path == path
    shutil.rmtree("v1"), shutil.rmtree("v2")
    assert moves_of(*(pickle.loads(pickle.dumps(agent)).named("afar") for agent in agents)) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_identity_follows_the_imported_code_and_no_other(write, layout):
    before = load_agent(version(write, "v1", layout, 0)).identity()
    write("v1/notes.py", "x = 1"), write("v1/brain/deep/unused.py" if layout == "a package" else "x.py", "")
    assert load_agent("v1/a.py").identity() == before
    assert load_agent(version(write, "v1", layout, -1)).identity() != before


@pytest.mark.parametrize("layout", ["a pickled model", "inside a function", "an added path"])
def test_a_namesake_in_the_users_script_is_neither_used_nor_replaced(write, monkeypatch, layout):
    write("script/brain.py", "INDEX = 0")
    monkeypatch.syspath_prepend("script")
    theirs = importlib.import_module("brain")
    try:
        agent = version(write, "v1", layout, -1)
        assert moves_of(agent) == moves_of(at(-1))
    finally:
        assert sys.modules.pop("brain") is theirs


def test_a_version_does_not_borrow_a_module_that_it_lacks(write):
    load_agent(version(write, "v1", "a package", 0))
    with pytest.raises(InputError, match="No module named 'brain'"):
        load_agent(write("v2/a.py", LAYOUTS["a package"][0]))


def test_the_users_code_from_elsewhere_on_the_path_counts_in_the_identity(write, monkeypatch):
    monkeypatch.syspath_prepend("common")
    write("common/shared_helpers/__init__.py", "")
    write("v1/a.py", f"{MOVE}from shared_helpers import taste; return legal[taste.INDEX]")

    def in_a_notebook(view, legal):
        from shared_helpers import taste

        return legal[taste.INDEX]

    def identities(index):
        write("common/shared_helpers/taste.py", f"INDEX = {index}")
        return [load_agent(agent).identity() for agent in ("v1/a.py", in_a_notebook)]

    assert [old == new for old, new in zip(identities(0), identities(1), strict=True)] == [False, False]


SETTING_IN_THE_MODULE = """
class Agent:
    def __init__(self, index=0):
        global INDEX
        INDEX = index
    def start(self, rules, seat, seed):
        global SEAT
        SEAT = seat
    def move(self, view, legal):
        return legal[INDEX] if view["seat"] == SEAT else "resign"
"""


def test_two_entrants_and_two_seats_from_one_file_share_no_variables(write):
    agent = load_agent(write("a.py", SETTING_IN_THE_MODULE))
    assert moves_of(agent.with_params(index=0), agent.with_params(index=-1)) == moves_of(at(0), at(-1))
    rows = rows_for(2)
    rows["agents"] = 0
    with arena_of([agent]) as arena:
        assert arena.play(rows).forfeits == []


def test_a_file_is_run_once_for_one_entrant(write, capsys):
    moves_of(write("a.py", f"print('loading a model')\n{MOVE}return legal[0]"))
    assert capsys.readouterr().err.count("loading a model") == 1


@pytest.mark.slow
def test_workers_keep_two_versions_apart(write):
    def winners(*agents, jobs):
        named = dict(zip("ab", agents, strict=True))
        games = run_tournament(named, rules=SHORT, games=8, jobs=jobs, out=str(jobs), progress=False).games()
        return games[["winner", "moves", "ending"]]

    versions = version(write, "v1", "within a package", 0), version(write, "v2", "within a package", -1)
    assert winners(*versions, jobs=2).equals(winners(at(0), at(-1), jobs=1))
