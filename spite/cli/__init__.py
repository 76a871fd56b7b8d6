"""The ``spite`` command. It only parses, calls the library and prints.

Each module here with a ``register(app)`` adds its commands. They import the library inside the command,
so that ``spite --help`` loads neither numba nor pandas.
"""

from spite.cli._main import main

__all__ = ["main"]
