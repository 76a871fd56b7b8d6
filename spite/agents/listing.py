"""Agents and their parameters, described for ``spite agents``."""

import textwrap
from typing import Any

from spite.agents.base import Agent
from spite.agents.catalogue import BUILT_INS
from spite.support.display import Grid, as_text
from spite.support.parameters import Parameter, Value, as_typed

_HEADINGS = ("parameter", "type", "range", "default", "meaning")


def description(agent: Agent) -> dict[str, Any]:
    """As JSON. A parameter's ``default`` is the value that this agent plays with."""
    file, kind = agent.origin or ("", "")
    return {
        "name": agent.name,
        "summary": BUILT_INS[kind].summary if not file and kind in BUILT_INS else "",
        "parameters": [_parameter(each, agent.params[each.name]) for each in agent.parameters],
    }


def _parameter(parameter: Parameter, value: Value) -> dict[str, Any]:
    return {
        "name": parameter.name,
        "type": "path" if parameter.path else parameter.type.__name__,
        "low": parameter.low,
        "high": parameter.high,
        "choices": list(parameter.choices),
        "default": value,
        "meaning": parameter.meaning,
    }


def overview_text(described: list[dict[str, Any]]) -> str:
    """A line for each agent."""
    rows = [(each["name"], each["summary"]) for each in described]
    return as_text([Grid(("agent", "how it plays"), rows, labels=2)])


def description_text(described: dict[str, Any]) -> str:
    title = ": ".join(filter(None, (described["name"], described["summary"])))
    if not described["parameters"]:
        return f"{title}\n  no parameters"
    rows = [
        (each["name"], each["type"], _range(each), as_typed(each["default"]) or '""', each["meaning"])
        for each in described["parameters"]
    ]
    return f"{title}\n{textwrap.indent(as_text([Grid(_HEADINGS, rows, len(_HEADINGS))]), '  ')}"


def _range(parameter: dict[str, Any]) -> str:
    low, high = parameter["low"], parameter["high"]
    if low is not None:
        return f"from {low}" if high is None else f"{low} to {high}"
    return f"up to {high}" if high is not None else "|".join(parameter["choices"])
