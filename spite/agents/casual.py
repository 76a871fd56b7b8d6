"""The settings of ``casual``: a model of a casual player, which was not fitted to people."""

_FAULTS = {
    "sight": 2600,  # It plans two or three plays ahead.
    "overlook": 130,  # It sometimes misses a card on a discard pile.
    "lapse": 1000,  # It makes no exact checks on a last card.
    "haste": 25,  # When in doubt, it plays a card.
    "king": 150,  # It spends kings early.
    "block": 180,  # It seldom blocks.
}

# Its own copy of the weights. Difficulty is measured against it, so it must not improve with `lookahead`.
_JUDGEMENT = {
    "hand_card": 90,
    "twin": 40,
    "ace": 40,
    "variety": 50,
    "in_runs": 20,
    "near_payoff": 120,
    "reach": 450,
    "reach_decay": 55,
    "block_decay": 50,
    "block_early": 60,
    "after_payoff": 500,
    "new_hand": 500,
    "pile_card": 0,
    "open_pile": 30,
    "step_down": 10,
    "gap_down": 40,
    "per_rank_down": 4,
    "bury": 90,
    "per_rank_up": 2,
    "bury_king": 100,
    "discard_king": 50,
}

CASUAL = _FAULTS | _JUDGEMENT
