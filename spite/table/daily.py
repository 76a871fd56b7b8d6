"""The daily deal: its cards, the tries that count, and the leaderboard."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from spite.engine.rules import Rules
from spite.saved_games.saved import HUMAN, SavedGame, games_of, person, seed_of
from spite.support.fields import Json

DAILY_LEVEL = "medium"
DAILY_RULES = Rules(payoff=20)  # These and the seed decide a date's cards, so no release changes them.


def daily_seed(date: str) -> int:
    return seed_of("daily", date)


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def may_see(viewer: str, date: str, tries: Sequence[SavedGame]) -> bool:
    """Whether the cards of a date's ``tries`` can no longer help the viewer to a place on the leaderboard."""
    own = games_of(viewer, tries) if person(viewer) else []
    if not own and date >= today():
        return False
    suspects = own if person(viewer) else tries  # A viewer without a name could be anyone.
    return not any(game.ranks and not game.result for game in suspects)


def leaderboard(games: Sequence[SavedGame]) -> list[Json]:
    """Totals by person, best first. Resigning adds nothing, and alone it earns no ``place``."""
    names: dict[str, str] = {}
    totals: dict[str, Counter[str]] = defaultdict(lambda: Counter(deals=0, wins=0, score=0, turns=0))
    for game in games:
        if game.result and game.ranks:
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
