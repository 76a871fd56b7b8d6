"""Agents in plain Python: a function ``(view, legal) -> move``, or a class or object with such a ``move``."""

import inspect
from typing import Any

from spite.agents.base import Fault, Player
from spite.agents.user.calls import Caller
from spite.agents.user.code import Code, UserAgent, arguments_of, declared_parameters
from spite.agents.user.players import (
    MOVE_EXTRAS,
    BatchPolicyPlayer,
    asks_for_error,
    is_function,
    mover_of,
    player_type,
)
from spite.support.errors import InputError, located

# An argument of one of these names is no parameter. `seed32` is one if it has a default.
_NEVER_PARAMETERS = ("history", "rng", "rules", "seed")


class PythonAgent(UserAgent):
    def __init__(self, name: str, code: Code) -> None:
        thing, _ = code.get()
        with located(name):
            _check_shape(thing)
            arguments = arguments_of(thing) if _takes_params(thing) else []
            listed = getattr(thing, "parameters", ())
            # A neural network's `parameters` is a method, and none of our business.
            listed = () if callable(listed) else listed
            arguments = [each for each in arguments if not (is_function(thing) and asks_for_error(each))]
            parameters = declared_parameters(listed, arguments, _NEVER_PARAMETERS)
        super().__init__(name, code, parameters)
        if not _takes_params(thing):
            held = {each: getattr(thing, each.name, each.default) for each in self.parameters}
            self.params = {each.name: each.check(value) for each, value in held.items()}
        self.is_batched = player_type(thing) is BatchPolicyPlayer
        self.is_asked = not self.is_batched

    def new_player(self) -> Player:
        self.check_data_files()
        thing, modules = self.code.get((self.name, self.code.name, repr(self.params), self.copy_number))
        try:
            return player_type(thing)(thing, self.params, Caller(modules, self.code.opened))
        except Fault as fault:
            raise InputError(f"{self.name}: cannot be started: it {fault}") from fault.__cause__


def is_agent(thing: Any) -> bool:
    try:
        _check_shape(thing)
    except InputError:
        return False
    return True


def _takes_params(thing: Any) -> bool:
    return inspect.isclass(thing) or is_function(thing)


def _check_shape(thing: Any) -> None:
    mover = mover_of(thing)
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
    listed = getattr(thing, "parameters", ()) if is_function(thing) else ()
    supplied = (*MOVE_EXTRAS, *(getattr(each, "name", "") for each in listed))
    for each in arguments[places:]:
        named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        if named and each.default is each.empty and each.name not in supplied:
            raise InputError(f"the argument {each.name!r} needs a default, or one of the names {MOVE_EXTRAS}")
