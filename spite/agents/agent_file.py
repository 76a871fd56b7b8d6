"""Agent files: a configured agent, saved as TOML."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spite.agents.base import Agent
from spite.agents.bots.command import CommandAgent
from spite.support.errors import InputError, located
from spite.support.fields import check_format_of, known_fields
from spite.support.files import read_toml, write_atomically

AGENT_FORMAT = 1
_TEXT_FIELDS = ("agent", "name", "description", "folder")


@dataclass(frozen=True)
class AgentFile:
    agent: str
    name: str = ""
    description: str = ""
    params: Mapping[str, Any] = field(default_factory=dict)
    folder: str = ""  # Where the paths in `agent` start and a bot runs, relative to the file.
    data_files: Any = ()  # Those that a bot reads.


def read_agent_file(path: Path) -> AgentFile:
    table = read_toml(path)
    with located(path):
        check_format_of(table, AGENT_FORMAT)
        try:
            fields = known_fields(table, ("format", *_TEXT_FIELDS, "params", "data_files"))
        except InputError as error:
            raise InputError(f"{error} (an agent's parameters go under a line [params])") from None
        fields.pop("format", None)
        if "agent" not in fields:
            raise InputError('agent is missing; name the agent to configure, as in agent = "greedy"')
        for name in _TEXT_FIELDS:
            if not isinstance(fields.get(name, ""), str):
                raise InputError(f"{name} must be text in quotes, not {fields[name]!r:.60}")
        if not isinstance(fields.get("params", {}), dict):
            raise InputError(f"params must be a table, under a line [params], not {fields['params']!r:.60}")
    return AgentFile(**fields)


def check_can_be_saved(agent: Agent) -> None:
    if agent.origin is None:
        raise InputError(
            f"{agent.name} is not in a file, so no agent file can name it; save it in a .py file"
        )


def as_saved(agent: Agent, folder: Path) -> AgentFile:
    """What a file in ``folder`` has to say of an agent, with the value of every parameter."""
    check_can_be_saved(agent)
    place, rest = agent.origin or ("", "")
    paths = {name: relative_path(file, folder) for name, file in agent.path_params().items() if file}
    if isinstance(agent, CommandAgent):
        data_files = [file.name for file in agent.data_files]
        return AgentFile(
            rest, params=agent.params, folder=relative_path(place, folder), data_files=data_files
        )
    name = ":".join(filter(None, (place and relative_path(place, folder), rest)))
    return AgentFile(name, params=agent.params | paths)


def write_agent_file(agent: Agent, path: Path, *, description: str = "") -> None:
    """Save an agent, so that ``load_agent(path)`` plays alike."""
    import tomli_w

    fields = {"format": AGENT_FORMAT, **vars(as_saved(agent, path.parent)), "description": description}
    stated = {name: value for name, value in fields.items() if value or name == "params"}
    write_atomically(path, tomli_w.dumps(stated))


def relative_path(file: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(Path(file).resolve(), folder.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return Path(file).resolve().as_posix()
