"""Draw the learning curve that clone.py wrote.

python examples/neural/plot_curve.py runs/clone/curve.csv curve.png
"""

import sys

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.ticker import PercentFormatter

curve = pd.read_csv(sys.argv[1])
figure, ax = plt.subplots(figsize=(6.4, 3.8), layout="constrained")
for opponent in ("greedy", "lookahead"):
    rates = curve[opponent]
    margins = 1.96 * (rates * (1 - rates) / curve["games"]) ** 0.5
    ax.errorbar(curve["rows"], rates, margins, marker="o", capsize=3, label=f"against {opponent}")
ax.axhline(0.5, color="grey", linewidth=0.8, linestyle="--")
ax.set(title="A network that imitates learned", xscale="log", ylim=(0, 1))
ax.set(xlabel="moves learnt from", ylabel="games won, with 95% intervals")
ax.yaxis.set_major_formatter(PercentFormatter(1))
ax.spines[["top", "right"]].set_visible(False)
ax.legend(frameon=False, loc="lower right")
figure.savefig(sys.argv[2], dpi=130)
