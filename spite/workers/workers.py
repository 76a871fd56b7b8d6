"""Spreading games over cores or a cluster. The games never depend on how they were spread."""

import hashlib
import json
import math
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self

from spite.agents.base import Postponed
from spite.agents.batched import BATCH_GAMES
from spite.arena.batch import Batch
from spite.arena.failures import AgentFailure
from spite.arena.ledger import LEDGER, Ledger
from spite.arena.probe import Probe
from spite.arena.setup import Setup
from spite.arena.streaks import Streaks
from spite.jit.decorators import announcing_compiles
from spite.support.errors import InputError
from spite.workers.chunks import SLOW_GAME, Chunk, Outcome, ProbeChunk
from spite.workers.forecast import Forecast
from spite.workers.limits import Limits
from spite.workers.options import Options
from spite.workers.pools import Pool, Threads
from spite.workers.process import most_processes

# Long enough to dwarf the cost of a chunk, short enough for a lively bar and little loss at Ctrl-C.
_CHUNK_SECONDS = 0.25
_SECONDS_TO_FILL_A_BATCH = 1.0  # A policy's chunk may take this long, beside the policy's own time.
_MOST_CHUNK_GAMES = 30_000
_GROWTH = 3  # A chunk is at most this many times the games that its speed is estimated from.
_MEMORY = 0.75  # The weight of a chunk in that estimate falls by this factor with each later one.
_RUNNING_PER_WORKER = 2  # One in play and one waiting, so that no worker idles.
_AHEAD_PER_WORKER = 16  # Bounds the finished chunks that wait in memory for an earlier one.
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Order:
    """Games to be played. Each range starts and ends on a whole deal."""

    setup: Setup
    ranges: Sequence[range]
    afresh: bool = False  # Whether to play even those that the ledger has.


class _Pace:
    """How fast games have been lately. It carries over between orders, of which a search has many."""

    def __init__(self) -> None:
        self._games = self._seconds = self._batch_seconds = 0.0

    def learn(self, games: int, outcome: Outcome) -> None:
        self._games = self._games * _MEMORY + games
        self._seconds = self._seconds * _MEMORY + outcome.seconds
        self._batch_seconds = self._batch_seconds * _MEMORY + outcome.batch_seconds

    def seconds_for(self, games: int) -> float:
        return games * self._seconds / self._games if self._games else math.inf

    def chunk_size(self, left: int, setup: Setup, pool: Pool) -> int:
        schedule, speed = setup.schedule, self._games / self._seconds if self._seconds else 0
        # Smaller towards the end, so that the workers finish together.
        share = max(left / (_RUNNING_PER_WORKER * pool.size), speed * pool.least_seconds)
        size = min(speed * _CHUNK_SECONDS, share)
        if self._batch_seconds:  # A policy takes as long over one game as over a full batch.
            affordable = self._games * _SECONDS_TO_FILL_A_BATCH / (self._seconds - self._batch_seconds)
            size = max(
                min(speed * _SECONDS_TO_FILL_A_BATCH, share),
                min(BATCH_GAMES * len(schedule.tables), affordable),
            )
        whole = int(min(size, _GROWTH * self._games, _MOST_CHUNK_GAMES))
        return max(whole - whole % schedule.step, schedule.step)


@dataclass(eq=False)
class _Progress:
    """Of one order."""

    index: int
    setup: Setup
    blank: Chunk
    unsent: int
    in_ledger: str = ""  # Its name there. It has none unless a user's agent is called in it.
    last_in_ledger: int = -1
    part_of_deal: list[Batch] = field(default_factory=list)  # Games that wait for the rest of their deal.

    def whole_deals(self, batch: Batch) -> Batch | None:
        games = [*self.part_of_deal, batch]
        self.part_of_deal = games if batch.games.stop % self.setup.schedule.step else []
        return None if self.part_of_deal else batch.join(games) if games[1:] else batch

    @cached_property
    def streaks(self) -> Streaks:
        return Streaks(self.setup)


@dataclass(eq=False)
class _Piece:
    """Consecutive games of an order, which are still to be sent, are in play, or have come to a result."""

    order: _Progress
    games: range
    future: Any = None
    load: float = (
        0.0  # In play it is 1, or less if it takes several to keep a worker busy. A slow game has 2.
    )
    result: Batch | Exception | None = None


