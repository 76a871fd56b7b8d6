"""``spite check``: does an agent play legally, repeat itself, and see what is plain to see?"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Fault
from spite.agents.naming import AgentLike, load_agent
from spite.arena.arena import Arena
from spite.arena.loop import ROW
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.checking.tactics import TACTICS
from spite.engine.board import board_text
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.rules import Rules, RulesLike
from spite.support.display import duration
from spite.support.values import seed_number, whole_number
from spite.workers.options import SlowOptions
from spite.workers.workers import Workers

MAX_CHECK_GAMES = 10_000
_OPPONENT = "greedy"
_NOT_TRIED = "not tried"

Moves = dict[int, bytes]  # By game.


@dataclass(frozen=True)
class Finding:
    """Something that went wrong, with the ``board`` that the agent saw and the end of its error output."""

    title: str
    detail: str
    board: str = ""
    output: str = ""

    def __str__(self) -> str:
        parts = [self.detail, self.board, self.output and f"Its error output ends:\n{self.output}"]
        body = "\n\n".join(filter(None, parts))
        return "\n".join([self.title, *(f"    {line}".rstrip() for line in body.split("\n"))])


@dataclass(frozen=True, repr=False)
class Check:
    """What ``check_agent`` found. Print it. Missed tactics show weak play, and do not fail the check.

    The games stop at the first ``forfeit``, and so do the tactics. ``games`` and ``tactics`` count those
    that were played through.
    """

    agent: str
    games: int
    forfeit: Finding | None
    difference: Finding | None
    seconds_per_move: float | None
    tactics: int
    misses: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return self.forfeit is None and self.difference is None

    def to_dict(self) -> dict[str, Any]:
        return {"passed": self.passed, **asdict(self)}

    def __repr__(self) -> str:
        ok = f"ok in {self.games} game{'s' * (self.games != 1)}" if self.games else _NOT_TRIED
        tactics = f"{self.tactics - len(self.misses)} of {self.tactics}" if self.tactics else _NOT_TRIED
        speed = _NOT_TRIED if self.seconds_per_move is None else duration(self.seconds_per_move)
        summary = [
            self.agent,
            f"  legal moves            {'FAILED' if self.forfeit else ok}",
            f"  same seed, same moves  {'FAILED' if self.difference else ok}",
            f"  time per move          {speed}",
            f"  tactics                {tactics}",
        ]
        findings = filter(None, [self.forfeit, self.difference, *self.misses])
        return "\n\n".join(["\n".join(summary), *map(str, findings)])


def check_agent(
    agent: AgentLike,
    *,
    rules: RulesLike = "classic",
    games: int = 10,
    seed: int = 0,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    **slow: Unpack[SlowOptions],
) -> Check:
    """Play ``games`` against greedy, play them again with a fresh start, and try the tactical positions."""
    agent, rules, seed = load_agent(agent), Rules.load(rules), seed_number(seed)
    workers = Workers(jobs=1, move_timeout=move_timeout, **slow)
    rows = _rows(whole_number("games", games, 1, MAX_CHECK_GAMES), rules)
    schedule = Schedule.gauntlet([0], [1], rules.players)
    setup = Setup(rules, (agent, load_agent(_OPPONENT)), schedule, seed, record=len(rows))
    with TemporaryDirectory() as folder, workers, workers.accounting(Path(folder)):
        shares = np.array_split(rows, min(workers.options.concurrency, len(rows)))
        first = workers.run(setup, [partial(_play_until_forfeit, rows=share) for share in shares])
        # Backwards, to catch an agent that carries something over from one game to the next.
        shares = [share[: len(made)][::-1] for share, (made, _) in zip(shares, first, strict=True) if made]
        again = workers.run(setup, [partial(Arena.play, rows=share.copy()) for share in shares])
        [(outcomes, tactical_forfeit)] = workers.run(setup, [_try_tactics])
    moves = {game: made for each, _ in first for game, made in each.items()}
    repeated = {game: made for batch in again for game, made in batch.moves.items()}
    # The second round is free of any compiling that the agent does in its first moves.
    timed_moves = sum(batch.timed_moves[0, 0] for batch in again)
    seconds = sum(batch.nanoseconds[0, 0] for batch in again) / 1e9
    return Check(
        agent=agent.name,
        games=len(moves),
        forfeit=next((forfeit for _, forfeit in first if forfeit), tactical_forfeit),
        difference=next(_differences(moves, repeated, rules, seed), None),
        seconds_per_move=seconds / timed_moves if timed_moves else None,
        tactics=len(outcomes),
        misses=tuple(filter(None, outcomes)),
    )


def _rows(games: int, rules: Rules) -> np.ndarray:
    rows = np.zeros(games, ROW)
    rows["game"] = rows["deal"] = np.arange(games)
    rows["agents"] = 1
    rows["agents"][np.arange(games), np.arange(games) % rules.players] = 0
    return rows


def _play_until_forfeit(arena: Arena, rows: np.ndarray) -> tuple[Moves, Finding | None]:
    rules, seed = arena.setup.rules, arena.setup.seed
    moves: Moves = {}
    for place, number in enumerate(rows["game"].tolist()):
        played = arena.play(rows[place : place + 1])
        for forfeit in played.forfeits:
            made = played.moves[number]
            title = f"Forfeit in game {number}, at move {len(made) + 1}, in seat {forfeit.seat}"
            return moves, Finding(
                title, forfeit.cause, _board_after(made, number, rules, seed), forfeit.output
            )
        moves |= played.moves
    return moves, None


def _board_after(moves: bytes, number: int, rules: Rules, seed: int) -> str:
    game = Game(rules, seed=seed, deal=number)
    for move in moves:
        game.play_number(move)
    return board_text(game.view(number % rules.players))


def _differences(first: Moves, second: Moves, rules: Rules, seed: int) -> Iterator[Finding]:
    for number, moves in first.items():
        for index, pair in enumerate(zip_longest(moves, second.get(number, moves))):
            if pair[0] != pair[1]:
                once, again = ("a forfeit" if move is None else NOTATION[move] for move in pair)
                detail = (
                    f"{once} the first time, and {again} the second. "
                    "Take all randomness from the seed, and forget each game when the next starts."
                )
                board = _board_after(moves[:index], number, rules, seed)
                yield Finding(f"Game {number} differs at move {index + 1}", detail, board)


def _try_tactics(arena: Arena) -> tuple[list[Finding | None], Finding | None]:
    """The miss, or None, in each position up to the first forfeit, and that forfeit."""
    outcomes: list[Finding | None] = []
    if arena.setup.agents[0].cheats:
        return outcomes, None  # It cannot play from a view.
    with arena.lineup.player(0).seated():
        for number, tactic in enumerate(TACTICS):
            game = tactic.game()
            board = board_text(game.view())
            try:
                if breakdown := arena.breakdowns.get(number):
                    raise Fault(breakdown.cause, breakdown.output)
                arena.watch.begin(number)
                plan = arena.play_turn(0, game, arena.setup.seed)
            except Fault as fault:
                return outcomes, Finding(
                    f"Forfeit in the tactic {tactic.name!r}", str(fault), board, fault.output
                )
            detail = f"{tactic.idea}\nSeat {tactic.seat} played {' '.join(plan)}."
            outcomes.append(
                None if tactic.goal(plan, game) else Finding(f"Missed: {tactic.name}", detail, board)
            )
    return outcomes, None
