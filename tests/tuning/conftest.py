from functools import partial

import pytest

import spite

QUIET = {"jobs": 1, "progress": False}


@pytest.fixture
def tune(in_tmp_path):
    """A rough tuning run of one level, in an empty folder."""
    return partial(spite.tune, only=["medium"], payoffs=8, tolerance=0.2, **QUIET)


@pytest.fixture
def optimize(in_tmp_path):
    return partial(spite.optimize, generations=3, population=4, games=20, confirm=100, **QUIET)


@pytest.fixture(scope="session")
def tuned(tmp_path_factory):
    """The default levels, tuned roughly. Tests leave its folder as it is."""
    return spite.tune(tolerance=0.1, out=tmp_path_factory.mktemp("tuned"), **QUIET)
