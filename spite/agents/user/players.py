"""The players of users' Python functions, objects and policies."""

import copy
import inspect
import random
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from spite.agents.answers import AskedPlayer
from spite.agents.base import Fault, History, TryLater
from spite.agents.batched import BatchPlayer
from spite.agents.policy import keeps, move_at, wanted_extras
from spite.agents.user.calls import Caller
from spite.agents.user.code import arguments_of
from spite.agents.user.process_state import (
    WORD,
    cpu_time,
    exits_raised,
    holding_globals,
    seed_global_generators,
)
from spite.engine.game import Game, Result
from spite.engine.rules import Rules
from spite.jit.decorators import Array
from spite.support.parameters import Value

# What `move` is given, each if it has an argument of that name.
MOVE_EXTRAS = ("error", "history", "rng", "rules", "seed", "seed32")


def is_function(thing: Any) -> bool:
    return inspect.isroutine(thing) or isinstance(thing, partial)


def asks_for_error(argument: inspect.Parameter) -> bool:
    """With any other default, such as a rate of errors, that argument is the agent's own."""
    return argument.name == "error" and argument.default in (argument.empty, None, "")


def mover_of(thing: Any) -> Any:
    if hasattr(thing, "move"):
        return thing.move
    if inspect.isclass(thing):
        return next((vars(each)["__call__"] for each in thing.__mro__ if "__call__" in vars(each)), None)
    return thing


def player_type(thing: Any) -> type["PythonPlayer"]:
    if not keeps(thing, "move"):
        return PythonPlayer
    return BatchPolicyPlayer if keeps(thing, "act") else PolicyPlayer


class PythonPlayer(AskedPlayer):
    """Plays a user's function or object.

    An object without a ``start`` is made anew for each game. What it remembered would otherwise depend on
    which games its worker happened to play before.
    """

    def __init__(self, thing: Any, params: Mapping[str, Value], call: Caller) -> None:
        self._thing, self._params, self._call = thing, params, call
        self._used = self._told_of_end = False
        with exits_raised():
            self._call(self._make)
        self._call.done_making()

    def _make(self) -> None:
        thing, params = self._thing, self._params
        if is_function(thing):
            self._object: Any = partial(thing, **params)
        else:
            accepted = _accepted(thing, params) if inspect.isclass(thing) else {}
            self._object = thing(**accepted) if inspect.isclass(thing) else _copy_of(thing)
            for name in params.keys() - accepted.keys():
                setattr(self._object, name, params[name])
        self._move = mover_of(self._object)
        arguments = arguments_of(self._move)[2:]
        wanted = {each.name for each in arguments if each.name != "error" or asks_for_error(each)}
        self._wanted = wanted.intersection(MOVE_EXTRAS).difference(params)
        start = getattr(self._object, "start", None)
        self._start = start if callable(start) else None
        self._start_wants = {each.name for each in arguments_of(start)[3:]} & {"seed32"}
        self._used = False

    def seated(self) -> AbstractContextManager[object]:
        return holding_globals()

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        super().start(rules, seat, seed)
        self._call.output.kept = ""
        seed_global_generators(seed)
        if self._used:
            self._call(self._renew)
            seed_global_generators(seed)
        self._extras: dict[str, Any] = {"rng": random.Random(seed), "rules": rules}
        self._extras |= {"seed": seed, "seed32": seed % WORD}
        self._used = not self._start and not is_function(self._thing)
        self.skips_forced = bool(getattr(self._thing, "skip_forced", False))
        if self._start:
            self._call(self._start, rules, seat, seed, **dict.fromkeys(self._start_wants, seed % WORD))

    def _renew(self) -> None:
        self._make()

    def ask(self, game: Game, legal: list[str], history: History, error: str | None) -> Any:
        self._extras |= {"history": history, "error": error}
        extras = {name: self._extras[name] for name in self._wanted}
        return self._timed(self._move, game.view(), legal, **extras)

    def _timed(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        began = cpu_time()
        try:
            return self._call(function, *args, **kwargs)
        finally:
            self.seconds += cpu_time() - began

    def end(self, result: Result) -> None:
        try:
            if callable(end := getattr(self._object, "end", None)):
                self._call(end, result)
        except (Fault, TryLater) as fault:
            # The game is over and stands, but the author has to know.
            if not self._told_of_end:
                print(f"an agent's end() {fault}\n{getattr(fault, 'output', '')}", file=sys.stderr)
            self._used = self._told_of_end = True

    def dismiss(self) -> str:
        self._used = True
        return self._call.output.kept.strip()

    def interrupt(self) -> None:
        self._call.interrupt()


class PolicyPlayer(PythonPlayer):
    """Plays a Policy by its ``act``. Making one may load a model, so one that no game changes is kept."""

    def _make(self) -> None:
        generators = _global_generators()
        super()._make()
        # One that drew random numbers as it was made is meant to differ from game to game.
        self._as_made = self._state() if generators == _global_generators() else None

    def _renew(self) -> None:
        if self._as_made is None or self._state() != self._as_made:
            self._make()

    def _state(self) -> bytes | None:
        """None if there is no telling. A policy with a ``start`` is kept in any case."""
        import cloudpickle

        if self._start or getattr(self._object, "__slots__", ()):
            return None
        try:
            return bytes(cloudpickle.dumps(vars(self._object)))
        except Exception:  # Pickling runs the agent's own code.
            return None

    def ask(self, game: Game, legal: list[str], history: History, error: str | None) -> Any:
        return self._timed(move_at, self._object, game.record["view"])


class BatchPolicyPlayer(BatchPlayer, PythonPlayer):
    """Plays a Policy by its ``act_batch``. It is made once, and hears of no game's start or end."""

    def _make(self) -> None:
        if keeps(self._thing, "act_batch"):
            raise TypeError("a Policy needs a method act_batch, or else act")
        super()._make()
        self._extra_names = wanted_extras(self._object)

    def answer(self, observations: Array, masks: Array, extras: Mapping[str, Array]) -> Array:
        extras = {name: extras[name] for name in self._extra_names}
        return self._call(lambda: np.asarray(self._object.act_batch(observations, masks, **extras)))

    def end(self, result: Result) -> None:
        pass


def _global_generators() -> tuple[Any, ...]:
    _, words, *rest = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), rest


def _copy_of(thing: Any) -> Any:
    try:
        return copy.deepcopy(thing)
    except TypeError:  # It holds a connection or the like, which its copies will have to share.
        return copy.copy(thing)


def _accepted(maker: type, params: Mapping[str, Value]) -> dict[str, Value]:
    """The parameters that a class takes as arguments. It gets the others as attributes."""
    arguments = arguments_of(maker)
    if any(argument.kind == argument.VAR_KEYWORD for argument in arguments):
        return dict(params)
    return {argument.name: params[argument.name] for argument in arguments if argument.name in params}
