"""Training a network in a folder, from checkpoint to checkpoint."""

import time
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from spite.agents.base import Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.naming import AgentLike, load_agent
from spite.arena.supervisor import ArenaSupervisor
from spite.arena.watch import Watch
from spite.engine.rules import Rules, RulesLike
from spite.engine.seeds import seed_for
from spite.network.architecture import Architecture
from spite.network.expert.architecture import EXPERT
from spite.network.lanes import UNITS
from spite.network.learned.architecture import LEARNED
from spite.network.weights import Weights
from spite.runs.manifest import MANIFEST
from spite.runs.matches import Match, play_matches
from spite.runs.run import Claim
from spite.stats.summary import rate_fields
from spite.support.display import percent, write_csv
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.progress import progress_bar
from spite.support.timeouts import DEFAULT_MOVE_TIMEOUT
from spite.support.values import choice, seed_number, whole_number
from spite.support.version import __version__
from spite.training.learner import Learner
from spite.training.replies import Comparison, compared
from spite.training.rounds import GAMES_PER_ROUND, Schedule, Trainer
from spite.training.training import (
    CHECKPOINTS,
    COLUMNS,
    CURVE,
    CURVE_OPPONENTS,
    METHOD,
    NETWORKS,
    Point,
    Training,
    read_state,
    write_state,
)
from spite.workers.options import SlowOptions
from spite.workers.workers import Workers

_RANDOM = "random"
_GAMES_FOR_A_MIX, _GAMES_FOR_OWN_RULES, _MOST_GAMES = 716_800, 64_000, 10**10
_MOST_ROUNDING = 64
_ROUNDS_BETWEEN_CHECKPOINTS = 200
_FEWEST_CHECKPOINTS = 4
# A match has a deal for so many of the games that it follows, so that it is the smaller part of the work.
_GAMES_A_TEST_DEAL = 8
_MOST_CURVE_DEALS, _MOST_COMPARISON_DEALS = 1000, 5000


