"""A level of an export, which plays from the export's own numbers alone."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spite.agents.compiled import CompiledAgent
from spite.agents.levels.dials import DIALS, Points, skill_settings
from spite.agents.levels.level import Level
from spite.jit.decorators import Record
from spite.search.evaluation import search_planner
from spite.search.planner import Planner
from spite.support.parameters import with_defaults

# The search that exports are played by. Files name their dial and their network besides.
ALGORITHM = 1


@dataclass(frozen=True)
class LevelData:
    """What all the levels of an export share."""

    dial: Points
    discard_costs: list[list[int]]
    weights: bytes  # The record of the network's weights.

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.weights).hexdigest()


@lru_cache(maxsize=4)
def _weights_record(agent: str, weights: bytes) -> Record:
    return DIALS[agent].network.record(weights)


class ExportedLevel(CompiledAgent):
    def __init__(self, name: str, level: Level, numbers: LevelData) -> None:
        super().__init__(name, with_defaults(DIALS[level.agent].parameters, level.params))
        self._level, self._numbers = level, numbers

    def _planner(self) -> Planner:
        agent = self._level.agent
        evaluation = DIALS[agent].network.evaluation(_weights_record(agent, self._numbers.weights))
        planner = search_planner(evaluation, skill_settings(self.params, self._numbers.dial))
        planner.memory["discard_costs"] = self._numbers.discard_costs
        return planner

    def _identity(self) -> dict[str, Any]:
        return {
            "agent": "exported level",
            "params": self.params,
            "algorithm": ALGORITHM,
            "settings": skill_settings(self.params, self._numbers.dial),
            "discard_costs": hashlib.sha256(str(self._numbers.discard_costs).encode()).hexdigest(),
            "weights": self._numbers.sha256,
        }
