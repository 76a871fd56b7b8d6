"""What every kind of agent has in common."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

from spite._files import located
from spite._rules import Rules
from spite.agents._parameters import Parameter, Value, checked
from spite.engine._game import Result
from spite.engine._position import View

History = list[dict[str, Any]]  # [{"seat": 1, "move": "H11-D1"}, ...]


class Player(ABC):
    """An agent at work, in one thread. It plays many games, one after another, as a protocol bot does."""

    def start(self, rules: Rules, seat: int, seed: int) -> None:  # noqa: B027
        """A game begins. ``seed`` is for the player's own choices."""

    @abstractmethod
    def move(self, view: View, legal: list[str], history: History) -> str:
        """One of the ``legal`` moves. ``history`` lists the moves since this player was last asked."""

    def end(self, result: Result) -> None:  # noqa: B027
        """The game is over."""

    def close(self) -> None:  # noqa: B027
        """Release what the player holds, such as a process."""


class Agent(ABC):
    """A way of playing, with all its parameters set. Get one from ``load_agent``.

    An agent never changes and can be sent to another process. ``name`` labels it in results,
    ``parameters`` is what it declares, and ``params`` holds their values.
    """

    def __init__(self, name: str, parameters: Sequence[Parameter] = ()) -> None:
        self.name = name
        self.parameters = tuple(parameters)
        self.params: dict[str, Value] = {each.name: each.default for each in self.parameters}

    def with_params(self, /, **changes: Any) -> Self:
        """This agent with some parameters changed, and named accordingly."""
        with located(self.name):
            changed = checked(self.parameters, changes)
        agent = self.named(_name_with(self.name, changed))
        agent.params = self.params | changed
        return agent

    def named(self, name: str) -> Self:
        """This agent under another label."""
        agent = copy.copy(self)
        agent.name = name
        return agent

    @abstractmethod
    def _player(self) -> Player:
        """A fresh player. An agent that cannot be started raises an InputError here."""

    @abstractmethod
    def _identity(self) -> dict[str, Any]:
        """All that decides its play, as JSON: ``agent``, ``params``, and hashes of code and weights."""

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"


def _name_with(name: str, changed: Mapping[str, Value]) -> str:
    """``name`` as it would be typed with these settings added, or replacing those that it has."""
    if not changed:
        return name
    stem, _, tail = name.rpartition(":")
    if not stem or "=" not in tail:
        stem, tail = name, ""
    settings = dict(part.partition("=")[::2] for part in tail.split(",") if part)
    settings |= {
        key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in changed.items()
    }
    return stem + ":" + ",".join(f"{key}={value}" for key, value in settings.items())
