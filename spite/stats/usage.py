"""What the calls of users' agents came to: their number, their wall time, and the numbers in their notes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from spite.arena.batch import Batch
from spite.support.display import Records


@dataclass
class _Sums:
    games: int = 0
    calls: int = 0
    retries: int = 0
    seconds: float = 0.0
    notes: Counter[str] = field(default_factory=Counter)


class Usage:
    def __init__(self) -> None:
        self._agents: dict[int, _Sums] = defaultdict(_Sums)

    def add(self, batch: Batch) -> None:
        seated = set()
        for game, agent, call in batch.calls_by_agent():
            sums = self._agents[agent]
            sums.games += (game, agent) not in seated
            seated.add((game, agent))
            sums.calls += 1
            sums.retries += call.is_retry
            sums.seconds += call.seconds
            sums.notes.update({name: each for name, each in call.notes.items() if not isinstance(each, str)})

    def records(self, names: Sequence[str]) -> Records:
        return [
            {"agent": names[agent], **vars(sums), "notes": dict(sums.notes)}
            for agent, sums in sorted(self._agents.items())
        ]
