"""Writing the page: a run's conclusion, tables and pictures, and how it was made.

A kind of run adds to its page through ``Run.conclusion`` and ``Run.report_sections``.
"""

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from wcwidth import wcswidth

from spite.plots.gallery import analysis_pictures, pictures
from spite.plots.picture import Picture
from spite.plots.subjects import loaded
from spite.runs.manifest import reading_fields
from spite.runs.run import Run
from spite.support.display import Block, Grid, rendered, with_titles
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically, writing_into
from spite.support.parameters import as_typed

_FILE = "report.html"
_LONG_TABLE = 25  # Rows. A longer one would push the pictures out of sight.
_WIDE_TABLE = 42  # Characters. On a phone, each row of a wider one becomes a block of its own.
_WIDEST_ON_A_PHONE = 320  # Points. A wider picture is scrolled rather than shrunk.

Section = tuple[str, Sequence[Block | Picture]]  # Its heading may be empty.


def write_report(run: Any, *, out: PathLike | None = None) -> Path:
    """Write a run's tables and pictures as one HTML file, by default ``report.html`` in the run's folder.

    A list of runs is pooled.
    """
    run = loaded(run)
    found = pictures(run)
    if out is None or Path(out).is_dir():
        path = run.default_output(_FILE)
        out = path if out is None else Path(out) / path.name
    path = Path(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: the name of a report must end in .html")
    page = rendered(
        "report/page.html",
        kind=run.manifest["kind"],
        title=run.title,
        description=run.manifest.get("description", ""),
        conclusion=run.conclusion(),
        sections=[(heading, with_titles(items)) for heading, items in _sections(run, found)],
        is_wide=_is_wide,
        drawings=_drawings,
        long_table=_LONG_TABLE,
    )
    with writing_into(path.parent):
        write_atomically(path, page.encode(errors="replace"))
    return path


def _sections(run: Run, found: Sequence[Picture]) -> Iterator[Section]:
    conclusion, blocks = run.conclusion(), run.blocks()
    said = len(conclusion) if blocks[: len(conclusion)] == conclusion else 0
    yield "", [*found[:1], *blocks[said:]]
    yield from run.report_sections().items()
    for analysis, drawn in analysis_pictures(run):
        summary, *details = analysis.blocks()
        yield f"Where {analysis.agent} loses cards", [summary, *drawn, *details]
    yield "Pictures", found[1:]
    with reading_fields(run.folder):
        about = list(_about(run.manifest))
    yield "How it was made", [Grid(("", ""), about, labels=2)]


def _is_wide(grid: Grid) -> bool:
    width = sum(max(map(wcswidth, column)) + 2 for column in zip(grid.header, *grid.rows, strict=True))
    return width > _WIDE_TABLE and len(grid.header) > 2


def _drawings(picture: Picture) -> tuple[str, str, bool]:
    """The usual drawing, another for phones, and whether even that one is too wide for them."""
    drawings = picture.rendered("svg"), picture.rendered("svg", for_phone=True)
    usual, narrow = (f"data:image/svg+xml;base64,{base64.b64encode(each).decode()}" for each in drawings)
    width = float(ElementTree.fromstring(drawings[1]).attrib["width"].removesuffix("pt"))
    return usual, narrow, width > _WIDEST_ON_A_PHONE


def _about(manifest: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name in ("runs", "created", "seed", "rules", "versions", "hardware"):
        if name in manifest:
            yield name, _in_words(manifest[name])
    if isinstance(agents := manifest.get("agents"), dict):
        yield from ((f"agent {name}", _in_words(identity)) for name, identity in agents.items())


def _in_words(value: Any) -> str:
    if not isinstance(value, dict):
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    filled = {name: each for name, each in value.items() if each not in ({}, "")}
    return ", ".join(
        _in_words(each) if isinstance(each, dict) else f"{name} = {as_typed(each)}"
        for name, each in filled.items()
    )
