"""``spite bench``."""

from typing import Annotated

from typer import Argument, Option, Typer

import spite
from spite.cli import _options as options
from spite.cli._printing import run_and_print


def bench(
    agents: Annotated[
        list[str] | None, Argument(metavar="AGENT...", help="The agents to time.  [default: all built-in]")
    ] = None,
    sections: Annotated[
        list[str] | None,
        Option(
            "--section",
            metavar="NAME",
            help="Only agents, scaling, protocol or environment. May be repeated.",
        ),
    ] = None,
    seconds: Annotated[float, Option(metavar="S", help="How long to measure each figure.")] = 1.0,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    as_json: options.Json = False,
) -> None:
    """Measure the speed of the agents and of the harness."""
    from spite._benchmark import SECTIONS

    run_and_print(
        lambda: spite.run_benchmark(
            agents or (),
            sections=sections or SECTIONS,
            rules=spite.Rules.load(rules, payoff=payoff, players=players),
            seconds=seconds,
        ),
        as_json,
    )


def register(app: Typer) -> None:
    app.command()(bench)
