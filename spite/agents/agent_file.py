"""Agent files: a configured agent, saved as TOML."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spite.agents.base import Agent
from spite.support.errors import InputError, located
from spite.support.fields import check_format_of, known_fields
from spite.support.files import read_toml, write_atomically
from spite.support.parameters import Value

AGENT_FORMAT = 1
_TEXT_FIELDS = ("agent", "name", "description")


@dataclass(frozen=True)
class AgentFile:
    agent: str
    name: str = ""
    description: str = ""
    params: Mapping[str, Any] = field(default_factory=dict)


def read_agent_file(path: Path) -> AgentFile:
    table = read_toml(path)
    with located(path):
        check_format_of(table, AGENT_FORMAT)
        try:
            fields = known_fields(table, ("format", *_TEXT_FIELDS, "params"))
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
    if agent._origin is None:
        raise InputError(
            f"{agent.name} is not in a file, so no agent file can name it; save it in a .py file"
        )


def write_agent_file(agent: Agent, path: Path, *, description: str = "") -> None:
    """Save an agent with the value of every parameter, so that ``load_agent(path)`` plays alike."""
    check_can_be_saved(agent)
    assert agent._origin is not None
    file, rest = agent._origin
    name = f"{_relative(file, path.parent)}:{rest}" if file else rest
    lines = [f"format = {AGENT_FORMAT}", f"agent = {_toml(name)}"]
    if description:
        lines.append(f"description = {_toml(description)}")
    lines += ["", "[params]"]
    for parameter in agent.parameters:
        value = agent.params[parameter.name]
        if parameter.path and value:
            value = _relative(str(value), path.parent)
        key = parameter.name if re.fullmatch(r"[A-Za-z0-9_-]+", parameter.name) else _toml(parameter.name)
        lines.append(f"{key} = {_toml(value)}")
    write_atomically(path, "\n".join(lines) + "\n")


def _relative(file: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(Path(file).resolve(), folder.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return Path(file).resolve().as_posix()


def _toml(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
