"""A level of an export, which plays from the export's own numbers alone."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spite.agents.compiled import CompiledAgent
from spite.agents.handwritten import handwritten
from spite.agents.levels.dials import DIAL_PARAMETERS, Dial, Points, skill_settings
from spite.agents.levels.level import Level
from spite.jit.decorators import Record
from spite.network.architecture import Architecture
from spite.network.registry import architecture_of
from spite.network.weights import Weights
from spite.search.evaluation import FIRST_DISCARD_COSTS, Evaluation, search_planner
from spite.search.planner import Planner
from spite.search.tidiness import discard_table
from spite.support.fields import Json
from spite.support.parameters import with_defaults

# The search that exports are played by. Files name their dial and their network besides.
ALGORITHM = 1


@dataclass(frozen=True)
class Network:
    """As an export holds it."""

    rows: int
    units: int
    inputs: str
    numbers: bytes

    @classmethod
    def of(cls, weights: Weights) -> "Network":
        numbers = weights.architecture.resized(weights.record, weights.units).tobytes()
        return cls(weights.header["rows"], weights.units, weights.header["inputs"], numbers)

    @property
    def architecture(self) -> Architecture:
        return architecture_of(vars(self))

    @property
    def record(self) -> Record:
        return _record(self)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.numbers).hexdigest()

    def fields(self) -> Json:
        shape = {"rows": self.rows, "units": self.units, "inputs": self.inputs}
        return shape | {"sha256": self.sha256, "weights": base64.b64encode(self.numbers).decode()}


@lru_cache(maxsize=4)
def _record(network: Network) -> Record:
    return network.architecture.record(network.numbers, network.units)


@dataclass(frozen=True)
class LevelData:
    """What all the levels of an export share."""

    dial: Points
    discard_costs: list[list[int]]
    weights: Network | Mapping[str, int]  # The latter are those of the hand-written evaluation.

    @property
    def sha256(self) -> str:
        if isinstance(self.weights, Network):
            return self.weights.sha256
        return hashlib.sha256(json.dumps(self.weights, sort_keys=True).encode()).hexdigest()

    def evaluation(self) -> Evaluation:
        if isinstance(self.weights, Network):
            return self.weights.architecture.evaluation(self.weights.record)
        return handwritten(self.weights)

    def fields(self) -> Json:
        """All but a network, as exports and manifests hold it."""
        dial = {name: list(points) for name, points in self.dial.items()}
        evaluation = {} if isinstance(self.weights, Network) else {"evaluation": dict(self.weights)}
        return {"dial": dial, "discard_costs": self.discard_costs, **evaluation}


def numbers_of(dial: Dial, weights: Weights | None) -> LevelData:
    """``weights`` are those of the dial's network, if it has one."""
    return LevelData(
        dial.points, FIRST_DISCARD_COSTS.tolist(), Network.of(weights) if weights else dial.evaluation
    )


class ExportedLevel(CompiledAgent):
    def __init__(self, name: str, level: Level, numbers: LevelData) -> None:
        super().__init__(name, with_defaults(DIAL_PARAMETERS, level.params))
        self.level, self.numbers = level, numbers

    def new_planner(self) -> Planner:
        planner = search_planner(self.numbers.evaluation(), skill_settings(self.params, self.numbers.dial))
        planner.memory["discards"] = discard_table(self.numbers.discard_costs)
        return planner

    def identity(self) -> dict[str, Any]:
        return {
            "agent": "exported level",
            "params": self.params,
            "algorithm": ALGORITHM,
            "settings": skill_settings(self.params, self.numbers.dial),
            "discard_costs": hashlib.sha256(str(self.numbers.discard_costs).encode()).hexdigest(),
            "weights": self.numbers.sha256,
        }
