"""``python -m spite.export.benchmark levels.json`` times the turns of those levels' module in Node."""

import gzip
import sys
from argparse import ArgumentParser
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from spite.agents.levels.file import levels_in
from spite.export.module import write_module
from spite.export.turns import planned_in_node, turns_of
from spite.support.errors import InputError, located
from spite.support.files import MEGABYTE, read_json
from spite.support.values import whole_number

_PERCENTILES = {"median": 50, "99%": 99, "99.9%": 99.9, "most": 100}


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
