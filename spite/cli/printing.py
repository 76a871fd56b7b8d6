"""Calling the library and printing its result, with nothing else on standard output."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

import spite
from spite.cli.interrupts import heeding_interrupts
from spite.support.errors import SpiteError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

_STDOUT, _STDERR = 1, 2


def print_result(result: Any, as_json: bool) -> None:
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if as_json else result)


def for_library(given: dict[str, Any]) -> dict[str, Any]:
    """A command's options as the arguments of its function in the library, which has the same names."""
    arguments = {name: value for name, value in given.items() if value not in (None, ())}
    if "players" in given:
        changes = {name: arguments.pop(name, None) for name in ("payoff", "players")}
        arguments["rules"] = spite.Rules.load(given["rules"], **changes)
    return arguments


def run_and_print(function: str, *, as_json: bool, **given: Any) -> None:
    """Call a function of the library with a command's options. Print its result, even a partial one."""
    arguments = for_library(given)
    try:
        with heeding_interrupts(), output_to_stderr():
            result = getattr(spite, function)(**arguments)
    except SpiteError as error:
        if partial := getattr(error, "result", None):
            print_result(partial, as_json)
            if getattr(error, "as_asked", False):
                print(f"Unfinished: {error}.", file=sys.stderr)
                return
        raise
    except KeyboardInterrupt as interrupt:
        print("Interrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr)
        raise
    print_result(result, as_json)


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Send whatever agents print, here or in a worker process, to standard error."""
    sys.stdout.flush()
    saved = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, _STDOUT)
        os.close(saved)


def end_output() -> None:
    """Send to standard error what agents still print at exit, as the buffers of C libraries do."""
    with suppress(OSError):
        sys.stdout.flush()
        os.dup2(_STDERR, _STDOUT)
