"""The results of consecutive games, as they travel from a worker to the disk and the statistics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from spite.arena.arena import Forfeit
from spite.jit.decorators import Array


@dataclass
class Batch:
    rows: Array  # Of ROW, never empty.
    moves: dict[int, bytes] = field(default_factory=dict)  # Of the recorded games, by number.
    forfeits: list[Forfeit] = field(default_factory=list)
    # By (table, agent): a sample of its moves, and the time that they took.
    timed_moves: Counter[tuple[int, int]] = field(default_factory=Counter)
    nanoseconds: Counter[tuple[int, int]] = field(default_factory=Counter)

    @property
    def games(self) -> range:
        return range(int(self.rows["game"][0]), int(self.rows["game"][-1]) + 1)

    def before(self, game: int) -> "Batch":
        """Without that game and those after it."""
        return Batch(
            self.rows[: game - self.games.start],
            {number: moves for number, moves in self.moves.items() if number < game},
            [forfeit for forfeit in self.forfeits if forfeit.game < game],
            self.timed_moves,
            self.nanoseconds,
        )

    def moved(self, rows: Array, table: int) -> "Batch":
        """These games of a lone table, without forfeits, as the ``rows`` of a ``table`` in a larger run."""
        shift, moved = int(rows["game"][0]) - self.games.start, self.rows.copy()
        moved["game"], moved["agents"] = rows["game"], rows["agents"]
        moves = {game + shift: each for game, each in self.moves.items()}
        agents = dict(zip(self.rows["agents"][0].tolist(), rows["agents"][0].tolist(), strict=True))
        timings = (
            Counter({(table, agents[agent]): count for (_, agent), count in counts.items()})
            for counts in (self.timed_moves, self.nanoseconds)
        )
        return Batch(moved, moves, [], *timings)

    @classmethod
    def join(cls, batches: Sequence["Batch"]) -> "Batch":
        dtype = batches[0].rows.dtype
        # As bytes, since numpy copies records field by field.
        joined = cls(np.concatenate([batch.rows.view(np.uint8) for batch in batches]).view(dtype))
        for batch in batches:
            joined.moves |= batch.moves
            joined.forfeits += batch.forfeits
            joined.timed_moves.update(batch.timed_moves)
            joined.nanoseconds.update(batch.nanoseconds)
        return joined
