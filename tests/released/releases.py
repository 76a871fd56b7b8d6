"""The recorded releases: NAME.tar.xz holds what one stored, and NAME.json what it did."""

import json
import tarfile
from pathlib import Path

FOLDER = Path(__file__).parent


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
