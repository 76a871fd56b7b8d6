"""The built-in agents by name, with their parameters. Listing them compiles nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from spite.agents.base import Agent
from spite.agents.casual import CASUAL
from spite.agents.compiled import CompiledAgent
from spite.agents.greedy import GREEDY, greedy_planner
from spite.agents.handwritten import HANDWRITTEN_WEIGHTS, handwritten
from spite.agents.levels.dials import DIAL_PARAMETERS, DIALS, GRADED, RETIRED_DIALS, Dial, skill_settings
from spite.agents.levels.level import SHIPPED_LEVELS, Level
from spite.agents.random import random_policy
from spite.network.architecture import Architecture
from spite.network.expert.architecture import EXPERT
from spite.network.learned.architecture import LEARNED, SMALL_WEIGHTS
from spite.network.weights import Weights
from spite.search.evaluation import search_planner
from spite.search.finalists import FINALISTS
from spite.search.montecarlo import MAX_WORLDS, SAMPLING, SamplingPlanner
from spite.search.planner import Planner
from spite.search.sequential import SEQUENTIAL, SequentialPlanner
from spite.search.settings import BUDGET, HANDICAPS
from spite.support.errors import InputError
from spite.support.parameters import Parameter, Value, with_defaults

_WEIGHTS = Parameter(
    "weights", "", meaning="a file from `spite train`, instead of the shipped one", path=True
)
_NETWORK = Parameter(
    "network", "small", meaning="large is stronger, and makes a far larger module", choices=("small", "large")
)
_SAMPLING = (
    Parameter("worlds", 256, 1, MAX_WORLDS, "the budget: most worlds sampled for a decision", tune=False),
    Parameter("evaluation", "learned", meaning="what judges a position", choices=("learned", "handwritten")),
    *SAMPLING,
)
_CHEATING = {"worlds": 8, "turns": 2, "plans": 12, "window": 1000, "prior": 2, "doubt": 25}


@dataclass(frozen=True)
class Entry:
    summary: str
    parameters: tuple[Parameter, ...]
    make_planner: Callable[[Weights | None, Mapping[str, Value]], Planner]
    network: Architecture | None = None  # If it has one, it also takes the parameter `weights`.
    cheats: bool = False
    play_version: int = 1  # Raise it when the same parameters and weights come to give other games.


class BuiltIn(CompiledAgent):
    def __init__(self, kind: str) -> None:
        entry = BUILT_INS[kind]
        super().__init__(kind, (*entry.parameters, _WEIGHTS) if entry.network else entry.parameters)
        self.kind, self.cheats = kind, entry.cheats
        self.level = SHIPPED_LEVELS.get(kind)
        self._loaded: tuple[str, Weights] | None = None

    def new_planner(self) -> Planner:
        return BUILT_INS[self.kind].make_planner(self.weights(), self.params)

    def weights(self) -> Weights | None:
        """Its network's weights, if it has one. They are read once, and then travel with the agent."""
        network = BUILT_INS[self.kind].network
        if network is None or self.params.get("evaluation") == "handwritten":
            return None
        if self._loaded is None or self._loaded[0] != self._path:
            self._loaded = self._path, Weights.read(network, self._path)
        return self._loaded[1]

    @property
    def _path(self) -> str:
        """Empty for the network's own weights."""
        return str(self.params["weights"] or (SMALL_WEIGHTS if self.params.get("network") == "small" else ""))

    def with_weights(self, weights: Weights) -> Self:
        agent: Self = self.named(self.name)
        agent._loaded = self._path, weights
        return agent

    def identity(self) -> dict[str, Any]:
        identity = {
            "agent": self.kind,
            "params": self.params,
            "play_version": BUILT_INS[self.kind].play_version,
        }
        if self.level:  # With its dial, these make the agent again after the level has been retuned.
            identity["dial"] = self.level.agent
        weights = self.weights()
        return identity if weights is None else identity | {"weights": weights.sha256}

    def __getstate__(self) -> dict[str, Any]:
        if self.params.get("weights"):
            self.weights()  # The file may not be there on another machine.
        return self.__dict__

    def __copy__(self) -> Self:
        agent = object.__new__(type(self))
        agent.__dict__.update(self.__dict__)
        return agent


