"""Daemon threads with futures. Unlike the library's pools, one that is stuck cannot block the exit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any


def settle(future: Future[Any], function: Callable[..., Any], *args: Any) -> None:
    """Give the future what the function returns or raises."""
    try:
        future.set_result(function(*args))
    except BaseException as error:
        future.set_exception(error)


def in_background(function: Callable[..., Any], *args: Any) -> Future[Any]:
    future: Future[Any] = Future()
    threading.Thread(target=settle, args=(future, function, *args), daemon=True).start()
    return future
