"""Agents by name, for callers that ask again and again while the agent's files may change."""

from functools import lru_cache
from pathlib import Path

from spite.agents.base import Agent
from spite.agents.data_files import digest_of
from spite.agents.naming import load_agent
from spite.support.errors import InputError


def current_agent(agent: Agent | str) -> Agent:
    """``load_agent``, with the same object for a name for as long as its files stay the same."""
    if isinstance(agent, Agent):
        return agent
    found, files, state = _loaded(agent)
    if files and state != _state_of(files):
        _loaded.cache_clear()
        return _loaded(agent)[0]
    return found


@lru_cache(maxsize=64)
def _loaded(name: str) -> tuple[Agent, list[str], object]:
    agent = load_agent(name)
    named = (*agent.read_from, *agent.path_params().values(), *(file.path for file in agent.data_files))
    files = list(filter(None, named))
    return agent, files, _state_of(files)


def _state_of(files: list[str]) -> object:
    try:
        return Path.cwd(), [digest_of(Path(file)) for file in files if Path(file).exists()]
    except InputError:
        return None
