"""No run goes on with an agent that has changed, and no pool takes two agents for one."""

import json
from pathlib import Path

import pytest
from arenas import python_command

import spite
from spite import InputError

RULES = {"payoff": 5}
QUIET = {"jobs": 1, "progress": False}

# Each reads `weights.txt`. With 1 there it plays what it can, and with 0 it only discards.
PICK = "def pick(eager, legal): return min(legal, key=lambda move: ('-C' in move) != bool(eager))\n"
READ = "int(open('weights.txt').read())"
IN_C = """
import ctypes
def read():
    libc, text = ctypes.CDLL(None), ctypes.create_string_buffer(2)
    libc.read(file := libc.open(b"weights.txt", 0), text, 1), libc.close(file)
    return int(text.value)
"""
AS_A_BOT = """
import json, sys
for line in sys.stdin:
    if (message := json.loads(line))["type"] == "move":
        print(json.dumps({"move": f(None, message["legal"])}), flush=True)
"""
AT_A_MOVE = f"def f(view, legal): return pick({READ}, legal)"
THROUGH_C = IN_C + "def f(view, legal): return pick(read(), legal)"
OWN_RANDOM = "import random\nown = random.SystemRandom()\n"
READERS = {
    "as it is made": f"class f:\n def __init__(self): self.w = {READ}\n"
    " def move(self, view, legal): return pick(self.w, legal)",
    "at a move": AT_A_MOVE,
    "by numpy": "import numpy\ndef f(view, legal): return pick(numpy.loadtxt('weights.txt'), legal)",
    "in C": THROUGH_C,
    "in C, and is often random": OWN_RANDOM
    + IN_C
    + "def f(view, legal): return own.choice(legal) if own.random() < 0.1 else pick(read(), legal)",
    "and is wholly random": OWN_RANDOM + f"def f(view, legal): return [{READ}, own.choice(legal)][1]",
}
UNCHANGED = {
    "random": OWN_RANDOM + "def f(view, legal): return own.choice(legal)",
    "seeded once": "import random\nown = random.Random(1)\ndef f(view, legal): return own.choice(legal)",
    "keeps a log": f"def f(view, legal):\n open('weights.txt', 'a').write(' ')\n return pick({READ}, legal)",
    "keeps a tally": f"class f:\n def move(self, view, legal): return [{READ}, legal[0]][1]\n"
    f" def end(self, result): games = {READ}; open('weights.txt', 'w').write(str(games + 1))",
}


@pytest.fixture(autouse=True)
def weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    retrain(1)


def retrain(value):
    Path("weights.txt").write_text(str(value))


def in_memory(text):
    exec(PICK + text, cell := {"__name__": "__main__"})
    return cell["f"]


def tournament(agent, out="run", games=4, **options):
    return spite.run_tournament([agent, "greedy"], rules=RULES, games=games, out=out, **QUIET, **options)


def assert_noticed(run):
    run()
    run()
    before = {path: path.read_bytes() for path in Path("run").rglob("[!.]*") if path.is_file()}
    retrain(0)
    with pytest.raises(InputError, match=r"has changed since, for it (reads weights\.txt|plays otherwise)"):
        run()
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("how", READERS)
def test_an_agent_that_reads_a_changed_file(how):
    assert_noticed(lambda: tournament(in_memory(READERS[how])))


def test_a_bot_that_reads_a_changed_file():
    Path("a.py").write_text(PICK + AT_A_MOVE + AS_A_BOT)
    assert_noticed(lambda: tournament(python_command("-S", "a.py")))


FIRST_MOVE = "import sys\ndef f(view, legal): return legal[0]\n"


@pytest.mark.parametrize(
    ("reading", "arguments"),
    [(READ, ()), ("import brain", ()), ("open(sys.argv[1][3:]).read()", ("-w=weights.txt",))],
)
def test_a_file_that_a_bot_names_counts_although_no_move_shows_it(reading, arguments):
    Path("brain.py").write_text(READ)
    Path("a.py").write_text(FIRST_MOVE + reading + AS_A_BOT)
    assert_noticed(lambda: tournament(python_command("-S", "a.py", *arguments)))


