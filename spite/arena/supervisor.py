"""What an arena does around each call of a user's agent."""

import statistics
import threading

from spite.agents.base import Call, Supervisor
from spite.arena.failures import Stopped
from spite.arena.ledger import Ledger
from spite.arena.watch import Watch

_SLOW_CALL = 0.008  # Seconds.


class ArenaSupervisor(Supervisor):
    """It keeps the budget, and gives each call the whole time limit."""

    def __init__(
        self, watch: Watch, move_timeout: float, retries: int = 0, ledger: Ledger | None = None
    ) -> None:
        self.move_timeout, self.retries, self.ledger = move_timeout, retries, ledger
        self.watch, self._stopped = watch, threading.Event()

    @property
    def budget(self) -> Ledger | None:
        return self.ledger if self.ledger and self.ledger.max_calls is not None else None

    def wants_kept(self, calls: list[Call]) -> bool:
        """Whether the calls of a game are to be stored. A quick agent's are too many, and tell nothing."""
        if not calls:
            return False
        is_asked_for = self.retries or self.budget or any(call.notes for call in calls)
        by_seat = (
            [call.seconds for call in calls if call.seat == seat] for seat in {each.seat for each in calls}
        )
        return bool(is_asked_for) or max(map(statistics.median, by_seat)) > _SLOW_CALL

    def check_not_stopped(self) -> None:
        if self._stopped.is_set():
            raise Stopped

    def before_call(self) -> None:
        self.check_not_stopped()
        if budget := self.budget:
            with self.watch.paused():
                budget.spend()
        self.watch.call_again()

    def wait(self, seconds: float) -> None:
        with self.watch.paused():
            self._stopped.wait(seconds)

    def stop(self) -> None:
        """Any thread may call this."""
        self._stopped.set()
