"""``random``: any legal move, each as likely as the next."""

from spite.engine.legal import list_legal
from spite.jit.decorators import Record, kernel
from spite.search.planner import random_below, seed_from_view


@kernel
def random_policy(view: Record, planner: Record) -> int:
    seed_from_view(view, planner)
    moves = planner["plan"]
    moves[0] = moves[random_below(planner, list_legal(view, moves))]
    return 1
