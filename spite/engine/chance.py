"""Random streams. Each game owns its own, so results depend on neither workers nor chunks."""

import numpy as np

from spite.jit.decorators import Array, Record, helper, kernel

# SplitMix64's increment and multipliers.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIERS = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))
_SEATS_STREAM = np.uint64(0x5EA75EA75EA75EA7)
_AGENT_SEED_BITS = 53  # What a JavaScript number holds exactly.


@helper
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * _MULTIPLIERS[0]
    bits = (bits ^ bits >> np.uint64(27)) * _MULTIPLIERS[1]
    return bits ^ bits >> np.uint64(31)


@helper
def stream(seed: int, number: int) -> np.uint64:
    """The start of the numbered stream of a seed."""
    return _mix(_mix(np.uint64(seed) + _STEP) + np.uint64(number) * _STEP)


@kernel
def agent_seed(seed: int, game: int, seat: int) -> int:
    """The seed for an agent's own choices. It is no secret: deliberate code can find the deal from it."""
    start = stream(seed, game) ^ _SEATS_STREAM
    folded = _mix(start + np.uint64(seat) * _STEP) ^ _mix(~start)
    return int(np.int64(folded >> np.uint64(64 - _AGENT_SEED_BITS)))


@helper
def _below(chance: np.uint64, limit: int) -> int:
    """A random number from 0 to ``limit - 1``. For a deck's sizes the bias is under 1 in 10 million."""
    high_half = _mix(chance) >> np.uint64(32)
    return int(np.int64(high_half * np.uint64(limit) >> np.uint64(32)))


@helper
def shuffle_in(game: Record, cards: Array, shuffled: int, size: int) -> None:
    """Shuffle ``cards[shuffled:size]`` in among the ones before them, which are in random order already."""
    chance = game["chance"]
    for index in range(shuffled, size):
        chance += _STEP
        other = _below(chance, index + 1)
        cards[index], cards[other] = cards[other], cards[index]
    game["chance"] = chance
