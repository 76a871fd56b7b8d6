"""The learned evaluation: the lead, plus what one hidden layer expects to be added to it by the end."""

import hashlib
from pathlib import Path

import numpy as np

from spite.engine.state import PILE_ROOM
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, new_record, record_reader
from spite.jit.vectors import Vector, plus, store
from spite.network.architecture import Architecture
from spite.network.lanes import UNITS, weigh_squares, zeros_of
from spite.network.learned.inputs import (
    INPUTS,
    LAYOUT,
    OF_CARDS,
    OF_CENTRE,
    ROWS,
    add_plan_inputs,
    add_view_inputs,
)
from spite.network.rows import RowSum
from spite.search.afterstate import CARD, PLAN_ENDS
from spite.search.evaluation import Evaluation

OUTPUT_SHIFT = 11
OUTPUT_MAX = 1023  # Keeps the output's sum within 32 bits.

WEIGHTS = np.dtype([("hidden", "<i2", (ROWS, UNITS)), ("output", "<i2", (UNITS,))], align=True)
_weights_at = record_reader(WEIGHTS)

NETWORK = np.dtype(
    [
        ("view_sums", "i2", (UNITS,)),
        ("centre_sums", "i2", (UNITS,)),  # Those plus the inputs OF_CENTRE, which many plans in a row share.
        ("centre", "i8"),  # The `_centre_key` that they are for.
        ("weights", "i8"),
        ("inputs", INPUTS),
    ],
    align=True,
)
_network_at = record_reader(NETWORK)
_SMALL_UNITS = 16
_zeros, _small_zeros = zeros_of(UNITS), zeros_of(_SMALL_UNITS)


def network_evaluation(weights: Record) -> Evaluation:
    network = new_record(NETWORK)
    network["weights"] = address_of(weights)
    # A small network gives the same values sooner if the zeros that pad it are left out.
    is_small = not weights["hidden"][:, _SMALL_UNITS:].any()
    return Evaluation(_evaluate_small if is_small else _evaluate, _prepare, network, keeps=weights)


@kernel
def _prepare(view: Record, afterstate: Record) -> int:
    network = _network_at(afterstate["memory"])
    nothing = RowSum(_zeros(), _weights_at(network["weights"])["hidden"], OF_CARDS | OF_CENTRE)
    network["centre"] = 0
    store(add_view_inputs(nothing, view, network["inputs"]).sums, network["view_sums"])
    return 0


@kernel
def _evaluate(view: Record, afterstate: Record) -> int:
    return _value(view, afterstate, _zeros())


@kernel
def _evaluate_small(view: Record, afterstate: Record) -> int:
    return _value(view, afterstate, _small_zeros())


@helper
def _value(view: Record, afterstate: Record, zeros: Vector) -> int:
    network = _network_at(afterstate["memory"])
    weights, inputs = _weights_at(network["weights"]), network["inputs"]
    centre = _centre_key(afterstate)
    if centre != network["centre"]:
        rows = RowSum(plus(zeros, network["view_sums"]), weights["hidden"], OF_CENTRE)
        store(add_plan_inputs(rows, view, afterstate, inputs).sums, network["centre_sums"])
        network["centre"] = centre
    rows = RowSum(plus(zeros, network["centre_sums"]), weights["hidden"], OF_CARDS)
    sums = add_plan_inputs(rows, view, afterstate, inputs).sums
    return CARD * afterstate["lead"] + (weigh_squares(sums, weights["output"]) >> OUTPUT_SHIFT)


@helper
def _centre_key(afterstate: Record) -> int:
    """All that the inputs OF_CENTRE depend on within one view, as a number that is never 0."""
    return (afterstate["wanted"] * PILE_ROOM + afterstate["stock_size"]) * PLAN_ENDS + afterstate["end"]


@kernel
def list_rows(view: Record, afterstate: Record, rows: Record) -> None:
    """Make the ROW_LIST ``rows`` those that the evaluation of an afterstate adds up."""
    inputs = _network_at(afterstate["memory"])["inputs"]
    rows["count"] = 0
    add_plan_inputs(add_view_inputs(rows, view, inputs), view, afterstate, inputs)


# Files identify the inputs by their shapes. A test of the shipped weights' games guards their order.
_INPUTS_ID = hashlib.sha256(repr(LAYOUT).encode()).hexdigest()[:16]

# Few and rounded weights, for a game to ship.
SMALL_WEIGHTS = Path(__file__).with_name("small.weights")

LEARNED = Architecture(
    player="learned",
    shape={"rows": ROWS, "units": UNITS, "inputs": _INPUTS_ID},
    layers=WEIGHTS,
    limits={"output": OUTPUT_MAX},
    evaluation=network_evaluation,
    shipped=Path(__file__).with_name("learned.weights"),
)
