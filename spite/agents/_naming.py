"""From the name of an agent, as it is typed, to the agent."""

from typing import Any

from spite._errors import InputError, unknown
from spite._files import plain_name
from spite.agents._base import Agent
from spite.agents._catalogue import BUILT_INS, BuiltIn

AgentLike = Agent | str


def load_agent(agent: AgentLike, /, **params: Any) -> Agent:
    """The agent with this name, such as ``"montecarlo:worlds=64"``, with any ``params`` set on top."""
    if isinstance(agent, str):
        kind, _, settings = agent.partition(":")
        if plain_name(kind) not in BUILT_INS:
            raise unknown("agent", kind, BUILT_INS)
        agent = BuiltIn(plain_name(kind)).with_params(**_settings(settings))
    return agent.with_params(**params)


def _settings(text: str) -> dict[str, str]:
    settings = {}
    for part in filter(None, text.split(",")):
        name, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"expected NAME=VALUE, not {part!r}")
        settings[name.strip()] = value.strip()
    return settings
