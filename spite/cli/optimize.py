"""``spite optimize``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print
from spite.support.errors import InputError


@command
def optimize(
    agent: Annotated[
        str, Argument(metavar="AGENT", help="Any agent with parameters. A program's need ranges.")
    ],
    params: Annotated[
        list[str] | None,
        Option(
            "--param",
            metavar="NAME[=LOW:HIGH]",
            help="Vary this number, switch or choice. May be repeated.  "
            "[default: every number but the budgets]",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(
            metavar="AGENT", help="An opponent. Several share the games.  [default: the agent as it starts]"
        ),
    ] = None,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    generations: Annotated[int, Option(metavar="N", help="Rounds of the search.")] = 40,
    population: Annotated[
        int | None, Option(metavar="N", help="Candidates in a generation.  [default: 8 or more, as needed]")
    ] = None,
    games: Annotated[int, Option(metavar="N", help="Games for each candidate.")] = 1000,
    step: Annotated[
        float,
        Option(
            metavar="SHARE",
            help="The first spread, as a share of each range. An open range counts as four times the start.",
        ),
    ] = 0.1,
    objective: Annotated[
        str, Option(metavar="margin|wins", help="margin: the final lead, with a win counting five cards.")
    ] = "margin",
    confirm: Annotated[int, Option(metavar="N", help="Games on fresh deals for the result.")] = 20_000,
    seed: options.Seed = 0,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Write the agent file here, as well as to DIR/agent.toml.")
    ] = None,
    **playing: Any,
) -> None:
    """Tune an agent's parameters by play, and write an agent file.

    The same command with the same --out finishes an interrupted run, and more --generations extend it.
    """
    arguments = dict(locals())
    arguments["params"] = dict(_chosen(part) for text in params or () for part in text.split(","))
    run_and_print("optimize", arguments)


def _chosen(text: str) -> tuple[str, tuple[float | None, float | None] | None]:
    from spite.agents.levels.dial_range import typed_number  # Here, so that --help need not load the agents.

    name, has_range, limits = text.partition("=")
    if not has_range:
        return name, None
    if limits.count(":") != 1:
        raise InputError(f"--param takes NAME or NAME=LOW:HIGH, not {text!r}")
    low, high = (typed_number(f"a limit of {name}", end) for end in limits.split(":"))
    return name, (low, high)
