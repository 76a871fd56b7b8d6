"""Stopping a run whose games are all being forfeited."""

from spite.arena.batch import Batch, Forfeit
from spite.arena.failures import TooManyForfeits
from spite.arena.setup import Setup

MAX_FORFEITS_IN_A_ROW = 20
_ANYBODY = -1


class Streaks:
    """Counts forfeits in a row, among all games and among each agent's own.

    In a round robin, the games of the other tables would otherwise hide a broken agent.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._streaks: dict[int, int] = {}

    def follow(self, batch: Batch) -> list[Batch | TooManyForfeits]:
        """The next games. If the run must stop, they are cut short, and the error comes after them."""
        if not batch.forfeits and not self._streaks:
            return [batch]
        schedule = self._setup.schedule
        forfeits = {forfeit.game: forfeit for forfeit in batch.forfeits}
        for game in batch.games:
            for agent in {_ANYBODY, *schedule.tables[schedule.table_of(game)]}:
                if game not in forfeits:
                    self._streaks.pop(agent, None)
                    continue
                self._streaks[agent] = self._streaks.get(agent, 0) + 1
                if self._streaks[agent] == MAX_FORFEITS_IN_A_ROW:
                    return [batch.before(schedule.whole(game + 1)), self._error(forfeits[game])]
        return [batch]

    def _error(self, last: Forfeit) -> TooManyForfeits:
        name = self._setup.names[last.agent]
        return TooManyForfeits(
            f"stopped after {MAX_FORFEITS_IN_A_ROW} forfeits in a row; "
            f"the last was by {name} in game {last.game}: {last.cause}",
            last.agent,
        )
