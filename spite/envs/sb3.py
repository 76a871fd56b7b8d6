"""A Gymnasium vector environment as a ``VecEnv`` of Stable-Baselines3, whose interface differs."""

from functools import cache
from typing import Any

import numpy as np
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecEnv, VecMonitor


@cache
def let_models_take(kind: Any) -> None:
    """Have models convert environments of this class, where they convert single ones. No other is affected.

    The library has no hook for that, and no object can have both interfaces: ``reset`` and ``step`` differ.
    """
    wrap = BaseAlgorithm._wrap_env

    def wrap_env(env: Any, *args: Any, **kwargs: Any) -> Any:
        return wrap(VecMonitor(env.to_sb3()) if isinstance(env, kind) else env, *args, **kwargs)

    BaseAlgorithm._wrap_env = staticmethod(wrap_env)


class SpiteVecEnv(VecEnv):
    """All its games are one environment, so a method or attribute is that of the whole."""

    def __init__(self, env: Any) -> None:
        self._env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> np.ndarray:
        observations, _ = self._env.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, rewards, done, _, info = self._env.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(done):
            infos[row]["terminal_observation"] = info["final_obs"][row]
            infos[row]["illegal_action"] = bool(info["final_info"]["illegal_action"][row])
        return observations, rewards, done, infos

    def close(self) -> None:
        self._env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._env, attr_name)] * len(self._rows(indices))

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self._env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        answer, rows = getattr(self._env, method_name)(*args, **kwargs), self._rows(indices)
        return list(answer[rows]) if method_name == "action_masks" else [answer] * len(rows)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * len(self._rows(indices))

    def _rows(self, indices: Any) -> list[int]:
        return list(self._get_indices(indices))
