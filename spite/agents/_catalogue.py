"""The built-in agents by name, with their parameters. Listing them compiles nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from spite.agents._casual import CASUAL
from spite.agents._compiled import CompiledAgent, Mind
from spite.agents._greedy import GREEDY, greedy_habits, greedy_policy
from spite.agents._handwritten import ADVICE_WEIGHTS, handwritten
from spite.agents._levels import SHIPPED_LEVELS
from spite.agents._montecarlo import MAX_WORLDS, TRIAL, SamplingMind
from spite.agents._parameters import Parameter, Value
from spite.agents._random import random_policy
from spite.agents._skill import SKILL, skill_settings
from spite.agents.network._evaluation import network_evaluation
from spite.agents.network._weights import SHIPPED_WEIGHTS, Weights
from spite.agents.search._minds import BUDGET, HANDICAPS, Evaluation, search_mind

# Raised whenever a change to the engine or to a built-in agent changes the games that a seed gives.
PLAY_VERSION = 1

_WEIGHTS = Parameter(
    "weights", "", meaning="a file from `spite train`, instead of the shipped one", path=True
)
_SAMPLING = (
    Parameter("worlds", 256, 1, MAX_WORLDS, "the budget: most worlds sampled for a decision", tune=False),
    Parameter("evaluation", "learned", meaning="what judges a position", choices=("learned", "handwritten")),
    *TRIAL,
)
_CHEATING = {"worlds": 8, "turns": 2, "plans": 12, "window": 1000, "prior": 2, "doubt": 25}


def _with_defaults(parameters: tuple[Parameter, ...], defaults: dict[str, Any]) -> tuple[Parameter, ...]:
    return tuple(replace(each, default=defaults.get(each.name, each.default)) for each in parameters)


@dataclass(frozen=True)
class Entry:
    summary: str
    parameters: tuple[Parameter, ...]
    make_mind: Callable[["BuiltIn"], Mind]
    cheats: bool = False


class BuiltIn(CompiledAgent):
    def __init__(self, kind: str) -> None:
        super().__init__(kind, BUILT_INS[kind].parameters)
        self._kind, self._cheats = kind, BUILT_INS[kind].cheats
        self._level = SHIPPED_LEVELS.get(kind)
        self._loaded: tuple[Value, Weights] | None = None

    def _mind(self) -> Mind:
        return BUILT_INS[self._kind].make_mind(self)

    def _weights(self) -> Weights | None:
        """Its network's weights, if it has one. They are read once, and then travel with the agent."""
        if "weights" not in self.params or self.params.get("evaluation") == "handwritten":
            return None
        path = self.params["weights"]
        if self._loaded is None or self._loaded[0] != path:
            self._loaded = path, Weights.read(Path(str(path)) if path else SHIPPED_WEIGHTS)
        return self._loaded[1]

    def _with_weights(self, weights: Weights) -> Self:
        agent = self.named(self.name)
        agent._loaded = self.params["weights"], weights
        return agent

    def _evaluation(self) -> Evaluation:
        weights = self._weights()
        return handwritten(self.params) if weights is None else network_evaluation(weights.record)

    def _identity(self) -> dict[str, Any]:
        identity = {"agent": self._kind, "params": self.params, "play_version": PLAY_VERSION}
        weights = self._weights()
        return identity if weights is None else identity | {"weights": weights.sha256}

    def __getstate__(self) -> dict[str, Any]:
        if self.params.get("weights"):
            self._weights()  # The file may not be there on another machine.
        return self.__dict__

    def __copy__(self) -> Self:
        agent = object.__new__(type(self))
        agent.__dict__.update(self.__dict__)
        return agent


def _searcher(agent: BuiltIn) -> Mind:
    return search_mind(agent._evaluation(), agent.params)


def _skilled(agent: BuiltIn) -> Mind:
    return search_mind(agent._evaluation(), skill_settings(agent.params))


def _sampler(agent: BuiltIn) -> Mind:
    return SamplingMind(agent._evaluation(), agent.params)


BUILT_INS = {
    "random": Entry("Any legal move.", (), lambda agent: Mind(random_policy)),
    "greedy": Entry(
        "One move at a time, with tidy discards and some care for kings.",
        GREEDY,
        lambda agent: Mind(greedy_policy, greedy_habits(agent.params)),
    ),
    "casual": Entry(
        "A model of a casual player, not fitted to people: short plans, early kings, few blocks.",
        _with_defaults((*BUDGET, *HANDICAPS, *ADVICE_WEIGHTS), CASUAL),
        _searcher,
    ),
    "lookahead": Entry(
        "Searches the whole turn, and weighs its progress against what it opens for the next player.",
        _with_defaults((*BUDGET, *ADVICE_WEIGHTS), {"beam": 2}),
        _searcher,
    ),
    "learned": Entry(
        "Searches the whole turn, with a network that learnt from self-play.", (*BUDGET, _WEIGHTS), _searcher
    ),
    "montecarlo": Entry(
        "The strongest: tries the best plans in worlds with the hidden cards dealt at random.",
        (*_SAMPLING, _WEIGHTS),
        _sampler,
    ),
    "skilled": Entry(
        "`learned` with human faults, on one dial. The levels are settings of it.",
        (*SKILL, _WEIGHTS),
        _skilled,
    ),
    **{
        name: Entry(
            f"A level: on piles of {level.rules.payoff}, `casual` (a model, not fitted to people) "
            f"wins {level.target:.0%} against it.",
            (*_with_defaults(SKILL, dict(level.params)), _WEIGHTS),
            _skilled,
        )
        for name, level in SHIPPED_LEVELS.items()
    },
    "cheater": Entry(
        "CHEATS: `montecarlo` that sees every hidden card. It is for measuring what they are worth.",
        (*_with_defaults(_SAMPLING, _CHEATING), _WEIGHTS),
        _sampler,
        cheats=True,
    ),
}
