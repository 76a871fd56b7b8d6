"""Asking an agent of any kind for its moves in some of an environment's games."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import cast

import numpy as np

from spite.agents.base import Agent, Fault, Player
from spite.agents.batched import BatchPlayer, Inputs
from spite.agents.compiled import CompiledAgent
from spite.agents.observer import BATCH_GAMES, OBSERVER, observe
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.rules import Rules
from spite.engine.state import IN_PLAY
from spite.envs.stepping import NO_ACTION, NONE_FAILED, plan_in, play_each, resign_if_illegal
from spite.jit.decorators import Array, Record, kernel
from spite.jit.native import address_of, new_record, record_reader
from spite.search.afterstate import CARD
from spite.search.planner import PLANNER
from spite.search.searcher import searcher_of
from spite.search.shortlist import best_value
from spite.support.errors import IllegalMove, InputError, SpiteError

_planner_at = record_reader(PLANNER)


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

    def actions(self, slots: Array, rows: Array) -> Array:
        inputs, actions = self._inputs, np.empty(len(rows), np.int64)
        arrays = inputs.observations, inputs.masks, inputs.chances
        for first in range(0, len(rows), BATCH_GAMES):
            some = rows[first : first + BATCH_GAMES]
            _observe_rows(slots, some, self._observer, arrays)
            shown = np.arange(BATCH_GAMES) % len(some)
            actions[first : first + BATCH_GAMES] = self.player.actions(inputs, shown)[: len(some)]
        return actions

    def reply(self, slots: Array, rows: Array) -> None:
        """Play on in these rows until the learner is to move or the game is over."""
        endings, seats, learners = slots["game"]["ending"], slots["game"]["view"]["seat"], slots["learner"]
        with self.player.seated():
            while len(rows := rows[(endings[rows] == IN_PLAY) & (seats[rows] != learners[rows])]):
                actions = self.actions(slots, rows)
                if (place := play_each(slots, rows, actions)) != NONE_FAILED:
                    raise Fault(f"chose the illegal action {actions[place]} in game {rows[place]}")


@kernel
def _observe_rows(slots: Array, rows: Array, observer: Record, inputs: tuple[Array, ...]) -> None:
    observations, masks, chances = inputs
    for place in range(len(rows)):
        slot = slots[rows[place]]
        observer["seed"] = agent_seed(slot["seed"], slot["deal"], slot["game"]["view"]["seat"])
        chances[place] = observe(slot["game"]["view"], observer, observations[place], masks[place])


class Teacher:
    """Says what an agent would do in positions that it did not play up to."""

    def __init__(self, agent: Agent, rules: Rules) -> None:
        if agent.cheats:
            raise InputError(f"{agent.name} cannot be the teacher: it looks at the hidden cards")
        self._agent, self._rules = agent, rules
        self._planner = agent.new_planner() if isinstance(agent, CompiledAgent) else None
        self._batches = BatchAsker(agent, rules) if agent.is_batched else None

    def labels(self, slots: Array) -> tuple[Array, Array]:
        """Its action and its value in all the games."""
        actions, values = np.empty(len(slots), np.int64), np.full(len(slots), np.nan, np.float32)
        with blaming(self._agent):
            if self._planner:
                searcher = searcher_of(self._planner)
                address = address_of(searcher.record) if searcher else 0
                _first_moves(slots, self._planner.record, address, actions, values)
            elif self._batches:
                with self._batches.player.seated():
                    actions = self._batches.actions(slots, np.arange(len(slots)))
            else:
                with closing(self._agent.new_player()) as player, player.seated():
                    actions[:] = [self._first_move(player, slot) for slot in slots]
            if (index := resign_if_illegal(slots, actions.copy())) != NONE_FAILED:
                raise Fault(f"chose the illegal action {actions[index]} in game {index}")
        return actions, values

    def _first_move(self, player: Player, slot: Record) -> int:
        seat = int(slot["game"]["view"]["seat"])
        player.start(self._rules, seat, agent_seed(int(slot["seed"]), int(slot["deal"]), seat))
        return parse_move(player.move_in(Game.from_record(self._rules, slot["game"]), []))


@kernel
def _first_moves(slots: Array, planner: Record, searcher: int, actions: Array, values: Array) -> None:
    for index in range(len(slots)):
        actions[index] = (
            int(np.int64(planner["plan"][0])) if plan_in(slots[index], planner) > 0 else NO_ACTION
        )
        if searcher:
            values[index] = best_value(_planner_at(searcher)) / CARD