class Workers:
    """Threads, processes or a cluster, kept warm inside a ``with`` block."""

    def __init__(self, **options: Any) -> None:
        """It takes the arguments of Options."""
        self.options = Options(**options)
        self.forecast = Forecast(self.options)
        self.ledger: Ledger | None = None
        self._owner = uuid.uuid4().hex
        self._pace = _Pace()
        self._started: tuple[Setup, Chunk] | None = None
        self._probes: dict[str, Probe] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(announcing_compiles())
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @contextmanager
    def accounting(self, folder: Path) -> Iterator[None]:
        """Keep the ledger in this folder, unless it is inside a run that has it."""
        if self.ledger or self.options.cluster:
            yield
            return
        self.ledger = ledger = Ledger(folder / LEDGER, self.options.max_calls)
        try:
            yield
        except AgentFailure:
            ledger.drop_forfeits()  # The same command may be tried again with a longer time limit.
            raise
        finally:
            self.ledger = None
        ledger.drop_games()

    def start(self, setup: Setup) -> None:
        """Compile and start the agents, so that one that cannot start is an error before any game."""
        blank = self.blank(setup)
        self._started, self._pace = (setup, blank), _Pace()
        # What one worker compiles the others find in the cache, but for users' code, which each compiles.
        compiles = any(not setup.agents[agent].in_python for agent in blank.limits.watched)
        copies = self._pool.size if compiles and blank.limits.own_process and self.options.lanes == 1 else 1
        self._run([blank] * copies)

    def probes(self, setup: Setup, *, afresh: bool = False) -> list[Probe | None]:
        """A probe of each agent that needs one. Unless ``afresh``, each is probed once under any rules."""
        keys = {
            index: json.dumps([agent.name, agent.identity(), setup.rules.to_dict()])
            for index, agent in enumerate(setup.agents)
            if agent.needs_probe
        }
        if new := [index for index, key in keys.items() if afresh or key not in self._probes]:
            blank = vars(self.blank(setup))
            found = self._run([ProbeChunk(**blank, agent=index) for index in new])
            self._probes |= {keys[index]: probe for index, probe in zip(new, found, strict=True)}
            for index, probe in zip(new, found, strict=True):
                self.forecast.expect(setup.agents[index], probe)
        return [self._probes[keys[index]] if index in keys else None for index in range(len(setup.agents))]

    def _run(self, chunks: Sequence[Chunk]) -> list[Any]:
        futures, finished = list(map(self._pool.submit, chunks)), SimpleQueue[Any]()
        for future in futures:
            future.add_done_callback(finished.put)
        for _ in futures:
            self._next(finished).result()
        return [future.result() for future in futures]

    def play(self, orders: Sequence[Order]) -> Iterator[tuple[int, Batch]]:
        """Each order's index with its games, in order. Only a few chunks are played ahead of the reader.

        If an agent cannot play on, it yields the games up to there and raises an AgentFailure.
        """
        for index, result in self.attempt(orders):
            if isinstance(result, AgentFailure):
                raise result
            yield index, result

    def attempt(self, orders: Sequence[Order]) -> Iterator[tuple[int, Batch | AgentFailure]]:
        """As ``play``, but it yields an AgentFailure in place of the rest of that order, and goes on."""
        self.forecast.announce([(order.setup, sum(map(len, order.ranges))) for order in orders], self.ledger)
        upcoming, finished = self._pieces(orders), SimpleQueue[_Piece]()
        pieces: list[_Piece] = []  # In the order of their games.
        postponed: Postponed | None = None  # After it, no game is begun, and those in play may still end.
        while True:
            if not postponed:
                self._send_some(pieces, upcoming, finished)
            if not pieces:
                return
            if pieces[0].result is None or isinstance(pieces[0].result, Postponed):
                if postponed and not any(piece.future for piece in pieces):
                    raise postponed
                self._collect(piece := self._next(finished), pieces)
                postponed = piece.result if isinstance(piece.result, Postponed) else postponed
                continue
            order, result = pieces[0].order, pieces.pop(0).result
            if isinstance(result, Batch):
                if (deals := order.whole_deals(result)) is None:
                    continue
                batch, result = order.streaks.follow(deals)
                yield order.index, batch
            if isinstance(result, AgentFailure):
                pieces[:], order.unsent = [piece for piece in pieces if piece.order is not order], 0
                yield order.index, result
            elif result is not None:
                raise result

    def _pieces(self, orders: Sequence[Order]) -> Iterator[_Piece]:
        for index, order in enumerate(orders):
            progress = _Progress(index, order.setup, self.blank(order.setup), sum(map(len, order.ranges)))
            if self.ledger and not order.afresh and any(agent.is_asked for agent in order.setup.agents):
                progress.in_ledger = _name_in_ledger(order.setup)
                progress.last_in_ledger = self.ledger.last_game(progress.in_ledger)
            yield from (_Piece(progress, games) for games in order.ranges if games and progress.unsent)

    def _send_some(
        self, pieces: list[_Piece], upcoming: Iterator[_Piece], finished: SimpleQueue[_Piece]
    ) -> None:
        pool = self._pool
        room = _RUNNING_PER_WORKER * pool.size - sum(piece.load for piece in pieces)
        in_play = sum(piece.future is not None for piece in pieces)
        for place in range(_AHEAD_PER_WORKER * pool.size):
            if room <= 0 and place:
                return
            if place == len(pieces):
                if (following := next(upcoming, None)) is None:
                    return
                pieces.append(following)
            if (piece := pieces[place]).future is None and piece.result is None:
                if place and in_play >= self.forecast.affordable_games(self.ledger):
                    return
                self._send(piece, pieces, finished)
                room, in_play = room - piece.load, in_play + 1

    def _send(self, piece: _Piece, pieces: list[_Piece], finished: SimpleQueue[_Piece]) -> None:
        order, pool, start = piece.order, self._pool, piece.games.start
        is_slow = self._pace.seconds_for(1) > SLOW_GAME or self.options.max_calls is not None
        is_due_alone = is_slow or start <= order.last_in_ledger or start % order.setup.schedule.step
        alone = bool(order.in_ledger and is_due_alone)
        self._cut(piece, 1 if alone else self._pace.chunk_size(order.unsent, order.setup, pool), pieces)
        order.unsent -= len(piece.games)
        seconds = self._pace.seconds_for(len(piece.games))
        piece.load = _RUNNING_PER_WORKER if alone else min(seconds / pool.least_seconds, 1.0)
        chunk = replace(order.blank, games=piece.games, seconds=seconds, in_ledger=order.in_ledger * alone)
        piece.future = pool.submit(chunk)
        piece.future.add_done_callback(lambda _: finished.put(piece))

    @staticmethod
    def _cut(piece: _Piece, size: int, pieces: list[_Piece]) -> None:
        """Leave what it has beyond ``size`` games to a piece of its own."""
        if rest := piece.games[size:]:
            pieces.insert(pieces.index(piece) + 1, _Piece(piece.order, rest))
        piece.games = piece.games[:size]

    def _collect(self, piece: _Piece, pieces: list[_Piece]) -> None:
        # The future refers back to the piece, and would hold the rows until a garbage collection.
        future, piece.future, piece.load = piece.future, None, 0.0
        if piece not in pieces:
            return
        try:
            outcome = future.result()
        except Exception as error:
            piece.result = error  # It is raised in its turn, so that the games before it are kept.
            return
        assert outcome.batch is not None
        piece.result, played = outcome.batch, len(outcome.batch.rows)
        piece.order.unsent += len(piece.games) - played
        self._cut(piece, played, pieces)
        self.forecast.learn(outcome.batch)
        if outcome.seconds:
            self._pace.learn(played, outcome)

    def _next(self, finished: SimpleQueue[Any]) -> Any:
        if finished.empty():
            self._pool.flush()
        while True:
            try:
                return finished.get(timeout=_POLL_SECONDS)
            except Empty:
                self._pool.check()

    def blank(self, setup: Setup) -> Chunk:
        """A chunk of no games."""
        if self._started and self._started[0] == setup:
            blank = self._started[1]
            return replace(blank, limits=replace(blank.limits, ledger=self.ledger))
        limits = replace(Limits.of(setup.agents, self.options), ledger=self.ledger)
        payload = _packed(setup) if self.options.cluster or limits.own_process else setup
        return Chunk(self._owner, uuid.uuid4().hex, payload, range(0), limits)

    @cached_property
    def _pool(self) -> Pool:
        if self.options.cluster:
            from spite.workers.cluster import Cluster

            pool: Pool = Cluster(self._owner, self.options.cluster)
        else:
            pool = Threads(self._owner, min(self.options.concurrency, most_processes() * self.options.lanes))
        self._cleanup.callback(pool.close)
        return pool


def _name_in_ledger(setup: Setup) -> str:
    agents = [[agent.name, agent.identity()] for agent in setup.agents]
    described = [
        agents,
        setup.rules.to_dict(),
        repr(setup.schedule),
        setup.seed,
        setup.record,
        setup.positions,
    ]
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


def _packed(setup: Setup) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(setup))
    except Exception as error:  # Pickling runs the agent's own code.
        raise InputError(
            f"the agents cannot be sent to other processes ({error}); "
            "open files and connections inside the agent, or use one job with no concurrency or move_timeout"
        ) from None
