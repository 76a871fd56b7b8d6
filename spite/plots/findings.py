"""Pictures of an analysis and of a rating."""

from typing import Any

from matplotlib.axes import Axes

from spite.analysis.analysis import Analysis
from spite.plots import theme
from spite.plots.subjects import nothing_yet, of_kind
from spite.plots.text import shortened
from spite.runs.ratings.rating import Rating
from spite.stats.rates import win_rate_of
from spite.support.errors import InputError

_OWN, _OTHERS, _LUCK = "#d55e00", "#0072b2", "#b5b5b5"
_CAUSES = {
    "mistake": ("its mistakes", _OWN),
    "others": ("others' mistakes", _OTHERS),
    "luck": ("luck", _LUCK),
}
_MARGIN = 100  # Elo beside the outermost opponents.


def mistakes(analysis: Analysis, *, ax: Axes | None = None) -> Axes:
    """The cards that an agent loses a game to each kind of mistake."""
    kinds = of_kind(analysis, Analysis).kinds
    ax = theme.canvas_with_rows(ax, [kind.replace("_", " ") for kind in kinds["kind"]])
    errors = (kinds["high"] - kinds["low"]).fillna(0) / 2
    ax.barh(range(len(kinds)), kinds["loss_per_game"], 0.6, xerr=errors, color=_OWN, ecolor=theme.INK)
    caption = f"{analysis.loss_per_game:z.1f} cards a game in all, over {analysis.games:,} games."
    title = f"What {shortened(analysis.agent)} loses by"
    return theme.captioned(ax, title, f"{caption} Lines are 95% intervals.", "pay-off cards lost a game")


def winning_chance(analysis: Analysis, *, ax: Axes | None = None) -> Axes:
    """The winning chance in the game of the worst decision, or the one game that was analysed.

    From each turn of the agent to its next, the line moves by its mistakes, by the others' and by luck.
    """
    turns, found = of_kind(analysis, Analysis).course, analysis.to_dict()
    game, players = found["course"], found["rules"]["players"]
    if turns.empty:
        raise InputError(f"{analysis.agent} had no turn in game {game['game']}")
    texts = [f"{label}: {turns[cause].sum():+z.0%}" for cause, (label, _) in _CAUSES.items()]
    ax, handles = theme.canvas_with_legend(ax, texts), []
    step = players / len(_CAUSES)
    x, y = turns["turn"], turns["chance"]
    for cause, (_, colour) in _CAUSES.items():
        look: dict[str, Any] = {"color": colour, "linewidth": 1.6 if cause == "luck" else 2.8}
        lines = ax.plot([x, x + step], [y, y + turns[cause]], solid_capstyle="round", clip_on=False, **look)
        handles.append(lines[0])
        x, y = x + step, y + turns[cause]
    theme.baseline(ax, 1 / players)
    theme.in_percent(ax)
    ax.set(xlim=(0, None), ylim=(0, 1))
    theme.whole_ticks(ax.xaxis)
    theme.legend(ax, handles, [text.replace("-", "\N{MINUS SIGN}") for text in texts])
    title = f"The winning chance of {shortened(analysis.agent)} in game {game['game']}"
    caption = f"As seen from seat {game['seat']}, if everybody played well from then on."
    return theme.captioned(ax, title, caption, "turn", "chance of winning")


def rating(result: Any, *, ax: Axes | None = None) -> Axes:
    """A rated agent's win rate against each opponent, and the curve that its rating predicts."""
    result = of_kind(result, Rating)
    if not result.played:
        raise nothing_yet(result)
    rows, ax = result.opponents, theme.canvas(ax)
    elos = range(int(rows["elo_b"].min()) - _MARGIN, int(rows["elo_b"].max()) + _MARGIN)
    ax.plot(elos, [win_rate_of(result.elo - elo) for elo in elos], color=theme.MUTED, linewidth=1)
    for row in rows.to_dict("records"):
        ax.vlines(row["elo_b"], row["low"], row["high"], color=_OTHERS)
        ax.plot(row["elo_b"], row["win_rate"], "o", color=_OTHERS, clip_on=False)
        theme.note(ax, row["b"], (row["elo_b"], row["high"]), (3, 3), rotation=30, va="baseline")
    theme.in_percent(ax)
    ax.set(ylim=(0, 1.2), yticks=[0, 0.25, 0.5, 0.75, 1])
    title = f"{shortened(result.agent)}: {result.elo:+z.0f} Elo on {result.suite}"
    caption = f"{result.played:,} games. Bars are 95% intervals, and the curve is what the rating predicts."
    return theme.captioned(ax, title, caption, "the opponent's Elo (greedy is 0)", "wins")
