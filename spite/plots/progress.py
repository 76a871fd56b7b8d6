"""Runs that go on step by step: a sequential test, a training, an optimization."""

from typing import Any

from matplotlib.axes import Axes

from spite.optimizing.optimization import Optimization
from spite.plots import theme
from spite.plots.subjects import basis, nothing_yet, of_kind
from spite.plots.text import shortened
from spite.runs.comparison import Comparison
from spite.runs.summary_text import rules_text
from spite.training.training import Training


def evidence(result: Any, *, ax: Axes | None = None) -> Axes:
    """A comparison's log-likelihood ratio, on its way to one of its bounds."""
    result = of_kind(result, Comparison)
    ax, trace, (lower, upper) = theme.canvas(ax), result.trace, result.bounds
    a, b = result.a, result.b
    colour, test = theme.colours([a, b])[a], result.manifest["test"]
    ax.plot([0, *trace["games"]], [0, *trace["llr"]], "o-", color=colour, linewidth=1.8, markevery=[-1])
    ends = ((upper, f"more than {test['elo0']:g} Elo", 1), (lower, f"less than {test['elo1']:g} Elo", -1))
    for bound, lead, side in ends:
        theme.baseline(ax, bound)
        theme.note(ax, f"a lead of {lead}", (0, bound), (6, 8 * side), xycoords=ax.get_yaxis_transform())
    ax.set_xlim(left=0)
    ax.set_ylim(min(1.35 * lower, 1.1 * result.llr), max(1.35 * upper, 1.1 * result.llr))
    _count_along(ax)
    title = f"{shortened(a)} against {shortened(b)}: {result.verdict}"
    caption = f"{basis(result)} A lead of {test['elo1']:g} Elo is weighed against one of {test['elo0']:g}."
    return theme.captioned(ax, title, caption, "games", "log-likelihood ratio")


def learning_curve(result: Any, *, ax: Axes | None = None) -> Axes:
    """The win rate in the course of a training or an optimization."""
    result = of_kind(result, Training, Optimization)
    return _training(result, ax) if isinstance(result, Training) else _optimization(result, ax)


def _training(result: Training, ax: Axes | None) -> Axes:
    if (curve := result.curve).empty:
        raise nothing_yet(result)
    ax, colour = theme.canvas(ax), theme.colours(["learned"])["learned"]
    ax.fill_between(curve["games"], curve["low"], curve["high"], color=colour, alpha=0.18, linewidth=0)
    ax.plot(curve["games"], curve["win_rate"], "o-", color=colour, markersize=4)
    ax.set_xlim(left=0)
    _as_win_rates(ax)
    caption = f"Each point is a test of {curve['test_games'].iloc[-1]:,} games. The band is the 95% interval."
    return theme.captioned(
        ax, "Learning curve", caption, "games learnt from", f"wins against {result.opponent}"
    )


def _optimization(result: Optimization, ax: Axes | None) -> Axes:
    if (history := result.history).empty:
        raise nothing_yet(result)
    name, games = result.manifest["agent"]["name"], result.manifest["games"]
    ax, colour = theme.canvas(ax), theme.colours([name])[name]
    label = "the candidates' mean"
    ax.plot(history["generation"], history["win_rate"], "o-", color=colour, markersize=4, label=label)
    caption = f"{games:,} games a candidate, {rules_text(result.rules)}."
    if found := result.confirmation:
        last, (low, high) = history["generation"].iloc[-1], found["interval"]
        ax.plot([last, last], [low, high], color=theme.INK)
        ax.plot(last, found["win_rate"], "D", color=theme.INK, label="the result, on fresh deals")
        caption += f" The result played {found['games']:,}; its bar is the 95% interval."
    ax.legend(frameon=False, fontsize=theme.SMALL, labelcolor=theme.MUTED)
    _as_win_rates(ax)
    against = shortened(", ".join(result.manifest["against"]))
    title = f"Optimizing {shortened(name)}"
    return theme.captioned(ax, title, caption, "generation", f"wins against {against}")


def _as_win_rates(ax: Axes) -> None:
    theme.baseline(ax, 0.5)
    theme.in_percent(ax)
    _count_along(ax)


def _count_along(ax: Axes) -> None:
    theme.whole_ticks(ax.xaxis, most=6)
    ax.xaxis.set_major_formatter("{x:,.0f}")
