"""What the page is told of a game. Cards reach the browser through this module only, and only from views."""

import re
from collections.abc import Collection

from spite.analysis.turns import Turn
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.refusal import why_refused
from spite.engine.rules import Rules
from spite.saved_games.saved import HUMAN, SavedGame, Step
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


def game_json(saved: SavedGame, before: Step | None) -> Json:
    """A saved game as its player may see it now."""
    game = Game.from_position(saved.last.position, saved.rules)
    return {
        "id": saved.id,
        "names": [saved.player, saved.opponent],
        "rules": saved.rules.to_dict(),
        "daily": saved.daily,
        "hints": saved.hints,
        "scene": scene_json(before, saved.last, saved.rules, [HUMAN]),
        "legal": game.legal_moves() if game.to_move == HUMAN and not saved.result else [],
        "result": saved.result and result_json(saved.result, saved.rules),
    }


def result_json(result: Json, rules: Rules) -> Json:
    """A result with the lines that add up to its scores."""
    left, seats = result["left"], range(rules.players)
    won = [int(seat == result["winner"]) for seat in seats]
    per_card_played, win, per_card_left = rules.points
    lines = [
        ("Pay-off cards played", per_card_played, [rules.payoff - cards for cards in left]),
        ("Winning", win, won),
        ("Cards left to the loser", per_card_left, [won[seat] * (sum(left) - left[seat]) for seat in seats]),
    ]
    sums = [{"label": label, "each": each, "counts": counts} for label, each, counts in lines if each]
    return result | {"sums": sums}


def refusal(game: Game, move: str) -> str:
    """Why the engine refuses a move, with the places named as the page names them."""
    return re.sub(r"\bC(\d)", r"stack \1", why_refused(game.record, parse_move(move)))
