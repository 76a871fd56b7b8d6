"""Rate the built-in agents, and write the rating list into results/: python experiments/make_ratings.py

The games go to runs/ratings, and running it again goes on from there.
"""

import argparse
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import spite
from spite import plots
from spite.runs.ratings.suites import SUITES as ALL_SUITES

ROOT = Path(__file__).resolve().parent.parent
SUITES = tuple(ALL_SUITES)
ON_EVERY_SUITE = ("expert", "learned", "hard", "lookahead", "medium", "casual", "greedy", "easy", "random")
# Sampling worlds takes a hundred times as long, so those agents get one suite and a wider interval.
SLOW, SLOW_PRECISION = ("master", "montecarlo"), 30
PAGE = """# The rating list

Each figure is what [`spite rate AGENT --suite SUITE`](../docs/analysis.md#one-number-to-cite) prints: an
Elo rating with its 95% interval, on a scale where `greedy` is 0. `python experiments/make_ratings.py`
writes this page from {games:,} games, and [the table as CSV](data/ratings.csv).

{table}

`master` and `montecarlo` are slow, so they are rated with `--precision {precision}` on one suite. An agent
that is itself one of a suite's opponents meets its own copy, so it gets very nearly the rating that the suite
fixes for it. A star marks a rating that does not explain the results against every opponent. Times are from
`{suite}`, on one core of the machine in [performance](../docs/performance.md).

![Elo on the classic suite against CPU time for a decision](ratings.png)

## The suites

The first three have the rules of their preset. `four-players-1` has `traditional` rules. There the agent
and its opponent take two seats each, and to beat a player is to have fewer pay-off cards left. These are
the opponents' fixed ratings, from the 198,000 games of [`fix_suites.py`](../experiments/fix_suites.py):

{suites}
"""


def rate_all(folder, jobs):
    wanted = [(agent, SUITES[0], {"precision": SLOW_PRECISION}) for agent in SLOW]
    wanted += [(agent, suite, {}) for agent in ON_EVERY_SUITE for suite in SUITES]
    rows = []
    for agent, suite, options in wanted:
        found = spite.rate(agent, suite=suite, out=folder / suite / agent, jobs=jobs, **options)
        rows.append(
            {"agent": agent, "suite": suite, "elo": found.elo, "error": found.interval[1] - found.elo}
            | {"games": found.played, "transitive": found.transitive, "seconds": found.seconds_per_move}
        )
    return pd.DataFrame(rows)


def markdown(ratings, first):
    cells = {
        (row.agent, row.suite): f"{row.elo:+z.0f} ± {row.error:.0f}{'' if row.transitive else ' *'}"
        for row in ratings.itertuples()
    }
    lines = [["agent", *SUITES, "CPU time for a decision"], ["---", *["---:"] * (len(SUITES) + 1)]]
    for row in first.itertuples():
        cost = f"{float(f'{row.seconds * 1e6:.2g}'):,g} µs"
        lines.append([f"`{row.agent}`", *(cells.get((row.agent, suite), "") for suite in SUITES), cost])
    return as_table(lines)


def suites_table():
    opponents = [f"`{name}`" for name in ALL_SUITES[SUITES[0]].ratings]
    rows = [[f"`{name}`", *map(str, ALL_SUITES[name].ratings.values())] for name in SUITES]
    return as_table([["suite", *opponents], ["---", *["---:"] * len(opponents)], *rows])


def as_table(lines):
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def draw(first, path):
    figure = Figure(figsize=(7, 5), layout="constrained")
    ax, colours = plots.style(figure.add_subplot()), plots.colours(first["agent"])
    for row in first.itertuples():
        ax.errorbar(row.seconds * 1e6, row.elo, row.error, fmt="o", color=colours[row.agent], capsize=3)
        # A neighbour of the same strength that costs more takes the right-hand side.
        costs_a_little_more = (first["seconds"] / row.seconds).between(1, 10, inclusive="neither")
        left = ((first["elo"] - row.elo).abs().lt(40) & costs_a_little_more).any()
        place = {"xytext": (-8 if left else 8, 0), "textcoords": "offset points", "va": "center"}
        ax.annotate(row.agent, (row.seconds * 1e6, row.elo), ha="right" if left else "left", **place)
    ax.set(xscale="log", xlabel="CPU time for a decision, in microseconds", ylabel="Elo (greedy is 0)")
    ax.margins(x=0.2)
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.set_title(f"Strength against cost, on {SUITES[0]}", fontweight="bold")
    figure.savefig(path, dpi=120)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "ratings")
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    ratings = rate_all(options.runs, options.jobs)
    first = ratings[ratings["suite"] == SUITES[0]].sort_values("elo", ascending=False)
    (options.out / "data").mkdir(parents=True, exist_ok=True)
    ratings.to_csv(
        options.out / "data" / "ratings.csv", index=False, float_format="%.4g", lineterminator="\n"
    )
    draw(first, options.out / "ratings.png")
    about = {
        "games": ratings["games"].sum(),
        "precision": SLOW_PRECISION,
        "suite": SUITES[0],
        "suites": suites_table(),
    }
    (options.out / "ratings.md").write_text(PAGE.format(table=markdown(ratings, first), **about), "utf-8")
