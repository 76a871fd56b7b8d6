"""Opening a stored run of any kind."""

from importlib import import_module
from typing import Any

from spite._errors import InputError
from spite._files import PathLike
from spite.tournament._folder import read_manifest

# By the manifest's `kind`: a class with `_load(folder)`, `to_dict()` and `__str__`.
_KINDS = {
    "tournament": ("stats._result", "Tournament"),
    "comparison": ("stats._compare", "Comparison"),
    "experiment": ("stats._experiment", "Experiment"),
    "training": ("training._train", "Training"),
    "optimization": ("tuning._optimization", "Optimization"),
    "tuning": ("tuning._tuning", "Tuning"),
}


def load_run(folder: PathLike) -> Any:
    """The result of the finished or partial run in a folder, as the call that made it returned it."""
    kind = read_manifest(folder)["kind"]
    if kind not in _KINDS:
        raise InputError(f"{folder}: this release cannot show a run of the kind {kind!r}")
    module, name = _KINDS[kind]
    return getattr(import_module(f"spite.{module}"), name)._load(folder)
