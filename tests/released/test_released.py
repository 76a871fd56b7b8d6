"""Today's code against every recorded release. A failure is mended in the code, never in the record."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from released.comparing import CORRECTED, breaks
from released.observing import OBSERVERS
from released.releases import FOLDER, archive_of, observe, record_of, recorded, unpack

import spite

RECORDED = recorded()
FIRST = "0.1.0"


def cases():
    for release, observers in RECORDED.items():
        for observer, subjects in observers.items():
            for subject in subjects:
                marks = [pytest.mark.slow] if OBSERVERS[observer].is_slow(subject) else []
                yield pytest.param(release, observer, subject, marks=marks)


@pytest.fixture(scope="session")
def files_of(tmp_path_factory):
    return cache(lambda release: unpack(archive_of(release), tmp_path_factory.mktemp("release")))


@pytest.mark.parametrize(("release", "observer", "subject"), list(cases()))
def test_what_a_release_did_still_holds(files_of, release, observer, subject):
    today = observe(files_of(release), observer, subject)
    found = breaks(RECORDED[release][observer][subject], today)
    if broken := [
        each for each in found if not each.startswith(CORRECTED.get((release, observer, subject), ()))
    ]:
        pytest.fail("\n  ".join([f"Release {release}, {observer} ({subject}):", *broken]), pytrace=False)


def test_every_archive_has_its_record():
    assert FIRST in RECORDED
    assert set(FOLDER.glob("*.tar.xz")) == set(map(archive_of, RECORDED))


def test_a_release_is_never_recorded_again():
    before = record_of(FIRST).read_bytes(), archive_of(FIRST).read_bytes()
    done = subprocess.run([sys.executable, FOLDER / "record.py", FIRST], capture_output=True, text=True)
    assert done.returncode == 2 and "already recorded" in done.stderr
    assert (record_of(FIRST).read_bytes(), archive_of(FIRST).read_bytes()) == before


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}, "d": 3}, []),
        ({"a": {"b": 1}}, {"a": {}}, ["a: 'b' is gone"]),
        ({"a": [{"b": 1}]}, {"a": [{"b": 2}]}, ["a > 0 > b: was 1, and is now 2"]),
        ([1], [1, 2], ["the result: was [1], and is now [1, 2]"]),
        (0.5, 0.5 + 1e-12, []),
        (0.5, 0.501, ["the result: was 0.5, and is now 0.501"]),
        ({"required": ["a", "b"]}, {"required": ["a"]}, []),
        ({"required": ["a"]}, {"required": ["a", "b"]}, ["required: 'b' is new, and has no default"]),
        ({"advise": {"--agent": {"default": "a"}}}, {"advise": {"--agent": {"default": "b"}}}, []),
        ({"advise": {"--agent": {"default": "a"}}}, {"advise": {}}, ["advise: '--agent' is gone"]),
    ],
)
def test_what_counts_as_a_break(old, new, expected):
    assert list(breaks(old, new)) == expected


def broken_by(files, observer, subject):
    return "\n".join(breaks(RECORDED[FIRST][observer][subject], observe(files, observer, subject)))


def test_a_changed_signature_is_noticed(files_of, monkeypatch):
    monkeypatch.setattr(spite.toolkit, "play_out", lambda depth, game, *, agent="casual", seed=0: None)
    broken = broken_by(files_of(FIRST), "public_names", "spite.toolkit")
    for part in ("position: was 0", "default: was 'greedy'", "'turns' is gone", "'depth' is new"):
        assert part in broken


def test_other_games_are_noticed(tmp_path):
    files = unpack(archive_of(FIRST), tmp_path)
    agent = files / "stingy.toml"
    agent.write_text(agent.read_text().replace("king_reach = 0", "king_reach = 5"))
    assert "games: was" in broken_by(files, "named_agent_plays", "stingy.toml")


def test_another_fingerprint_is_noticed(tmp_path):
    files = unpack(archive_of(FIRST), tmp_path)
    path = Path(files, "notebook-runs", "the toolkit", "manifest.json")
    manifest = json.loads(path.read_text())
    manifest["agents"]["mine"]["source"] = "0" * 64
    path.write_text(json.dumps(manifest))
    with pytest.raises(spite.InputError, match="holds a different run"):
        observe(files, "notebook_run_goes_on", "the toolkit")
