"""``spite report`` and ``spite plot``."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import spite
from spite.cli._tournament import Folder


def report(
    folder: Folder,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The page to write.  [default: DIR/report.html]")
    ] = None,
) -> None:
    """Write a run's tables and pictures as one HTML page."""
    print(spite.write_report(folder, out=out))


def plot(
    folder: Folder,
    format: Annotated[str, Option(metavar="png|svg|pdf", help="The kind of file.")] = "png",
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="The folder to write to.  [default: DIR/plots]")
    ] = None,
    game: Annotated[
        int | None, Option(metavar="N", help="The game whose course is drawn.  [default: the first]")
    ] = None,
) -> None:
    """Write a run's pictures as PNG, SVG or PDF files."""
    print(*spite.plots.save(folder, out=out, format=format, game=game), sep="\n")


def register(app: Typer) -> None:
    for command in (report, plot):
        app.command()(command)
