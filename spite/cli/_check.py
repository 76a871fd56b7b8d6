"""``spite check``."""

from typing import Annotated

import typer

from spite.cli._main import FAILED
from spite.cli._options import DEFAULT_MOVE_TIMEOUT, Json, MoveTimeout, Payoff, Players, RulesName, Seed
from spite.cli._printing import output_to_stderr, print_result


def check(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="Any agent; see spite agents.")],
    rules: RulesName = "classic",
    payoff: Payoff = None,
    players: Players = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games to play, each of them twice.")] = 10,
    seed: Seed = 0,
    move_timeout: MoveTimeout = DEFAULT_MOVE_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Check an agent: legal moves, same seed same moves, time per move, and tactics.

    The exit status is 1 if it forfeits or does not repeat itself. Missed tactics are only shown.
    """
    from spite._jit import on_compiling
    from spite._rules import Rules
    from spite.tournament._check import check_agent
    from spite.tournament._progress import say_compiling

    loaded = Rules.load(rules, payoff=payoff, players=players)
    with on_compiling(say_compiling), output_to_stderr():
        found = check_agent(agent, rules=loaded, games=games, seed=seed, move_timeout=move_timeout)
    print_result(found, as_json)
    if not found.passed:
        raise typer.Exit(FAILED)


def register(app: typer.Typer) -> None:
    app.command()(check)
