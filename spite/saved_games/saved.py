"""A game between a person and a computer, as it is kept.

A game is kept as every position that it went through, not as a seed and moves. So it opens whole
whatever becomes of the shuffles and the agents, and an unfinished one goes on from its last position.
"""

import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spite.engine.game import Game
from spite.engine.rules import Rules, identifying_fields
from spite.engine.state import NOBODY
from spite.support.errors import InputError, SpiteError
from spite.support.fields import Json

SEATS = 2
HUMAN, COMPUTER = range(SEATS)
MAX_NAME = 24
# What the table notes in the stored identity of a game's opponent.
ADAPTS = "adapts"  # Its skill was set for this game.
TOOK_OVER_AT = "took_over_at"  # It went on with another agent's game after so many moves.
_SEED_BITS = 53  # A bot's seed has to fit a JavaScript number.


class NoSuchGame(InputError):
    """A game or a step that is not there."""


class DamagedGame(SpiteError):
    """A saved game that cannot be read. It stays in the file, and the other games are used without it."""


class OutOfDate(SpiteError):
    """A request about a position that the game has left, as from a double click or a second tab."""

    def __init__(self) -> None:
        super().__init__("the game has moved on")


@dataclass(frozen=True)
class Step:
    """The position after ``number`` moves, with the move that led to it. Step 0 is the deal."""

    number: int
    move: str | None
    position: Json


@dataclass(frozen=True, kw_only=True)
class NewGame:
    """What is settled when a game is dealt."""

    player: str
    opponent: str
    identity: Json  # All that decides the opponent's play.
    target: float | None
    rules: Rules
    seed: int
    daily: str | None  # The date of a daily deal.


@dataclass(frozen=True, kw_only=True)
class SavedGame(NewGame):
    id: int
    first: int
    hints: int
    updated: str
    last: Step
    result: Json | None  # The fields of a Result.

    @property
    def opponent_key(self) -> str:
        return opponent_key(self.opponent, self.identity, self.rules)

    @property
    def resigned(self) -> bool:
        return self.result is not None and self.result["ending"] == "forfeit"

    def game_at(self, step: Step) -> Game:
        """With the shuffles that the next move meets, so that it comes out as it did or will at the table."""
        return Game.from_position(step.position, self.rules, seed=seed_of(self.seed, step.number + 1))

    def replayed(self, steps: Sequence[Step]) -> tuple[list[Game], list[str]]:
        """The game at each of these steps, and the moves between them."""
        return [self.game_at(step) for step in steps], [str(step.move) for step in steps[1:]]

    @property
    def key(self) -> str:
        """It changes with every move. A new file numbers its games from 1 again, so an id alone is no key."""
        return f"{self.id} {self.updated}"

    @property
    def person_has_moved(self) -> bool:
        """Whether the person has made a move, even if the computer began."""
        position, waited = self.last.position, int(self.first != HUMAN)
        return position["turn"] > waited or (position["turn"] == waited and position["played"] > 0)


def attempts(games: Iterable[SavedGame]) -> dict[int, int]:
    """By a game's id: 1 for a person's first try at its deal, 2 for the second, and so on."""
    made: Counter[tuple[str, int]] = Counter()
    numbers = {}
    for game in games:
        made[person(game.player), game.seed] += 1
        numbers[game.id] = made[person(game.player), game.seed]
    return numbers


def points_of(result: Json, seat: int) -> float:
    return 0.5 if result["winner"] == NOBODY else float(result["winner"] == seat)


def games_of(player: str, games: Iterable[SavedGame]) -> list[SavedGame]:
    return [game for game in games if person(game.player) == person(player)]


def seed_of(*words: object) -> int:
    """A seed that depends on these words alone, on any machine, and does not lead back to them."""
    digest = hashlib.sha256(" ".join(map(str, words)).encode()).digest()
    return int.from_bytes(digest[:8]) >> 64 - _SEED_BITS


def opponent_key(name: str, identity: Json, rules: Rules) -> str:
    """How a request picks an opponent. It changes with the opponent's play, so records never mix two."""
    if ADAPTS in identity:
        identity = identity | {"params": None}
    return f"{seed_of(json.dumps([name, identity, identifying_fields(rules)], sort_keys=True)):x}"


def tidy_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 1 <= len(name) <= MAX_NAME:
        raise InputError(f"a name has 1 to {MAX_NAME} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("a name cannot hold control characters")
    return name


def person(name: str) -> str:
    """Names that differ only in case or spacing belong to one person."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
