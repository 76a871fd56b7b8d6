"""Finished games to step through: those played at the table, and those of one tournament folder."""

from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from spite.analysis.reviews import TurnReview
from spite.analysis.turns import Turn
from spite.engine.rules import Rules
from spite.runs.store.parts import list_parts
from spite.runs.store.replay import replay
from spite.runs.store.stored import StoredGames
from spite.saved_games.saved import NoSuchGame, Step
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.table.grades import summary_json, turn_json
from spite.table.scenes import result_json, scene_json
from spite.table.table import Table
from spite.table.teacher import turns_of

_GAMES_KEPT = 8
_TURNS_AT_ONCE = 8


@dataclass(frozen=True)
class _Finished:
    names: list[str]
    rules: Rules
    steps: list[Step]
    result: Json
    reviews: list[TurnReview] = field(default_factory=list)  # Of the turns that have been judged so far.

    @cached_property
    def turns(self) -> list[Turn]:
        return turns_of(self.steps, self.rules)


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
        game = self._open(shelf, number)
        pairs = zip([None, *game.steps], game.steps, strict=False)
        return {
            "id": number,
            "names": game.names,
            "rules": game.rules.to_dict(),
            "scenes": [scene_json(*pair, game.rules, range(game.rules.players)) for pair in pairs],
            "result": result_json(game.result, game.rules),
        }

    def grades(self, shelf: str, number: int, seat: int, start: int) -> Json:
        """The graded turns from number ``start``, and a seat's summary. Each call judges a few more."""
        game = self._open(shelf, number)
        judged = len(game.reviews)
        if waiting := game.turns[judged : judged + _TURNS_AT_ONCE]:
            game.reviews[judged : judged + len(waiting)] = self._table.teacher.reviews(
                (shelf, number), waiting
            )
        reviews = list(game.reviews)
        done = len(reviews) == len(game.turns)
        return {
            "done": done,
            "turns": [turn_json(*pair) for pair in zip(game.turns[start:], reviews[start:], strict=False)],
            **summary_json(reviews, seat, game.result if done else None),
        }

    def advice(self, shelf: str, number: int, at: int) -> Json:
        """The hint after ``at`` moves, and whether that is what was played."""
        game = self._open(shelf, number)
        if at >= len(game.steps) - 1:
            raise NoSuchGame(f"game {number} has no move after the first {at}")
        step, played = game.steps[at], str(game.steps[at + 1].move)
        advice = self._table.teacher.hint((shelf, number), game.steps[: at + 1], game.rules)
        advised = advice["plan"][0]["move"]
        return advice | {"agrees": _effect(advised, step.position) == _effect(played, step.position)}

    def _read(self, shelf: str, number: int) -> _Finished:
        if shelf == "saved":
            saved = self._table.store.game(number)
            if not saved.result:
                raise InputError(f"game {number} is not over, so its cards stay hidden")
            steps = self._table.store.steps(saved)
            return _Finished([saved.player, saved.opponent], saved.rules, steps, saved.result)
        if self._run is None:
            raise NoSuchGame("no tournament is open; start spite play with --review DIR")
        game = replay(self._run, number)
        moves = [None, *game.moves]
        steps = [Step(at, moves[at], position) for at, position in enumerate(game.positions)]
        return _Finished(list(game.agents), game.rules, steps, asdict(game.result))


def _effect(move: str, position: Json) -> tuple[str, object]:
    """Two moves are as good as the same if only a choice between equal stacks or piles tells them apart."""
    source, _, target = move.partition("-")
    if target.startswith("C"):
        return source, len(position["centre"][int(target[1:]) - 1])
    return source, target and position["players"][position["to_move"]]["discards"][int(target[1:]) - 1]
