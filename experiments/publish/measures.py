"""Figures that are worked out from the runs. Each comes with its 95% interval, as ``low`` and ``high``."""

import math
from typing import NamedTuple

import pandas as pd

Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value, half):
        return cls(value, value - half, value + half)

    @property
    def half(self):
        return (self.high - self.low) / 2

    def minus(self, other):
        """The difference of two independent estimates."""
        return Estimate.around(self.value - other.value, math.hypot(self.half, other.half))

    def side_of(self, level):
        """1 if the whole interval is above ``level``, -1 if it is below, and otherwise 0."""
        return int(self.low > level) - int(self.high < level)


def only(table, **where):
    """The one row that has these values."""
    for column, value in where.items():
        table = table[table[column] == value]
    (row,) = table.to_dict("records")
    return row


def cell(experiment, **where):
    (found,) = (result for settings, result in experiment.cells if where.items() <= settings.items())
    return found


def rate(row, prefix=""):
    return Estimate(row[f"{prefix}win_rate"], row[f"{prefix}low"], row[f"{prefix}high"])


def win_rate(table, a, b, **where):
    """Of ``a`` against ``b``, whichever way round the table has them."""
    if ((table["a"] == a) & (table["b"] == b)).any():
        return rate(only(table, a=a, b=b, **where))
    value, low, high = rate(only(table, a=b, b=a, **where))
    return Estimate(1 - value, 1 - high, 1 - low)


def ending_share(row, ending):
    """Of a self-play pairing, whose games are independent. The interval is Agresti and Coull's."""
    count, trials = row[f"by_{ending}"], row["games"] + Z**2
    centre = (count + Z**2 / 2) / trials
    half = Z * math.sqrt(centre * (1 - centre) / trials)
    return Estimate(count / row["games"], max(centre - half, 0), min(centre + half, 1))


def self_play_turns(result, agent):
    counts = result.histogram("turns", by="pairing").query("agent == opponent == @agent")
    mean = (counts["turns"] * counts["share"]).sum()
    variance = ((counts["turns"] - mean) ** 2 * counts["share"]).sum()
    return Estimate.around(mean, Z * math.sqrt(variance / counts["games"].sum()))


def elo(share, games):
    """Half a game from a clean sweep at most, which keeps it finite."""
    share = min(max(share, 0.5 / games), 1 - 0.5 / games)
    return 400 * math.log10(share / (1 - share))


def ladder_ratings(runs):
    """The round robin's ratings with greedy at 0, and montecarlo placed by its lead over learned."""
    rows = []
    for settings, result in runs["ladder"].cells:
        zero = only(result.ratings, agent="greedy")["elo"]
        ratings = {
            each["agent"]: Estimate(each["elo"] - zero, each["low"] - zero, each["high"] - zero)
            for each in result.ratings.to_dict("records")
        }
        match, base = only(runs["montecarlo"].pairings, **settings), ratings["learned"]
        lead = Estimate(*(elo(share, match["games"]) for share in rate(match)))
        ratings["montecarlo"] = Estimate.around(base.value + lead.value, math.hypot(base.half, lead.half))
        played = {each["agent"]: each for each in result.agents.to_dict("records")} | {"montecarlo": match}
        for agent, (value, low, high) in ratings.items():
            games = played[agent]["games"]
            about = {"games": games, "stock_share": played[agent]["by_stock"] / games}
            rows.append(settings | {"agent": agent, "elo": value, "low": low, "high": high} | about)
    return pd.DataFrame(rows).sort_values(["payoff", "elo"], ascending=[True, False])


def shares_of_variance(result, a, b):
    """How much of the variance of a game's result is explained by the players, and how much by the deal.

    With a's result counted as 1, 0 or -1, the first is its squared mean. The two games of a deal have the
    seats swapped, so a deal that favours a seat pulls them apart: the second is minus their covariance.
    That is a lower bound, since deals on which skill counts more than on others pull them together.
    """
    games = result.games(["deal", "winner", "agent_0", "agent_1"])
    games = games[games["agent_0"].isin([a, b]) & games["agent_1"].isin([a, b])]
    seat = (games["agent_1"] == a).astype(int)
    points = ((games["winner"] == seat) * 2 - 1) * (games["winner"] >= 0)
    deals = pd.DataFrame({"deal": games["deal"], "seat": seat, "points": points})
    deals = deals.pivot(index="deal", columns="seat", values="points")
    total = (points**2).mean()
    products = -(deals - points.mean()).prod(axis=1) / total
    edge = Estimate(*(2 * share - 1 for share in win_rate(result.pairings, a, b)))
    least, most = sorted([edge.low**2, edge.high**2])
    skill = Estimate(edge.value**2 / total, least * abs(edge.side_of(0)) / total, most / total)
    return skill, Estimate.around(products.mean(), Z * products.sem())
