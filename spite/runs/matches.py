"""Matches that are played in memory, for searches that try many agents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spite.agents.base import Agent
from spite.arena.batch import Batch
from spite.arena.failures import AgentFailure
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.engine.rules import Rules
from spite.jit.decorators import Array
from spite.runs.forfeits import forfeit_error
from spite.stats.outcomes import Outcomes, outcomes_by_table
from spite.stats.rates import WIN, Rate
from spite.stats.summary import Summary
from spite.stats.tally import Tally
from spite.workers.workers import Order, Workers

_AGENT = 0  # Its place in a match's setup.


@dataclass(frozen=True)
class Match:
    """``agent`` in each seat of each deal, with ``opponent`` in the others.

    These are the games that a gauntlet of the two with this seed plays on those deals.
    """

    agent: Agent
    opponent: Agent
    rules: Rules
    deals: range
    seed: int = 0
    record: bool = False  # Whether to keep the moves.

    @property
    def games(self) -> int:
        return len(self.deals) * self.rules.players

    def order(self) -> Order:
        if not self.deals or self.deals.step != 1:
            raise ValueError(f"a match needs consecutive deals, not {self.deals}")
        players = self.rules.players
        games = range(self.deals.start * players, self.deals.stop * players)
        schedule = Schedule.gauntlet([0], [1], players)
        setup = Setup(self.rules, (self.agent, self.opponent), schedule, self.seed, games.stop * self.record)
        return Order(setup, [games])


@dataclass(frozen=True)
class MatchResult:
    """From the agent's point of view. With more than two players, as a tournament's pairings count."""

    setup: Setup
    batch: Batch

    @cached_property
    def _games(self) -> Outcomes:
        return next(outcomes_by_table(self.batch, self.setup.schedule))

    @property
    def wins(self) -> Array:
        """The mean result of each deal, from 0 to 1."""
        return self._games.by_deal(self._games.points_against(0, 1)) / (WIN * self._games.games_a_deal)

    @property
    def margins(self) -> Array:
        """The mean lead of each deal, in pay-off cards."""
        return self._games.by_deal(self._games.margins(0, [1]).astype(np.int64)) / self._games.games_a_deal

    @property
    def rate(self) -> Rate:
        """Its ``mean``, ``interval`` and ``games``. The rates of matches on other deals can be added."""
        return Rate.of(self._games.by_deal(self._games.points_against(0, 1)), self._games.games_a_deal)

    @cached_property
    def summary(self) -> Summary:
        tally = Tally(self.setup.schedule)
        tally.add(self.batch)
        return Summary(tally, self.setup.names)


def play_matches(
    workers: Workers, matches: Sequence[Match], on_games: Callable[[int], object] = lambda games: None
) -> Iterator[MatchResult]:
    """Each result as soon as it is whole, while the workers go on. ``on_games`` hears of every few games.

    A forfeit by either side raises TooManyForfeits.
    """
    for result in try_matches(workers, matches, on_games):
        if isinstance(result, AgentFailure):
            raise result
        yield result


def try_matches(
    workers: Workers, matches: Sequence[Match], on_games: Callable[[int], object] = lambda games: None
) -> Iterator[MatchResult | AgentFailure]:
    """As ``play_matches``, with an AgentFailure for a match whose agent cannot start or forfeits.

    The failure of an opponent says nothing about the agent, and is raised.
    """
    orders = [match.order() for match in matches]
    batches: list[Batch] = []
    answered = 0
    for index, result in workers.attempt(orders):
        if index < answered:  # The rest of a match that has failed.
            continue
        if isinstance(result, Batch) and result.forfeits:
            result = forfeit_error(orders[index].setup, result)
        if isinstance(result, AgentFailure):
            if result.agent != _AGENT:
                raise result
            on_games(matches[index].games - sum(len(batch.rows) for batch in batches))
            yield result
        else:
            batches.append(result)
            on_games(len(result.rows))
            if result.games.stop < orders[index].ranges[-1].stop:
                continue
            yield MatchResult(orders[index].setup, Batch.join(batches))
        batches, answered = [], index + 1
