"""A hash of an object from a notebook that is the same in the next session, unless its code has changed.

Pickles will not do: they hold cell names, line numbers and identifiers that differ every time. Stored runs
hold this hash, so it stays as it is; contents.py has the stricter one that goes beside it.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from spite.support.released_paths import released_path

PLAIN = (type(None), bool, int, float, complex, str, bytes)
_BOOKKEEPING = {"__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__"}
_DEEPEST = 40


def fingerprint(thing: object) -> str:
    return hashlib.sha256("\n".join(_parts(thing, {}, 0)).encode(errors="replace")).hexdigest()


def is_users(thing: Any) -> bool:
    """Whether a function or class is the user's own, rather than that of an installed library."""
    module = getattr(thing, "__module__", None) or ""
    if module.partition(".")[0] in {*sys.stdlib_module_names, "spite"}:
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return module == "__main__" or not {"site-packages", "dist-packages"} & set(Path(file).parts)


def _parts(thing: Any, seen: dict[int, object], depth: int) -> Iterator[str]:
    if isinstance(thing, PLAIN):
        yield repr(thing)
    elif isinstance(thing, set | frozenset) and depth < _DEEPEST:
        # Their order differs from one session to the next.
        yield from sorted("".join(_parts(part, dict(seen), depth + 1)) for part in thing)
    elif id(thing) not in seen and depth < _DEEPEST:
        seen[id(thing)] = thing  # Held, so that its id is not used again.
        yield type(thing).__name__
        for part in parts_of(thing):
            yield from _parts(part, seen, depth + 1)


def parts_of(thing: Any) -> list[Any]:
    if isinstance(thing, list | tuple):
        return list(thing)
    if isinstance(thing, dict):
        return list(thing.items())
    if isinstance(thing, ModuleType):
        return [thing.__name__]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, property):
        return [thing.fget]
    if isinstance(thing, FunctionType | type) and not is_users(thing):
        return list(released_path(thing))
    if isinstance(thing, FunctionType):
        return _function_contents(thing)
    if isinstance(thing, type):
        return [*thing.__bases__, *(item for item in vars(thing).items() if item[0] not in _BOOKKEEPING)]
    if inner := inspect.getattr_static(thing, "__wrapped__", None):  # Compiled, cached or static functions.
        return [inner if inspect.isfunction(inner) else thing.__wrapped__]
    if is_users(type(thing)) and hasattr(thing, "__dict__"):
        return [type(thing), vars(thing)]
    try:
        # Here, since a run of built-in agents on one core has no other use for joblib.
        from spite.agents.user.hashing import StableHasher

        return [StableHasher().hash(thing)]
    except Exception:
        return []


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _function_contents(function: FunctionType) -> list[Any]:
    scope = function.__globals__
    used = {name: scope[name] for name in sorted(names_in(function.__code__)) if name in scope}
    return [function.__code__, function.__defaults__, function.__kwdefaults__, used, enclosed_by(function)]


def enclosed_by(function: FunctionType) -> list[Any]:
    enclosed = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # A variable that has no value yet.
            enclosed.append(cell.cell_contents)
    return enclosed
