"""Each observer takes a subject, runs among a release's stored files, and returns JSON.

The records hold the observers' names and results, so neither a name nor a setting may change.
"""

import hashlib
import inspect
import json
import re
import shlex
import shutil
import sys
import tempfile
import tomllib
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from commands import printed_by

import spite

_GAME_COLUMNS = re.compile(r"game|deal|first|winner|ending|turns|moves|(agent|left|score)_\d")
# What a run measured. Intervals and ratings are left out, since a better method may change them.
_MEASURED = {"games", "wins", "draws", "losses", "win_rate", "finished", "verdict", "payoff", "target", "par"}
_MEMBERS = tomllib.loads((Path(__file__).parents[2] / "docs/site/members.toml").read_text("utf-8"))
_MADE_BY_USERS = {"Rules", "Game", "Parameter", "BatchEnv"}  # Other classes come out of functions.


def observe(files, observer, subject):
    """What the installed package does with a copy of a release's files."""
    # Loading an agent's file adds its folder to the path.
    with tempfile.TemporaryDirectory() as folder, chdir(folder), patch.object(sys, "path", list(sys.path)):
        shutil.copytree(files, ".", dirs_exist_ok=True)
        return json.loads(json.dumps(globals()[observer](subject), allow_nan=False))


# Stored data opens.


def run_opens(folder):
    run = spite.load_run(folder)
    assert str(run).strip()
    return {"class": type(run).__name__, "keys": _names(run.to_dict())} | _measured(run.to_dict())


def run_is_reported(folder):
    return "<img" in spite.write_report(folder, out="report.html").read_text(encoding="utf-8")


def games_replay(words):
    """Those whose moves were not stored are played again, by the agents as they were then."""
    folder, numbers = words.split()
    games = spite.load_run(folder).games()
    replays = printed_by("replay", folder, numbers, "--json").splitlines()
    return {"games": _signature(games), "moves": _digest([json.loads(each)["moves"] for each in replays])}


def run_goes_on(command):
    """The command ends with the run's folder."""
    words = shlex.split(command)
    result = json.loads(printed_by(*words, "--jobs", 1, "--json"))
    parts = Path(words[-1]).glob("**/games")
    return _measured(result) | {"stored": sorted(_signature(pd.read_parquet(part)) for part in parts)}


def agent_plays(agent):
    return _match(agent, spite.Rules(payoff=6))


def levels_are_exported(folder):
    spite.export_levels(folder, "again.json")
    levels = json.loads(Path("again.json").read_text())["levels"]
    return {name: agent_plays(f"again.json:{name}") for name in levels}


def rows_load(folder):
    rows = pd.read_parquet(Path(folder, "rows"))
    return _digest(rows[["game", "seat", "action", "outcome"]].to_numpy().tolist())


def human_games_load(folder):
    return _signature(spite.load_human_games(folder))


# Documented use keeps working.


def seeds_give_the_same_games(agent):
    tables = [("classic", 2), ("traditional", 2), ("skipbo", 2), ("classic", 3)]
    return [_match(agent, spite.Rules.load(name, players=players, payoff=8)) for name, players in tables]


def public_names(module_name):
    module = import_module(module_name)
    return {name: _described(name, getattr(module, name)) for name in module.__all__}


def flags(command):
    options = printed_by(command, "--help").partition("\nOptions:")[2]
    usages = re.findall(r"^  (-\S.*?)(?:  |$)", options, re.MULTILINE)
    return _names(re.findall(r"--[\w-]+", " ".join(usages)))


def _described(name, thing):
    if not inspect.isclass(thing):
        return _call(thing) if callable(thing) else {}
    public = [member for base in thing.__mro__ for member in _MEMBERS.get(base.__name__, ())]
    members = {
        member: _call(value) if inspect.isfunction(value) or inspect.ismethod(value) else {}
        for member, value in inspect.getmembers(thing)
        if member in public
    }
    return members | ({"__init__": _call(thing)} if name in _MADE_BY_USERS else {})


def _call(function):
    """Its parameters, each with its place if it has one."""
    return {
        each.name: {} if each.kind == each.KEYWORD_ONLY else {"place": place}
        for place, each in enumerate(inspect.signature(function).parameters.values())
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }


def _match(agent, rules):
    with tempfile.TemporaryDirectory() as out:
        options = {"games": 2 * rules.players, "seed": 11, "jobs": 1, "progress": False}
        run = spite.run_tournament({"agent": agent, "greedy": "greedy"}, rules=rules, out=out, **options)
        return _signature(run.games())


def _measured(result, above=""):
    """By their paths, the figures in a result's JSON."""
    found = {}
    for key, value in result.items() if isinstance(result, dict) else enumerate(result):
        if isinstance(value, dict) and "ending" in value:  # A new kind of ending would shift these rows.
            found |= _measured(value, f"{above}{value.get('level', '')} {value['ending']}.")
        elif isinstance(value, dict | list):
            found |= _measured(value, f"{above}{key}.")
        elif key in _MEASURED:
            found[f"{above}{key}"] = round(value, 6) if isinstance(value, float) else value
    return found


def _signature(games):
    """A table of games in a few words: their number, their moves, and a hash of their results."""
    columns = sorted(filter(_GAME_COLUMNS.fullmatch, games))
    rows = games.sort_values("game")[columns].astype(str).to_numpy().tolist()
    return f"{len(rows)} games, {games['moves'].sum()} moves, {_digest(rows)}"


def _digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _names(found):
    """Names as a mapping, to which a later release may add."""
    return dict.fromkeys(sorted(found), True)
