"""``random``: any legal move, each as likely as the next."""

from spite._jit import Record, kernel
from spite.agents._mind import random_below, seed_from_view
from spite.engine._legal import list_legal


@kernel
def random_policy(view: Record, mind: Record) -> int:
    seed_from_view(view, mind)
    moves = mind["plan"]
    moves[0] = moves[random_below(mind, list_legal(view, moves))]
    return 1
