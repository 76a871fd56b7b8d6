"""How many calls of users' agents some games will take: to tell the user, and to waste few of a budget."""

import math
from collections.abc import Sequence

from spite.agents.base import Agent
from spite.arena.batch import Batch
from spite.arena.ledger import Ledger
from spite.arena.probe import Probe
from spite.arena.setup import Setup
from spite.support.display import rough_duration
from spite.support.progress import notice
from spite.workers.chunks import SLOW_GAME
from spite.workers.options import Options

_LONG_RUN = 10.0  # Seconds, with one game at a time.
_USUAL_CALLS_A_GAME = 100


class Forecast:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._probes: dict[str, Probe] = {}  # By the agent's name.
        self._calls = self._games = 0  # Of the finished games.
        self._expected = float(_USUAL_CALLS_A_GAME)  # For a game, until one has finished.
        self._announced = 0.0

    def expect(self, agent: Agent, probe: Probe) -> None:
        if agent.is_asked:
            self._probes[agent.name] = probe

    def _probe_of(self, agent: Agent) -> Probe | None:
        """The candidates of a search are not probed, but are much like the agent that was."""
        return (
            self._probes.get(agent.name, next(iter(self._probes.values()), None)) if agent.is_asked else None
        )

    def learn(self, batch: Batch) -> None:
        self._calls += sum(map(len, batch.calls.values()))
        self._games += len(batch.calls)

    def announce(self, plans: Sequence[tuple[Setup, int]], ledger: Ledger | None) -> None:
        """Say what so many games of each setup will take, if it is much, and far more than was last said."""
        calls = seconds = games = 0.0
        for setup, count in plans:
            tables = setup.schedule.tables
            seats = [self._probe_of(setup.agents[agent]) for table in tables for agent in table]
            calls += count * sum(probe.calls_a_game for probe in seats if probe) / len(tables)
            seconds += count * sum(probe.seconds_a_game for probe in seats if probe) / len(tables)
            games += count
        if not calls:
            return
        self._expected, left = calls / games, ledger and ledger.calls_left()
        is_long = seconds > max(_LONG_RUN, SLOW_GAME * games)
        if (is_long or left is not None) and calls > 2 * self._announced:
            self._announced, at_once = calls, min(self._options.concurrency, games)
            wait = f", and {rough_duration(max(seconds / at_once, 2))} with {at_once:,.0f} at once" * is_long
            budget = "" if left is None else f" The budget has {left:,} left."
            rounded = round(calls, 1 - math.floor(math.log10(calls)))
            notice(f"Playing {games:,.0f} games is likely to take about {rounded:,.0f} calls{wait}.{budget}")

    def affordable_games(self, ledger: Ledger | None) -> float:
        """How many may be in play. One that the budget cuts short is played again from its start."""
        if ledger is None or (left := ledger.calls_left()) is None:
            return math.inf
        return left // (self._calls / self._games if self._games else self._expected)
