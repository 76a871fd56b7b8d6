"""``spite train``."""

from typing import Annotated

from typer import Option

import spite
from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print


@command
def train(
    games: Annotated[
        int | None, Option(metavar="N", help="Games of self-play.  [default: as for the shipped weights]")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn weights for `learned` from self-play, with checkpoints and a learning curve.

    The same command with the same --out goes on from the last checkpoint.
    """
    run_and_print(lambda: spite.train(games=games, seed=seed, jobs=jobs, out=out), as_json)
