"""Finished games to step through: those played at the table, and those of a tournament or a playtest."""

from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

from spite.analysis.reviews import TurnReview
from spite.analysis.turns import Turn, split_turns, turn_from
from spite.engine.game import Game
from spite.runs.manifest import MANIFEST
from spite.runs.store.parts import list_parts
from spite.runs.store.replay import replay
from spite.runs.store.stored import StoredGames
from spite.saved_games.saved import HUMAN, NoSuchGame
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.table.scenes import scenes_json
from spite.table.table import Table
from spite.table.teacher import summary_json, turn_json
from spite.tuning.task.game_log import LoggedGame, games_in_files

_GAMES_KEPT = 8
_TURNS_AT_ONCE = 4


@dataclass(frozen=True)
class _Finished:
    key: str
    names: list[str]
    whole: Turn
    result: Json
    notes: dict[int, list[str]] = field(default_factory=dict)  # The agents' own, by move.
    reviews: list[TurnReview] = field(default_factory=list)  # Of the turns that have been judged so far.


class Reviews:
    """A game is named by its shelf, ``saved`` or ``run``, and its number there."""

    def __init__(self, table: Table, run: PathLike | None) -> None:
        self._table = table
        self._run = None if run is None else Path(run).expanduser()
        self._playtest = _playtest_games(self._run) if self._run else []
        if self._run and not self._playtest:
            self._run = StoredGames.open(self._run).folder
        self._open = lru_cache(_GAMES_KEPT)(self._read)

    def run_json(self) -> Json | None:
        if self._run is None:
            return None
        name = self._run.resolve().name
        if labels := list(map(_label, self._playtest)):
            return {"name": name, "games": len(labels), "labels": labels}
        return {"name": name, "games": max((part.games.stop for part in list_parts(self._run)), default=0)}

    def show(self, shelf: str, number: int) -> Json:
        game = self._read(shelf, number)  # Afresh, since a player's name can change.
        rules = game.whole.states[0].rules
        return {
            "id": number,
            "names": game.names,
            "rules": rules.to_dict(),
            "scenes": scenes_json(game.whole, range(rules.players)),
            "result": game.result,
            "notes": game.notes,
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
            whole = saved.replayed(self._table.store.steps(saved))
            result = saved.result | {"forfeiter": HUMAN}
            return _Finished(saved.key, [saved.player, saved.opponent], whole, result)
        if self._run is None:
            raise NoSuchGame("no tournament is open; start spite play with --review DIR")
        if self._playtest:
            if number >= len(self._playtest):
                raise NoSuchGame(f"the playtest has no game {number}")
            return _of_playtest(self._playtest[number], f"run {number}")
        game = replay(self._run, number)
        whole = Turn(tuple(game.states()), tuple(game.moves))
        result = asdict(game.result) | {"forfeiter": game.positions[-1].get("forfeit")}
        return _Finished(f"run {number}", list(game.agents), whole, result, game.notes)


def _playtest_games(path: Path) -> list[LoggedGame]:
    """Those with moves in a file or folder of results. A run has none."""
    if not path.exists() or path.name == MANIFEST or (path / MANIFEST).exists():
        return []
    if games := [game for game in games_in_files([path], {}) if game.playtest and game.playtest.moves]:
        return games
    raise InputError(f'{path}: has no row with moves; on the playtest page, tick "Include the moves"')


def _label(game: LoggedGame) -> str:
    assert game.playtest
    result = "quit" if game.was_quit else {1.0: "win", 0.0: "loss"}.get(game.points, "draw")
    facts = (game.opponent, result, game.playtest.answer.replace("_", " "), game.playtest.game)
    return ", ".join(filter(None, facts))


def _of_playtest(game: LoggedGame, key: str) -> _Finished:
    assert game.playtest
    whole = turn_from(Game(game.playtest.rules, seed=game.playtest.seed), game.playtest.moves.split())
    last = whole.states[-1].clone()
    if game.was_quit:
        last.forfeit(HUMAN)
    return _Finished(key, ["Player", game.opponent], whole, vars(last.result) | {"forfeiter": HUMAN})
