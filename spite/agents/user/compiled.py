"""Users' compiled policies and evaluations, fitted to the contracts of the fast loop and of the search."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import cache, update_wrapper
from itertools import takewhile
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils, event
from numba.extending import intrinsic

from spite.agents.base import parse_settings
from spite.agents.catalogue import BUILT_INS, BuiltIn
from spite.agents.compiled import CompiledAgent
from spite.agents.user.code import Code, UserAgent, arguments_of, declared_parameters
from spite.agents.user.contents import is_users
from spite.engine.legal import list_legal
from spite.engine.moves import MOVES
from spite.engine.state import VIEW
from spite.jit.decorators import Record, kernel
from spite.jit.native import copy_record, new_record, record_reader
from spite.search.afterstate import AFTERSTATE, CARD
from spite.search.evaluation import Evaluation, search_planner
from spite.search.forward_model import AGENT, HANDLE, MAX_AGENTS, ForwardModel, start
from spite.search.planner import Planner, seed_from_view
from spite.search.settings import BUDGET
from spite.support.errors import InputError, located
from spite.support.parameters import Parameter, Value
from spite.support.values import choice

POLICY, EVALUATION = "policy", "evaluation"
MAX_VALUE = 1_000_000  # In pay-off cards. The search holds thousandths in 32 bits.

_FIELD_TYPES: dict[type, Any] = {bool: "?", int: "i8", float: "f8", str: AGENT}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

# A user's function gets copies, so that what it writes there reaches neither the game nor the search.
_RNG = np.dtype([("seed", "i8"), ("random", "i8")], align=True)
_SHOWN = [("view", VIEW), ("afterstate", AFTERSTATE), ("legal", "i8", (MOVES,))]
_view_at = record_reader(VIEW)  # The first of those lies at the address of the whole.
_EXTRAS = {"rng": _RNG, "world": HANDLE}  # What a policy may ask for by name, before its parameters.


class CompiledFunction:
    """A function under ``@spite.compiled.policy`` or ``evaluation``. It is compiled on first use."""

    def __init__(self, function: Callable[..., Any], kind: str, listed: Sequence[Parameter]) -> None:
        function = getattr(function, "py_func", function)
        if not inspect.isfunction(function):
            raise InputError(f"@{kind} goes on a function, not on {function!r:.60}")
        update_wrapper(self, function)  # type: ignore[arg-type]
        self.function, self.kind = function, kind
        arguments = arguments_of(function)
        self.extras = [each.name for each in takewhile(_is_extra, arguments[2:]) if kind == POLICY]
        with located(function.__name__):
            if len(arguments) < 2:
                raise InputError(f"a {kind} takes (view, {'legal' if kind == POLICY else 'afterstate'})")
            self.parameters = _parameters_of(arguments[2 + len(self.extras) :], listed)
            self.agents = [each.name for each in self.parameters if each.type is str]  # Parameters' names.
            if self.agents and "world" not in self.extras:
                raise InputError(f"{self.agents[0]!r} needs a default that is a number or a bool")
            if len(self.agents) > MAX_AGENTS:
                raise InputError(f"{len(self.agents)} parameters name agents, and the limit is {MAX_AGENTS}")

    @property
    def memory_type(self) -> np.dtype[Any]:
        """Room for what it is shown, and then for its further arguments."""
        extras = [(name, _EXTRAS[name]) for name in self.extras]
        params = [(f"param_{each.name}", _FIELD_TYPES[each.type]) for each in self.parameters]
        return np.dtype([*_SHOWN, *extras, *params], align=True)


def _is_extra(argument: inspect.Parameter) -> bool:
    return argument.name in _EXTRAS and not isinstance(argument.default, Value)


def _parameters_of(
    arguments: Sequence[inspect.Parameter], listed: Sequence[Parameter]
) -> tuple[Parameter, ...]:
    """The parameters in the order of the arguments that take them."""
    declared = {each.name: each for each in declared_parameters(listed, arguments)}
    for name in declared.keys() - {argument.name for argument in arguments}:
        raise InputError(f"the parameter {name!r} needs an argument of that name")
    for argument in arguments:
        if argument.name not in declared:
            raise InputError(f"the argument {argument.name!r} needs a default that is a number or a bool")
    return tuple(declared[argument.name] for argument in arguments)


class AuthoredCompiledAgent(UserAgent, CompiledAgent):
    def __init__(self, name: str, code: Code) -> None:
        written, _ = code.get()
        taken = {each.name for each in written.parameters}
        searches = written.kind == EVALUATION
        self._settings = tuple(each for each in BUDGET if searches and each.name not in taken)
        super().__init__(name, code, (*written.parameters, *self._settings))

    def new_planner(self) -> Planner:
        self.check_data_files()
        written, modules = self.code.get()
        with located(self.name), modules:
            fitted = _fitted(written, tuple(self.code.contents.items()))
        memory = new_record(written.memory_type)
        places = {name: (place,) for place, name in enumerate(written.agents)}
        for parameter in written.parameters:
            memory[f"param_{parameter.name}"] = (self.params | places)[parameter.name]
        if "world" in written.extras:
            planners = [agent.new_planner() for agent in self._built_ins().values()]
            return Planner(fitted, memory, keeps=ForwardModel(memory["world"], planners))
        if written.kind == POLICY:
            return Planner(fitted, memory)
        settings = {each.name: self.params[each.name] for each in self._settings}
        return search_planner(Evaluation(fitted, _copy_view, memory), settings)

    def identity(self) -> dict[str, Any]:
        agents = {name: agent.identity() for name, agent in self._built_ins().items()}
        return super().identity() | ({"agents": agents} if agents else {})

    def _built_ins(self) -> dict[str, BuiltIn]:
        """Those that it plays on with or values by, under the parameters that name them."""
        fair, agents = [kind for kind, entry in BUILT_INS.items() if not entry.cheats], {}
        for name in self.code.get()[0].agents:
            kind, _, settings = str(self.params[name]).partition(":")
            with located(self.name):
                agents[name] = BuiltIn(choice(name, kind, fair)).with_params(**parse_settings(settings))
        return agents


@intrinsic
def _arguments_in(_: Any, record: Any) -> Any:
    """The further arguments in a record of ``memory_type``, as a tuple."""
    names = list(record.fields)[len(_SHOWN) :]
    values = types.BaseTuple.from_types([record.typeof(name) for name in names])

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        read = [context.get_getattr(record, name)(context, builder, record, args[0], name) for name in names]
        return context.make_tuple(builder, values, read)

    return values(record), generate


@cache
def _fitted(written: CompiledFunction, contents: object) -> Any:
    """The function under the contract of a planner's policy, or of the search's evaluation.

    Its globals are frozen as it compiles, so it compiles again when its ``contents`` are others.
    """
    # Unlike the package's own kernels, it may allocate and has its indexes checked.
    function = numba.njit(nogil=True, boundscheck=True)(written.function)
    _compile(written, function)
    memory_at = record_reader(written.memory_type)
    if written.kind == EVALUATION:
        return numba.njit(_as_evaluation(function, memory_at))
    return numba.njit(_as_policy(function, memory_at, "rng" in written.extras, "world" in written.extras))


class _CheckedHelpers(event.Listener):
    """Has the indexes of a user's numba helpers checked too, unless they say ``boundscheck=False``."""

    def on_start(self, compiling: Any) -> None:
        dispatcher = compiling.data["dispatcher"]
        compiling.data["options"] = dict(options := dispatcher.targetoptions)
        if is_users(dispatcher.py_func) and options.get("boundscheck") is None:
            options["boundscheck"] = True

    def on_end(self, compiling: Any) -> None:
        """The options are put back, since they are part of the agent's identity."""
        options = compiling.data["dispatcher"].targetoptions
        options.clear()
        options.update(compiling.data["options"])


