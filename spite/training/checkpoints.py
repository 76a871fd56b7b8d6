"""A training's files. The learner's arrays and the learning curve so far are in one, and the rest follow."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from spite.jit.decorators import Record
from spite.network.weights import Weights
from spite.support.display import write_csv
from spite.support.errors import InputError
from spite.support.files import write_atomically

Point = dict[str, Any]  # The COLUMNS. The last point of a finished reply also has its "comparison".

STATE, CURVE, CHECKPOINTS = "learner.npz", "curve.csv", "checkpoints"
COLUMNS = ("games", "seconds", "error", "win_rate", "low", "high", "test_games")


def weights_file(folder: Path, network: str) -> Path:
    return folder / f"{network}.weights"


def write_outputs(folder: Path, latest: Weights, kept: Weights, points: list[Point]) -> None:
    (folder / CHECKPOINTS).mkdir(exist_ok=True)
    write_atomically(folder / CHECKPOINTS / f"{points[-1]['games']:011}.weights", latest.data)
    write_atomically(weights_file(folder, kept.architecture.player), kept.data)
    write_csv(folder / CURVE, [{name: point[name] for name in COLUMNS} for point in points])


def write_state(folder: Path, state: Record, points: list[Point]) -> None:
    file = io.BytesIO()
    np.savez(file, curve=json.dumps(points), **{name: state[name] for name in state.dtype.names})
    write_atomically(folder / STATE, file.getvalue())


def read_state(folder: Path, state: Record = None) -> list[Point]:
    """Return the curve so far, and restore a learner's state if one is given."""
    path = folder / STATE
    if not path.exists():
        return []
    data = path.read_bytes()
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            # Before numpy parses anything, since it can stop reading short of an array's checksum.
            if stored.zip.testzip() is not None:
                raise ValueError("a checksum does not match")
            for name in () if state is None else state.dtype.names:
                state[name] = stored[name].reshape(state[name].shape)
            points = json.loads(str(stored["curve"]))
            return [{name: point[name] for name in COLUMNS} | point for point in points]
    except Exception:  # zipfile has no one error for damage: a changed byte can raise nearly any.
        raise InputError(
            f"{path}: damaged; delete it to train again from the start, "
            "or go on in another folder with --start-from and the last file of checkpoints"
        ) from None
