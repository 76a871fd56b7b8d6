"""A training's folder. The learner's arrays and the curve so far are in one file, and the rest follow."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from spite.jit.decorators import Record
from spite.network.registry import ARCHITECTURES
from spite.runs.manifest import reading_fields
from spite.runs.run import Fields, Run
from spite.support.display import Block, DataFrame, Grid, for_json, frame, rate_cells
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.values import choice, whole_number
from spite.training.replies import comparison_blocks

Point = dict[str, Any]  # The COLUMNS. The last point may also have the "comparison".

STATE, CURVE, CHECKPOINTS = "learner.npz", "curve.csv", "checkpoints"
COLUMNS = ("games", "seconds", "error", "win_rate", "low", "high", "test_games")
METHOD = "siblings"
NETWORKS = {each.player: each for each in ARCHITECTURES}
CURVE_OPPONENTS = {"expert": "learned", "learned": "lookahead"}  # By network, in self-play.


class Training(Run):
    """A finished or partial training run. Play its weights as ``expert:weights=PATH``."""

    title = "Training a network"
    outputs = (STATE, CURVE, CHECKPOINTS, *(f"{network}.weights" for network in NETWORKS))
    field_types = {"games": int, "network": str, "method": str, "against_name": str | None}  # noqa: RUF012

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        with reading_fields(self.folder):
            self._games = whole_number("games", self.manifest["games"], 1)
            self._network = choice("network", self.manifest["network"], tuple(NETWORKS))
        self._points = read_state(self.folder)

    @classmethod
    def check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        if stored["method"] != METHOD:
            start = f" --start-from {weights}" if (weights := cls(folder).weights).exists() else ""
            raise InputError(
                f"{folder}: this release no longer has the method that trained it, though its weights still "
                f"play. Go on in another folder with `spite train --network {stored['network']}{start}`"
            )
        super().check_same(folder, stored, fixed)

    @property
    def finished(self) -> bool:
        return bool(self._points) and self._points[-1]["games"] >= self._games

    @property
    def weights(self) -> Path:
        """The file of the latest weights, or of the start if that did better."""
        return self.folder / f"{self._network}.weights"

    @property
    def agent(self) -> str:
        """The name of the agent that plays those weights."""
        return f"{self._network}:weights={self.weights}"

    @property
    def opponent(self) -> str:
        """The agent that the learning curve is measured against."""
        return self.manifest["against_name"] or CURVE_OPPONENTS[self._network]

    @property
    def curve(self) -> DataFrame:
        """A row a checkpoint: games and seconds so far, error in cards, win rate against the opponent."""
        return frame(self._points, COLUMNS)

    @property
    def comparison(self) -> dict[str, Any] | None:
        """After training on given rules: ``choice``, its end's gain on its start, decides ``keeps_start``.

        A reply to a fixed opponent also has ``reply``, ``plain`` (the shipped network) and ``difference``,
        from other deals. Each of the four has a ``win_rate`` and a ``lead``, with intervals.
        """
        return self._points[-1].get("comparison") if self._points else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "weights": str(self.weights),
            "agent": self.agent,
            "opponent": self.opponent,
            "games": self._games,
            "curve": [for_json({name: point[name] for name in COLUMNS}) for point in self._points],
            "comparison": self.comparison,
        }

    def blocks(self) -> list[Block]:
        if not self._points:
            return ["The training has not reached its first checkpoint."]
        rows = [
            (
                f"{point['games']:,}",
                f"{point['seconds'] / 60:.1f}",
                f"{point['error']:.3f}" if point["games"] else "-",
                *rate_cells(point),
            )
            for point in self._points
        ]
        missing = f"{self.weights} is missing. The same `spite train` command writes it again."
        return [
            f"Trained on {self._points[-1]['games']:,} of {self._games:,} games.",
            Grid(("games", "minutes", "error", f"against {self.opponent}", "95% interval"), rows, labels=0),
            *(comparison_blocks(self.comparison, self._network, self.opponent) if self.comparison else ()),
            f"Play it as {self.agent}" if self.weights.exists() else missing,
        ]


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
