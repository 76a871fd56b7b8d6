"""Agents that play as `learned` does, but for one planted flaw. Each is named after its kind of mistake."""

from spite import toolkit


def _plans(view, limit=None):
    return [plan.moves for plan in toolkit.plans(view, agent="learned", limit=limit)]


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
    """Plays a hand card that lets the next player's pay-off card follow, and then leaves that stack open."""
    move, rival = _best(view), view["players"][(view["seat"] + 1) % len(view["players"])]
    opening = f"H{rival['payoff_top'] - 1}-C"
    if len(view["hand"]) > 1 and (opens := [each for each in legal if each.startswith(opening)]):
        return opens[0]
    if any(len(stack) + 1 == rival["payoff_top"] for stack in view["centre"]) and not move.startswith("P"):
        return next((moves[0] for moves in _plans(view) if "-D" in moves[0]), move)
    return move


def discard(view, legal, rng):
    """Discards any card but a king, on any pile."""
    move = _best(view)
    plain = [each for each in legal if "-D" in each and not each.startswith("H13")]
    return rng.choice(plain) if "-D" in move and plain else move
