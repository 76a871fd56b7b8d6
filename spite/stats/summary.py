"""The tables of a run as plain records. The command line prints them without waiting for pandas."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from spite.engine.state import ENDINGS
from spite.stats.rates import Rate, Z, significant
from spite.stats.ratings import elo_ratings
from spite.stats.tally import DRAWN, LOST, WON, Side, Tally
from spite.support.display import Records
from spite.support.values import choice

MEASURES = ("score", "margin", "turns")
QUANTILES = {"min": 0.0, "q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95, "max": 1.0}


def rate_fields(rate: Rate, prefix: str = "", z: float = Z) -> dict[str, float]:
    low, high = rate.interval_at(z)
    return {f"{prefix}win_rate": rate.mean, f"{prefix}low": low, f"{prefix}high": high}


@dataclass
class Summary:
    tally: Tally
    names: Sequence[str]
    anchor: str | None = None  # The agent whose rating is 0.
    matches: Mapping[tuple[int, int], dict[str, float]] = field(default_factory=dict)  # See match_to.py.
    z: float = Z  # The standard errors that an interval of a win rate, lead or rating reaches either way.

    @cached_property
    def pairings(self) -> Records:
        records = [self._pairing(a, b) for a, b in self._pairs()]
        for record, mark in zip(records, significant([each["p_value"] for each in records]), strict=True):
            record["significant"] = mark
        return records

    @cached_property
    def ratings(self) -> Records:
        anchor = None if self.anchor is None else self.names.index(self.anchor)
        elos, errors = elo_ratings(self.tally, len(self.names), anchor)
        rated = zip(self.names, elos.tolist(), (errors * (self.z / Z)).tolist(), strict=True)
        records = [
            {"agent": name, "elo": elo, "low": elo - error, "high": elo + error}
            for agent, (name, elo, error) in enumerate(rated)
            if agent in self.tally.agents
        ]
        return sorted(records, key=lambda each: math.inf if math.isnan(each["elo"]) else -each["elo"])

    @cached_property
    def agents(self) -> Records:
        return [
            {
                "agent": self.names[agent],
                **side.counts,
                **rate_fields(side.wins, z=self.z),
                "score": side.histograms["score"].mean,
                **_course(side, self.z),
                "forfeits": side.forfeits,
                "seconds_per_move": self.tally.seconds_per_move(agent),
                **_margin_interval(side, self.z),
            }
            for agent, side in sorted(self.tally.agents.items())
        ]

    @property
    def forfeits(self) -> Records:
        return [vars(each) | {"agent": self.names[each.agent]} for each in self.tally.forfeits]

    @property
    def calls(self) -> Records:
        return self.tally.usage.records(self.names)

    @property
    def first_player(self) -> dict[str, float]:
        return {"games": self.tally.games, **rate_fields(self.tally.starters_wins)}

    def histogram(self, of: str, by: str) -> Records:
        of = choice("of", of, MEASURES)
        return [
            {**who, of: value, "games": count, "share": count / side.wins.games}
            for who, side in self._sides(by)
            for value, count in sorted(side.histograms[of].items())
        ]

    def quantiles(self, of: str, by: str) -> Records:
        of = choice("of", of, MEASURES)
        return [
            {**who, "games": side.wins.games, "mean": side.histograms[of].mean}
            | dict(zip(QUANTILES, side.histograms[of].quantiles(list(QUANTILES.values())), strict=True))
            for who, side in self._sides(by)
        ]

    def endings(self, by: str) -> Records:
        return [
            {**who, "ending": ending, "games": sum(results), "share": sum(results) / side.wins.games}
            | {"wins": results[WON], "draws": results[DRAWN], "losses": results[LOST]}
            for who, side in self._sides(by)
            for ending, results in zip(ENDINGS, side.results.tolist(), strict=True)
        ]

    def _sides(self, by: str) -> Iterator[tuple[dict[str, str], Side]]:
        if choice("by", by, ("agent", "pairing")) == "agent":
            for agent, side in sorted(self.tally.agents.items()):
                yield {"agent": self.names[agent]}, side
        else:
            for (agent, opponent), side in sorted(self.tally.pairings.items()):
                yield {"agent": self.names[agent], "opponent": self.names[opponent]}, side

    def _pairs(self) -> list[tuple[int, int]]:
        """The pairings that have games, with the agent that was named first as ``a``."""
        pairs: dict[frozenset[int], tuple[int, int]] = {}
        for table in self.tally.schedule.tables:
            for slot, a in enumerate(table):
                for b in table[slot + 1 :]:
                    pairs.setdefault(frozenset((a, b)), (a, b))
        return [pair for pair in pairs.values() if pair in self.tally.pairings]

    def _pairing(self, a: int, b: int) -> dict[str, Any]:
        side = self.tally.pairings[a, b]
        return {
            "a": self.names[a],
            "b": self.names[b],
            **side.counts,
            **rate_fields(side.wins, z=self.z),
            "p_value": math.nan if a == b else side.wins.p_value(self.z),
            "significant": False,
            "score_a": side.histograms["score"].mean,
            "score_b": side.rivals_score / side.wins.games,
            **_course(side, self.z),
            "seconds_per_move_a": self.tally.seconds_per_move(a, b),
            "seconds_per_move_b": self.tally.seconds_per_move(b, a),
            **_margin_interval(side, self.z),
            **self.matches.get((a, b), {}),
        }


def _margin_interval(side: Side, z: float) -> dict[str, float]:
    return dict(zip(("margin_low", "margin_high"), side.margin.interval_at(z), strict=True))


def _course(side: Side, z: float) -> dict[str, Any]:
    return {
        "margin": side.histograms["margin"].mean,
        "turns": side.histograms["turns"].mean,
        "moves": side.moves / side.wins.games,
        **{
            f"by_{ending}": int(games)
            for ending, games in zip(ENDINGS, side.results.sum(axis=1), strict=True)
        },
        **rate_fields(side.starters_wins, "first_"),
        **rate_fields(side.clean_wins, "clean_", z),
    }
