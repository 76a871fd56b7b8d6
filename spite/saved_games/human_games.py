"""The finished games of the table, as a tournament's games. This needs no extra."""

import json

import pandas as pd

from spite.saved_games.saved import COMPUTER, HUMAN, SavedGame
from spite.saved_games.store import stored_games
from spite.support.fields import Json
from spite.support.files import PathLike

_TOURNAMENT_COLUMNS = {
    "game": "int64",
    "deal": "int64",
    "first": "int32",
    "winner": "int32",
    "ending": "str",
    "turns": "int32",
    "moves": "int32",
    "agent_0": "str",
    "left_0": "int32",
    "score_0": "int32",
    "agent_1": "str",
    "left_1": "int32",
    "score_1": "int32",
}
_COLUMNS = _TOURNAMENT_COLUMNS | {
    "payoff": "int32",
    "target": "float64",
    "hints": "int32",
    "daily": "string",
    "attempt": "int32",
    "finished": "datetime64[us, UTC]",
    "rules": "str",
}


def load_human_games(data: PathLike | None = None) -> pd.DataFrame:
    """A row for each finished game of ``spite play``, from its ``--data`` folder or the default one.

    The columns are a tournament's, with the person in seat 0. Games with the same cards share a ``deal``.
    A damaged game is named on standard error and left out. These columns follow:

    - ``payoff`` and ``rules``: the size of the piles, and all the rules as JSON text.
    - ``target``: the level's target, if it played under its own rules.
    - ``hints``: the number of positions in which a hint was taken.
    - ``daily``: the date of a daily deal.
    - ``attempt``: 1 for this person's first try at the deal.
    - ``finished``: the time, in UTC.
    """
    games = stored_games(data)
    deals = {game.seed: game.id for game in reversed(games)}
    rows = [_row(game, game.result) | {"deal": deals[game.seed]} for game in games if game.result]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _row(game: SavedGame, result: Json) -> Json:
    row = {
        "game": game.id,
        "first": game.first,
        **{name: result[name] for name in ("winner", "ending", "turns")},
        "moves": game.last.number,
        "payoff": game.rules.payoff,
        "target": game.target,
        "hints": game.hints,
        "daily": game.daily,
        "attempt": game.attempt,
        "finished": pd.Timestamp(game.updated),
        "rules": json.dumps(game.rules.to_dict(), sort_keys=True),
    }
    for seat, name in ((HUMAN, game.player), (COMPUTER, game.opponent)):
        row[f"agent_{seat}"] = name
        row[f"left_{seat}"] = result["left"][seat]
        row[f"score_{seat}"] = result["scores"][seat]
    return row
