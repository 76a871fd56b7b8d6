"""How an export names a level of any agent: by paths relative to itself."""

import shlex
from dataclasses import replace
from pathlib import Path

from spite.agents.agent_file import AgentFile, as_saved, relative_path
from spite.agents.base import Agent
from spite.agents.bots.command import CommandAgent
from spite.agents.levels.named import fingerprint_of
from spite.support.errors import InputError
from spite.support.fields import Json


def agent_fields(agent: Agent, path: Path) -> Json:
    saved = as_saved(agent, path.parent)
    if agent.origin and agent.origin[0] == str(path.resolve()):
        raise InputError(f"{path}: holds the agent that was tuned, which would be lost; choose another name")
    fields: Json = {"agent": saved.agent, "params": dict(saved.params)}
    if isinstance(agent, CommandAgent):
        saved = _without_absolute_paths(saved, agent, path.parent.resolve())
        fields |= {"agent": saved.agent, "folder": saved.folder}
        fields |= {"data_files": list(saved.data_files)} if saved.data_files else {}
    return fields | {"fingerprint": fingerprint_of(agent)}


def _without_absolute_paths(saved: AgentFile, program: CommandAgent, home: Path) -> AgentFile:
    """A command with relative paths to its scripts. An interpreter outside ``home`` keeps its own."""
    absolute = [word for word in program.code_hashes if Path(word).is_absolute()]
    scripts = [word for word in absolute if word != program.words[0] or Path(word).is_relative_to(home)]
    if not scripts:
        return saved
    # Nothing ties it to the folder that it happened to be tuned from, unless it names a file there.
    others = [word for word in program.words if word and not Path(word).is_absolute()]
    is_tied = saved.data_files or any(Path(program.folder, word).exists() for word in others)
    folder = saved.folder if is_tied else "."
    paths = {word: _as_word(relative_path(word, home / folder)) for word in scripts}
    words = [paths.get(word, word) for word in program.words]
    return replace(saved, agent="cmd:" + shlex.join(words), folder=folder)


def _as_word(path: str) -> str:
    """A bare name would be looked for on the PATH."""
    return path if "/" in path else f"./{path}"
