"""Finished games to step through: those played at the table, and those of one tournament folder."""

from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

from spite.analysis.reviews import TurnReview
from spite.analysis.turns import Turn, split_turns
from spite.runs.store.parts import list_parts
from spite.runs.store.replay import replay
from spite.runs.store.stored import StoredGames
from spite.saved_games.saved import HUMAN, NoSuchGame
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.table.grades import summary_json, turn_json
from spite.table.scenes import scenes_json
from spite.table.table import Table

_GAMES_KEPT = 8
_TURNS_AT_ONCE = 4


@dataclass(frozen=True)
class _Finished:
    key: str
    names: list[str]
    whole: Turn
    result: Json
    reviews: list[TurnReview] = field(default_factory=list)  # Of the turns that have been judged so far.


class Reviews:
    """A game is named by its shelf, ``saved`` or ``run``, and its number there."""

    def __init__(self, table: Table, run: PathLike | None) -> None:
        self._table = table
        self._run = None if run is None else StoredGames.open(Path(run).expanduser()).folder
        self._open = lru_cache(_GAMES_KEPT)(self._read)

    def run_json(self) -> Json | None:
        if self._run is None:
            return None
        games = max((part.games.stop for part in list_parts(self._run)), default=0)
        return {"name": self._run.resolve().name, "games": games}

    def show(self, shelf: str, number: int) -> Json:
        game = self._read(shelf, number)  # Afresh, since a player's name can change.
        rules = game.whole.states[0].rules
        return {
            "id": number,
            "names": game.names,
            "rules": rules.to_dict(),
            "scenes": scenes_json(game.whole, range(rules.players)),
            "result": game.result,
        }

    def grades(self, shelf: str, number: int, seat: int, start: int) -> Json:
        """The graded turns from number ``start``, and a seat's summary. Each call judges a few more."""
        game = self._open(shelf, number)
        turns, judged = split_turns(game.whole.states, game.whole.moves), len(game.reviews)
        if waiting := turns[judged : judged + _TURNS_AT_ONCE]:
            game.reviews[judged : judged + len(waiting)] = self._table.teacher.reviews(game.key, waiting)
        reviews = list(game.reviews)
        done = len(reviews) == len(turns)
        return {
            "done": done,
            "turns": [turn_json(*pair) for pair in zip(turns[start:], reviews[start:], strict=False)],
            **summary_json(reviews, seat, game.result if done else None),
        }

    def _read(self, shelf: str, number: int) -> _Finished:
        if shelf == "saved":
            saved = self._table.store.game(number)
            if not saved.result:
                raise InputError(f"game {number} is not over, so its cards stay hidden")
            whole, result = (
                saved.replayed(self._table.store.steps(saved)),
                saved.result | {"forfeiter": HUMAN},
            )
            return _Finished(saved.key, [saved.player, saved.opponent], whole, result)
        if self._run is None:
            raise NoSuchGame("no tournament is open; start spite play with --review DIR")
        game = replay(self._run, number)
        whole = Turn(tuple(game.states()), tuple(game.moves))
        result = asdict(game.result) | {"forfeiter": game.positions[-1].get("forfeit")}
        return _Finished(f"run {number}", list(game.agents), whole, result)
