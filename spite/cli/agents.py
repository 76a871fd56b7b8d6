"""The commands about single agents: ``spite agents``, ``check``, ``advise``, ``bot`` and ``bench``."""

import json
import os
import sys
from typing import Annotated, Any

from typer import Argument, Exit, Option

import spite
from spite.cli import options
from spite.cli.app import FAILED
from spite.cli.options import AsJson, command
from spite.cli.printing import output_to_stderr, print_result, run_and_print

_OTHER_NAMES = """\
spite agents NAME lists an agent's parameters. Other ways to name an agent:
  montecarlo:worlds=64          with parameters, separated by commas
  agents/cautious.toml          an agent file
  levels.json:easy              a level of an export
  agents/my_agent.py:MyAgent    a Python class or function
  "cmd:node agents/bot.mjs"     a program in any language
  policy.onnx                   an ONNX policy
  old=agents/cautious.toml      any of these with a label"""


@command
def agents(
    names: Annotated[
        list[str] | None, Argument(metavar="[AGENT]...", help="Show these in full, with their parameters.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the built-in agents, or show the parameters of any agent."""
    from spite.agents.catalogue import LISTED
    from spite.agents.listing import description, description_text, overview_text
    from spite.agents.naming import load_agent

    with output_to_stderr():
        described = [description(load_agent(name)) for name in names or LISTED]
    if as_json:
        print(json.dumps({"agents": described}, indent=2))
    elif names:
        print("\n\n".join(map(description_text, described)))
    else:
        print(f"{overview_text(described)}\n\n{_OTHER_NAMES}")


@command
def check(
    agent: Annotated[str, Argument(metavar="AGENT", help="Any agent; see spite agents.")],
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    games: Annotated[int, Option(metavar="N", help="Games to play, each of them twice.")] = 10,
    seed: options.Seed = 0,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    as_json: AsJson = False,
    **slow: Any,
) -> None:
    """Check an agent: legal moves, same seed same moves, time per move, and tactics.

    It plays greedy, and then a fresh copy plays the same games in reverse order. The time is the mean CPU
    time in that second round. The tactics are twelve two-player positions with one right idea each.

    The exit status is 1 if it forfeits or does not repeat itself. Missed tactics are only shown.
    """
    arguments = options.for_library(locals())
    with output_to_stderr():
        found = spite.check_agent(**arguments)
    print_result(found, as_json)
    if not found.passed:
        raise Exit(FAILED)


@command
def bot(agent: Annotated[str, Argument(metavar="AGENT", help="Any agent; see spite agents.")]) -> None:
    """Play an agent as a bot: lines of JSON on standard input and output."""
    from spite.agents.base import Fault
    from spite.agents.bots.serving import answers
    from spite.agents.naming import load_agent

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


@command
def bench(
    agents: Annotated[
        list[str] | None, Argument(metavar="[AGENT]...", help="The agents to time.  [default: all built-in]")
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
    as_json: AsJson = False,
) -> None:
    """Measure the speed of the agents and of the harness.

    The sections are games and moves a CPU second in self-play (agents), the gain from more cores by the wall
    clock (scaling), what the harness adds to a bot's move (protocol), and batched steps (environment).
    """
    run_and_print("run_benchmark", locals())


@command
def advise(
    position: Annotated[str, Argument(metavar="POSITION.json", help="A position or a view.")],
    agent: Annotated[str | None, Option("--agent", metavar="AGENT", help="By default the strongest.")] = None,
    rules: Annotated[
        str | None, Option(metavar="NAME|FILE", help="By default the file's own rules, or classic.")
    ] = None,
    payoff: options.Payoff = None,
    limit: Annotated[int, Option(metavar="N", help="The most plans to show.")] = 5,
    seed: Annotated[int, Option(metavar="N", help="For the agent's random choices.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Show the best plans for the seat to move, with their values.

    The agent sees only that seat's view. A value is its estimate of the final lead, in pay-off cards. What is
    certain ranks above any value, so a safe plan can come before one with a higher value. An agent that
    samples worlds ranks only the plans that it tried, and one that ranks none shows the plan that it plays.
    The JSON has the agent, the seat and the plans, each with its moves, value and verdict.
    """
    run_and_print("advise", locals())
