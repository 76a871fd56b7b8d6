"""The commands that measure agents."""

from collections.abc import Sequence
from typing import Any

from spite.cli.options import ANCHOR, JSON, OUT, PLAYING, RULES, SEED, argument, command, option
from spite.cli.printing import run_and_print
from spite.support.errors import InputError

_RECORD = option(
    "--record N",
    "Games of each pairing whose moves are stored. With 0, up to 200 if an agent is not built in.",
    0,
)


@command(
    argument("agents", "AGENT...", 'Such as greedy, montecarlo:worlds=64, new=mine.py:Mine or "cmd:./bot".'),
    option(
        "--against AGENT", "Play a gauntlet: each agent meets only this one. May be repeated.", multiple=True
    ),
    *RULES,
    option("--games N", "Games for each pairing or table.", 1000),
    SEED,
    option("--same-deals", "Give every pairing the same deals."),
    option("--positions FILE", "Start from these positions, such as `spite deals --json` lists."),
    ANCHOR,
    _RECORD,
    *PLAYING,
)
def tournament(**given: Any) -> None:
    """Play agents against each other, and print win rates and ratings.

    The same command with the same --out finishes an interrupted run, and more --games extend it.
    """
    run_and_print("run_tournament", **given)


@command(
    argument("a", "A", "The agent to be tested."),
    argument("b", "B", "The agent to beat."),
    option("--against AGENT", "Have A and B each play this one, on the same deals.", multiple=True),
    option("--elo0 ELO", "A lead this small is not stronger.", 0.0),
    option("--elo1 ELO", "A lead this large is stronger.", 10.0),
    option("--alpha P", 'The chance of a false "stronger".', 0.05),
    option("--beta P", 'The chance of a false "not stronger".', 0.05),
    option("--games/--max-games N", "The most games for a pairing.", 100_000),
    *RULES,
    SEED,
    _RECORD,
    *PLAYING,
)
def compare(against: Sequence[str], **given: Any) -> None:
    """Play until it is clear whether A is stronger than B."""
    if against[1:]:
        raise InputError("a comparison takes --against only once; for several, play a tournament")
    run_and_print("compare", against=against[0] if against else None, **given)


@command(
    argument("agent", "AGENT", 'Such as lookahead, mine.py:Mine or "cmd:./bot".'),
    option("--suite NAME", "classic-1, traditional-1, skipbo-1 or four-players-1.", "classic-1"),
    option("--precision ELO", "Half the width of the interval to reach.", 15.0),
    option("--games N", "The game limit.", 30_000),
    *PLAYING,
)
def rate(**given: Any) -> None:
    """Give an agent an Elo rating that can be cited, on a frozen suite where greedy is 0.

    The same command with the same --out finishes an interrupted run, and a smaller --precision refines it.
    """
    run_and_print("rate", **given)


@command(
    argument("experiment", "FILE", "An experiment file, such as experiments/NAME.toml."),
    option("--games N", "Games for each pairing, instead of the file's."),
    option("--out DIR", "The folder to write to or go on with.  [default: runs/NAME]"),
    *(each for each in PLAYING if each is not OUT),
)
def run(**given: Any) -> None:
    """Play an experiment, with its sweeps, into one table.

    Games that the folder already holds are not played again.
    """
    run_and_print("run_experiment", **given)


@command(
    argument("agents", "[AGENT]...", "The agents to time.  [default: all built-in]"),
    option(
        "--section NAME", "Only agents, scaling, protocol or environment. May be repeated.", multiple=True
    ),
    option("--seconds S", "How long to measure each figure.", 1.0),
    *RULES,
    JSON,
)
def bench(section: Sequence[str], **given: Any) -> None:
    """Measure the speed of the agents and of the harness.

    The sections are games and moves a CPU second in self-play (agents), the gain from more cores by the wall
    clock (scaling), what the harness adds to a bot's move (protocol), and batched steps (environment).
    """
    run_and_print("run_benchmark", sections=section, **given)
