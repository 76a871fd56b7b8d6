"""What makes a built-in agent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from spite.agents.handwritten import handwritten
from spite.network.architecture import Architecture
from spite.network.weights import Weights
from spite.search.evaluation import Evaluation
from spite.search.planner import Planner
from spite.support.parameters import Parameter, Value


@dataclass(frozen=True)
class Entry:
    summary: str
    parameters: tuple[Parameter, ...]
    make_planner: Callable[[Weights | None, Mapping[str, Value]], Planner]
    network: Architecture | None = None  # If it has one, it also takes the parameter `weights`.
    cheats: bool = False
    retired: bool = False  # It plays when it is named, and is not listed.
    play_version: int = 1  # Raise it when the same parameters and weights come to give other games.


def evaluation_of(weights: Weights | None, params: Mapping[str, Value]) -> Evaluation:
    return handwritten(params) if weights is None else weights.evaluation()
