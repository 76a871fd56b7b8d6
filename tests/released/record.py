"""Record the installed package as a release, which the tests then hold every later one against."""

import argparse
import json
import shlex
import shutil
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from commands import printed_by
from released.observers import observe
from released.releases import archive_of, record_of, recorded, unpack

from spite.cli.overview import EXAMPLES

USERS_FILES = ("mine.py", "stingy.toml", "house.toml", "sweep.toml")  # Each archive hands them on.
DUEL = "tournament lookahead stingy.toml mine.py:play --record 4 --rules house.toml"
RUNS = {
    "duel": f"{DUEL} --games 20",
    "three": "tournament greedy learned easy --players 3 --games 12",
    "dials": "tournament medium hard beginner compact:skill=0.4 graded:skill=0.4 --games 2",
    "test": "compare lookahead greedy",
    "sweep": "run sweep.toml",
    "search": "optimize greedy --generations 2 --games 40 --confirm 40",
    "levels": "tune --tolerance 0.05 --only medium",
    "compact": "tune --agent compact --tolerance 0.05 --only easy",
    "graded": "tune --agent graded --tolerance 0.05 --only easy",
    "network": "train --games 2000",
    "rating": "rate mine.py:play --precision 100",
    "deals": "deals --deals 3 --games 20",
    "lessons": "dataset greedy --games 6",
}
TUNINGS = ("levels", "compact", "graded")
SUBJECTS = {
    "run_opens": RUNS,
    "run_is_reported": ("search", "graded", "network"),
    "games_replay": ("duel 0-3", "three 0-11", "dials 0-19"),
    "run_goes_on": (
        f"{DUEL} --games 30 --out duel",
        "run sweep.toml --games 30 --out sweep",
        "optimize greedy --generations 3 --games 40 --confirm 40 --out search",
    ),
    "agent_plays": (
        *("stingy.toml", "search/agent.toml", "expert:weights=network/expert.weights"),
        *("levels.json:medium", "compact.json:easy", "graded.json:easy"),
    ),
    "levels_are_exported": TUNINGS,
    "rows_load": ("lessons",),
    "human_games_load": ("table",),
    # Levels may be tuned again, so they are not among these.
    "seeds_give_the_same_games": (
        *("random", "greedy", "casual", "lookahead", "learned", "expert", "skilled:skill=0.3"),
        *("montecarlo:worlds=4", "cheater:worlds=4", "master:worlds=4"),
    ),
    "public_names": ("spite", "spite.toolkit", "spite.compiled", "spite.plots", "spite.envs"),
    "flags": EXAMPLES,
}
_NUMBERS_KEPT = 10_000


def store(folder, table):
    """Fill ``folder`` with everything that this release can store."""
    with tempfile.TemporaryDirectory() as last:
        unpack(archive_of(max(recorded())), last)
        for name in USERS_FILES:
            shutil.copy(Path(last, name), folder)
    shutil.copytree(table, folder / "table")
    with chdir(folder):
        for name, command in RUNS.items():
            printed_by(*shlex.split(command), "--out", name)
        for name in TUNINGS:
            printed_by("export", name, "--out", f"{name}.json")
    thin(folder / "network" / "learner.npz")


def thin(learner):
    """Set most of a training's numbers to zero. That is still a valid state, and packs small."""
    with np.load(learner) as stored:
        arrays = dict(stored)
    for array in arrays.values():
        if array.size > _NUMBERS_KEPT:
            array.flat[_NUMBERS_KEPT:] = 0
    np.savez_compressed(learner, **arrays)


def pack(folder, release):
    def anonymous(entry):
        is_left_out = Path(entry.name).name in ("__pycache__", ".lock")
        return None if is_left_out else entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive_of(release), "w:xz", preset=9) as archive:
        archive.add(folder, ".", filter=anonymous)


def write_record(folder, release, subjects):
    found = {name: {each: observe(folder, name, each) for each in subjects[name]} for name in subjects}
    record_of(release).write_text(json.dumps(found, indent=1) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="its version, such as 0.3.0")
    parser.add_argument("table", type=Path, help="the --data folder of some games played with spite play")
    given = parser.parse_args()
    if given.release in recorded():
        parser.error(f"{given.release} is already recorded, and a release is never recorded again")
    with tempfile.TemporaryDirectory() as folder:
        store(Path(folder), given.table)
        write_record(folder, given.release, SUBJECTS)
        pack(folder, given.release)


if __name__ == "__main__":
    main()
