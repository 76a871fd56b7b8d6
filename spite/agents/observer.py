"""What a policy is shown of one game: an observation, a mask and a random number."""

import numpy as np

from spite.engine.cards import KING
from spite.engine.encoding import count_face_down, write_mask, write_observation
from spite.jit.decorators import Array, Record, kernel
from spite.search.planner import seed_from_view

BATCH_GAMES = 64  # The games that a policy is handed at once.

OBSERVER = np.dtype(
    [("seed", "i8"), ("random", "i8"), ("face_down", "i2", (KING + 1,))],
    align=True,
)
_RANDOM_VALUES = 2**32


@kernel
def observe(view: Record, observer: Record, observation: Array, mask: Array) -> float:
    """Fill in both arrays of bytes, and return a number from 0 up to 1 that the seed and view decide."""
    count_face_down(view, observer["face_down"])
    write_observation(view, observer["face_down"], observation)
    write_mask(view, mask)
    seed_from_view(view, observer)
    return observer["random"] / _RANDOM_VALUES
