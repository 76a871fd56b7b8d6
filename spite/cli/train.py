"""``spite train``."""

from pathlib import Path
from typing import Annotated

from typer import Option

import spite
from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print


@command
def train(
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Games of self-play.  [default: as for the shipped weights, or 64000 with --rules]",
        ),
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE", help="Train on this preset or rules file alone.  [default: a mix of rules]"
        ),
    ] = None,
    start_from: Annotated[
        Path | None,
        Option(
            metavar="WEIGHTS",
            help="A weights file of either network.  [default: learned's, or expert's with --rules]",
        ),
    ] = None,
    network: Annotated[
        str | None,
        Option(metavar="AGENT", help="Whose network to train: expert or learned.  [default: expert]"),
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn weights for `expert` and `master` from self-play, with checkpoints and a learning curve.

    The same command with the same --out goes on from the last checkpoint.
    """
    run_and_print(
        lambda: spite.train(
            games=games, rules=rules, start_from=start_from, network=network, seed=seed, jobs=jobs, out=out
        ),
        as_json,
    )
