"""Many games that step together, for reinforcement learning."""

import copy
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spite.agents.naming import AgentLike, load_agent
from spite.engine.encoding import observation_size
from spite.engine.game import Game
from spite.engine.moves import MOVES
from spite.engine.rules import Rules, RulesLike
from spite.engine.state import new_game
from spite.envs import stepping
from spite.envs.asking import Teacher
from spite.envs.opponents import Opponents, Pools, load_opponents
from spite.envs.plans import DEFAULT_SEARCH, Listing, PlanLister, Plans
from spite.envs.seeding import dealing_seed
from spite.envs.stepping import NO_ACTION, NO_OPPONENT, NONE_FAILED, RESIGN, SLOT, TO_DEAL
from spite.support.errors import IllegalMove, InputError, SpiteError
from spite.support.values import whole_number

MAX_SIZE = 2**18  # About 2 GB of games.
_NO_ACTIONS = np.empty(0, np.int64)
# These hold addresses, which mean nothing to a copy. It makes its own.
_NOT_COPIED = ("_teacher", "_lister")


class Step(NamedTuple):
    """New arrays with a row for each game. The first three are about the next move.

    - ``observations``: what the seat to move sees, as ``uint8``.
    - ``masks``: which of its 145 actions are legal. One always is.
    - ``seats``: the seat to move.
    - ``rewards``: the reward of the seat that has just acted.
    - ``done``: the game ended, so the observation is the first of a new one.
    - ``seat_rewards``: every seat's reward, for self-play.
    - ``left``: each seat's pay-off cards before any restart, for shaped rewards.
    """

    observations: np.ndarray
    masks: np.ndarray
    seats: np.ndarray
    rewards: np.ndarray
    done: np.ndarray
    seat_rewards: np.ndarray
    left: np.ndarray


