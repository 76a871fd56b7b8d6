"""Matches of agents that may not work at all, such as those that a search for parameters tries."""

from collections.abc import Callable, Iterator, Sequence

from spite.arena.batch import Batch
from spite.arena.failures import AgentFailure
from spite.runs.matches import Match, MatchResult
from spite.workers.workers import Workers

_AGENT = 0  # Its place in a match's setup.


def try_matches(
    workers: Workers, matches: Sequence[Match], on_games: Callable[[int], object] = lambda games: None
) -> Iterator[MatchResult | AgentFailure]:
    """As ``play_matches``, with an AgentFailure for a match whose agent cannot start or keeps forfeiting.

    The failure of an opponent says nothing about the agent, and is raised.
    """
    orders = [match._order() for match in matches]
    batches: list[Batch] = []
    answered = 0
    for index, result in workers.attempt(orders):
        if isinstance(result, AgentFailure) and result.agent != _AGENT:
            raise result
        if index < answered:  # Its last game was the twentieth forfeit, and it has counted as lost.
            continue
        if isinstance(result, AgentFailure):
            on_games(matches[index].games - sum(len(batch.rows) for batch in batches))
            yield result
        else:
            batches.append(result)
            on_games(len(result.rows))
            if result.games.stop < orders[index].ranges[-1].stop:
                continue
            yield MatchResult(orders[index].setup, Batch.join(batches))
        batches, answered = [], index + 1
