import json
import pickle
from dataclasses import replace
from itertools import accumulate, islice
from math import prod

import numpy as np
import pytest
from random_games import mixed_rules, walk

from spite import Game, InputError, load_agent
from spite.agents.plans import Judge
from spite.jit.native import new_record
from spite.network.learned.architecture import LEARNED, OUTPUT_MAX, WEIGHTS, list_rows
from spite.network.learned.inputs import LAYOUT, MAX_ACTIVE, ROW_LIST
from spite.network.weights import Weights
from spite.search.evaluation import search_planner

SHIPPED = LEARNED.shipped.read_bytes()


def evaluated(weights, seeds):
    """For positions of all kinds of rules: the rows that a plan selects, its lead and its value."""
    evaluation = weights.evaluation()
    planner = search_planner(evaluation, {"nodes": 1, "beam": 0})
    for seed in seeds:
        # Descending discards add a term of the search's own to the network's value.
        game = Game(replace(mixed_rules(seed), discard_on="any"), seed=seed)
        for _ in islice(walk(game, seed), 0, 200, 4):
            view, afterstate, plan = (
                game.record["view"],
                planner.memory["afterstate"],
                planner.memory["candidates"][0],
            )
            inputs = evaluation.memory["inputs"]
            inputs["waits"] = 0  # Only the evaluation of a plan sets it, and never to 0.
            planner.plan(view, 0)
            if planner.memory["count"] == 1 and inputs["waits"]:
                rows = new_record(ROW_LIST)
                list_rows(view, afterstate, rows)
                yield rows["numbers"][: rows["count"]], int(afterstate["lead"]), int(plan["value"])


def extreme_weights():
    record, chance = new_record(WEIGHTS), np.random.default_rng(0)
    record["hidden"] = chance.integers(-(2**15), 2**15, record["hidden"].shape)
    record["output"] = OUTPUT_MAX
    return Weights.of(LEARNED, record, {})


@pytest.mark.parametrize("make", [lambda: Weights.read(LEARNED), extreme_weights])
def test_the_vector_code_gives_the_documented_sum(make):
    weights, checked = make(), 0
    for rows, lead, value in evaluated(weights, range(30)):
        sums = weights.record["hidden"][rows].sum(axis=0, dtype=np.int16).astype(int)
        assert value == 1000 * lead + ((sums.clip(0, 511) ** 2 >> 5) @ weights.record["output"] >> 11)
        checked += 1
    assert checked > 100


def test_every_input_stays_within_its_own_rows():
    ends = list(accumulate(map(prod, LAYOUT)))
    for rows, _, _ in evaluated(Weights.read(LEARNED), range(60)):
        uses = np.bincount(np.searchsorted(ends, rows, side="right"), minlength=len(LAYOUT))
        assert len(rows) < MAX_ACTIVE
        assert uses[:15].tolist() == [1, 1, 1, 1, 4, 4, 1, 4, 1, 1, 1, 1, 1, 1, 1]
        assert len(set(uses[15:20])) == 1, "each stack has one of each"
        assert uses[20:].tolist() == [1, *[uses[21]] * 3, 4, 4, 4, 4, 4, 4]


def test_the_shipped_weights_are_small_enough_for_a_browser():
    assert len(SHIPPED) <= 900_000


def test_weights_survive_their_file():
    weights = extreme_weights()
    assert weights.record["hidden"].min() < -32_000
    assert (
        Weights.of(LEARNED, Weights.read(LEARNED).record, {}).record.tobytes()
        == Weights.read(LEARNED).record.tobytes()
    )
    assert Weights.of(LEARNED, weights.record, {}).data == weights.data


def with_header(**changes):
    line, _, body = SHIPPED.partition(b"\n")
    return json.dumps(json.loads(line) | changes).encode() + b"\n" + body


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a weights file"),
        (pickle.dumps({"hidden": [1]}), "not a weights file"),
        (SHIPPED[:-100], "do not match their checksum"),
        (SHIPPED[:5000] + bytes([SHIPPED[5000] ^ 1]) + SHIPPED[5001:], "do not match their checksum"),
        (with_header(rows=64), "another network: rows is 64"),
        (with_header(units=64), "too many or too few"),
        (with_header(units=129), "units = 129 is too large"),
        (with_header(format=2), "format 2 is newer"),
    ],
    ids=["empty", "pickle", "cut", "flipped", "other shape", "other units", "too many units", "newer"],
)
def test_a_bad_weights_file_is_refused(tmp_path, data, cause):
    path = tmp_path / "my net.weights"
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"my net.weights: .*{cause}"):
        Judge(load_agent("learned", weights=str(path)))


def test_weights_travel_with_their_agent(tmp_path):
    path = tmp_path / "net.weights"
    path.write_bytes(extreme_weights().data)
    parcel = pickle.dumps(load_agent("learned", weights=str(path)))
    path.unlink()
    assert (
        pickle.loads(parcel).identity()["weights"] == extreme_weights().sha256 != Weights.read(LEARNED).sha256
    )
