"""Which cards an environment deals."""

import secrets

from spite.engine.seeds import practice_seed
from spite.support.values import MAX_SEED, seed_number


def dealing_seed(seed: int | None) -> int:
    """The seed of the deals for a user's ``seed``, or a fresh one. No tournament or rating has those deals.

    An environment that was never seeded takes a fresh one at every reset, so that its copies deal apart.
    """
    return practice_seed(secrets.randbelow(MAX_SEED) if seed is None else seed_number(seed), "environment")
