"""How exploitable an agent is: what a reply that was trained against it gains on the plain network.

The gain is a lower bound on what the best reply would gain, as in Timbers and others (2022), "Approximate
exploitability: learning a best response".
"""

from typing import Any

import numpy as np

from spite.jit.decorators import Array
from spite.runs.matches import MatchResult
from spite.stats.rates import WIN, Margin, Rate
from spite.support.display import Block, Grid

Comparison = dict[str, Any]


def compared(reply: MatchResult, plain: MatchResult) -> Comparison:
    """Both played the same deals, so the difference is taken deal by deal."""
    parts = WIN * reply.setup.rules.players  # Of a deal's mean, which is a whole number of them.

    def mean_of(values: Array) -> Margin:
        return Margin.of(np.rint(values * parts), parts)

    return {
        "games": reply.rate.games,
        "reply": _row(reply.rate, mean_of(reply.margins)),
        "plain": _row(plain.rate, mean_of(plain.margins)),
        "difference": _row(mean_of(reply.wins - plain.wins), mean_of(reply.margins - plain.margins)),
    }


def _row(wins: Rate | Margin, margin: Margin) -> dict[str, Any]:
    return {
        "win_rate": wins.mean,
        "interval": list(wins.interval),
        "lead": margin.mean,
        "lead_interval": list(margin.interval),
    }


def comparison_blocks(comparison: Comparison, plain: str, opponent: str) -> list[Block]:
    gain, span, *_ = _cells(comparison["choice"], "+")
    kept = "the weights that it started from" if comparison["keeps_start"] else "the trained weights"
    choice = f"Training changed the win rate against {opponent} by {gain} ({span}), so it keeps {kept}."
    if "reply" not in comparison:
        return [choice]
    names = {"reply": "the reply", "plain": f"plain {plain}", "difference": "difference"}
    rows = [(name, *_cells(comparison[key], "+" * (key == "difference"))) for key, name in names.items()]
    return [
        choice,
        f"Against {opponent}, in {comparison['games']:,} games each on other deals. "
        "The lead is in pay-off cards at the end.",
        Grid(("", "wins", "95% interval", "lead", "95% interval"), rows),
        _finding(comparison["difference"], plain, opponent),
    ]


def _cells(row: dict[str, Any], sign: str) -> tuple[str, ...]:
    return (
        f"{row['win_rate']:{sign}.1%}",
        " to ".join(f"{100 * bound:{sign}.1f}" for bound in row["interval"]),
        f"{row['lead']:+.2f}",
        " to ".join(f"{bound:+.2f}" for bound in row["lead_interval"]),
    )


def _finding(difference: dict[str, Any], plain: str, opponent: str) -> str:
    bound = f"The difference is a lower bound on what studying {opponent} is worth: a better reply may exist."
    if difference["interval"][0] > 0:
        return f"The reply wins more often than plain {plain}. {bound}"
    if difference["lead_interval"][0] > 0:
        return f"The reply leads by more than plain {plain}, but does not clearly win more often. {bound}"
    if difference["interval"][1] < 0:
        return f"The reply wins less often than plain {plain}. {bound}"
    return f"This training found no clear gain on plain {plain}. {bound}"
