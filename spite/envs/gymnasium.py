"""The game against an opponent, as Gymnasium environments. A step is one move, with any replies to it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from spite.engine.encoding import action_number
from spite.engine.moves import MOVES, PASS
from spite.engine.rules import Rules, RulesLike
from spite.envs.batch import BatchEnv, Step
from spite.envs.observing import upper_bounds
from spite.envs.opponents import Opponents
from spite.support.errors import InputError, SpiteError, missing_extra
from spite.support.values import choice

try:
    from gymnasium import Env, register, spaces, spec
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(missing_extra(__name__, "gymnasium"), name=error.name) from None

__all__ = ["env", "vector_env"]

Info = dict[str, Any]

_ID = "SpiteAndMalice-v0"
_AUTORESET_MODES = (AutoresetMode.SAME_STEP.value, AutoresetMode.NEXT_STEP.value)
_ONLY_PASS = np.arange(MOVES) == PASS

register(_ID, f"{__name__}:env")


def env(
    rules: RulesLike = "classic", opponent: Opponents = "greedy", *, render_mode: str | None = None
) -> Env:
    """One game at a time. ``opponent`` is as for ``BatchEnv``."""
    return SpiteEnv(rules, opponent, render_mode)


def vector_env(
    size: int,
    rules: RulesLike = "classic",
    opponent: Opponents = "greedy",
    *,
    autoreset_mode: AutoresetMode | str = "SameStep",
) -> VectorEnv:
    """``size`` games on the batched engine. Each is dealt again in the step in which it ends.

    With ``autoreset_mode="NextStep"`` that step returns its last observation instead, and the next one
    ignores its action and returns the new deal. Gymnasium's observation wrappers need that mode.
    """
    return SpiteVectorEnv(size, rules, opponent, autoreset_mode)


class _Games:
    """What both environments have."""

    def _open(self, rules: RulesLike, size: int, opponent: Opponents) -> None:
        self._batch = BatchEnv(rules, size=size, opponent=_required(opponent))
        self._last: Step | None = None

    def set_opponent(self, opponent: Opponents, games: Iterable[int] | None = None) -> None:
        """As ``BatchEnv.set_opponent``."""
        self._batch.set_opponent(_required(opponent), games)

    def _present(self) -> Step:
        if self._last is None:
            raise SpiteError("the games are not dealt: call reset() first")
        return self._last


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
        self.observation_space = _observation_space(self._batch.rules)
        self.action_space = spaces.Discrete(MOVES)
        arguments = {"rules": rules, "opponent": opponent, "render_mode": render_mode}
        self.spec = replace(spec(_ID), kwargs=arguments)
        self._is_seeded = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        # After an ending a seed's next game is dealt already. Skipping it would keep the learner in one seat.
        if seed is not None or not (self._is_seeded and self._present().done[0]):
            self._last = self._batch.reset(seed=seed)
            self._is_seeded |= seed is not None
        super().reset(seed=None if seed is None else int(seed))
        self._present().done[0] = False
        return self._present().observations[0], {"action_mask": self.action_masks().view(np.int8)}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        if self._present().done[0]:
            raise SpiteError("the game is over: call reset() first")
        # An illegal action loses, since libraries try them and must go on.
        step, illegal = self._batch.step_or_resign([action_number(action)])
        self._last = step
        observation = self._batch.final_observations[0].copy() if step.done[0] else step.observations[0]
        info = {"action_mask": self.action_masks().view(np.int8), "illegal_action": bool(illegal[0])}
        return observation, float(step.rewards[0]), bool(step.done[0]), False, info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now. After the end none is."""
        return self._present().masks[0] & ~self._present().done[0]

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        return "The game is over." if self._present().done[0] else str(self._batch.game(0))


class SpiteVectorEnv(_Games, VectorEnv):
    def __init__(self, size: int, rules: RulesLike, opponent: Opponents, mode: AutoresetMode | str) -> None:
        mode = AutoresetMode(choice("autoreset_mode", getattr(mode, "value", mode), _AUTORESET_MODES))
        self.metadata, self._resets_late = {"autoreset_mode": mode}, mode == AutoresetMode.NEXT_STEP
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
        return self._last.observations, self._for_all(action_mask=self._last.masks.view(np.int8))

    def step(self, actions: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        idle = self._present().done if self._resets_late else None
        step, illegal = self._batch.step_or_resign(actions, idle)
        self._last, finals = step, self._batch.final_observations
        info = self._for_all(action_mask=step.masks.view(np.int8))
        if self._resets_late:
            # An empty mask would make a masked softmax NaN, though the action is then ignored.
            step.observations[step.done], step.masks[step.done] = finals[step.done], _ONLY_PASS
            info |= self._for_all(illegal_action=illegal)
        elif len(ended := step.done.nonzero()[0]):
            info["final_obs"] = np.empty(self.num_envs, object)
            for row in ended.tolist():
                info["final_obs"][row] = finals[row].copy()
            info["final_info"] = {"illegal_action": illegal, "_illegal_action": step.done}
            info["_final_obs"] = info["_final_info"] = step.done
        return step.observations, step.rewards, step.done.copy(), np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now in each game."""
        return self._present().masks

    def to_sb3(self) -> Any:
        """The same games as a ``VecEnv``, the type that Stable-Baselines3 takes, in its ``VecMonitor``."""
        if self._resets_late:
            raise InputError(
                "Stable-Baselines3 deals again in the same step, so leave autoreset_mode as it is"
            )
        from spite.envs.sb3 import monitored

        return monitored(self)

    def _for_all(self, **values: np.ndarray) -> Info:
        """Gymnasium's convention: beside each key, which games have it."""
        return values | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in values}
