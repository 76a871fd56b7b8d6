"""Declared settings, of an agent or of the rules, so that they can be listed, set, swept and tuned."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from spite.support.errors import InputError
from spite.support.fields import known_fields
from spite.support.values import choice, real_number, truth, whole_number

Value = bool | int | float | str


@dataclass(frozen=True)
class Parameter:
    """One setting of an agent. Its type is that of its default.

    A number takes the range ``low`` to ``high``, and a string may be limited to ``choices``.
    ``tune=False`` keeps a number, such as a budget, out of what ``spite optimize`` varies by default.
    ``path=True`` marks a string as the path of a file, which in an agent file is relative to that file.
    """

    name: str
    default: Value
    low: float | None = None
    high: float | None = None
    meaning: str = ""
    _: KW_ONLY
    choices: Sequence[str] = ()
    tune: bool = True
    path: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.default, Value):
            raise InputError(f"the default of {self.name} must be a bool, int, float or str")
        if self.path and not isinstance(self.default, str):
            raise InputError(f"the default of {self.name} must be a str, since it is a path")
        self.check(self.default)

    @property
    def type(self) -> type:
        return type(self.default)

    def check(self, value: object) -> Value:
        """``value``, which may be text, as this parameter's type. Out of range, it is an error."""
        if isinstance(self.default, bool):
            return truth(self.name, value)
        if isinstance(self.default, int):
            return whole_number(self.name, value, self.low, self.high)
        if isinstance(self.default, float):
            return real_number(self.name, value, self.low, self.high)
        if isinstance(value, list | dict | None):
            raise InputError(f"{self.name} must be text, not {value!r:.60}")
        return choice(self.name, value, self.choices) if self.choices else str(value)


def checked(declared: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Value]:
    """The given settings, spelt and typed as they are declared."""
    by_name = {parameter.name: parameter for parameter in declared}
    return {
        name: by_name[name].check(value) for name, value in known_fields(given, by_name, "parameter").items()
    }


def with_defaults(declared: Sequence[Parameter], defaults: Mapping[str, Any]) -> tuple[Parameter, ...]:
    return tuple(replace(each, default=defaults.get(each.name, each.default)) for each in declared)


def as_typed(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
