"""Measure the figures of docs/analysis.md: python experiments/prove_analysis.py flaws|ladder|chances

The flaws were measured with --games 12. The games go to runs/analysis.
"""

import argparse
from pathlib import Path

import flawed
import numba
import numpy as np
import pandas as pd
from scipy.optimize import minimize

import spite
from spite import toolkit
from spite.analysis import chances as model
from spite.analysis.endings import may_end
from spite.analysis.judge import TurnJudge

OPPONENT = "expert"
LADDER = ("greedy", "casual", "lookahead", "learned", "expert")
FLAWS = ("missed_win", "missed_play", "king", "gift", "discard")
LONG_MATCH = 400
BANDS = (-1, 0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5)  # Of the chance of the side that is behind.


def analysed(agent, name, played, options):
    folder = options.runs / name
    entrants = {name: agent, "opponent": OPPONENT}
    run = spite.run_tournament(entrants, games=played, record=options.games, out=folder, jobs=options.jobs)
    return run, spite.analyse(run, name, games=options.games, worst=0, jobs=options.jobs)


def flaws(options):
    """Is a planted flaw named first?"""
    rows = {}
    for name in FLAWS:
        _, found = analysed(getattr(flawed, name), name, options.games, options)
        rows[name] = found.kinds.set_index("kind")["loss_per_game"]
    print(pd.DataFrame(rows).T.round(2))


def ladder(options):
    """Does a card of loss cost a card of lead?"""
    rows = []
    for name in LADDER:
        run, found = analysed(name, name, LONG_MATCH, options)
        games = run.games()
        leads = (games["left_1"] - games["left_0"]).where(
            games["agent_0"] == name, games["left_0"] - games["left_1"]
        )
        loss = {"loss": found.loss_per_game, "loss ±": found.interval[1] - found.loss_per_game}
        rows.append(
            {
                "agent": name,
                **loss,
                "lead": leads.mean(),
                "lead ±": 1.96 * leads.groupby(games["deal"]).mean().sem(),
            }
        )
    table = pd.DataFrame(rows)
    slope, intercept = np.polyfit(table["loss"], table["lead"], 1)
    print(table.round(2))
    print(f"lead = {intercept:.2f} {slope:+.2f} * loss, r = {table['loss'].corr(table['lead']):.3f}")


def self_play(seeds, describe):
    """At every fifth turn of self-play: the seed, what `describe` says, and the mover's result."""
    rows = []
    for seed in seeds:
        game, turns = spite.Game(seed=seed), []
        while not game.over:
            turns.append((game.to_move, describe(game)))
            toolkit.play_out(game, agent=OPPONENT, turns=5)
        winner = game.result.winner
        rows += [(seed, said, 0.5 if winner < 0 else float(winner == seat)) for seat, said in turns]
    return pd.DataFrame(rows, columns=["seed", "said", "won"]).dropna()


@numba.njit
def logistic_odds(value, view):
    """The logarithm of the odds before they are drawn in."""
    spread = model.spread_of(view)
    return model.split_value(value, spread)[0] / spread


def open_odds(game):
    """None where the judge does not ask the network."""
    plan = toolkit.plans(game.view(), agent=OPPONENT, limit=1)[0]
    is_open = plan.verdict == "open" and not may_end(game)
    return logistic_odds(plan.value, game.record["view"]) if is_open else None


def chances(options):
    """Fit how far the odds are drawn in, and see how often the judge's chances come true in other games."""
    fitted = self_play(range(4000), open_odds)

    def surprise(constants):
        slope, bend = constants
        log_odds = slope * bend * np.arcsinh(fitted["said"] / bend)
        return np.mean(np.logaddexp(0, log_odds) - fitted["won"] * log_odds)

    shipped = model.ODDS_SLOPE, model.ODDS_BEND
    print("fitted", minimize(surprise, shipped, method="Nelder-Mead").x.round(2), "shipped", shipped)
    table = self_play(range(4000, 8000), TurnJudge().chance)
    ahead = table["said"] > 0.5
    table.loc[ahead, ["said", "won"]] = 1 - table.loc[ahead, ["said", "won"]]
    for band, rows in table.groupby(pd.cut(table["said"], BANDS), observed=True):
        residuals = (
            (rows["won"] - rows["won"].mean()).groupby(rows["seed"]).sum()
        )  # A game's turns are alike.
        error = 1.96 * np.sqrt((residuals**2).sum()) / len(rows)
        print(
            band, len(rows), f"given {rows['said'].mean():.1%}, scored {rows['won'].mean():.1%} ± {error:.1%}"
        )


if __name__ == "__main__":
    proofs = {proof.__name__: proof for proof in (flaws, ladder, chances)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proof", choices=proofs)
    parser.add_argument("--games", type=int, default=24, help="games to judge of each agent")
    parser.add_argument("--runs", type=Path, default=Path("runs/analysis"))
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    proofs[options.proof](options)
