"""The commands that make levels for a game."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spite
from spite.cli.options import PAYOFF, PLAYING, SEED, argument, command, option
from spite.cli.printing import for_library, run_and_print
from spite.support.errors import InputError

DEFAULT_PORT = 8713  # As in the library, which is not imported until the command runs.

_LEVELS_RULES = option(
    "--rules NAME|FILE", "A preset or a rules file.  [default: a level's own, else classic]"
)


@command(
    option(
        "--agent AGENT",
        "Whose settings the levels are: a skill dial, or any agent with --dial.  [default: graded]",
    ),
    option(
        "--dial NAME[=LOW:HIGH]",
        "The agent's parameter that sets its strength. 1:9 means whole numbers, and 0.0:1.0 any.",
    ),
    option(
        "--target LEVEL=RATE",
        "How often the reference should win against a level; a new name adds a level. "
        "May be repeated.  [default: easy=0.75, medium=0.5, hard=0.2]",
        multiple=True,
    ),
    option(
        "--payoff [LEVEL=]N",
        "The piles of one level, or of all. May be repeated.  "
        "[default: easy=13, medium=20, hard=26 under classic, and else those of the rules]",
        multiple=True,
    ),
    option("--only LEVEL", "Tune no other levels than this. May be repeated.", multiple=True),
    option(
        "--rules NAME|FILE",
        "classic, traditional, skipbo or a rules file.  [default: a playtest's, else classic]",
    ),
    option(
        "--reference AGENT",
        "Who stands for a person. With --observed it needs a parameter skill from 0.0 to 1.0.  "
        "[default: casual, a model not fitted to people]",
    ),
    option(
        "--observed AGENT=RATE|LOG",
        "Fit the reference to real players: easy=0.41, easy=410/1000, a CSV file of games, a "
        "folder of such files, or the data folder of spite play. May be repeated.",
        multiple=True,
    ),
    option(
        "--opponent NAME=AGENT|VALUE",
        "Who a name in --observed is: an agent, or a value of the dial. May be repeated.",
        multiple=True,
    ),
    option(
        "--column NAME=HEADING",
        "Read opponent, result, player or payoff from the CSV column with this heading. May be repeated.",
        multiple=True,
    ),
    option("--tolerance RATE", "How near each target a level must be. 0.05 is quick.  [default: 0.005]"),
    option(
        "--stock-limit SHARE",
        "The most of a level's games that may end on the stock. A level that is over it fails.  "
        "[default: aim for 0.12, and warn]",
    ),
    option("--weights FILE", "A network from spite train, instead of the shipped one."),
    SEED,
    *PLAYING,
)
def tune(**given: Any) -> None:
    """Calibrate difficulty levels against a reference player.

    The same command with the same --out finishes an interrupted run. Then spite export writes the levels.
    """
    given["targets"] = _pairs("--target", "LEVEL=RATE", given.pop("target"))
    given["payoffs"] = _payoffs(given.pop("payoff"))
    given["opponents"] = _pairs("--opponent", "NAME=AGENT or NAME=VALUE", given.pop("opponent"))
    given["columns"] = _pairs("--column", "NAME=HEADING", given.pop("column"))
    run_and_print("tune", **given)


def _pairs(flag: str, form: str, given: Sequence[str]) -> dict[str, Any]:
    pairs = {}
    for text in given:
        name, _, value = map(str.strip, text.partition("="))
        if not name or not value:
            raise InputError(f"{flag} takes {form}, not {text!r}")
        if name in pairs:
            raise InputError(f"{flag} names {name!r} twice")
        pairs[name] = value
    return pairs


def _payoffs(given: Sequence[str]) -> Any:
    if len(given) == 1 and "=" not in given[0]:
        return given[0]
    return _pairs("--payoff", "one N for all levels, or LEVEL=N for each", given)


@command(
    argument("folder", "DIR", "The folder of a run of spite tune."),
    option(
        "--out FILE",
        "The file to write: .json for data, .mjs for a JavaScript module that plays, "
        ".js for the same as a classic script, or .html for a page on which people play them.",
        Path("levels.json"),
    ),
)
def export(folder: Path, out: Path) -> None:
    """Write tuned levels to one file that a game can ship."""
    print("Wrote", " and ".join(map(str, spite.export_levels(folder, out))))


@command(
    option("--deals N", "How many deals to measure.", 100),
    option("--games N", "Games on each deal.", 400),
    option("--player AGENT", "Who stands for a person, in seat 0.", "casual"),
    option("--opponent AGENT", "Who has the other seats.", "medium"),
    _LEVELS_RULES,
    PAYOFF,
    SEED,
    *PLAYING,
)
def deals(**given: Any) -> None:
    """List how hard each of many deals is, and what score is par, with their starting positions."""
    run_and_print("measure_deals", **given)


@command(
    argument(
        "agents",
        "[AGENT|levels.json]...",
        "Opponents to offer beside the levels, or an export whose levels replace them.",
    ),
    _LEVELS_RULES,
    PAYOFF,
    option("--review PATH", "Games to step through: a tournament folder, or results of a playtest."),
    option("--port N", "The port on 127.0.0.1; 0 is any free one.", DEFAULT_PORT),
    option("--data DIR", "Where games are saved.  [default: your data folder]"),
    option("--no-browser", "Do not open a browser."),
)
def play(no_browser: bool, **given: Any) -> None:
    """Play the levels, or any agent, in a browser.

    --rules and --payoff apply to the agents that you name, or to the levels if you name none.
    """
    spite.serve_table(browser=not no_browser, **for_library(given))
