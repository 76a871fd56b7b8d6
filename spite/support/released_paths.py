"""Where release 0.1.0 kept its classes and functions. Its pickles and agents' fingerprints hold those paths.

The table says nothing of where a name is now, so it stays as it is when code moves.
"""

from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_NAMES = {
    "_benchmark": "Benchmark run_benchmark",
    "_errors": "IllegalMove InputError SpiteError",
    "_loading": "load_run",
    "_rules": "Rules",
    "agents._advice": "Advice advise",
    "agents._authored": "InFile InMemory _unpacked",
    "agents._base": "Agent",
    "agents._catalogue": "BuiltIn",
    "agents._command": "CommandAgent",
    "agents._exported": "ExportedLevel Numbers",
    "agents._levels": "Level",
    "agents._mind": "random_below",
    "agents._naming": "load_agent",
    "agents._native_code": "AuthoredCompiledAgent CompiledFunction",
    "agents._parameters": "Parameter",
    "agents._plans": "Plan",
    "agents._python": "PythonAgent",
    "agents._source": "Source",
    "agents.network._weights": "Weights",
    "agents.search._outlook": "card_at",
    "engine._game": "Game Result _restore",
    "engine._position": "View",
    "engine._state": "discard_at discard_top held seat_after",
    "envs._batch": "BatchEnv Step",
    "envs._observing": "encode unpack",
    "envs._policy": "Policy",
    "stats._tournament": "run_tournament",
    "tournament._check": "Check Finding check_agent",
    "tournament._replay": "Replay replay",
}
_RENAMED = {"Numbers": "LevelData"}
# The modules that between them have all those names, the quickest to import first.
_PLACES = (
    *("", ".engine.game", ".agents.catalogue", ".agents.levels.exported", ".agents.levels.level"),
    *(".agents.naming", ".agents.user.code", ".envs", ".compiled", ".toolkit", ".checking.check"),
)
_PATHS = {
    _RENAMED.get(name, name): (f"spite.{module}", name)
    for module, names in _NAMES.items()
    for name in names.split()
}


def released_path(thing: Any) -> tuple[str, str]:
    """The module and the qualified name of a class or function, as that release had them."""
    name, dot, member = thing.__qualname__.partition(".")
    if str(thing.__module__).startswith("spite.") and name in _PATHS:
        return _PATHS[name][0], _PATHS[name][1] + dot + member
    return thing.__module__, thing.__qualname__


def _found_today(released_name: str) -> Any:
    if (name := _RENAMED.get(released_name, released_name)) in _PATHS:
        for place in _PLACES:
            if found := getattr(import_module(f"spite{place}"), name, None):
                return found
    raise AttributeError(released_name)


class ReleasedPaths:
    """An importer of the modules that are gone, for ``pickle.loads``."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_released = any(f"spite.{module}.".startswith(f"{name}.") for module in _NAMES)
        return ModuleSpec(name, self, is_package=True) if is_released else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _found_today
