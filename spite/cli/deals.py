"""``spite deals``."""

from typing import Annotated, Any

from typer import Option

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
    **playing: Any,
) -> None:
    """List how hard each of many deals is, and what score is par, with their starting positions."""
    run_and_print("measure_deals", locals())
