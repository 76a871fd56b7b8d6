"""Writing the page: the run's own tables, its pictures, and how it was made."""

import base64
from collections.abc import Iterator
from html import escape
from importlib import resources
from pathlib import Path
from typing import Any

from spite.plots.gallery import Picture, pictures
from spite.plots.subjects import loaded
from spite.runs.manifest import reading_fields
from spite.runs.run import Run
from spite.support.display import Block, Grid, as_html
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


def write_report(run: Any, *, out: PathLike | None = None) -> Path:
    """Write a run's tables and pictures as one HTML file, by default ``report.html`` in the run's folder."""
    run = loaded(run)
    found = pictures(run)
    path = _destination(run.folder if out is None else Path(out))
    page = _page(run, found)
    with writing_into(path.parent):
        write_atomically(path, page.encode(errors="replace"))
    return path


def _destination(out: Path) -> Path:
    if out.is_dir():
        return out / _FILE
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: the name of a report must end in .html")
    return out


def _page(run: Run, found: list[Picture]) -> str:
    manifest, title = run.manifest, run._title
    figures = [_figure(picture) for picture in found]
    with reading_fields(run.folder):
        about = list(_about(manifest))
    sections = {
        "": "".join([*figures[:1], *map(_block, run._blocks())]),
        "Pictures": "".join(figures[1:]),
        "How it was made": _block(Grid(("", ""), about, labels=2)),
    }
    description = str(manifest.get("description", ""))
    return _PAGE.format(
        title=escape(title),
        kind=escape(manifest["kind"]),
        description=f"<p>{escape(description)}</p>" if description else "",
        css=(resources.files("spite.report") / "page.css").read_text(encoding="utf-8"),
        sections="\n".join(_section(heading, body) for heading, body in sections.items() if body),
    )


def _section(heading: str, body: str) -> str:
    return f"<section>{f'<h2>{heading}</h2>' if heading else ''}{body}</section>"


def _block(block: Block) -> str:
    if not isinstance(block, Grid):
        return as_html([block])
    if (rows := len(block.rows)) <= _LONG_TABLE:
        return f'<div class="grid">{as_html([block])}</div>'
    hint = f"<small>Scroll the table for all its {rows:,} rows.</small>"
    return f'<div class="grid long" tabindex="0">{as_html([block])}</div>{hint}'


def _figure(picture: Picture) -> str:
    data, name = base64.b64encode(picture.rendered("svg")).decode(), picture.name.replace("_", " ")
    return f'<figure><img alt="Plot: {escape(name)}" src="data:image/svg+xml;base64,{data}"></figure>'


def _about(manifest: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name in ("created", "seed", "rules", "versions", "hardware"):
        if name in manifest:
            yield name, _in_words(manifest[name])
    if isinstance(agents := manifest.get("agents"), dict):
        yield from ((f"agent {name}", _in_words(identity)) for name, identity in agents.items())


def _in_words(value: Any) -> str:
    if not isinstance(value, dict):
        return str(value)
    filled = {name: each for name, each in value.items() if each not in ({}, "")}
    return ", ".join(
        _in_words(each) if isinstance(each, dict) else f"{name} = {as_typed(each)}"
        for name, each in filled.items()
    )