class BatchEnv:
    """``size`` games, each of which starts again when it ends.

    Without an ``opponent`` the caller plays every seat. With one, the caller has one seat, which moves
    round from game to game, and a step includes the replies of all the others. A game that ends before
    the caller's first move is skipped. ``set_opponent`` says what an opponent may be.
    """

    # The last of each that was asked for, with the agent as it was named.
    _teacher: tuple[AgentLike, Teacher] | None = None
    _lister: tuple[AgentLike, PlanLister] | None = None
    _listing: Listing | None = None  # The plans of the present positions, if they have been listed.

    def __init__(
        self,
        rules: RulesLike = "classic",
        *,
        size: int = 256,
        opponent: Opponents | None = None,
        seed: int | None = None,
    ) -> None:
        self._rules = Rules.load(rules)
        size = whole_number("size", size, 1, MAX_SIZE)
        slot = np.zeros(1, SLOT)
        slot["game"] = new_game(self._rules)
        self._slots = np.frombuffer(bytearray(slot.tobytes()) * size, SLOT)
        self._rows = np.arange(size)
        self._finals = np.zeros((size, observation_size(self._rules.players)), np.uint8)
        self._pools, self._ready = Pools(self._slots), False
        self._reseed(seed)
        self.set_opponent(opponent)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def size(self) -> int:
        return len(self._slots)

    @property
    def opponents(self) -> np.ndarray:
        """For each game, its opponent's place in the pool, or -1 without one."""
        self._check_ready()
        return np.maximum(self._slots["opponent"] - self._slots["first_member"], NO_OPPONENT)

    @property
    def final_observations(self) -> np.ndarray:
        """For each game that the last step ended, how it ended for the seat that acted. It is reused."""
        return self._finals

    def set_opponent(self, opponent: Opponents | None, games: Iterable[int] | None = None) -> None:
        """From the next step on, play against an agent, a list of them, or a dict from agents to weights.

        Each game draws one from such a pool. The games in progress draw again. ``games`` lists the rows to
        change, by default all.
        """
        rows = self._rows if games is None else np.array([*map(self._row, games)], np.int64)
        self._pools = self._pools.with_pool(load_opponents(opponent), self._rules, rows)
        stepping.draw_opponents(self._slots, self._pools.members)

    def reset(self, *, seed: int | None = None) -> Step:
        """Deal every game afresh: the first deals of ``seed``, or else the next ones of the last seed.

        An environment that was never seeded deals at random, and so does each of its copies.
        """
        if seed is not None or not self._is_seeded:
            self._reseed(seed)
        self._pools.forget_games()
        self._slots["stage"] = TO_DEAL
        step = self._advance(_NO_ACTIONS)
        step.left[:] = self._slots["game"]["view"]["payoff_sizes"][:, : self._rules.players]
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. If any is illegal, that is an error and no game changes."""
        numbers = self._one_for_each_game("actions", actions)
        if (index := stepping.resign_if_illegal(self._slots, numbers)) != NONE_FAILED:
            try:
                self.game(index).play_number(int(np.asarray(actions).astype(np.int64)[index]))
            except IllegalMove as error:
                raise IllegalMove(f"action {np.asarray(actions)[index]} in game {index}: {error}") from None
        return self._advance(numbers)

    def step_or_resign(self, actions: ArrayLike, idle: np.ndarray | None = None) -> tuple[Step, np.ndarray]:
        """As ``step``, but an illegal action loses its game, and the games marked as ``idle`` make no move.

        It also returns which actions were illegal.
        """
        numbers = self._one_for_each_game("actions", actions)
        stepping.resign_if_illegal(self._slots, numbers)
        if idle is not None:
            numbers[idle] = NO_ACTION
        return self._advance(numbers), numbers == RESIGN

    def plans(self, search: AgentLike = DEFAULT_SEARCH) -> Plans:
        """Where the plans lead that the agent ``search`` weighs in each game. ``step_plans`` plays them."""
        self._check_ready()
        if self._lister is None or self._lister[0] != search:
            self._lister = search, PlanLister(search, self._rules)
        plans, self._listing = self._lister[1].plans(self._slots)
        return plans

    def step_plans(self, chosen: ArrayLike) -> Step:
        """Play one whole plan in each game. ``chosen`` holds their rows in what ``plans`` returned."""
        rows = self._one_for_each_game("the chosen plans", chosen)
        if self._listing is None:
            raise SpiteError("the plans of these positions are not listed: call plans() first")
        moves, starts, lasts = self._listing.moves_of(rows)
        for offset in range((lasts - starts).max()):
            games = np.flatnonzero(starts + offset < lasts)
            self._pools.hear(games, actions := moves[starts[games] + offset].astype(np.int64))
            stepping.play_each(self._slots, games, actions)
        return self._advance(moves[lasts].astype(np.int64))

    def label(self, teacher: AgentLike) -> tuple[np.ndarray, np.ndarray]:
        """The action that ``teacher`` would take now in each game, and its value, or NaN if it has none."""
        self._check_ready()
        if self._teacher is None or self._teacher[0] != teacher:
            self._teacher = teacher, Teacher(load_agent(teacher), self._rules)
        return self._teacher[1].labels(self._slots)

    def game(self, index: int) -> Game:
        """A copy of one game, hidden cards and all, to look at."""
        self._check_ready()
        return Game.from_record(self._rules, self._slots[self._row(index)]["game"]).clone()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _NOT_COPIED}

    def __copy__(self) -> "BatchEnv":
        return copy.deepcopy(self)  # A shallow copy would step the games of both.

    def _reseed(self, seed: int | None) -> None:
        self._slots["seed"], self._is_seeded = dealing_seed(seed), seed is not None
        self._slots["deal"] = np.arange(-self.size, 0)  # Each goes up by `size` before it is dealt.

    def _row(self, index: int) -> int:
        return whole_number("index", index, 0, self.size - 1)

    def _check_ready(self) -> None:
        if not self._ready:
            raise SpiteError("the games are not dealt: call reset() first")

    def _one_for_each_game(self, what: str, given: ArrayLike) -> np.ndarray:
        self._check_ready()
        numbers = np.asarray(given)
        if numbers.shape != (self.size,) or numbers.dtype.kind not in "iu":
            raise InputError(
                f"{what} must be {self.size} whole numbers, not {numbers.dtype} of shape {numbers.shape}"
            )
        return numbers.astype(np.int64)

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
        self._listing = None
        self._ready = False  # An opponent's failure leaves the batch half stepped.
        self._pools.hear(self._rows[: len(actions)], actions)
        members, arrays = self._pools.members, (step.observations, step.masks.view(np.uint8), *step[2:])
        while (index := stepping.advance(self._slots, members, actions, arrays, self._finals)) == NONE_FAILED:
            if not self._pools.reply():
                self._ready = True
                return step
            actions = _NO_ACTIONS
        raise SpiteError(f"the opponent made an illegal or empty plan in game {index}")
