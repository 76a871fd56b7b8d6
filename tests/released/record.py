"""Record the installed package as a release, which the tests then hold every later one against.

python tests/released/record.py 0.2.0
"""

import argparse
import json
import re
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from released.observing import OBSERVERS
from released.releases import FOLDER, WRITERS, archive_of, in_copy_of, observe, record_of, unpack

_LEFT_OUT = {"__pycache__", ".lock"}


def write_archive(archive):
    with in_copy_of(FOLDER / "inputs"):
        for write in WRITERS:
            write()
        with tarfile.open(archive, "w:xz", preset=9) as files:
            files.add(".", filter=lambda entry: None if Path(entry.name).name in _LEFT_OUT else entry)


def observations(files):
    found = {}
    for name, observer in OBSERVERS.items():
        print(f"observing: {name}", file=sys.stderr)
        found[name] = {subject: observe(files, name, subject) for subject in observer.subjects()}
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", help="the release's version, such as 0.2.0")
    release = parser.parse_args().name
    if not re.fullmatch(r"\w[\w.+-]*", release):
        parser.error(f"{release!r} is not a version, such as 0.2.0")
    if archive_of(release).exists() or record_of(release).exists():
        parser.error(f"{release} is already recorded, and a release is never recorded again")
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "archive.tar.xz")
        write_archive(archive)
        found = observations(unpack(archive, Path(folder, "files")))
        archive_of(release).write_bytes(archive.read_bytes())
    record_of(release).write_text(json.dumps(found, indent=1) + "\n")
    print(f"Wrote {archive_of(release)} and {record_of(release)}")


if __name__ == "__main__":
    main()
