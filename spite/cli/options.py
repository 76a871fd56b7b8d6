"""Declaring what a command takes as its help shows it, and the options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from click import Argument, Command, Option, Parameter

from spite.cli.overview import EXAMPLES, CommandWithExample
from spite.support.timeouts import DEFAULT_MOVE_TIMEOUT

COMMANDS: dict[str, Command] = {}

# A value has the type of its default. Without one it is text, unless the help calls it one of these.
_TYPES = {"N": int, "POINTS": int, "DIR": Path, "FILE": Path, "FOLDER": Path, "PATH": Path}


def command(*parameters: Parameter) -> Callable[[Callable[..., None]], None]:
    """Make a function the command of its name. It is called with each of these parameters as a keyword."""

    def register(function: Callable[..., None]) -> None:
        name = function.__name__
        COMMANDS[name] = CommandWithExample(
            name, callback=function, params=list(parameters), help=function.__doc__, epilog=EXAMPLES[name]
        )

    return register


def argument(name: str, usage: str, help: str) -> Argument:
    """``usage`` is in brackets if the argument may be left out, and ends in dots if it takes several."""
    kind, count = _TYPES.get(usage.removesuffix("...")), -1 if usage.endswith("...") else 1
    return Argument([name], metavar=usage, help=help, type=kind, nargs=count, required=usage[0] != "[")


def option(usage: str, help: str, default: Any = None, *, name: str = "", **settings: Any) -> Option:
    """``usage`` is such as "--games N", or "--json" for a switch. The keyword is its word, or ``name``."""
    flags, _, value = usage.partition(" ")
    names = [*flags.split("/"), name] if name else flags.split("/")
    if not value:
        return Option(names, help=help, is_flag=True)
    if default is not None:
        settings = {"default": default, "show_default": True} | settings
    return Option(names, metavar=value, help=help, type=_TYPES.get(value), **settings)


ANCHOR = option("--anchor AGENT", "The agent whose rating is 0.")
SEED = option("--seed N", "The same seed gives the same games.", 0)
JOBS = option("--jobs N", "Cores to use.  [default: all]")
CLUSTER = option("--cluster ADDRESS", "Play on the Dask cluster with this scheduler.")
OUT = option("--out DIR", "The folder to write to or go on with.  [default: new, under runs/]")
JSON = option("--json", "Print JSON instead.", name="as_json")
MOVE_TIMEOUT = option(
    "--move-timeout SECONDS",
    "How long an agent may take over a move.  [default: 10 for a bot, 600 for an agent in Python]",
    DEFAULT_MOVE_TIMEOUT,
    show_default=False,
)
PAYOFF = option("--payoff N", "Cards in each pay-off pile.")
RULES = (
    option("--rules NAME|FILE", "classic, traditional, skipbo or a rules file.", "classic"),
    PAYOFF,
    option("--players N", "Players at a table, from 2 to 6."),
)
SLOW = (
    option(
        "--concurrency N", "Games in progress at once, for agents that mostly wait.  [default: one a job]"
    ),
    option("--retries N", "How often to ask an agent again after an illegal or unreadable answer.", 0),
    option("--max-calls N", "Stop before users' agents have been called more often than this, in all."),
)
PLAYING = (JOBS, MOVE_TIMEOUT, CLUSTER, OUT, JSON, *SLOW)
