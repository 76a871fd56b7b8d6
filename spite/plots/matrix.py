"""The win-rate matrix."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from spite.plots import theme
from spite.plots.subjects import basis, best_first, nothing_yet, of_kind
from spite.plots.text import inches
from spite.runs.tournament import Tournament
from spite.support.display import DataFrame, for_opponent, in_hundredths
from spite.support.fields import Json
from spite.tuning.tuning import Tuning

_MOST_WITH_INTERVALS, _MOST_WITH_FIGURES = 14, 30  # Columns.
_CELL_WIDTH, _CELL_HEIGHT, _LEAST_WIDTH, _MOST_WIDTH = 0.72, 0.48, 5.6, 14  # Inches.
_MOST_ON_A_PHONE, _PHONE_CELL_WIDTH = 3, 0.32  # Columns with intervals, and inches without them.
_COLOUR_RANGE = (-0.35, 1.35)  # Wider than the rates, which leaves out the shades too dark to write on.


@dataclass(frozen=True)
class _Matrix:
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Json]  # Each with a win_rate, low and high.
    caption: str


def win_rates(result: Any, *, ax: Axes | None = None) -> Axes:
    """How often each agent beats each other, or each opponent the levels of a tuning run."""
    result = of_kind(result, Tournament, Tuning)
    matrix = _of_tournament(result) if isinstance(result, Tournament) else _of_levels(result)
    on_phone = theme.is_for_phone(ax)
    with_intervals = len(matrix.columns) <= (_MOST_ON_A_PHONE if on_phone else _MOST_WITH_INTERVALS)
    ax = _frame(ax, matrix, _PHONE_CELL_WIDTH if on_phone and not with_intervals else _CELL_WIDTH)
    rates = np.full((len(matrix.rows), len(matrix.columns)), np.nan)
    for (row, column), cell in matrix.cells.items():
        if row in matrix.rows and column in matrix.columns:
            place = matrix.rows.index(row), matrix.columns.index(column)
            rates[place] = cell["win_rate"]
            if len(matrix.columns) <= _MOST_WITH_FIGURES:
                _write(ax, place, cell, with_intervals)
    edges = [np.arange(count + 1) - 0.5 for count in reversed(rates.shape)]
    shades = colormaps["RdBu"].with_extremes(bad="#ffffff")
    low, high = _COLOUR_RANGE
    ax.pcolormesh(*edges, rates, cmap=shades, vmin=low, vmax=high, edgecolors="white", linewidth=1.5)
    ax.set_ylim(len(matrix.rows) - 0.5, -0.5)
    intervals = " Below each rate is its 95% interval." * with_intervals
    return theme.captioned(ax, "How often the row beats the column, in %", matrix.caption + intervals)


def _of_tournament(result: Tournament) -> _Matrix:
    pairings, order = result.pairings, best_first(result)
    cells = {}
    for each in result.summary.pairings:
        cells[each["b"], each["a"]] = for_opponent(each)
        cells[each["a"], each["b"]] = each
    entrants, opponents = set(pairings["a"]), set(pairings["b"])
    if entrants & opponents or len(order) == 2:
        entrants = opponents = set(order)  # Only a gauntlet has different rows and columns.
    compared = " Two agents are compared by pay-off cards left." * (result.rules.players > 2)
    rows, columns = ([name for name in order if name in side] for side in (entrants, opponents))
    return _Matrix(rows, columns, cells, basis(result) + compared + _counted(pairings))


def _of_levels(result: Tuning) -> _Matrix:
    if (matches := result.cross_play).empty:
        raise nothing_yet(result)
    cells = {(each["opponent"], each["level"]): for_opponent(each) for each in result.found.cross_play}
    rows, columns = (list(dict.fromkeys(matches[side])) for side in ("opponent", "level"))
    caption = f"Each level is on its own piles.{_counted(matches)} {result.found.note}"
    return _Matrix(rows, columns, cells, caption)


def _counted(matches: DataFrame) -> str:
    fewest, most = matches["games"].min(), matches["games"].max()
    games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return f" Each rate is from {games} games, and a draw counts half."


def _frame(ax: Axes | None, matrix: _Matrix, cell_width: float) -> Axes:
    rows, columns = theme.row_labels(ax, matrix.rows), theme.row_labels(ax, matrix.columns)
    least = theme.PHONE_WIDTH - inches(rows) - 0.4 if theme.is_for_phone(ax) else _LEAST_WIDTH
    width = min(max(cell_width * len(columns), least), _MOST_WIDTH)
    fits = inches(columns) <= width / len(columns) + 0.1
    if not fits and rows == columns:
        columns, fits = [str(number) for number in range(1, len(rows) + 1)], True
        rows = [f"{text}  [{number}]" for number, text in zip(columns, rows, strict=True)]
        columns = [f"[{number}]" if len(columns) <= _MOST_WITH_FIGURES else number for number in columns]
    height = _CELL_HEIGHT * max(len(rows), 3) + 1.5 + (0 if fits else inches(columns))
    ax = theme.canvas(ax, width + inches(rows) + 0.4, height)
    if isinstance(ax.figure, theme.PhoneSheet):  # Its figures need their room, so a large one is scrolled.
        ax.figure.set_figwidth(width + inches(rows) + 0.4)
    ax.set_yticks(range(len(rows)), rows)
    ax.set_xticks(range(len(columns)), columns, rotation=0 if fits else 90)
    ax.tick_params(length=0)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    return ax


def _write(ax: Axes, place: tuple[int, int], cell: Json, with_interval: bool) -> None:
    row, column = place
    write = partial(ax.text, column, ha="center", va="center", color="black", fontsize=theme.NORMAL)
    if with_interval:
        write(row - 0.12, in_hundredths(cell["win_rate"]), fontweight="bold")
        interval = f"{100 * cell['low']:.1f}\N{EN DASH}{100 * cell['high']:.1f}"
        write(row + 0.23, interval, fontsize=theme.SMALL - 1)
    else:
        write(row, in_hundredths(cell["win_rate"], 0))
