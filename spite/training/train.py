"""A training run in a folder: its checkpoints, its learning curve and its weights."""

import io
import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from spite.agents.catalogue import PLAY_VERSION, BuiltIn
from spite.engine.rules import Rules
from spite.jit.decorators import Record
from spite.network.learned.architecture import LEARNED
from spite.network.weights import Weights
from spite.runs.folder import chosen_folder
from spite.runs.matches import Match, play_matches
from spite.runs.run import Run
from spite.stats.summary import rate_fields
from spite.support.display import Block, Grid, for_json, frame, percent, rate_cells, write_csv
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.progress import progress_bar
from spite.support.values import seed_number, whole_number
from spite.support.version import __version__
from spite.training.learner import new_learner, quantised
from spite.training.rounds import GAMES_PER_ROUND, Schedule, Trainer
from spite.workers.workers import Workers, job_count

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 2_048_000

_STATE, _CURVE, _WEIGHTS, _CHECKPOINTS = "learner.npz", "curve.csv", "learned.weights", "checkpoints"
_MOST_GAMES = 10**10
_ROUNDS_BETWEEN_CHECKPOINTS = 200
_FEWEST_CHECKPOINTS = 4
_TEST_DEALS = 1000
_COLUMNS = ("games", "seconds", "error", "win_rate", "low", "high", "test_games")


class Training(Run):
    """A finished or partial training run. Play its weights as ``learned:weights=PATH``."""

    _title = "Training a network"
    _outputs = (_STATE, _CURVE, _WEIGHTS, _CHECKPOINTS)

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._games, self._points = self.manifest.get("games", 0), _read_state(self.folder, None)

    @property
    def finished(self) -> bool:
        return bool(self._points) and self._points[-1]["games"] >= self._games

    @property
    def weights(self) -> Path:
        """The file of the latest weights."""
        return self.folder / _WEIGHTS

    @property
    def curve(self) -> "pd.DataFrame":
        """A row a checkpoint: games and seconds so far, error in cards, win rate against ``lookahead``."""
        return frame(self._points, _COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        return {
            "weights": str(self.weights),
            "games": self._games,
            "curve": list(map(for_json, self._points)),
        }

    def _blocks(self) -> list[Block]:
        if not self._points:
            return ["The training has not reached its first checkpoint."]
        rows = [
            (
                f"{point['games']:,}",
                f"{point['seconds'] / 60:.1f}",
                f"{point['error']:.3f}",
                *rate_cells(point),
            )
            for point in self._points
        ]
        return [
            f"Trained on {self._points[-1]['games']:,} of {self._games:,} games.",
            Grid(("games", "minutes", "error", "against lookahead", "95% interval"), rows, labels=0),
            f"Play it as learned:weights={self.weights}",
        ]


def train(
    *,
    games: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> Training:
    """Learn weights for ``learned`` from self-play. The same call with the same ``out`` resumes.

    ``games`` is by default as many as for the shipped weights, and is rounded up to whole rounds of 512.
    The result does not depend on ``jobs``.
    """
    games = DEFAULT_GAMES if games is None else games
    rounds = -(-whole_number("games", games, 1, _MOST_GAMES) // GAMES_PER_ROUND)
    schedule, jobs = Schedule(seed_number(seed), rounds), job_count(jobs)
    fields = {"games": rounds * GAMES_PER_ROUND, "seed": schedule.seed, "play_version": PLAY_VERSION}
    folder = chosen_folder(out, Training._kind, announce=progress)
    with Training._claimed(folder, fields, {}):
        _run(folder, schedule, jobs, progress)
    return Training(folder)


def _run(folder: Path, schedule: Schedule, jobs: int, progress: bool) -> None:
    learner = new_learner(schedule.seed)
    points = _read_state(folder, learner)
    done = points[-1]["games"] // GAMES_PER_ROUND if points else 0
    began = time.monotonic() - (points[-1]["seconds"] if points else 0)
    stride = max(min(_ROUNDS_BETWEEN_CHECKPOINTS, schedule.rounds // _FEWEST_CHECKPOINTS), 1)
    with (
        Workers(jobs=jobs) as workers,
        ThreadPoolExecutor(jobs) as threads,
        progress_bar(schedule.rounds * GAMES_PER_ROUND, label="training", show=progress) as bar,
    ):
        trainer = Trainer(learner, schedule, threads)
        bar.skip(done * GAMES_PER_ROUND)
        for number in range(done + 1, schedule.rounds + 1):
            trainer.play_round(number - 1)
            bar.update(GAMES_PER_ROUND)
            if number % stride == 0 or number == schedule.rounds:
                point = {"games": number * GAMES_PER_ROUND, "error": trainer.catch_up()}
                note = {"games": point["games"], "seed": schedule.seed, "version": __version__}
                weights = Weights.of(LEARNED, quantised(learner), note)
                point |= _test(weights, workers, schedule, stride) | {"seconds": time.monotonic() - began}
                points.append({name: point[name] for name in _COLUMNS})
                _save(folder, learner, weights, points)
                bar.set_postfix_str(f"{percent(point['win_rate'])} against lookahead")


def _test(weights: Weights, workers: Workers, schedule: Schedule, stride: int) -> dict[str, float]:
    """A match on deals that training never uses. It is only reported, and steers nothing."""
    first = schedule.rounds * GAMES_PER_ROUND
    deals = range(first, first + min(_TEST_DEALS, stride * GAMES_PER_ROUND // 8))
    match = Match(
        BuiltIn("learned")._with_weights(weights), BuiltIn("lookahead"), Rules(), deals, schedule.seed
    )
    rate = next(play_matches(workers, [match])).rate
    return rate_fields(rate) | {"test_games": rate.games}


def _save(folder: Path, learner: Record, weights: Weights, points: list[dict[str, Any]]) -> None:
    """The state goes last: until it is written, a resumed run makes the others again."""
    (folder / _CHECKPOINTS).mkdir(exist_ok=True)
    write_atomically(folder / _CHECKPOINTS / f"{points[-1]['games']:011}.weights", weights.data)
    write_atomically(folder / _WEIGHTS, weights.data)
    write_csv(folder / _CURVE, points)
    state = io.BytesIO()
    np.savez(state, curve=json.dumps(points), **{name: learner[name] for name in learner.dtype.names})
    write_atomically(folder / _STATE, state.getvalue())


def _read_state(folder: Path, learner: Record) -> list[dict[str, Any]]:
    """Return the curve so far, and restore the learner if one is given."""
    path = folder / _STATE
    if not path.exists():
        return []
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as state:
            for name in () if learner is None else learner.dtype.names:
                learner[name] = state[name]
            return json.loads(str(state["curve"]))
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path}: damaged; delete it to train again from the start") from None
