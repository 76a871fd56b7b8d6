"""A game between a person and a computer, as it is kept.

A game is kept as every position that it went through, not as a seed and moves. So it opens whole
whatever becomes of the shuffles and the agents, and an unfinished one goes on from its last position.
"""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from spite.agents.base import Agent
from spite.agents.catalogue import built_in_from
from spite.analysis.turns import Turn
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.engine.state import NOBODY
from spite.support.errors import InputError, SpiteError
from spite.support.fields import Json

SEATS = 2
HUMAN, COMPUTER = range(SEATS)
MAX_NAME = 24
# What the table notes in the stored identity of a game's opponent.
ADAPTS = "adapts"  # Its skill was set for this game.
TOOK_OVER_AT = "took_over_at"  # It went on with another agent's game after so many moves.
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Unicode calls them letters or symbols, but nothing shows.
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
    attempt: int = 1  # A person's tries at a daily deal are numbered.

    @property
    def resigned(self) -> bool:
        return self.result is not None and self.result["ending"] == "forfeit"

    @property
    def was_played_out(self) -> bool:
        return self.result is not None and not self.resigned

    @property
    def built_in(self) -> Agent | None:
        """The opponent as it was, if it is a built-in agent. No other comes back: saved games run no code."""
        return _built_in(self.opponent, json.dumps(self.identity))

    def game_at(self, step: Step) -> Game:
        """With the shuffles that the next move meets, so that it comes out as it did or will at the table."""
        return Game.from_position(step.position, self.rules, seed=seed_of(self.seed, step.number + 1))

    def replayed(self, steps: Sequence[Step]) -> Turn:
        """The game at each of these steps, and the moves between them."""
        moves = tuple(str(step.move) for step in steps[1:])
        return Turn(tuple(map(self.game_at, steps)), moves, steps[0].number)

    @property
    def key(self) -> str:
        """It changes with every move. A new file numbers its games from 1 again, so an id alone is no key."""
        return f"{self.id} {self.updated}"

    @property
    def person_has_moved(self) -> bool:
        """Whether the person has made a move, even if the computer began."""
        position, waited = self.last.position, int(self.first != HUMAN)
        return position["turn"] > waited or (position["turn"] == waited and position["played"] > 0)

    @property
    def can_be_dropped(self) -> bool:
        """Not after a hint on a daily deal, which would then be dealt again as a try without one."""
        return not (self.result or self.person_has_moved or (self.daily and self.hints))

    @property
    def is_practice(self) -> bool:
        """The person has seen these cards before, so the game says nothing about their strength."""
        return self.attempt > 1

    @property
    def ranks(self) -> bool:
        """Whether it counts for the leaderboard."""
        return bool(self.daily) and not self.is_practice and not self.hints


@cache
def _built_in(name: str, identity: str) -> Agent | None:
    try:
        agent = built_in_from(json.loads(identity))
    except InputError:
        return None
    return None if agent.cheats else agent.named(name)


def points_of(result: Json, seat: int) -> float:
    return 0.5 if result["winner"] == NOBODY else float(result["winner"] == seat)


def games_of(player: str, games: Iterable[SavedGame]) -> list[SavedGame]:
    return [game for game in games if person(game.player) == person(player)]


def seed_of(*words: object) -> int:
    """A seed that depends on these words alone, on any machine, and does not lead back to them."""
    digest = hashlib.sha256(" ".join(map(str, words)).encode()).digest()
    return int.from_bytes(digest[:8]) >> 64 - _SEED_BITS


def tidy_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 1 <= len(name) <= MAX_NAME:
        raise InputError(f"a name has 1 to {MAX_NAME} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("a name cannot hold control characters")
    if not person(name):
        raise InputError("a name needs a character that can be seen")
    return name


@lru_cache(maxsize=1024)
def person(name: str) -> str:
    """Names that differ only in case, spacing or invisible characters belong to one person."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    words = "".join(
        each for each in folded if unicodedata.category(each) != "Cf" and each not in _BLANK_LETTERS
    ).split()
    # Accents and the like show only on another character.
    return " ".join(word for word in words if any(unicodedata.category(each)[0] != "M" for each in word))
