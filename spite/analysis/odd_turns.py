"""The four odd turns, as docs/levels.md defines them, found in the recorded games of any agent.

This follows the definitions word for word and shares nothing with search/natural.py, which it checks.
"""

from collections.abc import Iterable, Iterator

from spite.agents.history import card_moved
from spite.analysis.turns import Turn, is_play, turn_from
from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.position import View

ODD_TURNS = {
    "king": "discards a king while holding another card",
    "ace": "discards an ace that fits",
    "short": "stops short of its pay-off card",
    "stall": "sits on an ace while the centre is empty",
}
_STALL_TURNS = 3


def odd_turns(turns: Iterable[Turn]) -> Iterator[tuple[str, Turn]]:
    """Among one seat's turns of a game, each odd one with its kind. One turn can be of several kinds."""
    stalled = 0
    for turn in turns:
        if is_play(turn.moves[-1]):
            continue
        view = turn.states[-2].view()
        stalled = stalled + 1 if not any(view["centre"]) and ACE in _held(view) else 0
        if not turn.is_won:
            yield from ((kind, turn) for kind in _kinds(turn, view, stalled))


def _kinds(turn: Turn, view: View, stalled: int) -> Iterator[str]:
    """``view`` is that from which the turn was ended."""
    game, move = turn.states[-2], turn.moves[-1]
    rival = view["players"][(turn.seat + 1) % len(view["players"])]
    discarded = None if move == "pass" else _card(game, move)
    has_other_rank = set(view["hand"]) != {discarded}
    is_forced = discarded and all(_card(game, each) == discarded for each in _endings(game))
    if discarded == KING and has_other_rank and not is_forced:
        yield "king"
    if rival["payoff_size"] == 1:
        return
    to_play = {
        "ace": ACE if discarded == ACE and has_other_rank and [] in view["centre"] else None,
        "short": _step_to_payoff(view),
        "stall": ACE if stalled >= _STALL_TURNS and rival["payoff_top"] not in (ACE + 1, KING) else None,
    }
    for kind, card in to_play.items():
        if card and not (_playing_loses(game, card) and not _is_lost(turn)):
            yield kind


def _held(view: View) -> set[int]:
    return {*view["hand"], *(cards[-1] for cards in view["players"][view["seat"]]["discards"] if cards)}


def _step_to_payoff(view: View) -> int | None:
    """The pay-off card if it fits, or else a held card after which it would, which is never a king."""
    payoff, wanted = view["players"][view["seat"]]["payoff_top"], {len(each) + 1 for each in view["centre"]}
    if payoff in wanted or (payoff == KING and (view.rules.wild_starts or wanted != {ACE})):
        return payoff
    step = {ACE: QUEEN, KING: ACE}.get(payoff, payoff - 1)
    return step if step in wanted and step in _held(view) else None


def _card(game: Game, move: str) -> int:
    return card_moved(game, parse_move(move))


def _endings(game: Game) -> list[str]:
    return [move for move in game.legal_moves() if not is_play(move)]


def _is_lost(turn: Turn) -> bool:
    """Ending behind two others who tie counts as lost too, although the game has no winner."""
    end = turn.states[-1]
    if end.result is None or (end.result.ending == "stock" and end.rules.stock_out == "draw"):
        return False
    return end.result.left[turn.seat] > min(end.result.left)


def _playing_loses(game: Game, card: int) -> bool:
    """Whether each play of this card loses: at once, or however the turn is then ended."""
    for move in game.legal_moves():
        if is_play(move) and _card(game, move) == card:
            played = turn_from(game, [move])
            ends = [turn_from(played.states[-1], [each]) for each in _endings(played.states[-1])]
            if not all(map(_is_lost, ends or [played])):
                return False
    return True
