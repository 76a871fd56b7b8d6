"""``spite compare`` and ``spite run``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import spite
from spite.cli import _options as options
from spite.cli._printing import run_and_print


def compare(
    a: Annotated[str, Argument(metavar="A", help="The agent on trial.")],
    b: Annotated[str, Argument(metavar="B", help="The agent to beat.")],
    elo0: Annotated[float, Option(metavar="ELO", help="A lead this small is not stronger.")] = 0.0,
    elo1: Annotated[float, Option(metavar="ELO", help="A lead this large is stronger.")] = 10.0,
    alpha: Annotated[float, Option(metavar="P", help='The chance of a false "stronger".')] = 0.05,
    beta: Annotated[float, Option(metavar="P", help='The chance of a false "not stronger".')] = 0.05,
    games: Annotated[int, Option("--games", "--max-games", metavar="N", help="The game limit.")] = 100_000,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    record: options.Record = 0,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    cluster: options.Cluster = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Play until it is clear whether A is stronger than B."""
    run_and_print(
        lambda: spite.compare(
            a,
            b,
            elo0=elo0,
            elo1=elo1,
            alpha=alpha,
            beta=beta,
            rules=spite.Rules.load(rules, payoff=payoff, players=players),
            games=games,
            seed=seed,
            record=record,
            out=out,
            jobs=jobs,
            cluster=cluster,
            move_timeout=move_timeout,
        ),
        as_json,
    )


def run(
    file: Annotated[
        Path, Argument(metavar="FILE", help="An experiment file, such as experiments/NAME.toml.")
    ],
    games: Annotated[
        int | None, Option(metavar="N", help="Games for each pairing, instead of the file's.")
    ] = None,
    jobs: options.Jobs = None,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    cluster: options.Cluster = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder to write to or go on with.  [default: runs/NAME]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play an experiment, with its sweeps, into one table.

    Games that the folder already holds are not played again.
    """
    run_and_print(
        lambda: spite.run_experiment(
            file, games=games, out=out, jobs=jobs, cluster=cluster, move_timeout=move_timeout
        ),
        as_json,
    )


def register(app: Typer) -> None:
    for command in (compare, run):
        app.command()(command)
