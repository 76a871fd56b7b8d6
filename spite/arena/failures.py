"""The errors that end a run."""

from typing import Any

from spite.support.errors import InputError, SpiteError


class Stopped(SpiteError):
    """The arena was told to stop before it had played all its rows."""

    def __str__(self) -> str:
        return "the games were stopped"


class AgentFailure(SpiteError):
    """An agent cannot play on. ``agent`` is its place among the agents of the run."""

    def __init__(self, message: str, agent: int = -1) -> None:
        super().__init__(message)
        self.agent = agent


class CannotStart(AgentFailure, InputError):
    """An agent cannot be made, compiled or launched."""


class TooManyForfeits(AgentFailure):
    """A run was stopped. If it was stored, ``result`` sums up the games that it kept."""

    result: Any = None
