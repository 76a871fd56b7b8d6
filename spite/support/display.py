"""Records as text, HTML, Markdown, LaTeX, CSV, JSON and DataFrames. Users' names stay text in all of them."""

import csv
import io
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

from spite.support.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

Records = list[dict[str, Any]]
_LOWER_BOUND = re.compile(r"(first_|reference_|clean_|elo_|margin_)?low")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#]|^[-+=](?!\d)")
_LATEX_SPECIAL = str.maketrans(
    {each: f"\\{each}" for each in "&%$#_{}"}
    | {each: f"{{{each}}}" for each in "[*"}  # After the end of a row, either would be its argument.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "µ": r"$\mu$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


@dataclass(frozen=True)
class Grid:
    """A table for reading. The first ``labels`` columns hold names, and the others figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


@dataclass(frozen=True)
class Quoted:
    """Lines to be shown as they are."""

    text: str


Block = str | Grid | Quoted


class Displayable(ABC):
    """A result that prints itself as text, and draws itself in a notebook."""

    @abstractmethod
    def blocks(self) -> list[Block]: ...

    def __str__(self) -> str:
        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_text, blocks))


def _printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _text(block: Block) -> str:
    if isinstance(block, str):
        return "\n".join(map(_printable, block.split("\n")))
    if isinstance(block, Quoted):
        return "\n".join(f"  | {_printable(line)}" for line in block.text.splitlines())
    lines = [list(map(_printable, line)) for line in (block.header, *block.rows)]
    return "\n".join("  ".join(line).rstrip() for line in _aligned(lines, block.labels))


def _aligned(lines: Sequence[Sequence[str]], labels: int) -> Iterator[list[str]]:
    widths = [max(map(text_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - text_width(cell)) for cell, width in zip(line, widths, strict=True)]
        yield [
            cell + gap if column < labels else gap + cell
            for column, (cell, gap) in enumerate(zip(line, gaps, strict=True))
        ]


def text_width(text: str) -> int:
    """In columns, of which a Chinese or Japanese character takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(each) in "WF") for each in text)


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks))


def _markdown(block: Block) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _printable(text).strip())

    if isinstance(block, str):
        return "  \n".join(map(escaped, block.split("\n")))
    if isinstance(block, Quoted):
        return "\n".join(f"    {_printable(line)}" for line in block.text.splitlines())
    rule = [":--" if column < block.labels else "--:" for column in range(len(block.header))]
    header, *rows = (list(map(escaped, line)) for line in (block.header, *block.rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in _aligned([header, rule, *rows], block.labels))


def as_latex(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_latex, blocks))


def _latex(block: Block) -> str:
    def escaped(text: str) -> str:
        return _printable(text).strip().translate(_LATEX_SPECIAL)

    if not isinstance(block, Grid):
        text = block if isinstance(block, str) else block.text
        return " \\\\\n".join(escaped(line) for line in text.split("\n") if line.strip())
    cells = [list(map(escaped, line)) for line in (block.header, *block.rows)]
    header, *rows = (" & ".join(line) + r" \\" for line in _aligned(cells, block.labels))
    columns = "l" * block.labels + "r" * (len(block.header) - block.labels)
    begin, line, end = rf"\begin{{tabular}}{{{columns}}}", r"\hline", r"\end{tabular}"
    return "\n".join([begin, line, header, line, *rows, line, end])


def as_html(blocks: Sequence[Block]) -> str:
    # The classes keep a notebook's MathJax away from dollar signs in names.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, blocks))}</div>'


def _html(block: Block) -> str:
    if isinstance(block, str):
        return "<p>" + escape(block).replace("\n", "<br>") + "</p>"
    if isinstance(block, Quoted):
        return f"<pre>{escape(block.text)}</pre>"
    return html_table(block)


def html_table(grid: Grid, *, labelled: bool = False) -> str:
    """If ``labelled``, each cell carries its column's name, for a screen that is too narrow for columns."""

    def row(tag: str, cells: Sequence[str]) -> str:
        written = []
        for column, (name, cell) in enumerate(zip(grid.header, cells, strict=True)):
            label = f' data-label="{escape(name.strip())}"' if labelled and tag == "td" else ""
            side = "left" if column < grid.labels else "right"
            written.append(f'<{tag} style="text-align: {side}"{label}>{escape(cell)}</{tag}>')
        return f"<tr>{''.join(written)}</tr>"

    body = "".join(row("td", cells) for cells in grid.rows)
    return f"<table><thead>{row('th', grid.header)}</thead><tbody>{body}</tbody></table>"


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


def frame(records: Sequence[Mapping[str, Any]], columns: Sequence[str] | None = None) -> "pd.DataFrame":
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


def rate_cells(record: Mapping[str, Any]) -> list[str]:
    return [percent(record["win_rate"]), interval_text(record)]
