"""A hash of any object that can be pickled, which stays the same as this package's classes move and grow."""

import copyreg
import pickle
from collections.abc import Callable
from dataclasses import fields
from types import FunctionType
from typing import Any

from joblib.hashing import NumpyHasher

from spite.agents.base import Agent
from spite.support.released_paths import released_path

# How many fields these had in release 0.1.0. A later one counts only when it differs from its default.
_RELEASED_FIELDS = {"Rules": 13, "Parameter": 8, "Level": 3, "LevelData": 3}
# Attributes that release 0.1.0 lacked, and that never count here.
_LATER = {"reading", "package", "modules", "hashes", "data_files", "read_from", "_copy"}


class StableHasher(NumpyHasher):
    def save(self, thing: Any) -> None:
        is_named = isinstance(thing, type | FunctionType) and id(thing) not in self.memo
        if is_named and (path := released_path(thing))[0] != thing.__module__:
            self.write(pickle.GLOBAL + "{}\n{}\n".format(*path).encode())
            self.memoize(thing)
        else:
            super().save(thing)

    def reducer_override(self, thing: Any) -> Any:
        kind = type(thing)
        if not kind.__module__.startswith("spite."):
            return NotImplemented
        if kind.__name__ == "InMemory":
            unpack, (packed, digest, _) = thing.__reduce__()
            return unpack, (packed, digest)
        if not (unset := _not_counted(thing)):
            return NotImplemented
        state = {name: value for name, value in thing.__getstate__().items() if name not in unset}
        return copyreg.__newobj__, (kind,), state  # type: ignore[attr-defined]


def _not_counted(thing: Any) -> set[str]:
    name = type(thing).__name__
    if isinstance(thing, Agent) or name == "Source":
        return _LATER & vars(thing).keys()
    later = fields(thing)[_RELEASED_FIELDS[name] :] if name in _RELEASED_FIELDS else ()
    return {each.name for each in later if getattr(thing, each.name) == each.default}


class HasherOfData(StableHasher):
    """Hashes only the place of each part that ``is_left_out``, and lists those parts."""

    def __init__(self, is_left_out: Callable[[object], bool]) -> None:
        super().__init__()
        self._is_left_out = is_left_out
        self.left_out: list[Any] = []

    def save(self, thing: Any) -> None:
        if self._is_left_out(thing):
            self.left_out.append(thing)
            thing = f"left out {len(self.left_out)}"
        super().save(thing)
