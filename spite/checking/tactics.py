"""Positions with one plainly right idea, for ``spite check``."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.game import Game
from spite.engine.rules import Rules

JACK = 11

Piles = Sequence[Sequence[int]]
Goal = Callable[[Sequence[str], Game], bool]  # From the moves of a turn, and the game after it.


@dataclass(frozen=True)
class Side:
    payoff: int
    left: int = 1
    discards: Piles = ()


_FAR_BEHIND = Side(QUEEN, left=12)
_STUCK = Side(JACK, left=6)


def _plays_payoff(turn: Sequence[str], after: Game) -> bool:
    return any(move.startswith("P-") for move in turn)


def _draws_new_hand(turn: Sequence[str], after: Game) -> bool:
    return sum(move.startswith("H") and "-C" in move for move in turn) >= after.rules.hand


def _leaves_no_stack_at(*heights: int) -> Goal:
    return lambda turn, after: not any(len(stack) in heights for stack in after.view(0)["centre"])


@dataclass(frozen=True, kw_only=True)
class Tactic:
    name: str
    idea: str
    hand: Sequence[int]
    heights: Sequence[int]
    mover: Side
    rival: Side = _FAR_BEHIND
    goal: Goal = _plays_payoff
    preset: str = "classic"
    seat: int = 0

    def game(self) -> Game:
        rules = Rules.load(self.preset)
        sides = [(self.mover, len(self.hand)), (self.rival, rules.hand - 1)]
        placed = sum(self.heights) + sum(
            side.left + held + sum(map(len, side.discards)) for side, held in sides
        )
        players = [
            {
                "hand_size": held,
                "payoff_size": side.left,
                "payoff_top": side.payoff,
                "discards": [*side.discards, *[()] * (rules.discard_piles - len(side.discards))],
            }
            for side, held in sides
        ]
        view = {
            "seat": self.seat,
            "hand": self.hand,
            "centre": [list(range(ACE, height + 1)) for height in self.heights],
            "stock_size": rules.deck_size - placed,
            "players": players[::-1] if self.seat else players,
        }
        return Game.sample(view, rules, seed=0)


TACTICS = (
    Tactic(
        name="build up to the last card",
        idea="The 3 from the hand and the 4 from a pile lead to the last pay-off card.",
        hand=[3, 8, 9, JACK, JACK],
        heights=[2, 0, 0],
        mover=Side(5, discards=[[9, 4]]),
    ),
    Tactic(
        name="dig with the right card",
        idea="The 4 from the pile, unlike the one in the hand, uncovers the 5 and wins.",
        hand=[4, 9, 9, 10, QUEEN],
        heights=[3, 0, 0],
        mover=Side(6, discards=[[8], [5, 4]]),
    ),
    Tactic(
        name="play a discarded king",
        idea="A king on a pile is still wild: as a 10 it leads to the last pay-off card.",
        hand=[3, 3, 5, 6, 8],
        heights=[9, 0, 0],
        mover=Side(JACK, discards=[[5, KING]]),
    ),
    Tactic(
        name="start a stack with a king",
        idea="Under the traditional rules the king can be an ace, and then the last pay-off card wins.",
        hand=[4, 7, 9, 10, KING],
        heights=[5, 0, 5],
        mover=Side(2),
        preset="traditional",
    ),
    Tactic(
        name="finish a stack to free a space",
        idea="The queen frees a space for the ace, and the pay-off card follows.",
        hand=[ACE, 4, 8, 9, QUEEN],
        heights=[JACK, 5, 6],
        mover=Side(2, left=9),
        rival=Side(10, left=9),
    ),
    Tactic(
        name="find a way among five kings",
        idea="There are countless turns to choose from, and many of them win.",
        hand=[KING] * 5,
        heights=[1, 2, 3],
        mover=Side(
            QUEEN, discards=[[9, 8, 7, 6, 5, 4], [8, 7, 6, 5, 4, 3], [7, 6, 5, 4, 3, 2], [10, 9, 8, 7]]
        ),
        rival=Side(JACK, left=12),
    ),
    Tactic(
        name="play out the hand",
        idea="The opponent wins next turn. The only hope is five new cards, for playing all of these.",
        hand=[ACE, 2, 3, 4, 5],
        heights=[0, 9, 0],
        mover=Side(7),
        rival=Side(10),
        goal=_draws_new_hand,
    ),
    Tactic(
        name="keep the opponent's card shut",
        idea="Stopping on the 6 lets the opponent win with the 7.",
        hand=[6, 9],
        heights=[5, 0, 0],
        mover=_STUCK,
        rival=Side(7),
        goal=_leaves_no_stack_at(6),
    ),
    Tactic(
        name="keep the centre full",
        idea="The queen would free a space for the opponent's last card, an ace.",
        hand=[9, QUEEN],
        heights=[JACK, 5, 5],
        mover=Side(4, left=6),
        rival=Side(ACE),
        goal=_leaves_no_stack_at(0),
    ),
    Tactic(
        name="block by playing on",
        idea="The opponent wins with the 7, unless a 7 is played there first.",
        hand=[3, 7, 10],
        heights=[6, 0, 0],
        mover=_STUCK,
        rival=Side(7),
        goal=_leaves_no_stack_at(6),
    ),
    Tactic(
        name="watch the opponent's piles",
        idea="After a 5, the opponent plays the 6 from a pile and wins with the 7.",
        hand=[5, 9, 10],
        heights=[4, 0, 0],
        mover=_STUCK,
        rival=Side(7, discards=[[6]]),
        goal=_leaves_no_stack_at(5),
    ),
    Tactic(
        name="expect no help",
        idea="After a 5, a 6 would open the own last card, but the opponent's 6 ends the game.",
        hand=[5, 9, 10],
        heights=[4, 0, 0],
        mover=Side(7),
        rival=Side(6),
        goal=_leaves_no_stack_at(5),
        seat=1,
    ),
)
