"""Matches that are played once and then kept, in pieces small enough that an interruption loses little."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from spite._rules import Rules
from spite.agents._base import Agent
from spite.engine._state import ENDINGS
from spite.stats._matches import Match, MatchResult
from spite.stats._rates import Rate
from spite.stats._summary import MEASURES, rate_fields
from spite.stats._tally import DRAWN, LOST, WON
from spite.tournament._batch import Batch
from spite.tournament._progress import Bar
from spite.tournament._workers import Workers
from spite.tuning._journal import Journal, seed_for

MATCH_PREFIX = "match: "
AGENT, OPPONENT = 0, 1

_PIECE_DEALS = 1000


@dataclass(frozen=True)
class Request:
    """About ``games`` games. Only requests with the same ``purpose`` share their deals."""

    purpose: str
    agent: Agent
    opponent: Agent
    rules: Rules
    games: float

    def match(self, seed: int, *, record: bool = False) -> Match:
        deals = range(math.ceil(self.games / self.rules.players))
        return Match(self.agent, self.opponent, self.rules, deals, seed_for(seed, self.purpose), record)


@dataclass(frozen=True)
class Measured:
    """The agent's win rate, and counts by names such as ``"ending stock"`` or ``"opponent score 85"``."""

    rate: Rate = field(default_factory=Rate)
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def total(cls, parts: Iterable["Measured"]) -> "Measured":
        rate, counts = Rate(), Counter[str]()
        for part in parts:
            rate += part.rate
            counts.update(part.counts)
        return cls(rate, counts)

    @property
    def stock_share(self) -> float:
        return self.counts["ending stock"] / self.rate.games

    def fields(self) -> dict[str, Any]:
        return {"games": self.rate.games, **rate_fields(self.rate), "stock_share": self.stock_share}


@dataclass(frozen=True)
class Ledger:
    journal: Journal
    workers: Workers
    bar: Bar
    seed: int

    def measure(self, requests: Sequence[Request]) -> list[Measured]:
        pieces = [dict(self._pieces(request)) for request in requests]
        wanted = {key: match for each in pieces for key, match in each.items()}
        missing = {key: match for key, match in wanted.items() if key not in self.journal.entries}
        to_play = sum(match.games for match in missing.values())
        self._expect(sum(match.games for match in wanted.values()) - to_play, to_play)
        for (key, match), result in zip(missing.items(), self._play(list(missing.values())), strict=True):
            played = {"seed": match.seed, "first_deal": match.deals.start}
            self.journal.add(key, played | {"rate": vars(result.rate), "counts": _counts(result)})
        return [Measured.total(map(self._stored, each)) for each in pieces]

    def record(self, request: Request) -> MatchResult:
        """Games with their moves. They are not kept."""
        match = request.match(self.seed, record=True)
        self._expect(0, match.games)
        (result,) = self._play([match])
        return result

    def announce(self, stage: str) -> None:
        self.bar.set_description_str(stage, refresh=False)

    def _pieces(self, request: Request) -> Iterator[tuple[str, Match]]:
        match = request.match(self.seed)
        for first in match.deals[::_PIECE_DEALS]:
            deals = match.deals[first : first + _PIECE_DEALS]
            key = f"{MATCH_PREFIX}{request.purpose}, deals {deals.start} to {deals.stop - 1}"
            yield key, replace(match, deals=deals)

    def _stored(self, key: str) -> Measured:
        entry = self.journal.entries[key]
        return Measured(Rate(**entry["rate"]), Counter(entry["counts"]))

    def _expect(self, stored: int, to_play: int) -> None:
        """The bar's total is an estimate, which grows when a search needs more."""
        if not self.bar.disable:
            self.bar.total = max(self.bar.total or 0, self.bar.n + stored + to_play)
            self.bar.skip(stored)

    def _play(self, matches: Sequence[Match]) -> Iterator[MatchResult]:
        """Each result as soon as it is whole, while the workers go on with the next."""
        orders = [match._order() for match in matches]
        batches: list[Batch] = []
        for index, batch in self.workers.play(orders):
            batches.append(batch)
            self.bar.update(len(batch.rows))
            if batch.games.stop == orders[index].ranges[-1].stop:
                yield MatchResult(orders[index].setup, Batch.join(batches))
                batches = []


def _counts(result: MatchResult) -> dict[str, int]:
    sides, batch = result.summary.tally.pairings, result.batch
    agent, opponent = sides[AGENT, OPPONENT], sides[OPPONENT, AGENT]
    counts = {
        "forfeits": agent.forfeits,
        "opponent nanoseconds": batch.nanoseconds[0, OPPONENT],
        "opponent timed moves": batch.timed_moves[0, OPPONENT],
    }
    for ending, results in zip(ENDINGS, opponent.results.tolist(), strict=True):
        counts[f"ending {ending}"] = sum(results)
        for name, column in (("wins", WON), ("draws", DRAWN), ("losses", LOST)):
            counts[f"opponent {name} {ending}"] = results[column]
    counts |= {f"score {value}": games for value, games in agent.histograms["score"].items()}
    for measure in MEASURES:
        counts |= {f"opponent {measure} {value}": n for value, n in opponent.histograms[measure].items()}
    return {name: int(count) for name, count in counts.items() if count}
