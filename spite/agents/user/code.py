"""Agents that users write in Python: where their code comes from, and the parameters that they declare."""

import inspect
import pickle
import sys
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spite.agents.base import Agent
from spite.agents.data_files import DataFile, check_unchanged, declared_files, digest_of
from spite.agents.user.contents import Contents, is_users
from spite.agents.user.opened import OpenedFiles
from spite.agents.user.source import Source
from spite.support.errors import InputError, located, suggestion
from spite.support.parameters import Parameter, Value


@dataclass(frozen=True)
class InFile:
    """A function, class or object by its name in a file."""

    source: Source
    name: str

    def get(self) -> Any:
        names = vars(self.source.loaded().main)
        if self.name not in names:
            known = defined_in(self.source)
            raise InputError(f"{self.source.path} has no {self.name!r}; {suggestion(self.name, known)}")
        return names[self.name]

    def playing(self, agent: Agent) -> tuple[Any, AbstractContextManager[None]]:
        """This entrant's own copy of the thing, and the context in which its code has to run."""
        with located(agent.name):
            check_unchanged(agent.data_files)
        modules = self.source.loaded((agent.name, self.name, repr(agent.params), agent.copy_number))
        return vars(modules.main)[self.name], modules

    def identity(self) -> dict[str, str]:
        return {"agent": f"{Path(self.source.path).name}:{self.name}", "source": self.source.digest}

    @property
    def contents(self) -> tuple[tuple[str, str], ...]:
        return self.source.hashes

    @property
    def folder(self) -> Path:
        return Path(self.source.path).parent

    @property
    def opened(self) -> OpenedFiles:
        return self.source.opened


@dataclass(frozen=True)
class InMemory:
    """A function, class or object that was handed over, as from a notebook cell."""

    thing: Any
    contents: tuple[tuple[str, str], ...]  # Hashes of its objects, and of the modules that they use.
    opened: OpenedFiles = field(default_factory=OpenedFiles, compare=False)

    @classmethod
    def of(cls, thing: Any) -> "InMemory":
        contents = Contents(thing)
        return cls(thing, (("(objects)", contents.digest), *contents.module_hashes().items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (_packed(self.thing), self.contents)

    @property
    def folder(self) -> Path:
        return Path()

    @property
    def name(self) -> str:
        return str(getattr(self.thing, "__name__", type(self.thing).__name__)).strip("<>")

    def get(self) -> Any:
        return self.thing

    def playing(self, agent: Agent) -> tuple[Any, AbstractContextManager[None]]:
        with located(agent.name):
            check_unchanged(agent.data_files)
        return self.thing, nullcontext()

    def identity(self) -> dict[str, str]:
        return {"agent": self.name}


Code = InFile | InMemory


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


def _unpacked(data: bytes, contents: tuple[tuple[str, str], ...]) -> InMemory:
    return InMemory(pickle.loads(data), contents)


def defined_in(source: Source) -> dict[str, Any]:
    """The public functions, classes and objects that a file defines itself."""
    module = source.loaded().main
    return {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
    }


def data_files_of(code: Code) -> tuple[DataFile, ...]:
    """Those that it lists in an attribute ``data_files``, beside its file or in the working folder."""
    return declared_files(getattr(code.get(), "data_files", ()), code.folder)


def identity_of(agent: Agent, code: Code) -> dict[str, Any]:
    """The identity of an agent that runs ``code``. The files that its parameters name count too."""
    identity: dict[str, Any] = code.identity() | {"params": agent.params}
    if contents := dict(code.contents) | {file.name: file.digest for file in agent.data_files}:
        identity["contents"] = contents
    for parameter in agent.parameters:
        if parameter.path and (file := Path(str(agent.params[parameter.name]))).is_file():
            identity.setdefault("files", {})[parameter.name] = digest_of(file)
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
