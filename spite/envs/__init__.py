"""Reinforcement learning: a batched environment, its encodings, and a way into tournaments for a policy.

``spite.envs.gymnasium``, ``pettingzoo`` and ``openspiel`` offer the same game to those libraries.
"""

from spite.agents.policy import Policy
from spite.engine.moves import NOTATION as ACTIONS
from spite.envs.batch import BatchEnv, Step
from spite.envs.observing import encode, unpack
from spite.envs.plans import Plans
from spite.envs.value_policy import ValuePolicy

__all__ = ["ACTIONS", "BatchEnv", "Plans", "Policy", "Step", "ValuePolicy", "encode", "unpack"]
