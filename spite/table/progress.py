"""A player's page: the cards lost in each of their latest games, their costliest habit, and whom to play."""

import json
import threading
from contextlib import suppress

from spite.analysis.judge import JUDGE
from spite.analysis.reviews import KINDS, loss_by_kind
from spite.analysis.turns import split_turns
from spite.saved_games.saved import HUMAN, DamagedGame, SavedGame, games_of
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import MEGABYTE, read_json, write_atomically
from spite.table.lobby import listed, opponent_json
from spite.table.matching import even_level
from spite.table.table import Table
from spite.table.teacher import habit_json

CACHE_NAME = "losses.json"
_CACHE_HEADER = {"format": 2, "judge": JUDGE}
_GAMES_SHOWN = 50
_MOST_BYTES = 50 * MEGABYTE


class Progress:
    """Judging a game takes a moment, so its losses are kept in a file. Losing that costs only the time."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._path = table.store.path.with_name(CACHE_NAME)
        self._lock = threading.Lock()
        self._losses: dict[str, dict[str, float]] = {}
        with suppress(InputError, LookupError, TypeError, ValueError, AttributeError):
            cache = read_json(self._path, limit=_MOST_BYTES)
            if cache | _CACHE_HEADER == cache:
                games = cache["games"].items()
                self._losses = {key: {kind: float(each[kind]) for kind in KINDS} for key, each in games}

    def show(self, player: str) -> Json:
        """Each call judges one more game, the latest first, until none is ``waiting``."""
        own = games_of(player, self._table.store.games())
        finished = [game for game in own if game.result and not game.is_practice]
        finished.sort(key=lambda game: game.updated)
        # A resigned game is short, so its losses would flatter.
        whole = [game for game in finished if not game.resigned]
        shown = whole[-_GAMES_SHOWN:]
        if waiting := [game for game in shown if game.key not in self._losses]:
            self._judge(waiting.pop())
        judged = [(game, self._losses[game.key]) for game in shown if game.key in self._losses]
        means = {kind: sum(each[kind] for _, each in judged) / max(len(judged), 1) for kind in KINDS}
        level = even_level(finished, list(self._table.opponents.values()))
        return {
            "waiting": len(waiting),
            "games": [listed(game) | {"loss": sum(losses.values())} for game, losses in judged],
            "habit": habit_json(means),
            "suggestion": level and vars(level) | {"opponent": opponent_json(level.opponent)},
        }

    def _judge(self, game: SavedGame) -> None:
        try:
            whole = game.replayed(self._table.store.steps(game))
        except DamagedGame:
            return  # The store has set it aside.
        own = [turn for turn in split_turns(whole.states, whole.moves) if turn.seat == HUMAN]
        losses = loss_by_kind(self._table.teacher.reviews(game.key, own))
        with self._lock, suppress(OSError):
            self._losses[game.key] = losses
            write_atomically(self._path, json.dumps(_CACHE_HEADER | {"games": self._losses}))
