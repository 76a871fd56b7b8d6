"""Which agent sits in the computer's seat of a saved game."""

import json
import threading
from collections.abc import Iterable
from functools import cache

from spite.agents.base import Agent
from spite.agents.catalogue import built_in_from
from spite.engine.game import Result
from spite.saved_games.saved import ADAPTS, TOOK_OVER_AT, SavedGame
from spite.saved_games.store import Store
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.table.computer import Computer
from spite.table.opponents import difference, opponent
from spite.table.worker import Worker


class Seats:
    """The agents at work. Each has a thread of its own."""

    def __init__(self, agents: Iterable[Agent], store: Store) -> None:
        self._store = store
        self._offered = list(agents)
        self._lock = threading.Lock()
        self._workers = {agent: self._start(agent) for agent in self._offered}

    def workers(self) -> list[Worker[Computer]]:
        return list(self._workers.values())

    def change(self, saved: SavedGame) -> str | None:
        """A notice if only another agent of the same name can go on with the game."""
        agent, changed = self._seated(saved)
        return f"{saved.opponent} has changed since this game began: {changed}" if agent and changed else None

    def successor(self, saved: SavedGame) -> Json:
        """The identity under which the changed agent goes on. It matches no agent that played whole games."""
        return self._agent(saved).identity() | {TOOK_OVER_AT: saved.last.number}

    def move(self, saved: SavedGame) -> str:
        agent = self._agent(saved)
        with self._lock:
            if agent not in self._workers:
                self._workers[agent] = self._start(agent)
        return self._workers[agent].ask(saved.key, lambda computer: computer.move(saved))

    def end(self, saved: SavedGame, result: Result) -> None:
        if (agent := self._seated(saved)[0]) and (worker := self._workers.get(agent)):
            worker.begin(lambda computer: computer.end(saved.id, result))

    def _agent(self, saved: SavedGame) -> Agent:
        if agent := self._seated(saved)[0]:
            return agent
        raise InputError(
            f"{saved.opponent} is not at the table; to go on, start spite play with that agent named"
        )

    def _seated(self, saved: SavedGame) -> tuple[Agent | None, str | None]:
        """The agent that the game began with, or else one of its name and how that differs."""
        began = {key: value for key, value in saved.identity.items() if key not in (ADAPTS, TOOK_OVER_AT)}
        named = [
            (each, difference(began, each.identity()))
            for each in self._offered
            if each.name == saved.opponent
        ]
        if same := next((agent for agent, changed in named if not changed), None):
            return same, None
        if built_in := _built_in(saved.opponent, json.dumps(began)):
            return built_in, None
        return named[0] if named else (None, None)

    def _start(self, agent: Agent) -> Worker[Computer]:
        return Worker(agent.name, lambda: Computer(agent, self._store))


@cache
def _built_in(name: str, identity: str) -> Agent | None:
    """Only a built-in agent comes back unasked, from its stored settings: saved games never run code."""
    try:
        return opponent(built_in_from(json.loads(identity)).named(name)).agent
    except InputError:
        return None
