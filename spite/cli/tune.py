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
    agent: Annotated[
        str | None,
        Option(
            "--agent",
            metavar="AGENT",
            help="Whose settings the levels are: a skill dial, or any agent with --dial.  [default: graded]",
        ),
    ] = None,
    dial: Annotated[
        str | None,
        Option(
            metavar="NAME[=LOW:HIGH]",
            help="The agent's parameter that sets its strength. 1:9 means whole numbers, and 0.0:1.0 any.",
        ),
    ] = None,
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
            "[default: easy=13, medium=20, hard=26 under classic, and else those of the rules]",
        ),
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="LEVEL", help="Tune no other levels than this. May be repeated.")
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="classic, traditional, skipbo or a rules file.  [default: a playtest's, else classic]",
        ),
    ] = None,
    reference: Annotated[
        str | None,
        Option(
            metavar="AGENT",
            help="Who stands for a person. With --observed it needs a parameter skill from 0.0 to 1.0.  "
            "[default: casual, a model not fitted to people]",
        ),
    ] = None,
    observed: Annotated[
        list[str] | None,
        Option(
            metavar="AGENT=RATE|LOG",
            help="Fit the reference to real players: easy=0.41, easy=410/1000, a CSV file of games, a "
            "folder of such files, or the data folder of spite play. May be repeated.",
        ),
    ] = None,
    opponents: Annotated[
        list[str] | None,
        Option(
            "--opponent",
            metavar="NAME=AGENT|VALUE",
            help="Who a name in --observed is: an agent, or a value of the dial. May be repeated.",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="NAME=HEADING",
            help="Read opponent, result, player or payoff from the CSV column with this heading. "
            "May be repeated.",
        ),
    ] = None,
    tolerance: Annotated[
        str | None,
        Option(metavar="RATE", help="How near each target a level must be. 0.05 is quick.  [default: 0.005]"),
    ] = None,
    stock_limit: Annotated[
        str | None,
        Option(
            metavar="SHARE",
            help="The most of a level's games that may end on the stock. A level that is over it fails.  "
            "[default: aim for 0.12, and warn]",
        ),
    ] = None,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="A network from spite train, instead of the shipped one.")
    ] = None,
    seed: options.Seed = 0,
    **playing: Any,
) -> None:
    """Calibrate difficulty levels against a reference player.

    The same command with the same --out finishes an interrupted run. Then spite export writes the levels.
    """
    arguments = dict(locals())
    arguments["targets"] = _pairs("--target", "LEVEL=RATE", targets)
    arguments["payoffs"] = _payoffs(payoffs or [])
    arguments["opponents"] = _pairs("--opponent", "NAME=AGENT or NAME=VALUE", opponents)
    arguments["columns"] = _pairs("--column", "NAME=HEADING", columns)
    run_and_print("tune", arguments)


def _pairs(option: str, form: str, given: list[str] | None) -> dict[str, Any]:
    pairs = {}
    for text in given or ():
        name, _, value = map(str.strip, text.partition("="))
        if not name or not value:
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
            help="The file to write: .json for data, .mjs for a JavaScript module that plays, "
            ".js for the same as a classic script, or .html for a page on which people play them.",
        ),
    ] = Path("levels.json"),
) -> None:
    """Write tuned levels to one file that a game can ship."""
    print("Wrote", " and ".join(map(str, spite.export_levels(folder, out))))
