"""The commands for building an agent."""

import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from click.exceptions import Exit

import spite
from spite.cli import options
from spite.cli.options import JSON, PLAYING, RULES, SEED, argument, command, option
from spite.cli.printing import FAILED, for_library, output_to_stderr, print_result, run_and_print
from spite.support.errors import InputError

_AGENT = argument("agent", "AGENT", "Any agent; see spite agents.")
_OTHER_NAMES = """\
spite agents NAME lists an agent's parameters. Other ways to name an agent:
  montecarlo:worlds=64          with parameters, separated by commas
  agents/cautious.toml          an agent file
  levels.json:easy              a level of an export
  agents/my_agent.py:MyAgent    a Python class or function
  "cmd:node agents/bot.mjs"     a program in any language
  policy.onnx                   an ONNX policy
  old=agents/cautious.toml      any of these with a label"""


@command(argument("names", "[AGENT]...", "Show these in full, with their parameters."), JSON)
def agents(names: Sequence[str], as_json: bool) -> None:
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


@command(
    _AGENT,
    *RULES,
    option("--games N", "Games to play, each of them twice.", 10),
    SEED,
    options.MOVE_TIMEOUT,
    JSON,
    *options.SLOW,
)
def check(as_json: bool, **given: Any) -> None:
    """Check an agent: legal moves, same seed same moves, time per move, and tactics.

    It plays greedy, and then a fresh copy plays the same games in reverse order. The time is the mean CPU
    time in that second round. The tactics are twelve two-player positions with one right idea each.

    The exit status is 1 if it forfeits or does not repeat itself. Missed tactics are only shown.
    """
    with output_to_stderr():
        found = spite.check_agent(**for_library(given))
    print_result(found, as_json)
    if not found.passed:
        raise Exit(FAILED)


@command(_AGENT)
def bot(agent: str) -> None:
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


@command(
    argument("position", "POSITION.json", "A position or a view."),
    option("--agent AGENT", "By default the strongest."),
    option("--rules NAME|FILE", "By default the file's own rules, or classic."),
    options.PAYOFF,
    option("--limit N", "The most plans to show.", 5),
    option("--seed N", "For the agent's random choices.", 0),
    JSON,
)
def advise(**given: Any) -> None:
    """Show the best plans for the seat to move, with their values.

    The agent sees only that seat's view. A value is its estimate of the final lead, in pay-off cards. What is
    certain ranks above any value, so a safe plan can come before one with a higher value. An agent that
    samples worlds ranks only the plans that it tried, and one that ranks none shows the plan that it plays.
    The JSON has the agent, the seat and the plans, each with its moves, value and verdict.
    """
    run_and_print("advise", **given)


@command(
    argument("agent", "AGENT", "Any agent with parameters. A program's need ranges."),
    option(
        "--param NAME[=LOW:HIGH]",
        "Vary this number, switch or choice. May be repeated.  [default: every number but the budgets]",
        multiple=True,
    ),
    option(
        "--against AGENT",
        "An opponent. Several share the games.  [default: the agent as it starts]",
        multiple=True,
    ),
    *RULES,
    option("--generations N", "Rounds of the search.", 40),
    option("--population N", "Candidates in a generation.  [default: 8 or more, as needed]"),
    option("--games N", "Games for each candidate.", 1000),
    option(
        "--step SHARE",
        "The first spread, as a share of each range. An open range counts as four times the start.",
        0.1,
    ),
    option("--objective margin|wins", "margin: the final lead, with a win counting five cards.", "margin"),
    option("--confirm N", "Games on fresh deals for the result.", 20_000),
    SEED,
    option("--save FILE", "Write the agent file here, as well as to DIR/agent.toml."),
    *PLAYING,
)
def optimize(param: Sequence[str], **given: Any) -> None:
    """Tune an agent's parameters by play, and write an agent file.

    The same command with the same --out finishes an interrupted run, and more --generations extend it.
    """
    params = dict(_chosen(part) for text in param for part in text.split(","))
    run_and_print("optimize", params=params, **given)


def _chosen(text: str) -> tuple[str, tuple[float | None, float | None] | None]:
    from spite.agents.levels.dial_range import typed_number  # Here, so that --help need not load the agents.

    name, has_range, limits = text.partition("=")
    if not has_range:
        return name, None
    if limits.count(":") != 1:
        raise InputError(f"--param takes NAME or NAME=LOW:HIGH, not {text!r}")
    low, high = (typed_number(f"a limit of {name}", end) for end in limits.split(":"))
    return name, (low, high)


@command(
    option("--games N", "Games to learn from.  [default: 716800, or 64000 with --rules or --against]"),
    option("--rules NAME|FILE", "Train on this preset or rules file alone.  [default: a mix of rules]"),
    option("--against AGENT", "Learn a reply to this opponent, and measure how exploitable it is."),
    option(
        "--start-from WEIGHTS",
        "A weights file, learned, expert or random.  [default: with --rules or --against the "
        "network's own; otherwise learned for expert, and random for learned]",
    ),
    option("--network AGENT", "Whose network to train: expert or learned.  [default: expert]"),
    option("--units N", "Hidden units, up to 128.  [default: as many as it starts from, or 128]"),
    option("--rounding N", "Round the hidden weights to multiples of this, for a smaller file.", 1),
    SEED,
    *(each for each in PLAYING if each is not options.CLUSTER),
)
def train(**given: Any) -> None:
    """Learn weights for a network from self-play, or a reply to one opponent, with a learning curve.

    The same command with the same --out goes on from the last checkpoint.
    """
    run_and_print("train", **given)


@command(
    argument("teacher", "TEACHER", "The agent whose moves are stored."),
    argument("opponent", "[OPPONENT]", "Who has the other seats.  [default: the teacher]"),
    option("--games N", "Games to play.", 1000),
    *RULES,
    SEED,
    *PLAYING,
)
def dataset(**given: Any) -> None:
    """Store what an agent saw and did at each of its moves, as Parquet, for a network to learn from."""
    run_and_print("make_dataset", **given)
