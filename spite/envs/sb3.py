"""A Gymnasium vector environment as a ``VecEnv`` of Stable-Baselines3, whose interface differs."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from spite.support.errors import InputError


def monitored(env: Any) -> VecEnv:
    """Models add a monitor to a single environment only, and without one they log no rewards."""
    return VecMonitor(_SpiteVecEnv(env))


class _SpiteVecEnv(VecEnv):
    """Its games are one environment. Only their masks and their opponents are each game's own."""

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
        self._check_is_for_all(attr_name, indices)
        setattr(self._env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        method, rows = getattr(self._env, method_name), self._rows(indices)
        if method_name == "action_masks":
            return list(method()[rows])
        if method_name == "set_opponent":
            kwargs["games"] = rows
        else:
            self._check_is_for_all(method_name, indices)
        return [method(*args, **kwargs)] * len(rows)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * len(self._rows(indices))

    def _rows(self, indices: Any) -> list[int]:
        rows = range(self.num_envs)
        return [rows[index] for index in (rows if indices is None else np.atleast_1d(indices))]

    def _check_is_for_all(self, name: str, indices: Any) -> None:
        if len(set(self._rows(indices))) < self.num_envs:
            raise InputError(f"{name} belongs to all the games at once, so it takes no indices")
