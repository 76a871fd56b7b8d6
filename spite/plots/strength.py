"""Ratings, on their own and against what they cost."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from spite.plots import theme
from spite.plots.subjects import basis, of_kind
from spite.plots.text import labels, shortened
from spite.runs.tournament import Tournament
from spite.support.display import duration
from spite.support.errors import InputError

_ROOM_FOR_FIGURES = 0.2  # Of the range of the ratings.
_TIME_MARGIN = 3.2  # A factor on each side, so that at least one power of ten is in view.


def ratings(result: Any, *, ax: Axes | None = None) -> Axes:
    """Elo ratings with their 95% intervals, best first."""
    result = of_kind(result, Tournament)
    table = result.ratings.dropna()
    names = list(table["agent"])
    ax, colour = theme.canvas_with_rows(ax, names), theme.colours(names)
    ax.axvline(0, color=theme.RULE, linewidth=1)
    for row, each in enumerate(table.to_dict("records")):
        half = (each["high"] - each["low"]) / 2
        ax.errorbar(
            each["elo"], row, xerr=half, fmt="o", color=colour[each["agent"]], capsize=4, linewidth=1.8
        )
        text = f"{each['elo']:+z.0f} ± {half:.{0 if half >= 3 else 1}f}" if half else "0"
        theme.note(ax, text.replace("-", "\N{MINUS SIGN}"), (each["high"], row), (8, 0))
    low, high = table["low"].min(), table["high"].max()
    span = max(high - low, 10)
    ax.set_xlim(low - span / 20, high + span * _ROOM_FOR_FIGURES * (3 if theme.is_for_phone(ax) else 1))
    zero = shortened(result.summary.anchor or "the average")
    caption = f"{basis(result)} Bars are 95% intervals."
    if len(table) < len(result.ratings):
        caption += " Agents that no games link to these are left out."
    return theme.captioned(ax, "Ratings", caption, f"Elo ({zero} is 0)")


def strength_vs_time(result: Any, *, ax: Axes | None = None) -> Axes:
    """Each agent's rating against its CPU time for a move."""
    result = of_kind(result, Tournament)
    table = result.ratings.dropna().merge(result.agents[["agent", "seconds_per_move"]])
    colour, marker = theme.colours(table["agent"]), theme.markers(table["agent"])
    table = table[table["seconds_per_move"] > 0]
    if table.empty:
        raise InputError(f"{result.folder}: the run has no timings")
    texts = labels(table["agent"])
    ax = theme.canvas_with_legend(ax, texts)
    handles = []
    for each in table.to_dict("records"):
        name, seconds = each["agent"], each["seconds_per_move"]
        ax.vlines(seconds, each["low"], each["high"], color=colour[name], linewidth=1.4)
        handles += ax.plot(
            seconds, each["elo"], marker[name], color=colour[name], markersize=9, mec="white", mew=0.5
        )
    ax.set_xscale("log")
    times = table["seconds_per_move"]
    ax.set_xlim(times.min() / _TIME_MARGIN, times.max() * _TIME_MARGIN)
    ax.xaxis.set_major_formatter(lambda seconds, _: duration(seconds * 1.000001).replace(".0", ""))
    ax.xaxis.set_minor_formatter(NullFormatter())
    theme.legend(ax, handles, texts)
    caption = f"{basis(result)} Bars are 95% intervals."
    return theme.captioned(ax, "Strength against time", caption, "CPU time a move", "Elo")
