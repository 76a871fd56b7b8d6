"""The learned evaluation: the lead, plus what one hidden layer expects to be added to it by the end."""

import numpy as np

from spite._jit import Record, kernel
from spite._native import address_of, new_record, record_reader
from spite.agents.network._inputs import INPUTS, ROWS, add_plan_inputs, add_view_inputs
from spite.agents.network._lanes import UNITS, load, store, weigh_squares, zeros
from spite.agents.network._rows import RowSum
from spite.agents.search._minds import Evaluation
from spite.agents.search._outlook import CARD

OUTPUT_SHIFT = 11
OUTPUT_MAX = 1023  # Keeps the output's sum within 32 bits.

WEIGHTS = np.dtype([("hidden", "<i2", (ROWS, UNITS)), ("output", "<i2", (UNITS,))], align=True)
_weights_at = record_reader(WEIGHTS)

NETWORK = np.dtype([("view_sums", "i2", (UNITS,)), ("weights", "i8"), ("inputs", INPUTS)], align=True)
_network_at = record_reader(NETWORK)


def network_evaluation(weights: Record) -> Evaluation:
    """An evaluation for one thread. The WEIGHTS record is shared, not copied."""
    network = new_record(NETWORK)
    network["weights"] = address_of(weights)
    return Evaluation(_evaluate, _prepare, network, keeps=weights)


@kernel
def _prepare(view: Record, outlook: Record) -> int:
    network = _network_at(outlook["memory"])
    nothing = RowSum(zeros(), _weights_at(network["weights"])["hidden"])
    store(network["view_sums"], add_view_inputs(nothing, view, network["inputs"]).sums)
    return 0


@kernel
def _evaluate(view: Record, outlook: Record) -> int:
    network = _network_at(outlook["memory"])
    weights = _weights_at(network["weights"])
    of_view = RowSum(load(network["view_sums"]), weights["hidden"])
    sums = add_plan_inputs(of_view, view, outlook, network["inputs"]).sums
    return CARD * outlook["lead"] + (weigh_squares(sums, load(weights["output"])) >> OUTPUT_SHIFT)


@kernel
def list_rows(view: Record, outlook: Record, rows: Record) -> None:
    """Make the ROW_LIST ``rows`` those that the evaluation of an outlook adds up."""
    inputs = _network_at(outlook["memory"])["inputs"]
    rows["count"] = 0
    add_plan_inputs(add_view_inputs(rows, view, inputs), view, outlook, inputs)
