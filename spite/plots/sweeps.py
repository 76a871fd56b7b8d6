"""An experiment's results along one of its swept columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from spite.plots import theme
from spite.plots.subjects import caveat, of_kind
from spite.plots.text import inches, labels, shortened
from spite.runs.experiments.experiment import Experiment
from spite.support.display import DataFrame
from spite.support.errors import InputError, unknown
from spite.support.parameters import as_typed
from spite.support.values import choice

_MOST_PAIRINGS = 6  # With more, ratings are easier to read than win rates.
_MOST_TICKS, _CHARACTERS_ACROSS = 18, 54
_LEGEND_WIDTH, _NAME_LENGTH = 44, 26  # Characters.
_LOG_RANGE = 16  # Values that span this factor, in growing steps, get a logarithmic axis.
_DODGE = 0.5  # The share of a category's width over which its points are spread.


@dataclass(frozen=True)
class _Measure:
    label: str
    table: str  # Empty for what belongs to a game, and so to both its agents.
    bounds: tuple[str, str] | None = None
    is_share: bool = False


_MEASURES = {
    "win_rate": _Measure("win rate", "pairings", ("low", "high"), is_share=True),
    "elo": _Measure("Elo", "ratings", ("low", "high")),
    "first_win_rate": _Measure("wins of the first player", "pairings", ("first_low", "first_high"), True),
    "score": _Measure("mean score", "agents"),
    "turns": _Measure("mean turns in a game", ""),
    "stock_share": _Measure("games that end on the stock", "", is_share=True),
}


@dataclass(frozen=True)
class _Line:
    name: str
    agent: str
    points: DataFrame


def sweep(
    experiment: Any,
    *,
    x: str | None = None,
    y: str | None = None,
    where: Mapping[str, Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """``y`` against the swept column ``x``, with a line for each pairing or agent and each other setting.

    ``y`` is win_rate, elo, first_win_rate, score, turns or stock_share. ``where`` keeps only the cells
    with those settings. By default ``x`` is the column with the most values, and ``y`` is the win rate, or
    the rating if there are many pairings.
    """
    experiment = of_kind(experiment, Experiment)
    if not experiment.sweep:
        raise InputError(f"{experiment.folder}: the experiment sweeps nothing")
    x = main_column(experiment) if x is None else _swept(experiment, x)
    y = main_measure(experiment) if y is None else choice("y", y, tuple(_MEASURES))
    measure, where = _MEASURES[y], dict(where or {})
    source = measure.table or ("pairings" if main_measure(experiment) == "win_rate" else "agents")
    table = _selected(experiment, source, where)
    if y == "stock_share":
        table = table.assign(stock_share=table["by_stock"] / table["games"])
    others = [name for name in experiment.sweep if name != x and table[name].nunique() > 1]
    lines = _lines(table, others)
    texts = labels((line.name for line in lines), _LEGEND_WIDTH)
    ax = theme.canvas_with_legend(ax, texts)
    theme.legend(ax, _draw(ax, lines, experiment.sweep[x], (x, y), _colours(experiment, lines)), texts)
    if measure.is_share:
        theme.in_percent(ax)
    if y == "win_rate":
        theme.baseline(ax, 0.5)
    games = sum(cell.played for settings, cell in experiment.cells if where.items() <= settings.items())
    caption = ", ".join([f"{games:,} games{'' if experiment.finished else ' so far'}", *_settings(where)])
    notes = caveat(experiment.agents["agent"]) + " Bars are 95% intervals." * bool(measure.bounds)
    return theme.captioned(ax, shortened(experiment.title, 110), f"{caption}.{notes}", x, measure.label)


def main_column(experiment: Experiment) -> str:
    values = experiment.sweep
    return max(values, key=lambda name: (len(values[name]), _are_numbers(values[name])))


def main_measure(experiment: Experiment) -> str:
    return "win_rate" if len(experiment.pairings.groupby(["a", "b"])) <= _MOST_PAIRINGS else "elo"


def _swept(experiment: Experiment, name: str) -> str:
    if name not in experiment.sweep:
        raise unknown("swept column", str(name), experiment.sweep)
    return name


def _selected(experiment: Experiment, name: str, where: Mapping[str, Any]) -> DataFrame:
    table = getattr(experiment, name)
    for column, value in where.items():
        table = table[table[_swept(experiment, column)] == value]
    if table.empty:
        raise InputError(f"no cell with games has {', '.join(_settings(where))}")
    return table


def _settings(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {as_typed(value)}" for name, value in settings.items()]


def _lines(table: DataFrame, others: list[str]) -> list[_Line]:
    who = ["agent"] if "agent" in table else ["a", "b"]
    lines = []
    for _, points in table.groupby([*who, *others], sort=False):
        first = points.to_dict("records")[0]
        name = " v ".join(shortened(first[side], _NAME_LENGTH if who[1:] else _LEGEND_WIDTH) for side in who)
        settings = _settings({column: first[column] for column in others})
        lines.append(_Line(", ".join([name, *settings]), first[who[0]], points))
    return lines


def _colours(experiment: Experiment, lines: Sequence[_Line]) -> list[str]:
    """A line has its agent's colour. If all are the same agent's, colour is free to tell them apart."""
    if len(lines) > 1 and len({line.agent for line in lines}) == 1:
        return [colour for colour, _ in zip(cycle(theme.SERIES_COLOURS), lines)]
    colour = theme.colours(experiment.agents["agent"])
    return [colour[line.agent] for line in lines]


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def _draw(
    ax: Axes, lines: Sequence[_Line], values: list[Any], columns: tuple[str, str], shades: list[str]
) -> list[Any]:
    (x, y), numbers, handles = columns, _are_numbers(values), []
    for index, (line, colour, marker) in enumerate(zip(lines, shades, cycle(theme.MARKERS))):
        points = line.points.sort_values(x) if numbers else line.points
        dodge = _DODGE * ((index + 0.5) / len(lines) - 0.5)
        places = points[x] if numbers else [values.index(value) + dodge for value in points[x]]
        dashes = ("-", "--", ":", "-.")[shades[:index].count(colour) % 4] if numbers else "none"
        handles += ax.plot(places, points[y], color=colour, marker=marker, linestyle=dashes, markersize=5)
        if bounds := _MEASURES[y].bounds:
            ax.vlines(places, points[bounds[0]], points[bounds[1]], color=colour, linewidth=1.2)
    (_mark_numbers if numbers else _mark_categories)(ax, values)
    return handles


def _mark_numbers(ax: Axes, values: list[Any]) -> None:
    values = sorted(values)
    steps = np.diff(np.array(values, float))
    if values[0] > 0 and values[-1] >= _LOG_RANGE * values[0] and steps[-1] >= _LOG_RANGE / 2 * steps[0]:
        ax.set_xscale("log")
        ax.xaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_formatter("{x:g}")
        steps = np.diff(np.log(values))
    across = _CHARACTERS_ACROSS / (2 if theme.is_for_phone(ax) else 1)
    room = min(_MOST_TICKS, across / max(len(f"{value:g} ") for value in values))
    if steps.min(initial=np.inf) * room >= steps.sum():
        ax.set_xticks(values, [f"{value:g}" for value in values])
    elif ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=all(isinstance(each, int) for each in values)))


def _mark_categories(ax: Axes, values: list[Any]) -> None:
    texts = labels(map(as_typed, values), width=16)
    crowded = inches(texts) * len(texts) > (theme.PHONE_WIDTH if theme.is_for_phone(ax) else theme.WIDTH) - 1
    ax.set_xticks(range(len(values)), texts, rotation=90 if crowded else 0)
    ax.set_xlim(-0.5, len(values) - 0.5)
    ax.grid(False, axis="x")
