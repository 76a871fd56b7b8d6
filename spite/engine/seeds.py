"""Seeds that follow from a user's seed."""

import hashlib

_BYTES = 6  # Below 2**53, so that any reader of JSON keeps it exact.


def seed_for(seed: int, purpose: str) -> int:
    """The seed of deals that are played for this purpose and no other."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:_BYTES])


def practice_seed(seed: int, purpose: str) -> int:
    """The seed of deals that are learnt or chosen on. No tournament or rating has them, whatever its seed.

    It is negative, which no run accepts from a user, and ``deal`` shuffles in another way for such a seed.
    """
    return -1 - seed_for(seed, purpose)
