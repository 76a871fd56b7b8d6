"""Records as text, HTML, CSV, JSON and DataFrames. Users' names stay text in all of them."""

import csv
import io
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spite.support.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

Records = list[dict[str, Any]]
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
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
    def _blocks(self) -> list[Block]: ...

    def __str__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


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
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < block.labels else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in lines
    )


def as_html(blocks: Sequence[Block]) -> str:
    # The classes keep a notebook's MathJax away from dollar signs in names.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, blocks))}</div>'


def _html(block: Block) -> str:
    if isinstance(block, str):
        return "<p>" + escape(block).replace("\n", "<br>") + "</p>"
    if isinstance(block, Quoted):
        return f"<pre>{escape(block.text)}</pre>"
    body = "".join(_html_row("td", row, block.labels) for row in block.rows)
    return f"<table><thead>{_html_row('th', block.header, block.labels)}</thead><tbody>{body}</tbody></table>"


def _html_row(tag: str, cells: Sequence[str], labels: int) -> str:
    written = (
        f'<{tag} style="text-align: {"left" if column < labels else "right"}">{escape(cell)}</{tag}>'
        for column, cell in enumerate(cells)
    )
    return f"<tr>{''.join(written)}</tr>"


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
    bounds = {name.removesuffix("low") for name in values if re.fullmatch(r"(first_|clean_|elo_)?low", name)}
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
    return "-" if math.isnan(share) else f"{share:.{digits}%}"


def interval_text(record: Mapping[str, Any], prefix: str = "") -> str:
    low, high = record[f"{prefix}low"], record[f"{prefix}high"]
    digits = 2 if high - low < 0.004 else 1
    return "-" if math.isnan(low) else f"{100 * low:.{digits}f} to {100 * high:.{digits}f}"


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "-"
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def rate_cells(record: Mapping[str, Any]) -> list[str]:
    return [percent(record["win_rate"]), interval_text(record)]
