"""``spite tune`` and ``spite export``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import spite
from spite.cli import options
from spite.cli.options import command
from spite.cli.printing import run_and_print
from spite.support.errors import InputError


@command
def tune(
    targets: Annotated[
        list[str] | None,
        Option(
            "--target",
            metavar="LEVEL=RATE",
            help="How often the reference should win against a level; a new name adds a level. "
            "May be repeated.  [default: easy=0.75, medium=0.5, hard=0.2]",
        ),
    ] = None,
    payoffs: Annotated[
        list[str] | None,
        Option(
            "--payoff",
            metavar="[LEVEL=]N",
            help="The piles of one level, or of all. May be repeated.  "
            "[default: easy=13, medium=20, hard=26]",
        ),
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="LEVEL", help="Tune no other levels than this. May be repeated.")
    ] = None,
    rules: options.RulesName = "classic",
    reference: Annotated[
        str | None,
        Option(
            metavar="AGENT", help="Who stands for a person.  [default: casual, a model not fitted to people]"
        ),
    ] = None,
    observed: Annotated[
        list[str] | None,
        Option(
            metavar="AGENT=RATE",
            help="Fit the reference's skill to how often real players beat this agent. May be repeated.",
        ),
    ] = None,
    tolerance: Annotated[
        str, Option(metavar="RATE", help="How near each target a level must be. 0.05 is quick.")
    ] = "0.01",
    stock_limit: Annotated[
        float, Option(metavar="SHARE", help="The most of its games that a level should end on the stock.")
    ] = 0.25,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="A network from spite train, instead of the shipped one.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    cluster: options.Cluster = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Calibrate difficulty levels against a reference player.

    The same command with the same --out finishes an interrupted run. Then spite export writes the levels.
    """
    arguments = options.for_library(locals())
    arguments["targets"], arguments["payoffs"] = (
        _pairs("--target", "LEVEL=RATE", targets),
        _payoffs(payoffs or []),
    )
    arguments["observed"] = _pairs("--observed", "AGENT=RATE", observed)
    run_and_print(lambda: spite.tune(**arguments), as_json)


def _pairs(option: str, form: str, given: list[str] | None) -> dict[str, Any]:
    pairs = {}
    for text in given or ():
        name, _, value = map(str.strip, text.rpartition("="))
        if not name:
            raise InputError(f"{option} takes {form}, not {text!r}")
        if name in pairs:
            raise InputError(f"{option} names {name!r} twice")
        pairs[name] = value
    return pairs


def _payoffs(given: list[str]) -> Any:
    if len(given) == 1 and "=" not in given[0]:
        return given[0]
    return _pairs("--payoff", "one N for all levels, or LEVEL=N for each", given)


@command
def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder of a run of spite tune.")],
    out: Annotated[
        Path,
        Option(
            metavar="FILE",
            help="The file to write: .json for data, or .mjs for a JavaScript module that plays.",
        ),
    ] = Path("levels.json"),
) -> None:
    """Write tuned levels to one file that a game can ship."""
    print("Wrote", " and ".join(map(str, spite.export_levels(folder, out))))
