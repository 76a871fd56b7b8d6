"""A hash of all that a function, class or object holds and refers to, the same in the next session.

The older ``fingerprint`` must stay as stored runs have it, and takes some different agents for the same. It
skips a second mention of an object, where a list ends, and what is in the user's imported modules.
"""

import copy
import dis
import hashlib
import inspect
import sys
from collections import ChainMap, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import numpy as np

from spite.agents.base import Agent
from spite.agents.user.fingerprint import PLAIN, enclosed_by, is_users, names_in, parts_of
from spite.agents.user.imports import NEVER_THE_USERS, imported_files, is_in_library, text_of, users_file
from spite.agents.user.modules import ModuleFile
from spite.agents.user.source import hashes_of
from spite.support.errors import InputError


class Contents:
    """What can be reached from ``thing``, and its ``digest``.

    Of a user's imported module it takes the numbers, texts and arrays that the code names. The rest is left
    to ``module_hashes``, since a cache there fills up in play. ``whole_modules`` takes all that is named.
    """

    def __init__(self, thing: object, *, whole_modules: bool = False) -> None:
        self._whole_modules = whole_modules
        self._tuples: dict[int, str] = {}
        self._imported: set[str] = set()
        self.reached: list[Any] = []  # Also keeps their ids from being used again.
        self.opaque: list[Any] = []  # Those whose state cannot be read, such as a connection.
        try:
            self.digest = self._digest(thing, ChainMap())
        except RecursionError:
            raise InputError("the agent holds tuples or sets that are nested too deeply") from None

    def module_hashes(self) -> dict[str, str]:
        """Of the files of the user's modules that it uses, and of all that those import."""
        files = imported_files(self._imported, users_file)
        return hashes_of(ModuleFile(name, str(path), text_of(path)) for name, path in files.items())

    def _digest(self, thing: object, labels: ChainMap[int, str]) -> str:
        """Each object gets a label where it is first met, and a line of the labels of its parts."""
        unread: deque[Any] = deque()

        def label(part: Any) -> str:
            if type(part) in PLAIN:
                return hex(part) if type(part) is int else repr(part)
            if type(part) in (tuple, CodeType):  # Whether equal constants are one object is chance.
                if id(part) not in self._tuples:
                    self.reached.append(part)
                    self._tuples[id(part)] = _hashed(list(map(label, self._parts(part))))
                return self._tuples[id(part)]
            if id(part) not in labels:
                labels[id(part)] = f"#{len(labels.maps)}.{len(labels.maps[0])}"
                self.reached.append(part)
                unread.append(part)
            return labels[id(part)]

        lines = [label(thing)]
        while unread:
            each = unread.popleft()
            if isinstance(each, set | frozenset):  # Their order differs from one session to the next.
                lines.append(_hashed(sorted(self._member(member, labels) for member in each)))
            else:
                lines.append(_hashed([type(each).__name__, *map(label, self._parts(each))]))
        return _hashed(lines)

    def _member(self, member: object, labels: ChainMap[int, str]) -> str:
        """The digest of a set's member, untouched by which of the others were read before it."""
        outside, self._tuples = self._tuples, {}
        digest = self._digest(member, labels.new_child())
        self._tuples = outside
        return digest

    def _parts(self, thing: Any) -> list[Any]:
        kind = type(thing)
        if isinstance(thing, Agent):
            return [thing.name, copy.copy(thing).identity()]
        if isinstance(thing, CodeType):
            arguments = thing.co_varnames[: thing.co_argcount + thing.co_kwonlyargcount]
            return [*parts_of(thing), arguments, thing.co_exceptiontable]
        if isinstance(thing, FunctionType):
            return self._function_parts(thing)
        if isinstance(thing, ModuleType):
            self._imported.add(thing.__name__)
            return [thing.__name__]
        if isinstance(thing, type | MethodType | partial | property):
            return parts_of(thing)
        if isinstance(thing, (*PLAIN, list, tuple, dict)):
            held = [repr(thing)] if isinstance(thing, PLAIN) else parts_of(thing)
            return [*held, *_attributes(thing)] if is_users(kind) else held
        if is_users(kind) and not isinstance(thing, np.ndarray):
            return _attributes(thing)
        if inspect.getattr_static(thing, "__wrapped__", None):
            return [*parts_of(thing), getattr(thing, "kind", None), getattr(thing, "targetoptions", None)]
        return self._pickled(thing)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        if not is_users(function):
            return [*parts_of(function), *enclosed_by(function)]
        names, scope = sorted(names_in(function.__code__)), function.__globals__
        for module in _modules_imported_by(function.__code__):
            self._imported |= {module, *(f"{module}.{name}" for name in names)}
        used = [*(scope[name] for name in names if name in scope), *enclosed_by(function)]
        return [*parts_of(function), vars(function), self._attributes_named(used, names)]

    def _attributes_named(self, used: list[Any], names: list[str]) -> dict[str, Any]:
        """What a function may read from the user's modules among ``used``, by these ``names``."""
        found = {}
        modules = [each for each in used if _is_users_module(each)]
        for module in modules:
            is_whole = self._whole_modules or not hasattr(module, "__file__")
            for name in filter(vars(module).__contains__, names):
                value = vars(module)[name]
                if _is_users_module(value) and value not in modules:
                    modules.append(value)
                if is_whole or isinstance(value, (*PLAIN, np.ndarray, ModuleType)):
                    found[f"{module.__name__}.{name}"] = value
        return found

    def _pickled(self, thing: Any) -> list[Any]:
        """A library's object: a hash of its pickle, and the user's code in it, which a pickle only names."""
        from spite.agents.user.hashing import HasherOfData

        hasher = HasherOfData(lambda part: isinstance(part, Agent) or _is_users_code(part))
        with suppress(Exception):
            return [hasher.hash(thing), *hasher.left_out]
        self.opaque.append(thing)
        state = getattr(thing, "__dict__", {}).items()
        return [item for item in state if isinstance(item[1], str | bytes) or _is_users_code(item[1])]


def _hashed(labels: list[str]) -> str:
    return hashlib.sha256(ascii(labels).encode()).hexdigest()


def _attributes(thing: object) -> list[Any]:
    members = (member for base in type(thing).__mro__ for member in vars(base).values())
    slots = (member.__name__ for member in members if isinstance(member, MemberDescriptorType))
    return [type(thing), getattr(thing, "__dict__", None), *(getattr(thing, slot, None) for slot in slots)]


def _is_users_code(thing: object) -> bool:
    return isinstance(thing, FunctionType | type) and is_users(thing)


def _is_users_module(thing: object) -> bool:
    if not isinstance(thing, ModuleType) or thing.__name__.partition(".")[0] in NEVER_THE_USERS:
        return thing is sys.modules["__main__"]
    return not is_in_library(Path(vars(thing).get("__file__") or ""))


def _modules_imported_by(code: CodeType) -> Iterator[str]:
    yield from (
        step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME" and step.argval
    )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _modules_imported_by(constant)
