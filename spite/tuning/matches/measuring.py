"""Matches that are played once and then kept, in pieces small enough that an interruption loses little."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from spite.agents.base import Agent
from spite.engine.rules import Rules
from spite.engine.seeds import practice_seed, seed_for
from spite.runs.journal import Journal
from spite.runs.matches import Match, play_matches
from spite.stats.rates import Rate, Z
from spite.stats.summary import rate_fields
from spite.support.progress import Bar, notice
from spite.tuning.matches.journal import Counts, Entry
from spite.workers.workers import Workers

_PIECE_DEALS = 1000
_LEAST_VARIANCE = 0.05  # Near a target of 0 or 1, the normal approximation would ask for too few games.


def games_for(target: float, reach: float) -> int:
    """Enough for a 95% interval that reaches so far each way."""
    return math.ceil(max(target * (1 - target), _LEAST_VARIANCE) * (Z / reach) ** 2)


@dataclass(frozen=True)
class Request:
    """About ``games`` games. The ``purpose`` seeds its deals, and is its key in the journal."""

    purpose: str
    agent: Agent
    opponent: Agent
    rules: Rules
    games: float
    # A figure that is reported can be checked by a tournament with its seed. The search's deals cannot.
    repeatable: bool = False
    first_deal: int = 0

    @property
    def deals(self) -> range:
        return range(self.first_deal, self.first_deal + math.ceil(self.games / self.rules.players))

    def followed_by(self, games: float) -> "Request":
        """More games of the same match."""
        return replace(self, games=games, first_deal=self.deals.stop)

    def match(self, seed: int) -> Match:
        own_seed = (seed_for if self.repeatable else practice_seed)(seed, self.purpose)
        return Match(self.agent, self.opponent, self.rules, self.deals, own_seed)


@dataclass(frozen=True)
class Measured:
    rate: Rate  # The agent's.
    counts: Counts = field(default_factory=Counts)

    @classmethod
    def total(cls, parts: Sequence["Measured"]) -> "Measured":
        counts = Counts()
        for part in parts:
            counts.update(part.counts)
        return cls(sum((part.rate for part in parts), Rate()), counts)

    @property
    def stock_share(self) -> float:
        return self.counts["ending stock"] / self.rate.games

    def fields(self) -> dict[str, Any]:
        return {"games": self.rate.games, **rate_fields(self.rate), "stock_share": self.stock_share}


@dataclass(frozen=True)
class StoredMatches:
    journal: Journal
    workers: Workers
    bar: Bar
    seed: int

    def measure(self, requests: Sequence[Request]) -> list[Measured]:
        pieces = [dict(self._pieces(request)) for request in requests]
        wanted = {key: match for each in pieces for key, match in each.items()}
        missing = {key: match for key, match in wanted.items() if key not in self.journal.entries}
        if not self.bar.disable:  # Its total is an estimate, which grows when a search needs more.
            games = sum(match.games for match in wanted.values())
            self.bar.total = max(self.bar.total or 0, self.bar.n + games)
            self.bar.skip(games - sum(match.games for match in missing.values()))
        results = play_matches(self.workers, list(missing.values()), self.bar.update)
        for (key, match), result in zip(missing.items(), results, strict=True):
            played = {"seed": match.seed, "first_deal": match.deals.start, "rate": vars(result.rate)}
            self.journal.add(key, played | {"counts": Counts.of(result)})
        return [Measured.total(list(map(self._stored, keys))) for keys in pieces]

    def announce(self, stage: str) -> None:
        self.bar.set_description_str(stage, refresh=False)

    def tell(self, news: str) -> None:
        if not self.bar.disable:
            notice(news)

    def _pieces(self, request: Request) -> Iterator[tuple[str, Match]]:
        match = request.match(self.seed)
        for first in range(0, len(match.deals), _PIECE_DEALS):
            deals = match.deals[first : first + _PIECE_DEALS]
            key = Entry.MATCH.of(f"{request.purpose}, deals {deals.start} to {deals.stop - 1}")
            yield key, replace(match, deals=deals)

    def _stored(self, key: str) -> Measured:
        entry = self.journal.entries[key]
        return Measured(Rate(**entry["rate"]), Counts(entry["counts"]))
