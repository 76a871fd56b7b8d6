"""Dealing games and playing them, one saved move at a time.

Every change names the number of moves ``at`` which it was asked for. If the game has moved on by then,
it is refused, so a move cannot be applied twice.
"""

import secrets
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from spite.analysis.turns import current_turn
from spite.engine.game import Game
from spite.engine.moves import NOTATION, parse_move
from spite.saved_games.saved import (
    COMPUTER,
    HUMAN,
    NewGame,
    OutOfDate,
    SavedGame,
    Step,
    games_of,
    person,
    tidy_name,
)
from spite.saved_games.store import Store
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.values import MAX_SEED
from spite.table.daily import daily_seed, may_see, today
from spite.table.matching import adapted_skill
from spite.table.opponents import Opponent, offered_for
from spite.table.scenes import can_take_back, game_json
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
        self._seats = Seats([each.agent for each in [*opponents, daily]], store)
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
        return self._deal(player, self.daily, daily_seed(date), date)

    def check_viewer(self, game: int, viewer: str, *, shows_all_cards: bool) -> None:
        """Refuse a game of a daily deal to a viewer whom it could help to rank, unless it is their own."""
        saved = self.store.game(game)
        if not saved.daily or (person(viewer) == person(saved.player) and not shows_all_cards):
            return
        if not may_see(viewer, saved.daily, self.store.games(saved.daily)):
            remedy = "Finish your own try first" if person(viewer) else "Give your name in the menu first"
            raise InputError(f"game {game} would give away the daily deal of {saved.daily}. {remedy}")

    def show(self, game: int) -> Json:
        while True:
            with suppress(OutOfDate):  # A move was made between reading the game and reading its steps.
                saved = self.store.game(game)
                offered = offered_for(saved, self.opponents.values())
                about = {"opponent": offered and offered.key, "changed": self._seats.change(saved)}
                return game_json(saved, self.store.steps_backwards(saved)) | about

    def play(self, game: int, at: int, move: str) -> None:
        self._advance(self._waiting_for(HUMAN, game, at), NOTATION[parse_move(move)])

    def take_back(self, game: int, at: int) -> None:
        saved = self.store.game(game)
        if saved.last.number != at:
            raise OutOfDate
        if not can_take_back(saved, self.store.steps(saved, max(at - 1, 0))):
            raise InputError("only a move of yours that showed you no new card can be taken back")
        self.store.take_back(saved)

    def drop(self, game: int) -> None:
        while (saved := self.store.game(game)).can_be_dropped:
            with suppress(OutOfDate):  # The computer, which began, has just moved.
                return self.store.drop(saved)
        raise InputError("this game is under way, so it can only be resigned")

    def reply(self, game: int, at: int) -> None:
        """Have the computer make one move."""
        saved = self._waiting_for(COMPUTER, game, at)
        self._advance(saved, self._seats.move(saved))

    def accept_change(self, game: int) -> None:
        """Go on against an agent that has changed since the game began."""
        self._seats.accept_change(self.store.game(game))

    def resign(self, game: int) -> None:
        """A move that arrives at the same moment is made first. Only one that ends the game comes instead."""
        while not (saved := self.store.game(game)).result:
            with suppress(OutOfDate):
                self._advance(saved, None)

    def hint(self, game: int, at: int) -> Json:
        saved = self._waiting_for(HUMAN, game, at)
        hint = self.teacher.hint(saved.key, current_turn(saved.replayed(self.store.steps(saved))))
        self.store.count_hint(game, saved.last.position)
        return hint

    def _workers(self) -> list[Worker[Any]]:
        return [*self._seats.workers.values(), self.teacher.worker]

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

    def _advance(self, saved: SavedGame, move: str | None) -> None:
        """Without a move, the person resigns."""
        game = saved.game_at(saved.last)
        if move:
            game.play(move)
        else:
            game.forfeit(HUMAN)
        step = Step(saved.last.number + 1, move, game.position()) if move else None
        result = game.result
        self.store.advance(saved, step, asdict(result) if result else None)
        if result:
            self._seats.end(saved, result)
