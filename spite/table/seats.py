"""Which agent sits in the computer's seat of a saved game."""

import threading
from collections.abc import Iterable

from spite.agents.base import Agent, comparable
from spite.agents.catalogue import BUILT_INS
from spite.engine.game import Result
from spite.runs.manifest import differences
from spite.saved_games.saved import ADAPTS, TOOK_OVER_AT, SavedGame
from spite.saved_games.store import Store
from spite.support.errors import InputError
from spite.support.fields import Json, plain_name
from spite.table.computer import Computer
from spite.table.opponents import adaptive, opponent
from spite.table.worker import Worker


class Seats:
    """The agents at work, by name and, if they adapt, by skill. Each has a thread of its own."""

    def __init__(self, agents: Iterable[Agent], store: Store) -> None:
        self._store = store
        self._agents: dict[str, Agent] = {}
        for agent in agents:
            self._agents.setdefault(agent.name, agent)
        self._lock = threading.Lock()
        self._workers = {name: self._start(agent) for name, agent in self._agents.items()}

    def workers(self) -> list[Worker[Computer]]:
        return list(self._workers.values())

    def change(self, saved: SavedGame) -> str | None:
        """A notice if the agent of that name is no longer the one that the game began with."""
        try:
            identity = self._agent(saved).identity()
        except InputError:
            return None  # It is not here at all, which its next move will say.
        began = {key: value for key, value in saved.identity.items() if key not in (ADAPTS, TOOK_OVER_AT)}
        difference = next(differences(began, comparable(identity, began), ""), None)
        return difference and f"{saved.opponent} has changed since this game began: {difference.lstrip('.')}"

    def successor(self, saved: SavedGame) -> Json:
        """The identity under which the changed agent goes on. It matches no agent that played whole games."""
        return self._agent(saved).identity() | {TOOK_OVER_AT: saved.last.number}

    def move(self, saved: SavedGame) -> str:
        agent, seat = self._agent(saved), _seat_of(saved)
        with self._lock:
            if seat not in self._workers:
                self._workers[seat] = self._start(agent)
        return self._workers[seat].ask((saved.id, saved.last.number), lambda computer: computer.move(saved))

    def end(self, saved: SavedGame, result: Result) -> None:
        if worker := self._workers.get(_seat_of(saved)):
            worker.begin(lambda computer: computer.end(saved.id, result))

    def _agent(self, saved: SavedGame) -> Agent:
        with self._lock:
            if (seat := _seat_of(saved)) not in self._agents:
                self._agents[seat] = _built_in_of(saved)
            return self._agents[seat]

    def _start(self, agent: Agent) -> Worker[Computer]:
        return Worker(agent.name, lambda: Computer(agent, self._store))


def _seat_of(saved: SavedGame) -> str:
    return f"{saved.opponent} {saved.identity['params']}" if ADAPTS in saved.identity else saved.opponent


def _built_in_of(saved: SavedGame) -> Agent:
    """The opponent of an earlier game. Only a built-in comes back unasked: saved games never run code."""
    if ADAPTS in saved.identity:
        return adaptive().with_skill(saved.identity["params"]["skill"]).agent
    kind = plain_name(saved.opponent.partition(":")[0])
    if kind not in BUILT_INS or saved.identity.get("agent") != kind:
        raise InputError(
            f"{saved.opponent} is not at the table; to go on, start spite play with that agent named"
        )
    return opponent(saved.opponent, saved.rules).agent
