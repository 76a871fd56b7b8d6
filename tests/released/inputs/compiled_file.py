from spite import compiled


@compiled.policy
def hasty(view, legal, rng):
    for move in legal:
        if not compiled.is_discard(move):
            return move
    return legal[compiled.random_below(rng, len(legal))]
