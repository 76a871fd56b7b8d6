"""The evaluation of ``expert``: the hidden layer of ``learned`` with more inputs, and outputs by rules.

Its weights begin with a whole network of that kind, the *first stage*, which shares its rows.
"""

import hashlib
from pathlib import Path

import numpy as np

from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, new_record, record_reader
from spite.jit.vectors import Vector, plus, store
from spite.network.architecture import Architecture
from spite.network.expert.inputs import (
    INPUTS,
    LAYOUT,
    MOST_ACTIVE,
    ROWS,
    add_plan_inputs,
    add_view_inputs,
    note_view,
)
from spite.network.lanes import UNITS, weigh_squares, zeros_of
from spite.network.learned import architecture as first
from spite.network.learned import inputs as first_inputs
from spite.network.learned.architecture import OUTPUT_MAX, OUTPUT_SHIFT
from spite.network.rows import row_list
from spite.search.afterstate import CARD
from spite.search.evaluation import Evaluation

FIRST_STAGE_ROWS = first_inputs.ROWS
FAMILIES = 4
_KINGS_FOLLOW, _KINGS_START, _NO_KINGS, _MANY_PLAYERS = range(FAMILIES)

WEIGHTS = np.dtype(
    [
        *first.WEIGHTS.descr,
        ("added", "<i2", (ROWS - FIRST_STAGE_ROWS, UNITS)),
        ("outputs", "<i2", (FAMILIES, UNITS)),
        ("direct", "<i2", (FAMILIES, ROWS)),  # What a row adds to the value, past the hidden layer.
    ],
    align=True,
)
_weights_at = record_reader(WEIGHTS)

ROW_LIST = row_list(first_inputs.ROW_LIST["numbers"].shape[0] + MOST_ACTIVE)
NETWORK = np.dtype(
    [
        ("view_sums", "i2", (UNITS,)),
        ("view_direct", "i8"),
        ("family", "i8"),
        ("weights", "i8"),
        ("view_rows", ROW_LIST),
        ("plan_rows", ROW_LIST),  # Of the last plan that was evaluated.
        ("inputs", INPUTS),
    ],
    align=True,
)
network_at = record_reader(NETWORK)
_zeros = zeros_of(UNITS)


def expert_evaluation(weights: Record) -> Evaluation:
    network = new_record(NETWORK)
    network["weights"] = address_of(weights)
    return Evaluation(_evaluate, _prepare, network, keeps=weights)


@helper
def _family(rules: Record) -> int:
    if rules["players"] > 2:
        return _MANY_PLAYERS
    return _NO_KINGS if rules["wilds"] == 0 else _KINGS_START if rules["wild_starts"] else _KINGS_FOLLOW


@helper
def _add_up(network: Record, rows: Record, sums: Vector, direct: int) -> tuple[Vector, int]:
    weights = _weights_at(network["weights"])
    for row in rows["numbers"][: rows["count"]]:
        sums = plus(
            sums,
            weights["hidden"][row] if row < FIRST_STAGE_ROWS else weights["added"][row - FIRST_STAGE_ROWS],
        )
        direct += weights["direct"][network["family"], row]
    return sums, direct


@kernel
def _prepare(view: Record, afterstate: Record) -> int:
    network = network_at(afterstate["memory"])
    rows, inputs = network["view_rows"], network["inputs"]
    rows["count"], network["family"] = 0, _family(view["rules"])
    first_inputs.add_view_inputs(rows, view, inputs["first"])
    note_view(view, inputs)
    add_view_inputs(rows, view)
    sums, network["view_direct"] = _add_up(network, rows, _zeros(), 0)
    store(sums, network["view_sums"])
    return 0


@kernel
def _evaluate(view: Record, afterstate: Record) -> int:
    network = network_at(afterstate["memory"])
    rows, inputs = network["plan_rows"], network["inputs"]
    rows["count"] = 0
    first_inputs.add_plan_inputs(rows, view, afterstate, inputs["first"])
    add_plan_inputs(rows, view, afterstate, inputs)
    sums, direct = _add_up(network, rows, plus(_zeros(), network["view_sums"]), network["view_direct"])
    output = _weights_at(network["weights"])["outputs"][network["family"]]
    return CARD * afterstate["lead"] + direct + (weigh_squares(sums, output) >> OUTPUT_SHIFT)


# The names are hashed too, so that weights are refused once two inputs have changed places.
_INPUTS_ID = hashlib.sha256(repr((first.LEARNED.shape["inputs"], LAYOUT)).encode()).hexdigest()[:16]

EXPERT = Architecture(
    player="expert",
    shape={"rows": ROWS, "units": UNITS, "inputs": _INPUTS_ID},
    layers=WEIGHTS,
    limits={"output": OUTPUT_MAX, "outputs": OUTPUT_MAX},
    evaluation=expert_evaluation,
    first_stage=first.network_evaluation,
    shipped=Path(__file__).with_name("expert.weights"),
)
