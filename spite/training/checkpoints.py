"""A training's state on disk: the learner's arrays and the learning curve so far, in one npz file."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from spite.jit.decorators import Record
from spite.support.errors import InputError
from spite.support.files import write_atomically

Point = dict[str, Any]

STATE = "learner.npz"
COLUMNS = ("games", "seconds", "error", "win_rate", "low", "high", "test_games")


def write_state(folder: Path, learner: Record, points: list[Point]) -> None:
    state = io.BytesIO()
    np.savez(state, curve=json.dumps(points), **{name: learner[name] for name in learner.dtype.names})
    write_atomically(folder / STATE, state.getvalue())


def read_state(folder: Path, learner: Record = None) -> list[Point]:
    """Return the curve so far, and restore the learner if one is given."""
    path = folder / STATE
    if not path.exists():
        return []
    data = path.read_bytes()
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as state:
            # Before numpy parses anything, since it can stop reading short of an array's checksum.
            if state.zip.testzip() is not None:
                raise ValueError("a checksum does not match")
            for name in () if learner is None else learner.dtype.names:
                learner[name] = state[name].reshape(learner[name].shape)
            return [{name: point[name] for name in COLUMNS} for point in json.loads(str(state["curve"]))]
    except Exception:  # zipfile has no one error for damage: a changed byte can raise nearly any.
        raise InputError(
            f"{path}: damaged; delete it to train again from the start, "
            "or go on in another folder with --start-from and the last file of checkpoints"
        ) from None
