"""The dials and the built-in levels, as built-in agents."""

from collections.abc import Mapping

from spite.agents.entry import Entry, evaluation_of
from spite.agents.levels.dials import COMPACT, DIALS, GRADED, SKILLED, Dial, skill_settings
from spite.agents.levels.level import SHIPPED_LEVELS
from spite.network.weights import Weights
from spite.search.evaluation import search_planner
from spite.search.planner import Planner
from spite.support.parameters import Value, with_defaults


def _on_dial(summary: str, dial: Dial, defaults: Mapping[str, Value]) -> Entry:
    def planner(weights: Weights | None, params: Mapping[str, Value]) -> Planner:
        return search_planner(evaluation_of(weights, dial.evaluation), skill_settings(params, dial.points))

    return Entry(summary, with_defaults(dial.parameters, defaults), planner, dial.network)


LEVEL_ENTRIES = {
    "skilled": _on_dial(
        "`learned` with human faults, on one dial. The levels are settings of it.", SKILLED, {}
    ),
    "compact": _on_dial(
        "The hand-written evaluation with human faults, on one dial. It needs no network.", COMPACT, {}
    ),
    "graded": _on_dial("`expert` with human faults, on one dial that starts at a true beginner.", GRADED, {}),
    **{
        name: _on_dial(
            f"A level: on piles of {level.rules.payoff}, `casual` (a model, not fitted to people) "
            f"wins {level.target:.0%} against it.",
            DIALS[level.agent],
            level.params,
        )
        for name, level in SHIPPED_LEVELS.items()
    },
}
