"""What a person who watches a player would hold against it: turns without a play, and absurd discards."""

from collections import Counter
from collections.abc import Collection, Iterable

from spite.engine.game import Game
from spite.engine.moves import PASS, TO_PILE, source_of, target_of
from spite.engine.state import discard_top, one, ranks_in
from spite.jit.decorators import Record
from spite.search.tidiness import is_absurd

MANNERS = ("turns", "idle_turns", "discards", "absurd_discards")


def count_manners(game: Game, moves: Iterable[int], seats: Collection[int]) -> Counter[str]:
    """Make the recorded ``moves`` in ``game``, and count each of MANNERS for these seats.

    An idle turn plays no card to the centre.
    """
    counts = Counter(dict.fromkeys(MANNERS, 0))
    turn_begins = True
    for move in moves:
        is_discard = move != PASS and target_of(move) >= TO_PILE
        ends_turn = is_discard or move == PASS
        if game.to_move in seats:
            counts["turns"] += turn_begins
            counts["idle_turns"] += turn_begins and ends_turn
            counts["discards"] += is_discard
            counts["absurd_discards"] += is_discard and _looks_absurd(game.record["view"], move)
        game.play_number(move)
        turn_begins = ends_turn
    return counts


def _looks_absurd(view: Record, discard: int) -> bool:
    tops = [int(discard_top(view, view["seat"], pile)) for pile in range(view["rules"]["discard_piles"])]
    covered = tops[target_of(discard) - TO_PILE]
    on_top = sum(map(one, set(tops)))
    return bool(is_absurd(source_of(discard), covered, ranks_in(int(view["hand"])), on_top))
