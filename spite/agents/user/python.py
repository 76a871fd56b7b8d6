"""Agents in plain Python: a function ``(view, legal) -> move``, or a class or object with such a ``move``."""

import copy
import ctypes
import inspect
import io
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from spite.agents.base import OUTPUT_KEPT, Agent, Fault, History, Player
from spite.agents.compiled import raised
from spite.agents.user.code import Code, arguments_of, declared_parameters, identity_of
from spite.engine.game import Result
from spite.engine.position import View
from spite.engine.rules import Rules
from spite.support.errors import InputError, located
from spite.support.parameters import Value

# What `move` and `start` are given, each if it has an argument of that name.
_MOVE_EXTRAS = ("history", "rng", "rules", "seed")
_WORD = 2**32

# The global random generators and the standard streams belong to one game at a time.
_one_game_at_a_time = threading.RLock()


class PythonAgent(Agent):
    def __init__(self, name: str, code: Code) -> None:
        thing = code.get()
        with located(name):
            _check_shape(thing)
            arguments = arguments_of(thing) if _takes_params(thing) else []
            listed = getattr(thing, "parameters", ())
            # A neural network's `parameters` is a method, and none of our business.
            super().__init__(
                name, declared_parameters(() if callable(listed) else listed, arguments, _MOVE_EXTRAS)
            )
        if not _takes_params(thing):
            held = {each: getattr(thing, each.name, each.default) for each in self.parameters}
            self.params = {each.name: each.check(value) for each, value in held.items()}
        self._code = code

    def _player(self) -> Player:
        try:
            return PythonPlayer(self._code.get(), self.params)
        except Fault as fault:
            raise InputError(f"{self.name}: cannot be started: it {fault}") from fault.__cause__

    def _identity(self) -> dict[str, Any]:
        return identity_of(self, self._code)


def is_agent(thing: Any) -> bool:
    try:
        _check_shape(thing)
    except InputError:
        return False
    return True


def _is_function(thing: Any) -> bool:
    return inspect.isroutine(thing) or isinstance(thing, partial)


def _takes_params(thing: Any) -> bool:
    return inspect.isclass(thing) or _is_function(thing)


def _mover(thing: Any) -> Any:
    if hasattr(thing, "move"):
        return thing.move
    if inspect.isclass(thing):
        return next((vars(each)["__call__"] for each in thing.__mro__ if "__call__" in vars(each)), None)
    return thing


def _check_shape(thing: Any) -> None:
    mover = _mover(thing)
    if not callable(mover):
        raise InputError("an agent is a function (view, legal), or has a method move(view, legal)")
    # Read from a class, an ordinary method still has `self` among its arguments.
    has_self = inspect.isclass(thing) and inspect.isfunction(inspect.getattr_static(thing, "move", mover))
    places = 3 if has_self else 2
    arguments = arguments_of(mover)
    by_place = [each for each in arguments if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if len(by_place) < places and not any(each.kind == each.VAR_POSITIONAL for each in arguments):
        written = ", ".join(each.name for each in arguments)
        raise InputError(f"an agent's move takes ({'self, ' * has_self}view, legal), not ({written})")
    listed = getattr(thing, "parameters", ()) if _is_function(thing) else ()
    supplied = (*_MOVE_EXTRAS, *(getattr(each, "name", "") for each in listed))
    for each in arguments[places:]:
        named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        if named and each.default is each.empty and each.name not in supplied:
            raise InputError(
                f"the argument {each.name!r} needs a default, or one of the names {_MOVE_EXTRAS}"
            )


class _Output(io.TextIOBase):
    """Passes what an agent prints on to standard error, so that JSON stays clean, and keeps the end of it."""

    def __init__(self) -> None:
        self.stream, self.kept = sys.stderr, ""

    def write(self, text: str) -> int:
        self.kept = (self.kept + text)[-OUTPUT_KEPT:]
        return self.stream.write(text)

    def flush(self) -> None:
        self.stream.flush()

    def fileno(self) -> int:
        return self.stream.fileno()


class _Interrupted(BaseException):
    """Raised inside an agent that is still thinking when its run is stopped."""


class PythonPlayer(Player):
    """Plays a user's function or object.

    An object without a ``start`` is made anew for each game. What it remembered would otherwise depend on
    which games its worker happened to play before.
    """

    def __init__(self, thing: Any, params: Mapping[str, Value]) -> None:
        self._thing, self._params = thing, params
        self._output = _Output()
        self._used = self._told_of_end = False
        self._busy_thread: int | None = None
        self._call(self._make)

    def _make(self) -> None:
        thing, params = self._thing, self._params
        if _is_function(thing):
            self._object: Any = partial(thing, **params)
        else:
            accepted = _accepted(thing, params) if inspect.isclass(thing) else {}
            self._object = thing(**accepted) if inspect.isclass(thing) else _copy_of(thing)
            for name in params.keys() - accepted.keys():
                setattr(self._object, name, params[name])
        self._move = _mover(self._object)
        wanted = {argument.name for argument in arguments_of(self._move)[2:]}
        self._wanted = wanted.intersection(_MOVE_EXTRAS).difference(params)
        self._used = False

    @contextmanager
    def seated(self) -> Iterator[None]:
        with _one_game_at_a_time:
            states = random.getstate(), np.random.get_state()
            try:
                yield
            finally:
                random.setstate(states[0])
                np.random.set_state(states[1])

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        self._output.kept = ""
        _seed_global_generators(seed)
        if self._used:
            self._call(self._make)
            _seed_global_generators(seed)
        self._extras: dict[str, Any] = {"rng": random.Random(seed), "rules": rules, "seed": seed}
        start = getattr(self._object, "start", None)
        self._used = not callable(start) and not _is_function(self._thing)
        if callable(start):
            self._call(start, rules, seat, seed)

    def move(self, view: View, legal: list[str], history: History) -> str:
        self._extras["history"] = history
        extras = {name: self._extras[name] for name in self._wanted}
        began = time.process_time()
        try:
            return self._call(self._move, view, legal, **extras)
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
        return self._output.kept.strip()

    def interrupt(self) -> None:
        # An agent in an endless loop would otherwise keep the streams and the lock, in a notebook for good.
        if thread := self._busy_thread:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Interrupted))

    def _call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        streams = sys.stdout, sys.stderr
        self._output.stream = sys.stderr
        sys.stdout = sys.stderr = self._output
        try:
            self._busy_thread = threading.get_ident()
            return function(*args, **kwargs)
        except (Exception, SystemExit, _Interrupted) as error:
            users_frames = error.__traceback__ and error.__traceback__.tb_next
            report = "".join(traceback.format_exception(type(error), error, users_frames))
            raise Fault(raised(error), (self._output.kept + report)[-OUTPUT_KEPT:].strip()) from error
        finally:
            self._busy_thread = None
            sys.stdout, sys.stderr = streams


def _copy_of(thing: Any) -> Any:
    try:
        return copy.deepcopy(thing)
    except TypeError:  # It holds a connection or the like, which its copies will have to share.
        return copy.copy(thing)


def _seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(divmod(seed, _WORD))


def _accepted(maker: type, params: Mapping[str, Value]) -> dict[str, Value]:
    """The parameters that a class takes as arguments. It gets the others as attributes."""
    arguments = arguments_of(maker)
    if any(argument.kind == argument.VAR_KEYWORD for argument in arguments):
        return dict(params)
    return {argument.name: params[argument.name] for argument in arguments if argument.name in params}
