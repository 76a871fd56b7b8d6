"""``spite train``."""

from typing import Annotated

from typer import Option, Typer

import spite
from spite.cli import _options as options
from spite.cli._printing import run_and_print


def train(
    games: Annotated[
        int | None, Option(metavar="N", help="Games of self-play.  [default: as for the shipped weights]")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Learn weights for `learned` from self-play, with checkpoints and a learning curve.

    The same command with the same --out goes on from the last checkpoint.
    """
    run_and_print(lambda: spite.train(games=games, seed=seed, jobs=jobs, out=out), as_json)


def register(app: Typer) -> None:
    app.command()(train)
