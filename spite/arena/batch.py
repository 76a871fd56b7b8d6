"""The results of consecutive games, as they travel from a worker to the disk and the statistics."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from spite.agents.base import Call
from spite.engine.moves import NOTATION, parse_move
from spite.jit.decorators import Array
from spite.support.fields import Json

Columns = dict[str, Array]


@dataclass(frozen=True)
class Forfeit:
    game: int
    seat: int
    agent: int
    cause: str
    output: str = ""  # The end of the agent's own error output.


@dataclass
class Batch:
    rows: Array  # Of ROW, never empty.
    moves: dict[int, bytes] = field(default_factory=dict)  # Of the recorded games, by number.
    forfeits: list[Forfeit] = field(default_factory=list)
    # By (table, agent): a sample of its moves, and the time that they took.
    timed_moves: Counter[tuple[int, int]] = field(default_factory=Counter)
    nanoseconds: Counter[tuple[int, int]] = field(default_factory=Counter)
    calls: dict[int, list[Call]] = field(default_factory=dict)  # By game, where they are worth keeping.
    columns: Columns = field(default_factory=dict)  # For a dataset: a row for each move, with its `game`.
    seconds: float = 0.0  # How long it took to play, which is not stored.
    policy_seconds: float = 0.0  # The part spent in policies' batches, which few games take as well as many.

    @property
    def games(self) -> range:
        return range(int(self.rows["game"][0]), int(self.rows["game"][-1]) + 1)

    def before(self, game: int) -> "Batch":
        """Without that game and those after it."""
        kept = np.searchsorted(self.columns.get("game", ()), game)
        return replace(
            self,
            rows=self.rows[: game - self.games.start],
            moves={number: moves for number, moves in self.moves.items() if number < game},
            forfeits=[forfeit for forfeit in self.forfeits if forfeit.game < game],
            calls={number: calls for number, calls in self.calls.items() if number < game},
            columns={name: column[:kept] for name, column in self.columns.items()},
        )

    def calls_by_agent(self) -> Iterator[tuple[int, int, Call]]:
        """Each call in order, after its game and its agent."""
        seated = dict(zip(self.rows["game"].tolist(), self.rows["agents"], strict=True)) if self.calls else {}
        for game, calls in sorted(self.calls.items()):
            agents = seated[game].tolist()
            yield from ((game, agents[call.seat], call) for call in calls)

    def details(self) -> Json:
        """All but the rows."""
        details = {
            "moves": {game: " ".join(NOTATION[move] for move in moves) for game, moves in self.moves.items()},
            "forfeits": [asdict(forfeit) for forfeit in self.forfeits],
            "timings": [
                {
                    "table": table,
                    "agent": agent,
                    "moves": moves,
                    "nanoseconds": self.nanoseconds[table, agent],
                }
                for (table, agent), moves in self.timed_moves.items()
            ],
        }
        calls = {game: [call._asdict() for call in calls] for game, calls in self.calls.items()}
        return details | {"calls": calls} if calls else details

    @classmethod
    def from_details(cls, rows: Array, details: Json) -> "Batch":
        return Batch(
            rows,
            {int(game): bytes(map(parse_move, moves.split())) for game, moves in details["moves"].items()},
            [Forfeit(**forfeit) for forfeit in details["forfeits"]],
            Counter({(each["table"], each["agent"]): each["moves"] for each in details["timings"]}),
            Counter({(each["table"], each["agent"]): each["nanoseconds"] for each in details["timings"]}),
            {int(game): [Call(**call) for call in calls] for game, calls in details.get("calls", {}).items()},
        )

    def moved(self, rows: Array, table: int) -> "Batch":
        """These games of a lone table, without forfeits, as the ``rows`` of a ``table`` in a larger run."""
        shift, moved = int(rows["game"][0]) - self.games.start, self.rows.copy()
        moved["game"], moved["table"], moved["agents"] = rows["game"], table, rows["agents"]
        moves = {game + shift: each for game, each in self.moves.items()}
        agents = dict(zip(self.rows["agents"][0].tolist(), rows["agents"][0].tolist(), strict=True))
        timed_moves, nanoseconds = (
            Counter({(table, agents[agent]): count for (_, agent), count in counts.items()})
            for counts in (self.timed_moves, self.nanoseconds)
        )
        calls = {game + shift: each for game, each in self.calls.items()}
        return Batch(moved, moves, [], timed_moves, nanoseconds, calls)

    @classmethod
    def join(cls, batches: Sequence["Batch"]) -> "Batch":
        dtype = batches[0].rows.dtype
        # As bytes, since numpy copies records field by field.
        joined = cls(np.concatenate([batch.rows.view(np.uint8) for batch in batches]).view(dtype))
        for name in batches[0].columns:
            joined.columns[name] = np.concatenate([batch.columns[name] for batch in batches])
        for batch in batches:
            joined.moves |= batch.moves
            joined.calls |= batch.calls
            joined.forfeits += batch.forfeits
            joined.timed_moves.update(batch.timed_moves)
            joined.nanoseconds.update(batch.nanoseconds)
        return joined
