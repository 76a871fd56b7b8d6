"""How scores and game lengths are spread, and how games end: a row for each agent or level."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from spite.jit.decorators import Array
from spite.plots import theme
from spite.plots.subjects import basis, best_first, nothing_yet, of_kind
from spite.runs.tournament import Tournament
from spite.support.display import DataFrame
from spite.tuning.tuning import Tuning

_MOST_BINS, _FEWEST_BINS = 90, 20
_TAIL = 0.001  # The share of a row's games that may lie beyond the right edge.
_RIDGE = 0.85  # Of a row.
_LEAST_SHARE_WRITTEN = 0.075
_ENDINGS = {  # The label, the colour, and the colour of figures on it.
    "payoff": ("last pay-off card", "#cfdcea", theme.INK),
    "stock": ("stock ran out", "#004488", "white"),
    "blocked": ("blocked", "#6699cc", theme.INK),
    "limit": ("turn limit", "#ddaa33", theme.INK),
    "forfeit": ("forfeit", "#bb5566", "white"),
}


@dataclass(frozen=True)
class _Rows:
    result: Any
    column: str
    names: list[str]
    caption: str

    def part(self, table: DataFrame, name: str) -> DataFrame:
        return table[table[self.column] == name]


def _rows(result: Any) -> _Rows:
    result = of_kind(result, Tournament, Tuning)
    if isinstance(result, Tournament):
        return _Rows(result, "agent", best_first(result), basis(result))
    if (ended := result.endings).empty:
        raise nothing_yet(result)
    caption = f"{ended['games'].sum():,} games against the reference, each level on its own piles."
    return _Rows(result, "level", list(dict.fromkeys(ended["level"])), f"{caption} {result.found.note}")


def scores(result: Any, *, ax: Axes | None = None) -> Axes:
    """The distribution of each agent's or level's score."""
    rows = _rows(result)
    return _ridges(rows, "score", ax, "Scores", f"the {rows.column}'s score in a game")


def lengths(result: Any, *, ax: Axes | None = None) -> Axes:
    """The distribution of the length of each agent's or level's games."""
    return _ridges(_rows(result), "turns", ax, "Game lengths", "turns in a game, of all players together")


def _ridges(rows: _Rows, of: str, ax: Axes | None, title: str, measure: str) -> Axes:
    table = rows.result.histogram(of)
    parts = [rows.part(table, name) for name in rows.names]
    edges = _edges(parts, of)
    ax = theme.canvas_with_rows(ax, rows.names, row_height=max(0.5, 2.2 / len(parts)))
    for row, (part, colour) in enumerate(zip(parts, theme.colours(rows.names).values(), strict=True)):
        shares = np.histogram(part[of], edges, weights=part["share"])[0]
        floor, mean = row + _RIDGE / 2, (part[of] * part["share"]).sum()
        ax.stairs(
            floor - _RIDGE * shares / shares.max(), edges, baseline=floor, fill=True, color=colour, alpha=0.85
        )
        ax.axhline(floor, color=colour, linewidth=0.8)
        ax.plot(mean, floor, "^", color=theme.INK, markersize=7, markeredgecolor="white", clip_on=False)
        theme.note(ax, f"mean {mean:.1f}", (1.01, row), (0, 0), xycoords=ax.get_yaxis_transform())
    ax.set_xlim(edges[0], edges[-1])
    theme.whole_ticks(ax.xaxis)
    beyond = f" The highest is {table[of].max():,}." * int(table[of].max() > edges[-1])
    caption = f"{rows.caption} Each row is scaled to its peak, and a triangle marks its mean.{beyond}"
    return theme.captioned(ax, title, caption, measure)


def _edges(parts: list[DataFrame], of: str) -> Array:
    """Bins that each hold as many possible values. Scores go in fives, and uneven bins would show stripes."""
    values = np.unique(np.concatenate([part[of] for part in parts]))
    last = max(part[of][part["share"].cumsum() >= 1 - _TAIL].iloc[0] for part in parts)
    step = int(np.gcd.reduce(np.diff(values))) or 1
    bins = np.clip(np.sqrt(min(part["games"].sum() for part in parts)), _FEWEST_BINS, _MOST_BINS)
    steps = max(int(np.ceil((last - values[0]) / step / bins)), 1)
    width = step * (steps + steps % 2)  # Even: a winner's score goes in tens, and turns go in rounds.
    return np.arange(values[0], last + width + 1, width) - step / 2


def endings(result: Any, *, ax: Axes | None = None) -> Axes:
    """The share of each agent's or level's games that ended in each way."""
    rows = _rows(result)
    table = rows.result.endings() if isinstance(rows.result, Tournament) else rows.result.endings
    table = table[table["games"] > 0]
    ax = theme.canvas_with_rows(
        ax, rows.names, row_height=max(0.38, 1.1 / max(len(rows.names), 2)), beside=1.2
    )
    for row, name in enumerate(rows.names):
        left = 0.0
        for each in rows.part(table, name).to_dict("records"):
            (_, colour, ink), share = _ENDINGS[each["ending"]], each["share"]
            ax.barh(row, share, left=left, height=0.72, color=colour)
            if share >= _LEAST_SHARE_WRITTEN * (3 if theme.is_for_phone(ax) else 1):
                middle = left + share / 2
                ax.text(middle, row, f"{share:.1%}", ha="center", va="center", color=ink, size=theme.SMALL)
            left += share
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    seen = [look for ending, look in _ENDINGS.items() if ending in set(table["ending"])]
    theme.legend(ax, [Patch(color=colour) for _, colour, _ in seen], [label for label, _, _ in seen])
    return theme.captioned(ax, "How games end", rows.caption, "share of its games")