def _compile(written: CompiledFunction, function: Any) -> None:
    """Compile the user's function by itself, so that an error speaks of that alone."""
    second = numba.from_dtype(AFTERSTATE) if written.kind == EVALUATION else types.int64[::1]
    memory = written.memory_type
    further = (numba.from_dtype(memory[name]) for name in list(memory.names or ())[len(_SHOWN) :])
    arguments = (numba.from_dtype(VIEW), second, *further)
    try:
        with event.install_listener("numba:compile", _CheckedHelpers()):
            function.compile(arguments)
    except Exception as error:
        raise InputError(
            f"numba cannot compile it: {_numba_said(error, written.function.__code__.co_filename)}"
        ) from error
    returned = function.overloads[arguments].signature.return_type
    if not isinstance(returned, types.Integer if written.kind == POLICY else types.Integer | types.Float):
        expected = "one of the legal moves" if written.kind == POLICY else "a number"
        raise InputError(f"it must return {expected} on every path, but it returns {returned}")


def _numba_said(error: Exception, file: str) -> str:
    """The cause and the place from one of numba's messages, which run to pages."""
    text = _COLOUR.sub("", str(error))
    lines = [line.strip().lstrip("> ") for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith("Failed in")] or [type(error).__name__]
    cause = " ".join(lines[:2]) if lines[0].endswith(":") else lines[0]
    cause = re.sub(r"Record\(.*?\);\d+;(True|False)\)+|Record\(.*;(True|False)\)", "record", cause)
    cause = re.sub(r"Function\(<[\w -]*function (\w+).*?>\)", r"\1", cause)
    line = re.search(re.escape(file) + r" \((\d+)\)", text)
    line = line or re.search(re.escape(Path(file).name) + r'", line (\d+)', text)
    return f"{cause:.300}" + (f" ({Path(file).name}, line {line[1]})" if line else "")


