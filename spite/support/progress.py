"""Notices and progress bars. They go to standard error, which leaves standard output to the results."""

import sys
import threading
from typing import Any

from tqdm import tqdm

_SECONDS_BETWEEN_LOG_LINES = 5.0
# tqdm's own layouts would shorten the counts like the rate, and so begin with "0.00 games".
_WITH_TOTAL = "{l_bar}{bar}| {n:,}/{total:,} [{elapsed}<{remaining}, {rate_fmt}{postfix}]"
_WITHOUT_TOTAL = "{n:,}{unit} [{elapsed}, {rate_fmt}{postfix}]"


def notice(text: str) -> None:
    Bar.write(text, file=sys.stderr)


class Bar(tqdm):
    monitor_interval = 0  # No thread of its own.

    @property
    def format_dict(self) -> dict[str, Any]:
        has_total = self.total and self.n <= self.total  # tqdm drops an estimate that has been passed.
        return {**super().format_dict, "bar_format": _WITH_TOTAL if has_total else _WITHOUT_TOTAL}

    def skip(self, games: int, *, more: int = 0) -> None:
        """Count games that were played earlier, without taking them for speed, and add ``more`` to play."""
        if not self.disable and (games or more):
            self.total = (self.total or 0) + more
            self.n += games
            self.initial += games
            self.last_print_n += games
            self.refresh()


# The default lock is a semaphore shared between processes, which needs a process to clean up after it.
Bar.set_lock(threading.RLock())


def progress_bar(total: int | None, *, label: str = "", show: bool = True) -> Bar:
    """A bar that counts games, with their rate and the time left."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return Bar(
        total=total,
        desc=label,
        unit=" games",
        unit_scale=True,
        disable=not show,
        leave=False,
        dynamic_ncols=True,
        smoothing=0,
        miniters=1,
        mininterval=0.2 if watched else _SECONDS_BETWEEN_LOG_LINES,
    )
