"""``python -m spite.tuning._ship [DIR]`` tunes the default levels, and makes them the built-in ones."""

import sys
from pathlib import Path
from typing import Any

from spite._files import write_atomically
from spite.agents._levels import SHIPPED_FILE
from spite.agents._levels_file import LEVELS_FORMAT
from spite.tuning._document import level_fields
from spite.tuning._export import readable_json
from spite.tuning._journal import Journal
from spite.tuning._ledger import MATCH_PREFIX
from spite.tuning._tune import tune
from spite.tuning._tuning import Tuning


def ship(run: Tuning, path: Path = SHIPPED_FILE) -> None:
    """An export without the numbers that the package has anyway, and with games to check it by."""
    dial = run._numbers().dial
    shipped = {
        "format": LEVELS_FORMAT,
        "reference": run.reference,
        "levels": {name: level_fields(*level, dial) for name, level in run._confirmed().items()},
        "provenance": {key: value for key, value in run._provenance().items() if key != "reference"},
        "first_games": _first_games(run),
    }
    write_atomically(path, readable_json(shipped) + "\n")


def _first_games(run: Tuning) -> dict[str, Any]:
    """How each confirmation began. A test plays those games again, and so notices any change to play."""
    matches = [each for key, each in Journal(run.folder).entries.items() if key.startswith(MATCH_PREFIX)]
    rates = {each["seed"]: each["rate"] for each in matches if each["first_deal"] == 0}
    return {
        name: {"seed": each["seed"], "rate": rates[each["seed"]]} for name, each in run._found.tuned.items()
    }


if __name__ == "__main__":
    result = tune(out=next(iter(sys.argv[1:]), None))
    ship(result)
    print(result)
