"""Reinforcement learning: a batched environment, its encodings, and a way into tournaments for a policy.

``spite.envs.pettingzoo`` and ``spite.envs.openspiel`` offer the same game to those libraries.
"""

from spite.agents.policy import Policy
from spite.engine.moves import NOTATION as ACTIONS
from spite.envs.batch import BatchEnv, Step
from spite.envs.observing import encode, unpack

__all__ = ["ACTIONS", "BatchEnv", "Policy", "Step", "encode", "unpack"]
