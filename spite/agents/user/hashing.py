"""A hash of any object that can be pickled, which stays the same as this package's classes move and grow."""

import copyreg
import pickle
from dataclasses import fields
from types import FunctionType
from typing import Any

from joblib.hashing import NumpyHasher

from spite.support.released_paths import released_path

# How many fields these had in release 0.1.0. A later one counts only when it differs from its default.
_RELEASED_FIELDS = {"Rules": 13, "Parameter": 8, "Level": 3, "LevelData": 3, "Source": 3}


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
        if not kind.__module__.startswith("spite.") or kind.__name__ not in _RELEASED_FIELDS:
            return NotImplemented
        later = fields(thing)[_RELEASED_FIELDS[kind.__name__] :]
        unset = {each.name for each in later if getattr(thing, each.name) == each.default}
        state = {name: value for name, value in vars(thing).items() if name not in unset}
        return (copyreg.__newobj__, (kind,), state) if unset else NotImplemented  # type: ignore[attr-defined]
