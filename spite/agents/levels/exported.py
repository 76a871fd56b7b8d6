"""A level of an export, which plays from the export's own numbers alone."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spite.agents.compiled import CompiledAgent
from spite.agents.handwritten import handwritten
from spite.agents.levels.dials import DIALS, Dial, Points, skill_settings
from spite.agents.levels.level import Level
from spite.jit.decorators import Record
from spite.network.architecture import Architecture
from spite.network.weights import Weights
from spite.search.evaluation import FIRST_DISCARD_COSTS, Evaluation, search_planner
from spite.search.planner import Planner
from spite.search.tidiness import discard_table
from spite.support.fields import Json
from spite.support.parameters import with_defaults

# The search that exports are played by. Files name their dial and their network besides.
ALGORITHM = 1


@dataclass(frozen=True)
class LevelData:
    """What all the levels of an export share."""

    dial: Points
    discard_costs: list[list[int]]
    weights: bytes | Mapping[str, int]  # The record of a network's, or those of the hand-written evaluation.

    @property
    def sha256(self) -> str:
        weights = self.weights
        data = weights if isinstance(weights, bytes) else json.dumps(weights, sort_keys=True).encode()
        return hashlib.sha256(data).hexdigest()

    def fields(self) -> Json:
        """All but a network, as exports and manifests hold it."""
        dial = {name: list(points) for name, points in self.dial.items()}
        evaluation = {} if isinstance(self.weights, bytes) else {"evaluation": dict(self.weights)}
        return {"dial": dial, "discard_costs": self.discard_costs, **evaluation}


def numbers_of(dial: Dial, weights: Weights | None = None) -> LevelData:
    """A dial's own numbers. ``weights`` replace those of its shipped network."""
    costs = FIRST_DISCARD_COSTS.tolist()
    if dial.network is None:
        return LevelData(dial.points, costs, dial.evaluation)
    return LevelData(dial.points, costs, (weights or Weights.read(dial.network)).record.tobytes())


@lru_cache(maxsize=4)
def _weights_record(network: Architecture, weights: bytes) -> Record:
    return network.record(weights)


class ExportedLevel(CompiledAgent):
    def __init__(self, name: str, level: Level, numbers: LevelData) -> None:
        super().__init__(name, with_defaults(DIALS[level.agent].parameters, level.params))
        self.level, self._numbers = level, numbers

    def _evaluation(self) -> Evaluation:
        network, weights = DIALS[self.level.agent].network, self._numbers.weights
        if not isinstance(weights, bytes):
            return handwritten(weights)
        assert network is not None
        return network.evaluation(_weights_record(network, weights))

    def new_planner(self) -> Planner:
        planner = search_planner(self._evaluation(), skill_settings(self.params, self._numbers.dial))
        planner.memory["discards"] = discard_table(self._numbers.discard_costs)
        return planner

    def identity(self) -> dict[str, Any]:
        return {
            "agent": "exported level",
            "params": self.params,
            "algorithm": ALGORITHM,
            "settings": skill_settings(self.params, self._numbers.dial),
            "discard_costs": hashlib.sha256(str(self._numbers.discard_costs).encode()).hexdigest(),
            "weights": self._numbers.sha256,
        }
