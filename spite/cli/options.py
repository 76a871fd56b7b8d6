"""What the commands share: their list, their options, and the way from options to the library."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import spite
from spite.support.timeouts import DEFAULT_MOVE_TIMEOUT as DEFAULT_MOVE_TIMEOUT

COMMANDS: dict[str, Callable[..., None]] = {}

Folder = Annotated[Path, Argument(metavar="DIR", help="The folder of a run.")]
RulesName = Annotated[
    str, Option("--rules", metavar="NAME|FILE", help="classic, traditional, skipbo or a rules file.")
]
Payoff = Annotated[int | None, Option("--payoff", metavar="N", help="Cards in each pay-off pile.")]
Players = Annotated[int | None, Option("--players", metavar="N", help="Players at a table, from 2 to 6.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same games.")]
Record = Annotated[
    int,
    Option(
        "--record",
        metavar="N",
        help="Games of each pairing whose moves are stored. With 0, up to 200 if an agent is not built in.",
    ),
]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Cores to use.  [default: all]")]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")
]
MoveTimeout = Annotated[
    float,
    Option(
        "--move-timeout",
        metavar="SECONDS",
        help="How long an agent may take over a move.  [default: 10 for a bot, 600 for an agent in Python]",
        show_default=False,
    ),
]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="The folder to write to or go on with.  [default: new, under runs/]"),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead.")]


def _count(text: str) -> Any:
    return Annotated[int | None, Option(metavar="N", help=text)]


_SLOW = {
    "concurrency": (
        _count("Games in progress at once, for agents that mostly wait.  [default: one a job]"),
        None,
    ),
    "retries": (_count("How often to ask an agent again after an illegal or unreadable answer."), 0),
    "max_calls": (_count("Stop before users' agents have been called more often than this, in all."), None),
}
_PLAYING = {
    "jobs": (Jobs, None),
    "move_timeout": (MoveTimeout, DEFAULT_MOVE_TIMEOUT),
    "cluster": (Cluster, None),
    "out": (Out, None),
    "as_json": (AsJson, False),
}
# A command gets these options, each a type and a default, by taking **slow or **playing.
_GROUPS: dict[str, dict[str, tuple[Any, Any]]] = {"slow": _SLOW, "playing": _PLAYING | _SLOW}


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Make a function the command of its name."""
    signature = inspect.signature(function)
    own = dict(signature.parameters)
    for group in own.keys() & _GROUPS.keys():
        del own[group]
        for name, (kind, default) in _GROUPS[group].items():
            own.setdefault(name, Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind))
    function.__signature__ = signature.replace(parameters=list(own.values()))  # type: ignore[attr-defined]
    COMMANDS[function.__name__] = function
    return function


def flattened(given: dict[str, Any]) -> dict[str, Any]:
    """A command's ``locals()``, with the options of its group among the others."""
    own = {name: value for name, value in given.items() if name not in _GROUPS}
    return own | given.get("slow", {}) | given.get("playing", {})


def for_library(given: dict[str, Any]) -> dict[str, Any]:
    """A command's ``locals()`` as the arguments of its function in the library, which has the same names."""
    arguments = {name: value for name, value in flattened(given).items() if value is not None}
    arguments.pop("as_json", None)
    if "players" in given:
        changes = {name: arguments.pop(name, None) for name in ("payoff", "players")}
        arguments["rules"] = spite.Rules.load(given["rules"], **changes)
    return arguments
