"""The front page: a player's unfinished games and record, the opponents, and the daily deal."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from spite.saved_games.saved import COMPUTER, HUMAN, SavedGame, games_of, person
from spite.support.fields import Json
from spite.table.daily import counting_tries, leaderboard, today
from spite.table.opponents import Opponent, offered_for
from spite.table.table import Table


def lobby_json(table: Table, player: str | None) -> Json:
    """Without a ``player``, it is for whoever played last. The page always names one."""
    games, date, opponents = table.store.games(), today(), list(table.opponents.values())
    latest_first = sorted(games, key=lambda game: game.updated, reverse=True)
    if player is None:
        player = latest_first[0].player if games else ""
    own, counting = games_of(player, games), counting_tries(games)
    unfinished = [game for game in games_of(player, latest_first) if not game.result]
    tries = [game for game in own if game.daily == date]
    # Others' games of today's deal would give it away to someone who has yet to finish it.
    listed = [g for g in latest_first if (tries and tries[0].result) or g.daily != date or g in tries]
    return {
        "player": player,
        "players": sorted({person(game.player): game.player for game in games}.values(), key=person),
        "warming_up": table.is_warming_up,
        "current": unfinished[0].id if unfinished else None,
        "unfinished": _summaries(unfinished, counting),
        "damaged": list(table.store.damaged.values()),
        "opponents": [opponent_json(each) for each in opponents],
        "record": record(own, opponents),
        "daily": {
            "date": date,
            "opponent": opponent_json(table.daily),
            "tries": _summaries(tries, counting),
            "today": leaderboard([game for game in games if game.daily == date]),
            "all_days": leaderboard(games),
        },
        "games": _summaries(listed, counting),
    }


def record(games: Sequence[SavedGame], opponents: Sequence[Opponent]) -> list[Json]:
    """A row for each opponent on offer, and then for each other one met in a finished game."""
    rows = {each.key: opponent_json(each) | {"offered": True} for each in opponents}
    met = defaultdict(list)
    for game in games:
        if game.result:
            key = same.key if (same := offered_for(game, opponents)) else game.opponent_key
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


def _summaries(games: Sequence[SavedGame], counting: Collection[int]) -> list[Json]:
    plain = ("id", "player", "opponent", "daily", "updated", "result")
    return [
        {name: getattr(game, name) for name in plain}
        | {"moves": game.last.number, "counts": game.id in counting}
        for game in games
    ]
