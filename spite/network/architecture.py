"""What the rest of the package knows of a network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spite.jit.decorators import Record
from spite.jit.native import new_record
from spite.network.lanes import UNITS
from spite.search.evaluation import Evaluation, search_planner
from spite.search.finalists import FinalistsPlanner
from spite.search.planner import Planner
from spite.support.errors import InputError
from spite.support.parameters import Value


@dataclass(frozen=True, kw_only=True, eq=False)
class Architecture:
    """One kind of network. Once it is released it never changes: a better one gets a folder of its own.

    A network may have fewer than UNITS units. It plays as a full one whose other units are zeros.
    """

    player: str  # The built-in agent that plays it.
    shape: Mapping[str, int | str]  # Its files say this of themselves. ``inputs`` tells the kinds apart.
    layers: np.dtype[Any]  # The record of its weights: 16-bit numbers, in the order in which files hold them.
    limits: Mapping[str, int]  # By layer, the largest weight with which its sums cannot overflow.
    evaluation: Callable[[Record], Evaluation]  # For one thread. The weights are shared, not copied.
    shipped: Path
    # A quicker evaluation, to choose the finalists.
    first_stage: Callable[[Record], Evaluation] | None = None

    def planner(self, weights: Record, params: Mapping[str, Value]) -> Planner:
        """The search with this network, for one thread."""
        if self.first_stage is None:
            return search_planner(self.evaluation(weights), params)
        return FinalistsPlanner(self.first_stage(weights), self.evaluation(weights), params)

    def layers_with(self, units: int) -> np.dtype[Any]:
        """The record of weights of a network with so many units."""
        shapes = {name: self.layers[name].shape for name in self.layers.names or ()}
        fields = [
            (name, "<i2", (*rest, units if last == UNITS else last)) for name, (*rest, last) in shapes.items()
        ]
        return np.dtype(fields, align=True)

    def resized(self, weights: Record, units: int = UNITS) -> Record:
        """A copy with so many units: the last are cut off, or zeros are added."""
        copy = new_record(self.layers_with(units))
        for name in weights.dtype.names:
            width = min(copy[name].shape[-1], weights[name].shape[-1])
            copy[name][..., :width] = weights[name][..., :width]
        return copy

    def record(self, numbers: bytes, units: int = UNITS) -> Record:
        """The checked record that plays, from the little-endian numbers of a network with so many units."""
        layers = self.layers_with(units)
        if len(numbers) != layers.itemsize:
            raise InputError(f"it has {len(numbers):,} bytes, not {layers.itemsize:,}")
        record = self.resized(new_record(layers, numbers))
        for layer, limit in self.limits.items():
            if np.abs(record[layer].astype(int)).max() > limit:
                raise InputError(f"a weight of the {layer} layer is beyond {limit}")
        return record
