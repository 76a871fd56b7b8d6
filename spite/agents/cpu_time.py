"""The CPU time of another process, such as a bot."""

import sys
import time
from pathlib import Path

# Linux's CPUCLOCK_SCHED. With the process's id it names a clock, as clock_getcpuclockid does.
_WHOLE_PROCESS = 2


def cpu_clock(pid: int) -> int | None:
    """A clock for ``cpu_seconds``, or None where only the wall time can be had.

    That is so off Linux, and for a process such as ``npx`` that leaves the work to its children.
    """
    if sys.platform != "linux":
        return None
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text()
    except OSError:
        return None
    return None if children else ~pid << 3 | _WHOLE_PROCESS


def cpu_seconds(clock: int) -> float | None:
    """None once the process has gone."""
    try:
        return time.clock_gettime(clock)
    except OSError:
        return None