@numba.njit
def _plan_of(planner: Record, move: int) -> int:
    if not 0 <= move < MOVES:
        raise ValueError("the policy returned a number that is not a move")
    planner["plan"][0] = move
    return 1


def _as_policy(choose: Any, memory_at: Any, takes_rng: bool, takes_world: bool) -> Any:
    def policy(view: Record, planner: Record) -> int:
        memory = memory_at(planner["memory"])
        legal = memory["legal"][: list_legal(view, memory["legal"])]
        copy_record(memory["view"], view)
        if takes_rng:  # numba compiles only the branches that apply.
            memory["rng"]["seed"] = planner["seed"]
            seed_from_view(view, memory["rng"])
        if takes_world:
            seed_from_view(view, planner)
            start(memory["world"], view, planner["random"])
        return _plan_of(planner, choose(memory["view"], legal, *_arguments_in(memory)))

    return policy


@kernel
def _copy_view(view: Record, afterstate: Record) -> int:
    """Once for each search. Copying all the cards for each evaluation would halve its speed."""
    copy_record(_view_at(afterstate["memory"]), view)
    return 0


@intrinsic
def _copy_counts(_: Any, target: Any, source: Any) -> Any:
    """Copy the start of a view: all but the cards that are set aside or discarded."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        size = context.get_constant(types.intp, target.offset("set_aside"))
        cgutils.raw_memcpy(builder, args[0], args[1], size, 1)
        return context.get_dummy_value()

    return types.none(target, source), generate


def _as_evaluation(judge: Any, memory_at: Any) -> Any:
    def evaluate(view: Record, afterstate: Record) -> int:
        memory = memory_at(afterstate["memory"])
        _copy_counts(memory["view"], view)
        copy_record(memory["afterstate"], afterstate)
        value = float(judge(memory["view"], memory["afterstate"], *_arguments_in(memory)))
        if np.isnan(value):
            raise ValueError("the evaluation returned NaN")
        return round(min(max(value, -MAX_VALUE), MAX_VALUE) * CARD)

    return evaluate
