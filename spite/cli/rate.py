"""The commands that say how strong an agent is and why it loses: ``spite rate`` and ``analyse``."""

from typing import Annotated, Any

from typer import Argument, Option

from spite.cli import options
from spite.cli.options import COMMANDS, command
from spite.cli.printing import run_and_print


@command
def rate(
    agent: Annotated[str, Argument(metavar="AGENT", help='Such as lookahead, mine.py:Mine or "cmd:./bot".')],
    suite: Annotated[
        str, Option(metavar="NAME", help="classic-1, traditional-1, skipbo-1 or four-players-1.")
    ] = "classic-1",
    precision: Annotated[
        float, Option(metavar="ELO", help="Half the width of the interval to reach.")
    ] = 15.0,
    games: Annotated[int, Option(metavar="N", help="The game limit.")] = 30_000,
    **playing: Any,
) -> None:
    """Give an agent an Elo rating that can be cited, on a frozen suite where greedy is 0.

    The same command with the same --out finishes an interrupted run, and a smaller --precision refines it.
    """
    run_and_print("rate", locals())


@command
def analyse(
    run: options.Folder,
    agent: Annotated[str, Option(metavar="NAME", help="The agent, as the run's tables name it.")],
    games: Annotated[int, Option(metavar="N", help="How many of its games to judge.")] = 100,
    game: Annotated[int | None, Option(metavar="N", help="Judge only the game of this number.")] = None,
    worst: Annotated[int, Option(metavar="N", help="How many of the worst decisions to show.")] = 5,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Say how many cards an agent loses by its mistakes, of which kinds, and show the worst.

    "Mistakes a game" counts missed wins, and decisions that cost a quarter of a card or more.
    Afterwards `spite report` and `spite plot` include the findings, and draw a game's winning chance.
    """
    run_and_print("analyse", locals())


COMMANDS["analyze"] = analyse
