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

OPPONENT = "expert"
LADDER = ("easy", "greedy", "lookahead", "learned", "expert")
FLAWS = ("missed_win", "missed_play", "king", "gift", "discard")
LONG_MATCH = 400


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


def self_play(seeds):
    """At every seventh turn: the network's value, what is left of the game, and the mover's result."""
    rows = []
    for seed in seeds:
        game, turns = spite.Game(seed=seed), []
        while not game.over:
            view = game.view()
            fewest = min(player["payoff_size"] for player in view["players"])
            value = toolkit.plans(view, agent=OPPONENT, limit=1)[0].value
            turns.append((view["seat"], value, fewest, view["stock_size"]))
            toolkit.play_out(game, agent=OPPONENT, turns=7)
        winner = game.result.winner
        rows += [(*turn, 0.5 if winner < 0 else float(winner == seat)) for seat, *turn in turns]
    return np.array(rows).T


@numba.vectorize
def chance_of(value, spread):
    return model.split_value(value, spread)[1]


def predicted(constants, values, fewest, stock):
    at_the_end, per_payoff_card, per_stock_card = np.abs(constants)
    spreads = np.sqrt(at_the_end + np.minimum(per_payoff_card * fewest, per_stock_card * stock))
    return chance_of(values, spreads)


def chances(options):
    """Fit the winning chance's constants, and see how often the shipped ones come true in other games."""
    shipped = model.AT_THE_END, model.PER_PAYOFF_CARD, model.PER_STOCK_CARD
    *positions, results = self_play(range(1000))
    fit = minimize(
        lambda each: np.mean((predicted(each, *positions) - results) ** 2) * 1000, shipped, tol=0.05
    )
    print("fitted", np.abs(fit.x).round(2), "shipped", shipped)
    *positions, results = self_play(range(1000, 2000))
    table = pd.DataFrame({"predicted": predicted(shipped, *positions), "won": results})
    print(table.groupby(pd.cut(table["predicted"], np.linspace(0, 1, 11)), observed=True).mean().round(3))


if __name__ == "__main__":
    proofs = {proof.__name__: proof for proof in (flaws, ladder, chances)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proof", choices=proofs)
    parser.add_argument("--games", type=int, default=24, help="games to judge of each agent")
    parser.add_argument("--runs", type=Path, default=Path("runs/analysis"))
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    proofs[options.proof](options)
