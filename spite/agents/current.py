"""Agents by name, for callers that ask again and again while the agent's files may change."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from spite.agents.base import Agent
from spite.agents.data_files import digest_of
from spite.agents.naming import load_agent
from spite.support.errors import InputError


@dataclass
class _Loaded:
    agent: Agent | None = None
    files: tuple[Path, ...] = ()
    state: object = None


def current_agent(agent: Agent | str) -> Agent:
    """``load_agent``, with the same object for a name for as long as its files stay the same."""
    if isinstance(agent, Agent):
        return agent
    loaded = _entry(agent)
    if loaded.agent is None or (loaded.files and loaded.state != _state_of(loaded.files)):
        found = load_agent(agent)
        paths = (found.params[each.name] for each in found.parameters if each.path)
        data = (file.path for file in found.data_files)
        loaded.files = tuple(Path(str(file)) for file in (*found.read_from, *paths, *data) if file)
        loaded.agent, loaded.state = found, _state_of(loaded.files)
    return loaded.agent


@lru_cache(maxsize=64)
def _entry(name: str) -> _Loaded:
    return _Loaded()


def _state_of(files: tuple[Path, ...]) -> object:
    return Path.cwd(), list(map(_digest_or_none, files))


def _digest_or_none(file: Path) -> str | None:
    try:
        return digest_of(file)
    except InputError:
        return None
