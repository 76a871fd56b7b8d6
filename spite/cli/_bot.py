"""``spite bot``."""

import os
import sys
from typing import Annotated

import typer


def bot(agent: Annotated[str, typer.Argument(metavar="AGENT", help="Any agent; see spite agents.")]) -> None:
    """Play an agent as a bot: lines of JSON on standard input and output."""
    from spite.agents._base import Fault
    from spite.agents._naming import load_agent
    from spite.agents._serving import answers

    # Whatever else writes to standard output, even from C, must not get among the answers.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as channel:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            for answer in answers(load_agent(agent), sys.stdin.buffer):
                print(answer, file=channel, flush=True)
        except Fault as fault:
            if fault.output:
                print(fault.output, file=sys.stderr)
            raise Fault(f"{agent}: {fault}") from None


def register(app: typer.Typer) -> None:
    app.command()(bot)
