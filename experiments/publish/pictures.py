"""The pictures of the page. Most are the library's own; the ladder and the advice are drawn here."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from publish.findings import EVEN, PILES, USUAL_PILE
from publish.measures import cell, ladder_ratings
from spite import plots

INK, MUTED = "#222222", "#666666"
DOTS_AN_INCH = 140
BAR, ARROW = 0.32, 45  # Half a bar's height in rows, and the length of an arrowhead in Elo.
WHAT_THEY_ARE = {
    "montecarlo": "samples the hidden cards",
    "learned": "search with a network",
    "lookahead": "searches the whole turn",
    "casual": "a model, not fitted to people",
    "greedy": "one move at a time",
    "random": "any legal move",
} | dict.fromkeys(("easy", "medium", "hard"), "tuned level")


def draw_all(runs, folder):
    figures = {
        "ladder": ladder(runs),
        "win-rates": _sheet(plots.win_rates, cell(runs["ladder"], payoff=USUAL_PILE), (7.6, 5.4)),
        "luck": _sheet(plots.sweep, runs["luck"]),
        "advice": advice(runs["advice"]),
        "budget": _sheet(plots.sweep, runs["budget"]),
        "skill": _sheet(plots.sweep, runs["skill"]),
        "calibration": _sheet(plots.calibration, runs["levels"], (8, 4.6)),
    }
    for name, figure in figures.items():
        figure.savefig(folder / f"{name}.png", dpi=DOTS_AN_INCH, bbox_inches="tight", pad_inches=0.2)


def _sheet(plot, result, size=(8, 3.8)):
    return plot(result, ax=Figure(size, layout="constrained").add_subplot()).figure


def ladder(runs):
    ratings = ladder_ratings(runs)
    agents = list(ratings.query("payoff == @USUAL_PILE")["agent"])
    # random is so far below the rest that its bar would leave them no room, so it runs off the edge.
    limits = ratings.query("agent != 'random'")["low"].min() - 2 * ARROW, ratings["high"].max() * 1.3
    figure = Figure((10, 5.2), layout="constrained")
    panels = figure.subplots(1, len(PILES), sharex=True, sharey=True, gridspec_kw={"wspace": 0.05})
    for ax, size in zip(panels, PILES, strict=True):
        _rungs(ax, ratings[ratings["payoff"] == size].set_index("agent").loc[agents], limits)
        ax.set_title(f"piles of {size}", fontsize=11, color=INK)
    place = {"transform": panels[0].get_yaxis_transform(), "ha": "right"}
    for row, agent in enumerate(agents):
        panels[0].text(-0.05, row, agent, va="baseline", fontsize=11.5, fontweight="bold", color=INK, **place)
        panels[0].text(-0.05, row + 0.09, WHAT_THEY_ARE[agent], va="top", fontsize=8.5, color=MUTED, **place)
    games = runs["ladder"].played + runs["montecarlo"].played
    figure.suptitle("Who plays Spite and Malice best?", fontsize=15, fontweight="bold", color=INK)
    note = f"Elo above greedy, with 95% intervals, from {games:,} games under the classic rules"
    figure.supxlabel(note, fontsize=9.5, color=MUTED)
    return figure


def _rungs(ax, ratings, limits):
    plots.style(ax)
    for row, (agent, colour) in enumerate(plots.colours(ratings.index).items()):
        elo, low, high = ratings.loc[agent, ["elo", "low", "high"]]
        end, tip = (elo, elo) if elo > limits[0] else (limits[0] + ARROW, limits[0])
        ax.fill([0, end, tip, end, 0], [row - BAR, row - BAR, row, row + BAR, row + BAR], color=colour, lw=0)
        ax.plot([low, high], [row, row], color=INK, linewidth=1.2, solid_capstyle="butt")
        text = f"{elo:+.0f}".replace("-", "\N{MINUS SIGN}") if round(elo) else "0"
        ax.annotate(text, (max(high, 0), row), (5, 0), textcoords="offset points", va="center", color=INK)
    ax.axvline(0, color=MUTED, linewidth=0.8)
    ax.set(xlim=limits, ylim=(len(ratings) - 0.4, -0.6), yticks=[])
    ax.spines["left"].set_visible(False)


def advice(run):
    table = run.pairings
    table[["piece", "way"]] = table["a"].str.split(": ", expand=True)
    pieces = list(table.query("way == 'ignored'").sort_values("win_rate")["piece"])
    ax = plots.style(Figure((8, 3.6), layout="constrained").add_subplot())
    for way, colour, marker, shift in (
        ("ignored", "#bb5566", "o", -0.13),
        ("overdone", "#004488", "s", 0.13),
    ):
        found = table[table["way"] == way].set_index("piece").loc[pieces]
        rows = [row + shift for row in range(len(pieces))]
        ax.hlines(rows, found["low"], found["high"], color=colour)
        ax.plot(found["win_rate"], rows, marker, color=colour, label=way)
    ax.axvline(EVEN, color=MUTED, linewidth=0.8, linestyle=(0, (4, 3)))
    ax.set_yticks(range(len(pieces)), pieces)
    ax.set_ylim(len(pieces) - 0.5, -0.5)
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    ax.set_title(run.title, fontweight="bold", color=INK)
    ax.set_xlabel(
        f"wins against the usual lookahead\n{run.played:,} games; bars are 95% intervals", color=INK
    )
    return ax.figure
