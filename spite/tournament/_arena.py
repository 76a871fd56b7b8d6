"""Playing given games between given agents, in one thread."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from spite._errors import SpiteError
from spite._jit import Record
from spite._native import address_of, new_record
from spite._rules import Rules
from spite.agents._base import Agent, History, Player
from spite.agents._compiled import CompiledAgent, Mind
from spite.engine._chance import agent_seed
from spite.engine._deal import deal
from spite.engine._game import Game
from spite.engine._moves import NOTATION, parse_move
from spite.engine._play import FORESEEN
from spite.engine._state import new_game
from spite.tournament._loop import LOOP, play_rows, write_result

DEFAULT_MOVE_TIMEOUT = 10.0


class Stopped(SpiteError):
    """The arena was told to stop before it had played all its rows."""


@dataclass(frozen=True)
class Forfeit:
    game: int
    seat: int
    agent: int
    cause: str
    output: str = ""  # The end of the agent's own error output.


@dataclass
class Played:
    """What a call of ``Arena.play`` gave, besides the results that it wrote into its rows."""

    moves: dict[int, bytes] = field(default_factory=dict)  # By game number, a byte a move.
    forfeits: list[Forfeit] = field(default_factory=list)


class Arena:
    """Agents ready to play under one set of rules. An agent that cannot start raises here."""

    def __init__(
        self, rules: Rules, agents: Sequence[Agent], *, move_timeout: float = DEFAULT_MOVE_TIMEOUT
    ) -> None:
        self._rules, self._agents, self._move_timeout = rules, agents, move_timeout
        self._record = new_game(rules)
        self._loop = new_record(LOOP)
        self._minds: dict[int, Mind] = {}
        self._players: dict[tuple[int, int], Player] = {}
        self._addresses = np.zeros(len(agents), np.int64)
        for index, agent in enumerate(agents):
            if isinstance(agent, CompiledAgent):
                self._minds[index] = mind = agent._mind()
                mind.record["peeks_at"] = address_of(self._record) if agent._cheats else 0
                self._addresses[index] = address_of(mind.record)

    def play(self, rows: np.ndarray, seed: int, record: Collection[int] = ()) -> Played:
        """Play an array of ROW and fill in its results. Keep the moves of the games in ``record``."""
        played = Played()
        compiled = self._addresses[rows["agents"][:, : self._rules.players]].all(axis=1)
        by_hand = ~compiled | np.isin(rows["game"], list(record))
        self._loop["seed"], self._loop["done"] = seed, 0
        for end in [*np.flatnonzero(by_hand).tolist(), len(rows)]:
            if self._loop["done"] < end:
                play_rows(self._record, self._addresses, rows[:end], self._loop)
            if self._loop["stop"]:
                raise Stopped("the games were stopped")
            if end < len(rows):
                moves = self._play_by_hand(rows[end], seed)
                if int(rows[end]["game"]) in record:
                    played.moves[int(rows[end]["game"])] = moves
                self._loop["done"] += 1
        return played

    def stop(self) -> None:
        """Make ``play`` raise Stopped soon. Any thread may call this."""
        self._loop["stop"] = 1

    def close(self) -> None:
        for player in self._players.values():
            player.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _play_by_hand(self, row: Record, seed: int) -> bytes:
        deal(self._record, seed, int(row["deal"]))
        game = Game._of(self._rules, self._record)
        agents = row["agents"][: self._rules.players].tolist()
        seeds = [agent_seed(seed, int(row["game"]), seat) for seat in range(len(agents))]
        players = {}
        for seat, agent in enumerate(agents):
            if agent not in self._minds:
                key = (agent, agents[:seat].count(agent))
                if key not in self._players:
                    self._players[key] = self._agents[agent]._player()
                players[seat] = self._players[key]
                players[seat].start(self._rules, seat, seeds[seat])
        moves = bytearray()
        history: History = []
        told = dict.fromkeys(players, 0)
        while (seat := game.to_move) is not None:
            if seat in players:
                plan = [
                    parse_move(players[seat].move(game.view(), game.legal_moves(), history[told[seat] :]))
                ]
                told[seat] = len(history)
            else:
                plan = self._minds[agents[seat]].plan(self._record["view"], seeds[seat])
            for move in plan:
                status = game._play(move)
                moves.append(move)
                history.append({"seat": seat, "move": NOTATION[move]})
                if status != FORESEEN:
                    break
        for player in players.values():
            player.end(game.result)
        write_result(self._record, row)
        row["moves"] = len(moves)
        return bytes(moves)
