"""A level of an export, which plays from the export's own numbers alone."""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from spite._jit import Record
from spite._native import new_record
from spite.agents._compiled import CompiledAgent, Mind
from spite.agents._levels import Level
from spite.agents._skill import SKILL, Dial, skill_settings
from spite.agents.network._evaluation import WEIGHTS, network_evaluation
from spite.agents.network._lanes import UNITS
from spite.agents.search._minds import search_mind

# Raised whenever the search or the network's inputs change, so that the same numbers give other moves.
ALGORITHM = 1

WEIGHT = np.dtype("<i2")


@dataclass(frozen=True)
class Numbers:
    """What all the levels of an export share."""

    dial: Dial
    discard_costs: list[list[int]]
    weights: bytes  # Of WEIGHT: the hidden layer row by row, then the output layer.

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.weights).hexdigest()


def weights_bytes(record: Record) -> bytes:
    return b"".join(record[layer].astype(WEIGHT).tobytes() for layer in ("hidden", "output"))


@lru_cache(maxsize=4)
def weights_record(weights: bytes) -> Record:
    numbers, record = np.frombuffer(weights, WEIGHT), new_record(WEIGHTS)
    record["hidden"], record["output"] = numbers[:-UNITS].reshape(-1, UNITS), numbers[-UNITS:]
    return record


class ExportedLevel(CompiledAgent):
    def __init__(self, name: str, level: Level, numbers: Numbers) -> None:
        super().__init__(name, [replace(each, default=level.params[each.name]) for each in SKILL])
        self._level, self._numbers = level, numbers

    def _mind(self) -> Mind:
        evaluation = network_evaluation(weights_record(self._numbers.weights))
        mind = search_mind(evaluation, skill_settings(self.params, self._numbers.dial))
        mind.memory["discard_costs"] = self._numbers.discard_costs
        return mind

    def _identity(self) -> dict[str, Any]:
        return {
            "agent": "exported level",
            "params": self.params,
            "algorithm": ALGORITHM,
            "settings": skill_settings(self.params, self._numbers.dial),
            "discard_costs": hashlib.sha256(str(self._numbers.discard_costs).encode()).hexdigest(),
            "weights": self._numbers.sha256,
        }
