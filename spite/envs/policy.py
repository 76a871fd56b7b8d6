"""The way into tournaments for a policy that was trained on the encodings."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from spite.engine.moves import MOVES, NOTATION
from spite.engine.position import View
from spite.envs.observing import action_number, encode
from spite.support.errors import InputError


class Policy(ABC):
    """An agent that sees observations and masks. Write ``act``; the rest is as for any Python agent."""

    @abstractmethod
    def act(self, observation: np.ndarray, mask: np.ndarray) -> Any:
        """An action, or a score for every action, in which case the best legal one is played."""

    def move(self, view: View, legal: list[str]) -> str:
        observation, mask = encode(view)
        answer = self.act(observation, mask.copy())
        shape = np.shape(answer)
        if shape in ((), (1,)):
            return NOTATION[action_number(answer[0] if shape else answer)]
        if shape not in ((MOVES,), (1, MOVES)):
            raise InputError(f"act must return an action or {MOVES} scores, not the shape {shape}")
        actions = np.flatnonzero(mask)
        scores = np.asarray(answer).reshape(MOVES)[actions]
        if np.isnan(scores).any():
            raise InputError("act gave a legal action the score NaN")
        return NOTATION[actions[scores.argmax()]]
