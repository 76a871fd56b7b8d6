"""``spite play``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import spite
from spite.cli.options import Payoff, command, for_library

DEFAULT_PORT = 8713  # As in the library, which is not imported until the command runs.


@command
def play(
    agents: Annotated[
        list[str] | None,
        Argument(
            metavar="[AGENT|levels.json]...",
            help="Opponents to offer beside the levels, or an export whose levels replace them.",
        ),
    ] = None,
    rules: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="A preset or a rules file.  [default: a level's own, else classic]"),
    ] = None,
    payoff: Payoff = None,
    review: Annotated[
        Path | None,
        Option(metavar="PATH", help="Games to step through: a tournament folder, or results of a playtest."),
    ] = None,
    port: Annotated[
        int, Option(metavar="N", help="The port on 127.0.0.1; 0 is any free one.")
    ] = DEFAULT_PORT,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="Where games are saved.  [default: your data folder]")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Play the levels, or any agent, in a browser.

    --rules and --payoff apply to the agents that you name, or to the levels if you name none.
    """
    arguments = for_library(locals())
    spite.serve_table(browser=not arguments.pop("no_browser"), **arguments)
