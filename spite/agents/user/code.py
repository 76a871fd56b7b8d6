"""Agents that users write in Python: where their code comes from, and the parameters that they declare."""

import inspect
import pickle
import sys
from collections.abc import Collection, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spite.agents.base import Agent
from spite.agents.data_files import declared_files, digest_of
from spite.agents.user.contents import Contents, is_users
from spite.agents.user.opened import OpenedFiles
from spite.agents.user.source import Source
from spite.support.errors import InputError, located
from spite.support.parameters import Parameter, Value


@dataclass(frozen=True)
class InMemory:
    """A function, class or object that was handed over, as from a notebook cell."""

    thing: Any
    contents: dict[str, str]  # Hashes of its objects, and of the modules that they use.
    opened: OpenedFiles = field(default_factory=OpenedFiles)
    folder = Path()

    @classmethod
    def of(cls, thing: Any) -> "InMemory":
        contents = Contents(thing)
        return cls(thing, {"(objects)": contents.digest} | contents.module_hashes())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (_packed(self.thing), self.contents)

    @property
    def name(self) -> str:
        return str(getattr(self.thing, "__name__", type(self.thing).__name__)).strip("<>")

    def identity(self) -> dict[str, str]:
        return {"agent": self.name}

    def get(self, entrant: Hashable = None) -> tuple[Any, AbstractContextManager[None]]:
        return self.thing, nullcontext()


Code = Source | InMemory


def _packed(thing: Any) -> bytes:
    """``thing`` with the code from the user's own module, which a worker may be unable to import."""
    import cloudpickle

    owner = thing if hasattr(thing, "__name__") else type(thing)
    module = sys.modules.get(getattr(owner, "__module__", ""))
    if module and is_users(owner) and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
        cloudpickle.register_pickle_by_value(module)
        try:
            with suppress(Exception):  # The module holds a lock, say. Importing it may still work.
                return bytes(cloudpickle.dumps(thing))
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    return bytes(cloudpickle.dumps(thing))


def _unpacked(data: bytes, contents: dict[str, str]) -> InMemory:
    return InMemory(pickle.loads(data), contents)


class UserAgent(Agent):
    """An agent that runs a user's ``code``, as it is or compiled."""

    is_watched = needs_probe = True

    def __init__(self, name: str, code: Code, parameters: Sequence[Parameter]) -> None:
        super().__init__(name, parameters)
        self.code, self.in_memory = code, isinstance(code, InMemory)
        with located(name):
            self.data_files = declared_files(getattr(code.get()[0], "data_files", ()), code.folder)

    def files_read(self) -> dict[str, Path]:
        return dict(self.code.opened.data_files(self.code.folder))

    def identity(self) -> dict[str, Any]:
        """The files that its parameters name count too."""
        identity: dict[str, Any] = self.code.identity() | {"params": self.params}
        if contents := self.code.contents | {file.name: file.digest for file in self.data_files}:
            identity["contents"] = contents
        for name, file in self.path_params().items():
            if Path(file).is_file():
                identity.setdefault("files", {})[name] = digest_of(Path(file))
        return identity


def arguments_of(function: Any) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def declared_parameters(
    listed: object, arguments: Sequence[inspect.Parameter], supplied: Collection[str] = ()
) -> tuple[Parameter, ...]:
    """Those ``listed``, and the ``arguments`` with a plain default, other than the ones we supply."""
    if not isinstance(listed, list | tuple) or not all(isinstance(each, Parameter) for each in listed):
        raise InputError(f"parameters must be a list of spite.Parameter, not {listed!r:.60}")
    declared = {parameter.name: parameter for parameter in listed}
    for argument in arguments:
        if isinstance(argument.default, Value) and argument.name not in (*declared, *supplied):
            declared[argument.name] = Parameter(argument.name, argument.default)
    return tuple(declared.values())
