"""Agents that play as `expert` does, but for one planted flaw. Each is named after its kind of mistake."""

from spite import toolkit


def _plans(view, limit=None):
    return [plan.moves for plan in toolkit.plans(view, agent="expert", limit=limit)]


def _best(view):
    return _plans(view, limit=1)[0][0]


def _without_payoff(view):
    """The best plan that does not build up to the pay-off card, if there is one."""
    plans = _plans(view)
    return next((moves for moves in plans if not moves[-1].startswith("P")), plans[0])[0]


def missed_win(view, legal):
    """Never builds up to its last pay-off card."""
    return _without_payoff(view) if view["players"][view["seat"]]["payoff_size"] == 1 else _best(view)


def missed_play(view, legal):
    """Never builds up to any other pay-off card."""
    return _without_payoff(view) if view["players"][view["seat"]]["payoff_size"] > 1 else _best(view)


def king(view, legal):
    """Plays a king rather than end its turn with it."""
    move = _best(view)
    return move if "-C" in move else next((each for each in legal if each.startswith("H13-C")), move)


def gift(view, legal):
    """Unless it can reach its own pay-off card, it builds up to the next player's and never blocks it."""
    plans, wanted = _plans(view), view["players"][(view["seat"] + 1) % len(view["players"])]["payoff_top"]
    if plans[0][-1].startswith("P"):
        return plans[0][0]
    if len(view["hand"]) > 1 and (opening := [each for each in legal if each.startswith(f"H{wanted - 1}-C")]):
        return opening[0]
    is_open = any(len(stack) + 1 == wanted for stack in view["centre"])
    return next((moves[0] for moves in plans if is_open and "-D" in moves[0]), plans[0][0])


def discard(view, legal, rng):
    """Discards any card but a king, on any pile."""
    move = _best(view)
    plain = [each for each in legal if "-D" in each and not each.startswith("H13")]
    return rng.choice(plain) if "-D" in move and plain else move
