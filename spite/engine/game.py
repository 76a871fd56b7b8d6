"""One game, for Python."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from spite.engine.board import board_text
from spite.engine.deal import deal as deal_cards
from spite.engine.ending import forfeit, score, turns_taken
from spite.engine.html import board_html
from spite.engine.knowledge import key_for, list_distinct
from spite.engine.legal import list_legal
from spite.engine.loading import load_position, recent_view
from spite.engine.moves import MOVES, NOTATION, parse_move
from spite.engine.play import REFUSED, play
from spite.engine.position import View, hand_of, position_json, view_json
from spite.engine.refusal import why_refused
from spite.engine.rules import Rules, RulesLike
from spite.engine.sampling import sample_world
from spite.engine.state import BY_FORFEIT, ENDINGS, GAME, IN_PLAY, NOBODY, new_game
from spite.jit.decorators import Record
from spite.support.errors import IllegalMove, InputError
from spite.support.fields import plain_name
from spite.support.values import MAX_SEED, seed_number, whole_number


@dataclass(frozen=True)
class Result:
    """How a game ended. ``winner`` is a seat, or -1 for a draw; ``left`` counts pay-off cards.

    ``ending`` is "payoff", "stock", "blocked", "limit" or "forfeit". ``turns`` includes a turn in the middle
    of which the game ended, but not one that could not start for lack of a card to draw.
    """

    winner: int
    ending: str
    scores: tuple[int, ...]
    left: tuple[int, ...]
    turns: int


def rules_for(data: object, rules: RulesLike | None) -> Rules:
    """The rules to read a position or view under: those given, else its own, else the classic ones."""
    if rules is None:
        rules = getattr(data, "rules", None)
    if rules is None and isinstance(data, Mapping):
        rules = next((value for key, value in data.items() if plain_name(str(key)) == "rules"), None)
    return rules if isinstance(rules, Rules) else Rules.load(rules or "classic")


class Game:
    """A game of Spite and Malice, freshly dealt.

    The same ``seed`` and ``deal`` give the same cards as in a tournament. Without a seed they are random.
    A negative seed gives practice deals, which no tournament has.
    It prints as a board, on which ``K(5)`` is a king that stands for a 5. In a notebook it draws itself.
    """

    def __init__(self, rules: RulesLike = "classic", *, seed: int | None = None, deal: int = 0) -> None:
        self._rules = rules_for(None, rules)
        self.record = new_game(self._rules)
        self._forfeiter = NOBODY
        seed = (
            secrets.randbelow(MAX_SEED) if seed is None else whole_number("seed", seed, -MAX_SEED, MAX_SEED)
        )
        deal_cards(self.record, seed, seed_number(deal, "deal"))

    @classmethod
    def from_record(cls, rules: Rules, record: Record, forfeiter: int = NOBODY) -> "Game":
        game: Game = cls.__new__(cls)
        game._rules, game.record, game._forfeiter = rules, record, forfeiter
        return game

    @classmethod
    def from_position(
        cls, position: Mapping[str, Any], rules: RulesLike | None = None, *, seed: int = 0
    ) -> "Game":
        """The game at a position. ``seed`` decides the shuffles still to come."""
        rules = rules_for(position, rules)
        record = load_position(position, rules)
        record["chance"] = seed_number(seed)
        return cls.from_record(rules, record, position.get("forfeit", NOBODY))

    @classmethod
    def sample(cls, view: Mapping[str, Any], rules: RulesLike | None = None, *, seed: int) -> "Game":
        """A game that the mover's ``view`` could have come from, with the hidden cards dealt at random."""
        rules = rules_for(view, rules)
        world = np.zeros(1, GAME)[0]
        sample_world(*recent_view(view, rules), world, seed_number(seed))
        return cls.from_record(rules, world)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def over(self) -> bool:
        return bool(self.record["ending"] != IN_PLAY)

    @property
    def to_move(self) -> int | None:
        """The seat to move, which has already drawn, or None once the game is over."""
        return None if self.over else int(self.record["view"]["seat"])

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        if not self.over:
            return None
        record, seats = self.record, range(self._rules.players)
        return Result(
            winner=int(record["winner"]),
            ending=ENDINGS[record["ending"]],
            scores=tuple(score(record, seat) for seat in seats),
            left=tuple(int(record["view"]["payoff_sizes"][seat]) for seat in seats),
            turns=int(turns_taken(record)),
        )

    def legal_moves(self, *, distinct: bool = False) -> list[str]:
        """The moves that ``play`` accepts. There are none only when the game is over.

        ``distinct`` drops those that differ only by an equal stack or pile, which holds the very same cards.
        """
        if self.over:
            return []
        moves = np.empty(MOVES, np.uint8)
        count = (list_distinct if distinct else list_legal)(self.record["view"], moves)
        return [NOTATION[move] for move in moves[:count].tolist()]

    def play(self, move: str) -> None:
        """Make a move such as ``"H5-C1"``. An illegal one raises IllegalMove and changes nothing."""
        self.play_number(parse_move(move))

    def play_number(self, move: int) -> int:
        """Make a numbered move, and return FORESEEN or REVEALED."""
        status = play(self.record, move)
        if status == REFUSED:
            name = NOTATION[move] if 0 <= move < MOVES else None
            reason = why_refused(self.record, move) if name else "no move has that number"
            raise IllegalMove(f"{name or move} is illegal: {reason}")
        return status

    def forfeit(self, seat: int) -> None:
        """End the game against ``seat``. Of the others, the lowest with the fewest pay-off cards wins."""
        if self.over:
            raise IllegalMove("the game is over")
        self._forfeiter = self._seat(seat)
        forfeit(self.record, self._forfeiter)

    def view(self, seat: int | None = None) -> View:
        """What a seat may know: by default, the seat to move."""
        return view_json(self.record, self._rules, self._viewer(seat))

    def key(self, seat: int | None = None) -> int:
        """A 64-bit hash of a seat's ``view`` and of whose move it is, to find a node of a search by."""
        return key_for(self.record, self._viewer(seat))

    def _viewer(self, seat: int | None) -> int:
        seat = self.to_move if seat is None else self._seat(seat)
        if seat is None:
            raise InputError("the game is over, so nobody is to move; say whose view you want")
        return seat

    def position(self) -> dict[str, Any]:
        """The whole truth, as the position JSON."""
        position = position_json(self.record, self._rules)
        if self.record["ending"] == BY_FORFEIT:
            position["forfeit"] = self._forfeiter
        return position

    def clone(self) -> "Game":
        """An independent copy, whose shuffles to come are the same."""
        return _restore(self._rules, self.record.tobytes(), self._forfeiter)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._rules, self.record.tobytes(), self._forfeiter)

    def _seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self._rules.players - 1)

    def headline(self) -> str:
        """Whose turn it is, or how the game ended."""
        result = self.result
        if result is None:
            return f"Turn {self.record['turn'] + 1}, seat {self.to_move} to move"
        outcome = "A draw" if result.winner == NOBODY else f"Seat {result.winner} won"
        return f"{outcome} ({result.ending}), scores {', '.join(map(str, result.scores))}"

    def _hands(self) -> dict[int, list[int]]:
        return {seat: hand_of(self.record, seat) for seat in range(self._rules.players)}

    def __str__(self) -> str:
        return f"{self.headline()}\n\n{board_text(self.view(0), self._hands())}"

    def _repr_html_(self) -> str:
        return board_html(self.headline(), self.view(0), self._hands())

    def __repr__(self) -> str:
        return f"<Game: {self.headline()}>"


def _restore(rules: Rules, data: bytes, forfeiter: int) -> Game:
    return Game.from_record(rules, np.frombuffer(bytearray(data), GAME)[0], forfeiter)
