"""The ``spite`` command. It only parses, calls the library and prints.

A function under ``@command`` in any module here is a command. It imports the library only when it
runs, so that ``spite --help`` loads neither numba nor pandas.
"""

from spite.cli.app import main

__all__ = ["main"]
