from functools import partial

import pytest

import spite


@pytest.fixture
def play(in_tmp_path):
    """``run_tournament`` with small defaults, in an empty folder."""
    return partial(spite.run_tournament, games=20, jobs=1, progress=False)


@pytest.fixture
def small_parts(monkeypatch):
    """Make even a short run write many parts."""
    monkeypatch.setattr("spite.runs.store.game_rows._PART_GAMES", 10)
    monkeypatch.setattr("spite.workers.workers._MOST_CHUNK_GAMES", 10)