def test_a_bot_goes_on_although_its_log_and_a_file_beside_it_have_changed():
    Path("log.txt").touch()
    Path("a.py").write_text(FIRST_MOVE + AS_A_BOT + "open('log.txt', 'a').write('at the very end')")
    tournament(python_command("-S", "a.py"))
    retrain(0)
    assert tournament(python_command("-S", "a.py"), games=6).played == 6


@pytest.mark.slow
def test_a_file_that_is_read_at_import_counts_although_no_move_shows_it():
    Path("a.py").write_text(f"W = {READ}\ndef f(view, legal): return next(iter(set(legal)))")
    assert_noticed(lambda: tournament("a.py"))


SMALL = {"rules": RULES, "out": "run", **QUIET}
KINDS = {
    "compare": lambda agent: spite.compare(agent, "greedy", games=4, **SMALL),
    "experiment": lambda agent: spite.run_experiment(
        {"agents": [agent, "greedy"], "games": 2, "sweep": {"payoff": [3, 4]}}, out="run", **QUIET
    ),
    "rate": lambda agent: spite.rate(agent, games=50, out="run", **QUIET),
    "deals": lambda agent: spite.measure_deals(player=agent, opponent="greedy", deals=1, games=20, **SMALL),
    "dataset": lambda agent: spite.make_dataset(agent, games=2, **SMALL),
    "optimize": lambda agent: spite.optimize(
        "greedy", against=[agent], generations=1, games=2, confirm=20, **SMALL
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_run_notices(kind):
    assert_noticed(lambda: KINDS[kind](in_memory(AT_A_MOVE)))


@pytest.mark.parametrize("how", UNCHANGED)
def test_an_unchanged_agent_goes_on_and_is_pooled(how):
    tournament(in_memory(UNCHANGED[how]))
    assert tournament(in_memory(UNCHANGED[how]), games=6).played == 6
    tournament(in_memory(UNCHANGED[how]), "other", seed=1)
    assert list(spite.load_run("run", "other").manifest["agents"]) == ["f", "greedy"]


def test_a_slow_agent_is_asked_about_four_turns_twice(monkeypatch):
    monkeypatch.setattr("spite.arena.probe._SECONDS", 0)
    assert_noticed(lambda: tournament(in_memory(THROUGH_C)))
    assert len(json.loads(Path("run/probes.json").read_text())["agents"][0]["turns"]) == 4


@pytest.mark.parametrize(("seed", "probed"), [(0, True), (1, True), (0, False)])
def test_a_pool_keeps_two_versions_apart(seed, probed):
    tournament(in_memory(THROUGH_C), "run0")
    retrain(0)
    tournament(in_memory(THROUGH_C), "run1", seed=seed)
    if not probed:
        Path("run0/probes.json").unlink()
    pool = spite.load_run("run0", "run1")
    assert (pool.played, list(pool.manifest["agents"])) == (8, ["f", "greedy", "f #2"])
    assert "f #2 is the f of run1" in str(pool)


def test_a_tournament_that_was_stored_without_probes_is_checked_by_its_games():
    tournament(in_memory(THROUGH_C))
    Path("run/probes.json").unlink()
    retrain(0)
    with pytest.raises(InputError, match="play has changed since"):
        tournament(in_memory(THROUGH_C), games=6)
    retrain(1)
    assert tournament(in_memory(THROUGH_C), games=6).played == 6
    assert Path("run/probes.json").exists()


@pytest.mark.parametrize("text", ["[]", '{"format": 1, "agents": [{"turns": [1]}, null]}'])
def test_damaged_probes_are_named(text):
    tournament(in_memory(AT_A_MOVE))
    Path("run/probes.json").write_text(text)
    with pytest.raises(InputError, match=r"probes\.json: is damaged"):
        tournament(in_memory(AT_A_MOVE))
