"""What the rest of the package knows of a network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spite.jit.decorators import Record
from spite.jit.native import new_record
from spite.search.evaluation import Evaluation, search_planner
from spite.search.finalists import FinalistsPlanner
from spite.search.planner import Planner
from spite.support.errors import InputError
from spite.support.parameters import Value


@dataclass(frozen=True, kw_only=True, eq=False)
class Architecture:
    """One kind of network. Once it is released it never changes: a better one gets a folder of its own."""

    player: str  # The built-in agent that plays it.
    shape: Mapping[str, int | str]  # Its files say this of themselves. ``inputs`` tells the kinds apart.
    layers: np.dtype[Any]  # The record of its weights: 16-bit numbers, in the order in which files hold them.
    limits: Mapping[str, int]  # By layer, the largest weight with which its sums cannot overflow.
    evaluation: Callable[[Record], Evaluation]  # For one thread. The weights are shared, not copied.
    shipped: Path
    javascript: str  # Its twin, among the sources of the exported player.
    first_stage: Callable[[Record], Evaluation] | None = (
        None  # A quicker evaluation, to choose the finalists.
    )

    def planner(self, weights: Record, params: Mapping[str, Value]) -> Planner:
        """The search with this network, for one thread."""
        if self.first_stage is None:
            return search_planner(self.evaluation(weights), params)
        return FinalistsPlanner(self.first_stage(weights), self.evaluation(weights), params)

    def record(self, numbers: bytes) -> Record:
        """The checked record of its weights, from the little-endian numbers."""
        if len(numbers) != self.layers.itemsize:
            raise InputError(f"it has {len(numbers):,} bytes, not {self.layers.itemsize:,}")
        record = new_record(self.layers, numbers)
        for layer, limit in self.limits.items():
            if np.abs(record[layer].astype(int)).max() > limit:
                raise InputError(f"a weight of the {layer} layer is beyond {limit}")
        return record
