"""What the page is told of a game. Cards reach the browser through this module only, and only from views."""

from collections.abc import Collection, Iterable, Sequence

from spite.agents.history import entry_for
from spite.analysis.turns import Turn, is_payoff
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.saved_games.saved import COMPUTER, HUMAN, SavedGame, Step
from spite.support.fields import Json


def moves_json(turn: Turn) -> list[Json]:
    """Each move with its seat and the card that it turns over to everyone."""
    return list(map(entry_for, turn.states, map(parse_move, turn.moves)))


def scenes_json(turn: Turn, open_hands: Collection[int]) -> list[Json]:
    """The table before these moves, and after each with the move that led there."""
    played = [None, *moves_json(turn)]
    return [
        {"at": turn.at + n, "played": played[n], **_cards(game, open_hands)}
        for n, game in enumerate(turn.states)
    ]


def _cards(game: Game, open_hands: Collection[int]) -> Json:
    view = game.view(HUMAN)
    for seat, player in enumerate(view["players"]):
        player["hand"] = game.view(seat)["hand"] if seat in open_hands else None
    shown = {name: view[name] for name in ("centre", "stock_size", "players")}
    return {"to_move": game.to_move, "set_aside_size": len(view["set_aside"]), **shown}


def game_json(saved: SavedGame, backwards: Iterable[Step]) -> Json:
    """A saved game as its player may see it now, given its steps from the last."""
    game, recent = saved.game_at(saved.last), _since_computers_turn(backwards)
    scenes = scenes_json(saved.replayed(recent), [HUMAN])
    theirs = [
        at for at, scene in enumerate(scenes) if scene["played"] and scene["played"]["seat"] == COMPUTER
    ]
    return {
        "id": saved.id,
        "version": saved.updated,
        "names": [saved.player, saved.opponent],
        "rules": saved.rules.to_dict(),
        "daily": saved.daily,
        "counts": saved.ranks,
        "hints": saved.hints,
        "scene": scenes[-1],
        "last_turn": scenes[: theirs[-1] + 1] if theirs else [],
        "legal": game.legal_moves() if game.to_move == HUMAN and not saved.result else [],
        "can_take_back": can_take_back(saved, recent),
        "can_drop": saved.can_be_dropped,
        "result": saved.result,
    }


def can_take_back(saved: SavedGame, recent: Sequence[Step]) -> bool:
    """Whether the last of these steps is a move of the person's that showed them no new card."""
    if saved.result or len(recent) < 2 or recent[-2].position["to_move"] != HUMAN:
        return False
    move = str(recent[-1].move)
    before, after = (len(step.position["players"][HUMAN]["hand"]) for step in recent[-2:])
    return not is_payoff(move) and after == before - move.startswith("H")


def _since_computers_turn(backwards: Iterable[Step]) -> list[Step]:
    """From just before the first move of the computer's latest turn, or from the deal if it has had none."""
    steps: list[Step] = []
    for step in backwards:
        # A step has its mover's move after it, unless it is the last.
        if step.position["to_move"] == HUMAN and len(steps) > 1 and steps[-1].position["to_move"] == COMPUTER:
            break
        steps.append(step)
    return steps[::-1]
