"""The dials and the built-in levels, as built-in agents."""

from collections.abc import Mapping
from dataclasses import replace

from spite.agents.entry import Entry, evaluation_of
from spite.agents.levels.dials import DIAL_PARAMETERS, DIALS, GRADED, RETIRED_DIALS, Dial, skill_settings
from spite.agents.levels.level import SHIPPED_LEVELS, Level
from spite.network.weights import Weights
from spite.search.evaluation import search_planner
from spite.search.planner import Planner
from spite.support.parameters import Parameter, Value, with_defaults

_NETWORK = Parameter(
    "network", "small", meaning="large is stronger, and makes a far larger module", choices=("small", "large")
)


def _of_dial(dial: Dial) -> Entry:
    def planner(weights: Weights | None, params: Mapping[str, Value]) -> Planner:
        return search_planner(evaluation_of(weights, dial.evaluation), skill_settings(params, dial.points))

    parameters = (*DIAL_PARAMETERS, _NETWORK) if dial is GRADED else DIAL_PARAMETERS
    return Entry(dial.summary, parameters, planner, dial.network, play_version=dial.play_version)


def _of_level(level: Level) -> Entry:
    entry = _of_dial(DIALS[level.agent])
    summary = (
        f"A level: on piles of {level.rules.payoff}, `casual` (a model, not fitted to people) "
        f"wins {level.target:.0%} against it."
    )
    return replace(entry, summary=summary, parameters=with_defaults(entry.parameters, level.params))


LEVEL_ENTRIES = {
    **{name: _of_dial(dial) for name, dial in DIALS.items()},
    **{name: _of_level(level) for name, level in SHIPPED_LEVELS.items()},
    **{name: replace(_of_dial(dial), retired=True) for name, dial in RETIRED_DIALS.items()},
}
