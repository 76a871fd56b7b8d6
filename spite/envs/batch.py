"""Many games that step together, for reinforcement learning."""

import secrets
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spite.agents.compiled import CompiledAgent
from spite.agents.naming import AgentLike, load_agent
from spite.engine.encoding import observation_size
from spite.engine.game import Game
from spite.engine.moves import MOVES
from spite.engine.rules import Rules, RulesLike
from spite.engine.state import GAME, new_game, stored_games
from spite.envs.stepping import BATCH, NONE_FAILED, SLOT, advance, first_illegal
from spite.jit.native import address_of, new_record
from spite.support.errors import IllegalMove, InputError, SpiteError
from spite.support.values import MAX_SEED, seed_number, whole_number

MAX_SIZE = 2**18  # About 2 GB of games.


class Step(NamedTuple):
    """A row for each game. The first three are about the next move, and the rest about the last one."""

    observations: np.ndarray
    masks: np.ndarray
    seats: np.ndarray
    rewards: np.ndarray  # For the seat that acted.
    done: np.ndarray  # The game ended, so the observation is the first of a new one.
    seat_rewards: np.ndarray
    left: np.ndarray  # Pay-off cards by seat, before any restart.


class BatchEnv:
    """``size`` games, each of which starts again when it ends.

    Without an ``opponent`` the caller plays every seat. With one, the caller has one seat, which moves
    round from game to game, and a step includes the replies of all the others.
    """

    def __init__(
        self,
        rules: RulesLike = "classic",
        *,
        size: int = 256,
        opponent: AgentLike | None = None,
        seed: int | None = None,
    ) -> None:
        self._rules = Rules.load(rules)
        size = whole_number("size", size, 1, MAX_SIZE)
        self._games = np.frombuffer(bytearray(new_game(self._rules).tobytes()) * size, GAME)
        self._opponent = None if opponent is None else _compiled_agent(opponent)
        self._reseed(secrets.randbelow(MAX_SEED) if seed is None else seed)
        self._connect()
        self._ready = False

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def size(self) -> int:
        return len(self._games)

    def reset(self, *, seed: int | None = None) -> Step:
        """Deal every game afresh: the first deals of ``seed``, or else the next ones of the last seed."""
        if seed is not None:
            self._reseed(seed)
        step = self._advance(np.empty(0, np.int64))
        step.left[:] = self._games["view"]["payoff_sizes"][:, : self._rules.players]
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. If any is illegal, that is an error and no game changes."""
        self._check_ready()
        actions = np.asarray(actions)
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.size} whole numbers, not {actions.dtype} of shape {actions.shape}"
            )
        numbers = actions.astype(np.int64)
        if (index := first_illegal(self._games, numbers)) != NONE_FAILED:
            try:
                self.game(index)._play(int(numbers[index]))
            except IllegalMove as error:
                raise IllegalMove(f"action {actions[index]} in game {index}: {error}") from None
        return self._advance(numbers)

    def game(self, index: int) -> Game:
        """A copy of one game, hidden cards and all, to look at."""
        self._check_ready()
        return Game._of(self._rules, self._games[whole_number("index", index, 0, self.size - 1)]).clone()

    def __getstate__(self) -> dict[str, Any]:
        # A planner is a set of addresses, which mean nothing to a copy, so the copy makes its own.
        return {name: value for name, value in vars(self).items() if name not in ("_planner", "_batch")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        games = stored_games(state["_games"].tobytes(), len(state["_games"]), state["_rules"])
        vars(self).update(state, _games=games, _slots=state["_slots"].copy())
        self._connect()

    def _connect(self) -> None:
        self._planner = None if self._opponent is None else self._opponent._planner()
        self._batch = new_record(BATCH)
        self._batch["size"] = self.size
        self._batch["opponent"] = 0 if self._planner is None else address_of(self._planner.record)

    def _reseed(self, seed: int) -> None:
        self._seed = seed_number(seed)
        self._slots = np.zeros(self.size, SLOT)
        self._slots["deal"] = np.arange(-self.size, 0)  # Each goes up by `size` before it is dealt.

    def _check_ready(self) -> None:
        if not self._ready:
            raise SpiteError("the games are not dealt: call reset() first")

    def _advance(self, actions: np.ndarray) -> Step:
        size, players = self.size, self._rules.players
        # New arrays cost little, and a caller can keep them in a replay buffer.
        step = Step(
            observations=np.empty((size, observation_size(players)), np.uint8),
            masks=np.empty((size, MOVES), np.bool_),
            seats=np.empty(size, np.int8),
            rewards=np.zeros(size, np.float32),
            done=np.zeros(size, np.bool_),
            seat_rewards=np.zeros((size, players), np.float32),
            left=np.empty((size, players), np.int16),
        )
        self._batch["seed"] = self._seed
        self._ready = False  # An opponent's failure leaves the batch half stepped.
        arrays = (step.observations, step.masks.view(np.uint8), *step[2:])
        if (index := advance(self._games, self._slots, self._batch, actions, arrays)) != NONE_FAILED:
            raise SpiteError(f"the opponent made an illegal or empty plan in game {index}")
        self._ready = True
        return step


def _compiled_agent(opponent: AgentLike) -> CompiledAgent:
    agent = load_agent(opponent)
    if not isinstance(agent, CompiledAgent):
        raise InputError(f"{agent.name} cannot be the opponent: that must be a built-in or compiled agent")
    if agent._cheats:
        raise InputError(f"{agent.name} cannot be the opponent: it looks at the hidden cards")
    return agent
