"""Writing the page: a run's verdict, tables and pictures, and how it was made.

A kind of run adds to its page through ``Run._verdict`` and ``Run._sections``. Anything else makes a ``Page``.
"""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib import resources
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from spite.plots.gallery import pictures
from spite.plots.picture import Picture
from spite.plots.subjects import loaded
from spite.report.findings import analysis_sections
from spite.runs.manifest import reading_fields
from spite.runs.pooled import PooledRuns
from spite.runs.run import Run
from spite.support.display import Block, Grid, as_html, html_table, text_width
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically, writing_into
from spite.support.parameters import as_typed

_FILE = "report.html"
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{css}</style>
</head>
<body>
<header><p>Spite and Malice · {kind}</p><h1>{title}</h1>{description}</header>
<main>
{sections}
</main>
</body>
</html>
"""
_LONG_TABLE = 25  # Rows. A longer one would push the pictures out of sight.
_WIDE_TABLE = 42  # Characters. On a phone, each row of a wider one becomes a block of its own.
_PHONE = "(max-width: 600px)"  # As in the style sheet.
_WIDEST_ON_A_PHONE = 320  # Points. A wider picture is scrolled rather than shrunk.


@dataclass(frozen=True)
class Markup:
    """HTML that the package made itself, with any user's text in it escaped."""

    html: str


Item = Block | Picture | Markup


@dataclass(frozen=True)
class Page:
    kind: str
    title: str
    sections: Sequence[tuple[str, Sequence[Item]]]  # Each with its heading, which may be empty.
    verdict: Sequence[Block] = ()  # It comes first, and stands out.
    description: str = ""


def write_report(run: Any, *, out: PathLike | None = None) -> Path:
    """Write a run's tables and pictures as one HTML file, by default ``report.html`` in the run's folder.

    A list of runs is pooled.
    """
    run = loaded(run)
    found = pictures(run)
    if out is None or Path(out).is_dir():
        path = run.default_output(_FILE)
        out = path if out is None else Path(out) / path.name
    return write_page(page_of(run, found), Path(out))


def page_of(run: Run, found: Sequence[Picture]) -> Page:
    verdict, blocks = run._verdict(), run.blocks()
    with reading_fields(run.folder):
        about = list(_about(run.manifest))
    analyses = () if isinstance(run, PooledRuns) else analysis_sections(run.folder, _html, _figure)
    sections: list[tuple[str, Sequence[Item]]] = [
        ("", [*found[:1], *(blocks[len(verdict) :] if blocks[: len(verdict)] == verdict else blocks)]),
        *run._sections().items(),
        *((heading, [Markup(html)]) for heading, html in analyses),
        ("Pictures", found[1:]),
        ("How it was made", [Grid(("", ""), about, labels=2)]),
    ]
    return Page(run.manifest["kind"], run._title, sections, verdict, str(run.manifest.get("description", "")))


def write_page(page: Page, path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: the name of a report must end in .html")
    sections = [_section(heading, items) for heading, items in page.sections if items]
    if page.verdict:
        sections.insert(0, f'<section class="verdict">{"".join(map(_html, page.verdict))}</section>')
    text = _PAGE.format(
        title=escape(page.title),
        kind=escape(page.kind),
        description=f"<p>{escape(page.description)}</p>" if page.description else "",
        css=(resources.files("spite.report") / "page.css").read_text(encoding="utf-8"),
        sections="\n".join(sections),
    )
    with writing_into(path.parent):
        write_atomically(path, text.encode(errors="replace"))
    return path


def _section(heading: str, items: Sequence[Item]) -> str:
    return (
        f"<section>{f'<h2>{escape(heading)}</h2>' if heading else ''}{''.join(map(_html, items))}</section>"
    )


def _html(item: Item) -> str:
    if isinstance(item, Markup):
        return item.html
    if isinstance(item, Picture):
        return _figure(item)
    return _table(item) if isinstance(item, Grid) else as_html([item])


def _table(grid: Grid) -> str:
    width = sum(max(map(text_width, column)) + 2 for column in zip(grid.header, *grid.rows, strict=True))
    is_wide, is_long = width > _WIDE_TABLE and len(grid.header) > 2, len(grid.rows) > _LONG_TABLE
    classes = "grid" + " wide" * is_wide + " long" * is_long
    hint = f"<small>Scroll the table for all its {len(grid.rows):,} rows.</small>" * is_long
    return f'<div class="{classes}" tabindex="0">{html_table(grid, labelled=is_wide)}</div>{hint}'


def _figure(picture: Picture) -> str:
    """With a second drawing for phones, on which the first would shrink to less than half."""
    drawings = picture.rendered("svg"), picture.rendered("svg", for_phone=True)
    usual, narrow = (f"data:image/svg+xml;base64,{base64.b64encode(each).decode()}" for each in drawings)
    is_wide = (
        float(ElementTree.fromstring(drawings[1]).attrib["width"].removesuffix("pt")) > _WIDEST_ON_A_PHONE
    )
    image = f'<img alt="Plot: {escape(picture.name.replace("_", " "))}" src="{usual}">'
    figure = f'<picture><source media="{_PHONE}" srcset="{narrow}">{image}</picture>'
    if not is_wide:
        return f"<figure>{figure}</figure>"
    return f'<small class="sideways">Scroll this plot sideways.</small><figure class="wide">{figure}</figure>'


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
