"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DEFAULT_MOVE_TIMEOUT = 10.0  # As in the library, which is not imported until a command runs.

RulesName = Annotated[
    str, Option("--rules", metavar="NAME|FILE", help="classic, traditional, skipbo or a rules file.")
]
Payoff = Annotated[int | None, Option("--payoff", metavar="N", help="Cards in each pay-off pile.")]
Players = Annotated[int | None, Option("--players", metavar="N", help="Players at a table, from 2 to 6.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same games.")]
Record = Annotated[int, Option("--record", metavar="N", help="Games of each pairing whose moves are stored.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Cores to use.  [default: all]")]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")
]
MoveTimeout = Annotated[
    float, Option("--move-timeout", metavar="SECONDS", help="How long a bot may take over a move.")
]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="The folder to write to or go on with.  [default: new, under runs/]"),
]
Json = Annotated[bool, Option("--json", help="Print JSON instead.")]
