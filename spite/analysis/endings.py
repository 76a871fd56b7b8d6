"""Wins that are certain because the mover can end the game while ahead.

The search proves a win only as far as the first card that a plan reveals. But with no stock left, a player
who takes the lead with a pay-off card wins by ending the turn, whatever lies under that card. So do leaders
at the last turn that the rules allow. The engine itself says how a line ends, so this holds under any rules.
"""

from collections import Counter, deque

from spite.analysis.turns import Turn, is_play, sources, turn_from
from spite.engine.game import Game
from spite.engine.play import cards_to_draw

PUBLIC_COUNTERS = ("turn", "passes", "played")  # Everyone knows them, though a view does not hold them.


def may_end(game: Game) -> bool:
    """Whether this turn could end the game without anyone's last pay-off card."""
    record, rules = game.record, game.rules
    return bool(
        cards_to_draw(record["view"]) <= rules.hand
        or record["turn"] + 1 == rules.max_turns
        or record["passes"] + 1 == rules.players
    )


def winning_plan(game: Game) -> tuple[str, ...]:
    """The first plan of the shortest turn that wins with only the cards in sight, or nothing."""
    if not may_end(game):
        return ()
    world = Game.sample(game.view(), seed=0)
    for counter in PUBLIC_COUNTERS:
        world.record[counter] = game.record[counter]
    in_sight = Counter(["P", *(f"H{card}" for card in world.view()["hand"])])
    lines, seen = deque([Turn((world,), ())]), set()
    while lines:
        line = lines.popleft()
        legal = line.states[-1].legal_moves()
        left = in_sight - sources(line.moves)
        plays = [move for move in legal if is_play(move) and (move[0] == "D" or sources([move]) <= left)]
        # Any card will do as the last discard, even one that has yet to be drawn.
        for move in [move for move in legal if not is_play(move)][:1] + plays:
            longer = Turn((*line.states, turn_from(line.states[-1], [move]).states[-1]), (*line.moves, move))
            if longer.is_won:
                return next(longer.plans()).moves
            if longer.goes_on and may_end(longer.states[-1]) and longer.effect not in seen:
                seen.add(longer.effect)
                lines.append(longer)
    return ()
