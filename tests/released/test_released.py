"""Today's code against every recorded release. A failure is mended in the code, never in the record."""

from functools import cache

import pytest
from released.comparing import breaks
from released.observers import observe
from released.releases import archive_of, recorded, unpack

import spite

RECORDED = recorded()
SLOW = ("run_is_reported", "levels_are_exported")
CASES = [
    pytest.param(release, observer, subject, marks=[pytest.mark.slow] * (observer in SLOW))
    for release, observers in RECORDED.items()
    for observer, subjects in observers.items()
    for subject in subjects
]


@pytest.fixture(scope="session")
def files_of(tmp_path_factory):
    return cache(lambda release: unpack(archive_of(release), tmp_path_factory.mktemp("release")))


def broken(files, release, observer, subject):
    today = observe(files, observer, subject)
    return "\n".join(breaks(RECORDED[release][observer][subject], today, (subject,)))


@pytest.mark.parametrize(("release", "observer", "subject"), CASES)
def test_what_a_release_did_still_holds(files_of, release, observer, subject):
    if found := broken(files_of(release), release, observer, subject):
        pytest.fail(found, pytrace=False)


def test_a_changed_signature_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(spite.toolkit, "play_out", lambda depth, game, *, agent="casual", seed=0: None)
    found = broken(tmp_path, "0.2.0", "public_names", "spite.toolkit")
    assert "game > place: was 0, and is now 1" in found
    assert "'turns' is gone" in found


def test_other_games_are_noticed(tmp_path):
    (tmp_path / "stingy.toml").write_text('agent = "greedy"\n[params]\nking_reach = 5\n')
    assert "stingy.toml: was '4 games" in broken(tmp_path, "0.2.0", "agent_plays", "stingy.toml")
