"""The fixed opponent that a reply is trained against, as the kernels of training call it.

Training tries several plans in one position, and has the opponent answer each. So an agent that is not
compiled is shown every turn as the first of a new game, with no history before it.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from spite.agents.base import Agent, Fault
from spite.agents.compiled import CompiledAgent
from spite.agents.history import play_turn
from spite.arena.supervisor import ArenaSupervisor
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.engine.state import GAME, IN_PLAY
from spite.jit.decorators import Record, helper, subroutine
from spite.jit.native import address_of, call_at, record_reader
from spite.search.planner import PLANNER, follow_plan
from spite.support.errors import IllegalMove, SpiteError
from spite.training.mixes import SHARDS

OPPONENT = np.dtype(
    [
        ("planner", "i8"),  # The address of a compiled agent's,
        ("callback", "i8"),  # or else of a _CALLBACK. In self-play both are 0.
        ("seed", "i8"),  # For its own choices in this game.
    ],
    align=True,
)
# Given the address of a game and a seed, it plays a turn there, and returns whether it could.
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)
_planner_at = record_reader(PLANNER)


class _TurnFailed(Exception):
    pass


class Opponent:
    """A compiled one serves many threads at once, and any other only one."""

    def __init__(self, agent: Agent, rules: Rules, supervisor: ArenaSupervisor) -> None:
        self._agent, self._rules, self._supervisor = agent, rules, supervisor
        self._planners = (
            [agent.new_planner() for _ in range(SHARDS)] if isinstance(agent, CompiledAgent) else []
        )
        self._player = None if self._planners else agent.new_player()
        if self._player:
            self._player.supervisor = supervisor
        self._callback = _CALLBACK(self._answer)
        self._error: BaseException | None = None

    @contextmanager
    def seated(self, record: Record, shard: int) -> Iterator[None]:
        """Meanwhile a kernel can call it through this OPPONENT record.

        Its fault is an error, since forfeits would teach the learner the wrong thing.
        """
        try:
            if self._player is None:
                record["planner"] = address_of(self._planners[shard].record)
                yield
            else:
                record["callback"] = ctypes.cast(self._callback, ctypes.c_void_p).value
                with self._player.seated():
                    yield
        except Exception as error:
            cause = self._error or error
            if self._player and not isinstance(cause, Fault | IllegalMove):
                raise cause from None
            said = str(cause) or "made an illegal or empty plan"
            raise SpiteError(f"{self._agent.name} failed: {said}. `spite check` helps to mend it") from cause

    def interrupt(self) -> None:
        """End the game in progress soon. Any thread may call this."""
        self._error = self._error or Fault("was interrupted")
        self._supervisor.stop()
        if self._player:
            self._player.interrupt()

    def close(self) -> None:
        if self._player:
            self._player.close()

    def _answer(self, address: int, seed: int) -> bool:
        if self._player and self._error is None:
            try:
                memory: Any = (ctypes.c_char * GAME.itemsize).from_address(address)
                record = np.frombuffer(memory, GAME)[0]
                play_turn(self._player, Game.from_record(self._rules, record), seed)
            except BaseException as error:  # ctypes would print it and go on.
                self._error = error
        return self._error is None


@intrinsic
def _call_back(_: Any, address: Any, game: Any, seed: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function_type = ir.FunctionType(ir.IntType(64), [each.type for each in args[1:]])
        return builder.call(builder.inttoptr(args[0], function_type.as_pointer()), args[1:])

    return types.int64(types.int64, game, types.int64), generate


@helper
def is_present(opponent: Record) -> bool:
    return opponent["planner"] != 0 or opponent["callback"] != 0


@subroutine
def play_until_seat(game: Record, learner: int, opponent: Record) -> None:
    """Have any opponent play the other seats, until the learner is to move or the game is over."""
    view = game["view"]
    while is_present(opponent) and game["ending"] == IN_PLAY and view["seat"] != learner:
        if opponent["planner"]:
            planner = _planner_at(opponent["planner"])
            planner["seed"] = opponent["seed"]
            has_played = follow_plan(game, planner, call_at(planner["policy"], view, planner))
        else:
            # Another seed for each turn, or it would make the same random choices in all of them.
            has_played = _call_back(opponent["callback"], game, opponent["seed"] ^ game["turn"])
        if not has_played:
            raise _TurnFailed
