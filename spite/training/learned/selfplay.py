"""Self-play that writes down what the network saw at the end of each plan, and what it should have said.

The target is the TD(lambda) return over a seat's own plans. Plans are chosen with a little noise, so that
the network also sees near misses, and what that noise gave away is added back to the return.
"""

import numpy as np

from spite.engine.chance import agent_seed
from spite.engine.deal import deal
from spite.engine.rules import MAX_PLAYERS
from spite.engine.state import BY_LIMIT, IN_PLAY
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at
from spite.network.learned.architecture import list_rows
from spite.network.learned.inputs import ROW_LIST
from spite.search.afterstate import CARD, value_at_end
from spite.search.candidates import is_discard, look_from, make_discard
from spite.search.planner import follow_plan
from spite.search.state import search_at

SAMPLE = np.dtype(
    [
        ("target", "f4"),  # In pay-off cards, without the lead so far.
        ("lead", "i4"),
        ("seat", "i4"),
        ("chosen", "i4"),  # The value of the chosen plan,
        ("best", "i4"),  # and of the best one.
        ("rows", ROW_LIST),  # A plan that ends the game has none, and teaches nothing.
    ],
    align=True,
)

SHARD = np.dtype(
    [("seed", "i8"), ("trace", "f8"), ("count", "i8"), ("returns", "f8", (MAX_PLAYERS,))], align=True
)


@kernel
def play_for_samples(game: Record, planner: Record, numbers: Array, samples: Array, shard: Record) -> None:
    """Play the numbered deals, and add to ``samples`` for as long as whole games fit."""
    view = game["view"]
    for number in numbers:
        deal(game, shard["seed"], number)
        planner["seed"] = agent_seed(shard["seed"], number, 0)
        end = shard["count"]
        while game["ending"] == IN_PLAY:
            if end == len(samples):
                return
            length = call_at(planner["policy"], view, planner)
            _write_down(view, search_at(planner["memory"]), samples[end])
            follow_plan(game, planner, length)
            end += 1
        if game["ending"] != BY_LIMIT:
            _set_targets(game, samples[shard["count"] : end], shard)
            shard["count"] = end


@helper
def _write_down(view: Record, search: Record, sample: Record) -> None:
    chosen, afterstate = search["candidates"][search["best"]], search["afterstate"]
    sample["seat"] = view["seat"]
    sample["chosen"] = sample["best"] = chosen["value"]
    for candidate in search["candidates"][: search["count"]]:
        if candidate["certainty"] == chosen["certainty"]:
            sample["best"] = max(sample["best"], candidate["value"])
    look_from(view, search, int(np.int64(chosen["node"])))
    sample["lead"], sample["rows"]["count"] = afterstate["lead"], 0
    if afterstate["payoff_size"] > 0:
        if is_discard(chosen["last_move"]):
            make_discard(afterstate, int(np.int64(chosen["last_move"])))
        list_rows(view, afterstate, sample["rows"])


@helper
def _set_targets(game: Record, samples: Array, shard: Record) -> None:
    returns, trace = shard["returns"], shard["trace"]
    for seat in range(game["view"]["rules"]["players"]):
        returns[seat] = value_at_end(game, seat)
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        later = returns[sample["seat"]]
        sample["target"] = later / CARD - sample["lead"]
        returns[sample["seat"]] = sample["best"] + trace * (later - sample["chosen"])
