"""The ``spite`` command. It only parses, calls the library and prints.

A function under ``@command`` is a command, and each job of the help has a module of them. They import the
library only when they run, so that ``spite --help`` loads neither numba nor pandas.
"""

from spite.cli.app import main

__all__ = ["main"]
