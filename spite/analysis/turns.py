"""Cutting games into turns and plans, and telling whether two ways of playing come to the same."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from spite.agents.history import card_moved
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.play import FORESEEN


@dataclass(frozen=True)
class Turn:
    """Moves in a row, with the game before each and after the last. ``at`` moves were made before them.

    They are a seat's turn or a part of it, or else a longer stretch of a game that is to be split into turns.
    """

    states: tuple[Game, ...]
    moves: tuple[str, ...]
    at: int = 0

    @property
    def seat(self) -> int:
        return int(self.states[0].record["view"]["seat"])

    @property
    def goes_on(self) -> bool:
        """Whether the seat is still to move after these moves."""
        return self.states[-1].to_move == self.seat

    @property
    def is_won(self) -> bool:
        result = self.states[-1].result
        return result is not None and result.winner == self.seat

    @property
    def effect(self) -> Hashable:
        """Equal for two turns from one position that differ only in the order of moves, stacks or piles.

        It holds the cards that left the hand, not those that are in it, which a shuffle may have decided.
        """
        view = self.states[-1].view(self.seat)
        own = view["players"][self.seat]
        from_hand = sorted(source for source in sources(self.moves).elements() if source[0] == "H")
        piles, heights = sorted(map(tuple, own["discards"])), sorted(map(len, view["centre"]))
        return tuple(from_hand), own["payoff_size"], tuple(piles), tuple(heights)

    @property
    def covered(self) -> int | None:
        """The card under the discard that it ends with, if that pile had any."""
        pile = self.states[-2].view()["players"][self.seat]["discards"][int(self.moves[-1][-1]) - 1]
        return pile[-1] if pile else None

    def card(self, place: int) -> int:
        """The card that one of its moves takes, or NO_CARD."""
        return card_moved(self.states[:-1][place], parse_move(self.moves[place]))

    def part(self, start: int, stop: int | None = None) -> "Turn":
        moves = self.moves[start:stop]
        return Turn(self.states[start : start + len(moves) + 1], moves, self.at + start)

    def plans(self) -> Iterator["Turn"]:
        """Its parts that each end with a discard or a newly revealed card."""
        start = 0
        for stop, (game, move) in enumerate(zip(self.states, self.moves, strict=False), 1):
            if game.clone().play_number(parse_move(move)) != FORESEEN:
                yield self.part(start, stop)
                start = stop


def is_play(move: str) -> bool:
    """Whether it puts a card on a centre stack. Any other move ends the turn."""
    return "-C" in move


def is_payoff(move: str) -> bool:
    return move.startswith("P-")


def sources(moves: Sequence[str]) -> Counter[str]:
    return Counter(move.partition("-")[0] for move in moves)


def split_turns(states: Sequence[Game], moves: Sequence[str]) -> list[Turn]:
    """The turns of a game, of which the last may be unfinished."""
    whole, starts = Turn(tuple(states), tuple(moves)), _starts(moves)
    return [turn for turn in map(whole.part, starts, [*starts[1:], None]) if turn.moves]


def current_turn(whole: Turn) -> Turn:
    """As much as has been played of the turn that a game is in."""
    return whole.part(_starts(whole.moves)[-1])


def _starts(moves: Sequence[str]) -> list[int]:
    return [0, *(at for at, move in enumerate(moves, 1) if not is_play(move))]


def turn_from(game: Game, moves: Sequence[str]) -> Turn:
    """Make the moves in copies of the game."""
    states = [game]
    for move in moves:
        states.append(states[-1].clone())
        states[-1].play(move)
    return Turn(tuple(states), tuple(moves))


def rest_of(plan: Turn, made: Turn) -> tuple[str, ...]:
    """The moves that finish a plan after some of its plays were made, in any order. Empty if none do."""
    wanted = _plays(plan)
    for play in _plays(made):
        if play not in wanted:
            return ()
        wanted.remove(play)
    game, moves = made.states[-1].clone(), []
    for source, height in wanted:
        heights = _heights(game)
        move = f"{source}-C{heights.index(height) + 1}" if height in heights else ""
        if move not in game.legal_moves():
            return ()
        game.play(move)
        moves.append(move)
    return (*moves, *(move for move in plan.moves if not is_play(move)))


def _plays(turn: Turn) -> list[tuple[str, int]]:
    """Where each card came from, and the height of the stack that it went on."""
    plays = (
        (game, move.split("-C")) for game, move in zip(turn.states, turn.moves, strict=False) if is_play(move)
    )
    return [(source, _heights(game)[int(stack) - 1]) for game, (source, stack) in plays]


def _heights(game: Game) -> list[int]:
    return [len(stack) for stack in game.view()["centre"]]
