"""How the games of a run are played: the options that every command hands to its workers."""

import math
from typing import TypedDict

from spite.support.errors import InputError
from spite.support.timeouts import DEFAULT_MOVE_TIMEOUT, is_chosen
from spite.support.values import real_number, whole_number

MAX_JOBS = MAX_CONCURRENCY = 1024
MAX_RETRIES = 100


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
        self.move_timeout = (
            real_number("move_timeout", move_timeout, 0.001, 1_000_000)
            if is_chosen(move_timeout)
            else move_timeout
        )
        self.retries = whole_number("retries", retries, 0, MAX_RETRIES)
        self.max_calls = None if max_calls is None else whole_number("max_calls", max_calls, 0, 10**18)

    @property
    def lanes(self) -> int:
        """The games in progress in one process."""
        return math.ceil(self.concurrency / self.jobs)


def all_cores() -> int:
    """The cores that this process may use, allowing for its affinity and its container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def job_count(jobs: int | None) -> int:
    if jobs is None or jobs == -1:  # As in joblib.
        return all_cores()
    return whole_number("jobs", jobs, 1, MAX_JOBS)
