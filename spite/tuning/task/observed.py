"""What is known of real players: win rates, counts of games, or logs."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from spite.agents.base import Agent
from spite.agents.catalogue import BUILT_INS
from spite.agents.levels.level import SHIPPED_LEVELS, level_of
from spite.agents.naming import AgentLike, load_agent
from spite.engine.rules import Rules, RulesLike
from spite.jit.decorators import Array
from spite.support.errors import InputError, located, shown, suggestion
from spite.support.fields import plain_name
from spite.support.files import PathLike, no_such_file
from spite.support.progress import notice
from spite.support.values import real_number, whole_number
from spite.tuning.task.game_log import (
    LoggedGame,
    games_in_files,
    is_table_folder,
    table_games,
    with_quits_judged,
)
from spite.tuning.task.goals import Goal, Share, share_of
from spite.tuning.task.playtest_rows import ANSWERS, PlaytestRow
from spite.tuning.task.tuned_agent import TunedAgent

MAX_OPPONENTS = 30  # Each costs games of its own.
MAX_COUNT = 10**12
_ENCODING_HINT = "if its letters look wrong, save the file as CSV UTF-8"

# Agents with rates or counts, a log's path, "AGENT=RATE", or several of these.
ObservedLike = Mapping[Any, Share] | PathLike | Sequence[Mapping[Any, Share] | PathLike]

Tally = tuple[float, float]  # Points and games.


@dataclass(frozen=True)
class Log:
    name: str
    games: list[LoggedGame]
    is_of_table: bool = False


Source = Log | tuple[AgentLike, Share]  # The latter is an opponent with a rate or a count.


@dataclass
class Observation:
    """Real players' games against ``agent``. A bare rate has no games."""

    name: str
    agent: Agent
    rules: Rules
    bare_rate: float | None = None
    points: float = 0.0
    games: int = 0
    answers: Counter[str] = field(default_factory=Counter)  # To a playtest's question.

    @property
    def rate(self) -> float:
        return self.points / self.games if self.bare_rate is None else self.bare_rate


@dataclass(frozen=True)
class PlayerRecords:
    """A row for each different record, and a column for each opponent."""

    points: Array
    games: Array
    players: Array  # How many have that record.


@dataclass
class Observed:
    opponents: list[Observation] = field(default_factory=list)
    # Counted games, by the player's id (empty if unknown) and the opponent's place in the list.
    tallies: dict[tuple[str, int], Tally] = field(default_factory=dict)
    quits: dict[tuple[str, int], Tally] = field(default_factory=dict)  # The part of those that was quit.

    @property
    def games(self) -> int:
        return sum(each.games for each in self.opponents)

    def add(
        self, place: int, points: float, games: int = 1, player: str = "", *, was_quit: bool = False
    ) -> None:
        self.opponents[place].points += points
        self.opponents[place].games += games
        for tallies in (self.tallies, self.quits) if was_quit else (self.tallies,):
            earlier_points, earlier_games = tallies.get((player, place), (0.0, 0.0))
            tallies[player, place] = (earlier_points + points, earlier_games + games)

    def records(self, *, with_quits: bool = True) -> PlayerRecords:
        """A game of an unknown player counts as the only game of a player of its own."""
        by_player: dict[str, dict[int, Tally]] = defaultdict(dict)
        left_out = {} if with_quits else self.quits
        for (player, place), (points, games) in self.tallies.items():
            quit_points, quit_games = left_out.get((player, place), (0, 0))
            if games > quit_games:
                by_player[player][place] = (points - quit_points, games - quit_games)
        unknown = by_player.pop("", {})
        alike = Counter(tuple(sorted(tallies.items())) for tallies in by_player.values())
        weights: dict[tuple[tuple[int, Tally], ...], float] = defaultdict(float, alike)
        for place, each in enumerate(self.opponents):
            weight = 0 if each.games else self.weight_of(each)
            points, games = unknown.get(place, (each.rate * weight, weight))
            weights[((place, (1.0, 1.0)),)] += points
            weights[((place, (0.0, 1.0)),)] += games - points
        tallies = np.zeros((len(weights), len(self.opponents), 2))
        for row, record in enumerate(sorted(weights)):
            for index, tally in record:
                tallies[row, index] = tally
        return PlayerRecords(
            tallies[..., 0], tallies[..., 1], np.array([weights[key] for key in sorted(weights)])
        )

    def weight_of(self, opponent: Observation) -> float:
        """Beside counted games, a bare rate weighs as much as the average opponent."""
        return opponent.games or self.games / sum(each.games > 0 for each in self.opponents)

    def fields(self) -> dict[str, Any]:
        opponents = {
            each.name: {"rate": each.rate, "rules": each.rules.to_dict(), **each.agent.identity()}
            | ({"games": each.games} if each.games else {})
            | ({"answers": {answer: each.answers[answer] for answer in ANSWERS}} if each.answers else {})
            for each in self.opponents
        }
        if not self.games:
            return {"observed": opponents, "log": None}
        content = repr([array.round(6).tolist() for array in vars(self.records()).values()])
        log = {"games": self.games, "players": len({player for player, _ in self.tallies if player})}
        return {"observed": opponents, "log": log | {"sha256": hashlib.sha256(content.encode()).hexdigest()}}


