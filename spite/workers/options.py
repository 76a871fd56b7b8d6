"""How the games of a run are played: the options that every command hands to its workers."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from spite.support.errors import InputError
from spite.support.timeouts import DEFAULT_MOVE_TIMEOUT, is_chosen
from spite.support.values import real_number, whole_number

MAX_JOBS = MAX_CONCURRENCY = 1024
MAX_RETRIES = 100

# A container's quota of CPU time and the period that it is for, under the two versions of Linux's cgroups.
_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


class SlowOptions(TypedDict, total=False):
    """Those for slow agents, which the public functions pass on as they are."""

    concurrency: int | None
    retries: int
    max_calls: int | None


class Options:
    """See ``run_tournament`` for their meaning."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        cluster: str | None = None,
        move_timeout: float = DEFAULT_MOVE_TIMEOUT,
        concurrency: int | None = None,
        retries: int = 0,
        max_calls: int | None = None,
    ) -> None:
        if cluster and (concurrency is not None or max_calls is not None):
            raise InputError("concurrency and max_calls work on one machine, and so not with a cluster")
        cores = job_count(jobs)
        self.concurrency = (
            cores if concurrency is None else whole_number("concurrency", concurrency, 1, MAX_CONCURRENCY)
        )
        self.jobs, self.cluster = min(cores, self.concurrency), cluster
        self.has_chosen_timeout = is_chosen(move_timeout)  # A copy of the number would not tell.
        self.move_timeout = real_number("move_timeout", move_timeout, 0.001, 1_000_000)
        self.retries = whole_number("retries", retries, 0, MAX_RETRIES)
        self.max_calls = None if max_calls is None else whole_number("max_calls", max_calls, 0, 10**18)

    @property
    def lanes(self) -> int:
        """The games in progress in one process."""
        return math.ceil(self.concurrency / self.jobs)


def all_cores() -> int:
    """The cores that this process may use, allowing for its affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # Without a quota it reads "max", or -1.
            quota, period = (int(word) for file in files for word in (_CGROUP / file).read_text().split())
            return min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def job_count(jobs: int | None) -> int:
    if jobs is None or jobs == -1:  # As in joblib.
        return all_cores()
    return whole_number("jobs", jobs, 1, MAX_JOBS)
