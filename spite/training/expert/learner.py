"""The second network in floating point, and how it learns: Adam on weighted squared errors."""

import numpy as np

from spite.jit.decorators import Array, Record, vector_kernel
from spite.jit.native import new_record
from spite.network.expert.architecture import FAMILIES, FIRST_STAGE_ROWS, WEIGHTS
from spite.network.expert.inputs import ROWS
from spite.network.lanes import ACTIVE_MAX, SQUARE_SHIFT
from spite.network.learned.architecture import OUTPUT_MAX, OUTPUT_SHIFT, UNITS
from spite.search.afterstate import CARD
from spite.training.expert.selfplay import MAX_SIBLINGS

BATCH = 1400  # Decisions.

# An error counts for more the less luck there is in it. These are for the differences between siblings
# that leave the same centre, for those between centres, and for the value that all siblings share.
_SAME_CENTRE, _OTHER_CENTRE, _SHARED = np.float32(6), np.float32(1), np.float32(0.5)
_FIRST_STAGE_SHARE = np.float32(0.15)  # The first stage learns to agree with the whole network.
_DIRECT_GAIN = np.float32(2)  # Direct weights count, and so learn, this much more.

_MOMENTUM, _SQUARES_MOMENTUM, _EPSILON = np.float32(0.9), np.float32(0.999), np.float32(0.02)
_DECAY = np.float32(0.02)  # Towards zero, which keeps rare inputs quiet and the file small.
_ZERO, _ONE = np.float32(0), np.float32(1)
_TINY = np.float32(1e-15)  # Keeps the moments of unused rows from fading into denormals, which are slow.
_OUTPUT_SCALE = CARD * 2 ** (OUTPUT_SHIFT + SQUARE_SHIFT) / ACTIVE_MAX**2

