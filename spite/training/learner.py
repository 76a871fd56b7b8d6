"""A network in floating point, and how it learns: Adam on weighted squared errors."""

from typing import Any

import numpy as np

from spite.jit.decorators import Array, Record, vector_kernel
from spite.jit.native import new_record
from spite.network.architecture import Architecture
from spite.network.expert.architecture import FAMILIES, FIRST_STAGE_ROWS
from spite.network.lanes import ACTIVE_MAX, SQUARE_SHIFT
from spite.network.learned.architecture import OUTPUT_MAX, OUTPUT_SHIFT
from spite.network.weights import Weights
from spite.search.afterstate import CARD
from spite.training.selfplay import MAX_SIBLINGS

_BATCH = 1400  # Decisions.

# An error counts for more the less luck there is in it. These are for the differences between siblings
# that leave the same centre, and for those between centres. `learn` is told that of the value they share.
_SAME_CENTRE, _OTHER_CENTRE = np.float32(6), np.float32(1)
_FIRST_STAGE_SHARE = np.float32(0.15)  # The first stage learns to agree with the whole network.
_DIRECT_GAIN = np.float32(2)  # Direct weights count, and so learn, this much more.

_MOMENTUM, _SQUARES_MOMENTUM, _EPSILON = np.float32(0.9), np.float32(0.999), np.float32(0.02)
_DECAY = np.float32(0.02)  # Towards zero, which keeps rare inputs quiet and the file small.
_ZERO, _ONE = np.float32(0), np.float32(1)
_TINY = np.float32(1e-15)  # Keeps the moments of unused rows from fading into denormals, which are slow.
_OUTPUT_SCALE = CARD * 2 ** (OUTPUT_SHIFT + SQUARE_SHIFT) / ACTIVE_MAX**2
_MOST_OUTPUT = OUTPUT_MAX / _OUTPUT_SCALE
_MOST_WEIGHT = np.iinfo(np.int16).max
_START_LEVEL, _START_SPREAD, _START_OUTPUT = 0.003, 0.015, 0.1  # Of random weights.

# Its output comes after the families'. A network without stages has one, and is its own first stage.
_FIRST_STAGE = -1
_FLOATS_A_CACHE_LINE = 16


