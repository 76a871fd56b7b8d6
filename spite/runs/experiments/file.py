"""Reading an experiment, from a file or a dict, into the tournaments that it stands for."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from spite.agents.base import Agent
from spite.agents.naming import agent_named, configured, load_agent, path_in
from spite.arena.setup import MAX_AGENTS, Setup, make_setup
from spite.engine.rules import FIELDS, Rules
from spite.runs.experiments.sweep import Axis, read_sweep
from spite.runs.folder import safe_name
from spite.runs.store.parts import MAX_GAMES
from spite.support.errors import InputError, located
from spite.support.fields import check_format_of, known_fields, plain_name
from spite.support.files import PathLike, read_toml
from spite.support.values import seed_number, truth, whole_number

EXPERIMENT_FORMAT = 1

_FIELDS = (
    *("format", "title", "description", "agents", "against", "rules"),
    *("games", "seed", "same_deals", "record", "sweep"),
)
_DEFAULT_GAMES = 1000


@dataclass(frozen=True)
class Cell:
    settings: dict[str, Any]  # By the sweep's columns.
    setup: Setup


class Design:
    """What the fields of an experiment ask for. Its paths start in ``folder``."""

    def __init__(self, table: Mapping[str, Any], name: str, folder: Path) -> None:
        check_format_of(table, EXPERIMENT_FORMAT)
        fields = known_fields(table, (*_FIELDS, *FIELDS))
        if "agents" not in fields:
            raise InputError('the field \'agents\' is missing, as in agents = ["lookahead", "greedy"]')
        with located("agents"):
            entrants = _agents(fields["agents"], folder)
        with located("against"):
            agents = entrants + _agents(fields.get("against", []), folder)
        with located("sweep"):
            axes = read_sweep(fields.get("sweep", {}), agents, len(entrants))
        self._fields, self._folder = fields, folder
        self._agents, self._entrants = _told_apart(agents, axes), len(entrants)
        self.name, self.title = name, str(fields.get("title", name))
        self.description = str(fields.get("description", ""))
        self.games = whole_number("games", fields.get("games", _DEFAULT_GAMES), 1, MAX_GAMES)
        self.seed = seed_number(fields.get("seed", 0))
        self.sweep = {axis.column: list(axis.values) for axis in axes}
        self.cells = [self._cell(axes, values) for values in product(*(axis.values for axis in axes))]

    def _cell(self, axes: Sequence[Axis], values: Sequence[Any]) -> Cell:
        settings = {axis.column: value for axis, value in zip(axes, values, strict=True)}
        agents, changes = list(self._agents), {}
        for axis, value in zip(axes, values, strict=True):
            if not axis.agents:
                changes[axis.field] = value
            for place in axis.agents:
                agent = agents[place]
                agents[place] = configured(agent, {axis.field: value}, self._folder).named(agent.name)
        seed = changes.pop("seed", self.seed)
        with located(f"rules with {settings_text(settings)}" if changes else "rules"):
            rules = self._rules(changes)
        entrants, opponents = agents[: self._entrants], agents[self._entrants :]
        record = self._fields.get("record", 0)
        same_deals = truth("same_deals", self._fields.get("same_deals", False))
        return Cell(settings, make_setup(entrants, opponents, rules, seed, record, same_deals=same_deals))

    def _rules(self, swept: dict[str, Any]) -> Rules:
        source = self._fields.get("rules", "classic")
        changes = {name: self._fields[name] for name in FIELDS if name in self._fields}
        if "rules" in swept and isinstance(source, Mapping):  # The table's fields apply to each preset.
            table = known_fields(source, (*FIELDS, "preset"), "rule")
            changes = {name: value for name, value in table.items() if name != "preset"} | changes
        source = swept.pop("rules", source)
        if isinstance(source, str) and ((path := path_in(self._folder, source)).suffix or path.is_file()):
            source = path
        return Rules.load(source, **(changes | swept))


def cell_name(settings: Mapping[str, Any]) -> str:
    """The folder of a cell. It depends on its own settings only, so a sweep can be widened later."""
    ordered = sorted(settings.items())
    digest = hashlib.sha256(json.dumps(ordered).encode()).hexdigest()[:8]
    return f"{safe_name(' '.join(f'{column} {value}' for column, value in ordered))}-{digest}"


def settings_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{column} = {json.dumps(value, ensure_ascii=False)}" for column, value in settings.items()
    )


def read_experiment(source: PathLike | Mapping[str, Any]) -> Design:
    if isinstance(source, Mapping):
        return Design(source, "experiment", Path())
    path = Path(source)
    table = read_toml(path)
    with located(path):
        misplaced = _misplaced(table)
        for key, advice in misplaced.items():
            if plain_name(key) == "against":  # Its value would pass for an agent.
                raise InputError(advice)
        try:
            return Design(table, path.stem, path.parent)
        except InputError as error:
            said = str(error)
            hints = [advice for key, advice in misplaced.items() if f"{key}:" in said or f"{key!r}" in said]
            raise InputError(". ".join([said, *hints[:1]])) from None


def _misplaced(table: Mapping[str, Any]) -> dict[str, str]:
    """Advice for each key below a heading that looks meant for the top of the file."""
    at_top = {
        "agents": {*_FIELDS, *FIELDS},
        "against": {*_FIELDS, *FIELDS} - {"against"},
        "rules": {*_FIELDS},
        "sweep": {*_FIELDS} - {"rules", "seed"},
    }
    return {
        key: f"{key!r} is below the line [{heading}], and so belongs to it; move it to the top of the file"
        for heading, inner in table.items()
        if isinstance(inner, Mapping)
        for key in inner
        if plain_name(key) in at_top.get(plain_name(heading), ())
    }


def _agents(given: Any, folder: Path) -> list[Agent]:
    """From one agent, a list of them, or a table of them by label."""
    listed = given if isinstance(given, Mapping | list | tuple) else [given]
    if len(listed) > MAX_AGENTS:
        raise InputError(f"{len(listed):,} agents are over the limit of {MAX_AGENTS:,}")
    if not isinstance(listed, Mapping):
        return [_agent(entry, folder) for entry in listed]
    agents = []
    for label, entry in listed.items():
        with located(label):
            agents.append(_agent(entry, folder).named(str(label)))
    return agents


def _agent(entry: Any, folder: Path) -> Agent:
    """From a name, or from the fields of an agent file."""
    if not isinstance(entry, Mapping):
        return agent_named(entry, folder) if isinstance(entry, str) else load_agent(entry)
    fields = known_fields(entry, ("agent", "name", "params"))
    if "agent" not in fields:
        raise InputError("the field 'agent' is missing")
    if not isinstance(params := fields.get("params", {}), Mapping):
        raise InputError("params must be a table, as in params = { worlds = 64 }")
    agent = configured(_agent(fields["agent"], folder), params, folder)
    return agent.named(str(fields.get("name", agent.name)))


def _told_apart(agents: list[Agent], axes: Sequence[Axis]) -> list[Agent]:
    """A swept agent keeps its name in every cell, so a namesake that is not swept gets another."""
    swept = {place for axis in axes for place in axis.agents}
    names = {agents[place].name for place in swept}
    return [
        agent.named(f"{agent.name} (fixed)") if agent.name in names and place not in swept else agent
        for place, agent in enumerate(agents)
    ]
