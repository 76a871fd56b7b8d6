"""Results as tables for a paper. Users' names stay text."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from spite.support.display import Block, Grid, laid_out, printable
from spite.support.version import __version__

_SPECIAL = str.maketrans(
    {each: f"\\{each}" for each in "&%$#_{}"}
    | {each: f"{{{each}}}" for each in "[*"}  # After the end of a row, either would be its argument.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "µ": r"$\mu$", "±": r"$\pm$"}
)
_SIGN = re.compile(r"(?<![\w.+-])[-+](?=\d)")
# The box centres a table that is wider than the text.
_TABLE = r"""\begin{table}[htbp]
\centering\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\belowcaptionskip}{4pt}
\caption{%s}
\makebox[\linewidth]{\begin{tabular}{%s}
\toprule
%s
\bottomrule
\end{tabular}}
"""


def as_latex(blocks: Sequence[Block], manifest: Mapping[str, Any]) -> str:
    """The words above the first table caption any that has no title. Later words are a table's notes."""
    heading = list(takewhile(lambda block: not isinstance(block, Grid), blocks))
    caption = " ".join(map(_sentences, heading))
    source = f"spite-and-malice {manifest.get('versions', {}).get('spite', __version__)}"
    seed = f"seed {manifest['seed']}" if "seed" in manifest else ""
    tables: list[str] = []
    for block in blocks[len(heading) :]:
        if isinstance(block, Grid):
            words = _sentences(block.title) or caption
            origin = source if seed in words else f"{source}, {seed}"
            tables.append(_table(block, f"{words} From {_escaped(origin)}."))
        else:
            tables[-1] += f"\\par\\smallskip\\raggedright {_sentences(block)}\n"
    body = "\n\n".join(rf"{table}\end{{table}}" for table in tables) or caption
    return f"% The preamble needs \\usepackage{{booktabs}}.\n{body}"


def _table(grid: Grid, caption: str) -> str:
    from tabulate import simple_separated_format

    lines = laid_out(grid, _escaped, simple_separated_format(" & ")).split("\n")
    header, *rows = (rf"{line} \\" for line in lines)
    columns = "l" * grid.labels + "r" * (len(grid.header) - grid.labels)
    return _TABLE % (caption, columns, "\n".join([header, r"\midrule", *rows]))


def _sentences(block: Block) -> str:
    lines = (block if isinstance(block, str) else getattr(block, "text", "")).split("\n")
    return " ".join(line if line[-1] in ".:" else f"{line}." for line in map(_escaped, lines) if line)


def _escaped(text: str) -> str:
    text = printable(text).strip().translate(_SPECIAL).replace("--", "-{}-")
    return "--" if text == "-" else _SIGN.sub(r"$\g<0>$", text)
