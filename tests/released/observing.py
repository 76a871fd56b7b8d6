"""What an observer is, and what they have in common. All of them use the public surface alone."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import spite

QUIETLY = {"jobs": 1, "progress": False}
SPITE = (sys.executable, "-m", "spite")
PATIENCE = 600  # Seconds. A command may have to compile.

_RESULT_COLUMNS = ("game", "deal", "first", "winner", "ending", "turns", "moves")
_SEAT_COLUMNS = ("agent_", "left_", "score_")

# Starting Python and numba costs more than a small command does, so one process runs several.
_RUN_COMMANDS = """
import contextlib, io, json, runpy, sys
_, target, *lines = sys.argv
printed = []
for line in lines:
    sys.argv[1:] = line.split()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            runpy.run_module("spite", run_name="__main__")
        except SystemExit as stop:
            if stop.code:
                sys.exit(f"spite {line} exited with {stop.code}")
    printed.append(output.getvalue())
with open(target, "w") as file:
    json.dump(printed, file)
"""


@dataclass(frozen=True)
class Observer:
    """``look(subject)`` returns JSON, and runs in the folder of a release's files."""

    look: Callable[[str], object]
    subjects: Callable[[], Iterable[str]]  # Asked only while recording.
    is_slow: Callable[[str], bool]
    writes: bool  # It then gets a copy of the files.


OBSERVERS: dict[str, Observer] = {}


def observer(subjects, *, slow=lambda subject: False, writes=True):
    """Register a function under its name, which the records hold, and which therefore never changes."""

    def register(look):
        listing = subjects if callable(subjects) else lambda: subjects
        OBSERVERS[look.__name__] = Observer(look, listing, slow, writes)
        return look

    return register


def always(subject):
    return True


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def names(found):
    """Names as a mapping, to which a later release may add."""
    return dict.fromkeys(sorted(found), True)


def keys_in(value):
    """The path of every key in some JSON, whatever its values."""

    def paths(part, above):
        if isinstance(part, dict):
            for key, inner in part.items():
                yield above + key
                yield from paths(inner, f"{above}{key}.")
        elif isinstance(part, list):
            for inner in part:
                yield from paths(inner, above)

    return names(set(paths(value, "")))


def signature_of(games):
    """A table of games in a few words: their number, their moves, and a hash of their results."""
    columns = [*_RESULT_COLUMNS, *sorted(name for name in games if name.startswith(_SEAT_COLUMNS))]
    rows = games.sort_values("game")[columns].astype(str).to_numpy().tolist()
    return f"{len(rows)} games, {games['moves'].sum()} moves, {digest(rows)}"


def played(result):
    games = result.games()
    assert "forfeit" not in set(games["ending"]), f"an agent forfeited:\n{result}"
    return signature_of(games)


def match(agent, *, rules=None, games=4):
    """The signature of a short match against ``greedy``."""
    entrants, rules = {"agent": agent, "greedy": "greedy"}, rules or spite.Rules(payoff=6)
    with tempfile.TemporaryDirectory() as out:
        return played(spite.run_tournament(entrants, rules=rules, games=games, seed=11, out=out, **QUIETLY))


def output_of(*command, given=None):
    done = subprocess.run(command, input=given, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def printed_by(*lines):
    """What ``spite`` prints for each of these command lines."""
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "printed.json")
        output_of(sys.executable, "-c", _RUN_COMMANDS, target, *lines)
        return json.loads(target.read_text())
