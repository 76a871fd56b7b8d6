"""``spite deals``."""

from typing import Annotated, Any

from typer import Option

import spite
from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print


@command
def deals(
    deals: Annotated[int, Option(metavar="N", help="How many deals to measure.")] = 100,
    games: Annotated[int, Option(metavar="N", help="Games on each deal.")] = 400,
    player: Annotated[str, Option(metavar="AGENT", help="Who stands for a person, in seat 0.")] = "casual",
    opponent: Annotated[str, Option(metavar="AGENT", help="Who has the other seats.")] = "medium",
    rules: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="A preset or a rules file.  [default: a level's own, else classic]"),
    ] = None,
    payoff: options.Payoff = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    cluster: options.Cluster = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
    **slow: Any,
) -> None:
    """List how hard each of many deals is, and what score is par, with their starting positions."""
    arguments = options.for_library(locals())
    run_and_print(lambda: spite.measure_deals(**arguments), as_json)
