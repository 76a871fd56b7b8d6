"""From the name of an agent, as it is typed, to the agent."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from numba.extending import is_jitted

from spite.agents.agent_file import AgentFile, read_agent_file
from spite.agents.base import Agent, parse_settings
from spite.agents.bots.command import CommandAgent
from spite.agents.bots.params import from_text
from spite.agents.catalogue import BUILT_INS, BuiltIn
from spite.agents.data_files import declared_files
from spite.agents.levels.file import exported_level
from spite.agents.onnx import OnnxAgent
from spite.agents.user.code import Code, InMemory
from spite.agents.user.compiled import AuthoredCompiledAgent, CompiledFunction
from spite.agents.user.python import PythonAgent, is_agent
from spite.agents.user.source import Source
from spite.support.errors import InputError, located, suggestion, unknown
from spite.support.fields import known_fields, plain_name
from spite.support.files import PathLike, no_such_file

_FILE_AND_REST = re.compile(r"(.+?\.(toml|py|json|onnx))(?::(.*))?", re.IGNORECASE | re.DOTALL)
_LABELLED = re.compile(r"([^=:/\\]+)=(.*)", re.DOTALL)
_MOST_FILES_IN_A_CHAIN = 16


class HasMove(Protocol):
    @property
    def move(self) -> Callable[..., str]: ...


AgentLike = Agent | PathLike | Callable[..., Any] | HasMove | CompiledFunction


def load_agent(agent: AgentLike, /, **params: Any) -> Agent:
    """An agent from any of its names, or from a function, class or object, with ``params`` set on top.

    The names are those of the command line: ``"montecarlo:worlds=64"``, ``"agents/cautious.toml"``,
    ``"agents/my_agent.py:MyAgent"``, ``"levels.json:easy"`` and ``"cmd:node agents/bot.mjs"``.
    A label may stand in front, as in ``"old=agents/cautious.toml"``.
    """
    if isinstance(agent, str | os.PathLike):
        agent = agent_named(os.fspath(agent), Path())
    elif not isinstance(agent, Agent):
        if not (callable(agent) or hasattr(agent, "move") or isinstance(agent, CompiledFunction)):
            raise InputError(f"an agent is a name, a function or an object with a move(), not {agent!r:.60}")
        code = InMemory.of(agent)
        agent = _authored(code.name, code)
    return agent.with_params(**params)


def agent_named(name: str, folder: Path, chain: tuple[Path, ...] = ()) -> Agent:
    """The agent of a name whose paths are relative to ``folder``. ``chain`` holds the files that led here."""
    name = name.strip()
    labelled, file = _LABELLED.fullmatch(name), _FILE_AND_REST.fullmatch(name)
    # A path may hold an equals sign too, as in "lr=0.1/agent.toml".
    if not labelled or (file and os.path.exists(path_in(folder, file[1]))):  # noqa: PTH110
        return _unlabelled(name, folder, chain)
    label, rest = labelled[1].strip(), labelled[2].strip()
    if not rest:
        raise InputError(f"{name!r} is a label with no agent after it; write it as in {label}=greedy")
    with located(f"the agent labelled {label!r}"):
        return _unlabelled(rest, folder, chain).named(label)


def _unlabelled(name: str, folder: Path, chain: tuple[Path, ...]) -> Agent:
    kind, _, rest = name.partition(":")
    if plain_name(kind) == "cmd":
        return CommandAgent(name, rest, folder)
    if plain_name(kind) in BUILT_INS:
        agent: Agent = BuiltIn(plain_name(kind))
        agent.origin = ("", plain_name(kind))
        return configured(agent, rest, folder)
    found = _FILE_AND_REST.fullmatch(name)
    if not found or "=" in Path(found[1]).name.partition(":")[2]:
        raise _not_an_agent(name, folder)
    file, suffix, rest = found[1], found[2].lower(), found[3] or ""
    path = path_in(folder, file)
    if suffix == "toml":
        saved = read_agent_file(path)
        agent = _from_saved(saved, path, chain).named(saved.name.strip() or file)
    elif suffix == "json":
        level, _, rest = rest.partition(":")
        agent = exported_level(path, level, lambda saved: _from_saved(saved, path, chain))
        agent = agent.named(f"{file}:{agent.name}")
    elif suffix == "onnx":
        agent = OnnxAgent(file, path)
    else:
        agent, rest = _from_python_file(file, path, rest)
    agent.read_from += (str(path),)
    return configured(agent, rest, folder)


def path_in(folder: Path, file: str) -> Path:
    path = folder / os.path.expanduser(file)  # noqa: PTH111 - Path.expanduser raises for an unknown user.
    from_windows = folder / file.replace("\\", "/")
    return from_windows if not os.path.exists(path) and os.path.exists(from_windows) else path  # noqa: PTH110


def configured(agent: Agent, settings: str | Mapping[str, Any], folder: Path) -> Agent:
    """``agent`` with these settings. A path shows in the name as typed, and is looked for in ``folder``."""
    with located(agent.name):
        given = parse_settings(settings) if isinstance(settings, str) else settings
        if not agent.takes_any_params:
            given = known_fields(given, agent.params, "parameter")
        elif isinstance(settings, str):
            given = from_text(given, agent.params)
    agent = agent.with_params(**given)
    for name in filter(given.get, agent.path_params()):
        agent.params[name] = str(path_in(folder, str(given[name])))
    return agent


def _from_saved(saved: AgentFile, path: Path, chain: tuple[Path, ...]) -> Agent:
    """The agent that an agent file or a level of an export names."""
    if path.resolve() in chain:
        raise InputError(f"{path} names itself, directly or through other files")
    if len(chain) >= _MOST_FILES_IN_A_CHAIN:
        raise InputError(f"more than {_MOST_FILES_IN_A_CHAIN} files name each other in a chain")
    with located(path):
        folder = path_in(path.parent, saved.folder)
        if not os.path.isdir(folder):  # noqa: PTH112
            raise InputError(f"folder: {no_such_file(folder)}")
        agent = agent_named(saved.agent, folder, (*chain, path.resolve()))
        agent = configured(agent, saved.params, path.parent)
        _add_data_files(agent, saved)
        return agent


def _add_data_files(agent: Agent, saved: AgentFile) -> None:
    if isinstance(agent, CommandAgent) and saved.data_files:
        agent.data_files += declared_files(saved.data_files, Path(agent.folder))
    elif saved.data_files:
        raise InputError("data_files is for a cmd: bot; a Python agent has an attribute of that name")


def _from_python_file(file: str, path: Path, rest: str) -> tuple[Agent, str]:
    """The agent, and the settings that follow its name in ``rest``."""
    source = Source.read(path)
    member, _, settings = rest.partition(":")
    if "=" in member:
        member, settings = "", rest
    name = f"{file}:{member}" if member else file
    member = member.strip() or _only_agent_in(source, file)
    agent = _authored(name, replace(source, name=member))
    agent.origin = (source.path, member)
    agent.read_from = tuple(module.path for module in source.files.values())
    return agent, settings


def _only_agent_in(source: Source, file: str) -> str:
    defined = source.defined()
    names = [name for name, each in defined.items() if isinstance(each, CompiledFunction) or is_agent(each)]
    # A numba function is the helper of an agent beside it, if there is one.
    names = [name for name in names if not is_jitted(defined[name])] or names
    if not names:
        raise InputError(f"{file} defines no function (view, legal) and no class with a method move")
    if len(names) > 1:
        raise InputError(
            f"say which agent of {file} is meant, as in {file}:{names[-1]}; it has {', '.join(names)}"
        )
    return names[0]


def _authored(name: str, code: Code) -> Agent:
    thing, _ = code.get()
    if is_jitted(thing):
        raise InputError(
            f"{name}: a numba function needs @spite.compiled.policy or @spite.compiled.evaluation"
        )
    return (AuthoredCompiledAgent if isinstance(thing, CompiledFunction) else PythonAgent)(name, code)


def _not_an_agent(name: str, folder: Path) -> InputError:
    kind = name.partition(":")[0]
    if not re.search(r"[./\\ ]", kind):
        return unknown("agent", kind, BUILT_INS)
    if os.path.exists(folder / kind) or " " in kind:  # noqa: PTH110 - Path.exists raises for a very long name.
        return InputError(
            f"{name!r} is not a built-in agent, a .toml, .py or .onnx file or a level of a .json file; "
            f'a program is named as in "cmd:node bot.mjs"'
        )
    if "/" in kind or "\\" in kind:
        return no_such_file(folder / kind)
    return InputError(f"unknown agent {kind!r}, and no such file; {suggestion(kind, BUILT_INS)}")
