"""Results as tables for a paper. Users' names stay text."""

import re
from collections.abc import Sequence
from itertools import takewhile

from spite.support.display import Block, Grid, laid_out, printable

_SPECIAL = str.maketrans(
    {each: f"\\{each}" for each in "&%$#_{}"}
    | {each: f"{{{each}}}" for each in "[*"}  # After the end of a row, either would be its argument.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "µ": r"$\mu$", "±": r"$\pm$"}
)
_SIGN = re.compile(r"(?<![\w.+-])[-+](?=\d)")
_TABLE = r"""\begin{table}[htbp]
\centering\footnotesize\setlength{\tabcolsep}{4pt}
\caption{%s}
\begin{tabular}{%s}
\toprule
%s
\bottomrule
\end{tabular}
"""


def as_latex(blocks: Sequence[Block], source: str) -> str:
    """The words above the first table caption every table, with ``source``. Later words are their notes."""
    heading = list(takewhile(lambda block: not isinstance(block, Grid), blocks))
    caption = " ".join(f"{line.rstrip('.')}." for each in (*heading, source) for line in _lines(each))
    tables: list[str] = []
    for block in blocks[len(heading) :]:
        if isinstance(block, Grid):
            tables.append(_table(block, caption))
        else:
            tables[-1] += f"\\par\\smallskip\\raggedright {' '.join(_lines(block))}\n"
    body = "\n\n".join(rf"{table}\end{{table}}" for table in tables) or caption
    return f"% The preamble needs \\usepackage{{booktabs}}.\n{body}"


def _table(grid: Grid, caption: str) -> str:
    from tabulate import simple_separated_format

    lines = laid_out(grid, _escaped, simple_separated_format(" & ")).split("\n")
    header, *rows = (rf"{line} \\" for line in lines)
    columns = "l" * grid.labels + "r" * (len(grid.header) - grid.labels)
    return _TABLE % (caption, columns, "\n".join([header, r"\midrule", *rows]))


def _lines(block: Block) -> list[str]:
    text = block if isinstance(block, str) else getattr(block, "text", "")
    return [_escaped(line) for line in text.split("\n") if line.strip()]


def _escaped(text: str) -> str:
    text = printable(text).strip().translate(_SPECIAL).replace("--", "-{}-")
    return "--" if text == "-" else _SIGN.sub(r"$\g<0>$", text)
