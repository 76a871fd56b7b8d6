"""``spite advise``."""

from typing import Annotated

import typer

from spite.cli._options import Json, Payoff
from spite.cli._printing import run_and_print


def advise(
    position: Annotated[str, typer.Argument(metavar="POSITION.json", help="A position or a view.")],
    agent: Annotated[str, typer.Option("--agent", metavar="AGENT", help="Whom to ask.")] = "montecarlo",
    rules: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="By default the file's own rules, or classic.")
    ] = None,
    payoff: Payoff = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most plans to show.")] = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="For the agent's random choices.")] = 0,
    as_json: Json = False,
) -> None:
    """Show the best plans for the seat to move, with their values."""
    from spite._jit import on_compiling
    from spite.agents import _advice
    from spite.tournament._progress import say_compiling

    with on_compiling(say_compiling):
        run_and_print(
            lambda: _advice.advise(position, agent, rules=rules, payoff=payoff, limit=limit, seed=seed),
            as_json,
        )


def register(app: typer.Typer) -> None:
    app.command()(advise)
