"""A research and benchmarking harness for the card game Spite and Malice.

The names in ``__all__`` are the public API. Each is imported on first use, so that ``spite --help``
does not wait for numba or pandas. A module whose name starts with an underscore is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spite._version import __version__

_HOMES = {
    "IllegalMove": "_errors",
    "InputError": "_errors",
    "SpiteError": "_errors",
    "Rules": "_rules",
    "Game": "engine._game",
    "Result": "engine._game",
    "View": "engine._position",
    "Agent": "agents._base",
    "Parameter": "agents._parameters",
    "load_agent": "agents._naming",
    "Training": "training._train",
    "train": "training._train",
    "Advice": "agents._advice",
    "advise": "agents._advice",
    "Check": "tournament._check",
    "check_agent": "tournament._check",
    "replay": "tournament._replay",
    "Replay": "tournament._replay",
    "Tournament": "stats._result",
    "run_tournament": "stats._tournament",
    "load_run": "_loading",
    "Comparison": "stats._compare",
    "compare": "stats._compare",
    "Experiment": "stats._experiment",
    "run_experiment": "stats._experiment",
    "Benchmark": "_benchmark",
    "run_benchmark": "_benchmark",
    "Optimization": "tuning._optimization",
    "optimize": "tuning._optimize",
    "Tuning": "tuning._tuning",
    "tune": "tuning._tune",
    "export_levels": "tuning._export",
    "write_report": "report._page",
    "serve_table": "table._serve",
    "load_human_games": "table._human_games",
}

__all__ = ["__version__", *_HOMES]

if TYPE_CHECKING:
    from spite._benchmark import Benchmark as Benchmark
    from spite._benchmark import run_benchmark as run_benchmark
    from spite._errors import IllegalMove as IllegalMove
    from spite._errors import InputError as InputError
    from spite._errors import SpiteError as SpiteError
    from spite._loading import load_run as load_run
    from spite._rules import Rules as Rules
    from spite.agents._advice import Advice as Advice
    from spite.agents._advice import advise as advise
    from spite.agents._base import Agent as Agent
    from spite.agents._naming import load_agent as load_agent
    from spite.agents._parameters import Parameter as Parameter
    from spite.engine._game import Game as Game
    from spite.engine._game import Result as Result
    from spite.engine._position import View as View
    from spite.report._page import write_report as write_report
    from spite.stats._compare import Comparison as Comparison
    from spite.stats._compare import compare as compare
    from spite.stats._experiment import Experiment as Experiment
    from spite.stats._experiment import run_experiment as run_experiment
    from spite.stats._result import Tournament as Tournament
    from spite.stats._tournament import run_tournament as run_tournament
    from spite.table._human_games import load_human_games as load_human_games
    from spite.table._serve import serve_table as serve_table
    from spite.tournament._check import Check as Check
    from spite.tournament._check import check_agent as check_agent
    from spite.tournament._replay import Replay as Replay
    from spite.tournament._replay import replay as replay
    from spite.training._train import Training as Training
    from spite.training._train import train as train
    from spite.tuning._export import export_levels as export_levels
    from spite.tuning._optimization import Optimization as Optimization
    from spite.tuning._optimize import optimize as optimize
    from spite.tuning._tune import tune as tune
    from spite.tuning._tuning import Tuning as Tuning


def __getattr__(name: str) -> Any:
    if name in ("compiled", "plots", "toolkit"):
        return import_module(f"spite.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'spite' has no attribute {name!r}")
    return getattr(import_module(f"spite.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