class Learner:
    """Its ``state`` record is all that a checkpoint has to hold.

    From a ``start`` of either kind it begins by judging exactly as that does, unless it has fewer units.
    """

    def __init__(self, network: Architecture, units: int, start: Weights | None, seed: int = 0) -> None:
        self._network, self._units, self._has_stages = network, units, network.first_stage is not None
        rows, families = int(network.shape["rows"]), FAMILIES if self._has_stages else 1
        shapes = {
            "hidden": (rows, units),
            "outputs": (families + self._has_stages, units),
            "direct": (families, rows),
        }
        layers = np.dtype([(name, "f4", shape) for name, shape in shapes.items()])
        count = layers.itemsize // 4
        self.state = new_record(_state_type(count))
        self._layers = self.state["weights"][:count].view(layers)[0]
        self._gradient = self.state["gradient"][:count].view(layers)[0]
        self._scratch = new_record(_scratch_type(units))
        self._scratch["direct_gain"] = _DIRECT_GAIN if self._has_stages else 0
        chance = np.random.default_rng(seed)
        self._layers["hidden"][:FIRST_STAGE_ROWS] = chance.normal(
            _START_LEVEL, _START_SPREAD, (FIRST_STAGE_ROWS, units)
        )
        if start is None:
            self._layers["outputs"] = np.resize([_START_OUTPUT, -_START_OUTPUT], units)
        else:
            self._take_over(start)

    def quantised(self, rounding: int = 1) -> Record:
        """The record of weights that plays. Its hidden weights are multiples of ``rounding``."""
        weights, layers = new_record(self._network.layers_with(self._units)), self._layers
        hidden = (np.rint(layers["hidden"] * (ACTIVE_MAX / rounding)) * rounding).clip(
            -_MOST_WEIGHT, _MOST_WEIGHT
        )
        outputs = np.rint(layers["outputs"] * _OUTPUT_SCALE).clip(-OUTPUT_MAX, OUTPUT_MAX)
        weights["hidden"], weights["output"] = hidden[:FIRST_STAGE_ROWS], outputs[_FIRST_STAGE]
        if self._has_stages:
            weights["added"], weights["outputs"] = hidden[FIRST_STAGE_ROWS:], outputs[:_FIRST_STAGE]
            direct = np.rint(layers["direct"] * (CARD * _DIRECT_GAIN))
            weights["direct"] = direct.clip(-_MOST_WEIGHT, _MOST_WEIGHT)
        return self._network.resized(weights)

    def learn(self, samples: Array, decisions: Array, rate: float, level_weight: float) -> float:
        """Take a step for each batch of the decisions that start at these samples.

        ``level_weight`` is how much an error counts that all siblings share. Return the sum of the squared
        errors of the plans that were played.
        """
        self._scratch["level_weight"] = level_weight
        layers, squared_errors = self._layers, 0.0
        for batch in np.array_split(decisions, max(len(decisions) // _BATCH, 1)):
            squared_errors += _add_gradients(layers, self._gradient, samples, batch, self._scratch)
            _step(self.state, np.float32(rate))
            layers["outputs"] = layers["outputs"].clip(-_MOST_OUTPUT, _MOST_OUTPUT)
        return squared_errors

    def _take_over(self, start: Weights) -> None:
        """Any further units keep their random weights, and count for nothing until they have learnt."""
        layers, record, kept = self._layers, start.record, _weightiest_units(start, self._units)
        hidden, outputs = layers["hidden"][:, : len(kept)], layers["outputs"][:, : len(kept)]
        hidden[:FIRST_STAGE_ROWS] = record["hidden"][:, kept] / ACTIVE_MAX
        outputs[:] = record["output"][kept] / _OUTPUT_SCALE
        if self._has_stages and start.architecture is self._network:
            hidden[FIRST_STAGE_ROWS:] = record["added"][:, kept] / ACTIVE_MAX
            outputs[:_FIRST_STAGE] = record["outputs"][:, kept] / _OUTPUT_SCALE
            layers["direct"] = record["direct"] / (CARD * _DIRECT_GAIN)


def _weightiest_units(weights: Weights, most: int) -> Array:
    """The units with the lowest and the highest output weights, half of each, in their order."""
    output = weights.record["output"][: weights.units].astype(int)
    rising, count = np.argsort(output, kind="stable"), min(most, weights.units)
    return np.sort(np.r_[rising[: count // 2], rising[::-1][: count - count // 2]])


def _state_type(count: int) -> np.dtype[Any]:
    """Adam's numbers for ``count`` weights."""
    length = -(-count // _FLOATS_A_CACHE_LINE) * _FLOATS_A_CACHE_LINE
    arrays = [(name, "f4", (length,)) for name in ("weights", "gradient", "momentum", "squares")]
    return np.dtype([*arrays, ("steps", "i8")], align=True)


def _scratch_type(units: int) -> np.dtype[Any]:
    # The first stage's pass over the siblings of one decision, or the whole network's.
    one_pass = [
        ("active", "f4", (MAX_SIBLINGS, units)),
        ("errors", "f4", (MAX_SIBLINGS,)),
        ("slopes", "f4", (MAX_SIBLINGS,)),
        ("centres", "f4", (MAX_SIBLINGS,)),  # The mean error of each sibling's centre.
        ("shares", "f4", (MAX_SIBLINGS,)),  # One over the siblings with that centre.
    ]
    fields = [("sums", "f4", (units,)), ("first_stage", one_pass), ("whole", one_pass), ("direct_gain", "f4")]
    return np.dtype([*fields, ("level_weight", "f4")], align=True)


@vector_kernel
def _add_gradients(layers: Record, gradient: Record, samples: Array, batch: Array, scratch: Record) -> float:
    squared_errors = 0.0
    for start in batch:
        siblings = samples[start : start + samples[start]["siblings"]]
        for place in range(len(siblings)):
            _predict(layers, siblings[place], place, scratch)
        squared_errors += scratch["whole"]["errors"][0] ** 2
        _weigh_errors(siblings, scratch["whole"], _ONE, scratch["level_weight"])
        _weigh_errors(siblings, scratch["first_stage"], _FIRST_STAGE_SHARE, scratch["level_weight"])
        for place in range(len(siblings)):
            _add_gradient(layers, gradient, siblings[place], place, scratch)
    return squared_errors


@vector_kernel
def _predict(layers: Record, sample: Record, place: int, scratch: Record) -> None:
    sums, family = scratch["sums"], sample["family"]
    rows = sample["rows"]["numbers"][: sample["rows"]["count"]]
    sums[:] = 0
    _gather(layers["hidden"], rows[: sample["first_stage_rows"]], sums)
    first_value = _activate(sums, layers["outputs"][_FIRST_STAGE], scratch["first_stage"]["active"][place])
    _gather(layers["hidden"], rows[sample["first_stage_rows"] :], sums)
    value = _activate(sums, layers["outputs"][family], scratch["whole"]["active"][place])
    for row in rows:
        value += scratch["direct_gain"] * layers["direct"][family, row]
    scratch["whole"]["errors"][place] = value - sample["target"]
    scratch["first_stage"]["errors"][place] = first_value - value


@vector_kernel
def _gather(hidden: Array, rows: Array, sums: Array) -> None:
    for row in rows:
        for unit in range(len(sums)):
            sums[unit] += hidden[row, unit]


@vector_kernel
def _activate(sums: Array, output: Array, active: Array) -> np.float32:
    value = _ZERO
    for unit in range(len(sums)):
        active[unit] = min(max(sums[unit], _ZERO), _ONE)
        value += active[unit] * active[unit] * output[unit]
    return value


@vector_kernel
def _weigh_errors(siblings: Array, of: Record, share: np.float32, level_weight: np.float32) -> None:
    """Split each error into its three parts, and set the slope of the loss."""
    shared = centres = _ZERO
    for place in range(len(siblings)):
        total = count = _ZERO
        for other in range(len(siblings)):
            if siblings[other]["centre"] == siblings[place]["centre"]:
                total += of["errors"][other]
                count += _ONE
        of["centres"][place], of["shares"][place] = total / count, _ONE / count
        shared += total / count / count
        centres += _ONE / count
    shared /= centres
    for place in range(len(siblings)):
        slope = _SAME_CENTRE * (of["errors"][place] - of["centres"][place])
        slope += _OTHER_CENTRE * (of["centres"][place] - shared) * of["shares"][place]
        of["slopes"][place] = share * (slope + level_weight * shared / np.float32(len(siblings)))


@vector_kernel
def _add_gradient(layers: Record, gradient: Record, sample: Record, place: int, scratch: Record) -> None:
    sums, family = scratch["sums"], sample["family"]
    rows = sample["rows"]["numbers"][: sample["rows"]["count"]]
    sums[:] = 0
    _pass_back(scratch["whole"], place, layers["outputs"][family], gradient["outputs"][family], sums)
    _scatter(sums, rows[sample["first_stage_rows"] :], gradient["hidden"])
    _pass_back(
        scratch["first_stage"],
        place,
        layers["outputs"][_FIRST_STAGE],
        gradient["outputs"][_FIRST_STAGE],
        sums,
    )
    _scatter(sums, rows[: sample["first_stage_rows"]], gradient["hidden"])
    for row in rows:
        gradient["direct"][family, row] += scratch["direct_gain"] * scratch["whole"]["slopes"][place]


@vector_kernel
def _pass_back(of: Record, place: int, output: Array, outputs_gradient: Array, sums: Array) -> None:
    slope = of["slopes"][place]
    for unit in range(len(sums)):
        active = of["active"][place, unit]
        outputs_gradient[unit] += slope * active * active
        sums[unit] += (slope + slope) * active * output[unit] if active < _ONE else _ZERO


@vector_kernel
def _scatter(sums: Array, rows: Array, hidden: Array) -> None:
    for row in rows:
        for unit in range(len(sums)):
            hidden[row, unit] += sums[unit]


@vector_kernel
def _step(state: Record, rate: np.float32) -> None:
    weights, gradient = state["weights"], state["gradient"]
    momentum, squares = state["momentum"], state["squares"]
    state["steps"] += 1
    unbiased = np.float32(np.sqrt(1 - np.float64(_SQUARES_MOMENTUM) ** state["steps"]))
    for index in range(len(weights)):
        slope, gradient[index] = gradient[index] + _TINY, _ZERO
        mean = _MOMENTUM * momentum[index] + (_ONE - _MOMENTUM) * slope
        square = _SQUARES_MOMENTUM * squares[index] + (_ONE - _SQUARES_MOMENTUM) * slope * slope
        momentum[index], squares[index] = mean, square
        weights[index] -= rate * (unbiased * mean / (np.sqrt(square) + _EPSILON) + _DECAY * weights[index])
