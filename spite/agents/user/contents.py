"""A hash of all that a function, class or object holds and refers to, the same in the next session.

A pickle will not do: it holds cell names, line numbers and identifiers that differ every time.
"""

import copy
import dis
import hashlib
import inspect
import sys
from collections import ChainMap, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import numpy as np

from spite.agents.base import Agent
from spite.agents.user.imports import NEVER_THE_USERS, hashes_of, imported_files, is_in_library, users_file
from spite.support.errors import InputError

_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_BOOKKEEPING = {"__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__"}


class Contents:
    """What can be reached from ``thing``, and its ``digest``.

    Of a user's imported module it takes the numbers, texts and arrays that the code names. The rest is left
    to ``module_hashes``, since a cache there fills up in play.
    """

    def __init__(self, thing: object) -> None:
        self._tuples: dict[int, str] = {}
        self._imported: set[str] = set()
        self._reached: list[Any] = []  # Held, so that their ids are not used again.
        try:
            self.digest = self._digest(thing, ChainMap())
        except RecursionError:
            raise InputError("the agent holds tuples or sets that are nested too deeply") from None

    def module_hashes(self) -> dict[str, str]:
        """Of the files of the user's modules that it uses, and of all that those import."""
        return hashes_of(imported_files(self._imported, users_file))

    def _digest(self, thing: object, labels: ChainMap[int, str]) -> str:
        """Each object gets a label where it is first met, and a line of the labels of its parts."""
        unread: deque[Any] = deque()

        def label(part: Any) -> str:
            if type(part) in _PLAIN:
                return hex(part) if type(part) is int else repr(part)
            if type(part) in (tuple, CodeType):  # Whether equal constants are one object is chance.
                if id(part) not in self._tuples:
                    self._reached.append(part)
                    self._tuples[id(part)] = _hashed(list(map(label, self._parts(part))))
                return self._tuples[id(part)]
            if id(part) not in labels:
                labels[id(part)] = f"#{len(labels.maps)}.{len(labels.maps[0])}"
                self._reached.append(part)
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
        match thing:
            case Agent():
                return [thing.name, copy.copy(thing).identity()]
            case CodeType():
                arguments = thing.co_varnames[: thing.co_argcount + thing.co_kwonlyargcount]
                return [thing.co_code, thing.co_consts, thing.co_names, arguments, thing.co_exceptiontable]
            case FunctionType():
                return self._function_parts(thing)
            case ModuleType():
                self._imported.add(thing.__name__)
                return [thing.__name__]
            case type() if is_users(thing):
                members = (each for each in vars(thing).items() if each[0] not in _BOOKKEEPING)
                return [*thing.__bases__, *members]
            case type():
                return _library_name(thing)
            case MethodType():
                return [thing.__func__, thing.__self__]
            case partial():
                return [thing.func, thing.args, thing.keywords]
            case property():
                return [thing.fget]
        return _object_parts(thing)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        enclosed = _enclosed_by(function)
        if not is_users(function):
            return [*_library_name(function), *enclosed]
        codes, scope = list(_code_within(function.__code__)), function.__globals__
        names = sorted({name for code in codes for name in code.co_names})
        for step in chain.from_iterable(map(dis.get_instructions, codes)):
            if step.opname == "IMPORT_NAME" and (module := step.argval):
                self._imported |= {module, *(f"{module}.{name}" for name in names)}
        used = {name: scope[name] for name in names if name in scope}
        own = function.__code__, function.__defaults__, function.__kwdefaults__
        return [*own, used, enclosed, vars(function), _attributes_named([*used.values(), *enclosed], names)]


def is_users(thing: Any) -> bool:
    """Whether a function or class is the user's own, rather than that of an installed library."""
    module = getattr(thing, "__module__", None) or ""
    if module.partition(".")[0] in NEVER_THE_USERS:
        return module == "__main__"
    return not is_in_library(Path(getattr(sys.modules.get(module), "__file__", None) or ""))


def _library_name(thing: Any) -> list[str]:
    """Ours go without their module, so that moving one changes no agent."""
    return ["spite" if _is_ours(thing) else thing.__module__, thing.__qualname__]


def _is_ours(thing: Any) -> bool:
    return str(thing.__module__).startswith("spite.")


def _object_parts(thing: Any) -> list[Any]:
    kind = type(thing)
    if isinstance(thing, (*_PLAIN, list, tuple, dict)):
        entries: Any = thing.items() if isinstance(thing, dict) else thing
        held = [repr(thing)] if isinstance(thing, _PLAIN) else entries
        return [*held, *(_attributes(thing) if is_users(kind) else ())]
    if is_users(kind) and not isinstance(thing, np.ndarray):
        return _attributes(thing)
    if inner := inspect.getattr_static(thing, "__wrapped__", None):  # Compiled, cached or static functions.
        inner = inner if inspect.isfunction(inner) else thing.__wrapped__
        return [inner, getattr(thing, "kind", None), getattr(thing, "targetoptions", None)]
    if _is_ours(kind) and is_dataclass(thing):  # Without defaults, so that a new rule changes no agent.
        values = ((each, getattr(thing, each.name)) for each in fields(thing))
        return [(each.name, value) for each, value in values if repr(value) != repr(each.default)]
    return _pickled(thing)


def _pickled(thing: Any) -> list[Any]:
    """A library's object: a hash of its pickle, and the user's code in it, which a pickle only names."""
    from joblib.hashing import NumpyHasher  # Here, since built-in agents on one core never need joblib.

    left_out = []

    class Hasher(NumpyHasher):
        def save(self, part: Any) -> None:
            if isinstance(part, Agent) or _is_users_code(part):
                left_out.append(part)
                part = f"left out {len(left_out)}"
            super().save(part)

    with suppress(Exception):  # It holds a connection, say.
        return [Hasher().hash(thing), *left_out]
    state = getattr(thing, "__dict__", {}).items()
    return [item for item in state if isinstance(item[1], str | bytes) or _is_users_code(item[1])]


def _attributes_named(used: list[Any], names: list[str]) -> dict[str, Any]:
    """What a function may read from the user's modules among ``used``, by these ``names``."""
    found = {}
    modules = [each for each in used if _is_users_module(each)]
    for module in modules:
        for name in filter(vars(module).__contains__, names):
            value = vars(module)[name]
            if _is_users_module(value) and value not in modules:
                modules.append(value)
            if not hasattr(module, "__file__") or isinstance(value, (*_PLAIN, np.ndarray, ModuleType)):
                found[f"{module.__name__}.{name}"] = value
    return found


def _code_within(code: CodeType) -> Iterator[CodeType]:
    """The code itself, and that of the functions and comprehensions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_within(constant)


def _enclosed_by(function: FunctionType) -> list[Any]:
    enclosed = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # A variable that has no value yet.
            enclosed.append(cell.cell_contents)
    return enclosed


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
