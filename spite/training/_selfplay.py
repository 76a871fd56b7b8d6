"""Self-play that writes down what the network saw at the end of each plan, and what it should have said.

The target is the TD(lambda) return over a seat's own plans. Plans are chosen with a little noise, so that
the network also sees near misses, and what that noise gave away is added back to the return.
"""

import numpy as np

from spite._jit import Array, Record, helper, kernel
from spite._native import call_at
from spite._rules import MAX_PLAYERS
from spite.agents._mind import follow_plan
from spite.agents.network._evaluation import list_rows
from spite.agents.network._rows import ROW_LIST
from spite.agents.search._candidates import is_discard, look_from, make_discard
from spite.agents.search._outlook import CARD, value_at_end
from spite.agents.search._state import search_at
from spite.engine._chance import agent_seed
from spite.engine._deal import deal
from spite.engine._state import BY_LIMIT, IN_PLAY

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

LESSON = np.dtype(
    [("seed", "i8"), ("trace", "f8"), ("count", "i8"), ("returns", "f8", (MAX_PLAYERS,))], align=True
)


@kernel
def play_for_samples(game: Record, mind: Record, numbers: Array, samples: Array, lesson: Record) -> None:
    """Play the numbered deals, and add to ``samples`` for as long as whole games fit."""
    view = game["view"]
    for number in numbers:
        deal(game, lesson["seed"], number)
        mind["seed"] = agent_seed(lesson["seed"], number, 0)
        end = lesson["count"]
        while game["ending"] == IN_PLAY:
            if end == len(samples):
                return
            length = call_at(mind["policy"], view, mind)
            _write_down(view, search_at(mind["memory"]), samples[end])
            follow_plan(game, mind, length)
            end += 1
        if game["ending"] != BY_LIMIT:
            _set_targets(game, samples[lesson["count"] : end], lesson)
            lesson["count"] = end


@helper
def _write_down(view: Record, search: Record, sample: Record) -> None:
    chosen, outlook = search["candidates"][search["best"]], search["outlook"]
    sample["seat"] = view["seat"]
    sample["chosen"] = sample["best"] = chosen["value"]
    for candidate in search["candidates"][: search["count"]]:
        if candidate["verdict"] == chosen["verdict"]:
            sample["best"] = max(sample["best"], candidate["value"])
    look_from(view, search, int(np.int64(chosen["node"])))
    sample["lead"], sample["rows"]["count"] = outlook["lead"], 0
    if outlook["payoff_size"] > 0:
        if is_discard(chosen["last_move"]):
            make_discard(outlook, int(np.int64(chosen["last_move"])))
        list_rows(view, outlook, sample["rows"])


@helper
def _set_targets(game: Record, samples: Array, lesson: Record) -> None:
    returns, trace = lesson["returns"], lesson["trace"]
    for seat in range(game["view"]["rules"]["players"]):
        returns[seat] = value_at_end(game, seat)
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        later = returns[sample["seat"]]
        sample["target"] = later / CARD - sample["lead"]
        returns[sample["seat"]] = sample["best"] + trace * (later - sample["chosen"])
