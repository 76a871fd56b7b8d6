"""Dealing games and playing them, one saved move at a time.

Every change names the number of moves ``at`` which it was asked for. If the game has moved on by then,
it is refused, so a move cannot be applied twice.
"""

import secrets
import threading
from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import asdict
from typing import Any

from spite.analysis.turns import current_turn
from spite.engine.game import Game
from spite.engine.moves import NOTATION, parse_move
from spite.saved_games.saved import COMPUTER, HUMAN, NewGame, OutOfDate, SavedGame, Step, games_of, tidy_name
from spite.saved_games.store import Store
from spite.support.errors import IllegalMove, InputError
from spite.support.fields import Json
from spite.support.values import MAX_SEED
from spite.table.daily import counting_tries, daily_seed, today
from spite.table.matching import adapted_skill
from spite.table.opponents import Opponent, offered_for
from spite.table.scenes import game_json, refusal
from spite.table.seats import Seats
from spite.table.teacher import Teacher
from spite.table.worker import Worker


def _compile_engine() -> None:
    """Use every kernel that a request needs. numba compiles one thing at a time, so these go first."""
    game = Game.from_position(Game(seed=0).position())
    game.play(game.legal_moves()[-1])
    Game.from_position(game.position() | {"to_move": None, "turn": game.rules.max_turns})
    game.forfeit(HUMAN)
    _ = game.result


class Table:
    def __init__(self, store: Store, opponents: Sequence[Opponent], daily: Opponent) -> None:
        self.store, self.daily = store, daily
        self.opponents = {each.key: each for each in opponents}
        self.teacher = Teacher()
        self._hinted_at: dict[int, int] = {}  # The same hint, asked for again, counts once.
        self._seats = Seats([each.agent for each in [*opponents, daily]], store)
        self._lock = threading.Lock()
        self.is_warming_up = False

    def warm_up(self) -> None:
        """Compile the engine and start every agent. One that fails here fails again, visibly, when used."""
        self.is_warming_up = True
        _compile_engine()
        for worker in self._workers():
            wait([worker.begin(lambda _: None)])
        self.is_warming_up = False

    def close(self) -> None:
        for worker in self._workers():
            worker.close()

    def deal(self, player: str, opponent: str) -> int:
        if opponent not in self.opponents:
            raise InputError("that opponent is no longer on offer; choose another from the menu")
        chosen = self.opponents[opponent]
        if chosen.adapts:
            chosen = chosen.with_skill(adapted_skill(games_of(player, self.store.games())))
        return self._deal(player, chosen, secrets.randbelow(MAX_SEED), None)

    def deal_daily(self, player: str) -> int:
        """Today's deal. A try that the player has not finished is taken up again."""
        date = today()
        with self._lock:
            for game in games_of(player, self.store.games(date)):
                if not game.result:
                    return game.id
            return self._deal(player, self.daily, daily_seed(date), date)

    def show(self, game: int) -> Json:
        saved = self.store.game(game)
        before = self.store.steps(saved, saved.last.number - 1)[0] if saved.last.number else None
        offered = offered_for(saved, self.opponents.values())
        return game_json(saved, before) | {
            "opponent": offered.key if offered else saved.opponent_key,
            "offered": offered is not None,
            "changed": None if saved.result else self._seats.change(saved),
            "counts": saved.daily is not None and game in counting_tries(self.store.games(saved.daily)),
        }

    def play(self, game: int, at: int, move: str) -> None:
        self._advance(self._waiting_for(HUMAN, game, at), NOTATION[parse_move(move)])

    def reply(self, game: int, at: int) -> None:
        """Have the computer make one move."""
        saved = self._waiting_for(COMPUTER, game, at)
        if change := self._seats.change(saved):
            raise InputError(change)
        self._advance(saved, self._seats.move(saved))

    def accept_change(self, game: int) -> None:
        """Go on against an agent that has changed since the game began."""
        saved = self.store.game(game)
        if self._seats.change(saved):
            self.store.replace_opponent(game, self._seats.successor(saved))

    def resign(self, game: int) -> None:
        saved = self.store.game(game)
        if saved.result:
            raise OutOfDate
        played = Game.from_position(saved.last.position, saved.rules)
        played.forfeit(HUMAN)
        self._save(saved, None, played)

    def hint(self, game: int, at: int) -> Json:
        saved = self._waiting_for(HUMAN, game, at)
        hint = self.teacher.hint(saved.key, current_turn(*saved.replayed(self.store.steps(saved))))
        with self._lock:
            if self._hinted_at.get(game) != at:
                self.store.count_hint(game)
                self._hinted_at[game] = at
        return hint

    def _workers(self) -> list[Worker[Any]]:
        return [*self._seats.workers(), self.teacher.worker]

    def _deal(self, player: str, opponent: Opponent, seed: int, daily: str | None) -> int:
        setup = NewGame(
            player=tidy_name(player),
            opponent=opponent.agent.name,
            identity=opponent.identity,
            target=opponent.target,
            rules=opponent.rules,
            seed=seed,
            daily=daily,
        )
        return self.store.add(setup, Game(opponent.rules, seed=seed).position())

    def _waiting_for(self, seat: int, game: int, at: int) -> SavedGame:
        saved = self.store.game(game)
        if saved.result or saved.last.number != at or saved.last.position["to_move"] != seat:
            raise OutOfDate
        return saved

    def _advance(self, saved: SavedGame, move: str) -> None:
        number = saved.last.number + 1
        game = saved.game_at(saved.last)
        try:
            game.play(move)
        except IllegalMove:
            raise IllegalMove(refusal(game, move)) from None
        self._save(saved, Step(number, move, game.position()), game)

    def _save(self, saved: SavedGame, step: Step | None, game: Game) -> None:
        result = game.result
        self.store.advance(saved, step, asdict(result) if result else None)
        if result:
            self._seats.end(saved, result)
