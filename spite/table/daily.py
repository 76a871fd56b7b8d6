"""The daily deal: its cards, the tries that count, and the leaderboard."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from spite.saved_games.saved import HUMAN, SavedGame, person, seed_of
from spite.support.fields import Json

DAILY_LEVEL = "medium"  # This and the seed decide a date's game, so no release changes them.


def daily_seed(date: str) -> int:
    return seed_of("daily", date)


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def counting_tries(games: Sequence[SavedGame]) -> set[int]:
    """The ids of the daily games that count: each person's first of a date, unless it had a hint."""
    first_tries: dict[tuple[str, str], SavedGame] = {}
    for game in games:
        if game.daily:
            first_tries.setdefault((person(game.player), game.daily), game)
    return {game.id for game in first_tries.values() if not game.hints}


def leaderboard(games: Sequence[SavedGame]) -> list[Json]:
    """Totals by person, best first. Resigning adds nothing, and alone it earns no ``place``."""
    counting = counting_tries(games)
    names: dict[str, str] = {}
    totals: dict[str, Counter[str]] = defaultdict(lambda: Counter(deals=0, wins=0, score=0, turns=0))
    for game in games:
        if game.result and game.id in counting:
            names[who := person(game.player)] = game.player
            if not game.resigned:
                totals[who].update(
                    deals=1,
                    wins=int(game.result["winner"] == HUMAN),
                    score=game.result["scores"][HUMAN],
                    turns=game.result["turns"],
                )
    ranks = {who: (-total["score"], total["turns"]) for who, total in totals.items()}
    places = {who: 1 + sum(other < rank for other in ranks.values()) for who, rank in ranks.items()}
    order = sorted(names, key=lambda who: (places.get(who, len(names) + 1), who))
    return [{"player": names[who], "place": places.get(who), **totals[who]} for who in order]
