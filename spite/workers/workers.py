"""Spreading games over cores or a cluster. The games never depend on how they were spread."""

import hashlib
import json
import math
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from spite.agents.base import Postponed
from spite.agents.batched import BATCH_GAMES
from spite.arena.arena import Arena
from spite.arena.batch import Batch
from spite.arena.failures import AgentFailure
from spite.arena.ledger import LEDGER, Ledger
from spite.arena.probe import Probe, probe
from spite.arena.setup import Setup
from spite.arena.streaks import Streaks
from spite.jit.decorators import announcing_compiles
from spite.workers.chunks import SLOW_GAME, Chunk
from spite.workers.forecast import Forecast
from spite.workers.jobs import Job, Work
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
    chunk: type[Chunk] = Chunk  # How they are played, and what comes back.


class _Pace:
    """How fast games have been lately. It carries over between orders, of which a search has many."""

    def __init__(self) -> None:
        self._games = self._seconds = self._policy_seconds = 0.0

    def learn(self, batch: Batch) -> None:
        self._games = self._games * _MEMORY + len(batch.rows)
        self._seconds = self._seconds * _MEMORY + batch.seconds
        self._policy_seconds = self._policy_seconds * _MEMORY + batch.policy_seconds

    def seconds_for(self, games: int) -> float:
        return games * self._seconds / self._games if self._games else math.inf

    def chunk_size(self, left: int, setup: Setup, pool: Pool) -> int:
        schedule, speed = setup.schedule, self._games / self._seconds if self._seconds else 0
        # Smaller towards the end, so that the workers finish together.
        share = max(left / (_RUNNING_PER_WORKER * pool.size), speed * pool.least_seconds)
        size = min(speed * _CHUNK_SECONDS, share)
        if self._policy_seconds:  # A policy takes as long over one game as over a full batch.
            affordable = self._games * _SECONDS_TO_FILL_A_BATCH / (self._seconds - self._policy_seconds)
            size = max(
                min(speed * _SECONDS_TO_FILL_A_BATCH, share),
                min(BATCH_GAMES * len(schedule.tables), affordable),
            )
        whole = int(min(size, _GROWTH * self._games, _MOST_CHUNK_GAMES))
        return max(whole - whole % schedule.step, schedule.step)


class _Progress:
    """Of one order."""

    def __init__(self, index: int, order: Order, job: Job) -> None:
        self.index, self.setup, self.chunk, self.job = index, order.setup, order.chunk, job
        self.unsent, self._streaks = sum(map(len, order.ranges)), Streaks(order.setup)
        self._part_of_deal: list[Batch] = []  # Games that wait for the rest of their deal.
        self.in_ledger, self.last_in_ledger = "", -1  # It has a name there only if a user's agent is called.
        if job.ledger and not order.afresh and any(agent.is_asked for agent in order.setup.agents):
            self.in_ledger = _name_in_ledger(order.setup)
            self.last_in_ledger = job.ledger.last_game(self.in_ledger)

    def follow(self, result: Batch | Exception) -> Iterator[Batch | AgentFailure]:
        """What the reader gets of the next result: whole deals, and any failure that ends the order."""
        if isinstance(result, AgentFailure):
            yield result
        elif isinstance(result, Exception):
            raise result
        elif result.games.stop % self.setup.schedule.step:
            self._part_of_deal.append(result)
        else:
            waiting, self._part_of_deal = self._part_of_deal, []
            yield from self._streaks.follow(Batch.join([*waiting, result]) if waiting else result)


@dataclass(eq=False)
class _Piece:
    """Consecutive games of an order, which are still to be sent, are in play, or have come to a result."""

    order: _Progress
    games: range
    future: Future[Batch] | None = None
    # In play it is 1, or less if it takes several to keep a worker busy. A slow game has 2.
    load: float = 0.0
    result: Batch | Exception | None = None


