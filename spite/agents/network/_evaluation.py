"""The learned evaluation: the lead, plus what one hidden layer expects to be added to it by the end."""

import numpy as np

from spite._jit import Record, helper, kernel
from spite._native import address_of, new_record, record_reader
from spite.agents.network._inputs import INPUTS, ROWS, list_plan_inputs, list_view_inputs
from spite.agents.network._lanes import UNITS, add, load, store, weigh_squares
from spite.agents.search._minds import Evaluation
from spite.agents.search._outlook import CARD

OUTPUT_SHIFT = 11
OUTPUT_MAX = 1023  # Keeps the output's sum within 32 bits.

WEIGHTS = np.dtype([("hidden", "<i2", (ROWS, UNITS)), ("output", "<i2", (UNITS,))], align=True)
_weights_at = record_reader(WEIGHTS)

NETWORK = np.dtype([("view_sums", "i2", (UNITS,)), ("weights", "i8"), ("inputs", INPUTS)], align=True)
network_at = record_reader(NETWORK)


def network_evaluation(weights: Record) -> Evaluation:
    """An evaluation for one thread. The WEIGHTS record is shared, not copied."""
    network = new_record(NETWORK)
    network["weights"] = address_of(weights)
    return Evaluation(_evaluate, _prepare, network, keeps=weights)


@kernel
def _prepare(view: Record, outlook: Record) -> int:
    network = network_at(outlook["memory"])
    inputs, hidden = network["inputs"], _weights_at(network["weights"])["hidden"]
    list_view_inputs(view, inputs)
    store(network["view_sums"], _add_rows(load(hidden[inputs["rows"][0]]), hidden, inputs, 1))
    return 0


@kernel
def _evaluate(view: Record, outlook: Record) -> int:
    network = network_at(outlook["memory"])
    inputs, weights = network["inputs"], _weights_at(network["weights"])
    list_plan_inputs(view, outlook, inputs)
    sums = _add_rows(load(network["view_sums"]), weights["hidden"], inputs, inputs["of_view"])
    return CARD * outlook["lead"] + (weigh_squares(sums, load(weights["output"])) >> OUTPUT_SHIFT)


@helper
def _add_rows(sums: Record, hidden: Record, inputs: Record, first: int) -> Record:
    for index in range(first, inputs["count"]):
        sums = add(sums, load(hidden[inputs["rows"][np.uint64(index)]]))
    return sums
