"""What every kind of agent has in common."""

import copy
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple, Self

from spite.agents.data_files import DataFile, digest_of
from spite.engine.game import Game, Result
from spite.engine.rules import Rules
from spite.support.errors import InputError, SpiteError, located
from spite.support.parameters import Parameter, Value, as_typed, checked
from spite.support.timeouts import DEFAULT_MOVE_TIMEOUT as DEFAULT_MOVE_TIMEOUT

History = list[dict[str, Any]]  # [{"seat": 1, "move": "H11-D1", "card": 11}, ...]

Notes = dict[str, float | str]  # What an agent says about an answer, such as its tokens or its reasons.

START_UP_SECONDS = 60.0  # On top of the time for its first move, in which an agent may load a model.
OUTPUT_KEPT = 2000  # Characters from the end of an agent's error output.

# A value may be a path that holds colons and commas, so only one that is followed by NAME= separates.
_FIRST_SETTING = re.compile(r":(?=[\w -]+=)")
_NEXT_SETTING = re.compile(r",(?=[\w -]+=|[\w -]*$)")


class Fault(SpiteError):
    """An agent crashed, fell silent or broke the rules, and forfeits the game."""

    def __init__(self, cause: str, output: str = "") -> None:
        super().__init__(cause)
        self.output = output


class TryLater(SpiteError):
    """Raise this in an agent whose service is busy or down. It is asked again later, and loses nothing.

    ``seconds`` is the least time to wait.
    """

    def __init__(self, reason: object = "it gave no reason", seconds: float = 0.0) -> None:
        super().__init__(reason)
        self.seconds = float(seconds)


class Postponed(SpiteError):
    """A run was stopped with nothing counted against any agent, and can go on. An agent may raise this too.

    ``result`` is what there is of the run, if anything, and ``folder`` is where it is.
    """

    result: Any = None
    folder: Path | None = None

    def __str__(self) -> str:
        return super().__str__() + (f". The run so far is in {self.folder}" if self.folder else "")


class Call(NamedTuple):
    """One call of a user's agent."""

    move: int  # How many moves had been made in the game.
    seat: int
    seconds: float  # On the wall clock.
    notes: Notes
    error: str | None  # Why it gave no move.
    is_retry: bool


class Supervisor:
    """The terms on which a player calls its agent. An arena has its own, which also keeps the budget."""

    move_timeout = DEFAULT_MOVE_TIMEOUT  # Only a player in another process can be held to it.
    retries = 0

    def before_call(self) -> None:
        """Raise if the call must not be made."""

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)


class Player(ABC):
    """An agent at work, in one thread. It plays many games, one after another, as a protocol bot does.

    ``start`` and ``move_in`` raise a Fault when the agent fails. It is then fit for another ``start``.
    """

    supervisor = Supervisor()
    seconds = 0.0  # The CPU time that the agent has taken over its moves since this was last reset.
    calls: list[Call] = []  # noqa: RUF012 - A player that makes any has a list of its own for each game.

    def seated(self) -> AbstractContextManager[object]:
        """A context to hold for the length of a game, by a caller that has other work in this process."""
        return nullcontext()

    def start(self, rules: Rules, seat: int, seed: int) -> None:  # noqa: B027
        """A game begins. ``seed`` is for the player's own choices."""

    @abstractmethod
    def move_in(self, game: Game, history: History) -> str:
        """The move of the seat to move. ``history`` lists the moves since this player was last asked."""

    def dismiss(self) -> str:
        """The player has forfeited: start afresh, and return the end of its error output."""
        return ""

    def interrupt(self) -> None:  # noqa: B027
        """Give up any wait for a move. Any thread may call this."""

    def end(self, result: Result) -> None:  # noqa: B027
        """The game is over."""

    def close(self) -> None:  # noqa: B027
        """Release what the player holds, such as a process."""

    def files_read(self) -> dict[str, Path]:
        """As the agent's method, for those that only a player can tell. Ask between games."""
        return {}


