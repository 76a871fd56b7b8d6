"""The calibration curves of a tuning run."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from spite.plots.subjects import nothing_yet, of_kind
from spite.plots.text import labels, shortened
from spite.plots.theme import SMALL, canvas_with_legend, captioned, colours, in_percent, legend, markers
from spite.tuning.tuning import Tuning

_LEAST_DOT, _LARGEST_DOT = 8, 70  # Areas, in square points.


def calibration(result: Any, *, ax: Axes | None = None) -> Axes:
    """The reference's win rate along the dial, with each level's target and where it was met."""
    result = of_kind(result, Tuning)
    dial, column, targets = result.found.dial, result.found.value_column, result.targets
    points, curve, levels = (
        table.rename(columns={column: "value"}) for table in (result.points, result.curve, result.levels)
    )
    if points.empty:
        raise nothing_yet(result)
    piles = {name: each["rules"]["payoff"] for name, each in result.manifest["levels"].items()}
    texts = labels(f"{name}, piles of {piles[name]}" for name in targets)
    ax, handles = canvas_with_legend(ax, texts), []
    points["area"] = np.maximum(_LARGEST_DOT * points["games"] / points["games"].max(), _LEAST_DOT)
    rising = curve["win_rate"].cov(curve["value"]) > 0
    confirmed = {each["level"]: each for each in levels.to_dict("records")}
    for (name, colour), marker in zip(colours(targets).items(), markers(targets).values(), strict=True):
        dots, fit = points[points["level"] == name], curve[curve["level"] == name]
        ax.scatter(dots["value"], dots["win_rate"], dots["area"], color=colour, alpha=0.45, linewidths=0)
        ax.plot(fit["value"], fit["win_rate"], color=colour, linewidth=2)
        _draw_target(ax, targets[name], colour, rising=rising)
        handles += ax.plot([], [], marker=marker, color=colour, linewidth=2)
        if level := confirmed.get(name):
            ax.vlines(level["value"], level["low"], level["high"], color=colour, zorder=4)
            ax.plot(
                level["value"], level["win_rate"], marker, color=colour, markersize=10, mec="white", zorder=5
            )
    margin = 0.02 * (dial.high - dial.low)
    ax.set(xlim=(dial.low - margin, dial.high + margin), ylim=(0, 1))
    if dial.whole:
        ax.locator_params(axis="x", integer=True)
    in_percent(ax)
    legend(ax, handles, texts)
    caption = (
        f"Dots are the {points['games'].sum():,} games that the curves are fitted to. "
        f"Large marks are the confirmed levels. {result.found.note}"
    )
    return captioned(
        ax, "Calibration", caption, shortened(dial.name), f"wins of {shortened(result.reference)}"
    )


def _draw_target(ax: Axes, target: float, colour: str, *, rising: bool) -> None:
    ax.axhline(target, color=colour, linewidth=1, linestyle=(0, (4, 3)))
    # Where the curves fall, a high target has room on the right and a low one on the left.
    x, side = (0.99, "right") if (target >= 0.5) != rising else (0.01, "left")
    text, across = f"target {100 * target:g}%", ax.get_yaxis_transform()
    ax.text(x, target + 0.008, text, transform=across, ha=side, va="bottom", fontsize=SMALL)
