"""Results as text, Markdown, HTML, CSV, JSON and DataFrames. Users' names stay text in all of them.

Each library is imported when it is first needed, since a command waits for every import.
"""

import csv
import io
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from spite.support.errors import InputError, unknown
from spite.support.fields import plain_name
from spite.support.files import write_atomically

if TYPE_CHECKING:
    import jinja2
    import pandas as pd

Records = list[dict[str, Any]]
DataFrame: TypeAlias = "pd.DataFrame"  # For annotations, which need not wait for pandas.

_LOWER_BOUND = re.compile(r"(first_|reference_|clean_|elo_|margin_|match_)?low")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#]|^[-+=](?!\d)")
_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


@dataclass(frozen=True)
class Grid:
    """A table for reading. The first ``labels`` columns hold names, and the others figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    title: str = ""  # Words above it. They stay with it, and in LaTeX are its caption.


@dataclass(frozen=True)
class Quoted:
    """Lines to be shown as they are. In HTML, a ``drawing`` with a ``_repr_html_`` takes their place."""

    text: str
    drawing: Any = None


Block = str | Grid | Quoted


class Displayable(ABC):
    """A result that prints itself as text, and draws itself in a notebook."""

    @abstractmethod
    def blocks(self) -> list[Block]: ...

    def __str__(self) -> str:
        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())


def with_columns(blocks: Sequence[Block], names: str | Sequence[str] | None) -> Sequence[Block]:
    """With only these figures, each with its interval. A table with none of them is left out."""
    if names is None:
        return blocks
    names = names.split(",") if isinstance(names, str) else names
    headings = {plain_name(h): h.strip() for each in blocks if isinstance(each, Grid) for h in each.header}
    for name in names:
        if plain_name(name) not in headings:
            raise unknown("column", name, filter(None, headings.values()))
    chosen = list(map(plain_name, names))
    narrowed = [_narrowed(each, chosen) if isinstance(each, Grid) else each for each in blocks]
    if not any(isinstance(each, Grid) for each in narrowed):
        raise InputError("name at least one column of figures; those of names and intervals come with them")
    return [each for each in narrowed if each is not None]


def _narrowed(grid: Grid, chosen: Sequence[str]) -> Grid | None:
    header = list(map(plain_name, grid.header))
    kept = []
    for place in (header.index(name) for name in chosen if name in header):
        if place >= grid.labels and not header[place].endswith("interval"):
            has_interval = "".join(header[place + 1 : place + 2]).endswith("interval")
            kept += [place, place + 1] if has_interval else [place]
    if not kept:
        return None
    places = list(dict.fromkeys([*range(grid.labels), *kept]))
    heading, *rows = ([line[place] for place in places] for line in (grid.header, *grid.rows))
    return replace(grid, header=heading, rows=rows)


def with_titles(blocks: Sequence[Any]) -> list[Any]:
    """With each table's title as a paragraph above it."""
    return [part for each in blocks for part in (each.title if isinstance(each, Grid) else "", each) if part]


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def laid_out(grid: Grid, escaped: Callable[[str], str], style: Any, headers: Any = ()) -> str:
    """In one of tabulate's styles. The header is by default a plain row, which tabulate does not widen."""
    from tabulate import tabulate

    lines = [list(map(escaped, line)) for line in (grid.header, *grid.rows)]
    sides = ["left"] * grid.labels + ["right"] * (len(grid.header) - grid.labels)
    return tabulate(lines, headers, style, colalign=sides, disable_numparse=True, preserve_whitespace=True)


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_text, with_titles(blocks)))


def _text(block: Block) -> str:
    if isinstance(block, str):
        return "\n".join(map(printable, block.split("\n")))
    if isinstance(block, Quoted):
        return "\n".join(f"  | {printable(line)}" for line in block.text.splitlines())
    return laid_out(block, printable, "plain")


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_markdown, with_titles(blocks)))


def _markdown(block: Block) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text).strip())

    if isinstance(block, str):
        return "  \n".join(map(escaped, block.split("\n")))
    if isinstance(block, Quoted):
        return "\n".join(f"    {printable(line)}" for line in block.text.splitlines())
    return laid_out(block, escaped, "pipe", headers="firstrow")


def as_html(blocks: Sequence[Block]) -> str:
    return rendered("support/blocks.html", blocks=with_titles(blocks))


def rendered(template: str, **values: Any) -> str:
    """A template, named by its path in the package, with every value escaped."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parents[1])
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def write_csv(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    columns = list(dict.fromkeys(name for record in records for name in record))
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(record.get(name)) for name in columns] for record in records)
    data = text.getvalue()
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    write_atomically(path, data.encode("ascii" if data.isascii() else "utf-8-sig", errors="replace"))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.10g}"
    return f"'{value}" if isinstance(value, str) and _STARTS_A_FORMULA.match(value) else value


def for_json(record: Mapping[str, Any]) -> dict[str, Any]:
    """With each ``low`` and ``high`` as one ``interval``, and null for a number that is not finite."""
    values = {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in record.items()
    }
    bounds = {name.removesuffix("low") for name in values if _LOWER_BOUND.fullmatch(name)}
    highs = {f"{prefix}high" for prefix in bounds}
    result: dict[str, Any] = {}
    for name, value in values.items():
        if name.endswith("low") and (prefix := name.removesuffix("low")) in bounds:
            result[f"{prefix}interval"] = [value, values[f"{prefix}high"]]
        elif name not in highs:
            result[name] = value
    return result


def frame(records: Sequence[Mapping[str, Any]], columns: Sequence[str] | None = None) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(list(records), columns=None if columns is None else list(columns))


def percent(share: float, digits: int = 1) -> str:
    return "-" if math.isnan(share) else f"{in_hundredths(share, digits)}%"


def in_hundredths(share: float, digits: int = 1) -> str:
    """A tie goes to the even digit, so that a share and the rest always add up to 100."""
    return f"{round(round(share * 100 * 10**digits, 6)) / 10**digits:.{digits}f}"


def interval_text(record: Mapping[str, Any], prefix: str = "") -> str:
    low, high = record[f"{prefix}low"], record[f"{prefix}high"]
    digits = 2 if high - low < 0.004 else 1
    return "-" if math.isnan(low) else f"{100 * low:.{digits}f} to {100 * high:.{digits}f}"


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "-"
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def rough_duration(seconds: float) -> str:
    units = (("days", 86_400), ("hours", 3600), ("minutes", 60))
    unit, size = next((each for each in units if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{seconds / size:,.0f} {unit}"


def for_opponent(record: Mapping[str, Any]) -> dict[str, Any]:
    """A record with its win rate and interval as the other side has them."""
    return {
        **record,
        "win_rate": 1 - record["win_rate"],
        "low": 1 - record["high"],
        "high": 1 - record["low"],
    }


def rate_cells(record: Mapping[str, Any]) -> list[str]:
    return [percent(record["win_rate"]), interval_text(record)]
