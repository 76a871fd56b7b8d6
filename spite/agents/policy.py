"""The way into tournaments for a policy that was trained on the encodings."""

import inspect
from abc import ABC
from typing import Any

import numpy as np

from spite.agents.batched import NO_ACTION, best_actions
from spite.engine.encoding import action_number, mask_of, observation_of
from spite.engine.game import rules_for
from spite.engine.loading import load_view
from spite.engine.moves import MOVES, NOTATION
from spite.engine.position import View
from spite.jit.decorators import Record
from spite.support.errors import InputError


class Policy(ABC):  # noqa: B024 - Either of two methods will do.
    """An agent that sees observations and masks. Write ``act_batch``, or else ``act``."""

    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> Any:
        """For each row, an action or a score for every action. The rows are from different games.

        To choose at random, take a third argument, ``chances``: a number from 0 up to 1 for each row.
        A batch is padded with copies of rows. To skip those, take an argument ``real``, which is False there.
        """
        raise NotImplementedError("a Policy needs a method act_batch, or else act")

    def act(self, observation: np.ndarray, mask: np.ndarray) -> Any:
        """An action, or a score for every action, in which case the best legal one is played."""
        extras = {"chances": lambda: np.random.random(1), "real": lambda: np.ones(1, bool)}
        wanted = {name: extras[name]() for name in wanted_extras(self)}
        return np.asarray(self.act_batch(observation[np.newaxis], mask[np.newaxis], **wanted))[0]

    def move(self, view: View, legal: list[str]) -> str:
        return move_at(self, load_view(view, rules_for(view, None)))


def wanted_extras(policy: Policy) -> set[str]:
    return {"chances", "real"}.intersection(inspect.signature(policy.act_batch).parameters)


def keeps(thing: Any, method: str) -> bool:
    """Whether a class or object is a Policy that has not replaced this method."""
    if not issubclass(thing if inspect.isclass(thing) else type(thing), Policy):
        return False
    own = getattr(thing, method)
    return getattr(own, "__func__", own) is getattr(Policy, method)


def move_at(policy: Policy, view: Record) -> str:
    """The move that ``act`` chooses."""
    mask = mask_of(view)
    answer = policy.act(observation_of(view), mask.copy())
    shape = np.shape(answer)
    if shape in ((), (1,)):
        return NOTATION[action_number(answer[0] if shape else answer)]
    if shape not in ((MOVES,), (1, MOVES)):
        raise InputError(f"act must return an action or {MOVES} scores, not the shape {shape}")
    (action,) = best_actions(np.asarray(answer).reshape(1, MOVES), mask[np.newaxis])
    if action == NO_ACTION:
        raise InputError("act gave a legal action the score NaN")
    return NOTATION[action]
