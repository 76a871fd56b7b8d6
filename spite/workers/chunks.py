"""A chunk of a run's games, and how a worker plays it."""

import time
from dataclasses import dataclass

from spite.arena.arena import Arena
from spite.arena.batch import Batch

# A chunk that is slower than expected comes back in part after this long, so that a crash loses little.
_MOST_SECONDS = 1.5
SLOW_GAME = 0.05  # Seconds. Such games of users' agents are played one to a chunk, and go into the ledger.


@dataclass(frozen=True)
class Chunk:
    games: range  # Whole deals, or one game.
    in_ledger: str = ""  # Names the setup there, if this is one game that the ledger is to be used for.

    def play(self, arena: Arena) -> Batch:
        """The first of its games, or all. Their ``seconds`` are 0 if they did not have to be played."""
        schedule, ledger = arena.setup.schedule, arena.supervisor.ledger if self.in_ledger else None
        # Stopping at a breakdown hands its game over at once, and not after all the others that may hang.
        ends = [schedule.whole(game + 1) for game, breakdown in arena.breakdowns.items() if breakdown]
        began, rows = (
            time.perf_counter(),
            schedule.rows(range(self.games.start, min([self.games.stop, *ends]))),
        )
        if ledger and (kept := ledger.game(self.in_ledger, rows)):
            return kept
        batch = arena.play(rows, _MOST_SECONDS)
        batch.seconds = time.perf_counter() - began
        if ledger and (batch.seconds > SLOW_GAME or ledger.max_calls is not None):
            ledger.keep(self.in_ledger, batch)
        return batch
