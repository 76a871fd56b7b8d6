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
    "replay": "tournament._replay",
    "Tournament": "stats._tournament",
    "run_tournament": "stats._tournament",
    "load_run": "stats._loading",
    "Comparison": "stats._compare",
    "compare": "stats._compare",
    "Experiment": "stats._experiment",
    "run_experiment": "stats._experiment",
}

__all__ = ["__version__", *_HOMES]

if TYPE_CHECKING:
    from spite._errors import IllegalMove as IllegalMove
    from spite._errors import InputError as InputError
    from spite._errors import SpiteError as SpiteError
    from spite._rules import Rules as Rules
    from spite.agents._base import Agent as Agent
    from spite.agents._naming import load_agent as load_agent
    from spite.agents._parameters import Parameter as Parameter
    from spite.engine._game import Game as Game
    from spite.engine._game import Result as Result
    from spite.engine._position import View as View


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'spite' has no attribute {name!r}")
    return getattr(import_module(f"spite.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
