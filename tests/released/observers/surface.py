"""The public names, parameters, commands, flags and keys."""

import dataclasses
import inspect
import json
import re
from importlib import import_module

from released.comparing import REQUIRED
from released.observing import always, keys_in, names, observer, printed_by

import spite

MODULES = ("spite", "spite.toolkit", "spite.compiled", "spite.plots", "spite.envs")
MODULES += ("spite.envs.pettingzoo", "spite.envs.openspiel")

# Other classes come out of functions, so their constructors are private.
_MADE_BY_USERS = {"Rules", "Game", "Result", "Parameter", "BatchEnv", "Step", "raw_env"}
_PLAIN = (bool, int, float, str, tuple)

_SMALL = "--payoff 4 --jobs 1 --json"
JSON_COMMANDS = (
    f"tournament greedy casual --games 4 --out new-tournament {_SMALL}",
    f"compare greedy random --games 8 --out new-comparison {_SMALL}",
    f"optimize greedy --param spare --generations 1 --games 20 --confirm 20 --out new-optimization {_SMALL}",
    f"tune --only medium --tolerance 0.2 --out new-tuning {_SMALL}",
    "run experiment.toml --out experiment --jobs 1 --json",
    "show tournament --json",
    "show training --json",
    "replay tournament 0 --json",
    "agents --json",
    "check greedy --games 1 --payoff 4 --json",
    "advise position.json --agent lookahead --json",
    "bench greedy --section agents --seconds 0.05 --json",
)


@observer(MODULES, writes=False)
def public_names(module_name):
    module = import_module(module_name)
    return {name: _described(name, getattr(module, name)) for name in module.__all__ if name != "__version__"}


def _described(name, thing):
    if inspect.isclass(thing):
        return _class(name, thing)
    if callable(thing):
        return _call(thing)
    return {"value": thing if isinstance(thing, _PLAIN) else list(thing)}


def _class(name, cls):
    foreign = [base for base in cls.__mro__ if not base.__module__.startswith("spite")]
    members = {field.name: {} for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    for member, value in inspect.getmembers(cls):
        if not any(hasattr(base, member) for base in foreign):
            members[member] = _call(value) if inspect.isfunction(value) or inspect.ismethod(value) else {}
    public_bases = [each for each in spite.__all__ if getattr(spite, each) in cls.__mro__]
    builtin_bases = [base.__name__ for base in foreign if base.__module__ == "builtins"]
    return (_call(cls) if name in _MADE_BY_USERS else {}) | {
        "is a": names([*public_bases, *builtin_bases]),
        "members": {member: value for member, value in members.items() if not member.startswith("_")},
    }


def _call(function):
    """How it can be called. A key that is absent, such as a position, can be added without harm."""
    parameters, required = {}, []
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            parameters[each.kind.description] = {}
            continue
        name = f"argument {position}" if each.kind == each.POSITIONAL_ONLY else each.name
        parameters[name] = {} if each.kind == each.KEYWORD_ONLY else {"position": position}
        if each.default is each.empty:
            required.append(name)
        elif isinstance(each.default, _PLAIN):
            parameters[name]["default"] = each.default
    return {"parameters": parameters, REQUIRED: required}


@observer(["spite"], writes=False)
def commands_and_flags(_):
    (overview,) = printed_by("--help")
    commands = re.findall(r"^  (\w[\w-]*)", overview.partition("\nCommands:")[2], re.MULTILINE)
    helps = printed_by(*(f"{command} --help" for command in commands))
    return {"spite": _flags(overview)} | dict(zip(commands, map(_flags, helps), strict=True))


def _flags(help_text):
    flags = {REQUIRED: []}
    options = help_text.partition("\nOptions:")[2].partition("\nCommands:")[0]
    for entry in re.split(r"\n  (?=-)", options)[1:]:
        usage, meaning = re.split(r"\s\s+", entry, maxsplit=1)
        default = re.search(r"\[default:\s+([\w.]+)\]", meaning)
        for flag in re.findall(r"--[\w-]+", usage):
            flags[flag] = {"takes a value": not usage.split()[-1].startswith("-")}
            flags[flag] |= {"default": default[1]} if default else {}
            flags[REQUIRED] += [flag] * ("[required]" in meaning)
    return flags


@observer(["spite"], slow=always)
def json_keys(_):
    outputs = printed_by(*JSON_COMMANDS)
    return {line: keys_in(json.loads(text)) for line, text in zip(JSON_COMMANDS, outputs, strict=True)}
