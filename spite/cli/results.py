"""The commands that look at results."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spite
from spite.cli.options import ANCHOR, JOBS, JSON, argument, command, option
from spite.cli.printing import print_result, run_and_print
from spite.support.errors import InputError
from spite.support.values import choice

_RUN = argument("run", "DIR", "The folder of a run.")
_FOLDERS = argument("folders", "DIR...", "The folder of a run. The games of several are pooled.")


@command(
    _FOLDERS,
    ANCHOR,
    option("--match-to POINTS", "Add each pairing's chance of winning a match to this total."),
    option("--format text|markdown|latex", "How to write the tables.", "text"),
    option("--columns NAME,...", 'Keep only these figures, such as "a wins,lead,Elo".'),
    JSON,
)
def show(folders: Sequence[Path], format: str, columns: str | None, as_json: bool, **given: Any) -> None:
    """Print a finished or partial run again, or several as one."""
    from spite.support.display import as_text, with_columns

    format = choice("format", format, ("text", "markdown", "latex"))
    if as_json and (columns or format != "text"):
        raise InputError(f"choose either --json or {'--columns' if columns else f'--format {format}'}")
    run = spite.load_run(folders, **given)
    if as_json:
        print_result(run, as_json)
    elif format == "text":
        print(as_text(with_columns(run.blocks(), columns)))
    else:
        print(getattr(run, f"to_{format}")(columns))


@command(
    _RUN,
    argument("games", "GAME|FIRST-LAST", "Games are numbered from 0."),
    option("--board", "Show the table before every turn."),
    option("--json", "Print a line of JSON a game instead.", name="as_json"),
)
def replay(run: Path, games: str, board: bool, as_json: bool) -> None:
    """Show games of a run, move by move."""
    from spite.jit.decorators import announcing_compiles
    from spite.runs.store.replay import replays

    with announcing_compiles():
        for game in replays(run, _game_range(games)):
            print(json.dumps(game.to_dict()) if as_json else f"{game.text(board=board)}\n")


def _game_range(text: str) -> range:
    found = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", text.strip())
    if not found or not (games := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise InputError(f"expected a game number or a rising range such as 0-9, not {text!r}")
    return games


@command(_FOLDERS, ANCHOR, option("--out FILE", "The page to write.  [default: DIR/report.html]"))
def report(folders: Sequence[Path], anchor: str | None, out: Path | None) -> None:
    """Write a run's tables and pictures as one HTML page.

    The page for several runs is pooled-report.html in the first.
    """
    print(spite.write_report(spite.load_run(folders, anchor=anchor), out=out))


@command(
    _FOLDERS,
    ANCHOR,
    option("--format png|svg|pdf", "The kind of file.", "png"),
    option("--out FOLDER", "The folder to write to.  [default: DIR/plots]"),
    option("--game N", "The game whose course is drawn.  [default: the first]"),
)
def plot(folders: Sequence[Path], anchor: str | None, **given: Any) -> None:
    """Write a run's pictures as PNG, SVG or PDF files.

    Those of several runs go to pooled-plots in the first. A game's course is left out if the first game
    cannot be replayed.
    """
    print(*spite.plots.save(spite.load_run(folders, anchor=anchor), **given), sep="\n")


@command(
    _RUN,
    option("--agent NAME", "The agent, as the run's tables name it.", required=True),
    option("--games N", "How many of its games to judge.", 100),
    option("--game N", "Judge only the game of this number."),
    option("--worst N", "How many of the worst decisions to show.", 5),
    JOBS,
    JSON,
)
def analyse(**given: Any) -> None:
    """Say how many cards an agent loses by its mistakes, of which kinds, and show the worst.

    "Mistakes a game" counts missed wins, and decisions that cost at least a quarter of a card or 5% of
    winning chance. Afterwards `spite report` and `spite plot` include the findings, and draw one game.
    """
    run_and_print("analyse", **given)
