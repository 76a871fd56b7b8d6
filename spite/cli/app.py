"""Assembling the commands, and turning errors into one line and an exit status."""

import atexit
import gc
import io
import os
import sys
import threading
from contextlib import suppress

import click

from spite.cli import agents, levels, measure, results  # noqa: F401 (They declare the commands.)
from spite.cli.options import COMMANDS
from spite.cli.overview import CommandsByJob
from spite.cli.printing import BAD_INPUT, FAILED, INTERRUPTED, end_output
from spite.support.errors import InputError, SpiteError
from spite.support.version import __version__

_OBJECTS_PER_COLLECTION = 300_000


def build_app() -> click.Group:
    about = "A research and benchmarking harness for the card game Spite and Malice."
    commands = COMMANDS | {"analyze": COMMANDS["analyse"]}
    flags = {"help_option_names": ["-h", "--help"]}
    app = CommandsByJob("spite", commands, help=about, context_settings=flags)
    return click.version_option(__version__, message="spite %(version)s", help="Show the version.")(app)


def main() -> None:
    # numba's imports make so many objects that collecting them would be a quarter of a short command.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    # numpy's idle threads would spin for a tenth of a second each. Now they sleep after 2**20 cycles.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A name that the terminal lacks is no error.
    interrupted = threading.Event()
    atexit.register(_leave_at_once, interrupted)  # It runs after those of the library.
    try:
        build_app()(prog_name="spite")
    except (SpiteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
    except (KeyboardInterrupt, SystemExit) as stop:
        if getattr(stop, "code", INTERRUPTED) != INTERRUPTED:
            raise
        interrupted.set()
        sys.exit(INTERRUPTED)
    finally:
        end_output()


def _leave_at_once(interrupted: threading.Event) -> None:
    """After Ctrl-C a thread may still be compiling, and would crash if the compiler were torn down."""
    if interrupted.is_set():
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(INTERRUPTED)