_FIRST_STAGE = FAMILIES  # Its output comes after the families'.
_LAYERS = np.dtype(
    [
        ("hidden", "f4", (ROWS, UNITS)),
        ("outputs", "f4", (FAMILIES + 1, UNITS)),
        ("direct", "f4", (FAMILIES, ROWS)),
    ]
)
_NUMBERS = ("f4", (-(-_LAYERS.itemsize // 64) * 16,))  # In whole cache lines.
LEARNER = np.dtype(
    [*((name, *_NUMBERS) for name in ("weights", "gradient", "momentum", "squares")), ("steps", "i8")],
    align=True,
)

# The first stage's pass over the siblings of one decision, or the whole network's.
_PASS = np.dtype(
    [
        ("active", "f4", (MAX_SIBLINGS, UNITS)),
        ("errors", "f4", (MAX_SIBLINGS,)),
        ("slopes", "f4", (MAX_SIBLINGS,)),
        ("centres", "f4", (MAX_SIBLINGS,)),  # The mean error of each sibling's centre.
        ("shares", "f4", (MAX_SIBLINGS,)),  # One over the siblings with that centre.
    ],
    align=True,
)
_SCRATCH = np.dtype([("sums", "f4", (UNITS,)), ("first_stage", _PASS), ("whole", _PASS)], align=True)


def _layers(numbers: Array) -> Record:
    return numbers[: _LAYERS.itemsize // numbers.itemsize].view(_LAYERS)[0]


def new_learner(start: Record) -> Record:
    """From the weights of either network. It begins by judging exactly as they do."""
    learner = new_record(LEARNER)
    layers = _layers(learner["weights"])
    layers["hidden"][:FIRST_STAGE_ROWS] = start["hidden"] / ACTIVE_MAX
    layers["outputs"] = start["output"] / _OUTPUT_SCALE
    if start.dtype == WEIGHTS:
        layers["hidden"][FIRST_STAGE_ROWS:] = start["added"] / ACTIVE_MAX
        layers["outputs"][:_FIRST_STAGE] = start["outputs"] / _OUTPUT_SCALE
        layers["direct"] = start["direct"] / (CARD * _DIRECT_GAIN)
    return learner


def quantised(learner: Record) -> Record:
    """As a WEIGHTS record."""
    weights, layers, most = new_record(WEIGHTS), _layers(learner["weights"]), np.iinfo(np.int16).max
    hidden = np.rint(layers["hidden"] * ACTIVE_MAX).clip(-most, most)
    outputs = np.rint(layers["outputs"] * _OUTPUT_SCALE).clip(-OUTPUT_MAX, OUTPUT_MAX)
    weights["hidden"], weights["added"] = hidden[:FIRST_STAGE_ROWS], hidden[FIRST_STAGE_ROWS:]
    weights["output"], weights["outputs"] = outputs[_FIRST_STAGE], outputs[:_FIRST_STAGE]
    weights["direct"] = np.rint(layers["direct"] * (CARD * _DIRECT_GAIN)).clip(-most, most)
    return weights


def learn(learner: Record, samples: Array, decisions: Array, rate: float) -> float:
    """Take a step for each batch of the decisions that start at these samples.

    Return the sum of the squared errors of the plans that were played.
    """
    layers, gradient, scratch = (
        _layers(learner["weights"]),
        _layers(learner["gradient"]),
        new_record(_SCRATCH),
    )
    most, squared_errors = OUTPUT_MAX / _OUTPUT_SCALE, 0.0
    for batch in np.array_split(decisions, max(len(decisions) // BATCH, 1)):
        squared_errors += _add_gradients(layers, gradient, samples, batch, scratch)
        _step(learner, np.float32(rate))
        layers["outputs"] = layers["outputs"].clip(-most, most)
    return squared_errors


@vector_kernel
def _add_gradients(layers: Record, gradient: Record, samples: Array, batch: Array, scratch: Record) -> float:
    squared_errors = 0.0
    for start in batch:
        siblings = samples[start : start + samples[start]["siblings"]]
        for place in range(len(siblings)):
            _predict(layers, siblings[place], place, scratch)
        squared_errors += scratch["whole"]["errors"][0] ** 2
        _weigh_errors(siblings, scratch["whole"], _ONE)
        _weigh_errors(siblings, scratch["first_stage"], _FIRST_STAGE_SHARE)
        for place in range(len(siblings)):
            _add_gradient(layers, gradient, siblings[place], place, scratch)
    return squared_errors


@vector_kernel
def _predict(layers: Record, sample: Record, place: int, scratch: Record) -> None:
    sums, rows, family = (
        scratch["sums"],
        sample["rows"]["numbers"][: sample["rows"]["count"]],
        sample["family"],
    )
    sums[:] = 0
    _gather(layers["hidden"], rows[: sample["first_stage_rows"]], sums)
    first_value = _activate(sums, layers["outputs"][_FIRST_STAGE], scratch["first_stage"]["active"][place])
    _gather(layers["hidden"], rows[sample["first_stage_rows"] :], sums)
    value = _activate(sums, layers["outputs"][family], scratch["whole"]["active"][place])
    for row in rows:
        value += _DIRECT_GAIN * layers["direct"][family, row]
    scratch["whole"]["errors"][place] = value - sample["target"]
    scratch["first_stage"]["errors"][place] = first_value - value


@vector_kernel
def _gather(hidden: Array, rows: Array, sums: Array) -> None:
    for row in rows:
        for unit in range(UNITS):
            sums[unit] += hidden[row, unit]


@vector_kernel
def _activate(sums: Array, output: Array, active: Array) -> np.float32:
    value = _ZERO
    for unit in range(UNITS):
        active[unit] = min(max(sums[unit], _ZERO), _ONE)
        value += active[unit] * active[unit] * output[unit]
    return value


@vector_kernel
def _weigh_errors(siblings: Array, of: Record, share: np.float32) -> None:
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
        of["slopes"][place] = share * (slope + _SHARED * shared / np.float32(len(siblings)))


@vector_kernel
def _add_gradient(layers: Record, gradient: Record, sample: Record, place: int, scratch: Record) -> None:
    sums, rows, family = (
        scratch["sums"],
        sample["rows"]["numbers"][: sample["rows"]["count"]],
        sample["family"],
    )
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
        gradient["direct"][family, row] += _DIRECT_GAIN * scratch["whole"]["slopes"][place]


@vector_kernel
def _pass_back(of: Record, place: int, output: Array, outputs_gradient: Array, sums: Array) -> None:
    slope = of["slopes"][place]
    for unit in range(UNITS):
        active = of["active"][place, unit]
        outputs_gradient[unit] += slope * active * active
        sums[unit] += (slope + slope) * active * output[unit] if active < _ONE else _ZERO


@vector_kernel
def _scatter(sums: Array, rows: Array, hidden: Array) -> None:
    for row in rows:
        for unit in range(UNITS):
            hidden[row, unit] += sums[unit]


@vector_kernel
def _step(learner: Record, rate: np.float32) -> None:
    weights, gradient = learner["weights"], learner["gradient"]
    momentum, squares = learner["momentum"], learner["squares"]
    learner["steps"] += 1
    unbiased = np.float32(np.sqrt(1 - np.float64(_SQUARES_MOMENTUM) ** learner["steps"]))
    for index in range(len(weights)):
        slope, gradient[index] = gradient[index] + _TINY, _ZERO
        mean = _MOMENTUM * momentum[index] + (_ONE - _MOMENTUM) * slope
        square = _SQUARES_MOMENTUM * squares[index] + (_ONE - _SQUARES_MOMENTUM) * slope * slope
        momentum[index], squares[index] = mean, square
        weights[index] -= rate * (unbiased * mean / (np.sqrt(square) + _EPSILON) + _DECAY * weights[index])
