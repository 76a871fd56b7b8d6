"""Assembling the commands, and turning errors into one line and an exit status."""

import atexit
import gc
import io
import os
import pkgutil
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from spite.cli.options import COMMANDS
from spite.cli.overview import EXAMPLES, CommandsByJob, CommandWithExample
from spite.cli.printing import end_output
from spite.support.errors import InputError, SpiteError
from spite.support.version import __version__

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

_OBJECTS_PER_COLLECTION = 300_000
_OTHER_SPELLINGS = {"analyze": "analyse"}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"spite {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A research and benchmarking harness for the card game Spite and Malice."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=CommandsByJob,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_root)
    for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"spite.cli.{found.name}")
    for name, function in COMMANDS.items():
        example = EXAMPLES[_OTHER_SPELLINGS.get(name, name)]
        app.command(name, cls=CommandWithExample, epilog=example, hidden=name in _OTHER_SPELLINGS)(function)
    return app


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