def built_in_from(identity: Mapping[str, Any]) -> Agent:
    """The built-in agent that plays as a stored identity says. A level comes back as a setting of its dial.

    No other kind of agent is made, since what is stored must not get to run code.
    """
    kind, params = identity.get("dial", identity.get("agent")), identity.get("params")
    if not (isinstance(kind, str) and kind in BUILT_INS and isinstance(params, dict)):
        raise InputError(f"{kind} is not a built-in agent, so it cannot be made again")
    agent = BuiltIn(kind).with_params(**params)
    for field in ("play_version", "weights"):
        if (was := identity.get(field)) != (now := agent.identity().get(field)):
            raise InputError(f"its play has changed since: {kind}.{field} was {was} and is now {now}")
    if changed := agent.params.keys() - params.keys():
        raise InputError(f"{kind}.{min(changed)} was not stored")
    return agent


def _searcher(weights: Weights | None, params: Mapping[str, Value]) -> Planner:
    return search_planner(handwritten(params), params) if weights is None else weights.planner(params)


def _sampler(weights: Weights | None, params: Mapping[str, Value]) -> Planner:
    return SamplingPlanner(weights.evaluation() if weights else handwritten(params), params)


def _sequential(weights: Weights | None, params: Mapping[str, Value]) -> Planner:
    assert weights is not None
    return SequentialPlanner(weights.planner, params)


def _of_dial(dial: Dial) -> Entry:
    def planner(weights: Weights | None, params: Mapping[str, Value]) -> Planner:
        evaluation = weights.evaluation() if weights else handwritten(dial.evaluation)
        return search_planner(evaluation, skill_settings(params, dial.points))

    parameters = (*DIAL_PARAMETERS, _NETWORK) if dial is GRADED else DIAL_PARAMETERS
    return Entry(dial.summary, parameters, planner, dial.network, play_version=dial.play_version)


def _of_level(level: Level) -> Entry:
    entry = _of_dial(DIALS[level.agent])
    summary = (
        f"A level: on piles of {level.rules.payoff}, `casual` (a model, not fitted to people) "
        f"wins {level.target:.0%} against it."
    )
    return replace(entry, summary=summary, parameters=with_defaults(entry.parameters, level.params))


BUILT_INS = {
    "random": Entry("Any legal move.", (), lambda *_: Planner(random_policy)),
    "greedy": Entry(
        "One move at a time, with tidy discards and some care for kings.",
        GREEDY,
        lambda _, params: greedy_planner(params),
    ),
    "casual": Entry(
        "A model of a casual player, not fitted to people: short plans, early kings, few blocks.",
        with_defaults((*BUDGET, *HANDICAPS, *HANDWRITTEN_WEIGHTS), CASUAL),
        _searcher,
    ),
    "lookahead": Entry(
        "Searches the whole turn, and weighs its progress against what it opens for the next player.",
        with_defaults((*BUDGET, *HANDWRITTEN_WEIGHTS), {"beam": 2}),
        _searcher,
    ),
    "learned": Entry(
        "Searches the whole turn, with a network that learnt from self-play.", BUDGET, _searcher, LEARNED
    ),
    "expert": Entry(
        "`learned` with a stronger network, which also knows other rules and larger tables.",
        (*BUDGET, *FINALISTS),
        _searcher,
        EXPERT,
    ),
    "montecarlo": Entry(
        "Tries the best plans of `learned` in worlds with the hidden cards dealt at random.",
        _SAMPLING,
        _sampler,
        LEARNED,
    ),
    "master": Entry(
        "The strongest: tries the best plans of `expert` in worlds with the hidden cards dealt at random.",
        SEQUENTIAL,
        _sequential,
        EXPERT,
    ),
    **{name: _of_dial(dial) for name, dial in DIALS.items()},
    **{name: _of_level(level) for name, level in SHIPPED_LEVELS.items()},
    **{name: _of_dial(dial) for name, dial in RETIRED_DIALS.items()},
    "cheater": Entry(
        "CHEATS: `montecarlo` that sees every hidden card. It is for measuring what they are worth.",
        with_defaults(_SAMPLING, _CHEATING),
        _sampler,
        LEARNED,
        cheats=True,
    ),
}
LISTED = [name for name in BUILT_INS if name not in RETIRED_DIALS]  # The others still play when named.
