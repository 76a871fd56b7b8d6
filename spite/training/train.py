"""A training run in a folder: its checkpoints, its learning curve and its weights."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spite.agents.catalogue import PLAY_VERSION, BuiltIn
from spite.engine.rules import Rules, RulesLike
from spite.jit.decorators import Record, announcing_compiles
from spite.network.expert.architecture import EXPERT
from spite.network.learned.architecture import LEARNED
from spite.network.weights import Weights
from spite.runs.folder import chosen_folder
from spite.runs.manifest import MANIFEST, reading_fields
from spite.runs.matches import Match, play_matches
from spite.runs.run import Run
from spite.stats.summary import rate_fields
from spite.support.display import Block, Grid, for_json, frame, percent, rate_cells, write_csv
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.progress import progress_bar
from spite.support.values import choice, seed_number, whole_number
from spite.support.version import __version__
from spite.training.checkpoints import COLUMNS, STATE, Point, read_state, write_state
from spite.training.expert.trainer import ExpertTrainer
from spite.training.learned.trainer import LearnedTrainer
from spite.training.rounds import Schedule, Trainer
from spite.workers.workers import Workers, job_count

if TYPE_CHECKING:
    import pandas as pd

TRAINERS: dict[str, type[Trainer]] = {each.network.player: each for each in (ExpertTrainer, LearnedTrainer)}
GAMES_FOR_OWN_RULES = 64_000

_CURVE, _CHECKPOINTS = "curve.csv", "checkpoints"
_MOST_GAMES = 10**10
_ROUNDS_BETWEEN_CHECKPOINTS = 200
_FEWEST_CHECKPOINTS = 4
_TEST_DEALS = 1000


class Training(Run):
    """A finished or partial training run. Play its weights as ``expert:weights=PATH``."""

    _title = "Training a network"
    _outputs = (STATE, _CURVE, _CHECKPOINTS, *(f"{network}.weights" for network in TRAINERS))
    _types = {"games": int, "network": str}  # noqa: RUF012

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        with reading_fields(self.folder):
            self._games = whole_number("games", self.manifest["games"], 1)
            self._trainer = TRAINERS[choice("network", self.manifest["network"], tuple(TRAINERS))]
        self._points = read_state(self.folder)

    @property
    def finished(self) -> bool:
        return bool(self._points) and self._points[-1]["games"] >= self._games

    @property
    def weights(self) -> Path:
        """The file of the latest weights."""
        return _weights_file(self.folder, self._trainer)

    @property
    def agent(self) -> str:
        """The name of the agent that plays the latest weights."""
        return f"{self._trainer.network.player}:weights={self.weights}"

    @property
    def opponent(self) -> str:
        """The agent that the learning curve is measured against."""
        return self._trainer.opponent

    @property
    def curve(self) -> "pd.DataFrame":
        """A row a checkpoint: games and seconds so far, error in cards, win rate against the opponent."""
        return frame(self._points, COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        return {
            "weights": str(self.weights),
            "agent": self.agent,
            "opponent": self.opponent,
            "games": self._games,
            "curve": list(map(for_json, self._points)),
        }

    def blocks(self) -> list[Block]:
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
        missing = f"{self.weights} is missing. The same `spite train` command writes it again."
        return [
            f"Trained on {self._points[-1]['games']:,} of {self._games:,} games.",
            Grid(("games", "minutes", "error", f"against {self.opponent}", "95% interval"), rows, labels=0),
            f"Play it as {self.agent}" if self.weights.exists() else missing,
        ]


@announcing_compiles()
def train(
    *,
    games: int | None = None,
    rules: RulesLike | None = None,
    start_from: PathLike | None = None,
    network: str | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> Training:
    """Learn weights for ``expert`` from self-play. The same call with the same ``out`` resumes.

    With ``rules`` it plays only those, and starts from the shipped weights of ``expert``. Without, it plays
    a mix of rules and starts from those of ``learned``. ``start_from`` is a weights file of either network
    to start from instead. ``network="learned"`` trains the first network, from random weights.
    ``games`` is rounded up to whole rounds. The result does not depend on ``jobs``.
    """
    trainer = TRAINERS[choice("network", network or _network_in(out), tuple(TRAINERS))]
    rules = None if rules is None else Rules.load(rules)
    start = _start(trainer, rules, start_from)
    if games is None:
        games = trainer.default_games if rules is None else GAMES_FOR_OWN_RULES
    rounds = -(-whole_number("games", games, 1, _MOST_GAMES) // trainer.games_per_round)
    schedule, jobs = Schedule(seed_number(seed), rounds, rules, start), job_count(jobs)
    folder = chosen_folder(out, Training._kind, announce=progress)
    with Training.claimed(folder, _fields(trainer, schedule) | {"play_version": PLAY_VERSION}, {}):
        _run(folder, trainer, schedule, jobs, progress)
    return Training(folder)


def _network_in(out: PathLike | None) -> str:
    """A run that has begun goes on with its own network."""
    has_begun = out is not None and Path(out, MANIFEST).exists()
    return Training.manifest_in(str(out))["network"] if has_begun else EXPERT.player


def _start(trainer: type[Trainer], rules: Rules | None, path: PathLike | None) -> Weights | None:
    if trainer is LearnedTrainer:
        if rules is not None or path is not None:
            raise InputError(
                "the network of learned trains only from random weights, on its own mix of rules; "
                "to choose the rules or the start, train that of expert, in another folder"
            )
        return None
    return Weights.read(LEARNED if rules is None else EXPERT) if path is None else Weights.read_any(path)


def _fields(trainer: type[Trainer], schedule: Schedule) -> dict[str, Any]:
    """What decides the weights."""
    return {
        "network": trainer.network.player,
        "games": schedule.rounds * trainer.games_per_round,
        "seed": schedule.seed,
        "rules": schedule.rules and schedule.rules.to_dict(),
        "start_from": schedule.start and schedule.start.sha256,
    }


def _run(folder: Path, kind: type[Trainer], schedule: Schedule, jobs: int, progress: bool) -> None:
    learner, per_round = kind.new_learner(schedule), kind.games_per_round
    points = read_state(folder, learner)
    done = points[-1]["games"] // per_round if points else 0
    if points:  # They may have been lost or cut since.
        _write_outputs(folder, kind, _weights_of(kind, learner, schedule, points[-1]["games"]), points)
    if done >= schedule.rounds:
        return
    began = time.monotonic() - (points[-1]["seconds"] if points else 0)
    stride = max(min(_ROUNDS_BETWEEN_CHECKPOINTS, schedule.rounds // _FEWEST_CHECKPOINTS), 1)
    with (
        Workers(jobs=jobs) as workers,
        ThreadPoolExecutor(jobs) as threads,
        progress_bar(schedule.rounds * per_round, label="training", show=progress) as bar,
    ):
        trainer = kind(schedule, learner, threads)
        bar.skip(done * per_round)
        for number in range(done + 1, schedule.rounds + 1):
            trainer.play_round(number - 1)
            bar.update(per_round)
            if number % stride == 0 or number == schedule.rounds:
                point = {"games": number * per_round, "error": trainer.catch_up()}
                weights = _weights_of(kind, learner, schedule, number * per_round)
                point |= _test(kind, weights, workers, schedule, stride) | {
                    "seconds": time.monotonic() - began
                }
                points.append({name: point[name] for name in COLUMNS})
                _write_outputs(folder, kind, weights, points)
                # Last: until it is written, a resumed run makes the others again.
                write_state(folder, learner, points)
                bar.set_postfix_str(f"{percent(point['win_rate'])} against {kind.opponent}")


def _weights_of(trainer: type[Trainer], learner: Record, schedule: Schedule, games: int) -> Weights:
    chosen = {name: value for name in ("rules", "start_from") if (value := _fields(trainer, schedule)[name])}
    note = {"games": games, "seed": schedule.seed, "version": __version__, **chosen}
    return Weights.of(trainer.network, trainer.quantised(learner), note)


def _test(
    trainer: type[Trainer], weights: Weights, workers: Workers, schedule: Schedule, stride: int
) -> dict[str, float]:
    """A match on deals that training never uses. It is only reported, and steers nothing."""
    first = schedule.rounds * trainer.games_per_round
    deals = range(first, first + min(_TEST_DEALS, stride * trainer.games_per_round // 8))
    agent = BuiltIn(trainer.network.player).with_weights(weights)
    match = Match(agent, BuiltIn(trainer.opponent), schedule.rules or Rules(), deals, schedule.seed)
    rate = next(play_matches(workers, [match])).rate
    return rate_fields(rate) | {"test_games": rate.games}


def _weights_file(folder: Path, trainer: type[Trainer]) -> Path:
    return folder / f"{trainer.network.player}.weights"


def _write_outputs(folder: Path, trainer: type[Trainer], weights: Weights, points: list[Point]) -> None:
    (folder / _CHECKPOINTS).mkdir(exist_ok=True)
    write_atomically(folder / _CHECKPOINTS / f"{points[-1]['games']:011}.weights", weights.data)
    write_atomically(_weights_file(folder, trainer), weights.data)
    write_csv(folder / _CURVE, points)