class Workers:
    """Threads, processes or a cluster, kept warm inside a ``with`` block."""

    def __init__(self, **options: Any) -> None:
        """It takes the arguments of Options."""
        self.options = Options(**options)
        self.forecast = Forecast(self.options)
        self.ledger: Ledger | None = None
        self._pace = _Pace()
        self._started: tuple[Setup, Job] | None = None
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
        self._started, self._pace = (setup, job := self._job(setup)), _Pace()
        # What one worker compiles the others find in the cache, but for users' code, which each compiles.
        compiles = any(not setup.agents[agent].in_python for agent in job.watched)
        copies = self._pool.size if compiles and job.own_process and self.options.lanes == 1 else 1
        self.run(setup, [Arena.start] * copies)

    def run(self, setup: Setup, works: Sequence[Work]) -> list[Any]:
        """Do these side by side. Unless the setup is the one that was started, its agents are made anew."""
        job = self._job(setup)
        futures = [self._pool.submit(replace(job, work=work)) for work in works]
        running = set(futures)
        while running:
            for future in self._finished_among(running):
                future.result()  # An error need not wait for the others.
                running.remove(future)
        return [future.result() for future in futures]

    def probes(self, setup: Setup, *, afresh: bool = False) -> list[Probe | None]:
        """A probe of each agent that needs one. Unless ``afresh``, each is probed once under any rules."""
        keys = {
            index: json.dumps([agent.name, agent.identity(), setup.rules.to_dict()])
            for index, agent in enumerate(setup.agents)
            if agent.needs_probe
        }
        if new := [index for index, key in keys.items() if afresh or key not in self._probes]:
            probes = self.run(setup, [partial(probe, agent=index) for index in new])
            for index, found in zip(new, probes, strict=True):
                self._probes[keys[index]] = found
                self.forecast.expect(setup.agents[index], found)
        return [self._probes[keys[index]] if index in keys else None for index in range(len(setup.agents))]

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
        upcoming = self._pieces(orders)
        pieces: list[_Piece] = []  # In the order of their games.
        postponed: Postponed | None = None  # After it, no game is begun, and those in play may still end.
        while True:
            if not postponed:
                self._send_some(pieces, upcoming)
            if not pieces:
                return
            if (result := pieces[0].result) is None or isinstance(result, Postponed):
                in_play = {piece.future: piece for piece in pieces if piece.future}
                if postponed and not in_play:
                    raise postponed
                for piece in map(in_play.__getitem__, self._finished_among(in_play)):
                    self._collect(piece, pieces)
                    postponed = piece.result if isinstance(piece.result, Postponed) else postponed
                continue
            order = pieces.pop(0).order
            for found in order.follow(result):
                if isinstance(found, AgentFailure):
                    pieces[:], order.unsent = [piece for piece in pieces if piece.order is not order], 0
                yield order.index, found

    def _pieces(self, orders: Sequence[Order]) -> Iterator[_Piece]:
        for index, order in enumerate(orders):
            progress = _Progress(index, order, self._job(order.setup))
            yield from (_Piece(progress, games) for games in order.ranges if games and progress.unsent)

    def _send_some(self, pieces: list[_Piece], upcoming: Iterator[_Piece]) -> None:
        room = _RUNNING_PER_WORKER * self._pool.size - sum(piece.load for piece in pieces)
        in_play = sum(piece.future is not None for piece in pieces)
        for place in range(_AHEAD_PER_WORKER * self._pool.size):
            if room <= 0 and place:
                return
            if place == len(pieces):
                if (following := next(upcoming, None)) is None:
                    return
                pieces.append(following)
            if (piece := pieces[place]).future is None and piece.result is None:
                if place and in_play >= self.forecast.affordable_games(self.ledger):
                    return
                self._send(piece, pieces)
                room, in_play = room - piece.load, in_play + 1

    def _send(self, piece: _Piece, pieces: list[_Piece]) -> None:
        order, pool, start = piece.order, self._pool, piece.games.start
        is_slow = self._pace.seconds_for(1) > SLOW_GAME or self.options.max_calls is not None
        is_due_alone = is_slow or start <= order.last_in_ledger or start % order.setup.schedule.step
        alone = bool(order.in_ledger and is_due_alone)
        _cut(piece, 1 if alone else self._pace.chunk_size(order.unsent, order.setup, pool), pieces)
        order.unsent -= len(piece.games)
        seconds = self._pace.seconds_for(len(piece.games))
        piece.load = _RUNNING_PER_WORKER if alone else min(seconds / pool.least_seconds, 1.0)
        chunk = order.chunk(piece.games, order.in_ledger * alone)
        piece.future = pool.submit(replace(order.job, work=chunk.play, seconds=seconds))

    def _collect(self, piece: _Piece, pieces: list[_Piece]) -> None:
        future, piece.future, piece.load = piece.future, None, 0.0
        assert future is not None
        try:
            piece.result = batch = future.result()
        except Exception as error:
            piece.result = error  # It is raised in its turn, so that the games before it are kept.
            return
        piece.order.unsent += len(piece.games) - len(batch.rows)
        _cut(piece, len(batch.rows), pieces)
        self.forecast.learn(batch)
        if batch.seconds:
            self._pace.learn(batch)

    def _finished_among(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        """At least one."""
        finished = {future for future in futures if future.done()}
        while not finished:
            self._pool.tend()
            finished = wait(futures, _POLL_SECONDS, FIRST_COMPLETED).done
        return finished

    def _job(self, setup: Setup) -> Job:
        job = self._started[1] if self._started and self._started[0] == setup else Job.of(setup, self.options)
        return replace(job, ledger=self.ledger)

    @cached_property
    def _pool(self) -> Pool:
        if self.options.cluster:
            from spite.workers.cluster import Cluster

            pool: Pool = Cluster(self.options.cluster)
        else:
            pool = Threads(min(self.options.concurrency, most_processes() * self.options.lanes))
        self._cleanup.callback(pool.close)
        return pool


def _cut(piece: _Piece, size: int, pieces: list[_Piece]) -> None:
    """Leave what it has beyond ``size`` games to a piece of its own."""
    if rest := piece.games[size:]:
        pieces.insert(pieces.index(piece) + 1, _Piece(piece.order, rest))
    piece.games = piece.games[:size]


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
