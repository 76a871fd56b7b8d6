"""The commands that show a run: ``spite show``, ``replay``, ``report`` and ``plot``."""

import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import spite
from spite.cli.options import AsJson, Folder, command
from spite.cli.printing import print_result
from spite.cli.tournament import Anchor
from spite.support.errors import InputError
from spite.support.values import choice

Folders = Annotated[
    list[Path], Argument(metavar="DIR...", help="The folder of a run. The games of several are pooled.")
]


@command
def show(
    folder: Folders,
    anchor: Anchor = None,
    match_to: Annotated[
        int | None,
        Option(metavar="POINTS", help="Add each pairing's chance of winning a match to this total."),
    ] = None,
    format: Annotated[str, Option(metavar="text|markdown|latex", help="How to write the tables.")] = "text",
    columns: Annotated[
        str | None, Option(metavar="NAME,...", help='Keep only these figures, such as "a wins,lead,Elo".')
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a finished or partial run again, or several as one."""
    from spite.support.display import as_text, with_columns

    format = choice("format", format, ("text", "markdown", "latex"))
    if as_json and (columns or format != "text"):
        raise InputError(f"choose either --json or {'--columns' if columns else f'--format {format}'}")
    run = spite.load_run(folder, anchor=anchor, match_to=match_to)
    if as_json:
        print_result(run, as_json)
    elif format == "text":
        print(as_text(with_columns(run.blocks(), columns)))
    else:
        print(getattr(run, f"to_{format}")(columns))


@command
def replay(
    folder: Folder,
    games: Annotated[str, Argument(metavar="GAME|FIRST-LAST", help="Games are numbered from 0.")],
    board: Annotated[bool, Option("--board", help="Show the table before every turn.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON a game instead.")] = False,
) -> None:
    """Show games of a run, move by move."""
    from spite.jit.decorators import announcing_compiles
    from spite.runs.store.replay import replays

    with announcing_compiles():
        for game in replays(folder, _game_range(games)):
            print(json.dumps(game.to_dict()) if as_json else f"{game.text(board=board)}\n")


def _game_range(text: str) -> range:
    found = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", text.strip())
    if not found or not (games := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise InputError(f"expected a game number or a rising range such as 0-9, not {text!r}")
    return games


@command
def report(
    folder: Folders,
    anchor: Anchor = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The page to write.  [default: DIR/report.html]")
    ] = None,
) -> None:
    """Write a run's tables and pictures as one HTML page.

    The page for several runs is pooled-report.html in the first.
    """
    print(spite.write_report(spite.load_run(folder, anchor=anchor), out=out))


@command
def plot(
    folder: Folders,
    anchor: Anchor = None,
    format: Annotated[str, Option(metavar="png|svg|pdf", help="The kind of file.")] = "png",
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="The folder to write to.  [default: DIR/plots]")
    ] = None,
    game: Annotated[
        int | None, Option(metavar="N", help="The game whose course is drawn.  [default: the first]")
    ] = None,
) -> None:
    """Write a run's pictures as PNG, SVG or PDF files.

    Those of several runs go to pooled-plots in the first. A game's course is left out if the first game
    cannot be replayed.
    """
    print(
        *spite.plots.save(spite.load_run(folder, anchor=anchor), out=out, format=format, game=game), sep="\n"
    )
