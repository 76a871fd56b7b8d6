"""How a game ends: its winner, its scores and its length."""

from spite.engine.state import BY_BLOCK, BY_FORFEIT, BY_STOCK, DRAW, NOBODY
from spite.jit.decorators import Record, helper, kernel, subroutine


@helper
def _fewest_left(view: Record, excluded: int) -> tuple[int, bool]:
    """The lowest seat with the fewest pay-off cards, and whether it is alone in that."""
    sizes = view["payoff_sizes"]
    leader, alone = NOBODY, True
    for seat in range(view["rules"]["players"]):
        if seat == excluded:
            continue
        if leader == NOBODY or sizes[seat] < sizes[leader]:
            leader, alone = seat, True
        elif sizes[seat] == sizes[leader]:
            alone = False
    return leader, alone


@helper
def winner_by(view: Record, ending: int) -> int:
    """Who wins if the game ends now, in this way."""
    leader, alone = _fewest_left(view, NOBODY)
    always_drawn = ending == BY_STOCK and view["rules"]["stock_out"] == DRAW
    return leader if alone and not always_drawn else NOBODY


@kernel
def finish(game: Record, ending: int) -> None:
    game["ending"] = ending
    game["winner"] = winner_by(game["view"], ending)


@subroutine
def finish_by_passes(game: Record) -> None:
    """End a game in which everybody in a row has passed without a play."""
    view, cards = game["view"], 0
    for seat in range(view["rules"]["players"]):
        cards += view["hand_sizes"][seat]
    finish(game, BY_BLOCK if cards else BY_STOCK)


@kernel
def forfeit(game: Record, seat: int) -> None:
    """End the game against a seat. Of the others, the lowest seat with the fewest pay-off cards wins."""
    game["ending"] = BY_FORFEIT
    game["winner"] = _fewest_left(game["view"], seat)[0]


@kernel
def score(game: Record, seat: int) -> int:
    view = game["view"]
    rules, sizes = view["rules"], view["payoff_sizes"]
    left_to_others = -sizes[seat]
    for other in range(rules["players"]):
        left_to_others += sizes[other]
    per_card_played, per_win, per_card_left = rules["points"][0], rules["points"][1], rules["points"][2]
    bonus = per_win + per_card_left * left_to_others if game["winner"] == seat else 0
    return per_card_played * (rules["payoff"] - sizes[seat]) + bonus


@helper
def turns_taken(game: Record) -> int:
    """The finished turns, and the last one if the game ended in the middle of it."""
    return game["turn"] + (game["played"] > 0 or game["ending"] == BY_FORFEIT)
