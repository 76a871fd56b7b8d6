"""The game against an opponent, as Gymnasium environments. A step is one move, with any replies to it."""

import sys
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from spite.engine.encoding import action_number
from spite.engine.moves import MOVES
from spite.engine.rules import Rules, RulesLike
from spite.envs.batch import BatchEnv, Step
from spite.envs.observing import upper_bounds
from spite.envs.opponents import Opponents
from spite.envs.stepping import resign_if_illegal
from spite.support.errors import InputError, SpiteError, missing_extra
from spite.support.values import choice

try:
    from gymnasium import Env, spaces
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(missing_extra(__name__, "gymnasium"), name=error.name) from None

__all__ = ["env", "vector_env"]

Info = dict[str, Any]


def env(
    rules: RulesLike = "classic", opponent: Opponents = "greedy", *, render_mode: str | None = None
) -> Env:
    """One game at a time. ``opponent`` is as for ``BatchEnv``."""
    return SpiteEnv(rules, opponent, render_mode)


def vector_env(size: int, rules: RulesLike = "classic", opponent: Opponents = "greedy") -> VectorEnv:
    """``size`` games on the batched engine. Each is dealt again in the step in which it ends."""
    if "stable_baselines3" in sys.modules:
        from spite.envs.sb3 import let_models_take

        let_models_take(SpiteVectorEnv)
    return SpiteVectorEnv(size, rules, opponent)


class _Games:
    """What both environments have."""

    def _open(self, rules: RulesLike, size: int, opponent: Opponents) -> None:
        self._batch = BatchEnv(rules, size=size, opponent=_required(opponent))
        self._last: Step | None = None

    def set_opponent(self, opponent: Opponents) -> None:
        """As ``BatchEnv.set_opponent``."""
        self._batch.set_opponent(_required(opponent))

    def _present(self) -> Step:
        if self._last is None:
            raise SpiteError("the games are not dealt: call reset() first")
        return self._last

    def _play(self, actions: ArrayLike) -> tuple[Step, np.ndarray]:
        """The step, and which actions were illegal. Those lose, since libraries try them and must go on."""
        numbers = self._batch._one_for_each_game("actions", actions)
        illegal = np.empty(len(numbers), np.bool_)
        resign_if_illegal(self._batch._games, numbers, illegal)
        self._last = self._batch._advance(numbers)
        return self._last, illegal


def _required(opponent: Opponents | None) -> Opponents:
    if opponent is None:
        raise InputError("a Gymnasium environment needs an opponent; in BatchEnv you can play every seat")
    return opponent


def _observation_space(rules: Rules) -> spaces.Box:
    return spaces.Box(0, upper_bounds(rules), dtype=np.uint8)


class SpiteEnv(_Games, Env):
    metadata: ClassVar[Info] = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(self, rules: RulesLike, opponent: Opponents, render_mode: str | None = None) -> None:
        self._open(rules, 1, opponent)
        self.render_mode = render_mode and choice("render_mode", render_mode, self.metadata["render_modes"])
        self.observation_space, self.action_space = (
            _observation_space(self._batch.rules),
            spaces.Discrete(MOVES),
        )
        arguments = {"rules": rules, "opponent": opponent, "render_mode": render_mode}
        self.spec = EnvSpec("SpiteAndMalice-v0", f"{__name__}:env", kwargs=arguments)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        # After an ending the next game is dealt already. Skipping it would keep the learner in one seat.
        if seed is not None or self._last is None or not self._last.done[0]:
            self._last = self._batch.reset(seed=seed)
        super().reset(seed=None if seed is None else int(seed))
        self._last.done[0] = False
        return self._last.observations[0], {"action_mask": self.action_masks()}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        if self._present().done[0]:
            raise SpiteError("the game is over: call reset() first")
        step, illegal = self._play([action_number(action)])
        observation = self._batch._finals[0].copy() if step.done[0] else step.observations[0]
        info = {"action_mask": self.action_masks(), "illegal_action": bool(illegal[0])}
        return observation, float(step.rewards[0]), bool(step.done[0]), False, info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now. After the end none is."""
        return self._present().masks[0] & ~self._present().done[0]

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        return "The game is over." if self._present().done[0] else str(self._batch.game(0))


class SpiteVectorEnv(_Games, VectorEnv):
    metadata: ClassVar[Info] = {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(self, size: int, rules: RulesLike, opponent: Opponents) -> None:
        self._open(rules, size, opponent)
        self.num_envs = self._batch.size
        self.single_observation_space = _observation_space(self._batch.rules)
        self.single_action_space = spaces.Discrete(MOVES)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        if options and "reset_mask" in options:
            raise InputError("these games are only reset all at once, so reset_mask cannot be used")
        self._last = self._batch.reset(seed=seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._last.observations, self._info(self._last)

    def step(self, actions: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        step, illegal = self._play(actions)
        info = self._info(step)
        if len(ended := step.done.nonzero()[0]):
            info["final_obs"] = np.empty(self.num_envs, object)
            for row in ended.tolist():
                info["final_obs"][row] = self._batch._finals[row].copy()
            info["final_info"] = {"illegal_action": illegal, "_illegal_action": step.done}
            info["_final_obs"] = info["_final_info"] = step.done
        return step.observations, step.rewards, step.done, np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now in each game."""
        return self._present().masks

    def to_sb3(self) -> Any:
        """The same games as a ``VecEnv``, the type that Stable-Baselines3's wrappers and functions take."""
        from spite.envs.sb3 import SpiteVecEnv

        return SpiteVecEnv(self)

    def _info(self, step: Step) -> Info:
        # Gymnasium's convention: beside each key, which games have it.
        return {"action_mask": step.masks, "_action_mask": np.ones(self.num_envs, np.bool_)}
