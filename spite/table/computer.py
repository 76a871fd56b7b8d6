"""An agent in the other seat of the table."""

import sys
from collections.abc import Sequence

from spite.agents.base import Agent, Fault
from spite.agents.compiled import CompiledAgent
from spite.engine.game import Game, Result
from spite.engine.moves import NOTATION, parse_move
from spite.saved_games.saved import COMPUTER, SavedGame, Step, seed_of
from spite.saved_games.store import Store
from spite.support.fields import Json
from spite.table.scenes import moves_json


class Computer:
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
            for step in _earlier_in_turn(steps, saved.last):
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


def _earlier_in_turn(steps: Sequence[Step], last: Step) -> list[Step]:
    return [step for step in steps[: last.number] if step.position["turn"] == last.position["turn"]]
