"""The front page: opponents, a player's record against them, the daily leaderboard and the saved games."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from spite.support.fields import Json
from spite.table.opponents import Opponent
from spite.table.saved import COMPUTER, HUMAN, SavedGame, person
from spite.table.table import Table, today


def lobby_json(table: Table, player: str | None) -> Json:
    """Without a ``player``, it is for whoever played last."""
    games, date = table.store.games(), today()
    latest = max(games, key=lambda game: game.updated, default=None)
    if player is None:
        player = latest.player if latest else ""
    own = [game for game in games if person(game.player) == person(player)]
    tries = [game for game in own if game.daily == date]
    # Others' games of today's deal would give it away to someone who has yet to finish it.
    listed = games if tries and tries[0].result else [g for g in games if g.daily != date or g in tries]
    return {
        "player": player,
        "warming_up": table.is_warming_up,
        "current": latest.id if latest and not latest.result else None,
        "damaged": list(table.store.damaged.values()),
        "opponents": [_opponent_json(each) for each in table.opponents.values()],
        "record": record(own, list(table.opponents.values())),
        "daily": {
            "date": date,
            "opponent": _opponent_json(table.daily),
            "tries": [_summary(game) for game in tries],
            "today": leaderboard([game for game in games if game.daily == date]),
            "all_days": leaderboard(games),
        },
        "games": [_summary(game) for game in sorted(listed, key=lambda game: game.updated, reverse=True)],
    }


def leaderboard(games: Sequence[SavedGame]) -> list[Json]:
    """Totals by person over daily deals. Only a first try counts, and only if it ended without a hint."""
    first_tries: dict[tuple[str, str], SavedGame] = {}
    for game in games:
        if game.daily:
            first_tries.setdefault((person(game.player), game.daily), game)
    names: dict[str, str] = {}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (who, _), game in first_tries.items():
        if game.result and not game.hints:
            names[who] = game.player
            totals[who].update(
                deals=1,
                wins=int(game.result["winner"] == HUMAN),
                score=game.result["scores"][HUMAN],
                turns=game.result["turns"],
            )
    order = sorted(totals, key=lambda who: (-totals[who]["score"], totals[who]["turns"]))
    return [{"player": names[who], **totals[who]} for who in order]


def record(games: Sequence[SavedGame], opponents: Sequence[Opponent]) -> list[Json]:
    """A row for each opponent on offer, and then for each other one met in a finished game."""
    rows = {each.key: _opponent_json(each) | {"offered": True} for each in opponents}
    met = defaultdict(list)
    for game in games:
        if game.result:
            key = game.opponent_key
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


def _opponent_json(opponent: Opponent) -> Json:
    return {
        "key": opponent.key,
        "name": opponent.agent.name,
        "rules": opponent.rules.to_dict(),
        "target": opponent.target,
    }


def _summary(game: SavedGame) -> Json:
    return {name: getattr(game, name) for name in ("id", "player", "opponent", "daily", "updated", "result")}
