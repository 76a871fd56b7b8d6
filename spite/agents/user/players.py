"""The players of users' Python functions, objects and policies."""

import copy
import inspect
import random
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from spite.agents.base import Fault, History, Player
from spite.agents.batched import BatchPlayer
from spite.agents.policy import keeps, move_at, takes_chances
from spite.agents.user.calls import Caller
from spite.agents.user.code import arguments_of
from spite.agents.user.process_state import WORD, exits_raised, holding_globals, seed_global_generators
from spite.engine.game import Game, Result
from spite.engine.position import View
from spite.engine.rules import Rules
from spite.jit.decorators import Array
from spite.support.parameters import Value

# What `move` is given, each if it has an argument of that name.
MOVE_EXTRAS = ("history", "rng", "rules", "seed", "seed32")


def is_function(thing: Any) -> bool:
    return inspect.isroutine(thing) or isinstance(thing, partial)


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


class PythonPlayer(Player):
    """Plays a user's function or object.

    An object without a ``start`` is made anew for each game. What it remembered would otherwise depend on
    which games its worker happened to play before.
    """

    def __init__(self, thing: Any, params: Mapping[str, Value], call: Caller) -> None:
        self._thing, self._params, self._call = thing, params, call
        self._used = self._told_of_end = False
        with exits_raised():
            self._call(self._make)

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
        wanted = {argument.name for argument in arguments_of(self._move)[2:]}
        self._wanted = wanted.intersection(MOVE_EXTRAS).difference(params)
        start = getattr(self._object, "start", None)
        self._start = start if callable(start) else None
        self._start_wants = {each.name for each in arguments_of(start)[3:]} & {"seed32"}
        self._used = False

    def seated(self) -> AbstractContextManager[object]:
        return holding_globals()

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        self._call.output.kept = ""
        seed_global_generators(seed)
        if self._used:
            self._call(self._renew)
            seed_global_generators(seed)
        self._extras: dict[str, Any] = {"rng": random.Random(seed), "rules": rules}
        self._extras |= {"seed": seed, "seed32": seed % WORD}
        self._used = not self._start and not is_function(self._thing)
        if self._start:
            self._call(self._start, rules, seat, seed, **dict.fromkeys(self._start_wants, seed % WORD))

    def _renew(self) -> None:
        self._make()

    def move(self, view: View, legal: list[str], history: History) -> str:
        self._extras["history"] = history
        return self._timed(self._move, view, legal, **{name: self._extras[name] for name in self._wanted})

    def _timed(self, function: Callable[..., str], /, *args: Any, **kwargs: Any) -> str:
        began = time.process_time()
        try:
            return self._call(function, *args, **kwargs)
        finally:
            self.seconds += time.process_time() - began

    def end(self, result: Result) -> None:
        try:
            if callable(end := getattr(self._object, "end", None)):
                self._call(end, result)
        except Fault as fault:
            # The game is over and stands, but the author has to know.
            if not self._told_of_end:
                print(f"an agent's end() {fault}\n{fault.output}", file=sys.stderr)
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

    def move_in(self, game: Game, history: History) -> str:
        return self._timed(move_at, self._object, game.record["view"])


class BatchPolicyPlayer(BatchPlayer, PythonPlayer):
    """Plays a Policy by its ``act_batch``. It is made once, and hears of no game's start or end."""

    def _make(self) -> None:
        if keeps(self._thing, "act_batch"):
            raise TypeError("a Policy needs a method act_batch, or else act")
        super()._make()
        self._takes_chances = takes_chances(self._object)

    def _answer(self, observations: Array, masks: Array, chances: Array) -> Array:
        extras = {"chances": chances} if self._takes_chances else {}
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
