"""``python -m spite.export.benchmark levels.json`` times the turns of those levels' module in Node."""

import gzip
import json
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from spite.agents.levels.exported import ExportedLevel
from spite.agents.levels.file import levels_in
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.rules import Rules
from spite.export.module import write_module
from spite.support.errors import InputError, located
from spite.support.files import MEGABYTE, read_json
from spite.support.values import whole_number

_RUNNER = Path(__file__).with_name("plan_turns.mjs")
_PERCENTILES = {"median": 50, "99%": 99, "99.9%": 99.9, "most": 100}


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


def benchmark(export: Path, turns: int) -> None:
    """Each level plays itself in a fresh process. The first turns, before the JIT is warm, count too."""
    document = read_json(export, 32 * MEGABYTE)
    with located(export):
        levels = levels_in(document)
    with TemporaryDirectory() as folder:
        module, _ = write_module(document, Path(folder, "levels.mjs"))
        text = module.read_bytes()
        print(f"The module has {len(text):,} bytes, and {len(gzip.compress(text)):,} gzipped.")
        print(f"{f'ms a turn, of {turns:,}':24}", *(f"{name:>7}" for name in _PERCENTILES))
        for name, level in levels.items():
            games = ((level.level.rules, seed) for seed in count())
            answers = planned_in_node(module, islice(turns_of(level, games), turns))
            for clock in ("wall", "cpu"):
                times = np.percentile([each[clock] for each in answers], list(_PERCENTILES.values()))
                print(f"{f'{name}, {clock}':24}", *(f"{time:7.2f}" for time in times))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="a .json file of spite export")
    parser.add_argument("--turns", type=int, default=20_000, help="for each level")
    options = parser.parse_args()
    try:
        benchmark(options.export, whole_number("--turns", options.turns, 1))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
