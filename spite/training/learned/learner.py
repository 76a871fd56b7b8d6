"""The network in floating point, and how it learns: Adam on the squared error, in small batches."""

import numpy as np

from spite.jit.decorators import Array, Record, vector_kernel
from spite.jit.native import new_record
from spite.network.lanes import ACTIVE_MAX, SQUARE_SHIFT
from spite.network.learned.architecture import OUTPUT_MAX, OUTPUT_SHIFT, UNITS, WEIGHTS
from spite.network.learned.inputs import ROWS
from spite.search.afterstate import CARD

BATCH = 2048
OUTPUT = ROWS  # The output's weights are one more row under the hidden layer's.

_MOMENTUM, _SQUARES_MOMENTUM, _EPSILON = np.float32(0.9), np.float32(0.999), np.float32(1e-5)
_DECAY = np.float32(0.02)  # Towards zero, which keeps rare inputs quiet and the file small.
_AVERAGING = np.float32(0.02)  # Games are played with a running average, which is less noisy.
_ZERO, _ONE = np.float32(0), np.float32(1)
_TINY = np.float32(1e-15)  # Keeps the moments of unused rows from fading into denormals, which are slow.
_OUTPUT_SCALE = CARD * 2 ** (OUTPUT_SHIFT + SQUARE_SHIFT) / ACTIVE_MAX**2
_START_SPREAD, _START_LEVEL, _START_OUTPUT = 0.015, 0.003, 0.1

_TABLE = ("f4", (ROWS + 1, UNITS))
LEARNER = np.dtype(
    [
        *((name, *_TABLE) for name in ("weights", "gradient", "momentum", "squares", "average")),
        ("sums", "f4", (UNITS,)),
        ("steps", "i8"),
    ],
    align=True,
)


def new_learner(seed: int) -> Record:
    learner = new_record(LEARNER)
    learner["weights"] = np.random.default_rng(seed).normal(_START_LEVEL, _START_SPREAD, _TABLE[1])
    learner["weights"][OUTPUT] = np.resize([_START_OUTPUT, -_START_OUTPUT], UNITS)
    learner["average"] = learner["weights"]
    return learner


def quantised(learner: Record) -> Record:
    """The running average as a WEIGHTS record."""
    weights, average, limits = new_record(WEIGHTS), learner["average"], np.iinfo(np.int16)
    weights["hidden"] = np.rint(average[:OUTPUT] * ACTIVE_MAX).clip(limits.min, limits.max)
    weights["output"] = np.rint(average[OUTPUT] * _OUTPUT_SCALE).clip(-OUTPUT_MAX, OUTPUT_MAX)
    return weights


@vector_kernel
def learn(learner: Record, samples: Array, order: Array, rate: float) -> float:
    """Take a step for each whole batch of the samples in this order. Return the sum of squared errors."""
    squared_errors = 0.0
    for batch in range(len(order) // BATCH):
        for index in order[batch * BATCH : (batch + 1) * BATCH]:
            error = _predict(learner, samples[index]["rows"]) - samples[index]["target"]
            _add_gradient(learner, samples[index]["rows"], error / np.float32(BATCH))
            squared_errors += error * error
        _step(learner, np.float32(rate))
    return squared_errors


@vector_kernel
def _predict(learner: Record, rows: Record) -> np.float32:
    sums, weights = learner["sums"], learner["weights"]
    sums[:] = 0
    for row in rows["numbers"][: rows["count"]]:
        for unit in range(UNITS):
            sums[unit] += weights[row, unit]
    value = _ZERO
    for unit in range(UNITS):
        sums[unit] = min(max(sums[unit], _ZERO), _ONE)
        value += sums[unit] * sums[unit] * weights[OUTPUT, unit]
    return value


@vector_kernel
def _add_gradient(learner: Record, rows: Record, error: np.float32) -> None:
    """Follows ``_predict``, and turns the clipped sums that it left into their slopes."""
    sums, gradient = learner["sums"], learner["gradient"]
    for unit in range(UNITS):
        active = sums[unit]
        gradient[OUTPUT, unit] += error * active * active
        sums[unit] = (error + error) * active * learner["weights"][OUTPUT, unit] if active < _ONE else _ZERO
    for row in rows["numbers"][: rows["count"]]:
        for unit in range(UNITS):
            gradient[row, unit] += sums[unit]


@vector_kernel
def _step(learner: Record, rate: np.float32) -> None:
    weights, gradient, average = learner["weights"], learner["gradient"], learner["average"]
    momentum, squares = learner["momentum"], learner["squares"]
    learner["steps"] += 1
    unbiased = np.float32(np.sqrt(1 - np.float64(_SQUARES_MOMENTUM) ** learner["steps"]))
    for row in range(ROWS + 1):
        for unit in range(UNITS):
            slope, gradient[row, unit] = gradient[row, unit] + _TINY, _ZERO
            mean = _MOMENTUM * momentum[row, unit] + (_ONE - _MOMENTUM) * slope
            square = _SQUARES_MOMENTUM * squares[row, unit] + (_ONE - _SQUARES_MOMENTUM) * slope * slope
            momentum[row, unit], squares[row, unit] = mean, square
            weight = weights[row, unit]
            weight -= rate * (unbiased * mean / (np.sqrt(square) + _EPSILON) + _DECAY * weight)
            weights[row, unit] = weight
            average[row, unit] += _AVERAGING * (weight - average[row, unit])
