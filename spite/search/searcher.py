"""Finding the search inside any planner."""

from spite.search.planner import Planner
from spite.search.state import SEARCH


def searcher_of(planner: Planner) -> Planner | None:
    """The planner whose search holds the candidates after each of this one's decisions, if there is one."""
    searcher = getattr(planner, "searcher", planner)
    return searcher if searcher.memory is not None and searcher.memory.dtype == SEARCH else None
