"""Assembling the commands, and turning errors into one line and an exit status."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from spite._errors import InputError, SpiteError
from spite._version import __version__

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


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
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module = import_module(f"spite.cli.{found.name}")
        if hasattr(module, "register"):
            module.register(app)
    return app


def main() -> None:
    try:
        build_app()(prog_name="spite")
    except (SpiteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
