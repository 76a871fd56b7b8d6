"""The commands that play agents against each other: ``spite tournament``, ``compare`` and ``run``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print
from spite.support.errors import InputError

Anchor = Annotated[str | None, Option("--anchor", metavar="AGENT", help="The agent whose rating is 0.")]


@command
def tournament(
    agents: Annotated[
        list[str],
        Argument(
            metavar="AGENT...", help='Such as greedy, montecarlo:worlds=64, new=mine.py:Mine or "cmd:./bot".'
        ),
    ],
    against: Annotated[
        list[str] | None,
        Option(metavar="AGENT", help="Play a gauntlet: each agent meets only this one. May be repeated."),
    ] = None,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    games: Annotated[int, Option(metavar="N", help="Games for each pairing or table.")] = 1000,
    seed: options.Seed = 0,
    same_deals: Annotated[bool, Option("--same-deals", help="Give every pairing the same deals.")] = False,
    positions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Start from these positions, such as `spite deals --json` lists."),
    ] = None,
    anchor: Anchor = None,
    record: options.Record = 0,
    **playing: Any,
) -> None:
    """Play agents against each other, and print win rates and ratings.

    The same command with the same --out finishes an interrupted run, and more --games extend it.
    """
    run_and_print("run_tournament", locals())


@command
def compare(
    a: Annotated[str, Argument(metavar="A", help="The agent to be tested.")],
    b: Annotated[str, Argument(metavar="B", help="The agent to beat.")],
    against: Annotated[
        list[str] | None, Option(metavar="AGENT", help="Have A and B each play this one, on the same deals.")
    ] = None,
    elo0: Annotated[float, Option(metavar="ELO", help="A lead this small is not stronger.")] = 0.0,
    elo1: Annotated[float, Option(metavar="ELO", help="A lead this large is stronger.")] = 10.0,
    alpha: Annotated[float, Option(metavar="P", help='The chance of a false "stronger".')] = 0.05,
    beta: Annotated[float, Option(metavar="P", help='The chance of a false "not stronger".')] = 0.05,
    games: Annotated[
        int, Option("--games", "--max-games", metavar="N", help="The most games for a pairing.")
    ] = 100_000,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    seed: options.Seed = 0,
    record: options.Record = 0,
    **playing: Any,
) -> None:
    """Play until it is clear whether A is stronger than B."""
    if against and against[1:]:
        raise InputError("a comparison takes --against only once; for several, play a tournament")
    run_and_print("compare", locals() | {"against": against[0] if against else None})


@command
def run(
    experiment: Annotated[
        Path, Argument(metavar="FILE", help="An experiment file, such as experiments/NAME.toml.")
    ],
    games: Annotated[
        int | None, Option(metavar="N", help="Games for each pairing, instead of the file's.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder to write to or go on with.  [default: runs/NAME]")
    ] = None,
    **playing: Any,
) -> None:
    """Play an experiment, with its sweeps, into one table.

    Games that the folder already holds are not played again.
    """
    run_and_print("run_experiment", locals())
