"""Turns of real games, as the Python levels plan them and as an exported module does."""

import json
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spite.agents.levels.exported import ExportedLevel
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.rules import Rules
from spite.support.errors import InputError

_RUNNER = Path(__file__).with_name("plan_turns.mjs")


@dataclass
class Turn:
    """For each decision, the arguments of the module's ``plan`` and the moves that Python planned."""

    calls: list[list[Any]] = field(default_factory=list)
    plans: list[list[str]] = field(default_factory=list)


def turns_of(level: ExportedLevel, games: Iterable[tuple[Rules, int]]) -> Iterator[Turn]:
    """The level takes every seat, in a game for each pair of rules and seed."""
    planner = level.new_planner()
    for rules, seed in games:
        game = Game(rules, seed=seed)
        own = level.level.rules.to_dict()
        changes = {name: value for name, value in rules.to_dict().items() if value != own[name]}
        while (seat := game.to_move) is not None:
            turn, own_seed = Turn(), agent_seed(seed, 0, seat)
            while game.to_move == seat:
                moves = planner.plan(game.record["view"], own_seed)
                turn.calls.append([level.name, game.view(), own_seed, changes])
                turn.plans.append([NOTATION[move] for move in moves])
                for move in moves:
                    game.play_number(move)
            yield turn


def planned_in_node(module: Path, turns: Iterable[Turn]) -> list[dict[str, Any]]:
    """For each turn the module's ``plans``, and the ``wall`` and ``cpu`` milliseconds that they took."""
    if (node := shutil.which("node")) is None:
        raise InputError("node is not on PATH")
    lines = "".join(json.dumps(turn.calls) + "\n" for turn in turns)
    done = subprocess.run([node, _RUNNER, module], input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]
