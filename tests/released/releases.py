"""The recorded releases: NAME.tar.xz holds what one wrote, and NAME.json what it did with those files."""

import json
import shutil
import sys
import tarfile
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

from released.observers import agents, pickles, runs, surface, table, training  # noqa: F401 - They register.
from released.observing import OBSERVERS

FOLDER = Path(__file__).parent
WRITERS = (runs.write, training.write, agents.write, pickles.write, table.write)


def archive_of(release):
    return FOLDER / f"{release}.tar.xz"


def record_of(release):
    return FOLDER / f"{release}.json"


def recorded():
    """By release, observer and subject, what was observed."""
    return {path.stem: json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))}


def unpack(archive, folder):
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


@contextmanager
def in_copy_of(files):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(files, ".", dirs_exist_ok=True)
        yield


def observe(files, name, subject):
    """What the installed package does with a release's unpacked files, which stay as they are."""
    observer = OBSERVERS[name]
    with (
        in_copy_of(files) if observer.writes else chdir(files),
        patch.object(sys, "path", list(sys.path)),  # Loading a file's agent adds its folder.
    ):
        return json.loads(json.dumps(observer.look(subject), allow_nan=False))