class Agent(ABC):
    """A way of playing, with all its parameters set. Get one from ``load_agent``.

    An agent never changes and can be sent to another process. ``name`` labels it in results,
    ``parameters`` is what it declares, and ``params`` holds their values.
    """

    in_python = True  # Its games hold the interpreter's lock, so they need processes rather than threads.
    # How an agent file names it: a file, or "" for a built-in, and the name in that file.
    origin: tuple[str, str] | None = None
    takes_any_params = False  # It declares none, and `with_params` adds those that it is given.
    is_watched = False  # It runs a user's code in the worker's own process, where it may hang or crash.
    in_memory = False  # It was handed over as an object, and not named by a file.
    is_batched = False  # Its player is a BatchPlayer.
    is_asked = False  # Its player is an AskedPlayer, whose every call may be slow or paid for.
    cheats = False  # It sees the hidden cards. Whoever drives it sets its planner's `peeks_at`.
    needs_probe = False  # It may read files that its identity knows nothing of. See arena/probe.py.
    data_files: tuple[DataFile, ...] = ()
    read_from: tuple[str, ...] = ()  # The agent files, exports and code that loading it read.
    copy_number = 0  # Which of its seats at one table this is.

    def __init__(self, name: str, parameters: Sequence[Parameter] = ()) -> None:
        self.name = name
        self.parameters = tuple(parameters)
        self.params: dict[str, Value] = {each.name: each.default for each in self.parameters}

    def with_params(self, /, **changes: Any) -> Self:
        """This agent with some parameters changed, and named accordingly."""
        with located(self.name):
            changed = checked(self.parameters, changes)
        agent = self.named(name_with(self.name, changed))
        agent.params = self.params | changed
        return agent

    def named(self, name: str) -> Self:
        """This agent under another label."""
        agent = copy.copy(self)
        agent.name = name
        return agent

    def for_copy(self, number: int) -> Self:
        """This agent for a further seat at one table. The seats then share no module's variables."""
        agent = copy.copy(self)
        agent.copy_number = number
        return agent

    @abstractmethod
    def new_player(self) -> Player:
        """A fresh player. An agent that cannot be started raises an InputError here."""

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """All that decides its play, as JSON: ``agent``, ``params``, and hashes of code and weights."""

    def files_read(self) -> dict[str, Path]:
        """The data files that its code has been seen to read in this process, by name."""
        return {}

    def path_params(self) -> dict[str, str]:
        """The values of the parameters that name a file, which are empty if there is none."""
        return {each.name: str(self.params[each.name]) for each in self.parameters if each.path}

    def check_data_files(self) -> None:
        for file in self.data_files:
            # A cluster's worker may keep the file in another place.
            if Path(file.path).exists() and digest_of(Path(file.path)) != file.digest:
                raise InputError(f"{self.name}: {file.path} has changed since the agent was loaded")

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"


def parse_settings(text: str) -> dict[str, str]:
    """``"a=1,b=2"`` as a dict."""
    settings = {}
    for part in filter(str.strip, _NEXT_SETTING.split(text)):
        name, equals, value = map(str.strip, part.partition("="))
        if not equals:
            raise InputError(f"expected NAME=VALUE, not {part!r}")
        if name in settings:
            raise InputError(f"parameter {name!r} is given twice")
        settings[name] = value
    return settings


def name_with(name: str, changed: Mapping[str, Value]) -> str:
    """``name`` as it would be typed with these settings added, or replacing those that it has."""
    if not changed:
        return name
    stem, *tail = _FIRST_SETTING.split(name, maxsplit=1)
    settings = dict(part.partition("=")[::2] for text in tail for part in _NEXT_SETTING.split(text))
    settings |= {key: as_typed(value) for key, value in changed.items()}
    return stem + ":" + ",".join(f"{key}={value}" for key, value in settings.items())
