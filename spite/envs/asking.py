"""Asking an agent of any kind for its moves in some of an environment's games."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

import numpy as np

from spite.agents.base import Agent, Fault
from spite.agents.batched import BatchPlayer, Inputs
from spite.agents.compiled import CompiledAgent
from spite.agents.observer import BATCH_GAMES, OBSERVER, observe
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.rules import Rules
from spite.envs.stepping import NONE_FAILED, first_illegal
from spite.jit.decorators import Array, Record, kernel
from spite.jit.native import address_of, call_at, new_record, record_reader
from spite.search.afterstate import CARD
from spite.search.planner import PLANNER
from spite.search.searcher import searcher_of
from spite.search.shortlist import best_value
from spite.support.errors import IllegalMove, InputError, SpiteError

NO_MOVE_PLANNED = -1
_planner_at = record_reader(PLANNER)


class Games(NamedTuple):
    """Some ``rows`` of an environment's ``records``. The seed and the deals give the agents their seeds."""

    records: Array
    deals: Array
    seed: int
    rows: Array

    def only(self, wanted: Array) -> "Games":
        """``wanted`` has a flag for every record."""
        return self._replace(rows=self.rows[wanted[self.rows]])


@contextmanager
def blaming(agent: Agent) -> Iterator[None]:
    """In training an agent's fault is an error, since forfeits would teach the learner the wrong thing."""
    try:
        yield
    except (Fault, IllegalMove) as error:
        raise SpiteError(f"{agent.name} failed: {error}") from error


class BatchAsker:
    """Asks a policy that takes many games at once."""

    def __init__(self, agent: Agent, rules: Rules) -> None:
        self.player = cast(BatchPlayer, agent.new_player())
        self.player.check(rules)
        self._inputs, self._observer = Inputs(BATCH_GAMES, rules.players), new_record(OBSERVER)

    def actions(self, games: Games) -> Array:
        records, deals, seed, rows = games
        inputs, actions = self._inputs, np.empty(len(rows), np.int64)
        arrays = inputs.observations, inputs.masks, inputs.chances
        for first in range(0, len(rows), BATCH_GAMES):
            some = rows[first : first + BATCH_GAMES]
            _observe_games((records, deals, some), seed, self._observer, arrays)
            shown = np.arange(BATCH_GAMES) % len(some)
            actions[first : first + BATCH_GAMES] = self.player.actions(inputs, shown)[: len(some)]
        return actions


@kernel
def _observe_games(work: tuple[Array, ...], seed: int, observer: Record, inputs: tuple[Array, ...]) -> None:
    games, deals, rows = work
    observations, masks, chances = inputs
    for place in range(len(rows)):
        view = games[rows[place]]["view"]
        observer["seed"] = agent_seed(seed, deals[rows[place]], view["seat"])
        chances[place] = observe(view, observer, observations[place], masks[place])


class Teacher:
    """Says what an agent would do in positions that it did not play up to."""

    def __init__(self, agent: Agent, rules: Rules) -> None:
        if agent.cheats:
            raise InputError(f"{agent.name} cannot be the teacher: it looks at the hidden cards")
        self._agent, self._rules = agent, rules
        self._planner = agent.new_planner() if isinstance(agent, CompiledAgent) else None
        self._batches = BatchAsker(agent, rules) if agent.is_batched else None

    def labels(self, games: Games) -> tuple[Array, Array]:
        """Its action and its value in all the games."""
        with blaming(self._agent):
            actions, values = self._answers(games)
            if (index := first_illegal(games.records, actions)) != NONE_FAILED:
                raise Fault(f"chose the illegal action {actions[index]} in game {index}")
        return actions, values

    def _answers(self, games: Games) -> tuple[Array, Array]:
        actions, values = np.empty(len(games.rows), np.int64), np.full(len(games.rows), np.nan, np.float32)
        if self._planner:
            searcher = searcher_of(self._planner)
            address = address_of(searcher.record) if searcher else 0
            _first_moves(games[:2], games.seed, self._planner.record, address, (actions, values))
        elif self._batches:
            with self._batches.player.seated():
                actions = self._batches.actions(games)
        else:
            actions[:] = list(self._one_by_one(games))
        return actions, values

    def _one_by_one(self, games: Games) -> Iterator[int]:
        player = self._agent.new_player()
        try:
            with player.seated():
                for record, deal in zip(games.records, games.deals.tolist(), strict=True):
                    seat = int(record["view"]["seat"])
                    player.start(self._rules, seat, agent_seed(games.seed, deal, seat))
                    yield parse_move(player.move_in(Game.from_record(self._rules, record), []))
        finally:
            player.close()


@kernel
def _first_moves(
    work: tuple[Array, ...], seed: int, planner: Record, searcher: int, labels: tuple[Array, ...]
) -> None:
    games, deals = work
    actions, values = labels
    for index in range(len(games)):
        view = games[index]["view"]
        planner["seed"] = agent_seed(seed, deals[index], view["seat"])
        count = call_at(planner["policy"], view, planner)
        actions[index] = int(np.int64(planner["plan"][0])) if count > 0 else NO_MOVE_PLANNED
        if searcher:
            values[index] = best_value(_planner_at(searcher)) / CARD
