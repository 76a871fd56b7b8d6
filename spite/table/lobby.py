"""The front page: a player's unfinished games and record, the opponents, and the daily deal."""

from collections import defaultdict
from collections.abc import Sequence

from spite.saved_games.saved import HUMAN, SavedGame, games_of, person, points_of
from spite.support.fields import Json
from spite.table.daily import leaderboard, today
from spite.table.opponents import Opponent, offered_for, opponent_key
from spite.table.table import Table

GAMES_AT_FIRST = 6


def lobby_json(table: Table, player: str, games_listed: int) -> Json:
    """Of the player's finished games it lists only the latest, since the page asks again and again."""
    games, date, opponents = table.store.games(), today(), list(table.opponents.values())
    own = games_of(player, games)
    latest_first = sorted(own, key=lambda game: game.updated, reverse=True)
    finished = [game for game in latest_first if game.result]
    tries = [game for game in own if game.daily == date]
    return {
        "players": sorted({person(game.player): game.player for game in games}.values(), key=person),
        "warming_up": table.is_warming_up,
        "unfinished": [listed(game) for game in latest_first if not game.result],
        "finished": {"count": len(finished), "latest": list(map(listed, finished[:games_listed]))},
        "damaged": list(table.store.damaged.values()),
        "opponents": [opponent_json(each) for each in opponents],
        "record": record(own, opponents),
        "daily": {
            "date": date,
            "opponent": opponent_json(table.daily),
            "last_try": listed(tries[-1]) if tries else None,
            "today": leaderboard([game for game in games if game.daily == date]),
            "all_days": leaderboard(games),
        },
    }


def record(games: Sequence[SavedGame], opponents: Sequence[Opponent]) -> list[Json]:
    """A row for each opponent on offer, and then for each other one met in a finished game."""
    rows = {each.key: opponent_json(each) | {"offered": True} for each in opponents}
    met = defaultdict(list)
    for game in games:
        if game.result and not game.is_practice:
            same = offered_for(game, opponents)
            key = same.key if same else opponent_key(game.opponent, game.identity, game.rules)
            earlier = {"name": game.opponent, "rules": game.rules.to_dict(), "target": game.target}
            rows.setdefault(key, earlier | {"offered": False})
            met[key].append(game)
    return [row | _tally(met[key]) for key, row in rows.items()]


def _tally(games: Sequence[SavedGame]) -> Json:
    points = [points_of(game.result, HUMAN) for game in games if game.result]
    return {
        "wins": points.count(1),
        "draws": points.count(0.5),
        "losses": points.count(0),
        "hinted": sum(game.hints > 0 for game in games),
        "win_rate": sum(points) / len(games) if games else None,
    }


def opponent_json(opponent: Opponent) -> Json:
    return {
        "key": opponent.key,
        "name": opponent.agent.name,
        "rules": opponent.rules.to_dict(),
        "target": opponent.target,
    }


def listed(game: SavedGame) -> Json:
    """What a list of games says of one."""
    plain = ("id", "player", "opponent", "daily", "hints", "updated", "result")
    return {name: getattr(game, name) for name in plain} | {"moves": game.last.number, "counts": game.ranks}
