"""A training that was stopped at a checkpoint goes on to the weights that its release reached."""

import lzma
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from released.observing import QUIETLY, SPITE, always, observer

import spite

STOPPED, FINISHED = Path("stopped-training"), Path("training")
_GAMES = 1024  # Two rounds, with a checkpoint after each.
_UNITS_KEPT = 4
_MOST_DRIFT = 1e-6  # Training uses floats, whose last digits depend on the processor.


def write():
    state = STOPPED / "learner.npz"
    with subprocess.Popen([*SPITE, "train", f"--games={_GAMES}", "--jobs=1", f"--out={STOPPED}"]) as process:
        while not state.exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert len(spite.load_run(STOPPED).curve) == 1, "the training was not stopped at its first checkpoint"
    _thin(state)
    shutil.copytree(STOPPED, FINISHED)
    spite.train(games=_GAMES, out=FINISHED, **QUIETLY)


def _thin(state):
    """Set all but a few hidden units to zero. That is still a valid state, and packs small."""
    with np.load(state) as stored:
        arrays = dict(stored)
    for array in arrays.values():
        if array.ndim == 2:
            array[:, _UNITS_KEPT:] = 0
    np.savez_compressed(state, **arrays)


@observer([STOPPED.name], slow=always)
def training_goes_on(folder):
    run = spite.train(games=_GAMES, out=folder, **QUIETLY)
    with np.load(Path(folder, "learner.npz")) as state, np.load(FINISHED / "learner.npz") as reached:
        drift = abs(state["weights"] - reached["weights"]).max()
    gap = abs(_numbers_in(run.weights) - _numbers_in(FINISHED / "learned.weights")).max()
    is_same = drift <= _MOST_DRIFT and gap <= 1
    return {
        "checkpoints": run.curve["games"].tolist(),
        "weights": "as the release's" if is_same else f"off by {drift:.1e} as floats and {gap} in the file",
    }


def _numbers_in(weights):
    """See docs/formats.md."""
    stream = lzma.decompress(weights.read_bytes().partition(b"\n")[2])
    low, high = np.frombuffer(stream, np.uint8).astype(int).reshape(2, -1)
    folded = low + 256 * high
    return np.where(folded % 2, -(folded + 1) // 2, folded // 2)
