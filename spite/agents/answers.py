"""Asking a user's agent for its move: whole turns, second chances, waiting for its service, and notes."""

import math
import secrets
import time
from abc import abstractmethod
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from spite.agents.base import Call, Fault, History, Notes, Player, Postponed, TryLater
from spite.engine.game import Game
from spite.engine.moves import NOTATION, parse_move
from spite.engine.play import FORESEEN
from spite.engine.position import View
from spite.engine.rules import Rules
from spite.support.errors import IllegalMove, shown

MAX_NOTES, MAX_NOTE_LENGTH = 100, 100_000  # Of one call. A longer note is cut.

# Seconds before each further try. Together they outlast a limit on the requests in a minute.
BACK_OFF = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
_LONGEST_WAIT = 600.0  # That an agent may ask for.


class Unreadable(Fault):
    """An answer that holds no move. Unlike other faults, it may be followed by a retry."""


class _Step(NamedTuple):
    view: View  # What the agent will see if the game goes as it planned.
    move: str


class AskedPlayer(Player):
    """A player that gets its moves by calling a user's Python code or program."""

    skips_forced = False  # It needs no call when only one move is legal.

    @abstractmethod
    def ask(self, game: Game, legal: list[str], history: History, error: str | None) -> Any:
        """Call the agent once, and return its answer. ``error`` is why its last one was refused."""

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        self._seat, self._moves_made = seat, 0
        self._plan: list[_Step] = []
        self._untold: History = []
        self.calls = []

    def move_in(self, game: Game, history: History) -> str:
        self._untold += history
        self._moves_made += len(history)
        if self._plan and self._plan[0].view == game.view():
            return self._plan.pop(0).move
        self._plan, legal, error = [], game.legal_moves(), None
        if self.skips_forced and len(legal) == 1:
            return legal[0]
        retries_left = self.supervisor.retries
        while True:
            notes: Notes = {}
            try:
                answer = self._patient_answer(game, legal, error)
                if not isinstance(answer, str) and isinstance(answer, Mapping):  # The first test is quicker.
                    notes = _notes_in(answer)
                    self.skips_forced = bool(answer.get("skip_forced", self.skips_forced))
                move = answer if type(answer) is str and answer in legal else self._adopt(answer, game)
            except (Unreadable, IllegalMove) as refusal:
                self._note_call(notes, str(refusal), error is not None)
                if not retries_left:
                    raise
                error, retries_left = str(refusal), retries_left - 1
            else:
                self._note_call(notes, None, error is not None)
                return move

    def _note_call(self, notes: Notes, error: str | None, is_retry: bool) -> None:
        self.calls.append(Call(self._moves_made, self._seat, self._waited, notes, error, is_retry))

    def _patient_answer(self, game: Game, legal: list[str], error: str | None) -> Any:
        """Put the same question until the agent's service is there to answer it."""
        history, self._untold = self._untold, []
        for wait in (*BACK_OFF, None):
            self.supervisor.before_call()
            began = time.perf_counter()
            try:
                return self.ask(game, legal.copy(), history.copy(), error)
            except TryLater as failure:
                if wait is None:
                    raise Postponed(
                        f"an agent's service has failed {len(BACK_OFF) + 1} times in a row: {failure}\n"
                        "Nothing is counted against it. The same command with the same --out goes on"
                    ) from None
                reason, pause = f"try later: {failure}", max(wait, min(failure.seconds, _LONGEST_WAIT))
            finally:
                self._waited = time.perf_counter() - began
            self._note_call({}, reason, False)
            # Games that were turned away together should not all come back together.
            self.supervisor.wait(pause * secrets.SystemRandom().uniform(1, 1.25))

    def _adopt(self, answer: Any, game: Game) -> str:
        """The first move of an answer. The rest become the plan, unless any of them is illegal."""
        moves, ahead, steps = _moves_in(answer), game.clone(), list[_Step]()
        for text in moves:
            view = ahead.view()
            try:
                status = ahead.play_number(move := parse_move(text))
            except IllegalMove as error:
                before = " ".join(step.move for step in steps)
                raise IllegalMove(f"after {before}, {error}" if before else str(error)) from None
            steps.append(_Step(view, NOTATION[move]))
            if status != FORESEEN:
                break
        first, *self._plan = steps
        return first.move


def _moves_in(answer: Any) -> list[Any]:
    moves = answer.get("moves") or answer.get("move") if isinstance(answer, Mapping) else answer
    if moves is None and isinstance(answer, Mapping):
        fields = {name: value for name, value in answer.items() if name != "notes"}
        raise Unreadable(f'answered {shown(fields)}, which has no "move" or "moves"')
    if not isinstance(moves, list | tuple):
        return [moves]
    if not moves:
        raise Unreadable("answered with an empty list of moves")
    return list(moves)


def _notes_in(answer: Mapping[str, Any]) -> Notes:
    notes = answer.get("notes") or {}
    if not isinstance(notes, Mapping) or len(notes) > MAX_NOTES:
        raise Unreadable(f"its notes must be an object of at most {MAX_NOTES} fields, not {shown(notes)}")
    plain = {_text(name): _plain(value) for name, value in notes.items()}
    return {name: value for name, value in plain.items() if value is not None}


def _plain(value: Any) -> float | str | None:
    """A number or a string that JSON and Parquet can hold. An odd note is not worth a forfeit."""
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 2**53 else _text(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    return None if value is None else _text(value)


def _text(value: Any) -> str:
    return str(value)[:MAX_NOTE_LENGTH].encode(errors="replace").decode()
