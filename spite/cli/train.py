"""``spite train``."""

from typing import Annotated, Any

from typer import Option

from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print


@command
def train(
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Games to learn from.  [default: 716800, or 64000 with --rules or --against]",
        ),
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE", help="Train on this preset or rules file alone.  [default: a mix of rules]"
        ),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="AGENT", help="Learn a reply to this opponent, and measure how exploitable it is."),
    ] = None,
    start_from: Annotated[
        str | None,
        Option(
            metavar="WEIGHTS",
            help="A weights file, learned, expert or random.  [default: with --rules or --against the "
            "network's own; otherwise learned for expert, and random for learned]",
        ),
    ] = None,
    network: Annotated[
        str | None,
        Option(metavar="AGENT", help="Whose network to train: expert or learned.  [default: expert]"),
    ] = None,
    units: Annotated[
        int | None,
        Option(metavar="N", help="Hidden units, up to 128.  [default: as many as it starts from, or 128]"),
    ] = None,
    rounding: Annotated[
        int, Option(metavar="N", help="Round the hidden weights to multiples of this, for a smaller file.")
    ] = 1,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    out: options.Out = None,
    as_json: options.AsJson = False,
    **slow: Any,
) -> None:
    """Learn weights for a network from self-play, or a reply to one opponent, with a learning curve.

    The same command with the same --out goes on from the last checkpoint.
    """
    run_and_print("train", locals())
