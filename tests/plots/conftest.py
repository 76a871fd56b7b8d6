import matplotlib
import pytest

import spite

QUIET = {"jobs": 1, "progress": False}


@pytest.fixture(autouse=True)
def no_windows():
    matplotlib.use("agg")
    yield
    from matplotlib import pyplot

    pyplot.close("all")


@pytest.fixture(scope="session")
def trio(tmp_path_factory):
    agents = ["random", "greedy", "greedy:king_reach=0"]
    return spite.run_tournament(agents, games=200, out=tmp_path_factory.mktemp("trio"), **QUIET)


@pytest.fixture(scope="session")
def crowd(tmp_path_factory):
    """Twelve agents, under the most awkward names."""
    long = "agents/a_very_long_folder/{}/another_long_folder/my_agent.py:MyAgent:depth=3"
    names = ["a$\\frac{$", "$5 or $10", "_hidden", "<script>alert(1)</script>", *map(long.format, "ab")]
    names += [f"agent {number}" for number in range(6)]
    agents = {name: f"greedy:spare={number}" for number, name in enumerate(names)}
    return spite.run_tournament(agents, games=10, out=tmp_path_factory.mktemp("crowd"), **QUIET)


@pytest.fixture(scope="session")
def experiment(tmp_path_factory):
    design = {
        "title": "From $1 to $2 <i>",
        "description": "Says <b>this</b>.",
        "agents": ["greedy", "random"],
        "games": 40,
        "sweep": {"payoff": [13, 3, 8], "wild_starts": [False, True]},
    }
    return spite.run_experiment(design, out=tmp_path_factory.mktemp("experiment"), **QUIET)


@pytest.fixture(scope="session")
def tuning(tmp_path_factory):
    return spite.tune(only=["easy"], tolerance=0.1, out=tmp_path_factory.mktemp("tuning"), **QUIET)