@dataclass
class Opponents:
    """Whom the names of the observations stand for, and under which rules people met them."""

    given: Mapping[str, AgentLike | float]
    tuned: TunedAgent
    goals: Sequence[Goal]
    rules: RulesLike
    payoff: int | None

    def __post_init__(self) -> None:
        if not isinstance(self.given, Mapping):
            raise InputError(f"opponents must map names to agents, not {shown(self.given)}")
        self._agents = {plain_name(name): self._load(name, agent) for name, agent in self.given.items()}
        self._used: set[str] = set()

    def explains(self, name: str) -> bool:
        return plain_name(name) in self._agents

    def met(self, name: AgentLike, rules: Rules | int | None = None) -> Observation:
        key = plain_name(name) if isinstance(name, str) else ""
        if key in SHIPPED_LEVELS and key not in self._agents and not self.tuned.is_skill:
            raise InputError(
                f"{key} may be your level or the built-in one. For yours, give its {self.tuned.range.name} "
                f"with --opponent {key}=VALUE, and for the built-in one add --opponent {key}={key}"
            )
        self._used.add(key)
        agent = self._agents.get(key) or load_agent(name)
        usual = self._usual_rules(agent, key)
        played = rules if isinstance(rules, Rules) else Rules.load(usual, payoff=rules)
        return Observation(agent.name, agent, played)

    def met_in(self, game: LoggedGame) -> Observation:
        """A playtest's row and a game at the table say who the opponent was, if it was a built-in agent."""
        name, row = game.opponent, game.playtest
        if row and row.agent:
            self._used.add(plain_name(name))
            return Observation(name, row.agent.named(name), row.rules)
        if game.agent and not self.explains(name):
            assert isinstance(game.rules, Rules)
            return Observation(name, game.agent, game.rules)
        if row and not self.explains(name):
            raise InputError(
                f"{shown(name)} does not play as the agent that its row names. If it was tuned with weights "
                "of your own, export that run as levels.json, and add --opponent NAME=levels.json:NAME"
            )
        # A log is data, so it may name a built-in agent, but never a file or a program.
        if not self.explains(name) and plain_name(name.partition(":")[0]) not in BUILT_INS:
            levels = [kind for kind in BUILT_INS if level_of(load_agent(kind))]
            hint = _ENCODING_HINT if "\\x" in name else suggestion(name, [*self.given, *levels])
            raise InputError(
                f"unknown opponent {shown(name)}: say who it is with --opponent NAME=AGENT, or {hint}"
            )
        return self.met(name, game.rules)

    def check_all_used(self) -> None:
        for name in self.given:
            if plain_name(name) not in self._used:
                raise InputError(f"the opponent {name!r} is in nothing that was observed")

    def _usual_rules(self, agent: Agent, key: str) -> Rules:
        """People meet a level under its own rules."""
        if level := level_of(agent):
            return level.rules
        goals = {plain_name(goal.name): goal.rules for goal in self.goals}
        return goals[key] if key in goals else Rules.load(self.rules, payoff=self.payoff)

    def _load(self, name: str, given: Any) -> Agent:
        with located(f"opponent {name}"):
            try:
                value = real_number("its value", given)
            except InputError:
                return load_agent(given).named(name)
            dial = self.tuned.range
            number = whole_number(dial.name, value) if dial.whole else value
            return self.tuned.agent.with_params(**{dial.name: number}).named(name)


