"""The computer's seat: which agent goes on with a saved game, and asking it for its moves."""

import sys
import threading
from collections.abc import Iterable, Sequence

from spite.agents.base import Agent, Fault
from spite.agents.compiled import CompiledAgent
from spite.engine.game import Game, Result
from spite.engine.moves import NOTATION, parse_move
from spite.saved_games.saved import ADAPTS, COMPUTER, TOOK_OVER_AT, SavedGame, Step, seed_of
from spite.saved_games.store import Store
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.table.opponents import difference
from spite.table.scenes import moves_json
from spite.table.worker import AgentFailed, Tool, Worker

MOVE_SECONDS = 60.0  # An agent that is silent for longer is given up, and started afresh.


class _Computer(Tool):
    """An agent in the computer's seat. It can take up any saved game at any move."""

    def __init__(self, agent: Agent, store: Store) -> None:
        self._player, self._store = agent.new_player(), store
        self._follows_plans = isinstance(agent, CompiledAgent)
        self._game: int | None = None
        self._told = Step(0, None, {})  # Where the game stood when the player was last asked.
        if self._follows_plans:
            self._answer(Game(seed=0), [])  # This compiles it.

    def move(self, saved: SavedGame) -> str:
        goes_on = saved.id == self._game and saved.last.number > self._told.number
        steps = self._store.steps(saved, self._told.number) if goes_on else []
        if steps[:1] != [self._told]:  # That step may have been taken back while it was thinking.
            steps = self._store.steps(saved)
            self._sit_down(saved, steps)
        self._told = saved.last
        history = moves_json(saved.replayed(steps))
        return self._answer(Game.from_position(saved.last.position, saved.rules), history)

    def end(self, game: int, result: Result) -> None:
        if game == self._game:
            self._game = None
            self._player.end(result)

    def interrupt(self) -> None:
        self._player.interrupt()

    def close(self) -> None:
        self._player.close()

    def _sit_down(self, saved: SavedGame, steps: Sequence[Step]) -> None:
        self._game = saved.id
        self._player.start(saved.rules, COMPUTER, seed_of("computer", saved.seed))
        if self._follows_plans:
            # Going through the turn so far gives it back its plan, so a restart does not change its play.
            for step in steps[:-1]:
                if step.position["turn"] == saved.last.position["turn"]:
                    self._answer(Game.from_position(step.position, saved.rules), [])

    def _answer(self, game: Game, history: list[Json]) -> str:
        try:
            move = NOTATION[parse_move(self._player.move_in(game, history))]
        except Fault as fault:
            if output := fault.output or self._player.dismiss():
                print(output, file=sys.stderr)  # Its author will want the traceback.
            raise
        game.play(move)  # An illegal move is the agent's failure, so it has to come out here.
        return move


class Seats:
    """The agents at work. Each has a thread of its own."""

    def __init__(self, agents: Iterable[Agent], store: Store) -> None:
        self._store = store
        self._offered = list(agents)
        self._lock = threading.Lock()
        self.workers = {agent: self._start(agent) for agent in self._offered}

    def change(self, saved: SavedGame) -> str | None:
        """A notice if only another agent of the same name can go on with the game."""
        return None if saved.result else self._seated(saved)[1]

    def accept_change(self, saved: SavedGame) -> None:
        """The changed agent goes on, under an identity that matches no agent that played whole games."""
        agent, change = self._seated(saved)
        if agent and change:
            self._store.replace_opponent(saved.id, agent.identity() | {TOOK_OVER_AT: saved.last.number})

    def move(self, saved: SavedGame) -> str:
        agent, change = self._seated(saved)
        if change or not agent:
            remedy = "to go on, start spite play with that agent named"
            raise InputError(change or f"{saved.opponent} is not at the table; {remedy}")
        with self._lock:
            worker = self.workers[agent] = self.workers.get(agent) or self._start(agent)
            if worker.busy_seconds > MOVE_SECONDS:
                self.workers.pop(agent).close()
                raise AgentFailed(f"{agent.name} failed: no move after {MOVE_SECONDS:g} seconds")
        return worker.ask(saved.key, lambda computer: computer.move(saved))

    def end(self, saved: SavedGame, result: Result) -> None:
        if (agent := self._seated(saved)[0]) and (worker := self.workers.get(agent)):
            worker.begin(lambda computer: computer.end(saved.id, result))

    def _seated(self, saved: SavedGame) -> tuple[Agent | None, str | None]:
        """The agent that the game began with, or else one of its name, with a notice of how that differs."""
        began = {key: value for key, value in saved.identity.items() if key not in (ADAPTS, TOOK_OVER_AT)}
        named = [each for each in self._offered if each.name == saved.opponent]
        changes = [difference(began, each.identity()) for each in named]
        if None in changes:
            return named[changes.index(None)], None
        if (built_in := saved.built_in) or not named:
            return built_in, None
        return named[0], f"{saved.opponent} has changed since this game began: {changes[0]}"

    def _start(self, agent: Agent) -> Worker[_Computer]:
        return Worker(agent.name, lambda: _Computer(agent, self._store))
