"""Play searches at equal CPU time, and write results/search.md: python experiments/make_search.py

It takes about seven minutes on one core, and needs the `openspiel` extra.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from make_ratings import as_table

import spite
from spite import compiled
from spite.runs.matches import Match, play_matches
from spite.workers.workers import Workers

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "agents"))

from ismcts import ismcts  # noqa: E402
from openspiel_ismcts import ISMCTS  # noqa: E402

SEED = 3101
DEALS = {0.1: 400, 1: 120, 10: 25}  # By the milliseconds for a move.
TRIALS, CLOSE = 5, 0.15  # A budget is fitted in short matches on other deals, until its time is this close.


@compiled.policy
def determinized(view, legal, world, worlds=100, player="greedy", judge="lookahead"):
    """Sampling without a tree: every move is tried in the same worlds, and ends as a simulation does."""
    moves, trial = compiled.legal_moves(world, distinct=True), compiled.clone(world)
    totals = np.zeros(len(moves))
    for number in range(worlds):
        compiled.sample(world, number)
        for index in range(len(moves)):
            compiled.copy_into(trial, world)
            compiled.play(trial, moves[index])
            compiled.play_out(trial, player, 1 - compiled.turns_played(trial))
            totals[index] += compiled.evaluate(trial, judge, view["seat"])
    return moves[totals.argmax()]


# The agent, the parameter that is its budget, and the range of that.
SEARCHES = {
    "ISMCTS": (spite.load_agent(ismcts), "simulations", (1, 10**6)),
    "ISMCTS, textbook": (spite.load_agent(ismcts, textbook=True), "simulations", (1, 10**6)),
    "sampling of moves": (spite.load_agent(determinized), "worlds", (1, 10**6)),
    "sampling of plans": (spite.load_agent("montecarlo:evaluation=handwritten"), "worlds", (1, 4096)),
    "OpenSpiel's ISMCTS": (spite.load_agent(ISMCTS), "simulations", (2, 10**6)),
}
PAGE = """# Searches at equal time

How often does a search beat `greedy`, for the CPU time that it gets? `python experiments/make_search.py`
writes this page from {games:,} games under `classic` rules, and [the table as CSV](data/search.csv).

{table}

Each cell has the win rate with its 95% interval, the number of games, the budget, and the CPU time that a
move really took. Budgets are fitted to the times beforehand, on other deals, so another machine gets others.
A cell is empty where the smallest budget takes over twice the time.

- **ISMCTS** is [`agents/ismcts.py`](../agents/ismcts.py), information-set Monte Carlo tree search. In each
  simulation `greedy` finishes the turn, and the evaluation of `lookahead` values it. It ran {speed}
  simulations a second. A node passes on the value of its best move.
- **ISMCTS, textbook** is the same with `textbook=true`. A node passes on the value of each simulation,
  so the poor discards that it tries after a play count against that play. It learns to end its turn early.
- **Sampling of moves** is determinized sampling with the same rollouts and no tree, as in
  [the tutorial](../docs/tutorial-search.md). It tries every move in the same sampled deals, or *worlds*.
- **Sampling of plans** is the built-in `montecarlo:evaluation=handwritten`. It has the same evaluation, but
  lists whole turns and tries the best of them in worlds. It stops early once a plan is clearly best.
- **OpenSpiel's ISMCTS** is [its Python bot](../agents/openspiel_ismcts.py), with random rollouts to the end
  of the game. It has no evaluation and runs in Python, so this row compares tools and not algorithms.

For scale, `lookahead` lists the whole turn and samples nothing. It wins {lookahead}.
"""


def measure(workers, agent, deals, seed=SEED):
    match = Match(agent, spite.load_agent("greedy"), spite.Rules(), range(deals), seed)
    (result,) = play_matches(workers, [match])
    (low, high), milliseconds = result.rate.interval, 1000 * result.summary.tally.seconds_per_move(0)
    return {"games": match.games, "win_rate": result.rate.mean, "low": low, "high": high, "ms": milliseconds}


def rows_of(workers, search, scale):
    agent, unit, (least, most) = SEARCHES[search]
    budget = least

    def cost(deals):
        return measure(workers, agent.with_params(**{unit: budget}), deals, SEED + 1)["ms"]

    cheapest = taken = cost(2)
    for allowed, deals in DEALS.items():
        if cheapest > 2 * allowed:
            continue
        for _ in range(TRIALS):
            budget = int(np.clip(float(f"{budget * allowed / taken:.2g}"), least, most))
            taken = cost(max(deals // 30, 1))
            if abs(taken / allowed - 1) < CLOSE or budget == most:
                break
        found = measure(workers, agent.with_params(**{unit: budget}), max(round(deals * scale), 1))
        print(search, budget, found, file=sys.stderr)
        yield {"search": search, "allowed_ms": allowed, "budget": budget, "unit": unit} | found


def wins(row):
    return f"{row.win_rate:.0%} ({100 * row.low:.0f} to {100 * row.high:.0f})"


def page(results):
    rows, plain = results.iloc[:-1], results.iloc[-1]
    cells = {
        (row.search, row.allowed_ms): f"**{wins(row)}** of {row.games}; {row.budget:,.0f} {row.unit}, "
        f"{row.ms:.3g} ms"
        for row in rows.itertuples()
    }
    lines = [["search", *(f"{allowed} ms" for allowed in DEALS)], ["---"] * (len(DEALS) + 1)]
    lines += [[search, *(cells.get((search, allowed), "") for allowed in DEALS)] for search in SEARCHES]
    speeds = (1000 * rows["budget"] / rows["ms"])[rows["search"] == "ISMCTS"].round(-4)
    return PAGE.format(
        games=results["games"].sum(),
        table=as_table(lines),
        speed=f"{speeds.min():,.0f} to {speeds.max():,.0f}",
        lookahead=f"{wins(plain)} with {1000 * plain.ms:.1f} µs a move",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the games to play")
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    options = parser.parse_args()
    with Workers(jobs=1) as workers:
        rows = [row for search in SEARCHES for row in rows_of(workers, search, options.scale)]
        rows.append({"search": "lookahead"} | measure(workers, spite.load_agent("lookahead"), 1000))
    results = pd.DataFrame(rows)
    (options.out / "data").mkdir(parents=True, exist_ok=True)
    results.to_csv(options.out / "data/search.csv", index=False, float_format="%.5g")
    (options.out / "search.md").write_text(page(results), "utf-8")


if __name__ == "__main__":
    main()