def read_sources(given: ObservedLike | None, columns: Mapping[str, str]) -> Iterator[Source]:
    sources = list(_sources(given))
    if not isinstance(columns, Mapping):
        raise InputError(f"columns must map the names of columns to headings, not {shown(columns)}")
    files = [source for source in sources if isinstance(source, Path) and not is_table_folder(source)]
    if columns and not files:
        raise InputError("--column names the headings of a CSV file; give one with --observed")
    for source in sources:
        if not isinstance(source, Path):
            yield source
        elif source not in files:
            yield Log(str(source), list(table_games(source)), is_of_table=True)
        elif source is files[0]:  # They are read together, since a game may be in several.
            yield Log(", ".join(map(str, files)), list(with_quits_judged(games_in_files(files, columns))))


def playtest_rows_in(sources: Iterable[Source]) -> list[PlaytestRow]:
    logs = [source for source in sources if isinstance(source, Log)]
    return [game.playtest for log in logs for game in log.games if game.playtest]


def observed_in(sources: Iterable[Source], opponents: Opponents) -> Observed:
    observed = Observed()
    for source in sources:
        if isinstance(source, Log):
            _add_log(observed, source, opponents)
        else:
            _add_figure(observed, opponents.met(source[0]), source[1])
    opponents.check_all_used()
    names = Counter(each.name for each in observed.opponents)
    for number, each in enumerate(observed.opponents, 1):
        if names[each.name] > 1:
            same = [other for other in observed.opponents if other.agent.name == each.agent.name]
            is_enough = sum(other.rules.payoff == each.rules.payoff for other in same) == 1
            each.name += f" on piles of {each.rules.payoff}" if is_enough else f" #{number}"
    return observed


def _sources(given: object) -> Iterator[Path | tuple[Any, Share]]:
    if isinstance(given, Mapping):
        yield from given.items()
    elif isinstance(given, list | tuple):
        yield from (source for each in given for source in _sources(each))
    elif isinstance(given, str) and "=" in given and not os.path.exists(given):  # noqa: PTH110 - It may be long.
        name, _, figure = map(str.strip, given.rpartition("="))
        yield name, figure
    elif isinstance(given, str | os.PathLike):
        if not os.path.exists(given):  # noqa: PTH110
            raise InputError(
                f"observed takes AGENT=RATE, AGENT=WINS/GAMES or a log: {no_such_file(Path(given))}"
            )
        yield Path(given)
    elif given is not None:
        raise InputError(f"observed takes agents with win rates, or the path of a log, not {shown(given)}")


def _add_figure(observed: Observed, met: Observation, figure: Share) -> None:
    place = len(observed.opponents)
    if _place_of(observed, met) < place:
        raise InputError(f"observed names {met.name!r} twice")
    if isinstance(figure, str) and "/" in figure:
        wins, _, total = figure.partition("/")
        games = whole_number(f"the games observed against {met.name}", total, 1, MAX_COUNT)
        observed.add(place, real_number(f"the wins observed against {met.name}", wins, 0, games), games)
    else:
        met.bare_rate = share_of(f"the win rate observed against {met.name}", figure)


def _add_log(observed: Observed, log: Log, opponents: Opponents) -> None:
    before, places, left_out = observed.games, {}, Counter[str]()
    for game in log.games:
        # At the table people try all sorts of opponents, so an unknown one is no mistake.
        if log.is_of_table and not (game.agent or opponents.explains(game.opponent)):
            left_out[game.opponent] += 1
            continue
        row = game.playtest
        if (key := (game.opponent, game.rules, game.agent, row and row.fingerprint)) not in places:
            with located(game.place):
                places[key] = _place_of(observed, opponents.met_in(game))
                if observed.opponents[places[key]].bare_rate is not None:
                    raise InputError(f"observed has a rate for {game.opponent!r} as well as games")
        observed.add(places[key], game.points, player=game.player, was_quit=game.was_quit)
        if row and row.answer:
            observed.opponents[places[key]].answers[row.answer] += 1
    for name, count in left_out.items():
        notice(f"Left out {count:,} of the table's games, against {name!r}; name it with --opponent.")
    if observed.games == before:
        raise InputError(f"{log.name}: holds no game that can be used")


def _place_of(observed: Observed, met: Observation) -> int:
    """Its place in the list, to which it is added if it is new."""
    for place, each in enumerate(observed.opponents):
        if (each.name, each.rules) == (met.name, met.rules) and each.agent.identity() == met.agent.identity():
            return place
    if len(observed.opponents) == MAX_OPPONENTS:
        raise InputError(f"over the limit of {MAX_OPPONENTS} observed opponents, counting each size of pile")
    observed.opponents.append(met)
    return len(observed.opponents) - 1
