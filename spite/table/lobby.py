"""The front page: a player's unfinished games and record, the opponents, and the daily deal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from spite.saved_games.saved import COMPUTER, HUMAN, SavedGame, games_of, person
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
        "unfinished": _summaries(game for game in latest_first if not game.result),
        "finished": {"count": len(finished), "latest": _summaries(finished[:games_listed])},
        "damaged": list(table.store.damaged.values()),
        "opponents": [opponent_json(each) for each in opponents],
        "record": record(own, opponents),
        "daily": {
            "date": date,
            "opponent": opponent_json(table.daily),
            "last_try": _summaries(tries[-1:])[0] if tries else None,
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
    winners = Counter(game.result["winner"] for game in games if game.result)
    wins, losses = winners[HUMAN], winners[COMPUTER]
    draws = len(games) - wins - losses
    return {
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "hinted": sum(game.hints > 0 for game in games),
        "win_rate": (wins + draws / 2) / len(games) if games else None,
    }


def opponent_json(opponent: Opponent) -> Json:
    return {
        "key": opponent.key,
        "name": opponent.agent.name,
        "rules": opponent.rules.to_dict(),
        "target": opponent.target,
    }


def _summaries(games: Iterable[SavedGame]) -> list[Json]:
    plain = ("id", "player", "opponent", "daily", "updated", "result")
    return [
        {name: getattr(game, name) for name in plain} | {"moves": game.last.number, "counts": game.ranks}
        for game in games
    ]