def train(
    *,
    games: int | None = None,
    rules: RulesLike | None = None,
    against: AgentLike | None = None,
    start_from: PathLike | None = None,
    network: str | None = None,
    units: int | None = None,
    rounding: int = 1,
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Training:
    """Learn weights for ``expert``, or for another ``network``. The same call with the same ``out`` resumes.

    It plays itself, or learns a reply to the agent that it is set ``against``. Given that or ``rules``, it
    starts from the network's shipped weights, and keeps its start if that does better. Otherwise it plays a
    mix of rules, and starts ``expert`` from the weights of ``learned``, and ``learned`` from random ones.
    ``start_from`` is a weights file of either network, the name of one, or ``"random"``. Fewer ``units`` and
    a coarser ``rounding`` make a smaller file. ``games`` is rounded up to whole rounds. The result does not
    depend on ``jobs``.
    """
    if not network and out is not None and Path(out, MANIFEST).exists():  # It goes on with its own.
        network = Training.manifest_in(out)["network"]
    architecture = NETWORKS[choice("network", network or EXPERT.player, tuple(NETWORKS))]
    opponent = None if against is None else load_agent(against)
    if opponent and opponent.cheats:
        raise InputError(f"{opponent.name} cannot be trained against: it looks at the hidden cards")
    own_rules = (
        None if rules is None and against is None else Rules.load("classic" if rules is None else rules)
    )
    start = _start(architecture, own_rules, start_from)
    if games is None:
        games = _GAMES_FOR_A_MIX if own_rules is None else _GAMES_FOR_OWN_RULES
    if units is None:
        units = start.units if start else UNITS
    schedule = Schedule(
        network=architecture,
        units=whole_number("units", units, 1, UNITS),
        rounding=whole_number("rounding", rounding, 1, _MOST_ROUNDING),
        start=start,
        rules=own_rules,
        against=opponent,
        seed=seed_number(seed),
        rounds=-(-whole_number("games", games, 1, _MOST_GAMES) // GAMES_PER_ROUND),
    )
    workers = Workers(jobs=jobs, move_timeout=move_timeout, **slow)
    setup = _match(schedule, BuiltIn(architecture.player), "curve", 1).order().setup
    claim = Claim(_fields(schedule), {"against_name": opponent and opponent.name})
    with Training.playing(workers, setup, claim, out=out, label="training", progress=progress) as folder:
        _Session(folder, schedule, workers).finish(progress)
    return Training(folder)


def _start(network: Architecture, rules: Rules | None, given: PathLike | None) -> Weights | None:
    if given is None:
        given = network.player if rules else LEARNED.player if network is EXPERT else _RANDOM
    if given == _RANDOM:
        return None
    return Weights.read(NETWORKS[str(given)]) if given in NETWORKS else Weights.read_any(given)


def _fields(schedule: Schedule) -> dict[str, Any]:
    """What decides the weights."""
    return {
        "method": METHOD,
        "network": schedule.network.player,
        "units": schedule.units,
        "rounding": schedule.rounding,
        "games": schedule.rounds * GAMES_PER_ROUND,
        "seed": schedule.seed,
        "rules": schedule.rules and schedule.rules.to_dict(),
        "against": schedule.against and schedule.against.identity(),
        "start_from": schedule.start and schedule.start.sha256,
    }


def _match(schedule: Schedule, agent: Agent, purpose: str, deals: int) -> Match:
    """Its deals are no practice deals. Nothing is learnt from it."""
    opponent = schedule.against or BuiltIn(CURVE_OPPONENTS[schedule.network.player])
    return Match(agent, opponent, schedule.rules or Rules(), range(deals), seed_for(schedule.seed, purpose))


class _Session:
    """A training from its last checkpoint on."""

    def __init__(self, folder: Path, schedule: Schedule, workers: Workers) -> None:
        self._folder, self._schedule, self._workers = folder, schedule, workers
        self._learner = Learner(schedule.network, schedule.units, schedule.start, schedule.seed)
        self._player = BuiltIn(schedule.network.player)
        self._start = self._learner.quantised(schedule.rounding)
        self._points = read_state(folder, self._learner.state)
        self._began = time.monotonic() - (self._points[-1]["seconds"] if self._points else 0)
        self._stride = max(min(_ROUNDS_BETWEEN_CHECKPOINTS, schedule.rounds // _FEWEST_CHECKPOINTS), 1)

    def finish(self, progress: bool) -> None:
        schedule, points = self._schedule, self._points
        if points:  # Its outputs may have been lost or cut since.
            self._write_outputs()
        elif schedule.against:  # The curve of a reply begins with what it has to beat.
            self._checkpoint(0, 0.0)
        done = points[-1]["games"] // GAMES_PER_ROUND if points else 0
        if done >= schedule.rounds:
            return
        options = self._workers.options
        supervisor = ArenaSupervisor(Watch(), options.move_timeout, options.retries, self._workers.ledger)
        with (
            closing(Trainer(schedule, self._learner, options.jobs, supervisor)) as trainer,
            progress_bar(schedule.rounds * GAMES_PER_ROUND, label="training", show=progress) as bar,
        ):
            bar.skip(done * GAMES_PER_ROUND)
            for number in range(done + 1, schedule.rounds + 1):
                trainer.play_round(number - 1)
                bar.update(GAMES_PER_ROUND)
                if number % self._stride == 0 or number == schedule.rounds:
                    point = self._checkpoint(number, trainer.catch_up())
                    bar.set_postfix_str(f"wins {percent(point['win_rate'])}")

    def _weights(self, games: int) -> Weights:
        schedule, fields = self._schedule, _fields(self._schedule)
        chosen = {name: fields[name] for name in ("rules", "against", "start_from") if fields[name]}
        note = {"games": games, "seed": schedule.seed, "version": __version__, **chosen}
        record = self._learner.quantised(schedule.rounding) if games else self._start
        return Weights.of(schedule.network, record, note, schedule.units)

    def _checkpoint(self, rounds: int, error: float) -> Point:
        schedule, games = self._schedule, rounds * GAMES_PER_ROUND
        agent = self._player.with_weights(self._weights(games))
        deals = min(self._stride * GAMES_PER_ROUND // _GAMES_A_TEST_DEAL, _MOST_CURVE_DEALS)
        (test,) = play_matches(self._workers, [_match(schedule, agent, "curve", deals)])
        point: Point = {"games": games, "seconds": time.monotonic() - self._began, "error": error}
        point |= rate_fields(test.rate) | {"test_games": test.rate.games}
        if schedule.rules and rounds == schedule.rounds:
            point["comparison"] = self._comparison(agent, games)
        self._points.append(point)
        self._write_outputs()
        # Last: until it is written, a resumed run makes the others again.
        write_state(self._folder, self._learner.state, self._points)
        return point

    def _comparison(self, trained: Agent, games: int) -> Comparison:
        """Training adds noise too. So the result is the better of its start and its end, on other deals."""
        start = self._player.with_weights(self._weights(0))
        deals = min(games // _GAMES_A_TEST_DEAL, _MOST_COMPARISON_DEALS)

        def played(purpose: str, *agents: Agent) -> Comparison:
            matches = [_match(self._schedule, agent, purpose, deals) for agent in agents]
            return compared(*play_matches(self._workers, matches))

        gain = played("choice", trained, start)["difference"]
        keeps_start = (gain["win_rate"], gain["lead"]) <= (0, 0)
        kept = start if keeps_start else trained
        comparison = played("comparison", kept, self._player) if self._schedule.against else {}
        return comparison | {"choice": gain, "keeps_start": keeps_start}

    def _write_outputs(self) -> None:
        folder, last = self._folder, self._points[-1]
        latest = self._weights(last["games"])
        kept = self._weights(0) if last.get("comparison", {}).get("keeps_start") else latest
        (folder / CHECKPOINTS).mkdir(exist_ok=True)
        write_atomically(folder / CHECKPOINTS / f"{last['games']:011}.weights", latest.data)
        write_atomically(folder / f"{self._player.kind}.weights", kept.data)
        write_csv(folder / CURVE, [{name: point[name] for name in COLUMNS} for point in self._points])
