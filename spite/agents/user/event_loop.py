"""The one event loop of a process. The ``async`` agents of all games run on it, and may share a client."""

import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any

_MOST_THREADS = 1024
_starting = threading.Lock()


def start_task(coroutine: Coroutine[Any, Any, Any]) -> Future[tuple[Any, BaseException | None]]:
    """The future gets what the coroutine returns, and what it raises."""
    import asyncio

    with _starting:
        loop = _loop(os.getpid())  # A forked process lacks its parent's thread.
    return asyncio.run_coroutine_threadsafe(_outcome(coroutine), loop)


async def _outcome(coroutine: Coroutine[Any, Any, Any]) -> tuple[Any, BaseException | None]:
    try:
        return await coroutine, None
    except BaseException as error:  # SystemExit would end the loop for all the other games.
        return None, error


@cache
def _loop(process: int) -> Any:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    loop = asyncio.new_event_loop()
    # For `asyncio.to_thread`, which would otherwise serve only as many games as there are cores, plus four.
    loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
