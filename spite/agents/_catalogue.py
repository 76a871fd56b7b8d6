"""The built-in agents by name, with their parameters. Listing them compiles nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from spite.agents._compiled import CompiledAgent, Mind
from spite.agents._greedy import greedy_habits, greedy_policy
from spite.agents._parameters import Parameter, Value
from spite.agents._random import random_policy

# Raised whenever a change to the engine or to a built-in agent changes the games that a seed gives.
PLAY_VERSION = 1

GREEDY = (
    Parameter("king_reach", 2, 0, 5, "most kings that it spends to reach its pay-off card"),
    Parameter("near_payoff", 60, 0, 400, "cost of discarding the card just below the pay-off card"),
    Parameter("low_card", 20, -200, 200, "cost of discarding an ace rather than a queen"),
    Parameter("spare", 30, 0, 400, "gain from discarding a rank that the hand holds twice"),
    Parameter("open_pile", 30, 0, 400, "cost of using an empty pile"),
    Parameter("step_down", 10, -100, 400, "cost of a discard one rank below the card that it covers"),
    Parameter("gap_down", 50, 0, 400, "cost of a discard two ranks below"),
    Parameter("per_rank_down", 8, -20, 60, "further cost for each rank lower still"),
    Parameter("bury", 120, 0, 400, "cost of a discard one rank above the card that it covers"),
    Parameter("per_rank_up", 3, -20, 60, "further cost for each rank higher still"),
    Parameter("bury_king", 400, 0, 1000, "cost of covering a king"),
    Parameter("discard_king", 400, 0, 1000, "cost of discarding a king"),
)


@dataclass(frozen=True)
class Entry:
    summary: str
    parameters: tuple[Parameter, ...]
    make_mind: Callable[[Mapping[str, Value]], Mind]


BUILT_INS = {
    "random": Entry("Any legal move.", (), lambda params: Mind(random_policy)),
    "greedy": Entry(
        "One move at a time, with tidy discards and some care for kings.",
        GREEDY,
        lambda params: Mind(greedy_policy, greedy_habits(params)),
    ),
}


class BuiltIn(CompiledAgent):
    def __init__(self, kind: str) -> None:
        super().__init__(kind, BUILT_INS[kind].parameters)
        self._kind = kind

    def _mind(self) -> Mind:
        return BUILT_INS[self._kind].make_mind(self.params)

    def _identity(self) -> dict[str, Any]:
        return {"agent": self._kind, "params": self.params, "play_version": PLAY_VERSION}
