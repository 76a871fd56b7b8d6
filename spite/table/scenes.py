"""What the page is told of a game. Cards reach the browser through this module only, and only from views."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from spite.analysis.turns import Turn, is_payoff
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.saved_games.saved import COMPUTER, HUMAN, SavedGame, Step
from spite.support.fields import Json


def move_json(before: Json, move: str) -> Json:
    """A move with its seat and the card that it turns over to everyone."""
    source, player = move.partition("-")[0], before["players"][before["to_move"]]
    if source == "P":
        card = player["payoff"][-1]
    elif source.startswith("D"):
        card = player["discards"][int(source[1:]) - 1][-1]
    else:
        card = None if move == "pass" else int(source[1:])
    return {"seat": before["to_move"], "move": move, "card": card}


def moves_json(turn: Turn) -> list[Json]:
    return [move_json(game.position(), move) for game, move in zip(turn.states, turn.moves, strict=False)]


def scene_json(before: Step | None, step: Step, rules: Rules, open_hands: Collection[int]) -> Json:
    """The table at a step, and the move that led there. Only ``open_hands`` are face up."""
    game = Game.from_position(step.position, rules)
    view = game.view(HUMAN)
    for seat, player in enumerate(view["players"]):
        player["hand"] = game.view(seat)["hand"] if seat in open_hands else None
    return {
        "at": step.number,
        "played": move_json(before.position, step.move) if before and step.move else None,
        "to_move": game.to_move,
        "set_aside_size": len(view["set_aside"]),
        **{name: view[name] for name in ("centre", "stock_size", "players")},
    }


def game_json(saved: SavedGame, backwards: Iterable[Step]) -> Json:
    """A saved game as its player may see it now, given its steps from the last."""
    game, recent = saved.game_at(saved.last), _since_computers_turn(backwards)
    scenes = [scene_json(*pair, saved.rules, [HUMAN]) for pair in pairwise([None, *recent])]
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
