"""``spite dataset``."""

from typing import Annotated, Any

from typer import Argument, Option

from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print


@command
def dataset(
    teacher: Annotated[str, Argument(metavar="TEACHER", help="The agent whose moves are stored.")],
    opponent: Annotated[
        str | None, Argument(metavar="[OPPONENT]", help="Who has the other seats.  [default: the teacher]")
    ] = None,
    games: Annotated[int, Option(metavar="N", help="Games to play.")] = 1000,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    seed: options.Seed = 0,
    **playing: Any,
) -> None:
    """Store what an agent saw and did at each of its moves, as Parquet, for a network to learn from."""
    run_and_print("make_dataset", locals())
